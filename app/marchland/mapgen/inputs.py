"""The generator's inputs: the geography of a page, and the author's options."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import shapely
from shapely import Polygon
from shapely.geometry.base import BaseGeometry

from marchland.mapmodel.model import Georeference, Point

Progress = Callable[[float, str], object]
"""A callback that gets the fraction done and the name of the next step. It may raise to cancel."""

MAX_PROVINCES = 400
MAX_POWERS = 12
_PAGE_AREA = 1600 * 1300
_MAX_ASPECT_RATIO = 6


def no_progress(done: float, doing: str) -> None:
    """A `Progress` that reports nothing."""


class Region(NamedTuple):
    """A named area of land or water, in page units."""

    shape: BaseGeometry
    name: str = ""
    group: str = ""
    country: str = ""


class City(NamedTuple):
    at: shapely.Point
    name: str
    people: int
    fame: float
    """How well known it is, from 0 to about 1."""


@dataclass(frozen=True)
class Geography:
    """The land, water and names that a map is generated from: real, imported or random."""

    title: str
    size: Point
    """In page units, as are all the shapes."""
    land: BaseGeometry
    regions: tuple[Region, ...] = ()
    """If there are none, borders and names are invented."""
    waters: tuple[Region, ...] = ()
    lakes: BaseGeometry = field(default_factory=Polygon)
    straits: BaseGeometry = field(default_factory=Polygon)
    """Lines along narrow water that must stay open."""
    scenery: BaseGeometry = field(default_factory=Polygon)
    """The part of the land that is not played on."""
    rivers: tuple[Region, ...] = ()
    """Lines, the most prominent first. So are the `ranges` of mountains."""
    ranges: tuple[Region, ...] = ()
    areas: tuple[Region, ...] = ()
    """Islands, peninsulas and other lands that have a name but no government."""
    cities: tuple[City, ...] = ()
    partial: frozenset[str] = frozenset()
    """Countries and waters that lie mostly off the page, so that nothing here is their north or south."""
    abroad: frozenset[str] = frozenset()
    """Countries outside the continent that the map is of."""
    in_play: frozenset[str] | None = None
    """The countries that are not scenery, unless that is all of them."""
    georeference: Georeference | None = None
    wraps: bool = False
    credit: str = ""
    notes: tuple[str, ...] = ()
    """What was left out of the source, or done differently from what was asked."""


class GeneratorOptions(NamedTuple):
    """What the author asks of the generator."""

    provinces: int | None = 56
    """About how many land provinces to make. None makes one for each region."""
    powers: int | None = None
    """How many powers to place. None chooses a number that suits the map."""
    seed: int = 1
    power_names: tuple[str, ...] = ()
    """Each of these powers starts in the country, region or city of its name, if there is one."""
    crossings: bool = True
    """Whether narrow straits get arrows."""
    landscape: bool = True
    """Whether real rivers and ranges are shown."""


def page_size(width: float, height: float) -> Point:
    """Return a page of about the standard map's area, with this aspect ratio or the nearest allowed."""
    ratio = min(max(width / height, 1 / _MAX_ASPECT_RATIO), _MAX_ASPECT_RATIO)
    return round(math.sqrt(_PAGE_AREA * ratio)), round(math.sqrt(_PAGE_AREA / ratio))
