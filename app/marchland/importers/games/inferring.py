"""What an order history, which has no positions, shows of the source's own rulings."""

import re
from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from marchland.board import Unit, province_of
from marchland.game import MASTER, Chance, Position
from marchland.game.position import list_units
from marchland.game.rules import AnyRules
from marchland.importers.games.source import SourceOrder, SourcePhase
from marchland.standard.orders import Order, Verb
from marchland.standard.state import ADJUSTMENTS, MOVEMENT, RETREATS, State

BySeat = Mapping[str, Sequence[SourceOrder]]


def changes_nothing(order: SourceOrder) -> bool:
    """Whether an order may stand in a phase that is skipped here, as for a unit with nowhere to retreat."""
    return order.succeeded is False or bool(re.search(r"disband|destroy|waive|\bD$", order.text, re.I))


def position_after(
    rules: AnyRules, before: State, after: State, orders: BySeat, following: SourcePhase | None
) -> Position | None:
    """The position that the source went on with, where the history shows that it was not `after`."""
    if before.phase.kind == MOVEMENT:
        return _after_marked_moves(rules, before, after, orders)
    if before.phase.kind == ADJUSTMENTS and following and not following.position:
        return _after_civil_disorder(rules, before, after, following)
    return None


def _read(rules: AnyRules, state: State, orders: BySeat) -> Iterator[tuple[Order, SourceOrder]]:
    for seat, own in orders.items():
        for source in own:
            yield from ((order, source) for order in rules.read(state, seat, [source.text]).orders)


def _after_marked_moves(rules: AnyRules, before: State, after: State, orders: BySeat) -> Position | None:
    marked = {seat: [order for order in own if order.succeeded is not None] for seat, own in orders.items()}
    moves = [(order, source) for order, source in _read(rules, before, marked) if order.verb is Verb.MOVE]
    unmarked = {seat: [order for order in own if order.succeeded is None] for seat, own in orders.items()}
    if not moves or any(order.verb is Verb.MOVE for order, _ in _read(rules, before, unmarked)):
        return None
    arrived = {move.unit: move.unit._replace(at=move.to) for move, source in moves if source.succeeded}
    entered = {province_of(unit.at) for unit in arrived.values()}
    stayed = [unit for unit in before.units.values() if unit not in arrived]
    dislodged = [unit for unit in stayed if province_of(unit.at) in entered]
    if (units := {*arrived.values(), *stayed} - {*dislodged}) == {*after.units.values()}:
        return None
    position = replace(
        rules.position(before, MASTER),
        phase=str(before.phase._replace(kind=RETREATS)),
        units=list_units(units),
        dislodged=list_units(dislodged),
    )
    state = rules.load(before.board, before.options, position)
    if not rules.view(state, MASTER, {}).seats:
        state, _ = rules.resolve(state, {}, Chance(0))
    return rules.position(state, MASTER)


def _after_civil_disorder(
    rules: AnyRules, before: State, after: State, following: SourcePhase
) -> Position | None:
    """A unit that was removed here but has an order in Spring was kept there, in place of a silent one."""
    units = {*after.units.values()}
    removed = {*before.units.values()} - units
    both = after.changed(units={province_of(unit.at): unit for unit in (*removed, *units)})
    spring = {
        power: [o for o in following.orders if o.power == power] for power in {u.power for u in removed}
    }
    ordered = {order.unit for order, _ in _read(rules, both, spring)}
    kept: set[Unit] = set(units)
    for power in spring:
        spared = {unit for unit in removed & ordered if unit.power == power}
        silent = {unit for unit in units - ordered if unit.power == power}
        if spared and len(spared) == len(silent):
            kept = (kept | spared) - silent
    return None if kept == units else replace(rules.position(after, MASTER), units=list_units(kept))
