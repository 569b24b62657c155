"""Drawing land, sea, owners' tints, shores and borders, and finding which of them lie in a rectangle."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import takewhile

import numpy as np
import shapely
from numpy.typing import NDArray
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainterPath
from shapely import Polygon

from marchland.board import Terrain
from marchland.game.view import Scene
from marchland.mapmodel.borders import seam
from marchland.mapmodel.index import CACHED_PARTS, NO_ARCS, Arcs, boxes_meeting, index_of, sorted_arcs
from marchland.mapmodel.model import LAKE, OFF_PAGE, Arc, Cover, Ground, Map
from marchland.mapmodel.shapes import arcs_within, enclosed, line_of, outline_arcs
from marchland.render.primitives import (
    Bitmap,
    Item,
    Shape,
    area_path,
    blend,
    corners,
    padded,
    polylines,
    rectangle,
    with_alpha,
)
from marchland.render.style import (
    PowerStyle,
    Style,
    faded_colour,
    fog_colour,
    frontier_colour,
    hatch_lines,
    pattern_of,
    tint_of,
)

# Lengths are in units' widths.
REACH = 0.6
"""How far from its arc anything here is drawn."""
_SHALLOWS = ((0.5, 0.14), (0.37, 0.32), (0.25, 0.56), (0.13, 0.9))
"""Each band's reach from the shore, and its strength."""
_SHADED_SHORE = ((0.16, 0.0),)
"""A pale band that keeps the shore visible where the sea is shaded like the land."""
_FRONTIER_BANDS = ((0.2, 0.2), (0.1, 0.42))
_BARE_FRONTIER_BANDS = ((0.34, 0.16), (0.2, 0.3))
_BORDER = 0.036
_FRONTIER_WEIGHT = 2.6
_SHORT_SEA_BORDER = 1.6
"""A sea border shorter than this is drawn darker. A thicker line would look like a bridge."""
_HATCH = 0.2
_STRIPE = 0.3
_VISIBLE_PIXELS = 0.9

Shading = Mapping[str, tuple[str, ...]]
"""Provinces that are painted to show a figure, each with its colour, or with several for stripes."""


@lru_cache(maxsize=CACHED_PARTS)
def enclosed_path(arcs: Arcs, inside: Ground | str) -> QPainterPath:
    return area_path(enclosed(arcs, inside))


class TerrainLayer:
    """The terrain of a map, with its owners' frontiers and, if it is `tinted`, their colours."""

    def __init__(self, map: Map, style: Style, scene: Scene, shading: Shading, tinted: bool) -> None:
        self._map, self._style = map, style
        self._owners, self._faded, self._fog = scene.owners, scene.faded, scene.fog
        self._shading, self._tinted = shading, tinted
        self._arcs = index_of(map.arcs).by_ground

    def items(
        self, rect: QRectF, scale: float, artwork: Sequence[Bitmap], landscape: Iterable[Item] = ()
    ) -> Iterator[Item]:
        """The terrain in `rect`, from the bottom up, without detail too fine to see at `scale`.

        Owners' tints lie over artwork, up to the first picture that is opaque.
        """
        style, page = self._style, QRectF(0, 0, *self._map.size)
        arcs = arcs_within(self._map, corners(padded(rect, REACH * style.unit)))
        arcs = [arc for arc in arcs if not arc.is_frame]
        if self._map.wraps:
            arcs += _seam(self._map.arcs, self._map.size[0])
        shores = [arc for arc in arcs if self._is_wet(arc.left) != self._is_wet(arc.right)]
        grounds = grounds_within(self._map.arcs, rect)
        finest = _VISIBLE_PIXELS / (scale * style.unit)

        yield Shape(rectangle(rect & page), fill=style.palette.sea)
        yield from self._closed_waters(rect)
        shaded = [ground for ground in grounds if self._is_shaded(ground)]
        yield from self._shallows(shores, _SHALLOWS if finest < 0.1 else _SHALLOWS[1::2])
        yield from (self._shade(ground) for ground in shaded if self._is_wet(ground))
        shaded_shores = [arc for arc in shores if self._is_shaded(self._water_by(arc))]
        yield from self._shallows(shaded_shores, _SHADED_SHORE)
        for ground in grounds:
            yield from self._land(ground)
        tinted = list(takewhile(lambda picture: picture.opacity < 1, artwork))
        yield from tinted
        for ground in grounds if tinted and not style.theme.monochrome else ():
            if owner := self._tint_owner(ground):
                yield Shape(self._path(ground), with_alpha(tint_of(style.for_power(owner), style), 0.7))
        yield from artwork[len(tinted) :]
        for ground in grounds:
            yield from self._ownership(ground, finest)
        yield from (self._shade(ground) for ground in shaded if not self._is_wet(ground))
        yield from landscape
        for ground in grounds if self._fog else ():
            if ground.province in self._fog or ground.province not in self._map.provinces:
                yield Shape(self._path(ground), fill=fog_colour(style))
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
    def _closed_water_paths(self) -> list[tuple[QPainterPath, QPainterPath]]:
        """The outline and the hatching of each of `closed_waters`."""
        waters = sorted(closed_waters(self._map), key=lambda water: water.bounds)
        return [_hatched_water(water, 2 * _HATCH * self._style.unit) for water in waters]

    def _closed_waters(self, rect: QRectF) -> Iterator[Shape]:
        palette, width = self._style.palette, 0.03 * self._style.unit
        for path, lines in self._closed_water_paths:
            if path.controlPointRect().intersects(rect):
                yield Shape(path, fill=blend(palette.sea, palette.paper, 0.6))
                yield Shape(
                    lines, stroke=with_alpha(palette.sea_border, 0.3), width=width, clip=path, fine=True
                )

    def _shallows(self, shores: list[Arc], bands: Sequence[tuple[float, float]]) -> Iterator[Shape]:
        """Bands along the shores. They are opaque, so overlaps do not show, and the land covers half."""
        palette, unit = self._style.palette, self._style.unit
        for reach, strength in bands:
            colour = blend(palette.sea, palette.shallows, strength)
            for arc in shores:
                yield Shape(_rough_path(arc, unit * reach / 7), stroke=colour, width=2 * reach * unit)

    def _land(self, ground: Ground) -> Iterator[Shape]:
        palette, terrain = self._style.palette, self._terrain(ground)
        if terrain is Terrain.IMPASSABLE:
            if not self._is_wet(ground):
                yield Shape(self._path(ground), fill=palette.impassable)
            yield self._hatching(ground, 45, _HATCH, with_alpha(palette.border, 0.4))
        elif self._tinted and (owner := self._tint_owner(ground)):
            tint = tint_of(self._style.for_power(owner), self._style)
            yield Shape(self._path(ground), fill=with_alpha(tint, 0.5) if self._is_wet(ground) else tint)
        elif terrain is Terrain.LAND and self._is_wet(ground) and self._opens_to_sea(ground):
            # A wash shows whose water it is, so that a province made of specks is not taken for a sea.
            owner = self._owners.get(ground.province) if self._tinted else None
            wash = tint_of(self._style.for_power(owner), self._style) if owner else palette.land
            yield Shape(self._path(ground), fill=with_alpha(wash, 0.45))
        elif not self._is_wet(ground):
            yield Shape(
                self._path(ground), fill=palette.land if self._is_in_play(ground) else palette.scenery
            )

    def _opens_to_sea(self, water: Ground) -> bool:
        return any(
            self._terrain(side) is Terrain.SEA for arc in self._arcs[water] for side in (arc.left, arc.right)
        )

    def _hatching(self, ground: Ground, angle: float, gap: float, colour: str) -> Shape:
        unit = self._style.unit
        lines = _hatch_path(self._arcs[ground], ground, angle, gap * unit)
        return Shape(lines, stroke=colour, width=0.03 * unit, clip=self._path(ground), fine=True)

    def _tint_owner(self, ground: Ground) -> str | None:
        """The power whose tint a ground has. Water in a land province and islets in a sea have none."""
        at_sea = self._terrain(ground) is Terrain.SEA
        return self._owners.get(ground.province) if self._is_wet(ground) == at_sea else None

    def _ownership(self, ground: Ground, finest: float) -> Iterator[Shape]:
        style, owner = self._style, self._tint_owner(ground)
        if owner:
            power_style = style.for_power(owner)
            if self._tinted and style.is_hatched(power_style):
                yield from self._pattern(ground, power_style)
            if finest < _FRONTIER_BANDS[0][0] or not self._tinted:
                yield from self._frontier_bands(ground, owner, power_style)
        if ground.province in self._faded:
            yield Shape(self._path(ground), fill=with_alpha(faded_colour(style), 0.88))

    def _is_shaded(self, ground: Ground) -> bool:
        """Whether a ground takes its province's shading. A lake keeps its own colour."""
        if ground.province not in self._shading:
            return False
        return self._terrain(ground) is Terrain.SEA or not self._is_wet(ground) or self._opens_to_sea(ground)

    def _shade(self, ground: Ground) -> Shape:
        colours, width = self._shading[ground.province], _STRIPE * self._style.unit
        return Shape(self._path(ground), colours[0], width=width, stripes=colours if len(colours) > 1 else ())

    def _pattern(self, ground: Ground, power_style: PowerStyle) -> Iterator[Shape]:
        for angle, gap in pattern_of(power_style):
            yield self._hatching(ground, angle, gap, with_alpha(self._style.palette.ink, 0.3))

    def _frontier_bands(self, ground: Ground, owner: str, power_style: PowerStyle) -> Iterator[Shape]:
        """Darker bands just inside a power's frontier."""
        unit = self._style.unit
        frontier = frozenset(
            arc
            for arc in self._arcs[ground]
            if (other := arc.beyond(ground)) != OFF_PAGE and self._tint_owner(other) != owner
            if self._tinted or not self._style.theme.monochrome or not self._is_wet(other)
        )
        colour = "#777777" if self._style.theme.monochrome else frontier_colour(power_style.colour)
        bands = _FRONTIER_BANDS if self._tinted else _BARE_FRONTIER_BANDS
        for reach, strength in bands if frontier else ():
            yield Shape(
                _frontier_path(frontier, unit / 50),
                stroke=with_alpha(colour, strength),
                width=2 * reach * unit,
                clip=self._path(ground),
            )

    def _lines(self, arcs: list[Arc], shores: list[Arc]) -> Iterator[Shape]:
        palette = self._style.palette
        width = _BORDER * self._style.unit * self._style.theme.line
        for arc in arcs:
            wet = self._is_wet(arc.left)
            if arc.left.province != arc.right.province and wet == self._is_wet(arc.right):
                colour = palette.sea_border if wet else palette.border
                weight = 1.2 if wet else 1.05
                between_seas = wet and arc.left.cover is arc.right.cover is Cover.OWN
                if between_seas and arc.length < _SHORT_SEA_BORDER * self._style.unit:
                    colour, weight = blend(colour, palette.sea_name, 0.6), 1.3
                if not (self._tinted or wet) and self._tint_owner(arc.left) != self._tint_owner(arc.right):
                    weight = _FRONTIER_WEIGHT
                yield Shape(_arc_path(arc), stroke=colour, width=width * weight, fine=True)
        for arc in shores:
            in_play = self._is_in_play(arc.beyond(self._water_by(arc)))
            colour = palette.shore if in_play else blend(palette.shore, palette.sea, 0.4)
            yield Shape(_arc_path(arc), stroke=colour, width=width * 1.15, fine=True)

    def _is_in_play(self, dry: Ground) -> bool:
        """Whether dry ground is a province's own: neither scenery nor a sea's islet."""
        return self._terrain(dry) not in (None, Terrain.SEA)


@lru_cache(maxsize=CACHED_PARTS)
def bounds_around(arcs: Arcs) -> tuple[int, int, int, int]:
    x0, y0, x1, y1 = zip(*(arc.bounds for arc in arcs), strict=True)
    return min(x0), min(y0), max(x1), max(y1)


def is_drawn(map: Map, province: str) -> bool:
    return province in map.provinces and bool(outline_arcs(map, province))


def provinces_within(map: Map, rect: QRectF) -> set[str]:
    """The provinces whose bounding boxes meet a rectangle."""
    return {ground.province for ground in grounds_within(map.arcs, rect)} & map.provinces.keys()


def grounds_within(arcs: Arcs, rect: QRectF) -> list[Ground]:
    grounds, boxes = _ground_boxes(arcs)
    return sorted(grounds[i] for i in boxes_meeting(boxes, corners(rect)) if grounds[i] != OFF_PAGE)


@lru_cache(maxsize=4)
def _ground_boxes(arcs: Arcs) -> tuple[list[Ground], NDArray[np.int64]]:
    by_ground = index_of(arcs).by_ground
    return list(by_ground), np.array([bounds_around(around) for around in by_ground.values()])


def closed_waters(map: Map) -> frozenset[Polygon]:
    """The lakes that touch a sea. They are hatched, or they would look like part of that sea."""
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
def _hatched_water(water: Polygon, gap: float) -> tuple[QPainterPath, QPainterPath]:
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
    """A simplified arc for wide strokes, which cost by the point and hide small bends anyway."""
    return polylines(
        [shapely.get_coordinates(shapely.simplify(line_of(arc), tolerance, preserve_topology=False))]
    )


@lru_cache(maxsize=CACHED_PARTS)
def _frontier_path(arcs: Arcs, tolerance: float) -> QPainterPath:
    lines = shapely.simplify([line_of(arc) for arc in sorted_arcs(arcs)], tolerance, preserve_topology=False)
    return polylines(shapely.get_coordinates(line) for line in lines)


def frame_width(map: Map, unit: float) -> float:
    return min(max(unit, math.sqrt(map.size[0] * map.size[1]) / 60) / 4.8, unit / 2)


def frame(map: Map, style: Style) -> list[Shape]:
    """A double rule inside the page's edge. A wrapping map has no east or west edge."""
    (width, height), palette, measure = map.size, style.palette, frame_width(map, style.unit)

    def rule(inset: float, weight: float, colour: str) -> Shape:
        outer, inner = inset * measure, (inset + weight) * measure
        path = QPainterPath()
        for edge in (outer, inner):
            side = 0 if map.wraps else edge
            path.addRect(QRectF(side, edge, width - 2 * side, height - 2 * edge))
        return Shape(path, fill=colour)

    return [rule(0, 0.9, palette.paper), rule(0, 0.44, palette.ink), rule(0.83, 0.17, palette.ink)]
