"""Playing a record's phases: resolving them, taking a resolution back, and correcting a past phase."""

from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import NamedTuple

from msgspec.structs import replace

from marchland.errors import MarchlandError
from marchland.game import editing
from marchland.game.chance import Chance
from marchland.game.deals import merged
from marchland.game.drafts import canonical
from marchland.game.history import History
from marchland.game.position import ByPower
from marchland.game.record import Node, Progress, Record, Turn
from marchland.game.rules import MASTER, seat_name
from marchland.game.states import States

Dice = Mapping[str, int]


class _OldPhase(NamedTuple):
    """A phase of the line that is being corrected."""

    arrival: Node
    """As the phase began."""
    node: Node
    """As it was played, after any edits."""
    turn: Turn | None
    edited: bool
    """Whether the position was changed by hand, which cannot be done again by rule."""


def resolve(record: Record, states: States, dice: Dice, branch: str | None = None) -> Record:
    """The record after the drafts are played, and the following phase's too if they were sent together."""
    after, thrown = _resolve(record, states, dice, branch)
    _refuse_unused(record.node.position.phase, dice, thrown)
    return after


def _refuse_unused(phase: str, dice: Dice, thrown: Iterable[str]) -> None:
    if unused := sorted(dice.keys() - set(thrown)):
        raise MarchlandError(f"{phase} takes no throw for {', '.join(unused)}")


def _with_progress_reset(record: Record) -> Record:
    """Hot seat's progress is the real game's, so nothing that is done in a what-if resets it."""
    return replace(record, progress=Progress()) if record.branch == record.real else record


def dice_needed(record: Record, states: States) -> tuple[str, ...]:
    """The names of the throws that resolving would take. A player's copy has no seed, so it borrows one."""
    return _resolve(replace(record, seed=record.seed or 0), states, {})[1]


def _resolve(
    record: Record, states: States, dice: Dice, branch: str | None = None, alone: bool = False
) -> tuple[Record, tuple[str, ...]]:
    """Also returns the names of the throws. With `alone`, a phase that is sent with it is not played."""
    if branch and record.at_end:
        record, branch = record.with_copy_of_node(branch), None
    ahead, together = record.node.ahead, History(record, states).sent_with_next(record.current)
    record = play_phase(
        replace(record, progress=Progress()) if record.is_real else record, states, dice, branch
    )
    turns = [record.node.turn]
    if together and not alone and not (loaded := states.load(record)).public.over:
        # They are read again, now that everyone's first phase is known.
        drafts = {seat: canonical(states.checked(loaded, seat, own).readings) for seat, own in ahead.items()}
        drafts = {seat: orders for seat, orders in drafts.items() if orders}
        record = play_phase(record.with_node(replace(record.node, drafts=drafts)), states, dice)
        turns.append(record.node.turn)
    return record, tuple(name for turn in turns if turn for name in turn.draws)


def with_played_orders(record: Record, states: States, always: bool = False) -> Record:
    """Make a resolved phase's drafts the orders that were played. Any being tried stay, unless `always`."""
    node, history = record.node, History(record, states)
    child = history.successor(record.current)
    if child is None or child.turn is None:
        return record
    played = (other.turn.orders for other in record.children.values() if other.turn)
    if not always and node.drafts not in played:
        return record
    ahead = node.ahead
    if history.sent_with_next(record.current):
        line = record.line()
        grandchild = history.successor(line[line.index(record.current) + 1])
        ahead = grandchild.turn.orders if grandchild and grandchild.turn else child.drafts
    if (child.turn.orders, ahead) == (node.drafts, node.ahead):
        return record
    return record.with_node(replace(node, drafts=child.turn.orders, ahead=ahead))


def take_back(record: Record, states: States) -> Record:
    """The branch as it was before its last resolution, with that phase's orders as drafts again.

    Resolving it anew uses the same dice, and makes the orders given since drafts again. If the position has
    been edited since, the old end is kept as a branch.
    """
    record = record.at_end_of(record.branch)
    if not (resolved := History(record, states).last_resolved):
        raise MarchlandError("no phase has been resolved yet")
    old = _phases_after(record, states, resolved[0])
    end, played = record.current, with_played_orders(record.at(resolved[0]), states, always=True)
    record = replace(
        record, current=played.current, branches=record.branches | {record.branch: played.current}
    )
    if any(phase.edited or phase.node.map != record.node.map or phase.node.agreement for phase in old):
        kept = record.unused_name(f"{record.node.position.phase} taken back")
        record = replace(record, branches=record.branches | {kept: end})
    if any(record.current in record.line(other) for other in record.branches if other != record.branch):
        record = record.with_copy_of_node()
    later = _later_orders(old[-1:], states, record)
    record = record.with_node(replace(record.node, throws=_throws(played.node.position.phase, old)))
    record = record.with_node(
        replace(record.node, drafts=played.node.drafts, ahead=played.node.ahead, later=later)
    )
    return _with_progress_reset(record).pruned()


def correct(record: Record, states: States, dice: Dice) -> tuple[Record, list[str]]:
    """Resolve a past phase with its changed drafts, in the same branch, and play the later phases again.

    They get the orders and dice that they had. The game stops at a phase that did not occur before, or
    whose position was edited. The old line is kept as a branch. Also returns a sentence on each of these.
    """
    phase, branch = record.node.position.phase, record.branch
    if record.at_end:
        raise MarchlandError(f"{phase} has not been resolved, so it needs no correction")
    old = _phases_after(record, states, record.current)
    throws = _throws(phase, old)
    thrown = throws.pop(phase, {})
    together, alone = bool(old) and History(record, states).sent_with_next(record.current), True
    if together and old[0].turn:
        thrown, old, alone = thrown | old[0].turn.draws, old[1:], False
    elif together:
        # Release 0.1.0 could stop between the two phases. The second is still to be played.
        old[0] = old[0]._replace(node=replace(old[0].node, drafts=record.node.ahead))
    kept = record.unused_name(f"{phase} before correction")
    branches = record.branches | {branch: record.current, kept: record.end_of(branch)}
    record = replace(record, branches=branches).with_node(replace(record.node, later={}))
    record, used = _resolve(record, states, {**thrown, **dice}, alone=alone)
    _refuse_unused(phase, dice, used)
    record, notes = _play_again(record.with_node(replace(record.node, throws=throws)), states, old)
    return record, [*notes, f"The game as it was is kept as the branch “{kept}”."]


def _play_again(record: Record, states: States, old: list[_OldPhase]) -> tuple[Record, list[str]]:
    """Play on with the orders of the old phases, as far as they fit. The rest are kept for later."""
    notes = ["The draw or concession is taken back."] if any(each.node.agreement for each in old) else []
    while old and not states.public(record).over:
        names = [each.node.position.phase for each in old]
        if (now := record.node.position.phase) not in names:
            notes.append(f"{now} did not occur before, and waits for orders.")
            break
        notes += (f"{name} no longer occurs." for name in names[: names.index(now)])
        current, *old = old[names.index(now) :]
        record, dropped = _take_over(record, states, current)
        notes += dropped
        if current.edited:
            notes.append(f"The position was changed by hand in {now}. Make that change again, then go on.")
        if current.edited or current.turn is None:
            break
        record = play_phase(record, states, current.turn.draws)
    return record.with_node(replace(record.node, later=_later_orders(old, states, record))), notes


def play_phase(record: Record, states: States, dice: Dice, branch: str | None = None) -> Record:
    """One phase. Where it is tried again with the same orders and throws, the game goes on as it did."""
    node, loaded, rules = record.node, states.load(record), states.rules
    throws = dict(node.throws)
    chance = Chance(record.seed, node.position.phase, {**throws.pop(node.position.phase, {}), **dice})
    state, events = rules.resolve(loaded.state, states.orders(loaded, node.drafts), chance)
    position, turn = rules.position(state, MASTER), Turn(node.drafts, chance.drawn, rules.reports(events))
    if not (branch or record.at_end):
        for index, child in record.children.items():
            if child.turn and _same_turn(child.turn, turn) and child.position == position:
                return record.at(index)
    phases = list(node.later)
    remaining = phases[phases.index(position.phase) + 1 :] if position.phase in phases else phases
    later = {phase: node.later[phase] for phase in remaining}
    deals = states.deals_after(
        loaded, node.drafts, merged(node.deals, node.talks) if record.table.deals else (), state
    )
    record = record.with_child(
        Node(position, turn=turn, map=node.map, later=later, throws=throws, deals=deals), branch
    )
    if any(": " in line for draft in node.drafts.values() for line in draft):
        record = record.with_drafts(states.carried_over(loaded, states.load(record), node.drafts), {})
    if position.phase in node.later:
        record = _with_later_orders(record, states, node.later[position.phase])
    return record


def _with_later_orders(record: Record, states: States, orders: ByPower) -> Record:
    """Draft the orders that were kept for this phase, and any for the one that is sent with it."""
    loaded = states.load(record)
    # One that has become illegal stays, so that its player is warned of it.
    drafts = {seat: canonical(states.checked(loaded, seat, own).readings) for seat, own in orders.items()}
    node = (record := record.with_drafts(drafts, {})).node
    following = next(filter(None, (states.foreseen(loaded, seat, ()) for seat in loaded.public.seats)), None)
    if following is None or following.public.phase not in node.later:
        return record
    later = dict(node.later)
    return record.with_node(replace(node, ahead=later.pop(following.public.phase), later=later))


def _same_turn(one: Turn, other: Turn) -> bool:
    return (
        one.orders.keys() == other.orders.keys()
        and all(sorted(orders) == sorted(other.orders[seat]) for seat, orders in one.orders.items())
        and (one.draws, one.reports) == (other.draws, other.reports)
    )


def _phases_after(record: Record, states: States, start: int) -> list[_OldPhase]:
    """The phases of the current branch that came after a resolved one."""
    nodes = [record.nodes[index] for index in record.line() if index >= start]
    phases: list[_OldPhase] = []
    for parent, node in pairwise(nodes):
        if node.turn:
            if phases:
                phases[-1] = phases[-1]._replace(turn=node.turn)
            phases.append(_OldPhase(node, node, None, not _follows_by_rule(record, states, parent, node)))
        elif phases:
            edited = phases[-1].edited or (node.position != parent.position and node.map == parent.map)
            phases[-1] = phases[-1]._replace(node=node, edited=edited)
    return phases


def _follows_by_rule(record: Record, states: States, parent: Node, node: Node) -> bool:
    """An overrule leaves no node of its own, so it shows only in a position that its turn does not give."""
    assert node.turn
    loaded, chance = states.load(record, parent), Chance(record.seed, parent.position.phase, node.turn.draws)
    state, _ = states.rules.resolve(loaded.state, states.orders(loaded, node.turn.orders), chance)
    return states.rules.position(state, MASTER) == states.rules.position(
        states.load(record, node).state, MASTER
    )


def _take_over(record: Record, states: States, old: _OldPhase) -> tuple[Record, list[str]]:
    """Give the present phase the map and the orders that it had before. Says which orders are dropped."""
    if (map_text := record.maps[old.node.map]) != record.maps[record.node.map]:
        record, _ = editing.repair(record, states, map_text)
    loaded, orders = states.load(record), old.turn.orders if old.turn else old.node.drafts
    drafts, dropped = editing.still_legal(states, orders, states.load(record, old.node), loaded)
    notes = [
        f"{loaded.public.phase}: {seat_name(loaded.board, seat)}'s {order} no longer applies."
        for seat, orders in dropped.items()
        for order in orders
    ]
    record = record.with_node(replace(record.node, talks=old.node.talks))
    return record.with_drafts(drafts, old.node.ahead), notes


def _throws(first: str, phases: list[_OldPhase]) -> dict[str, dict[str, int]]:
    """The dice of a resolved phase and of the old `phases` after it, by the phases' names."""
    throws = dict(phases[-1].node.throws) if phases else {}
    for name, phase in zip((first, *(each.node.position.phase for each in phases)), phases, strict=False):
        if phase.arrival.turn and phase.arrival.turn.draws:
            throws[name] = phase.arrival.turn.draws
    return throws


def _later_orders(phases: list[_OldPhase], states: States, record: Record) -> dict[str, ByPower]:
    """The orders of old phases, played or drafted, by the phases' names."""
    later: dict[str, ByPower] = {}
    for phase in phases:
        node = phase.node
        later[node.position.phase] = phase.turn.orders if phase.turn else node.drafts
        if not phase.turn:
            loaded = states.load(record, node)
            for seat in list(node.ahead)[:1]:
                if following := states.foreseen(loaded, seat, ()):
                    later[following.public.phase] = node.ahead
            later |= node.later
    return later if any(later.values()) else {}
