"""The forms that a province's name may take, from the best to the last resort."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations, pairwise

from marchland.board import Terrain
from marchland.render.lettering import Face, Label

# Sizes are in units' widths.
_SIZES = (0.66, 0.61, 0.56)
_SMALL_SIZES = (0.5, 0.44)
"""For a name that would otherwise give way to its abbreviation."""
_GRAND = 0.78
_GRAND_AREA = 45
"""A province of this many square units or more has its name larger, and spaced out."""
_MOST_WORDS = 8
_UNSIGNED = 12
"""The cost of leaving out a byline."""


@dataclass(frozen=True, slots=True)
class Wording:
    name: str
    """What follows a line break is a byline, which is left out where there is no room for it."""
    abbreviation: str
    terrain: Terrain
    unit: float

    def full(self, area: float) -> list[tuple[float, Label]]:
        """The name on one line or several, larger or smaller, each with how much it is to be avoided."""
        sizes = [(1.2 * step, size, 0.0) for step, size in enumerate(_SIZES)]
        if area > _GRAND_AREA * self.unit**2:
            sizes.insert(0, (-1.2, _GRAND, 0.07))
        return self._forms(sizes)

    def small(self) -> list[tuple[float, Label]]:
        return self._forms([(3.0 * step, size, 0.0) for step, size in enumerate(_SMALL_SIZES)])

    def _forms(self, sizes: list[tuple[float, float, float]]) -> list[tuple[float, Label]]:
        """Each of `sizes` is a cost, a size and a tracking."""
        name, _, byline = self.name.partition("\n")
        forms = [
            (
                cost + 0.5 * (len(lines) - 1) ** 2 + any(line.endswith(".") for line in lines[:-1]),
                self._label(lines, size, tracking),
            )
            for lines in _wrappings(name)
            for cost, size, tracking in sizes
        ]
        if byline := " ".join(byline.split()):
            signed = [(cost, replace(label, byline=byline)) for cost, label in forms]
            forms = [*signed, *((cost + _UNSIGNED, label) for cost, label in forms)]
        return sorted(forms, key=lambda form: form[0])

    def short(self) -> list[tuple[float, Label]]:
        """Seas in capitals and land not, as players write them."""
        text = self.abbreviation if self.terrain is Terrain.SEA else self.abbreviation.capitalize()
        sizes = (*_SIZES[2 if self.terrain is Terrain.SEA else 1 :], _SMALL_SIZES[0])
        return [(step**2, self._label((text,), size, 0)) for step, size in enumerate(sizes)]

    def _label(self, lines: tuple[str, ...], size: float, tracking: float) -> Label:
        size *= self.unit * (0.88 if self.terrain is Terrain.IMPASSABLE else 1)
        return Label(
            lines, size, Face.ROMAN if self.terrain is Terrain.LAND else Face.ITALIC, tracking=tracking
        )


def _wrappings(name: str) -> Iterator[tuple[str, ...]]:
    """The most even way to break a name into one, two and three lines, at spaces and after hyphens."""
    name = " ".join(name.split())
    breaks = [found.end() for found in re.finditer(r"[ /–-](?=\S)", name)][:_MOST_WORDS]
    for count in range(min(len(breaks), 2) + 1):
        ways = (
            tuple(name[start:end].strip() for start, end in pairwise((0, *cuts, len(name))))
            for cuts in combinations(breaks, count)
        )
        yield min(ways, key=lambda lines: max(len(line) for line in lines))
