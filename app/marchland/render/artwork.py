"""Rendering a layer of artwork to pixels. Any thread may call this module."""

from functools import lru_cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage

from marchland.errors import MarchlandError
from marchland.formats.svg.resvg_process import render_png
from marchland.formats.svg.sanitise import sanitised
from marchland.mapmodel.model import Artwork, Map

MAX_ARTWORK_SIDE = 6000


def visible_artwork(map: Map, references: bool = False) -> tuple[Artwork, ...]:
    return tuple(layer for layer in map.artwork if layer.visible and (references or not layer.reference))


def is_inset(layer: Artwork, map: Map) -> bool:
    """Whether it is an illustration on the page, rather than a backdrop to it."""
    return layer.box[2] * layer.box[3] < map.size[0] * map.size[1] / 4


def render_artwork(layer: Artwork, width: int) -> QImage:
    """The layer, at most `width` pixels wide. It takes seconds for a large SVG, and is cached."""
    _, _, box_width, box_height = layer.box
    width = max(1, min(width, MAX_ARTWORK_SIDE, MAX_ARTWORK_SIDE * box_width // max(box_height, 1)))
    source = f'artwork "{layer.name}"'
    if layer.media_type == "image/svg+xml":
        height = max(1, round(width * box_height / max(box_width, 1)))
        return _drawing(layer.data, source, width, height)
    return _photograph(layer.data, source, width)


@lru_cache(maxsize=6)
def _drawing(data: bytes, source: str, width: int, height: int) -> QImage:
    try:
        png = render_png(sanitised(data, source).decode(), width, height)
    except ValueError as error:
        raise MarchlandError(f"{source}: cannot be drawn: {error}") from None
    return QImage.fromData(png).convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)


@lru_cache(maxsize=6)
def _photograph(data: bytes, source: str, width: int) -> QImage:
    from marchland.importers.raster.image_file import open_image  # Pillow is slow to load.

    with open_image(data, source) as file:
        pixels = file.convert("RGBA")
    raw = pixels.tobytes()
    image = QImage(raw, *pixels.size, QImage.Format.Format_RGBA8888)
    image = image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)
    if width < image.width():
        return image.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
    return image
