"""Ways over the water: where the fleets on the board could carry an army, and by which seas."""

import heapq
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass

from marchland.board import Unit
from marchland.standard.chart import Chart

_SEARCH_LIMIT = 1000


@dataclass(frozen=True, eq=False)
class Chain:
    """Fleets that adjoin one another and may convoy."""

    seas: frozenset[str]
    shores: frozenset[str]
    """The land that they touch."""


def find_chains(chart: Chart, units: Mapping[str, Unit]) -> dict[str, Chain]:
    """Each sea that holds a fleet, with the chain that it is part of."""
    manned = {sea for sea, unit in units.items() if sea in chart.waters and unit.kind in chart.carriers}
    chains: dict[str, Chain] = {}
    for first in manned:
        if first not in chains:
            seas = flood(chart.adjacent, {first}, manned)
            touched = {
                province for sea in seas for province in chart.adjacent[sea] if _touch(chart, sea, province)
            }
            chains |= dict.fromkeys(
                seas, Chain(frozenset(seas), frozenset(touched & chart.board.army_links.keys()))
            )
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


def is_needed(chart: Chart, fleet: str, source: str, target: str, seas: frozenset[str]) -> bool:
    """Whether some route through those seas could not do without this fleet.

    That is a search for a path with no short cut, which can take very long in an ocean full of fleets.
    After a thousand steps the fleet gets the benefit of the doubt.
    """
    sails = chart.sails
    # Each entry is the end of a route, and the seas that no earlier part of that route touches.
    routes = [(source, seas - {source, target})]
    for _ in range(_SEARCH_LIMIT):
        if not routes:
            return False
        here, free = routes.pop()
        beyond = free - sails[here]
        if fleet in sails[here]:
            if target in sails[fleet] or find_route(chart, fleet, target, beyond):
                return True
        else:
            routes += ((sea, beyond) for sea in sorted(free & sails[here]) if target not in sails[sea])
    return True


def _touch(chart: Chart, sea: str, province: str) -> bool:
    return province in chart.sails[sea] or sea in chart.sails[province]
