"""Reading any file that the window can open. Nothing here needs Qt, or the main thread."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from marchland.atlas.model import Map
from marchland.bundled import is_bundled
from marchland.errors import MarchlandError
from marchland.files import read_bytes
from marchland.formats import game, native
from marchland.formats.recognising import drawing_in, is_geojson, is_picture
from marchland.game import Session
from marchland.storing import digest_of

if TYPE_CHECKING:
    from marchland.formats.native_changes import ShapeChanges

_NOT_XML = (".map", ".zip", ".jar")


@dataclass(frozen=True)
class Opened:
    path: Path
    content: Map | Session
    digest: str
    reshaped: "ShapeChanges | None" = None
    """What another program has done to a native map's shapes."""


@dataclass(frozen=True)
class Foreign:
    """Someone else's file, for the import wizard."""

    path: Path


def holds_geojson(path: Path) -> bool:
    try:
        return is_geojson(read_bytes(path))
    except MarchlandError:
        return False


def load(path: Path) -> Opened | Foreign:
    if path.is_dir():
        return Foreign(path)
    data = read_bytes(path)
    if is_picture(data) or is_geojson(data) or path.suffix.lower() in _NOT_XML:
        return Foreign(path)
    digest = digest_of(data)
    if is_bundled(path) and path.suffix == ".svg":
        return Opened(path, game.map_in(data.decode()), digest)
    if game.opens_as_game(data):
        return Opened(path, game.loads(data, str(path)), digest)
    if not native.is_native(root := drawing_in(data, str(path))):
        return Foreign(path)
    map = native.from_tree(root, str(path))
    from marchland.formats.native_changes import shape_changes

    return Opened(path, map, digest, reshaped=shape_changes(data, str(path), map))
