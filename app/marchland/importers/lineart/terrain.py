"""Deciding the terrain of a line drawing's faces, from its markers and names."""

import math
from collections.abc import Sequence

import numpy as np
import shapely
from shapely import Polygon

from marchland.board import Terrain
from marchland.formats.svg.shapes import Drawing
from marchland.importers.lineart.lines import borders_in
from marchland.importers.result import Note
from marchland.importers.svg import naming
from marchland.importers.svg.colours import ColourSampler, is_blue
from marchland.importers.svg.regions import Region, RegionIndex, centre_of
from marchland.mapmodel.shapes import on_grid

# As fractions of a typical province's width.
_ISLET = 0.6
_LAKE = 0.75

_NEARLY_ALL = 0.8
_MANY = 20
"""With fewer faces than this, an unnamed one is more likely a province than a lake."""
_MIN_SEAS = 3


def read_terrain(drawing: Drawing, regions: Sequence[Region], sampler: ColourSampler, grid: int) -> bool:
    """Set terrain from markers, blue paint or names. Returns whether seas are marked or painted."""
    index, marked = RegionIndex(regions), dict[Region, Terrain]()
    for group in (node for node in drawing.root.walk() if node.tag == "g"):
        keywords = naming.node_words(group)
        terrain = Terrain.IMPASSABLE if keywords & naming.IMPASSABLE else Terrain.SEA
        if keywords & (naming.IMPASSABLE | naming.WATER) and not keywords & naming.LAND:
            marks = (centre_of(node, grid) for node in group.walk() if node.is_shape and not borders_in(node))
            marked |= {region: terrain for place in marks if place and (region := index.at(place))}
    blue = [region for region in regions if is_blue(sampler.colour(region.shape))]
    if Terrain.SEA not in marked.values() and len(blue) < len(regions) and not any(r.centre for r in blue):
        marked = dict.fromkeys(blue, Terrain.SEA) | marked
    has_marks, page = Terrain.SEA in marked.values(), shapely.box(0, 0, *np.multiply(drawing.size, grid))
    in_capitals = _in_capitals(regions)
    for region in regions:
        has_sea_name = region in in_capitals or naming.words(region.name) & naming.SEA_NAMES
        by_name = not has_marks and not region.centre and has_sea_name
        region.terrain = marked.get(region, Terrain.SEA if by_name else Terrain.LAND)
        if region.is_named or region.centre or region in marked:
            continue
        if region.shape.boundary.intersection(page.boundary.buffer(1)).length > 0.95 * page.length:
            # A face that surrounds everything is the margin outside a frame, or the sea around an island.
            region.terrain = Terrain.SEA
            holes = shapely.MultiPolygon([Polygon(ring) for ring in shapely.get_rings(region.shape)[1:]])
            if holes.area > 0.97 * holes.envelope.area:
                region.terrain, region.is_province = Terrain.LAND, False
    return has_marks


def _in_capitals(regions: Sequence[Region]) -> set[Region]:
    """Return the regions written like `NTH`, not `Par`, which by custom are seas, unless one has a centre."""
    short = [region for region in regions if region.abbreviation]
    capitals = {region for region in short if region.abbreviation.isupper()}
    is_custom = _MIN_SEAS <= len(capitals) <= len(short) - _MIN_SEAS
    return capitals if is_custom and not any(region.centre for region in capitals) else set()


def mark_scenery(regions: Sequence[Region], typical: float) -> list[Note]:
    """If most faces have names, mark each small one with no name or centre as an islet or a lake."""
    unnamed = [region for region in regions if not (region.is_named or region.centre)]
    if 3 * len(unnamed) > len(regions):
        return []
    lands, seas = (
        shapely.STRtree([region.shape for region in regions if (region.terrain is Terrain.SEA) == wet])
        for wet in (False, True)
    )
    has_lakes = len(regions) >= _MANY and len(unnamed) < (1 - _NEARLY_ALL) * len(regions)
    notes = []
    for region in (region for region in unnamed if region.is_province and region.terrain is Terrain.LAND):
        width = math.sqrt(region.shape.area) / typical
        if len(lands.query(region.shape, "intersects")) == 1:
            region.is_province = width >= _ISLET
        elif has_lakes and width < _LAKE and not seas.query(region.shape, "intersects").size:
            region.is_province, region.terrain = False, Terrain.SEA
            at = on_grid(region.shape.point_on_surface())
            notes.append(Note("This area has no name, so it became a lake.", at=at))
    return notes
