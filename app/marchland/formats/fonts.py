"""Reading a font file that is to travel with a map."""

import io
from pathlib import Path

from marchland import limits
from marchland.errors import MarchlandError
from marchland.files import read_bytes
from marchland.mapmodel.decorations import FontFile

_SIGNATURES = (b"\0\1\0\0", b"OTTO", b"true", b"ttcf")


def read_font(path: Path) -> FontFile:
    font = FontFile(path.stem, read_bytes(path))
    if fault := _fault(font.data):
        raise MarchlandError(f"{path}: {fault}")
    return font


def check_font(font: FontFile, source: str) -> None:
    if fault := _fault(font.data):
        raise MarchlandError(f'{source}: the font "{font.name}": {fault}')


def _fault(data: bytes) -> str | None:
    from PIL import ImageFont  # Pillow is slow to load.

    if len(data) > limits.FONT_BYTES:
        return f"it is more than the limit of {limits.FONT_BYTES // limits.MB} MB for a font"
    if not data.startswith(_SIGNATURES):
        return "not a TrueType or OpenType font"
    try:
        font = ImageFont.truetype(io.BytesIO(data), 20)
        font.getbbox("Az")
    except (OSError, ValueError) as error:
        return f"the font is damaged: {error}"
    return None if font.getname()[0] else "the font is damaged: it has no name"
