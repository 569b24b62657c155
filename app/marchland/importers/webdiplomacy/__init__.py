"""Importing a webDiplomacy or vDiplomacy variant: its PHP states the board, and its PNG pictures it."""
