"""Cleaning up imported arcs: removing slivers, shrinking very short borders to corners, and simplifying."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence

import numpy as np
import shapely

from marchland.importers.coverage import simplify_lines
from marchland.importers.result import Note
from marchland.mapmodel.borders import borders_of
from marchland.mapmodel.index import Arcs, sorted_arcs
from marchland.mapmodel.model import OFF_PAGE, Arc, Ground, Map, Point
from marchland.mapmodel.shapes import line_of, on_grid
from marchland.mapmodel.topology import Subdivision, join_arcs

Corner = tuple[Ground, Ground, Point]

_MAX_CANAL_WIDTH = 6
"""As a multiple of the shortest border."""


class Faces:
    """The faces of a set of arcs. Change `grounds`, and then call `arcs` for the new arcs."""

    def __init__(self, arcs: Arcs) -> None:
        self._arcs = sorted_arcs(arcs)
        self.cut = Subdivision([line_of(arc) for arc in self._arcs])
        self.grounds = [OFF_PAGE] * len(self.cut.faces)
        self.neighbours: list[dict[int, float]] = [defaultdict(float) for _ in self.grounds]
        for arc, (left, right) in zip(self._arcs, self.cut.sides, strict=True):
            for face, other, ground in ((left, right, arc.left), (right, left, arc.right)):
                if ground != OFF_PAGE:
                    self.grounds[face] = ground
                    if OFF_PAGE not in (arc.left, arc.right):
                        self.neighbours[face][other] += arc.length

    def arcs(self) -> Arcs:
        labels = self.cut.labels(self.grounds)
        return join_arcs(
            Arc.between(arc.points, *sides) for arc, sides in zip(self._arcs, labels, strict=True)
        )


def remove_slivers(arcs: Arcs, min_width: float) -> Arcs:
    """Merge tiny and very thin faces into a neighbour. Each province keeps its largest face."""
    faces = Faces(arcs)
    areas = shapely.area(faces.cut.faces)
    largest = {faces.grounds[face].province: face for face in np.argsort(areas).tolist()}
    small = {*np.flatnonzero(areas < (3 * min_width) ** 2).tolist(), *faces.cut.thin_faces(min_width)}
    faces.cut.absorb(faces.grounds, sorted(small - {face for id, face in largest.items() if id}))
    return faces.arcs()


def simplify_arcs(arcs: Arcs, tolerance: float) -> Arcs:
    ordered = sorted_arcs(arcs)
    lines = shapely.multilinestrings([line_of(arc) for arc in ordered])
    simpler = shapely.get_parts(simplify_lines(lines, tolerance))
    return frozenset(
        arc if arc.is_frame and not _is_axis_aligned(line) else _with_points(arc, line)
        for arc, line in zip(ordered, simpler, strict=True)
    )


def _is_axis_aligned(line: shapely.LineString) -> bool:
    """Whether a line still follows the page's edges."""
    return bool((np.diff(shapely.get_coordinates(line), axis=0) == 0).any(axis=1).all())


def _with_points(arc: Arc, line: shapely.LineString) -> Arc:
    return Arc.between(shapely.get_coordinates(line), arc.left, arc.right)


def collapse_short_borders(
    arcs: Arcs, shortest: float, seas: Collection[str], among: Callable[[Arc], bool] = lambda _: True
) -> tuple[Arcs, list[Corner]]:
    """Shrink each border shorter than `shortest` to a point. Returns the new arcs and those corners."""
    meeting: dict[Point, set[Arc]] = defaultdict(set)
    for arc in arcs:
        for end in arc.ends:
            meeting[end].add(arc)
    current, shrunk, stuck = set(arcs), [], set[Arc]()

    def is_short(arc: Arc) -> bool:
        if arc.length >= _MAX_CANAL_WIDTH * shortest or arc.ends[0] == arc.ends[1] or arc.is_frame:
            return False
        # If two seas meet in a thin channel through one land province, that is its canal.
        around = {side.province for end in arc.ends for a in meeting[end] for side in (a.left, a.right)}
        between_seas = arc.left.province in seas and arc.right.province in seas
        banks = around.difference(seas)
        return arc.length < shortest or (between_seas and len(around) == 3 and len(banks - {""}) == 1)

    while short := [arc for arc in current - stuck if is_short(arc) and among(arc)]:
        arc = min(short, key=lambda arc: (arc.length, arc.packed))
        around = (meeting[arc.ends[0]] | meeting[arc.ends[1]]) - {arc}
        others = current - around - {arc}
        ways = ((point, _move_ends(point, arc, around, shortest)) for point in _meeting_points(arc, meeting))
        point, moved = next(((p, new) for p, new in ways if _do_not_cross(new, others)), (None, []))
        if point is None:
            stuck.add(arc)
            continue
        for old in (arc, *around):
            for end in old.ends:
                meeting[end].discard(old)
        for new in moved:
            for end in new.ends:
                meeting[end].add(new)
        current = others | set(moved)
        shrunk.append((arc.left, arc.right, point))
    return join_arcs(current), shrunk


def _meeting_points(arc: Arc, meeting: dict[Point, set[Arc]]) -> list[Point]:
    on_edge = [end for end in arc.ends if any(a.is_frame for a in meeting[end])]
    if on_edge:
        return on_edge if len(on_edge) == 1 else []
    return [on_grid(np.mean(arc.ends, axis=0)), *arc.ends]


def _move_ends(point: Point, gone: Arc, around: Iterable[Arc], reach: float) -> list[Arc]:
    """Return the arcs that met the ends of `gone`, changed to end at `point`."""
    moved = []
    for arc in around:
        line = [(x, y) for x, y in arc.points.tolist()]
        for _ in arc.ends:
            if line[0] in gone.ends and line[0] != point:
                while len(line) > 2 and np.hypot(*np.subtract(line[1], point)) < reach / 2:
                    del line[1]
                line[0] = point
            line.reverse()
        moved.append(Arc.between(line, arc.left, arc.right))
    return moved


def _do_not_cross(new: list[Arc], others: set[Arc]) -> bool:
    """Whether the new arcs meet each other and the other arcs only at their ends."""
    lines = [line_of(arc) for arc in new]
    if any(line.length == 0 or (line.is_closed and len(line.coords) < 4) for line in lines):
        return False
    x0, y0, x1, y1 = shapely.total_bounds(lines)
    near = [arc for arc in others if (b := arc.bounds)[0] <= x1 and b[2] >= x0 and b[1] <= y1 and b[3] >= y0]
    # A ring has no ends as far as `is_simple` knows, so each is cut in two.
    halves = [half for arc in (*new, *near) for half in _halves(arc)]
    return bool(shapely.MultiLineString(halves).is_simple)


def _halves(arc: Arc) -> list[shapely.LineString]:
    if arc.ends[0] != arc.ends[1]:
        return [line_of(arc)]
    return [shapely.LineString(arc.points[:2]), shapely.LineString(arc.points[1:])]


def corner_notes(map: Map, corners: Sequence[Corner]) -> list[Note]:
    notes = {}
    for left, right, point in corners:
        pair = left.province, right.province
        if (
            set(pair) <= map.provinces.keys()
            and pair[0] != pair[1]
            and pair[1] not in borders_of(map, pair[0])
        ):
            first, second = (map.provinces[id].name for id in pair)
            notes[pair] = Note(f"{first} and {second} barely touch, so they have no border.", pair, point)
    return list(notes.values())
