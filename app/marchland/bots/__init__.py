"""Players that are programs: what they are shown, how they are found, and games among them."""

from marchland.bots.advice import Advice
from marchland.bots.playing import Round as Round
from marchland.bots.playing import play as play
from marchland.bots.playing import replay as replay
from marchland.bots.quick import QUICK, unit_worths
from marchland.bots.randomly import RANDOM as RANDOM
from marchland.bots.registry import bots as bots
from marchland.bots.registry import find_bot as find_bot
from marchland.bots.seating import bot_orders as bot_orders
from marchland.bots.sight import Bot, Sight
from marchland.bots.strong import STRONG

__all__ = [
    "QUICK",
    "STRONG",
    "Advice",
    "Bot",
    "Sight",
    "unit_worths",
]
