"""Supply centres on a drawing that has no layer for them."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

from marchland.atlas.model import Point
from marchland.atlas.shapes import on_grid
from marchland.formats.drawing import words
from marchland.formats.drawing.finding import Finder, middle
from marchland.formats.drawing.layers import Layer, Piece
from marchland.formats.drawing.regions import Region, typical_width
from marchland.formats.svgshapes import Node

_WIDEST = 1 / 3
"""As a part of a typical province's width."""
_STAR, _RING = 0.85, 0.95
"""The least roundness of the hull of a filled mark, and of a nameless outline. A circle has 1."""
_SAME_SIZE = 0.05
_FEWEST_COPIES = 3
_MOST_IN_A_PROVINCE = 4
_ISLET = 0.1
"""As a part of the mean area."""
_EVERYWHERE = 2 / 3
"""A mark that this part of the provinces have shows where their units stand."""


class _Dot(NamedTuple):
    region: Region
    at: Point
    width: float
    node: Node


def read_dots(layers: Sequence[Layer], regions: Sequence[Region], finder: Finder, grid: int) -> list[Node]:
    """Give centres to the regions that have a small round shape or a star. Returns those shapes."""
    dots = list(_round_marks(layers, regions, finder, grid))
    # Islets are round too, but no two are of one size.
    widths = [width for _, width in {(dot.at, round(dot.width)) for dot in dots}]
    dots = [dot for dot in dots if _is_copy(dot.width, widths)]
    centres = _without_units(dots, _count_sizeable(regions))
    # A dot may be several rings about one point.
    places = {(dot.region, dot.at) for dot in centres}
    if max(Counter(region for region, _ in places).values(), default=0) > _MOST_IN_A_PROVINCE:
        return []  # Stippling, or letters drawn as shapes.
    for dot in centres:
        dot.region.centre = dot.at
    return [dot.node for dot in dots]


def _round_marks(
    layers: Sequence[Layer], regions: Sequence[Region], finder: Finder, grid: int
) -> Iterator[_Dot]:
    own = {piece for region in regions for piece in region.pieces}
    widest = _WIDEST * typical_width(region.shape for region in regions) / grid
    # Among lettering, a round path may be an O, but a circle is not.
    pieces = (
        piece
        for layer in layers
        for piece in layer.ground
        if piece.node.tag == "circle" or not layer.words & words.LETTERING
    )
    for piece in (mark for each in pieces for mark in (_marks_on(each) if each in own else [each])):
        if piece.unseen or piece.share * math.prod(piece.node.drawing.size) > widest**2:
            continue
        hull, place = piece.area.convex_hull, middle(piece.node, grid)
        least = _RING if not piece.name and piece.unfilled and piece.node.tag == "path" else _STAR
        if place and 4 * math.pi * hull.area > least * hull.length**2 > 0 and (region := finder.at(place)):
            yield _Dot(region, on_grid(place), math.sqrt(hull.area) * grid, piece.node)


def _is_copy(width: float, widths: Sequence[float]) -> bool:
    copies = sum(math.isclose(width, other, rel_tol=_SAME_SIZE) for other in widths)
    return copies >= min(_FEWEST_COPIES, len(widths))


def _count_sizeable(regions: Sequence[Region]) -> int:
    """Without the islets, which are not yet known for scenery."""
    least = _ISLET * fmean(region.shape.area for region in regions)
    return sum(region.shape.area > least for region in regions)


def _without_units(dots: list[_Dot], provinces: int) -> list[_Dot]:
    """Where there are marks of several sizes, those that are nearly everywhere are no centres."""
    sizes: dict[float, list[_Dot]] = {}
    for dot in dots:
        like = (width for width in sizes if math.isclose(width, dot.width, rel_tol=_SAME_SIZE))
        sizes.setdefault(next(like, dot.width), []).append(dot)
    rare = (each for each in sizes.values() if len({dot.region for dot in each}) <= _EVERYWHERE * provinces)
    kept = {dot.node for each in rare for dot in each}
    return [dot for dot in dots if dot.node in kept] or dots


def _marks_on(province: Piece) -> list[Piece]:
    """A province's group may hold its dot too, which unlike an islet lies on the province itself."""
    ground = max(province.shapes, key=lambda shape: shape.area.area)
    others = (shape for shape in province.shapes if shape is not ground)
    return [
        Piece(shape, province.layer)
        for shape in others
        if shape.style.get("fill") != ground.style.get("fill") and ground.area.contains(shape.area.centroid)
    ]
