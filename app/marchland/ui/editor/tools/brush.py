"""The Brush tool, which pushes a province into its neighbours."""

import math
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPen

from marchland.mapmodel import edits
from marchland.mapmodel.model import OFF_PAGE, Ground, Point
from marchland.mapmodel.shapes import ground_at
from marchland.render.primitives import polylines
from marchland.ui.canvas import Pointer
from marchland.ui.editor import marks
from marchland.ui.editor.options import Size
from marchland.ui.editor.state import EditorState
from marchland.ui.editor.tools.base import EditTool
from marchland.ui.editor.tools.drawing import over_choice
from marchland.ui.widgets.colours import tinted


class Brush(EditTool):
    title, icon, shortcut = "Brush", "brush", "B"
    purpose = "Press inside a province and push it into its neighbours. [ and ] change the size."

    def __init__(self, editor: EditorState) -> None:
        super().__init__(editor)
        self._size, self._over = Size("Size", "The brush's radius.", 3, 18, 120), over_choice("Into")
        self.options = (self._size, self._over)
        self._ground: Ground = OFF_PAGE
        self._trail: list[Point] = []

    @property
    def busy(self) -> bool:
        return bool(self._trail)

    @property
    def _radius(self) -> float:
        return self.view.steps(self._size.pixels)

    def press(self, pointer: Pointer) -> bool:
        self._ground = ground_at(self.map, pointer.at)
        self._trail = [] if self._ground == OFF_PAGE else [pointer.at]
        return self.busy

    def move(self, pointer: Pointer) -> None:
        super().move(pointer)
        if self._trail and math.dist(pointer.unwrapped, self._trail[-1]) > self._radius / 4:
            self._trail.append(pointer.unwrapped)

    def release(self, pointer: Pointer) -> None:
        if self._trail:
            trail, self._trail = [*self._trail, pointer.unwrapped], []
            push = partial(
                edits.push, ground=self._ground, stroke=trail, radius=self._radius, over=self._over.value
            )
            self.editor.apply("Brush", lambda map: edits.without_scraps(map, push(map)))

    def cancel(self) -> None:
        self._trail = []

    def paint_gesture(self, painter: QPainter) -> None:
        self.light(painter, [self._ground.province if self._trail else self.province_at(self.at)])
        if self._trail:
            brush_pen = QPen(tinted(marks.ACCENT, 0.3), 2 * self._radius)
            brush_pen.setCapStyle(Qt.PenCapStyle.RoundCap)
            brush_pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
            painter.strokePath(polylines([np.vstack([np.add(self._trail[0], 0.1), self._trail])]), brush_pen)
        if self.at:
            marks.ring(painter, self.at, self._radius)
