"""What Play mode draws over the map: lit targets, rings around units and the line of an unfinished order."""

from collections.abc import Collection, Mapping

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPolygonF

from marchland.board import province_of
from marchland.game.view import Result
from marchland.mapmodel.shapes import Place
from marchland.render.drawing import Drawing
from marchland.ui.canvas import MapView, highlight, pen
from marchland.ui.play.hit_test import gap

LIT, CHOSEN = QColor("#e8590c"), QColor("#1769c4")
_SHADE, _LIGHT = QColor(22, 32, 48, 46), QColor(255, 255, 255, 40)
_FEW = 20
"""More provinces than this get the thin outline, which is far quicker to draw."""


def light_up(
    view: MapView, locations: Collection[str], alone: bool = False, in_range: Collection[str] = ()
) -> None:
    """Show where a click would be taken, in place of what was lit before.

    If `alone`, the rest of the map is shaded. No tint would do, since any may be some power's colour.
    The provinces `in_range` are left unshaded too, with a dashed outline.
    """
    drawing = view.drawing
    shown = list(filter(drawing.has, locations))
    paths = [drawing.province_path(province) for province in set(map(province_of, shown))]
    ranged = [drawing.province_path(province) for province in in_range if drawing.has(province)]
    spots, radius = [QPointF(*drawing.unit_position(at)) for at in shown], drawing.unit / 6

    def paint(painter: QPainter, area: QRectF) -> None:
        reach = area.adjusted(-radius, -radius, radius, radius)
        near = [path for path in paths if path.controlPointRect().intersects(reach)]
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        if alone:
            painter.fillRect(drawing.page & reach, _SHADE)
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Source)
        for path in (*ranged, *near):
            painter.fillPath(path, _LIGHT)
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceOver)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for path in ranged:
            painter.strokePath(path, pen(LIT, 1, Qt.PenStyle.DashLine))
        for path in near:
            painter.strokePath(path, pen(CHOSEN, 1 if alone or len(paths) > _FEW else 2))
        painter.setPen(pen("white", 1))
        painter.setBrush(CHOSEN)
        for spot in filter(reach.contains, spots):
            painter.drawEllipse(spot, radius, radius)

    view.set_overlay("targets", paint if locations else None)


def ring(painter: QPainter, drawing: Drawing, spot: Place, colour: QColor) -> None:
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for ink, width in ((QColor("white"), 5), (colour, 2.5)):
        painter.setPen(pen(ink, width))
        painter.drawEllipse(QPointF(*spot), drawing.piece_size * 0.72, drawing.piece_size * 0.72)


def aim(painter: QPainter, drawing: Drawing, start: Place, end: Place) -> None:
    """An arrow from a unit's ring to where it is about to be sent."""
    line = QLineF(QPointF(*start), QPointF(*start) + QPointF(*gap(drawing.map, start, end)))
    if line.length() < drawing.piece_size:
        return
    along = (line.p2() - line.p1()) * (drawing.piece_size / line.length())
    aside, neck = QPointF(-along.y(), along.x()) * 0.2, line.p2() - along * 0.45
    painter.setPen(pen(CHOSEN, 2.5, Qt.PenStyle.DotLine))
    painter.drawLine(line.p1() + along * 0.72, neck)
    painter.setPen(pen("white", 1))
    painter.setBrush(CHOSEN)
    painter.drawPolygon(QPolygonF([line.p2(), neck + aside, neck - aside]))


def spotlight(painter: QPainter, drawing: Drawing, result: Result, spots: Mapping[str, Place]) -> None:
    """Pick out the unit that had an order, and those that its explanation names."""
    by_province = {province_of(at): spot for at, spot in spots.items()}
    others = [at for at in result.culprits if province_of(at) != province_of(result.at)]
    for locations, colour in ((others, LIT), ([result.at], CHOSEN)):
        # A coloured wash would pass for another power's tint.
        highlight(painter, drawing, locations, "white", fill=0.3, width=0)
        highlight(painter, drawing, locations, colour, fill=0, width=1.5)
        for province in by_province.keys() & map(province_of, locations):
            ring(painter, drawing, by_province[province], colour)
