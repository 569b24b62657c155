"""The export dialog."""

from marchland.ui.dialogs.export.dialog import show_export_dialog

__all__ = ["show_export_dialog"]
