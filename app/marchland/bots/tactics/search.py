"""Improving a plan by small changes, each of which is tried against the same likely replies."""

from collections.abc import Iterator
from random import Random

from marchland.bots.sight import Sight
from marchland.bots.tactics.ferries import landings
from marchland.bots.tactics.ideas import WILD, varied
from marchland.bots.tactics.odds import CONTESTED
from marchland.bots.tactics.plan import HOLD, MOVE, Plan
from marchland.bots.tactics.planner import Planner
from marchland.bots.tactics.rehearsal import Rehearsal, Theatre
from marchland.bots.tactics.tables import Post
from marchland.standard import Standard

REPLIES = 12
"""With more than `_CROWD` units on the board there are half as many."""
_CROWD = 500
THEATRE = 12
"""The most units of the power's own that are tried together."""
WORK_FOR_A_UNIT = 2000
MOST_WORK = 80_000
"""Work is counted in units that are planned for or adjudicated, so that no clock has a say in the orders."""
_WILD_EVERY = 3
"""One reply in so many is wild, so that the plan does not count on the quick bot's habits."""
_FAIR_TRIAL = 3
"""The fewest replies that a change meets."""
_HOPELESS = 1.5
"""A change is given up when it is this far behind, divided by the replies that it has met."""
_ROUNDING = 1e-6


def improved(sight: Sight, rules: Standard, planner: Planner, settled: Plan) -> Plan:
    """The planner's plan, improved group by group wherever its units meet another power."""
    plan, random, opposition = planner.plan(settled), sight.random, planner.opposition
    free = [unit for unit in planner.forces if unit not in settled]
    engaged = [
        u for u in free if any(opposition[province] >= CONTESTED for province in (u.province, *u.reach))
    ]
    if not engaged:
        return plan
    rehearsal = Rehearsal(sight, rules, planner, _replies(planner, random))
    allowance = min(WORK_FOR_A_UNIT, MOST_WORK / len(engaged))
    busy = set(engaged)
    for group in _groups(free, engaged, random):
        front = [unit for unit in group if unit in busy]
        theatre = Theatre(rehearsal, plan, _zone(planner, group))
        plan = _climb(theatre, planner, plan, group, front, allowance * len(front), random)
    # The units in the rear now know where the front will be.
    busy |= {*settled, *(mover for unit, (_, mover, _) in plan.items() if mover is not unit)}
    return planner.plan({u: deed for u, deed in plan.items() if u in busy or deed[0] not in (HOLD, MOVE)})


def _replies(planner: Planner, random: Random) -> list[Plan]:
    """What the powers within reach might do."""
    outlook, zone = planner.outlook, _zone(planner, planner.forces)
    rivals = [
        Planner(outlook, power, random.random)
        for power, forces in enumerate(outlook.forces)
        if power != planner.power and any(u.province in zone or not zone.isdisjoint(u.reach) for u in forces)
    ]
    return [
        {
            unit: deed
            for rival in rivals
            for unit, deed in rival.plan({}, WILD * (n % _WILD_EVERY == 0)).items()
        }
        for n in range(REPLIES if sum(map(len, outlook.forces)) <= _CROWD else REPLIES // 2)
    ]


def _zone(planner: Planner, units: list[Post]) -> set[int]:
    """The provinces that the units' orders could be about."""
    fleets = {unit.province for unit in planner.forces if unit.carries}
    zone = {province for unit in units for province in (unit.province, *unit.reach)}
    voyages = (landings(planner.outlook.tables, unit, fleets, lambda _: 1) for unit in units if unit.seas)
    return zone.union(*((to.province, *seas) for ways in voyages for to, seas in ways))


def _groups(free: list[Post], engaged: list[Post], random: Random) -> Iterator[list[Post]]:
    """The units that can work together, grown from an engaged one until the group is full."""
    around: dict[int, list[Post]] = {}
    for unit in random.sample(free, len(free)):
        for province in (unit.province, *unit.reach):
            around.setdefault(province, []).append(unit)
    taken = set[Post]()
    for first in random.sample(engaged, len(engaged)):
        if first not in taken:
            group = [first]
            taken.add(first)
            for unit in group:
                provinces = random.sample((unit.province, *unit.reach), len(unit.reach) + 1)
                for other in (other for province in provinces for other in around[province]):
                    if other not in taken and len(group) < THEATRE:
                        group.append(other)
                        taken.add(other)
            yield group


def _climb(
    theatre: Theatre,
    planner: Planner,
    plan: Plan,
    group: list[Post],
    front: list[Post],
    work: float,
    random: Random,
) -> Plan:
    """A change is given up as soon as it falls behind, and kept if it is ahead after all the replies."""
    best, tried = list(theatre.outcomes(plan)), {tuple(plan[unit] for unit in group)}
    work -= len(best) * len(theatre.cast)
    while work > 0:
        work -= 2 * len(group) + len(plan) / 2  # About what thinking of a change costs.
        other = varied(planner, plan, group, random.choice(front), random)
        if other is None or (key := tuple(other[unit] for unit in group)) in tried:
            continue
        tried.add(key)
        outcomes, lead = [], 0.0
        for old, new in zip(best, theatre.outcomes(other), strict=True):
            work -= len(theatre.cast)
            outcomes.append(new)
            lead += new - old
            if len(outcomes) >= _FAIR_TRIAL and lead < -_HOPELESS / len(outcomes):
                break
        else:
            if lead > _ROUNDING:
                plan, best = other, outcomes
    return plan
