"""Telling seas by their outlines, on a map that has no colours or names to tell them by."""

from statistics import median

import numpy as np
import shapely

from marchland.atlas.edits import set_terrain
from marchland.atlas.model import Map
from marchland.atlas.shapes import outline
from marchland.board import Terrain
from marchland.formats.drawing.regions import typical_width
from marchland.formats.imported import Note

# As parts of a typical province's width.
_STEP = 0.08
_SHORTEST = 0.3
_SMOOTH = 0.3
"""As a part of how much the usual border wanders."""
_RULED = 0.2
"""In radians. Where the usual border wanders less, a smooth one says nothing."""
_MOST_SETTLED = 0.3
"""The part of the smooth borders that may run beside a supply centre."""
_FEWEST = 3


def with_guessed_seas(map: Map) -> tuple[Map, list[Note]]:
    """Coasts and land borders wander, and lines across the water do not. Where all are alike, none is sea."""
    ids = [id for id, province in map.provinces.items() if province.terrain is not Terrain.IMPASSABLE]
    width = typical_width(outline(map, id) for id in map.provinces)
    number, borders = {id: n for n, id in enumerate(ids)}, []
    for arc in map.arcs:
        line, sides = shapely.LineString(arc.points), (arc.left.province, arc.right.province)
        if sides[0] != sides[1] and all(id in number for id in sides) and line.length > _SHORTEST * width:
            borders.append((sides, line.length / width, _wandering(line, _STEP * width)))
    if not borders or (usual := median(wandering for *_, wandering in borders)) < _RULED:
        return map, []
    # Any border may run smoothly for a short way.
    smooth = [(sides, n) for sides, n, wandering in borders if wandering < _SMOOTH * usual * min(1, n + 0.3)]
    bare = [(sides, n) for sides, n in smooth if not any(map.provinces[id].supply_centre for id in sides)]
    if sum(n for _, n in bare) <= (1 - _MOST_SETTLED) * sum(n for _, n in smooth):
        return map, []
    pairs = np.array([[number[id] for id in sides] for sides, _ in bare])
    from scipy import sparse  # Slow to load, and a drawing of shapes never needs it.

    graph = sparse.coo_array((np.ones(len(pairs)), tuple(pairs.T)), shape=(len(ids), len(ids)))
    _, body = sparse.csgraph.connected_components(graph, directed=False)
    seas = {id for id, size in zip(ids, np.bincount(body)[body], strict=True) if size >= _FEWEST}
    return _flooded(map, [id for id in sorted(seas) if map.provinces[id].terrain is Terrain.LAND])


def about_the_largest(map: Map, message: str) -> Note:
    """A doubt about missing seas, which ends when the likeliest of them is made one."""
    bare = [id for id, province in map.provinces.items() if not province.supply_centre]
    return Note(message, tuple(sorted(bare, key=lambda id: outline(map, id).area)[-1:]))


def _wandering(line: shapely.LineString, step: float) -> float:
    """How much a line's bend changes from one step to the next, in radians."""
    points = shapely.get_coordinates(
        shapely.line_interpolate_point(line, np.arange(0, line.length, step))
    ) @ (1, 1j)
    strides = np.diff(points)
    bends = np.angle(strides[1:] * strides[:-1].conj())
    return float(np.percentile(np.abs(np.diff(bends)), 60))


def _flooded(map: Map, seas: list[str]) -> tuple[Map, list[Note]]:
    if not seas:
        return map, []
    said = f"{len(seas)} provinces are taken for seas, as smooth lines part them. Are there more?"
    return set_terrain(map, seas, Terrain.SEA), [Note(said)]
