"""The larger dialogs: new maps, import and export."""
