"""Transforming: in a coastal supply centre an army may become a fleet, or a fleet an army."""

from marchland.board import Unit
from marchland.standard.chart import Chart
from marchland.standard.orders import Flaw, Order, Verb


def new_kind(chart: Chart, kind: str) -> str | None:
    """Return what a kind of unit transforms into. A heavy army is an army, and a plane is neither."""
    noun = chart.board.kinds[kind].name.lower().rpartition(" ")[2]
    if kind in chart.fleet_kinds:
        return chart.army if kind == chart.fleet or noun == "fleet" else None
    return chart.fleet if kind == chart.army or noun == "army" else None


def orders_for(chart: Chart, unit: Unit) -> list[Order]:
    """Return a unit's legal orders to transform: none, one, or one for each coast."""
    board, province = chart.board, chart.province[unit.at]
    if not (board.setup.variant.transform and province in chart.centres):
        return []
    kind = new_kind(chart, unit.kind)
    places = board.locations(province, board.kinds[kind].moves) if kind else ()
    return [Order(Verb.TRANSFORM, unit, "" if at == province else at) for at in places]


def transform_flaw(chart: Chart, order: Order) -> Flaw | None:
    if order.with_flaw(None) in (legal := orders_for(chart, order.unit)):
        return None
    if not (chart.board.setup.variant.transform and new_kind(chart, order.unit.kind)):
        return Flaw.CANNOT_TRANSFORM
    if not legal:
        return Flaw.NOT_A_PORT
    return Flaw.WHICH_COAST if legal[0].to else Flaw.TRANSFORMS_IN_PLACE


def transformed(chart: Chart, order: Order) -> Unit:
    """Return the unit that a legal order to transform leads to."""
    power, kind, at = order.unit
    return Unit(power, new_kind(chart, kind) or kind, order.to or chart.province[at])
