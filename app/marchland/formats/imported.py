"""What every kind of import is asked, and what it gives back."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from marchland.atlas.model import Map, Point, Projection
from marchland.world.survey import Wishes

_EACH_A_PROVINCE = Wishes(provinces=None)


class Source(StrEnum):
    SHAPES = "a drawing with shapes"
    LINES = "a line drawing"
    PICTURE = "a picture"
    VARIANT = "a variant's files"
    GEOJSON = "GeoJSON"


class Note(NamedTuple):
    """A place where the import had to guess."""

    message: str
    provinces: tuple[str, ...] = ()
    at: Point | None = None
    line: tuple[Point, ...] = ()
    """A line to show."""


@dataclass(frozen=True)
class ImportOptions:
    layers: tuple[str, ...] = ()
    """The names or ids of the layers that hold the provinces. With none, they are found."""
    tolerance: float | None = None
    """The widest gap to close, in the drawing's own units. With None, it is measured."""
    variant: str | None = None
    """Which of a jDip file's variants to take. With None, the first."""
    wishes: Wishes = _EACH_A_PROVINCE
    """What to make of GeoJSON."""
    projection: Projection | None = None


@dataclass(frozen=True)
class Imported:
    map: Map
    notes: tuple[Note, ...] = ()
    options: ImportOptions = ImportOptions()
    """As they were given or chosen."""
    layers: tuple[str, ...] = ()
    """Every layer that could be chosen."""
    kind: Source = Source.SHAPES
    variants: tuple[str, ...] = ()
    """Every variant that could be chosen."""
