"""The import wizard."""

from marchland.ui.importing.wizard import ImportWizard

__all__ = ["ImportWizard"]
