"""The widget that shows a map."""

import time
from collections.abc import Iterable, Iterator
from dataclasses import replace

from PySide6.QtCore import (
    QEasingCurve,
    QEvent,
    QPoint,
    QPointF,
    QRectF,
    Qt,
    QTimer,
    QVariantAnimation,
    Signal,
)
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget

from marchland.atlas.model import Map
from marchland.atlas.shapes import Place, unit_size
from marchland.game.view import Scene
from marchland.render.drawing import Drawing
from marchland.render.ground import Washes
from marchland.ui.canvas.gestures import Gestures
from marchland.ui.canvas.highlight import province_box
from marchland.ui.canvas.layers import Layers
from marchland.ui.canvas.tiles import Job, Paint
from marchland.ui.canvas.toast import Toast
from marchland.ui.canvas.tool import Tool
from marchland.ui.canvas.viewport import Viewport

_GLIDE_MS = 140
_QUIET_MS = 250
_PAUSE_MS = 60
# Seconds of a frame that may go to drawing tiles: few while the pointer moves, and otherwise enough
# for an edit, or at first an ordinary map, to appear all at once.
_HURRIED_SLICE, _SLICE, _FIRST_SLICE = 0.004, 0.04, 0.6
_ORDINARY_PROVINCES = 120
_REGION_MARGIN = 60
_SMALLEST_REGION = 14
"""In unit widths: zooming to something tiny still shows where it is."""


class MapView(QWidget):
    """Shows a map and a scene, pans and zooms by itself, and passes all else to its tool.

    From the bottom up it draws the still map, the overlays, the pieces and marks, and what the tool
    paints. All but the last are kept in tiles. Points are in the map's grid steps.
    """

    hint_changed = Signal(str)
    moved = Signal()
    """It has been panned, zoomed or resized."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setAccessibleName("Map")
        self.setMinimumSize(240, 180)
        self.viewport = Viewport()
        self.hint = ""
        self.tool = Tool()
        self.tool.view = self
        self.toast = Toast(self)
        self._layers = Layers(self, self._changed)
        self._gestures = Gestures(self)
        self._fitted = True
        self._fresh = True
        self._course = (self.viewport, self.viewport)
        self._glide = QVariantAnimation(self, startValue=0.0, endValue=1.0, duration=_GLIDE_MS)
        self._glide.setEasingCurve(QEasingCurve.Type.OutCubic)
        self._glide.valueChanged.connect(self._glide_to)
        self._zoomed_at = self._used_at = 0.0
        self._worker = QTimer(self, singleShot=True)
        self._worker.timeout.connect(self._work)

    # What is shown

    @property
    def map(self) -> Map:
        return self.drawing.map

    @property
    def scene(self) -> Scene:
        return self.drawing.scene

    @property
    def drawing(self) -> Drawing:
        assert self._layers.drawing, "no map has been shown"
        return self._layers.drawing

    @property
    def sharp(self) -> bool:
        """Whether all that is in sight has been drawn at this zoom."""
        return next(self._layers.due(self.viewport), None) is None

    def show_map(
        self, map: Map, scene: Scene | None = None, *, references: bool = False, washes: Washes | None = None
    ) -> None:
        """Only what differs from the last call is drawn again, so call it for every change.

        Without a scene it shows the opening position. `references` shows the pictures to trace.
        """
        self._layers.show(map, scene, references, washes)
        if (map.size, map.wraps) != (self.viewport.page, self.viewport.wraps):
            self._layers.clear()
            self.viewport = replace(self.viewport, page=map.size, wraps=map.wraps)
            self.fit(glide=False)

    def preview(self, map: Map | None) -> None:
        """Show the ground as a border that is being dragged would leave it, until None or the next map."""
        self._layers.preview(map)

    def set_overlay(self, name: str, paint: Paint | None, changed: Iterable[QRectF] | None = None) -> None:
        """Lay something over the map and under the pieces, or with None take it away.

        `paint(painter, area)` is called for each tile, and should skip what lies outside `area`. Use
        this for what is costly and seldom changes, such as a selection or all the links, and set it
        again when it does change, in the `changed` areas or everywhere.
        """
        self._layers.set_overlay(name, paint, changed)

    def show_pieces(self, shown: bool) -> None:
        """Hide the scene's pieces and marks, while a tool draws them in motion."""
        self._layers.pieces_shown = shown
        self._changed()

    def forget_pieces(self) -> None:
        """Let no old picture of the pieces and marks stand in, even for a frame, while new ones are drawn."""
        self._layers.forget_pieces()

    def notify(self, message: str) -> None:
        self.toast.say(message, refusal=False)

    def refuse(self, reason: str) -> None:
        self.toast.say(reason, refusal=True)

    # The tool

    def set_tool(self, tool: Tool) -> None:
        self._gestures.cancel()
        self.tool, tool.view = tool, self
        tool.activate()
        self.refresh()

    def cancel(self) -> None:
        """Drop the gesture under way, as Escape does."""
        self._gestures.cancel()
        self.refresh()

    def refresh(self) -> None:
        """Repaint, and take up the tool's cursor and hint."""
        self.setCursor(self._gestures.cursor or self.tool.cursor)
        if (hint := self.tool.hint) != self.hint:
            self.hint = hint
            self.hint_changed.emit(hint)
        self.update()

    def steps(self, pixels: float) -> float:
        """A distance on the screen in grid steps, as for how near a click must be."""
        return pixels / self.viewport.scale

    def to_widget(self, point: Place) -> QPoint:
        """Where a point is in the widget; on a wrapping map, in the copy nearest the middle."""
        return self.viewport.transform(self.viewport.nearest_copy(point[0])).map(QPointF(*point)).toPoint()

    # Getting about

    def fit(self, glide: bool = True) -> None:
        self._go(self._goal.fitted(), glide, fitted=True)

    def zoom_by(self, factor: float, about: QPointF | None = None, glide: bool = True) -> None:
        self._go(self._goal.zoomed(factor, QRectF(self.rect()).center() if about is None else about), glide)

    def pan_by(self, pixels: QPointF, glide: bool = False) -> None:
        self._go(self._goal.panned(pixels), glide)

    def zoom_to(self, region: QRectF, glide: bool = True, least: float = _SMALLEST_REGION) -> None:
        least *= unit_size(self.map)
        around = QRectF(region.center().x() - least / 2, region.center().y() - least / 2, least, least)
        self._go(self.viewport.showing(region | around, _REGION_MARGIN), glide)

    def zoom_to_provinces(self, provinces: Iterable[str], glide: bool = True) -> None:
        if not (region := province_box(self.map, provinces)).isNull():
            self.zoom_to(region, glide)

    def reveal(self, point: Place) -> None:
        """Pan to a point, unless it is in sight."""
        at = self.to_widget(point)
        if not self.rect().adjusted(24, 24, -24, -24).contains(at):
            self._go(self.viewport.panned(QPointF(self.rect().center() - at)), glide=True)

    def look_as(self, other: "MapView") -> None:
        """Show the part of the page that another view shows."""
        if other._fitted or other.viewport.page != self.viewport.page:
            self.fit(glide=False)
        else:
            self._go(replace(self.viewport, zoom=other.viewport.zoom, centre=other.viewport.centre), False)

    def stop_moving(self) -> None:
        self._glide.stop()

    def settle(self) -> None:
        """Finish at once all that would otherwise arrive by degrees, as before taking a screenshot."""
        self._place(self._goal)
        self._glide.stop()
        self._layers.wait_for_artwork()
        for job in self._layers.due(self.viewport):
            job(False)

    @property
    def _gliding(self) -> bool:
        return self._glide.state() is QVariantAnimation.State.Running

    @property
    def _goal(self) -> Viewport:
        return self._course[1] if self._gliding else self.viewport

    def _go(self, goal: Viewport, glide: bool, fitted: bool = False) -> None:
        self._glide.stop()
        self._fitted, self._used_at = fitted, time.perf_counter()
        if glide and self.isVisible():
            self._course = (self.viewport, goal)
            self._glide.start()
        else:
            self._place(goal)

    def _glide_to(self, share: float) -> None:
        start, goal = self._course
        self._place(goal if share >= 1 else start.towards(goal, share))

    def _place(self, viewport: Viewport) -> None:
        if viewport != self.viewport:
            if viewport.span != self.viewport.span:
                self._zoomed_at = time.perf_counter()
            self.viewport = viewport
            self.moved.emit()
            self.update()

    def _measure(self) -> None:
        size, ratio = (self.width(), self.height()), self.devicePixelRatioF()
        if (size, ratio) != (self.viewport.size, self.viewport.ratio):
            if ratio != self.viewport.ratio:
                self._layers.clear()
            resized = replace(self._goal, size=size, ratio=ratio)
            self._glide.stop()
            self._place(resized.fitted() if self._fitted else resized)

    # Painting

    def _changed(self) -> None:
        self._fresh = True
        self.update()

    @property
    def _zooming(self) -> bool:
        """Sharp tiles are not worth drawing at a size that is about to pass."""
        return time.perf_counter() - self._zoomed_at < _PAUSE_MS / 1000 and not self._layers.empty

    def _draw_tiles(self) -> bool:
        """As many as suit one frame. Says whether any are left."""
        layers, viewport = self._layers, self.viewport
        if not layers.empty:
            in_use = time.perf_counter() - self._used_at < _QUIET_MS / 1000
            return _run(layers.due(viewport), _HURRIED_SLICE if in_use and not self._fresh else _SLICE)
        unfinished = len(self.map.provinces) > _ORDINARY_PROVINCES or _run(layers.due(viewport), _FIRST_SLICE)
        if unfinished:
            layers.sketch(viewport)
        return unfinished

    def _work(self) -> None:
        if not self.isVisible():
            return
        if not self.sharp:
            self.update()
        elif _run(self._layers.ahead(self.viewport), _HURRIED_SLICE):
            self._worker.start(0)

    def paintEvent(self, event: QPaintEvent) -> None:
        self._measure()
        with QPainter(self) as painter:
            dark = self.palette().window().color().lightness() < 128
            painter.fillRect(self.rect(), QColor("#1b1f23" if dark else "#d5d2cb"))
            if not self._layers.drawing:
                return
            if self._zooming:
                self._worker.start(_PAUSE_MS)
            else:
                self._worker.start(0 if self._draw_tiles() else _QUIET_MS)
                self._fresh = False
            self._layers.paint(painter, self.viewport)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for copy in self.viewport.copies(spare=1):
                painter.save()
                painter.setTransform(self.viewport.transform(copy))
                self.tool.paint(painter)
                painter.restore()

    # Events

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QNativeGestureEvent):
            self._gestures.native(event)
            return True
        return super().event(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._measure()
        self.toast.place()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._gestures.press(event)
        self.refresh()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._gestures.press(event, double=True)
        self.refresh()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._used_at = time.perf_counter()
        self._gestures.move(event)
        self.refresh()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._gestures.release(event)
        self.refresh()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._gestures.wheel(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.setAccepted(self._gestures.key_press(event))
        self.refresh()

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        self._gestures.key_release(event)
        self.refresh()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._gestures.lose_focus()
        self.refresh()

    def leaveEvent(self, event: QEvent) -> None:
        self.tool.leave()
        self.refresh()


def _run(jobs: Iterator[Job], seconds: float) -> bool:
    """Do jobs until the time is up, and say whether it was."""
    deadline = time.perf_counter() + seconds
    for job in jobs:
        job(seconds == _HURRIED_SLICE)
        if time.perf_counter() > deadline:
            return True
    return False
