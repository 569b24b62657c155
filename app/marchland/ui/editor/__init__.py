"""Edit mode: drawing a map and stating its facts."""
