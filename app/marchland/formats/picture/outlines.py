"""From numbered pixels to smooth shapes that share their borders."""

import numpy as np
import shapely
from shapely import Polygon

from marchland.atlas.cells import lines_between
from marchland.atlas.model import Point
from marchland.atlas.shapes import polygons
from marchland.atlas.topology import noded
from marchland.formats.picture.rasters import Labels

# In pixels of the file or of the working picture, whichever are larger.
_SMOOTHING = 1.8
_DETAIL = 0.6


def outlines(labels: Labels, size: Point, coarseness: float) -> list[tuple[Polygon, int]]:
    """Faces that cover a page of `size`, each with its label. `coarseness` pixels were one in the file."""
    scale = np.divide(size, labels.shape[::-1])
    smooth = [
        shapely.LineString(line * scale) for line in lines_between(labels, _SMOOTHING * coarseness**0.7)
    ]
    plain = shapely.simplify(shapely.multilinestrings(smooth), _DETAIL * coarseness**0.5 * scale[0])
    faces = polygons(shapely.polygonize(noded([shapely.box(0, 0, *size).boundary, plain])))
    middles = shapely.get_coordinates(shapely.maximum_inscribed_circle(faces, scale[0]))[::2]
    x, y = (middles / scale).astype(int).clip(0, np.subtract(labels.shape[::-1], 1)).T
    return list(zip(faces, labels[y, x].tolist(), strict=True))
