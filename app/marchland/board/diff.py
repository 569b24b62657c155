"""What differs between two boards, in words."""

from collections.abc import Iterator, Mapping
from dataclasses import fields
from typing import Any

from marchland.board.facts import Movement
from marchland.board.graph import Board, Links

_LISTED_APART = {"powers", "kinds", "units", "victory"}


def differences(old: Board, new: Board) -> list[str]:
    """One line each: `-` for what only `old` has, `+` for what only `new` has, `~` for a change."""
    return [
        *_changed("map", old.setup, new.setup),
        *([f"~ map: victory {old.victory} -> {new.victory}"] if old.victory != new.victory else []),
        *_compared("power", old.powers, new.powers),
        *_compared("unit kind", old.kinds, new.kinds),
        *_compared("province", old.provinces, new.provinces),
        *_only("unit", *({f"{unit} ({unit.power})" for unit in board.setup.units} for board in (old, new))),
        *link_differences(old, new),
    ]


def link_differences(old: Board, new: Board) -> list[str]:
    lines = [*_only("border", _pairs(old.borders), _pairs(new.borders))]
    for movement in Movement:
        lines += _only(f"{movement} link", _pairs(old.links(movement)), _pairs(new.links(movement)))
    lines += _only("arrow", *({" - ".join(sorted(pair)) for pair in board.arrows} for board in (old, new)))
    bans = ({f"{moves} {start} > {end}" for moves, start, end in board.no_retreat} for board in (old, new))
    return [*lines, *_only("ban on retreats", *bans)]


def _pairs(links: Links) -> set[str]:
    return {
        " - ".join(sorted((start, end))) if start in links.get(end, ()) else f"{start} > {end}"
        for start, ends in links.items()
        for end in ends
    }


def _only(what: str, old: set[str], new: set[str]) -> Iterator[str]:
    yield from (f"- {what} {item}" for item in sorted(old - new))
    yield from (f"+ {what} {item}" for item in sorted(new - old))


def _compared(what: str, old: Mapping[str, Any], new: Mapping[str, Any]) -> Iterator[str]:
    yield from _only(what, set(old), set(new))
    for key in sorted(old.keys() & new.keys()):
        yield from _changed(f"{what} {key}", old[key], new[key])


def _changed(what: str, old: Any, new: Any) -> Iterator[str]:
    for name in (field.name for field in fields(old) if field.name not in _LISTED_APART):
        was, now = getattr(old, name), getattr(new, name)
        if was != now:
            yield f"~ {what}: {name.replace('_', ' ')} {_shown(was)} -> {_shown(now)}"


def _shown(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, Mapping):
        value = tuple(f"{key}={item}" for key, item in sorted(value.items()))
    if isinstance(value, tuple):
        value = ", ".join(value)
    return " ".join(str(value).splitlines()) if value not in (None, "") else "none"
