"""Small changes to a plan, for the search to try."""

from random import Random

from marchland.bots.tactics.plan import CONVOY, HOLD, MOVE, SUPPORT, VOYAGE, Plan
from marchland.bots.tactics.planner import Planner
from marchland.bots.tactics.tables import Post

WILD = 0.5
"""The whim with which units are planned for, where another plan than the usual one is wanted."""
_GOALS, _SUPPORTS = 0.55, 0.2
"""The shares of the ideas that give a unit another goal, or another unit to support. The rest plan afresh."""
_MENDINGS = 3
"""How often the orders that an idea has made pointless are planned again, before it is given up."""


def varied(planner: Planner, plan: Plan, group: list[Post], unit: Post, random: Random) -> Plan | None:
    """The plan with another idea for one province, and new orders for the units that this concerns."""
    to = random.choice((unit, *unit.steps))
    near = [u for u in group if u is not unit and (to.province in u.reach or u.province == to.province)]
    idea = random.random()
    if idea < _GOALS:
        keen = random.choice((0, 0.5, 1))  # None, some or all of those near give their support.
        forced: Plan = {unit: (HOLD if to is unit else MOVE, unit, to)}
        forced |= {
            u: (SUPPORT, unit, to) for u in near if u.province != to.province and random.random() < keen
        }
        in_the_way = {u for u in near if to.province in (u.province, plan[u][2].province)}
        return _replanned(planner, plan, group, forced, in_the_way)
    if idea < _GOALS + _SUPPORTS:
        ends = ((u, _end(plan, u)) for u in plan if u is not unit)
        if helped := [(u, end) for u, end in ends if end.province in unit.reach]:
            return _replanned(planner, plan, group, {unit: (SUPPORT, *random.choice(helped))}, set())
        return None
    return _replanned(planner, plan, group, {}, {unit, *near})


def _replanned(
    planner: Planner, plan: Plan, group: list[Post], forced: Plan, loose: set[Post]
) -> Plan | None:
    """With those deeds forced, and new ones for the loose units and their helpers, within the group."""
    loose |= forced.keys()
    loose |= {plan[u][1] for u in loose if plan[u][0] == CONVOY}
    loose |= {u for u, (_, mover, _) in plan.items() if mover in loose}
    beyond_help = {u for u in plan if _is_pointless(planner, plan, u)}.difference(group)
    for _ in range(_MENDINGS):
        if not loose.issubset(group):
            break
        kept = {u: deed for u, deed in plan.items() if u not in loose}
        plan = planner.plan(kept | forced, 0 if forced else WILD)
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
