"""Guessing which provinces are seas from their outlines, when no colour or name tells."""

from statistics import median

import numpy as np
import shapely

from marchland.board import Terrain
from marchland.importers.coverage import typical_width
from marchland.importers.result import Note
from marchland.mapmodel.edits import set_terrain
from marchland.mapmodel.model import Map
from marchland.mapmodel.shapes import outline

# As fractions of a typical province's width.
_STEP = 0.08
_MIN_BORDER = 0.3
_SMOOTH = 0.3
"""A border is smooth if its roughness is under this fraction of the median."""
_MIN_ROUGHNESS = 0.2
"""In radians. If the median border is smoother than this, no guess is made."""
_MAX_BESIDE_CENTRES = 0.3
"""The fraction of the smooth borders that may run beside a supply centre."""
_MIN_SEAS = 3


def guess_seas(map: Map) -> tuple[Map, list[Note]]:
    """Make seas of the provinces that smooth borders link, since coasts and land borders are irregular."""
    ids = [id for id, province in map.provinces.items() if province.terrain is not Terrain.IMPASSABLE]
    width = typical_width(outline(map, id) for id in map.provinces)
    number, borders = {id: n for n, id in enumerate(ids)}, []
    for arc in map.arcs:
        line, sides = shapely.LineString(arc.points), (arc.left.province, arc.right.province)
        if sides[0] != sides[1] and all(id in number for id in sides) and line.length > _MIN_BORDER * width:
            borders.append((sides, line.length / width, _roughness(line, _STEP * width)))
    if not borders or (usual := median(roughness for *_, roughness in borders)) < _MIN_ROUGHNESS:
        return map, []
    # Any border may run smoothly for a short way.
    smooth = [(sides, n) for sides, n, roughness in borders if roughness < _SMOOTH * usual * min(1, n + 0.3)]
    bare = [(sides, n) for sides, n in smooth if not any(map.provinces[id].supply_centre for id in sides)]
    if sum(n for _, n in bare) <= (1 - _MAX_BESIDE_CENTRES) * sum(n for _, n in smooth):
        return map, []
    pairs = np.array([[number[id] for id in sides] for sides, _ in bare])
    from scipy import sparse  # Slow to load, and a drawing of shapes never needs it.

    graph = sparse.coo_array((np.ones(len(pairs)), tuple(pairs.T)), shape=(len(ids), len(ids)))
    _, body = sparse.csgraph.connected_components(graph, directed=False)
    seas = {id for id, size in zip(ids, np.bincount(body)[body], strict=True) if size >= _MIN_SEAS}
    return _make_seas(map, [id for id in sorted(seas) if map.provinces[id].terrain is Terrain.LAND])


def missing_seas_note(map: Map, message: str) -> Note:
    """Return a note about missing seas. It is tied to the likeliest one, and clears when that is made sea."""
    bare = [id for id, province in map.provinces.items() if not province.supply_centre]
    return Note(message, tuple(sorted(bare, key=lambda id: outline(map, id).area)[-1:]))


def _roughness(line: shapely.LineString, step: float) -> float:
    """Return how much a line's curvature changes from one step to the next, in radians."""
    points = shapely.get_coordinates(
        shapely.line_interpolate_point(line, np.arange(0, line.length, step))
    ) @ (1, 1j)
    strides = np.diff(points)
    bends = np.angle(strides[1:] * strides[:-1].conj())
    return float(np.percentile(np.abs(np.diff(bends)), 60))


def _make_seas(map: Map, seas: list[str]) -> tuple[Map, list[Note]]:
    if not seas:
        return map, []
    message = f"{len(seas)} provinces were made seas, because their borders are smooth. Check for others."
    return set_terrain(map, seas, Terrain.SEA), [Note(message)]
