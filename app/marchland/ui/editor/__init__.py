"""Edit mode: drawing a map and setting up its variant."""
