"""Land and lakes, generalised as an atlas would draw them at the page's scale."""

from collections.abc import Iterable
from typing import NamedTuple

import shapely
from shapely import MultiPolygon, Polygon
from shapely.geometry.base import BaseGeometry

from marchland.atlas.shapes import polygons_in


class Grain(NamedTuple):
    """In units of the page."""

    detail: float
    """The radius of the tightest bend that the shore keeps."""
    smallest_island: float
    gap: float
    """The narrowest water between two islands."""


def offset(geometry: BaseGeometry, *distances: float) -> BaseGeometry:
    """Grown or shrunk by each distance in turn."""
    for distance in distances:
        geometry = geometry.buffer(distance, quad_segs=4).simplify(abs(distance) / 20)
    return geometry


def _without_pools(island: Polygon, smallest: float) -> Polygon:
    return Polygon(island.exterior, [ring for ring in island.interiors if Polygon(ring).area > smallest])


def _kept_apart(islands: list[Polygon], grain: Grain) -> list[Polygon]:
    """The smaller of two islands gives way, so that the water between them can be seen."""
    islands = sorted(islands, key=lambda island: -island.area)
    moats = [offset(island, grain.gap) for island in islands]
    tree = shapely.STRtree(moats)
    kept = []
    for rank, island in enumerate(islands):
        larger = [moats[i] for i in sorted(tree.query(island, predicate="intersects")) if i < rank]
        if larger:
            near = shapely.union_all(shapely.intersection(larger, island.envelope))
            kept += polygons_in(offset(island.difference(near), -grain.detail, grain.detail))
        else:
            kept.append(island)
    return [island for island in kept if island.area >= grain.smallest_island]


def generalised_land(surveyed: Iterable[Polygon], channels: BaseGeometry, grain: Grain) -> MultiPolygon:
    """Drops specks and rounds what is too fine to see. The channels stay open."""
    detail, islands = grain.detail, []
    for island in surveyed:
        if island.area >= grain.smallest_island:
            closed = offset(island, detail, -detail).difference(channels)
            opened = offset(closed, -detail * 0.9, detail * 0.8)
            islands += [_without_pools(part, 20 * grain.smallest_island) for part in polygons_in(opened)]
    return MultiPolygon(list(shapely.simplify(_kept_apart(islands, grain), detail / 7)))


def generalised_lakes(water: BaseGeometry, land: BaseGeometry, grain: Grain) -> MultiPolygon:
    """None of them touches the sea."""
    water = offset(water, grain.detail * 1.2, -grain.detail * 2, grain.detail)
    inland = water.difference(land.boundary.intersection(water.buffer(5)).buffer(3 * grain.detail))
    return MultiPolygon(
        [Polygon(lake.exterior) for lake in polygons_in(inland) if lake.area >= 2 * grain.smallest_island]
    )
