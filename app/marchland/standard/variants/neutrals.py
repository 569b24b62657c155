"""Neutral units: they belong to no player, hold or give a standing support, and may be rebuilt in Winter."""

from collections.abc import Iterator

from marchland.board import Unit
from marchland.standard.orders import Judge, Order, Verb
from marchland.standard.state import State


def supports(state: State, judge: Judge) -> Iterator[Order]:
    """Yield the supports to hold that the neutral units give. They are bound by the usual reach."""
    for start, end in sorted(set(state.board.setup.variant.neutral_supports)):
        unit, other = state.units.get(start), state.units.get(end)
        if unit and other and unit.power == state.board.neutral:
            order = Order(Verb.SUPPORT, unit, "", other)
            if not judge(state, order):
                yield order


def rebuilt(state: State) -> dict[str, Unit]:
    """Return, by province, the armies that Winter brings to the empty centres that the neutral owns."""
    board, army = state.board, state.chart.army
    if not (board.setup.variant.neutral_rebuild and army):
        return {}
    return {
        centre: Unit(owner, army, centre)
        for centre, owner in sorted(state.owners.items())
        if owner == board.neutral and centre not in state.units and centre in board.army_links
    }
