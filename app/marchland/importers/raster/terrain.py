"""Classifying the regions of a picture as sea, land, impassable ground or scenery."""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from enum import Enum, auto

import numpy as np
from scipy import ndimage

from marchland.importers.raster.cells import DARK, WIDEST_LINE
from marchland.importers.raster.merging import PIECE, SCRAP
from marchland.importers.raster.regions import Region, RegionGraph
from marchland.importers.svg.colours import is_blue

_WHITE, _GREY = 245, 14
"""Out of 255: the least of white's channels, and the most that grey's differ."""
_MIN_SEA_SCORE = 0.9
_MANY_SEAS = 5
_MARGINS = 1 / 6
"""The most of the page that they may take."""


class Kind(Enum):
    LAND = auto()
    SEA = auto()
    IMPASSABLE = auto()
    SCENERY = auto()
    LAKE = auto()


def group_by_colour(regions: Iterable[Region]) -> list[list[Region]]:
    """Group regions by colour, with the largest of each group first."""
    groups: list[list[Region]] = []
    for region in sorted(regions, key=lambda region: -region.area):
        if group := next((group for group in groups if group[0].matches(region)), None):
            group.append(region)
        else:
            groups.append([region])
    return groups


def edge_lengths(graph: RegionGraph) -> Mapping[Region, int]:
    """Count the pixels that each region has along the edge of the page, just inside any frame."""
    height, width = graph.cells.labels.shape
    inset = round(WIDEST_LINE * max(height, width))
    across = np.meshgrid(range(width), (inset, height - inset))
    down = np.meshgrid((inset, width - inset), range(height))
    return graph.count(*across) + graph.count(*down)


def find_water(
    graph: RegionGraph, typical: float, sea_names: Collection[Region], with_dots: Collection[Region]
) -> set[Region]:
    """Find the water. It is usually blue and wide, with names such as Gulf, and no dots."""
    groups = group_by_colour(
        region for region in graph if not region.is_textured and max(region.colour) > DARK
    )
    whole, on_edge = graph.cells.labels.size, edge_lengths(graph)

    def sea_score(group: list[Region]) -> float:
        large = [region for region in group if region.area > PIECE * typical]
        members, area = set(group), sum(region.area for region in group) / whole
        islands = sum(
            other not in members
            and not on_edge[other]
            and other.area > SCRAP * typical
            and other.borders.keys() <= members
            for other in graph
        )
        if not large or not (is_blue(group[0].colour) or len(large) > 1 or islands):
            return 0  # Where provinces are few, any of them is wide and at the edge.
        edge = sum(on_edge[region] for region in group) / sum(on_edge.values())
        dotted = sum(region in with_dots and region not in sea_names for region in large) / len(large)
        named = len(members.intersection(sea_names)) / max(len(sea_names), _MANY_SEAS)
        score = 1.5 * is_blue(group[0].colour) + edge + 0.15 * min(islands, 4) + 3 * named - 4 * dotted
        return score * math.sqrt(min(1, 10 * area)) + min(area, 0.3)

    sea = max(groups, key=sea_score, default=[])
    if sum(group[0].area > SCRAP * typical for group in groups) < 2 or sea_score(sea) < _MIN_SEA_SCORE:
        return set()
    # A blue power has dots. If the seas share one blue, a second blue that is shared is land too.
    is_shared = sum(region.area > PIECE * typical for region in sea) >= _MANY_SEAS
    blues = [group for group in groups if is_blue(group[0].colour) and set(group).isdisjoint(with_dots)]
    shades = [
        group
        for group in blues
        if any(region in sea_names for region in group) or (with_dots and not (is_shared and len(group) > 1))
    ]
    return set(sea).union(*shades)


def is_paper(group: Sequence[Region], graph: RegionGraph) -> bool:
    """Whether the regions of one colour are white, and mostly at the edge of the page."""
    if min(group[0].colour) <= _WHITE:
        return False
    on_edge = edge_lengths(graph)
    return sum(each.area for each in group if not on_edge[each]) < group[0].area * SCRAP


def find_margins(graph: RegionGraph) -> set[Region]:
    """Find the frames and title strips, and bare paper at the edge."""
    labels, margins = graph.labels(), set()
    paper = {region for group in group_by_colour(graph) if is_paper(group, graph) for region in group}
    for region, box in zip(graph, ndimage.find_objects(labels + 1), strict=True):
        spans = np.divide(labels[box].shape, labels.shape) > 0.97
        is_strip = spans.any() and region.area > 0.9 * labels[box].size
        if (is_strip or spans.all() or region in paper) and region.area < _MARGINS * labels.size:
            margins.add(region)
    is_slight = 2 * len(margins) < len(graph) and sum(each.area for each in margins) < _MARGINS * labels.size
    return margins if is_slight else set()


def classify(
    graph: RegionGraph,
    typical: float,
    water: Collection[Region],
    with_dots: Collection[Region],
    named: Collection[Region] | None,
) -> dict[Region, Kind]:
    """`named` is None if the picture's provinces have no names."""
    marked = {*with_dots, *(named or ())}
    margins = find_margins(graph) - marked
    dry = [region for region in graph if region not in water and region not in margins]
    groups = group_by_colour(dry)
    usual = max(groups, key=len, default=[])
    closed = {region for region in dry if region.is_textured or max(region.colour) < DARK}
    for group in groups:
        if group is not usual and marked.isdisjoint(group) and (named or len(usual) > 0.7 * len(dry)):
            is_spare = named and 2 * len(groups) < len(dry)
            closed |= {each for each in group if np.ptp(each.colour) < _GREY or (is_spare and each.is_blank)}
    closed -= marked
    lands = set(dry) - closed

    def kind(region: Region) -> Kind:
        share, is_ashore = region.area / typical, not lands.isdisjoint(region.borders)
        if region in margins:
            return Kind.SCENERY
        if region in water:
            is_minor = region not in marked and (named is not None or share < PIECE)
            return Kind.LAKE if is_minor and not any(other in water for other in region.borders) else Kind.SEA
        if region in closed:
            return Kind.IMPASSABLE if share > SCRAP and is_ashore else Kind.SCENERY
        if region in marked:
            return Kind.LAND
        is_islet = region.is_amid(water)
        if named is not None:
            is_apart = marked.isdisjoint(lands.intersection(region.borders))
            is_foreign = region.is_blank and not any(map(region.matches, region.borders))
            is_scenery = is_apart or (is_islet and (share < PIECE / 2 or is_foreign))
            return Kind.SCENERY if is_scenery else Kind.LAND
        return Kind.SCENERY if share < SCRAP and is_islet else Kind.LAND

    return {region: kind(region) for region in graph}
