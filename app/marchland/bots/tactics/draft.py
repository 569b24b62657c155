"""One power's moves while they are being chosen: those so far, and what a further one would gain."""

from collections.abc import Callable
from operator import itemgetter
from typing import Protocol

from marchland.bots.tactics.odds import CONTESTED, ODDS
from marchland.bots.tactics.plan import HOLD, MOVE, SUPPORT, VIA_CONVOY, Plan
from marchland.bots.tactics.tables import Placement
from marchland.bots.tactics.viewpoint import Rows, Viewpoint

LEAST_GAIN = 0.02
"""The least gain that is worth a unit's order. Noise of this size breaks ties."""
_NOISE_OFFSET = 0.4
"""The share of the noise that counts against a move. Under a half, so a unit rather moves than stands."""

by_gain = itemgetter(0)
"""Sorts tuples that begin with a gain, without comparing what follows it."""

Claim = tuple[Placement, Placement, int]
"""The unit that is to end up in a province, its placement there, and its strength with its supports."""


class Situation(Protocol):
    """What a power's drafts start from."""

    viewpoint: Viewpoint
    own: dict[int, Placement]
    """Its units, by province."""
    worth: Rows
    barred: frozenset[int]
    random: Callable[[], float]
    came_from: dict[Placement, int]


class Draft:
    """Each order is worth what it would gain, times the odds that it comes off."""

    def __init__(self, situation: Situation, fixed: Plan, noise: float) -> None:
        viewpoint = situation.viewpoint
        self.tables, self.weights = viewpoint.tables, viewpoint.weights
        self.bonus, self.opposition = viewpoint.bonus, viewpoint.opposition
        self.own, self.worth, self.barred = situation.own, situation.worth, situation.barred
        self.random = situation.random
        self._came_from = situation.came_from
        self.noise = noise
        self.plan: Plan = dict(fixed)
        self.claims: dict[int, Claim] = {}
        self.moves: dict[Placement, list[tuple[float, Placement]]] = {}
        """For each free unit, the moves that may gain something unsupported, and how much; the best first."""
        self.gains: dict[Placement, float] = {}
        """What a free unit gives up by staying where it is."""
        for unit, (verb, _, to) in fixed.items():
            end = to if verb in (MOVE, VIA_CONVOY) else unit
            self.claims[end.province] = unit, end, unit.strength
        for unit, (verb, _, to) in fixed.items():
            if verb == SUPPORT and (claim := self.claims.get(to.province)):
                self.claims[to.province] = claim[0], claim[1], claim[2] + unit.strength

    def score_moves(self) -> None:
        """Fill in `moves` and `gains` for the units that have no move yet."""
        worth, opposition, own, claims = self.worth, self.opposition, self.own, self.claims
        random, plan, usual, barred = self.random, self.plan, self.weights.noise, self.barred
        for unit in own.values():
            if unit in plan:
                continue
            odds, here, noise = ODDS[unit.strength], worth[unit.row], self.noise
            if noise != usual and all(opposition[to.province] < CONTESTED for to in unit.steps):
                noise = usual
            moves, hopeless = [], -noise * (1 - _NOISE_OFFSET)
            for to in unit.steps:
                gain = odds[opposition[to.province]] * (worth[to.row] - here)
                if gain > hopeless and to.province not in barred:
                    moves.append((gain + noise * (random() - _NOISE_OFFSET), to))
            if unit.weak:
                moves = [(gain - self._weakness(unit, to), to) for gain, to in moves]
            if self._came_from and (back := self._came_from.get(unit)) is not None:
                moves = [(gain - self.weights.going_back * (to.province == back), to) for gain, to in moves]
            moves.sort(key=by_gain, reverse=True)
            self.moves[unit], self.gains[unit] = moves, 0.0
            for gain, to in moves:
                if gain <= 0:
                    break
                if to.province not in own and to.province not in claims:
                    self.gains[unit] = gain
                    break

    def _weakness(self, unit: Placement, to: Placement) -> float:
        """What an unsupported move loses of its gain by a weak crossing."""
        opposition, strength = self.opposition[to.province], unit.weak.get(to.province, unit.strength)
        lost = ODDS[unit.strength][opposition] - ODDS[strength][opposition]
        return lost * (self.worth[to.row] - self.worth[unit.row]) if opposition >= CONTESTED else 0

    def stake(self, unit: Placement, to: Placement) -> float:
        """What a unit gains if it gets to a placement, or keeps its own."""
        if to is unit:
            return self.bonus[unit.province] + self.weights.hold
        return self.worth[to.row] - self.worth[unit.row]

    def support_gain(self, unit: Placement, province: int) -> float:
        """What a unit's support adds for the one that has claimed a province."""
        leader, to, strength = self.claims[province]
        opposition = self.opposition[province]
        if opposition < CONTESTED or province in unit.weak:
            return 0.0
        strength += to is leader  # A tie goes to the unit that holds.
        more = ODDS[strength + unit.strength][opposition] - ODDS[strength][opposition]
        return more * max(self.stake(leader, to), LEAST_GAIN)

    def move(self, unit: Placement, to: Placement, verb: int = MOVE) -> None:
        strength = unit.weak.get(to.province, unit.strength) if verb == MOVE else unit.strength
        self.plan[unit], self.claims[to.province] = (verb, unit, to), (unit, to, strength)

    def hold(self, unit: Placement) -> None:
        self.stay(unit, HOLD, unit, unit)

    def support(self, unit: Placement, province: int) -> None:
        leader, to, strength = self.claims[province]
        self.claims[province] = leader, to, strength + unit.strength
        self.stay(unit, SUPPORT, leader, to)

    def stay(self, unit: Placement, verb: int, mover: Placement, to: Placement) -> None:
        self.plan[unit] = verb, mover, to
        if unit.province not in self.claims:
            self.claims[unit.province] = unit, unit, unit.strength
