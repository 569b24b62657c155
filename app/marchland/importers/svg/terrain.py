"""Telling sea from land, by class or layer if the drawing says, and otherwise by colour."""

import math
from collections.abc import Mapping, Sequence
from statistics import fmean, median

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from marchland.board import Terrain
from marchland.importers.svg import naming
from marchland.importers.svg.colours import SAME_COLOUR, WHITE, Colour, ColourSampler, is_blue, matches_any
from marchland.importers.svg.pieces import Piece
from marchland.importers.svg.regions import Region, classes, is_impassable
from marchland.mapmodel.shapes import polygons

_MAX_LINE_BRIGHTNESS = 70
"""Out of 255, in the brightest channel of a border line."""
_MUCH_WATER = 0.15
"""As a fraction of a province's area."""
_AT_ODDS = 0.3
_LIKELY, _SURE = 0.8, 2
"""Thresholds on `sea_score`. A blue colour is likely to be sea, and one with seas' names is sure."""
_SHADE_OF_SEA = 68
"""How far in RGB two shades of sea may be apart."""

_NEARLY_ALL = 0.85


class WaterColours:
    """Recognises water by the colours that one drawing gives its seas."""

    def __init__(self, sampler: ColourSampler, colours: Mapping[Region, Colour]) -> None:
        self._sampler = sampler
        self._sea = {colour for region, colour in colours.items() if region.terrain is Terrain.SEA}
        land = {colour for region, colour in colours.items() if region.terrain is Terrain.LAND}
        self._land = {colour for colour in land if not matches_any(colour, self._sea)}

    def shows_water(self, area: BaseGeometry) -> bool:
        colour = self._sampler.colour(area)
        return matches_any(colour, self._sea) or (is_blue(colour) and not matches_any(colour, self._land))

    def shows_line(self, area: BaseGeometry) -> bool:
        """Whether an area is as dark as a border line."""
        return max(self._sampler.colour(area)) < _MAX_LINE_BRIGHTNESS

    def water_around_islands(self, area: BaseGeometry) -> BaseGeometry:
        """Return an area without the land that visible shapes paint inside it, clear of its edge."""
        edge = area.boundary
        fills = (painted for colour, painted in self._sampler.fills(area) if matches_any(colour, self._land))
        islands = [part for painted in fills for part in polygons(painted) if not part.dwithin(edge, 2)]
        return area.difference(shapely.union_all(islands))

    def is_at_odds(self, area: BaseGeometry, terrain: Terrain) -> bool:
        """Whether much of some land is painted like the seas, or much of a sea like the land."""
        other = self._sea if terrain is Terrain.LAND else self._land
        return _AT_ODDS < self._share(area, other) < 1 - _AT_ODDS / 3

    def _share(self, area: BaseGeometry, colours: set[Colour]) -> float:
        """Return the fraction of an area that has one of some colours."""
        apart = self._sampler.samples(area)[:, None] - np.reshape(list(colours), (-1, 3))
        return float((np.linalg.norm(apart, axis=2) < SAME_COLOUR).any(axis=1).mean())

    def painted_within(self, area: BaseGeometry) -> BaseGeometry:
        """Return the water that visible shapes paint inside an area, unless there is very little."""
        water: BaseGeometry = shapely.Polygon()
        if self._share(area, self._sea) > _MUCH_WATER:
            for colour, painted in self._sampler.fills(area):
                if matches_any(colour, self._sea):
                    water = water.union(painted)
                elif matches_any(colour, self._land):
                    water = water.difference(painted)
        return water


def read_terrain(seen: Mapping[Region, BaseGeometry], sampler: ColourSampler) -> WaterColours:
    """Set each region's terrain, given the visible part of each."""
    colours = {region: sampler.colour(area) for region, area in seen.items()}
    stated = {
        region: terrain
        for region in seen
        if (terrain := _declared_terrain(region.visible_piece or region.pieces[0]))
    }
    rest = [region for region in seen if region not in stated]
    sea_colours = {colours[region] for region, terrain in stated.items() if terrain is Terrain.SEA}
    if sea_colours:
        seas = [r for r in rest if matches_any(colours[r], sea_colours)]
    else:
        seas = _seas_by_colour(rest, colours) or [region for region in rest if _named_as_sea(region)]
    for region in seen:
        region.colour = colours[region]
        region.terrain = stated.get(region, Terrain.SEA if region in seas else Terrain.LAND)
    waters = WaterColours(sampler, colours)
    groups = [region for region in seas if _is_island_group(region, seen[region], waters)]
    for region in groups:
        region.terrain, region.water = Terrain.LAND, waters.water_around_islands(seen[region])
    lands = [region for region in seen if region.terrain is Terrain.LAND and region not in groups]
    if any(region.centre for region in lands):
        _mark_grey_land(lands, rest)
        _mark_hatched_land(lands, rest)
    return waters


def _is_island_group(region: Region, area: BaseGeometry, waters: WaterColours) -> bool:
    """Whether water is a ring around islands that are one land province, as its name or its centre shows."""
    if _named_as_sea(region) or not (region.centre or naming.words(region.name) & naming.ISLANDS):
        return False
    return bool(waters.water_around_islands(area).area < area.area - 4)


def _mark_grey_land(lands: Sequence[Region], undeclared: Sequence[Region]) -> None:
    """Where land has one colour, make impassable the odd grey, black or white province that has no centre."""
    usual = max((region.colour for region in lands), key=[r.colour for r in lands].count, default=WHITE)
    odd = [region for region in lands if not matches_any(region.colour, [usual])]
    if len(odd) > len(lands) * (1 - _NEARLY_ALL) / 2:
        return
    for region in odd:
        if region in undeclared and region.keys and not region.centre and np.ptp(region.colour) < 6:
            shade = "grey" if max(region.colour) < 230 else "white"
            region.terrain, region.doubt = Terrain.IMPASSABLE, f"{{}} is {shade}, so it became impassable."


def _mark_hatched_land(lands: Sequence[Region], undeclared: Sequence[Region]) -> None:
    """Make impassable the few provinces that have a pattern, unless one of them has a centre or a unit."""
    hatched = [region for region in lands if region.pieces[0].is_patterned and region.keys]
    if len(hatched) <= len(lands) / 4 and not any(region.centre or region.units for region in hatched):
        for region in (region for region in hatched if region in undeclared):
            region.terrain, region.doubt = Terrain.IMPASSABLE, "{} is hatched, so it became impassable."


def _declared_terrain(piece: Piece) -> Terrain | None:
    if is_impassable(piece):
        return Terrain.IMPASSABLE
    own = naming.words("" if naming.is_abbreviation(piece.name) else piece.name)  # `sea` may be Seattle.
    for hints in (classes(piece), piece.layer.words, own if own <= naming.WATER else frozenset()):
        if bool(hints & naming.WATER) != bool(hints & naming.LAND):
            return Terrain.SEA if hints & naming.WATER else Terrain.LAND
    return None


def _named_as_sea(region: Region) -> bool:
    return bool(naming.words(region.name) & naming.SEA_NAMES)


def _seas_by_colour(regions: Sequence[Region], colours: Mapping[Region, Colour]) -> list[Region]:
    """Return the regions that have a sea's colour, judged by blueness, names, centres and size."""
    groups: dict[Colour, list[Region]] = {}
    for region in sorted(regions, key=lambda region: -region.shape.area):
        like = (colour for colour in groups if math.dist(colour, colours[region]) < SAME_COLOUR)
        groups.setdefault(next(like, colours[region]), []).append(region)
    if len(groups) < 2 and len(regions) == len(colours):
        return []
    centres = fmean(bool(region.centre) for region in colours)
    typical = median(region.shape.area for region in colours)

    def sea_score(colour: Colour) -> float:
        group = groups[colour]
        named = fmean(map(_named_as_sea, group))
        with_centres = fmean(bool(region.centre) for region in group)
        # On a map with centres, a large group that has none is probably sea.
        empty = 0 if with_centres else 1 - (1 - centres) ** (len(group) / 4)
        large = median(region.shape.area for region in group) > typical
        return 1.3 * is_blue(colour) + 3 * named - 4 * with_centres + 0.7 * empty + 0.25 * large

    scores = {colour: sea_score(colour) for colour in groups}
    best = max(scores, key=lambda colour: scores[colour] * len(groups[colour]) ** 0.25, default=None)
    if best is None or scores[best] < _LIKELY:
        return []
    # Seas may come in several shades, but a power's blue is seldom one of them.
    return [
        region
        for colour, group in groups.items()
        if scores[colour] >= _SURE or (scores[colour] >= _LIKELY and math.dist(colour, best) < _SHADE_OF_SEA)
        for region in group
    ]
