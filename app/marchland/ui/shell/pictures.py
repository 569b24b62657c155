"""Reading a picture to trace, or to lay under a map."""

import io
from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from marchland.atlas.model import Artwork, Point
from marchland.errors import MarchlandError
from marchland.files import read_bytes
from marchland.formats import xmltree
from marchland.ui.shell.preferences import working_folder

RASTER_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".bmp", ".gif", ".tif", ".tiff")
_FORMATS = ["PNG", "JPEG", "WEBP", "BMP", "GIF", "TIFF"]
_MAX_PIXELS = 80_000_000
_ORIENTATION = 0x0112
_TRACING_OPACITY = 0.6


def choose_picture(parent: QWidget) -> Path | None:
    patterns = " ".join(f"*{suffix}" for suffix in (*RASTER_SUFFIXES, ".svg", ".svgz"))
    name, _ = QFileDialog.getOpenFileName(
        parent, "Choose a picture", str(working_folder()), f"Pictures ({patterns})"
    )
    return Path(name) if name else None


def read_picture(path: Path) -> Artwork:
    """A layer to trace, whose box is the picture's own size."""
    from marchland.formats.svgshapes import Drawing

    data = read_bytes(path)
    if path.suffix.lower() in (".svg", ".svgz"):
        media_type, size = "image/svg+xml", Drawing(xmltree.parse(data, str(path)), str(path)).size
    else:
        data, media_type, size = _raster(data, path)
    box = (0, 0, max(1, round(size[0])), max(1, round(size[1])))
    return Artwork(path.stem, data, media_type, box, _TRACING_OPACITY, reference=True)


def fitted(layer: Artwork, page: Point) -> Artwork:
    """As large as the page allows, in its middle, and not stretched."""
    scale = min(page[0] / layer.box[2], page[1] / layer.box[3])
    width, height = (max(1, round(side * scale)) for side in layer.box[2:])
    return replace(layer, box=((page[0] - width) // 2, (page[1] - height) // 2, width, height))


def _raster(data: bytes, path: Path) -> tuple[bytes, str, tuple[float, float]]:
    """An upright PNG or JPEG is kept as it came; anything else becomes one."""
    from PIL import Image, ImageOps

    too_large = MarchlandError(f"{path}: larger than the limit of {_MAX_PIXELS // 10**6} megapixels")
    try:
        with Image.open(io.BytesIO(data), formats=_FORMATS) as image:
            if image.width * image.height > _MAX_PIXELS:
                raise too_large
            image.load()
            kind = "JPEG" if image.format in ("JPEG", "MPO") else "PNG"
            if image.format == kind and image.getexif().get(_ORIENTATION, 1) == 1:
                return data, f"image/{kind.lower()}", image.size
            upright = ImageOps.exif_transpose(image).convert("RGB" if kind == "JPEG" else "RGBA")
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, ValueError, SyntaxError):
        raise MarchlandError(f"{path}: not a whole PNG, JPEG, WebP, BMP, GIF or TIFF picture") from None
    upright.save(converted := io.BytesIO(), kind, quality=92)
    return converted.getvalue(), f"image/{kind.lower()}", upright.size
