"""What a map is made from, whatever its source, and what the author asks of it."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from shapely import Polygon
from shapely.geometry.base import BaseGeometry

from marchland.atlas.model import Georeference, Point

Progress = Callable[[float, str], object]
"""Told the part of the work that is done and what comes next. It may raise to cancel."""

MOST_PROVINCES = 400
MOST_POWERS = 12
_PAGE_AREA = 1600 * 1300
_MOST_OBLONG = 6


class Region(NamedTuple):
    """A named piece of land or water, in units of the page."""

    shape: BaseGeometry
    name: str = ""
    group: str = ""
    country: str = ""


@dataclass(frozen=True)
class Survey:
    title: str
    size: Point
    """In units of the page, as are the shapes."""
    land: BaseGeometry
    regions: tuple[Region, ...] = ()
    """With none, borders and names are invented."""
    waters: tuple[Region, ...] = ()
    lakes: BaseGeometry = field(default_factory=Polygon)
    straits: BaseGeometry = field(default_factory=Polygon)
    """Lines along narrow water that must stay open."""
    scenery: BaseGeometry = field(default_factory=Polygon)
    """The part of the land that is not played on."""
    rivers: tuple[Region, ...] = ()
    """Lines, after which the parts of a vast region are named."""
    fringes: frozenset[str] = frozenset()
    """Countries of which too little is on the page for a province to bear the name."""
    georeference: Georeference | None = None
    wraps: bool = False
    credit: str = ""


class Wishes(NamedTuple):
    provinces: int | None = 56
    """About how many on land. With None, one for each region."""
    powers: int | None = None
    """With None, as many as suit the map."""
    seed: int = 1


def page_for(width: float, height: float) -> Point:
    """A page of that shape, unless it is a mere strip, and about as large as the standard map."""
    ratio = min(max(width / height, 1 / _MOST_OBLONG), _MOST_OBLONG)
    return round(math.sqrt(_PAGE_AREA * ratio)), round(math.sqrt(_PAGE_AREA / ratio))
