"""Playing orders out under the game's own rules, on a position that is built from a view."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from marchland.board import Unit
from marchland.bots.sight import Sight
from marchland.bots.tactics.plan import CONVOY, HOLD, VOYAGE, Deed, Plan, text
from marchland.bots.tactics.planner import Planner
from marchland.bots.tactics.tables import Post
from marchland.game import Position
from marchland.game.position import list_centres, list_units
from marchland.standard import Order, Standard

_ROUTED = 0.3
"""What it costs to be dislodged, beyond the province."""
_ROUTING = 0.1
"""What it is worth to dislodge another power's unit."""
_DESTROYED = 0.6
_DESTROYING = 0.3
"""The same two, for a unit that has nowhere to go."""


class Rehearsal:
    """The position, likely replies to it, and what each outcome would be worth to one power."""

    def __init__(self, sight: Sight, rules: Standard, planner: Planner, replies: Sequence[Plan]) -> None:
        self.planner, self.replies = planner, replies
        outlook, view = planner.outlook, planner.outlook.view
        self.tables = tables = outlook.tables
        self.units = {
            post: Unit(power, post.kind, post.at)
            for power, forces in zip(tables.powers, outlook.forces, strict=True)
            for post in forces
        }
        owners = {id: view.scene.owners[id] for id in sight.board.centres if id in view.scene.owners}
        position = Position(view.phase, list_units(self.units.values()), centres=list_centres(owners))
        self.state = rules.load(sight.board, sight.options, position)
        self.step = rules.steps[self.state.phase.kind]
        self.seat = sight.seat
        self.worths = _Worths(planner, sight.seat, owners)
        self._read: dict[tuple[Post, Deed], tuple[Order, ...]] = {}

    def orders(self, plan: Plan, units: Collection[Post]) -> list[Order]:
        """The plan's orders for those units, without any that only help a unit elsewhere."""
        orders: list[Order] = []
        for unit in units:
            deed = plan.get(unit)
            if deed and deed[0] != HOLD and deed[1] in units:
                if (unit, deed) not in self._read:
                    line = text(self.tables, unit, deed)
                    self._read[unit, deed] = self.step.read(self.state, self.units[unit].power, [line]).orders
                orders += self._read[unit, deed]
        return orders


class Theatre:
    """Some of a power's units, with only those others that have a say in how they fare."""

    def __init__(self, rehearsal: Rehearsal, plan: Plan, zone: set[int]) -> None:
        self._rehearsal = rehearsal
        near = (u for u in rehearsal.units if u.province in zone or not zone.isdisjoint(u.reach))
        self.cast = dict.fromkeys([*near, *_seaborne([plan, *rehearsal.replies], zone)])
        units = {rehearsal.tables.ids[post.province]: rehearsal.units[post] for post in self.cast}
        self._state = replace(rehearsal.state, units=units)
        self._replies = [rehearsal.orders(reply, self.cast) for reply in rehearsal.replies]

    def outcomes(self, plan: Plan) -> Iterable[float]:
        """What the plan comes to against each reply in turn."""
        rehearsal = self._rehearsal
        orders, worths = rehearsal.orders(plan, self.cast), rehearsal.worths
        for reply in self._replies:
            after, _ = rehearsal.step.resolve(self._state, orders + reply)
            total = sum(map(worths.__getitem__, after.units.values()))
            for beaten in after.dislodged.values():
                total += worths.dislodged(beaten.unit, trapped=not after.ways_out(beaten))
            yield total


def _seaborne(plans: Iterable[Plan], zone: set[int]) -> Iterable[Post]:
    """The armies that are to be landed in the zone, and their fleets."""
    for plan in plans:
        yield from (
            u for u, (verb, _, to) in plan.items() if verb in (VOYAGE, CONVOY) and to.province in zone
        )


class _Worths(dict[Unit, float]):
    """What it is worth to the power that a unit, of its own or not, stands somewhere when the phase ends."""

    def __init__(self, planner: Planner, seat: str, owners: dict[str, str]) -> None:
        self._planner, self._seat, self._owners = planner, seat, owners
        outlook = planner.outlook
        self._tables = outlook.tables
        values = outlook.values[planner.power] * (1.0 if outlook.fall else outlook.temper.spring)
        self._values = dict(zip(outlook.tables.centres.tolist(), values.tolist(), strict=True))

    def __missing__(self, unit: Unit) -> float:
        post = self._tables.posts[unit.kind][unit.at]
        value: float = self._values.get(post.province, 0.0)
        ours = self._owners.get(self._tables.ids[post.province]) == self._seat
        if unit.power != self._seat:
            worth = -value * ours
        elif ours:
            worth = self._place(post) + min(self._planner.prize[post.province], 0)
        else:
            worth = self._place(post) + value
        self[unit] = worth
        return worth

    def dislodged(self, unit: Unit, trapped: bool) -> float:
        if unit.power != self._seat:
            return _DESTROYING if trapped else _ROUTING
        return self._place(self._tables.posts[unit.kind][unit.at]) - (_DESTROYED if trapped else _ROUTED)

    def _place(self, post: Post) -> float:
        return self._planner.worth[post.row] - self._planner.prize[post.province]
