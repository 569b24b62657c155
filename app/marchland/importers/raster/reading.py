"""Reading a picture's lettering, and remembering it."""

import hashlib
import re

from PIL import Image

from marchland.importers import ocr
from marchland.importers.ocr import TextLine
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
    return [line.transformed(scale) for line in lines if _is_lettering(line)]


def _is_lettering(line: TextLine) -> bool:
    """Whether it is more than a dot, a unit or a forest that was read as characters."""
    is_spelt = 2 * len(re.findall("[A-Za-z]", line.text)) > len(line.text)
    return len(line.text) > 1 and (is_spelt or line.confidence > ocr.SURE)
