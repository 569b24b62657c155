"""Land, sea, owners' tints, shores, borders and the frame."""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, lru_cache

import numpy as np
import shapely
from numpy.typing import NDArray
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainterPath, QTransform
from shapely import Polygon

from marchland.atlas.borders import seam
from marchland.atlas.index import CACHED_PARTS, NO_ARCS, Arcs, in_order, index_of
from marchland.atlas.model import LAKE, OFF_PAGE, Arc, Cover, Ground, Map
from marchland.atlas.shapes import arcs_within, enclosed, line_of
from marchland.board import Terrain
from marchland.render.ink import (
    Ink,
    Item,
    area_path,
    brightness,
    corners,
    mixed,
    padded,
    polylines,
    rectangle,
    translucent,
)
from marchland.render.style import Livery, Style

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
        arcs = [arc for arc in arcs if OFF_PAGE not in (arc.left, arc.right)]
        if self._map.wraps:
            arcs += _seam(self._map.arcs, self._map.size[0])
        shores = [arc for arc in arcs if self._is_wet(arc.left) != self._is_wet(arc.right)]
        grounds = _grounds_within(self._map.arcs, rect)
        finest = _VISIBLE_PIXELS / (scale * style.unit)

        yield Ink(rectangle(rect & page), fill=style.palette.sea)
        yield from self._closed_waters(rect)
        washed = [ground for ground in grounds if self._is_washed(ground)]
        yield from self._shallows(shores, _SHALLOWS if finest < 0.1 else _SHALLOWS[1::2])
        yield from (self._wash(ground) for ground in washed if self._is_wet(ground))
        surf = (
            arc
            for arc in shores
            if any(self._is_wet(g) and self._is_washed(g) for g in (arc.left, arc.right))
        )
        yield from self._shallows(list(surf), _SURF)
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
            in_play = terrain not in (None, Terrain.SEA)
            yield Ink(self._path(ground), fill=palette.land if in_play else palette.scenery)

    def _opens_to_sea(self, water: Ground) -> bool:
        return any(
            self._terrain(side) is Terrain.SEA for arc in self._arcs[water] for side in (arc.left, arc.right)
        )

    def _hatching(self, ground: Ground, angle: float, gap: float, colour: str) -> Ink:
        unit = self._style.unit
        lines = _hatch_lines(self._arcs[ground], ground, angle, gap * unit)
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
                if (
                    wet
                    and arc.length < _NARROWS * self._style.unit
                    and arc.left.cover is arc.right.cover is Cover.OWN
                ):
                    colour, weight = mixed(colour, palette.sea_name, 0.6), 1.3
                yield Ink(_arc_path(arc), stroke=colour, width=width * weight, fine=True)
        for arc in shores:
            in_play = any(not self._is_wet(g) and self._is_ground_of_play(g) for g in (arc.left, arc.right))
            colour = palette.shore if in_play else mixed(palette.shore, palette.sea, 0.4)
            yield Ink(_arc_path(arc), stroke=colour, width=width * 1.15, fine=True)

    def _is_ground_of_play(self, ground: Ground) -> bool:
        return self._terrain(ground) not in (None, Terrain.SEA)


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


@lru_cache(maxsize=1024)
def tint_of(livery: Livery, style: Style) -> str:
    """A colour near the land's own brightness is laid on thickly and one far from it thinly, so names read.

    It is mixed with nearly grey land, as parchment would turn blue to green and navy to grey.
    """
    land = style.palette.land
    level = round(255 * min(1, brightness(land) * 1.05))
    likeness = 1 - abs(brightness(livery.colour) - brightness(land))
    # A grey has no hue to tell it from what red becomes under red-green blindness, so it goes on darker.
    greyness = max(0, 1 - 4 * QColor(livery.colour).saturationF())
    strength = min(0.9, style.theme.tint * (0.9 + 0.8 * likeness**4 + 0.3 * greyness))
    return mixed(mixed(land, f"#{f'{level:02x}' * 3}", 0.7 + 0.3 * greyness), livery.colour, strength)


def veil_of(style: Style) -> str:
    """What faded ground is covered with."""
    return mixed(style.palette.scenery, style.palette.paper, 0.3)


@lru_cache(maxsize=1024)
def ribbon_of(colour: str) -> str:
    """A colour near white would not show against the land."""
    return mixed(colour, "#5b4a8a", max(0, brightness(colour) - 0.8) * 3)


def pattern_of(livery: Livery) -> tuple[tuple[float, float], ...]:
    """The angle and spacing of each set of lines that stands for a power in black and white."""
    angles = ((0,), (90,), (135,), (0, 90), (45, 135), (22,), (112,))
    round, index = divmod(livery.number, len(angles))
    gap = (0.3, 0.17, 0.48)[round % 3] * len(angles[index]) ** 0.6
    return tuple((angle, gap) for angle in angles[index])


def hatch_lines(box: QRectF, angle: float, gap: float) -> QPainterPath:
    """Lines that cover a box, in step with those of every other box."""
    x0, y0, x1, y1 = corners(QTransform().rotate(angle).mapRect(box))
    heights = np.arange(math.floor(y0 / gap), math.ceil(y1 / gap) + 1) * gap
    return QTransform().rotate(-angle).map(polylines([(x0, y), (x1, y)] for y in heights))


def frame_width(map: Map, unit: float) -> float:
    return min(max(unit, math.sqrt(map.size[0] * map.size[1]) / 60) / 4.8, unit / 2)


def frame(map: Map, style: Style) -> list[Ink]:
    """A double rule inside the page's edge. A wrapping map has no east or west edge."""
    (width, height), palette, measure = map.size, style.palette, frame_width(map, style.unit)

    def rule(inset: float, weight: float, colour: str) -> Ink:
        outer, inner = inset * measure, (inset + weight) * measure
        path = QPainterPath()
        for edge in (outer, inner):
            side = 0 if map.wraps else edge
            path.addRect(QRectF(side, edge, width - 2 * side, height - 2 * edge))
        return Ink(path, fill=colour)

    return [rule(0, 0.9, palette.paper), rule(0, 0.44, palette.ink), rule(0.83, 0.17, palette.ink)]


@lru_cache(maxsize=4)
def _seam(arcs: Arcs, width: int) -> list[Arc]:
    """The edges of a wrapping page are no border, except where different grounds face each other."""
    return [
        Arc.between(arc.points + np.array([x, 0]), arc.left, arc.right)
        for arc in seam(arcs, width)
        for x in (0, width)
    ]


@lru_cache(maxsize=CACHED_PARTS)
def _hatch_lines(arcs: Arcs, ground: Ground, angle: float, gap: float) -> QPainterPath:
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


@lru_cache(maxsize=CACHED_PARTS)
def bounds_around(arcs: Arcs) -> tuple[int, int, int, int]:
    x0, y0, x1, y1 = zip(*(arc.bounds for arc in arcs), strict=True)
    return min(x0), min(y0), max(x1), max(y1)


@lru_cache(maxsize=4)
def _ground_boxes(arcs: Arcs) -> tuple[list[Ground], NDArray[np.int64]]:
    by_ground = index_of(arcs).by_ground
    return list(by_ground), np.array([bounds_around(around) for around in by_ground.values()])


def _grounds_within(arcs: Arcs, rect: QRectF) -> list[Ground]:
    grounds, boxes = _ground_boxes(arcs)
    x0, y0, x1, y1 = corners(rect)
    meets = (boxes[:, 0] <= x1) & (boxes[:, 1] <= y1) & (boxes[:, 2] >= x0) & (boxes[:, 3] >= y0)
    return sorted(grounds[i] for i in np.flatnonzero(meets).tolist() if grounds[i] != OFF_PAGE)


def provinces_within(map: Map, rect: QRectF) -> set[str]:
    """The provinces whose bounding boxes meet a rectangle."""
    return {ground.province for ground in _grounds_within(map.arcs, rect)} & map.provinces.keys()
