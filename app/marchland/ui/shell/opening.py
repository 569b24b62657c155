"""Reading any file that the window can open. Nothing here needs Qt, or the main thread."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from marchland.atlas.model import Map
from marchland.bundled import is_bundled
from marchland.errors import MarchlandError
from marchland.files import read_bytes
from marchland.formats import game, native, xmltree
from marchland.game import Session

if TYPE_CHECKING:
    from marchland.formats.native_changes import ShapeChanges

_NOT_XML = (".map", ".zip", ".jar")

Progress = Callable[[float, str], None]


@dataclass(frozen=True)
class Opened:
    path: Path
    content: Map | Session
    digest: str
    imported: bool = False
    """The file is someone else's, and is never saved over."""
    notes: tuple[str, ...] = ()
    reshaped: "ShapeChanges | None" = None
    """What another program has done to a native map's shapes."""


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def digest_on_disk(path: Path) -> str | None:
    try:
        return digest_of(read_bytes(path))
    except MarchlandError:
        return None


def load(path: Path, progress: Progress | None = None) -> Opened:
    """`progress` is told how an import is getting on, and may raise to stop it."""
    data = read_bytes(path)
    digest = digest_of(data)
    if game.is_game(path):
        return Opened(path, game.loads(data, str(path)), digest)
    root = None if path.suffix.lower() in _NOT_XML else xmltree.parse(data, str(path))
    if root is not None and native.is_native(root):
        map = native.from_tree(root, str(path))
        if is_bundled(path):
            return Opened(path, map, digest)
        from marchland.formats.native_changes import shape_changes

        return Opened(path, map, digest, reshaped=shape_changes(data, str(path), map))
    from marchland.formats.importing import import_map

    imported = import_map([path], progress=progress)
    return Opened(path, imported.map, digest, True, tuple(note.message for note in imported.notes))
