"""The movement phase."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct

from marchland.board import Unit
from marchland.game import Checked, Choices, Notice, Reading
from marchland.game.view import Mark
from marchland.prose import sentence
from marchland.standard.battle import Battle, Crossing, Weigh
from marchland.standard.clicks import MovementClicks
from marchland.standard.convoys import find_route
from marchland.standard.legality import judge_convoy, judge_support, judge_voyage
from marchland.standard.marks import Played, order_marks
from marchland.standard.orders import Flaw, Order, Orders, Verb
from marchland.standard.reading import canonical
from marchland.standard.state import State
from marchland.standard.step import Events, Step
from marchland.standard.verdicts import Verdicts

# Looking a member up in its enumeration is slow in Python 3.11.
_HOLD, _MOVE, _SUPPORT = Verb.HOLD, Verb.MOVE, Verb.SUPPORT
_MOST_KNOWN = 5000
"""How many order texts are kept for each power on a board."""


class _Seen(Struct, frozen=True, gc=False):
    """An order that has been legal on this board, so that its text need not be taken apart again."""

    order: Order
    text: str
    province: str
    at: str
    unaided: bool
    """It is a hold or a move to a neighbour, which is legal wherever the other units are."""


class MovementStep(Step):
    name = "movement"
    _stock = False
    """No subclass has changed how orders are read."""

    def __init__(self, weigh: Weigh | None = None) -> None:
        """`weigh` replaces the unit kinds' own strengths, contest by contest."""
        self._weigh = weigh
        self._stock = all(
            getattr(type(self), name) is getattr(MovementStep, name)
            for name in ("judge", "read_line", "reconcile")
        )

    def seats(self, state: State) -> tuple[str, ...]:
        return tuple([power for power, units in state.forces.items() if units])

    def judge(self, state: State, order: Order) -> Flaw | None:
        verb = order.verb
        if verb is _MOVE:
            unit = order.unit
            walks = not order.via and order.to in state.chart.links[unit.kind][unit.at]
            return None if walks else judge_voyage(state, order)
        if (other := order.other) is None:
            return None if verb is _HOLD else Flaw.WRONG_PHASE
        if state.units.get(state.chart.province[other.at]) != other:
            return Flaw.NOBODY_THERE
        return (judge_support if verb is _SUPPORT else judge_convoy)(state, order, other)

    def read(self, state: State, seat: str, lines: Sequence[str]) -> Checked[Orders]:
        checked = self._read_legal(state, seat, lines) if self._stock else None
        return super().read(state, seat, lines) if checked is None else checked

    def _read_legal(self, state: State, seat: str, lines: Sequence[str]) -> Checked[Orders] | None:
        """The short way, if each line is a legal order in canonical form, and for a unit of its own."""
        chart, units = state.chart, state.units
        known, orders, readings = chart.orders[seat], {}, []
        if len(known) > _MOST_KNOWN:
            known.clear()
        for n, line in enumerate(lines):
            seen = known.get(line)
            if (
                seen is None
                or units.get(seen.province) != seen.order.unit
                or (not seen.unaided and self.judge(state, seen.order) is not None)
            ):
                order = canonical(state, seat, line)
                if order is None:
                    return None
                at, verb = order.unit.at, order.verb
                if verb is _MOVE:
                    unaided = not order.via and order.to in chart.links[order.unit.kind][at]
                else:
                    unaided = verb is _HOLD
                if not unaided and self.judge(state, order) is not None:
                    return None
                seen = known[line] = _Seen(order, str(line), chart.province[at], at, unaided)
            orders[seen.province] = seen.order
            readings.append(Reading(seat, line, seen.text, "", (), seen.province, seen.at, n))
        return Checked(tuple(orders.values()), tuple(readings)) if len(orders) == len(readings) else None

    def choices(self, state: State, seat: str, draft: Orders) -> Choices:
        return MovementClicks(state, seat, draft, self.judge).units()

    def resolve(self, state: State, orders: Sequence[Order]) -> tuple[State, Events]:
        battle = Battle(state, orders, self._weigh)
        units, dislodged, standoffs = battle.aftermath()
        after = state.changed(units=units, dislodged=dislodged, standoffs=standoffs)
        return after, (Played(after, lambda: Verdicts(battle, after).outcomes()),)

    def marks(self, state: State, orders: Sequence[Order]) -> Iterator[Mark]:
        """A convoyed move follows the fleets ordered to carry it, and others where those fall short."""
        if not orders:
            return
        plan = Battle(state, orders, self._weigh)
        for order in orders:
            move = plan.moves.get(state.chart.province.get(order.unit.at, ""))
            crossing = move.crossing if move and move.order is order else None
            yield from order_marks(order, route=_planned_route(state, crossing) if crossing else ())

    def warnings(self, state: State, seat: str, drafts: Mapping[str, Orders]) -> Iterator[Notice]:
        """Another power's unit is doubted only once the viewer can see an order for it."""
        chart, own = state.chart, drafts.get(seat, ())
        plan = Battle(state, (order for orders in drafts.values() for order in orders), self._weigh)
        ordered = {order.unit for order in plan.orders}
        for unit in state.forces.get(seat, ()):
            if unit not in ordered:
                yield Notice(seat, f"The {chart.describe(unit)} has no order.", unit.at)
        for order in own:
            if not order.flaw and (doubt := _doubt(plan, order, ordered)):
                yield Notice(seat, sentence(f"{order}: {doubt}"), order.unit.at, str(order))


def _planned_route(state: State, crossing: Crossing) -> tuple[str, ...]:
    def cost(sea: str) -> int:
        return 1 if sea in crossing.seas else len(state.chains)

    return find_route(state.chart, crossing.move.source, crossing.move.target, state.chains, cost)


def _doubt(plan: Battle, order: Order, ordered: set[Unit]) -> str:
    """Why a legal order will come to nothing, as far as the drafts show; or an empty text."""
    state, chart, other = plan.state, plan.state.chart, order.other

    def known(unit: Unit) -> bool:
        return unit.power == order.unit.power or unit in ordered

    if other is None:
        move = plan.moves.get(chart.province[order.unit.at])
        if move is None or move.crossing is None:
            return ""
        chains = state.chains_for(move.unit)
        unknown = {sea for chain in chains for sea in chain.seas if not known(state.units[sea])}
        possible = find_route(chart, move.source, move.target, move.crossing.seas | unknown)
        return "" if possible else "no complete chain of fleets is ordered to convoy it"
    if not known(other):
        return ""
    if order.to and not plan.helped_move(order):
        return f"the {chart.describe(other)} is not ordered to {chart.name(order.to)}"
    if not order.to and chart.province[other.at] in plan.moves:
        return f"the {chart.describe(other)} is ordered to move"
    return ""
