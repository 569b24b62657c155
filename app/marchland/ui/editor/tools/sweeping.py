"""Tools that move ground between provinces: Brush, Merge and Erase."""

import math

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPen

from marchland.atlas import edits
from marchland.atlas.model import OFF_PAGE, Ground, Map, Point
from marchland.atlas.shapes import ground_at, on_grid, outline
from marchland.render.ink import polylines
from marchland.ui.canvas import Pointer
from marchland.ui.editor import marks
from marchland.ui.editor.options import Size
from marchland.ui.editor.picking import course_of, described, exception_at, kind_of
from marchland.ui.editor.tools.base import EditTool
from marchland.ui.editor.tools.drawing import over_choice, part_under
from marchland.ui.editor.workbench import Workbench


def provinces_along(tool: EditTool, start: Point, end: Point) -> list[str]:
    """Those that a quick hand passed over between two events, in order."""
    stops = np.linspace(start, end, math.ceil(math.dist(start, end) / tool.grab) + 1)
    return [id for id in dict.fromkeys(tool.province_at(on_grid(stop)) for stop in stops.tolist()) if id]


class Brush(EditTool):
    title, icon, shortcut = "Brush", "brush", "B"
    purpose = "Press inside a province and push it into its neighbours. [ and ] change the size."

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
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
            self.bench.apply(
                "Brush", lambda map: edits.push(map, self._ground, trail, self._radius, self._over.value)
            )

    def cancel(self) -> None:
        self._trail = []

    def paint_gesture(self, painter: QPainter) -> None:
        self.light(painter, [self._ground.province if self._trail else self.province_at(self.at)])
        if self._trail:
            nib = QPen(marks.tinted(marks.ACCENT, 0.3), 2 * self._radius)
            nib.setCapStyle(Qt.PenCapStyle.RoundCap)
            nib.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
            painter.strokePath(polylines([np.vstack([np.add(self._trail[0], 0.1), self._trail])]), nib)
        if self.at:
            marks.ring(painter, self.at, self._radius)


class Merge(EditTool):
    title, icon, shortcut = "Merge", "vector-union", "M"
    purpose = "Drag from a province over those that it is to swallow, or click it and then another."

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._provinces: list[str] = []
        self._last: Point = (0, 0)

    @property
    def busy(self) -> bool:
        return bool(self._provinces)

    @property
    def hint(self) -> str:
        if self._provinces:
            return f"Now the province that {self.map.provinces[self._provinces[0]].name} is to swallow."
        return self.purpose

    def press(self, pointer: Pointer) -> bool:
        self._last = pointer.at
        self._gather(pointer.at)
        return self.busy

    def move(self, pointer: Pointer) -> None:
        super().move(pointer)
        if pointer.dragged:
            self._gather(pointer.unwrapped)

    def release(self, pointer: Pointer) -> None:
        if len(provinces := self._provinces) > 1:
            self.cancel()
            if self.bench.apply("Merge", lambda map: edits.merge(map, provinces)):
                self.bench.select(provinces[:1])

    def cancel(self) -> None:
        self._provinces = []

    def _gather(self, place: Point) -> None:
        self._provinces = list(dict.fromkeys([*self._provinces, *provinces_along(self, self._last, place)]))
        self._last = place

    def paint_gesture(self, painter: QPainter) -> None:
        self.light(painter, [*self._provinces, self.province_at(self.at)])


class Erase(EditTool):
    title, icon, shortcut = "Erase", "eraser", "X"
    purpose = "Click a province, an island, a lake, an arrow, a canal, a strait or a barrier to delete it."

    @property
    def hint(self) -> str:
        thing = self.at and exception_at(self.map, self.at, self.grab)
        return f"{described(self.map, thing)}. Click to delete it." if thing else self.purpose

    def click(self, pointer: Pointer) -> None:
        if thing := exception_at(self.map, pointer.at, self.grab):
            self.bench.apply(f"Delete {kind_of(thing)}", lambda map: edits.remove_exception(map, thing))
        else:
            self.bench.apply("Delete", lambda map: _erased(map, pointer.at))

    def paint_gesture(self, painter: QPainter) -> None:
        if thing := self.at and exception_at(self.map, self.at, self.grab):
            marks.glow(painter, marks.outline_path(course_of(self.map, thing)), marks.REFUSED)
        elif part := part_under(self.map, self.at):
            marks.area(painter, part, marks.REFUSED)


def _erased(map: Map, place: Point) -> Map:
    """A whole province goes as Edit > Delete has it; anything less goes to its chief neighbour."""
    ground, part = edits.part_at(map, place)
    is_whole = ground.province and len(map.provinces) > 1 and outline(map, ground.province).equals(part)
    return edits.delete(map, [ground.province]) if is_whole else edits.erase_part(map, place)
