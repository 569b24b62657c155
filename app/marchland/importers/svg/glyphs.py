"""Telling outlined letters from land by their shape."""

from collections.abc import Sequence

import numpy as np
import shapely

from marchland.formats.svg.shapes import Node
from marchland.importers.svg import naming
from marchland.mapmodel.shapes import polygons

_THIN = 0.2
"""The width of a letter's strokes, as a fraction of its diagonal. A round island has 0.35."""
_SOLID = 0.75
"""How much of its convex hull a usual letter fills, at most. A stripe fills all of it."""
_MAX_LINES = 3


def spells(shapes: Sequence[Node], name: str) -> bool:
    """Whether shapes have about one part for each letter of a name, all in thin strokes of one width."""
    count = len(naming.key(name))
    if count < 2 or not 0.6 * count <= sum(len(shape.lines) for shape in shapes) <= 3 * count:
        return False
    parts = np.array([part for shape in shapes for part in polygons(shape.area)])
    if not max(2, 0.6 * count) <= len(parts) <= 1.5 * count + 1:
        return False
    bounds, strokes = shapely.bounds(parts), 2 * shapely.area(parts) / shapely.length(parts)
    diagonals = np.hypot(*(bounds[:, 2:] - bounds[:, :2]).T)
    room = shapely.MultiPolygon(parts.tolist()).convex_hull.area
    return bool(
        np.median(strokes / diagonals) < _THIN
        and np.median(shapely.area(parts) / shapely.area(shapely.convex_hull(parts))) < _SOLID
        and strokes.max() < 1.7 * np.median(strokes)
        and diagonals.max() < _MAX_LINES * np.median(diagonals)
        and room < 1.5 * count * np.median(diagonals) ** 2
    )
