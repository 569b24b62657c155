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

from marchland.board import Terrain, province_of
from marchland.mapmodel.borders import borders_of
from marchland.mapmodel.coasts import Coast, CoastFinder
from marchland.mapmodel.decorations import Face
from marchland.mapmodel.index import CACHED_PARTS, Arcs, cached_for_map, index_of
from marchland.mapmodel.model import Arrow, Ground, Layout, Map, Point
from marchland.mapmodel.shapes import Place, enclosed, on_grid, outline_arcs, unit_size
from marchland.render.curves import smooth
from marchland.render.decorations import decorations_of
from marchland.render.placement.fitting import CENTRE_REACH, UNIT_REACH, Arranger, clears, place_of, reach
from marchland.render.placement.grid import CellGrid, Numbers, Obstacle, Swath, distances
from marchland.render.placement.name_forms import NameForms
from marchland.render.primitives import padded
from marchland.render.stubs import stub_paths
from marchland.render.style import style_of
from marchland.render.terrain import bounds_around, frame_width, provinces_within
from marchland.render.text import Label

_TAG_SIZE, _TAG_SETBACK = 0.46, 0.42
_DISLODGED_OFFSETS = np.array(
    [(1.1 * math.cos(a), 0.9 * math.sin(a)) for a in np.radians(np.arange(-45, 315, 45))]
)
_REPEAT_AREA = 8
"""In square units' widths."""
_NO_LAYOUT = Layout()
_Known = TypeVar("_Known")


@dataclass(frozen=True)
class Positions:
    unit: Place
    dislodged: Place
    """Where a dislodged unit waits."""
    centre: Place | None
    name: Label
    """`name.at` is its middle, and `name.frame` the path around it."""
    fleets: Mapping[str, Place]
    """Where a fleet stands on each named coast."""
    tags: tuple[Label, ...] = ()
    """The names of those coasts."""
    overflows: bool = False
    """The name may lie over a shore, a border or a river."""
    repeated_names: tuple[Label, ...] = ()
    """The name again, in the part that lies beyond a wrapping page's seam."""

    def boxes(self, unit: float) -> list[QRectF]:
        """What all of these may cover."""
        points = [self.unit, self.dislodged, *self.fleets.values(), *filter(None, [self.centre])]
        labels = [label.frame.controlPointRect() for label in (self.name, *self.tags, *self.repeated_names)]
        return [
            *(Obstacle(at, (unit, unit)).box for at in points),
            *(padded(box, unit / 2) for box in labels),
        ]


@dataclass(frozen=True, slots=True)
class _Outline:
    """A province's shape, given by its arcs so that it can be a cache key."""

    id: str
    outline: Arcs
    own: Arcs | None

    def shapes(self) -> list[MultiPolygon]:
        """Its own terrain, and then its whole outline if that is larger."""
        whole = [] if self.own == self.outline else [enclosed(self.outline, self.id)]
        return [enclosed(self.own, Ground(self.id)), *whole] if self.own else whole


_CoastPositions = tuple[tuple[str, Place, Label], ...]
"""Each named coast, the place of its fleet, and its tag."""


class _Inputs(NamedTuple):
    """Everything that a province's positions depend on."""

    province_outline: _Outline
    name_forms: NameForms
    layout: Layout
    has_centre: bool
    coasts: tuple[Coast, ...]
    lines: tuple[tuple[Point, ...], ...]
    """Canals and arrows, which a name keeps off."""
    neighbours: tuple[Obstacle, ...]
    seam: int | None
    """The east edge of a page that wraps."""
    swaths: tuple[Swath, ...]
    """Landscape and free text, which a name keeps off if it has the room."""


@lru_cache(maxsize=CACHED_PARTS)
def _arrow_points(path: tuple[Point, ...]) -> tuple[Point, ...]:
    return path if len(path) == 2 else tuple(on_grid(point) for point in [*smooth(path).tolist(), path[-1]])


def provinces_under(map: Map, arrow: Arrow) -> set[str]:
    """The provinces whose names avoid an arrow: those at its ends, and the seas on its way."""
    xs, ys = zip(*_arrow_points(arrow.path), strict=True)
    box = QRectF(min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys))
    seas = (id for id in provinces_within(map, box) if map.provinces[id].terrain is Terrain.SEA)
    return {province_of(arrow.start), province_of(arrow.end), *seas}


class Placer:
    """Places each province's name, unit and centre when they are first asked for.

    These hang over the borders of small provinces, so there are three rounds, each of which avoids what the
    round before gave the neighbours: `fixed_obstacles`, a `draft` of everything, and the name again.
    """

    def __init__(self, map: Map, unit: float, names: Mapping[str, str]) -> None:
        self._map, self._unit, self._names = map, unit, names
        self._coast_finder, self._by_ground = CoastFinder(map), index_of(map.arcs).by_ground
        self._style, self._decorations = style_of(map), decorations_of(map)
        self._lines: dict[str, tuple[tuple[Point, ...], ...]] = {}
        crossing = [(canal.province, canal.path) for canal in map.canals]
        crossing += [
            (id, path)
            for arrow in map.drawn_arrows
            for path in (stub_paths(arrow, unit) if arrow.stubs else [_arrow_points(arrow.path)])
            for id in provinces_under(map, arrow)
        ]
        for id, path in crossing:
            self._lines[id] = (*self._lines.get(id, ()), path)
        self._fixed_obstacles: dict[str, list[Obstacle]] = {}
        self._drafts: dict[str, Positions] = {}
        self._positions: dict[str, Positions] = {}

    def fixed_obstacles(self, id: str) -> list[Obstacle]:
        """What the author has placed, and the fleets on named coasts."""
        if id not in self._fixed_obstacles:
            layout, unit = self._map.layouts.get(id, _NO_LAYOUT), self._unit
            coast_positions = _coast_positions(self._outline(id), self._coasts(id), layout, unit)
            stands = [*filter(None, [layout.unit]), *(fleet for _, fleet, _ in coast_positions)]
            centre = layout.centre if self._map.provinces[id].supply_centre else None
            self._fixed_obstacles[id] = _obstacles(stands, centre, unit)
        return self._fixed_obstacles[id]

    def approximate(self, id: str) -> tuple[Place, Place]:
        """The unit's place and the centre's, found cheaply, for when each is only a few pixels wide."""
        layout = self._map.layouts.get(id, _NO_LAYOUT)
        x, y = _middle(self._outline(id))
        return layout.unit or (x, y), layout.centre or (x, y + 0.7 * self._unit)

    def draft(self, id: str) -> Positions:
        """The positions, of which only the name's may still change."""
        if id not in self._drafts:
            self._drafts[id] = _place(self._inputs(id))
        return self._drafts[id]

    def positions(self, id: str) -> Positions:
        if id not in self._positions:
            positions, others = self.draft(id), self._neighbours_obstacles(id)
            frame = positions.name.frame
            if any(frame.intersects(obstacle.box) for obstacle in others):
                inputs = self._inputs(id)
                settled = replace(
                    inputs.layout,
                    unit=on_grid(positions.unit),
                    centre=positions.centre and on_grid(positions.centre),
                )
                again = _place(inputs._replace(neighbours=(*inputs.neighbours, *others)), settled)
                positions = replace(positions, name=again.name, overflows=again.overflows)
            self._positions[id] = positions
        return self._positions[id]

    def unit_and_centre(self, id: str) -> list[Obstacle]:
        """The boxes of a province's unit and centre, which its neighbours' names avoid."""
        draft = self.draft(id)
        return _obstacles([draft.unit], draft.centre, self._unit) if self._is_passable(id) else []

    def inherit_drafts(self, other: "Placer", but: set[str]) -> None:
        """Reuse what was placed for a map that differs only in the provinces `but`."""
        self._fixed_obstacles.update(_without(other._fixed_obstacles, but))
        self._drafts.update(_without(other._drafts, but))

    def inherit_positions(self, other: "Placer", but: set[str]) -> None:
        self._positions.update(_without(other._positions, but))

    def _neighbours_obstacles(self, id: str) -> list[Obstacle]:
        return [obstacle for other in borders_of(self._map, id) for obstacle in self.unit_and_centre(other)]

    def _coasts(self, id: str) -> tuple[Coast, ...]:
        """The coasts to label. A game without units needs none."""
        return self._coast_finder.coasts(id) if self._map.setup.kinds else ()

    def _is_passable(self, id: str) -> bool:
        return self._map.provinces[id].terrain is not Terrain.IMPASSABLE

    def _inputs(self, id: str) -> _Inputs:
        province, style = self._map.provinces[id], self._style
        name = self._names.get(id, province.name).strip() or id
        bounds = bounds_around(outline_arcs(self._map, id))
        fixed = (obstacle for other in borders_of(self._map, id) for obstacle in self.fixed_obstacles(other))
        return _Inputs(
            self._outline(id),
            NameForms(name, id, province.terrain, self._unit, style.labels, style.font, style.name_size),
            self._map.layouts.get(id, _NO_LAYOUT),
            province.supply_centre,
            self._coasts(id),
            self._lines.get(id, ()),
            (*fixed, *self._frame_by(id), *self._decorations.obstacles(bounds)),
            self._map.wrap_width or None,
            self._decorations.swaths(id, bounds),
        )

    def _frame_by(self, id: str) -> list[Obstacle]:
        """The edges of the page that a province lies on."""
        (width, height), (x0, y0, x1, y1) = self._map.size, bounds_around(outline_arcs(self._map, id))
        inset = frame_width(self._map, self._unit)
        sides = [Obstacle((x, height / 2), (inset, height)) for x in (0, width) if x in (x0, x1)]
        return [*sides, *(Obstacle((width / 2, y), (width, inset)) for y in (0, height) if y in (y0, y1))]

    def _outline(self, id: str) -> _Outline:
        return _Outline(id, outline_arcs(self._map, id), self._by_ground.get(Ground(id)))


def _without(known: dict[str, _Known], ids: set[str]) -> dict[str, _Known]:
    rest = known.copy()
    for id in ids:
        rest.pop(id, None)
    return rest


@cached_for_map
def placer_of(map: Map, names: Mapping[str, str]) -> Placer:
    """The placer for a map. Each order makes a new drawing of the same map, which reuses it."""
    return Placer(map, unit_size(map), names)


@lru_cache(maxsize=CACHED_PARTS)
def _middle(province_outline: _Outline) -> Place:
    point = province_outline.shapes()[0].point_on_surface()
    return point.x, point.y


def _obstacles(stands: list[Place], centre: Place | None, unit: float) -> list[Obstacle]:
    patches = [Obstacle(stand, reach(UNIT_REACH, unit)) for stand in stands]
    return [*patches, Obstacle(centre, reach(CENTRE_REACH, unit))] if centre else patches


@lru_cache(maxsize=CACHED_PARTS)
def _place(inputs: _Inputs, settled: Layout | None = None) -> Positions:
    province_outline, name_forms, layout, has_centre, coasts, lines, neighbours, _, swaths = inputs
    unit = name_forms.unit
    coast_positions = _coast_positions(province_outline, coasts, layout, unit)
    layout = settled or layout
    tags = tuple(tag for _, _, tag in coast_positions)
    taken = (
        *map(_obstacle_of, tags),
        *_obstacles([], layout.centre if has_centre else None, unit),
        *neighbours,
    )
    # A province holds one unit at a time, so its fleets are in the way of its name but not of its army.
    fleets = _obstacles([fleet for _, fleet, _ in coast_positions], None, unit)
    grids = [CellGrid(shape, unit, (*taken, *fleets), lines) for shape in province_outline.shapes()]
    shore = shapely.get_coordinates(coasts[0].lines.segmentize(unit / 2)) if len(coasts) == 1 else None
    arranger = Arranger(grids, name_forms, layout, has_centre, taken, fleets, shore)
    open_land = (
        CellGrid(province_outline.shapes()[0], unit, (*taken, *fleets), lines, swaths) if swaths else None
    )
    # A name is not tilted for the sake of scenery: that gives way instead.
    clear = open_land and arranger.arrange_within(open_land, tilts=False)
    found = clear or arranger.arrange()
    if open_land and not clear and found.name.angle:
        clear = arranger.arrange_within(open_land, tilts=True)
        found = clear or found
    return Positions(
        found.unit,
        _dislodged_position(found.unit, found.name, found.centre, grids[0], unit),
        found.centre,
        found.name,
        {coast: fleet for coast, fleet, _ in coast_positions},
        tags,
        overflows=bool(swaths and not clear) or not grids[0].path.contains(found.name.frame),
        repeated_names=_repeated_names(inputs, found.name, taken),
    )


def _repeated_names(inputs: _Inputs, name: Label, taken: tuple[Obstacle, ...]) -> tuple[Label, ...]:
    """A province that crosses the seam is named on both sides of the page, if it has the room."""
    x0, _, x1, _ = bounds_around(inputs.province_outline.outline)
    if (x0, x1) != (0, inputs.seam):
        return ()
    unit, shape = inputs.name_forms.unit, inputs.province_outline.shapes()[0]
    near, far = (x0, x1) if name.at[0] < x1 / 2 else (x1, x0)
    beyond = [part for part in shape.geoms if far in part.bounds[::2] and near not in part.bounds[::2]]
    if not any(part.area > _REPEAT_AREA * unit**2 for part in beyond):
        return ()
    grid = CellGrid(MultiPolygon(beyond), unit, taken, inputs.lines)
    repeated = Arranger([grid], inputs.name_forms, _NO_LAYOUT, False, taken, (), None).arrange().name
    return (repeated,) if grid.path.contains(repeated.frame) else ()


def _obstacle_of(label: Label) -> Obstacle:
    width, height = label.extent
    return Obstacle(label.at, (width / 2 + label.size / 4, height / 2 + label.size / 12))


def _dislodged_position(
    stand: Place, name: Label, centre: Place | None, grid: CellGrid, unit: float
) -> Place:
    """A position beside the unit's, if possible inside the province and clear of its name."""
    places, half = stand + _DISLODGED_OFFSETS * unit, reach(UNIT_REACH, unit)
    costs = 2.0 * ~clears(name, np.array(name.at), places, half)
    costs += np.array([not grid.path.contains(QPointF(x, y)) for x, y in places.tolist()])
    if centre:
        costs += 1.5 * ~Obstacle(centre, reach(CENTRE_REACH, unit)).clears(places, half)
    return place_of(places[np.argmin(costs)])


@lru_cache(maxsize=CACHED_PARTS)
def _coast_positions(
    province_outline: _Outline, coasts: tuple[Coast, ...], layout: Layout, unit: float
) -> _CoastPositions:
    """A fleet stands just inside the middle of its coast, with the coast's tag beside it."""
    if len(coasts) < 2:
        return ()
    places, depths = CellGrid(province_outline.shapes()[0], unit).cells
    points, given = shapely.points(places), dict(layout.coast_units)
    away = [np.asarray(shapely.distance(points, coast.lines.simplify(unit / 8))) for coast in coasts]
    taken = [Obstacle(layout.centre, reach(CENTRE_REACH, unit))] if layout.centre else []
    if layout.name:
        taken.append(Obstacle(layout.name, (unit, unit / 3)))

    def best(costs: Numbers, half: tuple[float, float], depth: float) -> Place:
        costs = costs + 4 * np.maximum(0, depth - depths)
        for obstacle in taken:
            costs += 20 * unit * ~obstacle.clears(places, half)
        return place_of(places[np.argmin(costs)])

    coast_positions = []
    for coast, offshore in zip(coasts, away, strict=True):
        costs = (
            0.4 * distances(places, coast.point)
            + 2 * offshore
            - np.minimum(_nearest_other(away, offshore), 2 * unit)
        )
        fleet = given.get(coast.name) or best(costs, reach(UNIT_REACH, unit), 0.22 * unit)
        taken.append(Obstacle(fleet, reach(UNIT_REACH, unit)))
        tag = Label((coast.name,), _TAG_SIZE * unit, Face.BOLD)
        wading = np.maximum(0, _TAG_SETBACK * unit - offshore)
        costs = distances(places, fleet) + 1.5 * offshore + 6 * wading
        tag = replace(tag, at=best(costs, _obstacle_of(tag).reach, 0.25 * unit))
        taken.append(_obstacle_of(tag))
        coast_positions.append((coast.name, fleet, tag))
    return tuple(coast_positions)


def _nearest_other(away: list[Numbers], own: Numbers) -> Numbers:
    nearest: Numbers = np.min([other for other in away if other is not own], axis=0)
    return nearest
