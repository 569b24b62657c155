"""What shares the provinces' layer and is no province: dots, lettering, symbols, outlines and repeats."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from statistics import fmean, median

import shapely
from shapely.geometry.base import BaseGeometry

from marchland.formats.drawing import words
from marchland.formats.drawing.colours import is_blue, paint_of
from marchland.formats.drawing.layers import Piece
from marchland.formats.xmltree import href

Shapes = Mapping[Piece, BaseGeometry]

_SAME = 0.8
"""Two shapes that each cover this much of the other stand for the same ground."""
_SPECK = 1 / 25
"""An unnamed shape with less than this part of a typical province's area is a dot or an islet."""
_PEN = 0.06
"""The widest stroke of a letter, as a part of a typical province's width."""
_WIRY = 0.1
"""Of roundness, where a circle has 1, a square 0.79 and a word about 0.03."""


def without_markings(shapes: Shapes) -> Shapes:
    solid = {p: shape for p, shape in shapes.items() if 4 * math.pi * shape.area > _WIRY * shape.length**2}
    filled = [shape.area for piece, shape in solid.items() if not piece.unfilled]
    areas = [shape.area for shape in (solid or shapes).values()]
    typical = _typical_area(filled if 3 * sum(filled) > sum(areas) else areas)
    paints = {paint_of(p.shapes[0]) for p, shape in solid.items() if shape.area > typical / 4}

    def is_writing(piece: Piece, shape: BaseGeometry) -> bool:
        """An archipelago is as wiry, but has the colour of other land."""
        fine = piece not in solid and 2 * shape.area < _PEN * math.sqrt(typical) * shape.length
        return fine and not piece.name and (piece.unfilled or paint_of(piece.shapes[0]) not in paints)

    kept = {
        piece: shape
        for piece, shape in shapes.items()
        if not _is_marking(piece, shape.area < typical * _SPECK) and not is_writing(piece, shape)
    }
    return _without_symbols(_without_outlines(_without_repeats(kept)))


def _typical_area(areas: Sequence[float]) -> float:
    # However many dots there are, the provinces are the few that make up most of the area.
    for _ in range(2):
        floor = fmean(areas or [0]) / 10
        areas = [area for area in areas if area > floor]
    return median(areas or [0])


def _is_marking(piece: Piece, speck: bool) -> bool:
    said = words.words(piece.name)
    if said and (said <= words.ORNAMENT | words.LETTERING or "supply" in said):
        return not piece.is_one_of_a_set
    return speck and (not piece.name or bool(said & words.CENTRES and not words.split_coast(piece.name)[1]))


def _without_repeats(shapes: Shapes) -> Shapes:
    """A shape may be drawn again for its shadow, tint or edge. The one with a name, or else a fill, stays."""
    from_the_top = list(reversed(list(shapes)))
    ranked = sorted(from_the_top, key=lambda piece: (not piece.name, piece.unfilled))
    areas = [shapes[piece] for piece in ranked]
    repeats = set()
    for first, later in shapely.STRtree(areas).query(areas).T.tolist() if areas else ():
        one, other = areas[first], areas[later]
        alike = first < later and not ranked[later].name and math.isclose(one.area, other.area, rel_tol=0.1)
        if alike and one.intersection(other).area > 0.9 * one.area:
            repeats.add(ranked[later])
    return {piece: shape for piece, shape in shapes.items() if piece not in repeats}


def _without_outlines(shapes: Shapes) -> Shapes:
    """A nameless outline round one filled province, or round a country of them, is only a line."""
    fills = [shape for piece, shape in shapes.items() if not piece.unfilled]
    tree = shapely.STRtree(fills)

    def is_outline(shape: BaseGeometry) -> bool:
        overlaps = ((fills[i], fills[i].intersection(shape).area) for i in tree.query(shape, "intersects"))
        return sum(area for fill, area in overlaps if area > _SAME * fill.area) > _SAME * shape.area

    return {p: shape for p, shape in shapes.items() if p.name or not p.unfilled or not is_outline(shape)}


def _without_symbols(shapes: Shapes) -> Shapes:
    """Nameless clones are symbols, such as units, if they have several colours or stand on land."""
    clones = {
        piece: href(piece.node.element) for piece in shapes if piece.node.tag == "use" and not piece.name
    }
    land = shapely.STRtree(
        [s for piece, s in shapes.items() if piece not in clones and not is_blue(paint_of(piece.shapes[0]))]
    )
    copies = Counter(clones.values())
    ashore = Counter(to for piece, to in clones.items() if land.query(shapes[piece].centroid, "within").size)
    symbols = {
        piece
        for piece, to in clones.items()
        if 2 * ashore[to] >= copies[to] > 1 or len({paint_of(shape) for shape in piece.shapes}) > 1
    }
    return {piece: shape for piece, shape in shapes.items() if piece not in symbols}
