"""Drawing a line by clicks or freehand, with snapping: what Draw, Knife and Canal share."""

import math
import random
from itertools import groupby, pairwise
from typing import ClassVar

import numpy as np
import shapely
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QPainter
from shapely.affinity import translate

from marchland.mapmodel import edits
from marchland.mapmodel.model import OFF_PAGE, Map, Point
from marchland.mapmodel.shapes import Place, arcs_within, ground_at, line_of, on_grid, on_page
from marchland.ui.canvas import Pointer
from marchland.ui.editor import marks
from marchland.ui.editor.options import Switch
from marchland.ui.editor.state import EditorState
from marchland.ui.editor.tools.base import EditTool
from marchland.ui.widgets.actions import ENTER

_SNAP_PIXELS = 10
_SLIP_PIXELS = 14
"""A drag that goes no further than this was meant for a click."""


def natural_switch() -> Switch:
    return Switch(
        "Natural lines", "Shift+N", "Make lines irregular between their points, like real coasts and borders."
    )


class StrokeTool(EditTool):
    """One drag makes a whole line. After a click, clicks and drags add to it until it is finished."""

    closed: ClassVar[bool] = False

    def __init__(self, editor: EditorState, natural: Switch | None = None) -> None:
        super().__init__(editor)
        self._natural = natural
        self._pieces: list[list[Place]] = []
        """One for each click or drag so far."""
        self._trail: list[Place] = []
        self._tip: Place | None = None
        self._snaps: dict[Place, edits.Snap] = {}
        """The border at each place that the line has snapped to."""
        self._legs: dict[tuple[object, ...], list[Place]] = {}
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
    def follows_borders(self) -> bool:
        return False

    @property
    def makes_water(self) -> bool:
        """Whether the line has water on both sides where it runs over water, and so is no shore."""
        return False

    @property
    def hint(self) -> str:
        if self._trail and not self._pieces:
            return "Let go to finish. Escape cancels."
        if self._pieces:
            end = "Click the first point, double-click" if self.closed else "Double-click"
            return (
                f"{end} or press Enter to finish. Backspace removes the last point. Shift turns snapping off."
            )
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
            self._pieces.append(_smoothed([*trail[:-1], end], self.view.steps(1)))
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
        if self._pieces and event.key() in ENTER:
            self._complete()
        elif self._pieces and event.key() == Qt.Key.Key_Backspace:
            self.undo_step()
        else:
            return super().key(event)
        return True

    def undo_step(self) -> None:
        del self._pieces[-1:]
        self._trail = []

    def cancel(self) -> None:
        self._drop_line()

    def _drop_line(self) -> None:
        self._pieces, self._trail, self._tip, self._snap = [], [], None, None
        self._snaps, self._legs = {}, {}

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
        if self._snap:
            x, y = self._snap.point[0] + x - pointer.at[0], self._snap.point[1]
            self._snaps[x, y] = self._snap
        return x, y

    def _closes(self, place: Place) -> bool:
        enough = self.closed and (sum(map(len, self._pieces)) > 2 or len(self._clicked_border()) > 1)
        return enough and math.dist(place, self._pieces[0][0]) <= self.view.steps(_SNAP_PIXELS)

    def _line(self, *more: Place) -> list[Place]:
        points = [*(place for piece in self._pieces for place in piece), *more]
        line = points[:1]
        for start, end in pairwise(points):
            line += self._leg(start, end, self.follows_borders)
        if self.closed:
            # Back along the border that it came by, it would enclose nothing.
            line += self._leg(points[-1], points[0], self.follows_borders and len(set(points)) > 2)
        return line

    def _clicked_border(self) -> list[Place]:
        """The border that the line follows between its first two clicks."""
        follows = self.follows_borders and len(self._pieces) == 2
        return self._border(self._pieces[0][0], self._pieces[1][0]) if follows else []

    def _border(self, start: Place, end: Place) -> list[Place]:
        first, last = self._snaps.get(start), self._snaps.get(end)
        if not (first and last) or (shift := start[0] - first.point[0]) != end[0] - last.point[0]:
            return []
        return [(x + shift, y) for x, y in edits.border_between(self.map, first, last)[1:]]

    def _leg(self, start: Place, end: Place, follows: bool) -> list[Place]:
        """The points after `start`: along a border, or crooked for a natural line, or else straight."""
        key = start, end, follows, self.natural, self.makes_water
        if key not in self._legs:
            self._legs[key] = (self._border(start, end) if follows else []) or self._free_leg(start, end)
        return self._legs[key]

    def _free_leg(self, start: Place, end: Place) -> list[Place]:
        step = self.view.drawing.unit / 4
        if not self.natural or math.dist(start, end) <= step:
            return [end]
        stretches = _stretches(self.map, start, end) if self.makes_water else [(start, end, False)]
        return [
            place
            for a, b, wet in stretches
            for place in ((b,) if wet else _jittered(on_grid(a), on_grid(b), step))
        ]

    def _complete(self) -> None:
        line = self._line()
        self._drop_line()
        self.finish(line)

    def paint_gesture(self, painter: QPainter) -> None:
        if self.drawing:
            line = self._line(*(self._trail or filter(None, [self._tip])))
            self.paint_line(painter, line)
            marks.squares(painter, (piece[-1] for piece in self._pieces), 3)
        if self._tip and self._closes(self._tip):
            marks.dots(painter, [self._tip], 6, marks.ACCENT, marks.HALO)
        elif self._tip and self._snap:
            mark = marks.squares if self._snap.is_junction else marks.dots
            mark(painter, [self._tip], 4.5, marks.ACCENT)

    def paint_line(self, painter: QPainter, line: list[Place]) -> None:
        marks.line(painter, line)


def _smoothed(trail: list[Place], pixel: float) -> list[Place]:
    """Smooth the pixel steps out of a freehand line, and drop its needless points."""
    points = shapely.get_coordinates(shapely.LineString(trail).segmentize(4 * pixel))
    for _ in range(3):
        points[1:-1] = (points[:-2] + 2 * points[1:-1] + points[2:]) / 4
    kept = shapely.get_coordinates(shapely.LineString(points).simplify(pixel / 2))
    return [(x, y) for x, y in np.rint(kept).tolist()]


def _stretches(map: Map, start: Place, end: Place) -> list[tuple[Place, Place, bool]]:
    """A straight line broken at each shore: the ends of each stretch, and whether it is over water."""
    line, shift = shapely.LineString([start, end]), on_page(map, start)[0] - start[0]
    here = translate(line, shift)
    crossings = here.intersection(
        shapely.MultiLineString([line_of(a) for a in arcs_within(map, here.bounds)])
    )
    stops = sorted(
        {0, line.length, *np.ravel(here.project(shapely.points(shapely.get_coordinates(crossings))))}
    )

    def is_wet(leg: tuple[float, float]) -> bool:
        ground = ground_at(map, on_grid(line.interpolate(sum(leg) / 2)))
        return ground != OFF_PAGE and edits.is_water(map, ground)

    runs = [(list(legs), wet) for wet, legs in groupby(pairwise(stops), is_wet)]
    return [
        (on_grid(line.interpolate(legs[0][0])), on_grid(line.interpolate(legs[-1][1])), wet)
        for legs, wet in runs
    ]


def _jittered(start: Point, end: Point, step: float) -> tuple[Place, ...]:
    """The points after `start` of a crooked line, the same each time so that the preview holds still."""
    rng = random.Random(hash((start, end)))

    def halves(a: Place, b: Place) -> list[Place]:
        length = math.dist(a, b)
        if length <= step:
            return [b]
        # Long lines bend less for their length, so that they still go where they were sent.
        aside = rng.uniform(-0.2, 0.2) * min(1, math.sqrt(9 * step / length))
        middle = (a[0] + b[0]) / 2 + aside * (a[1] - b[1]), (a[1] + b[1]) / 2 + aside * (b[0] - a[0])
        return halves(a, middle) + halves(middle, b)

    return tuple(halves(start, end))
