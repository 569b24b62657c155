"""Reading any file that the window can open. Nothing here needs Qt, or the main thread."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from marchland.atomic_write import digest_of
from marchland.bundled import is_bundled
from marchland.errors import MarchlandError
from marchland.files import read_bytes
from marchland.formats import game, native
from marchland.formats.file_types import (
    drawing_in,
    is_diplicity,
    is_geojson,
    is_picture,
    saved_kind_of,
)
from marchland.game.session import Session
from marchland.mapmodel.model import Map

if TYPE_CHECKING:
    from marchland.formats.native_changes import ShapeChanges

_NOT_XML = (".map", ".php", ".zip", ".jar", ".dvar", ".dsvg")


@dataclass(frozen=True)
class Opened:
    path: Path
    content: Map | Session
    digest: str
    reshaped: "ShapeChanges | None" = None
    """What another program has done to a native map's shapes."""


@dataclass(frozen=True)
class Foreign:
    """A file in another program's format, to be imported."""

    path: Path
    holds: Literal["map", "geojson", "game"] = "map"


def foreign(path: Path) -> Foreign:
    """A file that cannot be read is left to the import wizard, which says why."""
    try:
        return _foreign(path, read_bytes(path))
    except MarchlandError:
        return Foreign(path)


def _foreign(path: Path, data: bytes) -> Foreign:
    from marchland.importers.games.importer import is_foreign_game

    with suppress(MarchlandError):
        if is_foreign_game(data, str(path)):
            return Foreign(path, "game")
    return Foreign(path, "geojson" if is_geojson(data) else "map")


def load(path: Path) -> Opened | Foreign:
    if path.is_dir():
        return Foreign(path)
    data = read_bytes(path)
    if is_picture(data) or is_geojson(data) or is_diplicity(data) or path.suffix.lower() in _NOT_XML:
        return _foreign(path, data)
    digest = digest_of(data)
    if is_bundled(path) and path.suffix == ".svg":
        return Opened(path, game.map_in(data.decode()), digest)
    if not saved_kind_of(data, str(path)) and (other := _foreign(path, data)).holds == "game":
        return other
    if game.opens_as_game(data):
        return Opened(path, game.from_file(data, path), digest)
    if not native.is_native(root := drawing_in(data, str(path))):
        return Foreign(path)
    map = native.from_tree(root, str(path))
    from marchland.formats.native_changes import shape_changes

    return Opened(path, map, digest, reshaped=shape_changes(data, str(path), map))
