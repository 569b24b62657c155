"""Edits to the visible exceptions: canals, straits, arrows and barriers."""

from collections.abc import Sequence
from dataclasses import replace

import shapely
from shapely import LineString

from marchland.atlas.borders import borders_of
from marchland.atlas.coasts import coasts
from marchland.atlas.edits.settle import canal_middle, coast_location, settle
from marchland.atlas.model import Arrow, Barrier, Canal, Map, Point, Strait
from marchland.atlas.shapes import Place, ground_at, on_grid, outline
from marchland.atlas.topology import EditRefused
from marchland.board import Terrain, province_of

MapException = Canal | Strait | Arrow | Barrier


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
        raise EditRefused(f"{name} has no two coasts for a canal to join.", path[len(path) // 2])
    inside = sorted(
        shapely.get_coordinates(crossed[province]).tolist(), key=lambda p: line.project(shapely.Point(p))
    )
    result = replace(map, canals=(*map.canals, Canal(province, _path(map, inside))))
    if len(coasts(result, province)) == len(coasts(map, province)):
        raise EditRefused("Draw the canal from one coast to another.", path[-1])
    return settle(map, result, [province])


def add_strait(map: Map, first: str, second: str) -> Map:
    _need_border(map, first, second)
    if any(map.provinces[id].terrain is not Terrain.LAND for id in (first, second)):
        raise EditRefused("A strait runs between two land provinces.")
    if any({strait.first, strait.second} == {first, second} for strait in map.straits):
        raise EditRefused("That border is a strait already.")
    return settle(map, replace(map, straits=(*map.straits, Strait(first, second))), [first, second])


def add_barrier(map: Map, first: str, second: str, *, armies: bool = True, fleets: bool = True) -> Map:
    """Close a border, in place of any barrier that it has."""
    _need_border(map, first, second)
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
    return replace(map, arrows=(*map.arrows, Arrow(start, end, path, armies, fleets, one_way, retreats)))


def bend_arrow(map: Map, arrow: Arrow, stroke: Sequence[Place]) -> Map:
    """Give an arrow a new path. An end that is moved takes the province under it."""
    path = _path(map, stroke)
    same_tips = (path[0], path[-1]) == (arrow.path[0], arrow.path[-1])
    start, end = (arrow.start, arrow.end) if same_tips else _ends(map, path)
    return replace_exception(map, arrow, replace(arrow, start=start, end=end, path=path))


def replace_exception(map: Map, old: MapException, new: MapException | None) -> Map:
    """Put another in an exception's place, or with None remove it."""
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
    if isinstance(old, Canal):
        return settle(map, result, [old.province])
    return settle(map, result, [old.first, old.second]) if isinstance(old, Strait) else result


def remove_exception(map: Map, old: MapException) -> Map:
    return replace_exception(map, old, None)


def _need_border(map: Map, first: str, second: str) -> None:
    if second not in borders_of(map, first):
        raise EditRefused("Choose a border between two provinces.")


def _path(map: Map, stroke: Sequence[Place]) -> tuple[Point, ...]:
    """On the grid, with no point repeated, and on a wrapping map starting on the page."""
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
