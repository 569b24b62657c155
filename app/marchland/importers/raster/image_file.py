"""Opening a picture file, and resizing it for tracing."""

import io
import math
import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
from PIL import ExifTags, Image, ImageOps

from marchland import limits
from marchland.errors import MarchlandError

MIN_SIDE = 16
_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "WEBP", "TIFF")
_WORKING_PIXELS = 6_000_000
_WORKING_SIDE = 1000
"""A smaller picture is enlarged, so that a province three pixels wide still has an inside."""


@dataclass(frozen=True)
class Picture:
    image: Image.Image
    """Upright and in RGB, with white in place of transparency."""
    data: bytes
    """The file itself, or a converted copy if a map cannot embed it as it is."""
    media_type: str


@contextmanager
def open_image(data: bytes, source: str) -> Iterator[Image.Image]:
    """Open a picture that is within the limits. Its pixels load lazily, so use them inside the block."""
    too_large = (
        f"the limit is {limits.PICTURE_PIXELS // 10**6} million pixels, and {limits.PICTURE_SIDE:,} each way"
    )
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(data), formats=_FORMATS) as file:
            if file.width * file.height > limits.PICTURE_PIXELS or max(file.size) > limits.PICTURE_SIDE:
                raise MarchlandError(f"{_size(file, source)}; {too_large}")
            yield file
    except Image.DecompressionBombError:
        raise MarchlandError(f"{source}: the picture is too large; {too_large}") from None
    except (OSError, ValueError, SyntaxError, EOFError, LookupError, TypeError, struct.error):
        raise MarchlandError(
            f"{source}: the picture cannot be read: it is cut short, damaged or of an unknown kind"
        ) from None


def _size(file: Image.Image, source: str) -> str:
    return f"{source}: the picture is {file.width:,} by {file.height:,} pixels"


def open_picture(data: bytes, source: str) -> Picture:
    with open_image(data, source) as file:
        if min(file.size) < MIN_SIDE:
            raise MarchlandError(f"{_size(file, source)}, too few to hold a map")
        turned = file.getexif().get(ExifTags.Base.Orientation, 1) != 1
        kind = "JPEG" if file.format in ("JPEG", "MPO") else "PNG"
        plain = file.format == kind and not turned and not file.mode.startswith("I")
        image = _on_white(ImageOps.exif_transpose(file) if turned else file)
    if not plain:
        image.save(buffer := io.BytesIO(), kind, compress_level=3, quality=92)
        data = buffer.getvalue()
    return Picture(image, data, f"image/{kind.lower()}")


def _on_white(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):  # Sixteen bits of grey, which Pillow would clip.
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if not image.has_transparency_data:
        return image.convert("RGB")
    ground, clear = Image.new("RGB", image.size, "white"), image.convert("RGBA")
    ground.paste(clear, mask=clear)
    return ground


def at_working_size(image: Image.Image) -> Image.Image:
    room = math.sqrt(_WORKING_PIXELS / (image.width * image.height))
    if room < 1:
        return image.resize((round(image.width * room), round(image.height * room)), Image.Resampling.BOX)
    times = min(math.ceil(_WORKING_SIDE / max(image.size)), int(room), 4)
    return image.resize((image.width * times, image.height * times), Image.Resampling.NEAREST)
