"""What a map has, in numbers."""

from marchland.atlas.model import Map
from marchland.board import Terrain


def totals(map: Map) -> dict[str, int]:
    """By noun. Impassable ground is no province to a player."""
    provinces = [each for each in map.provinces.values() if each.terrain is not Terrain.IMPASSABLE]
    centres = sum(province.supply_centre for province in provinces)
    return {"power": len(map.setup.powers), "province": len(provinces), "centre": centres}
