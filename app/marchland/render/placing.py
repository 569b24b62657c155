"""Where each province's unit, centre and name go: as its Layout says, and otherwise automatically."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple, TypeVar

import numpy as np
import shapely
from PySide6.QtCore import QPointF, QRectF
from shapely import MultiPolygon

from marchland.atlas.borders import borders_of
from marchland.atlas.coasts import Coast, Shores
from marchland.atlas.index import CACHED_PARTS, Arcs, index_of
from marchland.atlas.model import Arrow, Ground, Layout, Map, Point
from marchland.atlas.shapes import Place, enclosed, on_grid, outline_arcs, unit_size
from marchland.board import Terrain, province_of
from marchland.render.arranging import CENTRE_REACH, UNIT_REACH, Arranger, clears, place_of, reach
from marchland.render.curves import smooth
from marchland.render.extents import bounds_around, provinces_within
from marchland.render.frame import frame_width
from marchland.render.ink import padded
from marchland.render.lettering import Face, Label
from marchland.render.room import Numbers, Patch, Room, distances
from marchland.render.wording import Wording

_TAG_SIZE, _TAG_SETBACK = 0.46, 0.42
_ASIDE = np.array([(1.1 * math.cos(a), 0.9 * math.sin(a)) for a in np.radians(np.arange(-45, 315, 45))])
_ECHO_ROOM = 8
"""In square units' widths."""
_NO_LAYOUT = Layout()
_Known = TypeVar("_Known")


@dataclass(frozen=True)
class Spots:
    unit: Place
    aside: Place
    """Where a dislodged unit waits."""
    centre: Place | None
    name: Label
    """`name.at` is its middle, and `name.frame` the path around it."""
    fleets: Mapping[str, Place]
    """Where a fleet stands on each named coast."""
    tags: tuple[Label, ...] = ()
    """The names of those coasts."""
    astray: bool = False
    """The name may lie over a shore or a border."""
    echoes: tuple[Label, ...] = ()
    """The name again, in the part that lies beyond a wrapping page's seam."""

    def boxes(self, unit: float) -> list[QRectF]:
        """What all of these may cover."""
        points = [self.unit, self.aside, *self.fleets.values(), *filter(None, [self.centre])]
        labels = [label.frame.controlPointRect() for label in (self.name, *self.tags, *self.echoes)]
        return [*(Patch(at, (unit, unit)).box for at in points), *(padded(box, unit / 2) for box in labels)]


@dataclass(frozen=True, slots=True)
class _Site:
    """A province's shape, as the arcs that the caches know it by."""

    id: str
    outline: Arcs
    own: Arcs | None

    def shapes(self) -> list[MultiPolygon]:
        """Its own terrain, then its whole outline where that takes in more."""
        whole = [] if self.own == self.outline else [enclosed(self.outline, self.id)]
        return [enclosed(self.own, Ground(self.id)), *whole] if self.own else whole


_Berths = tuple[tuple[str, Place, Label], ...]
"""Each named coast, the place of its fleet, and its tag."""


class _Brief(NamedTuple):
    """All that a province's spots depend on."""

    site: _Site
    wording: Wording
    layout: Layout
    has_centre: bool
    coasts: tuple[Coast, ...]
    lines: tuple[tuple[Point, ...], ...]
    """Canals and arrows, which a name keeps off."""
    neighbours: tuple[Patch, ...]
    seam: int | None
    """The east edge of a page that wraps."""


@lru_cache(maxsize=CACHED_PARTS)
def _course(path: tuple[Point, ...]) -> tuple[Point, ...]:
    return path if len(path) == 2 else tuple(on_grid(point) for point in [*smooth(path).tolist(), path[-1]])


def provinces_under(map: Map, arrow: Arrow) -> set[str]:
    """Those at its ends, and the seas that it may pass over. Land that it passes has no room to spare."""
    xs, ys = zip(*_course(arrow.path), strict=True)
    box = QRectF(min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys))
    seas = (id for id in provinces_within(map, box) if map.provinces[id].terrain is Terrain.SEA)
    return {province_of(arrow.start), province_of(arrow.end), *seas}


class Placer:
    """Places the provinces of one map, each when it is first asked for.

    Things hang over the borders of small provinces, so it goes in three rounds, each of which keeps off
    what the last one gave the neighbours: `fixtures`, then a `draft` of everything, then the name again.
    """

    def __init__(self, map: Map, unit: float, names: Mapping[str, str]) -> None:
        self._map, self._unit, self._names = map, unit, names
        self._shores, self._by_ground = Shores(map), index_of(map.arcs).by_ground
        self._lines: dict[str, tuple[tuple[Point, ...], ...]] = {}
        crossing = [(canal.province, canal.path) for canal in map.canals]
        crossing += [(id, _course(arrow.path)) for arrow in map.arrows for id in provinces_under(map, arrow)]
        for id, path in crossing:
            self._lines[id] = (*self._lines.get(id, ()), path)
        self._fixtures: dict[str, list[Patch]] = {}
        self._drafts: dict[str, Spots] = {}
        self._spots: dict[str, Spots] = {}

    def fixtures(self, id: str) -> list[Patch]:
        """What the author has placed, and the fleets on named coasts."""
        if id not in self._fixtures:
            layout, unit = self._map.layouts.get(id, _NO_LAYOUT), self._unit
            berths = _berths(self._site(id), self._coasts(id), layout, unit)
            stands = [*filter(None, [layout.unit]), *(fleet for _, fleet, _ in berths)]
            centre = layout.centre if self._map.provinces[id].supply_centre else None
            self._fixtures[id] = _patches(stands, centre, unit)
        return self._fixtures[id]

    def rough(self, id: str) -> tuple[Place, Place]:
        """The unit's place and the centre's, found cheaply, for when each is only a few pixels wide."""
        layout = self._map.layouts.get(id, _NO_LAYOUT)
        x, y = _middle(self._site(id))
        return layout.unit or (x, y), layout.centre or (x, y + 0.7 * self._unit)

    def draft(self, id: str) -> Spots:
        """Final but for the name."""
        if id not in self._drafts:
            self._drafts[id] = _spots(self._brief(id))
        return self._drafts[id]

    def spots(self, id: str) -> Spots:
        if id not in self._spots:
            spots, others = self.draft(id), self._tokens_around(id)
            frame = spots.name.frame
            if any(frame.intersects(patch.box) for patch in others):
                brief = self._brief(id)
                settled = replace(
                    brief.layout, unit=on_grid(spots.unit), centre=spots.centre and on_grid(spots.centre)
                )
                again = _spots(brief._replace(neighbours=(*brief.neighbours, *others)), settled)
                spots = replace(spots, name=again.name, astray=again.astray)
            self._spots[id] = spots
        return self._spots[id]

    def tokens(self, id: str) -> list[Patch]:
        """Its unit's place and its centre, which its neighbours' names keep off."""
        draft = self.draft(id)
        return _patches([draft.unit], draft.centre, self._unit) if self._is_passable(id) else []

    def inherit_drafts(self, other: "Placer", but: set[str]) -> None:
        """Take what was worked out for a map that differs only in some provinces."""
        self._fixtures.update(_without(other._fixtures, but))
        self._drafts.update(_without(other._drafts, but))

    def inherit_spots(self, other: "Placer", but: set[str]) -> None:
        self._spots.update(_without(other._spots, but))

    def _tokens_around(self, id: str) -> list[Patch]:
        return [patch for other in borders_of(self._map, id) for patch in self.tokens(other)]

    def _coasts(self, id: str) -> tuple[Coast, ...]:
        """A game without units has no use for the names of coasts."""
        return self._shores.coasts(id) if self._map.setup.kinds else ()

    def _is_passable(self, id: str) -> bool:
        return self._map.provinces[id].terrain is not Terrain.IMPASSABLE

    def _brief(self, id: str) -> _Brief:
        province = self._map.provinces[id]
        return _Brief(
            self._site(id),
            Wording(self._names.get(id, province.name).strip() or id, id, province.terrain, self._unit),
            self._map.layouts.get(id, _NO_LAYOUT),
            province.supply_centre,
            self._coasts(id),
            self._lines.get(id, ()),
            (
                *(patch for other in borders_of(self._map, id) for patch in self.fixtures(other)),
                *self._frame_by(id),
            ),
            self._map.wrap_width or None,
        )

    def _frame_by(self, id: str) -> list[Patch]:
        """The edges of the page that a province lies on."""
        (width, height), (x0, y0, x1, y1) = self._map.size, bounds_around(outline_arcs(self._map, id))
        inset = frame_width(self._map, self._unit)
        sides = [Patch((x, height / 2), (inset, height)) for x in (0, width) if x in (x0, x1)]
        return [*sides, *(Patch((width / 2, y), (width, inset)) for y in (0, height) if y in (y0, y1))]

    def _site(self, id: str) -> _Site:
        return _Site(id, outline_arcs(self._map, id), self._by_ground.get(Ground(id)))


def _without(known: dict[str, _Known], ids: set[str]) -> dict[str, _Known]:
    rest = known.copy()
    for id in ids:
        rest.pop(id, None)
    return rest


_recent: list[tuple[Map, Mapping[str, str], Placer]] = []


def placer_of(map: Map, names: Mapping[str, str]) -> Placer:
    """Each order makes a new drawing of the same map, which keeps the placer that it had."""
    placer = next((p for m, n, p in _recent if m is map and n == names), None)
    if placer is None:
        placer = Placer(map, unit_size(map), names)
        _recent[:] = [(map, names, placer), *_recent[:1]]
    return placer


@lru_cache(maxsize=CACHED_PARTS)
def _middle(site: _Site) -> Place:
    point = site.shapes()[0].point_on_surface()
    return point.x, point.y


def _patches(stands: list[Place], centre: Place | None, unit: float) -> list[Patch]:
    patches = [Patch(stand, reach(UNIT_REACH, unit)) for stand in stands]
    return [*patches, Patch(centre, reach(CENTRE_REACH, unit))] if centre else patches


@lru_cache(maxsize=CACHED_PARTS)
def _spots(brief: _Brief, settled: Layout | None = None) -> Spots:
    site, wording, layout, has_centre, coasts, lines, neighbours, _ = brief
    unit, berths = wording.unit, _berths(site, coasts, layout, wording.unit)
    layout = settled or layout
    tags = tuple(tag for _, _, tag in berths)
    taken = (*map(_patch_of, tags), *_patches([], layout.centre if has_centre else None, unit), *neighbours)
    # A province holds one unit at a time, so its fleets are in the way of its name but not of its army.
    fleets = _patches([fleet for _, fleet, _ in berths], None, unit)
    rooms = [Room(shape, unit, (*taken, *fleets), lines) for shape in site.shapes()]
    shore = shapely.get_coordinates(coasts[0].lines.segmentize(unit / 2)) if len(coasts) == 1 else None
    found = Arranger(rooms, wording, layout, has_centre, taken, fleets, shore).arrange()
    return Spots(
        found.unit,
        _aside(found.unit, found.name, found.centre, rooms[0], unit),
        found.centre,
        found.name,
        {coast: fleet for coast, fleet, _ in berths},
        tags,
        astray=not rooms[0].path.contains(found.name.frame),
        echoes=_echoes(brief, found.name, taken),
    )


def _echoes(brief: _Brief, name: Label, taken: tuple[Patch, ...]) -> tuple[Label, ...]:
    """On paper the two sides of the seam are a page apart, so each is named if it has the room."""
    x0, _, x1, _ = bounds_around(brief.site.outline)
    if (x0, x1) != (0, brief.seam):
        return ()
    unit, shape = brief.wording.unit, brief.site.shapes()[0]
    near, far = (x0, x1) if name.at[0] < x1 / 2 else (x1, x0)
    beyond = [part for part in shape.geoms if far in part.bounds[::2] and near not in part.bounds[::2]]
    if not any(part.area > _ECHO_ROOM * unit**2 for part in beyond):
        return ()
    room = Room(MultiPolygon(beyond), unit, taken, brief.lines)
    echo = Arranger([room], brief.wording, _NO_LAYOUT, False, taken, (), None).arrange().name
    return (echo,) if room.path.contains(echo.frame) else ()


def _patch_of(label: Label) -> Patch:
    width, height = label.extent
    return Patch(label.at, (width / 2 + label.size / 4, height / 2 + label.size / 12))


def _aside(stand: Place, name: Label, centre: Place | None, room: Room, unit: float) -> Place:
    """Beside the unit's place: off the name and the centre, and inside the province, as far as can be."""
    places, half = stand + _ASIDE * unit, reach(UNIT_REACH, unit)
    costs = 2.0 * ~clears(name, np.array(name.at), places, half)
    costs += np.array([not room.path.contains(QPointF(x, y)) for x, y in places.tolist()])
    if centre:
        costs += 1.5 * ~Patch(centre, reach(CENTRE_REACH, unit)).clears(places, half)
    return place_of(places[np.argmin(costs)])


@lru_cache(maxsize=CACHED_PARTS)
def _berths(site: _Site, coasts: tuple[Coast, ...], layout: Layout, unit: float) -> _Berths:
    """A fleet stands just inside the middle of its coast, with the coast's tag beside it."""
    if len(coasts) < 2:
        return ()
    places, depths = Room(site.shapes()[0], unit).cells
    points, given = shapely.points(places), dict(layout.coast_units)
    away = [np.asarray(shapely.distance(points, coast.lines.simplify(unit / 8))) for coast in coasts]
    taken = [Patch(layout.centre, reach(CENTRE_REACH, unit))] if layout.centre else []
    if layout.name:
        taken.append(Patch(layout.name, (unit, unit / 3)))

    def best(costs: Numbers, half: tuple[float, float], footing: float) -> Place:
        costs = costs + 4 * np.maximum(0, footing - depths)
        for patch in taken:
            costs += 20 * unit * ~patch.clears(places, half)
        return place_of(places[np.argmin(costs)])

    berths = []
    for coast, offshore in zip(coasts, away, strict=True):
        costs = (
            0.4 * distances(places, coast.point)
            + 2 * offshore
            - np.minimum(_nearest_other(away, offshore), 2 * unit)
        )
        fleet = given.get(coast.name) or best(costs, reach(UNIT_REACH, unit), 0.22 * unit)
        taken.append(Patch(fleet, reach(UNIT_REACH, unit)))
        tag = Label((coast.name,), _TAG_SIZE * unit, Face.BOLD)
        wading = np.maximum(0, _TAG_SETBACK * unit - offshore)
        costs = distances(places, fleet) + 1.5 * offshore + 6 * wading
        tag = replace(tag, at=best(costs, _patch_of(tag).reach, 0.25 * unit))
        taken.append(_patch_of(tag))
        berths.append((coast.name, fleet, tag))
    return tuple(berths)


def _nearest_other(away: list[Numbers], own: Numbers) -> Numbers:
    nearest: Numbers = np.min([other for other in away if other is not own], axis=0)
    return nearest
