"""Turns a recipe and real geography into a map."""
