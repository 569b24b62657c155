"""Small pictures of map files, drawn once and kept."""

import contextlib
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtGui import QImage

from marchland import __version__
from marchland.atomic_write import digest_on_disk, write_atomic
from marchland.errors import MarchlandError
from marchland.formats import native
from marchland.mapmodel.model import Artwork, Map
from marchland.render.artwork import render_artwork, visible_artwork
from marchland.render.drawing import Drawing, opening_scene
from marchland.render.painting import image_bytes
from marchland.ui.app.documents import totals
from marchland.ui.app.preferences import thumbnail_folder
from marchland.ui.tasks import Task

TITLE, SUMMARY = "Title", "Description"
"""The keys of a thumbnail's texts."""
_WIDTH = 1400
_STAMP = "Source"
_QUICK_PNG = 80


def fetch_thumbnail(
    owner: QObject, path: Path, done: Callable[[QImage], object], failed: Callable[[MarchlandError], object]
) -> None:
    """Calls `done` at once if the thumbnail is in the cache, and otherwise when it has been drawn."""
    cached, stamp = thumbnail_folder() / f"{path.stem}.png", f"{__version__} {digest_on_disk(path)}"
    if (image := QImage(str(cached))).text(_STAMP) == stamp:
        done(image)
        return

    def read() -> tuple[Map, dict[Artwork, QImage]]:
        map = native.read(path)
        return map, {layer: render_artwork(layer, _WIDTH) for layer in visible_artwork(map)}

    def draw(parts: tuple[Map, dict[Artwork, QImage]]) -> None:
        map, artwork = parts
        image = Drawing(map, opening_scene(map), artwork).image(_WIDTH)
        for key, text in ((TITLE, map.setup.title), (SUMMARY, "  ·  ".join(totals(map))), (_STAMP, stamp)):
            image.setText(key, text)
        done(image)
        _keep(image, cached)

    Task(owner, read, draw, failed)


def _keep(image: QImage, path: Path) -> None:
    # Without its cache the start screen is only slower.
    with contextlib.suppress(OSError, MarchlandError):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomic(path, image_bytes(image, "PNG", _QUICK_PNG))
