"""Adjudicating a movement phase, in the terms of the DATC."""
