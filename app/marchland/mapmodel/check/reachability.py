"""Checks for provinces that no unit could ever reach."""

from collections.abc import Collection, Iterator, Mapping
from functools import partial

import shapely
from shapely.affinity import translate
from shapely.geometry.base import BaseGeometry
from shapely.ops import nearest_points

from marchland.board import Board, BuildSites, Movement, Terrain, province_of
from marchland.mapmodel import edits
from marchland.mapmodel.check.problem import Fix, Problem, Severity
from marchland.mapmodel.model import Map
from marchland.mapmodel.shapes import body, outline, pole, unit_size

Reach = Mapping[Movement, set[str]]
"""The locations that armies and fleets could ever enter: by moving, by convoy or by being built there."""

_INSET = 0.5
"""In unit widths: how far inside its provinces a joining arrow ends, where they have the room."""


def reach_of(board: Board) -> Reach:
    starts = [
        (board.kinds[unit.kind].moves, unit.at) for unit in board.setup.units if unit.power in board.powers
    ]
    variant = board.setup.variant
    sites = [id for id in board.centres if board.provinces[id].home or board.provinces[id].owner]
    if not starts and not sites:
        # With nobody on the map yet, all that can be said is which provinces have no way in at all.
        return {movement: set[str]().union(*board.links(movement).values()) for movement in Movement}
    movements = {kind.moves for kind in board.kinds.values()}
    convoys = any(kind.convoyable and kind.moves is Movement.ARMY for kind in board.kinds.values())
    seen: dict[Movement, set[str]] = {movement: set() for movement in Movement}
    while True:
        starts += [(moves, at) for id in sites for moves in movements for at in board.locations(id, moves)]
        for movement in Movement:
            _spread(board, movement, {at for moves, at in starts if moves is movement}, seen[movement])
        landings = _landings(board, seen) - seen[Movement.ARMY] if convoys else set()
        known = sites
        anywhere = board.setup.builds in (BuildSites.OWNED, BuildSites.OWNED_IF_HOME)
        if anywhere or variant.transform or variant.homes_fixed:
            sites = sorted(provinces_in(seen).intersection(board.centres))
        if variant.build_sites:
            sites = sorted(provinces_in(seen).intersection(dict(variant.build_sites)).union(sites))
        if not landings and sites == known:
            return seen
        starts = [(Movement.ARMY, id) for id in landings]


def provinces_in(reach: Reach) -> set[str]:
    return reach[Movement.ARMY] | {province_of(at) for at in reach[Movement.FLEET]}


def reach_problems(map: Map, board: Board, reach: Reach) -> Iterator[Problem]:
    if len(board.provinces) == 1:
        return  # A blank page.
    reached = provinces_in(reach)
    # Named coasts are left out, as an arrow to one might end on another of its province.
    sources = {movement: reach[movement] & board.provinces.keys() for movement in Movement}
    for id, province in board.provinces.items():
        if id not in reached and (province.supply_centre or province.terrain is not Terrain.IMPASSABLE):
            severity = Severity.ERROR if province.supply_centre else Severity.WARNING
            message = f"No unit can ever reach {province.name}."
            yield Problem(severity, "unreachable", message, (id,), None, tuple(_fixes(map, id, sources)))


def _spread(board: Board, movement: Movement, starts: set[str], seen: set[str]) -> None:
    links = board.links(movement)
    frontier = {at for at in starts if at in links} - seen
    while frontier:
        seen |= frontier
        frontier = set[str]().union(*(links[at] for at in frontier)) - seen


def _landings(board: Board, seen: Reach) -> set[str]:
    """Where the armies seen so far could be convoyed by the fleets seen so far."""
    carriers = {at for at in seen[Movement.FLEET] if board.convoys_in(province_of(at))}
    landings: set[str] = set()
    while carriers:
        frontier, shores = {carriers.pop()}, set[str]()
        while frontier:
            ends = set[str]().union(*(board.fleet_links[at] for at in frontier))
            shores |= ends
            frontier = ends & carriers
            carriers -= frontier
        land = {province_of(at) for at in shores} & board.army_links.keys()
        if not land.isdisjoint(seen[Movement.ARMY]):
            landings |= land
    return landings


def _fixes(map: Map, id: str, reach: Reach) -> Iterator[Fix]:
    """Fixes for an unreachable province: first those that connect it, then those that remove it."""
    terrain = map.provinces[id].terrain
    if terrain is Terrain.IMPASSABLE:
        yield Fix("Remove its centre", partial(edits.set_properties, provinces=[id], supply_centre=False))
        return
    at_sea = terrain is Terrain.SEA
    sources = reach[Movement.FLEET if at_sea else Movement.ARMY]
    for barrier in map.barriers:
        ends = {province_of(barrier.first), province_of(barrier.second)}
        if id in ends and (barrier.fleets if at_sea else barrier.armies) and not ends.isdisjoint(sources):
            yield Fix("Remove the barrier", partial(edits.remove_crossing, old=barrier))
            break
    if sources:
        yield Fix("Connect it with an arrow", partial(_join, province=id, sources=sources))
    if not at_sea:
        yield Fix("Make it impassable", partial(_close, province=id))
    yield Fix("Make it a lake" if at_sea else "Make it scenery", partial(edits.to_scenery, provinces=[id]))


def _close(map: Map, province: str) -> Map:
    return edits.set_properties(
        edits.set_terrain(map, [province], Terrain.IMPASSABLE), [province], supply_centre=False
    )


def _join(map: Map, province: str, sources: Collection[str]) -> Map:
    """Add an arrow from the nearest of `sources`, the short way round a map that wraps."""
    here = shapely.union_all([translate(_inner(map, province), shift) for shift in map.shifts])
    there = _inner(map, min(sorted(sources), key=lambda id: outline(map, id).distance(here)))
    return edits.add_arrow(map, [(tip.x, tip.y) for tip in nearest_points(there, here)])


def _inner(map: Map, province: str) -> BaseGeometry:
    inner = body(map, province).buffer(-_INSET * unit_size(map))
    return shapely.Point(pole(map, province)) if inner.is_empty else inner
