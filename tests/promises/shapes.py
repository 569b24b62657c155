"""Every key that the map and game writers can write, whether or not a fixture has it."""

import msgspec
import msgspec.inspect as types

from marchland.formats import native_data
from marchland.game.record import Record
from tests.promises.specimens import GAMES, MAPS


def shapes():
    """By the file in which the present version's is recorded."""
    items = [line for tag, kind in native_data._TYPES.items() for line in _lines(tag, types.type_info(kind))]
    return {MAPS / "keys.txt": items, GAMES / "keys.txt": list(_lines("game", types.type_info(Record)))}


def _lines(path, kind):
    if fields := getattr(kind, "fields", None):
        for field in fields:
            plain = isinstance(field.default, str | int | float | None)
            default = f" = {msgspec.json.encode(field.default).decode()}" if plain else ""
            first, *rest = _lines(f"{path}.{field.encode_name}", field.type)
            yield from (first + default, *rest)
    elif isinstance(kind, types.EnumType):
        yield f"{path}: {' | '.join(str(member.value) for member in kind.cls)}"
    elif isinstance(kind, types.Metadata):
        yield from _lines(path, kind.type)
    elif hasattr(kind, "item_type") or hasattr(kind, "value_type"):
        yield from _lines(f"{path}[]", getattr(kind, "item_type", None) or kind.value_type)
    elif parts := getattr(kind, "types", None) or getattr(kind, "item_types", None):
        yield from (line for n, part in enumerate(parts) for line in _lines(f"{path}/{n}", part))
    else:
        yield f"{path}: {type(kind).__name__.removesuffix('Type').lower()}"
