"""What a map's special rules change for a bot: what each unit can do, and what is worth having."""

from collections.abc import Iterator, Mapping
from copy import copy

from marchland.board import Board, Unit, Weak
from marchland.bots.tactics.tables import UNIT_STRENGTH, Placement, Tables
from marchland.standard import State
from marchland.standard.variants.transform import orders_for, transformed

_NEEDED = 3.0
"""What a province that victory needs is worth, where an ordinary centre has 1."""
_GATE = 0.5
_SITE = 0.3
"""What a gate or an extra build site adds to a province's worth."""


def as_allowed(tables: Tables, state: State, unit: Unit, placement: Placement) -> Placement:
    """A unit's placement with only the moves, supports and convoys that it has in this phase."""
    ids, here = tables.ids, tables.ids[placement.province]
    closed, weak = state.closed_to(unit.power), tables.chart.crossings.weak
    allowed = copy(placement)
    allowed.reach = tuple(sorted(tables.number[id] for id in state.support_reach(unit)))
    if here in state.immobile:
        allowed.steps, allowed.seas, allowed.stays = (), (), True
        return allowed
    allowed.steps = tuple(to for to in placement.steps if (here, ids[to.province]) not in closed)
    allowed.seas = tuple(sea for sea in placement.seas if (here, ids[sea]) not in closed)
    allowed.closed = closed
    allowed.weak = {
        to.province: min(UNIT_STRENGTH // 2, placement.strength) if crossing is Weak.HALF else 0
        for to in allowed.steps
        if (crossing := weak.get((here, ids[to.province])))
    }
    return allowed


def as_garrison(tables: Tables, placement: Placement) -> Placement:
    """A neutral unit's placement: it reaches only where it gives a standing support."""
    pairs, here = tables.chart.board.setup.variant.neutral_supports, tables.ids[placement.province]
    garrison = copy(placement)
    garrison.steps, garrison.seas, garrison.weak, garrison.stays = (), (), {}, True
    garrison.reach = tuple(province for province in placement.reach if (here, tables.ids[province]) in pairs)
    return garrison


def extra_values(board: Board, owners: Mapping[str, str]) -> Iterator[tuple[str, str, float]]:
    """Each power and province that the variant makes worth more, and by how much.

    Of the sets of provinces that would let a power win, it goes for the one that it lacks least of.
    """
    variant = board.setup.variant
    for power, sets in variant.victory_needs:
        nearest = min(sets, key=lambda needed: sum(owners.get(id) != power for id in needed), default=())
        yield from ((power, id, _NEEDED - board.provinces[id].supply_centre) for id in nearest)
    for gate in sorted({crossing.gate for crossing in variant.crossings if crossing.gate}):
        yield from ((power, gate, _GATE) for power in board.powers)
    for site, powers in variant.build_sites:
        yield from ((power, site, _SITE) for power in powers or board.powers)


def transformations(tables: Tables, unit: Placement) -> Iterator[tuple[str, Placement]]:
    """Each order by which a unit could transform, and what it would become."""
    for order in orders_for(tables.chart, Unit("", unit.kind, unit.at)):
        _, kind, at = transformed(tables.chart, order)
        yield str(order), tables.placements[kind][at]
