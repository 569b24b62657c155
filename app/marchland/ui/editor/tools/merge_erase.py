"""The Merge and Erase tools."""

from PySide6.QtGui import QPainter

from marchland.mapmodel import edits
from marchland.mapmodel.model import Map, Point
from marchland.mapmodel.shapes import outline
from marchland.ui.canvas import Pointer
from marchland.ui.editor import marks
from marchland.ui.editor.hit_test import crossing_at, describe_item, kind_of
from marchland.ui.editor.state import EditorState
from marchland.ui.editor.tools.base import EditTool, paint_glow
from marchland.ui.editor.tools.drawing import part_under


class Merge(EditTool):
    title, icon, shortcut = "Merge", "vector-union", "M"
    purpose = "Drag from a province over the ones to merge into it, or click it and then another."

    def __init__(self, editor: EditorState) -> None:
        super().__init__(editor)
        self._provinces: list[str] = []
        self._last: Point = (0, 0)

    @property
    def busy(self) -> bool:
        return bool(self._provinces)

    @property
    def hint(self) -> str:
        if self._provinces:
            return f"Now click the province to merge into {self.map.provinces[self._provinces[0]].name}."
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
            if self.editor.apply("Merge", lambda map: edits.merge(map, provinces)):
                self.editor.select(provinces[:1])

    def cancel(self) -> None:
        self._provinces = []

    def _gather(self, place: Point) -> None:
        self._provinces = list(dict.fromkeys([*self._provinces, *self.provinces_along(self._last, place)]))
        self._last = place

    def paint_gesture(self, painter: QPainter) -> None:
        self.light(painter, [*self._provinces, self.province_at(self.at)])


class Erase(EditTool):
    title, icon, shortcut = "Erase", "eraser", "X"
    purpose = "Click a province, an island, a lake, an arrow or any other crossing to delete it."

    @property
    def hint(self) -> str:
        thing = self.at and crossing_at(self.map, self.at, self.grab)
        return f"{describe_item(self.map, thing)}. Click to delete it." if thing else self.purpose

    def click(self, pointer: Pointer) -> None:
        if thing := crossing_at(self.map, pointer.at, self.grab):
            self.editor.apply(f"Delete {kind_of(thing)}", lambda map: edits.remove_crossing(map, thing))
        else:
            self.editor.apply("Delete", lambda map: _erased(map, pointer.at))

    def paint_gesture(self, painter: QPainter) -> None:
        if thing := self.at and crossing_at(self.map, self.at, self.grab):
            paint_glow(painter, self.map, thing, marks.REFUSED)
        elif part := part_under(self.map, self.at):
            marks.area(painter, part, marks.REFUSED)


def _erased(map: Map, place: Point) -> Map:
    """Delete a whole province as Edit > Delete does, or give a part of one to its main neighbour."""
    ground, part = edits.part_at(map, place)
    is_whole = ground.province and len(map.provinces) > 1 and outline(map, ground.province).equals(part)
    return edits.delete(map, [ground.province]) if is_whole else edits.erase_part(map, place)
