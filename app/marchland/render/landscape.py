"""Drawing rivers, mountains, forests and marsh.

Peaks, trees and reeds stand on one jittered lattice over the whole page, so strokes that overlap do not
double them, and a stroke that is moved or erased leaves the others as they were. They are worked out for
each piece of land, and cached by its arcs and the strokes near it.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainterPath
from shapely.geometry.base import BaseGeometry

from marchland.board import Terrain
from marchland.mapmodel.decorations import Landscape, LandscapeKind, moved
from marchland.mapmodel.edits.decorating import covered
from marchland.mapmodel.edits.painting import is_water
from marchland.mapmodel.index import CACHED_PARTS, Arcs, Bounds, boxes_meeting, index_of
from marchland.mapmodel.model import OFF_PAGE, Ground, Map
from marchland.mapmodel.shapes import Place, enclosed, line_of, polygons
from marchland.render.curves import Curve, closed
from marchland.render.placement.grid import Swath
from marchland.render.primitives import (
    Figure,
    Instance,
    Item,
    Line,
    Shape,
    area_path,
    blend,
    circle,
    corners,
    padded,
    polylines,
    with_alpha,
)
from marchland.render.style import Style
from marchland.render.terrain import bounds_around, grounds_within

LAYER = "landscape"
# Lengths are in units' widths.
GLYPH_REACH = 0.45
"""How far from its place a peak, a tree or a tuft is drawn."""
_SPACING = {
    LandscapeKind.MOUNTAINS: (0.58, 0.35),
    LandscapeKind.FOREST: (0.36, 0.27),
    LandscapeKind.MARSH: (0.6, 0.33),
}
"""Across and down. Where kinds overlap, the first is drawn."""
_KINDS = tuple(_SPACING)
_JITTER = 0.42
_OFF_SHORE = 0.24
_OFF_BORDER = 0.17
"""Borders decide the game, so nothing is drawn across one."""
_OFF_RIVER = 0.17
_FOOTHILLS = 0.16
"""Peaks this near the edge of a range are lower."""
_FORMS = 4
_MOST_GLYPHS = 40_000
"""For one stroke on one piece of land. A vast one is scattered more thinly."""
_SMALLEST_UNIT = 4
"""In pixels. Below this only rivers are drawn."""
_SOURCE = 0.3
"""A river's width at its source, as a share of that at its mouth."""


class Clearing(NamedTuple):
    """A tilted box around lettering, in which nothing grows."""

    at: Place
    extent: tuple[float, float]
    angle: float = 0


@dataclass(frozen=True, eq=False)
class _Scattered:
    """The landscape of one piece of land."""

    rivers: QPainterPath
    places: Line
    glyphs: NDArray[np.int64]
    """For each place, an index into `_glyphs`."""


class LandscapeIndex:
    """Finds a map's landscapes by where they lie. On a wrapping map it has their copies too."""

    def __init__(self, map: Map) -> None:
        own = [thing for thing in map.decorations if isinstance(thing, Landscape)]
        self._things = own + [
            moved(thing, (x, 0))
            for x in map.shifts[1:]
            for thing in own
            if thing.bounds[0] + x < map.size[0] and thing.bounds[2] + x > 0
        ]
        self._boxes = np.array([thing.bounds for thing in self._things], np.int64).reshape(-1, 4)

    def __bool__(self) -> bool:
        return bool(self._things)

    def differences(self, other: "LandscapeIndex") -> set[Landscape]:
        return set() if self._things == other._things else {*self._things} ^ {*other._things}

    def within(self, bounds: Bounds) -> tuple[Landscape, ...]:
        return tuple(self._things[row] for row in boxes_meeting(self._boxes, bounds))


class LandscapeLayer:
    def __init__(self, map: Map, style: Style, index: LandscapeIndex) -> None:
        self._map, self._style, self._index = map, style, index
        self._known: dict[Ground, _Scattered | None] = {}

    def items(self, rect: QRectF, scale: float, clearings: Iterable[Clearing]) -> Iterator[Item]:
        unit = self._style.unit
        near = padded(rect, GLYPH_REACH * unit)
        if not self._index.within(corners(padded(near, unit))):
            return
        found = [
            scattered
            for ground in grounds_within(self._map.arcs, near)
            if (scattered := self._scattered(ground))
        ]
        yield from (Shape(s.rivers, self._style.palette.river) for s in found if not s.rivers.isEmpty())
        if not found or scale * unit < _SMALLEST_UNIT:
            return
        places, glyphs = np.vstack([s.places for s in found]), np.concatenate([s.glyphs for s in found])
        x0, y0, x1, y1 = corners(near)
        shown = ((places >= (x0, y0)) & (places <= (x1, y1))).all(axis=1)
        places, glyphs = places[shown], glyphs[shown]
        if len(places) and (boxes := list(clearings)):
            clear = ~_within(places, boxes, (0.26 * unit, 0.13 * unit))
            places, glyphs = places[clear], glyphs[clear]
        figures, order = _glyphs(self._style), np.lexsort(places.T)
        for (x, y), glyph in zip(places[order].tolist(), glyphs[order].tolist(), strict=True):
            yield Instance(figures[glyph], (x, y), layer=LAYER)

    def _scattered(self, ground: Ground) -> _Scattered | None:
        if ground not in self._known:
            map, arcs = self._map, index_of(self._map.arcs).by_ground[ground]
            (x0, y0, x1, y1), unit = bounds_around(arcs), self._style.unit
            self._known[ground] = None
            if not is_water(map, ground) and (
                things := self._index.within((x0 - unit, y0 - unit, x1 + unit, y1 + unit))
            ):
                sides = ((arc, arc.beyond(ground)) for arc in arcs)
                shores = frozenset(arc for arc, side in sides if side != OFF_PAGE and is_water(map, side))
                self._known[ground] = _scatter(arcs, ground, shores, things, unit)
        return self._known[ground]


def _within(places: Line, boxes: Sequence[Clearing], margin: tuple[float, float]) -> NDArray[np.bool_]:
    """Which places lie in any of the boxes, or within a margin along and across it."""
    middles, extents, angles = (np.array(column, np.float64) for column in zip(*boxes, strict=True))
    halves, turns = extents / 2 + margin, np.exp(1j * np.radians(angles))
    tips = (halves[:, :1] * (-1, 1, 1, -1) + 1j * halves[:, 1:] * (-1, -1, 1, 1)) * turns[:, None]
    rings = np.stack([tips.real, tips.imag], axis=-1) + middles[:, None]
    found = np.zeros(len(places), np.bool_)
    tree = shapely.STRtree(np.asarray(shapely.points(places)))
    found[tree.query(shapely.polygons(rings), "intersects")[1]] = True
    return found


def swaths_over(map: Map, index: LandscapeIndex, id: str, bounds: Bounds) -> tuple[Swath, ...]:
    """The landscapes that a province's name should avoid. At sea none is drawn."""
    if not index or map.provinces[id].terrain is Terrain.SEA:
        return ()
    return tuple(_swath(thing) for thing in index.within(bounds))


@lru_cache(maxsize=CACHED_PARTS)
def _swath(thing: Landscape) -> Swath:
    return Swath(polylines([np.vstack([np.add(thing.path[0], 0.1), thing.path])]), thing.width, thing.filled)


@lru_cache(maxsize=CACHED_PARTS)
def _scatter(
    arcs: Arcs, ground: Ground, shores: Arcs, things: tuple[Landscape, ...], unit: float
) -> _Scattered:
    land = enclosed(arcs, ground)
    shapely.prepare(land)
    rivers = [_ribbon(thing) for thing in things if thing.kind is LandscapeKind.RIVER]
    shore = shapely.MultiLineString([line_of(arc) for arc in shores])
    avoided: list[tuple[BaseGeometry, float]] = [(shore, _OFF_SHORE), (land.boundary, _OFF_BORDER)]
    avoided += [(river, _OFF_RIVER) for river in rivers]
    places, glyphs = [np.empty((0, 2))], [np.empty(0, np.int64)]
    for number, kind in enumerate(_KINDS):
        areas = [_area(thing, unit) for thing in things if thing.kind is kind]
        if not areas:
            continue
        cells = np.unique(np.vstack([_cells(area, land, kind, unit) for area in areas]), axis=0)
        points = np.asarray(shapely.points(_places(cells, kind, unit)))
        for other, gap in avoided:
            shapely.prepare(other)
            free = ~shapely.dwithin(other, points, gap * unit)
            cells, points = cells[free], points[free]
        forms = (_noise(cells, 2) * _FORMS).astype(np.int64)
        if kind is LandscapeKind.MOUNTAINS:
            cores = [_core(area, unit) for area in areas]
            forms += _FORMS * ~np.any([shapely.intersects(core, points) for core in cores], axis=0)
        places.append(shapely.get_coordinates(points))
        glyphs.append(2 * _FORMS * number + forms)
        avoided += [(area, 0.1) for area in areas]
    water = shapely.union_all([land.intersection(river) for river in rivers if land.intersects(river)])
    path = area_path(shapely.MultiPolygon(parts)) if (parts := polygons(water)) else QPainterPath()
    return _Scattered(path, np.vstack(places), np.concatenate(glyphs))


@lru_cache(maxsize=CACHED_PARTS)
def _area(thing: Landscape, unit: float) -> BaseGeometry:
    """A stroke is at least wide enough for an unbroken row."""
    least = 0 if thing.filled else round(_SPACING[thing.kind][0] * unit)
    area = covered(Landscape(thing.kind, thing.path, max(thing.width, least), thing.filled))
    shapely.prepare(area)
    return area


@lru_cache(maxsize=CACHED_PARTS)
def _core(area: BaseGeometry, unit: float) -> BaseGeometry:
    return area.buffer(-_FOOTHILLS * unit, quad_segs=2)


def _cells(area: BaseGeometry, land: BaseGeometry, kind: LandscapeKind, unit: float) -> NDArray[np.int64]:
    """The column and row of each point of the lattice that lies in both shapes."""
    step = np.array(_SPACING[kind]) * unit
    first = np.maximum(area.bounds[:2], land.bounds[:2]) // step - 1
    last = np.minimum(area.bounds[2:], land.bounds[2:]) // step + 2
    if not (last > first).all():
        return np.empty((0, 2), np.int64)
    stride = math.ceil(math.sqrt(np.prod(last - first) / _MOST_GLYPHS))
    ranges = (np.arange(start, end, stride, dtype=np.int64) for start, end in zip(first, last, strict=True))
    cells: NDArray[np.int64] = np.stack(np.meshgrid(*ranges), axis=-1).reshape(-1, 2)
    for shape in (area, land):
        cells = cells[shapely.contains_xy(shape, *_places(cells, kind, unit).T)]
    return cells


def _places(cells: NDArray[np.int64], kind: LandscapeKind, unit: float) -> Line:
    jitter = (np.column_stack([_noise(cells, 0), _noise(cells, 1)]) - 0.5) * _JITTER
    staggered = cells + np.outer(cells[:, 1] % 2, (0.5, 0))
    places: Line = np.rint((staggered + jitter) * _SPACING[kind] * unit)
    return places


def _noise(cells: NDArray[np.int64], salt: int) -> Line:
    """A number from 0 to 1 for each cell, the same on every machine."""
    mixed = (cells[:, 0] * 73_856_093 ^ cells[:, 1] * 19_349_663 ^ salt * 83_492_791) % 2**31
    for _ in range(2):
        mixed = (mixed ^ mixed >> 15) * 1_103_515_245 % 2**31
    return np.asarray(mixed / 2**31, np.float64)


@lru_cache(maxsize=CACHED_PARTS)
def _ribbon(river: Landscape) -> BaseGeometry:
    """A river with its corners rounded, widening from its source."""
    points = np.array([*river.path, np.add(river.path[-1], 0.1)], np.float64)
    for _ in range(2):
        cuts = np.stack([0.75 * points[:-1] + 0.25 * points[1:], 0.25 * points[:-1] + 0.75 * points[1:]], 1)
        points = np.vstack([points[0], cuts.reshape(-1, 2), points[-1]])
    course = Curve(points)
    along = course.spaced(1.5 * river.width)
    middle, half = course.at(along), river.width / 2 * np.linspace(_SOURCE**2, 1, len(along)) ** 0.5
    heading = np.gradient(middle, axis=0)
    aside = heading[:, ::-1] * (-1, 1) * (half / np.maximum(np.hypot(*heading.T), 1e-9))[:, None]
    banks = shapely.Polygon(np.vstack([middle + aside, (middle - aside)[::-1]]))
    return shapely.make_valid(banks, method="structure", keep_collapsed=False)


@lru_cache(maxsize=8)
def _glyphs(style: Style) -> Sequence[Figure]:
    """For each kind its forms, and then the same smaller."""
    return [
        draw(form, size * style.unit, style)
        for draw in (_peak, _tree, _tuft)
        for size in (1, 0.72)
        for form in range(_FORMS)
    ]


def _peak(form: int, size: float, style: Style) -> Figure:
    """Lit from the north-west, and open at the foot, so that any tint shows through."""
    lean, height = ((-0.02, 0.42), (0.03, 0.36), (0.0, 0.47), (-0.04, 0.33))[form]
    foot, top = 0.19, 0.19 - height
    west = [
        (-0.33, foot),
        (-0.19, foot - 0.42 * height),
        (-0.14 + lean / 2, foot - 0.5 * height),
        (lean, top),
    ]
    east = [(0.11 + lean, foot - 0.62 * height), (0.17 + lean / 2, foot - 0.55 * height), (0.33, foot)]
    ridge = [(0.09, foot + 0.02), (0.0, foot - 0.28 * height), (lean + 0.035, foot - 0.55 * height)]
    colour = style.palette.mountain
    return Figure(
        (
            Shape(closed(np.array([*west, *ridge[::-1]]) * size), with_alpha(style.palette.land, 0.35)),
            Shape(closed(np.array([west[-1], *east, *ridge]) * size), with_alpha(colour, 0.27)),
            Shape(polylines([np.array(west + east) * size]), "", with_alpha(colour, 0.6), 0.022 * style.unit),
        )
    )


def _tree(form: int, size: float, style: Style) -> Figure:
    size *= (1, 0.88, 1.05, 0.92)[form]
    if form < 2:
        crown = circle((0, -0.035 * size), 0.1 * size)
    else:
        side = [(0.065, -0.05), (0.035, -0.05), (0.1, 0.07)]
        crown = closed(np.array([(0, -0.17), *side, *((-x, y) for x, y in reversed(side))]) * size)
    colour, width = with_alpha(style.palette.forest, 0.62), 0.02 * style.unit
    fill = with_alpha(blend(style.palette.forest, style.palette.land, 0.3), 0.42)
    trunk = polylines([np.array([(0, 0.075), (0, 0.14)]) * size])
    return Figure((Shape(crown, fill, colour, width), Shape(trunk, "", colour, 1.2 * width)))


def _tuft(form: int, size: float, style: Style) -> Figure:
    water = [[(-0.2, 0.06), (0.2, 0.06)], [(-0.13 + 0.04 * form, 0.13), (0.02 + 0.04 * form, 0.13)]]
    reeds = [[(0.04 * n, 0.03), (0.075 * n, -0.14 + 0.03 * n * n)] for n in range(-2, 3)] if form else []
    width = 0.024 * style.unit
    lines = ((water, style.palette.river), (reeds, with_alpha(style.palette.forest, 0.85)))
    return Figure(
        tuple(Shape(polylines(np.array(each) * size), "", colour, width) for each, colour in lines if each)
    )


def sample(kind: LandscapeKind, style: Style) -> Figure:
    """A little of a landscape, for a legend."""
    unit = style.unit
    if kind is LandscapeKind.RIVER:
        path = tuple((round(n * 0.22 * unit), round(math.sin(1.3 * n) * 0.14 * unit)) for n in range(7))
        ribbon = _ribbon(Landscape(kind, path, max(1, round(unit / 8))))
        return Figure((Shape(area_path(ribbon), style.palette.river),))
    first, (across, down) = 2 * _FORMS * _KINDS.index(kind), _SPACING[kind]
    return Figure(
        tuple(
            Shape(s.path.translated(x * across * unit, y * down * unit), s.fill, s.stroke, s.width)
            for form, (x, y) in enumerate(((0.5, -0.7), (0, 0), (1, 0)), 1)
            for s in _glyphs(style)[first + form].shapes
        )
    )
