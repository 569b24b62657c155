"""Changing a game without playing a phase: another position, or a repaired map."""

from collections.abc import Mapping

from msgspec.structs import replace

from marchland.board import Board, Unit, province_of
from marchland.board.diff import differences
from marchland.errors import MarchlandError
from marchland.game.position import ByPower, Position, list_centres, list_units, units_in
from marchland.game.record import Record
from marchland.game.rules import MASTER, Staging, may_see, seat_name
from marchland.game.states import Loaded, States


def edit(record: Record, states: States, position: Position, map_text: str) -> tuple[Record, ByPower]:
    """The record with another position and map, and the drafted orders that this makes illegal and drops."""
    node, board = record.node, states.board(map_text)
    state = states.rules.load(board, record.options, position)
    drafts, dropped = still_legal(states, node.drafts, states.load(record), states.of(board, state))
    maps = record.maps if map_text in record.maps else (*record.maps, map_text)
    moved = (position.phase, position.units) != (node.position.phase, node.position.units)
    changed = replace(
        node,
        position=states.rules.position(state, MASTER),
        map=maps.index(map_text),
        drafts=drafts,
        ahead={seat: orders for seat, orders in node.ahead.items() if seat in board.powers},
        deals=tuple(deal for deal in node.deals if deal.fits(board)),
        talks=tuple(deal for deal in node.talks if deal.fits(board) and not (deal.order and moved)),
    )
    record = replace(record, maps=maps)
    if node.turn is None and not record.children:
        return record.with_node(changed).pruned(), dropped
    return record.with_child(replace(changed, turn=None)), dropped


def phases(record: Record, states: States) -> tuple[str, ...]:
    """Phases to offer in the sandbox. `Position.with_phase` takes others of their form too."""
    return states.rules.phases(states.load(record).state)


def brushes(record: Record, states: States) -> Mapping[str, str]:
    """What else the sandbox can set up in this phase: a label for each key that `brushed` takes."""
    return states.rules.brushes(states.load(record).state) if isinstance(states.rules, Staging) else {}


def brushed(record: Record, states: States, brush: str, province: str) -> Position:
    """The position after one of the `brushes` is used on a province."""
    rules = states.rules
    if not (isinstance(rules, Staging) and brush in brushes(record, states)):
        raise MarchlandError(f"{record.node.position.phase} has no brush '{brush}'")
    return rules.position(rules.brush(states.load(record).state, brush, province), MASTER)


def repair(record: Record, states: States, map_text: str, viewer: str = MASTER) -> tuple[Record, list[str]]:
    """The record going on with a changed map, and a line for each change that the viewer may know of."""
    old, new = states.load(record).board, states.board(map_text)
    position, changes = _refit(record.node.position, old, new)
    record, dropped = edit(record, states, position, map_text)
    if viewer != MASTER and states.load(record).foggy:
        changes = ["Any unit or centre that has lost its place is removed."] if old != new else []
    links = list(differences(old, new))
    if links and viewer != MASTER:
        changes.append("Any order that is no longer possible is dropped.")
    for seat, orders in dropped.items():
        if may_see(viewer, seat) and seat not in record.table.bots:
            changes += (f"The order {order} is no longer possible, and is dropped." for order in orders)
    # What the players stand to lose comes before the list of borders, which may be long.
    return record, [*changes, *links]


def still_legal(states: States, drafts: ByPower, old: Loaded, new: Loaded) -> tuple[ByPower, ByPower]:
    """Drafts as they read in a new position, and the orders that it makes illegal.

    An order that was illegal in the `old` position already is kept, as it was there.
    """
    kept: ByPower = {}
    dropped: ByPower = {}
    for seat, orders in drafts.items():
        lines = {}
        if seat in new.board.powers or seat == MASTER:
            illegal = {r.line for r in states.checked(old, seat, orders).readings if r.problem}
            readings = states.checked(new, seat, orders).readings
            lines = {r.line: r.order for r in readings if r.order and (not r.problem or r.line in illegal)}
        if lines:
            kept[seat] = tuple(lines.values())
        if len(lines) < len(orders):
            dropped[seat] = tuple(order for line, order in enumerate(orders) if line not in lines)
    return kept, dropped


def _refit(position: Position, old: Board, new: Board) -> tuple[Position, list[str]]:
    """The nearest position that the new board allows, and a line for every change to it."""
    changes: list[str] = []

    def carry(listed: ByPower) -> ByPower:
        kept = []
        for unit in units_in(listed):
            at = _new_location(unit, old, new)
            whose = f"{seat_name(old, unit.power)}'s {unit}"
            if at != unit.at:
                changes.append(
                    f"{whose} now stands in {at}." if at else f"{whose} has no place, and is removed."
                )
            if at:
                kept.append(unit._replace(at=at))
        return list_units(kept)

    units, dislodged = carry(position.units), carry(position.dislodged)
    owners = {}
    for centre, power in position.owners.items():
        if (now := _new_id(centre, old, new)) in new.centres and (
            power in new.powers or power == new.neutral
        ):
            owners[now] = power
        else:
            changes.append(f"{seat_name(old, power)} loses the centre {old.provinces[centre].name}.")
    return replace(position, units=units, dislodged=dislodged, centres=list_centres(owners)), changes


def _new_id(province: str, old: Board, new: Board) -> str:
    """A province's id on the new board, where its name may be all that is left of it; or ""."""
    if province in new.provinces:
        return province
    name = old.provinces[province].name
    named = [id for id, facts in new.provinces.items() if facts.name == name and id not in old.provinces]
    return named[0] if len(named) == 1 else ""


def _new_location(unit: Unit, old: Board, new: Board) -> str | None:
    province = _new_id(province_of(unit.at), old, new)
    if not province or unit.kind not in new.kinds or unit.power not in (*new.powers, new.neutral):
        return None
    moves = new.kinds[unit.kind].moves
    places = new.locations(province, moves)
    if unit.at in places:
        return unit.at
    neighbours = old.links(old.kinds[unit.kind].moves)[unit.at]
    return max(places, key=lambda place: len(new.links(moves)[place] & neighbours), default=None)
