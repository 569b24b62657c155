"""Adding, changing and removing canals, straits, arrows and barriers."""

from collections.abc import Sequence
from dataclasses import replace

import shapely
from shapely import LineString

from marchland.board import SpecialCrossing, Terrain, province_of
from marchland.mapmodel.borders import borders_of
from marchland.mapmodel.coasts import coasts
from marchland.mapmodel.decorations import Box
from marchland.mapmodel.edits.boxes import area_of
from marchland.mapmodel.edits.references import canal_middle, coast_location, update_references
from marchland.mapmodel.edits.rule_references import are_joined, pair_of, with_rules
from marchland.mapmodel.model import Arrow, Barrier, Canal, Map, Point, Strait
from marchland.mapmodel.shapes import Place, ground_at, on_grid, outline
from marchland.mapmodel.topology import EditRefused

Crossing = Canal | Strait | Arrow | Barrier | SpecialCrossing


def add_canal(map: Map, stroke: Sequence[Place]) -> Map:
    """A canal across the land province under the middle of a line, trimmed to that province."""
    path = _path(map, stroke)
    land = [id for id in map.provinces if map.provinces[id].terrain is Terrain.LAND]
    line = LineString(path)
    crossed = {id: line.intersection(outline(map, id)) for id in land if outline(map, id).intersects(line)}
    province = max(crossed, key=lambda id: crossed[id].length, default=None)
    if province is None or crossed[province].length < 2:
        raise EditRefused("Draw a canal across a land province.", on_grid(canal_middle(Canal("", path))))
    if len(coasts(map, province)) < 2:
        name = map.provinces[province].name
        raise EditRefused(f"{name} needs two separate coasts for a canal to join.", path[len(path) // 2])
    inside = sorted(
        shapely.get_coordinates(crossed[province]).tolist(), key=lambda p: line.project(shapely.Point(p))
    )
    result = replace(map, canals=(*map.canals, Canal(province, _path(map, inside))))
    if len(coasts(result, province)) == len(coasts(map, province)):
        raise EditRefused("Draw the canal from one coast to another.", path[-1])
    return update_references(map, result, [province])


def add_strait(map: Map, first: str, second: str) -> Map:
    _require_border(map, first, second)
    if any(map.provinces[id].terrain is not Terrain.LAND for id in (first, second)):
        raise EditRefused("A strait runs between two land provinces.")
    if any({strait.first, strait.second} == {first, second} for strait in map.straits):
        raise EditRefused("That border is a strait already.")
    return update_references(
        map, replace(map, straits=(*map.straits, Strait(first, second))), [first, second]
    )


def add_barrier(map: Map, first: str, second: str, *, armies: bool = True, fleets: bool = True) -> Map:
    """Close a border, in place of any barrier that it has."""
    _require_border(map, first, second)
    others = [b for b in map.barriers if {province_of(b.first), province_of(b.second)} != {first, second}]
    return replace(map, barriers=(*others, Barrier(first, second, armies, fleets)))


def add_arrow(map: Map, stroke: Sequence[Place], *, one_way: bool = False, retreats: bool = True) -> Map:
    """An arrow between the provinces (or nearest coasts) at a line's ends, for whoever can stand at both."""
    path = _path(map, stroke)
    start, end = _ends(map, path)
    ends = [province_of(start), province_of(end)]
    armies = all(map.provinces[id].terrain is Terrain.LAND for id in ends)
    fleets = all(map.provinces[id].terrain is Terrain.SEA or coasts(map, id) for id in ends)
    if not armies and not fleets:
        raise EditRefused("No unit can stand at both ends of that arrow.", path[-1])
    boxes = [area_of(thing) for thing in map.decorations if isinstance(thing, Box)]
    off_board = any(box.intersects(shapely.MultiPoint([path[0], path[-1]])) for box in boxes)
    arrow = Arrow(start, end, path, armies, fleets, one_way, retreats, stubs=off_board)
    return replace(map, arrows=(*map.arrows, arrow))


def bend_arrow(map: Map, arrow: Arrow, stroke: Sequence[Place]) -> Map:
    """Give an arrow a new path. An end that is moved takes the province under it."""
    path = _path(map, stroke)
    same_tips = (path[0], path[-1]) == (arrow.path[0], arrow.path[-1])
    start, end = (arrow.start, arrow.end) if same_tips else _ends(map, path)
    return replace_crossing(map, arrow, replace(arrow, start=start, end=end, path=path))


def replace_crossing(map: Map, old: Crossing, new: Crossing | None) -> Map:
    """Replace a crossing with another, or remove it if `new` is None."""
    if isinstance(old, SpecialCrossing):
        variant = map.setup.variant
        listed = (new if crossing == old else crossing for crossing in variant.crossings)
        kept = tuple(crossing for crossing in listed if isinstance(crossing, SpecialCrossing))
        return with_rules(map, replace(variant, crossings=kept))
    things = [
        new if thing == old else thing for thing in (*map.canals, *map.straits, *map.arrows, *map.barriers)
    ]
    result = replace(
        map,
        canals=tuple(thing for thing in things if isinstance(thing, Canal)),
        straits=tuple(thing for thing in things if isinstance(thing, Strait)),
        arrows=tuple(thing for thing in things if isinstance(thing, Arrow)),
        barriers=tuple(thing for thing in things if isinstance(thing, Barrier)),
    )
    if isinstance(old, Arrow):
        return _following_arrow(result, old, new if isinstance(new, Arrow) else None)
    if isinstance(old, Canal):
        return update_references(map, result, [old.province])
    return update_references(map, result, [old.first, old.second]) if isinstance(old, Strait) else result


def _following_arrow(map: Map, old: Arrow, new: Arrow | None) -> Map:
    """A special crossing goes where its arrow goes, unless something else still joins its provinces."""
    pair, variant = pair_of(old.start, old.end), map.setup.variant
    if are_joined(map, *pair):
        return map
    crossings: list[SpecialCrossing] = []
    for crossing in variant.crossings:
        if crossing.between != pair:
            crossings.append(crossing)
        elif new:
            crossings.append(replace(crossing, between=pair_of(new.start, new.end)))
    return with_rules(map, replace(variant, crossings=tuple(crossings)))


def remove_crossing(map: Map, old: Crossing) -> Map:
    return replace_crossing(map, old, None)


def _require_border(map: Map, first: str, second: str) -> None:
    if second not in borders_of(map, first):
        raise EditRefused("Choose a border between two provinces.")


def _path(map: Map, stroke: Sequence[Place]) -> tuple[Point, ...]:
    """Round a stroke to the grid and drop repeated points. On a wrapping map it starts on the page."""
    turn = int(stroke[0][0] // map.size[0]) * map.size[0] if map.wraps and stroke else 0
    points = [on_grid((x - turn, y)) for x, y in stroke]
    path = tuple(point for i, point in enumerate(points) if i == 0 or point != points[i - 1])
    if len(path) < 2:
        raise EditRefused("A line needs at least two points.")
    return path


def _ends(map: Map, path: tuple[Point, ...]) -> tuple[str, str]:
    start, end = (ground_at(map, tip).province for tip in (path[0], path[-1]))
    if not start or not end or start == end:
        raise EditRefused("An arrow runs from one province to another.", path[-1] if start else path[0])
    return coast_location(map, start, path[0]), coast_location(map, end, path[-1])
