"""Giving a land province the water that is drawn through it, and the land on the other bank."""

from collections.abc import Mapping

import shapely
from shapely import MultiPolygon

from marchland.board import Terrain
from marchland.importers.coverage import only_polygons
from marchland.importers.svg.regions import Region
from marchland.mapmodel.shapes import polygons

_MAX_WIDTH = 0.6
"""As a fraction of a typical province's width."""
_BANK = 0.15
"""As a fraction of the water's outline."""


def join_channels(
    seen: Mapping[Region, MultiPolygon], tolerance: float, typical: float
) -> dict[Region, MultiPolygon]:
    """Merge each small unnamed water between two banks into the one named province among them."""
    result = dict(seen)
    seas = [region for region in seen if region.terrain is Terrain.SEA]
    if 2 * sum(sea.is_named for sea in seas) <= len(seas):
        return result
    for water in seas:
        if water.is_named or water.centre or seen[water].area > (_MAX_WIDTH * typical) ** 2:
            continue
        reach = seen[water].buffer(tolerance)
        banks = [
            region
            for region, shape in result.items()
            if region.terrain is Terrain.LAND and shape.intersects(reach)
            for part in polygons(shape)
            if part.boundary.intersection(reach).length > _BANK * reach.length
        ]
        if len(banks) < 2 or len(named := {bank for bank in banks if bank.is_named}) != 1:
            continue
        owner = named.pop()
        for other in dict.fromkeys(region for region in (water, *banks) if region is not owner):
            result[owner] = only_polygons(shapely.union_all([result[owner], result.pop(other)]))
            owner.absorb(other)
        owner.shape, owner.water = result[owner], owner.water.union(seen[water])
    return result
