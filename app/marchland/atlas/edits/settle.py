"""After the ground has changed: making facts and exceptions follow it."""

from collections.abc import Collection, Iterator
from dataclasses import replace

import shapely

from marchland.atlas.borders import border_arcs, borders_of
from marchland.atlas.coasts import coasts, nearest_coast
from marchland.atlas.index import provinces_beside
from marchland.atlas.model import Arrow, Barrier, Canal, Layout, Map, Point, Strait
from marchland.atlas.shapes import Place, arcs_within, ground_at, line_of, on_page, outline, pole
from marchland.board import Movement, Terrain, Unit, coast_of, location, province_of

_ON_THE_LINE = 2


def settle(before: Map, after: Map, touched: Collection[str] = ()) -> Map:
    """Drop provinces that have no ground left, and keep everything that names a place true to the picture.

    Provinces whose arcs changed are found here; `touched` names any others whose coasts may have.
    """
    present = border_arcs(after)
    after = replace(after, provinces={id: facts for id, facts in after.provinces.items() if id in present})
    changed = provinces_beside(before.arcs ^ after.arcs).union(touched)
    follow = _Follower(before, after, changed)
    after = replace(
        after,
        canals=tuple(filter(None, (follow.canal(canal) for canal in after.canals))),
        straits=tuple(dict.fromkeys(new for strait in after.straits for new in follow.straits(strait))),
        layouts={id: follow.layout(id, spots) for id, spots in after.layouts.items() if id in present},
    )
    follow = _Follower(before, after, changed)  # Its coasts are now final.
    return replace(
        after,
        arrows=tuple(filter(None, (follow.arrow(arrow) for arrow in after.arrows))),
        barriers=tuple(dict.fromkeys(new for barrier in after.barriers for new in follow.barriers(barrier))),
        setup=replace(after.setup, units=tuple(filter(None, (follow.unit(u) for u in after.setup.units)))),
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


class _Follower:
    """Gives each thing that names a place as it is after an edit, or nothing if its place is gone."""

    def __init__(self, before: Map, after: Map, changed: set[str]) -> None:
        self.before, self.after, self.changed = before, after, changed

    def _heir(self, province: str, place: Place) -> str | None:
        """The province of the same terrain that now holds a place which `province` held, else itself."""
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
        heir = self._heir(canal.province, canal_middle(canal))
        if heir and self.after.provinces[heir].terrain is Terrain.LAND:
            return Canal(heir, canal.path)
        return None

    def arrow(self, arrow: Arrow) -> Arrow | None:
        start, end = self._end(arrow.start, arrow.path[0]), self._end(arrow.end, arrow.path[-1])
        if not start or not end or province_of(start) == province_of(end):
            return None
        return replace(arrow, start=start, end=end)

    def _end(self, at: str, tip: Point) -> str | None:
        if province_of(at) not in self.changed:
            return at
        heir = self._heir(province_of(at), tip)
        return heir and coast_location(self.after, heir, tip)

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

    def unit(self, unit: Unit) -> Unit | None:
        province = province_of(unit.at)
        if province not in self.after.provinces:
            return None
        if province in self.changed and is_fleet(self.after, unit.kind):
            return unit._replace(at=self._same_coast(unit.at))
        return unit

    def layout(self, province: str, spots: Layout) -> Layout:
        """A spot that an edit leaves outside its province is placed automatically again."""
        if province not in self.changed:
            return spots

        def kept(spot: Point | None) -> Point | None:
            maps = self.before, self.after
            was, still = (spot and shapely.intersects_xy(outline(map, province), *spot) for map in maps)
            return None if was and not still else spot

        return replace(
            spots,
            name=kept(spots.name),
            unit=kept(spots.unit),
            centre=kept(spots.centre),
            coast_units=tuple((name, spot) for name, spot in spots.coast_units if kept(spot)),
        )
