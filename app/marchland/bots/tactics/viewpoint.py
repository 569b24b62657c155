"""What each province is worth to one power, and who could oppose it there."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import cast

import numpy as np
from numpy.typing import NDArray

from marchland.bots.tactics.evaluation import Evaluation, Floats
from marchland.bots.tactics.odds import CONTESTED, GARRISONED, KEYS, OWN, STRENGTH_LIMIT
from marchland.bots.tactics.stance import NO_DEALS, Stance
from marchland.bots.tactics.tables import UNIT_STRENGTH, Placement
from marchland.bots.tactics.weights import Weights

_TINY = 1e-130
"""Less than the pull of the farthest centre. It avoids the logarithm of zero."""
_SMALL_MAP = 70_000
"""Up to this many rows times centres, computing every worth at once is quicker."""
_MOST_DANGER = 2
"""The danger to a centre that has an enemy in it, or two beside it."""


class LazyRows(dict[int, float]):
    """A number for each placement's row, computed on first use. A power only looks near its own units."""

    def __init__(self, compute: Callable[[list[int]], Floats], rows: list[int]) -> None:
        """`rows` are computed at once, which is quicker than one by one."""
        self._compute = compute
        self.update(zip(rows, compute(rows).tolist(), strict=True))

    def __missing__(self, row: int) -> float:
        value = self[row] = self._compute([row]).item()
        return value


Rows = list[float] | LazyRows


class Viewpoint:
    """The position as one power sees it, with its allies and enemies."""

    def __init__(self, evaluation: Evaluation, power: int, stance: Stance) -> None:
        self.tables, self.weights = tables, weights = evaluation.tables, evaluation.weights
        ownership = evaluation.ownership
        self.forces, self.lacking = evaluation.forces[power], ownership.lacking[power]
        by_owner = evaluation.by_owner(power)
        for ally in stance.allies:
            by_owner[ally] = 0
        for enemy in stance.enemies:
            by_owner[enemy] *= stance.enemy_centres
        self.values = values = evaluation.values[power] * by_owner.take(ownership.owner)
        """By province. An ordinary centre has 1."""
        small = tables.pull.size <= _SMALL_MAP
        opposition = evaluation.against([power, *stance.allies], small) + ownership.ground[power]
        keys = opposition + KEYS * tables.homes[power]
        pull, per_value, flat = _by_opposition(weights, evaluation.fall)
        self._wanted = (pull.take(keys) * values).take(tables.centres)
        self._bonus = per_value.take(keys) * values + flat.take(keys)
        for province in evaluation.unmoving:
            if (key := opposition[province]) >= STRENGTH_LIMIT * CONTESTED:
                opposition[province] = key - key % CONTESTED + GARRISONED
        # A memoryview gives Python numbers, and costs nothing to make, however large the map.
        self.bonus = cast(Sequence[float], self._bonus.data)
        """By province: what it is worth to be there when this phase ends."""
        self.opposition = cast(Sequence[int], opposition.data)
        """By province, a key to `Odds`."""
        self._everywhere = self._near(tables.pull, tables.at_sea) if small else None

    def nearness(self, placements: Iterable[Placement]) -> Rows:
        """What each placement is worth for being near wanted centres. Those given are computed at once."""
        if self._everywhere is None:
            return LazyRows(self._nearness, [placement.row for placement in placements])
        return cast(list[float], self._everywhere.data)

    def worth(self) -> Rows:
        """Each placement's nearness plus its province's bonus. The caller may change the result."""
        bonus, provinces = self._bonus, self.tables.provinces
        if self._everywhere is None:
            around = {to.row for unit in self.forces for to in (unit, *unit.steps)}
            return LazyRows(lambda rows: self._nearness(rows) + bonus[provinces[rows]], [*around])
        worths: list[float] = (self._everywhere + bonus.take(provinces)).tolist()
        return worths

    def _nearness(self, rows: list[int]) -> Floats:
        return self._near(self.tables.pull[rows], self.tables.at_sea[rows])

    def _near(self, pull: Floats, at_sea: Floats) -> Floats:
        total = np.einsum("c,rc->r", self._wanted, pull)
        nearness: Floats = self.weights.approach * np.log(total + _TINY) + self.weights.at_sea * at_sea
        return nearness


def viewpoint_of(evaluation: Evaluation, power: int, stance: Stance = NO_DEALS) -> Viewpoint:
    """It is made once for a position."""
    key = power, stance.allies, stance.enemies, stance.enemy_centres
    return evaluation.shared(lambda evaluation: Viewpoint(evaluation, power, stance), key)


@lru_cache(maxsize=8)
def _by_opposition(weights: Weights, fall: bool) -> tuple[NDArray[np.float64], ...]:
    """A centre's pull and its bonus, for each 1 that it is worth; and any province's further bonus.

    The index is an opposition's key, and `KEYS` more for a home. A power's own centres pull as far as they
    are threatened, and others as far as they are undefended.
    """
    home, occupant, around, ground = np.ogrid[:2, :STRENGTH_LIMIT, :STRENGTH_LIMIT, :CONTESTED]
    owned, inside, near = ground == OWN, occupant / UNIT_STRENGTH, around / UNIT_STRENGTH
    to_keep = weights.threatened_pull * np.minimum(near + _MOST_DANGER * inside, _MOST_DANGER)
    to_take = (1 + weights.lost_home_pull * home) / (1 + weights.per_defender * (near + inside))
    taking, guarding = (1.0, weights.guard) if fall else (weights.take_in_spring, weights.guard_in_spring)
    kept = owned & (inside == 0)
    figures = (
        np.where(owned, to_keep, to_take),
        np.where(kept, guarding * (near > 0), taking),
        weights.dislodge * (inside > 0) - weights.vacate * fall * home * (kept & (near == 0)),
    )
    return tuple(each.ravel() for each in np.broadcast_arrays(*figures))
