"""Importing a Diplicity variant: its JSON, and its layered SVG."""
