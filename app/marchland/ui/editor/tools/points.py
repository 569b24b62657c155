"""The Points tool: reshaping borders, with both sides following."""

import math
from contextlib import suppress
from functools import partial

import numpy as np
import shapely
from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter
from shapely.ops import substring

from marchland.mapmodel import edits
from marchland.mapmodel.edits import EditRefused, Snap
from marchland.mapmodel.model import Arc, Map
from marchland.mapmodel.shapes import Place, line_of, on_grid
from marchland.render.primitives import polylines
from marchland.ui.canvas import Pointer
from marchland.ui.editor import marks
from marchland.ui.editor.options import Size
from marchland.ui.editor.state import EditorState
from marchland.ui.editor.tools.base import EditTool
from marchland.ui.widgets.actions import action

_HANDLE_PIXELS = 7
"""Points closer together than this get no handle each."""
_CLEARANCE_PIXELS = 3


class BorderDrag:
    """Follows the pointer as far as the borders around leave room."""

    def __init__(self, map: Map, handle: Snap, pull: float) -> None:
        self.handle, self._pull = handle.point, pull
        self.start = self.result = map if handle.is_vertex else _with_extra_points(map, handle, pull)
        self.reached: Place = handle.point
        self.wanted: Place = handle.point
        self.refusal: EditRefused | None = None
        self._beyond: Place = handle.point
        """The nearest place towards `wanted` that is known to be too far."""

    def aim(self, to: Place, precision: float, tries: int) -> None:
        """If `to` cannot be reached, halve the way there up to `tries` times."""
        if to != self.wanted:
            self.wanted = self._beyond = to
            self.refusal = self._try(to)
        for _ in range(tries):
            if not self.refusal or math.dist(self.reached, self._beyond) <= precision:
                return
            middle = (self.reached[0] + self._beyond[0]) / 2, (self.reached[1] + self._beyond[1]) / 2
            if self._try(middle):
                self._beyond = middle

    def _try(self, to: Place) -> EditRefused | None:
        try:
            self.result = edits.move_point(self.start, self.handle, to, self._pull)
        except EditRefused as refusal:
            return refusal
        self.reached = to
        return None


def _with_extra_points(map: Map, handle: Snap, pull: float) -> Map:
    """With a point at the handle, and enough on each side of it for a straight border to bend smoothly."""
    line = line_of(handle.arc)
    along = line.project(shapely.Point(handle.point)) + np.linspace(-pull, pull, 13)
    stops = [on_grid(line.interpolate(step)) for step in along if 0 < step < line.length]
    gaps = [
        p for p in stops if np.hypot(*(np.vstack([handle.arc.points, handle.point]) - p).T).min() > pull / 12
    ]
    result = edits.add_point(map, handle.arc, handle.point)
    for point in gaps:
        with suppress(EditRefused):
            result = edits.add_point(result, next(iter(result.arcs - map.arcs), handle.arc), point)
    return result


class Points(EditTool):
    title, icon, shortcut = "Points", "vector-polyline-edit", "P"
    purpose = (
        "Drag a border or a junction; with Ctrl, one point alone. "
        "Double-click to add or remove a point. Click to pick a border."
    )

    def __init__(self, editor: EditorState) -> None:
        super().__init__(editor)
        self._pull = Size("Pull", "How much of the border follows the point that is dragged.", 0, 50, 240)
        self.options = (self._pull,)
        self._snap: Snap | None = None
        self._drag: BorderDrag | None = None
        self._offset = (0, 0)

    @property
    def busy(self) -> bool:
        return self._drag is not None

    @property
    def cursor(self) -> Qt.CursorShape:
        return Qt.CursorShape.SizeAllCursor if self._snap else Qt.CursorShape.ArrowCursor

    @property
    def hint(self) -> str:
        if self._drag:
            return str(self._drag.refusal or "Let go to keep it. Escape cancels.")
        return self.purpose

    def _find(self, pointer: Pointer) -> Snap | None:
        snap = edits.snap(self.map, pointer.at, self.grab)
        self._snap = snap if snap and (snap.is_junction or not snap.arc.is_frame) else None
        return self._snap

    def press(self, pointer: Pointer) -> bool:
        if snap := self._find(pointer):
            self._offset = snap.point[0] - pointer.at[0], snap.point[1] - pointer.at[1]
        return snap is not None

    def move(self, pointer: Pointer) -> None:
        super().move(pointer)
        if not pointer.pressed:
            self._find(pointer)
        elif pointer.dragged and self._snap:
            pull = 0 if pointer.control else self.view.steps(self._pull.pixels)
            try:
                self._drag = self._drag or BorderDrag(self.map, self._snap, pull)
            except EditRefused as refusal:
                self.view.cancel()
                self.editor.refuse(str(refusal), refusal.at)
            self._aim(pointer, tries=1)

    def _aim(self, pointer: Pointer, tries: int) -> None:
        if self._drag:
            to = pointer.unwrapped[0] + self._offset[0], pointer.unwrapped[1] + self._offset[1]
            self._drag.aim(to, self.view.steps(_CLEARANCE_PIXELS), tries)
            self.view.preview(self._drag.result)

    def release(self, pointer: Pointer) -> None:
        self._aim(pointer, tries=6)
        drag, snap = self._drag, self._snap
        self.cancel()
        if drag:
            if drag.reached != drag.handle:
                self.editor.apply("Move border", lambda _: drag.result)
            if drag.refusal:
                self.editor.refuse(f"The border cannot go further. {drag.refusal}", drag.refusal.at)
        elif snap and not snap.arc.is_frame:
            self.editor.pick(snap.arc)
        self._find(pointer)

    def click(self, pointer: Pointer) -> None:
        self.editor.select([self.province_at(pointer.at)])

    def double_click(self, pointer: Pointer) -> bool:
        if snap := self._find(pointer):
            (self._remove if snap.is_vertex else self._add)(snap)
            self._find(pointer)
        return True

    def context(self, pointer: Pointer) -> None:
        if snap := self._find(pointer):
            self.editor.pick(None if snap.arc.is_frame else snap.arc)
            line = line_of(snap.arc)
            on_line = snap._replace(point=on_grid(line.interpolate(line.project(shapely.Point(pointer.at)))))
            add = action(self.editor, "Add Point", partial(self._add, on_line))
            remove = action(self.editor, f"Remove {_word(snap).title()}", partial(self._remove, snap))
            remove.setEnabled(snap.is_vertex)
            self.open_menu(pointer, [add, remove, None, *self.editor.context_entries()])

    def _add(self, snap: Snap) -> None:
        self.editor.apply("Add point", lambda map: edits.add_point(map, snap.arc, snap.point))

    def _remove(self, snap: Snap) -> None:
        self.editor.apply(f"Remove {_word(snap)}", lambda map: edits.remove_point(map, snap.point))

    def cancel(self) -> None:
        self._snap = self._drag = None
        self.view.preview(None)

    def leave(self) -> None:
        super().leave()
        if not self._drag:
            self._snap = None

    def paint_gesture(self, painter: QPainter) -> None:
        if self._drag:
            self._paint_drag(painter, self._drag)
            return
        if isinstance(self.editor.picked, Arc):
            self._paint_handles(painter, self.editor.picked)
        if snap := self._snap:
            if not snap.is_junction:
                line, pull = line_of(snap.arc), self.view.steps(self._pull.pixels)
                along = line.project(shapely.Point(snap.point))
                marks.line(painter, snap.arc.points, width=1)
                marks.line(painter, substring(line, max(0, along - pull), along + pull).coords, width=2.5)
                self._paint_handles(painter, snap.arc)
            (marks.squares if snap.is_vertex else marks.dots)(painter, [snap.point], 4.5, marks.ACCENT)

    def _paint_handles(self, painter: QPainter, arc: Arc) -> None:
        if arc.length / len(arc.points) > self.view.steps(_HANDLE_PIXELS):
            marks.squares(painter, arc.points[1:-1].tolist(), 2.5)
        marks.squares(painter, arc.ends, 3.5)

    def _paint_drag(self, painter: QPainter, drag: BorderDrag) -> None:
        moved = [arc.points for arc in drag.result.arcs - self.map.arcs if not arc.is_frame]
        marks.stroke(painter, polylines(moved), marks.REFUSED if drag.refusal else marks.ACCENT)
        if drag.refusal:
            marks.dashes(painter, [drag.reached, drag.wanted], marks.REFUSED)
            marks.cross(painter, drag.refusal.at or drag.wanted)


def _word(snap: Snap) -> str:
    return "junction" if snap.is_junction else "point"
