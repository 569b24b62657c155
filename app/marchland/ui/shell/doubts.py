"""The places where an import had to guess, followed through the edits that come after it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from marchland.atlas.check import Problem, Severity
from marchland.atlas.model import Map, Point
from marchland.atlas.shapes import ground_at, on_grid, outline, pole
from marchland.board import Terrain

if TYPE_CHECKING:
    from marchland.formats.imported import Note

_SAME_SIZE = 0.02


class _Subject(NamedTuple):
    """A province as it was imported. Naming it changes its id, so it is found again by its place."""

    name: str
    inside: Point
    area: float
    terrain: Terrain


@dataclass(frozen=True)
class Doubt:
    note: "Note"
    subjects: tuple[_Subject, ...]

    def problem(self, map: Map) -> Problem | None:
        """None once the author has joined, parted or recast every province that it is about."""
        ids = [ground_at(map, subject.inside).province for subject in self.subjects]
        now = {subject: id for subject, id in zip(self.subjects, ids, strict=True) if id}
        if self.subjects and not any(_is_untouched(map, id, subject) for subject, id in now.items()):
            return None
        names, message = {old.name: map.provinces[id].name for old, id in now.items()}, self.note.message
        if names:
            known = "|".join(re.escape(name) for name in sorted(names, key=len, reverse=True))
            message = re.sub(rf"(?<!\w)({known})(?!\w)", lambda match: names[match[0]], message)
        return Problem(Severity.WARNING, "import", message, tuple(dict.fromkeys(now.values())), self.note.at)


def _is_untouched(map: Map, id: str, was: _Subject) -> bool:
    same_size = abs(outline(map, id).area - was.area) <= _SAME_SIZE * was.area
    return same_size and map.provinces[id].terrain is was.terrain


def doubts_in(map: Map, notes: "Iterable[Note]") -> tuple[Doubt, ...]:
    def subject(id: str) -> _Subject:
        facts = map.provinces[id]
        return _Subject(facts.name, on_grid(pole(map, id)), outline(map, id).area, facts.terrain)

    return tuple(
        Doubt(note, tuple(subject(id) for id in note.provinces if id in map.provinces)) for note in notes
    )
