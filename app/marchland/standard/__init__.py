"""Diplomacy: orders, reading typed orders, adjudication, phases and explanations.

A variant subclasses `Standard`; the other names here are what its overrides work with.
"""

from marchland.prose import counted, listed, sentence
from marchland.standard.adjustments import build_menu, buildable, disorder_order, is_build_site
from marchland.standard.battle import Weights
from marchland.standard.chart import Chart
from marchland.standard.clicks import unit_choice
from marchland.standard.explain import describe_flaw
from marchland.standard.marks import order_marks, piece
from marchland.standard.movement import MovementStep
from marchland.standard.orders import Flaw, Order, Orders, Verb
from marchland.standard.reading import Unread
from marchland.standard.retreats import RetreatStep
from marchland.standard.rules import Standard
from marchland.standard.state import Phase, State
from marchland.standard.step import Events, Step

RULES = Standard()

__all__ = [
    "Chart",
    "Events",
    "Flaw",
    "MovementStep",
    "Order",
    "Orders",
    "Phase",
    "RetreatStep",
    "Standard",
    "State",
    "Step",
    "Unread",
    "Verb",
    "Weights",
    "build_menu",
    "buildable",
    "counted",
    "describe_flaw",
    "disorder_order",
    "is_build_site",
    "listed",
    "order_marks",
    "piece",
    "sentence",
    "unit_choice",
]
