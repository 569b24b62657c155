"""Whether an order of a movement phase is legal, whatever the other orders are."""

from marchland.board import Unit
from marchland.standard.judge.convoys import is_needed
from marchland.standard.orders import Flaw, Order, Verb
from marchland.standard.state import State
from marchland.standard.variants.transform import transform_flaw

# Python 3.11 is slow to look up a member of an enumeration, and every order is checked.
_HOLD, _MOVE, _SUPPORT = Verb.HOLD, Verb.MOVE, Verb.SUPPORT


def movement_flaw(state: State, order: Order) -> Flaw | None:
    """Return what makes an order illegal, or None if it is legal."""
    if state.chart.restricted and (order.other or order.verb is _MOVE):
        return _restricted_flaw(state, order)
    verb = order.verb
    if verb is _MOVE:
        unit = order.unit
        direct = not order.via and order.to in state.chart.links[unit.kind][unit.at]
        return None if direct else _convoyed_move_flaw(state, order)
    if (other := order.other) is None:
        if verb is _HOLD:
            return None
        return transform_flaw(state.chart, order) if verb is Verb.TRANSFORM else Flaw.WRONG_PHASE
    if state.units.get(state.chart.province[other.at]) != other and not _may_be_unseen(state, other):
        return Flaw.NOBODY_THERE
    return (_support_flaw if verb is _SUPPORT else _convoy_flaw)(state, order, other)


def _may_be_unseen(state: State, unit: Unit) -> bool:
    chart = state.chart
    return bool(
        state.fog and chart.province[unit.at] not in state.fog.visible and unit.at in chart.links[unit.kind]
    )


def _restricted_flaw(state: State, order: Order) -> Flaw | None:
    """Judge a move, support or convoy where there are special crossings or immobile units.

    A convoy's links are used by the army that it carries, so a gate opens to the army's power.
    """
    chart, mover = state.chart, order.other or order.unit
    plain, seasonal = state.without(frozenset()), chart.crossings.closed(state.phase.season)
    movers = state.without(state.closed_to(mover.power))
    if order.verb is _SUPPORT:
        flaw = movement_flaw(plain, order) or _barred_support_flaw(state, order)
        if not flaw and order.to and not _can_move(movers, mover, order.to):
            flaw = Flaw.IMPOSSIBLE_MOVE
    elif (flaw := movement_flaw(movers, order)) and order.verb is _MOVE and not movement_flaw(plain, order):
        flaw = Flaw.CLOSED if movement_flaw(state.without(seasonal), order) else Flaw.GATED
    return flaw or (Flaw.IMMOBILE if order.to and chart.province[mover.at] in state.immobile else None)


def _barred_support_flaw(state: State, order: Order) -> Flaw | None:
    chart, unit = state.chart, order.unit
    aim = chart.province[order.aim]
    if aim in state.support_reach(unit):
        return None
    if aim not in chart.without(chart.crossings.closed(state.phase.season)).support_reach(unit):
        return Flaw.CLOSED
    gates_allow = aim in chart.without(state.closed_to(unit.power)).support_reach(unit)
    return Flaw.SUPPORT_ACROSS if gates_allow else Flaw.GATED


def _can_move(state: State, unit: Unit, to: str) -> bool:
    """Whether a unit could move to a location, or to a province whose coast is left out."""
    chart = state.chart
    return to in chart.links[unit.kind][unit.at] or (to == chart.province[to] and state.can_reach(unit, to))


def _convoyed_move_flaw(state: State, order: Order) -> Flaw | None:
    chart, unit = state.chart, order.unit
    if chart.province[order.to] == chart.province[unit.at]:
        return Flaw.OWN_PROVINCE
    if state.can_convoy(unit, order.to):
        return None
    if not order.via:
        return Flaw.OUT_OF_REACH
    return Flaw.NO_FLEETS if unit.kind in chart.convoyable_kinds else Flaw.NOT_CONVOYABLE


def _support_flaw(state: State, order: Order, other: Unit) -> Flaw | None:
    chart, to = state.chart, order.to
    aim = chart.province[to or other.at]
    if other == order.unit:
        return Flaw.SELF_SUPPORT
    if aim not in chart.support_reach(order.unit):
        return Flaw.SUPPORT_OUT_OF_REACH
    if not to or to in chart.links[other.kind][other.at] or (to == aim and state.can_reach(other, aim)):
        return None
    return Flaw.IMPOSSIBLE_MOVE


def _convoy_flaw(state: State, order: Order, army: Unit) -> Flaw | None:
    chart, sea, to = state.chart, state.chart.province[order.unit.at], order.to
    if sea not in chart.convoy_seas or order.unit.kind not in chart.fleet_kinds:
        return Flaw.CANNOT_CONVOY
    if army.kind not in chart.convoyable_kinds:
        return Flaw.NOT_CONVOYABLE
    if army.at == to:
        return Flaw.OFF_ROUTE
    if sea in chart.fleet_neighbours[army.at] and to in chart.fleet_neighbours[sea] & chart.shores[sea]:
        return None  # This fleet could convoy the army alone.
    chain = state.chains[sea]
    if army.at not in chain.shores or to not in chain.shores:
        return Flaw.OFF_ROUTE
    # An unneeded fleet matters only in a move to a neighbour, where its order would show intent to convoy.
    if to in chart.links[army.kind][army.at] and not is_needed(chart, sea, army.at, to, chain):
        return Flaw.OFF_ROUTE
    return None
