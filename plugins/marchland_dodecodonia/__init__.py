"""Dodecodonia: twelve nations with secret strengths, no units, and one move a day."""

from marchland_dodecodonia.rules import Dodecodonia

RULES = Dodecodonia()
