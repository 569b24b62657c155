"""From numbered pixels to smooth shapes that share their borders."""

import numpy as np
import shapely
from numpy.typing import NDArray
from scipy import ndimage
from shapely import Polygon

from marchland.atlas.model import Point
from marchland.atlas.shapes import polygons
from marchland.atlas.topology import noded
from marchland.formats.picture.fills import Labels
from marchland.formats.svgpath import Line

# In pixels of the file or of the working picture, whichever are larger.
_SMOOTHING = 1.8
_DETAIL = 0.6


def outlines(labels: Labels, size: Point, coarseness: float) -> list[tuple[Polygon, int]]:
    """Faces that cover a page of `size`, each with its label. `coarseness` pixels were one in the file."""
    scale = np.divide(size, labels.shape[::-1])
    borders = shapely.get_parts(shapely.line_merge(shapely.multilinestrings(_cracks(labels))))
    smooth = [
        shapely.LineString(_smoothed(shapely.get_coordinates(border), _SMOOTHING * coarseness**0.7) * scale)
        for border in borders
    ]
    plain = shapely.simplify(shapely.multilinestrings(smooth), _DETAIL * coarseness**0.5 * scale[0])
    faces = polygons(shapely.polygonize(noded([shapely.box(0, 0, *size).boundary, plain])))
    middles = shapely.get_coordinates(shapely.maximum_inscribed_circle(faces, scale[0]))[::2]
    x, y = (middles / scale).astype(int).clip(0, np.subtract(labels.shape[::-1], 1)).T
    return list(zip(faces, labels[y, x].tolist(), strict=True))


def _cracks(labels: Labels) -> NDArray[np.float64]:
    """The sides of pixels that part two labels."""
    upright = np.argwhere(labels[:, 1:] != labels[:, :-1])[:, None, ::-1] + np.array([(1, 0), (1, 1)])
    level = np.argwhere(labels[1:] != labels[:-1])[:, None, ::-1] + np.array([(0, 1), (1, 1)])
    return np.concatenate([upright, level]).astype(np.float64)


def _smoothed(steps: Line, width: float) -> Line:
    """A staircase of pixels as a curve with the same ends."""
    width = min(width, len(steps) / 12)
    reach = int(4 * width) + 1
    if len(steps) <= reach + 1:
        return steps
    # Carried on past each end by its own reflection in that end, a line is not pulled away from it.
    longer = np.pad(steps, ((reach, reach), (0, 0)), "reflect", reflect_type="odd")
    curve: Line = ndimage.gaussian_filter1d(longer, width, axis=0)[reach:-reach]
    curve[[0, -1]] = steps[[0, -1]]
    return curve
