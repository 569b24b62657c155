"""The movement phase."""

from collections.abc import Iterator, Mapping, Sequence

from marchland.board import Unit
from marchland.game import Choices, Notice
from marchland.game.view import Mark
from marchland.standard.judge.adjudicator import Adjudication, Convoy, Weigh
from marchland.standard.judge.convoys import find_route
from marchland.standard.judge.legality import movement_flaw
from marchland.standard.judge.results import MovementResults
from marchland.standard.orders import Order, Orders
from marchland.standard.phases.choices import MovementChoices
from marchland.standard.phases.step import Events, Step
from marchland.standard.reports import ResolvedPhase, order_marks
from marchland.standard.state import State
from marchland.standard.variants import neutrals
from marchland.wording import sentence


class MovementStep(Step):
    name = "movement"

    def __init__(self, weigh: Weigh | None = None) -> None:
        """`weigh`, if given, sets the strength of each unit kind in each contest for a province."""
        self._weigh = weigh

    def seats(self, state: State) -> tuple[str, ...]:
        return tuple(power for power, units in state.forces.items() if units)

    judge = staticmethod(movement_flaw)

    def strengths(self, state: State) -> Mapping[str, int]:
        """Return each unit kind's strength in a contest in which every kind takes part."""
        if not self._weigh:
            return state.chart.strengths
        units = [Unit("", kind, min(links)) for kind, links in state.chart.links.items() if links]
        return {**state.chart.strengths, **self._weigh(state, units).strengths}

    def choices(self, state: State, seat: str, draft: Orders) -> Choices:
        return MovementChoices(state, seat, draft, self.judge).units()

    def resolve(self, state: State, orders: Sequence[Order]) -> tuple[State, Events]:
        if state.board.setup.variant.neutral_supports:
            orders = [*orders, *neutrals.supports(state, self.judge)]
        adjudication = Adjudication(state, orders, self._weigh)
        after = adjudication.next_state()
        return after, (ResolvedPhase(after, lambda: MovementResults(adjudication, after).outcomes()),)

    def marks(self, state: State, orders: Sequence[Order]) -> Iterator[Mark]:
        if not orders:
            return
        plan = Adjudication(state, orders, self._weigh)
        for order in orders:
            move = plan.moves.get(state.chart.province.get(order.unit.at, ""))
            convoy = move.convoy if move and move.order is order else None
            yield from order_marks(order, route=_planned_route(state, convoy) if convoy else ())

    def warnings(self, state: State, seat: str, drafts: Mapping[str, Orders]) -> Iterator[Notice]:
        """Warn of units with no order, and of supports and convoys that match no move."""
        plan = Adjudication(state, (order for orders in drafts.values() for order in orders), self._weigh)
        ordered = {order.unit for order in plan.orders}
        for unit in state.forces.get(seat, ()):
            if unit not in ordered:
                yield Notice(seat, f"The {state.chart.describe(unit)} has no order.", unit.at)
        for order in drafts.get(seat, ()):
            if not order.flaw and (mismatch := _mismatch(plan, order, ordered)):
                yield Notice(seat, sentence(f"{order}: {mismatch}"), order.unit.at, str(order))


def _planned_route(state: State, convoy: Convoy) -> tuple[str, ...]:
    """Return a route through the fleets that are ordered to convoy, with other fleets filling any gaps."""

    def cost(sea: str) -> int:
        return 1 if sea in convoy.seas else len(state.chains)

    state = state.open_to(convoy.move.unit.power)
    return find_route(state.chart, convoy.move.source, convoy.move.target, state.chains, cost)


def _mismatch(plan: Adjudication, order: Order, ordered: set[Unit]) -> str:
    """Return why the drafts make a legal order void, or "". A foreign unit with no draft may do anything."""
    state, chart, other = plan.state, plan.state.chart, order.other

    def known(unit: Unit) -> bool:
        return unit.power == order.unit.power or unit in ordered

    if other is None:
        move = plan.moves.get(chart.province[order.unit.at])
        if move is None or move.convoy is None:
            return ""
        chains = state.chains_for(move.unit)
        unknown = {sea for chain in chains for sea in chain.seas if not known(state.units[sea])}
        chart = state.open_to(move.unit.power).chart
        possible = find_route(chart, move.source, move.target, move.convoy.seas | unknown)
        return "" if possible else "no complete chain of fleets is ordered to convoy it"
    if not known(other):
        return ""
    if order.to and not plan.matching_move(order):
        return f"the {chart.describe(other)} is not ordered to {chart.name(order.to)}"
    if not order.to and chart.province[other.at] in plan.moves:
        return f"the {chart.describe(other)} is ordered to move"
    return ""
