"""Marchland: a map editor and game board for Diplomacy and its variants.

>>> import marchland
>>> game = marchland.new_game("standard")
>>> readings = game.paste("France: Par - Bur, Mar S Par - Bur\\nGermany: Mun - Bur")
>>> game.resolve().results[0].why
'The army in Budapest had no order, and held.'

The names here are loaded when they are first used, so that importing the package costs nothing.
"""

import pkgutil
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from marchland.errors import MarchlandError
    from marchland.formats.game import new_game
    from marchland.formats.game import read as open_game
    from marchland.formats.game import write as save_game
    from marchland.game import MASTER, PUBLIC
    from marchland.game.session import Session
    from marchland.game.view import Stage

__version__ = "0.2.0"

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

_HOMES = {
    "MASTER": "game:MASTER",
    "PUBLIC": "game:PUBLIC",
    "MarchlandError": "errors:MarchlandError",
    "Session": "game.session:Session",
    "Stage": "game.view:Stage",
    "new_game": "formats.game:new_game",
    "open_game": "formats.game:read",
    "save_game": "formats.game:write",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'marchland' has no attribute '{name}'")
    return pkgutil.resolve_name(f"marchland.{_HOMES[name]}")
