"""Finding the provinces whose outline is drawn in several open strokes, such as one for each coast."""

import math
from statistics import median

import shapely

from marchland.importers.svg.layers import Layer
from marchland.importers.svg.pieces import Piece
from marchland.mapmodel.shapes import polygons

_GAP = 0.02
"""Between the ends of two strokes, as a fraction of a typical province's width."""
_MIN_AREA = 0.1
"""As a fraction of a typical province's."""


def joined_outlines(layer: Layer) -> list[Piece]:
    """Return a piece for each area that open strokes enclose, in a layer that mostly has closed shapes."""
    closed = {shape for piece in layer.pieces for shape in piece.node.walk()}
    strokes = [
        shape
        for shape in layer.node.children
        if shape.is_shape and shape not in closed and shape.lines and not shape.hidden
        if shape.paint("stroke") and shape.style.get("stroke-dasharray", "none") == "none"
    ]
    if not 1 < len(strokes) <= len(layer.ground) / 2:
        return []
    typical = median(piece.area.area for piece in layer.ground)
    gap, lines = _GAP * math.sqrt(typical), [shapely.MultiLineString(shape.lines) for shape in strokes]
    ink = shapely.union_all(shapely.buffer(lines, gap, quad_segs=2))
    taken, pieces = shapely.STRtree([piece.area for piece in layer.ground]), []
    for hole in (ring for part in polygons(ink) for ring in part.interiors):
        area = shapely.Polygon(hole).buffer(gap, join_style="mitre", mitre_limit=2)
        covered = shapely.area(shapely.intersection(taken.geometries[taken.query(area)], area)).sum()
        if area.area > _MIN_AREA * typical and covered < area.area / 5:
            edges = [stroke for stroke, line in zip(strokes, lines, strict=True) if line.dwithin(area, gap)]
            pieces.append(piece := Piece(edges[0], layer))
            piece.shapes, piece.marks, piece.waters, piece.area = edges, [], [], area
    return pieces
