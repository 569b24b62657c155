"""The `.map` files of the `diplomacy` package, which come from DPjudge."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath
from typing import NamedTuple

from marchland.board import BuildSites, Movement, Province, Setup, Terrain, coast_of, province_of
from marchland.errors import MarchlandError
from marchland.formats.drawing import words
from marchland.formats.variants.stated import Variant, whole_number

_TERRAINS = {
    "WATER": Terrain.SEA,
    "LAND": Terrain.LAND,
    "COAST": Terrain.COAST,
    "PORT": Terrain.COAST,
    "SHUT": Terrain.IMPASSABLE,
}
_NEUTRAL = ("UNOWNED", "NEUTRAL", "CENTERS")
_CHANGES = ("USE", "USES", "MAP", "AMEND", "DROP", "UNPLAYED")


class _Line(NamedTuple):
    where: str
    text: str
    keyword: str
    rest: list[str]


def read(text: str, source: str) -> Variant:
    lines = [
        _Line(f"{source}, line {number}", line.strip(), parts[0].upper(), parts[1:])
        for number, line in enumerate(text.split("\n"), 1)
        if (parts := line.split()) and not parts[0].startswith("#")
    ]
    names = [line for line in lines if "=" in line.text]
    lines = [line for line in lines if "=" not in line.text]
    if change := next((line for line in lines if line.keyword in _CHANGES or "->" in line.text), None):
        cause = f"{change.keyword} changes another .map file, which is not read; give the whole board in one"
        raise MarchlandError(f"{change.where}: {cause}")
    places = [line for line in lines if line.keyword in _TERRAINS]
    if not places:
        raise MarchlandError(f"{source}: not a .map file of the diplomacy package: no line has ABUTS")
    variant = Variant(Setup(title=PurePath(source).stem))
    _read_places(variant, places)
    _read_names(variant, names)
    for line in places:
        _read_links(variant, line)
    _read_game(variant, [line for line in lines if line.keyword not in _TERRAINS])
    variant.settle()
    return variant


def _read_places(variant: Variant, lines: Sequence[_Line]) -> None:
    if broken := next(
        (
            line
            for line in lines
            if not line.rest or [w.upper() for w in line.rest[1:2]] not in ([], ["ABUTS"])
        ),
        None,
    ):
        raise MarchlandError(
            f"{broken.where}: expected {broken.keyword}, a province, ABUTS and its neighbours"
        )
    places = [line.rest[0].upper() for line in lines]
    for line, id in zip(lines, places, strict=True):
        if not coast_of(id):
            coasts = tuple(sorted({coast_of(place) for place in places if province_of(place) == id} - {""}))
            province = Province(
                id, id, _TERRAINS[line.keyword], convoys=line.keyword == "PORT", coasts=coasts
            )
            variant.add_province(province, line.where)


def _read_names(variant: Variant, lines: Sequence[_Line]) -> None:
    for line in lines:
        name, _, spellings = line.text.partition("=")
        id, *aliases = [word.rstrip("?").replace("+", " ").upper() for word in spellings.split()] or [""]
        if id in variant.provinces:
            kept = tuple(alias for alias in dict.fromkeys(aliases) if alias and alias != id)
            variant.provinces[id] = replace(variant.provinces[id], name=name.strip() or id, aliases=kept)


def _read_links(variant: Variant, line: _Line) -> None:
    """The case of a neighbour matters: `smy` is closed to fleets and `Smy` to armies."""
    start = variant.place(line.rest[0], line.where)
    for word in line.rest[2:]:
        end = variant.place(word, line.where)
        ends = [variant.provinces[province_of(place)].terrain for place in (start, end)]
        if not (coast_of(start) or (word.istitle() and not word.isupper())) and {
            Terrain.SEA,
            Terrain.IMPASSABLE,
        }.isdisjoint(ends):
            variant.links[Movement.ARMY].add((start, province_of(end)))
        afloat = {Terrain.LAND, Terrain.IMPASSABLE}.isdisjoint(ends) and variant.stands(Movement.FLEET, start)
        # A neighbour with two coasts that is named without one is a neighbour by land.
        by_land = not coast_of(end) and variant.provinces[end].coasts and Terrain.SEA not in ends
        if afloat and not word[0].islower() and not by_land:
            variant.links[Movement.FLEET].add((start, end))


def _read_game(variant: Variant, lines: Sequence[_Line]) -> None:
    power: str | None = None
    for where, text, keyword, rest in lines:
        if keyword == "BEGIN":
            variant.start(" ".join(rest), where)
        elif keyword == "VICTORY":
            variant.setup = replace(variant.setup, victory=whole_number("".join(rest[-1:]), where))
            if len(rest) > 1:
                variant.cannot_play(f"a victory count that changes by the year; it is always {rest[-1]}")
        elif keyword in ("RULE", "RULES"):
            _read_rules(variant, rest)
        elif keyword in ("DUMMY", "DUMMIES"):
            variant.cannot_play(text)
        elif keyword in ("A", "F"):
            if not power or len(rest) != 1:
                raise MarchlandError(f"{where}: expected a unit such as A PAR, under its power")
            variant.add_unit(power, keyword, variant.place(rest[0], where))
        elif keyword in ("OWNS", "HOME", "HOMES", "INHABITS"):
            _read_centres(
                variant,
                rest,
                where,
                None if keyword == "OWNS" else power,
                power if keyword == "OWNS" else None,
            )
        elif keyword in _NEUTRAL:
            _read_centres(variant, rest, where, None, None)
        else:
            adjective = rest.pop(0).strip("()").partition(":")[0] if rest and rest[0].startswith("(") else ""
            known = (known.id for known in variant.setup.powers if words.key(known.id) == words.key(keyword))
            power = next(known, None) or variant.add_power(_spelt(keyword), _spelt(adjective))
            _read_centres(variant, rest, where, power, power)


def _spelt(word: str) -> str:
    return re.sub(r"[_+]", " ", word).strip().title()


def _read_centres(
    variant: Variant, names: Sequence[str], where: str, home: str | None, owner: str | None
) -> None:
    for name in names:
        variant.add_centre(variant.place(name, where), home, owner)


def _read_rules(variant: Variant, rules: Sequence[str]) -> None:
    for rule in map(str.upper, rules):
        if rule == "BUILD_ANY":
            variant.setup = replace(variant.setup, builds=BuildSites.OWNED)
        else:
            variant.cannot_play(rule)
