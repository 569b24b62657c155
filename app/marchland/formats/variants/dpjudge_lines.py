"""The lines of a `.map` file, with the files that it builds on taken in, and its changes to them made."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from marchland import limits
from marchland.board import Terrain, province_of
from marchland.errors import MarchlandError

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
"""Gives the text and the source of the companion file of a name."""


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


def lines_of(text: str, source: str, opener: Opener) -> list[Line]:
    lines: list[Line] = []
    places: set[str] = set()
    for line in _expanded(text, source, opener, {source}):
        if "->" in line.text:
            raise MarchlandError(
                f"{line.where}: renaming with -> is not read; write the new name in its place"
            )
        if line.keyword == "DROP":
            lines = list(_without(lines, {word.upper() for word in line.rest}))
        elif line.keyword in (*TERRAINS, "AMEND"):
            if line.place in places:
                lines = _with_place(lines, line)
            else:
                lines += _with_place([], line)
                places.add(line.place)
        else:
            lines.append(line)
    return lines


def _expanded(text: str, source: str, opener: Opener, seen: set[str]) -> Iterator[Line]:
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
                raise MarchlandError(f"{line.where}: {name} is used twice, or by too many files in turn")
            seen.add(used[1])
            yield from _expanded(*used, opener, seen)


def _without(lines: Iterable[Line], places: set[str]) -> Iterator[Line]:
    def is_gone(word: str) -> bool:
        return not places.isdisjoint((word.upper(), province_of(word.upper())))

    for line in lines:
        if line.keyword not in (*TERRAINS, NAME, "A", "F") or not is_gone(line.place):
            yield line._replace(rest=[word for word in line.rest if not is_gone(word)])


def _with_place(lines: list[Line], line: Line) -> list[Line]:
    """A later file may give a province anew, change its terrain alone, or AMEND its neighbours."""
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
    # A province in small letters has coasts, which it loses when it is given again in capitals.
    coasts = {other.place for other in lines if other.place.startswith(f"{line.place}/")}
    return list(_without(lines, coasts)) if old.rest[0].islower() and line.rest[0].isupper() else lines
