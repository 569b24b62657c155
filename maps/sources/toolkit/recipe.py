"""What a map's TOML files say.

A place is written "longitude,latitude", and a course is places with spaces between. Widths and areas are in
units of the page.
"""

import tomllib
from fractions import Fraction
from pathlib import Path
from typing import Any

import msgspec

from marchland.board import BuildSites, Movement


class Table(msgspec.Struct, forbid_unknown_fields=True):
    pass


class Zone(Table):
    """A part of the world that is drawn larger or smaller, fading out around its edge."""

    at: str
    radius: float
    """In the projection's kilometres."""
    scale: float
    stiffness: float = 1
    """How firmly it holds that scale against its surroundings."""


class Page(Table):
    size: tuple[int, int]
    projection: str
    """A PROJ string."""
    frame: tuple[float, float, float, float]
    """The projection's left, bottom, right and top, in kilometres."""
    window: tuple[float, float, float, float]
    """West, south, east and north, in degrees: a little more than the page shows."""
    unit_size: int
    sea_stiffness: float
    """How well the sea keeps its shape in the warp, where the land's is 1."""
    zones: tuple[Zone, ...]
    wraps: bool = False


class Channel(Table):
    course: str
    width: float


class Liberty(Table):
    """An island that is drawn larger than life, or further from its neighbour."""

    at: str
    scale: float = 1
    shift: tuple[float, float] = (0, 0)


class Coast(Table):
    detail: float
    """The radius of the tightest bend that the shore keeps."""
    smallest_island: float
    lakes: tuple[str, ...] = ()
    channels: dict[str, Channel] = {}
    """Narrow water that must stay open."""
    islets: dict[str, Channel] = {}
    """Land too small or thin to see, which must be seen."""
    liberties: dict[str, Liberty] = {}
    omit: str = ""
    """A place on each island that is left out."""


class Transfer(Table):
    """Land that changes hands, where no border of today runs."""

    to: str
    out_of: str
    """Provinces, with spaces between."""
    within: str
    """A closed course. `~Name` between two places follows that river, with `_` for a space."""


class Entry(Table):
    """One province."""

    name: str
    regions: str = ""
    """`FRA` is a country, `FRA: Nord, Bretagne` some of its regions or groups; `;` comes between."""
    sea: str = ""
    """For a sea, a place in each of its parts."""
    waters: str = ""
    """For land, a place in each stretch of water that its outline takes in."""
    impassable: bool = False
    centre: str = ""
    owner: str | None = None
    unit: str = ""
    """The opening unit's letter, and its coast if it needs one: `F/SC`."""
    region: str | None = None
    canal: str = ""
    name_at: str = ""
    name_angle: int = 0
    unit_at: str = ""
    coasts: dict[str, str] = {}
    """Where a fleet stands on each named coast."""


class PowerEntry(Table):
    name: str
    adjective: str
    colour: str


class KindEntry(Table):
    name: str
    moves: Movement
    strength: Fraction
    support_range: int
    convoyable: bool


class TextEntry(Table):
    course: str
    """One place for straight text."""
    size: float
    spacing: int = 0
    colour: str = "mountain"


class OrnamentEntry(Table):
    at: tuple[int, int]
    """On the page."""
    width: int
    subtitle: str = ""
    date: str = ""
    columns: int = 2
    angle: int = 0


class Decorations(Table):
    rivers: tuple[str, ...] = ()
    """By Natural Earth's names, with ` + ` between those of one river's stretches."""
    ranges: tuple[str, ...] = ()
    forests: dict[str, str] = {}
    """Closed courses, by any name."""
    marshes: dict[str, str] = {}
    texts: dict[str, TextEntry] = {}
    """By their words."""
    cartouche: OrnamentEntry | None = None
    legend: OrnamentEntry | None = None
    compass: OrnamentEntry | None = None
    flags: dict[str, str] = {}
    """For each power, a drawing in `maps/sources/flags`."""
    unit_set: str = ""


class Edition(Table):
    """The same map, to be played by other rules."""

    title: str
    author: str
    notes: str
    rules: str
    subtitle: str
    """For its cartouche."""
    unit_set: str = ""


class Recipe(Table):
    title: str
    author: str
    notes: str
    page: Page
    coast: Coast
    powers: dict[str, PowerEntry]
    provinces: dict[str, Entry]
    sea_borders: dict[str, str]
    """Courses by any name. An end that meets no other border and no edge runs on to the nearest land."""
    mainlands: str
    """A place on each land mass that provinces share out. Other islands go with the water around them."""
    ice: str = ""
    """A place in each stretch of open water that is no province."""
    scenery_islands: str = ""
    """A place on each island that is no part of any province."""
    transfers: tuple[Transfer, ...] = ()
    straits: tuple[tuple[str, str], ...] = ()
    arrows: dict[str, str] = {}
    """`"SCO IRE"` and its course. No retreat crosses one."""
    aliases: dict[str, tuple[str, ...]] = {}
    kinds: dict[str, KindEntry] = {}
    """Beside armies and fleets."""
    rules: str = "standard"
    first_year: int = 1901
    victory: int | None = None
    builds: BuildSites = BuildSites.HOME
    settings: dict[str, dict[str, str]] = {}
    """For each power, what rule sets may ask of it."""
    decorations: Decorations = msgspec.field(default_factory=Decorations)
    editions: dict[str, Edition] = {}
    """By the name of the file that each is saved as."""


def read_recipe(folder: Path) -> Recipe:
    """`map.toml`, with each other TOML file in the folder as the table of its name."""
    files: dict[str, Any] = {
        path.stem: tomllib.loads(path.read_text(encoding="utf-8")) for path in sorted(folder.glob("*.toml"))
    }
    whole = files.pop("map") | files.pop("borders") | files
    return msgspec.convert(whole, Recipe, dec_hook=lambda kind, text: kind(text))
