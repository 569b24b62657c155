"""The Move Land tool, which moves, scales, copies and mirrors provinces."""

import math
from functools import partial
from itertools import product

import shapely
from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter
from shapely import MultiPolygon

from marchland.mapmodel import edits
from marchland.mapmodel.borders import borders_of
from marchland.mapmodel.edits import Transform
from marchland.mapmodel.model import Map
from marchland.mapmodel.shapes import Place
from marchland.ui.canvas import Pointer
from marchland.ui.editor import marks
from marchland.ui.editor.hit_test import copies
from marchland.ui.editor.options import Option, Switch
from marchland.ui.editor.state import EditorState
from marchland.ui.editor.tools.base import EditTool

_SMALLEST_FACTOR = 0.1


class MoveLand(EditTool):
    title, icon, shortcut = "Move Land", "arrow-all", "J"
    purpose = (
        "Drag provinces to move them, or a corner to scale them. Shift+click adds one, and a double click "
        "takes a whole island."
    )

    def __init__(self, editor: EditorState) -> None:
        super().__init__(editor)
        self._copy = Switch(
            "Copy", "3", "Leave the provinces where they are. A mirrored copy goes across the page."
        )
        mirror = Option("Mirror")
        mirror.button("Left to Right", "1", "Mirror the selected provinces.", partial(self._mirror, (-1, 1)))
        mirror.button(
            "Top to Bottom", "2", "Turn the selected provinces over.", partial(self._mirror, (1, -1))
        )
        self.options = (mirror, self._copy)
        self._pressed: Pointer | None = None
        self._corner: tuple[Place, Place] | None = None
        """The corner under the pointer, and the opposite one."""
        self._how: Transform | None = None
        self._shape: tuple[Map, frozenset[str], MultiPolygon] | None = None

    @property
    def busy(self) -> bool:
        return bool(self._how)

    @property
    def cursor(self) -> Qt.CursorShape:
        if not self._corner:
            return Qt.CursorShape.SizeAllCursor
        (x0, y0), (x1, y1) = self._corner
        return Qt.CursorShape.SizeFDiagCursor if (x1 - x0) * (y1 - y0) > 0 else Qt.CursorShape.SizeBDiagCursor

    @property
    def hint(self) -> str:
        if not self._how:
            return self.purpose
        shift = "stretches" if self._corner else "keeps it level or upright"
        return f"Let go to finish. Shift {shift}, Ctrl copies, and Escape cancels."

    @property
    def _outline(self) -> MultiPolygon:
        map, selection = self.map, self.editor.document.selection
        if not self._shape or self._shape[0] is not map or self._shape[1] != selection:
            self._shape = (
                map,
                selection,
                edits.joined_outline(map, selection) if selection else MultiPolygon(),
            )
        return self._shape[2]

    def _corners(self) -> list[Place]:
        x0, y0, x1, y1 = self._outline.bounds
        return [] if self._outline.is_empty else list(product((x0, x1), (y0, y1)))

    def _corner_at(self, place: Place) -> tuple[Place, Place] | None:
        corners = self._corners()
        for corner, opposite in zip(corners, corners[::-1], strict=True):
            if any(math.dist(corner, copy) <= self.grab for copy in copies(self.map, place)):
                return corner, opposite
        return None

    def press(self, pointer: Pointer) -> bool:
        self._pressed, self._corner = pointer, self._corner_at(pointer.at)
        return True

    def move(self, pointer: Pointer) -> None:
        super().move(pointer)
        if not pointer.pressed:
            self._corner = self._corner_at(pointer.at)
        elif pointer.dragged and (start := self._pressed):
            held = self.province_at(start.at)
            if not (self._how or self._corner or held in self.editor.document.selection):
                self.editor.select([held] if self.is_land(held) else ())
            if self.editor.document.selection:
                self._how = self._dragged(start, pointer)

    def _dragged(self, start: Pointer, pointer: Pointer) -> Transform:
        dx, dy = pointer.unwrapped[0] - start.at[0], pointer.unwrapped[1] - start.at[1]
        if not self._corner:
            return Transform(((dx, 0) if abs(dx) > abs(dy) else (0, dy)) if pointer.shift else (dx, dy))
        (x, y), about = self._corner
        width, height = x - about[0], y - about[1]
        evenly = 1 + (dx * width + dy * height) / (width**2 + height**2)
        across, down = (1 + dx / width, 1 + dy / height) if pointer.shift else (evenly, evenly)
        return Transform(factors=(max(across, _SMALLEST_FACTOR), max(down, _SMALLEST_FACTOR)), about=about)

    def release(self, pointer: Pointer) -> None:
        start, how = self._pressed, self._how
        if start and how:
            verb, how = "Scale" if self._corner else "Move", self._dragged(start, pointer)
            self._apply(verb, how, self._copy.on or pointer.control)
        elif start and not self._corner:
            kept = self.editor.document.selection if pointer.shift or pointer.control else frozenset()
            self.editor.select(kept ^ {self.province_at(pointer.at)})
        self.cancel()

    def double_click(self, pointer: Pointer) -> bool:
        """Select all the land that is joined to a province."""
        found = [id for id in [self.province_at(pointer.at)] if self.is_land(id)]
        for id in found:
            found += [
                other for other in borders_of(self.map, id) if self.is_land(other) and other not in found
            ]
        if found:
            self.editor.select([*found, *(self.editor.document.selection if pointer.shift else ())])
        return True

    def _mirror(self, factors: Place) -> None:
        if self._outline.is_empty:
            self.editor.refuse("First click the provinces to mirror.")
            return
        middle = (shapely.box(0, 0, *self.map.size) if self._copy.on else self._outline.envelope).centroid
        self._apply("Mirror", Transform(factors=factors, about=(middle.x, middle.y)), self._copy.on)

    def _apply(self, verb: str, how: Transform, copy: bool) -> None:
        selection = self.editor.document.selection
        edit = partial(edits.transform, provinces=selection, how=how, copy=copy)
        if copy:
            self.editor.create("Copy land", edit)
        else:
            self.editor.apply(f"{verb} land", edit)

    def cancel(self) -> None:
        self._pressed = self._corner = self._how = None

    def paint_gesture(self, painter: QPainter) -> None:
        if self._how:
            marks.area(painter, self._how.of(self._outline), opacity=0.3)
        elif corners := self._corners():
            marks.dashes(painter, [corners[i] for i in (0, 1, 3, 2, 0)])
            marks.squares(painter, corners, 4.5)
