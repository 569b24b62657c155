"""Finding the parts of the map that need repainting after a change."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import reduce
from itertools import pairwise

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPolygonF

from marchland.mapmodel.borders import borders_of
from marchland.mapmodel.index import NO_ARCS, index_of, provinces_beside
from marchland.mapmodel.model import Cover, Ground, Map, Point
from marchland.mapmodel.shapes import outline_arcs
from marchland.render.drawing import Drawing
from marchland.render.landscape import GLYPH_REACH
from marchland.render.placement.placer import Placer, provinces_under
from marchland.render.primitives import padded, rect_of
from marchland.render.terrain import REACH, bounds_around, closed_waters, provinces_within

_MOST_PROVINCES = 200
"""Beyond this many it is quicker to draw what is in view again than to work out what moved."""


def changed_region(old: Drawing, new: Drawing) -> list[QRectF] | None:
    """The rectangles in which `paint_base_map` differs between two drawings, or None for all.

    They also cover the old and new positions of any unit that moved.
    """
    a, b = old.map, new.map
    if old.style is not new.style or (a.size, a.wraps, old.artwork) != (b.size, b.wraps, new.artwork):
        return None
    if a.look.hide_arrows != b.look.hide_arrows:
        return None
    if (bool(a.setup.kinds), bool(old.scene.fog)) != (bool(b.setup.kinds), bool(new.scene.fog)):
        return None
    arcs = a.arcs ^ b.arcs if a.arcs is not b.arcs else frozenset()
    facts = _differing(a.provinces, b.provinces)
    recoloured = (
        _differing(old.scene.owners, new.scene.owners)
        | (old.scene.faded ^ new.scene.faded)
        | (old.scene.fog ^ new.scene.fog)
    )
    recoloured |= _differing(old.shading, new.shading)
    new_terrain = {id for id in facts if _terrain(a, id) != _terrain(b, id)}
    recoloured |= new_terrain
    changed = facts | recoloured
    touched = provinces_beside(arcs) | facts | _crossed(a, b)
    touched |= _differing(a.layouts, b.layouts) | _differing(old.scene.names, new.scene.names)
    decorated = new.decorations.differences(old.decorations)
    touched |= {id for box in decorated for id in provinces_within(b, box)}
    if len(touched | changed) > _MOST_PROVINCES:
        return None

    # Ground that changed hands is ringed by the arcs that changed.
    around = [arcs, *(outline_arcs(map, id) for id in sorted(recoloured) for map in (a, b))]
    # Whether the water in a land province is washed with its tint depends on its meeting a sea.
    waters = {side.province for arc in arcs for side in (arc.left, arc.right) if side.cover is Cover.WATER}
    waters.update(*(borders_of(b, id) for id in new_terrain if new.has(id)))
    around += [
        index_of(b.arcs).by_ground.get(Ground(id, Cover.WATER), NO_ARCS) for id in sorted(waters) if id
    ]
    boxes = [padded(rect_of(bounds_around(ring)), REACH * new.unit) for ring in dict.fromkeys(around) if ring]
    if arcs or new_terrain:
        boxes += [rect_of(water.bounds) for water in closed_waters(a) ^ closed_waters(b)]
    instances = [
        {(instance.figure, instance.at): instance for instance in side.crossing_items} for side in (old, new)
    ]
    boxes += [(instances[0] | instances[1])[key].bounds for key in instances[0].keys() ^ instances[1].keys()]
    boxes += _moved(old, new, touched, changed, touched if a.wraps else new_terrain)
    if old.decorations.landscapes or new.decorations.landscapes:
        # Peaks and trees come and go around whatever moved.
        return _both_sides([padded(box, (GLYPH_REACH + 0.3) * new.unit) for box in (*boxes, *decorated)], b)
    return _both_sides([*boxes, *decorated], b)


def swept_region(old: Map, new: Map, unit: float) -> list[QRectF]:
    """Rectangles around the stretches of border that lie differently on two maps."""
    strokes: dict[tuple[Ground, Ground], set[tuple[Point, Point]]] = defaultdict(set)
    for arc in old.arcs ^ new.arcs:
        strokes[arc.left, arc.right] ^= set(pairwise((x, y) for x, y in arc.points.tolist()))
    ends = (
        QPolygonF([QPointF(*end) for pair in moved for end in pair]) for moved in strokes.values() if moved
    )
    return _both_sides([padded(points.boundingRect(), REACH * unit) for points in ends], new)


def _both_sides(boxes: list[QRectF], map: Map) -> list[QRectF]:
    """On a wrapping map, add a copy at the other edge of each box that hangs over one."""
    shifted = (box.translated(x, 0) for box in boxes for x in map.shifts[1:])
    return [*boxes, *(box for box in shifted if box.intersects(QRectF(0, 0, *map.size)))]


def _differing(old: Mapping[str, object], new: Mapping[str, object]) -> set[str]:
    if old is new:
        return set()
    changed = {id for id, value in new.items() if (was := old.get(id)) is not value and was != value}
    return changed | (old.keys() - new.keys())


def _terrain(map: Map, id: str) -> object:
    return map.provinces[id].terrain if id in map.provinces else None


def _crossed(a: Map, b: Map) -> set[str]:
    """The provinces whose canals, straits or arrows differ."""
    return {
        *(canal.province for canal in {*a.canals} ^ {*b.canals}),
        *(id for strait in {*a.straits} ^ {*b.straits} for id in (strait.first, strait.second)),
        *(id for arrow in {*a.arrows} - {*b.arrows} for id in provinces_under(a, arrow)),
        *(id for arrow in {*b.arrows} - {*a.arrows} for id in provinces_under(b, arrow)),
    }


def _moved(
    old: Drawing, new: Drawing, touched: set[str], changed: set[str], new_shores: set[str]
) -> Iterator[QRectF]:
    """Boxes around the names, units and centres that moved.

    `new_shores` are provinces that may change their neighbours' coasts, whose fleets may push names aside.
    The new drawing inherits the positions that cannot have moved.
    """

    def with_neighbours(ids: set[str]) -> set[str]:
        return ids.union(*(borders_of(side.map, id) for side in (old, new) for id in ids if side.has(id)))

    def shifted(places: Callable[[Placer, str], object]) -> set[str]:
        kept = (id for id in near if old.has(id) and new.has(id))
        return {id for id in kept if places(old.placer, id) != places(new.placer, id)}

    near = touched | with_neighbours(new_shores)
    near |= with_neighbours(shifted(Placer.fixed_obstacles))
    new.placer.inherit_drafts(old.placer, near)
    near |= with_neighbours(shifted(Placer.unit_and_centre))
    new.placer.inherit_positions(old.placer, near)
    for id in sorted(touched | changed):
        rough = [side.placer.approximate(id) for side in (old, new) if side.has(id)]
        if id in changed or len(set(rough)) > 1 or len(rough) < 2:
            yield from (padded(QRectF(x, y, 1, 1), new.unit) for places in rough for x, y in places)
    for id in sorted(near | changed):
        positions = [side.positions(id) for side in (old, new) if side.has(id)]
        if id in changed or len(positions) < 2 or positions[0] != positions[1]:
            yield from (reduce(QRectF.united, found.boxes(new.unit)) for found in positions)
