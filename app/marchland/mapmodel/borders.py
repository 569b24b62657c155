"""Which provinces share a border, across the east-west seam too."""

from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache
from itertools import pairwise

from marchland.mapmodel.index import CACHED_PARTS, NO_ARCS, Arcs, index_of, sorted_arcs
from marchland.mapmodel.model import OFF_PAGE, Arc, Ground, Map

Borders = Mapping[str, tuple[Arc, ...]]


def border_arcs(map: Map) -> Mapping[str, Arcs]:
    """Each province's outline arcs. On a wrapping map, arcs along x = 0 stand for the seam."""
    return _with_seam(map.arcs, map.size[0]) if map.wraps else index_of(map.arcs).by_outline


def borders_of(map: Map, province: str) -> Borders:
    """The arcs that a province shares with each of its neighbours."""
    return by_neighbour(border_arcs(map).get(province, NO_ARCS), province)


@lru_cache(maxsize=CACHED_PARTS)
def by_neighbour(arcs: Arcs, province: str) -> Borders:
    shared = defaultdict(list)
    for arc in sorted_arcs(arcs):
        if other := (arc.right if arc.left.province == province else arc.left).province:
            shared[other].append(arc)
    return {other: tuple(shared[other]) for other in sorted(shared)}


@lru_cache(maxsize=8)
def _with_seam(arcs: Arcs, width: int) -> Mapping[str, Arcs]:
    outlines = dict(index_of(arcs).by_outline)
    for arc in seam(arcs, width):
        if arc.left.province != arc.right.province:
            for province in filter(None, (arc.left.province, arc.right.province)):
                outlines[province] |= {arc}
    return outlines


def seam(arcs: Arcs, width: int) -> list[Arc]:
    """Where different grounds face each other across the page's east and west edges, as arcs on x = 0."""
    frame = index_of(arcs).by_ground[OFF_PAGE]
    west, east = _edge(frame, 0), _edge(frame, width)
    heights = sorted({y for top, bottom, _ in (*west, *east) for y in (top, bottom)})
    stretches: list[tuple[int, int, Ground, Ground]] = []
    for top, bottom in pairwise(heights):
        left, right = (next(g for y0, y1, g in edge if y0 <= top < y1) for edge in (east, west))
        if stretches and stretches[-1][2:] == (left, right):
            stretches[-1] = (stretches[-1][0], bottom, left, right)
        else:
            stretches.append((top, bottom, left, right))
    return [
        Arc.between([(0, y0), (0, y1)], left, right) for y0, y1, left, right in stretches if left != right
    ]


def _edge(frame: Arcs, x: int) -> list[tuple[int, int, Ground]]:
    return [
        (min(y0, y1), max(y0, y1), arc.beyond(OFF_PAGE))
        for arc in frame
        for (x0, y0), (x1, y1) in pairwise(arc.points.tolist())
        if x0 == x1 == x
    ]
