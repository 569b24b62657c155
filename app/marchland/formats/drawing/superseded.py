"""The parts of a drawing that the map draws for itself, and that would be wrong after the first edit."""

from collections.abc import Sequence

import shapely

from marchland.atlas.model import Cover, Map
from marchland.atlas.shapes import ground_at, line_of
from marchland.formats.drawing import words
from marchland.formats.drawing.colours import is_blue, paint_of
from marchland.formats.drawing.layers import Layer, Piece
from marchland.formats.drawing.regions import Region
from marchland.formats.svgshapes import Drawing, Node

_PROBES = 12
_CAPTIONS = ({"season"}, {"scoreboard"}, {"power", "banners"})


def flat_ground(
    regions: Sequence[Region], chosen: Sequence[Layer], layers: Sequence[Layer], map: Map
) -> list[Node]:
    """The provinces' own shapes where they have plain colours, and the backdrop that they lie on."""
    pieces = [piece for region in regions for piece in (*region.pieces, region.twin) if piece]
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
    backdrops = [piece for layer in layers for piece in layer.pieces if piece.is_backdrop]
    return [piece.node for piece in (*plain, *backdrops, *filter(_is_plain, others))]


def _is_plain(piece: Piece) -> bool:
    return not piece.unseen and not any("url(" in shape.style.get("fill", "") for shape in piece.shapes)


def _is_redrawn(piece: Piece, map: Map) -> bool:
    """Whether the map has scenery, a lake or a province's water where a shape that is no province lies."""
    if piece.unfilled or piece.area.is_empty:
        return False
    x, y = piece.area.point_on_surface().coords[0]
    ground = ground_at(map, (x * map.grid, y * map.grid))
    return ground.cover is (Cover.WATER if is_blue(paint_of(piece.shapes[0])) else Cover.LAND)


def game_captions(drawing: Drawing) -> list[Node]:
    """The layers in which a program writes the season and the score, which would never change."""
    groups = (node for node in drawing.root.walk() if node.tag == "g" and words.is_layer(node))
    return [group for group in groups if any(said <= words.node_words(group) for said in _CAPTIONS)]


def border_lines(shapes: Sequence[Node], map: Map, reach: float) -> list[Node]:
    """The unfilled shapes that run along the map's borders. Blue ones are rivers, and stay."""
    borders = shapely.multilinestrings([line_of(arc) for arc in map.arcs])
    shapely.prepare(borders)
    steps = [(step + 0.5) / _PROBES for step in range(_PROBES)]

    def follows(shape: Node) -> bool:
        lines = shapely.MultiLineString([line * map.grid for line in shape.lines])
        probes = shapely.line_interpolate_point(lines, steps, normalized=True)
        return bool(lines.length > 4 * reach and shapely.dwithin(borders, probes, reach).mean() > 0.8)

    return [
        shape
        for shape in shapes
        if shape.lines
        and (shape.style.get("fill") == "none" or shape.tag == "line")
        and not shape.hidden
        and not is_blue(paint_of(shape, "stroke"))
        and all(node.tag != "use" for node in shape.lineage())
        and follows(shape)
    ]
