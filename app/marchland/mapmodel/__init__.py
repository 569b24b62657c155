"""The map's geometry: its model, edits to it, deriving its board, and checking it."""
