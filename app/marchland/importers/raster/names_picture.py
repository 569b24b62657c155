"""A separate picture of names, which lies over the map as webDiplomacy's `mapNames.png` does."""

import io
import math
from collections.abc import Sequence

import numpy as np
from PIL import Image

from marchland.errors import MarchlandError
from marchland.importers import ocr
from marchland.importers.input_files import InputFile
from marchland.importers.ocr import TextLine
from marchland.importers.raster.image_file import Picture, open_image
from marchland.importers.raster.labels import draw_lines
from marchland.importers.raster.pixels import around
from marchland.importers.raster.reading import read_all
from marchland.mapgen.inputs import Progress

_SAME_SHAPE = 0.02
_MOSTLY_BLANK = 0.25
_PAPER = 24
"""Out of 255: how far a pixel may be from the commonest colour, and still be blank."""


def open_names(data: bytes, source: str, size: tuple[int, int]) -> Image.Image:
    """Return the names on a clear ground. `size` is that of the map, which they must fit once resized."""
    with open_image(data, source) as file:
        if not math.isclose(file.width / file.height, size[0] / size[1], rel_tol=_SAME_SHAPE):
            raise MarchlandError(
                f"{source}: the picture of names is {file.width:,} by {file.height:,} pixels, "
                f"so it does not fit over the map, which is {size[0]:,} by {size[1]:,}"
            )
        return _cleared(file)


def which_has_names(files: Sequence[InputFile]) -> int:
    """Return the index of the picture of names, among two. It is the one that is mostly blank."""
    inked = []
    for file in files:
        with open_image(file.read(), file.source) as image:
            sample = _cleared(image.resize((400, 400), Image.Resampling.NEAREST))
            inked.append(np.mean(np.asarray(sample)[..., 3] > 0))
    if not min(inked) < _MOSTLY_BLANK < max(inked):
        raise MarchlandError(
            f"{' and '.join(file.source for file in files)}: cannot tell which is the map and "
            "which holds its names; import the map alone, and give the other as its picture of names"
        )
    return int(np.argmin(inked))


def _cleared(image: Image.Image) -> Image.Image:
    pixels = np.array(image.convert("RGBA"))
    paper = np.median(pixels[::4, ::4], axis=(0, 1)).astype(np.int16)
    if paper[3]:
        pixels[np.abs(pixels - paper).max(axis=2) < _PAPER] = 0
    return Image.fromarray(pixels)


def _over(ground: Image.Image, names: Image.Image) -> Image.Image:
    return Image.alpha_composite(ground.convert("RGBA"), names.resize(ground.size)).convert("RGB")


def lay_over(picture: Picture, names: Image.Image) -> Picture:
    (image := _over(picture.image, names)).save(buffer := io.BytesIO(), "PNG", compress_level=3)
    return Picture(image, buffer.getvalue(), "image/png")


def without_words(
    ground: Image.Image, names: Image.Image, progress: Progress
) -> tuple[Image.Image, Image.Image, list[TextLine]]:
    """Read the names. Returns the map with all but their words over it, the map with all, and the words.

    What is not a word may be a centre or a border.
    """
    light, alpha = np.asarray(names.convert("LA")).transpose(2, 0, 1)
    is_white = bool(alpha.any()) and light[alpha > 0].min() > 127
    paper = Image.new("RGB", names.size, "black" if is_white else "white")
    lines = read_all(_over(paper, names), ground.size, progress) if ocr.is_installed() else []
    written = around(draw_lines(lines, ground.size[::-1]) > 0, 2, np.maximum)
    whole = _over(ground, names)
    return Image.composite(ground, whole, Image.fromarray(written)), whole, lines
