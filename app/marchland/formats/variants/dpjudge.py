"""The `.map` files of the `diplomacy` package, which come from DPjudge."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePath

from marchland.board import BuildSites, Movement, Province, Setup, Terrain, coast_of, province_of
from marchland.errors import MarchlandError
from marchland.formats.drawing import words
from marchland.formats.variants.dpjudge_lines import NAME, TERRAINS, USES, Line, Opener, lines_of
from marchland.formats.variants.stated import Variant, whole_number


def read(text: str, source: str, opener: Opener) -> tuple[Variant, list[str]]:
    """A variant, and the names that its picture may have, the likeliest first."""
    lines = lines_of(text, source, opener)
    places = [line for line in lines if line.keyword in TERRAINS]
    if not places:
        raise MarchlandError(f"{source}: not a .map file of the diplomacy package: no line has ABUTS")
    variant = Variant(Setup(title=PurePath(source).stem))
    _read_places(variant, places)
    _read_names(variant, [line for line in lines if line.keyword == NAME])
    for line in places:
        _read_links(variant, line)
    position = _Position(variant)
    for line in lines:
        if line.keyword not in (*TERRAINS, *USES, NAME) and not _read_rule(variant, line):
            position.read(line)
    position.finish()
    variant.settle()
    bases = [name.partition(".")[0] for line in lines if line.keyword in USES for name in line.rest]
    return variant, [f"{stem}.svg" for stem in (PurePath(source).name, PurePath(source).stem, *bases)]


def _read_places(variant: Variant, lines: Sequence[Line]) -> None:
    places = [line.place for line in lines]
    for line in lines:
        if not coast_of(id := line.place):
            coasts = tuple(sorted({coast_of(place) for place in places if province_of(place) == id} - {""}))
            province = Province(id, id, TERRAINS[line.keyword], convoys=line.keyword == "PORT", coasts=coasts)
            variant.add_province(province, line.where)


def _read_names(variant: Variant, lines: Sequence[Line]) -> None:
    for line in lines:
        if (id := line.place) in variant.provinces:
            name = line.text.partition(NAME)[0].strip()
            variant.name(id, name, (word.rstrip("?").replace("+", " ") for word in line.rest[1:]))


def _read_links(variant: Variant, line: Line) -> None:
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


def _read_rule(variant: Variant, line: Line) -> bool:
    """Whether the line was one."""
    if line.keyword == "BEGIN":
        variant.start(" ".join(line.rest), line.where)
    elif line.keyword == "VICTORY":
        variant.setup = replace(variant.setup, victory=whole_number("".join(line.rest[-1:]), line.where))
        if len(line.rest) > 1:
            variant.cannot_play(f"a victory count that changes by the year; it is always {line.rest[-1]}")
    elif line.keyword in ("RULE", "RULES"):
        for rule in map(str.upper, line.rest):
            if rule == "BUILD_ANY":
                variant.setup = replace(variant.setup, builds=BuildSites.OWNED)
            else:
                variant.cannot_play(rule)
    elif line.keyword in ("DUMMY", "DUMMIES", "FLOW"):
        variant.cannot_play(line.text)
    else:
        return False
    return True


@dataclass
class _Side:
    name: str
    adjective: str = ""
    homes: set[str] = field(default_factory=set)
    owns: set[str] | None = None
    """With None, its homes."""
    homes_replaced: bool = False
    """By INHABITS or HOME, after which the power's own line starts them afresh too."""


class _Position:
    """Powers, centres and units. A later line may undo an earlier one, so the variant gets them last."""

    def __init__(self, variant: Variant) -> None:
        self._variant = variant
        self._sides: dict[str, _Side] = {}
        self._side: _Side | None = None
        self._centres: set[str] = set()
        self._units: dict[str, tuple[_Side, str, str]] = {}

    def read(self, line: Line) -> None:
        keyword, side = line.keyword, self._side
        if keyword in ("A", "F"):
            if not side or len(line.rest) != 1:
                raise MarchlandError(f"{line.where}: expected a unit such as A PAR, under its power")
            place = self._variant.place(line.place, line.where)
            self._units[province_of(place)] = side, keyword, place
        elif keyword == "UNPLAYED":
            self._remove_powers(line)
        elif keyword in ("UNOWNED", "NEUTRAL") or (keyword == "CENTERS" and not side):
            self._side, self._centres = None, self._changed(self._centres, line.rest, line)
        elif keyword in ("OWNS", "CENTERS", "HOME", "HOMES", "INHABITS", "UNITS"):
            if not side:
                raise MarchlandError(f"{line.where}: expected a power before {keyword}")
            self._change(side, line)
        else:
            self._begin_power(line)

    def _changed(self, centres: set[str], names: Sequence[str], line: Line) -> set[str]:
        for name in names:
            id = province_of(self._variant.place(name.lstrip("-"), line.where))
            centres = centres - {id} if name.startswith("-") else centres | {id}
        return centres

    def _begin_power(self, line: Line) -> None:
        self._side = side = self._sides.setdefault(words.key(line.keyword), _Side(_spelt(line.keyword)))
        if bracket := line.place.startswith("("):
            side.adjective = _spelt(line.place.strip("()").partition(":")[0])
        side.homes = self._changed(set() if side.homes_replaced else side.homes, line.rest[bracket:], line)
        side.homes_replaced = False
        self._centres |= side.homes

    def _change(self, side: _Side, line: Line) -> None:
        if line.keyword == "UNITS":
            self._units = {id: unit for id, unit in self._units.items() if unit[0] is not side}
        elif line.keyword in ("OWNS", "CENTERS"):
            side.owns = self._changed((line.keyword == "OWNS" and side.owns) or set(), line.rest, line)
        else:
            more = line.keyword == "INHABITS" and side.homes_replaced
            side.homes, side.homes_replaced = (
                self._changed(side.homes if more else set(), line.rest, line),
                True,
            )
            self._centres |= side.homes

    def _remove_powers(self, line: Line) -> None:
        named = {words.key(word) for word in line.rest or [self._side.name if self._side else ""]}
        if unknown := sorted(named - self._sides.keys() - {"all", "except"}):
            raise MarchlandError(f"{line.where}: there is no power {unknown[0].upper()!r}")
        gone = self._sides.keys() - named if "all" in named else named
        self._side, self._sides = None, {key: side for key, side in self._sides.items() if key not in gone}

    def finish(self) -> None:
        variant = self._variant
        for id in self._centres:
            variant.add_centre(id, None, None)
        for side in self._sides.values():
            power = variant.add_power(side.name, side.adjective)
            for id in sorted(side.homes):
                if variant.provinces[id].home:
                    variant.cannot_play(f"{id} is a home of two powers; here it is {side.name}'s", [id])
                variant.add_centre(id, power, None)
            for id in side.homes if side.owns is None else side.owns:
                variant.add_centre(id, None, power)
            for owner, kind, place in self._units.values():
                if owner is side:
                    variant.add_unit(power, kind, place)


def _spelt(word: str) -> str:
    return re.sub(r"[_+]", " ", word).strip().title()
