"""The import wizard."""

from marchland.ui.dialogs.import_wizard.wizard import ImportWizard

__all__ = ["ImportWizard"]
