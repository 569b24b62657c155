"""A variant's rules as the `variant` object of `graph`, `replay`, `new --variant` and map files."""

import dataclasses
import json
from collections.abc import Callable, Mapping
from difflib import get_close_matches
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta, Struct

from marchland.board.facts import BuildSites, Setup
from marchland.board.graph import Board
from marchland.board.variant import Calendar, Season, SpecialCrossing, Variant, Weak
from marchland.board.variant_check import check_variant
from marchland.errors import MarchlandError

_Word = TypeVar("_Word", Season, Weak, BuildSites)
_Count = Annotated[int, Meta(ge=1, le=9999)]
_Year = Annotated[int, Meta(ge=0, le=9999)]
_Name = Annotated[str, Meta(max_length=40)]


class _Crossing(Struct, forbid_unknown_fields=True):
    between: tuple[str, str]
    closed_in: str | None = None
    gate: str | None = None
    weak: str | None = None


class _Calendar(Struct, forbid_unknown_fields=True):
    first: Annotated[int, Meta(ge=-99_999, le=99_999)] | None = None
    step: _Count = 1
    seasons: tuple[_Name, _Name] = Calendar().seasons


def _id(text: str) -> str:
    return text.strip().upper()


def _ids(texts: list[str]) -> tuple[str, ...]:
    return tuple(sorted(set(map(_id, texts))))


def _table(convert: Callable[[Any], Any]) -> Callable[[Mapping[str, Any]], Any]:
    return lambda table: tuple(sorted({_id(key): convert(value) for key, value in table.items()}.items()))


def _word(words: type[_Word], text: str, place: str) -> _Word:
    try:
        return words(text.strip().lower())
    except ValueError:
        raise MarchlandError(
            f"variant.{place}: {json.dumps(text)} is not one of {', '.join(words)}"
        ) from None


def _crossings(listed: list[_Crossing]) -> tuple[SpecialCrossing, ...]:
    crossings = []
    for number, crossing in enumerate(listed):
        first, second = sorted(map(_id, crossing.between))
        closed, gate, weak, place = crossing.closed_in, crossing.gate, crossing.weak, f"crossings[{number}]"
        crossings.append(
            SpecialCrossing(
                (first, second),
                None if closed is None else _word(Season, closed, f"{place}.closed_in"),
                None if gate is None else _id(gate),
                None if weak is None else _word(Weak, weak, f"{place}.weak"),
            )
        )
    return tuple(crossings)


def _calendar(given: _Calendar) -> Calendar:
    spring, fall = (" ".join(name.split()) for name in given.seasons)
    return Calendar(given.first, given.step, (spring, fall))


_KEYS: Mapping[str, tuple[Any, Callable[[Any], Any]]] = {
    "neutral_rebuild": (bool, bool),
    "neutral_supports": (list[tuple[str, str]], lambda pairs: tuple((_id(a), _id(b)) for a, b in pairs)),
    "transform": (bool, bool),
    "fog": (bool, bool),
    "victory": (_Count, int),
    "victory_by_power": (dict[str, _Count], _table(int)),
    "victory_needs": (dict[str, list[list[str]]], _table(lambda sets: tuple(map(_ids, sets)))),
    "last_year": (_Year, int),
    "build_sites": (dict[str, list[str]], _table(_ids)),
    "builds": (str, lambda text: _word(BuildSites, text, "builds")),
    "winter_start": (bool, bool),
    "homes_fixed": (_Year, int),
    "crossings": (list[_Crossing], _crossings),
    "immobile": (list[str], _ids),
    "calendar": (_Calendar, _calendar),
}
"""For each key, its type in JSON and what turns that into the value that is held."""
_OF_SETUP = ("victory", "builds")
_TABLES = ("victory_by_power", "victory_needs", "build_sites")


def with_variant(setup: Setup, rules: object) -> Setup:
    """Lay a `variant` object over a set-up: each key given replaces that rule, and null removes it.

    It checks the object's form alone. `lay_over` also checks what it names.
    """
    if not isinstance(rules, dict):
        raise MarchlandError('variant: expected an object, such as {"transform": true}')
    values = {key: _read(key, value) for key, value in rules.items()}
    own = {key: values.pop(key) for key in _OF_SETUP if key in values}
    return dataclasses.replace(setup, variant=dataclasses.replace(setup.variant, **values), **own)


def lay_over(board: Board, rules: object) -> Board:
    """Return the board with a `variant` object laid over its rules, or raise if they cannot work there."""
    board = dataclasses.replace(board, setup=with_variant(board.setup, rules))
    check_variant(board)
    return board


def _read(key: str, value: object) -> Any:
    if key not in _KEYS:
        hint = "".join(f"; did you mean {near}?" for near in get_close_matches(key, _KEYS, 1))
        raise MarchlandError(f"variant: there is no rule {json.dumps(key)}{hint}")
    if value is None:
        return getattr(Setup() if key in _OF_SETUP else Variant(), key)
    form, convert = _KEYS[key]
    try:
        return convert(msgspec.convert(value, form))
    except msgspec.ValidationError as error:
        cause, _, place = str(error).partition(" - at `$")
        raise MarchlandError(f"variant.{key}{place.rstrip('`')}: {cause[0].lower()}{cause[1:]}") from None


def variant_json(variant: Variant) -> dict[str, Any]:
    """Return the keys that are in use, as plain lists and objects."""
    rules = _in_use(variant)
    if variant.crossings:
        rules["crossings"] = [_in_use(crossing) for crossing in variant.crossings]
    if "calendar" in rules:
        rules["calendar"] = _in_use(variant.calendar)
    rules.update({key: dict(rules[key]) for key in _TABLES if key in rules})
    return dict(json.loads(json.dumps(rules)))


def rules_in_use(board: Board) -> dict[str, Any]:
    """Return `variant_json`, with `victory` and `builds` where they are not the standard game's."""
    rules = variant_json(board.setup.variant)
    if board.victory != len(board.centres) // 2 + 1:
        rules["victory"] = board.victory
    if board.setup.builds is not BuildSites.HOME:
        rules["builds"] = board.setup.builds.value
    return rules


def _in_use(value: Variant | SpecialCrossing | Calendar) -> dict[str, Any]:
    fields = dataclasses.fields(value)
    return {field.name: held for field in fields if (held := getattr(value, field.name)) != field.default}
