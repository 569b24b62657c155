"""Checks for places where a player could misread the map."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache, partial
from itertools import combinations

import shapely
from shapely import LineString

from marchland.board import Board, Terrain
from marchland.mapmodel import edits
from marchland.mapmodel.borders import border_arcs, by_neighbour
from marchland.mapmodel.check.problem import Fix, Problem, Severity, named
from marchland.mapmodel.edits import junctions
from marchland.mapmodel.index import CACHED_PARTS, Arcs, index_of, provinces_beside, sorted_arcs
from marchland.mapmodel.model import OFF_PAGE, Arc, Ground, Map, Point
from marchland.mapmodel.shapes import enclosed, line_of, on_grid, unit_size

# In unit widths.
_NARROWEST_GAP = 0.1
_THINNEST_PART = 0.12

_Pair = tuple[str, str]


def geometry_problems(map: Map, board: Board) -> Iterator[Problem]:
    unit = unit_size(map)
    closed = {id for id, province in map.provinces.items() if province.terrain is Terrain.IMPASSABLE}
    at_a_point: set[_Pair] = set()
    for node, pairs in _point_contacts(map, board, closed):
        at_a_point.update(pairs)
        yield _point_contact(map, node, pairs)
    for id, arcs in border_arcs(map).items():
        short, slivers = _short_borders_and_slivers(arcs, id, unit)
        for other, arc in short:
            if id not in closed and other not in closed:
                yield _short_border(map, (id, other), arc)
        if id not in closed:
            yield from _detached_parts(map, id, arcs, closed)
        for point in slivers:
            fix = Fix("Give it to its neighbour", partial(edits.erase_part, place=point))
            message = f"{named(map, [id])} has a sliver that is too thin to see."
            yield Problem(Severity.WARNING, "sliver", message, (id,), point, (fix,))
    gaps: dict[_Pair, tuple[Point, Point]] = {}
    for ground, arcs in index_of(map.arcs).by_ground.items():
        for pair, gap in _narrow_gaps(arcs, ground, unit).items():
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
    apart = ", or between ".join(named(map, pair) for pair in pairs[:2]) if len(pairs) > 1 else "them"
    message = f"{named(map, provinces)} meet at a single point, so units cannot move between {apart}."
    fixes = tuple(
        Fix(f"Give {named(map, pair)} a border", partial(junctions.lengthen_border, pair=pair, ends=[node]))
        for pair in [pair for pair in pairs if junctions.can_join(map, node, pair)][:2]
    )
    return Problem(Severity.WARNING, "point-contact", message, provinces, node, fixes)


def _detached_parts(map: Map, province: str, arcs: Arcs, closed: set[str]) -> Iterator[Problem]:
    for point, neighbours in _links_of_detached_parts(arcs, province, map.wrap_width):
        if linked := sorted(neighbours - closed):
            name = named(map, [province])
            message = f"{name} borders {named(map, linked)} only by a detached part."
            fixes = (
                Fix("Give the part to its neighbour", partial(edits.give_away_part, place=point)),
                Fix("Make the part a province", partial(_made_a_province, place=point)),
            )
            yield Problem(Severity.WARNING, "detached-part", message, (province, *linked), point, fixes)


@lru_cache(maxsize=CACHED_PARTS)
def _links_of_detached_parts(arcs: Arcs, province: str, width: int) -> list[tuple[Point, set[str]]]:
    """A point in each part but the largest, and the neighbours that it has and the largest lacks."""
    real = frozenset(arc for arc in arcs if arc.is_frame or arc.bounds[2] > 0)
    parts = sorted(enclosed(real, province).geoms, key=lambda part: -part.area)
    if len(parts) < 2:
        return []
    # On a wrapping map the parts at the two edges are one, and the seam's arcs are its borders.
    at_seam = [bool(width) and (part.bounds[0] == 0 or part.bounds[2] == width) for part in parts]
    groups = [at_seam.index(True) if joined else i for i, joined in enumerate(at_seam)]
    tree, found = shapely.STRtree(parts), defaultdict(set)
    for other, shared in by_neighbour(arcs, province).items():
        for arc in shared:
            part = (
                tree.nearest(shapely.Point(arc.points[:2].mean(axis=0)))
                if arc in real
                else at_seam.index(True)
            )
            found[groups[part]].add(other)
    links = {i: found[i] - found[0] for i in sorted(found)}
    return [(on_grid(parts[i].point_on_surface()), others) for i, others in links.items() if others]


def _made_a_province(map: Map, place: Point) -> Map:
    ground, part = edits.part_at(map, place)
    return edits.draw_province(map, part, map.provinces[ground.province].terrain)


@lru_cache(maxsize=CACHED_PARTS)
def _short_borders_and_slivers(
    arcs: Arcs, province: str, unit: int
) -> tuple[list[tuple[str, Arc]], list[Point]]:
    """A province's short borders with later ids, and a point in each of its slivers."""
    short = [
        (other, shared[0])
        for other, shared in by_neighbour(arcs, province).items()
        if other > province and sum(arc.length for arc in shared) < junctions.SHORTEST_BORDER * unit
    ]
    # The seam is no edge of a shape.
    real = frozenset(arc for arc in arcs if arc.is_frame or arc.bounds[2] > 0)
    parts = enclosed(real, province).geoms
    thin = (part for part in parts if 2 * part.area < _THINNEST_PART * unit * part.length)
    slivers = (part for part in thin if part.buffer(-_THINNEST_PART * unit).is_empty)
    return short, [on_grid(part.point_on_surface()) for part in slivers]


def _short_border(map: Map, pair: _Pair, arc: Arc) -> Problem:
    middle = on_grid(line_of(arc).interpolate(0.5, normalized=True))
    fixes = [
        Fix("Lengthen the border", partial(junctions.lengthen_border, pair=pair, ends=arc.ends)),
        Fix("Separate them", partial(junctions.remove_border, arc=arc)),
    ]
    message = f"The border between {named(map, pair)} is too short to see."
    return Problem(Severity.WARNING, "short-border", message, pair, middle, tuple(fixes))


@lru_cache(maxsize=CACHED_PARTS)
def _narrow_gaps(arcs: Arcs, ground: Ground, unit: int) -> Mapping[_Pair, tuple[Point, Point]]:
    """The pairs of provinces that only a thin strip of this ground separates, and where."""
    reach = _NARROWEST_GAP * unit
    far_sides = ((arc, arc.beyond(ground).province) for arc in sorted_arcs(arcs))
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
    message = f"{named(map, pair)} almost touch, but do not share a border."
    fixes = (Fix("Give them a border", partial(junctions.fill_gap, pair=pair, gap=gap)),)
    return Problem(Severity.WARNING, "near-miss", message, pair, gap[0], fixes)
