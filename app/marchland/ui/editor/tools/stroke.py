"""Drawing a line by clicks or freehand, with snapping: what Draw, Knife and Canal share."""

import math
import random
from functools import lru_cache
from itertools import pairwise
from typing import ClassVar

import numpy as np
import shapely
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QPainter

from marchland.atlas import edits
from marchland.atlas.model import Point
from marchland.atlas.shapes import Place, on_grid
from marchland.ui.canvas import Pointer
from marchland.ui.editor import marks
from marchland.ui.editor.options import Switch
from marchland.ui.editor.tools.base import EditTool, is_enter
from marchland.ui.editor.workbench import Workbench

_SNAP_PIXELS = 10
_SLIP_PIXELS = 14
"""A drag that goes no further than this was meant for a click."""


def natural_switch() -> Switch:
    return Switch(
        "Natural lines", "Shift+N", "Let lines wander between their points, as real coasts and borders do."
    )


class StrokeTool(EditTool):
    """One drag makes a whole line. After a click, clicks and drags add to it until it is finished."""

    closed: ClassVar[bool] = False

    def __init__(self, bench: Workbench, natural: Switch | None = None) -> None:
        super().__init__(bench)
        self._natural = natural
        self._pieces: list[list[Place]] = []
        """One for each click or drag so far."""
        self._trail: list[Place] = []
        self._tip: Place | None = None
        self._snap: edits.Snap | None = None

    def finish(self, line: list[Place]) -> None:
        raise NotImplementedError

    @property
    def busy(self) -> bool:
        return self.drawing

    @property
    def drawing(self) -> bool:
        return bool(self._pieces or self._trail)

    @property
    def natural(self) -> bool:
        return bool(self._natural and self._natural.on)

    @property
    def hint(self) -> str:
        if self._trail and not self._pieces:
            return "Let go to finish. Escape cancels."
        if self._pieces:
            end = "Click the first point, double-click" if self.closed else "Double-click"
            return f"{end} or press Enter to finish. Backspace takes a point back. Shift stops snapping."
        return self.purpose

    def press(self, pointer: Pointer) -> bool:
        if not self.drawing:
            self.anchor(pointer)
        self._trail = [self._aim(pointer)]
        return True

    def move(self, pointer: Pointer) -> None:
        super().move(pointer)
        self._tip = self._aim(pointer)
        if pointer.dragged and self._trail:
            self._trail.append(self.anchored(pointer))

    def release(self, pointer: Pointer) -> None:
        end, trail, self._trail = self._aim(pointer), self._trail, []
        if not trail:
            return
        if max(math.dist(trail[0], place) for place in trail) > self.view.steps(_SLIP_PIXELS):
            self._pieces.append(_steadied([*trail[:-1], end], self.view.steps(1)))
            if len(self._pieces) == 1 or self._closes(end):
                self._complete()
        elif self._closes(trail[0]):
            self._complete()
        else:
            self._pieces.append(trail[:1])

    def double_click(self, pointer: Pointer) -> bool:
        if len(self._pieces) > 1:
            self._complete()
        return True

    def context(self, pointer: Pointer) -> None:
        if len(self._pieces) > 1:
            self._complete()
        else:
            self.cancel()

    def key(self, event: QKeyEvent) -> bool:
        if self._pieces and is_enter(event):
            self._complete()
        elif self._pieces and event.key() == Qt.Key.Key_Backspace:
            self.take_back()
        else:
            return super().key(event)
        return True

    def take_back(self) -> None:
        del self._pieces[-1:]
        self._trail = []

    def cancel(self) -> None:
        self._drop_line()

    def _drop_line(self) -> None:
        self._pieces, self._trail, self._tip, self._snap = [], [], None, None

    def leave(self) -> None:
        super().leave()
        self._tip = self._snap = None

    def _aim(self, pointer: Pointer) -> Place:
        """The pointer's place, snapped to the line's own start or to a border."""
        x, y = self.anchored(pointer) if self.drawing else pointer.at
        self._snap = None
        if self._closes((x, y)):
            return self._pieces[0][0]
        if not pointer.shift:
            self._snap = edits.snap(self.map, pointer.at, self.view.steps(_SNAP_PIXELS))
        return (self._snap.point[0] + x - pointer.at[0], self._snap.point[1]) if self._snap else (x, y)

    def _closes(self, place: Place) -> bool:
        enough = self.closed and sum(len(piece) for piece in self._pieces) > 2
        return enough and math.dist(place, self._pieces[0][0]) <= self.view.steps(_SNAP_PIXELS)

    def _line(self, *more: Place) -> list[Place]:
        points = [*(place for piece in self._pieces for place in piece), *more]
        return [*points, points[0]] if self.closed else points

    def _styled(self, line: list[Place]) -> list[Place]:
        if not self.natural:
            return line
        step = self.view.drawing.unit / 4
        return [line[0], *(p for a, b in pairwise(line) for p in _wandering(on_grid(a), on_grid(b), step))]

    def _complete(self) -> None:
        line = self._styled(self._line())
        self._drop_line()
        self.finish(line)

    def paint_gesture(self, painter: QPainter) -> None:
        if self.drawing:
            line = self._styled(self._line(*(self._trail or filter(None, [self._tip]))))
            self.paint_line(painter, line)
            marks.squares(painter, (piece[-1] for piece in self._pieces), 3)
        if self._tip and self._closes(self._tip):
            marks.dots(painter, [self._tip], 6, marks.ACCENT, marks.HALO)
        elif self._tip and self._snap:
            mark = marks.squares if self._snap.is_junction else marks.dots
            mark(painter, [self._tip], 4.5, marks.ACCENT)

    def paint_line(self, painter: QPainter, line: list[Place]) -> None:
        marks.line(painter, line)


def _steadied(trail: list[Place], pixel: float) -> list[Place]:
    """A freehand line without the stairs that pixels put in it, or the points that it does not need."""
    points = shapely.get_coordinates(shapely.LineString(trail).segmentize(4 * pixel))
    for _ in range(3):
        points[1:-1] = (points[:-2] + 2 * points[1:-1] + points[2:]) / 4
    kept = shapely.get_coordinates(shapely.LineString(points).simplify(pixel / 2))
    return [(x, y) for x, y in np.rint(kept).tolist()]


@lru_cache(maxsize=1024)
def _wandering(start: Point, end: Point, step: float) -> tuple[Place, ...]:
    """The points after `start` of a crooked line, the same each time so that the preview holds still."""
    chance = random.Random(hash((start, end)))

    def halves(a: Place, b: Place) -> list[Place]:
        length = math.dist(a, b)
        if length <= step:
            return [b]
        # Long lines bend less for their length, so that they still go where they were sent.
        aside = chance.uniform(-0.2, 0.2) * min(1, math.sqrt(9 * step / length))
        middle = (a[0] + b[0]) / 2 + aside * (a[1] - b[1]), (a[1] + b[1]) / 2 + aside * (b[0] - a[0])
        return halves(a, middle) + halves(middle, b)

    return tuple(halves(start, end))
