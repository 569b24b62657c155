"""Making a map's arcs from nothing, or from a stack of shapes."""

from collections.abc import Sequence

import shapely
from shapely.geometry.base import BaseGeometry

from marchland.board import Province, Terrain
from marchland.mapmodel.index import Arcs
from marchland.mapmodel.model import Arc, Ground, Map, Point
from marchland.mapmodel.shapes import polygons
from marchland.mapmodel.topology import Subdivision, join_arcs, node_lines

_ROUNDING_WIDTH = 1.5
"""A face thinner than this is an accident of the grid."""


def blank(size: Point, grid: int = 10) -> Map:
    """A page that is all one sea. `size` is in grid steps."""
    sea = Province("SEA", "Open Sea", Terrain.SEA)
    return Map(size, arcs_from_shapes(size, [], Ground(sea.id)), {sea.id: sea}, grid=grid)


def arcs_from_shapes(size: Point, stack: Sequence[tuple[BaseGeometry, Ground]], background: Ground) -> Arcs:
    """The arcs of a page on which each shape is painted over those before it.

    Shapes are in grid steps. They are clipped to the page and rounded to the grid; gaps show `background`.
    """
    page = shapely.box(0, 0, *size)
    painted = [
        (part, ground)
        for shape, ground in stack
        for part in polygons(shapely.make_valid(shape, method="structure").intersection(page))
    ]
    pieces = node_lines([page.boundary, *(part.boundary for part, _ in painted)])
    # A border that two shapes share is noded segment by segment.
    cut = Subdivision(shapely.get_parts(shapely.line_merge(shapely.multilinestrings(pieces))).tolist())
    grounds = [background] * len(cut.faces)
    if painted:
        tree = shapely.STRtree(shapely.point_on_surface(cut.faces))
        hits = tree.query([part for part, _ in painted], predicate="intersects")
        for shape, face in sorted(hits.T.tolist()):
            grounds[face] = painted[shape][1]
    cut.absorb(grounds, cut.thin_faces(_ROUNDING_WIDTH))
    return join_arcs(
        Arc.between(shapely.get_coordinates(line), left, right)
        for line, (left, right) in zip(cut.lines, cut.labels(grounds), strict=True)
        if left != right
    )
