"""Merging the regions that no border divides.

A line divides two regions. Lettering, a river or a small gap divides them only if each has its own name.
"""

import math
from collections.abc import Collection, Mapping, Sequence
from statistics import median

import numpy as np

from marchland.importers.raster.cells import INK, WIDEST_LINE
from marchland.importers.raster.pixels import SAME_COLOUR
from marchland.importers.raster.regions import STRAY, Border, Region, RegionGraph

_DASHES = 0.7
"""A broken line is at least this long, for each pixel of its gaps."""
_THIN = 0.75
"""A letter has less ink than this, as a fraction of what the lighter borders have."""
_SHADOW = 0.45
"""A darker line than this is no edge of a shadow."""
FAINT = 0.85
"""A river's darkness is clearly below this fraction of a usual border's."""
_FEW = 12
"""The borders between names show what is usual only if they are one in this many."""
_TINT = 60
"""Out of 255: the most that a shadow differs from its ground."""
_UNDER_TEXT = 0.25
"""A border that lettering makes may be this much longer than the lettering."""
# As fractions of a typical province's area.
SPECK = 1 / 100
SCRAP = 1 / 15
PIECE = 1 / 3


def join_cells(graph: RegionGraph, gap: float, label_of_line: Sequence[int]) -> None:
    """Merge regions through their openings, widest first, and then under lettering.

    `label_of_line` tells which lines of text are one name.
    """
    shortest = WIDEST_LINE * max(graph.cells.labels.shape)

    def is_divided(one: Region, other: Region, border: Border) -> bool:
        drawn, is_narrow = border.drawn, border.widest <= gap
        if is_narrow and 2 * border.open <= border.length and _are_named_apart(one, other, label_of_line):
            return True
        is_shade = _is_alike(one, other, border) or (one.area < shortest**2 and _is_shade(one, other))
        is_in_letter = border.hidden and one.area < shortest**2
        if not (is_shade or is_in_letter) and (is_narrow or 2 * drawn > border.open):
            return True
        # A shadow, or JPEG, leaves a strip of another shade beside a line.
        is_band = is_shade and one.area < shortest * one.perimeter
        is_dithered = math.dist(one.yuv, other.yuv) < SAME_COLOUR / 2
        if not is_narrow or ((is_band or is_dithered) and 2 * border.step > drawn):
            return False
        if not (border.widest or (border.hidden and one.matches(other))):
            return True
        if one.enclosure != other.enclosure and (not border.widest or one.area > 2 * shortest**2):
            return True
        if drawn > max(shortest, _DASHES * border.open + _UNDER_TEXT * border.hidden, 2 * border.widest):
            return True
        return not border.widest and drawn > border.hidden

    pairs = [(a, b, border) for a in graph for b, border in a.borders.items() if a.cells[0] < b.cells[0]]
    for a, b, _ in sorted(pairs, key=lambda pair: (-pair[2].widest, -pair[2].hidden / (pair[2].line + 1))):
        small, large = sorted((graph.now(a), graph.now(b)), key=lambda region: region.area)
        if small is not large and not is_divided(small, large, small.borders[large]):
            graph.merge(small, large)


def _are_named_apart(one: Region, other: Region, label_of_line: Sequence[int]) -> bool:
    here, there = ({label_of_line[line] for line in region.lines} - {-1} for region in (one, other))
    return bool(here and there and here.isdisjoint(there))


def join_across_faint_lines(graph: RegionGraph, water: Collection[Region], stacks: Sequence[int]) -> None:
    """Merge across rivers, mountains and graticules: what is much paler than the lines between names."""
    word, least = (WIDEST_LINE * max(graph.cells.labels.shape)) ** 2, PIECE * typical_area(graph)

    def are_apart(one: Region, other: Region) -> bool:
        return _are_named_apart(one, other, stacks) if stacks else min(one.blots, other.blots) > word

    for is_wet in (False, True):
        pairs = [(a, b) for a in graph for b in a.borders if (a in water) == is_wet and a.matches(b)]
        known = [a.borders[b].darkness for a, b in pairs if a.borders[b].is_drawn and are_apart(a, b)]
        is_enough = _FEW * len(known) > sum(min(a.area, b.area) > least for a, b in pairs)
        usual = median(known) if is_enough else 0
        for a, b in sorted(pairs, key=lambda pair: pair[0].borders[pair[1]].darkness):
            small, large = sorted((graph.now(a), graph.now(b)), key=lambda region: region.area)
            line = small.borders.get(large)
            is_faint = line and line.drawn > line.hidden and line.darkness < FAINT * usual - INK / 255
            if is_faint and not are_apart(small, large):
                graph.merge(small, large, is_sure=True)


def _is_alike(one: Region, other: Region, border: Border) -> bool:
    """Whether two regions have one colour, or one may be the other's shadow."""
    is_soft = border.darkness < _SHADOW or border.open > STRAY * border.length
    return one.matches(other) or (is_soft and _is_shade(one, other))


def _is_shade(one: Region, other: Region) -> bool:
    """Whether two colours differ in little but lightness."""
    light, hue = abs(one.yuv[0] - other.yuv[0]), math.dist(one.yuv[1:], other.yuv[1:])
    return light < _TINT and hue < max(light / 2, SAME_COLOUR)


def typical_area(graph: RegionGraph) -> float:
    """Return the median area of the regions, less those that are slight beside the large ones."""
    areas = sorted(region.area for region in graph)
    weights = np.minimum(areas, sum(areas) / min(50, len(areas)))
    weighty = areas[np.searchsorted(weights.cumsum(), weights.sum() / 2, "right")]
    return median(area for area in areas if area > SCRAP * weighty)


def join_pieces(
    graph: RegionGraph,
    typical: float,
    named: Collection[Region],
    with_dots: set[Region],
    water: Collection[Region],
    is_named: bool,
) -> None:
    """Merge each piece into a neighbour of its colour, and dissolve symbols and specks.

    On a map that `is_named`, what has neither a name nor a dot is seldom a province.
    """
    marked, river = with_dots.union(named), WIDEST_LINE * max(graph.cells.labels.shape) * PIECE
    large = marked.union(region for region in graph if region.area > PIECE * typical and not is_named)

    def is_drawn_over(region: Region) -> bool:
        """Whether it is a unit or a broad river, which hides the ground."""
        if region in water:
            return is_named and region.is_blank and SPECK * typical < region.area < river * region.perimeter
        is_odd = 3 * region.blots > region.area and not any(map(region.matches, large))
        return (region.is_textured or is_odd) and region.area < PIECE * typical

    graph.dissolve(region for region in graph if region not in marked and is_drawn_over(region))
    lightest = [_lightest([each for each in graph if (each in water) == wet], typical) for wet in (0, 1)]
    for region in sorted(graph, key=lambda region: region.area):
        free = (other for other in region.borders if not {region, other} <= with_dots)
        alike = {other: border for other in free if _is_alike(region, other, border := region.borders[other])}
        if region in named or not alike:
            continue
        weakest = min(alike, key=lambda other: alike[other].thinnest)
        is_thin = _is_thin(alike[weakest], region.area, typical, lightest[region in water])
        if not is_thin or is_named:
            weakest = _least_divided(region, alike)
        has_marks = region.blots > STRAY * region.area or 2 * region.lettering.total() >= 1
        is_bare = is_named and (region.is_blank or not has_marks)
        is_cut = not alike[weakest].is_drawn and (is_bare or region.enclosure == weakest.enclosure)
        is_strait = region in water and sum(other.area > region.area for other in alike) > 1
        is_neck = sum(border.length for border in alike.values()) < region.perimeter / 8
        is_piece = is_named and region.is_blank and not is_strait
        limit = PIECE / 2 if is_piece else 0 if region in with_dots else SCRAP
        if is_cut or (is_named and is_neck and not is_strait and region not in with_dots):
            limit = math.inf if is_cut and is_named else PIECE
        if is_thin or region.area < limit * typical:
            graph.merge(region, weakest)
            if region in with_dots:
                with_dots.add(weakest)

    def is_speck(region: Region) -> bool:
        is_scenery = (region in water or region.is_amid(water)) and any(map(region.matches, large))
        return region.area < (SPECK if is_scenery else SCRAP) * typical

    graph.dissolve(each for each in graph if not (each in named or each in with_dots) and is_speck(each))


def _lightest(regions: Sequence[Region], typical: float) -> float:
    """Return how little ink a true border between some regions may have."""
    weights = [
        border.thinnest
        for one in regions
        for other, border in one.borders.items()
        if min(one.area, other.area) > PIECE * typical and one.matches(other)
    ]
    return _THIN * float(np.percentile(weights or [0], 25))


def _is_thin(border: Border, area: int, typical: float, lightest: float) -> bool:
    """Whether a piece is cut off by a letter or a narrow place, to judge by the ink. Dashes are neither."""
    if border.thinnest >= lightest or border.open > 3 * border.widest:
        return False
    return area < typical / 2 if border.widest else area < PIECE * typical and border.length**2 < typical


def _least_divided(region: Region, borders: Mapping[Region, Border]) -> Region:
    def openness(other: Region) -> tuple[bool, bool, float, int]:
        border, is_inside = borders[other], other.enclosure == region.enclosure
        return not border.is_drawn, is_inside, -border.drawn / border.length, border.length

    return max(borders, key=openness)
