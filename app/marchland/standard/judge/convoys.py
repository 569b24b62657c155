"""Convoy routes: where the fleets on the board could convoy an army, and through which seas."""

import heapq
from collections.abc import Callable, Collection, Mapping
from functools import lru_cache
from typing import NamedTuple

from marchland.board import Unit
from marchland.board.graph import Links
from marchland.standard.chart import Chart

_SEARCH_LIMIT = 1000
"""The steps after which `is_needed` gives up. The search is exponential in an ocean full of fleets."""


class Chain(NamedTuple):
    """A connected group of fleets that may convoy."""

    seas: frozenset[str]
    shores: frozenset[str]
    """The land provinces next to those seas."""


def find_chains(chart: Chart, units: Mapping[str, Unit]) -> dict[str, Chain]:
    """Return the chain that each sea with a fleet belongs to."""
    fleets = {sea for sea in chart.convoy_seas.intersection(units) if units[sea].kind in chart.fleet_kinds}
    chains: dict[str, Chain] = {}
    for first in fleets:
        if first not in chains:
            seas = frozenset(reachable(chart.adjacent_seas, [first], fleets))
            shores = frozenset[str]().union(*map(chart.shores.__getitem__, seas))
            chains |= dict.fromkeys(seas, Chain(seas, shores))
    return chains


def reachable(links: Links, start: Collection[str], within: Collection[str]) -> set[str]:
    """Return the start, and every province of `within` that can be reached from it through `within`."""
    reached, frontier = set(start), list(start)
    while frontier:
        for other in links[frontier.pop()]:
            if other in within and other not in reached:
                reached.add(other)
                frontier.append(other)
    return reached


def find_route(
    chart: Chart, source: str, target: str, seas: Collection[str], cost: Callable[[str], int] = lambda _: 1
) -> tuple[str, ...]:
    """Return the cheapest route through the given seas, or () if there is none."""
    came_from = {source: source}
    frontier = [(0, source)]
    while frontier:
        spent, here = heapq.heappop(frontier)
        if here != source and target in chart.fleet_neighbours[here]:
            route = [here]
            while came_from[route[-1]] != source:
                route.append(came_from[route[-1]])
            return tuple(reversed(route))
        for sea in chart.fleet_neighbours[here]:
            if sea in seas and sea not in came_from and sea != target:
                came_from[sea] = here
                heapq.heappush(frontier, (spent + cost(sea), sea))
    return ()


def is_needed(chart: Chart, fleet: str, source: str, target: str, chain: Chain) -> bool:
    """Whether a fleet lies on some route through its chain from which no fleet could be left out.

    If there are too many routes to search, the fleet counts as needed.
    """
    neighbours = chart.fleet_neighbours
    if fleet in neighbours[source]:
        onward = chain.seas - neighbours[source] - {source}
        return target in neighbours[fleet] or bool(find_route(chart, fleet, target, onward))
    needed = _needed_seas(chart, source, target, chain.seas)
    return needed is None or fleet in needed


@lru_cache(maxsize=64)
def _needed_seas(chart: Chart, source: str, target: str, seas: frozenset[str]) -> frozenset[str] | None:
    """Return the seas on all the routes that have no shortcut, or None if the search limit is reached."""
    neighbours, needed, touched = chart.fleet_neighbours, set[str](), {source, target}
    route: list[str] = []
    # For each province of the route: the seas that it was the first to touch, and those not yet tried.
    forks: list[tuple[frozenset[str], list[str]]] = []
    here = source
    for _ in range(_SEARCH_LIMIT):
        route.append(here)
        arrived = here != source and target in neighbours[here]
        if arrived:
            needed.update(route[1:])
        ahead = frozenset() if arrived else (neighbours[here] & seas) - touched
        touched |= ahead
        forks.append((ahead, list(ahead)))
        while not forks[-1][1]:
            touched -= forks.pop()[0]
            route.pop()
            if not forks:
                return frozenset(needed)
        here = forks[-1][1].pop()
    return None
