"""The tools that add crossings: Canal, Strait, Arrow and Barrier."""

import shapely
from PySide6.QtGui import QPainter

from marchland.board import coast_of
from marchland.mapmodel import edits
from marchland.mapmodel.borders import borders_of
from marchland.mapmodel.edits import coast_location
from marchland.mapmodel.model import Arrow, Map, Point, Strait
from marchland.mapmodel.shapes import Place, line_of
from marchland.ui.canvas import Pointer
from marchland.ui.editor import marks
from marchland.ui.editor.hit_test import copies, crossing_at
from marchland.ui.editor.options import Choice
from marchland.ui.editor.state import EditorState
from marchland.ui.editor.tools import handles
from marchland.ui.editor.tools.base import EditTool, paint_glow
from marchland.ui.editor.tools.stroke import StrokeTool

_CANAL_TOLERANCE = 0.12
"""In unit widths: a freehand canal keeps few enough points to be bent afterwards."""


class CanalTool(StrokeTool):
    title, icon, shortcut = "Canal", "waves", "C"
    purpose = "Drag, or click, a line across a province from one coast to another. The two become one coast."

    def finish(self, line: list[Place]) -> None:
        if len(line) > 2:
            simple = shapely.LineString(line).simplify(_CANAL_TOLERANCE * self.view.drawing.unit)
            line = [(x, y) for x, y in simple.coords]
        self.editor.create("Add canal", lambda map: edits.add_canal(map, line))

    def paint_line(self, painter: QPainter, line: list[Place]) -> None:
        marks.line(painter, line, marks.FLEET, 4)


class BorderTool(EditTool):
    """Acts on the border that is clicked, or that a drag runs along or across."""

    _start: Point | None = None
    pair: tuple[str, str] | None = None

    def edit(self, map: Map, first: str, second: str) -> Map:
        raise NotImplementedError

    @property
    def busy(self) -> bool:
        return self._start is not None

    def find(self, pointer: Pointer) -> None:
        (x0, y0), (x1, y1) = self._start or pointer.unwrapped, pointer.unwrapped
        middle = (x0 + x1) // 2, (y0 + y1) // 2
        here, places = self.province_at(middle), shapely.MultiPoint(copies(self.map, middle))
        gaps = {
            other: min(line_of(arc).distance(places) for arc in arcs)
            for other, arcs in borders_of(self.map, here).items()
        }
        ends = {self.province_at((x0, y0)), self.province_at((x1, y1))} - {here}
        other = min(ends & gaps.keys() or gaps, key=gaps.__getitem__, default="")
        is_near = other and (pointer.dragged or gaps[other] < 3 * self.grab)
        self.pair = (here, other) if is_near else None

    def press(self, pointer: Pointer) -> bool:
        self._start = pointer.at
        return True

    def move(self, pointer: Pointer) -> None:
        super().move(pointer)
        self.find(pointer)

    def release(self, pointer: Pointer) -> None:
        self.find(pointer)
        pair = self.pair
        self.cancel()
        if pair:
            self.editor.create(f"Add {self.title.lower()}", lambda map: self.edit(map, *pair))
        else:
            self.editor.refuse("Click a border between two provinces.", pointer.at)

    def cancel(self) -> None:
        self._start = self.pair = None

    def paint_gesture(self, painter: QPainter) -> None:
        if self.pair and self.at:
            paint_glow(painter, self.map, Strait(*self.pair))


class StraitTool(BorderTool):
    title, icon, shortcut = "Strait", "bridge", "S"
    purpose = "Click a border between two land provinces. Fleets sail along it, and armies still cross."

    def edit(self, map: Map, first: str, second: str) -> Map:
        return edits.add_strait(map, first, second)


class BarrierTool(BorderTool):
    title, icon, shortcut = "Barrier", "wall", "W"
    purpose = "Click a border to close it."

    def __init__(self, editor: EditorState) -> None:
        super().__init__(editor)
        self._stops = Choice(
            "New barriers stop",
            {
                (True, True): ("Both", "No unit crosses."),
                (True, False): ("Armies", "Fleets still cross."),
                (False, True): ("Fleets", "Armies still cross."),
            },
        )
        self.options = (self._stops,)

    def edit(self, map: Map, first: str, second: str) -> Map:
        armies, fleets = self._stops.value
        return edits.add_barrier(map, first, second, armies=armies, fleets=fleets)


class ArrowTool(EditTool):
    title, icon, shortcut = "Arrow", "arrow-top-right-bottom-left", "A"
    purpose = "Drag from one province or coast to another, or click both. Drag an arrow to bend it."

    _start: Point | None = None
    _drag: handles.HandleDrag | None = None

    @property
    def busy(self) -> bool:
        return bool(self._start or self._drag)

    @property
    def hint(self) -> str:
        return "Now the province at the other end. Escape cancels." if self._start else self.purpose

    def _arrow_at(self, place: Point) -> Arrow | None:
        thing = None if self._start else crossing_at(self.map, place, self.grab)
        return thing if isinstance(thing, Arrow) else None

    def press(self, pointer: Pointer) -> bool:
        if thing := self._arrow_at(pointer.at):
            self.editor.pick(thing)
            handle = handles.bend_at(self.map, thing, pointer.at, self.grab)
            self._drag = handles.HandleDrag(self.editor, handle, pointer)
        else:
            self._start = self._start or pointer.at
        return True

    def move(self, pointer: Pointer) -> None:
        super().move(pointer)
        if self._drag and pointer.dragged:
            self._drag.move(pointer)

    def release(self, pointer: Pointer) -> None:
        drag, self._drag = self._drag, None
        if drag and pointer.dragged:
            drag.release(pointer)
        elif self._start and (
            pointer.dragged or self.province_at(pointer.at) != self.province_at(self._start)
        ):
            line, self._start = self._line(self._start, pointer.at), None
            self.editor.create("Add arrow", lambda map: edits.add_arrow(map, line))

    def _line(self, start: Point, end: Point) -> list[Place]:
        """On a wrapping map an arrow takes the shorter way round."""
        return [start, min(copies(self.map, end), key=lambda copy: abs(copy[0] - start[0]))]

    def cancel(self) -> None:
        self._start = self._drag = None

    def paint_gesture(self, painter: QPainter) -> None:
        if self._drag:
            self._drag.paint(painter)
            return
        handles.paint_bends(painter, self.editor.picked)
        if self.at and (arrow := self._arrow_at(self.at)):
            if arrow != self.editor.picked:
                paint_glow(painter, self.map, arrow)
            return
        ends = [end for end in (self._start, self.at) if end and self.province_at(end)]
        self.light(painter, [self.province_at(end) for end in ends])
        if self._start and self.at:
            marks.line(painter, self._line(self._start, self.at), self.view.drawing.style.palette.arrow, 3)
        for end in ends:
            if coast := coast_of(coast_location(self.map, self.province_at(end), end)):
                marks.tag(painter, end, coast, marks.FLEET)
