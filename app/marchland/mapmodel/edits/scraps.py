"""Clearing away the scraps that a new shape leaves of the provinces under it."""

from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import pairwise

import shapely
from shapely import MultiLineString, Polygon
from shapely.geometry.base import BaseGeometry

from marchland.mapmodel.edits.painting import is_water, part_at, repaint
from marchland.mapmodel.index import index_of, provinces_beside, sorted_arcs
from marchland.mapmodel.model import OFF_PAGE, Cover, Ground, Map
from marchland.mapmodel.shapes import Place, arcs_within, line_of, polygons, shapes, unit_size
from marchland.mapmodel.topology import EditRefused

_ROUNDING = 2
# In unit widths.
_THINNEST = 0.24
_ROOM_FOR_A_UNIT = 0.9
_MARGIN = 2


def without_scraps(before: Map, after: Map, spared: Collection[str] = ()) -> Map:
    """Give each scrap that an edit has left to a neighbour, so that it keeps no link alive.

    A scrap is a piece that was cut off and is too small for a unit, or a thin strip along the new border.
    """
    old, new = shapes(before), shapes(after)
    result, arcs = after, after.arcs - before.arcs
    for ground in map(Ground, sorted(provinces_beside(arcs).difference(spared))):
        if ground in old and ground in new and new[ground].area < old[ground].area:
            lines = [line_of(arc) for arc in sorted_arcs(arcs & index_of(after.arcs).by_ground[ground])]
            for scrap, is_detached in _scraps(before, after, ground, MultiLineString(lines)):
                with suppress(EditRefused):
                    result = _given_away(result, ground, scrap, is_detached)
    return result


def give_away_part(map: Map, place: Place) -> Map:
    """Give the piece of ground at a place to a neighbour. An island stays in the picture."""
    return _given_away(map, *part_at(map, place), is_detached=True)


def _scraps(
    before: Map, after: Map, ground: Ground, lines: MultiLineString
) -> Iterator[tuple[Polygon, bool]]:
    """Each scrap, and whether it is detached. `lines` are the ground's changed arcs."""
    unit, was, now = unit_size(before), shapes(before)[ground], shapes(after)[ground]
    cut = _new_stretches(lines, was.boundary)
    if cut.is_empty:
        return
    window = cut.envelope.buffer(_MARGIN * unit, join_style="mitre")
    largest, layout = max(now.geoms, key=lambda part: part.area), after.layouts.get(ground.province)
    centre = shapely.Point(layout.centre) if layout and layout.centre else shapely.Point()

    def is_solid(piece: Polygon, whole: float) -> bool:
        if 4 * piece.area > whole or piece.intersects(centre) or piece.intersects(window.exterior):
            return True
        return not piece.buffer(-_ROOM_FOR_A_UNIT * unit / 2).is_empty

    for part in now.geoms:
        if not shapely.dwithin(part, cut, _ROUNDING):
            continue
        origin = min(was.geoms, key=part.point_on_surface().distance)
        local = part.intersection(window)
        if part.area < largest.area and not is_solid(part, origin.area):
            siblings = (other for other in now.geoms if origin.contains(other.point_on_surface()))
            if any(other.area > part.area for other in siblings):
                yield part, True
            continue
        radius = _THINNEST * unit / 2
        thick = polygons(local.buffer(-radius, join_style="mitre").buffer(radius + 1, join_style="mitre"))
        solid = [piece for piece in thick if is_solid(piece, part.area)]
        for strip in polygons(local.difference(shapely.union_all(solid))) if solid else ():
            rim = strip.buffer(_ROUNDING)
            along = rim.intersection(cut).length
            is_neck = sum(rim.intersects(piece) for piece in solid) > 1 or rim.intersects(window.exterior)
            if along > max(2 * radius, strip.length / 5) and not is_neck and strip.area > _ROUNDING * along:
                yield strip, False


def _new_stretches(lines: MultiLineString, old: BaseGeometry) -> BaseGeometry:
    """The parts of the lines that do not lie on the old ones."""
    rings = [shapely.get_coordinates(line) for line in lines.geoms]
    segments = [each for ring in rings for each in pairwise(ring)]
    if not segments:
        return lines
    pieces = shapely.linestrings(segments)
    shapely.prepare(old)
    return MultiLineString(list(pieces[~shapely.dwithin(old, shapely.centroid(pieces), _ROUNDING)]))


def _given_away(map: Map, ground: Ground, scrap: Polygon, is_detached: bool) -> Map:
    """Land goes to land and water to water. A thin strip of shore is a cape or an inlet, and stays."""
    rim, wet = scrap.buffer(_ROUNDING, join_style="mitre"), is_water(map, ground)
    shared: Counter[Ground] = Counter()
    for arc in arcs_within(map, rim.bounds):
        if ground in (arc.left, arc.right) and arc.beyond(ground) != OFF_PAGE:
            shared[arc.beyond(ground)] += round(line_of(arc).intersection(rim).length)
    alike = Counter({other: length for other, length in shared.items() if is_water(map, other) == wet})
    if not shared.total() or (not is_detached and 3 * alike.total() < shared.total()):
        return map
    heir = max(+alike or shared, key=lambda other: (bool(other.province), shared[other]))
    if not wet and is_water(map, heir):
        heir = Ground(heir.province, Cover.LAND)  # An islet.
    area = scrap if is_detached else rim
    return repaint(map, map, area, lambda old: heir if old == ground else old)
