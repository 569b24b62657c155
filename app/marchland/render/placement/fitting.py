"""Fitting a name, a unit and a centre into one province, so that none covers another."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF

from marchland.board import Terrain
from marchland.mapmodel.model import Layout
from marchland.mapmodel.shapes import Place
from marchland.render.placement.grid import CellGrid, Numbers, Obstacle, axes, distances
from marchland.render.placement.name_forms import NameForms
from marchland.render.primitives import Line
from marchland.render.text import Label

# In units' widths.
UNIT_REACH = (0.6, 0.45)
CENTRE_REACH = (0.27, 0.27)
_UNIT_DEPTH = 0.44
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
    """Searches one province for the best positions of its name, unit and centre.

    The name may go in any of `grids`, which are tried in order; the unit and the centre go in the first.
    Everything avoids what is `taken`, and the name and the centre also avoid the `fleets` on named coasts.
    The unit stays near the `shore`, as it may be a fleet.
    """

    def __init__(
        self,
        grids: Sequence[CellGrid],
        name_forms: NameForms,
        layout: Layout,
        has_centre: bool,
        taken: Sequence[Obstacle],
        fleets: Sequence[Obstacle],
        shore: Line | None,
    ) -> None:
        self._grids, self._name_forms, self._layout, self._taken = grids, name_forms, layout, taken
        self._unit, self._fleets = name_forms.unit, fleets
        self._places, self._depths = grids[0].cells
        self._inland: Numbers = np.zeros(len(self._places))
        if shore is not None:
            away = distances(self._places[:, None], shore[:: 1 + len(shore) // 24]).min(axis=1)
            self._inland = np.maximum(0, away - 1.2 * self._unit)
        self._centre = layout.centre if has_centre else None
        self._wants_centre = has_centre and layout.centre is None
        self._has_unit = name_forms.terrain is not Terrain.IMPASSABLE

    def arrange(self) -> Arrangement:
        """Place the full name if it fits anywhere, or else the abbreviation.

        The name is first wrapped, made up to 15% smaller or tilted, and then made up to a third smaller.
        """
        full = self._name_forms.full(self._grids[0].area)
        if at := self._layout.name:
            name = self._as_placed(at, full)
            found = self._around(name, np.array([name.at], dtype=np.float64))
            return found[1] if found else self._fallback(name)
        for forms in self._forms_to_try(full):
            for grid in self._grids:
                if best := self._best(forms, grid):
                    return best
        return self._fallback(None)

    def arrange_within(self, grid: CellGrid, tilts: bool) -> Arrangement | None:
        """Place the full name in a usual size in another grid, if it has the room."""
        return None if self._layout.name else self._best(self._name_forms.full(grid.area), grid, tilts)

    def _forms_to_try(self, full: list[tuple[float, Label]]) -> Iterator[list[tuple[float, Label]]]:
        yield full
        yield self._name_forms.small()
        yield self._name_forms.short()

    def _best(
        self, forms: list[tuple[float, Label]], grid: CellGrid, tilts: bool = True
    ) -> Arrangement | None:
        """The best arrangement with any of `forms`. A plainer form wins, unless it fits only badly."""
        found: list[tuple[float, Arrangement]] = []
        spare = 0.85 * grid.area - 0.6 * self._unit**2 * self._has_unit
        for cost, name, angle in _tilted([form for form in forms if math.prod(form[1].extent) < spare], grid):
            if angle and not tilts:
                break
            if found and (len(found) == _MOST_TRIES or cost >= min(total for total, _ in found)):
                break
            width, height = name.extent
            margin = self._unit * self._margin(name)
            places = grid.fits(width + 2 * margin, height + margin, angle)
            if len(places) and (fit := self._around(replace(name, angle=angle), places)):
                found.append((cost + 1.5 * max(0, fit[0] / self._unit - _GOOD_ENOUGH), fit[1]))
        return min(found, key=lambda entry: entry[0])[1] if found else None

    @cached_property
    def _anchor(self) -> Line:
        """A point well inside, near the province's middle or the centre that the author placed."""
        anchor = self._places.mean(axis=0)
        if self._centre:
            anchor = (anchor + self._centre) / 2
        merit = np.minimum(self._depths, 2.4 * self._unit) - 0.25 * distances(self._places, anchor)
        # In a broad province the name keeps to the middle, and leaves the shore to the unit.
        inland = np.maximum(0, self._inland - max(0, self._depths.max() - _BROAD * self._unit) * 3)
        best: Line = self._places[np.argmax(merit - 0.4 * inland)]
        return best

    @cached_property
    def _unit_places(self) -> tuple[Line, Numbers]:
        """The positions where the unit could stand, and the cost of each."""
        if self._layout.unit or not self._has_unit:
            return np.array([self._layout.unit or self._anchor], dtype=np.float64), np.zeros(1)
        allowed = np.ones(len(self._places), bool)
        for obstacle in self._taken:
            allowed &= obstacle.clears(self._places, reach(UNIT_REACH, self._unit))
        allowed &= self._depths >= min(_UNIT_DEPTH * self._unit, 0.8 * self._depths[allowed].max(initial=0))
        places, depths = self._places[allowed], self._depths[allowed]
        too_shallow = np.maximum(0, min(0.7 * self._unit, self._depths.max()) - depths)
        costs = 0.3 * distances(places, self._anchor) + 3 * too_shallow
        costs += 0.9 * self._inland[allowed]
        chosen = _sample(costs, 70)
        return places[chosen], costs[chosen]

    def _margin(self, name: Label) -> float:
        """The space to leave around a name: more if it is letter-spaced, or at sea."""
        if name.tracking:
            return 0.6
        return 0.2 if self._name_forms.terrain is Terrain.SEA else 0.05

    def _as_placed(self, at: Place, forms: list[tuple[float, Label]]) -> Label:
        """The name in full at the author's place and angle, or as near as units and centres allow."""
        names = [replace(name, at=at, angle=self._layout.name_angle) for _, name in forms]
        taken = [*self._taken, *self._fleets]
        if self._layout.unit and self._has_unit:
            taken.append(Obstacle(self._layout.unit, reach(UNIT_REACH, self._unit)))
        path = self._grids[-1].path
        if path.contains(QPointF(*at)):
            names = [name for name in names if path.contains(name.frame)] or [min(names, key=_diagonal)]
        else:
            names = [name for name in names if not name.tracking]
        for name in names:
            if not any(name.frame.intersects(obstacle.box) for obstacle in taken):
                return name
        name, places = min(names, key=_diagonal), self._points_around(np.array(at, dtype=np.float64), 1.25)
        costs = distances(places, at) / self._unit
        costs += [0.6 * (not path.contains(QPointF(x, y))) for x, y in places.tolist()]
        for obstacle in taken:
            costs += 100 * ~clears(name, places, np.array(obstacle.at), obstacle.reach)
        return replace(name, at=place_of(places[np.argmin(costs)]))

    def _points_around(self, middle: Line, units: float) -> Line:
        """A square grid of points that reaches `units` each way from `middle`."""
        steps = np.linspace(-units, units, 25) * self._unit
        places: Line = middle + np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2)
        return places

    def _around(self, name: Label, places: Line) -> tuple[float, Arrangement] | None:
        """The best of a name's places for which the unit and the centre find room too, and its cost."""
        units, unit_costs = self._unit_places
        rise = name.extent[1] / 2 + UNIT_REACH[1] * self._unit if self._has_unit else 0
        costs = 0.4 * distances(places, self._anchor + np.array([0, rise / 2]))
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
        for obstacle in (Obstacle(unit, reach(UNIT_REACH, self._unit)), *self._taken, *self._fleets):
            free &= obstacle.clears(self._places, half)
        if not free.any():
            return None
        below = np.add(name.at, (0, name.extent[1] / 2 + half[1]))
        costs = distances(self._places, below) - 3 * np.minimum(self._depths, 0.45 * self._unit)
        return place_of(self._places[np.argmin(np.where(free, costs, np.inf))])

    def _fallback(self, placed: Label | None) -> Arrangement:
        """When nothing fits, keep the unit inside, and put the rest as near as they can go."""
        unit, layout, fixed = self._unit, self._layout, self._taken
        stands, costs = self._unit_places
        stand = place_of(stands[np.argmin(costs)] if len(stands) else self._anchor)
        if placed:
            box = placed.frame.controlPointRect()
            fixed = [*fixed, Obstacle(placed.at, (box.width() / 2, box.height() / 2))]
        if placed and not layout.unit:
            stand = self._nearest_free(reach(UNIT_REACH, unit), fixed)
        taken = [*fixed, *self._fleets]
        if self._has_unit:
            taken.append(Obstacle(stand, reach(UNIT_REACH, unit)))
        centre: Place | None = self._centre
        if self._wants_centre:
            centre = self._nearest_free(reach(CENTRE_REACH, unit), taken)
            taken.append(Obstacle(centre, reach(CENTRE_REACH, unit)))
        if placed:
            return Arrangement(placed, stand, centre)
        name = self._name_forms.short()[-1][1]
        width, height = name.extent
        return Arrangement(
            replace(name, at=self._nearest_free((width / 2, height / 2), taken)), stand, centre
        )

    def _nearest_free(self, half: tuple[float, float], taken: Sequence[Obstacle]) -> Place:
        """The free position where a box has most of the province under it."""
        places = self._points_around(self._anchor, 2.5)
        cells = self._places[:: 1 + len(self._places) // 60]
        across, down = (np.abs(places[:, i, None] - cells[:, i]) <= half[i] for i in (0, 1))
        under = (across & down).mean(axis=1)
        costs = distances(places, self._anchor) / self._unit - 4 * under / max(under.max(), 1e-9)
        for obstacle in taken:
            costs += 100 * ~obstacle.clears(places, half)
        return place_of(places[np.argmin(costs)])


def _diagonal(name: Label) -> float:
    return math.hypot(*name.extent)


def _tilted(forms: list[tuple[float, Label]], grid: CellGrid) -> Iterator[tuple[float, Label, float]]:
    """Each form with its cost and angle: first level, then along the province, then at other angles."""
    yield from ((cost, name, 0) for cost, name in forms)
    slant = round(max(-_STEEPEST, min(_STEEPEST, grid.slant)) / 4) * 4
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
