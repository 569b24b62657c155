"""What every mode shares: the main window, its documents, files and actions."""
