"""The main window, with its documents, files and menus."""
