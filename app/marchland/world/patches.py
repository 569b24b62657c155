"""Patches of ground in units of the page, which are painted in order to make a map."""

import shapely
from shapely import Polygon
from shapely.geometry.base import BaseGeometry

from marchland.atlas.build import arcs_from_shapes
from marchland.atlas.index import Arcs
from marchland.atlas.model import LAKE, SCENERY, Cover, Ground, Point
from marchland.atlas.shapes import polygons_in

GRID = 10

Patch = tuple[Polygon, Ground]


def longest_neighbour(patch: Polygon, others: list[Patch]) -> Ground | None:
    rim = patch.buffer(0.05)
    shared = [(rim.intersection(other).area, ground) for other, ground in others if rim.intersects(other)]
    return max(shared)[1] if shared else None


def islet_ground(island: Polygon, waters: list[Patch]) -> Ground:
    """An islet goes with the water around it."""
    around = longest_neighbour(island, waters)
    if around is None or around == LAKE:
        return SCENERY
    return Ground(around.province, Cover.OWN if around.cover is Cover.WATER else Cover.LAND)


def flooded(painted: list[Patch], lakes: BaseGeometry) -> list[Patch]:
    """Lakes stay within the provinces that they lie in, so they change no link."""
    return painted + [
        (water, Ground(ground.province, Cover.WATER))
        for patch, ground in painted
        for water in polygons_in(patch.intersection(lakes))
    ]


def arcs_of_patches(size: Point, painted: list[Patch]) -> Arcs:
    """`size` is in grid steps."""
    return arcs_from_shapes(
        size, [(shapely.transform(patch, lambda xy: xy * GRID), ground) for patch, ground in painted], LAKE
    )
