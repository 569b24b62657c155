"""Dipconomy, by Daryl R. Kibble: Diplomacy in which units are paid for with money."""

from marchland_dipconomy.rules import Dipconomy

RULES = Dipconomy()

__all__ = ["RULES", "Dipconomy"]
