"""The parts of a map that are made in the same way from shapes and from line drawings."""

import math
from collections.abc import Iterable
from dataclasses import replace
from pathlib import PurePath

import shapely

from marchland.board import Province, Terrain
from marchland.errors import MarchlandError
from marchland.formats.svg.shapes import Drawing
from marchland.importers.svg.regions import Region
from marchland.importers.titles import is_meant
from marchland.mapmodel.model import Layout, Map, Point
from marchland.mapmodel.shapes import outline, unit_size
from marchland.mapmodel.validate import MAX_PAGE_STEPS

_MIN_STEPS = 7000
"""Along the page's longer side, so that rounding to the grid is never visible."""
_CLEARANCE = 1.0
"""In unit widths. A unit that is closer than this to a centre would cover it."""


def page_of(drawing: Drawing) -> tuple[int, Point]:
    """Return the grid steps per drawing unit, and the page's size in steps."""
    longer = max(drawing.size)
    if not _MIN_STEPS / MAX_PAGE_STEPS < longer < MAX_PAGE_STEPS or min(drawing.size) < longer / 1000:
        raise MarchlandError(
            f"{drawing.source}: a page of {drawing.size[0]:g} by {drawing.size[1]:g} cannot hold a map"
        )
    grid = 10 ** max(0, math.ceil(math.log10(_MIN_STEPS / longer)))
    return grid, (round(drawing.size[0] * grid), round(drawing.size[1] * grid))


def title_of(drawing: Drawing) -> str:
    """Return the title in the drawing or its metadata, or else the file's name."""
    root = drawing.root.element
    stated = (root.findtext(path) or "" for path in ("{*}title", "{*}metadata//{*}Work/{*}title"))
    return next(
        (" ".join(title.split()) for title in stated if is_meant(title)), PurePath(drawing.source).stem
    )


def province_for(region: Region) -> Province:
    centre = bool(region.centre) and region.terrain is not Terrain.IMPASSABLE
    return Province(region.id, region.name, region.terrain, supply_centre=centre)


def with_layouts(map: Map, regions: Iterable[Region]) -> Map:
    layouts = {region.id: _layout_of(map, region) for region in regions if region.id in map.provinces}
    return replace(map, layouts={id: layout for id, layout in layouts.items() if layout != Layout()})


def _layout_of(map: Map, region: Region) -> Layout:
    """Return the drawing's unit and centre positions, if they are inside the province and do not overlap.

    Name positions are not kept, since names in another font size would run into each other.
    """
    shape = outline(map, region.id)
    unit, centre = (
        point if point and shapely.contains_xy(shape, *point) else None
        for point in (region.units.get(""), region.centre)
    )
    if unit and centre and math.dist(unit, centre) < _CLEARANCE * unit_size(map):
        unit = None
    return Layout(unit=unit, centre=centre)
