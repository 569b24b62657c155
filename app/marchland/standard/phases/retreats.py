"""The retreat phase, and the sandbox's brushes for setting one up by hand."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial

from marchland.board import Unit
from marchland.errors import MarchlandError
from marchland.game import Choice, Choices, Notice
from marchland.game.view import Mark
from marchland.standard.judge.outcomes import Outcome, Reason
from marchland.standard.orders import Flaw, Order, Orders, Verb
from marchland.standard.phases.choices import unit_choice
from marchland.standard.phases.step import Events, Step
from marchland.standard.reports import ResolvedPhase, retreat_marks
from marchland.standard.state import Dislodged, State


class RetreatStep(Step):
    name = "retreats"

    def seats(self, state: State) -> tuple[str, ...]:
        if not state.dislodged:
            return ()
        retreating = {unit.power for unit, options in state.retreats.items() if options}
        return tuple(filter(retreating.__contains__, state.board.powers))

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
        if state.never_retreats(unit):
            return Flaw.IMMOBILE
        if (way := (chart.province[unit.at], target)) in state.closed_to(unit.power):
            return Flaw.CLOSED if way in chart.crossings.closed(state.phase.season) else Flaw.GATED
        if target in state.units:
            return Flaw.OCCUPIED
        if target == state.dislodged[chart.province[unit.at]].attacked_from:
            return Flaw.ATTACKER_CAME_FROM
        return Flaw.STANDOFF if target in state.standoffs else Flaw.NO_RETREAT

    def warnings(self, state: State, seat: str, drafts: Mapping[str, Orders]) -> Iterator[Notice]:
        own = [order for order in drafts.get(seat, ()) if not order.flaw]
        ordered = {order.unit for order in own}
        for unit, options in state.retreats.items():
            if unit.power == seat and options and unit not in ordered:
                yield Notice(
                    seat, f"The {state.chart.describe(unit)} has no order, and will be disbanded.", unit.at
                )
        for target, orders in _arrivals(state, own).items():
            name = state.chart.name(target)
            winner = _arriving(state, orders)
            for order in (order for order in orders if order is not winner):
                lost = "this one" if winner else "both"
                text = f"{order}: another unit retreats to {name}, so {lost} will be disbanded."
                yield Notice(seat, text, order.unit.at, str(order))

    def due(self, state: State, seat: str) -> Iterator[str]:
        chart, name = state.chart, state.board.powers[seat].name
        for unit, options in state.retreats.items():
            if unit.power == seat and options:
                places = ", ".join(map(chart.name, options))
                yield f"{name}'s {chart.describe(unit)} may retreat to {places}, or disband."

    def choices(self, state: State, seat: str, draft: Orders) -> Choices:
        own = (unit for unit in state.retreats if unit.power == seat)
        options = tuple(
            unit_choice(state.chart, unit, partial(_retreat_choices, state, unit)) for unit in own
        )
        return Choices("Choose a dislodged unit", options)

    def marks(self, state: State, orders: Sequence[Order]) -> Iterator[Mark]:
        yield from retreat_marks(state, (order.unit for order in orders if not order.flaw))
        yield from super().marks(state, orders)

    def resolve(self, state: State, orders: Sequence[Order]) -> tuple[State, Events]:
        arrivals = _arrivals(state, orders)
        arrived = {
            target: Unit(order.unit.power, order.unit.kind, order.to)
            for target, rivals in arrivals.items()
            if (order := _arriving(state, rivals))
        }
        after = state.changed(units={**state.units, **arrived}, dislodged={}, standoffs=frozenset())
        return after, (ResolvedPhase(after, partial(_outcomes, state, orders, arrivals)),)


def _retreat_choices(state: State, unit: Unit) -> Choices:
    chart = state.chart
    options = [
        Choice(chart.name(at), at, order=str(Order(Verb.RETREAT, unit, at))) for at in state.retreats[unit]
    ]
    options.append(Choice("Disband", key="d", order=str(Order(Verb.DISBAND, unit))))
    return Choices(f"Retreat or disband the {chart.describe(unit)}", tuple(options))


def _arrivals(state: State, orders: Sequence[Order]) -> dict[str, list[Order]]:
    """Return the legal retreats into each province."""
    arrivals: dict[str, list[Order]] = {}
    for order in orders:
        if order.verb is Verb.RETREAT and not order.flaw:
            arrivals.setdefault(state.chart.province[order.to], []).append(order)
    return arrivals


def _arriving(state: State, rivals: Sequence[Order]) -> Order | None:
    """Return the one of the retreats to a province that succeeds. A weak one gives way to any other."""
    if len(rivals) == 1:
        return rivals[0]
    province, weak = state.chart.province, state.chart.crossings.weak
    best = [order for order in rivals if (province[order.unit.at], province[order.to]) not in weak] or rivals
    return best[0] if len(best) == 1 else None


def _outcomes(state: State, orders: Sequence[Order], arrivals: Mapping[str, list[Order]]) -> list[Outcome]:
    def outcome(order: Order) -> Outcome:
        if order.flaw:
            return Outcome(order, Reason.ILLEGAL)
        if order.verb is Verb.DISBAND:
            return Outcome(order, Reason.DISBANDED)
        rivals = arrivals[state.chart.province[order.to]]
        if (winner := _arriving(state, rivals)) == order:
            return Outcome(order, Reason.RETREATED)
        if winner:
            return Outcome(order, Reason.GAVE_WAY, (winner.unit,))
        return Outcome(order, Reason.COLLIDED, tuple(other.unit for other in rivals if other != order))

    def unordered(unit: Unit) -> Reason:
        if state.retreats[unit]:
            return Reason.NO_RETREAT_ORDER
        return Reason.ROOTED if state.never_retreats(unit) else Reason.TRAPPED

    ordered = {order.unit for order in orders if not order.flaw}
    return [outcome(order) for order in orders] + [
        Outcome(Order(Verb.DISBAND, unit), unordered(unit)) for unit in state.retreats if unit not in ordered
    ]


def _dislodge(state: State, province: str) -> State:
    """Dislodge a unit. Used again, put it back, or remove it if its province has been taken."""
    units, dislodged = dict(state.units), dict(state.dislodged)
    if province in dislodged:
        units.setdefault(province, dislodged.pop(province).unit)
    elif province in units:
        dislodged[province] = Dislodged(units.pop(province), "")
    else:
        raise MarchlandError(f"there is no unit in {state.chart.name(province)}")
    return state.changed(units=units, dislodged=dislodged)


def _attack_from(state: State, province: str) -> State:
    """Mark where an attack came from. Among several dislodged neighbours, each use picks the next."""
    dislodged = dict(state.dislodged)
    near = [
        at
        for at, each in sorted(dislodged.items())
        if province in state.board.borders.get(at, ()) and each.attacked_from in ("", province)
    ]
    if not near:
        raise MarchlandError(
            f"no dislodged unit next to {state.chart.name(province)} still needs an attacker"
        )
    now = next((n for n, at in enumerate(near) if dislodged[at].attacked_from), -1)
    for n, at in enumerate(near):
        dislodged[at] = Dislodged(dislodged[at].unit, province if n == now + 1 else "")
    return state.changed(dislodged=dislodged)


def _standoff(state: State, province: str) -> State:
    return state.changed(standoffs=state.standoffs ^ {province})


BRUSHES: dict[str, tuple[str, Callable[[State, str], State]]] = {
    "dislodge": ("Dislodge unit", _dislodge),
    "attacker": ("Attack came from", _attack_from),
    "standoff": ("Standoff", _standoff),
}
