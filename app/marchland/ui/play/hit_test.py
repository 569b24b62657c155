"""What a point on the map means: which unit, province or coast, and what lies next in a direction."""

import math
from collections.abc import Collection, Iterable, Mapping

from marchland.board import coast_of, location, province_of
from marchland.mapmodel.coasts import coasts, nearest_coast
from marchland.mapmodel.model import Map
from marchland.mapmodel.shapes import Place, ground_at, pole
from marchland.render.drawing import Drawing

_REACH = 0.55
"""In unit widths: how near a unit's middle a click is on the unit."""


def gap(map: Map, start: Place, end: Place) -> Place:
    """The shortest way from one point to another, which may cross the edge of a wrapping map."""
    across, width = end[0] - start[0], map.size[0]
    return (across - round(across / width) * width if map.wraps else across), end[1] - start[1]


def distance(map: Map, start: Place, end: Place) -> float:
    return math.hypot(*gap(map, start, end))


def piece_spots(drawing: Drawing) -> dict[str, Place]:
    """Where each location's piece is drawn. Of two in one place, the dislodged one is the one to order."""
    pieces = sorted(drawing.scene.pieces, key=lambda piece: piece.dislodged)
    return {p.at: drawing.unit_position(p.at, p.dislodged) for p in pieces if drawing.has(p.at)}


def province_meant(
    drawing: Drawing, spots: Mapping[str, Place], point: Place, wanted: Collection[str]
) -> str | None:
    """The wanted province under a point. A unit that stands out over a border still counts as its own."""
    map = drawing.map
    near = {
        province_of(at): away
        for at, spot in spots.items()
        if province_of(at) in wanted and (away := distance(map, point, spot)) < _REACH * drawing.piece_size
    }
    ground = ground_at(map, point).province
    if ground in wanted and ground not in near:
        if not near:
            return ground
        near[ground] = min(
            distance(map, point, to) for to in (drawing.unit_position(ground), pole(map, ground))
        )
    return min(near, key=near.__getitem__, default=None)


def nearest_location(drawing: Drawing, locations: Collection[str], point: Place) -> str:
    """Of some locations in one province, the coast that is nearest to a point."""
    first = next(iter(locations))
    province, names = province_of(first), {coast_of(at) for at in locations}
    shores = [coast for coast in coasts(drawing.map, province) if coast.name in names]
    if len(shores) < 2:
        return first
    # A coast's own spot, where its fleet is drawn, means that coast even if another shore passes nearer.
    away, at = min((distance(drawing.map, point, drawing.unit_position(at)), at) for at in locations)
    if away < _REACH * drawing.unit / 2:
        return at
    return location(province, nearest_coast(shores, point).name)


def next_towards(drawing: Drawing, start: str, among: Iterable[str], way: Place) -> str | None:
    """The location that comes next from another in a direction, as an arrow key means it."""
    costs = {}
    for at in among:
        x, y = gap(drawing.map, drawing.unit_position(start), drawing.unit_position(at))
        ahead, aside = x * way[0] + y * way[1], abs(x * way[1] - y * way[0])
        if ahead > 0:
            costs[at] = ahead + 2 * aside
    return min(costs, key=costs.__getitem__, default=None)
