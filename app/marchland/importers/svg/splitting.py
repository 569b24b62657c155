"""Dividing a shape that stands for several provinces."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from statistics import median

import shapely
from shapely.geometry.base import BaseGeometry

from marchland.importers.coverage import only_polygons, typical_width
from marchland.importers.svg import naming
from marchland.importers.svg.regions import Region, RegionIndex
from marchland.importers.svg.text import Text
from marchland.mapmodel.shapes import polygons
from marchland.wording import listed

# As fractions of a typical province's width.
_NECK = 0.02
_MIN_PART = 0.3

_ONE_NAME = 2.5
"""Texts that are closer than this many times their height are lines of one name."""
_SAME_AREA = 0.02


def split_by_names(regions: Sequence[Region], names: Sequence[Text]) -> list[Region]:
    """Split each unnamed shape that shows in separate parts, if different names are written in them."""
    if not names:
        return list(regions)
    index, typical = RegionIndex(regions), typical_width(region.shape for region in regions)
    usual, written = median(text.height for text in names), dict[Region | None, list[Text]]()
    for text in names:
        if math.isclose(text.height, usual, rel_tol=0.3):
            written.setdefault(index.at(text.middle), []).append(text)
    tree, result = shapely.STRtree([region.shape for region in regions]), []
    for number, region in enumerate(regions):
        parts = []
        if not region.keys and len(texts := written.get(region, [])) > 1:
            above = [regions[i].shape for i in tree.query(region.shape, "intersects") if i > number]
            parts = _named_parts(region.shape.difference(shapely.union_all(above)), texts, typical)
        result += [replace(region, shape=part, units={}) for part in parts] if len(parts) > 1 else [region]
    return result


def _named_parts(shape: BaseGeometry, texts: Sequence[Text], typical: float) -> list[BaseGeometry]:
    neck = _NECK * typical
    parts = [
        core.buffer(neck + 1, join_style="mitre", mitre_limit=3) for core in polygons(shape.buffer(-neck))
    ]
    named: dict[BaseGeometry, Text] = {}
    for text in texts:
        part = next((part for part in parts if part.contains(shapely.Point(text.middle))), None)
        is_new = all(
            text.words != other.words and math.dist(text.middle, other.middle) > _ONE_NAME * text.height
            for other in named.values()
        )
        if part and is_new and part.area > (_MIN_PART * typical) ** 2:
            named.setdefault(part, text)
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
