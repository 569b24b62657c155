"""Smoothing, simplifying and roughening whole borders, as far as their neighbours leave room."""

from collections.abc import Callable, Iterable

import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray

from marchland.mapmodel.edits.painting import is_water
from marchland.mapmodel.edits.points import distances_along, is_free_ring, reshaped
from marchland.mapmodel.index import sorted_arcs
from marchland.mapmodel.model import Arc, Map
from marchland.mapmodel.shapes import line_of, unit_size
from marchland.mapmodel.topology import EditRefused


def smooth(map: Map, arcs: Iterable[Arc]) -> Map:
    """Round off the corners and the jitter of borders."""
    unit = unit_size(map)

    def smoothed(arc: Arc, strength: float) -> ArrayLike:
        points = _resampled(arc, unit / 8)
        ring = is_free_ring(map, arc)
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
    """Make borders wander as natural ones do. Those through open water stay, unless there are no others."""
    unit, chosen = unit_size(map), [arc for arc in arcs if not arc.is_frame]
    natural = [arc for arc in chosen if not (is_water(map, arc.left) and is_water(map, arc.right))]

    def roughened(arc: Arc, strength: float) -> ArrayLike:
        random = np.random.default_rng([seed, *arc.ends[0], *arc.ends[1], len(arc.points)])
        points = _resampled(arc, unit / 7)
        along = distances_along(points)
        offset = np.zeros_like(points)
        for wave in (unit * 2.4, unit * 1.1, unit * 0.5, unit * 0.22):
            knots = np.linspace(0, along[-1], round(along[-1] / wave) + 2)
            for axis in (0, 1):
                heights = np.pad(random.uniform(-0.2, 0.2, len(knots) - 2) * wave, 1)
                offset[:, axis] += np.interp(along, knots, heights)
        return points + strength * offset

    return _restyled(map, natural or chosen, roughened)


def _resampled(arc: Arc, step: float) -> NDArray[np.float64]:
    along = distances_along(arc.points)
    stops = np.linspace(0, along[-1], max(8, round(along[-1] / max(step, 2))) + 1)
    return np.stack([np.interp(stops, along, axis) for axis in arc.points.T], axis=1)


def _restyled(map: Map, arcs: Iterable[Arc], style: Callable[[Arc, float], ArrayLike]) -> Map:
    """Restyle each border as strongly as its neighbours leave room for."""

    def applied(map: Map, batch: list[Arc], strength: float) -> Map:
        try:
            return reshaped(map, {arc: style(arc, strength) for arc in batch})
        except EditRefused:
            if len(batch) > 1:
                return applied(applied(map, batch[::2], strength), batch[1::2], strength)
            return applied(map, batch, strength / 2) if strength > 0.2 else map

    result = applied(map, sorted_arcs({arc for arc in arcs if not arc.is_frame}), 1)
    if result.arcs == map.arcs:
        raise EditRefused("Those borders need no change, or are too close to others to be changed.")
    return result
