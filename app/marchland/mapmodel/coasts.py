"""A land province's coasts: the unbroken stretches of its shore, joined by canals, and named."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import shapely
from shapely import MultiLineString
from shapely.geometry.base import BaseGeometry

from marchland.board import Terrain
from marchland.mapmodel.borders import border_arcs, by_neighbour
from marchland.mapmodel.index import CACHED_PARTS, NO_ARCS, Arcs, sorted_arcs
from marchland.mapmodel.model import Map, Point
from marchland.mapmodel.shapes import Place, directed, line_of, on_grid, outline, unit_size

CARDINAL = {"NC": -90, "SC": 90, "EC": 0, "WC": 180}
_ORDINAL = {"NEC": -45, "SEC": 45, "SWC": 135, "NWC": -135}


@dataclass(frozen=True)
class Coast:
    name: str
    """Empty where the province has only this coast."""
    arcs: Arcs
    seas: frozenset[str]
    nodes: frozenset[Point]
    """The ends of its arcs. On a wrapping map those on the east edge are given on the west."""

    @cached_property
    def lines(self) -> MultiLineString:
        return MultiLineString([line_of(arc) for arc in sorted_arcs(self.arcs)])

    @cached_property
    def point(self) -> Point:
        """A point on the shore, near its middle."""
        runs = shapely.get_parts(shapely.line_merge(self.lines))
        return on_grid(max(runs, key=lambda run: run.length).interpolate(0.5, normalized=True))


def coasts(map: Map, province: str) -> tuple[Coast, ...]:
    """A province's coasts, sorted by name. Only land has any."""
    return CoastFinder(map).coasts(province)


def nearest_coast(among: Sequence[Coast], place: Place) -> Coast:
    return min(among, key=lambda coast: coast.lines.distance(shapely.Point(place)))


def node_key(node: Point, wrap_width: int) -> Point:
    return (node[0] % wrap_width, node[1]) if wrap_width else node


class CoastFinder:
    """Finds the coasts of many provinces of one map."""

    def __init__(self, map: Map) -> None:
        self._map = map
        self._arcs = border_arcs(map)
        self.wrap_width = map.wrap_width
        self._straits: dict[str, frozenset[str]] = defaultdict(frozenset)
        for strait in map.straits:
            if self._is_land(strait.first) and self._is_land(strait.second):
                self._straits[strait.first] |= {strait.second}
                self._straits[strait.second] |= {strait.first}
        self._canals: dict[str, tuple[tuple[Point, Point], ...]] = defaultdict(tuple)
        for canal in map.canals:
            self._canals[canal.province] += ((canal.path[0], canal.path[-1]),)

    def _is_land(self, province: str) -> bool:
        return province in self._map.provinces and self._map.provinces[province].terrain is Terrain.LAND

    def coasts(self, province: str) -> tuple[Coast, ...]:
        if not self._is_land(province):
            return ()
        arcs, properties = self._arcs.get(province, NO_ARCS), self._map.provinces
        seas = frozenset([id for id in by_neighbour(arcs, province) if properties[id].terrain is Terrain.SEA])
        if not seas and province not in self._straits:
            return ()
        layout = self._map.layouts.get(province)
        return _coasts(
            province,
            arcs,
            seas,
            self._straits.get(province, frozenset()),
            self._canals.get(province, ()),
            layout.coast_names if layout else (),
            self.wrap_width,
        )


@lru_cache(maxsize=CACHED_PARTS)
def _coasts(
    province: str,
    arcs: Arcs,
    seas: frozenset[str],
    straits: frozenset[str],
    canals: tuple[tuple[Point, Point], ...],
    names: tuple[tuple[str, Point], ...],
    wrap_width: int,
) -> tuple[Coast, ...]:
    found: list[Coast] = []
    for other, shared in by_neighbour(arcs, province).items():
        if other not in seas and other not in straits:
            continue
        for arc in shared:
            nodes = frozenset(node_key(end, wrap_width) for end in arc.ends)
            piece = Coast("", frozenset({arc}), seas & {other}, nodes)
            found = _joining([*found, piece], [piece, *(coast for coast in found if coast.nodes & nodes)])
    for ends in canals if found else ():
        found = _joining(found, [nearest_coast(found, end) for end in ends])
    if len(found) < 2:
        return tuple(found)
    given = _given_names(found, names)
    chosen = given | _compass_names(found, given, arcs, province)
    return tuple(sorted((replace(c, name=chosen[i]) for i, c in enumerate(found)), key=lambda c: c.name))


def _joining(found: list[Coast], parts: list[Coast]) -> list[Coast]:
    whole = Coast(
        "",
        NO_ARCS.union(*(part.arcs for part in parts)),
        frozenset(sea for part in parts for sea in part.seas),
        frozenset(node for part in parts for node in part.nodes),
    )
    return [*(coast for coast in found if coast not in parts), whole]


def _given_names(found: list[Coast], names: tuple[tuple[str, Point], ...]) -> dict[int, str]:
    claims = []
    for name, point in names:
        coast = nearest_coast(found, point)
        claims.append((coast.lines.distance(shapely.Point(point)), found.index(coast), name))
    return _assigned(claims)


def _compass_names(found: list[Coast], given: Mapping[int, str], arcs: Arcs, province: str) -> dict[int, str]:
    compass = CARDINAL if len(found) <= len(CARDINAL) else CARDINAL | _ORDINAL
    facing = {i: _bearing(coast, province, arcs) for i, coast in enumerate(found) if i not in given}
    names = _assigned(
        (-math.cos(bearing - math.radians(angle)), i, name)
        for i, bearing in facing.items()
        for name, angle in compass.items()
        if name not in given.values()
    )
    numbers = (f"C{n}" for n in range(1, 2 * len(found)) if f"C{n}" not in given.values())
    return {i: names.get(i) or next(numbers) for i in facing}


def bearings(map: Map, province: str, found: Sequence[Coast]) -> list[float]:
    """The directions of a province's coasts, in radians clockwise from the east."""
    return [_bearing(coast, province, border_arcs(map)[province]) for coast in found]


def _bearing(coast: Coast, province: str, arcs: Arcs) -> float:
    """A coast's direction: a mix of the way that it faces and the side of the province that it is on."""
    middle = MultiLineString([line_of(arc) for arc in sorted_arcs(arcs)]).centroid
    lines = directed(coast.arcs, province)
    dx, dy = (sum(int(line[-1][axis] - line[0][axis]) for line in lines) for axis in (0, 1))
    centre = coast.lines.centroid
    return math.atan2(centre.y - middle.y - dx / 2, centre.x - middle.x + dy / 2)


def _assigned(claims: Iterable[tuple[float, int, str]]) -> dict[int, str]:
    """Match coasts with names one to one, taking the cheapest claim first."""
    names: dict[int, str] = {}
    for _, coast, name in sorted(claims):
        if coast not in names and name not in names.values():
            names[coast] = name
    return names


def coast_shapes(map: Map, id: str) -> dict[str, BaseGeometry]:
    """The strip of the province behind each named coast, to be clicked."""
    reach = unit_size(map) / 2
    strips = {
        c.name: c.lines.simplify(reach / 8).buffer(reach, quad_segs=3) for c in coasts(map, id) if c.name
    }
    return {
        name: shapely.intersection(outline(map, id), strip, grid_size=1) for name, strip in strips.items()
    }
