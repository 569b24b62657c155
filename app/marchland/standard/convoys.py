"""Ways over the water: where the fleets on the board could carry an army, and by which seas."""

import heapq
from collections.abc import Callable, Collection, Mapping

from msgspec import Struct

from marchland.board import Unit
from marchland.standard.chart import Chart

_SEARCH_LIMIT = 1000
"""Steps; see `is_needed`."""


class Chain(Struct, eq=False):
    """Fleets that adjoin one another and may convoy."""

    seas: frozenset[str]
    shores: frozenset[str]
    """The land that they touch."""
    needed: dict[tuple[str, str], set[str] | None] = {}
    """What `is_needed` has found for a source and a target, which all the fleets share."""

    __hash__ = object.__hash__


def find_chains(chart: Chart, units: Mapping[str, Unit]) -> dict[str, Chain]:
    """Each sea that holds a fleet, with the chain that it is part of."""
    carriers, channels, shores = chart.carriers, chart.channels, chart.shores
    left = {sea for sea in chart.waters.intersection(units) if units[sea].kind in carriers}
    chains = {}
    while left:
        seas = [first := left.pop()]
        for sea in seas:
            if not left.isdisjoint(channels[sea]):
                seas += left & channels[sea]
                left.difference_update(channels[sea])
        land = shores[first].union(*map(shores.__getitem__, seas)) if len(seas) > 1 else shores[first]
        chain = Chain(frozenset(seas), land)
        for sea in seas:
            chains[sea] = chain
    return chains


def flood(links: Mapping[str, frozenset[str]], start: Collection[str], within: Collection[str]) -> set[str]:
    """The start, and all within the given provinces that can be reached from it."""
    reached, edge = set(start), list(start)
    while edge:
        for other in links[edge.pop()]:
            if other in within and other not in reached:
                reached.add(other)
                edge.append(other)
    return reached


def find_route(
    chart: Chart, source: str, target: str, seas: Collection[str], cost: Callable[[str], int] = lambda _: 1
) -> tuple[str, ...]:
    """The cheapest way through those seas, or nothing where there is none."""
    came_from = {source: source}
    edge = [(0, source)]
    while edge:
        spent, here = heapq.heappop(edge)
        if here != source and target in chart.sails[here]:
            route = [here]
            while came_from[route[-1]] != source:
                route.append(came_from[route[-1]])
            return tuple(reversed(route))
        for sea in chart.sails[here]:
            if sea in seas and sea not in came_from and sea != target:
                came_from[sea] = here
                heapq.heappush(edge, (spent + cost(sea), sea))
    return ()


def is_needed(chart: Chart, fleet: str, source: str, target: str, chain: Chain) -> bool:
    """Whether some route through a chain could not do without this fleet.

    That is a search for paths with no short cut, which can take very long in an ocean full of fleets.
    After a thousand steps, a fleet that does not touch the source gets the benefit of the doubt.
    """
    sails = chart.sails
    if fleet in sails[source]:
        return target in sails[fleet] or bool(
            find_route(chart, fleet, target, chain.seas - sails[source] - {source})
        )
    if (source, target) not in chain.needed:
        chain.needed[source, target] = _needed_seas(chart, source, target, chain.seas)
    needed = chain.needed[source, target]
    return needed is None or fleet in needed


def _needed_seas(chart: Chart, source: str, target: str, seas: frozenset[str]) -> set[str] | None:
    """The seas on the routes that have no short cut, or None where there are too many to follow."""
    sails, needed, touched = chart.sails, set[str](), {source, target}
    route: list[str] = []
    # For each part of the route, the seas that it was the first to touch, and those not yet tried.
    forks: list[tuple[frozenset[str], list[str]]] = []
    here = source
    for _ in range(_SEARCH_LIMIT):
        route.append(here)
        arrived = here != source and target in sails[here]
        if arrived:
            needed.update(route[1:])
        ahead = frozenset() if arrived else (sails[here] & seas) - touched
        touched |= ahead
        forks.append((ahead, list(ahead)))
        while not forks[-1][1]:
            touched -= forks.pop()[0]
            route.pop()
            if not forks:
                return needed
        here = forks[-1][1].pop()
    return None
