"""The parts of a map that any drawing gives in the same way, whether it has shapes or lines."""

import math
from collections.abc import Sequence
from pathlib import PurePath

import shapely
from lxml import etree

from marchland.atlas.borders import borders_of
from marchland.atlas.model import Artwork, Layout, Map, Point
from marchland.atlas.shapes import outline, unit_size
from marchland.atlas.validate import MAX_PAGE_STEPS
from marchland.board import Province, Terrain
from marchland.errors import MarchlandError
from marchland.formats.drawing import tidy, words
from marchland.formats.drawing.artwork import picture
from marchland.formats.drawing.regions import Region
from marchland.formats.imported import Note
from marchland.formats.svgshapes import Drawing, Node

_LEAST_STEPS = 7000
"""Along the page's longer side, so that rounding to the grid never shows."""
_CLEARANCE = 1.0
"""In unit widths: a unit that stands nearer to a centre than this crowds or covers it."""


def page_of(drawing: Drawing) -> tuple[int, Point]:
    longer = max(drawing.size)
    if not _LEAST_STEPS / MAX_PAGE_STEPS < longer < MAX_PAGE_STEPS or min(drawing.size) < longer / 1000:
        raise MarchlandError(
            f"{drawing.source}: a page of {drawing.size[0]:g} by {drawing.size[1]:g} cannot hold a map"
        )
    grid = 10 ** max(0, math.ceil(math.log10(_LEAST_STEPS / longer)))
    return grid, (round(drawing.size[0] * grid), round(drawing.size[1] * grid))


def title_of(drawing: Drawing) -> str:
    title = " ".join((drawing.root.element.findtext("{*}title") or "").split())
    meant = title and not words.words(title) <= words.BACKDROP | {"artboard", "untitled", "page"}
    path = PurePath(drawing.source)
    return title if meant else (path.stem.lower() == "map" and path.parent.name) or path.stem


def facts_of(region: Region) -> Province:
    centre = bool(region.centre) and region.terrain is not Terrain.IMPASSABLE
    return Province(region.id, region.name, region.terrain, supply_centre=centre)


def layout_of(map: Map, region: Region) -> Layout:
    """The drawing's places, where they are inside the province and a unit does not cover the centre.

    Names are placed anew: lettered at another size, they would run into each other where they stood.
    """
    shape = outline(map, region.id)
    unit, centre = (
        point if point and shapely.contains_xy(shape, *point) else None
        for point in (region.units.get(""), region.centre)
    )
    if unit and centre and math.dist(unit, centre) < _CLEARANCE * unit_size(map):
        unit = None
    return Layout(unit=unit, centre=centre)


def corner_notes(map: Map, corners: Sequence[tidy.Corner]) -> list[Note]:
    notes = {}
    for left, right, point in corners:
        pair = left.province, right.province
        if (
            set(pair) <= map.provinces.keys()
            and pair[0] != pair[1]
            and pair[1] not in borders_of(map, pair[0])
        ):
            first, second = (map.provinces[id].name for id in pair)
            notes[pair] = Note(f"{first} and {second} barely touch, so they have no border.", pair, point)
    return list(notes.values())


def artwork_of(drawing: Drawing, redrawn: Sequence[Node], size: Point) -> Artwork:
    data = etree.tostring(picture(drawing, {node.element for node in redrawn}), encoding="utf-8")
    return Artwork(PurePath(drawing.source).name, data, "image/svg+xml", (0, 0, *size))
