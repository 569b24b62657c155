"""Things on the map that can be dragged: names, units and centres, and the points of arrows and canals."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise

import shapely
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter, QPainterPath

from marchland.board import coast_of, province_of
from marchland.mapmodel import edits
from marchland.mapmodel.borders import borders_of
from marchland.mapmodel.model import Arrow, Canal, Map, Point
from marchland.mapmodel.shapes import Place, ground_at, on_grid
from marchland.render.drawing import Drawing
from marchland.render.painting import paint
from marchland.render.primitives import Figure, Instance, circle
from marchland.render.symbols import centre_figure, unit_figure
from marchland.ui.canvas import Pointer
from marchland.ui.editor import marks
from marchland.ui.editor.hit_test import copies, kind_of, path_of
from marchland.ui.editor.state import EditorState
from marchland.ui.widgets.colours import tinted


@dataclass(frozen=True)
class Handle:
    label: str
    at: Place
    moved: Callable[[Map, Point], Map]
    paint_at: Callable[[QPainter, Point], None]
    """Paints it as it would be at a place."""
    shape: QPainterPath | None = None
    province: str = ""


class HandleDrag:
    def __init__(self, editor: EditorState, handle: Handle, pointer: Pointer) -> None:
        self._editor, self._handle, self._to = editor, handle, on_grid(handle.at)
        self._offset = handle.at[0] - pointer.at[0], handle.at[1] - pointer.at[1]

    def move(self, pointer: Pointer) -> None:
        x, y = pointer.unwrapped
        self._to = on_grid((x + self._offset[0], y + self._offset[1]))

    def release(self, pointer: Pointer) -> None:
        self.move(pointer)
        self._editor.apply(self._handle.label, lambda map: self._handle.moved(map, self._to))

    def paint(self, painter: QPainter) -> None:
        self._handle.paint_at(painter, self._to)


def handle_at(drawing: Drawing, place: Point) -> Handle | None:
    """The unit, centre or name at a place. It may have been moved out into a neighbour, or further."""
    map, here = drawing.map, ground_at(drawing.map, place).province
    reach = 4 * drawing.unit
    placed = (
        id
        for id, spots in map.layouts.items()
        if any(spot and math.dist(spot, place) < reach for spot in (spots.name, spots.unit, spots.centre))
    )
    for id in filter(None, dict.fromkeys([here, *borders_of(map, here), *placed])):
        for handle in _handles_of(drawing, id):
            if handle.shape and handle.shape.contains(QPointF(*place)):
                return handle
    return None


def _handles_of(drawing: Drawing, id: str) -> Iterator[Handle]:
    spots, style = drawing.positions(id), drawing.style

    def handle(what: str, stamp: Instance, shape: QPainterPath, moved: Callable[[Map, Point], Map]) -> Handle:
        def paint_at(painter: QPainter, to: Point) -> None:
            painter.fillPath(shape, tinted(style.palette.paper, 0.7))
            marks.dashes(painter, [stamp.at, to])
            paint(painter, [replace(stamp, at=to)], screen=True)

        return Handle(
            f"Move {what}", stamp.at, lambda map, to: moved(map, kept_on_page(map, to)), paint_at, shape, id
        )

    for piece in drawing.scene.pieces:
        if piece.at.startswith(id) and province_of(piece.at) == id:
            unit = Instance(
                unit_figure(piece.symbol, style.for_power(piece.power), style),
                drawing.unit_position(piece.at),
            )
            yield handle("unit", unit, circle(unit.at, style.unit / 2), partial(_unit_moved, piece.at))
    if spots.centre:
        centre = Instance(centre_figure(None, False, style), spots.centre)
        shape = circle(spots.centre, style.unit * 0.3)
        yield handle("centre", centre, shape, lambda map, to: edits.set_positions(map, id, centre=to))
    name, angle = spots.name, round(spots.name.angle)
    letters = Instance(Figure(tuple(replace(name, at=(0, 0)).shapes(style.palette.land_name))), name.at)
    yield handle(
        "name", letters, name.frame, lambda map, to: edits.set_positions(map, id, name=to, name_angle=angle)
    )


def _unit_moved(at: str, map: Map, to: Point) -> Map:
    return edits.set_fleet_position(map, at, to) if coast_of(at) else edits.set_positions(map, at, unit=to)


def kept_on_page(map: Map, point: Point) -> Point:
    (x, y), (width, height) = point, map.size
    return x % width if map.wraps else min(max(x, 0), width), min(max(y, 0), height)


def bend_at(map: Map, thing: Arrow | Canal, place: Point, reach: float) -> Handle:
    """The point of a line that is at a place, or else a new one there."""
    line, path = shapely.LineString(thing.path), thing.path
    near = min(copies(map, place), key=lambda copy: line.distance(shapely.Point(copy)))
    index = point_at(map, thing, place, reach)
    if index is None:
        gaps = [shapely.LineString(pair).distance(shapely.Point(near)) for pair in pairwise(path)]
        after = gaps.index(min(gaps)) + 1
        head, at, tail = path[:after], near, path[after:]
    else:
        head, at, tail = path[:index], path[index], path[index + 1 :]

    def paint_at(painter: QPainter, to: Point) -> None:
        bent = replace(thing, path=tuple(dict.fromkeys((*head, to, *tail))))
        if len(bent.path) > 1:
            marks.stroke(painter, marks.outline_path(path_of(map, bent)), width=3)
        paint_bends(painter, bent)

    return Handle(
        f"Bend {kind_of(thing)}", at, lambda map, to: rerouted(map, thing, (*head, to, *tail)), paint_at
    )


def point_at(map: Map, thing: Arrow | Canal, place: Point, reach: float) -> int | None:
    gaps = [min(math.dist(point, copy) for copy in copies(map, place)) for point in thing.path]
    return gaps.index(min(gaps)) if min(gaps) <= reach else None


def rerouted(map: Map, thing: Arrow | Canal, path: tuple[Point, ...]) -> Map:
    if isinstance(thing, Arrow):
        return edits.bend_arrow(map, thing, path)
    if (path[0], path[-1]) == (thing.path[0], thing.path[-1]):
        return edits.replace_crossing(map, thing, Canal(thing.province, path))
    return edits.add_canal(edits.remove_crossing(map, thing), path)


def paint_bends(painter: QPainter, thing: object) -> None:
    if isinstance(thing, Arrow | Canal):
        marks.dots(painter, thing.path[1:-1], 4.5)
        for end in (thing.path[0], thing.path[-1]):
            marks.ring(painter, end, 8 * marks.pixel(painter))  # Hollow, so that an arrow's head shows.
