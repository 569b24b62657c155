"""Reads another program's game, and picks the map to play it on."""

import re
from typing import NamedTuple

from marchland.bundled import bundled_maps
from marchland.decoding import ascii_start, binary_kind, decode_text
from marchland.errors import MarchlandError, about
from marchland.formats import game as game_format
from marchland.formats.file_types import is_diplicity
from marchland.game.messages.text import words_of
from marchland.game.session import Session
from marchland.importers.games.order_history import is_order_history, read_history
from marchland.importers.games.replaying import Replay
from marchland.importers.games.saved_json import read_json
from marchland.mapmodel.derive import derive
from marchland.mapmodel.model import Map

_ON_THE_STANDARD_BOARD = {
    *("", "standard", "classic", "classical", "standard france austria", "standard germany italy"),
    *("fva", "france vs austria", "italy vs germany", "germany vs italy"),
}
_KEYS = re.compile(rb'"phases"\s*:\s*\[|"(?:scoring_system|is_full_press)"\s*:')


class ImportedGame(NamedTuple):
    session: Session
    notes: list[str]


def is_foreign_game(data: bytes, source: str) -> bool:
    """Whether a file is meant as another program's game, even if it is cut short."""
    if (start := ascii_start(data)).startswith("{"):
        plain = data.replace(b"\0", b"")
        return (
            bool(_KEYS.search(plain)) and b'"marchland-game"' not in plain[:4096] and not is_diplicity(data)
        )
    is_text = not (start.startswith("<") or binary_kind(data) or source.lower().endswith((".map", ".php")))
    return is_text and is_order_history(decode_text(data, source))


def import_game(
    text: str, source: str, map: Map | None = None, number: int | None = None, open_map: Map | None = None
) -> ImportedGame:
    """Without `map`, the game must be on the standard board, or on `open_map` by its title."""
    with about(source):
        if text.lstrip().startswith("{"):
            game = read_json(text, source, number)
            name = " ".join(words_of(game.map_name.replace("_", " ")))
            if not map and name not in _ON_THE_STANDARD_BOARD:
                if not (open_map and words_of(open_map.setup.title) == name.split()):
                    raise MarchlandError(
                        f"{game.phases[0].code}: the game is on another map, “{game.map_name}”; "
                        "open that map first, or give it to `marchland import` as --map"
                    )
                map = open_map
            map = map or _standard()
        else:
            map = map or (open_map if open_map and _has_powers_of(open_map, text) else _standard())
            game = read_history(text, derive(map))
        session = game_format.new(map, "standard")
        return ImportedGame(session, Replay(session, game).play())


def _standard() -> Map:
    return game_format.map_in(bundled_maps()["standard"].read_text("utf-8"))


def _has_powers_of(map: Map, text: str) -> bool:
    """Whether a history names all of a map's powers, and they are not the standard ones."""
    names, usual = ({power.name.lower() for power in each.setup.powers} for each in (map, _standard()))
    return bool(names - usual) and all(name in text.lower() for name in names)
