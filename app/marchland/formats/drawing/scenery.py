"""The regions that are drawn but are no provinces: islands, lakes and the land beyond the board."""

import math
from collections.abc import Callable, Mapping
from statistics import fmean, median

import shapely
from shapely.geometry.base import BaseGeometry

from marchland.atlas.shapes import on_grid
from marchland.board import Terrain
from marchland.formats.drawing import words
from marchland.formats.drawing.colours import among
from marchland.formats.drawing.regions import Region
from marchland.formats.imported import Note

_NEARLY_ALL = 0.85
_MANY = 20
"""With fewer regions, a small one is likelier to be meant than to be a detail of the coast."""
_KINDS = words.WATER | {"island", "islands", "islet", "islets"}
"""An id such as `island3` says what a shape is, and does not name it."""


def set_scenery_aside(seen: Mapping[Region, BaseGeometry], tolerance: float) -> list[Note]:
    """Mark the regions that are no provinces, with a note for each sizeable one that was a guess."""
    regions, typical = list(seen), median(shape.area for shape in seen.values())
    tree = shapely.STRtree(list(seen.values()))

    def beside(region: Region, terrain: Terrain) -> list[Region]:
        near = (regions[i] for i in tree.query(seen[region], "dwithin", tolerance))
        return [other for other in near if other is not region and other.terrain is terrain]

    def nearly_all(have: Callable[[Region], bool]) -> bool:
        weights = [min(1, math.sqrt(shape.area / typical)) for shape in seen.values()]
        return fmean([have(region) for region in regions], weights) > _NEARLY_ALL

    lettered = nearly_all(_is_marked)

    def is_named(region: Region) -> bool:
        is_kind = lettered and bool(words.words(region.source_id) & _KINDS)
        return _is_marked(region) or (bool(region.source_id) and not is_kind)

    units_placed = fmean(bool(region.units or region.centre) for region in seen) > _NEARLY_ALL
    names_given, guesses = nearly_all(is_named), []
    colours = {region.colour for region in regions if is_named(region)}
    for region, shape in seen.items():
        if words.words(f"{region.source_id} {region.name}") & words.IMPASSABLE:
            region.playable = False
        elif region.terrain is Terrain.IMPASSABLE:
            region.playable = bool(region.keys and beside(region, Terrain.LAND))
        elif region.pieces[0].layer.is_for_clicks:
            region.playable = bool(region.keys)
        elif units_placed and not (region.units or region.centre):
            region.playable = False
        elif not is_named(region):
            fellows = beside(region, region.terrain)
            if names_given:
                # A name may have been forgotten, but not on an island, a lake, or ground of its own colour.
                usual = among(region.colour, colours) or 2 * len(colours) > len(regions)
                joined = any(map(is_named, fellows)) or len(regions) < _MANY
                region.playable = shape.area > typical / 4 and joined and usual
            elif not fellows and len(regions) >= _MANY:
                region.playable = shape.area > typical / (2 if region.terrain is Terrain.SEA else 8)
            if not region.playable and shape.area > typical / 4:
                guesses.append(region)
    return [_note(region, seen[region]) for region in guesses]


def _is_marked(region: Region) -> bool:
    return bool(region.name or region.abbreviation or region.centre)


def _note(region: Region, shape: BaseGeometry) -> Note:
    what, kind = ("Water", "a lake") if region.terrain is Terrain.SEA else ("Land", "scenery")
    message = f"{what} with no name is taken for {kind}, and is no province."
    return Note(message, at=on_grid(shape.point_on_surface()))
