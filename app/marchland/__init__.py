"""Marchland: a map editor and game board for Diplomacy and its variants.

>>> import marchland
>>> game = marchland.new_game("standard")
>>> readings = game.paste("France: Par - Bur, Mar S Par - Bur\\nGermany: Mun - Bur")
>>> game.resolve().results[0].why
'The army in Budapest had no order, and held.'

The names here are loaded when they are first used, so that importing the package costs nothing.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from marchland.errors import MarchlandError
    from marchland.formats.game import new as new_game
    from marchland.formats.game import read as open_game
    from marchland.formats.game import write as save_game
    from marchland.game import MASTER, PUBLIC, Session, Stage

__version__ = "0.1.0"

__all__ = [
    "MASTER",
    "PUBLIC",
    "MarchlandError",
    "Session",
    "Stage",
    "new_game",
    "open_game",
    "save_game",
]

_GAME_FILE = {"new_game": "new", "open_game": "read", "save_game": "write"}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'marchland' has no attribute '{name}'")
    module = "formats.game" if name in _GAME_FILE else "errors" if name == "MarchlandError" else "game"
    return getattr(importlib.import_module(f"marchland.{module}"), _GAME_FILE.get(name, name))
