"""Simplifying many lines so that none comes to cross another."""

import math

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

_AT_ONCE = 1500
_BATCH = 200


def simplified_together(lines: BaseGeometry, tolerance: float) -> BaseGeometry:
    """The lines in their order, which meet at their ends alone if they did before.

    GEOS compares each line with every other, so many are done by districts, each among its neighbours.
    """
    parts = shapely.get_parts(lines)
    if len(parts) > _AT_ONCE:
        tree, plainer = shapely.STRtree(parts), parts.copy()
        reaches = shapely.box(*(shapely.bounds(parts) + 2 * tolerance * np.array([-1, -1, 1, 1])).T)
        for district in _districts(parts):
            around = np.unique(tree.query(reaches[district])[1])
            done = shapely.get_parts(shapely.simplify(shapely.multilinestrings(parts[around]), tolerance))
            plainer[district] = done[np.searchsorted(around, district)]
        if (whole := shapely.MultiLineString(plainer.tolist())).is_simple:
            return whole
    return shapely.simplify(lines, tolerance)


def _districts(parts: NDArray[np.object_]) -> list[NDArray[np.intp]]:
    x, y = shapely.bounds(parts)[:, :2].T
    across = math.ceil(math.sqrt(len(parts) / _BATCH))
    columns = np.array_split(x.argsort(kind="stable"), across)
    return [
        cell
        for column in columns
        for cell in np.array_split(column[y[column].argsort(kind="stable")], across)
    ]
