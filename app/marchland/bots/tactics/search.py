"""Improving a plan by small changes, each of which is tried against the same likely replies."""

from collections.abc import Iterator
from random import Random

from marchland.bots.sight import Sight
from marchland.bots.tactics.ferries import landings
from marchland.bots.tactics.odds import CONTESTED
from marchland.bots.tactics.plan import CONVOY, HOLD, MOVE, SUPPORT, VOYAGE, Plan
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
_MENDINGS = 3
_BOLD = 0.5
"""The whim with which units are planned for again."""


def improved(sight: Sight, rules: Standard, planner: Planner, settled: Plan) -> Plan:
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
    """What the powers within reach might do. Every other guess has them act with more whim."""
    outlook, zone = planner.outlook, _zone(planner, planner.forces)
    rivals = [
        Planner(outlook, power, random.random)
        for power, forces in enumerate(outlook.forces)
        if power != planner.power and any(u.province in zone or not zone.isdisjoint(u.reach) for u in forces)
    ]
    return [
        {unit: deed for rival in rivals for unit, deed in rival.plan({}, _BOLD * (n % 3 == 2)).items()}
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
        work -= 2 * len(group) + len(plan) / 2
        other = _varied(planner, plan, group, random.choice(front), random)
        if other is None or (key := tuple(other[unit] for unit in group)) in tried:
            continue
        tried.add(key)
        outcomes, lead = [], 0.0
        for old, new in zip(best, theatre.outcomes(other), strict=True):
            work -= len(theatre.cast)
            outcomes.append(new)
            lead += new - old
            if len(outcomes) > 2 and lead < -1.5 / len(outcomes):
                break
        else:
            if lead > 1e-6:
                plan, best = other, outcomes
    return plan


def _varied(planner: Planner, plan: Plan, group: list[Post], unit: Post, random: Random) -> Plan | None:
    """The plan with another idea for one province, and new orders for the units that this concerns."""
    to = random.choice((unit, *unit.steps))
    near = [u for u in group if u is not unit and (to.province in u.reach or u.province == to.province)]
    forced: Plan = {}
    idea = random.random()
    if idea < 0.55:
        forced[unit] = HOLD if to is unit else MOVE, unit, to
        keen = random.choice((0, 0.5, 1))
        forced |= {
            u: (SUPPORT, unit, to) for u in near if u.province != to.province and random.random() < keen
        }
        loose = {u for u in near if to.province in (u.province, plan[u][2].province)}
    elif idea < 0.75:
        ends = ((u, _end(plan, u)) for u in plan if u is not unit)
        if not (helped := [(u, end) for u, end in ends if end.province in unit.reach]):
            return None
        forced[unit] = SUPPORT, *random.choice(helped)
        loose = set()
    else:
        loose = {unit, *near}
    loose |= forced.keys()
    loose |= {plan[u][1] for u in loose if plan[u][0] == CONVOY}
    loose |= {u for u, (_, mover, _) in plan.items() if mover in loose}
    beyond_help = {u for u in plan if _is_pointless(planner, plan, u)}.difference(group)
    for _ in range(_MENDINGS):
        if not loose.issubset(group):
            break
        kept = {u: deed for u, deed in plan.items() if u not in loose}
        plan = planner.plan(kept | forced, 0 if forced else _BOLD)
        loose = {u for u in plan if _is_pointless(planner, plan, u)} - beyond_help
        if not loose:
            return plan
        forced = {u: deed for u, deed in forced.items() if u not in loose}
    return None


def _is_pointless(planner: Planner, plan: Plan, unit: Post) -> bool:
    """A support for what is not ordered, or a move against a unit of one's own that stays."""
    verb, mover, to = plan[unit]
    if verb in (SUPPORT, CONVOY):
        return _end(plan, mover).province != to.province
    ahead = planner.own.get(to.province, unit)
    return ahead is not unit and _end(plan, ahead) is ahead


def _end(plan: Plan, unit: Post) -> Post:
    verb, _, to = plan[unit]
    return to if verb in (MOVE, VOYAGE) else unit
