"""Reading a picture's lettering, and remembering it."""

import hashlib

import numpy as np
import shapely
from PIL import Image
from scipy import ndimage
from skimage.measure import regionprops

from marchland.importers import ocr
from marchland.importers.ocr import TextLine
from marchland.importers.raster.cells import Cells
from marchland.importers.raster.labels import draw_lines, height_of, is_lettering
from marchland.importers.raster.pixels import closed
from marchland.mapgen.inputs import Progress

_last_read: dict[bytes, list[TextLine]] = {}
"""The wizard imports a picture again whenever an option changes, and reading is most of the work."""


def read_all(image: Image.Image, size: tuple[int, int], progress: Progress) -> list[TextLine]:
    """Return the lines of text, placed as they would be if the picture had that size."""
    key = hashlib.sha256(repr(image.size).encode() + image.tobytes()).digest()
    if (lines := _last_read.get(key)) is None:
        lines = ocr.read_text(image, progress)
        _last_read.clear()
        _last_read[key] = lines
    scale = size[0] / image.width, 0, 0, size[1] / image.height, 0, 0
    return [line.transformed(scale) for line in lines]


def read_missed(cells: Cells, lines: list[TextLine]) -> list[TextLine]:
    """Read the rows of marks that are as high as the other words. The detector misses short, upright ones."""
    if not (lines := list(filter(is_lettering, lines))):
        return []
    height = np.median([height_of(line) for line in lines])
    marks, _ = ndimage.label(cells.ink, np.ones((3, 3)))
    is_small = [False, *(min(marks[box].shape) < 1.3 * height for box in ndimage.find_objects(marks))]
    loose = np.array(is_small)[marks] & (draw_lines(lines, marks.shape) == 0)
    rows = regionprops(ndimage.label(closed(loose, round(height / 5)), np.ones((3, 3)))[0])
    boxes = [
        shapely.oriented_envelope(shapely.multipoints(row.coords[:, ::-1]))
        for row in rows
        if height / 3 < row.axis_minor_length < min(height * 1.3, row.axis_major_length / 1.3)
    ]
    read = shapely.union_all([line.box for line in lines])
    boxes = [box for box in boxes if not read.intersects(box)]
    image = Image.fromarray(cells.rgb)
    return [line for box in boxes[: len(lines) // 2] for line in ocr.read_marks(image, box)]
