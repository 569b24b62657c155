"""Giving each province the coasts that a variant's files state."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial

import shapely
from shapely.geometry.base import BaseGeometry

from marchland.board import Movement, Terrain, location, province_of
from marchland.importers.coasts import add_canals, add_short_straits, add_strait, join_islands, name_coasts
from marchland.importers.variant.definition import Variant
from marchland.mapmodel.borders import borders_of
from marchland.mapmodel.coasts import Coast, coasts
from marchland.mapmodel.model import SCENERY, Ground, Map, Point
from marchland.mapmodel.shapes import unit_size
from marchland.mapmodel.topology import EditRefused, Face, recut

_NEARNESS = 0.5
"""How much a coast's distance from its stated point counts, against 1 for its neighbours."""
_BEACHES = (0.08, 0.11, 0.06, 0.15)
"""Half the width of the scenery strip that separates a province from a sea, in unit widths.

The others are tried where one would leave a sliver.
"""


def fit_coasts(map: Map, variant: Variant, units: Mapping[str, Mapping[str, Point]], typical: float) -> Map:
    """`units` says where fleets stand on provinces' named coasts."""
    stated = variant.provinces
    coastal = [id for id in sorted(stated) if stated[id].terrain is Terrain.COAST]
    for id in sorted(stated):
        for _ in _BEACHES if stated[id].terrain is Terrain.LAND else ():
            if found := coasts(map, id):
                map = _add_beach(map, id, shapely.union_all([coast.lines for coast in found]))
    for id in coastal:
        map = join_islands(map, id, typical)
    for id in coastal:
        map = _add_missing_coasts(variant, map, id)
    closed = {id for id in stated if stated[id].coasts or id not in coastal}
    for id in coastal:
        map = map if stated[id].coasts else add_short_straits(map, id, closed, typical)
    for id in coastal:
        if stated[id].coasts:
            map = name_coasts(map, id, stated[id].coasts, partial(coast_cost, variant, id), units.get(id, {}))
        else:
            map = add_canals(map, id, coasts(map, id))
    return map


def _fleet_neighbours(variant: Variant, place: str) -> set[str]:
    return {province_of(end) for start, end in variant.links[Movement.FLEET] if start == place}


def coast_cost(variant: Variant, id: str, coast: Coast, name: str) -> float:
    touched = {side.province for arc in coast.arcs for side in (arc.left, arc.right)} - {id}
    reached = _fleet_neighbours(variant, location(id, name))
    far = (
        coast.lines.distance(shapely.Point(at)) if (at := variant.coast_points.get(location(id, name))) else 0
    )
    return -len(touched & reached) / len(touched | reached) + _NEARNESS * far / (far + coast.lines.length)


def _add_missing_coasts(variant: Variant, map: Map, id: str) -> Map:
    """Give a province as many coasts as the file does, with straits or by breaking its shore."""
    stated = variant.provinces
    names = stated[id].coasts or ("",)
    reached = {other for name in names for other in _fleet_neighbours(variant, location(id, name))}
    banks = [other for other in borders_of(map, id) if stated[other].terrain is Terrain.COAST]
    for other in sorted(banks, key=lambda other: (other not in reached, bool(stated[other].coasts))):
        count = len(coasts(map, id))
        if count < len(names) and (other in reached or not count):
            tried = add_strait(map, id, other)
            fewer = len(coasts(tried, other)) < min(len(coasts(map, other)), len(stated[other].coasts))
            map = tried if len(coasts(tried, id)) > count and not fewer else map
    for _ in range(2 * len(names)):
        if 0 < len(found := coasts(map, id)) < len(names):
            map = _add_beach(map, id, shapely.Point(max(found, key=lambda c: c.lines.length).point))
    return map


def _add_beach(map: Map, id: str, shore: BaseGeometry) -> Map:
    """Turn part of a province's shore into scenery, so that it is no longer a coast."""
    for width in _BEACHES:
        strip = shore.buffer(width * unit_size(map), quad_segs=2)
        with suppress(EditRefused):
            return give_area(map, strip, SCENERY, only=id)
    return map


def give_area(map: Map, area: BaseGeometry, ground: Ground, only: str | None = None) -> Map:
    """Give an area to a ground: all of it, or `only` what one province has of it."""

    def grounds(faces: list[Face]) -> list[Ground]:
        return [
            ground if only in (None, face.ground.province) and area.contains(face.inside) else face.ground
            for face in faces
        ]

    return recut(map, area, grounds, 2)
