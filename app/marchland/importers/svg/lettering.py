"""Finding a drawing's names: typed, or outlined and then read from their ids or their shapes."""

import math
import re
from collections.abc import Sequence

import numpy as np
import shapely
from PIL import Image, ImageChops

from marchland.formats.svg.expected_picture import draw_polygons
from marchland.formats.svg.shapes import Drawing, Node
from marchland.importers import ocr
from marchland.importers.coverage import typical_width
from marchland.importers.result import Note
from marchland.importers.svg import naming
from marchland.importers.svg.colours import colour_of
from marchland.importers.svg.layers import Layer
from marchland.importers.svg.regions import Region
from marchland.importers.svg.text import Text, outlined_texts, texts_of

_MAX_LETTER = 0.4
"""As a fraction of a typical province's width."""
_LETTERS_A_NAME = 3
_LETTER_PIXELS, _MAX_PIXELS = 24, 5000
"""A typical letter is drawn this large, in a picture whose sides are at most that long."""
_ROUND, _COMPACT = 0.95, 0.7
"""A dot fills so much of its hull, and is so round. A square is 0.79, and a letter l about 0.3."""


def find_texts(
    drawing: Drawing, layers: Sequence[Layer], regions: Sequence[Region], grid: int, recognise: bool = True
) -> tuple[list[Text], list[Note]]:
    """Recognising letters takes seconds, so it is done only where most provinces would have no name."""
    texts = texts_of(drawing, grid)
    scarce = 2 * len(texts) < len(regions)
    words = [
        piece
        for layer in layers
        for piece in layer.pieces
        if piece.is_word or (scarce and layer.words & naming.LABELS and piece.share)
    ]
    texts += outlined_texts(words, grid)
    named = sum(
        bool(region.name) or not naming.is_abbreviation(region.source_id or "x") for region in regions
    )
    if not recognise or 2 * max(len(texts), named) >= len(regions):
        return texts, []
    letters = _letter_shapes(drawing, regions, texts, grid)
    if 2 * sum(len(shape.lines) for shape in letters) < _LETTERS_A_NAME * len(regions):
        return texts, []
    if not ocr.is_installed():
        return texts, [Note(f"The names seem to be outlines, and were not read. {ocr.HOW_TO_INSTALL}")]
    return texts + _recognised(drawing, letters, grid), []


def _letter_shapes(
    drawing: Drawing, regions: Sequence[Region], texts: Sequence[Text], grid: int
) -> list[Node]:
    """Return the small filled shapes that are not islets, dots or halos."""
    pieces = [piece for region in regions for piece in region.pieces]
    taken = {shape for piece in pieces for shape in piece.shapes if shape not in piece.marks}
    taken |= {shape for text in texts for shape in text.node.walk()}
    grounds = {piece.colour for piece in pieces if not (piece.invisible or piece.unfilled)}
    largest = _MAX_LETTER * typical_width(region.shape for region in regions) / grid
    shapes = [
        shape
        for shape in drawing.shapes()
        if shape.tag in ("path", "polygon", "rect") and shape not in taken and not shape.hidden
        if shape.paint() and shape.lines and colour_of(shape) not in grounds and not _is_dot(shape)
        if np.median([np.ptp(line, axis=0).max() for line in shape.lines]) < largest
    ]
    boxes = [shapely.MultiLineString(shape.lines).envelope for shape in shapes]
    halos = {
        under
        for under, over in (shapely.STRtree(boxes).query(boxes, "contains").T.tolist() if boxes else ())
        if under < over and colour_of(shapes[under]) != colour_of(shapes[over])
    }
    return [shape for index, shape in enumerate(shapes) if index not in halos]


def _is_dot(shape: Node) -> bool:
    """Whether a shape is a disc or a polygon as simple as a square, which no word is."""
    if len(shape.lines) > 1 or len(shape.lines[0]) < 3:
        return False
    ring = shapely.Polygon(shape.lines[0])
    hull = ring.convex_hull
    return bool(ring.area > _ROUND * hull.area and 4 * math.pi * hull.area > _COMPACT * hull.length**2)


def _recognised(drawing: Drawing, letters: Sequence[Node], grid: int) -> list[Text]:
    """Draw the letters alone, in black on white, and read them."""
    usual = float(np.median([np.ptp(line, axis=0).max() for shape in letters for line in shape.lines]))
    zoom = min(_LETTER_PIXELS / (usual or 1), _MAX_PIXELS / max(drawing.size))
    size = math.ceil(drawing.size[0] * zoom), math.ceil(drawing.size[1] * zoom)
    ink = Image.new("L", size)
    draw_polygons(ink, (part for shape in letters for part in shape.area.geoms), lambda xy: xy * zoom, 255)
    middles = shapely.STRtree([shapely.MultiLineString(shape.lines).envelope for shape in letters])
    texts = []
    for line in ocr.read_text(ImageChops.invert(ink)):
        corners = shapely.get_coordinates(line.box) / zoom
        found = sorted(middles.query(shapely.Polygon(corners), "intersects"))
        nodes = [letters[i].use or letters[i] for i in found]  # Many words may share one letter's shape.
        if nodes and len(naming.key(line.text)) > 1:
            (x, y), (across, down) = corners[:4].mean(axis=0) * grid, (corners[1] - corners[0]) * grid
            angle, height = round(math.degrees(math.atan2(down, across))), math.dist(*corners[1:3]) * grid
            width = math.hypot(across, down)
            texts.append(Text(nodes[0], line.text, (x, y), height, angle, width, nodes[1:], line.confidence))
    if 2 * sum(text.words[0].isupper() for text in texts) > len(texts):
        for text in texts:  # Without serifs, a capital I is the same as an l.
            text.words = re.sub(r"^l(?=[a-z]{3})", "I", text.words)
    return texts
