"""Finding the border lines of a drawing, and closing the gaps where their ends do not quite meet."""

import math
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import shapely
from shapely import LineString, Polygon
from shapely.ops import substring

from marchland.errors import MarchlandError
from marchland.formats.svg.paths import Line
from marchland.formats.svg.shapes import Drawing, Node
from marchland.importers.svg import naming
from marchland.importers.svg.layers import Layer
from marchland.mapmodel.model import Point
from marchland.mapmodel.shapes import on_grid, polygons
from marchland.mapmodel.topology import node_lines

_NOT_BORDERS = naming.NOT_PROVINCES | {"river", "rivers", "grid"}
_MARKER = 0.025
"""As a fraction of the page's longer side. A ring this small is a dot."""

Strokes = dict[str, list[Node]]
"""The stroked shapes of each layer, by its name."""

# As fractions of a typical province's width.
_MIN_TOLERANCE = 0.05
_MAX_TOLERANCE = 0.3

_MAX_LOOSE_ENDS = 100
_SELF_JOIN = 3
"""An end may join its own line, at least this many gap widths further along it."""


def strokes_of(drawing: Drawing) -> Strokes:
    strokes: Strokes = {}
    layer_of = cache(_layer_name)
    for shape in drawing.shapes():
        if shape.parent and shape.style.get("stroke", "none") != "none" and borders_in(shape):
            strokes.setdefault(layer_of(shape.parent), []).append(shape)
    return strokes


def _layer_name(group: Node) -> str:
    named = (
        n for n in group.ancestors_or_self() if n.tag == "g" and (naming.is_layer(n) or naming.name_of(n))
    )
    return Layer(next(named, group.drawing.root)).name


def borders_in(shape: Node) -> list[np.ndarray]:
    small = _MARKER * max(shape.drawing.size)
    if not shape.lines or (_is_ring(shape.lines[0]) and np.ptp(np.vstack(shape.lines), axis=0).max() < small):
        return []
    return [line for line in shape.lines if np.ptp(line, axis=0).any()]


def _is_ring(line: np.ndarray) -> bool:
    return bool((line[0] == line[-1]).all())


def count_open_lines(shapes: Sequence[Node]) -> int:
    unfilled = (shape for shape in shapes if shape.unfilled or len(shape.lines[0]) == 2)
    return sum(not _is_ring(line) for shape in unfilled for line in shape.lines)


def chosen_layers(strokes: Strokes, names: Sequence[str], source: str) -> list[str]:
    if not names:
        shown = [name for name, shapes in strokes.items() if not all(shape.hidden for shape in shapes)]
        return [name for name in shown or strokes if not naming.words(name) & _NOT_BORDERS] or list(strokes)
    known = {naming.key(name): name for name in strokes}
    if missing := [name for name in names if naming.key(name) not in known]:
        raise MarchlandError(
            f"{source}: no layer named {missing[0]!r} has lines; those that do: {', '.join(strokes)}"
        )
    return [known[naming.key(name)] for name in names]


class LooseEnd(NamedTuple):
    """A line that ends without meeting another."""

    end: Point
    line: LineString
    gap: float


def estimate_tolerance(lines: Sequence[LineString], page: Polygon) -> float:
    """Choose the widest gap to close, from the usual gap that these lines leave."""
    # A map has about three borders to a province, but a border may be drawn in many strokes.
    total_length = float(shapely.length(lines).sum())
    extent = shapely.multilinestrings(lines).envelope
    room = max(extent.area, (extent.length / 8) ** 2)  # One straight line has no area.
    typical = min(2 * room / total_length, math.sqrt(page.area) / 3)
    gaps = [gap for _, _, gap in _nearest_targets(list(lines), page, _MAX_TOLERANCE * typical)]
    usual = float(np.percentile(gaps, 85, method="lower")) if gaps else 0
    return float(np.clip(3 * usual, _MIN_TOLERANCE * typical, _MAX_TOLERANCE * typical))


def close_gaps(
    lines: Sequence[LineString], page: Polygon, tolerance: float
) -> tuple[list[Polygon], list[LooseEnd]]:
    """Close gaps of up to `tolerance`. Returns the enclosed faces, and the lines that are still loose."""
    lines = _snap_ends(lines, page, tolerance)
    bridges = [
        LineString([end, target]) for end, target, gap in _nearest_targets(lines, page, tolerance) if gap
    ]
    # A bridge runs a little past its line, or rounding might leave it just short.
    drawn = shapely.intersection([*lines, *map(_extend_bridge, bridges)], page)
    merged = shapely.line_merge(shapely.multilinestrings(node_lines([page.boundary, *drawn])))
    pieces = shapely.get_parts(merged)
    faces, _, dangles, _ = shapely.polygonize_full([merged])
    return polygons(faces), _loose_ends(pieces.tolist(), shapely.get_parts(dangles).tolist(), tolerance)


def _ends(lines: Sequence[LineString]) -> Line:
    """Return the start and then the end of each line."""
    return shapely.get_coordinates(shapely.get_point(np.array(lines)[:, None], [0, -1]).ravel())


def _snap_ends(lines: Sequence[LineString], page: Polygon, tolerance: float) -> list[LineString]:
    """Move nearby ends to one point, nearest first, without shrinking any line to nothing."""
    ends, lengths = _ends(lines), shapely.length(lines)
    points = np.asarray(shapely.points(ends))
    pairs = shapely.STRtree(points).query(points, "dwithin", tolerance)
    is_open = np.repeat(~shapely.is_closed(lines), 2)
    pairs = pairs[:, (pairs[0] < pairs[1]) & is_open[pairs].all(axis=0)]
    clusters = [{end} for end in range(len(ends))]
    for one, other in pairs.T[np.argsort(shapely.distance(*points[pairs]), kind="stable")].tolist():
        cluster = clusters[one] | clusters[other]
        shrinks = any(end ^ 1 in cluster and lengths[end // 2] < _SELF_JOIN * tolerance for end in cluster)
        if not shrinks and np.ptp(ends[sorted(cluster)], axis=0).max() <= 1.5 * tolerance:
            for end in cluster:
                clusters[end] = cluster
    moved = np.array([ends[sorted(cluster)].mean(axis=0) for cluster in clusters])
    # Borders that leave the page together meet on its edge.
    for end in np.flatnonzero(shapely.dwithin(page.boundary, shapely.points(moved), tolerance / 2)):
        if len(clusters[end]) > 1:
            moved[end] = shapely.shortest_line(page.boundary, shapely.Point(moved[end])).coords[0]
    return [_move_ends(line, moved[2 * i], moved[2 * i + 1]) for i, line in enumerate(lines)]


def _move_ends(line: LineString, start: Line, end: Line) -> LineString:
    points = shapely.get_coordinates(line)
    for goal in (start, end):
        # Points that the move would pass are dropped, or the line would double back.
        beyond = np.hypot(*(points[1:-1] - points[0]).T) > 1.5 * math.dist(goal, points[0])
        points = np.vstack([goal, points[1:-1][np.maximum.accumulate(beyond)], points[-1]])[::-1]
    return LineString(points)


def _nearest_targets(lines: list[LineString], page: Polygon, reach: float) -> list[tuple[Line, Line, float]]:
    """For each end with a line within reach, return the end, the nearest point and the distance."""
    targets = [*lines, page.exterior]
    tree, found = shapely.STRtree(targets), []
    for number, end in enumerate(_ends(lines)):
        own, point = lines[number // 2], shapely.Point(end)
        if own.is_closed or not page.contains(point):
            continue
        near = [targets[i] for i in tree.query(point, "dwithin", reach) if i != number // 2]
        if own.length > 2 * _SELF_JOIN * reach:
            rest = (0, own.length - _SELF_JOIN * reach) if number % 2 else (_SELF_JOIN * reach, own.length)
            near.append(substring(own, *rest))
        if near and (way := shapely.shortest_line(point, shapely.GeometryCollection(near))).length <= reach:
            found.append((end, np.array(way.coords[1]), way.length))
    return found


def _extend_bridge(bridge: LineString) -> LineString:
    start, end = shapely.get_coordinates(bridge)
    return LineString([start, end + (end - start) * 2 / bridge.length])


def _loose_ends(pieces: list[LineString], dangles: list[LineString], tolerance: float) -> list[LooseEnd]:
    """Return the dangling lines that are too long to be a slight overshoot, longest first."""
    tree, loose_ends = shapely.STRtree(pieces), []
    for line in sorted(dangles, key=lambda line: -line.length):
        ends = [end for end in shapely.get_parts(line.boundary) if len(tree.query(end, "intersects")) == 1]
        if ends and line.length > max(2 * tolerance, 10):
            gaps = np.asarray(shapely.distance(ends[0], pieces))
            loose_ends.append(LooseEnd(on_grid(ends[0]), line, float(gaps[gaps > 0].min())))
        if len(loose_ends) == _MAX_LOOSE_ENDS:
            break
    return loose_ends
