"""The panels of Edit mode."""

from marchland.ui.editor.panels.docks import add_panels

__all__ = ["add_panels"]
