"""Play mode: the game board."""
