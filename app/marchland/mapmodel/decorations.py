"""What an author adds to a map for its looks alone. None of it changes the board.

Places and sizes are in grid steps. On a wrapping map a path may run past the east or west edge.
"""

from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from typing import TypeVar

_Point = tuple[int, int]

POWER_COLOUR = "power"
"""The paint of those parts of a unit's symbol that take its power's colour."""


class Face(StrEnum):
    ROMAN = "Regular"
    ITALIC = "Italic"
    BOLD = "Bold"


FACE_TITLES = {Face.ITALIC: "Italic", Face.ROMAN: "Roman", Face.BOLD: "Bold"}


class Labels(StrEnum):
    """What is written in each province."""

    NAMES = "names"
    ABBREVIATIONS = "abbreviations"
    BOTH = "both"


LABEL_TITLES = {Labels.NAMES: "Names", Labels.ABBREVIATIONS: "Abbreviations", Labels.BOTH: "Both"}


class LandscapeKind(StrEnum):
    RIVER = "river"
    MOUNTAINS = "mountains"
    FOREST = "forest"
    MARSH = "marsh"


@dataclass(frozen=True)
class Landscape:
    """A river, or a stroke of mountains, forest or marsh. It is drawn only where it lies on land."""

    kind: LandscapeKind
    path: tuple[_Point, ...]
    """A river runs from its source to its mouth."""
    width: int
    """Of the brush, or of a river at its mouth. A tenth of a unit's width suits a river."""
    filled: bool = False
    """The path is an outline, and all that it encloses is covered too."""

    @cached_property
    def bounds(self) -> tuple[int, int, int, int]:
        (xs, ys), reach = zip(*self.path, strict=True), self.width // 2 + 1
        return min(xs) - reach, min(ys) - reach, max(xs) + reach, max(ys) + reach

    def __hash__(self) -> int:
        return hash((self.path[:2], self.path[-1:], self.width))  # Not the whole path, which may be long.


@dataclass(frozen=True, slots=True)
class Text:
    """Lettering, centred on a point or on a smooth curve through several."""

    words: str
    path: tuple[_Point, ...]
    size: int
    angle: int = 0
    """Degrees clockwise, for text at a point."""
    face: Face = Face.ITALIC
    spacing: int = 0
    """Room between letters, in hundredths of their size."""
    colour: str = "land_name"
    """One of the theme's colours by name, or `#rrggbb`."""


@dataclass(frozen=True, slots=True)
class Cartouche:
    """A framed title. The author is the map's own, and so is the title unless one is given."""

    at: _Point
    width: int
    subtitle: str = ""
    date: str = ""
    title: str = ""


@dataclass(frozen=True, slots=True)
class Legend:
    """A key to the powers, and to the symbols that the map uses."""

    at: _Point
    width: int
    columns: int = 2


@dataclass(frozen=True, slots=True)
class Compass:
    at: _Point
    width: int
    angle: int = 0
    """Where north is, in degrees clockwise from the top."""


@dataclass(frozen=True, slots=True)
class Flag:
    """A place where a power's flag is shown."""

    at: _Point
    width: int
    power: str


@dataclass(frozen=True, slots=True)
class Box:
    """The frame around an off-board province. See `edits.boxes`."""

    at: _Point
    width: int
    height: int
    rim: int
    """The width of the strip of scenery, just inside the edge, that parts the province from the map."""


Ornament = Cartouche | Legend | Compass | Flag | Box
Decoration = Landscape | Text | Ornament
_Moved = TypeVar("_Moved", bound=Decoration)


@dataclass(frozen=True, slots=True)
class Part:
    """Lines that are filled by the even-odd rule, then stroked. Paints are `#rrggbb` or `#aarrggbb`."""

    lines: tuple[tuple[_Point, ...], ...]
    fill: str = ""
    stroke: str = ""
    width: int = 0


@dataclass(frozen=True, slots=True)
class Symbol:
    """A unit's symbol or a flag. It is only outlines and paints, so it cannot hold a script."""

    name: str
    """What a kind of unit calls it; or for a flag, its power's id."""
    size: _Point
    parts: tuple[Part, ...]

    def __hash__(self) -> int:
        return hash((self.name, self.size, *(part.fill for part in self.parts[:8])))  # Not all its points.


@dataclass(frozen=True, slots=True)
class FontFile:
    """A TrueType or OpenType font that travels with the map."""

    name: str
    data: bytes = field(repr=False)


def points_of(thing: Decoration) -> tuple[_Point, ...]:
    return thing.path if isinstance(thing, Landscape | Text) else (thing.at,)


def moved(thing: _Moved, by: _Point) -> _Moved:
    points = tuple((x + by[0], y + by[1]) for x, y in points_of(thing))
    place = {"path": points} if isinstance(thing, Landscape | Text) else {"at": points[0]}
    return replace(thing, **place)


def kind_of(thing: Decoration) -> str:
    return thing.kind.value if isinstance(thing, Landscape) else type(thing).__name__.lower()
