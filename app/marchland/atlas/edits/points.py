"""Edits that reshape borders without changing who meets whom along them. Both sides follow."""

import math
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray

from marchland.atlas.edits.settle import settle
from marchland.atlas.index import NO_ARCS, in_order, index_of
from marchland.atlas.model import Arc, Map, Point
from marchland.atlas.shapes import Place, arcs_within, line_of, on_grid, unit_size
from marchland.atlas.topology import EditRefused, refuse_damage, swap_arcs

_Line = NDArray[np.float64]


class Snap(NamedTuple):
    """A place on a border."""

    arc: Arc
    point: Point
    is_vertex: bool
    is_junction: bool


def snap(map: Map, place: Place, reach: float) -> Snap | None:
    """The nearest junction in reach, else the nearest point of a border, else the nearest place on one."""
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
    return _reshaped(map, {arc: np.insert(arc.points, after + 1, point, axis=0)})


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
    return _reshaped(map, lines)


def _arcs_through(map: Map, point: Point) -> list[Arc]:
    arcs = [arc for arc in arcs_within(map, (*point, *point)) if (arc.points == point).all(axis=1).any()]
    if not arcs:
        raise EditRefused("There is no point there.", point)
    return arcs


def _along(points: ArrayLike) -> _Line:
    return np.concatenate([[0.0], np.cumsum(np.hypot(*np.diff(points, axis=0).T))])


def _pulled(map: Map, arc: Arc, grip: Point, pull: float) -> _Line:
    """How much of the move each point makes: all at the grip, none at `pull` or at another junction."""
    along, gripped = _along(arc.points), (arc.points == grip).all(axis=1)
    distance = np.abs(along[:, None] - along[gripped]).min(axis=1)
    if _is_free_ring(map, arc):
        distance = np.minimum(distance, along[-1] - distance)
        distance[-1] = distance[0]
        reach = np.full(len(along), pull)
    else:
        at = along[gripped][0]
        reach = np.minimum(pull, np.where(along < at, at, along[-1] - at))
    weights: _Line = (1 + np.cos(np.pi * np.minimum(distance / np.maximum(reach, 1e-9), 1))) / 2
    return weights


def _is_free_ring(map: Map, arc: Arc) -> bool:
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
    return _reshaped(map, {arc: np.concatenate([rest, rest[:1]]) if arc.ends[0] == point else rest})


def _collapsed(map: Map, node: Point, arcs: list[Arc]) -> Map:
    on_frame = any(arc.is_frame for arc in arcs)
    ways = [
        a for a in arcs if a.ends[0] != a.ends[1] and (not on_frame or (a.is_frame and len(a.points) == 2))
    ]
    if not ways:
        raise EditRefused("That junction has no border that could be closed.", node)
    shortest = min(ways, key=lambda arc: arc.length)
    target = shortest.ends[shortest.ends[0] == node]
    others = index_of(map.arcs).by_node[target] - set(arcs)
    moved = [
        _with_points(map, arc, np.where((arc.points == node).all(axis=1)[:, None], target, arc.points))
        for arc in arcs
        if arc != shortest
    ]
    if len({arc.packed for arc in (*moved, *others)}) < len(moved) + len(others):
        raise EditRefused("That would leave a province with no ground. Merge or delete it instead.", node)
    return _checked(map, swap_arcs(map, [*arcs, *others], [*moved, *others]))


def smooth(map: Map, arcs: Iterable[Arc]) -> Map:
    """Round off the corners and the jitter of borders."""
    unit = unit_size(map)

    def smoothed(arc: Arc, strength: float) -> ArrayLike:
        points = _resampled(arc, unit / 8)
        ring = _is_free_ring(map, arc)
        for _ in range(round(8 * strength)):
            around = np.concatenate([points[-2:-1], points, points[1:2]])
            relaxed = (around[:-2] + 2 * points + around[2:]) / 4
            points = relaxed if ring else np.concatenate([points[:1], relaxed[1:-1], points[-1:]])
        return shapely.get_coordinates(shapely.LineString(points).simplify(unit / 200))

    return _restyled(map, arcs, smoothed)


def simplify(map: Map, arcs: Iterable[Arc]) -> Map:
    """Draw borders with fewer points: about half, each time that it is asked."""
    unit = unit_size(map)

    def simplified(arc: Arc, strength: float) -> ArrayLike:
        tolerances = (unit * strength * 2**n / 100 for n in range(6))
        lines = [shapely.get_coordinates(line_of(arc).simplify(tolerance)) for tolerance in tolerances]
        return next((line for line in lines if len(line) <= len(arc.points) / 2), lines[-1])

    return _restyled(map, arcs, simplified)


def roughen(map: Map, arcs: Iterable[Arc], seed: int = 0) -> Map:
    """Make borders wander as natural ones do."""
    unit = unit_size(map)

    def roughened(arc: Arc, strength: float) -> ArrayLike:
        random = np.random.default_rng([seed, *arc.ends[0], *arc.ends[1], len(arc.points)])
        points = _resampled(arc, unit / 7)
        along = _along(points)
        offset = np.zeros_like(points)
        for wave in (unit * 2.4, unit * 1.1, unit * 0.5, unit * 0.22):
            knots = np.linspace(0, along[-1], round(along[-1] / wave) + 2)
            for axis in (0, 1):
                heights = np.pad(random.uniform(-0.2, 0.2, len(knots) - 2) * wave, 1)
                offset[:, axis] += np.interp(along, knots, heights)
        return points + strength * offset

    return _restyled(map, arcs, roughened)


def _resampled(arc: Arc, step: float) -> _Line:
    along = _along(arc.points)
    stops = np.linspace(0, along[-1], max(8, round(along[-1] / max(step, 2))) + 1)
    return np.stack([np.interp(stops, along, axis) for axis in arc.points.T], axis=1)


def _restyled(map: Map, arcs: Iterable[Arc], style: Callable[[Arc, float], ArrayLike]) -> Map:
    """Restyle each border as strongly as its neighbours leave room for."""

    def applied(map: Map, batch: list[Arc], strength: float) -> Map:
        try:
            return _reshaped(map, {arc: style(arc, strength) for arc in batch})
        except EditRefused:
            if len(batch) > 1:
                return applied(applied(map, batch[::2], strength), batch[1::2], strength)
            return applied(map, batch, strength / 2) if strength > 0.2 else map

    result = applied(map, in_order({arc for arc in arcs if not arc.is_frame}), 1)
    if result.arcs == map.arcs:
        raise EditRefused("There is no room or need to change those borders.")
    return result


def _with_points(map: Map, arc: Arc, points: ArrayLike) -> Arc:
    line = np.rint(np.asarray(points)).astype(np.int64)
    if not arc.is_frame:
        inner = slice(None) if _is_free_ring(map, arc) else slice(1, -1)
        line[inner] = np.clip(line[inner], 1, np.subtract(map.size, 1))
    line = line[np.concatenate([[True], np.diff(line, axis=0).any(axis=1)])]
    if len(line) < 2 or ((line[0] == line[-1]).all() and len(line) < 4):
        raise EditRefused("That would leave nothing of the border.", arc.ends[0])
    return Arc.between(line, arc.left, arc.right)


def _reshaped(map: Map, lines: Mapping[Arc, ArrayLike]) -> Map:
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
    return settle(before, after)
