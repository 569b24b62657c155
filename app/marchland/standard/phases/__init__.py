"""The kinds of phase: movement, retreats and adjustments."""
