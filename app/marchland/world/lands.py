"""Cutting the land into provinces along its regions' borders."""

import math
from collections.abc import Sequence

import numpy as np
import shapely
from shapely import LineString, Polygon
from shapely.geometry.base import BaseGeometry

from marchland.atlas.cells import lines_between, spread
from marchland.atlas.shapes import polygons_in
from marchland.world import raster
from marchland.world.gathering import gathered, without_scraps
from marchland.world.lines import faces, overshot
from marchland.world.raster import CELL, Labels
from marchland.world.shore import offset
from marchland.world.survey import Survey

_SMALLEST_PROVINCE = 2.2
"""In squares of a unit's width: room for a unit, a centre and an abbreviation."""
_ARCHIPELAGO = 3.5
"""How far one reaches from its chief island, in widths of a unit."""
_OTHER_GROUP, _OTHER_COUNTRY = 1.8, 5.0
"""How many times less willingly pieces of two groups, or of two countries, are joined."""
_INVENTED_PIECES = 5
"""To a province. Put together from several, it has the bays and horns that one round cell lacks."""


def archipelagos(islets: list[Polygon], mainland: BaseGeometry, unit: float, most: int) -> list[Polygon]:
    """Outlines that take in the water around the largest groups of islets, to make each a province."""
    moat = offset(mainland.simplify(unit / 10), 0.55 * unit)
    far = sorted((islet for islet in islets if not islet.intersects(moat)), key=lambda islet: -islet.area)
    outlines: list[Polygon] = []
    while far and len(outlines) < most:
        chief = far[0]
        group = [islet for islet in far if islet.centroid.dwithin(chief.centroid, _ARCHIPELAGO * unit)]
        rings = shapely.union_all([islet.convex_hull.buffer(0.95 * unit) for islet in group])
        rounded = offset(offset(rings, 1.5 * unit, -1.5 * unit) - moat, -0.6 * unit, 0.6 * unit)
        for outline in polygons_in(rounded):
            if outline.contains(chief) and not outline.interiors:
                outlines.append(outline)
                moat |= offset(outline, 0.55 * unit)
        shapely.prepare(moat)
        far = [islet for islet in far[1:] if not moat.intersects(islet)]
    return outlines


def cut_land(
    survey: Survey,
    islands: list[Polygon],
    regions: Labels,
    count: int | None,
    unit: float,
    chance: np.random.Generator,
) -> list[Polygon]:
    """About `count` provinces that cover the islands, or with None one for each region that has room."""
    if not islands:
        return []
    ashore = raster.numbered(survey.size, islands)
    atoms = raster.pieces(ashore, regions)
    if count:
        atoms = _split(atoms, np.count_nonzero(ashore) / count, bool(survey.regions), chance)
    region_of = raster.value_in(atoms, regions)
    kinships = [
        (_families([region.country for region in survey.regions])[region_of], _OTHER_COUNTRY),
        (_families([region.group for region in survey.regions])[region_of], _OTHER_GROUP),
        (region_of, 1.5),
    ]
    sizes = np.bincount(atoms.ravel()).astype(float)
    labels = gathered(atoms, sizes, count or len(sizes), _SMALLEST_PROVINCE * (unit / CELL) ** 2, kinships)
    return _traced(spread(labels), islands, unit)


def _families(names: Sequence[str]) -> Labels:
    return np.unique(["", *names], return_inverse=True)[1]


def _split(atoms: Labels, fair_size: float, real: bool, chance: np.random.Generator) -> Labels:
    """Cuts what is too large for one province, along lines that wander as rivers and ridges do."""
    width = math.sqrt(fair_size)
    drift = np.stack([raster.noise(atoms.shape, 0.7 * width, 0.6, chance) for _ in "yx"], axis=-1)
    places = np.moveaxis(np.indices(atoms.shape), 0, -1) + drift * width * (0.1 if real else 0.085)
    parts, sizes = np.zeros_like(atoms), np.bincount(atoms.ravel()) / fair_size
    for atom, size in enumerate(sizes[1:], 1):
        count = int(size / 1.15 + 0.5) if real else int(size * _INVENTED_PIECES)
        if count > 1:
            inside = atoms == atom
            parts[inside] = raster.clusters(places[inside], count, chance)
    return raster.pieces(atoms, parts)


def _traced(labels: Labels, islands: list[Polygon], unit: float) -> list[Polygon]:
    borders = shapely.STRtree([overshot(line * CELL).simplify(0.15) for line in lines_between(labels, 1.5)])
    provinces = []
    for island in islands:
        crossing: list[LineString] = borders.geometries[borders.query(island, "intersects")].tolist()
        shapely.prepare(island)
        cut = [
            face for face in faces([island.boundary, *crossing]) if island.contains(face.point_on_surface())
        ]
        smallest = 0.6 * _SMALLEST_PROVINCE * unit**2
        provinces += without_scraps(cut, [f.area < smallest or f.buffer(-unit / 5).is_empty for f in cut])
    return provinces
