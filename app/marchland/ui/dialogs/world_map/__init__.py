"""The dialogs that make a map from the world, from GeoJSON or from a seed."""

from marchland.ui.dialogs.world_map.dialog import GeneratorDialog
from marchland.ui.dialogs.world_map.sources import EarthSource, GeoJsonSource, RandomSource, Source

__all__ = ["EarthSource", "GeneratorDialog", "GeoJsonSource", "RandomSource", "Source"]
