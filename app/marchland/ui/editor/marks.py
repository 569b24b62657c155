"""The lines, dots and labels that tools draw over the map. Sizes are in pixels, at every zoom."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

import shapely
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath
from shapely.geometry.base import BaseGeometry

from marchland.mapmodel.shapes import Place
from marchland.render import curves
from marchland.render.drawing import Drawing
from marchland.render.primitives import area_path, polylines
from marchland.ui.canvas import highlight, pen
from marchland.ui.widgets.colours import tinted

ACCENT = "#7a3df0"
"""What is selected or being drawn. No theme and no overlay uses violet."""
REFUSED = "#e0261c"
ARMY = "#d9730d"
FLEET = "#0f6fde"
HALO = "#ffffff"
FEW_SELECTED = 2
"""A selection this small is drawn with each frame, which is quicker than filling a layer of tiles."""


def pixel(painter: QPainter) -> float:
    """The size of one pixel in grid steps."""
    return 1 / painter.transform().m11()


@lru_cache(maxsize=64)
def outline_path(geometry: BaseGeometry) -> QPainterPath:
    return polylines(shapely.get_coordinates(part) for part in shapely.get_parts(geometry))


def stroke(painter: QPainter, path: QPainterPath, colour: str = ACCENT, width: float = 2) -> None:
    painter.strokePath(path, pen(colour, width))


def line(painter: QPainter, points: ArrayLike, colour: str = ACCENT, width: float = 2) -> None:
    stroke(painter, polylines([points]), colour, width)


def dashes(painter: QPainter, points: Sequence[Place], colour: str = ACCENT, width: float = 1) -> None:
    painter.strokePath(polylines([points]), pen(colour, width, Qt.PenStyle.DashLine))


def glow(painter: QPainter, path: QPainterPath, colour: str = ACCENT) -> None:
    """Highlight a line without hiding it."""
    painter.strokePath(path, pen(tinted(colour, 0.25), 10))


def area(painter: QPainter, shape: BaseGeometry, colour: str = ACCENT, opacity: float = 0.2) -> None:
    painter.setBrush(tinted(colour, opacity))
    painter.setPen(pen(colour, 1))
    painter.drawPath(area_path(shape))


def selection(painter: QPainter, drawing: Drawing, provinces: Iterable[str]) -> None:
    highlight(painter, drawing, provinces, ACCENT, fill=0.08)


def dots(
    painter: QPainter, places: Iterable[Place], radius: float, fill: str = HALO, edge: str = ACCENT
) -> None:
    size = radius * pixel(painter)
    painter.setBrush(QColor(fill))
    painter.setPen(pen(edge, 1))
    for place in places:
        painter.drawEllipse(QPointF(*place), size, size)


def squares(painter: QPainter, places: Iterable[Place], radius: float, fill: str = HALO) -> None:
    size = radius * pixel(painter)
    painter.setBrush(QColor(fill))
    painter.setPen(pen(ACCENT, 1))
    painter.drawRects([QRectF(x - size, y - size, 2 * size, 2 * size) for x, y in places])


def ring(painter: QPainter, place: Place, radius: float, colour: str = ACCENT) -> None:
    """`radius` is in grid steps."""
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.setPen(pen(colour, 1.5))
    painter.drawEllipse(QPointF(*place), radius, radius)


def cross(painter: QPainter, place: Place) -> None:
    """Mark the place where an edit was refused."""
    dots(painter, [place], 9, REFUSED, HALO)
    stroke(painter, curves.cross(place, 3.5 * pixel(painter)), HALO)


def tag(painter: QPainter, place: Place, text: str, colour: str = ACCENT) -> None:
    """Draw a short label just above a place."""
    at = painter.transform().map(QPointF(*place))
    painter.save()
    painter.resetTransform()
    box = QRectF(painter.fontMetrics().boundingRect(text)).adjusted(-7, -2, 7, 2)
    box.moveCenter(at - QPointF(0, box.height() / 2 + 12))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colour))
    painter.drawRoundedRect(box, 4, 4)
    painter.setPen(QColor(HALO))
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)
    painter.restore()
