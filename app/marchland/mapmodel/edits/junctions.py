"""Making, lengthening and removing short borders, by cutting a corner off or by filling a gap."""

from collections.abc import Callable, Collection
from contextlib import suppress
from itertools import combinations, product
from typing import NamedTuple

import numpy as np
import shapely
from shapely import LineString, Polygon
from shapely.geometry.base import BaseGeometry
from shapely.ops import substring

from marchland.board import Terrain
from marchland.mapmodel.borders import borders_of
from marchland.mapmodel.edits.painting import is_water, repaint
from marchland.mapmodel.edits.scraps import without_scraps
from marchland.mapmodel.index import NO_ARCS, index_of, provinces_beside, sorted_arcs
from marchland.mapmodel.model import OFF_PAGE, Arc, Ground, Map, Point
from marchland.mapmodel.shapes import (
    arcs_within,
    ground_at,
    line_of,
    on_grid,
    outline,
    polygons,
    shapes,
    unit_size,
)
from marchland.mapmodel.topology import EditRefused

Pair = tuple[str, str]

# In unit widths.
SHORTEST_BORDER = 0.2
_GAINS = (0.4, 0.25)
"""How much border to make: the first that there is room for."""
_TAPERS = (1.2, 0.6, 0.25)
"""How far back the moved border leaves its old course."""
_FILLET = 0.5
_NO_ROOM = "There is no room to do that here. Move the borders with the Points tool."


class _Corner(NamedTuple):
    """A ground's corner at a junction. Cutting it off swings the arc `moved` along the arc `along`."""

    node: Point
    ground: Ground
    moved: Arc
    along: Arc
    sides: tuple[LineString, LineString]
    """The lines of those two arcs, from the junction outwards."""

    @property
    def taker(self) -> Ground:
        return self.moved.beyond(self.ground)

    @property
    def joins(self) -> set[str]:
        return {self.taker.province, self.along.beyond(self.ground).province}


def point_contacts(map: Map, node: Point) -> list[Pair]:
    """The pairs of provinces that meet at a junction and share no border."""
    meeting = provinces_beside(index_of(map.arcs).by_node.get(node, NO_ARCS))
    passable = sorted(id for id in meeting if map.provinces[id].terrain is not Terrain.IMPASSABLE)
    return [(a, b) for a, b in combinations(passable, 2) if b not in borders_of(map, a)]


def can_join(map: Map, node: Point, pair: Pair) -> bool:
    """Whether just one corner lies between two provinces at a junction."""
    return any(corner.joins == set(pair) for corner in _corners(map, [node]))


def lengthen_border(map: Map, pair: Pair, ends: Collection[Point]) -> Map:
    """Lengthen two provinces' border at one of its ends. Where they meet at a point, give them one."""
    corners = [corner for corner in _corners(map, ends) if corner.joins == set(pair)]
    return _first_that_works(map, corners, 0, lambda new, _: _is_long_enough(new, pair))


def remove_border(map: Map, arc: Arc) -> Map:
    """Part the provinces beside a short border. What lies at its two ends meets instead."""
    first, second = arc.left.province, arc.right.province
    corners = [
        c for c in _corners(map, arc.ends) if c.along == arc and c.taker.province not in (first, second)
    ]
    return _first_that_works(map, corners, arc.length, lambda new, _: second not in borders_of(new, first))


def without_point_contacts(before: Map, after: Map) -> Map:
    """Wherever an edit has left provinces meeting at a point, shift its line to give two of them a border."""
    for node in sorted({end for arc in after.arcs - before.arcs for end in arc.ends}):
        with suppress(EditRefused):
            while len(pairs := point_contacts(after, node)) > len(point_contacts(before, node)):
                corners = [c for c in _corners(after, [node]) if tuple(sorted(c.joins)) in pairs]
                corners.sort(key=lambda c: not _is_new(before, c))
                after = _first_that_works(
                    after, corners, 0, lambda new, c: _is_long_enough(new, (min(c.joins), max(c.joins)))
                )
    return after


def fill_gap(map: Map, pair: Pair, gap: tuple[Point, Point]) -> Map:
    """Give a border to two provinces that almost touch, by filling the narrows between them."""
    middle, radius = LineString(gap).centroid, _FILLET * unit_size(map)
    between = ground_at(map, (middle.x, middle.y))
    near = middle.buffer(4 * radius)
    both = shapely.union_all([outline(map, id).intersection(near) for id in pair])
    narrows = both.buffer(radius).buffer(-radius).difference(both).intersection(middle.buffer(2 * radius))
    if not polygons(narrows):
        raise EditRefused(_NO_ROOM, gap[0])
    taker = min((Ground(id) for id in pair), key=lambda one: is_water(map, one) != is_water(map, between))
    area = min(polygons(narrows), key=middle.distance).buffer(2, join_style="mitre")
    return without_scraps(map, _transferred(map, area, between, taker))


def _is_new(before: Map, corner: _Corner) -> bool:
    """Whether the line that would move was not on the map before."""
    place = corner.sides[0].interpolate(min(corner.moved.length / 2, unit_size(before) * SHORTEST_BORDER))
    return all(line_of(arc).distance(place) > 2 for arc in arcs_within(before, place.buffer(2).bounds))


def _is_long_enough(map: Map, pair: Pair) -> bool:
    arcs = borders_of(map, pair[0]).get(pair[1], ())
    return sum(arc.length for arc in arcs) >= SHORTEST_BORDER * unit_size(map)


def _corners(map: Map, nodes: Collection[Point]) -> list[_Corner]:
    """The corners that can be cut off: first those that move no shore, then those with most room."""
    corners = []
    for node in sorted(set(nodes)):
        ways = [
            (float(np.arctan2(*(line[1] - line[0])[::-1])), arc, left, LineString(line))
            for arc in sorted_arcs(index_of(map.arcs).by_node[node])
            for line, left in ((arc.points, arc.left), (arc.points[::-1], arc.right))
            if tuple(line[0]) == node
        ]
        ways.sort(key=lambda way: way[0])
        for (_, one, ground, first), (_, other, _, second) in zip(ways, [*ways[1:], ways[0]], strict=True):
            corners += [
                _Corner(node, ground, one, other, (first, second)),
                _Corner(node, ground, other, one, (second, first)),
            ]
    return sorted(
        (c for c in corners if OFF_PAGE not in (c.ground, c.taker) and c.moved != c.along),
        key=lambda c: (is_water(map, c.ground) != is_water(map, c.taker), -c.along.length),
    )


def _first_that_works(
    map: Map, corners: list[_Corner], skipped: float, works: Callable[[Map, _Corner], bool]
) -> Map:
    """Cut a corner off, as long as that breaks no province in two."""
    unit = unit_size(map)
    for corner, gain, taper in product(corners, _GAINS, _TAPERS):
        reach, back = skipped + gain * unit, min(taper * unit, 0.8 * corner.moved.length)
        if not skipped and reach > corner.along.length - SHORTEST_BORDER * unit:
            continue
        with suppress(EditRefused):
            new = _transferred(map, _tip(map, corner, reach, back), corner.ground, corner.taker)
            if _pieces(new, corner) <= _pieces(map, corner) and works(new, corner):
                return new
    raise EditRefused(_NO_ROOM, corners[0].node if corners else None)


def _tip(map: Map, corner: _Corner, reach: float, back: float) -> Polygon:
    """What a straight line cuts off a corner, from `back` along one side to `reach` along the other."""
    moved, along = corner.sides
    if reach > along.length:
        beyond = _corners(map, [on_grid(along.coords[-1])])
        onward = [c.sides[1] for c in beyond if (c.ground, c.moved) == (corner.ground, corner.along)]
        along = LineString(shapely.get_coordinates([along, *onward[:1]]))
    return Polygon(shapely.get_coordinates([substring(moved, back, 0), substring(along, 0, reach)]))


def _pieces(map: Map, corner: _Corner) -> int:
    found = shapes(map)
    return sum(len(found[ground].geoms) for ground in (corner.ground, corner.taker) if ground in found)


def _transferred(map: Map, area: BaseGeometry, giver: Ground, taker: Ground) -> Map:
    return repaint(map, map, area, lambda old: taker if old == giver else old)
