"""Reading a picture to trace, or to lay under a map."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QWidget

from marchland.files import read_bytes
from marchland.formats import xmltree
from marchland.formats.svg import sanitise
from marchland.mapmodel.model import Artwork, Point
from marchland.ui.app.file_dialogs import choose_file

RASTER_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".bmp", ".gif", ".tif", ".tiff")
_TRACING_OPACITY = 0.6


def choose_picture(parent: QWidget) -> Path | None:
    patterns = " ".join(f"*{suffix}" for suffix in (*RASTER_SUFFIXES, ".svg", ".svgz"))
    return choose_file(parent, "Choose a picture", f"Pictures ({patterns})")


def read_picture(path: Path) -> Artwork:
    """A layer to trace, whose box is the picture's own size."""
    from marchland.formats.svg.shapes import Drawing
    from marchland.importers.raster.image_file import open_picture

    data = read_bytes(path)
    if path.suffix.lower() in (".svg", ".svgz"):
        media_type, size = "image/svg+xml", Drawing(xmltree.parse(data, str(path)), str(path)).size
        data = sanitise.sanitised(data, str(path))
    else:
        picture = open_picture(data, str(path))
        data, media_type, size = picture.data, picture.media_type, picture.image.size
    box = (0, 0, max(1, round(size[0])), max(1, round(size[1])))
    return Artwork(path.stem, data, media_type, box, _TRACING_OPACITY, reference=True)


def fitted(layer: Artwork, page: Point) -> Artwork:
    """As large as the page allows, in its middle, and not stretched."""
    scale = min(page[0] / layer.box[2], page[1] / layer.box[3])
    width, height = (max(1, round(side * scale)) for side in layer.box[2:])
    return replace(layer, box=((page[0] - width) // 2, (page[1] - height) // 2, width, height))
