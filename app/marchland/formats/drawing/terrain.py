"""Telling sea from land: by class or layer where the drawing says, and otherwise by colour."""

import math
from collections.abc import Mapping, Sequence
from statistics import fmean, median

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from marchland.board import Terrain
from marchland.formats.drawing import words
from marchland.formats.drawing.colours import SAME_COLOUR, Colour, Swatch, among, is_blue
from marchland.formats.drawing.layers import Piece
from marchland.formats.drawing.regions import Region, classes, is_closed_ground

_INK = 70
"""Of 255: the brightest channel of a border line."""
_MUCH_WATER = 0.15
"""As a part of a province's area."""
_LIKELY, _SURE = 0.8, 2
"""Of `wetness`. Being blue is likely, and having the names of seas is sure."""
_SHADE_OF_SEA = 68
"""A distance between colours."""


class Waters:
    """Knows what water looks like on one drawing."""

    def __init__(self, swatch: Swatch, colours: Mapping[Region, Colour]) -> None:
        self._swatch = swatch
        self._sea = {colour for region, colour in colours.items() if region.terrain is Terrain.SEA}
        land = {colour for region, colour in colours.items() if region.terrain is Terrain.LAND}
        self._land = {colour for colour in land if not among(colour, self._sea)}

    def shows_water(self, area: BaseGeometry) -> bool:
        colour = self._swatch.colour(area)
        return among(colour, self._sea) or (is_blue(colour) and not among(colour, self._land))

    def shows_ink(self, area: BaseGeometry) -> bool:
        """Whether an area is as dark as a border line."""
        return max(self._swatch.colour(area)) < _INK

    def painted_within(self, area: BaseGeometry) -> BaseGeometry:
        """The water that the visible shapes paint in an area, if there is much."""
        water: BaseGeometry = shapely.Polygon()
        apart = self._swatch.samples(area)[:, None] - np.reshape(list(self._sea), (-1, 3))
        if (np.linalg.norm(apart, axis=2) < SAME_COLOUR).any(axis=1).mean() > _MUCH_WATER:
            for colour, painted in self._swatch.fills(area):
                if among(colour, self._sea):
                    water = water.union(painted)
                elif among(colour, self._land):
                    water = water.difference(painted)
        return water


def read_terrain(seen: Mapping[Region, BaseGeometry], swatch: Swatch) -> Waters:
    """Set each region's terrain, given the part of it that shows."""
    colours = {region: swatch.colour(area) for region, area in seen.items()}
    stated = {region: terrain for region in seen if (terrain := _stated(region.twin or region.pieces[0]))}
    rest = [region for region in seen if region not in stated]
    sea_colours = {colours[region] for region, terrain in stated.items() if terrain is Terrain.SEA}
    if sea_colours:
        seas = [r for r in rest if among(colours[r], sea_colours)]
    else:
        seas = _sea_coloured(rest, colours) or [region for region in rest if _named_as_sea(region)]
    for region in seen:
        region.colour = colours[region]
        region.terrain = stated.get(region, Terrain.SEA if region in seas else Terrain.LAND)
    return Waters(swatch, colours)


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
        like = (tint for tint in tints if math.dist(tint, colours[region]) < SAME_COLOUR)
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
    if wettest is None or scores[wettest] < _LIKELY:
        return []
    # Seas may come in several shades, but a power's blue is seldom one of them.
    return [
        region
        for tint, group in tints.items()
        if scores[tint] >= _SURE or (scores[tint] >= _LIKELY and math.dist(tint, wettest) < _SHADE_OF_SEA)
        for region in group
    ]
