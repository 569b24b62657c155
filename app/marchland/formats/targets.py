"""Keeping a slip in the name of an output from costing someone a map or a game."""

import contextlib
from pathlib import Path
from typing import Literal

from marchland.errors import MarchlandError
from marchland.files import is_file, read_text
from marchland.formats import game
from marchland.formats.recognising import is_map


def check_target(path: Path, saving: Literal["map", "game", "picture", "export"]) -> None:
    """Only a map replaces a map, and only a game a game."""
    held = "map" if is_map(path) else "game" if _is_saved_game(path) else saving
    if held != saving:
        raise MarchlandError(f"{path}: that is a {held}, which the {saving} would replace: use another name")


def check_apart(path: Path, source: Path, complaint: str) -> None:
    """Refuses to write over the file that is being read, under whatever name."""
    with contextlib.suppress(OSError, ValueError):
        if path.samefile(source):
            raise MarchlandError(f"{path}: {complaint}")


def _is_saved_game(path: Path) -> bool:
    with contextlib.suppress(MarchlandError):
        return is_file(path) and game.is_game(path) and f'"{game.FORMAT}"' in read_text(path)
    return False
