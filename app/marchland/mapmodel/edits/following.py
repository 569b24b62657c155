"""Following the borders that are already there, from one place to another."""

import math
from itertools import pairwise

import rustworkx
import shapely
from shapely import LineString
from shapely.ops import substring

from marchland.mapmodel.edits.points import Snap
from marchland.mapmodel.model import Map, Point
from marchland.mapmodel.shapes import arcs_within, line_of, on_grid

_STRAYING, _STRAYING_ON_ONE_BORDER = 0.3, 0.6
"""How far the way may stray from the straight line, as a share of its length."""


def border_between(map: Map, start: Snap, end: Snap) -> list[Point]:
    """The shortest way along borders and shores, with both its ends.

    It is empty if it would stray far, since a line from one side of a province to another means to cross it.
    """
    straight = LineString([start.point, end.point])
    graph: rustworkx.PyGraph[Point, LineString] = rustworkx.PyGraph()
    nodes: dict[Point, int] = {}
    for arc in arcs_within(map, straight.buffer(straight.length).bounds) if straight.length else ():
        line = line_of(arc)
        stops = {0.0: arc.ends[0], line.length: arc.ends[1]}
        stops |= {line.project(shapely.Point(s.point)): s.point for s in (start, end) if s.arc == arc}
        for (near, first), (far, second) in () if arc.is_frame else pairwise(sorted(stops.items())):
            nodes |= {point: graph.add_node(point) for point in {first, second} - nodes.keys()}
            between = substring(line, near, far).coords[1:-1]
            graph.add_edge(nodes[first], nodes[second], LineString([first, *between, second]))
    if start.point not in nodes or end.point not in nodes:
        return []
    source, target = nodes[start.point], nodes[end.point]
    ways = rustworkx.dijkstra_shortest_paths(graph, source, target, lambda line: line.length)
    if target not in ways:
        return []
    points = [start.point]
    for a, b in pairwise(ways[target]):
        line = min(graph.get_all_edge_data(a, b), key=lambda line: line.length)
        points += [on_grid(place) for place in line.coords[:: 1 if line.coords[0] == graph[a] else -1][1:]]
    one_border = any(
        all(line_of(arc).distance(shapely.Point(s.point)) < 1 for s in (start, end))
        for arc in (start.arc, end.arc)
    )
    allowed = (_STRAYING_ON_ONE_BORDER if one_border else _STRAYING) * math.dist(start.point, end.point)
    return points if shapely.distance(shapely.points(points), straight).max() <= allowed else []
