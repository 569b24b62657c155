"""Small changes to a plan, for the search to try."""

from random import Random

from marchland.bots.tactics.plan import CONVOY, HOLD, MOVE, SUPPORT, Plan, end_of
from marchland.bots.tactics.planner import Planner
from marchland.bots.tactics.tables import Placement

HIGH_NOISE = 0.5
"""The noise to plan with when a plan other than the usual one is wanted."""
_GOALS, _SUPPORTS = 0.55, 0.2
"""The shares of mutations that give a unit a new destination or a new support. The rest plan afresh."""
_REPAIRS = 3
"""How often the orders that a mutation made void are planned again, before it is given up."""


def mutate(
    planner: Planner, plan: Plan, group: list[Placement], unit: Placement, random: Random
) -> Plan | None:
    """The plan with a random change at one province, and new orders for the units that it affects."""
    to = random.choice((unit, *(to for to in unit.steps if to.province not in planner.barred)))
    near = [u for u in group if u is not unit and (to.province in u.reach or u.province == to.province)]
    roll = random.random()
    if roll < _GOALS:
        support_share = random.choice((0, 0.5, 1))  # None, some or all of those near give their support.
        forced: Plan = {unit: (HOLD if to is unit else MOVE, unit, to)}
        forced |= {
            u: (SUPPORT, unit, to)
            for u in near
            if u.province != to.province and random.random() < support_share
        }
        in_the_way = {u for u in near if to.province in (u.province, plan[u][2].province)}
        return _replanned(planner, plan, group, forced, in_the_way)
    if roll < _GOALS + _SUPPORTS:
        ends = ((u, end_of(plan, u)) for u in plan if u is not unit)
        if helped := [(u, end) for u, end in ends if end.province in unit.reach]:
            return _replanned(planner, plan, group, {unit: (SUPPORT, *random.choice(helped))}, set())
        return None
    return _replanned(planner, plan, group, {}, {unit, *near})


def _replanned(
    planner: Planner, plan: Plan, group: list[Placement], forced: Plan, freed: set[Placement]
) -> Plan | None:
    """With those moves forced, and new ones for the freed units and their helpers, within the group."""
    freed |= forced.keys()
    freed |= {plan[u][1] for u in freed if plan[u][0] == CONVOY}
    freed |= {u for u, (_, mover, _) in plan.items() if mover in freed}
    already_void = {u for u in plan if _is_void(planner, plan, u)}.difference(group)
    for _ in range(_REPAIRS):
        if not freed.issubset(group):
            break
        kept = {u: move for u, move in plan.items() if u not in freed}
        plan = planner.plan(kept | forced, 0 if forced else HIGH_NOISE)
        freed = {u for u in plan if _is_void(planner, plan, u)} - already_void
        if not freed:
            return plan
        forced = {u: move for u, move in forced.items() if u not in freed}
    return None


def _is_void(planner: Planner, plan: Plan, unit: Placement) -> bool:
    """A support for what is not ordered, or a move against a unit of one's own that stays."""
    verb, mover, to = plan[unit]
    if verb in (SUPPORT, CONVOY):
        return mover in plan and end_of(plan, mover).province != to.province
    ahead = planner.own.get(to.province, unit)
    return ahead is not unit and end_of(plan, ahead) is ahead
