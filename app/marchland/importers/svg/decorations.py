"""Filtering out the shapes in a province layer that are not provinces: dots, letters, symbols and copies."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from statistics import fmean, median

import shapely
from shapely.geometry.base import BaseGeometry

from marchland.importers.svg import naming
from marchland.importers.svg.colours import Colour, colour_of, is_blue
from marchland.importers.svg.pieces import Piece

Shapes = Mapping[Piece, BaseGeometry]

_SAME = 0.8
"""Two shapes are the same area if each covers this much of the other."""
_SPECK = 1 / 25
"""An unnamed shape under this fraction of a typical province's area is a dot or an islet."""
_TOUCH = 1 / 200
"""The widest gap in a small shape's border, as a fraction of its outline."""
_MAX_LETTER_STROKE = 0.06
"""As a fraction of a typical province's width."""
_MAX_SYMBOLS = 4
"""More clones than this on one shape are the tiles of a board."""
_UNIT = re.compile(r"[AF][ _-]\w{3}|(?i:army|fleet|unit)(?![a-z])")
_MIN_ROUNDNESS = 0.1
"""A circle has 1, a square 0.79 and a word about 0.03."""


def remove_decorations(shapes: Shapes) -> Shapes:
    units = named_symbols(shapes)
    shapes = {piece: shape for piece, shape in shapes.items() if piece not in units}
    solid = {
        p: shape for p, shape in shapes.items() if 4 * math.pi * shape.area > _MIN_ROUNDNESS * shape.length**2
    }
    if 10 * sum(shape.area for shape in solid.values()) < sum(shape.area for shape in shapes.values()):
        solid = dict(shapes)  # A whole coastline is as ragged as a word, and only the dots are round.
    filled = [shape.area for piece, shape in solid.items() if not piece.unfilled]
    areas = [shape.area for shape in solid.values()]
    typical = _typical_area(filled if 3 * sum(filled) > sum(areas) else areas)
    colours = {p.colour for p, shape in solid.items() if shape.area > typical / 4}

    def is_lettering(piece: Piece, shape: BaseGeometry) -> bool:
        """Whether a shape is lettering. An archipelago is as thin, but has the colour of other land."""
        fine = piece not in solid and 2 * shape.area < _MAX_LETTER_STROKE * math.sqrt(typical) * shape.length
        return fine and not piece.name and (piece.unfilled or piece.colour not in colours)

    seas: dict[Colour, list[BaseGeometry]] = {}
    for piece, shape in solid.items():
        if shape.area > typical / 4 and is_blue(colour := piece.colour):
            seas.setdefault(colour, []).append(shape)

    large = [piece for piece, shape in solid.items() if shape.area > typical * _SPECK]
    tree = shapely.STRtree([solid[piece] for piece in large])

    def is_speck(piece: Piece, shape: BaseGeometry) -> bool:
        """A patch of sea colour marks a channel if it joins two seas, or lies on one up to its shores."""
        if shape.area >= typical * _SPECK:
            return False
        if not is_blue(colour := piece.colour):
            near = {large[i]: solid[large[i]] for i in tree.query(shape, "dwithin", shape.length * _TOUCH)}
            return shape.area < typical * _SPECK / 4 or not _adjoins_its_like(piece, shape, near)
        met = [sea for sea in seas.get(colour, ()) if shape.dwithin(sea.boundary, math.sqrt(shape.area) / 20)]
        return len(met) < 2 and not any(shape.intersection(sea).area > shape.area / 2 for sea in met)

    kept = {
        piece: shape
        for piece, shape in shapes.items()
        if not _is_decoration(piece, is_speck(piece, shape)) and not is_lettering(piece, shape)
    }
    return _remove_symbols(_remove_outlines(_remove_copies(kept)))


def _adjoins_its_like(piece: Piece, shape: BaseGeometry, near: Shapes) -> bool:
    """Whether a small shape has a border with one of its own style, as no dot or islet has."""
    edge = shape.boundary
    return any(
        area.intersection(shape).area < shape.area / 10
        and edge.intersection(area.buffer(edge.length * _TOUCH)).length > edge.length / 10
        for other, area in near.items()
        if other.layer is piece.layer
        if all(other.shapes[0].paint(part) == piece.shapes[0].paint(part) for part in ("fill", "stroke"))
    )


def _typical_area(areas: Sequence[float]) -> float:
    # However many dots there are, the provinces are the few that make up most of the area.
    for _ in range(2):
        floor = fmean(areas or [0]) / 10
        areas = [area for area in areas if area > floor]
    return median(areas or [0])


def _is_decoration(piece: Piece, speck: bool) -> bool:
    keywords = naming.words(piece.name)
    if keywords and (keywords <= naming.DECORATION | naming.LABELS | naming.ARROWS or "supply" in keywords):
        return not piece.is_ordinary_province
    return speck and (
        bool(_UNIT.match(piece.name))
        or not piece.name
        or bool(keywords & naming.CENTRES and not naming.split_coast(piece.name)[1])
    )


def _remove_copies(shapes: Shapes) -> Shapes:
    """Remove copies drawn for a shadow, tint or edge. The named one is kept, or else the filled one."""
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


def _remove_outlines(shapes: Shapes) -> Shapes:
    """Remove unnamed outlines that are drawn around one filled province, or around several."""
    fills = [shape for piece, shape in shapes.items() if not piece.unfilled]
    tree = shapely.STRtree(fills)

    def is_outline(shape: BaseGeometry) -> bool:
        overlaps = ((fills[i], fills[i].intersection(shape).area) for i in tree.query(shape, "intersects"))
        return sum(area for fill, area in overlaps if area > _SAME * fill.area) > _SAME * shape.area

    return {p: shape for p, shape in shapes.items() if p.name or not p.unfilled or not is_outline(shape)}


def named_symbols(shapes: Shapes) -> set[Piece]:
    """Return the named clones that stand on a much larger named shape, as a unit does on its province."""
    grounds = [piece for piece in shapes if piece.name and not piece.clone_of]
    tree, symbols = shapely.STRtree([shapes[piece] for piece in grounds]), set()
    names = {naming.key(naming.split_coast(piece.name)[0]) for piece in grounds}
    standing: dict[Piece, list[Piece]] = {}
    for clone in (piece for piece in shapes if piece.name and piece.clone_of):
        under = [grounds[i] for i in tree.query(shapes[clone].centroid, "within")]
        if ground := min(under, key=lambda piece: shapes[piece].area, default=None):
            is_land = not ground.is_blue
            shares_name = naming.key(naming.split_coast(clone.name)[0]) in names
            if shares_name or (is_land and shapes[ground].area > 4 * shapes[clone].area):
                standing.setdefault(ground, []).append(clone)
    for clones in standing.values():
        symbols |= set(clones) if len(clones) <= _MAX_SYMBOLS else set()
    # A symbol is one everywhere, even on a fleet at sea.
    targets = {piece.clone_of for piece in symbols}
    return {piece for piece in shapes if piece.clone_of in targets} | _unlinked_symbols(grounds, shapes)


def _unlinked_symbols(named: Sequence[Piece], shapes: Shapes) -> set[Piece]:
    """Return the small drawings that have the name of a land, and not its colour, as its unit may."""
    lands = {piece.name: piece for piece in sorted(named, key=lambda piece: shapes[piece].area)}
    return {
        piece
        for piece in named
        if len(piece.shapes) > 1 and piece.colour != lands[piece.name].colour
        if piece.layer is lands[piece.name].layer and 4 * shapes[piece].area < shapes[lands[piece.name]].area
    }


def _remove_symbols(shapes: Shapes) -> Shapes:
    """Remove unnamed clones that have several colours or stand on land. They are symbols, such as units."""
    clones = {piece: piece.clone_of for piece in shapes if piece.clone_of and not piece.name}
    land = shapely.STRtree([s for piece, s in shapes.items() if piece not in clones and not piece.is_blue])
    copies = Counter(clones.values())
    on_land = Counter(to for piece, to in clones.items() if land.query(shapes[piece].centroid, "within").size)
    symbols = {
        piece
        for piece, to in clones.items()
        if 2 * on_land[to] >= copies[to] > 1 or len({colour_of(shape) for shape in piece.shapes}) > 1
    }
    return {piece: shape for piece, shape in shapes.items() if piece not in symbols}
