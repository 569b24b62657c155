"""Closing the gaps between lines whose ends do not quite meet."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely
from shapely import LineString, Polygon
from shapely.ops import substring

from marchland.atlas.model import Point
from marchland.atlas.shapes import on_grid, polygons
from marchland.atlas.topology import noded
from marchland.formats.svgpath import Line

# As parts of a typical province's width.
_LEAST_TOLERANCE = 0.05
_MOST_TOLERANCE = 0.3

_MOST_BREAKS = 100
_OWN_REACH = 3
"""An end may join its own line, at least this many times as far along it as the gap is wide."""


class Break(NamedTuple):
    """A line that stops in the open."""

    end: Point
    line: LineString
    gap: float


class Net(NamedTuple):
    faces: list[Polygon]
    breaks: list[Break]


def fitting_tolerance(lines: Sequence[LineString], page: Polygon) -> float:
    """Comfortably more than the gaps that most of these lines leave."""
    # A map has about three borders to a province, but a border may be drawn in many strokes.
    ink = float(shapely.length(lines).sum())
    extent = shapely.multilinestrings(lines).envelope
    room = max(extent.area, (extent.length / 8) ** 2)  # One straight line has no area.
    typical = min(2 * room / ink, math.sqrt(page.area) / 3)
    gaps = [gap for _, _, gap in _reaches(list(lines), page, _MOST_TOLERANCE * typical)]
    usual = float(np.percentile(gaps, 85, method="lower")) if gaps else 0
    return float(np.clip(3 * usual, _LEAST_TOLERANCE * typical, _MOST_TOLERANCE * typical))


def closed(lines: Sequence[LineString], page: Polygon, tolerance: float) -> Net:
    """The faces that lines enclose once gaps of up to `tolerance` are closed, and the lines left loose."""
    lines = _ends_together(lines, page, tolerance)
    bridges = [LineString([end, target]) for end, target, gap in _reaches(lines, page, tolerance) if gap]
    # A bridge runs a little past its line, or rounding might leave it just short.
    drawn = shapely.intersection([*lines, *map(_overshooting, bridges)], page)
    merged = shapely.line_merge(shapely.multilinestrings(noded([page.boundary, *drawn])))
    pieces = shapely.get_parts(merged)
    faces, _, dangles, _ = shapely.polygonize_full([merged])
    return Net(polygons(faces), _breaks(pieces.tolist(), shapely.get_parts(dangles).tolist(), tolerance))


def _ends(lines: Sequence[LineString]) -> Line:
    """The start and then the end of each line."""
    return shapely.get_coordinates(shapely.get_point(np.array(lines)[:, None], [0, -1]).ravel())


def _ends_together(lines: Sequence[LineString], page: Polygon, tolerance: float) -> list[LineString]:
    """Ends that are near each other move to one point, nearest first, but no line shrinks to nothing."""
    ends, lengths = _ends(lines), shapely.length(lines)
    points = np.asarray(shapely.points(ends))
    pairs = shapely.STRtree(points).query(points, "dwithin", tolerance)
    is_open = np.repeat(~shapely.is_closed(lines), 2)
    pairs = pairs[:, (pairs[0] < pairs[1]) & is_open[pairs].all(axis=0)]
    knots = [{end} for end in range(len(ends))]
    for one, other in pairs.T[np.argsort(shapely.distance(*points[pairs]), kind="stable")].tolist():
        knot = knots[one] | knots[other]
        shrinks = any(end ^ 1 in knot and lengths[end // 2] < _OWN_REACH * tolerance for end in knot)
        if not shrinks and np.ptp(ends[sorted(knot)], axis=0).max() <= 1.5 * tolerance:
            for end in knot:
                knots[end] = knot
    moved = np.array([ends[sorted(knot)].mean(axis=0) for knot in knots])
    # Borders that leave the page together meet on its edge.
    for end in np.flatnonzero(shapely.dwithin(page.boundary, shapely.points(moved), tolerance / 2)):
        if len(knots[end]) > 1:
            moved[end] = shapely.shortest_line(page.boundary, shapely.Point(moved[end])).coords[0]
    return [_with_ends(line, moved[2 * i], moved[2 * i + 1]) for i, line in enumerate(lines)]


def _with_ends(line: LineString, start: Line, end: Line) -> LineString:
    points = shapely.get_coordinates(line)
    for goal in (start, end):
        # Points that the move would pass are dropped, or the line would double back.
        beyond = np.hypot(*(points[1:-1] - points[0]).T) > 1.5 * math.dist(goal, points[0])
        points = np.vstack([goal, points[1:-1][np.maximum.accumulate(beyond)], points[-1]])[::-1]
    return LineString(points)


def _reaches(lines: list[LineString], page: Polygon, reach: float) -> list[tuple[Line, Line, float]]:
    """For each end that has something within reach: the end, the nearest point of that, and the gap."""
    targets = [*lines, page.exterior]
    tree, found = shapely.STRtree(targets), []
    for number, end in enumerate(_ends(lines)):
        own, point = lines[number // 2], shapely.Point(end)
        if own.is_closed or not page.contains(point):
            continue
        near = [targets[i] for i in tree.query(point, "dwithin", reach) if i != number // 2]
        if own.length > 2 * _OWN_REACH * reach:
            rest = (0, own.length - _OWN_REACH * reach) if number % 2 else (_OWN_REACH * reach, own.length)
            near.append(substring(own, *rest))
        if near and (way := shapely.shortest_line(point, shapely.GeometryCollection(near))).length <= reach:
            found.append((end, np.array(way.coords[1]), way.length))
    return found


def _overshooting(bridge: LineString) -> LineString:
    start, end = shapely.get_coordinates(bridge)
    return LineString([start, end + (end - start) * 2 / bridge.length])


def _breaks(pieces: list[LineString], dangles: list[LineString], tolerance: float) -> list[Break]:
    """The loose lines that are too long to be a stroke that ran a little over, longest first."""
    tree, breaks = shapely.STRtree(pieces), []
    for line in sorted(dangles, key=lambda line: -line.length):
        ends = [end for end in shapely.get_parts(line.boundary) if len(tree.query(end, "intersects")) == 1]
        if ends and line.length > max(2 * tolerance, 10):
            gaps = np.asarray(shapely.distance(ends[0], pieces))
            breaks.append(Break(on_grid(ends[0]), line, float(gaps[gaps > 0].min())))
        if len(breaks) == _MOST_BREAKS:
            break
    return breaks
