"""A picture of the page kept in tiles, so that a frame is a few copies rather than a repaint."""

import math
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QImage, QPainter, QRegion, QTransform

from marchland.mapmodel.model import Point
from marchland.ui.canvas.viewport import Viewport

TILE = 256
_OLDER_LEVELS = 2
_SPARE_TILES = 64
_SMALLEST_PATCH, _PATCH_SECONDS = 32, 0.008
_COST_DECAY = 0.7
_SKETCH = 0.5
"""The resolution of a sketch, relative to the sharp tiles."""

Paint = Callable[[QPainter, QRectF], None]
"""Draws what lies in a rectangle of the page, in grid steps."""
Job = Callable[[bool], None]
"""Draws a tile or, if its argument is true, only as much of it as fits in one frame."""


@dataclass
class _Level:
    """The tiles at one size of the page."""

    span: int
    scale: float
    page: QRect
    tiles: dict[Point, QImage] = field(default_factory=dict)
    begun: dict[Point, QImage] = field(default_factory=dict)
    """New tiles that are not yet whole, and so not shown."""
    stale: dict[Point, QRegion] = field(default_factory=dict)
    """The part of each tile that is out of date. It is shown until it has been redrawn."""

    @staticmethod
    def of(viewport: Viewport, share: float = 1) -> "_Level":
        span = math.ceil(viewport.span * share)
        scale = span / viewport.page[0]
        return _Level(span, scale, QRect(0, 0, span, math.ceil(viewport.page[1] * scale)))

    def pixels(self, area: QRectF) -> QRect:
        return QRectF(area.topLeft() * self.scale, area.size() * self.scale).toAlignedRect()

    def box(self, key: Point) -> QRect:
        return QRect(key[0] * TILE, key[1] * TILE, TILE, TILE) & self.page

    def keys(self, area: QRectF, border: int = 0) -> list[Point]:
        return self._keys_in(self.pixels(area).adjusted(-border, -border, border, border))

    def mark_stale(self, box: QRect) -> None:
        for key in self._keys_in(box):
            if key in self.tiles or key in self.begun:
                self.stale[key] = self.stale.get(key, QRegion()).united(box & self.box(key))

    def _keys_in(self, box: QRect) -> list[Point]:
        box = box & self.page
        if box.isEmpty():
            return []
        columns = range(box.left() // TILE, box.right() // TILE + 1)
        return [(x, y) for y in range(box.top() // TILE, box.bottom() // TILE + 1) for x in columns]

    def seen(self, viewport: Viewport, border: int = 0) -> list[Point]:
        areas = (viewport.visible(copy) for copy in viewport.copies())
        return list(dict.fromkeys(key for area in areas for key in self.keys(area, border)))

    def needs_drawing(self, key: Point) -> bool:
        return key not in self.tiles or key in self.stale


class Tiles:
    """A tile cache. Until a sharp tile is ready, one from another zoom level is scaled instead."""

    def __init__(self, paint: Paint) -> None:
        self.paint = paint
        self._levels: list[_Level] = []
        """The most recently shown first."""
        self._overview: _Level | None = None
        self._cost = 0.0
        """Seconds that a square grid step has lately taken to paint."""

    @property
    def empty(self) -> bool:
        return not any(level.tiles for level in self._all_levels())

    @property
    def has_overview(self) -> bool:
        return bool(self._overview and self._overview.tiles)

    @property
    def scales(self) -> set[float]:
        """The scales of the tiles that `invalidate` keeps."""
        return {level.scale for level in (*self._levels[:1], self._overview) if level}

    def clear(self) -> None:
        self._levels, self._overview = [], None

    def invalidate(self, areas: Iterable[QRectF] | None = None) -> None:
        """Mark parts of the page, or all of it, as out of date."""
        changed = None if areas is None else list(areas)
        if changed == []:
            return
        del self._levels[1:]
        for level in self._all_levels():
            for box in [level.page] if changed is None else [level.pixels(area) for area in changed]:
                level.mark_stale(box.adjusted(-2, -2, 2, 2))

    def due(self, viewport: Viewport) -> Iterator[Job]:
        """The jobs that make the view sharp, from its middle outwards."""
        level = self._level_for(viewport)
        x, y = viewport.centre[0] % viewport.page[0] * level.scale, viewport.centre[1] * level.scale
        keys = [key for key in level.seen(viewport) if level.needs_drawing(key)]
        keys.sort(key=lambda key: math.dist(((key[0] + 0.5) * TILE, (key[1] + 0.5) * TILE), (x, y)))
        return self._jobs(level, keys)

    def ahead(self, viewport: Viewport) -> Iterator[Job]:
        """The jobs for idle time: the overview, and the tiles just out of sight."""
        level, whole = self._level_for(viewport), viewport.fitted()
        if self._overview is None:
            self._overview = level if level.span == whole.span else _Level.of(whole)
        near = level.seen(viewport, TILE)
        self._forget(level, set(near))
        yield from self._jobs(self._overview, self._overview.keys(QRectF(0, 0, *whole.page)))
        yield from self._jobs(level, near)

    def sketch(self, viewport: Viewport, paint: Paint) -> None:
        """Draw something quicker over the whole view, to stand in until the real tiles are ready."""
        level = _Level.of(viewport, _SKETCH)
        for key in level.seen(viewport):
            self._draw(paint, level, key, hurried=False)
        level.mark_stale(level.page)
        self._levels.append(level)

    def show(self, painter: QPainter, viewport: Viewport) -> None:
        """Copy the best tiles that there are to a painter that works in the widget's pixels."""
        painter.save()
        painter.scale(1 / viewport.ratio, 1 / viewport.ratio)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        levels = sorted(self._all_levels(), key=lambda level: abs(math.log(level.span / viewport.span)))
        screen = QRect(0, 0, *(math.ceil(side * viewport.ratio) for side in viewport.size))
        for copy in viewport.copies():
            x, y = viewport.origin[0] + copy * viewport.span, viewport.origin[1]
            bare = QRegion(_Level.of(viewport).page.translated(x, y) & screen)
            for level in levels:
                if bare.isEmpty():
                    break
                painter.setClipRegion(bare)
                painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, level.span != viewport.span)
                for key in level.keys(viewport.visible(copy)):
                    if key in level.tiles:
                        target = _stretched(level.box(key), viewport.span / level.span).translated(x, y)
                        if bare.intersects(target):
                            painter.drawImage(target, level.tiles[key])
                            bare -= QRegion(target)
        painter.restore()

    def _all_levels(self) -> list[_Level]:
        others = [level for level in self._levels if level is not self._overview]
        return [*others, self._overview] if self._overview else others

    def _level_for(self, viewport: Viewport) -> _Level:
        known = (level for level in self._all_levels() if level.span == viewport.span)
        level = next(known, None) or _Level.of(viewport)
        older = [other for other in self._levels if other is not level and other.tiles]
        self._levels = [level, *older[:_OLDER_LEVELS]]
        return level

    def _forget(self, level: _Level, wanted: set[Point]) -> None:
        if level is not self._overview:
            for key in [key for key in level.tiles if key not in wanted][:-_SPARE_TILES]:
                del level.tiles[key]
                level.stale.pop(key, None)

    def _jobs(self, level: _Level, keys: list[Point]) -> Iterator[Job]:
        for key in keys:
            while level.needs_drawing(key):
                yield partial(self._draw, self.paint, level, key)

    def _draw(self, paint: Paint, level: _Level, key: Point, hurried: bool) -> None:
        box = level.box(key)
        if key not in level.tiles and key not in level.begun:
            level.begun[key] = QImage(box.size(), QImage.Format.Format_ARGB32_Premultiplied)
            level.begun[key].fill(Qt.GlobalColor.transparent)
            level.stale[key] = QRegion(box)
        image = level.tiles[key] if key in level.tiles else level.begun[key]
        part = self._next_patch(level.stale[key], level.scale) if hurried else level.stale[key].boundingRect()
        # Mark it as drawn first, so that a tile whose painting fails is not retried for ever.
        level.stale[key] -= QRegion(part)
        if level.stale[key].isEmpty():
            del level.stale[key]
            level.tiles[key] = level.begun.pop(key, image)
        began, area = time.thread_time(), QTransform.fromScale(*[1 / level.scale] * 2).mapRect(QRectF(part))
        with QPainter(image) as painter:
            painter.translate(-box.topLeft())
            painter.setClipRect(part)
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Source)
            painter.fillRect(part, Qt.GlobalColor.transparent)
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceOver)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.scale(level.scale, level.scale)
            paint(painter, area)
        self._cost = max(
            (time.thread_time() - began) / (area.width() * area.height()), self._cost * _COST_DECAY
        )

    def _next_patch(self, stale: QRegion, scale: float) -> QRect:
        """A corner of what is stale, small enough to draw within a frame."""
        side = TILE
        while side > _SMALLEST_PATCH and self._cost * (side / scale) ** 2 > _PATCH_SECONDS:
            side //= 2
        top_row = stale.boundingRect()
        top_row.setHeight(1)
        corner = stale.intersected(top_row).boundingRect().topLeft()
        return stale.intersected(QRect(corner, QSize(side, side))).boundingRect()


def _stretched(box: QRect, factor: float) -> QRect:
    """Both edges are rounded, so that scaled neighbours leave no seam."""
    left, top = round(box.x() * factor), round(box.y() * factor)
    right, bottom = round((box.x() + box.width()) * factor), round((box.y() + box.height()) * factor)
    return QRect(left, top, right - left, bottom - top)
