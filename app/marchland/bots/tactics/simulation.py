"""Adjudicating candidate orders under the game's own rules, on a position that is built from a view."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from marchland.board import Unit
from marchland.bots.sight import Sight
from marchland.bots.tactics.plan import CONVOY, HOLD, MOVE, VIA_CONVOY, Move, Plan, end_of, text
from marchland.bots.tactics.planner import Planner
from marchland.bots.tactics.tables import Placement
from marchland.standard import Order, Standard

_DISLODGED = 0.3
"""What it costs to be dislodged, beyond the province."""
_DISLODGING = 0.1
"""What it is worth to dislodge another power's unit."""
_DESTROYED = 0.6
_DESTROYING = 0.3
"""The same two, for a unit that has nowhere to go."""
_GOING_BACK = 0.15
"""What it costs to order a unit back to where it has just come from."""
_HOME_LEFT_OPEN = 9.0
"""What it costs in the first Fall that a rival could walk into a home centre, divided by the power's centres.
It counts even if no reply does so, since the bot has not yet seen how its rivals play."""
_OPEN, _OUTNUMBERED = 0.35, 0.15
"""What it costs after Spring that a centre of its own has a rival beside it and none of its own units; or two
rivals and at most one."""
_UNGUARDED, _OUTNUMBERING = 0.3, 0.1
"""What the same is worth at another's centre."""
_AFTER_FALL = 0.3
"""What is left of these when the next phase is in Spring."""


class Simulation:
    """The position, likely replies to it, and what each outcome would be worth to one power."""

    def __init__(self, sight: Sight, rules: Standard, planner: Planner, replies: Sequence[Plan]) -> None:
        self.planner, self.replies = planner, replies
        self.evaluation, self.tables = planner.evaluation, planner.evaluation.tables
        self.units = planner.evaluation.units
        self.state = planner.evaluation.state(rules, sight.options)
        self.step = rules.steps[self.state.phase.kind]
        self.worths = _Worths(planner, sight.seat)
        self.balance = _Balance(planner, sight.seat)
        first_fall = self.evaluation.fall and len(sight.history) <= 1
        self.exposed = _exposed_homes(planner) if first_fall else set()
        self._read: dict[tuple[Placement, Move], tuple[Order, ...]] = {}

    def orders(self, plan: Plan, units: Collection[Placement]) -> list[Order]:
        """The plan's orders for those units, without any that only help a unit elsewhere."""
        orders: list[Order] = []
        for unit in units:
            move = plan.get(unit)
            if move and move[0] != HOLD and move[1] in units:
                if (unit, move) not in self._read:
                    line = text(self.tables, unit, move)
                    self._read[unit, move] = self.step.read(self.state, self.units[unit].power, [line]).orders
                orders += self._read[unit, move]
        return orders


class LocalPosition:
    """A part of the position: some of a power's units, and the others that can affect them."""

    def __init__(self, simulation: Simulation, plan: Plan, zone: set[int]) -> None:
        self._simulation = simulation
        near = simulation.evaluation.units_near(zone)
        self.units = dict.fromkeys([*near, *_convoyed_into([plan, *simulation.replies], zone)])
        units = {
            simulation.tables.ids[placement.province]: simulation.units[placement] for placement in self.units
        }
        self._came_from = [each for each in simulation.planner.came_from.items() if each[0] in self.units]
        self._exposed = simulation.exposed & zone
        self._state = replace(simulation.state, units=units)
        self._replies = [simulation.orders(reply, self.units) for reply in simulation.replies]

    def outcomes(self, plan: Plan) -> Iterable[float]:
        """The plan's score against each reply in turn."""
        simulation = self._simulation
        orders, worths = simulation.orders(plan, self.units), simulation.worths
        returns = (plan[unit][0] == MOVE and plan[unit][2].province == left for unit, left in self._came_from)
        cost, planner = _GOING_BACK * sum(returns), simulation.planner
        if self._exposed:
            left_open = self._exposed.difference(end_of(plan, unit).province for unit in plan)
            cost += _HOME_LEFT_OPEN * len(left_open) / planner.evaluation.ownership.sizes[planner.power]
        for reply in self._replies:
            after, _ = simulation.step.resolve(self._state, orders + reply)
            total = sum(map(worths.__getitem__, after.units.values()))
            total += simulation.balance.of(after.units.values())
            for beaten in after.dislodged.values():
                total += worths.dislodged(beaten.unit, trapped=not after.retreat_options(beaten))
            yield total - cost


def _exposed_homes(planner: Planner) -> set[int]:
    """The power's home centres that a unit of a power that is no ally could move into."""
    evaluation, power, friends = planner.evaluation, planner.power, {planner.power, *planner.allies}
    homes = {each for each in evaluation.ownership.centres[power] if evaluation.tables.homes[power, each]}
    rivals = (unit for rival, units in enumerate(evaluation.forces) if rival not in friends for unit in units)
    return homes.intersection(to.province for unit in rivals for to in unit.steps)


def _convoyed_into(plans: Iterable[Plan], zone: set[int]) -> Iterable[Placement]:
    """The armies that are to be landed in the zone, and their fleets."""
    for plan in plans:
        yield from (
            u for u, (verb, _, to) in plan.items() if verb in (VIA_CONVOY, CONVOY) and to.province in zone
        )


class _Balance(dict[Unit, tuple[int, int, int]]):
    """Looks one phase ahead, at who could then get into each centre. A set of provinces is one number here.

    For each unit it holds its side, its province if that is a centre, and the centres that it covers.
    """

    def __init__(self, planner: Planner, seat: str) -> None:
        evaluation = planner.evaluation
        self._tables, self._seat, self._fall = evaluation.tables, seat, evaluation.fall
        self._allies = {name for name, number in self._tables.powers.items() if number in planner.allies}
        self._owned = self._set(evaluation.ownership.centres[planner.power])
        self._wanted = self._set((planner.viewpoint.values > 0).nonzero()[0].tolist())

    def _set(self, provinces: Iterable[int]) -> int:
        centres = self._tables.centre_number
        return sum(1 << centres[province] for province in set(provinces) if province in centres)

    def __missing__(self, unit: Unit) -> tuple[int, int, int]:
        placement = self._tables.placements[unit.kind][unit.at]
        here = self._set([placement.province])
        around = self._set(to.province for to in placement.steps) * (unit.power in self._tables.powers)
        side = 1 if unit.power == self._seat else 0 if unit.power in self._allies else -1
        found = self[unit] = side, here, here | around
        return found

    def of(self, units: Iterable[Unit]) -> float:
        owned, ours, ours_twice, theirs, theirs_twice, taken = self._owned, 0, 0, 0, 0, 0
        for side, here, covered in map(self.__getitem__, units):
            if side > 0:
                ours_twice |= ours & covered
                ours |= covered
                taken |= here
            elif side:
                theirs_twice |= theirs & covered
                theirs |= covered
                if self._fall:
                    owned &= ~here
        owned |= taken
        wanted = self._wanted & ~owned
        worth = (
            _UNGUARDED * (wanted & ours & ~theirs).bit_count()
            + _OUTNUMBERING * (wanted & ours_twice & ~theirs_twice).bit_count()
            - _OPEN * (owned & theirs & ~ours).bit_count()
            - _OUTNUMBERED * (owned & theirs_twice & ~ours_twice).bit_count()
        )
        return worth * _AFTER_FALL if self._fall else worth


class _Worths(dict[Unit, float]):
    """What it is worth to the power that a unit, of its own or not, stands somewhere when the phase ends."""

    def __init__(self, planner: Planner, seat: str) -> None:
        self._planner, self._seat, evaluation = planner, seat, planner.evaluation
        self._own = evaluation.ownership.centres[planner.power]
        self._tables = evaluation.tables
        self._values = planner.viewpoint.values * (
            1.0 if evaluation.fall else evaluation.weights.take_in_spring
        )

    def __missing__(self, unit: Unit) -> float:
        placement = self._tables.placements[unit.kind][unit.at]
        value = float(self._values[placement.province])
        ours = placement.province in self._own
        if unit.power != self._seat:
            worth = -value * ours
        elif ours:
            worth = self._place(placement) + min(self._planner.bonus[placement.province], 0)
        else:
            worth = self._place(placement) + value
        self[unit] = worth
        return worth

    def dislodged(self, unit: Unit, trapped: bool) -> float:
        if unit.power != self._seat:
            return _DESTROYING if trapped else _DISLODGING
        return self._place(self._tables.placements[unit.kind][unit.at]) - (
            _DESTROYED if trapped else _DISLODGED
        )

    def _place(self, placement: Placement) -> float:
        return self._planner.worth[placement.row] - self._planner.bonus[placement.province]
