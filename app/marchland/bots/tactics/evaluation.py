"""A position as the bots count it: the units, their strength in each province, and the centres' values.

It uses only public facts.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from marchland.board import NEUTRAL, Board, Unit, province_of
from marchland.bots.sight import Advice
from marchland.bots.tactics.odds import CONTESTED, STRENGTH_LIMIT
from marchland.bots.tactics.ownership import ownership_of
from marchland.bots.tactics.tables import UNIT_STRENGTH, Placement, tables_of
from marchland.bots.tactics.variants import as_allowed, as_garrison, extra_values
from marchland.bots.tactics.weights import WEIGHTS, Weights
from marchland.game import Options, Position, View
from marchland.game.position import list_centres, list_units
from marchland.standard import Phase, Standard, State
from marchland.standard.reports import IMMOBILE_BADGE

T = TypeVar("T")
Floats = NDArray[np.float64]
_Counts = NDArray[np.int_]

_LAST_YEARS = 2
"""For this many years before a game's fixed end, the largest power counts as close to winning."""
_IN_A_KEY = np.array([[STRENGTH_LIMIT * CONTESTED], [CONTESTED]])
"""What the strength in a province, and that around it, count for in a key to `Odds`."""


class Evaluation:
    """One position. The tables are indexed by power, and then by province."""

    def __init__(self, board: Board, view: View, advice: Advice, weights: Weights = WEIGHTS) -> None:
        self.tables = tables = tables_of(board)
        self.weights, self.view = weights, view
        self._done: dict[object, Any] = {}
        self.fall = view.phase.startswith("F")
        self.garrisons: list[Placement] = []
        """The neutral units."""
        self._immobile = frozenset(
            [province_of(m.path[0]) for m in view.scene.marks if m.symbol == IMMOBILE_BADGE]
        )
        self.forces = self._units_by_power(advice.strengths if view.phase.endswith("M") else {})
        self.unmoving = (
            [u.province for u in self.units if u.stays] if self.garrisons or self._immobile else []
        )
        """The provinces of the units that never move."""
        self.ownership = ownership_of(tables, tuple(map(view.scene.owners.get, tables.targets)))
        self.occupied: list[set[int]] = [{unit.province for unit in units} for units in self.forces]
        """The provinces that each power's units are in."""
        self.all_occupied = {unit.province for unit in self.garrisons}.union(*self.occupied)
        self._strengths = self._count_strengths()
        self.values = self._values(board, advice.values)
        """What each centre is worth, whoever owns it. An ordinary one has 1."""
        self._leaders = self._close_to_winning(board)

    def shared(self, work: Callable[["Evaluation"], T], key: object = None) -> T:
        """`work(self)`, done once; or with a key, once for that."""
        if (key := key or work) not in self._done:
            self._done[key] = work(self)
        result: T = self._done[key]
        return result

    def against(self, friends: list[int], small_map: bool = True) -> _Counts:
        """By province, the others' strength in it and the most that one has around it, as a key to `Odds`."""
        if small_map:
            others = self._strengths.take([n for n in range(len(self._strengths)) if n not in friends], 0)
            most = np.maximum.reduce(others)
        else:  # The friends make a difference only within their reach.
            reached = np.flatnonzero(self._strengths.take(friends, 0).any(axis=(0, 1)))
            most, others = self._most_strength.copy(), self._strengths.take(reached, 2)
            others[friends] = 0
            most[:, reached] = np.maximum.reduce(others)
        keys: _Counts = most[0] + most[1]
        return keys

    def opposition(self, power: int, province: int) -> int:
        """One key to `Odds`, for a power with no allies."""
        inside, around = self._strengths[:, :, province].T.tolist()
        inside[power] = around[power] = 0
        return int(max(inside) + max(around) + self.ownership.ground[power, province])

    @cached_property
    def _most_strength(self) -> _Counts:
        most: _Counts = self._strengths.max(axis=0)
        return most

    def by_owner(self, power: int) -> Floats:
        """What each power's centres count for, and last those of nobody. The caller may change the result.

        When one power is close to winning, the others turn from each other's centres to its centres.
        """
        worths = np.empty(len(self._strengths))
        if not self._leaders or power in self._leaders:
            worths.fill(1)
        else:
            worths.fill(self.weights.other_centres)
            for leader in self._leaders:
                worths[leader] = self.weights.leader_centres
            worths[power] = worths[-1] = 1
        return worths

    @cached_property
    def units(self) -> dict[Placement, Unit]:
        """Every power's units and the neutral ones, as the rules know them."""
        forces = *zip(self.tables.powers, self.forces, strict=True), (NEUTRAL, self.garrisons)
        return {unit: Unit(power, unit.kind, unit.at) for power, units in forces for unit in units}

    def holder(self, province: int) -> int:
        """The power whose unit is there; or for an empty centre, its owner; or -1."""
        found = (power for power, provinces in enumerate(self.occupied) if province in provinces)
        return next(found, int(self.ownership.owner[province]))

    def state(self, rules: Standard, options: Options) -> State:
        """The position as the rules' own state, loaded once for all the powers."""
        if State not in self._done:
            board, owners = self.tables.chart.board, self.view.scene.owners
            centres = list_centres({id: owners[id] for id in board.centres if id in owners})
            position = Position(self.view.phase, list_units(self.units.values()), centres=centres)
            state = rules.load(board, options, position)
            if board.setup.variant:
                land = {id: power for id, power in owners.items() if id not in self.tables.chart.centres}
                state = state.changed(land=land, immobile=self._immobile)
            self._done[State] = state
        loaded: State = self._done[State]
        return loaded

    def units_near(self, provinces: Iterable[int]) -> list[Placement]:
        """The units that are in those provinces or can support into them, in the order of `units`."""
        near = {entry for province in provinces for entry in self._units_by_reach.get(province, ())}
        return [unit for _, unit in sorted(near)]

    @cached_property
    def _units_by_reach(self) -> Mapping[int, list[tuple[int, Placement]]]:
        index = defaultdict(list)
        for number, unit in enumerate(self.units):
            for province in (unit.province, *unit.reach, *unit.weak):
                index[province].append((number, unit))
        return index

    def _units_by_power(self, strengths: Mapping[str, float]) -> list[list[Placement]]:
        powers, placements = self.tables.powers, self.tables.placements
        forces: list[list[Placement]] = [[] for _ in powers]
        chart, name, rules = self.tables.chart, self.view.phase, None
        if chart.restricted and name.endswith("M"):
            # What a unit may do depends only on the season, the owners of gates and which units are immobile.
            rules = State(chart, Phase(name[0], 0, "M"), {}, self.view.scene.owners, immobile=self._immobile)
        for piece in self.view.scene.pieces:
            if piece.kind and not (piece.dislodged or piece.ghost):
                placement = placements[piece.kind][piece.at]
                if piece.at in strengths:
                    placement = placement.with_strength(strengths[piece.at])
                if rules:
                    placement = as_allowed(
                        self.tables, rules, Unit(piece.power, piece.kind, piece.at), placement
                    )
                if piece.power in powers:
                    forces[powers[piece.power]].append(placement)
                else:
                    self.garrisons.append(as_garrison(self.tables, placement))
        return forces

    def _count_strengths(self) -> _Counts:
        """By power, its strength in each province and its strength around each, as parts of a key to `Odds`.

        The last row is the neutral units'.
        """
        count = len(self.tables.ids)
        strengths = np.zeros((len(self.forces) + 1, 2, count), int)
        cells = strengths.ravel().data  # A memoryview is quicker than an array for single cells.
        for power, units in enumerate(self.forces):
            inside, around = cells[2 * power * count :], cells[(2 * power + 1) * count :]
            for unit in units:
                inside[unit.province] = strength = unit.strength
                for province in unit.reach:
                    around[province] += strength
                for province in unit.weak:
                    around[province] += UNIT_STRENGTH // 2
        if self.tables.ranged:
            strengths[:, 1] *= self._within_a_move((len(strengths), count))
        garrisoned = {unit.province for unit in self.garrisons}
        for unit in self.garrisons:
            strengths[-1, 0, [unit.province, *garrisoned.intersection(unit.reach)]] += unit.strength
        keys: _Counts = np.minimum(strengths, STRENGTH_LIMIT - 1) * _IN_A_KEY
        return keys

    def _within_a_move(self, shape: tuple[int, int]) -> NDArray[np.bool_]:
        """Support from afar is no threat where the power has no unit to give it to."""
        within = np.zeros(shape, bool)
        for power, units in enumerate(self.forces):
            within[power, [to.province for unit in units for to in (unit, *unit.steps)]] = True
        return within

    def _values(self, board: Board, advised: Mapping[tuple[str, str], float]) -> Floats:
        tables = self.tables
        values: Floats = tables.real_centres + (self.weights.home - 1) * tables.homes
        if advised:
            values[:, tables.centres[: len(board.centres)]] *= [
                [advised.get((power, id), 1) for id in board.centres] for power in board.powers
            ]
        for power, id, more in extra_values(board, self.view.scene.owners):
            if tables.number[id] in tables.centre_number:
                values[tables.powers[power], tables.number[id]] += more
        return values

    def _close_to_winning(self, board: Board) -> list[int]:
        ownership, last_year = self.ownership, board.setup.variant.last_year
        ending = last_year is not None and last_year - int(self.view.phase[1:-1]) < _LAST_YEARS
        if ownership.lead < self.weights.leader_share and not ending:
            return []
        least, most = max(ownership.lead, self.weights.leader_share), max(ownership.sizes)
        return [
            power
            for power, size in enumerate(ownership.sizes)
            if size and (ownership.progress[power] >= least or (ending and size == most))
        ]
