"""Convoys: those of this phase, and lining fleets up for an army that is stranded."""

from collections.abc import Callable, Container, Iterator
from heapq import heappop, heappush
from math import inf

from marchland.bots.tactics.draft import LEAST_GAIN, Draft, by_gain
from marchland.bots.tactics.odds import ODDS
from marchland.bots.tactics.plan import CONVOY, VIA_CONVOY
from marchland.bots.tactics.tables import Placement, Tables
from marchland.bots.tactics.viewpoint import Rows, Viewpoint

_MOST_SEAS = 40
"""The most seas that are searched for a convoy route. The limit keeps an ocean of fleets quick to plan."""
_PER_MOVE = 0.25
"""What each move toward its sea on a needed convoy route is worth to a fleet."""
_BUSY = 0.2
"""A fleet in a province with this bonus does not leave it for a convoy route."""
_IN_PLACE = 0.01
"""How much a fleet that is already in place counts for an army or a route: enough to break a tie."""
_JITTER = _IN_PLACE / 10

_Convoy = tuple[float, Placement, Placement, tuple[int, ...]]
"""Its gain, the army, where it lands, and the seas that it crosses."""


def landings(
    tables: Tables,
    army: Placement,
    seas: Container[int],
    cost: Callable[[int], float],
    most: int = _MOST_SEAS,
) -> Iterator[tuple[Placement, tuple[int, ...]]]:
    """Where an army could be convoyed to through those seas, and by which route, the cheapest first."""
    placements, ids, seen = tables.placements[army.kind], tables.ids, {army.province}
    routes: list[tuple[float, tuple[int, ...]]] = [(cost(sea), (sea,)) for sea in army.seas if sea in seas]
    routes.sort()
    entered = {army.province, *army.seas}
    while routes and most:
        spent, route = heappop(routes)
        most -= 1
        for province in tables.fleet_neighbours[route[-1]]:
            if army.closed and (ids[route[-1]], ids[province]) in army.closed:
                continue
            if province in seas and province not in entered:
                entered.add(province)
                heappush(routes, (spent + cost(province), (*route, province)))
            if province not in seen and province not in route:
                seen.add(province)
                if to := placements.get(ids[province]):
                    yield to, route


def needed_convoy(
    viewpoint: Viewpoint, random: Callable[[], float], now: bool = False
) -> tuple[Placement, tuple[int, ...]] | None:
    """An army that cannot walk to any centre that its power lacks, and the seas that it should cross.

    None is needed `now` while the army has a better shore to walk to.
    """
    tables, lacking, forces = viewpoint.tables, viewpoint.lacking, viewpoint.forces
    stranded = [unit for unit in forces if unit.seas and not tables.reachable[unit.row] & lacking]
    if not stranded:
        return None
    nearness, held = viewpoint.nearness(stranded), {unit.province for unit in forces if unit.can_convoy}

    def readiness(army: Placement) -> float:
        return nearness[army.row] - _IN_PLACE * held.isdisjoint(army.seas) + _JITTER * random()

    def cost(sea: int) -> float:
        return 1 - _IN_PLACE * (sea in held) + _JITTER * random()

    army = max(stranded, key=readiness)
    better, taken = nearness[army.row] + viewpoint.weights.approach / 2, {unit.province for unit in forces}
    if now and any(nearness[to.row] > better and to.province not in taken for to in army.steps):
        return None
    halfway = None
    for to, seas in landings(tables, army, tables.convoy_seas, cost, len(tables.convoy_seas)):
        if tables.reachable[to.row] & lacking:
            return army, seas
        if halfway is None and nearness[to.row] > better:
            halfway = army, seas
    return halfway


def attract_fleets(viewpoint: Viewpoint, worth: Rows, random: Callable[[], float]) -> None:
    """Draw the nearest fleets to the seas of the `needed_convoy`, by changing `worth` around each."""
    if not (needed := needed_convoy(viewpoint, random, now=True)):
        return
    bonus, (_, seas) = viewpoint.bonus, needed
    fleets = [unit for unit in viewpoint.forces if unit.is_fleet and bonus[unit.province] < _BUSY]
    if len(seas) > len(fleets):
        return
    spare = [fleet.at for fleet in fleets if fleet.province not in seas]

    def remoteness(sea: int) -> float:
        return min((viewpoint.tables.moves_to(sea).get(at, inf) for at in spare), default=0)

    # The sea that is hardest to get to gets its fleet first, so that no fleet blocks another.
    for sea in sorted(seas, key=remoteness, reverse=True):
        moves = viewpoint.tables.moves_to(sea)
        fleet = min(fleets, key=lambda fleet: moves.get(fleet.at, inf) + random() / 2)
        if fleet.at in moves:
            fleets.remove(fleet)
            for to in fleet.steps:
                value = worth[fleet.row] + _PER_MOVE * (moves[fleet.at] - moves.get(to.at, len(moves)))
                worth[to.row] = max(value, worth[to.row]) if bonus[to.province] > _BUSY else value


def complete_convoy(draft: Draft, army: Placement, to: Placement) -> None:
    """Order the fleets that an army's fixed move by convoy still needs."""
    plan, carrying = draft.plan, (CONVOY, army, to)
    fleets = {sea: f for sea, f in draft.own.items() if f.can_convoy and plan.get(f, carrying) == carrying}
    ways = landings(draft.tables, army, fleets, lambda sea: (fleets[sea] not in plan) + draft.random())
    for sea in next((seas for shore, seas in ways if shore is to), ()):
        draft.stay(fleets[sea], CONVOY, army, to)


def order_convoys(draft: Draft) -> None:
    """Order the convoys that gain more than the army and its fleets could apart, the best first."""
    fleets = {unit.province: unit for unit in draft.gains if unit.can_convoy}
    if not fleets:
        return
    costs = {sea: draft.gains[fleet] + LEAST_GAIN * draft.random() for sea, fleet in fleets.items()}
    convoys: list[_Convoy] = []
    for army in draft.gains:
        if army.seas and not fleets.keys().isdisjoint(army.seas):
            convoys += _worthwhile_convoys(draft, army, costs)
    claimed = draft.claims.keys()
    for _, army, to, seas in sorted(convoys, key=by_gain, reverse=True):
        if army not in draft.plan and to.province not in claimed and claimed.isdisjoint(seas):
            draft.move(army, to, VIA_CONVOY)
            for sea in seas:
                draft.stay(fleets[sea], CONVOY, army, to)


def _worthwhile_convoys(draft: Draft, army: Placement, costs: dict[int, float]) -> list[_Convoy]:
    """An army's convoys that gain something. A sea's cost is what its fleet gives up by convoying."""
    worth, odds, convoys = draft.worth, ODDS[army.strength], []
    here, cost = worth[army.row], costs.__getitem__
    for to, seas in landings(draft.tables, army, costs, cost):
        if worth[to.row] > here and to.province not in draft.own and to not in army.steps:
            gain = odds[draft.opposition[to.province]] * (worth[to.row] - here) - draft.gains[army]
            if gain > 0:
                gain += draft.noise * (draft.random() - 0.5) - sum(map(cost, seas))
            if gain > 0:
                convoys.append((gain, army, to, seas))
    return convoys
