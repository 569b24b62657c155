"""Edits that give ground from one province to another: drawing, pushing, cutting, merging, deleting."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from enum import Enum

import numpy as np
import shapely
from shapely import LineString, MultiPolygon, Polygon
from shapely.affinity import translate
from shapely.geometry.base import BaseGeometry

from marchland.atlas.borders import borders_of
from marchland.atlas.edits.settle import settle
from marchland.atlas.index import NO_ARCS, in_order, index_of
from marchland.atlas.model import LAKE, OFF_PAGE, SCENERY, Arc, Cover, Ground, Map
from marchland.atlas.naming import placeholder
from marchland.atlas.shapes import Place, ground_at, line_of, on_grid, outline, polygons, shapes, unit_size
from marchland.atlas.topology import EditRefused, Face, recut, swap_arcs
from marchland.board import Terrain, coast_of, location, province_of

_CRUMB = 0.06
"""In unit widths: a new piece thinner than this is a slip of the hand."""
_OVERSHOOT = 0.15
"""In unit widths: how far a cut runs on past its ends, so that one that ends on a border reaches it."""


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
    return _repaint(map, map, area, lambda old: ground if over.allows(map, old) else old)


def draw_province(
    map: Map, area: BaseGeometry, terrain: Terrain = Terrain.LAND, over: Over = Over.ALL
) -> Map:
    """Carve a new province out of what lies under an area."""
    new = placeholder(terrain, map.provinces)
    listed = replace(map, provinces={**map.provinces, new.id: new})
    return _repaint(map, listed, area, lambda old: Ground(new.id) if over.allows(map, old) else old)


def push(map: Map, ground: Ground, stroke: Sequence[Place], radius: float, over: Over = Over.ALL) -> Map:
    """Push a ground into its neighbours with a round brush."""
    swept = LineString([*stroke, stroke[-1]]).buffer(radius, quad_segs=6).simplify(radius / 30)
    return paint(map, swept, ground, over)


def take_in(map: Map, province: str, area: BaseGeometry) -> Map:
    """Widen a province's outline over an area without moving any shore, as around an archipelago.

    A land province takes in the water and the scenery there; a sea takes in scenery and lakes.
    """
    is_sea = map.provinces[province].terrain is Terrain.SEA

    def taken(old: Ground) -> Ground:
        wet = is_water(map, old)
        if old.province == province or (old.cover is Cover.OWN and (is_sea or not wet)):
            return old
        return Ground(province, Cover.OWN if wet == is_sea else Cover.WATER if wet else Cover.LAND)

    return _repaint(map, map, area, taken)


def part_at(map: Map, place: Place) -> tuple[Ground, Polygon]:
    """The one connected piece of ground at a place, to be filled with `paint` or `draw_province`."""
    ground = ground_at(map, place)
    if ground == OFF_PAGE:
        raise EditRefused("That is off the page.")
    point = shapely.Point(place[0] % map.size[0] if map.wraps else place[0], place[1])
    return ground, min(shapes(map)[ground].geoms, key=point.distance)


def erase_part(map: Map, place: Place) -> Map:
    """Give the piece of ground at a place to the neighbour with which it shares most."""
    ground, part = part_at(map, place)
    shared: Counter[Ground] = Counter()
    for arc in in_order(index_of(map.arcs).by_ground[ground]):
        if part.boundary.covers(line_of(arc)):
            shared[arc.beyond(ground)] += round(arc.length)
    del shared[OFF_PAGE]
    if not shared:
        raise EditRefused("There is nothing else on the page to take its place.", on_grid(place))
    heir = shared.most_common(1)[0][0]
    return _repaint(map, map, part, lambda old: heir if old == ground else old)


def _around_the_world(map: Map, geometry: BaseGeometry) -> BaseGeometry:
    """On a wrapping map, what runs off one edge comes in at the other."""
    if not map.wraps or geometry.is_empty:
        return geometry
    west, east = (int(x // map.size[0]) for x in geometry.bounds[::2])
    return shapely.union_all([translate(geometry, -turn * map.size[0]) for turn in range(west, east + 1)])


def _repaint(before: Map, map: Map, area: BaseGeometry, becomes: Callable[[Ground], Ground]) -> Map:
    area = _around_the_world(map, MultiPolygon(polygons(shapely.make_valid(area, method="structure"))))
    if area.is_empty:
        raise EditRefused("That shape encloses nothing.")
    shapely.prepare(area)
    change = []

    def relabel(faces: list[Face]) -> list[Ground]:
        grounds = [becomes(face.ground) if area.intersects(face.inside) else face.ground for face in faces]
        change.append(grounds != [face.ground for face in faces])
        return grounds

    result = settle(before, recut(map, area, relabel, _CRUMB * unit_size(map)))
    if not any(change) or result.arcs == before.arcs:
        raise EditRefused("That would change nothing.", on_grid(area.point_on_surface()))
    if not map.provinces.keys() - before.provinces.keys() <= result.provinces.keys():
        raise EditRefused("That is too small for a province.", on_grid(area.point_on_surface()))
    return result


def knife(
    map: Map, stroke: Sequence[Place], over: Over = Over.ALL, earlier: Sequence[Sequence[Place]] = ()
) -> Map:
    """Split every province that a line crosses. The piece with its centre, or the largest, keeps its id.

    A sea around an island takes two cuts to divide, so `earlier` strokes that divided nothing cut along.
    """
    if len(set(stroke)) < 2:
        raise EditRefused("A cut needs at least two points.")
    unit = unit_size(map)
    strokes = [_overshooting(each, _OVERSHOOT * unit) for each in (stroke, *earlier)]
    line = _around_the_world(map, shapely.MultiLineString(strokes))
    provinces = dict(map.provinces)

    def relabel(faces: list[Face]) -> list[Ground]:
        grounds = [face.ground for face in faces]
        for id in sorted({ground.province for ground in grounds} - {""}):
            pieces = _pieces(map, id, line) if over.allows(map, Ground(id)) else []
            ids = [id]
            for _ in pieces[1:]:
                new = placeholder(provinces[id].terrain, provinces)
                provinces[new.id] = replace(new, owner=provinces[id].owner, region=provinces[id].region)
                ids.append(new.id)
            for i, face in enumerate(faces):
                if pieces and face.ground.province == id:
                    grounds[i] = Ground(ids[_nearest(map, pieces, face.inside)], face.ground.cover)
        return grounds

    cut = recut(map, _with_covers(map, line), relabel, _CRUMB * unit)
    result = settle(map, replace(cut, provinces=provinces))
    if result.provinces.keys() <= map.provinces.keys():
        raise EditRefused("The cut divides nothing: take it from one border to another.", on_grid(stroke[-1]))
    return result


def _overshooting(stroke: Sequence[Place], reach: float) -> LineString:
    points = np.array([p for i, p in enumerate(stroke) if i == 0 or p != stroke[i - 1]], dtype=float)
    outward = points[[0, -1]] - points[[1, -2]]
    tips = points[[0, -1]] + outward * reach / np.hypot(*outward.T)[:, None]
    return LineString([tips[0], *points, tips[1]])


def _with_covers(map: Map, line: BaseGeometry) -> BaseGeometry:
    """The line, and a point in each islet or inlet of the provinces on it, which must change hands too."""
    found = shapes(map)
    covered = {ground.province for ground in found if ground.province and ground.cover}
    crossed = {id for id in covered if outline(map, id).intersects(line)}
    points = [found[ground].point_on_surface() for ground in found if ground.province in crossed]
    return shapely.GeometryCollection([*shapely.get_parts(line), *points])


def _pieces(map: Map, province: str, line: BaseGeometry) -> list[Polygon]:
    """What a line makes of the parts that it divides, the piece that keeps the name first."""
    crumb, pieces = _CRUMB * unit_size(map), []
    for part in outline(map, province).geoms:
        if part.intersects(line):
            faces = polygons(shapely.polygonize([shapely.union_all([part.boundary, line])]))
            solid = [
                f for f in faces if 2 * f.area > crumb * f.length and part.contains(f.point_on_surface())
            ]
            pieces += solid if len(solid) > 1 else []
    layout = map.layouts.get(province)
    centre = layout.centre if layout and map.provinces[province].supply_centre else None
    return sorted(
        pieces, key=lambda piece: (not (centre and shapely.intersects_xy(piece, *centre)), -piece.area)
    )


def _nearest(map: Map, pieces: list[Polygon], point: shapely.Point) -> int:
    turns = (-map.size[0], 0, map.size[0]) if map.wraps else (0,)
    copies = shapely.MultiPoint([(point.x + turn, point.y) for turn in turns])
    return int(np.argmin(shapely.distance(pieces, copies)))


def relabelled(map: Map, becomes: Mapping[Ground, Ground]) -> Map:
    """Rename grounds on their arcs; borders between those that become one fall away."""
    by_ground = index_of(map.arcs).by_ground
    old = NO_ARCS.union(*(by_ground.get(ground, NO_ARCS) for pair in becomes.items() for ground in pair))
    new = (Arc.between(a.points, becomes.get(a.left, a.left), becomes.get(a.right, a.right)) for a in old)
    return swap_arcs(map, old, new)


def grounds_of(map: Map, provinces: Collection[str]) -> list[Ground]:
    return [ground for ground in shapes(map) if ground.province in provinces]


def merge(map: Map, provinces: Sequence[str]) -> Map:
    """Make provinces one, whether or not they touch. The first keeps its facts."""
    kept, *others = dict.fromkeys(provinces)
    if not others:
        raise EditRefused("Select two or more provinces to merge.")
    is_sea = map.provinces[kept].terrain is Terrain.SEA
    same_as_own = Cover.WATER if is_sea else Cover.LAND
    becomes = {
        ground: Ground(kept, Cover.OWN if ground.cover is same_as_own else ground.cover)
        for ground in grounds_of(map, others)
    }
    facts, units = map.provinces[kept], list(map.setup.units)
    alike = [id for id in others if map.provinces[id].terrain is facts.terrain]
    for other in (map.provinces[id] for id in alike):
        if other.supply_centre and not facts.supply_centre:
            facts = replace(facts, supply_centre=True, home=other.home, owner=other.owner)
    for i, unit in enumerate(units):
        if province_of(unit.at) in alike and all(province_of(other.at) != kept for other in units):
            units[i] = unit._replace(at=location(kept, coast_of(unit.at)))
    merged = replace(
        map, provinces={**map.provinces, kept: facts}, setup=replace(map.setup, units=tuple(units))
    )
    return settle(map, relabelled(merged, becomes), [kept])


def delete(map: Map, provinces: Iterable[str]) -> Map:
    """Each goes to the sea with which it shares most. With no sea beside it, it is left as scenery."""
    result, doomed = map, sorted(set(provinces))
    while doomed:
        heirs = {id: sea for id in doomed if (sea := _longest_sea(result, id, doomed))}
        if not heirs:
            return to_scenery(result, doomed)
        becomes = {ground: Ground(heirs[ground.province]) for ground in grounds_of(result, heirs)}
        result = settle(result, relabelled(result, becomes))
        doomed = [id for id in doomed if id not in heirs]
    return result


def _longest_sea(map: Map, province: str, but: Collection[str]) -> str | None:
    shared = {
        id: sum(arc.length for arc in arcs)
        for id, arcs in borders_of(map, province).items()
        if id not in but and map.provinces[id].terrain is Terrain.SEA
    }
    return max(shared, key=shared.__getitem__, default=None)


def to_scenery(map: Map, provinces: Collection[str]) -> Map:
    """Keep provinces in the picture, as scenery or lakes, but take them out of the game."""
    becomes = {ground: LAKE if is_water(map, ground) else SCENERY for ground in grounds_of(map, provinces)}
    return settle(map, relabelled(map, becomes))
