"""Dividing the land into provinces, along the borders of its regions."""

import math
from collections.abc import Collection, Sequence

import numpy as np
import shapely
from scipy import ndimage
from shapely import LineString, Polygon
from shapely.geometry.base import BaseGeometry

from marchland.mapgen import raster
from marchland.mapgen.geometry import Floats, enclosed_faces, extend_ends, offset
from marchland.mapgen.inputs import Geography
from marchland.mapgen.merging import merge_pieces, merge_slivers
from marchland.mapgen.raster import CELL, Labels
from marchland.mapgen.real_names import plain_spelling
from marchland.mapmodel.cells import fill_gaps, lines_between
from marchland.mapmodel.shapes import polygons_in

_MIN_PROVINCE_AREA = 2.2
"""In square unit widths: room for a unit, a centre and an abbreviation."""
_ARCHIPELAGO_RADIUS = 3.5
"""From its largest island, in unit widths."""
_OTHER_GROUP, _OTHER_COUNTRY = 1.8, 5.0
"""Factors on the cost of merging pieces of two groups, or of two countries."""
_EMPTY_LAND = 0.3
_PROVINCES_PER_POWER, _MOST_ENLARGED = 4.3, 4
_PIECES_PER_PROVINCE = 5
"""An invented province is merged from several pieces, so that it is not simply round."""


def archipelagos(islets: list[Polygon], mainland: BaseGeometry, unit: float, max_count: int) -> list[Polygon]:
    """Return outlines around the largest groups of islets. Each becomes a province, with its water."""
    margin = offset(mainland.simplify(unit / 10), 0.55 * unit)
    far = sorted((islet for islet in islets if not islet.intersects(margin)), key=lambda islet: -islet.area)
    outlines: list[Polygon] = []
    while far and len(outlines) < max_count:
        largest = far[0]
        group = [
            islet for islet in far if islet.centroid.dwithin(largest.centroid, _ARCHIPELAGO_RADIUS * unit)
        ]
        rings = shapely.union_all([islet.convex_hull.buffer(0.95 * unit) for islet in group])
        rounded = offset(offset(rings, 1.5 * unit, -1.5 * unit) - margin, -0.6 * unit, 0.6 * unit)
        for outline in polygons_in(rounded):
            if outline.contains(largest) and not outline.interiors:
                outlines.append(outline)
                margin |= offset(outline, 0.55 * unit)
        shapely.prepare(margin)
        far = [islet for islet in far[1:] if not margin.intersects(islet)]
    return outlines


def divide_land(
    geography: Geography,
    islands: list[Polygon],
    regions: Labels,
    count: int | None,
    unit: float,
    rng: np.random.Generator,
    powers: Collection[str] = (),
) -> list[Polygon]:
    """Divide the islands into about `count` provinces, or with None, one for each large enough region.

    The countries of `powers` are divided finely enough to hold their homes.
    """
    if not islands:
        return []
    land = raster.rasterise(geography.size, islands)
    pieces = raster.components(land, regions)
    weights = (land > 0).astype(np.float64)
    if count and geography.cities:
        weights *= _crowding(geography, land, count)
        weights *= _room_for_homes(geography, regions, weights, count, powers)
    if count:
        pieces = _split(pieces, weights, weights.sum() / count, bool(geography.regions), rng)
    region_of = raster.value_by_label(pieces, regions)
    groupings = [
        (_group_numbers([region.country for region in geography.regions])[region_of], _OTHER_COUNTRY),
        (_group_numbers([region.group for region in geography.regions])[region_of], _OTHER_GROUP),
        (region_of, 1.5),
    ]
    sizes = np.bincount(pieces.ravel(), weights.ravel()).astype(float)
    labels = merge_pieces(
        pieces, sizes, count or len(sizes), _MIN_PROVINCE_AREA * (unit / CELL) ** 2, groupings
    )
    return _trace_provinces(fill_gaps(labels), islands, unit)


def _crowding(geography: Geography, land: Labels, count: int) -> Floats:
    """How much each cell weighs. Empty land weighs less, so that its provinces are larger."""
    people = np.zeros(land.shape)
    for city in geography.cities:
        people[raster.cell_at(city.at, land)] += city.people**0.7
    width = math.sqrt(np.count_nonzero(land) / count) / 2
    land_share = ndimage.gaussian_filter(1.0 * (land > 0), width).clip(0.2)
    density = ndimage.gaussian_filter(people, width) / land_share
    weights: Floats = (density / max(np.quantile(density[land > 0], 0.8), 1e-9)).clip(_EMPTY_LAND, 1)
    return weights


def _room_for_homes(
    geography: Geography, regions: Labels, weights: Floats, count: int, powers: Collection[str]
) -> Floats:
    """The factor on each cell's weight that gives every power's country enough provinces."""
    countries = np.array(["", *(plain_spelling(region.country) for region in geography.regions)])
    own = np.bincount(regions.ravel(), weights.ravel(), len(countries))
    homelands = [countries == plain_spelling(power) for power in powers]
    homelands = [homeland for homeland in homelands if own[homeland].any()]
    factors = np.ones(len(countries))
    for _ in range(3):
        share = min(_PROVINCES_PER_POWER / count, 0.7 / max(len(homelands), 1)) * (own @ factors)
        for homeland in homelands:
            factors[homeland] = np.clip(share / own[homeland].sum(), 1, _MOST_ENLARGED)
    return factors[regions]


def _group_numbers(names: Sequence[str]) -> Labels:
    return np.unique(["", *names], return_inverse=True)[1]


def _split(
    pieces: Labels, weights: Floats, target_size: float, real: bool, rng: np.random.Generator
) -> Labels:
    """Split the pieces that are too large for one province, along irregular lines."""
    width = math.sqrt(target_size)
    drift = np.stack([raster.noise(pieces.shape, 0.7 * width, 0.6, rng) for _ in "yx"], axis=-1)
    places = np.moveaxis(np.indices(pieces.shape), 0, -1) + drift * width * (0.1 if real else 0.085)
    parts, sizes = np.zeros_like(pieces), np.bincount(pieces.ravel(), weights.ravel()) / target_size
    for piece, size in enumerate(sizes[1:], 1):
        count = int(size / 1.15 + 0.5) if real else int(size * _PIECES_PER_PROVINCE)
        if count > 1:
            inside = pieces == piece
            parts[inside] = raster.clusters(places[inside], count, rng)
    return raster.components(pieces, parts)


def _trace_provinces(labels: Labels, islands: list[Polygon], unit: float) -> list[Polygon]:
    """Cut the islands along the borders between labels."""
    borders = shapely.STRtree(
        [extend_ends(line * CELL).simplify(0.15) for line in lines_between(labels, 1.5)]
    )
    provinces = []
    for island in islands:
        crossing: list[LineString] = borders.geometries[borders.query(island, "intersects")].tolist()
        shapely.prepare(island)
        cut = [
            face
            for face in enclosed_faces([island.boundary, *crossing])
            if island.contains(face.point_on_surface())
        ]
        smallest = 0.6 * _MIN_PROVINCE_AREA * unit**2
        provinces += merge_slivers(cut, [f.area < smallest or f.buffer(-unit / 5).is_empty for f in cut])
    return provinces
