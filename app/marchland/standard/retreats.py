"""The retreat phase."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from marchland.board import Unit
from marchland.game import Choice, Choices, Notice
from marchland.game.view import Mark
from marchland.standard.clicks import unit_choice
from marchland.standard.marks import Played, aftermath_marks
from marchland.standard.orders import Flaw, Order, Orders, Verb
from marchland.standard.outcomes import Outcome, Reason, unless_illegal
from marchland.standard.state import State
from marchland.standard.step import Events, Step


class RetreatStep(Step):
    name = "retreats"

    def seats(self, state: State) -> tuple[str, ...]:
        if not state.dislodged:
            return ()
        fleeing = {unit.power for unit, ways in state.retreats.items() if ways}
        return tuple(filter(fleeing.__contains__, state.board.powers))

    def judge(self, state: State, order: Order) -> Flaw | None:
        chart, unit = state.chart, order.unit
        if order.verb not in (Verb.RETREAT, Verb.DISBAND):
            return Flaw.WRONG_PHASE
        if unit not in state.retreats:
            return Flaw.NOT_DISLODGED
        if order.verb is Verb.DISBAND or order.to in state.retreats[unit]:
            return None
        target = chart.province[order.to]
        if order.to not in chart.links[unit.kind][unit.at]:
            return Flaw.OUT_OF_REACH
        if target in state.units:
            return Flaw.OCCUPIED
        if target == state.dislodged[chart.province[unit.at]].attacked_from:
            return Flaw.ATTACKER_CAME_FROM
        return Flaw.STANDOFF if target in state.standoffs else Flaw.NO_RETREAT

    def warnings(self, state: State, seat: str, drafts: Mapping[str, Orders]) -> Iterator[Notice]:
        own = [order for order in drafts.get(seat, ()) if not order.flaw]
        ordered = {order.unit for order in own}
        for unit, ways in state.retreats.items():
            if unit.power == seat and ways and unit not in ordered:
                yield Notice(
                    seat, f"The {state.chart.describe(unit)} has no order, and will be disbanded.", unit.at
                )
        for target, orders in _arrivals(state, own).items():
            for order in orders if len(orders) > 1 else ():
                text = f"{order}: another unit retreats to {state.chart.name(target)}; both will be lost."
                yield Notice(seat, text, order.unit.at, str(order))

    def choices(self, state: State, seat: str, draft: Orders) -> Choices:
        own = (unit for unit in state.retreats if unit.power == seat)
        options = tuple(unit_choice(state.chart, unit, partial(_ways, state, unit)) for unit in own)
        return Choices("Choose a dislodged unit", options)

    def marks(self, state: State, orders: Sequence[Order]) -> Iterator[Mark]:
        yield from aftermath_marks(state, (order.unit for order in orders if not order.flaw))
        yield from super().marks(state, orders)

    def resolve(self, state: State, orders: Sequence[Order]) -> tuple[State, Events]:
        arrivals = _arrivals(state, orders)
        arrived = {
            target: order.unit._replace(at=order.to)
            for target, (order, *others) in arrivals.items()
            if not others
        }
        after = state.changed(units={**state.units, **arrived}, dislodged={}, standoffs=frozenset())
        return after, (Played(after, partial(_outcomes, state, orders, arrivals)),)


def _ways(state: State, unit: Unit) -> Choices:
    chart = state.chart
    options = [
        Choice(chart.name(at), at, order=str(Order(Verb.RETREAT, unit, at))) for at in state.retreats[unit]
    ]
    options.append(Choice("Disband", key="d", order=str(Order(Verb.DISBAND, unit))))
    return Choices(f"Retreat or disband the {chart.describe(unit)}", tuple(options))


def _arrivals(state: State, orders: Sequence[Order]) -> dict[str, list[Order]]:
    arrivals: dict[str, list[Order]] = {}
    for order in orders:
        if order.verb is Verb.RETREAT and not order.flaw:
            arrivals.setdefault(state.chart.province[order.to], []).append(order)
    return arrivals


def _outcomes(state: State, orders: Sequence[Order], arrivals: Mapping[str, list[Order]]) -> list[Outcome]:
    def outcome(order: Order) -> Outcome:
        if order.verb is Verb.DISBAND:
            return Outcome(order, Reason.DISBANDED)
        others = tuple(other.unit for other in arrivals[state.chart.province[order.to]] if other != order)
        return Outcome(order, Reason.COLLIDED if others else Reason.RETREATED, others)

    ordered = {order.unit for order in orders if not order.flaw}
    return [unless_illegal(order, outcome) for order in orders] + [
        Outcome(Order(Verb.DISBAND, unit), Reason.ABANDONED if ways else Reason.TRAPPED)
        for unit, ways in state.retreats.items()
        if unit not in ordered
    ]
