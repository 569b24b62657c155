"""Writing a board for other programs."""
