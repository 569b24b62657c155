"""Attacks a line with the adjudicator. This shares no reckoning with the program that finds lines."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from marchland.board import Unit
from marchland.stalemates.line import Line
from marchland.standard import MovementStep, Order, Standard, State, Verb
from marchland.standard.state import MOVEMENT

_ENEMY = "the enemy"
"""A power that no map has, since ids are in capitals."""


class Breach(NamedTuple):
    phase: str
    province: str
    orders: tuple[Order, ...]
    """The enemy's orders that take the province."""


def movement_step(rules: object) -> MovementStep | None:
    """Return how a rule set adjudicates moves, or None if its units do not hold and support."""
    step = rules.steps.get(MOVEMENT) if isinstance(rules, Standard) else None
    return step if isinstance(step, MovementStep) else None


def find_breach(rules: Standard, state: State, line: Line) -> Breach | None:
    """Return an attack that breaks the line in some season, or None if it holds.

    `state` says who owns the gates behind the line; its units are ignored. Each province is attacked by
    each unit that could enter it: once with all possible support, and once with the cuts that pay best.
    """
    step = movement_step(rules)
    assert step
    region, chart = frozenset(line.provinces), state.chart
    lost = dict.fromkeys(state.board.provinces.keys() - region, _ENEMY)
    units = {chart.province[unit.at]: unit for unit in line.units}
    owners = {**state.owners, **dict.fromkeys(chart.centres - region, _ENEMY)}
    land = {**state.land, **{id: _ENEMY for id in lost if id in state.board.army_links}}
    for gate in region.intersection(crossing.gate for crossing in state.board.setup.variant.crossings):
        holder = state.holder(gate)
        if holder and holder != state.board.neutral and all(holder != unit.power for unit in line.units):
            (owners if gate in chart.centres else land)[gate] = _ENEMY
    seasons = [season for season, kind in rules.calendar if kind == MOVEMENT]
    for season in seasons if chart.crossings.close else seasons[:1]:
        besieged = state.changed(
            phase=state.phase._replace(season=season, kind=MOVEMENT),
            units=units,
            owners=owners,
            land=land,
            dislodged={},
            immobile=frozenset(),
            fog=None,
        )
        if breach := _Siege(step, besieged, line).breach():
            return breach
    return None


_Way = tuple[Order, ...]
"""A move, followed by the convoys that carry it, of which the first is next to its target."""


class _Siege:
    def __init__(self, step: MovementStep, state: State, line: Line) -> None:
        self._step, self._state, self._orders = step, state, line.orders
        self._region, self._chart = frozenset(line.provinces), state.open_to(_ENEMY).chart
        self._strengths = step.strengths(state)
        self._ways = defaultdict[str, list[_Way]](list)
        self._supporters = defaultdict[str, dict[str, Unit]](dict)
        """For each target, the strongest enemy in each province that could support an attack on it."""
        board, chart = state.board, self._chart
        kinds = sorted(board.kinds.values(), key=lambda kind: self._strengths[kind.letter])
        for id in sorted(board.provinces.keys() - self._region):
            for unit in (Unit(_ENEMY, k.letter, at) for k in kinds for at in board.locations(id, k.moves)):
                for to in sorted(chart.links[unit.kind][unit.at]):
                    if chart.province[to] in self._region:
                        self._ways[chart.province[to]].append((Order(Verb.MOVE, unit, to),))
                for aim in state.support_reach(unit) & self._region:
                    self._supporters[aim][id] = unit
            for shore in sorted(chart.shores.get(id, frozenset()) & self._region):
                self._ways[shore] += self._landings(id, shore)

    def _landings(self, sea: str, shore: str) -> Iterator[_Way]:
        """Yield a convoy through the sea for each kind, from the nearest land that is not needed there."""
        chart = self._chart
        near = {shore}.union(*(chart.adjacent[id] for id in chart.adjacent[shore]))
        routes = {sea: [sea]}
        starts, queue = list[tuple[str, list[str]]](), [sea]
        for here in queue:
            starts += ((land, routes[here]) for land in sorted(chart.shores[here] - self._region))
            if any(land not in near for land, _ in starts):
                break
            for other in sorted(chart.adjacent_seas[here] - self._region - routes.keys()):
                routes[other] = [*routes[here], other]
                queue.append(other)
        usable = [(land, seas) for land, seas in starts if land not in seas]
        if usable and chart.fleet:
            land, seas = min(usable, key=lambda start: start[0] in near)
            moves = chart.board.kinds[chart.fleet].moves
            fleets = [Unit(_ENEMY, chart.fleet, chart.board.locations(id, moves)[0]) for id in seas]
            for army in (Unit(_ENEMY, kind, land) for kind in sorted(chart.convoyable_kinds)):
                convoys = (Order(Verb.CONVOY, fleet, shore, army) for fleet in fleets)
                yield Order(Verb.MOVE, army, shore, via=True), *convoys

    def breach(self) -> Breach | None:
        for target, ways in sorted(self._ways.items()):
            for way in ways:
                cuts = self._best_cuts(target, way)
                for others in ((), cuts) if cuts else ((),):
                    orders = self._with_supports(target, (*way, *others))
                    if self._falls(target, orders):
                        return Breach(str(self._state.phase), target, orders)
        return None

    def _place(self, order: Order) -> str:
        return self._chart.province[order.unit.at]

    def _best_cuts(self, target: str, attack: _Way) -> tuple[Order, ...]:
        """Match enemies with the target's supporters, to cut the most support for the least given up."""
        from scipy.optimize import linear_sum_assignment

        busy, weak = {*map(self._place, attack)}, self._state.chart.crossings.weak
        helpers = [o for o in self._orders if o.other and self._chart.province[o.other.at] == target]
        options: dict[tuple[str, int], _Way] = {}
        for number, helper in enumerate(helpers):
            for way in self._ways.get(self._place(helper), ()):
                enemy = self._place(way[1] if way[1:] else way[0])
                cuts = len(way) > 1 or (enemy, self._place(helper)) not in weak
                if cuts and busy.isdisjoint(map(self._place, way)):
                    options.setdefault((enemy, number), way)
        if not (enemies := sorted({enemy for enemy, _ in options})):
            return ()

        def gain(enemy: str, number: int) -> int:
            supporter = self._supporters[target].get(enemy)
            given_up = self._strengths[supporter.kind] if supporter else 0
            return max(0, self._strengths[helpers[number].unit.kind] - given_up) * (
                (enemy, number) in options
            )

        gains = [[gain(enemy, number) for number in range(len(helpers))] for enemy in enemies]
        orders: list[Order] = []
        for row, column in zip(*linear_sum_assignment(gains, maximize=True), strict=True):
            way = options[enemies[row], int(column)] if gains[row][column] else ()
            if busy.isdisjoint(places := {*map(self._place, way)}):
                busy |= places
                orders += way
        return tuple(orders)

    def _with_supports(self, target: str, orders: tuple[Order, ...]) -> tuple[Order, ...]:
        busy = {*map(self._place, orders)}
        idle = (unit for id, unit in self._supporters[target].items() if id not in busy)
        return *orders, *(Order(Verb.SUPPORT, unit, target, orders[0].unit) for unit in idle)

    def _falls(self, target: str, attack: tuple[Order, ...]) -> bool:
        enemies: Mapping[str, Unit] = {self._place(order): order.unit for order in attack}
        state = self._state.changed(units={**self._state.units, **enemies})
        orders = [order.with_flaw(self._step.judge(state, order)) for order in (*self._orders, *attack)]
        there = self._step.resolve(state, orders)[0].units.get(target)
        return there is not None and there.power == _ENEMY
