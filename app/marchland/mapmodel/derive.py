"""Deriving the board from the picture."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import lru_cache

from marchland.board import Board, Movement, Province, Terrain, coast_of, location, province_of
from marchland.mapmodel.borders import border_arcs, by_neighbour
from marchland.mapmodel.coasts import Coast, CoastFinder, node_key
from marchland.mapmodel.index import CACHED_PARTS, NO_ARCS, Arcs, cached_for_map
from marchland.mapmodel.model import Arrow, Barrier, Map, Point

_Links = dict[str, frozenset[str]]
_Coasts = Mapping[str, tuple[Coast, ...]]


@cached_for_map
def derive(map: Map) -> Board:
    """The board that a map shows."""
    arcs, shores, ids = border_arcs(map), CoastFinder(map), sorted(map.provinces)
    land = {id for id in ids if map.provinces[id].terrain is Terrain.LAND}
    seas = {id for id in ids if map.provinces[id].terrain is Terrain.SEA}
    borders = {id: _neighbours(arcs.get(id, NO_ARCS), id) for id in ids}
    straits = {id for strait in map.straits for id in (strait.first, strait.second)}
    shored = (id for id in ids if id in land and (id in straits or not seas.isdisjoint(borders[id])))
    coasts = {id: found for id in shored if (found := shores.coasts(id))}

    links = {
        Movement.ARMY: {id: borders[id] & land for id in ids if id in land},
        Movement.FLEET: _fleet_links(
            {id: borders[id] & seas for id in ids if id in seas}, coasts, arcs, shores
        ),
    }
    for barrier in map.barriers:
        _close(barrier, links, coasts)
    arrows = [arrow for arrow in map.arrows if _joins_two(arrow, map)]
    no_retreat = _open(arrows, links)
    pairs = {(province_of(arrow.start), province_of(arrow.end)): arrow.one_way for arrow in arrows}
    for start, end in pairs:
        borders[start] |= {end}
        borders[end] |= {start}
    one_way = frozenset(pair for pair, single in pairs.items() if single)

    provinces = {id: map.provinces[id] for id in ids}
    canals = {canal.province for canal in map.canals}
    for id, found in coasts.items():
        provinces[id] = _coastal(
            provinces[id], tuple([coast.name for coast in found if coast.name]), id in canals
        )
    return Board(
        map.setup,
        provinces,
        links[Movement.ARMY],
        links[Movement.FLEET],
        borders,
        arrows=one_way | {(min(pair), max(pair)) for pair in pairs if pair not in one_way},
        one_way=one_way,
        no_retreat=no_retreat,
    )


@lru_cache(maxsize=CACHED_PARTS)
def _neighbours(arcs: Arcs, province: str) -> frozenset[str]:
    return frozenset(by_neighbour(arcs, province))


@lru_cache(maxsize=CACHED_PARTS)
def _border_ends(arcs: Arcs, province: str, wrap_width: int) -> Mapping[Point, frozenset[str]]:
    """The neighbours whose border with the province ends at each node."""
    ends: dict[Point, frozenset[str]] = {}
    for other, shared in by_neighbour(arcs, province).items():
        for node in {node_key(end, wrap_width) for arc in shared for end in arc.ends}:
            ends[node] = ends.get(node, frozenset()) | {other}
    return ends


@lru_cache(maxsize=CACHED_PARTS)
def _coastal(province: Province, coasts: tuple[str, ...], canal: bool) -> Province:
    return replace(province, terrain=Terrain.COAST, coasts=coasts, canal=canal)


def _fleet_links(links: _Links, coasts: _Coasts, arcs: Mapping[str, Arcs], shores: CoastFinder) -> _Links:
    """Add to the links between seas those to the shore, and along it."""
    for id, found in coasts.items():
        ends = _border_ends(arcs[id], id, shores.wrap_width)
        for coast in found:
            here = location(id, coast.name)
            links[here] = coast.seas.union(
                [
                    location(other, theirs.name)
                    for node in coast.nodes
                    for other in ends[node]
                    for theirs in coasts.get(other, ())
                    if node in theirs.nodes
                ]
            )
            for sea in coast.seas:
                links[sea] |= {here}
    return links


def _movements(thing: Arrow | Barrier) -> Iterator[Movement]:
    if thing.armies:
        yield Movement.ARMY
    if thing.fleets:
        yield Movement.FLEET


def _close(barrier: Barrier, links: Mapping[Movement, _Links], coasts: _Coasts) -> None:
    def places(end: str, movement: Movement) -> set[str]:
        if movement is Movement.ARMY:
            return {province_of(end)}
        return {end} if coast_of(end) else {end, *(location(end, c.name) for c in coasts.get(end, ()))}

    for movement in _movements(barrier):
        first, second = places(barrier.first, movement), places(barrier.second, movement)
        for starts, ends in ((first, second), (second, first)):
            for start in starts & links[movement].keys():
                links[movement][start] -= ends


def _joins_two(arrow: Arrow, map: Map) -> bool:
    ends = {province_of(arrow.start), province_of(arrow.end)}
    return len(ends & map.provinces.keys()) == 2


def _open(arrows: list[Arrow], links: Mapping[Movement, _Links]) -> frozenset[tuple[Movement, str, str]]:
    """Add the arrows' links, and return those that are closed to retreats.

    An arrow gives no link to a unit that cannot stand at both of its ends; `check` says so.
    """
    no_retreat = set()
    # A link that is open to retreats by any other way stays open, so those ways come first.
    for arrow in sorted(arrows, key=lambda arrow: not arrow.retreats):
        for movement in _movements(arrow):
            ways = links[movement]
            a, b = (
                province_of(end) if movement is Movement.ARMY else end for end in (arrow.start, arrow.end)
            )
            for start, end in [(a, b)] if arrow.one_way else [(a, b), (b, a)]:
                if start in ways and end in ways and end not in ways[start]:
                    ways[start] |= {end}
                    if not arrow.retreats:
                        no_retreat.add((movement, start, end))
    return frozenset(no_retreat)
