"""Places where a player could misread the picture."""

from collections.abc import Iterator, Mapping
from functools import lru_cache, partial
from itertools import combinations

import shapely
from shapely import LineString

from marchland.atlas import edits
from marchland.atlas.borders import border_arcs, by_neighbour
from marchland.atlas.check.problem import Fix, Problem, Severity, named
from marchland.atlas.index import CACHED_PARTS, Arcs, in_order, index_of, provinces_beside
from marchland.atlas.model import OFF_PAGE, Arc, Ground, Map, Point
from marchland.atlas.shapes import enclosed, line_of, on_grid, unit_size
from marchland.board import Board, Terrain

# In unit widths.
_SHORTEST_BORDER = 0.2
_NARROWEST_GAP = 0.1
_THINNEST_PART = 0.12
_PATCH = 0.35

_Pair = tuple[str, str]


def ground_problems(map: Map, board: Board) -> Iterator[Problem]:
    unit = unit_size(map)
    closed = {id for id, province in map.provinces.items() if province.terrain is Terrain.IMPASSABLE}
    at_a_point: set[_Pair] = set()
    for node, pairs in _point_contacts(map, board, closed):
        at_a_point.update(pairs)
        yield _point_contact(map, node, pairs)
    for id, arcs in border_arcs(map).items():
        short, slivers = _flaws(arcs, id, unit)
        for other, arc in short:
            if id not in closed and other not in closed:
                yield _short_border(map, (id, other), arc)
        for point in slivers:
            fix = Fix("Give it to its neighbour", partial(edits.erase_part, place=point))
            message = f"{named(map, [id])} has a sliver that is too thin to see."
            yield Problem(Severity.WARNING, "sliver", message, (id,), point, (fix,))
    gaps: dict[_Pair, tuple[Point, Point]] = {}
    for ground, arcs in index_of(map.arcs).by_ground.items():
        for pair, gap in _narrows(arcs, ground, unit).items():
            if pair[1] not in board.borders[pair[0]] and pair not in at_a_point and closed.isdisjoint(pair):
                gaps[pair] = min(gap, gaps.get(pair, gap))
    yield from (_near_miss(map, pair, gap) for pair, gap in gaps.items())


def _point_contacts(map: Map, board: Board, closed: set[str]) -> Iterator[tuple[Point, list[_Pair]]]:
    for node, arcs in index_of(map.arcs).by_node.items():
        if len(arcs) > 3:
            meeting = provinces_beside(arcs) - closed
            if pairs := [(a, b) for a, b in combinations(sorted(meeting), 2) if b not in board.borders[a]]:
                yield node, pairs


def _point_contact(map: Map, node: Point, pairs: list[_Pair]) -> Problem:
    provinces = tuple(sorted({id for pair in pairs for id in pair}))
    apart = ", nor ".join(named(map, pair) for pair in pairs[:2])
    message = f"{named(map, provinces)} meet at a point, which is no border"
    message += f": it does not join {apart}." if len(pairs) > 1 else "."
    fixes = tuple(_patch(map, f"Let {named(map, pair)} meet", pair[0], node) for pair in pairs[:2])
    return Problem(Severity.WARNING, "point-contact", message, provinces, node, fixes)


def _patch(map: Map, label: str, province: str, *places: Point) -> Fix:
    """A fix that gives a province a small round patch."""
    radius = _PATCH * unit_size(map)
    return Fix(label, partial(edits.push, ground=Ground(province), stroke=places, radius=radius))


@lru_cache(maxsize=CACHED_PARTS)
def _flaws(arcs: Arcs, province: str, unit: int) -> tuple[list[tuple[str, Arc]], list[Point]]:
    """A province's short borders with those after it, and a point in each of its slivers."""
    short = [
        (other, shared[0])
        for other, shared in by_neighbour(arcs, province).items()
        if other > province and sum(arc.length for arc in shared) < _SHORTEST_BORDER * unit
    ]
    # The seam is no edge of a shape.
    real = frozenset(arc for arc in arcs if arc.is_frame or arc.bounds[2] > 0)
    parts = enclosed(real, province).geoms
    thin = (part for part in parts if 2 * part.area < _THINNEST_PART * unit * part.length)
    slivers = (part for part in thin if part.buffer(-_THINNEST_PART * unit).is_empty)
    return short, [on_grid(part.point_on_surface()) for part in slivers]


def _short_border(map: Map, pair: _Pair, arc: Arc) -> Problem:
    middle = on_grid(line_of(arc).interpolate(0.5, normalized=True))
    by_node = index_of(map.arcs).by_node
    around = provinces_beside(other for end in arc.ends for other in by_node.get(end, ()))
    fixes = [_patch(map, "Lengthen the border", pair[0], middle)]
    fixes += [_patch(map, "Part them", id, middle) for id in sorted(around - set(pair))[:1]]
    message = f"The border between {named(map, pair)} is too short to see."
    return Problem(Severity.WARNING, "short-border", message, pair, middle, tuple(fixes))


@lru_cache(maxsize=CACHED_PARTS)
def _narrows(arcs: Arcs, ground: Ground, unit: int) -> Mapping[_Pair, tuple[Point, Point]]:
    """Where a ground is all that parts two other provinces, and is almost nothing: the way across."""
    reach = _NARROWEST_GAP * unit
    far_sides = ((arc, arc.beyond(ground).province) for arc in in_order(arcs))
    sides = [(arc, id) for arc, id in far_sides if id and id != ground.province]
    if ground == OFF_PAGE or len(sides) < 2:
        return {}
    lines = [line_of(arc) for arc, _ in sides]
    boxes = shapely.box(*(shapely.bounds(lines) + [-reach, -reach, reach, reach]).T)  # noqa: RUF005
    narrows = {}
    for i, j in shapely.STRtree(lines).query(boxes).T.tolist():
        (one, first), (other, second) = sides[i], sides[j]
        if (
            first < second
            and set(one.ends).isdisjoint(other.ends)
            and shapely.dwithin(lines[i], lines[j], reach)
        ):
            start, end = LineString(shapely.shortest_line(lines[i], lines[j])).coords
            narrows[first, second] = on_grid(start), on_grid(end)
    return narrows


def _near_miss(map: Map, pair: _Pair, gap: tuple[Point, Point]) -> Problem:
    message = f"{named(map, pair)} almost touch, but have no border."
    fixes = (_patch(map, "Let them meet", pair[0], *gap),)
    return Problem(Severity.WARNING, "near-miss", message, pair, gap[0], fixes)
