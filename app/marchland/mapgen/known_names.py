"""Naming provinces for what people know: the country, island or city that each one best stands for."""

from collections.abc import Iterator, Sequence

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from marchland.mapgen import raster
from marchland.mapgen.inputs import City, Geography, Region
from marchland.mapgen.raster import Labels

# How well known a name is if it matches a province exactly. A city's fame is on the same scale.
_WEIGHTS = (2.2, 0.8, 0.56)
"""For a country, a group of regions, and a region."""
_AREA, _RIVER = 1.15, 0.27
_LEAST = 0.005
_LONG = 13
"""A name with more letters than this is hard to fit, and counts for less."""
_ASHORE = 6
"""In page units: how far the drawn coast may be from a port."""

_Candidate = tuple[float, int, str]


def cities_by_shape(cities: Sequence[City], shapes: Sequence[BaseGeometry]) -> list[list[City]]:
    """The cities in each shape, or just off its shore, the best known first."""
    found: list[list[City]] = [[] for _ in shapes]
    if cities and shapes:
        nearest = shapely.STRtree(shapes).query_nearest([c.at for c in cities], _ASHORE, all_matches=False)
        for city, shape in nearest.T.tolist():
            found[shape].append(cities[city])
    return [sorted(each, key=lambda city: -city.fame) for each in found]


def ports_of(cities: Sequence[City], sea: BaseGeometry) -> list[City]:
    """The cities on a sea's shore, the best known first."""
    shapely.prepare(sea)
    ashore = shapely.dwithin(sea, [city.at for city in cities], _ASHORE / 2) if cities else ()
    return sorted((cities[i] for i in np.flatnonzero(ashore).tolist()), key=lambda city: -city.fame)


def known_names(
    shapes: Sequence[BaseGeometry], geography: Geography, levels: list[tuple[list[str], Labels]]
) -> list[str]:
    """A name of its own for each shape, or none. `levels` has overlaps with countries, groups and regions."""
    found = [
        (city.fame, i, city.name)
        for i, cities in enumerate(cities_by_shape(geography.cities, shapes))
        for city in cities[:3]
    ]
    for weight, (names, table) in zip(_WEIGHTS, levels, strict=True):
        found += _matches(weight, names, table, table.sum(axis=1), table.sum(axis=0))
    found += _areas(shapes, geography)
    found += _rivers(shapes, geography.rivers)
    chosen = [""] * len(shapes)
    scored = ((score * min(1, _LONG / len(name)), i, name) for score, i, name in found if name)
    for score, i, name in sorted(scored, reverse=True):
        if score > _LEAST and not chosen[i] and name not in chosen:
            chosen[i] = name
    return chosen


def _matches(
    weight: float, names: list[str], table: Labels, rows: Labels, columns: Labels
) -> Iterator[_Candidate]:
    """A name that is weighted above 1 stands for the whole of a place, so the shape must have most of it."""
    for i, j in np.argwhere(table).tolist():
        overlap = table[i, j] / (rows[i] + columns[j] - table[i, j])
        if weight < 1 or (overlap > 0.4 and table[i, j] > 0.75 * columns[j]):
            yield float(weight * overlap), i, names[j]


def _areas(shapes: Sequence[BaseGeometry], geography: Geography) -> Iterator[_Candidate]:
    """Islands, peninsulas and deserts. They overlap each other, so each is measured by itself."""
    cells = raster.rasterise(geography.size, shapes)
    sizes = np.bincount(cells.ravel(), minlength=len(shapes) + 1)[1:]
    for area in geography.areas:
        if sizes.min() / 3 < area.shape.area / raster.CELL**2 < sizes.max() * 3:
            inside = cells[raster.rasterise(geography.size, [area.shape]) > 0]
            table = np.bincount(inside, minlength=len(shapes) + 1)[1:, None]
            yield from _matches(_AREA, [area.name], table, sizes, table.sum(axis=0))


def _rivers(shapes: Sequence[BaseGeometry], rivers: Sequence[Region]) -> Iterator[_Candidate]:
    for i, j in shapely.STRtree([river.shape for river in rivers]).query(shapes, "intersects").T.tolist():
        across = (rivers[j].shape & shapes[i]).length / shapes[i].area ** 0.5
        yield _RIVER * min(across, 1.2), i, rivers[j].name
