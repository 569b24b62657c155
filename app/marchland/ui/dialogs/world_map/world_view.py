"""A map of the world, on which the author frames a region."""

from functools import cache

import shapely
from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QPen,
    QPolygonF,
    QTransform,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget

from marchland.mapgen.earth import MAX_LATITUDE, MIN_FRAME
from marchland.mapgen.natural_earth import Bounds, whole_layer
from marchland.mapmodel.model import Look
from marchland.mapmodel.palette import palette_of
from marchland.mapmodel.shapes import polygons_in
from marchland.ui.overrides import qt_override
from marchland.ui.tasks import Task
from marchland.ui.widgets.actions import ARROWS

_GRAB_DISTANCE = 6
"""How close to an edge, in pixels, a press grabs it."""
_MAX_ZOOM = 40.0
"""In pixels per degree."""
_WEST, _SOUTH, _EAST, _NORTH = range(4)
_CURSORS = {
    frozenset[int](): Qt.CursorShape.CrossCursor,
    frozenset({_WEST}): Qt.CursorShape.SizeHorCursor,
    frozenset({_EAST}): Qt.CursorShape.SizeHorCursor,
    frozenset({_SOUTH}): Qt.CursorShape.SizeVerCursor,
    frozenset({_NORTH}): Qt.CursorShape.SizeVerCursor,
    frozenset({_WEST, _NORTH}): Qt.CursorShape.SizeFDiagCursor,
    frozenset({_EAST, _SOUTH}): Qt.CursorShape.SizeFDiagCursor,
    frozenset({_WEST, _SOUTH}): Qt.CursorShape.SizeBDiagCursor,
    frozenset({_EAST, _NORTH}): Qt.CursorShape.SizeBDiagCursor,
}
_ALL_EDGES = frozenset(range(4))


@cache
def _shores() -> list[QPolygonF]:
    parts = [part for land in whole_layer("land") for part in polygons_in(land.shape)]
    plain = shapely.simplify([part for part in parts if part.area > 0.03], 0.07, preserve_topology=False)
    return [
        QPolygonF([QPointF(x, y) for x, y in shapely.get_coordinates(ring).tolist()])
        for ring in shapely.get_rings(shapely.get_parts(plain))
    ]


def _clamp_frame(frame: list[float]) -> Bounds:
    """Order a frame's edges, keep it within the limits, and round it to a tenth of a degree."""
    west, east = sorted(frame[::2])
    south, north = sorted(frame[1::2])
    south = min(max(south, -MAX_LATITUDE), MAX_LATITUDE - MIN_FRAME)
    north = min(max(north, south + MIN_FRAME), MAX_LATITUDE)
    width, height = round(min(max(east - west, MIN_FRAME), 360), 1), round(north - south, 1)
    west, south = round((west + 180) % 360 - 180, 1), round(south, 1)
    return west, south, round(west + width, 1), min(round(south + height, 1), MAX_LATITUDE)


class WorldView(QWidget):
    """The world repeats sideways, so a frame may cross the 180th meridian."""

    framed = Signal()
    """The author has changed `frame`, whose east may be more than 180."""

    def __init__(self, frame: Bounds) -> None:
        super().__init__()
        self.frame = frame
        self._middle, self._zoom = QPointF((frame[0] + frame[2]) / 2, 0), 0.0
        self._land = QPainterPath()
        self._drag: tuple[frozenset[int], QPointF, Bounds] | None = None
        self._panning: QPointF | None = None
        self.setAccessibleName("World map")
        self.setToolTip(
            "Drag to frame a region, or drag the frame or its edges. Scroll to zoom, and drag with the right "
            "button to pan.\nArrow keys move the frame, and with Shift resize it."
        )
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumHeight(150)
        Task(self, _shores, self._show_land)

    @qt_override
    def sizeHint(self) -> QSize:
        return QSize(420, 240)

    def show_frame(self, frame: Bounds) -> None:
        self.frame = frame
        self._set_view(QPointF((frame[0] + frame[2]) / 2, 0), 0)

    def to_widget(self, longitude: float, latitude: float) -> QPointF:
        """Convert degrees to a position, on the copy of the world that is nearest the middle of the view."""
        return self._transform().map(QPointF(longitude + self._wrap_offset(longitude), latitude))

    def _show_land(self, shores: list[QPolygonF]) -> None:
        for shore in shores:
            self._land.addPolygon(shore)
        self.update()

    # The view

    @property
    def _scale(self) -> float:
        return max(self._zoom, self.width() / 360, self.height() / 180)

    def _transform(self) -> QTransform:
        view = QTransform.fromTranslate(self.width() / 2, self.height() / 2).scale(self._scale, -self._scale)
        return view.translate(-self._middle.x(), -self._middle.y())

    def _degrees(self, position: QPointF) -> QPointF:
        return self._transform().inverted()[0].map(position)

    def _wrap_offset(self, longitude: float) -> int:
        return 360 * round((self._middle.x() - longitude) / 360)

    def _set_view(self, middle: QPointF, zoom: float) -> None:
        self._zoom = min(zoom, _MAX_ZOOM)
        spare = 90 - self.height() / 2 / self._scale
        self._middle = QPointF(middle.x(), min(max(middle.y(), -spare), spare))
        self.update()

    @qt_override
    def paintEvent(self, event: QPaintEvent) -> None:
        colours, view = palette_of(Look()), self._transform()
        west, south, east, north = self.frame
        box = QRectF(west + self._wrap_offset((west + east) / 2), south, east - west, north - south)
        boxes = [view.mapRect(box.translated(turn, 0)) for turn in (-360, 0, 360)]
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(self.rect(), QColor(colours.shallows))
            painter.setPen(QPen(QColor(colours.sea_border), 0))
            painter.setBrush(QColor(colours.land))
            edges = (self._degrees(QPointF(x, 0)).x() for x in (0, self.width()))
            for turn in {360 * round(edge / 360) for edge in edges}:
                painter.setTransform(QTransform.fromTranslate(turn, 0) * view)
                painter.drawPath(self._land)
            painter.resetTransform()
            shade = QPainterPath()
            for rect in (QRectF(self.rect()), *boxes):
                shade.addRect(rect)
            painter.fillPath(shade, QColor(30, 40, 50, 45))
            painter.setPen(QPen(QColor(colours.arrow), 2.5 if self.hasFocus() else 1.5))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRects(boxes)

    # Gestures

    def _edges_at(self, position: QPointF) -> frozenset[int]:
        """Return the edges that a press at this position would move."""
        west, south, east, north = self.frame
        at, reach = self._degrees(position), _GRAB_DISTANCE / self._scale
        x, y = at.x() - 360 * round((at.x() - (west + east) / 2) / 360), at.y()
        if not (west - reach <= x <= east + reach and south - reach <= y <= north + reach):
            return frozenset()
        across, up = min(reach, (east - west) / 4), min(reach, (north - south) / 4)
        near = x < west + across, y < south + up, x > east - across, y > north - up
        return frozenset(edge for edge in _ALL_EDGES if near[edge]) or _ALL_EDGES

    def _move(self, start: Bounds, edges: frozenset[int], east: float, north: float) -> None:
        if edges == _ALL_EDGES:
            north = min(max(north, -MAX_LATITUDE - start[_SOUTH]), MAX_LATITUDE - start[_NORTH])
        frame = _clamp_frame(
            [at + (east, north)[edge % 2] * (edge in edges) for edge, at in enumerate(start)]
        )
        if frame != self.frame:
            self.frame = frame
            self.update()
            self.framed.emit()

    @qt_override
    def mousePressEvent(self, event: QMouseEvent) -> None:
        at = self._degrees(event.position())
        if event.button() is not Qt.MouseButton.LeftButton:
            self._panning = at
        elif edges := self._edges_at(event.position()):
            self._drag = edges, event.position(), self.frame
        else:
            self._drag = frozenset({_EAST, _SOUTH}), event.position(), (at.x(), at.y(), at.x(), at.y())

    @qt_override
    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._panning is not None:
            self._set_view(self._middle + self._panning - self._degrees(event.position()), self._zoom)
        elif self._drag:
            edges, pressed, start = self._drag
            moved = event.position() - pressed
            # A click that slips a little must not throw the frame away.
            if start[_WEST] != start[_EAST] or moved.manhattanLength() > _GRAB_DISTANCE:
                self._move(start, edges, moved.x() / self._scale, -moved.y() / self._scale)
        else:
            self.setCursor(_CURSORS.get(self._edges_at(event.position()), Qt.CursorShape.SizeAllCursor))

    @qt_override
    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._drag = self._panning = None

    @qt_override
    def wheelEvent(self, event: QWheelEvent) -> None:
        under = self._degrees(event.position())
        self._set_view(self._middle, self._scale * 1.4 ** (event.angleDelta().y() / 120))
        self._set_view(self._middle + under - self._degrees(event.position()), self._zoom)

    @qt_override
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if step := ARROWS.get(event.key()):
            resizing = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            self._move(self.frame, frozenset({_EAST, _NORTH}) if resizing else _ALL_EDGES, step[0], -step[1])
        else:
            super().keyPressEvent(event)
