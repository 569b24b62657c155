"""Players that are programs: what they are shown, how they are found, and games among them."""

from marchland.bots.playing import Round, play, replay
from marchland.bots.randomly import RANDOM
from marchland.bots.registry import bots, find_bot
from marchland.bots.seating import bot_orders, give_bot_orders
from marchland.bots.sight import Bot, Sight

__all__ = [
    "RANDOM",
    "Bot",
    "Round",
    "Sight",
    "bot_orders",
    "bots",
    "find_bot",
    "give_bot_orders",
    "play",
    "replay",
]
