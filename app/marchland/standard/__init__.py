"""Diplomacy: orders, reading typed orders, adjudication, phases and explanations.

A variant subclasses `Standard`; the other names here are what its overrides work with.
"""

from marchland.standard.adjustments import AdjustmentStep, buildable, disorder_order
from marchland.standard.battle import Weights
from marchland.standard.marks import Played
from marchland.standard.movement import MovementStep
from marchland.standard.orders import Flaw, Order, Orders, Verb
from marchland.standard.outcomes import Outcome, Reason
from marchland.standard.retreats import RetreatStep
from marchland.standard.rules import Standard
from marchland.standard.state import Phase, State
from marchland.standard.step import Event, Events, Step

RULES = Standard()

__all__ = [
    "RULES",
    "AdjustmentStep",
    "Event",
    "Events",
    "Flaw",
    "MovementStep",
    "Order",
    "Orders",
    "Outcome",
    "Phase",
    "Played",
    "Reason",
    "RetreatStep",
    "Standard",
    "State",
    "Step",
    "Verb",
    "Weights",
    "buildable",
    "disorder_order",
]
