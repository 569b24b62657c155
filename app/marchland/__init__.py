"""Marchland: a map editor and game board for Diplomacy and its variants."""

__version__ = "0.1.0"
