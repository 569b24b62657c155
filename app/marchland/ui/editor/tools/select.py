"""The Select tool: choosing provinces and exceptions, moving what stands on the map, and seeing the rules."""

from functools import partial

import shapely
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QPainter

from marchland.atlas.coasts import coasts
from marchland.atlas.edits import MapException, coast_location
from marchland.atlas.model import Arrow, Canal, Point
from marchland.atlas.shapes import pole
from marchland.board import coast_of
from marchland.ui.canvas import Pointer
from marchland.ui.editor import marks
from marchland.ui.editor.links import Reach
from marchland.ui.editor.picking import copies, course_of, described, exception_at
from marchland.ui.editor.tools import grips
from marchland.ui.editor.tools.base import EditTool
from marchland.ui.editor.tools.naming import ask_coast_name, ask_name
from marchland.ui.editor.workbench import Workbench
from marchland.ui.shell.actions import action


class Select(EditTool):
    title, icon, shortcut = "Select", "cursor-default-outline", "V"
    purpose = (
        "Click or drag to select; Shift adds. Drag a name, unit, centre or arrow. Double-click to rename."
    )

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.reach: Reach | None = None
        self._thing: MapException | None = None
        self._grip: grips.Grip | None = None
        self._drag: grips.GripDrag | None = None
        self._band: tuple[Point, Point] | None = None
        self._pressed: Pointer | None = None

    @property
    def busy(self) -> bool:
        return bool(self._drag or self._band)

    @property
    def cursor(self) -> Qt.CursorShape:
        return Qt.CursorShape.SizeAllCursor if self._grip else Qt.CursorShape.ArrowCursor

    @property
    def hint(self) -> str:
        if self.bench.entry.asking:
            return "Type, and press Enter. Escape cancels."
        if self.busy:
            return "Let go to finish. Escape cancels."
        if self._thing:
            bending = " Drag to bend it; double-click a bend to remove it." if self._grip else ""
            return f"{described(self.map, self._thing)}. Click to change it.{bending}"
        return str(self.reach or self.purpose)

    def _look(self, pointer: Pointer) -> None:
        self._thing = thing = exception_at(self.map, pointer.at, self.grab)
        drawing, scale = self.view.drawing, self.view.viewport.scale * self.view.viewport.ratio
        spot = grips.spot_at(drawing, pointer.at) if drawing.is_detailed(scale) else None
        if spot and thing != self.bench.picked:
            self._thing = thing = None
        if isinstance(thing, Arrow | Canal):
            self._grip = grips.bend_at(self.map, thing, pointer.at, self.grab)
        else:
            self._grip = None if thing else spot
        province = self._province(pointer) if self.bench.shows_reach and not thing else ""
        at = province and coast_location(self.map, province, pointer.at)
        if not self.reach or self.reach.at != at:
            self.reach = Reach(drawing, self.bench.document.board, at, scale) if at else None

    def _province(self, pointer: Pointer) -> str:
        return (self._grip and self._grip.province) or self.province_at(pointer.at)

    def press(self, pointer: Pointer) -> bool:
        self._look(pointer)
        self._pressed = pointer
        if self._thing:
            self.bench.pick(self._thing)
        return True

    def move(self, pointer: Pointer) -> None:
        super().move(pointer)
        if not pointer.pressed:
            self._look(pointer)
        elif pointer.dragged and (start := self._pressed):
            if self._grip and not start.shift:
                self._drag = self._drag or grips.GripDrag(self.bench, self._grip, start)
                self._drag.move(pointer)
            else:
                self._band = start.at, pointer.unwrapped

    def release(self, pointer: Pointer) -> None:
        drag, band, clicked = self._drag, self._band, self._pressed and not self._thing
        self._drag = self._band = self._pressed = None
        kept = self.bench.document.selection if pointer.shift or pointer.control else frozenset()
        if drag:
            drag.release(pointer)
        elif band:
            self.bench.select(kept | self._within(*band))
        elif clicked:
            self.bench.select(kept ^ {self._province(pointer)})
        self._look(pointer)

    def _within(self, corner: Point, opposite: Point) -> set[str]:
        """A band takes the provinces whose middles it holds, and so not every sea that it touches."""
        map, (x0, x1), (y0, y1) = self.map, *(sorted(pair) for pair in zip(corner, opposite, strict=True))
        return {
            id
            for id in map.provinces
            if any(x0 <= x <= x1 and y0 <= y <= y1 for x, y in copies(map, pole(map, id)))
        }

    def double_click(self, pointer: Pointer) -> bool:
        self._look(pointer)
        if isinstance(thing := self._thing, Arrow | Canal):
            index = grips.point_at(self.map, thing, pointer.at, self.grab)
            if index and index < len(thing.path) - 1:
                path = (*thing.path[:index], *thing.path[index + 1 :])
                self.bench.apply("Remove bend", lambda map: grips.rerouted(map, thing, path))
        elif not thing and not pointer.shift and (province := self._province(pointer)):
            self.reach = None
            ask_name(self.bench, province)
        else:
            return False
        return True

    def context(self, pointer: Pointer) -> None:
        self._look(pointer)
        province = self._province(pointer)
        if self._thing:
            self.bench.pick(self._thing)
        elif province not in self.bench.document.selection:
            self.bench.select([province])
        own = self._province_entries(province, pointer) if province and not self._thing else []
        if entries := self.bench.context_entries():
            self.offer(pointer, [*entries, None, *own])

    def _province_entries(self, id: str, pointer: Pointer) -> list[QAction]:
        """What depends on where the pointer is."""
        if name := coast_of(coast_location(self.map, id, pointer.at)):
            coast = next(coast for coast in coasts(self.map, id) if coast.name == name)
            return [
                action(self.bench, f"Rename Coast {name}", partial(ask_coast_name, self.bench, id, coast))
            ]
        return []

    def cancel(self) -> None:
        self._drag = self._band = self._pressed = self._grip = self._thing = self.reach = None

    def leave(self) -> None:
        super().leave()
        if not self._pressed:
            self.cancel()

    def paint_gesture(self, painter: QPainter) -> None:
        if self._drag:
            self._drag.paint(painter)
        if self._band:
            marks.area(painter, shapely.box(*self._band[0], *self._band[1]), opacity=0.1)
        if self.busy or self.bench.entry.asking:
            return
        if self.reach:
            self.reach.paint(painter)
        if self._thing and self._thing != self.bench.picked:
            marks.glow(painter, marks.outline_path(course_of(self.map, self._thing)))
        if self._grip and self._grip.shape:
            marks.stroke(painter, self._grip.shape, width=1)
        grips.paint_bends(painter, self.bench.picked)
