"""Keeping a drawing as artwork, with the parts hidden that the map draws itself and an edit would outdate."""

from collections.abc import Sequence
from pathlib import PurePath

import shapely
from lxml import etree

from marchland.formats.svg.shapes import Drawing, Node
from marchland.importers.svg import naming
from marchland.importers.svg.colours import clean_copy, colour_of, is_blue
from marchland.importers.svg.layers import Layer
from marchland.importers.svg.pieces import Piece
from marchland.importers.svg.regions import Region
from marchland.mapmodel.model import Artwork, Cover, Map, Point
from marchland.mapmodel.shapes import ground_at, line_of

_SAMPLES = 12
_CAPTIONS = ({"season"}, {"scoreboard"}, {"power", "banners"})


def plain_fills(
    regions: Sequence[Region], chosen: Sequence[Layer], layers: Sequence[Layer], map: Map
) -> list[Node]:
    """Return the provinces' shapes that have plain colours, the background under them and their borders."""
    pieces = [piece for region in regions for piece in (*region.pieces, region.visible_piece) if piece]
    repeated = {piece.layer for piece in pieces}
    pieces += [
        p
        for layer in layers
        if layer not in repeated
        for p in layer.ground
        if any(layer.repeats(other) for other in repeated)
    ]
    drawn = set(pieces)
    others = [
        p for layer in {*repeated, *chosen} for p in layer.ground if p not in drawn and _is_redrawn(p, map)
    ]
    plain = [piece for piece in pieces if _is_plain(piece)]
    if 2 * len(plain) < len(regions):
        return []
    backdrops = [piece for layer in layers for piece in layer.pieces if piece.is_background or piece.is_web]
    return [piece.node for piece in (*plain, *backdrops, *filter(_is_plain, others))]


def _is_plain(piece: Piece) -> bool:
    """Whether it has a colour or a gradient. The map cannot draw a pattern itself."""
    return not (piece.invisible or piece.is_patterned)


def _is_redrawn(piece: Piece, map: Map) -> bool:
    """Whether the map draws scenery or water in place of a shape that is not a province."""
    if piece.unfilled or piece.area.is_empty:
        return False
    x, y = piece.area.point_on_surface().coords[0]
    ground = ground_at(map, (x * map.grid, y * map.grid))
    return ground.cover is (Cover.WATER if piece.is_blue else Cover.LAND)


def game_captions(drawing: Drawing) -> list[Node]:
    """Return the layers in which a game program writes the season and the score."""
    groups = (node for node in drawing.root.walk() if node.tag == "g" and naming.is_layer(node))
    return [group for group in groups if any(keywords <= naming.node_words(group) for keywords in _CAPTIONS)]


def border_lines(shapes: Sequence[Node], map: Map, reach: float) -> list[Node]:
    """Return the unfilled shapes that run along the map's borders, except blue ones, which are rivers."""
    borders = shapely.multilinestrings([line_of(arc) for arc in map.arcs])
    shapely.prepare(borders)
    steps = [(step + 0.5) / _SAMPLES for step in range(_SAMPLES)]

    def follows(shape: Node) -> bool:
        lines = shapely.MultiLineString([line * map.grid for line in shape.lines])
        samples = shapely.line_interpolate_point(lines, steps, normalized=True)
        return bool(lines.length > 4 * reach and shapely.dwithin(borders, samples, reach).mean() > 0.8)

    return [
        shape
        for shape in shapes
        if shape.lines
        and (shape.unfilled or shape.tag == "line")
        and not shape.hidden
        and not is_blue(colour_of(shape, "stroke"))
        and not shape.use
        and follows(shape)
    ]


def artwork_of(drawing: Drawing, redrawn: Sequence[Node], size: Point) -> Artwork:
    data = etree.tostring(clean_copy(drawing, {node.element for node in redrawn}), encoding="utf-8")
    return Artwork(PurePath(drawing.source).name, data, "image/svg+xml", (0, 0, *size), opacity=0.5)
