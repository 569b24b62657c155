"""Computer players. These names are what a plug-in needs to write one."""

from marchland.bots.builtin import QUICK, RANDOM, STRONG, unit_worths
from marchland.bots.sight import Advice, Bot, Sight
from marchland.bots.talks import Negotiator

__all__ = ["QUICK", "RANDOM", "STRONG", "Advice", "Bot", "Negotiator", "Sight", "unit_worths"]
