"""What makes a move by sea, a support or a convoy illegal, whatever the other orders are."""

from marchland.board import Unit
from marchland.standard.convoys import is_needed
from marchland.standard.orders import Flaw, Order
from marchland.standard.state import State


def judge_voyage(state: State, order: Order) -> Flaw | None:
    chart, unit = state.chart, order.unit
    if chart.province[order.to] == chart.province[unit.at]:
        return Flaw.OWN_PROVINCE
    if state.can_ship(unit, order.to):
        return None
    if unit.kind not in chart.passengers:
        return Flaw.NOT_CONVOYABLE if order.via else Flaw.OUT_OF_REACH
    return Flaw.NO_FLEETS if order.via else Flaw.OUT_OF_REACH


def judge_support(state: State, order: Order, other: Unit) -> Flaw | None:
    chart, to = state.chart, order.to
    aim = chart.province[to or other.at]
    if other == order.unit:
        return Flaw.SELF_SUPPORT
    if aim not in chart.support_reach(order.unit):
        return Flaw.SUPPORT_OUT_OF_REACH
    if not to or to in chart.links[other.kind][other.at] or (to == aim and state.can_reach(other, aim)):
        return None
    return Flaw.IMPOSSIBLE_MOVE


def judge_convoy(state: State, order: Order, army: Unit) -> Flaw | None:
    chart, sea = state.chart, state.chart.province[order.unit.at]
    if sea not in chart.waters or order.unit.kind not in chart.carriers:
        return Flaw.CANNOT_CONVOY
    if army.kind not in chart.passengers:
        return Flaw.NOT_CONVOYABLE
    spans = sea in chart.sails[army.at] and order.to in chart.sails[sea] and order.to in chart.shores[sea]
    if spans and army.at != order.to:
        return None  # It could do so alone.
    chain = state.chains[sea]
    if army.at == order.to or army.at not in chain.shores or order.to not in chain.shores:
        return Flaw.OFF_ROUTE
    # A needless fleet changes nothing, except where its order would show the intent to go by sea.
    if order.to in chart.links[army.kind][army.at] and not is_needed(chart, sea, army.at, order.to, chain):
        return Flaw.OFF_ROUTE
    return None
