"""The widget that shows a map."""

import time
from collections.abc import Iterable, Iterator
from dataclasses import replace

from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QFocusEvent,
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QLabel, QWidget

from marchland.game.view import Scene
from marchland.mapmodel.model import Map
from marchland.mapmodel.shapes import Place, ground_at, unit_size
from marchland.render import painting
from marchland.render.crossings import hidden_arrows_at
from marchland.render.drawing import Drawing
from marchland.render.painting import scale_of
from marchland.render.terrain import Shading
from marchland.ui.canvas.gestures import Gestures
from marchland.ui.canvas.highlight import province_box
from marchland.ui.canvas.layers import Layers
from marchland.ui.canvas.tiles import Job, Paint
from marchland.ui.canvas.tool import Tool
from marchland.ui.canvas.viewport import Camera, Viewport
from marchland.ui.overrides import qt_override
from marchland.ui.widgets.colours import scheme_colour
from marchland.wording import capitalised

_QUIET_MS = 250
_PAUSE_MS = 60
# Seconds of a frame that may go to drawing tiles: few while the pointer moves, and otherwise enough
# for an edit, or at first an ordinary map, to appear all at once.
_HURRIED_SLICE, _SLICE, _FIRST_SLICE = 0.004, 0.04, 0.6
_ORDINARY_PROVINCES = 120
_REGION_MARGIN = 60
_SMALLEST_REGION = 14
"""In unit widths: zooming to something tiny still shows where it is."""
_TOAST_MARGIN = 18
_TOAST_STYLE = "background: {}; color: white; border-radius: 7px; padding: 8px 14px;"


class Toast(QLabel):
    """A short message that floats over the map for a few seconds. Clicks go through it."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self._over = parent
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.hide)
        self.hide()

    def say(self, message: str, refusal: bool) -> None:
        self.setStyleSheet(_TOAST_STYLE.format("#a8322a" if refusal else "#33414b"))
        self.setText(capitalised(message))
        self.place()
        self.show()
        self.raise_()
        self._timer.start(2500 + 45 * len(message))

    def place(self) -> None:
        self.setWordWrap(False)
        self.ensurePolished()
        width = min(self.sizeHint().width() + 2, self._over.width() - 2 * _TOAST_MARGIN, 720)
        self.setWordWrap(True)
        height = self.heightForWidth(width)
        self.setGeometry(
            (self._over.width() - width) // 2, self._over.height() - height - _TOAST_MARGIN, width, height
        )


class MapView(QWidget):
    """Shows a map and a scene, pans and zooms by itself, and passes all else to its tool.

    From the bottom up it draws the base map, the overlays, the pieces and marks, and what the tool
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
        self.hint = ""
        self.toast = Toast(self)
        self._camera = Camera(self)
        self._camera.moved.connect(self.moved)
        self._layers = Layers(self, self._changed, self.refuse)
        self._gestures = Gestures(self._camera)
        self._fresh = True
        self._pointer: QPointF | None = None
        self._idle_timer = QTimer(self, singleShot=True)
        self._idle_timer.timeout.connect(self._draw_while_idle)

    # What is shown

    @property
    def map(self) -> Map:
        return self.drawing.map

    @property
    def scene(self) -> Scene:
        return self.drawing.scene

    @property
    def drawing(self) -> Drawing:
        return self._layers.at_scale(self.viewport.span / self.viewport.page[0])

    @property
    def viewport(self) -> Viewport:
        return self._camera.viewport

    @property
    def sharp(self) -> bool:
        """Whether all that is in sight has been drawn at this zoom."""
        return next(self._layers.due(self.viewport), None) is None

    def show_map(
        self,
        map: Map,
        scene: Scene | None = None,
        *,
        references: bool = False,
        shading: Shading | None = None,
    ) -> None:
        """Only what differs from the last call is drawn again, so call it for every change.

        Without a scene it shows the opening position. `references` shows the pictures to trace.
        """
        self._layers.show(map, scene, references, shading)
        if (map.size, map.wraps) != (self.viewport.page, self.viewport.wraps):
            self._layers.clear()
            page = replace(self.viewport, page=map.size, wraps=map.wraps)
            self._camera.go(page.fitted(), glide=False, fitted=True)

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

    def paint_pieces(self, painter: QPainter, area: QRectF, progress: float) -> None:
        """Paint the pieces `progress` of the way along their moves, at the size that suits the painter."""
        self._layers.at_scale(scale_of(painter)).paint_pieces(painter, area, progress)

    def show_pieces(self, shown: bool) -> None:
        """Hide the scene's pieces and marks, while a tool draws them in motion."""
        self._layers.pieces_shown = shown
        self._changed()

    def forget_pieces(self) -> None:
        """Drop the cached units and orders, so that the old ones are not shown even for a frame."""
        self._layers.forget_pieces()

    def free_tiles(self) -> None:
        """Free the cached tiles, some megabytes, without waiting for the garbage collector."""
        self._layers.clear()

    def notify(self, message: str) -> None:
        self.toast.say(message, refusal=False)

    def refuse(self, reason: str) -> None:
        self.toast.say(reason, refusal=True)

    # The tool

    @property
    def tool(self) -> Tool:
        return self._gestures.tool

    def set_tool(self, tool: Tool) -> None:
        self._gestures.cancel()
        self._gestures.tool = tool
        tool.activate()
        self.refresh()

    def cancel(self) -> None:
        """Drop the gesture under way, as Escape does."""
        self._gestures.cancel()
        self.refresh()

    def refresh(self) -> None:
        """Repaint, and read the tool's cursor and hint again."""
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

    # Panning and zooming

    def fit(self, glide: bool = True) -> None:
        self._camera.fit(glide)

    def zoom_by(self, factor: float, about: QPointF | None = None, glide: bool = True) -> None:
        self._camera.zoom_by(factor, about, glide)

    def pan_by(self, pixels: QPointF, glide: bool = False) -> None:
        self._camera.pan_by(pixels, glide)

    def zoom_to(self, region: QRectF, glide: bool = True, least: float = _SMALLEST_REGION) -> None:
        least *= unit_size(self.map)
        around = QRectF(region.center().x() - least / 2, region.center().y() - least / 2, least, least)
        self._camera.go(self.viewport.showing(region | around, _REGION_MARGIN), glide)

    def zoom_to_provinces(self, provinces: Iterable[str], glide: bool = True) -> None:
        if not (region := province_box(self.map, provinces)).isNull():
            self.zoom_to(region, glide)

    def reveal(self, point: Place) -> None:
        """Pan to a point, unless it is in sight."""
        at = self.to_widget(point)
        if not self.rect().adjusted(24, 24, -24, -24).contains(at):
            self._camera.go(self.viewport.panned(QPointF(self.rect().center() - at)), glide=True)

    def look_as(self, other: "MapView") -> None:
        """Show the part of the page that another view shows."""
        if other._camera.fitted or other.viewport.page != self.viewport.page:
            self.fit(glide=False)
        else:
            self._camera.go(
                replace(self.viewport, zoom=other.viewport.zoom, centre=other.viewport.centre), False
            )

    def settle(self) -> None:
        """Finish all animation and background drawing at once, as for a screenshot."""
        self._camera.finish()
        self._layers.wait_for_artwork()
        for job in self._layers.due(self.viewport):
            job(False)

    def _measure(self) -> None:
        size, ratio = (self.width(), self.height()), self.devicePixelRatioF()
        if (size, ratio) != (self.viewport.size, self.viewport.ratio):
            if ratio != self.viewport.ratio:
                self._layers.clear()
                self._layers.ratio = ratio
            self._camera.resize(size, ratio)

    # Painting

    def _changed(self) -> None:
        self._fresh = True
        self.update()

    @property
    def _zooming(self) -> bool:
        """Sharp tiles are not worth drawing at a size that is about to pass."""
        return time.perf_counter() - self._camera.zoomed_at < _PAUSE_MS / 1000 and not self._layers.empty

    def _draw_tiles(self) -> bool:
        """Draw as many tiles as fit in one frame, and return whether any are left."""
        layers, viewport = self._layers, self.viewport
        if not layers.empty:
            in_use = time.perf_counter() - self._camera.used_at < _QUIET_MS / 1000
            return _run(layers.due(viewport), _HURRIED_SLICE if in_use and not self._fresh else _SLICE)
        unfinished = len(self.map.provinces) > _ORDINARY_PROVINCES or _run(layers.due(viewport), _FIRST_SLICE)
        if unfinished:
            layers.sketch(viewport)
        return unfinished

    def _draw_while_idle(self) -> None:
        if not self.isVisible():
            return
        if not self.sharp:
            self.update()
        elif _run(self._layers.ahead(self.viewport), _HURRIED_SLICE):
            self._idle_timer.start(0)

    @qt_override
    def paintEvent(self, event: QPaintEvent) -> None:
        self._measure()
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), scheme_colour(("#d5d2cb", "#1b1f23")))
            if not self._layers.drawing:
                return
            if self._zooming:
                self._idle_timer.start(_PAUSE_MS)
            else:
                self._idle_timer.start(0 if self._draw_tiles() else _QUIET_MS)
                self._fresh = False
            self._layers.paint(painter, self.viewport)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for copy in self.viewport.copies(spare=1):
                painter.save()
                painter.setTransform(self.viewport.transform(copy))
                self._paint_hidden_arrows(painter)
                self.tool.paint(painter)
                painter.restore()

    def _paint_hidden_arrows(self, painter: QPainter) -> None:
        if self._pointer is not None and self.map.look.hide_arrows:
            at = self.viewport.to_page(self._pointer)
            province = ground_at(self.map, (at.x(), at.y())).province
            painter.save()
            painter.setClipRect(self.drawing.page)
            painting.paint(painter, hidden_arrows_at(self.map, province, self.drawing.style), screen=True)
            painter.restore()

    # Events

    @qt_override
    def event(self, event: QEvent) -> bool:
        if isinstance(event, QNativeGestureEvent):
            self._gestures.native(event)
            return True
        return super().event(event)

    @qt_override
    def resizeEvent(self, event: QResizeEvent) -> None:
        self._measure()
        self.toast.place()

    @qt_override
    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._gestures.press(event)
        self.refresh()

    @qt_override
    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._gestures.press(event, double=True)
        self.refresh()

    @qt_override
    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._camera.used_at = time.perf_counter()
        self._pointer = event.position()
        self._gestures.move(event)
        self.refresh()

    @qt_override
    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._gestures.release(event)
        self.refresh()

    @qt_override
    def wheelEvent(self, event: QWheelEvent) -> None:
        self._gestures.wheel(event)

    @qt_override
    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.setAccepted(self._gestures.key_press(event))
        self.refresh()

    @qt_override
    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        self._gestures.key_release(event)
        self.refresh()

    @qt_override
    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._gestures.lose_focus()
        self.refresh()

    @qt_override
    def leaveEvent(self, event: QEvent) -> None:
        self._pointer = None
        self.tool.leave()
        self.refresh()


def _run(jobs: Iterator[Job], seconds: float) -> bool:
    """Run jobs, and return True if the time ran out first."""
    deadline = time.perf_counter() + seconds
    for job in jobs:
        job(seconds == _HURRIED_SLICE)
        if time.perf_counter() > deadline:
            return True
    return False
