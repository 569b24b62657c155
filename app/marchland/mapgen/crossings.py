"""Putting arrows over narrow straits."""

from dataclasses import replace

import numpy as np
import rustworkx
import shapely

from marchland.board import Terrain
from marchland.mapgen.geometry import Floats
from marchland.mapmodel import edits
from marchland.mapmodel.borders import borders_of
from marchland.mapmodel.model import Arrow, Map
from marchland.mapmodel.shapes import Place, body, ground_at, on_grid, unit_size

# In unit widths.
_WIDEST = (0.45, 0.65, 1.5)
"""A narrow strait: at least, on an invented map, and at most."""
_INLAND = 0.5
_WIDEST_KILOMETRES = 30
_DETOUR = 4
"""An arrow is worth having where armies would otherwise need this many moves, or could not go at all."""


def with_crossings(map: Map) -> Map:
    """Join the shores of each narrow strait for armies, once, where it is narrowest."""
    unit = unit_size(map)
    least, widest, most = (width * unit for width in _WIDEST)
    if map.georeference:
        widest = min(max(_WIDEST_KILOMETRES * map.georeference.scale, least), most)
    ids = sorted(id for id, province in map.provinces.items() if province.terrain is Terrain.LAND)
    lands = [body(map, id) for id in ids]
    graph: rustworkx.PyGraph[str, None] = rustworkx.PyGraph()
    number = dict(zip(ids, graph.add_nodes_from(ids), strict=True))
    graph.add_edges_from_no_data(
        [(number[a], number[b]) for a in ids for b in borders_of(map, a) if b in number]
    )
    near = shapely.STRtree(lands).query(lands, "dwithin", widest).T.tolist() if lands else []
    gaps = [
        (shapely.shortest_line(lands[a], lands[b]), a, b)
        for a, b in near
        if a < b and not graph.has_edge(a, b)
    ]
    for gap, a, b in sorted(gaps, key=lambda found: (found[0].length, *found[1:])):
        moves = dict(rustworkx.dijkstra_shortest_path_lengths(graph, a, lambda _: 1, b)).get(b, _DETOUR)
        middle = gap.centroid
        if moves >= _DETOUR and gap.length and edits.is_water(map, ground_at(map, (middle.x, middle.y))):
            first, last = np.array(gap.coords)
            way = (last - first) / gap.length * unit
            path = on_grid(_landing(lands[a], first, -way)), on_grid(_landing(lands[b], last, way))
            map = replace(map, arrows=(*map.arrows, Arrow(ids[a], ids[b], path, fleets=False)))
            graph.add_edge(a, b, None)
    return map


def _landing(land: shapely.MultiPolygon, shore: Floats, way: Floats) -> Place:
    """A place a little way inland from a point of the shore. `way` is a unit's width in that direction."""
    unit, aim = float(np.hypot(*way)), shapely.Point(shore + _INLAND * way)
    part = min(land.geoms, key=shapely.Point(shore).distance)
    inner = next((core for depth in (0.15, 0.04) if not (core := part.buffer(-depth * unit)).is_empty), None)
    x, y = shapely.shortest_line(inner or part.point_on_surface(), aim).coords[0]
    return x, y
