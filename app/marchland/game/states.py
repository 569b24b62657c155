"""Turning a record's plain data into the rule set's own objects, once each."""

import dataclasses
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from msgspec.structs import replace

from marchland.board import Board
from marchland.errors import MarchlandError
from marchland.game.chance import Chance
from marchland.game.choices import Choices
from marchland.game.deals import DealKind, Deals, carried_over, negotiable, year_of
from marchland.game.position import ByPower, Position
from marchland.game.record import Node, Record
from marchland.game.rules import (
    MASTER,
    PUBLIC,
    AnyRules,
    Checked,
    Foresight,
    Options,
    Postal,
    Reading,
    Sighted,
    as_settled,
    renamed,
    settle_options,
)
from marchland.game.view import Report, View

_DRAFTS_KEPT = 2048


@dataclasses.dataclass(frozen=True, eq=False)
class Loaded:
    """A position as the rules hold it. It is hashed by identity, so that results can be cached on it."""

    board: Board
    """With the powers under the names that they have in this position."""
    state: Any
    public: View
    whole: View
    """The public view as it would be without fog. Only the game master may be shown it."""

    @property
    def foggy(self) -> bool:
        return self.whole is not self.public


class States:
    """The caches of one game. Everything in them is immutable, so threads and copies share them."""

    def __init__(self, rules: AnyRules, options: Options, boards: Callable[[str], Board]) -> None:
        """`boards` turns the text of a map file into its board."""
        self.rules, self.options = rules, options
        self._postal = rules if isinstance(rules, Postal) else None
        self._derive = boards
        self._boards: dict[tuple[str, tuple[tuple[str, str], ...]], Board] = {}
        self._loaded: dict[tuple[int, str], tuple[Position, Loaded]] = {}
        """By the position's id. The position is held so that its id is not used again."""
        self.checked = lru_cache(_DRAFTS_KEPT)(self._check)
        """A seat's draft as the rules read it."""
        self.choices = lru_cache(_DRAFTS_KEPT)(self._offer)
        """What a seat may click, given its draft."""
        self.foreseen = lru_cache(_DRAFTS_KEPT)(self._foresee)
        """The following phase as a seat can tell it from its draft, if the two are sent together."""
        self.after = lru_cache(2)(self._play)
        """The position that (seat, draft) pairs lead to, with stand-ins for any dice."""
        self.possible_deals = lru_cache(_DRAFTS_KEPT)(self._possible_deals)
        """What one power could offer another in a position."""

    def board(self, map_text: str, names: Mapping[str, str] | None = None) -> Board:
        key = map_text, tuple((names or {}).items())
        if key not in self._boards:
            self._boards[key] = (
                renamed(self.board(map_text), names) if names else self.rules.prepare(self._derive(map_text))
            )
        return self._boards[key]

    def load(self, record: Record, node: Node | None = None) -> Loaded:
        """A node's position; by default that where the game stands."""
        node = node or record.node
        position, map_text = node.position, record.maps[node.map]
        if (key := (id(position), map_text)) not in self._loaded:
            state = self.rules.load(self.board(map_text), self.options, position)
            self._loaded[key] = position, self.of(self.board(map_text, position.names), state)
        return self._loaded[key][1]

    def of(self, board: Board, state: Any) -> Loaded:
        public = self.rules.view(state, PUBLIC, {})
        foggy = board.setup.variant.fog and isinstance(self.rules, Sighted)
        return Loaded(board, state, public, self.rules.view(state, MASTER, {}) if foggy else public)

    def sees_as(self, record: Record, viewer: str, node: Node | None = None) -> str:
        """Whose sight a viewer has of a position. When the real game ends, the fog lifts from all of it."""
        end = record.nodes[record.end_of(record.real)]
        return MASTER if (end.agreement or end.position.over) and self.load(record, node).foggy else viewer

    def scored(self, record: Record, viewer: str, node: Node | None = None) -> View:
        """The public view, with the true scores if the viewer may know them."""
        loaded = self.load(record, node)
        known = self.sees_as(record, viewer, node) == MASTER
        return with_agreement(loaded.whole if known else loaded.public, node or record.node)

    def seen_reports(
        self, before: Loaded, after: Any, reports: Sequence[Report], viewer: str
    ) -> tuple[Report, ...]:
        """What a viewer learns of a phase's reports. `after` is the state that the phase led to."""
        told = tuple(r for r in reports if r.audience is None or viewer == MASTER or viewer in r.audience)
        if before.foggy and viewer != MASTER and isinstance(self.rules, Sighted):
            return self.rules.seen_reports(before.state, after, told, viewer)
        return told

    def reports(self, record: Record, child: Node, viewer: str) -> tuple[Report, ...]:
        """What a viewer learns of the turn that led to a node."""
        assert child.turn and child.parent is not None
        if viewer in (record.copy_for, MASTER):
            return child.turn.reports
        parent = record.nodes[child.parent]
        before, after = self.load(record, parent), self.load(record, child).state
        return self.seen_reports(before, after, child.turn.reports, self.sees_as(record, viewer, parent))

    def verify(self, record: Record) -> None:
        """Refuse a record from outside that holds a position, an option or a name that makes no sense."""
        settle_options(self.rules.options, record.options)
        for index, node in enumerate(record.nodes):
            try:
                node.check_names(self.load(record, node).board)
            except MarchlandError as error:
                raise MarchlandError(f"phase {index}, {node.position.phase}: {error}") from None

    def hides_from(self, record: Record, viewer: str = PUBLIC) -> bool:
        """Whether the position itself, orders apart, holds anything that the viewer may not see."""
        return self.position(record, viewer) != self.position(record, MASTER)

    def public(self, record: Record, node: Node | None = None) -> View:
        return with_agreement(self.load(record, node).public, node or record.node)

    def position(self, record: Record, viewer: str = MASTER, node: Node | None = None) -> Position:
        """A node's position as plain data, cut to what the viewer may see."""
        node = node or record.node
        position = self.rules.position(self.load(record, node).state, self.sees_as(record, viewer, node))
        return replace(position, winners=node.agreement.powers, over=True) if node.agreement else position

    def orders(self, loaded: Loaded, drafts: Mapping[str, Sequence[str]]) -> dict[str, Any]:
        """Drafts as the rule set's own orders."""
        return {seat: self.checked(loaded, seat, tuple(draft)).orders for seat, draft in drafts.items()}

    def legal_orders(self, loaded: Loaded, drafts: ByPower) -> dict[str, list[str]]:
        """Without those that are illegal or conditional."""
        read = {seat: self.checked(loaded, seat, draft).readings for seat, draft in drafts.items()}
        return {
            seat: [r.order for r in own if r.order and not (r.problem or r.meaning)]
            for seat, own in read.items()
        }

    def deals_after(self, loaded: Loaded, drafts: ByPower, deals: Deals, after: Any) -> Deals:
        """What is left of a phase's deals once its drafts have led to the state `after`."""
        if not (deals and (rules := negotiable(self.rules))):
            return ()
        orders, following = self.legal_orders(loaded, drafts), self.rules.view(after, MASTER, {})
        return carried_over(rules, loaded.state, after, orders, deals, loaded.whole, following)

    def _possible_deals(self, loaded: Loaded, sender: str, receiver: str) -> Deals:
        if not (rules := negotiable(self.rules)):
            return ()
        phase, year = loaded.public.phase, year_of(loaded.public.phase) or 0
        return tuple(
            replace(deal, phase=phase, until=year if kind is DealKind.HELP else year + rules.deal_years - 1)
            for kind in rules.deal_kinds(loaded.state)
            for deal in rules.possible_deals(loaded.state, sender, receiver, kind)
        )

    def _check(self, loaded: Loaded, seat: str, draft: tuple[str, ...]) -> Checked[Any]:
        found = {
            n: r
            for n, line in enumerate(draft)
            if ": " in line and (r := self.conditional(loaded, seat, line))
        }
        if not found:
            return self.rules.read(loaded.state, seat, as_settled(draft))
        others = ["" if number in found else line for number, line in enumerate(draft)]
        checked = self.rules.read(loaded.state, seat, as_settled(others))
        return replace(checked, readings=merged(checked.readings, found))

    def conditional(self, loaded: Loaded, seat: str, text: str) -> Reading | None:
        """A text as a conditional order for a later phase, if it is one."""
        reading = self._postal.read_conditional(loaded.state, seat, text) if self._postal else None
        return reading if reading and reading.order else None

    def explained(self, loaded: Loaded, reading: Reading) -> Reading:
        """A reading, with the true reason if it is a conditional order that cannot be obeyed."""
        if self._postal and not (reading.order or reading.candidates):
            found = self._postal.read_conditional(loaded.state, reading.seat, reading.text)
            if found and found.problem:
                return replace(reading, problem=found.problem)
        return reading

    def carried_over(self, before: Loaded, after: Loaded, drafts: ByPower) -> ByPower:
        """The drafts that the conditional orders among those of one phase give for the next."""
        carried = {}
        for seat, draft in drafts.items():
            lines = [r.order for r in self.checked(before, seat, draft).readings if r.order and r.meaning]
            if lines and self._postal:
                carried[seat] = tuple(self._postal.carry_over(after.state, seat, lines))
        return carried

    def _offer(self, loaded: Loaded, seat: str, draft: tuple[str, ...]) -> Choices:
        return self.rules.choices(loaded.state, seat, self.checked(loaded, seat, draft).orders)

    def _foresee(self, loaded: Loaded, seat: str, draft: tuple[str, ...]) -> Loaded | None:
        if not isinstance(self.rules, Foresight) or seat not in loaded.public.seats:
            return None
        state = self.rules.foresee(loaded.state, seat, self.checked(loaded, seat, draft).orders)
        return None if state is None else self.of(loaded.board, state)

    def _play(self, loaded: Loaded, drafts: tuple[tuple[str, tuple[str, ...]], ...]) -> Loaded:
        chance = Chance.stand_in(loaded.public.phase)
        state, _ = self.rules.resolve(loaded.state, self.orders(loaded, dict(drafts)), chance)
        return self.of(loaded.board, state)


def without_conditionals(states: States, loaded: Loaded, drafts: ByPower) -> ByPower:
    plain = {
        seat: tuple(line for line in draft if not (": " in line and states.conditional(loaded, seat, line)))
        for seat, draft in drafts.items()
    }
    return {seat: orders for seat, orders in plain.items() if orders}


def merged(readings: Sequence[Reading], by_line: Mapping[int, Reading]) -> tuple[Reading, ...]:
    """Readings, with those of some other lines in their places."""
    others = (replace(reading, line=line) for line, reading in by_line.items())
    return tuple(sorted((*readings, *others), key=lambda reading: reading.line))


def with_agreement(view: View, node: Node) -> View:
    """The rules know nothing of a draw or a concession, so it is laid over their view."""
    if node.agreement is None:
        return view
    return dataclasses.replace(view, seats=(), winners=node.agreement.powers, over=True)
