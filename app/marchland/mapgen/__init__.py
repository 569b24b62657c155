"""Making playable maps from the real world, from GeoJSON, or from a seed."""
