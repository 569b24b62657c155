"""Updating the units, crossings, rules and positions that refer to a province after its shape has changed."""

import math
from collections.abc import Collection, Iterator
from dataclasses import replace

import numpy as np
import shapely

from marchland.board import Movement, SpecialCrossing, Terrain, Unit, Variant, coast_of, location, province_of
from marchland.mapmodel.borders import border_arcs, borders_of
from marchland.mapmodel.coasts import coasts, nearest_coast
from marchland.mapmodel.edits.rule_references import pair_of, provinces_renamed
from marchland.mapmodel.index import provinces_beside
from marchland.mapmodel.model import Arrow, Barrier, Canal, Layout, Map, Point, Strait
from marchland.mapmodel.shapes import (
    Place,
    arcs_within,
    ground_at,
    line_of,
    on_page,
    outline,
    pole,
    unit_size,
)

_ON_THE_LINE = 2
_UNIT, _CENTRE, _LETTER = 0.45, 0.15, 0.2
"""In unit widths: the radius of a unit and of a centre, and about the width of a letter."""
_OVERHANG = 0.1
"""How much more of a name, unit or centre an edit may leave outside its province."""


def update_references(before: Map, after: Map, touched: Collection[str] = ()) -> Map:
    """Drop provinces that have no area left, and update everything that refers to a changed one.

    Provinces whose arcs changed are found here. `touched` names any others whose coasts may have changed.
    """
    present = border_arcs(after)
    after = replace(
        after, provinces={id: properties for id, properties in after.provinces.items() if id in present}
    )
    changed = provinces_beside(before.arcs ^ after.arcs).union(touched)
    updater = _Updater(before, after, changed)
    after = replace(
        after,
        canals=tuple(filter(None, (updater.canal(canal) for canal in after.canals))),
        straits=tuple(dict.fromkeys(new for strait in after.straits for new in updater.straits(strait))),
        layouts={id: updater.layout(id, layout) for id, layout in after.layouts.items() if id in present},
    )
    updater = _Updater(before, after, changed)  # Its coasts are now final.
    return replace(
        after,
        arrows=tuple(filter(None, (updater.arrow(arrow) for arrow in after.arrows))),
        barriers=tuple(dict.fromkeys(new for barrier in after.barriers for new in updater.barriers(barrier))),
        setup=replace(
            after.setup,
            units=tuple(filter(None, (updater.unit(u) for u in after.setup.units))),
            variant=updater.variant(after.setup.variant),
        ),
    )


def coast_location(map: Map, province: str, place: Place) -> str:
    """The province, with the coast nearest to a place where it has several."""
    found = coasts(map, province)
    return location(province, nearest_coast(found, on_page(map, place)).name if found else "")


def is_fleet(map: Map, letter: str) -> bool:
    """Whether a kind of unit stands on coasts."""
    return any(kind.letter == letter and kind.moves is Movement.FLEET for kind in map.setup.kinds)


def canal_middle(canal: Canal) -> Place:
    middle = shapely.LineString(canal.path).interpolate(0.5, normalized=True)
    return middle.x, middle.y


class _Updater:
    """Each method returns its argument as it should be after an edit, or nothing if its place is gone."""

    def __init__(self, before: Map, after: Map, changed: set[str]) -> None:
        self.before, self.after, self.changed = before, after, changed

    def _successor(self, province: str, place: Place) -> str | None:
        """The province of the same terrain that took over `place` from `province`, or else `province`."""
        old, new = self.before.provinces.get(province), ground_at(self.after, place).province
        held = old and ground_at(self.before, place).province == province
        if old and held and new and self.after.provinces[new].terrain is old.terrain:
            return new
        return province if province in self.after.provinces else None

    def _same_coast(self, at: str) -> str:
        province = province_of(at)
        if at in [location(province, coast.name) for coast in coasts(self.after, province)]:
            return at
        old = [coast for coast in coasts(self.before, province) if coast.name == coast_of(at)]
        return coast_location(self.after, province, old[0].point if old else pole(self.after, province))

    def canal(self, canal: Canal) -> Canal | None:
        if canal.province not in self.changed:
            return canal
        successor = self._successor(canal.province, canal_middle(canal))
        if successor and self.after.provinces[successor].terrain is Terrain.LAND:
            return Canal(successor, canal.path)
        return None

    def arrow(self, arrow: Arrow) -> Arrow | None:
        start, end = self._end(arrow.start, arrow.path[0]), self._end(arrow.end, arrow.path[-1])
        if not start or not end or province_of(start) == province_of(end):
            return None
        return replace(arrow, start=start, end=end)

    def _end(self, at: str, tip: Point) -> str | None:
        if province_of(at) not in self.changed:
            return at
        successor = self._successor(province_of(at), tip)
        return successor and coast_location(self.after, successor, tip)

    def _pairs(self, first: str, second: str) -> Iterator[tuple[str, str]]:
        """The pairs of provinces that now lie along what was the border of these two."""
        if second in borders_of(self.after, first):
            yield first, second
        for old in borders_of(self.before, first).get(second, ()):
            for arc in arcs_within(self.after, old.bounds):
                left, right = arc.left.province, arc.right.province
                middle = line_of(arc).interpolate(0.5, normalized=True)
                is_other = left and right and left != right and {left, right} != {first, second}
                if is_other and line_of(old).distance(middle) < _ON_THE_LINE:
                    yield left, right

    def straits(self, strait: Strait) -> list[Strait]:
        if self.changed.isdisjoint((strait.first, strait.second)):
            return [strait]
        return [
            Strait(*pair)
            for pair in self._pairs(strait.first, strait.second)
            if all(self.after.provinces[id].terrain is Terrain.LAND for id in pair)
        ]

    def barriers(self, barrier: Barrier) -> list[Barrier]:
        ends = {province_of(end): end for end in (barrier.first, barrier.second)}
        if self.changed.isdisjoint(ends):
            return [barrier]
        moved = []
        for pair in self._pairs(province_of(barrier.first), province_of(barrier.second)):
            first, second = (self._same_coast(ends[id]) if coast_of(ends.get(id, id)) else id for id in pair)
            moved.append(replace(barrier, first=first, second=second))
        return moved

    def variant(self, variant: Variant) -> Variant:
        crossings = (new for crossing in variant.crossings for new in self._special_crossings(crossing))
        variant = replace(variant, crossings=tuple(dict.fromkeys(crossings)))
        gone = self.before.provinces.keys() - self.after.provinces.keys()
        return provinces_renamed(variant, lambda id: None if id in gone else id) if gone else variant

    def _special_crossings(self, crossing: SpecialCrossing) -> list[SpecialCrossing]:
        """It stays on its border or arrow, whichever provinces of the same terrains lie there."""
        ends = crossing.between
        if self.changed.isdisjoint(ends) or not all(id in self.before.provinces for id in ends):
            return [crossing]
        terrains = sorted(self.before.provinces[id].terrain for id in ends)
        pairs = [
            pair
            for pair in self._pairs(*ends)
            if pair == ends or sorted(self.after.provinces[id].terrain for id in pair) == terrains
        ]
        arrows = (self.arrow(arrow) for arrow in self.after.arrows if pair_of(arrow.start, arrow.end) == ends)
        pairs += [(arrow.start, arrow.end) for arrow in arrows if arrow]
        return [replace(crossing, between=pair_of(*pair)) for pair in pairs]

    def unit(self, unit: Unit) -> Unit | None:
        province = province_of(unit.at)
        if province not in self.after.provinces:
            return None
        if province in self.changed and is_fleet(self.after, unit.kind):
            return unit._replace(at=self._same_coast(unit.at))
        return unit

    def layout(self, province: str, layout: Layout) -> Layout:
        """A position that an edit leaves outside its province, or over its edge, is placed automatically."""
        if province not in self.changed:
            return layout
        unit = unit_size(self.before)
        was, now = outline(self.before, province), outline(self.after, province)

        def kept(point: Point | None, radius: float, length: float = 0) -> Point | None:
            """`length` is how far a name runs on each side of the point, in unit widths like `radius`."""
            if not point or was.is_empty:
                return point
            centre, turn = shapely.Point(point), math.radians(layout.name_angle)
            if not was.intersects(centre):
                # It was put beside the province, and stays while it is as near and on the same ground.
                under = ground_at(self.after, point).province in (
                    ground_at(self.before, point).province,
                    province,
                )
                return point if under and now.distance(centre) < was.distance(centre) + unit / 4 else None
            half = np.array([math.cos(turn), math.sin(turn)]) * length * unit
            cover = shapely.LineString([point - half, point + half]).buffer(radius * unit)
            lost = cover.intersection(was).area - cover.intersection(now).area
            return point if now.intersects(centre) and lost < _OVERHANG * cover.area else None

        word = max(map(len, self.after.provinces[province].name.split()), default=0)
        return replace(
            layout,
            name=kept(layout.name, _LETTER, _LETTER * word / 2),
            unit=kept(layout.unit, _UNIT),
            centre=kept(layout.centre, _CENTRE),
            coast_units=tuple((name, point) for name, point in layout.coast_units if kept(point, _UNIT)),
        )
