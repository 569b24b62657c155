"""The pieces and marks that show orders on the map, and the reports of resolved phases."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from marchland.board import Unit, province_of
from marchland.game import Report, Status
from marchland.game.rules import seat_name
from marchland.game.view import Mark, MarkKind, Piece, TextPanel
from marchland.standard.chart import Chart
from marchland.standard.explain import explain
from marchland.standard.judge.outcomes import Outcome, Reason
from marchland.standard.orders import Order, Verb
from marchland.standard.state import State
from marchland.standard.variants.transform import transformed
from marchland.wording import counted, listed

IMMOBILE_BADGE = "lock"

_MARK_KINDS: dict[str, MarkKind] = {
    Verb.HOLD: MarkKind.HOLD,
    Verb.MOVE: MarkKind.MOVE,
    Verb.SUPPORT: MarkKind.SUPPORT,
    Verb.CONVOY: MarkKind.CONVOY,
    Verb.RETREAT: MarkKind.RETREAT,
    Verb.DISBAND: MarkKind.DISBAND,
    Verb.BUILD: MarkKind.BUILD,
}


_piece = lru_cache(4096)(Piece)
"""Making each piece anew for every view would take a twentieth of a bots' game."""


def piece(chart: Chart, unit: Unit, dislodged: bool = False, ghost: bool = False) -> Piece:
    """Return the piece that shows a unit. A ghost is a unit that is ordered built."""
    return _piece(unit.power, chart.board.kinds[unit.kind].symbol, unit.at, dislodged, ghost, unit.kind)


def unit_pieces(state: State) -> tuple[Piece, ...]:
    """Return the units sorted by province, followed by those that must retreat."""
    pieces = [piece(state.chart, unit) for _, unit in sorted(state.units.items())]
    return (*pieces, *(piece(state.chart, unit, dislodged=True) for unit in state.retreats))


def build_ghosts(chart: Chart, orders: Iterable[Order]) -> tuple[Piece, ...]:
    return tuple(piece(chart, o.unit, ghost=True) for o in orders if o.verb is Verb.BUILD and not o.flaw)


def transform_ghosts(chart: Chart, orders: Iterable[Order]) -> tuple[Piece, ...]:
    legal = (order for order in orders if order.verb is Verb.TRANSFORM and not order.flaw)
    return tuple(piece(chart, transformed(chart, order), ghost=True) for order in legal)


def immobile_marks(state: State) -> Iterator[Mark]:
    """Yield a badge for each unit that may never move."""
    for province in sorted(state.immobile):
        if (unit := state.units.get(province)) and province not in state.dislodged:
            yield Mark(MarkKind.BADGE, (unit.at,), unit.power, symbol=IMMOBILE_BADGE)


def order_marks(order: Order, status: Status = Status.PLANNED, route: Sequence[str] = ()) -> Iterator[Mark]:
    """Yield the mark that shows an order, if its verb has one. Transforming is drawn like a build."""
    if order.verb is Verb.TRANSFORM:
        at = order.unit.at if order.flaw else order.to or province_of(order.unit.at)
        order = Order(Verb.BUILD, order.unit._replace(at=at), flaw=order.flaw)
    if order.verb in _MARK_KINDS:
        path = tuple(filter(None, (order.unit.at, *route, order.other.at if order.other else "", order.to)))
        yield Mark(_MARK_KINDS[order.verb], path, order.unit.power, Status.ILLEGAL if order.flaw else status)


def retreat_marks(state: State, ordered: Iterable[Unit] = ()) -> Iterator[Mark]:
    """Yield the standoffs, and the possible retreats of each dislodged unit that has no order yet."""
    ordered = set(ordered)
    for province in sorted(state.standoffs):
        yield Mark(MarkKind.STANDOFF, (province,))
    for _, dislodged in sorted(state.dislodged.items()):
        if (unit := dislodged.unit) not in ordered:
            for at in state.retreat_options(dislodged):
                yield Mark(MarkKind.OPEN_RETREAT, (unit.at, at), unit.power)


@dataclass(slots=True)
class ResolvedPhase:
    """A resolved phase. Its outcomes are computed on demand, since bots and `replay` never read them."""

    after: State
    """The state that the orders led to, still in the same phase."""
    find_outcomes: Callable[[], list[Outcome]]

    def report(self) -> Report:
        chart = self.after.chart
        outcomes = sorted(self.find_outcomes(), key=lambda each: (each.order.unit.power, each.order.unit.at))
        marks = [mark for outcome in outcomes for mark in _outcome_marks(outcome)]
        changed = (outcome.order for outcome in outcomes if outcome.reason is Reason.TRANSFORMED)
        return Report(
            results=tuple(explain(chart, outcome) for outcome in outcomes),
            marks=(*marks, *retreat_marks(self.after)),
            ghosts=build_ghosts(chart, (each.order for each in outcomes)) + transform_ghosts(chart, changed),
            dislodged=tuple(sorted(each.unit.at for each in self.after.dislodged.values())),
        )


def _outcome_marks(outcome: Outcome) -> Iterator[Mark]:
    if outcome.reason is not Reason.UNORDERED:
        yield from order_marks(outcome.order, outcome.reason.status, outcome.route)
    if outcome.trapped or outcome.reason in (Reason.COLLIDED, Reason.GAVE_WAY):
        yield from order_marks(Order(Verb.DISBAND, outcome.order.unit), Status.DONE)


@dataclass(slots=True)
class CentreChanges:
    """The supply centres that changed hands at the end of Fall."""

    before: State
    after: State

    def report(self) -> Report:
        before, after, powers = self.before.owners, self.after, self.after.board.powers
        lines = [
            f"{powers[power].name} takes {after.chart.name(centre)}"
            + (f" from {powers[before[centre]].name}." if before.get(centre) in powers else ".")
            for power, centre in sorted((power, centre) for centre, power in after.owners.items())
            if before.get(centre) != power and power in powers
        ]
        if after.winners:
            names = listed([seat_name(after.board, power) for power in after.winners])
            centres = counted(after.centre_counts[after.winners[0]], "centre")
            shared = len(after.winners) > 1
            lines.append(
                f"{names} share the win, with {centres} each." if shared else f"{names} wins with {centres}."
            )
        return Report(texts=(TextPanel("Supply centres", "\n".join(lines) or "No centre changes hands."),))
