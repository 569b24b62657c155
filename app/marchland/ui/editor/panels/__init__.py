"""The docks of Edit mode: facts, looks and problems."""

from marchland.ui.editor.panels.docks import add_panels

__all__ = ["add_panels"]
