"""Choosing the real rivers and mountain ranges that a generated map shows."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import shapely
from shapely import LineString
from shapely.geometry.base import BaseGeometry

from marchland.mapgen.geometry import GRID, offset
from marchland.mapgen.inputs import Geography, Region
from marchland.mapmodel.decorations import Landscape, LandscapeKind
from marchland.mapmodel.model import Point
from marchland.mapmodel.shapes import on_grid, polygons_in

# In unit widths.
_RIVER_SPACING = 6
"""Rivers are added until there is as much of them as lines this far apart would make."""
_SHORTEST_RIVER, _RIVER_WIDTH = 2.5, 0.1
_NARROWEST_RANGE = 0.3
_MOUNTAIN_SHARE = 0.14
"""Of the land, at most."""


def real_landscape(geography: Geography, land: BaseGeometry, unit: float) -> tuple[Landscape, ...]:
    """The most prominent rivers and ranges, as many as leave the map easy to read."""
    page = shapely.box(0, 0, *geography.size)
    return (*_rivers(geography.rivers, land, page, unit), *_ranges(geography.ranges, land, unit))


def _rivers(
    rivers: Sequence[Region], land: BaseGeometry, page: BaseGeometry, unit: float
) -> Iterator[Landscape]:
    stretches: dict[str, list[LineString]] = defaultdict(list)
    for river in rivers:
        stretches[river.name] += [p for p in shapely.get_parts(river.shape & page) if p.length]
    left, sea = land.area / (_RIVER_SPACING * unit), (page - land).simplify(unit / 10)
    drawn: list[LineString] = []
    for parts in stretches.values():
        for line in shapely.get_parts(shapely.line_merge(shapely.MultiLineString(parts))):
            # A short stretch is kept where it joins a river to the sea, or to another river.
            ends = shapely.get_point(line, [0, -1])
            outlets = shapely.GeometryCollection([sea, *drawn])
            gaps = shapely.distance(ends, outlets) if not outlets.is_empty else [unit, unit]
            shortest = unit * (_SHORTEST_RIVER if max(gaps) > unit / 8 else 0.5)
            if line.length > shortest and land.intersects(line):
                course = (line.reverse() if gaps[0] < gaps[1] else line).simplify(unit / 50)
                drawn.append(course)
                left -= line.length
                yield Landscape(LandscapeKind.RIVER, _path(course), round(_RIVER_WIDTH * unit * GRID))
        if left < 0:
            return


def _ranges(ranges: Sequence[Region], land: BaseGeometry, unit: float) -> Iterator[Landscape]:
    left, radius = _MOUNTAIN_SHARE * land.area, _NARROWEST_RANGE * unit / 2
    free = land.simplify(unit / 10)
    for each in ranges:
        if left <= 0 or each.shape.area < unit**2:
            continue
        for part in polygons_in(offset(each.shape & free, -radius, radius) & land.envelope):
            if unit**2 < part.area < left + _MOUNTAIN_SHARE * land.area / 2 and left > 0:
                left, free = left - part.area, free - part
                yield Landscape(
                    LandscapeKind.MOUNTAINS, _path(part.exterior.simplify(unit / 15)), 1, filled=True
                )


def _path(line: BaseGeometry) -> tuple[Point, ...]:
    return tuple(on_grid(point) for point in (shapely.get_coordinates(line) * GRID).tolist())
