"""Giving each province the coasts that the drawing says it has, by means that can be seen."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import combinations

import numpy as np
import shapely
from shapely import LineString
from shapely.geometry.base import BaseGeometry

from marchland.atlas.borders import borders_of
from marchland.atlas.coasts import Coast, coasts
from marchland.atlas.model import Canal, Cover, Ground, Layout, Map, Point, Strait
from marchland.atlas.shapes import line_of, on_grid, outline, pole, polygons
from marchland.atlas.topology import EditRefused, Face, recut
from marchland.board import Terrain
from marchland.formats.drawing.regions import Note, Region

# As parts of a typical province's width.
_SHORT_BORDER = 0.35
_SOUND = 0.05
"""Half the least width of the water that ties an island to its province."""

CoastMarks = Mapping[str, BaseGeometry]


def settle_coasts(map: Map, regions: Sequence[Region], typical: float) -> tuple[Map, list[Note]]:
    lands = [region for region in regions if region.terrain is Terrain.LAND]
    marks = {region.id: found for region in lands if len(found := _marks(region)) > 1}
    # A drawing that marks coasts, or places every unit, would have said so if a province had two.
    complete = bool(marks) or 3 * sum(bool(region.units) for region in regions) > len(regions)
    notes = []
    for region in lands:
        map = _with_islands_tied(map, region.id, typical)
    for id in marks:
        map = _with_marked_straits(map, id, marks)
    for region in lands if complete else ():
        map = map if region.id in marks else _with_straits(map, region.id, set(marks), typical)
    for region in lands:
        id = region.id
        if id in marks:
            map = _with_named_coasts(map, region, marks[id])
            if lost := sorted(marks[id].keys() - {coast.name for coast in coasts(map, id)}):
                message = f"The drawing marks coasts of {region.name} that its shore does not show apart"
                notes.append(Note(f"{message}: {', '.join(lost)}.", (id,)))
        elif len(found := coasts(map, id)) > 1 and not complete:
            message = f"{region.name} has {len(found)} separate coasts. If it should have one, draw a canal."
            notes.append(Note(message, (id,), found[0].point))
        elif len(found) > 1:
            map = _with_canals(map, id, found)
    notes += [
        Note(f"{map.provinces[id].name} has one coast in the drawing, so it is given a canal.", (id,), point)
        for id, point in {canal.province: canal.path[0] for canal in map.canals}.items()
    ]
    return map, notes


def _marks(region: Region) -> CoastMarks:
    return {coast: shapely.Point(at) for coast, at in region.units.items() if coast} | region.coasts


def _with_islands_tied(map: Map, id: str, typical: float) -> Map:
    """Take in the water between a province's parts, wherever that changes nobody's neighbours."""
    if len(coasts(map, id)) < 2:
        return map
    sounds = list(_sounds(polygons(outline(map, id)), typical * _SOUND))
    if len(sounds) > 1 and (tied := _taking_in(map, id, shapely.union_all(sounds), typical)):
        return tied
    for sound in sounds:
        map = _taking_in(map, id, sound, typical) or map
    return map


def _sounds(parts: list[shapely.Polygon], width: float) -> Iterator[BaseGeometry]:
    """The water that would join each part to the nearest that is already joined."""
    parts = sorted(parts, key=lambda part: -part.area)
    tied, loose = parts[:1], parts[1:]
    while loose:
        distances = shapely.distance(np.array(tied)[:, None], np.array(loose)[None, :])
        near, far = np.unravel_index(distances.argmin(), distances.shape)
        pair = tied[near], loose.pop(far)
        tied.append(pair[1])
        reach = shapely.shortest_line(*pair).buffer(2 * width + distances.min() / 4, quad_segs=3)
        yield shapely.GeometryCollection([part.intersection(reach) for part in pair]).convex_hull


def _taking_in(map: Map, id: str, water: BaseGeometry, typical: float) -> Map | None:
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


def _with_marked_straits(map: Map, id: str, marks: Mapping[str, CoastMarks]) -> Map:
    """A coast that is marked where there is no sea faces a river or a sound: the border there is a strait."""
    for mark in marks[id].values():
        found = coasts(map, id)
        if len(found) >= len(marks[id]):
            break
        if any(coast.lines.distance(mark) < math.sqrt(mark.area) / 20 for coast in found) or not mark.area:
            continue
        near = mark.buffer(math.sqrt(mark.area) / 20)
        shared = {
            other: sum(line_of(arc).intersection(near).length for arc in arcs)
            for other, arcs in borders_of(map, id).items()
            if map.provinces[other].terrain is Terrain.LAND and other not in marks
        }
        if other := max(shared, key=shared.__getitem__, default=None):
            tried = replace(map, straits=(*map.straits, Strait(*sorted((id, other)))))
            map = tried if len(coasts(tried, id)) > len(found) else map
    return map


def _with_named_coasts(map: Map, region: Region, marks: CoastMarks) -> Map:
    id, found = region.id, coasts(map, region.id)
    if len(found) < 2:
        return map
    distances = {(coast, name): _mean_distance(coast, marks[name]) for coast in found for name in marks}
    names: dict[Coast, str] = {}
    # Every name gets a stretch of shore before any gets a second. Long stretches choose first.
    for spare in (False, True):
        for coast, name in sorted(distances, key=lambda pair: (distances[pair] + 1) / pair[0].lines.length):
            if coast not in names and (spare or name not in names.values()):
                names[coast] = name
    for name in sorted(set(names.values())):
        map = _with_canals(map, id, [coast for coast in found if names[coast] == name])
    points = {name: coast.point for coast, name in reversed(names.items())}
    layout = replace(
        map.layouts.get(id, Layout()),
        coast_names=tuple(sorted(points.items())),
        coast_units=tuple(sorted((name, at) for name, at in region.units.items() if name in points)),
    )
    return replace(map, layouts={**map.layouts, id: layout})


def _along(coast: Coast, count: int) -> np.ndarray:
    steps = (np.arange(count) + 0.5) / count
    return shapely.line_interpolate_point(shapely.line_merge(coast.lines), steps, normalized=True)


def _mean_distance(coast: Coast, mark: BaseGeometry) -> float:
    return float(shapely.distance(_along(coast, 12), mark).mean())


def _with_straits(map: Map, id: str, split: set[str], typical: float) -> Map:
    """A strait, where the shore is broken only by a border that is very short or runs through water."""
    if len(coasts(map, id)) < 2:
        return map
    for other, arcs in borders_of(map, id).items():
        wet = sum(arc.length for arc in arcs if Cover.WATER in (arc.left.cover, arc.right.cover))
        whole = sum(arc.length for arc in arcs)
        narrow = whole < _SHORT_BORDER * typical or wet > whole / 2
        if narrow and other not in split and map.provinces[other].terrain is Terrain.LAND:
            tried = replace(map, straits=(*map.straits, Strait(*sorted((id, other)))))
            if len(coasts(tried, id)) < len(coasts(map, id)):
                map = tried
    return map


def _with_canals(map: Map, id: str, apart: Sequence[Coast]) -> Map:
    """The shortest canals that make one coast of several."""
    ways = [(_canal_path(map, id, *pair), pair) for pair in combinations(apart, 2)]
    group = {coast: {coast} for coast in apart}
    for path, (one, other) in sorted(ways, key=lambda way: LineString(way[0]).length):
        if other not in group[one]:
            map = replace(map, canals=(*map.canals, Canal(id, path)))
            both = group[one] | group[other]
            group |= dict.fromkeys(both, both)
    return map


def _canal_path(map: Map, id: str, one: Coast, other: Coast) -> tuple[Point, ...]:
    """Straight across the province and clear of its borders, or else by way of its middle."""
    shape = outline(map, id).buffer(2)
    shapely.prepare(shape)
    starts, ends = ([on_grid(point) for point in _along(coast, 8)] for coast in (one, other))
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
