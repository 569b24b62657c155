"""Highlighting provinces, and pens that keep their width on the screen."""

from collections.abc import Iterable

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QGuiApplication, QPainter, QPen

from marchland.board import province_of
from marchland.mapmodel.model import Map
from marchland.mapmodel.shapes import outline
from marchland.render.drawing import Drawing
from marchland.render.primitives import rect_of
from marchland.render.terrain import provinces_within
from marchland.ui.widgets.colours import tinted


def pen(colour: QColor | str, width: float = 2, style: Qt.PenStyle = Qt.PenStyle.SolidLine) -> QPen:
    """A pen `width` pixels wide at every zoom. One of a single pixel is by far the quickest."""
    made = QPen(QColor(colour), _on_device(width), style, Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.BevelJoin)
    made.setCosmetic(True)
    return made


def _on_device(pixels: float) -> float:
    """Qt measures a cosmetic pen in the screen's own pixels, which at high DPI are smaller."""
    return pixels * QGuiApplication.primaryScreen().devicePixelRatio()


def highlight(
    painter: QPainter,
    drawing: Drawing,
    locations: Iterable[str],
    colour: QColor | str,
    *,
    fill: float = 0.25,
    width: float = 2,
) -> None:
    """Tint and outline provinces; `fill` is the tint's opacity, and either it or `width` may be 0.

    Call it from `Tool.paint` for a few, and from an overlay (`MapView.set_overlay`) for many.
    """
    painter.save()
    painter.setBrush(tinted(colour, fill) if fill else Qt.BrushStyle.NoBrush)
    painter.setPen(pen(colour, width) if width else Qt.PenStyle.NoPen)
    window = QRectF(painter.viewport()).adjusted(-width, -width, width, width)
    seen = painter.transform().inverted()[0].mapRect(window)
    if painter.hasClipping():
        spill = _on_device(width) / painter.transform().m11()
        seen &= painter.clipBoundingRect().adjusted(-spill, -spill, spill, spill)
    wanted = {province_of(location) for location in locations}
    for id in sorted(wanted.intersection(provinces_within(drawing.map, seen))):
        painter.drawPath(drawing.province_path(id))
    painter.restore()


def province_box(map: Map, locations: Iterable[str]) -> QRectF:
    """The rectangle around provinces; null if there are none."""
    box = QRectF()
    for id in {province_of(location) for location in locations} & map.provinces.keys():
        box |= rect_of(outline(map, id).bounds)
    return box
