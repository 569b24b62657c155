"""A shape as a coarse grid of cells, for finding where a box fits and how far a point is from the edge."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely
from numpy.typing import NDArray
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QPainterPath, QPen, QTransform
from shapely import MultiPolygon

from marchland.mapmodel.model import Point
from marchland.mapmodel.shapes import Place
from marchland.render.primitives import Line, area_path, polylines

Numbers = NDArray[np.float64]

_MOST_CELLS = 110
_COVERED = 200
"""The grey, of 255, from which a cell counts as inside."""


@dataclass(frozen=True, slots=True)
class Obstacle:
    """An upright box that names, units and centres must avoid."""

    at: Place
    reach: tuple[float, float]
    """Half its width and half its height."""

    @property
    def box(self) -> QRectF:
        (x, y), (across, down) = self.at, self.reach
        return QRectF(x - across, y - down, 2 * across, 2 * down)

    def clears(self, places: Line, reach: tuple[float, float]) -> NDArray[np.bool_]:
        """For each of `places`, whether a box of that reach would miss this one."""
        beside = np.abs(places[:, 0] - self.at[0]) >= self.reach[0] + reach[0]
        return beside | (np.abs(places[:, 1] - self.at[1]) >= self.reach[1] + reach[1])


@dataclass(frozen=True, slots=True, eq=False)
class Swath:
    """What a river, a stroke of landscape or a text covers."""

    path: QPainterPath
    width: float
    filled: bool


class CellGrid:
    """The cells in the largest part of a shape. Boxes must avoid `taken`, `lines` and `swaths`."""

    def __init__(
        self,
        shape: MultiPolygon,
        unit: float,
        taken: tuple[Obstacle, ...] = (),
        lines: tuple[tuple[Point, ...], ...] = (),
        swaths: tuple[Swath, ...] = (),
    ) -> None:
        is_one = shapely.get_num_geometries(shape) == 1  # Taking a shape apart is slow.
        part = shape if is_one else max(shape.geoms, key=lambda part: part.area)
        x0, y0, x1, y1 = part.bounds
        self.area: float = part.area
        self.cell = max(
            min(unit / 8, math.sqrt(self.area) / 8),
            math.sqrt(self.area) / 26,
            math.hypot(x1 - x0, y1 - y0) / _MOST_CELLS,
        )
        self.path = area_path(part)
        self._unit, self._taken, self._lines, self._swaths = unit, taken, lines, swaths
        self._sums: dict[float, tuple[NDArray[np.int32], Line]] = {}

    @cached_property
    def cells(self) -> tuple[Line, Numbers]:
        """The middle of each cell inside, and its distance from the edge."""
        inside, corner = self._mask(0, bare=True)
        rows, columns = np.nonzero(inside)
        if not len(rows):
            middle = self.path.pointAtPercent(0)
            return np.array([(middle.x(), middle.y())]), np.zeros(1)
        places = corner + (np.column_stack([columns, rows]) + 0.5) * self.cell
        return places, (_depths(inside)[rows, columns] - 0.5) * self.cell

    @cached_property
    def slant(self) -> float:
        """The direction in which it is longest, in degrees from -90 to 90."""
        x, y = (self.cells[0] - self.cells[0].mean(axis=0)).T
        return math.degrees(math.atan2(2 * float(x @ y), float(x @ x - y @ y))) / 2

    def fits(self, width: float, height: float, angle: float) -> Line:
        """Every place where the middle of a tilted box may go."""
        if angle not in self._sums:
            inside, corner = self._mask(angle, bare=False)
            sums = np.zeros((inside.shape[0] + 1, inside.shape[1] + 1), np.int32)
            sums[1:, 1:] = inside.cumsum(axis=0).cumsum(axis=1)
            self._sums[angle] = sums, corner
        sums, corner = self._sums[angle]
        w, h = math.ceil(width / self.cell), math.ceil(height / self.cell)
        if w >= sums.shape[1] or h >= sums.shape[0]:
            return np.empty((0, 2))
        rows, columns = np.nonzero(sums[h:, w:] - sums[:-h, w:] - sums[h:, :-w] + sums[:-h, :-w] == w * h)
        return (corner + np.column_stack([columns + w / 2, rows + h / 2]) * self.cell) @ axes(angle)

    def _mask(self, angle: float, bare: bool) -> tuple[NDArray[np.bool_], Line]:
        """The cells inside, with the grid turned by `angle`, and the grid's corner. The rim is outside."""
        turn = QTransform().rotate(-angle)
        box = turn.map(self.path).controlPointRect()
        left, top = box.left() - self.cell, box.top() - self.cell
        width, height = (math.ceil(side / self.cell) + 2 for side in (box.width(), box.height()))
        image = QImage(width, height, QImage.Format.Format_RGB32)
        image.fill(Qt.GlobalColor.black)
        with QPainter(image) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setTransform(
                turn * QTransform().scale(1 / self.cell, 1 / self.cell).translate(-left, -top)
            )
            painter.fillPath(self.path, Qt.GlobalColor.white)
            if not bare:
                self._block(painter)
        pixels = np.frombuffer(image.constBits(), np.uint32).reshape(height, width)
        return (pixels & 255) >= _COVERED, np.array([left, top])

    def _block(self, painter: QPainter) -> None:
        for obstacle in self._taken:
            painter.fillRect(obstacle.box, Qt.GlobalColor.black)
        if self._lines:
            width = max(self._unit / 6, self.cell)  # Any thinner, it would leave every cell free.
            painter.strokePath(polylines(self._lines), QPen(Qt.GlobalColor.black, width))
        for swath in self._swaths:
            pen = QPen(Qt.GlobalColor.black, max(swath.width, self.cell))
            pen.setCapStyle(Qt.PenCapStyle.RoundCap)
            painter.strokePath(swath.path, pen)
            if swath.filled:
                painter.fillPath(swath.path, Qt.GlobalColor.black)


def axes(angle: float) -> Line:
    """The directions along and across something tilted clockwise."""
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    return np.array([[cos, sin], [-sin, cos]])


def distances(places: Line, to: Place | Line) -> Numbers:
    to = np.asarray(to)
    across, down = places[..., 0] - to[..., 0], places[..., 1] - to[..., 1]
    lengths: Numbers = np.sqrt(across * across + down * down)
    return lengths


def _depths(inside: NDArray[np.bool_]) -> Numbers:
    """Each cell's distance from the nearest cell outside.

    scipy's `distance_transform_edt` would save 0.1 ms a province, but importing it delays the first map by
    0.3 s.
    """
    height, width = inside.shape
    rows = np.arange(height, dtype=np.float32)[:, None]
    above = rows - np.maximum.accumulate(np.where(inside, 0, rows))
    below = np.minimum.accumulate(np.where(inside, height, rows)[::-1])[::-1] - rows
    columns = np.arange(width, dtype=np.float32)
    squares = np.minimum(above, below)[:, :, None] ** 2 + (columns[:, None] - columns) ** 2
    depths: Numbers = np.sqrt(squares.min(axis=1), dtype=np.float64)
    return depths
