"""What the faces of a line drawing are, by its marks and names."""

from collections.abc import Sequence

import numpy as np
import shapely
from shapely import Polygon

from marchland.board import Terrain
from marchland.formats.drawing import words
from marchland.formats.drawing.markers import Finder, middle
from marchland.formats.drawing.regions import Region
from marchland.formats.imported import Note
from marchland.formats.linework.strokes import borders_in
from marchland.formats.svgshapes import Drawing

_ISLET = 0.6
"""As a part of a typical province's width."""


def read_terrain(drawing: Drawing, regions: Sequence[Region], grid: int) -> list[Note]:
    """Marks or names in a layer of seas, or of impassable ground, say so. Failing that, a sea's name does."""
    finder, marked = Finder(regions), dict[Region, Terrain]()
    for group in (node for node in drawing.root.walk() if node.tag == "g"):
        said = words.node_words(group)
        terrain = Terrain.IMPASSABLE if said & words.IMPASSABLE else Terrain.SEA
        if said & (words.IMPASSABLE | words.WATER) and not said & words.LAND:
            marks = (middle(node, grid) for node in group.walk() if node.is_shape and not borders_in(node))
            marked |= {region: terrain for place in marks if place and (region := finder.at(place))}
    has_marks, page = Terrain.SEA in marked.values(), shapely.box(0, 0, *np.multiply(drawing.size, grid))
    for region in regions:
        by_name = not has_marks and not region.centre and words.words(region.name) & words.SEA_NAMES
        region.terrain = marked.get(region, Terrain.SEA if by_name else Terrain.LAND)
        if region.name or region.abbreviation or region.centre or region in marked:
            continue
        if region.shape.boundary.intersection(page.boundary.buffer(1)).length > 0.95 * page.length:
            # What lies round everything is the margin outside a frame, or else the sea round an island.
            region.terrain = Terrain.SEA
            holes = shapely.MultiPolygon([Polygon(ring) for ring in shapely.get_rings(region.shape)[1:]])
            if holes.area > 0.97 * holes.envelope.area:
                region.terrain, region.playable = Terrain.LAND, False
    if has_marks:
        return []
    return [Note("The drawing does not mark its seas, so only those with a sea's name are sea.")]


def set_islets_aside(regions: Sequence[Region], typical: float) -> None:
    """Where most provinces have names, a small island with no name and no centre is scenery."""
    bare = [region for region in regions if not (region.name or region.abbreviation or region.centre)]
    if 3 * len(bare) > len(regions):
        return
    lands = shapely.STRtree([region.shape for region in regions if region.terrain is not Terrain.SEA])
    for region in bare:
        is_small = region.terrain is Terrain.LAND and region.shape.area < (_ISLET * typical) ** 2
        if is_small and len(lands.query(region.shape, "intersects")) == 1:
            region.playable = False
