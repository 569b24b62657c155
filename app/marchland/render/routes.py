"""The curves that orders follow: short, apart from each other, and the short way round the world.

Each order has a few dozen curves to choose from. One costs its length, and more for whatever part of it lies
in a province that the order has nothing to do with, over a unit, or beside an order that is drawn already.
Moves choose before supports, and short ones before long ones.
"""

import cmath
import math
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF

from marchland.board import province_of
from marchland.game.view import Mark, MarkKind, Scene
from marchland.mapmodel.borders import borders_of
from marchland.mapmodel.index import Arcs
from marchland.mapmodel.model import Arc, Map
from marchland.mapmodel.shapes import Place, enclosed, line_of, outline_arcs
from marchland.render.curves import Curve, right_normal, smooth
from marchland.render.placement.fitting import clears
from marchland.render.placement.grid import Numbers, distances
from marchland.render.primitives import Line
from marchland.render.text import Label

Route = tuple[Place, ...]
"""The places that a curve runs through. On a wrapping map x may be past the page's edge."""

_TRAVEL = (MarkKind.MOVE, MarkKind.RETREAT, MarkKind.OPEN_RETREAT, MarkKind.BLAST)
_FROM_DISLODGED = (MarkKind.RETREAT, MarkKind.OPEN_RETREAT, MarkKind.DISBAND)
_BENDS = (0.04, -0.04, 0.11, -0.11, 0.19, -0.19, 0.28, -0.28)
"""How far a curve's middle lies to the right of the straight line, as a share of its length."""
_OPPOSED_BENDS = (0.08, 0.16, 0.26)
_TURNS = (0, 30, -30, 60, -60, 90, -90, 120, -120, 150, -150, 180)
_ENOUGH_ANGLE = math.radians(75)
_SHARES = np.linspace(0, 1, 17)[:, None]

# In units' widths.
_UNIT_CLEARANCE, _ORDER_CLEARANCE = 0.95, 0.65
_OWN_ROOM = 0.6
"""So near to its own ends a curve is hidden, or has no choice."""
_MEETINGS = (1.3, 1.8, 2.5, 3.5)
"""How far before a move's end a support may meet it. Its head takes up the rest."""

# What a unit's width of curve costs on top of its length.
_MOVE_ABROAD, _SUPPORT_ABROAD = 1.2, 6.0
_OVER_UNIT, _BESIDE_ORDER = 9.0, 4.0
_HEAD_ON_NAME = 1.5
"""The cost of a move whose head would lie on the name of the province that it is to."""
_NOT_MEETING = 1.2
"""The cost of a support that ends at the province attacked, and not on the arrow that it helps."""


@lru_cache(maxsize=4096)
def curve_of(route: Route) -> Curve:
    return Curve(smooth(route))


class _Options(NamedTuple):
    """Curves as rows of points, the length that each point stands for, and each curve's cost."""

    points: Line
    weights: Numbers
    costs: Numbers


class Routes:
    """Finds the route of each mark in a scene.

    `position` gives where a unit stands at a location, dislodged or not. `name` gives a province's
    name as it is placed, which arrowheads keep off.
    """

    def __init__(
        self,
        map: Map,
        scene: Scene,
        position: Callable[[str, bool], Place],
        unit: float,
        name: Callable[[str], Label | None] = lambda _: None,
    ) -> None:
        self._map, self._scene, self._wrap_width = map, scene, map.wrap_width
        self._position, self._unit, self._name = position, unit, name
        self._pieces = {(province_of(piece.at), piece.dislodged): piece.at for piece in scene.pieces}
        self._powers = {province_of(piece.at): piece.power for piece in scene.pieces}
        self._moves = {_ends(mark.path): mark for mark in scene.marks if mark.kind in _TRAVEL}
        self._routes: dict[Mark, Route] = {}
        self._drawn: Line = np.empty((0, 2))
        """Points along the routes that are chosen so far."""

    def of(self, mark: Mark) -> Route:
        if not self._routes:
            for each in sorted(self._scene.marks, key=self._turn):
                self._route(each)
        return self._route(mark)

    def helped(self, mark: Mark) -> Route:
        """The move that a support or a convoy is for, whether or not it was ordered."""
        return self._route(self._moves.get(_ends(mark.path[1:])) or Mark(MarkKind.MOVE, mark.path[1:]))

    def helped_power(self, mark: Mark) -> str | None:
        return self._powers.get(province_of(mark.path[1])) if len(mark.path) > 2 else None

    def is_matched(self, mark: Mark) -> bool:
        return len(mark.path) < 3 or _ends(mark.path[1:]) in self._moves

    def meets_move(self, mark: Mark) -> bool:
        """Whether a support ends on the arrow that it helps, rather than where that arrow does."""
        return len(mark.path) > 2 and math.dist(*self._last_places(mark)) > 1

    def ends_at_piece(self, mark: Mark) -> bool:
        """In a game with no pieces, a move stops as short as if there were one."""
        if not self._pieces:
            return mark.kind is MarkKind.MOVE
        return (province_of(mark.path[-1]), False) in self._pieces

    def _last_places(self, mark: Mark) -> tuple[Place, Place]:
        end = self.of(mark)[-1]
        return end, self._near(self.helped(mark)[-1], end)

    def _turn(self, mark: Mark) -> tuple[bool, bool, float, tuple[str, ...]]:
        start = self._unit_at(mark.path[0])
        length = math.dist(start, self._near(self._unit_at(mark.path[-1]), start))
        return mark.kind is MarkKind.OPEN_RETREAT, mark.kind not in _TRAVEL, length, mark.path

    def _route(self, mark: Mark) -> Route:
        if mark not in self._routes:
            self._routes[mark] = route = self._travel(mark) if mark.kind in _TRAVEL else self._help(mark)
            if len(route) > 1 and mark.kind is not MarkKind.OPEN_RETREAT:
                curve = curve_of(route).trimmed(_OWN_ROOM * self._unit, _OWN_ROOM * self._unit, 1)
                self._drawn = np.vstack([self._drawn, curve.at(curve.spaced(self._unit / 2))])
        return self._routes[mark]

    def _unit_at(self, location: str, dislodged: bool = False) -> Place:
        """Where the unit in a province stands. An order may leave out a fleet's coast."""
        for state in (dislodged, not dislodged):
            if at := self._pieces.get((province_of(location), state)):
                return self._position(at, state)
        return self._position(location, False)

    def _travel(self, mark: Mark) -> Route:
        places = [self._unit_at(mark.path[0], mark.kind in _FROM_DISLODGED)]
        for location in mark.path[1:]:
            places.append(self._near(self._position(location, False), places[-1]))
        if len(places) > 2:
            return self._around_fleets(places)
        target = province_of(mark.path[-1])
        name = self._name(target) if mark.kind is MarkKind.MOVE else None
        if name and is_always_over_marks(self._scene, target):
            places[-1] = self._short_of(name.frame.controlPointRect(), places[0], places[-1])
        opposed = _ends(mark.path)[::-1] in self._moves
        options = self._options(mark, places[0], (places[-1],), _MOVE_ABROAD, opposed)
        if name and self._pieces:
            options = options._replace(
                costs=options.costs + _HEAD_ON_NAME * self._heads_on(name, options.points)
            )
        return self._cheapest(options)

    def _heads_on(self, name: Label, curves: Line) -> NDArray[np.bool_]:
        """For each curve, whether an arrowhead that stops short of a unit at its end would lie on a name."""
        ends, back = curves[:, -1], curves[:, -3] - curves[:, -1]
        heads = ends + back * (self._unit / np.maximum(distances(back, (0, 0)), 1e-9))[:, None]
        at = np.array(self._near(name.at, tuple(ends[0])))
        return ~clears(name, at, heads, (0.25 * self._unit, 0.25 * self._unit))

    def _help(self, mark: Mark) -> Route:
        start = self._unit_at(mark.path[0], mark.kind in _FROM_DISLODGED)
        if len(mark.path) == 1:
            return (start,)
        if len(mark.path) == 2:
            end = self._near(self._unit_at(mark.path[1]), start)
            return self._cheapest(self._options(mark, start, (end,), _SUPPORT_ABROAD))
        move, unit = curve_of(self.helped(mark)), self._unit
        if mark.kind is MarkKind.CONVOY:
            ahead = [self._near((x, y), start) for x, y in move.at(move.spaced(unit / 3)).tolist()]
            return start, min(ahead, key=lambda place: math.dist(place, start))
        along = [move.length - back * unit for back in _MEETINGS if move.length > (back + _OWN_ROOM) * unit]
        ends = tuple(self._near((x, y), start) for x, y in move.at(np.array([move.length, *along])).tolist())
        options = self._options(mark, start, ends, _SUPPORT_ABROAD)
        at_target = distances(options.points[:, -1], ends[0]) < 1
        return self._cheapest(options._replace(costs=options.costs + _NOT_MEETING * at_target))

    def _short_of(self, box: QRectF, start: Place, end: Place) -> Place:
        """Where the line between two places meets a box, or else its end."""
        line = Curve([start, end])
        places = ((x, y) for x, y in line.at(line.spaced(self._unit / 8)[1:]).tolist())
        return next((place for place in places if box.contains(QPointF(*place))), end)

    def _around_fleets(self, places: list[Place]) -> Route:
        """A convoyed army passes inside each fleet rather than over it, and takes a sharp turn wide."""
        points = np.array(places)
        legs = np.diff(points, axis=0)
        lengths = np.maximum(distances(legs, (0, 0)), 1)
        legs = legs / lengths[:, None]
        route = [points[0]]
        for i, (before, after) in enumerate(pairwise(legs)):
            turn, ahead = after - before, after + before
            sharpness = float(np.hypot(*turn)) / 2
            inward = turn / (2 * sharpness) if sharpness > 0.01 else right_normal(before)
            room = min(self._unit, min(lengths[i : i + 2]) / 2.5)
            if sharpness < 0.7:
                route.append(points[i + 1] + inward * 1.05 * room)
            else:
                along = right_normal(inward) * (1 if right_normal(inward) @ ahead >= 0 else -1)
                route += [points[i + 1] + (inward * 1.4 + along * side) * room for side in (-0.6, 0.6)]
        return tuple((float(x), float(y)) for x, y in (*route, points[-1]))

    def _options(
        self, mark: Mark, start: Place, ends: Route, abroad: float, opposed: bool = False
    ) -> _Options:
        own, target = _ends(mark.path)
        outlines = tuple((outline_arcs(self._map, id), id) for id in (own, target))
        border = () if opposed else borders_of(self._map, own).get(target, ())
        return _options(start, ends, outlines, border, abroad, opposed, self._unit, self._wrap_width)

    def _cheapest(self, options: _Options) -> Route:
        points, weights, costs = options
        own_ends = points[0, [0, -1]]
        units = self._around(self._unit_places, points)
        units = units[distances(units[:, None], own_ends).min(axis=1) > 1]
        for others, clearance, price in (
            (units, _UNIT_CLEARANCE, _OVER_UNIT),
            (self._around(self._drawn, points), _ORDER_CLEARANCE, _BESIDE_ORDER),
        ):
            reach = clearance * self._unit
            gaps = distances(points[:, :, None], others).min(axis=2, initial=reach)
            costs = costs + price * (weights * (1 - gaps / reach)).sum(axis=1)
        return tuple((x, y) for x, y in points[np.argmin(costs), ::4].tolist())

    def _around(self, places: Line, curves: Line) -> Line:
        """Those of the places that some curve may come near, on the curves' side of a wrapping page."""
        low, high = curves.min(axis=(0, 1)) - self._unit, curves.max(axis=(0, 1)) + self._unit
        if self._wrap_width:
            places = np.column_stack([(places[:, 0] - low[0]) % self._wrap_width + low[0], places[:, 1]])
        near: Line = places[((places > low) & (places < high)).all(axis=1)]
        return near

    @cached_property
    def _unit_places(self) -> Line:
        places = [self._position(at, dislodged) for (_, dislodged), at in self._pieces.items()]
        return np.array(places, float).reshape(-1, 2)

    def _near(self, place: Place, to: Place) -> Place:
        width = self._wrap_width
        return (place[0] + width * round((to[0] - place[0]) / width), place[1]) if width else place


@lru_cache(maxsize=4096)
def _options(
    start: Place,
    ends: Route,
    outlines: tuple[tuple[Arcs, str], ...],
    border: tuple[Arc, ...],
    abroad: float,
    opposed: bool,
    unit: float,
    wrap_width: int,
) -> _Options:
    """Parabolas from `start` to each of `ends`: bent by set amounts, or so as to cross the `border`."""
    bends = np.array(_OPPOSED_BENDS if opposed else _BENDS)
    gates = np.empty((0, 2))
    if border:
        line = line_of(max(border, key=lambda arc: arc.length))
        gates = shapely.get_coordinates(
            shapely.line_interpolate_point(line, [0.2, 0.5, 0.8], normalized=True)
        )
    curves, first = [], np.array(start)
    for end in np.array(ends):
        length = max(math.dist(first, end), 1)
        asides = np.sign(bends) * np.clip(
            np.abs(bends) * length, opposed * 0.5 * unit, np.abs(bends) * 16 * unit
        )
        bent = (first + end) / 2 + 2 * asides[:, None] * right_normal(end - first) / length
        before, after = distances(gates, first), distances(gates, end)
        t = np.clip(before / np.maximum(before + after, 1), 0.25, 0.75)[:, None]
        through = (gates - (1 - t) ** 2 * first - t**2 * end) / (2 * t * (1 - t))
        # A gate that lies far off the way would make a loop.
        controls = np.vstack([bent, through[before + after < 1.35 * length]])[:, None]
        curves.append((1 - _SHARES) ** 2 * first + 2 * _SHARES * (1 - _SHARES) * controls + _SHARES**2 * end)
    points = np.concatenate(curves)
    steps = distances(np.gradient(points, axis=1), (0, 0)) / unit
    x, y = points[..., 0] % wrap_width if wrap_width else points[..., 0], points[..., 1]
    at_home = np.any([shapely.intersects_xy(enclosed(*outline), x, y) for outline in outlines], axis=0)
    shown = np.minimum(distances(points, first), distances(points, points[:, -1:])) > _OWN_ROOM * unit
    return _Options(points, steps * shown, (steps * (1 + abroad * ~at_home)).sum(axis=1))


def is_always_over_marks(scene: Scene, province: str) -> bool:
    """In a game with no units only names show who is where, so marks may not hide them."""
    return province in scene.names and not scene.pieces


def clear_side(usual: Place, ways: Sequence[Place]) -> Place:
    """Turn a step from a unit as little as will take it out of the `ways` in which arrows come and go."""
    step = complex(*usual)
    turned = [step * cmath.rect(1, math.radians(angle)) for angle in _TURNS]

    def room(side: complex) -> float:
        angles = (abs(cmath.phase(side * complex(*way).conjugate())) for way in ways)
        return min([*angles, _ENOUGH_ANGLE])

    best = max(turned, key=room)
    return best.real, best.imag


def _ends(path: Sequence[str]) -> tuple[str, str]:
    return province_of(path[0]), province_of(path[-1])
