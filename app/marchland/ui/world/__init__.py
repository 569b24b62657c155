"""The dialogs that make a map from the world, from GeoJSON or from a seed."""

from marchland.ui.world.dialog import MakingDialog
from marchland.ui.world.sources import FromFile, FromTheWorld, Invented, Source

__all__ = ["FromFile", "FromTheWorld", "Invented", "MakingDialog", "Source"]
