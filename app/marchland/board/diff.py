"""Lists the differences between two boards."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import fields
from typing import Any

from marchland.board.facts import Movement
from marchland.board.graph import Board, Links
from marchland.board.variant import Variant
from marchland.board.variant_json import variant_json

_COMPARED_SEPARATELY = {"powers", "kinds", "units", "victory", "variant"}


def differences(old: Board, new: Board) -> list[str]:
    """Return a line for each: `-` for something removed, `+` for something added, `~` for a change."""
    units = ({f"{unit} ({unit.power})" for unit in board.setup.units} for board in (old, new))
    return [
        *_compare_fields("map", old.setup, new.setup),
        *([f"~ map: victory {old.victory} -> {new.victory}"] if old.victory != new.victory else []),
        *_compare_items("power", old.powers, new.powers),
        *_compare_items("unit kind", old.kinds, new.kinds),
        *_compare_items("province", old.provinces, new.provinces),
        *_added_and_removed("unit", *units),
        *_added_and_removed("rule", _rules(old.setup.variant), _rules(new.setup.variant)),
        *link_differences(old, new),
    ]


def link_differences(old: Board, new: Board) -> list[str]:
    lines = [*_added_and_removed("border", _pairs(old.borders), _pairs(new.borders))]
    for movement in Movement:
        lines += _added_and_removed(f"{movement} link", *(_pairs(b.links(movement)) for b in (old, new)))
    arrows = ({" - ".join(sorted(pair)) for pair in board.arrows} for board in (old, new))
    lines += _added_and_removed("arrow", *arrows)
    bans = ({f"{moves} {start} > {end}" for moves, start, end in board.no_retreat} for board in (old, new))
    return [*lines, *_added_and_removed("ban on retreats", *bans)]


def _rules(variant: Variant) -> set[str]:
    """A line for each rule, or for each entry of one that is a list or a table."""
    lines = set()
    for key, value in variant_json(variant).items():
        name = key.replace("_", " ")
        if isinstance(value, dict):
            lines |= {
                f"{name}: {entry} {json.dumps(held, ensure_ascii=False)}" for entry, held in value.items()
            }
        elif value is True:
            lines.add(name)
        else:
            entries = value if isinstance(value, list) else [value]
            lines |= {f"{name}: {json.dumps(entry, ensure_ascii=False)}" for entry in entries}
    return {line.replace('"', "") for line in lines}


def _pairs(links: Links) -> set[str]:
    return {
        " - ".join(sorted((start, end))) if start in links.get(end, ()) else f"{start} > {end}"
        for start, ends in links.items()
        for end in ends
    }


def _added_and_removed(what: str, old: set[str], new: set[str]) -> Iterator[str]:
    yield from (f"- {what} {item}" for item in sorted(old - new))
    yield from (f"+ {what} {item}" for item in sorted(new - old))


def _compare_items(what: str, old: Mapping[str, Any], new: Mapping[str, Any]) -> Iterator[str]:
    yield from _added_and_removed(what, set(old), set(new))
    for key in sorted(old.keys() & new.keys()):
        yield from _compare_fields(f"{what} {key}", old[key], new[key])


def _compare_fields(what: str, old: Any, new: Any) -> Iterator[str]:
    for name in (field.name for field in fields(old) if field.name not in _COMPARED_SEPARATELY):
        was, now = getattr(old, name), getattr(new, name)
        if was != now:
            yield f"~ {what}: {name.replace('_', ' ')} {_format(was)} -> {_format(now)}"


def _format(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, Mapping):
        value = tuple(f"{key}={item}" for key, item in sorted(value.items()))
    if isinstance(value, tuple):
        value = ", ".join(value)
    return " ".join(str(value).splitlines()) if value not in (None, "") else "none"
