"""Stalemate lines: regions that units which only hold and support can keep against any attack."""

from marchland.stalemates.check import Breach, find_breach
from marchland.stalemates.holding import Hold, best_hold, find_hold
from marchland.stalemates.line import Line

__all__ = ["Breach", "Hold", "Line", "best_hold", "find_breach", "find_hold"]
