"""`Threats`: the most that an enemy in each province could do to its neighbours, in either season."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from marchland.board import Terrain, Unit, Weak
from marchland.standard.chart import Chart
from marchland.standard.variants.crossings import Pairs

SEASONS = ("S", "F")
Strengths = tuple[tuple[str, int], ...]
"""Each unit kind's letter and strength."""
Guards = frozenset[str]
"""A threat is gone if any of these is behind the line: the enemy's province, or a gate on its way."""


class Threat(NamedTuple):
    guards: Guards
    strength: int


class Threats:
    """The enemy has any kind of unit wherever it likes. Strengths are doubled, so that halves are whole."""

    def __init__(self, chart: Chart, strengths: Strengths, lost_gates: frozenset[str]) -> None:
        """`lost_gates` open to the enemy even from behind the line."""
        board, crossings = chart.board, chart.crossings
        self.chart = chart
        self.provinces = sorted(
            id for id, p in board.provinces.items() if p.terrain is not Terrain.IMPASSABLE
        )
        self.strengths = {kind: 2 * strength for kind, strength in strengths}
        self.moves: dict[str, list[Threat]] = {id: [] for id in self.provinces}
        """The ways into each province, with what the move adds to the support that its unit could give."""
        self.supports: dict[str, list[Threat]] = {id: [] for id in self.provinces}
        """The supports for an attack on each province. They add up."""
        self.cuts: dict[str, list[tuple[str, Guards]]] = {id: [] for id in self.provinces}
        """The provinces from which a support that is given in each one could be cut."""
        self._gates: dict[tuple[str, str], Guards] = defaultdict(frozenset)
        for crossing in board.setup.variant.crossings:
            if crossing.gate:
                for way in (crossing.between, (crossing.between[1], crossing.between[0])):
                    self._gates[way] |= {crossing.gate}
        self._lost_gates = lost_gates
        weak, gated = frozenset(crossings.weak), frozenset(self._gates)
        seasons = [crossings.closed(season) for season in SEASONS]
        never, sometimes = seasons[0] & seasons[1], seasons[0] | seasons[1]
        self._ours = self._without(sometimes | weak | gated), self._without(sometimes | weak)
        self._add_supports(self._without(never | weak | gated), self._without(never | weak))
        self._add_moves(self._without(never))

    def units_in(self, province: str, power: str) -> Iterator[Unit]:
        """Yield each unit that could stand in a province."""
        for letter, kind in self.chart.board.kinds.items():
            for at in self.chart.board.locations(province, kind.moves):
                yield Unit(power, letter, at)

    def reach(self, unit: Unit) -> Mapping[str, Guards]:
        """Return where one of the line's units can support all year, and the gates that it needs for that."""
        shut, opened = (chart.support_reach(unit) for chart in self._ours)
        here = self.chart.province[unit.at]
        gated = {aim: gates for aim in opened - shut if (gates := self._gates.get((here, aim)))}
        return dict(sorted((dict.fromkeys(shut, Guards()) | gated).items()))

    def cost_of_cut(self, enemy: str, guards: Guards, target: str) -> int:
        """Return the support against a target that an enemy gives up in order to cut another one."""
        return sum(t.strength for t in self.supports[target] if enemy in t.guards and t.guards <= guards)

    def is_front(self, province: str, region: Collection[str]) -> bool:
        return any(move.guards.isdisjoint(region) for move in self.moves[province])

    def attack(self, province: str, region: Collection[str]) -> int:
        """Return the strength of the strongest attack on a province on the front."""
        moves, supports = (
            [threat.strength for threat in threats[province] if threat.guards.isdisjoint(region)]
            for threats in (self.moves, self.supports)
        )
        return max(moves) + sum(supports)

    def _without(self, closed: Pairs) -> Chart:
        return self.chart.without(closed) if closed else self.chart

    def _guards(self, start: str, end: str) -> Guards:
        return (self._gates.get((start, end), Guards()) - self._lost_gates) | {start}

    def _strongest(self, chart: Chart, province: str) -> dict[str, int]:
        strongest: dict[str, int] = defaultdict(int)
        for unit in self.units_in(province, ""):
            for aim in chart.support_reach(unit):
                strongest[aim] = max(strongest[aim], self.strengths[unit.kind])
        return strongest

    def _add_supports(self, shut: Chart, opened: Chart) -> None:
        for start in self.provinces:
            always = self._strongest(shut, start)
            for aim, most in sorted(self._strongest(opened, start).items()):
                if always[aim]:
                    self.supports[aim].append(Threat(Guards([start]), always[aim]))
                if most > always[aim]:
                    self.supports[aim].append(Threat(self._guards(start, aim), most - always[aim]))

    def _add_moves(self, chart: Chart) -> None:
        weak = self.chart.crossings.weak
        convoyed = max((self.strengths[kind] for kind in chart.convoyable_kinds), default=0)
        for start in self.provinces:
            strongest: dict[str, int] = {}
            for unit in self.units_in(start, ""):
                for end in chart.neighbours[unit.kind][unit.at]:
                    strength, crossing = self.strengths[unit.kind], weak.get((start, end))
                    if crossing:
                        strength = min(strength, chart.scale) if crossing is Weak.HALF else 0
                    strongest[end] = max(strongest.get(end, 0), strength)
            # A convoy ignores a weak crossing. Its last fleet counts as the army, since it cannot support.
            landings = chart.shores.get(start, Guards()) & chart.fleet_neighbours[start] if convoyed else ()
            for end, strength in sorted(strongest.items()):
                guards, strength = self._guards(start, end), max(strength, convoyed * (end in landings))
                self.moves[end].append(
                    Threat(guards, max(0, strength - self.cost_of_cut(start, guards, end)))
                )
                if (start, end) not in weak or end in landings:
                    self.cuts[end].append((start, guards))


@lru_cache(maxsize=8)
def threats_of(chart: Chart, strengths: Strengths, lost_gates: frozenset[str] = frozenset()) -> Threats:
    return Threats(chart, strengths, lost_gates)
