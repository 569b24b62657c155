"""Hill climbing: small changes to a plan, each tried against the same likely replies."""

from collections.abc import Iterator, Mapping
from random import Random

from marchland.bots.sight import Sight
from marchland.bots.tactics.mutations import mutate
from marchland.bots.tactics.odds import CONTESTED
from marchland.bots.tactics.plan import HOLD, MOVE, Plan
from marchland.bots.tactics.planner import Planner
from marchland.bots.tactics.replies import likely_replies, zone_of
from marchland.bots.tactics.simulation import LocalPosition, Simulation
from marchland.bots.tactics.stance import Stance
from marchland.bots.tactics.tables import Placement
from marchland.standard import Standard

_GROUP_SIZE = 12
"""The most units of the power's own that are tried together."""
WORK_FOR_A_UNIT = 2000
MOST_WORK = 80_000
"""Work is counted in units planned or adjudicated, so that the orders never depend on the clock."""
_FEWEST_REPLIES = 3
"""The fewest replies that a change is tried against."""
_TOO_FAR_BEHIND = 1.5
"""A change is given up when it is this far behind, divided by the replies that it has met."""
_ROUNDING = 1e-6


def improve(
    sight: Sight, rules: Standard, planner: Planner, fixed: Plan, expected: Mapping[int, Stance]
) -> Plan:
    """The planner's plan, improved group by group wherever its units meet another power.

    `expected` has the stance of each power that has a deal with this one.
    """
    plan, random, opposition = planner.plan(fixed), sight.random, planner.opposition
    free = [unit for unit in planner.forces if unit not in fixed]
    front_line = [
        u
        for u in free
        if any(opposition[province] >= CONTESTED for province in (u.province, *u.reach, *u.weak))
    ]
    if not front_line:
        return plan
    simulation = Simulation(sight, rules, planner, likely_replies(sight, planner, expected))
    allowance = min(WORK_FOR_A_UNIT, MOST_WORK / len(front_line))
    busy = set(front_line)
    for group in _groups(free, front_line, random):
        front = [unit for unit in group if unit in busy]
        local = LocalPosition(simulation, plan, zone_of(planner, group))
        plan = _hill_climb(local, planner, plan, group, front, allowance * len(front), random)
    # The units in the rear now know where the front will be.
    busy |= {*fixed, *(mover for unit, (_, mover, _) in plan.items() if mover is not unit)}
    return planner.plan({u: move for u, move in plan.items() if u in busy or move[0] not in (HOLD, MOVE)})


def _groups(free: list[Placement], front_line: list[Placement], random: Random) -> Iterator[list[Placement]]:
    """The units that can work together, grown from one on the front line until the group is full."""
    around: dict[int, list[Placement]] = {}
    for unit in random.sample(free, len(free)):
        for province in (unit.province, *unit.reach):
            around.setdefault(province, []).append(unit)
    taken = set[Placement]()
    for first in random.sample(front_line, len(front_line)):
        if first not in taken:
            group = [first]
            taken.add(first)
            for unit in group:
                provinces = random.sample((unit.province, *unit.reach), len(unit.reach) + 1)
                for other in (other for province in provinces for other in around[province]):
                    if other not in taken and len(group) < _GROUP_SIZE:
                        group.append(other)
                        taken.add(other)
            yield group


def _hill_climb(
    local: LocalPosition,
    planner: Planner,
    plan: Plan,
    group: list[Placement],
    front: list[Placement],
    work: float,
    random: Random,
) -> Plan:
    """A change is given up as soon as it falls behind, and kept if it is ahead after all the replies."""
    best, tried = list(local.outcomes(plan)), {tuple(plan[unit] for unit in group)}
    work -= len(best) * len(local.units)
    while work > 0:
        work -= 2 * len(group) + len(plan) / 2  # About what thinking of a change costs.
        other = mutate(planner, plan, group, random.choice(front), random)
        if other is None or (key := tuple(other[unit] for unit in group)) in tried:
            continue
        tried.add(key)
        outcomes, lead = [], 0.0
        for old, new in zip(best, local.outcomes(other), strict=True):
            work -= len(local.units)
            outcomes.append(new)
            lead += new - old
            if len(outcomes) >= _FEWEST_REPLIES and lead < -_TOO_FAR_BEHIND / len(outcomes):
                break
        else:
            if lead > _ROUNDING:
                plan, best = other, outcomes
    return plan
