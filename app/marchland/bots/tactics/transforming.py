"""Choosing which of a plan's units transform instead."""

from marchland.bots.tactics.odds import CONTESTED, ODDS
from marchland.bots.tactics.plan import HOLD, MOVE, Plan
from marchland.bots.tactics.planner import Planner
from marchland.bots.tactics.tables import UNIT_STRENGTH, Placement
from marchland.bots.tactics.variants import transformations

_MARGIN = 0.08
"""How much better placed the other kind must be. It keeps a unit from changing back and forth."""
_PER_STRENGTH = 0.5 / UNIT_STRENGTH
"""What it costs to become a weaker kind, as a heavy army does."""


def transform_orders(planner: Planner, plan: Plan) -> dict[Placement, str]:
    """The orders for units that gain more as the other kind than by their hold, or by a move on their own."""
    tables, worth, orders = planner.evaluation.tables, planner.worth, {}
    helped = {mover for unit, (_, mover, _) in plan.items() if mover is not unit}
    entered = {to.province for _, mover, to in plan.values() if to is not mover}
    for unit, (verb, _, to) in plan.items():
        best = worth[unit.row] + _MARGIN
        if verb == MOVE:
            if unit in helped or unit.province in entered or planner.opposition[unit.province] >= CONTESTED:
                continue
            chance = ODDS[unit.strength][planner.opposition[to.province]]
            best += max(chance * (worth[to.row] - worth[unit.row]), 0)
        elif verb != HOLD:
            continue
        for order, other in transformations(tables, unit):
            weaker = max(tables.placements[unit.kind][unit.at].strength - other.strength, 0)
            if (value := worth[other.row] - _PER_STRENGTH * weaker) > best:
                best, orders[unit] = value, order
    return orders
