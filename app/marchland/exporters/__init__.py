"""Exporting a map for other programs: one module or folder for each format."""
