"""What all of the editor's tools have in common."""

import math
from collections.abc import Sequence
from typing import ClassVar

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QPainter

from marchland.board import Terrain
from marchland.mapmodel.edits.decorating import Decor
from marchland.mapmodel.model import Map, Point
from marchland.mapmodel.shapes import ground_at, on_grid
from marchland.ui.canvas import Pointer, Tool, highlight
from marchland.ui.editor import marks
from marchland.ui.editor.hit_test import path_of
from marchland.ui.editor.options import Option
from marchland.ui.editor.state import EditorState, Picked
from marchland.ui.widgets.actions import menu

GRAB_PIXELS = 8
"""How near the pointer must be to take hold of something."""


def paint_picked(painter: QPainter, map: Map, thing: Picked) -> None:
    if isinstance(thing, Decor):
        marks.stroke(painter, marks.outline_path(path_of(map, thing)), width=1)
    else:
        paint_glow(painter, map, thing)


def paint_glow(painter: QPainter, map: Map, thing: Picked, colour: str = marks.ACCENT) -> None:
    marks.glow(painter, marks.outline_path(path_of(map, thing)), colour)


class EditTool(Tool):
    title: ClassVar[str]
    icon: ClassVar[str]
    shortcut: ClassVar[str]
    purpose: ClassVar[str]
    """How it is used, for the status bar."""

    def __init__(self, editor: EditorState) -> None:
        self.editor, self.view = editor, editor.view
        self.options: Sequence[Option] = ()
        self.at: Point | None = None
        """Where the pointer is, while it is over the view."""
        self._page_shift = 0.0

    @property
    def map(self) -> Map:
        return self.editor.map

    @property
    def grab(self) -> float:
        return self.view.steps(GRAB_PIXELS)

    @property
    def busy(self) -> bool:
        """Whether a gesture is under way."""
        return False

    @property
    def cursor(self) -> Qt.CursorShape:
        return Qt.CursorShape.CrossCursor

    @property
    def hint(self) -> str:
        return self.purpose

    def activate(self) -> None:
        self.leave()

    def move(self, pointer: Pointer) -> None:
        self.at = pointer.at

    def leave(self) -> None:
        self.at = None

    def undo_step(self) -> None:
        """Undo, while the tool is busy."""
        self.view.cancel()

    def map_changed(self) -> None:
        """Forget whatever was worked out from the old map."""
        self.cancel()

    def province_at(self, place: Point | None) -> str:
        return ground_at(self.map, place).province if place else ""

    def is_land(self, province: str) -> bool:
        return bool(province) and self.map.provinces[province].terrain is not Terrain.SEA

    def provinces_along(self, start: Point, end: Point) -> list[str]:
        """The provinces that a quick drag passed over between two mouse events, in order."""
        stops = np.linspace(start, end, math.ceil(math.dist(start, end) / self.grab) + 1)
        return [id for id in dict.fromkeys(self.province_at(on_grid(stop)) for stop in stops.tolist()) if id]

    def anchor(self, pointer: Pointer) -> None:
        """Begin a gesture of several presses, which may cross the edge of a wrapping map."""
        self._page_shift = self._scroll_x(pointer) - pointer.at[0]

    def anchored(self, pointer: Pointer) -> Point:
        """Where the pointer is, running on past the edge of the page on which the gesture began."""
        (x, y), width = pointer.at, self.map.size[0]
        turns = round((self._scroll_x(pointer) - self._page_shift - x) / width) if self.map.wraps else 0
        return x + turns * width, y

    def _scroll_x(self, pointer: Pointer) -> float:
        return self.view.viewport.to_page(self.view.mapFromGlobal(pointer.screen.toPointF())).x()

    def open_menu(self, pointer: Pointer, entries: Sequence[QAction | None]) -> None:
        shown = menu(self.view, "", entries)
        shown.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for entry in entries:
            if entry and entry.parent() is self.editor:
                entry.setParent(shown)  # It was made for this menu alone.
        shown.popup(pointer.screen)

    def light(self, painter: QPainter, provinces: Sequence[str], colour: str = marks.ACCENT) -> None:
        highlight(painter, self.view.drawing, provinces, colour, fill=0.1, width=1)

    def paint(self, painter: QPainter) -> None:
        if len(selection := self.editor.document.selection) <= marks.FEW_SELECTED:
            marks.selection(painter, self.view.drawing, selection)
        if self.editor.picked and not self.busy:
            paint_picked(painter, self.map, self.editor.picked)
        self.paint_gesture(painter)
        if self.editor.refused_at:
            marks.cross(painter, self.editor.refused_at)

    def paint_gesture(self, painter: QPainter) -> None:
        """Show what a press would act on, or what the gesture under way would make."""
