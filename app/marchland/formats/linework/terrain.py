"""What the faces of a line drawing are, by its marks and names."""

import math
from collections.abc import Sequence

import numpy as np
import shapely
from shapely import Polygon

from marchland.atlas.shapes import on_grid
from marchland.board import Terrain
from marchland.formats.drawing import words
from marchland.formats.drawing.finding import Finder, middle
from marchland.formats.drawing.regions import Region
from marchland.formats.imported import Note
from marchland.formats.linework.strokes import borders_in
from marchland.formats.svgshapes import Drawing

# As parts of a typical province's width.
_ISLET = 0.6
_LAKE = 0.75

_NEARLY_ALL = 0.8
_MANY = 20
"""With fewer faces, a nameless one is likelier to be meant than to be a lake."""
_FEWEST_SEAS = 3


def read_terrain(drawing: Drawing, regions: Sequence[Region], grid: int) -> bool:
    """Marks in a layer of seas, or of impassable ground, say so, or else names. True if seas are marked."""
    finder, marked = Finder(regions), dict[Region, Terrain]()
    for group in (node for node in drawing.root.walk() if node.tag == "g"):
        said = words.node_words(group)
        terrain = Terrain.IMPASSABLE if said & words.IMPASSABLE else Terrain.SEA
        if said & (words.IMPASSABLE | words.WATER) and not said & words.LAND:
            marks = (middle(node, grid) for node in group.walk() if node.is_shape and not borders_in(node))
            marked |= {region: terrain for place in marks if place and (region := finder.at(place))}
    has_marks, page = Terrain.SEA in marked.values(), shapely.box(0, 0, *np.multiply(drawing.size, grid))
    in_capitals = _in_capitals(regions)
    for region in regions:
        sounds_wet = region in in_capitals or words.words(region.name) & words.SEA_NAMES
        by_name = not has_marks and not region.centre and sounds_wet
        region.terrain = marked.get(region, Terrain.SEA if by_name else Terrain.LAND)
        if region.name or region.abbreviation or region.centre or region in marked:
            continue
        if region.shape.boundary.intersection(page.boundary.buffer(1)).length > 0.95 * page.length:
            # What lies round everything is the margin outside a frame, or else the sea round an island.
            region.terrain = Terrain.SEA
            holes = shapely.MultiPolygon([Polygon(ring) for ring in shapely.get_rings(region.shape)[1:]])
            if holes.area > 0.97 * holes.envelope.area:
                region.terrain, region.playable = Terrain.LAND, False
    return has_marks


def _in_capitals(regions: Sequence[Region]) -> set[Region]:
    """By custom a sea is `NTH` and land is `Par`. That is believed if none in capitals has a centre."""
    short = [region for region in regions if region.abbreviation]
    capitals = {region for region in short if region.abbreviation.isupper()}
    is_custom = _FEWEST_SEAS <= len(capitals) <= len(short) - _FEWEST_SEAS
    return capitals if is_custom and not any(region.centre for region in capitals) else set()


def set_scenery_aside(regions: Sequence[Region], typical: float) -> list[Note]:
    """Where most provinces have names, a small face with no name and no centre is an islet or a lake."""
    bare = [region for region in regions if not (region.name or region.abbreviation or region.centre)]
    if 3 * len(bare) > len(regions):
        return []
    lands, seas = (
        shapely.STRtree([region.shape for region in regions if (region.terrain is Terrain.SEA) == wet])
        for wet in (False, True)
    )
    has_lakes = len(regions) >= _MANY and len(bare) < (1 - _NEARLY_ALL) * len(regions)
    notes = []
    for region in (region for region in bare if region.playable and region.terrain is Terrain.LAND):
        width = math.sqrt(region.shape.area) / typical
        if len(lands.query(region.shape, "intersects")) == 1:
            region.playable = width >= _ISLET
        elif has_lakes and width < _LAKE and not seas.query(region.shape, "intersects").size:
            region.playable, region.terrain = False, Terrain.SEA
            at = on_grid(region.shape.point_on_surface())
            notes.append(Note("This has no name, so it is taken for a lake.", at=at))
    return notes
