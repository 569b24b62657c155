"""Automatic placement of each province's name, unit and supply centre, so that none covers another."""
