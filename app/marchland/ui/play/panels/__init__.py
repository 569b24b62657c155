"""Widgets for whatever panels a rule set describes: text, tables, charts and forms."""

from marchland.ui.play.panels.stack import Panels

__all__ = ["Panels"]
