"""Diplomacy: orders, reading typed orders, adjudication, phases and explanations.

A variant subclasses `Standard`. The other names here are for use in its overrides: see docs/plugins.md.
"""

from marchland.standard.chart import Chart
from marchland.standard.explain import describe_flaw
from marchland.standard.judge.adjudicator import Weights
from marchland.standard.orders import Flaw, Order, Orders, Verb
from marchland.standard.parser import Unread
from marchland.standard.phases.adjustments import build_menu, buildable, disorder_order, is_build_site
from marchland.standard.phases.choices import unit_choice
from marchland.standard.phases.movement import MovementStep
from marchland.standard.phases.retreats import RetreatStep
from marchland.standard.phases.step import Events, Step
from marchland.standard.reports import order_marks, piece
from marchland.standard.rules import Standard
from marchland.standard.state import Phase, State
from marchland.wording import counted, listed, sentence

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
