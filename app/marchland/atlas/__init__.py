"""Geometry: the map, edits to it, deriving its board, and checking it."""
