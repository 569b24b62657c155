"""The Select tool: selects provinces and crossings, drags names and units, and shows links."""

from functools import partial

import shapely
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QPainter

from marchland.board import coast_of
from marchland.mapmodel.coasts import coasts
from marchland.mapmodel.decorations import Text
from marchland.mapmodel.edits import Crossing, coast_location
from marchland.mapmodel.edits.decorating import Decor
from marchland.mapmodel.model import Arrow, Canal, Point
from marchland.mapmodel.shapes import pole
from marchland.ui.canvas import Pointer
from marchland.ui.editor import marks
from marchland.ui.editor.hit_test import copies, crossing_at, describe_item
from marchland.ui.editor.links import Reach
from marchland.ui.editor.state import EditorState
from marchland.ui.editor.tools import grips, handles
from marchland.ui.editor.tools.base import EditTool, paint_picked
from marchland.ui.editor.tools.naming import ask_coast_name, ask_name
from marchland.ui.widgets.actions import action


class Select(EditTool):
    title, icon, shortcut = "Select", "cursor-default-outline", "V"
    purpose = (
        "Click or drag to select; Shift adds. Drag a name, unit, centre or arrow. Double-click to rename."
    )

    def __init__(self, editor: EditorState) -> None:
        super().__init__(editor)
        self.reach: Reach | None = None
        self._thing: Crossing | Decor | None = None
        self._handle: handles.Handle | None = None
        self._drag: handles.HandleDrag | None = None
        self._band: tuple[Point, Point] | None = None
        self._pressed: Pointer | None = None

    @property
    def busy(self) -> bool:
        return bool(self._drag or self._band)

    @property
    def cursor(self) -> Qt.CursorShape:
        return Qt.CursorShape.SizeAllCursor if self._handle else Qt.CursorShape.ArrowCursor

    @property
    def hint(self) -> str:
        if self.editor.entry.asking:
            return "Type, and press Enter. Escape cancels."
        if self.busy:
            return "Let go to finish. Escape cancels."
        if isinstance(self._thing, Decor) and self._handle:
            return f"{self._handle.label}: drag it. Click to change it."
        if self._thing:
            bending = " Drag to bend it; double-click a bend to remove it." if self._handle else ""
            return f"{describe_item(self.map, self._thing)}. Click to change it.{bending}"
        return str(self.reach or self.purpose)

    def _hit_test(self, pointer: Pointer) -> None:
        self._thing = thing = crossing_at(self.map, pointer.at, self.grab)
        drawing, scale = self.view.drawing, self.view.viewport.scale * self.view.viewport.ratio
        spot = handles.handle_at(drawing, pointer.at) if drawing.is_detailed(scale) else None
        found = grips.grip_at(self.editor, pointer.at, self.grab, self._takes)
        # Names, units and arrows are drawn over free text, so they are taken first.
        if found and (found[0] == self.editor.picked or not (spot or thing)):
            (self._thing, self._handle), self.reach = found, None
            return
        if spot and thing != self.editor.picked:
            self._thing = thing = None
        if isinstance(thing, Arrow | Canal):
            self._handle = handles.bend_at(self.map, thing, pointer.at, self.grab)
        else:
            self._handle = None if thing else spot
        province = self._province(pointer) if self.editor.shows_reach and not thing else ""
        at = province and coast_location(self.map, province, pointer.at)
        if not self.reach or self.reach.at != at:
            self.reach = Reach(drawing, self.editor.document.board, at, scale) if at else None

    def _takes(self, thing: Decor) -> bool:
        return grips.is_on_top(thing) or thing == self.editor.picked

    def _province(self, pointer: Pointer) -> str:
        return (self._handle and self._handle.province) or self.province_at(pointer.at)

    def press(self, pointer: Pointer) -> bool:
        self._hit_test(pointer)
        self._pressed = pointer
        if self._thing:
            self.editor.pick(self._thing)
        return True

    def move(self, pointer: Pointer) -> None:
        super().move(pointer)
        if not pointer.pressed:
            self._hit_test(pointer)
        elif pointer.dragged and (start := self._pressed):
            if self._handle and not start.shift:
                self._drag = self._drag or handles.HandleDrag(self.editor, self._handle, start)
                self._drag.move(pointer)
            else:
                self._band = start.at, pointer.unwrapped

    def release(self, pointer: Pointer) -> None:
        drag, band, clicked = self._drag, self._band, self._pressed and not self._thing
        self._drag = self._band = self._pressed = None
        kept = self.editor.document.selection if pointer.shift or pointer.control else frozenset()
        if drag:
            drag.release(pointer)
        elif band:
            self.editor.select(kept | self._within(*band))
        elif clicked:
            self.editor.select(kept ^ {self._province(pointer)})
        self._hit_test(pointer)

    def _within(self, corner: Point, opposite: Point) -> set[str]:
        """The provinces whose middles lie in the rectangle, so not every sea that it touches."""
        map, (x0, x1), (y0, y1) = self.map, *(sorted(pair) for pair in zip(corner, opposite, strict=True))
        return {
            id
            for id in map.provinces
            if any(x0 <= x <= x1 and y0 <= y <= y1 for x, y in copies(map, pole(map, id)))
        }

    def double_click(self, pointer: Pointer) -> bool:
        self._hit_test(pointer)
        if isinstance(thing := self._thing, Arrow | Canal):
            index = handles.point_at(self.map, thing, pointer.at, self.grab)
            if index and index < len(thing.path) - 1:
                path = (*thing.path[:index], *thing.path[index + 1 :])
                self.editor.apply("Remove bend", lambda map: handles.rerouted(map, thing, path))
        elif isinstance(thing, Text):
            grips.ask_words(self.editor, thing)
        elif not thing and not pointer.shift and (province := self._province(pointer)):
            self.reach = None
            ask_name(self.editor, province)
        else:
            return False
        return True

    def context(self, pointer: Pointer) -> None:
        self._hit_test(pointer)
        province = self._province(pointer)
        if self._thing:
            self.editor.pick(self._thing)
        elif province not in self.editor.document.selection:
            self.editor.select([province])
        own = self._province_entries(province, pointer) if province and not self._thing else []
        if entries := self.editor.context_entries():
            self.open_menu(pointer, [*entries, None, *own])

    def _province_entries(self, id: str, pointer: Pointer) -> list[QAction]:
        """What depends on where the pointer is."""
        if name := coast_of(coast_location(self.map, id, pointer.at)):
            coast = next(coast for coast in coasts(self.map, id) if coast.name == name)
            return [
                action(self.editor, f"Rename Coast {name}", partial(ask_coast_name, self.editor, id, coast))
            ]
        return []

    def cancel(self) -> None:
        self._drag = self._band = self._pressed = self._handle = self._thing = self.reach = None

    def leave(self) -> None:
        super().leave()
        if not self._pressed:
            self.cancel()

    def paint_gesture(self, painter: QPainter) -> None:
        if self._drag:
            self._drag.paint(painter)
        if self._band:
            marks.area(painter, shapely.box(*self._band[0], *self._band[1]), opacity=0.1)
        if self.busy or self.editor.entry.asking:
            return
        if self.reach:
            self.reach.paint(painter)
        if self._thing and self._thing != self.editor.picked:
            paint_picked(painter, self.map, self._thing)
        if self._handle and self._handle.shape:
            marks.stroke(painter, self._handle.shape, width=1)
        handles.paint_bends(painter, self.editor.picked)
        grips.paint_grips(painter, self.editor)
