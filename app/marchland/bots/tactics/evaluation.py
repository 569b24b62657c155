"""What each province is worth to each power, and who could oppose it there. It uses only public facts."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property, partial
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from marchland.board import NEUTRAL, Board, Unit, province_of
from marchland.bots.sight import Advice
from marchland.bots.tactics.odds import CONTESTED, FOREIGN, GARRISONED, OWN, STRENGTH_LIMIT, opposition_key
from marchland.bots.tactics.stance import Stance
from marchland.bots.tactics.tables import UNIT_STRENGTH, Placement, bits, tables_of
from marchland.bots.tactics.variants import as_allowed, as_garrison, extra_values
from marchland.bots.tactics.weights import WEIGHTS, Weights
from marchland.game import Options, Position, View
from marchland.game.position import list_centres, list_units
from marchland.standard import Phase, Standard, State
from marchland.standard.reports import IMMOBILE_BADGE

T = TypeVar("T")
_Floats = NDArray[np.float64]
_Counts = NDArray[np.int32]
_Flags = NDArray[np.bool_]

_TINY = 1e-130
"""Less than the pull of the farthest centre. It avoids the logarithm of zero."""
_SMALL_MAP = 70_000
"""Up to this many rows times centres, computing every worth at once is quicker."""
_MOST_DANGER = 2
"""The danger to a centre that has an enemy in it, or two beside it."""
_LAST_YEARS = 2
"""For this many years before a game's fixed end, the largest power counts as close to winning."""


class LazyRows(dict[int, float]):
    """A number for each placement's row, computed on first use. A power only looks near its own units."""

    def __init__(self, compute: Callable[[list[int]], _Floats], rows: list[int]) -> None:
        """`rows` are computed at once, which is quicker than one by one."""
        self._compute = compute
        self.update(zip(rows, compute(rows).tolist(), strict=True))

    def __missing__(self, row: int) -> float:
        value = self[row] = self._compute([row]).item()
        return value


class Evaluation:
    """One position. The tables are indexed by power, and then by province or by centre."""

    def __init__(self, board: Board, view: View, advice: Advice, weights: Weights = WEIGHTS) -> None:
        self.tables = tables = tables_of(board)
        self.weights, self.view = weights, view
        self._done: dict[object, Any] = {}
        self._worths: dict[int, dict[int, float]] = {}
        self.fall = view.phase.startswith("F")
        self.garrisons: list[Placement] = []
        """The neutral units."""
        self._immobile = frozenset(
            province_of(m.path[0]) for m in view.scene.marks if m.symbol == IMMOBILE_BADGE
        )
        self.forces = self._units_by_power(advice.strengths if view.phase.endswith("M") else {})
        occupant, threat = self._enemy_strengths()
        self.occupied = occupant > 0
        """By province: another power's unit is there."""

        owner = np.array(
            [tables.powers.get(view.scene.owners.get(id, ""), -1) for id in tables.targets], np.int32
        )
        owned = np.arange(len(tables.powers))[:, None] == owner
        self._owner, self.ownership = owner, owned
        """By power and centre."""
        self.owned = bits(owned)
        """By power, a bit for each centre."""
        values = self._values(board, owner, owned, advice.values)
        self.values: list[_Floats] = list(values)
        """What each centre is worth. An ordinary one has 1."""

        inside, near = occupant[:, tables.centres] / UNIT_STRENGTH, threat[:, tables.centres] / UNIT_STRENGTH
        self._wanted: list[_Floats] = list(self._how_wanted(values, tables.homes, owned, inside, near))
        bonus = weights.dislodge * self.occupied
        bonus[:, tables.centres] += self._centre_bonuses(values, tables.homes, owned, inside, near)
        self.bonus: list[_Floats] = list(bonus)
        """By province: what it is worth to be there when this phase ends."""
        opposition = opposition_key(occupant, threat)
        opposition[:, tables.centres] += np.where(owned, OWN, FOREIGN)
        if self.garrisons or self._immobile:
            held = [unit.province for unit in self.units if unit.stays]
            keys = opposition[:, held]
            opposition[:, held] = np.where(self.occupied[:, held], keys - keys % CONTESTED + GARRISONED, keys)
        self.opposition: list[_Counts] = list(opposition)
        """By province, a key to `Odds`. These tables are lists of rows, so that `seen_by` can replace one."""

    def shared(self, work: Callable[["Evaluation"], T], key: object = None) -> T:
        """`work(self)`, done once; or with a key, once for that."""
        if (key := key or work) not in self._done:
            self._done[key] = work(self)
        result: T = self._done[key]
        return result

    def seen_by(self, power: int, stance: Stance) -> "Evaluation":
        """A copy in which that power's figures allow for its allies and enemies."""
        if not (stance.allies or stance.enemies):
            return self
        if (key := (power, stance.allies, stance.enemies, stance.enemy_centres)) not in self._done:
            self._done[key] = self._with_allies(power, stance)
        seen: Evaluation = self._done[key]
        return seen

    def _with_allies(self, power: int, stance: Stance) -> "Evaluation":
        seen, tables = object.__new__(Evaluation), self.tables
        seen.__dict__.update(self.__dict__)
        friends, owned = [power, *stance.allies], self.ownership[power]
        occupant = self._all_standing - np.add.reduce(self._standing.take(friends, 0))
        # The greatest pressure can change only within the friends' reach.
        (reached,) = np.add.reduce(self._pressure.take(friends, 0)).nonzero()
        threat, others = self._most_pressure.copy(), self._pressure.take(reached, 1)
        others[friends] = 0
        threat[reached] = np.maximum.reduce(others)
        threat = np.minimum(threat, STRENGTH_LIMIT - 1)
        worth = np.ones(len(self._pressure))  # The last is for centres that nobody owns.
        worth[list(stance.allies)], worth[list(stance.enemies)] = 0, stance.enemy_centres
        values, homes, centres = self.values[power] * worth[self._owner], tables.homes[power], tables.centres
        inside, near = occupant[centres] / UNIT_STRENGTH, threat[centres] / UNIT_STRENGTH
        seen.values, seen._wanted = self.values.copy(), self._wanted.copy()
        seen.bonus, seen.opposition = self.bonus.copy(), self.opposition.copy()
        seen.values[power], seen._wanted[power] = values, self._how_wanted(values, homes, owned, inside, near)
        bonus = self.weights.dislodge * (occupant > 0)
        bonus[centres] += self._centre_bonuses(values, homes, owned, inside, near)
        seen.bonus[power] = bonus
        seen.opposition[power] = opposition_key(occupant, threat) + self.opposition[power] % CONTESTED
        seen._worths = {}
        return seen

    def nearness(self, power: int, placements: Iterable[Placement]) -> LazyRows:
        """What each placement is worth for being near wanted centres. Those given are computed at once."""
        return LazyRows(partial(self._nearness, power), [placement.row for placement in placements])

    def worth(self, power: int) -> dict[int, float]:
        """Each placement's nearness plus its province's bonus. The caller may change the result."""
        if self.tables.pull.size <= _SMALL_MAP:
            if power not in self._worths:
                worths = self._nearness(power, slice(None)) + self.bonus[power][self.tables.provinces]
                self._worths[power] = dict(enumerate(worths.tolist()))
            return self._worths[power].copy()
        bonus, provinces = self.bonus[power], self.tables.provinces
        around = {to.row for unit in self.forces[power] for to in (unit, *unit.steps)}
        return LazyRows(lambda rows: self._nearness(power, rows) + bonus[provinces[rows]], [*around])

    @cached_property
    def units(self) -> dict[Placement, Unit]:
        """Every power's units and the neutral ones, as the rules know them."""
        forces = *zip(self.tables.powers, self.forces, strict=True), (NEUTRAL, self.garrisons)
        return {unit: Unit(power, unit.kind, unit.at) for power, units in forces for unit in units}

    @cached_property
    def holders(self) -> dict[int, str]:
        """By province, the power whose unit is there; or for an empty centre, its owner."""
        tables, owners = self.tables, self.view.scene.owners
        holders = {tables.number[id]: owners[id] for id in tables.chart.board.centres if id in owners}
        for power, units in zip(tables.powers, self.forces, strict=True):
            holders.update((unit.province, power) for unit in units)
        return holders

    @cached_property
    def territories(self) -> list[set[int]]:
        """By power, its centres and the provinces that its units are in."""
        held = [{unit.province for unit in units} for units in self.forces]
        for province, owner in zip(self.tables.centre_number, self._owner.tolist(), strict=True):
            if owner >= 0:
                held[owner].add(province)
        return held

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

    def _nearness(self, power: int, rows: list[int] | slice) -> _Floats:
        weights, tables = self.weights, self.tables
        pull = np.einsum("c,rc->r", self._wanted[power], tables.pull[rows])
        nearness: _Floats = weights.approach * np.log(pull + _TINY) + weights.at_sea * tables.at_sea[rows]
        return nearness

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

    def _enemy_strengths(self) -> tuple[_Counts, _Counts]:
        """The foreign strength in each province, and the most that one foreign power has within reach."""
        # The last row stays empty, so that even a lone power has a runner-up.
        shape = len(self.forces) + 1, len(self.tables.ids)
        standing, pressure = np.zeros(shape, np.int32), np.zeros(shape, np.int32)
        cells, places = (
            pressure.data,
            standing.data,
        )  # A memoryview is quicker than an array for single cells.
        for power, units in enumerate(self.forces):
            for unit in units:
                places[power, unit.province] = unit.strength
                for province in unit.reach:
                    cells[power, province] += unit.strength
                for province in unit.weak:
                    cells[power, province] += UNIT_STRENGTH // 2
        if self.tables.ranged:
            pressure *= self._within_a_move(shape)
        self._standing, self._pressure = standing, pressure
        second, most = np.sort(pressure, axis=0)[-2:]
        threat = np.where(pressure[:-1] == most, second, most)
        garrisoned = {unit.province for unit in self.garrisons}
        for unit in self.garrisons:
            standing[-1, [unit.province, *garrisoned.intersection(unit.reach)]] += unit.strength
        self._all_standing, self._most_pressure = standing.sum(axis=0, dtype=np.int32), most
        return self._all_standing - standing[:-1], np.minimum(threat, STRENGTH_LIMIT - 1)

    def _within_a_move(self, shape: tuple[int, int]) -> NDArray[np.bool_]:
        """Support from afar is no threat where the power has no unit to give it to."""
        within = np.zeros(shape, bool)
        for power, units in enumerate(self.forces):
            within[power, [to.province for unit in units for to in (unit, *unit.steps)]] = True
        return within

    def _values(
        self, board: Board, owner: _Counts, owned: NDArray[np.bool_], advised: Mapping[tuple[str, str], float]
    ) -> _Floats:
        """When one power is close to winning, the others turn from each other's centres to its centres."""
        weights, tables, real = self.weights, self.tables, len(board.centres)
        values, sizes = np.zeros(owned.shape), owned[:, :real].sum(axis=1)
        values[:, :real] = 1
        if advised:
            values[:, :real] = [
                [advised.get((power, id), 1) for id in board.centres] for power in board.powers
            ]
        values[tables.homes] *= weights.home
        for power, id, more in extra_values(board, self.view.scene.owners):
            if (centre := tables.centre_number.get(tables.number[id])) is not None:
                values[tables.powers[power], centre] += more
        progress = sizes / np.array([board.centres_to_win(power) for power in board.powers])
        self.sizes: list[int] = sizes.tolist()
        """By power, its centres."""
        self.progress: list[float] = progress.tolist()
        """By power, its share of a winning count."""
        leaders = (progress >= max(progress.max(), weights.leader_share)) & (sizes > 0)
        last_year = board.setup.variant.last_year
        if last_year is not None and last_year - int(self.view.phase[1:-1]) < _LAST_YEARS:
            leaders |= sizes >= max(sizes.max(), 1)
        if leaders.any():
            theirs = owned[leaders].any(axis=0)
            shift = np.where(theirs, weights.leader_centres, np.where(owner < 0, 1, weights.other_centres))
            values *= np.where(owned | leaders[:, None], 1, shift)
        return values

    def _how_wanted(
        self, values: _Floats, homes: _Flags, owned: _Flags, inside: _Floats, near: _Floats
    ) -> _Floats:
        """By centre: its own as far as they are threatened, and others as far as they are undefended."""
        weights = self.weights
        to_keep = weights.threatened_pull * np.minimum(near + _MOST_DANGER * inside, _MOST_DANGER)
        to_take = (1 + weights.lost_home_pull * homes) / (1 + weights.per_defender * (near + inside))
        return values * np.where(owned, to_keep, to_take)

    def _centre_bonuses(
        self, values: _Floats, homes: _Flags, owned: _Flags, inside: _Floats, near: _Floats
    ) -> _Floats:
        weights = self.weights
        taking, guarding = (
            (1.0, weights.guard) if self.fall else (weights.take_in_spring, weights.guard_in_spring)
        )
        safe = -weights.vacate * homes if self.fall else 0.0
        own = np.where(near > 0, guarding * values, safe)
        return np.where(owned & (inside == 0), own, taking * values)
