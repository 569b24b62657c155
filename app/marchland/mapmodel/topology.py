"""Turning lines and faces into arcs, and replacing arcs without leaving gaps or overlaps."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import shapely
from shapely import LineString, Polygon
from shapely.geometry.base import BaseGeometry

from marchland.errors import MarchlandError
from marchland.mapmodel.index import NO_ARCS, Arcs, index_of, sorted_arcs
from marchland.mapmodel.model import OFF_PAGE, Arc, Ground, Map, Point, Points
from marchland.mapmodel.shapes import (
    arcs_within,
    directed,
    ground_at,
    line_of,
    on_grid,
    polygons,
    segment_keys,
    shapes,
    swept_area,
)

_NO_FACE = -1
_SNAP_REACH = 2
"""Rounding to the grid moves no line as far as this."""


class EditRefused(MarchlandError):
    """An edit that cannot be made. `at` is the place to point at, if there is one."""

    def __init__(self, message: str, at: Point | None = None) -> None:
        super().__init__(message)
        self.at = at


class Face(NamedTuple):
    polygon: Polygon
    inside: shapely.Point
    ground: Ground
    """What it was before the cut."""


class Subdivision:
    """The faces that lines enclose, and the face on each side of each line. Lines meet only at their ends."""

    def __init__(self, lines: Sequence[LineString]) -> None:
        self.lines = lines
        self.faces = polygons(shapely.polygonize(lines))
        rings, face_of_ring = shapely.get_rings(self.faces, return_index=True)
        points, ring = shapely.get_coordinates(rings, return_index=True)
        in_one_ring = ring[:-1] == ring[1:]
        keys, owners = segment_keys(points)[in_one_ring], face_of_ring[ring[:-1][in_one_ring]]
        face_on_left = dict(zip(keys.tolist(), owners.tolist(), strict=True))
        starts = np.cumsum(shapely.get_num_points(lines)) - shapely.get_num_points(lines)
        firsts = segment_keys(shapely.get_coordinates(lines))[starts].tolist()
        self.sides = [(face_on_left.get(k, _NO_FACE), face_on_left.get(k ^ 1, _NO_FACE)) for k in firsts]

    def absorb(self, grounds: list[Ground], slivers: Iterable[int]) -> None:
        """Give each sliver that would be isolated to the neighbour with which it shares most border."""
        shared: dict[int, dict[int, float]] = {sliver: defaultdict(float) for sliver in slivers}
        for line, (left, right) in zip(self.lines, self.sides, strict=True):
            for face, other in ((left, right), (right, left)):
                if face in shared and other not in (face, _NO_FACE):
                    shared[face][other] += line.length
        while settled := {
            sliver: solid
            for sliver, others in shared.items()
            if (solid := {other: length for other, length in others.items() if other not in shared})
        }:
            for sliver, solid in settled.items():
                if all(grounds[other] != grounds[sliver] for other in solid):
                    grounds[sliver] = grounds[max(solid, key=solid.__getitem__)]
                del shared[sliver]

    def thin_faces(self, width: float) -> list[int]:
        return [i for i, face in enumerate(self.faces) if 2 * face.area < width * face.length]

    def labels(self, grounds: Sequence[Ground]) -> list[tuple[Ground, Ground]]:
        """The ground on the left and the right of each line."""
        padded = [*grounds, OFF_PAGE]  # _NO_FACE picks the last.
        return [(padded[left], padded[right]) for left, right in self.sides]


def node_lines(lines: Iterable[BaseGeometry]) -> list[LineString]:
    """Lines rounded to the grid and broken wherever they meet."""
    pieces = shapely.get_parts(shapely.get_parts(list(lines)))
    linework = shapely.multilinestrings([piece for piece in pieces if isinstance(piece, LineString)])
    parts = shapely.get_parts(shapely.union(linework, shapely.MultiLineString(), grid_size=1))
    return [part for part in parts if isinstance(part, LineString) and not part.is_empty]


def join_arcs(pieces: Iterable[Arc], is_junction: Callable[[Point], bool] = lambda _: False) -> Arcs:
    """Join pieces into arcs wherever just two meet. Pieces with one ground on both sides are dropped."""
    pending = dict.fromkeys(sorted_arcs(piece for piece in pieces if piece.left != piece.right))
    meeting: dict[Point, list[Arc]] = defaultdict(list)
    for piece in pending:
        for end in piece.ends:
            meeting[end].append(piece)
    passing = {node for node, met in meeting.items() if len(met) == 2 and not is_junction(node)}
    starting = {piece.ends[0]: piece for piece in pending}
    arcs = []
    for first in sorted(pending, key=lambda piece: piece.ends[0] in passing):
        if first not in pending:
            continue
        del pending[first]
        chain = [first]
        while (end := chain[-1].ends[1]) in passing and starting.get(end) in pending:
            chain.append(starting[end])
            del pending[chain[-1]]
        points = np.concatenate([first.points, *(piece.points[1:] for piece in chain[1:])])
        if end in passing:
            points = _from_least(points)
        if first.is_frame:
            points = _corners(points)
        arcs.append(Arc.between(points, first.left, first.right))
    return frozenset(arcs)


def _from_least(ring: Points) -> Points:
    """Start a ring at its least point, so that equal maps have equal arcs."""
    start = int(np.lexsort((ring[:-1, 1], ring[:-1, 0]))[0])
    return np.concatenate([ring[start:-1], ring[: start + 1]])


def _corners(frame: Points) -> Points:
    """Keep only the corners of the page's edge, so that junctions can slide along it."""
    headings = np.sign(np.diff(frame, axis=0))
    return np.delete(frame, 1 + np.flatnonzero((headings[1:] == headings[:-1]).all(axis=1)), axis=0)


def swap_arcs(map: Map, old: Iterable[Arc], pieces: Iterable[Arc]) -> Map:
    """Put `pieces` in the place of `old`, which must hold every arc that a piece could be joined to."""
    gone, by_node = frozenset(old), index_of(map.arcs).by_node
    new = join_arcs(pieces, lambda node: not by_node.get(node, NO_ARCS) <= gone)
    return replace(map, arcs=(map.arcs - (gone - new)) | (new - gone))


def refuse_crossings(before: Map, after: Map) -> None:
    """Raise unless the arcs that are new in `after` meet others, and themselves, at their ends alone."""
    new = sorted_arcs(after.arcs - before.arcs)
    if not new:
        return
    lines = [line_of(arc) for arc in new]
    kept = [arc for arc in arcs_within(before, tuple(shapely.total_bounds(lines))) if arc in after.arcs]
    arcs = [*new, *kept]
    for arc, line in zip(new, lines, strict=True):
        if not line.is_simple or (line.is_closed and len(arc.points) < 4) or line.length == 0:
            raise EditRefused("A border cannot cross itself.", arc.ends[0])
    pairs = shapely.STRtree([line_of(arc) for arc in arcs]).query(lines, predicate="intersects")
    for one, other in pairs.T.tolist():
        if one < other:
            contact = lines[one].intersection(line_of(arcs[other]))
            allowed = set(arcs[one].ends) & set(arcs[other].ends)
            stray = [(x, y) for x, y in shapely.get_coordinates(contact).tolist() if (x, y) not in allowed]
            if stray or contact.length:
                raise EditRefused("A border cannot cross another.", on_grid((stray or list(allowed))[0]))


def recut(
    map: Map,
    cutter: BaseGeometry,
    relabel: Callable[[list[Face]], list[Ground]],
    sliver_width: float,
) -> Map:
    """Cut the grounds that a line or a polygon reaches, and have `relabel` say what each face becomes.

    Only those grounds are rebuilt. New faces that are thinner than `sliver_width` go to a neighbour.
    """
    cutter = cutter.intersection(shapely.box(0, 0, *map.size))
    if cutter.is_empty:
        raise EditRefused("That is off the page.")
    parts = shapely.get_parts(cutter).tolist()
    x0, y0, x1, y1 = cutter.bounds
    boxed = arcs_within(map, (x0 - _SNAP_REACH, y0 - _SNAP_REACH, x1 + _SNAP_REACH, y1 + _SNAP_REACH))
    shapely.prepare(cutter)
    near = [arc for arc in boxed if shapely.dwithin(cutter, line_of(arc), _SNAP_REACH)]
    reached = {side for arc in near for side in (arc.left, arc.right)}
    reached |= {ground_at(map, on_grid(part.point_on_surface())) for part in parts}
    reached.discard(OFF_PAGE)
    by_ground = index_of(map.arcs).by_ground
    far = sorted_arcs(NO_ARCS.union(*(by_ground[ground] for ground in reached)).difference(near))

    cuts = [part.boundary if isinstance(part, Polygon) else part for part in parts]
    cut = Subdivision([*(line_of(arc) for arc in far), *node_lines([*(line_of(arc) for arc in near), *cuts])])
    faces = _faces(map, cut, reached)
    grounds = [face.ground for face in faces]
    chosen = [i for i, face in enumerate(faces) if face.ground in reached]
    for i, ground in zip(chosen, relabel([faces[i] for i in chosen]), strict=True):
        grounds[i] = ground
    edge = shapely.GeometryCollection(cuts)
    thin = [i for i in cut.thin_faces(sliver_width) if shapely.dwithin(edge, cut.faces[i], _SNAP_REACH)]
    cut.absorb(grounds, thin)

    labels = cut.labels(grounds)
    pieces = [
        Arc.between(
            arc.points,
            left if arc.left in reached else arc.left,
            right if arc.right in reached else arc.right,
        )
        for arc, (left, right) in zip(far, labels, strict=False)
    ]
    for line, sides in zip(cut.lines[len(far) :], labels[len(far) :], strict=True):
        pieces.append(Arc.between(shapely.get_coordinates(line), *sides))
    result = swap_arcs(map, [*near, *far], pieces)
    refuse_damage(map, result)
    return result


def _faces(map: Map, cut: Subdivision, reached: set[Ground]) -> list[Face]:
    insides = shapely.point_on_surface(cut.faces)
    found, candidates = shapes(map), sorted(reached)
    hits = shapely.STRtree(insides).query([found[ground] for ground in candidates], predicate="intersects")
    known = {face: candidates[ground] for ground, face in hits.T.tolist()}
    return [
        Face(polygon, inside, known.get(i) or ground_at(map, (inside.x, inside.y)))
        for i, (polygon, inside) in enumerate(zip(cut.faces, insides, strict=True))
    ]


def refuse_damage(before: Map, after: Map) -> None:
    """Raise if the map has a gap, an overlap or crossed borders where it differs from `before`."""
    refuse_crossings(before, after)
    changed = sorted_arcs(before.arcs ^ after.arcs)
    for node in sorted({end for arc in changed for end in arc.ends}):
        # Rounding can pinch off a hair of ground that a cut never reached, leaving its ring open.
        if not is_closed_at(after, node):
            raise EditRefused("The borders are too close together there. Simplify them first.", node)
    present = index_of(after.arcs).by_ground
    places = {side: arc.ends[0] for arc in changed for side in (arc.left, arc.right)}
    for ground, place in places.items():
        if ground != OFF_PAGE and ground in present and not is_right_side_out(after, ground):
            raise EditRefused("A border cannot jump over another.", place)


def is_right_side_out(map: Map, ground: Ground) -> bool:
    """Whether a ground lies on the side of its arcs that they say it does."""
    stated = sum(swept_area(line) for line in directed(index_of(map.arcs).by_ground[ground], ground))
    return stated > 0 and abs(shapes(map)[ground].area - stated) < 0.25


def is_closed_at(map: Map, node: Point) -> bool:
    """Whether each ground that arrives at a node also leaves it."""
    balance: dict[Ground, int] = defaultdict(int)
    for arc in index_of(map.arcs).by_node.get(node, NO_ARCS):
        leaving = (arc.ends[0] == node) - (arc.ends[1] == node)
        balance[arc.left] += leaving
        balance[arc.right] -= leaving
    return not any(balance.values())
