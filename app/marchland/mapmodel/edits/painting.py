"""Edits that give ground from one province to another: drawing, painting and pushing."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from enum import Enum

import shapely
from shapely import LineString, MultiPolygon, Polygon
from shapely.affinity import translate
from shapely.geometry.base import BaseGeometry

from marchland.board import Terrain
from marchland.mapmodel.edits.references import update_references
from marchland.mapmodel.index import index_of, sorted_arcs
from marchland.mapmodel.model import OFF_PAGE, Cover, Ground, Map
from marchland.mapmodel.naming import placeholder
from marchland.mapmodel.shapes import (
    Place,
    ground_at,
    line_of,
    on_grid,
    on_page,
    polygons,
    shapes,
    unit_size,
)
from marchland.mapmodel.topology import EditRefused, Face, recut

SLIVER_WIDTH = 0.06
"""In unit widths: a new piece thinner than this is a slip of the hand."""


class Over(Enum):
    """What an edit may take from."""

    ALL = "all"
    LAND = "land"
    WATER = "water"

    def allows(self, map: Map, ground: Ground) -> bool:
        return self is Over.ALL or is_water(map, ground) == (self is Over.WATER)


def is_water(map: Map, ground: Ground) -> bool:
    if ground.cover is Cover.OWN:
        return map.provinces[ground.province].terrain is Terrain.SEA
    return ground.cover is Cover.WATER


def area_within(points: Sequence[Place]) -> MultiPolygon:
    """Everything that a drawn loop encloses, however it crosses itself."""
    if len(set(points)) < 3:
        raise EditRefused("A shape needs at least three points.")
    loop = shapely.union_all([LineString([*points, points[0]])])
    return MultiPolygon(polygons(shapely.union_all(polygons(shapely.polygonize([loop])))))


def paint(map: Map, area: BaseGeometry, ground: Ground, over: Over = Over.ALL) -> Map:
    """Give an area to a ground: more of a province, an island of it, scenery or a lake."""
    return repaint(map, map, area, lambda old: ground if over.allows(map, old) else old)


def draw_province(
    map: Map, area: BaseGeometry, terrain: Terrain = Terrain.LAND, over: Over = Over.ALL
) -> Map:
    """Carve a new province out of what lies under an area."""
    new = placeholder(terrain, map.provinces)
    listed = replace(map, provinces={**map.provinces, new.id: new})
    return repaint(map, listed, area, lambda old: Ground(new.id) if over.allows(map, old) else old)


def push(map: Map, ground: Ground, stroke: Sequence[Place], radius: float, over: Over = Over.ALL) -> Map:
    """Push a ground into its neighbours with a round brush."""
    swept = LineString([*stroke, stroke[-1]]).buffer(radius, quad_segs=6).simplify(radius / 30)
    return paint(map, swept, ground, over)


def extend_outline(map: Map, province: str, area: BaseGeometry) -> Map:
    """Widen a province's outline over an area without moving any shore, as around an archipelago.

    A land province takes in the water and the scenery there; a sea takes in scenery and lakes.
    """
    is_sea = map.provinces[province].terrain is Terrain.SEA

    def taken(old: Ground) -> Ground:
        wet = is_water(map, old)
        if old.province == province or (old.cover is Cover.OWN and (is_sea or not wet)):
            return old
        cover = Cover.WATER if wet else Cover.LAND
        return Ground(province, Cover.OWN if wet == is_sea else cover)

    return repaint(map, map, area, taken)


def part_at(map: Map, place: Place) -> tuple[Ground, Polygon]:
    """The one connected piece of ground at a place, to be filled with `paint` or `draw_province`."""
    ground = ground_at(map, place)
    if ground == OFF_PAGE:
        raise EditRefused("That is off the page.")
    point = shapely.Point(on_page(map, place))
    return ground, min(shapes(map)[ground].geoms, key=point.distance)


def erase_part(map: Map, place: Place) -> Map:
    """Give the piece of ground at a place to the neighbour with which it shares most."""
    ground, part = part_at(map, place)
    shared: Counter[Ground] = Counter()
    for arc in sorted_arcs(index_of(map.arcs).by_ground[ground]):
        if part.boundary.covers(line_of(arc)):
            shared[arc.beyond(ground)] += round(arc.length)
    del shared[OFF_PAGE]
    if not shared:
        raise EditRefused("There is nothing else on the page to take its place.", on_grid(place))
    successor = shared.most_common(1)[0][0]
    return repaint(map, map, part, lambda old: successor if old == ground else old)


def wrapped(map: Map, geometry: BaseGeometry) -> BaseGeometry:
    """On a wrapping map, what runs off one edge comes in at the other."""
    if not map.wraps or geometry.is_empty:
        return geometry
    west, east = (int(x // map.size[0]) for x in geometry.bounds[::2])
    return shapely.union_all([translate(geometry, -turn * map.size[0]) for turn in range(west, east + 1)])


def repaint(before: Map, map: Map, area: BaseGeometry, becomes: Callable[[Ground], Ground]) -> Map:
    """Change each ground within an area. `map` is `before` with any new province listed."""
    area = wrapped(map, MultiPolygon(polygons(shapely.make_valid(area, method="structure"))))
    if area.is_empty:
        raise EditRefused("That shape encloses nothing.")
    shapely.prepare(area)
    changed = False

    def relabel(faces: list[Face]) -> list[Ground]:
        nonlocal changed
        grounds = [becomes(face.ground) if area.intersects(face.inside) else face.ground for face in faces]
        changed = grounds != [face.ground for face in faces]
        return grounds

    result = update_references(before, recut(map, area, relabel, SLIVER_WIDTH * unit_size(map)))
    if not changed or result.arcs == before.arcs:
        raise EditRefused("That would change nothing.", on_grid(area.point_on_surface()))
    if not map.provinces.keys() - before.provinces.keys() <= result.provinces.keys():
        raise EditRefused("That is too small for a province.", on_grid(area.point_on_surface()))
    return result
