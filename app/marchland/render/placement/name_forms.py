"""The ways to write a province's name: on one line or several, smaller, or abbreviated."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations, pairwise

from marchland.board import Terrain
from marchland.mapmodel.decorations import Face, Labels
from marchland.render.text import Label

# Sizes are in units' widths.
_SIZES = (0.66, 0.61, 0.56)
_SMALL_SIZES = (0.5, 0.44)
"""For a name that would otherwise give way to its abbreviation."""
_LARGE = 0.78
_LARGE_AREA = 45
"""A province of this many square units or more has its name larger, and spaced out."""
_MOST_WORDS = 8
_NO_SUBTITLE = 12
"""The cost of leaving out a subtitle."""


@dataclass(frozen=True, slots=True)
class NameForms:
    name: str
    """What follows a line break is a subtitle, which is left out where there is no room for it."""
    abbreviation: str
    terrain: Terrain
    unit: float
    labels: Labels = Labels.NAMES
    font: str = ""
    scale: float = 1

    def full(self, area: float) -> list[tuple[float, Label]]:
        """The name on one line or several, in the usual sizes, each with its cost."""
        sizes = [(1.2 * step, size, 0.0) for step, size in enumerate(_SIZES)]
        if area > _LARGE_AREA * self.unit**2:
            sizes.insert(0, (-1.2, _LARGE, 0.07))
        return self._forms(sizes)

    def small(self) -> list[tuple[float, Label]]:
        return self._forms([(3.0 * step, size, 0.0) for step, size in enumerate(_SMALL_SIZES)])

    def _forms(self, sizes: list[tuple[float, float, float]]) -> list[tuple[float, Label]]:
        """Each of `sizes` is a cost, a size and a tracking."""
        name, _, subtitle = self.name.partition("\n")
        keeps_subtitle = self.labels is Labels.BOTH and name.upper() != self.abbreviation
        if keeps_subtitle:
            subtitle = f"{self.abbreviation} · {subtitle}" if subtitle.strip() else self.abbreviation
        elif self.labels is Labels.ABBREVIATIONS:
            name = self.abbreviation
        forms = [
            (
                cost + 0.5 * (len(lines) - 1) ** 2 + any(line.endswith(".") for line in lines[:-1]),
                self._label(lines, size, tracking),
            )
            for lines in wrappings(name)
            for cost, size, tracking in sizes
        ]
        if subtitle := " ".join(subtitle.split()):
            subtitled = [(cost, replace(label, subtitle=subtitle)) for cost, label in forms]
            forms = [
                *subtitled,
                *((cost + _NO_SUBTITLE, label) for cost, label in forms if not keeps_subtitle),
            ]
        return sorted(forms, key=lambda form: form[0])

    def short(self) -> list[tuple[float, Label]]:
        """The abbreviation: in capitals for a sea and capitalised for land, as players write them."""
        in_capitals = self.terrain is Terrain.SEA or self.labels is not Labels.NAMES
        text = self.abbreviation if in_capitals else self.abbreviation.capitalize()
        sizes = (*_SIZES[2 if self.terrain is Terrain.SEA else 1 :], _SMALL_SIZES[0])
        return [(step**2, self._label((text,), size, 0)) for step, size in enumerate(sizes)]

    def _label(self, lines: tuple[str, ...], size: float, tracking: float) -> Label:
        size *= self.scale * self.unit * (0.88 if self.terrain is Terrain.IMPASSABLE else 1)
        return Label(
            lines,
            size,
            Face.ROMAN if self.terrain is Terrain.LAND else Face.ITALIC,
            tracking=tracking,
            font=self.font,
        )


def wrappings(name: str) -> Iterator[tuple[str, ...]]:
    """The most even way to break a name into one, two and three lines, at spaces and after hyphens."""
    name = " ".join(name.split())
    breaks = [found.end() for found in re.finditer(r"[ /–-](?=\S)", name)][:_MOST_WORDS]
    for count in range(min(len(breaks), 2) + 1):
        ways = (
            tuple(name[start:end].strip() for start, end in pairwise((0, *cuts, len(name))))
            for cuts in combinations(breaks, count)
        )
        yield min(ways, key=lambda lines: max(len(line) for line in lines))
