"""Players that are programs: what they are shown, how they are found, and games among them."""

from marchland.bots.advice import Advice
from marchland.bots.playing import Round, play, replay
from marchland.bots.quick import QUICK, unit_worths
from marchland.bots.randomly import RANDOM
from marchland.bots.registry import bots, find_bot
from marchland.bots.seating import bot_orders
from marchland.bots.sight import Bot, Sight
from marchland.bots.strong import STRONG

__all__ = [
    "QUICK",
    "RANDOM",
    "STRONG",
    "Advice",
    "Bot",
    "Round",
    "Sight",
    "bot_orders",
    "bots",
    "find_bot",
    "play",
    "replay",
    "unit_worths",
]
