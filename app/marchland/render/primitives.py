"""What a picture is made of: shapes, instances of figures, and bitmaps. Screen and exports share them."""

import math
import struct
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import accumulate

import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray
from PySide6.QtCore import QByteArray, QDataStream, QIODevice, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainterPath, QTransform
from shapely.geometry.base import BaseGeometry

from marchland.mapmodel.shapes import Place

Line = NDArray[np.float64]

# How Qt streams a path's elements. Going through it is far quicker than a call for each point.
_ELEMENT = np.dtype([("kind", ">i4"), ("x", ">f8"), ("y", ">f8")])


@dataclass(frozen=True, eq=False, slots=True)
class Shape:
    """A path, filled and then stroked with round ends. Colours are `#rrggbb` or `#aarrggbb`."""

    path: QPainterPath
    fill: str = ""
    stroke: str = ""
    width: float = 0
    clip: QPainterPath | None = None
    fine: bool = False
    """A line that stays thin when the screen is zoomed in."""
    text: str = ""
    """What the path spells, if it is lettering."""
    stripes: tuple[str, ...] = ()
    """Colours that a painter lays in turn, in slanting bands `width` wide, in place of the fill."""

    @property
    def bounds(self) -> QRectF:
        if self.clip is not None:
            return self.clip.controlPointRect()
        return padded(self.path.controlPointRect(), self.width / 2)


@dataclass(frozen=True, eq=False)
class Figure:
    """Shapes around the origin, to be drawn in many places."""

    shapes: tuple[Shape, ...]

    @cached_property
    def bounds(self) -> QRectF:
        return bounds_of(self.shapes)


@dataclass(frozen=True, eq=False, slots=True)
class Instance:
    figure: Figure
    at: Place
    opacity: float = 1.0
    layer: str = ""
    """Which layer of an SVG it belongs in, where its place in the order does not tell."""

    @property
    def bounds(self) -> QRectF:
        return self.figure.bounds.translated(*self.at)


@dataclass(frozen=True, eq=False, slots=True)
class Bitmap:
    image: QImage
    bounds: QRectF
    opacity: float = 1.0


Item = Shape | Instance | Bitmap


def bounds_of(items: Iterable[Item]) -> QRectF:
    box = QRectF()
    for item in items:
        box = box.united(item.bounds)
    return box


def padded(box: QRectF, margin: float) -> QRectF:
    return box.adjusted(-margin, -margin, margin, margin)


def corners(box: QRectF) -> tuple[float, float, float, float]:
    return box.left(), box.top(), box.right(), box.bottom()


def rect_of(bounds: tuple[float, float, float, float]) -> QRectF:
    x0, y0, x1, y1 = bounds
    return QRectF(x0, y0, x1 - x0, y1 - y0)


def polylines(lines: Iterable[ArrayLike]) -> QPainterPath:
    """A path of straight lines. Filled, it follows the winding rule."""
    parts = [np.asarray(line) for line in lines]
    path = QPainterPath()
    if parts:
        points, starts = np.concatenate(parts), [0, *accumulate(len(part) for part in parts[:-1])]
        elements = np.empty(len(points), _ELEMENT)
        elements["kind"], elements["x"], elements["y"] = 1, points[:, 0], points[:, 1]
        elements["kind"][starts] = 0
        ending = struct.pack(">ii", starts[-1], Qt.FillRule.WindingFill.value)
        data = QByteArray(struct.pack(">i", len(points)) + elements.tobytes() + ending)
        QDataStream(data) >> path
    return path


def path_bytes(path: QPainterPath) -> bytes:
    """The path as Qt streams it. Equal paths give equal bytes."""
    data = QByteArray()
    QDataStream(data, QIODevice.OpenModeFlag.WriteOnly) << path
    return bytes(data.data())


def elements_of(path: QPainterPath) -> list[tuple[int, float, float]]:
    """Each element's kind (0 move, 1 line, 2 curve, 3 the rest of a curve), x and y."""
    count = 0 if path.isEmpty() else path.elementCount()
    return list(np.frombuffer(path_bytes(path), _ELEMENT, count, offset=4).tolist())


def warped(path: QPainterPath, move: Callable[[Line], Line]) -> QPainterPath:
    """A path with all of its points, those that control curves too, moved at once."""
    result, data = QPainterPath(), bytearray(path_bytes(path))
    if not path.isEmpty():
        elements = np.frombuffer(data, _ELEMENT, path.elementCount(), offset=4)
        elements["x"], elements["y"] = move(np.column_stack([elements["x"], elements["y"]])).T
        QDataStream(QByteArray(bytes(data))) >> result
    return result


def transformed(shapes: Iterable[Shape], transform: QTransform) -> list[Shape]:
    """Shapes that are moved, turned or scaled, with their lines scaled too."""
    scale = math.sqrt(abs(transform.determinant()))
    return [
        replace(
            shape,
            path=transform.map(shape.path),
            width=shape.width * scale,
            clip=None if shape.clip is None else transform.map(shape.clip),
        )
        for shape in shapes
    ]


def area_path(shape: BaseGeometry) -> QPainterPath:
    points = shapely.get_coordinates(shape)
    # Most shapes are one ring, which comes back to its start only at the end; taking one apart is slow.
    if len(points) and np.count_nonzero((points == points[0]).all(axis=1)[:-1]) == 1:
        path = polylines([points])
    else:
        rings = shapely.get_rings(shapely.get_parts(shape))
        path = polylines(shapely.get_coordinates(ring) for ring in rings)
    path.setFillRule(Qt.FillRule.OddEvenFill)
    return path


def circle(at: Place, radius: float) -> QPainterPath:
    path = QPainterPath()
    path.addEllipse(QPointF(*at), radius, radius)
    return path


def rectangle(box: QRectF, rounding: float = 0) -> QPainterPath:
    path = QPainterPath()
    path.addRoundedRect(box, rounding, rounding)
    return path


@lru_cache(maxsize=1024)
def blend(colour: str, other: str, share: float) -> str:
    """Mix a share of `other` into `colour`."""
    a, b = QColor(colour), QColor(other)
    channels = ((a.red(), b.red()), (a.green(), b.green()), (a.blue(), b.blue()))
    return "#" + "".join(f"{round(x + (y - x) * share):02x}" for x, y in channels)


@lru_cache(maxsize=1024)
def with_alpha(colour: str, opacity: float) -> str:
    return f"#{round(opacity * 255):02x}{QColor(colour).name()[1:]}"


def brightness(colour: str) -> float:
    """The grey that a colour prints as, from 0 to 1."""
    c = QColor(colour)
    return 0.299 * c.redF() + 0.587 * c.greenF() + 0.114 * c.blueF()
