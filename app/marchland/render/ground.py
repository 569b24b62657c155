"""Land, sea, owners' tints, shores and borders."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, lru_cache

import numpy as np
import shapely
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainterPath
from shapely import Polygon

from marchland.atlas.borders import seam
from marchland.atlas.index import CACHED_PARTS, NO_ARCS, Arcs, in_order, index_of
from marchland.atlas.model import LAKE, OFF_PAGE, Arc, Cover, Ground, Map
from marchland.atlas.shapes import arcs_within, enclosed, line_of
from marchland.board import Terrain
from marchland.render.extents import grounds_within
from marchland.render.ink import (
    Ink,
    Item,
    area_path,
    corners,
    mixed,
    padded,
    polylines,
    rectangle,
    translucent,
)
from marchland.render.style import Livery, Style
from marchland.render.tints import hatch_lines, pattern_of, ribbon_of, tint_of, veil_of

# Lengths are in units' widths.
REACH = 0.6
"""How far from its arc anything here is drawn."""
_SHALLOWS = ((0.5, 0.14), (0.37, 0.32), (0.25, 0.56), (0.13, 0.9))
"""Each band's reach from the shore, and its strength."""
_SURF = ((0.16, 0.0),)
"""A pale band that keeps the shore in sight where the sea is washed like the land."""
_RIBBONS = ((0.2, 0.2), (0.1, 0.42))
_BORDER = 0.036
_NARROWS = 1.6
"""A sea border shorter than this is darker, not to be lost; a heavier line would look like a bridge."""
_HATCH = 0.2
_STRIPE = 0.3
_VISIBLE_PIXELS = 0.9

Washes = Mapping[str, tuple[str, ...]]
"""Provinces that are painted to show a figure, each with its colour, or with several for stripes."""


@lru_cache(maxsize=CACHED_PARTS)
def enclosed_path(arcs: Arcs, inside: Ground | str) -> QPainterPath:
    return area_path(enclosed(arcs, inside))


class Terrains:
    """The ground of one map, under one set of owners."""

    def __init__(
        self, map: Map, style: Style, owners: Mapping[str, str], faded: frozenset[str], washes: Washes
    ) -> None:
        self._map, self._style, self._owners, self._faded = map, style, owners, faded
        self._washes = washes
        self._arcs = index_of(map.arcs).by_ground

    def items(self, rect: QRectF, scale: float, artwork: Sequence[Item]) -> Iterator[Item]:
        """From the bottom up. Detail too fine for `scale` pixels to a grid step is left out."""
        style, page = self._style, QRectF(0, 0, *self._map.size)
        arcs = arcs_within(self._map, corners(padded(rect, REACH * style.unit)))
        arcs = [arc for arc in arcs if not arc.is_frame]
        if self._map.wraps:
            arcs += _seam(self._map.arcs, self._map.size[0])
        shores = [arc for arc in arcs if self._is_wet(arc.left) != self._is_wet(arc.right)]
        grounds = grounds_within(self._map.arcs, rect)
        finest = _VISIBLE_PIXELS / (scale * style.unit)

        yield Ink(rectangle(rect & page), fill=style.palette.sea)
        yield from self._closed_waters(rect)
        washed = [ground for ground in grounds if self._is_washed(ground)]
        yield from self._shallows(shores, _SHALLOWS if finest < 0.1 else _SHALLOWS[1::2])
        yield from (self._wash(ground) for ground in washed if self._is_wet(ground))
        surf = [arc for arc in shores if self._is_washed(self._water_by(arc))]
        yield from self._shallows(surf, _SURF)
        for ground in grounds:
            yield from self._land(ground)
        yield from artwork
        for ground in grounds:
            yield from self._ownership(ground, finest, bool(artwork))
        yield from (self._wash(ground) for ground in washed if not self._is_wet(ground))
        yield from self._lines(arcs, shores)

    def _path(self, ground: Ground) -> QPainterPath:
        return enclosed_path(self._arcs[ground], ground)

    def _terrain(self, ground: Ground) -> Terrain | None:
        province = self._map.provinces.get(ground.province)
        return province.terrain if province else None

    def _is_wet(self, ground: Ground) -> bool:
        return ground.cover is Cover.WATER if ground.cover else self._terrain(ground) is Terrain.SEA

    def _water_by(self, shore: Arc) -> Ground:
        return shore.left if self._is_wet(shore.left) else shore.right

    @cached_property
    def _ice(self) -> list[tuple[QPainterPath, QPainterPath]]:
        """The outline and the hatching of each of `closed_waters`."""
        waters = sorted(closed_waters(self._map), key=lambda water: water.bounds)
        return [_ice_paths(water, 2 * _HATCH * self._style.unit) for water in waters]

    def _closed_waters(self, rect: QRectF) -> Iterator[Ink]:
        palette, width = self._style.palette, 0.03 * self._style.unit
        for path, lines in self._ice:
            if path.controlPointRect().intersects(rect):
                yield Ink(path, fill=mixed(palette.sea, palette.paper, 0.6))
                yield Ink(
                    lines, stroke=translucent(palette.sea_border, 0.3), width=width, clip=path, fine=True
                )

    def _shallows(self, shores: list[Arc], bands: Sequence[tuple[float, float]]) -> Iterator[Ink]:
        """Opaque strokes that the land then covers half of, so that where they meet nothing shows."""
        palette, unit = self._style.palette, self._style.unit
        for reach, strength in bands:
            colour = mixed(palette.sea, palette.shallows, strength)
            for arc in shores:
                yield Ink(_rough_path(arc, unit * reach / 7), stroke=colour, width=2 * reach * unit)

    def _land(self, ground: Ground) -> Iterator[Ink]:
        palette, terrain = self._style.palette, self._terrain(ground)
        if terrain is Terrain.IMPASSABLE:
            if not self._is_wet(ground):
                yield Ink(self._path(ground), fill=palette.impassable)
            yield self._hatching(ground, 45, _HATCH, translucent(palette.border, 0.4))
        elif owner := self._wearer(ground):
            tint = tint_of(self._style.livery(owner), self._style)
            yield Ink(self._path(ground), fill=translucent(tint, 0.5) if self._is_wet(ground) else tint)
        elif terrain is Terrain.LAND and self._is_wet(ground) and self._opens_to_sea(ground):
            # A wash shows whose water it is, so that a province made of specks is not taken for a sea.
            owner = self._owners.get(ground.province)
            wash = tint_of(self._style.livery(owner), self._style) if owner else palette.land
            yield Ink(self._path(ground), fill=translucent(wash, 0.45))
        elif not self._is_wet(ground):
            yield Ink(self._path(ground), fill=palette.land if self._is_in_play(ground) else palette.scenery)

    def _opens_to_sea(self, water: Ground) -> bool:
        return any(
            self._terrain(side) is Terrain.SEA for arc in self._arcs[water] for side in (arc.left, arc.right)
        )

    def _hatching(self, ground: Ground, angle: float, gap: float, colour: str) -> Ink:
        unit = self._style.unit
        lines = _hatch_path(self._arcs[ground], ground, angle, gap * unit)
        return Ink(lines, stroke=colour, width=0.03 * unit, clip=self._path(ground), fine=True)

    def _wearer(self, ground: Ground) -> str | None:
        """Whose tint a ground wears: the water in a land province, and a sea's islets, wear none."""
        at_sea = self._terrain(ground) is Terrain.SEA
        return self._owners.get(ground.province) if self._is_wet(ground) == at_sea else None

    def _ownership(self, ground: Ground, finest: float, over_artwork: bool) -> Iterator[Ink]:
        style, owner = self._style, self._wearer(ground)
        if owner:
            livery = style.livery(owner)
            if style.theme.monochrome:
                yield from self._pattern(ground, livery)
            elif over_artwork:
                yield Ink(self._path(ground), fill=translucent(tint_of(livery, style), 0.7))
            if finest < _RIBBONS[0][0]:
                yield from self._ribbons(ground, owner, livery)
        if ground.province in self._faded:
            yield Ink(self._path(ground), fill=translucent(veil_of(style), 0.88))

    def _is_washed(self, ground: Ground) -> bool:
        """A lake keeps its own colour."""
        if ground.province not in self._washes:
            return False
        return self._terrain(ground) is Terrain.SEA or not self._is_wet(ground) or self._opens_to_sea(ground)

    def _wash(self, ground: Ground) -> Ink:
        colours, width = self._washes[ground.province], _STRIPE * self._style.unit
        return Ink(self._path(ground), colours[0], width=width, stripes=colours if len(colours) > 1 else ())

    def _pattern(self, ground: Ground, livery: Livery) -> Iterator[Ink]:
        for angle, gap in pattern_of(livery):
            yield self._hatching(ground, angle, gap, translucent(self._style.palette.ink, 0.3))

    def _ribbons(self, ground: Ground, owner: str, livery: Livery) -> Iterator[Ink]:
        """A stronger band inside a power's frontier, as a colourist's brush leaves it."""
        unit = self._style.unit
        frontier = frozenset(
            arc
            for arc in self._arcs[ground]
            if (other := arc.beyond(ground)) != OFF_PAGE and self._wearer(other) != owner
        )
        colour = "#777777" if self._style.theme.monochrome else ribbon_of(livery.colour)
        for reach, strength in _RIBBONS if frontier else ():
            yield Ink(
                _frontier_path(frontier, unit / 50),
                stroke=translucent(colour, strength),
                width=2 * reach * unit,
                clip=self._path(ground),
            )

    def _lines(self, arcs: list[Arc], shores: list[Arc]) -> Iterator[Ink]:
        palette = self._style.palette
        width = _BORDER * self._style.unit * self._style.theme.line
        for arc in arcs:
            wet = self._is_wet(arc.left)
            if arc.left.province != arc.right.province and wet == self._is_wet(arc.right):
                colour = palette.sea_border if wet else palette.border
                weight = 1.2 if wet else 1.05
                between_seas = wet and arc.left.cover is arc.right.cover is Cover.OWN
                if between_seas and arc.length < _NARROWS * self._style.unit:
                    colour, weight = mixed(colour, palette.sea_name, 0.6), 1.3
                yield Ink(_arc_path(arc), stroke=colour, width=width * weight, fine=True)
        for arc in shores:
            in_play = self._is_in_play(arc.beyond(self._water_by(arc)))
            colour = palette.shore if in_play else mixed(palette.shore, palette.sea, 0.4)
            yield Ink(_arc_path(arc), stroke=colour, width=width * 1.15, fine=True)

    def _is_in_play(self, dry: Ground) -> bool:
        """Whether dry ground is a province's own: neither scenery nor a sea's islet."""
        return self._terrain(dry) not in (None, Terrain.SEA)


def closed_waters(map: Map) -> frozenset[Polygon]:
    """Each stretch of nobody's water that meets a sea, and so could be taken for more of that sea."""
    arcs = index_of(map.arcs).by_ground.get(LAKE, NO_ARCS)

    def is_sea(side: Ground) -> bool:
        province = map.provinces.get(side.province)
        return province is not None and province.terrain is Terrain.SEA and side.cover is Cover.OWN

    mouths = frozenset(arc for arc in arcs if is_sea(arc.left) or is_sea(arc.right))
    return _waters_at(arcs, mouths) if mouths else frozenset()


@lru_cache(maxsize=4)
def _waters_at(arcs: Arcs, mouths: Arcs) -> frozenset[Polygon]:
    lines = shapely.MultiLineString([line_of(arc) for arc in mouths])
    return frozenset(water for water in enclosed(arcs, LAKE).geoms if water.intersects(lines))


@lru_cache(maxsize=64)
def _ice_paths(water: Polygon, gap: float) -> tuple[QPainterPath, QPainterPath]:
    path = area_path(water)
    return path, hatch_lines(path.controlPointRect(), 45, gap)


@lru_cache(maxsize=4)
def _seam(arcs: Arcs, width: int) -> list[Arc]:
    """The edges of a wrapping page are no border, except where different grounds face each other."""
    return [
        Arc.between(arc.points + np.array([x, 0]), arc.left, arc.right)
        for arc in seam(arcs, width)
        for x in (0, width)
    ]


@lru_cache(maxsize=CACHED_PARTS)
def _hatch_path(arcs: Arcs, ground: Ground, angle: float, gap: float) -> QPainterPath:
    return hatch_lines(enclosed_path(arcs, ground).controlPointRect(), angle, gap)


@lru_cache(maxsize=2 * CACHED_PARTS)
def _arc_path(arc: Arc) -> QPainterPath:
    return polylines([arc.points])


@lru_cache(maxsize=2 * CACHED_PARTS)
def _rough_path(arc: Arc, tolerance: float) -> QPainterPath:
    """A wide stroke costs by the point, and hides small bends anyway."""
    return polylines(
        [shapely.get_coordinates(shapely.simplify(line_of(arc), tolerance, preserve_topology=False))]
    )


@lru_cache(maxsize=CACHED_PARTS)
def _frontier_path(arcs: Arcs, tolerance: float) -> QPainterPath:
    lines = shapely.simplify([line_of(arc) for arc in in_order(arcs)], tolerance, preserve_topology=False)
    return polylines(shapely.get_coordinates(line) for line in lines)
