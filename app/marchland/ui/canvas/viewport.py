"""Which part of the page a view shows and how large, and moving that about."""

import math
import time
from dataclasses import dataclass, replace

from PySide6.QtCore import QEasingCurve, QObject, QPointF, QRectF, QVariantAnimation, Signal
from PySide6.QtGui import QTransform
from PySide6.QtWidgets import QWidget

from marchland.mapmodel.model import Point

MARGIN = 10
"""Pixels left around the page when it is fitted."""
_MAX_SCALE = 8.0
_MIN_FIT = 0.5
_GLIDE_MS = 140


@dataclass(frozen=True, slots=True)
class Viewport:
    page: Point = (1, 1)
    wraps: bool = False
    size: tuple[int, int] = (1, 1)
    """Of the widget."""
    ratio: float = 1.0
    """Device pixels to one of the widget's."""
    zoom: float = 1.0
    centre: tuple[float, float] = (0.5, 0.5)
    """The point of the page at the middle of the widget."""

    @property
    def span(self) -> int:
        """The page's width in device pixels: whole, so that the copies of a wrapping map meet exactly."""
        return max(1, round(self.page[0] * self.zoom * self.ratio))

    @property
    def scale(self) -> float:
        """Widget pixels to one grid step."""
        return self.span / self.page[0] / self.ratio

    @property
    def origin(self) -> Point:
        """The page's top left in device pixels: whole, so that tiles are copied and not resampled."""
        x, y = (round((self.size[i] / 2 - self.centre[i] * self.scale) * self.ratio) for i in (0, 1))
        return x, y

    @property
    def fit_zoom(self) -> float:
        return self._zoom_for(*self.page, MARGIN)

    def transform(self, copy: int = 0) -> QTransform:
        """From the page, or from a copy of it so many pages to the east, to the widget."""
        x, y = self.origin
        return QTransform(self.scale, 0, 0, self.scale, (x + copy * self.span) / self.ratio, y / self.ratio)

    def to_page(self, position: QPointF) -> QPointF:
        return self.transform().inverted()[0].map(position)

    def visible(self, copy: int = 0) -> QRectF:
        return self.transform(copy).inverted()[0].mapRect(QRectF(0, 0, *self.size))

    def copies(self, spare: int = 0) -> range:
        """The copies of the page that are in view, and `spare` more on each side."""
        if not self.wraps:
            return range(1)
        seen, width = self.visible(), self.page[0]
        return range(math.floor(seen.left() / width) - spare, math.floor(seen.right() / width) + 1 + spare)

    def nearest_copy(self, x: float) -> int:
        return round((self.centre[0] - x) / self.page[0]) if self.wraps else 0

    def fitted(self) -> "Viewport":
        x, y = self.page[0] / 2, self.page[1] / 2
        return replace(self, zoom=self.fit_zoom, centre=(x + self.nearest_copy(x) * self.page[0], y))

    def showing(self, region: QRectF, margin: int) -> "Viewport":
        x, y = region.center().x(), region.center().y()
        zoom = self._allowed(self._zoom_for(region.width(), region.height(), margin))
        return replace(self, zoom=zoom, centre=(x + self.nearest_copy(x) * self.page[0], y)).confined()

    def panned(self, by: QPointF) -> "Viewport":
        x, y = self.centre
        return replace(self, centre=(x - by.x() / self.scale, y - by.y() / self.scale)).confined()

    def zoomed(self, factor: float, about: QPointF) -> "Viewport":
        """The point of the page under `about` stays there."""
        closer = replace(self, zoom=self._allowed(self.zoom * factor))
        shift = 1 / self.scale - 1 / closer.scale
        x = self.centre[0] + (about.x() - self.size[0] / 2) * shift
        y = self.centre[1] + (about.y() - self.size[1] / 2) * shift
        return replace(closer, centre=(x, y)).confined()

    def towards(self, goal: "Viewport", share: float) -> "Viewport":
        """Part of the way to `goal`. The width seen changes evenly, so a zoom keeps its fixed point."""
        zoom = 1 / ((1 - share) / self.zoom + share / goal.zoom)
        x, y = (self.centre[i] + (goal.centre[i] - self.centre[i]) * share for i in (0, 1))
        return replace(goal, zoom=zoom, centre=(x, y))

    def confined(self) -> "Viewport":
        """Keep the middle of the widget on the page, so that the page cannot be panned out of sight."""
        x, y = (min(max(self.centre[i], 0), self.page[i]) for i in (0, 1))
        return replace(self, centre=(self.centre[0] if self.wraps else x, y))

    def _allowed(self, zoom: float) -> float:
        return min(max(zoom, self.fit_zoom * _MIN_FIT), max(_MAX_SCALE, self.fit_zoom))

    def _zoom_for(self, width: float, height: float, margin: int) -> float:
        room = [max(side - 2 * margin, side / 2, 1) for side in self.size]
        return min(room[0] / max(width, 1), room[1] / max(height, 1))


class Camera(QObject):
    """Pans and zooms a widget's viewport, at once or with a short animation (`glide`)."""

    moved = Signal()

    def __init__(self, widget: QWidget) -> None:
        super().__init__(widget)
        self._widget = widget
        self.viewport = Viewport()
        self.fitted = True
        """Whether the whole page is shown, and so stays shown when the widget is resized."""
        self.zoomed_at = self.used_at = 0.0
        """When the zoom last changed, and when the user last did anything, by `time.perf_counter`."""
        self._path = (self.viewport, self.viewport)
        self._glide = QVariantAnimation(self, startValue=0.0, endValue=1.0, duration=_GLIDE_MS)
        self._glide.setEasingCurve(QEasingCurve.Type.OutCubic)
        self._glide.valueChanged.connect(self._glide_to)

    @property
    def goal(self) -> Viewport:
        """The viewport once any animation has ended."""
        return self._path[1] if self._glide.state() is QVariantAnimation.State.Running else self.viewport

    def go(self, goal: Viewport, glide: bool, fitted: bool = False) -> None:
        self.stop()
        self.fitted, self.used_at = fitted, time.perf_counter()
        if glide and self._widget.isVisible():
            self._path = (self.viewport, goal)
            self._glide.start()
        else:
            self._place(goal)

    def fit(self, glide: bool = True) -> None:
        self.go(self.goal.fitted(), glide, fitted=True)

    def zoom_by(self, factor: float, about: QPointF | None = None, glide: bool = True) -> None:
        about = QRectF(self._widget.rect()).center() if about is None else about
        self.go(self.goal.zoomed(factor, about), glide)

    def pan_by(self, pixels: QPointF, glide: bool = False) -> None:
        self.go(self.goal.panned(pixels), glide)

    def resize(self, size: tuple[int, int], ratio: float) -> None:
        resized = replace(self.goal, size=size, ratio=ratio)
        self.stop()
        self._place(resized.fitted() if self.fitted else resized)

    def stop(self) -> None:
        self._glide.stop()

    def finish(self) -> None:
        """Jump to the end of any animation."""
        self._place(self.goal)
        self.stop()

    def _glide_to(self, share: float) -> None:
        start, goal = self._path
        self._place(goal if share >= 1 else start.towards(goal, share))

    def _place(self, viewport: Viewport) -> None:
        if viewport != self.viewport:
            if viewport.span != self.viewport.span:
                self.zoomed_at = time.perf_counter()
            self.viewport = viewport
            self.moved.emit()
            self._widget.update()
