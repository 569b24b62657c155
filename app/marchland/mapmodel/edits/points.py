"""Finding, adding, moving and removing the points of a border. The provinces on both sides follow it."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray

from marchland.mapmodel.edits.references import update_references
from marchland.mapmodel.index import NO_ARCS, index_of
from marchland.mapmodel.model import Arc, Map, Point
from marchland.mapmodel.shapes import Place, arcs_within, line_of, on_grid
from marchland.mapmodel.topology import EditRefused, refuse_damage, swap_arcs

_Line = NDArray[np.float64]


class Snap(NamedTuple):
    """A place on a border."""

    arc: Arc
    point: Point
    is_vertex: bool
    is_junction: bool


def snap(map: Map, place: Place, reach: float) -> Snap | None:
    """Snap to a junction within reach, or else to a point of a border, or else to the border itself."""
    x, y = place
    here = shapely.Point(place)
    arcs = arcs_within(map, (x - reach, y - reach, x + reach, y + reach))
    near = sorted(
        (arc for arc in arcs if line_of(arc).distance(here) <= reach), key=lambda a: line_of(a).distance(here)
    )
    if not near:
        return None
    junctions = [
        (math.dist(end, place), end, arc) for arc in near for end in arc.ends if is_junction(map, end)
    ]
    if junctions and (best := min(junctions, key=lambda found: found[:2]))[0] <= reach:
        return Snap(best[2], best[1], True, True)
    arc = near[0]
    vertex = on_grid(arc.points[np.argmin(np.hypot(*(arc.points - place).T))].tolist())
    if math.dist(vertex, place) <= reach:
        return Snap(arc, vertex, True, False)
    return Snap(arc, on_grid(line_of(arc).interpolate(line_of(arc).project(here))), False, False)


def is_junction(map: Map, point: Point) -> bool:
    return len(index_of(map.arcs).by_node.get(point, NO_ARCS)) > 1


def add_point(map: Map, arc: Arc, point: Point) -> Map:
    """Give a border a point of its own, in the segment nearest to it."""
    if arc.is_frame:
        raise EditRefused("The edge of the page has no points to add. Resize the page instead.", point)
    if (arc.points == point).all(axis=1).any():
        return map
    segments = shapely.linestrings(np.stack([arc.points[:-1], arc.points[1:]], axis=1))
    after = int(np.argmin(shapely.distance(segments, shapely.Point(point))))
    return reshaped(map, {arc: np.insert(arc.points, after + 1, point, axis=0)})


def move_point(map: Map, point: Point, to: Place, pull: float = 0) -> Map:
    """Move a point or a junction. Points within `pull` along its borders follow part of the way.

    A junction on the page's edge slides along it, with its twin across a wrapping seam.
    """
    width, height = map.size
    x, y = on_grid(to)
    x = point[0] if point[0] in (0, width) else min(max(x, 1), width - 1)
    y = point[1] if point[1] in (0, height) else min(max(y, 1), height - 1)
    if point[0] in (0, width) and point[1] in (0, height):
        raise EditRefused("A corner of the page stays where it is. Resize the page instead.", point)
    twin = (width - point[0], point[1])
    has_twin = map.wraps and point[0] in (0, width) and is_junction(map, twin)
    shift = np.array([x - point[0], y - point[1]])
    lines: dict[Arc, _Line] = {}
    for grip in (point, twin) if has_twin else (point,):
        for arc in _arcs_through(map, grip):
            weights = _pulled(map, arc, grip, 0 if arc.is_frame else pull)
            lines[arc] = lines.get(arc, arc.points) + weights[:, None] * shift
    return reshaped(map, lines)


def _arcs_through(map: Map, point: Point) -> list[Arc]:
    arcs = [arc for arc in arcs_within(map, (*point, *point)) if (arc.points == point).all(axis=1).any()]
    if not arcs:
        raise EditRefused("There is no point there.", point)
    return arcs


def distances_along(points: ArrayLike) -> _Line:
    """How far each point of a line is from its start."""
    return np.concatenate([[0.0], np.cumsum(np.hypot(*np.diff(points, axis=0).T))])


def _pulled(map: Map, arc: Arc, grip: Point, pull: float) -> _Line:
    """The share of a move that each point makes: all at `grip`, and none at `pull` or a junction."""
    along, gripped = distances_along(arc.points), (arc.points == grip).all(axis=1)
    distance = np.abs(along[:, None] - along[gripped]).min(axis=1)
    if is_free_ring(map, arc):
        distance = np.minimum(distance, along[-1] - distance)
        distance[-1] = distance[0]
        reach = np.full(len(along), pull)
    else:
        at = along[gripped][0]
        reach = np.minimum(pull, np.where(along < at, at, along[-1] - at))
    weights: _Line = (1 + np.cos(np.pi * np.minimum(distance / np.maximum(reach, 1e-9), 1))) / 2
    return weights


def is_free_ring(map: Map, arc: Arc) -> bool:
    """Whether it closes on itself and meets no other, so that its ends may move too."""
    return arc.ends[0] == arc.ends[1] and not is_junction(map, arc.ends[0])


def remove_point(map: Map, point: Point) -> Map:
    """Take a point out of its border. A junction goes by closing the shortest border that ends there."""
    arcs = _arcs_through(map, point)
    if is_junction(map, point):
        return _collapsed(map, point, arcs)
    (arc,) = arcs
    if arc.is_frame:
        raise EditRefused("A corner of the page stays where it is. Resize the page instead.", point)
    rest = arc.points[~(arc.points == point).all(axis=1)]
    return reshaped(map, {arc: np.concatenate([rest, rest[:1]]) if arc.ends[0] == point else rest})


def _collapsed(map: Map, node: Point, arcs: list[Arc]) -> Map:
    on_frame = any(arc.is_frame for arc in arcs)
    ways = [
        a for a in arcs if a.ends[0] != a.ends[1] and (not on_frame or (a.is_frame and len(a.points) == 2))
    ]
    if not ways:
        raise EditRefused("That junction cannot be removed.", node)
    shortest = min(ways, key=lambda arc: arc.length)
    (target,) = set(shortest.ends) - {node}
    others = index_of(map.arcs).by_node[target] - set(arcs)
    moved = [
        _with_points(map, arc, np.where((arc.points == node).all(axis=1)[:, None], target, arc.points))
        for arc in arcs
        if arc != shortest
    ]
    if len({arc.packed for arc in (*moved, *others)}) < len(moved) + len(others):
        raise EditRefused("That would leave a province with no area. Merge or delete it instead.", node)
    return _checked(map, swap_arcs(map, [*arcs, *others], [*moved, *others]))


def _with_points(map: Map, arc: Arc, points: ArrayLike) -> Arc:
    line = np.rint(np.asarray(points)).astype(np.int64)
    if not arc.is_frame:
        inner = slice(None) if is_free_ring(map, arc) else slice(1, -1)
        line[inner] = np.clip(line[inner], 1, np.subtract(map.size, 1))
    line = line[np.concatenate([[True], np.diff(line, axis=0).any(axis=1)])]
    if len(line) < 2 or ((line[0] == line[-1]).all() and len(line) < 4):
        raise EditRefused("That would leave nothing of the border.", arc.ends[0])
    return Arc.between(line, arc.left, arc.right)


def reshaped(map: Map, lines: Mapping[Arc, ArrayLike]) -> Map:
    """Give some arcs new points, unless that would make borders cross or overlap."""
    new = [_with_points(map, arc, line) for arc, line in lines.items()]
    by_node = index_of(map.arcs).by_node
    for old, arc in zip(lines, new, strict=True):
        for was, end in zip(old.ends, arc.ends, strict=True):
            if end != was and end in by_node:
                raise EditRefused("A junction cannot lie on another.", end)
    if len({arc.packed for arc in new}) < len(new) or (set(new) - lines.keys()) & map.arcs:
        raise EditRefused("A border cannot lie on another.", new[0].ends[0])
    return _checked(map, swap_arcs(map, lines, new))


def _checked(before: Map, after: Map) -> Map:
    refuse_damage(before, after)
    return update_references(before, after)
