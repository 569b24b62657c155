"""Importing the `.map` files of the `diplomacy` package, whose format comes from DPjudge."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import NamedTuple

from marchland import limits
from marchland.board import BuildSites, Movement, Province, Setup, Terrain, coast_of, province_of
from marchland.errors import MarchlandError
from marchland.importers.input_files import SVG_SUFFIXES, InputFile, InputFiles
from marchland.importers.result import Imported, ImportOptions
from marchland.importers.svg import naming
from marchland.importers.variant.definition import Variant, choose_variant, whole_number
from marchland.importers.variant.importer import import_variant
from marchland.mapgen.inputs import Progress

TERRAINS = {
    "WATER": Terrain.SEA,
    "LAND": Terrain.LAND,
    "COAST": Terrain.COAST,
    "PORT": Terrain.COAST,
    "SHUT": Terrain.IMPASSABLE,
}
USES = ("USE", "USES", "MAP")
NAME = "="
"""The keyword given to a line that names a province."""

Opener = Callable[[str], tuple[str, str] | None]
"""Returns the text and the path of the included file with a given name, if there is one."""


class Line(NamedTuple):
    source: str
    number: int
    text: str
    keyword: str
    rest: list[str]

    @property
    def where(self) -> str:
        return f"{self.source}, line {self.number}"

    @property
    def place(self) -> str:
        return self.rest[0].upper() if self.rest else ""


def is_map_file(file: InputFile) -> bool:
    return file.name.endswith(".map")


def import_dpjudge(
    candidates: Sequence[InputFile], files: InputFiles, options: ImportOptions, progress: Progress
) -> Imported:
    """Import one of several `.map` files, with the files that it builds on and its picture."""

    def open_included(name: str) -> tuple[str, str] | None:
        file = files.named(name, (".map",))
        return file and (file.text(), file.source)

    by_name = {PurePath(file.source).stem: file for file in candidates if is_map_file(file)}
    main = by_name[choose_variant(list(by_name), options.variant, candidates[0].source)]
    variant, picture_names = read(main.text(), main.source, open_included)
    picture = files.require(main, "picture", picture_names, SVG_SUFFIXES)
    return import_variant(variant, picture, list(by_name), options, progress)


def read(text: str, source: str, opener: Opener) -> tuple[Variant, list[str]]:
    """Parse a `.map` file. Returns the variant, and the names that its picture may have, likeliest first."""
    lines = parse_lines(text, source, opener)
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
    variant.drop_impossible_links()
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
    """Read an ABUTS line. Case matters: `smy` is closed to fleets, and `Smy` to armies."""
    start = variant.place(line.rest[0], line.where)
    for word in line.rest[2:]:
        end = variant.place(word, line.where)
        ends = [variant.provinces[province_of(place)].terrain for place in (start, end)]
        closed_to_armies = coast_of(start) or (word.istitle() and not word.isupper())
        if not closed_to_armies and {Terrain.SEA, Terrain.IMPASSABLE}.isdisjoint(ends):
            variant.links[Movement.ARMY].add((start, province_of(end)))
        for_fleets = {Terrain.LAND, Terrain.IMPASSABLE}.isdisjoint(ends)
        # A neighbour with two coasts that is named without one is a neighbour by land.
        by_land = not coast_of(end) and variant.provinces[end].coasts and Terrain.SEA not in ends
        if for_fleets and variant.can_stand(Movement.FLEET, start) and not (word[0].islower() or by_land):
            variant.links[Movement.FLEET].add((start, end))


def _read_rule(variant: Variant, line: Line) -> bool:
    """Read a line that states a rule. Returns False for any other line."""
    if line.keyword == "BEGIN":
        variant.start(" ".join(line.rest), line.where)
    elif line.keyword == "VICTORY":
        variant.set_up(victory=whole_number("".join(line.rest[-1:]), line.where))
        if len(line.rest) > 1:
            variant.unsupported_rule(
                f"a victory count that changes by the year; it is always {line.rest[-1]}"
            )
    elif line.keyword in ("RULE", "RULES"):
        for rule in map(str.upper, line.rest):
            if rule == "BUILD_ANY":
                variant.set_up(builds=BuildSites.OWNED)
            else:
                variant.unsupported_rule(rule)
    elif line.keyword in ("DUMMY", "DUMMIES", "FLOW"):
        variant.unsupported_rule(line.text)
    else:
        return False
    return True


@dataclass
class _Power:
    """A power, as the lines so far describe it."""

    name: str
    adjective: str = ""
    homes: set[str] = field(default_factory=set)
    owns: set[str] | None = None
    """If None, it owns its home centres."""
    homes_replaced: bool = False
    """Set by INHABITS or HOME. The power's own line then replaces its home centres too."""


class _Position:
    """The opening position. A later line may undo an earlier one, so the variant gets it only at the end."""

    def __init__(self, variant: Variant) -> None:
        self._variant = variant
        self._powers: dict[str, _Power] = {}
        self._current: _Power | None = None
        self._centres: set[str] = set()
        self._units: dict[str, tuple[_Power, str, str]] = {}

    def read(self, line: Line) -> None:
        keyword, entry = line.keyword, self._current
        if keyword in ("A", "F"):
            if not entry or len(line.rest) != 1:
                raise MarchlandError(f"{line.where}: expected a unit such as A PAR, under its power")
            place = self._variant.place(line.place, line.where)
            self._units[province_of(place)] = entry, keyword, place
        elif keyword == "UNPLAYED":
            self._remove_powers(line)
        elif keyword in ("UNOWNED", "NEUTRAL") or (keyword == "CENTERS" and not entry):
            self._current, self._centres = None, self._changed(self._centres, line.rest, line)
        elif keyword in ("OWNS", "CENTERS", "HOME", "HOMES", "INHABITS", "UNITS"):
            if not entry:
                raise MarchlandError(f"{line.where}: expected a power before {keyword}")
            self._change(entry, line)
        else:
            self._begin_power(line)

    def _changed(self, centres: set[str], names: Sequence[str], line: Line) -> set[str]:
        for name in names:
            id = province_of(self._variant.place(name.lstrip("-"), line.where))
            centres = centres - {id} if name.startswith("-") else centres | {id}
        return centres

    def _begin_power(self, line: Line) -> None:
        self._current = entry = self._powers.setdefault(
            naming.key(line.keyword), _Power(_display_name(line.keyword))
        )
        if bracket := line.place.startswith("("):
            entry.adjective = _display_name(line.place.strip("()").partition(":")[0])
        entry.homes = self._changed(set() if entry.homes_replaced else entry.homes, line.rest[bracket:], line)
        entry.homes_replaced = False
        self._centres |= entry.homes

    def _change(self, entry: _Power, line: Line) -> None:
        if line.keyword == "UNITS":
            self._units = {id: unit for id, unit in self._units.items() if unit[0] is not entry}
        elif line.keyword in ("OWNS", "CENTERS"):
            entry.owns = self._changed((line.keyword == "OWNS" and entry.owns) or set(), line.rest, line)
        else:
            more = line.keyword == "INHABITS" and entry.homes_replaced
            entry.homes = self._changed(entry.homes if more else set(), line.rest, line)
            entry.homes_replaced = True
            self._centres |= entry.homes

    def _remove_powers(self, line: Line) -> None:
        named = {naming.key(word) for word in line.rest or [self._current.name if self._current else ""]}
        if unknown := sorted(named - self._powers.keys() - {"all", "except"}):
            raise MarchlandError(f"{line.where}: there is no power {unknown[0].upper()!r}")
        gone = self._powers.keys() - named if "all" in named else named
        self._current = None
        self._powers = {key: entry for key, entry in self._powers.items() if key not in gone}

    def finish(self) -> None:
        variant = self._variant
        for id in self._centres:
            variant.add_centre(id, None, None)
        for entry in self._powers.values():
            power = variant.add_power(entry.name, entry.adjective)
            for id in sorted(entry.homes):
                if variant.provinces[id].home:
                    variant.unsupported_rule(f"{id} is a home of two powers; here it is {entry.name}'s", [id])
                variant.add_centre(id, power, None)
            for id in entry.homes if entry.owns is None else entry.owns:
                variant.add_centre(id, None, power)
            for owner, kind, place in self._units.values():
                if owner is entry:
                    variant.add_unit(power, kind, place)


def _display_name(word: str) -> str:
    return re.sub(r"[_+]", " ", word).strip().title()


def parse_lines(text: str, source: str, opener: Opener) -> list[Line]:
    """Split a file into lines, with its included files read and DROP and AMEND applied."""
    lines: list[Line] = []
    places: set[str] = set()
    for line in _with_includes(text, source, opener, {source}):
        if "->" in line.text:
            raise MarchlandError(
                f"{line.where}: renaming with -> is not read; write the new name in its place"
            )
        if line.keyword == "DROP":
            lines = list(_drop_places(lines, {word.upper() for word in line.rest}))
        elif line.keyword in (*TERRAINS, "AMEND"):
            if line.place in places:
                lines = _apply_place_line(lines, line)
            else:
                lines += _apply_place_line([], line)
                places.add(line.place)
        else:
            lines.append(line)
    return lines


def _with_includes(text: str, source: str, opener: Opener, seen: set[str]) -> Iterator[Line]:
    for number, whole in enumerate(text.split("\n"), 1):
        if not (words := whole.split()) or words[0].startswith("#"):
            continue
        line = Line(source, number, whole.strip(), words[0].upper(), words[1:])
        if NAME in whole:
            line = line._replace(keyword=NAME, rest=whole.partition(NAME)[2].split())
        yield line
        for name in line.rest if line.keyword in USES else ():
            name += "" if "." in name else ".map"
            if not (used := opener(name)):
                raise MarchlandError(f"{line.where}: {name} is not beside it; give that file too")
            if used[1] in seen or len(seen) > limits.INCLUDED_FILES:
                raise MarchlandError(f"{line.where}: {name} is used twice, or too many files are included")
            seen.add(used[1])
            yield from _with_includes(*used, opener, seen)


def _drop_places(lines: Iterable[Line], places: set[str]) -> Iterator[Line]:
    def is_gone(word: str) -> bool:
        return not places.isdisjoint((word.upper(), province_of(word.upper())))

    for line in lines:
        if line.keyword not in (*TERRAINS, NAME, "A", "F") or not is_gone(line.place):
            yield line._replace(rest=[word for word in line.rest if not is_gone(word)])


def _apply_place_line(lines: list[Line], line: Line) -> list[Line]:
    """Add a province's line. A later file may replace it, change its terrain, or AMEND its neighbours."""
    if not line.rest or [word.upper() for word in line.rest[1:2]] not in ([], ["ABUTS"]):
        raise MarchlandError(f"{line.where}: expected {line.keyword}, a province, ABUTS and its neighbours")
    old = next((old for old in lines if old.keyword in TERRAINS and old.place == line.place), None)
    amends = line.keyword == "AMEND"
    if amends and not old:
        raise MarchlandError(f"{line.where}: there is no province {line.rest[0]!r} to amend")
    if not old or (old.source == line.source and not amends):
        return [*lines, line]
    neighbours = old.rest[2:] if amends or not line.rest[1:] else []
    for word in line.rest[2:]:
        if word.startswith("-"):
            neighbours = [other for other in neighbours if not other.upper().startswith(word[1:].upper())]
        else:
            neighbours.append(word)
    new = line._replace(
        keyword=old.keyword if amends else line.keyword, rest=[line.rest[0], "ABUTS", *neighbours]
    )
    lines = [*(other for other in lines if other is not old), new]
    # A province in lower case has named coasts. Redefining it in upper case removes them.
    coasts = {other.place for other in lines if other.place.startswith(f"{line.place}/")}
    return list(_drop_places(lines, coasts)) if old.rest[0].islower() and line.rest[0].isupper() else lines
