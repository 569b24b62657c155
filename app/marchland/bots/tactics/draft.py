"""One power's moves while they are being chosen: the deeds so far, and what a further one would gain."""

from collections.abc import Callable, Sequence
from operator import itemgetter
from typing import NamedTuple

from marchland.bots.tactics.odds import CONTESTED, ODDS
from marchland.bots.tactics.plan import HOLD, MOVE, SUPPORT, VOYAGE, Plan
from marchland.bots.tactics.tables import Post, Tables
from marchland.bots.tactics.temper import Temper

LEAST = 0.02
"""What an order must gain before it ties a unit down. Chance of this size settles ties."""
_SLUGGISH = 0.4
"""The share of the whim that counts against a move. Under a half, so a unit rather moves than stands."""

by_gain = itemgetter(0)
"""Sorts tuples that begin with a gain, without comparing what follows it."""

Claim = tuple[Post, Post, int]
"""The unit that is to end up in a province, its post there, and its strength with its supports."""


class Situation(NamedTuple):
    """One power's part of the outlook, in lists, which are quicker to index than arrays."""

    tables: Tables
    temper: Temper
    own: dict[int, Post]
    """Its units, by province."""
    worth: Sequence[float]
    prize: Sequence[float]
    opposition: Sequence[int]
    random: Callable[[], float]


class Draft:
    """Each order is worth what it would gain, times the odds that it comes off."""

    def __init__(self, situation: Situation, settled: Plan, whim: float) -> None:
        self.tables, self.temper, self.own, self.worth, self.prize, self.opposition, self.random = situation
        self.whim = whim
        self.plan: Plan = dict(settled)
        self.claims: dict[int, Claim] = {}
        self.moves: dict[Post, list[tuple[float, Post]]] = {}
        """For each free unit, what its moves would gain unsupported, the best first."""
        self.gains: dict[Post, float] = {}
        """What a free unit gives up by staying where it is."""
        for unit, (verb, _, to) in settled.items():
            end = to if verb in (MOVE, VOYAGE) else unit
            self.claims[end.province] = unit, end, unit.strength
        for unit, (verb, _, to) in settled.items():
            if verb == SUPPORT and (claim := self.claims.get(to.province)):
                self.claims[to.province] = claim[0], claim[1], claim[2] + unit.strength

    def weigh(self) -> None:
        """Fill in `moves` and `gains` for the units that have no deed yet."""
        worth, opposition, own, claims = self.worth, self.opposition, self.own, self.claims
        random, plan, calm = self.random, self.plan, self.temper.whim
        for unit in own.values():
            if unit in plan:
                continue
            odds, here, whim = ODDS[unit.strength], worth[unit.row], self.whim
            if whim != calm and all(opposition[to.province] < CONTESTED for to in unit.steps):
                whim = calm
            moves = [
                (odds[opposition[to.province]] * (worth[to.row] - here) + whim * (random() - _SLUGGISH), to)
                for to in unit.steps
            ]
            moves.sort(key=by_gain, reverse=True)
            self.moves[unit], self.gains[unit] = moves, 0.0
            for gain, to in moves:
                if gain <= 0:
                    break
                if to.province not in own and to.province not in claims:
                    self.gains[unit] = gain
                    break

    def stake(self, unit: Post, to: Post) -> float:
        """What hangs on a unit's getting to a post, or keeping it."""
        if to is unit:
            return self.prize[unit.province] + self.temper.footing
        return self.worth[to.row] - self.worth[unit.row]

    def backing(self, unit: Post, province: int) -> float:
        """What a unit's support adds for the one that has claimed a province."""
        leader, to, strength = self.claims[province]
        opposition = self.opposition[province]
        if opposition < CONTESTED:
            return 0.0
        strength += to is leader  # A tie goes to the unit that holds.
        more = ODDS[strength + unit.strength][opposition] - ODDS[strength][opposition]
        return more * max(self.stake(leader, to), LEAST)

    def move(self, unit: Post, to: Post, verb: int = MOVE) -> None:
        self.plan[unit], self.claims[to.province] = (verb, unit, to), (unit, to, unit.strength)

    def hold(self, unit: Post) -> None:
        self.stay(unit, HOLD, unit, unit)

    def support(self, unit: Post, province: int) -> None:
        leader, to, strength = self.claims[province]
        self.claims[province] = leader, to, strength + unit.strength
        self.stay(unit, SUPPORT, leader, to)

    def stay(self, unit: Post, verb: int, mover: Post, to: Post) -> None:
        self.plan[unit] = verb, mover, to
        if unit.province not in self.claims:
            self.claims[unit.province] = unit, unit, unit.strength
