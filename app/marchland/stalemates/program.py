"""The integer program whose solutions are stalemate lines.

A province that the enemy can enter needs a unit, and with its supports that unit must be as strong as the
strongest attack. A support counts only as much as any enemy that could cut it would add to that attack,
so that cutting never pays.
"""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from functools import lru_cache
from math import inf
from typing import NamedTuple

from marchland.board import Unit
from marchland.stalemates.threats import Guards, Threats

Terms = Iterable[tuple[int, float]]
"""A sum of variables, each with its factor."""


class Duty(NamedTuple):
    """What a unit might do in a line."""

    unit: Unit
    aim: str = ""
    """The province that it supports, or "" if it holds."""
    worth: int = 0
    needs: tuple[Guards, ...] = ()
    """The support counts if a province of each of these sets is behind the line."""


class Solution(NamedTuple):
    region: frozenset[str]
    duties: tuple[Duty, ...]
    chosen: frozenset[int]
    """The variables that are 1."""


@lru_cache(maxsize=4096)
def duties_of(threats: Threats, unit: Unit, gates: frozenset[str]) -> tuple[Duty, ...]:
    """Return all that a unit might do. `gates` are those that open to it while they are behind the line."""
    duties, strength = [Duty(unit)], threats.strengths[unit.kind]
    cuts = threats.cuts[threats.chart.province[unit.at]]
    for aim, through in threats.reach(unit).items():
        if all(gate in gates for gate in through):
            costs = [
                (threats.cost_of_cut(enemy, guards, aim), guards) for enemy, guards in cuts if enemy != aim
            ]
            for worth in sorted({strength, *(cost for cost, _ in costs if 0 < cost < strength)}):
                cutters = (guards for cost, guards in costs if cost < worth)
                duties.append(
                    Duty(unit, aim, worth, (*cutters, *(Guards([gate]) for gate in sorted(through))))
                )
    return tuple(duties)


def largest_region(threats: Threats, duties: Mapping[str, Sequence[Duty]], region: Iterable[str]) -> set[str]:
    """Return what is left of a region without the provinces that would fall even with every support.

    Every line within the region lies within the result. This is far quicker than the program.
    """
    left, helpers = set(region), defaultdict[str, list[tuple[str, Duty]]](list)
    for province, own in duties.items():
        for duty in own:
            helpers[duty.aim].append((province, duty))

    def falls(province: str) -> bool:
        if not threats.is_front(province, left):
            return False
        if not duties.get(province):
            return True
        best: dict[str, int] = {}
        for helper, duty in helpers[province]:
            if helper in left and not any(guards.isdisjoint(left) for guards in duty.needs):
                best[helper] = max(best.get(helper, 0), duty.worth)
        own = max(threats.strengths[duty.unit.kind] for duty in duties[province])
        return own + sum(best.values()) < threats.attack(province, left)

    while lost := [province for province in left if falls(province)]:
        left.difference_update(lost)
    return left


class Program:
    """Lines that hold all of `inside`, any of `free`, and nothing else. Callers add their own constraints."""

    def __init__(
        self,
        threats: Threats,
        duties: Mapping[str, Sequence[Duty]],
        inside: Collection[str],
        free: Collection[str],
    ) -> None:
        self._threats, self._inside = threats, frozenset(inside)
        self._bounds: list[tuple[float, float, bool]] = []
        self._rows: list[tuple[list[tuple[int, float]], float, float]] = []
        self._shared: dict[Hashable, int] = {}
        self.held = {id: self.variable(low=id in self._inside) for id in sorted({*inside, *free})}
        """For each province, whether it is on or behind the line."""
        fronts = {id for id in self.held if threats.is_front(id, self._inside)}
        self.duties = {
            id: [
                (self.variable(), duty)
                for duty in duties.get(id, ())
                if (duty.aim in fronts and not any(need.isdisjoint(self.held) for need in duty.needs))
                or not duty.aim
            ]
            for id in self.held
        }
        """For each province, whether its unit has each duty."""
        supports = defaultdict[str, list[tuple[int, float]]](list)
        for id, own in self.duties.items():
            self.require([*self.occupied(id), (self.held[id], -1)], high=0)
            needing, aiming = defaultdict[Guards, list[int]](list), defaultdict[str, list[int]](list)
            for variable, duty in own:
                if duty.aim:
                    supports[duty.aim].append((variable, duty.worth))
                    aiming[duty.aim].append(variable)
                for need in duty.needs:
                    needing[need].append(variable)
            for need, variables in needing.items():
                if need.isdisjoint(self._inside):
                    self.require([*((each, 1) for each in variables), *self._any_of(need, -1)], high=0)
            for aim, variables in aiming.items():
                self.require([*((each, 1) for each in variables), *self.occupied(aim, -1)], high=0)
        for id in sorted(fronts):
            self._defend(id, supports[id])

    def variable(self, low: float = 0, high: float = 1, whole: bool = True) -> int:
        self._bounds.append((low, high, whole))
        return len(self._bounds) - 1

    def require(self, terms: Terms, low: float = -inf, high: float = inf) -> None:
        self._rows.append((list(terms), low, high))

    def occupied(self, province: str, factor: float = 1) -> list[tuple[int, float]]:
        return [(variable, factor) for variable, _ in self.duties[province]]

    def units(self, factor: float = 1) -> list[tuple[int, float]]:
        return [term for id in self.duties for term in self.occupied(id, factor)]

    def centres(self, factor: float = 1) -> list[tuple[int, float]]:
        return [(variable, factor) for id, variable in self.held.items() if id in self._threats.chart.centres]

    def _any_of(self, guards: Guards, factor: float) -> list[tuple[int, float]]:
        return [(self.held[id], factor) for id in sorted(guards) if id in self.held]

    def _defend(self, province: str, supports: Terms) -> None:
        threats, held = self._threats, self.held[province]
        front, extra = self.variable(whole=False), self.variable(high=inf, whole=False)
        self.require([(front, 1), *self.occupied(province, -1)], high=0)
        attack: list[tuple[int, float]] = [(extra, 1)]
        exposed: dict[Guards, int] = {}

        def exposure(guards: Guards, where: int) -> int:
            """A variable that is 1 where the threat is real."""
            if guards not in exposed:
                exposed[guards] = self.variable(whole=False)
                self.require([(where, 1), *self._any_of(guards, -1), (exposed[guards], -1)], high=0)
            return exposed[guards]

        for guards, strength in threats.moves[province]:
            if guards.isdisjoint(self._inside):
                self.require([(exposure(guards, held), 1), (front, -1)], high=0)
                if strength:
                    self.require([(exposed[guards], strength), (extra, -1)], high=0)
        for guards, strength in threats.supports[province]:
            if guards.isdisjoint(self._inside):
                attack.append((exposure(guards, front), strength))
        own = [(variable, threats.strengths[duty.unit.kind]) for variable, duty in self.duties[province]]
        self.require([*attack, *((variable, -worth) for variable, worth in (*own, *supports))], high=0)

    def solve(self, cost: Terms, nodes: int, seconds: float | None = None) -> Solution | None:
        """Return the cheapest line that is found in so many nodes of the search, if any is."""
        import numpy as np
        from scipy.optimize import Bounds, LinearConstraint, milp  # Slow to import.
        from scipy.sparse import coo_array

        costs = np.zeros(len(self._bounds))
        for variable, factor in cost:
            costs[variable] += factor
        cells = [(row, *term) for row, (terms, _, _) in enumerate(self._rows) for term in terms]
        rows, columns, factors = np.array(cells).T
        matrix = coo_array(
            (factors, (rows.astype(np.int32), columns.astype(np.int32))), shape=(len(self._rows), len(costs))
        )
        low, high, whole = np.array(self._bounds, float).T
        result = milp(
            costs,
            integrality=whole.astype(int),
            bounds=Bounds(low, high),
            constraints=LinearConstraint(matrix, [r[1] for r in self._rows], [r[2] for r in self._rows]),
            options={"node_limit": nodes, "time_limit": inf if seconds is None else seconds},
        )
        if result.x is None:
            return None
        chosen = frozenset(np.flatnonzero(result.x > 0.5).tolist())
        region = frozenset(id for id, variable in self.held.items() if variable in chosen)
        duties = {id: duty for id, own in self.duties.items() for variable, duty in own if variable in chosen}
        return Solution(region, self._without_idle_supports(region, duties), chosen)

    def _without_idle_supports(self, region: frozenset[str], duties: dict[str, Duty]) -> tuple[Duty, ...]:
        threats = self._threats
        for id, duty in duties.items():
            if aim := duty.aim:
                others = sum(other.worth for other in duties.values() if other.aim == aim) - duty.worth
                own = threats.strengths[duties[aim].unit.kind]
                if not threats.is_front(aim, region) or own + others >= threats.attack(aim, region):
                    duties[id] = Duty(duty.unit)
        return tuple(duties.values())
