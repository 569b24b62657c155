"""The map as an immutable value: its arcs, provinces and crossings.

Every coordinate is a whole number of grid steps from the page's top left, with y downwards.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from typing import Any, NamedTuple, Self
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import ArrayLike, NDArray

from marchland.board import Province, Setup, Terrain
from marchland.mapmodel.decorations import Decoration, FontFile, Labels, Symbol

Point = tuple[int, int]
Points = NDArray[np.int32]


class Cover(StrEnum):
    OWN = ""
    """What the province's terrain says."""
    WATER = "water"
    LAND = "land"
    OFF_PAGE = "off"


class Ground(NamedTuple):
    """What lies on one side of an arc.

    `Ground("DEN", Cover.WATER)` is water inside Denmark's outline, and `Ground("AEG", Cover.LAND)` an
    islet inside the Aegean's. Cover changes the picture alone; links come from outlines.
    """

    province: str
    cover: Cover = Cover.OWN


SCENERY = Ground("", Cover.LAND)
LAKE = Ground("", Cover.WATER)
OFF_PAGE = Ground("", Cover.OFF_PAGE)


@dataclass(frozen=True)
class Arc:
    """A line from junction to junction, or a ring, between two different grounds.

    Left and right are as shapely has them: the left ground's outer rings have a positive signed area.
    Make arcs with `Arc.between`, which gives the same line the same form however it was drawn.
    """

    packed: bytes = field(repr=False)
    left: Ground
    right: Ground

    @staticmethod
    def between(points: ArrayLike, left: Ground, right: Ground) -> "Arc":
        line = np.asarray(points, dtype=np.int32)
        if right < left:
            line, left, right = line[::-1], right, left
        return Arc(line.tobytes(), left, right)

    @cached_property
    def points(self) -> Points:
        return np.frombuffer(self.packed, dtype=np.int32).reshape(-1, 2)

    @cached_property
    def ends(self) -> tuple[Point, Point]:
        (x0, y0), (x1, y1) = self.points[0].tolist(), self.points[-1].tolist()
        return (x0, y0), (x1, y1)

    @cached_property
    def bounds(self) -> tuple[int, int, int, int]:
        (x0, y0), (x1, y1) = self.points.min(axis=0).tolist(), self.points.max(axis=0).tolist()
        return x0, y0, x1, y1

    @cached_property
    def length(self) -> float:
        return float(np.hypot(*np.diff(self.points, axis=0).T).sum())

    @property
    def is_frame(self) -> bool:
        """Whether it runs along the edge of the page."""
        return OFF_PAGE in (self.left, self.right)

    def beyond(self, ground: Ground) -> Ground:
        """What lies across the arc from one of its sides."""
        return self.right if self.left == ground else self.left

    def __hash__(self) -> int:
        return hash(self.packed)


@dataclass(frozen=True, slots=True)
class Canal:
    """Joins the province's coasts that are nearest to the two ends of its path."""

    province: str
    path: tuple[Point, ...]


@dataclass(frozen=True, slots=True)
class Strait:
    """Water along the border of two land provinces. It is shore to both, and armies still cross."""

    first: str
    second: str


@dataclass(frozen=True, slots=True)
class Arrow:
    """A link between two locations that need not touch."""

    start: str
    end: str
    path: tuple[Point, ...]
    """A smooth curve runs through these. On a wrapping map x may run past the page's edge."""
    armies: bool = True
    fleets: bool = True
    one_way: bool = False
    retreats: bool = True
    stubs: bool = False
    """It is drawn as a labelled stub at each end, and not all the way."""


@dataclass(frozen=True, slots=True)
class Barrier:
    """Closes the border between two provinces, or for fleets between named coasts."""

    first: str
    second: str
    armies: bool = True
    fleets: bool = True


@dataclass(frozen=True, slots=True)
class Layout:
    """Where an author has put a province's parts. What is not given is placed automatically."""

    name: Point | None = None
    name_angle: int = 0
    """Degrees clockwise; used with `name`."""
    unit: Point | None = None
    centre: Point | None = None
    coast_names: tuple[tuple[str, Point], ...] = ()
    """Each name goes to the coast nearest its point."""
    coast_units: tuple[tuple[str, Point], ...] = ()
    """Where a fleet stands on each named coast."""

    def moved(self, move: Callable[[Point], Point]) -> Self:
        return replace(
            self,
            name=self.name and move(self.name),
            unit=self.unit and move(self.unit),
            centre=self.centre and move(self.centre),
            coast_names=tuple((coast, move(at)) for coast, at in self.coast_names),
            coast_units=tuple((coast, move(at)) for coast, at in self.coast_units),
        )


@dataclass(frozen=True, slots=True)
class Artwork:
    """A picture that lies under the map, kept as it came."""

    name: str
    data: bytes = field(repr=False)
    media_type: str
    """`image/svg+xml`, `image/png` or `image/jpeg`."""
    box: tuple[int, int, int, int]
    """x, y, width and height."""
    opacity: float = 1.0
    visible: bool = True
    reference: bool = False
    """Something to trace: shown in the editor alone."""
    above: bool = False
    """It lies over borders and names, as an illustration does."""


@dataclass(frozen=True, slots=True)
class Look:
    theme: str = "atlas"
    colours: Mapping[str, str] = field(default_factory=dict)
    """Changes to the theme's palette."""
    unit_size: int | None = None
    """The width of a unit, which sets the size of names and lines too. None suits it to the provinces."""
    unit_set: str = ""
    """The period of the units' symbols: a folder in `resources/units`."""
    labels: Labels = Labels.NAMES
    font: str = ""
    """An installed family, in place of the bundled one. The map's own `font` comes before both."""
    name_size: int = 100
    """In per cent of the size that suits the units."""
    hide_arrows: bool = False
    """Draw only the arrows of the province under the pointer, on a map that has too many to read."""


class Projection(StrEnum):
    CONIC = "conic"
    AZIMUTHAL = "azimuthal"
    MILLER = "miller"
    MERCATOR = "mercator"
    EQUIRECTANGULAR = "equirectangular"


@dataclass(frozen=True, slots=True)
class Georeference:
    """Where the page lies on the Earth."""

    projection: Projection
    centre: tuple[float, float]
    """The projection's own longitude and latitude."""
    origin: Point
    """Where that place is on the page."""
    scale: float
    """Grid steps to one of the projection's kilometres."""


@dataclass(frozen=True, slots=True)
class ImportedProvince:
    """A province as it was imported. Naming it changes its id, so it is found again by its place."""

    name: str
    inside: Point
    area: int
    terrain: Terrain


@dataclass(frozen=True, slots=True)
class ImportGuess:
    """A place where the importer had to guess. It is a warning until it is dismissed or edited away."""

    message: str
    provinces: tuple[ImportedProvince, ...] = ()
    at: Point | None = None
    line: tuple[Point, ...] = ()
    """A line to highlight."""
    until_named: bool = False
    """Whether it is about the provinces' names, so that renaming them settles it."""


@dataclass(frozen=True)
class Map:
    """An immutable map. Its arcs divide the page with no gap and no overlap."""

    size: Point
    arcs: frozenset[Arc]
    provinces: Mapping[str, Province]
    """As the author states them: land is LAND, and COAST, `coasts` and `canal` are left to derivation."""
    setup: Setup = field(default_factory=Setup)
    grid: int = 10
    """Grid steps to one unit of the page."""
    wraps: bool = False
    canals: tuple[Canal, ...] = ()
    straits: tuple[Strait, ...] = ()
    arrows: tuple[Arrow, ...] = ()
    barriers: tuple[Barrier, ...] = ()
    layouts: Mapping[str, Layout] = field(default_factory=dict)
    artwork: tuple[Artwork, ...] = ()
    look: Look = field(default_factory=Look)
    georeference: Georeference | None = None
    import_guesses: tuple[ImportGuess, ...] = ()
    decorations: tuple[Decoration, ...] = ()
    symbols: tuple[Symbol, ...] = ()
    """The author's own symbols for units. Each replaces the bundled one of its name."""
    flags: tuple[Symbol, ...] = ()
    font: FontFile | None = None
    locked: frozenset[str] = frozenset()
    """The provinces whose centre, home and opening unit the search for balance leaves alone."""

    def __post_init__(self) -> None:
        # Caches are keyed on `arcs`. Finding an equal set there compares every arc; the same set is free.
        twin = _arc_sets.setdefault(hash(self.arcs), self.arcs)
        if twin is not self.arcs and twin == self.arcs:
            object.__setattr__(self, "arcs", twin)

    @property
    def drawn_arrows(self) -> tuple[Arrow, ...]:
        """The arrows that are always drawn, and not only when their province is pointed at."""
        return () if self.look.hide_arrows else self.arrows

    @property
    def wrap_width(self) -> int:
        """The width after which the page repeats, or 0 if it does not."""
        return self.size[0] if self.wraps else 0

    @property
    def shifts(self) -> tuple[int, ...]:
        """How far east to move each copy of a thing that may hang over the seam. The first is 0."""
        return (0, -self.size[0], self.size[0]) if self.wraps else (0,)


def with_look(map: Map, **changes: Any) -> Map:
    return replace(map, look=replace(map.look, **changes))


_arc_sets: WeakValueDictionary[int, frozenset[Arc]] = WeakValueDictionary()
