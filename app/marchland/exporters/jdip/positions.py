"""Where a province's name, unit and centre go in another program's picture. It needs no font, and no Qt."""

from collections.abc import Mapping
from dataclasses import dataclass

import shapely
from shapely import affinity
from shapely.geometry.base import BaseGeometry

from marchland.mapmodel.coasts import coasts
from marchland.mapmodel.model import Layout, Map, Point
from marchland.mapmodel.shapes import body, on_grid, pole, polygons, unit_size

FONT_SIZE = 0.5
"""In unit widths."""
_LETTER_WIDTH = 0.52
"""As a part of the type's size."""


@dataclass(frozen=True)
class Positions:
    name: Point
    name_fits: bool
    unit: Point
    centre: Point | None
    fleets: Mapping[str, Point]
    """By the name of the coast."""


def positions_of(map: Map, id: str) -> Positions:
    """Keep the author's positions, and put the rest, one by one, where most room is left."""
    unit, layout, province = unit_size(map), map.layouts.get(id, Layout()), map.provinces[id]
    land = body(map, id).simplify(unit / 20)
    given = dict(layout.coast_units)
    fleets = {c.name: given.get(c.name, c.point) for c in coasts(map, id) if c.name}
    room = land
    for point, radius in ((layout.unit, 0.5), (layout.centre, 0.25), *((at, 0.5) for at in fleets.values())):
        room = room.difference(shapely.Point(point).buffer(radius * unit)) if point else room

    def most_open_point(stretch: float = 1) -> Point:
        if room.is_empty:
            return pole(map, id)
        squeezed = shapely.MultiPolygon(polygons(affinity.scale(room, 1 / stretch, origin=(0, 0))))
        x, y = shapely.maximum_inscribed_circle(squeezed, unit / 20).coords[0]
        return on_grid((x * stretch, y))

    def lettering(at: Point, letters: int) -> BaseGeometry:
        across, down = letters * _LETTER_WIDTH * FONT_SIZE * unit / 2, FONT_SIZE * unit / 2
        return shapely.box(at[0] - across, at[1] - down, at[0] + across, at[1] + down)

    stand = layout.unit or most_open_point()
    room = room.difference(shapely.Point(stand).buffer(0.55 * unit))
    name = most_open_point(max(1, len(province.name) * _LETTER_WIDTH))
    box = lettering(name, len(province.name))
    if not (fits := box.difference(room).area < box.area / 12):
        name = most_open_point(2)
        box = lettering(name, 3)
    room = room.difference(box)
    centre = (layout.centre or most_open_point()) if province.supply_centre else None
    return Positions(name, fits, stand, centre, fleets)
