"""Edits that give a province the right coasts: adding water between its islands, straits and canals."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import combinations, product

import numpy as np
import shapely
from shapely import LineString
from shapely.geometry.base import BaseGeometry

from marchland.board import Terrain
from marchland.mapmodel.borders import borders_of
from marchland.mapmodel.coasts import Coast, coasts
from marchland.mapmodel.model import Canal, Cover, Ground, Layout, Map, Point, Strait
from marchland.mapmodel.shapes import on_grid, outline, pole, polygons
from marchland.mapmodel.topology import EditRefused, Face, recut

# As fractions of a typical province's width.
_SHORT_BORDER = 0.35
_ISLAND_LINK = 0.05
"""Half the minimum width of the water that joins an island to its province."""


def join_islands(map: Map, id: str, typical: float) -> Map:
    """Give a province the water between its parts, wherever that changes no province's neighbours."""
    if len(coasts(map, id)) < 2:
        return map
    links = list(_linking_waters(polygons(outline(map, id)), typical * _ISLAND_LINK))
    if len(links) > 1 and (joined := _add_water(map, id, shapely.union_all(links), typical)):
        return joined
    for link in links:
        map = _add_water(map, id, link, typical) or map
    return map


def _linking_waters(parts: list[shapely.Polygon], width: float) -> Iterator[BaseGeometry]:
    """Yield the water that would join each part to the nearest part that is already joined."""
    parts = sorted(parts, key=lambda part: -part.area)
    joined, loose = parts[:1], parts[1:]
    while loose:
        distances = shapely.distance(np.array(joined)[:, None], np.array(loose)[None, :])
        near, far = np.unravel_index(distances.argmin(), distances.shape)
        pair = joined[near], loose.pop(far)
        joined.append(pair[1])
        reach = shapely.shortest_line(*pair).buffer(2 * width + distances.min() / 4, quad_segs=3)
        yield shapely.GeometryCollection([part.intersection(reach) for part in pair]).convex_hull


def _add_water(map: Map, id: str, water: BaseGeometry, typical: float) -> Map | None:
    """Give some sea to a province. Returns None if that would change any province's neighbours."""
    seas = {sea for sea, facts in map.provinces.items() if facts.terrain is Terrain.SEA}
    touched = {id}

    def relabel(faces: list[Face]) -> list[Ground]:
        touched.update(face.ground.province for face in faces)
        # A bay that the new water cuts off from its sea goes with it.
        largest = {face.ground: face for face in sorted(faces, key=lambda face: face.polygon.area)}
        return [
            Ground(id, Cover.OWN if face.ground.cover else Cover.WATER)
            if face.ground.province in seas and (water.contains(face.inside) or cut_off(face, largest))
            else face.ground
            for face in faces
        ]

    def cut_off(face: Face, largest: Mapping[Ground, Face]) -> bool:
        small = face is not largest[face.ground] and face.polygon.area < typical**2 / 4
        return small and not face.ground.cover and face.polygon.distance(water) < 2

    with suppress(EditRefused):
        after = recut(map, water, relabel, 2)
        if all(borders_of(map, one).keys() == borders_of(after, one).keys() for one in touched - {""}):
            return after
    return None


def add_strait(map: Map, one: str, other: str) -> Map:
    return replace(map, straits=(*map.straits, Strait(*sorted((one, other)))))


def add_short_straits(map: Map, id: str, split: set[str], typical: float) -> Map:
    """Add a strait where the shore is split only by a very short border, or one that runs through water."""
    if len(coasts(map, id)) < 2:
        return map
    for other, arcs in borders_of(map, id).items():
        wet = sum(arc.length for arc in arcs if Cover.WATER in (arc.left.cover, arc.right.cover))
        whole = sum(arc.length for arc in arcs)
        narrow = whole < _SHORT_BORDER * typical or wet > whole / 2
        if narrow and other not in split and map.provinces[other].terrain is Terrain.LAND:
            tried = add_strait(map, id, other)
            if len(coasts(tried, id)) < len(coasts(map, id)):
                map = tried
    return map


def add_canals(map: Map, id: str, separate: Sequence[Coast]) -> Map:
    """Add the shortest canals that make one coast out of several."""
    ways = [(_canal_path(map, id, *pair), pair) for pair in combinations(separate, 2)]
    group = {coast: {coast} for coast in separate}
    for path, (one, other) in sorted(ways, key=lambda way: LineString(way[0]).length):
        if other not in group[one]:
            map = replace(map, canals=(*map.canals, Canal(id, path)))
            both = group[one] | group[other]
            group |= dict.fromkeys(both, both)
    return map


def _canal_path(map: Map, id: str, one: Coast, other: Coast) -> tuple[Point, ...]:
    """Return a straight path inside the province and clear of its borders, or else one through its middle."""
    shape = outline(map, id).buffer(2)
    shapely.prepare(shape)
    starts, ends = ([on_grid(point) for point in points_along(coast, 8)] for coast in (one, other))
    straight = [LineString([start, end]) for start in starts for end in ends if start != end]
    if inside := [line for line in straight if shape.covers(line)]:
        edge = shape.boundary
        best = min(inside, key=lambda line: line.length - 2 * edge.distance(line.centroid))
        return tuple(on_grid(place) for place in best.coords)
    middle = shapely.Point(pole(map, id))
    if len(shapely.get_parts(shape)) > 1:
        return tuple(on_grid(place) for place in min(straight, key=lambda line: line.length).coords)
    start, end = (min(points, key=lambda p: middle.distance(shapely.Point(p))) for points in (starts, ends))
    return start, on_grid(middle), end


def points_along(coast: Coast, count: int) -> np.ndarray:
    """Return evenly spaced points on a coast."""
    steps = (np.arange(count) + 0.5) / count
    return shapely.line_interpolate_point(shapely.line_merge(coast.lines), steps, normalized=True)


def name_coasts(
    map: Map, id: str, wanted: Iterable[str], cost: Callable[[Coast, str], float], units: Mapping[str, Point]
) -> Map:
    """Give each coast the name with the lowest `cost`, and join the coasts that get the same name."""
    found = coasts(map, id)
    if len(found) < 2:
        return map
    pairs = sorted(product(found, wanted), key=lambda pair: cost(*pair))
    names: dict[Coast, str] = {}
    # Every name gets a stretch of shore before any gets a second.
    for spare in (False, True):
        for coast, name in pairs:
            if coast not in names and (spare or name not in names.values()):
                names[coast] = name
    for name in sorted(set(names.values())):
        map = add_canals(map, id, [coast for coast in found if names[coast] == name])
    points = {name: coast.point for coast, name in reversed(names.items())}
    layout = replace(
        map.layouts.get(id, Layout()),
        coast_names=tuple(sorted(points.items())),
        coast_units=tuple(sorted((name, at) for name, at in units.items() if name in points)),
    )
    return replace(map, layouts={**map.layouts, id: layout})
