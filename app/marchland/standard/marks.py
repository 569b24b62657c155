"""Orders and outcomes as marks on the map, and a played phase as its report."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from marchland.board import Unit
from marchland.game import Report, Status
from marchland.game.view import Mark, MarkKind, Piece
from marchland.standard.chart import Chart
from marchland.standard.explain import result
from marchland.standard.orders import Order, Verb
from marchland.standard.outcomes import Outcome, Reason
from marchland.standard.state import State

_KINDS: dict[str, MarkKind] = {
    Verb.HOLD: MarkKind.HOLD,
    Verb.MOVE: MarkKind.MOVE,
    Verb.SUPPORT: MarkKind.SUPPORT,
    Verb.CONVOY: MarkKind.CONVOY,
    Verb.RETREAT: MarkKind.RETREAT,
    Verb.DISBAND: MarkKind.DISBAND,
    Verb.BUILD: MarkKind.BUILD,
}


def piece(chart: Chart, unit: Unit, dislodged: bool = False, ghost: bool = False) -> Piece:
    return Piece(unit.power, chart.board.kinds[unit.kind].symbol, unit.at, dislodged, ghost, unit.kind)


def standing_pieces(state: State) -> tuple[Piece, ...]:
    """The units by province, and then those that must retreat."""
    chart, units, known = state.chart, state.units, state.chart.pieces
    pieces = [
        known.get(unit) or known.setdefault(unit, piece(chart, unit))
        for unit in map(units.__getitem__, sorted(units))
    ]
    return (*pieces, *(piece(chart, unit, dislodged=True) for unit in state.retreats))


def ghosts(chart: Chart, orders: Iterable[Order]) -> tuple[Piece, ...]:
    return tuple(
        piece(chart, order.unit, ghost=True)
        for order in orders
        if order.verb is Verb.BUILD and not order.flaw
    )


def order_marks(order: Order, status: Status = Status.PLANNED, route: Sequence[str] = ()) -> Iterator[Mark]:
    """An order's mark, if it has one."""
    if order.verb in _KINDS:
        path = (order.unit.at, *route, order.other.at if order.other else "", order.to)
        yield Mark(
            _KINDS[order.verb],
            tuple(filter(None, path)),
            order.unit.power,
            Status.ILLEGAL if order.flaw else status,
        )


def aftermath_marks(state: State, ordered: Iterable[Unit] = ()) -> Iterator[Mark]:
    """The standoffs, and the ways that are open to the dislodged units that have no order yet."""
    settled = set(ordered)
    for province in sorted(state.standoffs):
        yield Mark(MarkKind.STANDOFF, (province,))
    for _, beaten in sorted(state.dislodged.items()):
        unit, ways = beaten.unit, state.ways_out(beaten)
        if unit not in settled:
            yield from (Mark(MarkKind.OPEN_RETREAT, (unit.at, at), unit.power) for at in ways)


@dataclass
class Played:
    """A resolved phase. Its outcomes are worked out only when somebody asks."""

    after: State
    """The state that it left, before the calendar moved on."""
    find_outcomes: Callable[[], list[Outcome]]

    @cached_property
    def outcomes(self) -> list[Outcome]:
        return sorted(
            self.find_outcomes(), key=lambda outcome: (outcome.order.unit.power, outcome.order.unit.at)
        )

    def report(self) -> Report:
        chart = self.after.chart
        marks = [mark for outcome in self.outcomes for mark in _outcome_marks(outcome)]
        return Report(
            results=tuple(result(chart, outcome) for outcome in self.outcomes),
            marks=(*marks, *aftermath_marks(self.after)),
            ghosts=ghosts(chart, (outcome.order for outcome in self.outcomes)),
            dislodged=tuple(sorted(beaten.unit.at for beaten in self.after.dislodged.values())),
        )


def _outcome_marks(outcome: Outcome) -> Iterator[Mark]:
    if outcome.reason is not Reason.UNORDERED:
        yield from order_marks(outcome.order, outcome.reason.status, outcome.route)
    if outcome.trapped or outcome.reason is Reason.COLLIDED:
        yield from order_marks(Order(Verb.DISBAND, outcome.order.unit), Status.DONE)
