"""The lines that orders follow: bent apart where opposed, and the short way round a wrapping map."""

from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from marchland.atlas.shapes import Place
from marchland.board import province_of
from marchland.game.view import Mark, MarkKind, Scene
from marchland.render.curves import Curve, rightwards, smooth
from marchland.render.ink import Line
from marchland.render.room import distances

Route = tuple[Place, ...]
"""The places that a curve runs through. On a wrapping map x may be past the page's edge."""

_TRAVEL = (MarkKind.MOVE, MarkKind.RETREAT, MarkKind.OPEN_RETREAT, MarkKind.BLAST)
_FROM_DISLODGED = (MarkKind.RETREAT, MarkKind.OPEN_RETREAT, MarkKind.DISBAND)
_BENDS = (0.05, -0.05, 0.13, -0.13, 0.22, -0.22)
_BERTH = 0.85
"""How far from a piece a line should pass, in units' widths."""
_MEETING = 0.55
"""How far along a move its supports meet it."""


@lru_cache(maxsize=4096)
def curve_of(route: Route) -> Curve:
    return Curve(smooth(route))


class Routes:
    """`spot` gives the place of a unit at a location, standing or dislodged.

    `name_box` gives the room that a province's name takes, if no arrow's head may lie there.
    """

    def __init__(
        self,
        scene: Scene,
        spot: Callable[[str, bool], Place],
        unit: float,
        wrap_width: int,
        name_box: Callable[[str], QRectF | None] = lambda _: None,
    ) -> None:
        self._spot, self._unit, self._wrap_width, self._name_box = spot, unit, wrap_width, name_box
        self._pieces = {(province_of(piece.at), piece.dislodged): piece.at for piece in scene.pieces}
        self._moves = {_ends(mark.path): mark for mark in scene.marks if mark.kind in _TRAVEL}

    def of(self, mark: Mark) -> Route:
        if mark.kind in _TRAVEL:
            return self._travel(mark)
        start = self._unit_at(mark.path[0], mark.kind in _FROM_DISLODGED)
        if len(mark.path) == 1:
            return (start,)
        if len(mark.path) == 2:
            return self._bowed(
                start, self._near(self._unit_at(mark.path[1]), start), (0.14, -0.14, 0.28, -0.28)
            )
        return self._to_move(start, self.helped(mark), mark.kind)

    def helped(self, mark: Mark) -> Route:
        """The move that a support or a convoy is for, whether or not it was ordered."""
        return self._travel(self._moves.get(_ends(mark.path[1:])) or Mark(MarkKind.MOVE, mark.path[1:]))

    def is_matched(self, mark: Mark) -> bool:
        return len(mark.path) < 3 or _ends(mark.path[1:]) in self._moves

    def ends_at_piece(self, mark: Mark) -> bool:
        """In a game with no pieces, a move stops as short as if there were one."""
        if not self._pieces:
            return mark.kind is MarkKind.MOVE
        return (province_of(mark.path[-1]), False) in self._pieces

    def _unit_at(self, location: str, dislodged: bool = False) -> Place:
        """An order may leave out the coast of a fleet that it names."""
        for state in (dislodged, not dislodged):
            if at := self._pieces.get((province_of(location), state)):
                return self._spot(at, state)
        return self._spot(location, False)

    def _travel(self, mark: Mark) -> Route:
        places = [self._unit_at(mark.path[0], mark.kind in _FROM_DISLODGED)]
        for location in mark.path[1:]:
            places.append(self._near(self._spot(location, False), places[-1]))
        if len(places) > 2:
            return self._past_fleets(places)
        if mark.kind is MarkKind.MOVE and (box := self._name_box(province_of(mark.path[-1]))):
            places[-1] = self._short_of(box, places[0], places[-1])
        if _ends(mark.path)[::-1] in self._moves:
            return self._bowed(places[0], places[-1], (0.16, 0.26), 0.5 * self._unit)
        return self._bowed(places[0], places[-1], _BENDS)

    def _short_of(self, box: QRectF, start: Place, end: Place) -> Place:
        """Where the line between two places meets a box, or else its end."""
        line = Curve([start, end])
        places = ((x, y) for x, y in line.at(line.stations(self._unit / 8)[1:]).tolist())
        return next((place for place in places if box.contains(QPointF(*place))), end)

    def _past_fleets(self, places: list[Place]) -> Route:
        """A convoyed army passes inside each fleet rather than over it, and takes a sharp turn wide."""
        points = np.array(places)
        legs = np.diff(points, axis=0)
        lengths = np.maximum(distances(legs, (0, 0)), 1)
        legs /= lengths[:, None]
        route = [points[0]]
        for i, (before, after) in enumerate(pairwise(legs)):
            turn, ahead = after - before, after + before
            sharpness = float(np.hypot(*turn)) / 2
            inward = turn / (2 * sharpness) if sharpness > 0.01 else rightwards(before)
            room = min(self._unit, min(lengths[i : i + 2]) / 2.5)
            if sharpness < 0.7:
                route.append(points[i + 1] + inward * 1.05 * room)
            else:
                along = rightwards(inward) * (1 if rightwards(inward) @ ahead >= 0 else -1)
                route += [points[i + 1] + (inward * 1.4 + along * side) * room for side in (-0.6, 0.6)]
        return tuple((float(x), float(y)) for x, y in (*route, points[-1]))

    def _to_move(self, start: Place, move: Route, kind: MarkKind) -> Route:
        curve = curve_of(move)
        if kind is MarkKind.CONVOY:
            ahead = [self._near((x, y), start) for x, y in curve.at(curve.stations(self._unit / 3)).tolist()]
            return start, min(ahead, key=lambda place: np.hypot(*np.subtract(place, start)))
        along = min(_MEETING * curve.length, max(curve.length - 1.25 * self._unit, 0.45 * curve.length))
        x, y = curve.at(along).tolist()
        end = self._near((x, y), start)
        # It swings in from behind, as a tributary joins a river.
        side = float(rightwards(np.subtract(end, start)) @ curve.heading(along))
        return self._bowed(start, end, [bend if side < 0 else -bend for bend in (0.12, 0.24, -0.12)])

    def _bowed(self, start: Place, end: Place, bends: Sequence[float], least: float = 0) -> Route:
        """Bent right by a share of its length: the first of `bends` that keeps clear of other pieces."""
        step = np.subtract(end, start)
        length = max(float(np.hypot(*step)), 1)
        asides = np.sign(bends) * np.clip(np.abs(bends) * length, least, np.abs(bends) * 14 * self._unit)
        others = self._stands - start
        if self._wrap_width:
            others[:, 0] = (others[:, 0] + self._wrap_width / 2) % self._wrap_width - self._wrap_width / 2
        along, across = others @ step / length, others @ rightwards(step) / length
        between = (along > 0.7 * self._unit) & (along < length - 0.7 * self._unit)
        share = along[between] / length
        gaps = np.abs(across[between] - asides[:, None] * 4 * share * (1 - share))
        aside = asides[np.argmax(gaps.min(axis=1, initial=_BERTH * self._unit))]
        x, y = (start + step / 2 + rightwards(step) / length * aside).tolist()
        return start, (x, y), end

    @cached_property
    def _stands(self) -> Line:
        places = [self._spot(at, dislodged) for (_, dislodged), at in self._pieces.items()]
        return np.array(places, float).reshape(-1, 2)

    def _near(self, place: Place, to: Place) -> Place:
        width = self._wrap_width
        return (place[0] + width * round((to[0] - place[0]) / width), place[1]) if width else place


def _ends(path: Sequence[str]) -> tuple[str, str]:
    return province_of(path[0]), province_of(path[-1])
