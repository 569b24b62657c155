"""Fitting a name, a unit and a centre into one province, so that none covers another."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF

from marchland.atlas.model import Layout
from marchland.atlas.shapes import Place
from marchland.board import Terrain
from marchland.render.ink import Line
from marchland.render.lettering import Label
from marchland.render.room import Numbers, Patch, Room, axes, distances
from marchland.render.wording import Wording

# In units' widths.
UNIT_REACH = (0.6, 0.45)
CENTRE_REACH = (0.27, 0.27)
_FOOTING = 0.44
"""How deep inside its province a unit must stand, where the province allows."""
_BROAD = 2.0
_TILTS = (-20, 20, -40, 40, -60, 60)
_STEEPEST = 72
_TILT_COST = 2.5
_GOOD_ENOUGH = 1.2
_MOST_TRIES = 4


@dataclass(frozen=True, slots=True)
class Arrangement:
    name: Label
    unit: Place
    centre: Place | None


def reach(of: tuple[float, float], unit: float) -> tuple[float, float]:
    return of[0] * unit, of[1] * unit


def place_of(point: Line) -> Place:
    return float(round(point[0])), float(round(point[1]))


def clears(name: Label, at: Line, places: Line, half: tuple[float, float]) -> NDArray[np.bool_]:
    """Whether an upright box at each of `places` stays off a name whose middle is `at`."""
    turn, (width, height) = axes(name.angle), name.extent
    # A symbol does not fill its box's corners, so it counts as an ellipse against a tilted name.
    limits = np.hypot(*(turn * half).T) + np.array([width / 2, height / 2])
    apart: NDArray[np.bool_] = np.abs((places - at) @ turn.T) >= limits
    return apart[..., 0] | apart[..., 1]


class Arranger:
    """`rooms` are where the name may go, in order of preference; the unit and centre go in the first.

    Everything keeps off what is `taken`, and all but the unit off the places of the province's `fleets`.
    The unit stays within sight of the `shore`, as it may be a fleet.
    """

    def __init__(
        self,
        rooms: Sequence[Room],
        wording: Wording,
        layout: Layout,
        has_centre: bool,
        taken: Sequence[Patch],
        fleets: Sequence[Patch],
        shore: Line | None,
    ) -> None:
        self._rooms, self._wording, self._layout, self._taken = rooms, wording, layout, taken
        self._unit, self._fleets = wording.unit, fleets
        self._places, self._depths = rooms[0].cells
        self._inland: Numbers = np.zeros(len(self._places))
        if shore is not None:
            away = distances(self._places[:, None], shore[:: 1 + len(shore) // 24]).min(axis=1)
            self._inland = np.maximum(0, away - 1.2 * self._unit)
        self._centre = layout.centre if has_centre else None
        self._wants_centre = has_centre and layout.centre is None
        self._has_unit = wording.terrain is not Terrain.IMPASSABLE

    def arrange(self) -> Arrangement:
        """The name in full if that fits anywhere, even in small letters; otherwise its abbreviation."""
        full = self._wording.full(self._rooms[0].area)
        if at := self._layout.name:
            name = self._as_placed(at, full)
            found = self._around(name, np.array([name.at], dtype=np.float64))
            return found[1] if found else self._squeezed(name)
        for forms in self._resorts(full):
            for room in self._rooms:
                if best := self._best(forms, room):
                    return best
        return self._squeezed(None)

    def _resorts(self, full: list[tuple[float, Label]]) -> Iterator[list[tuple[float, Label]]]:
        yield full
        yield self._wording.small()
        yield self._wording.short()

    def _best(self, forms: list[tuple[float, Label]], room: Room) -> Arrangement | None:
        """A plainer form wins, unless it fits only in a far corner or leaves the unit a poor place."""
        found: list[tuple[float, Arrangement]] = []
        spare = 0.85 * room.area - 0.6 * self._unit**2 * self._has_unit
        for cost, name, angle in _tilted([form for form in forms if math.prod(form[1].extent) < spare], room):
            if found and (len(found) == _MOST_TRIES or cost >= min(total for total, _ in found)):
                break
            width, height = name.extent
            margin = self._unit * self._margin(name)
            places = room.fits(width + 2 * margin, height + margin, angle)
            if len(places) and (fit := self._around(replace(name, angle=angle), places)):
                found.append((cost + 1.5 * max(0, fit[0] / self._unit - _GOOD_ENOUGH), fit[1]))
        return min(found, key=lambda entry: entry[0])[1] if found else None

    @cached_property
    def _heart(self) -> Line:
        """Well inside, and towards the middle or the centre that the author placed."""
        anchor = self._places.mean(axis=0)
        if self._centre:
            anchor = (anchor + self._centre) / 2
        merit = np.minimum(self._depths, 2.4 * self._unit) - 0.25 * distances(self._places, anchor)
        # In a broad province the name keeps to the middle, and leaves the shore to the unit.
        inland = np.maximum(0, self._inland - max(0, self._depths.max() - _BROAD * self._unit) * 3)
        heart: Line = self._places[np.argmax(merit - 0.4 * inland)]
        return heart

    @cached_property
    def _stands(self) -> tuple[Line, Numbers]:
        """The places where the unit could stand, and the cost of each."""
        if self._layout.unit or not self._has_unit:
            return np.array([self._layout.unit or self._heart], dtype=np.float64), np.zeros(1)
        allowed = np.ones(len(self._places), bool)
        for patch in self._taken:
            allowed &= patch.clears(self._places, reach(UNIT_REACH, self._unit))
        allowed &= self._depths >= min(_FOOTING * self._unit, 0.8 * self._depths[allowed].max(initial=0))
        places, depths = self._places[allowed], self._depths[allowed]
        too_shallow = np.maximum(0, min(0.7 * self._unit, self._depths.max()) - depths)
        costs = 0.3 * distances(places, self._heart) + 3 * too_shallow
        costs += 0.9 * self._inland[allowed]
        chosen = _sample(costs, 70)
        return places[chosen], costs[chosen]

    def _margin(self, name: Label) -> float:
        """A name that is spaced out needs air, and one at sea keeps off the shallows and the frame."""
        if name.tracking:
            return 0.6
        return 0.2 if self._wording.terrain is Terrain.SEA else 0.05

    def _as_placed(self, at: Place, forms: list[tuple[float, Label]]) -> Label:
        """The name in full at the author's place and angle, or as near as units and centres allow."""
        names = [replace(name, at=at, angle=self._layout.name_angle) for _, name in forms]
        taken = [*self._taken, *self._fleets]
        if self._layout.unit and self._has_unit:
            taken.append(Patch(self._layout.unit, reach(UNIT_REACH, self._unit)))
        path = self._rooms[-1].path
        if path.contains(QPointF(*at)):
            names = [name for name in names if path.contains(name.frame)] or [min(names, key=_bulk)]
        else:
            names = [name for name in names if not name.tracking]
        for name in names:
            if not any(name.frame.intersects(patch.box) for patch in taken):
                return name
        name, places = min(names, key=_bulk), self._about(np.array(at, dtype=np.float64), 1.25)
        costs = distances(places, at) / self._unit
        costs += [0.6 * (not path.contains(QPointF(x, y))) for x, y in places.tolist()]
        for patch in taken:
            costs += 100 * ~clears(name, places, np.array(patch.at), patch.reach)
        return replace(name, at=place_of(places[np.argmin(costs)]))

    def _about(self, middle: Line, units: float) -> Line:
        """A square of places, so many units each way."""
        steps = np.linspace(-units, units, 25) * self._unit
        places: Line = middle + np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2)
        return places

    def _around(self, name: Label, places: Line) -> tuple[float, Arrangement] | None:
        """The best of a name's places for which the unit and the centre find room too, and its cost."""
        units, unit_costs = self._stands
        rise = name.extent[1] / 2 + UNIT_REACH[1] * self._unit if self._has_unit else 0
        costs = 0.4 * distances(places, self._heart + np.array([0, rise / 2]))
        # The middle of the room that a name has is where it keeps farthest from the edges.
        costs += 0.25 * np.minimum(distances(places, places.mean(axis=0)), 1.5 * self._unit)
        chosen = _sample(costs, 30)
        places = places[chosen][:, None]
        pairs = costs[chosen][:, None] + unit_costs + 0.45 * distances(units, places - (0, 1.1 * rise))
        if self._has_unit and not (self._layout.unit and self._layout.name):
            pairs[~clears(name, places, units, reach(UNIT_REACH, self._unit))] = np.inf
        for index in _sample(pairs.ravel(), 4, allowed=pairs.ravel() < np.inf):
            row, column = divmod(int(index), len(units))
            placed, unit = replace(name, at=place_of(places[row, 0])), place_of(units[column])
            centre = self._centre_beside(placed, unit) if self._wants_centre else self._centre
            if centre or not self._wants_centre:
                return float(pairs[row, column]), Arrangement(placed, unit, centre)
        return None

    def _centre_beside(self, name: Label, unit: Place) -> Place | None:
        half = reach(CENTRE_REACH, self._unit)
        free = self._depths >= min(0.8 * half[0], 0.6 * self._depths.max())
        free &= clears(name, np.array(name.at), self._places, half)
        for patch in (Patch(unit, reach(UNIT_REACH, self._unit)), *self._taken, *self._fleets):
            free &= patch.clears(self._places, half)
        if not free.any():
            return None
        below = np.add(name.at, (0, name.extent[1] / 2 + half[1]))
        costs = distances(self._places, below) - 3 * np.minimum(self._depths, 0.45 * self._unit)
        return place_of(self._places[np.argmin(np.where(free, costs, np.inf))])

    def _squeezed(self, placed: Label | None) -> Arrangement:
        """Nothing fits. The unit stays inside, and the rest goes as near as it can without covering it."""
        unit, layout, fixed = self._unit, self._layout, self._taken
        stands, costs = self._stands
        stand = place_of(stands[np.argmin(costs)] if len(stands) else self._heart)
        if placed:
            box = placed.frame.controlPointRect()
            fixed = [*fixed, Patch(placed.at, (box.width() / 2, box.height() / 2))]
        if placed and not layout.unit:
            stand = self._nearest_free(reach(UNIT_REACH, unit), fixed)
        taken = [*fixed, *self._fleets]
        if self._has_unit:
            taken.append(Patch(stand, reach(UNIT_REACH, unit)))
        centre: Place | None = self._centre
        if self._wants_centre:
            centre = self._nearest_free(reach(CENTRE_REACH, unit), taken)
            taken.append(Patch(centre, reach(CENTRE_REACH, unit)))
        if placed:
            return Arrangement(placed, stand, centre)
        name = self._wording.short()[-1][1]
        width, height = name.extent
        return Arrangement(
            replace(name, at=self._nearest_free((width / 2, height / 2), taken)), stand, centre
        )

    def _nearest_free(self, half: tuple[float, float], taken: Sequence[Patch]) -> Place:
        """Off all that is taken, where a box has most of the province under it."""
        places = self._about(self._heart, 2.5)
        cells = self._places[:: 1 + len(self._places) // 60]
        across, down = (np.abs(places[:, i, None] - cells[:, i]) <= half[i] for i in (0, 1))
        under = (across & down).mean(axis=1)
        costs = distances(places, self._heart) / self._unit - 4 * under / max(under.max(), 1e-9)
        for patch in taken:
            costs += 100 * ~patch.clears(places, half)
        return place_of(places[np.argmin(costs)])


def _bulk(name: Label) -> float:
    return math.hypot(*name.extent)


def _tilted(forms: list[tuple[float, Label]], room: Room) -> Iterator[tuple[float, Label, float]]:
    """Level forms, then those along the province's length, then others: each with its cost and angle."""
    yield from ((cost, name, 0) for cost, name in forms)
    slant = round(max(-_STEEPEST, min(_STEEPEST, room.slant)) / 4) * 4
    angles = {angle: 1 + abs(angle - slant) / 40 for angle in _TILTS} | ({slant: 0.0} if slant else {})
    tilted = [
        (_TILT_COST + cost + penalty + abs(angle) / 25, name, angle)
        for cost, name in forms
        if len(name.lines) < 3 and not name.tracking and len("".join(name.lines)) > 3
        for angle, penalty in angles.items()
    ]
    yield from sorted(tilted, key=lambda form: form[0])


def _sample(costs: Numbers, count: int, allowed: NDArray[np.bool_] | None = None) -> NDArray[np.intp]:
    """The indices of the cheapest few, then of as many spread over the rest."""
    among = np.arange(len(costs)) if allowed is None else np.flatnonzero(allowed)
    order = among[np.argsort(costs[among], kind="stable")]
    rest = order[count:]
    return np.concatenate([order[:count], rest[:: math.ceil(len(rest) / count) or 1]])
