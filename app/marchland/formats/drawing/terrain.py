"""Telling sea from land: by class or layer where the drawing says, and otherwise by colour."""

import math
from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean, median

import shapely
from shapely.geometry.base import BaseGeometry

from marchland.board import Terrain
from marchland.formats.drawing import words
from marchland.formats.drawing.colours import Colour, Swatch, is_blue
from marchland.formats.drawing.layers import Piece
from marchland.formats.drawing.regions import Region, classes, is_closed_ground

_INK = 70
_MUCH_WATER = 0.15
_SAME_COLOUR = 14
_SHADE_OF_SEA = 68


class Waters:
    """Knows what water looks like on one drawing."""

    def __init__(self, swatch: Swatch, colours: Mapping[Region, Colour]) -> None:
        self._swatch = swatch
        self._sea = {colour for region, colour in colours.items() if region.terrain is Terrain.SEA}
        land = {colour for region, colour in colours.items() if region.terrain is Terrain.LAND}
        self._land = {colour for colour in land if not _among(colour, self._sea)}

    def shows_water(self, area: BaseGeometry) -> bool:
        colour = self._swatch.colour(area)
        return _among(colour, self._sea) or (is_blue(colour) and not _among(colour, self._land))

    def shows_ink(self, area: BaseGeometry) -> bool:
        """Whether an area is as dark as a border line."""
        return max(self._swatch.colour(area)) < _INK

    def painted_within(self, area: BaseGeometry) -> BaseGeometry:
        """The water that the visible shapes paint in an area, if there is much."""
        water: BaseGeometry = shapely.Polygon()
        if fmean(_among(colour, self._sea) for colour in self._swatch.samples(area).tolist()) > _MUCH_WATER:
            for colour, painted in self._swatch.fills(area):
                if _among(colour, self._sea):
                    water = water.union(painted)
                elif _among(colour, self._land):
                    water = water.difference(painted)
        return water


def _among(colour: Colour, known: Iterable[Colour]) -> bool:
    return any(math.dist(colour, other) < _SAME_COLOUR for other in known)


def read_terrain(seen: Mapping[Region, BaseGeometry], swatch: Swatch) -> Waters:
    """Set each region's terrain, given the part of it that shows."""
    colours = {region: swatch.colour(area) for region, area in seen.items()}
    stated = {region: terrain for region in seen if (terrain := _stated(region.twin or region.pieces[0]))}
    rest = [region for region in seen if region not in stated]
    sea_colours = {colours[region] for region, terrain in stated.items() if terrain is Terrain.SEA}
    if sea_colours:
        seas = [r for r in rest if _among(colours[r], sea_colours)]
    else:
        seas = _sea_coloured(rest, colours) or [region for region in rest if _named_as_sea(region)]
    for region in seen:
        region.terrain = stated.get(region, Terrain.SEA if region in seas else Terrain.LAND)
    return Waters(swatch, colours)


def set_scenery_aside(seen: Mapping[Region, BaseGeometry], tolerance: float) -> None:
    """Mark the regions that are drawn but are no provinces."""
    lands = shapely.STRtree([shape for region, shape in seen.items() if region.terrain is Terrain.LAND])
    units_placed = fmean(bool(region.units or region.centre) for region in seen) > 0.85
    names_given = fmean(bool(region.keys) for region in seen) > 0.85
    for region, shape in seen.items():
        if words.words(f"{region.source_id} {region.name}") & words.IMPASSABLE:
            region.playable = False
        elif region.terrain is Terrain.IMPASSABLE:
            region.playable = bool(region.keys) and lands.query(shape, "dwithin", tolerance).size > 0
        elif region.pieces[0].layer.is_for_clicks:
            region.playable = bool(region.keys)
        elif units_placed and not (region.units or region.centre):
            region.playable = False
        elif names_given and not (region.keys or region.abbreviation or region.centre):
            region.playable = shape.area > median(other.area for other in seen.values()) / 4


def _stated(piece: Piece) -> Terrain | None:
    if is_closed_ground(piece):
        return Terrain.IMPASSABLE
    for hints in (classes(piece), piece.layer.words):
        if bool(hints & words.WATER) != bool(hints & words.LAND):
            return Terrain.SEA if hints & words.WATER else Terrain.LAND
    return None


def _named_as_sea(region: Region) -> bool:
    return bool(words.words(region.name) & words.SEA_NAMES)


def _sea_coloured(regions: Sequence[Region], colours: Mapping[Region, Colour]) -> list[Region]:
    """Seas are not always blue, nor is all blue sea: names, centres and size have a say too."""
    tints: dict[Colour, list[Region]] = {}
    for region in sorted(regions, key=lambda region: -region.shape.area):
        like = (tint for tint in tints if math.dist(tint, colours[region]) < _SAME_COLOUR)
        tints.setdefault(next(like, colours[region]), []).append(region)
    if len(tints) < 2 and len(regions) == len(colours):
        return []
    centres = fmean(bool(region.centre) for region in colours)
    typical = median(region.shape.area for region in colours)

    def wetness(tint: Colour) -> float:
        group = tints[tint]
        named = fmean(map(_named_as_sea, group))
        settled = fmean(bool(region.centre) for region in group)
        # A large group with no centre at all, on a map that has them, is no accident.
        empty = 0 if settled else 1 - (1 - centres) ** (len(group) / 4)
        large = median(region.shape.area for region in group) > typical
        return 1.3 * is_blue(tint) + 3 * named - 4 * settled + 0.7 * empty + 0.25 * large

    scores = {tint: wetness(tint) for tint in tints}
    wettest = max(scores, key=lambda tint: scores[tint] * len(tints[tint]) ** 0.25, default=None)
    if wettest is None or scores[wettest] < 0.8:
        return []
    # Seas may come in several shades, but a power's blue is seldom one of them.
    return [
        region
        for tint, group in tints.items()
        if scores[tint] >= 2 or (scores[tint] >= 0.8 and math.dist(tint, wettest) < _SHADE_OF_SEA)
        for region in group
    ]
