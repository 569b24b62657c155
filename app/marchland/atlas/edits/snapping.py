"""The place on a border that a pointer means."""

import math
from typing import NamedTuple

import numpy as np
import shapely

from marchland.atlas.index import NO_ARCS, index_of
from marchland.atlas.model import Arc, Map, Point
from marchland.atlas.shapes import Place, arcs_within, line_of, on_grid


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
