"""Dividing a shape that stands for several provinces."""

import math
import re
from collections.abc import Sequence
from itertools import combinations
from statistics import median

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from marchland.formats.svg.shapes import Node
from marchland.importers.coverage import only_polygons
from marchland.importers.svg import naming
from marchland.importers.svg.colours import colour_of, is_blue
from marchland.importers.svg.regions import Region, RegionIndex
from marchland.importers.svg.seas import extend_line, merge_scraps
from marchland.importers.svg.text import Text, is_tail
from marchland.mapmodel.shapes import polygons
from marchland.wording import listed

# As fractions of a typical province's width.
_NECK = 0.02
_MIN_PART = 0.3

_ONE_NAME = 2.5
"""Texts that are closer than this many times their height are lines of one name."""
_GRID_LINE = 0.6
"""A line that crosses this fraction of the page is no border."""
_GENERAL = "(main)?lands?|continents?|provinces|regions|waters?|seas|oceans?"
"""A shape that is called only this is not yet one province."""
_SAME_AREA = 0.02


def split_by_names(
    regions: Sequence[Region], names: Sequence[Text], lines: Sequence[Node], grid: int
) -> list[Region]:
    """Split each unnamed shape whose parts have different names. Gaps, subpaths and `lines` part it."""
    if not names:
        return list(regions)
    index, areas = RegionIndex(regions), [region.shape.area for region in regions]
    typical = math.sqrt(min(median(areas), sum(areas) / len(names)))
    usual, written = median(text.height for text in names), dict[Region | None, list[Text]]()
    for text in names:
        if math.isclose(text.height, usual, rel_tol=0.3) and not is_tail(text.words):
            written.setdefault(index.at(text.middle), []).append(text)
    strokes = [
        (extend_line(shapely.LineString(line * grid), _NECK * typical), is_blue(colour_of(node, "stroke")))
        for node in lines
        for line in node.lines
        if (np.ptp(line, axis=0) < np.multiply(_GRID_LINE, node.drawing.size)).all()
    ]
    tree, crossing = shapely.STRtree([r.shape for r in regions]), shapely.STRtree([s for s, _ in strokes])
    result = []
    for number, region in enumerate(regions):
        parts, piece, texts = [], region.pieces[0], written.get(region, [])
        texts = _different_names([text for text in texts if not naming.is_abbreviation(text.words)] or texts)
        if len(texts) > 1 and all(re.fullmatch(_GENERAL, key) for key in region.keys):
            above = [regions[i].shape for i in tree.query(region.shape, "intersects") if i > number]
            across = (strokes[i] for i in crossing.query(region.shape))
            cuts = [line for line, is_river in across if piece.is_blue or not is_river]
            cuts += [shapely.LineString(line * grid) for line in piece.node.all_lines]
            shown = region.shape.difference(shapely.union_all(above))
            parts = _cut_parts(shown, cuts, texts, typical) or _named_parts(shown, texts, typical)
        result += [Region(region.pieces, part) for part in parts] if len(parts) > 1 else [region]
    return result


def _different_names(texts: Sequence[Text]) -> list[Text]:
    """Return one text for each name, which may be written twice, or on two lines."""
    tree, seen = shapely.STRtree([shapely.Point(text.middle) for text in texts]), dict[str, Text]()
    for number, (text, middle) in enumerate(zip(texts, tree.geometries, strict=True)):
        if tree.query(middle, "dwithin", _ONE_NAME * abs(text.height)).min(initial=number) == number:
            seen.setdefault(text.words, text)
    return list(seen.values())


def _cut_parts(
    shape: BaseGeometry, cuts: Sequence[shapely.LineString], texts: Sequence[Text], typical: float
) -> list[BaseGeometry]:
    """Return the parts into which lines cut a shape, or none if they part no names."""
    parts = polygons(shape.difference(shapely.union_all(shapely.buffer(cuts, 0.5, quad_segs=1))))
    places = shapely.multipoints([text.middle for text in texts])
    named = {part for part in parts if part.intersects(places)}
    if len(named) <= sum(whole.intersects(places) for whole in polygons(shape)):
        return []
    large = [part for part in parts if part in named or part.area > (_MIN_PART * typical) ** 2]
    merged = merge_scraps(list(large), [part for part in parts if part not in large])
    return [only_polygons(part.buffer(0.5, join_style="mitre")) for part in merged]


def _named_parts(shape: BaseGeometry, texts: Sequence[Text], typical: float) -> list[BaseGeometry]:
    neck = _NECK * typical
    cores = polygons(shape.buffer(-neck))
    parts = [core.buffer(neck + 1, join_style="mitre", mitre_limit=3) for core in cores]
    places = shapely.multipoints([text.middle for text in texts])
    named = [part for part in parts if part.area > (_MIN_PART * typical) ** 2 and part.intersects(places)]
    groups: dict[BaseGeometry, list[BaseGeometry]] = {part: [] for part in named}
    for part in parts if named else ():
        groups[part if part in named else min(named, key=part.distance)].append(part)
    return [only_polygons(shapely.union_all(group).intersection(shape)) for group in groups.values()]


def share_stacked_shapes(regions: Sequence[Region]) -> None:
    """Give a strip each to provinces that are drawn with one and the same shape, on top of each other."""
    stacks: dict[tuple[object, ...], list[Region]] = {}
    for region in (region for region in regions if region.keys):
        stacks.setdefault((region.pieces[0].layer, *map(round, region.shape.bounds)), []).append(region)
    for stack in (stack for stack in stacks.values() if len(stack) > 1):
        shape, names = stack[0].shape, [region.name or region.source_id for region in stack]
        # `par-shadow` and `par copy` are copies of `par`.
        is_copy = any(b.startswith(a) for a, b in combinations(sorted(map(naming.key, names))[:50], 2))
        if is_copy or any(r.shape.symmetric_difference(shape).area > _SAME_AREA * shape.area for r in stack):
            continue
        left, top, right, bottom = shape.bounds
        for number, region in enumerate(stack):
            start, end = number / len(stack), (number + 1) / len(stack)
            if right - left > bottom - top:
                strip = shapely.box(left + start * (right - left), top, left + end * (right - left), bottom)
            else:
                strip = shapely.box(left, top + start * (bottom - top), right, top + end * (bottom - top))
            region.shape = only_polygons(shape.intersection(strip))
        others = listed(names[1:]).replace("{}", "")
        stack[0].doubt = f"{{}} has the same shape as {others}, so each got a strip of it. Check their links."
