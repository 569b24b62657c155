"""Drafting orders where a game stands, and ahead of it."""

import dataclasses
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from msgspec.structs import replace

from marchland import limits
from marchland.errors import MarchlandError
from marchland.game.choices import Choices
from marchland.game.headings import find_seat
from marchland.game.history import History
from marchland.game.message import Line, joined, split_message
from marchland.game.position import ByPower, Position
from marchland.game.record import Record
from marchland.game.rules import (
    MASTER,
    Checked,
    Decrees,
    Foresight,
    Notice,
    Reading,
    as_settled,
    may_see,
    seat_name,
)
from marchland.game.view import TextPanel, View


class _Taken(NamedTuple):
    """A line of a message that has been given."""

    line: Line
    before: Record
    readings: list[Reading]


class _Read(NamedTuple):
    state: Any
    seat: str
    draft: tuple[str, ...]
    checked: Checked[Any]


class Drafting(History):
    """The part of `Session` that takes orders, and shows them as planned."""

    _last_read: _Read | None = None
    _writer: tuple[str, Position] | None = None
    """The seat that writes ahead, and the position that it writes ahead of."""

    @property
    def writing_ahead(self) -> str | None:
        """The seat, if any, whose drafting and view are those of the following phase. See `write_ahead`.

        It lapses when the game leaves that position by any way, such as a draw or an undo.
        """
        if self._writer is None:
            return None
        (seat, position), node = self._writer, self.record.node
        return seat if position is node.position and not node.agreement else None

    @writing_ahead.setter
    def writing_ahead(self, seat: str | None) -> None:
        self._writer = (seat, self.record.node.position) if seat else None

    def seat(self, name: str) -> str:
        """The seat that an id, a name or an adjective stands for, in any case."""
        seat = name if name in self.board.powers else find_seat(self.board, name, self.players)
        if seat is None:
            raise MarchlandError(f"the game has no power '{name}'; it has: {', '.join(self.board.powers)}")
        return seat

    def draft(self, seat: str) -> tuple[str, ...]:
        """A seat's orders so far, in canonical form."""
        seat = self.seat(seat)
        return self._drafts_beside(seat).get(seat, ())

    def drafts(self, viewer: str = MASTER) -> ByPower:
        """The drafts that a viewer may see. Nobody sees a bot's."""
        return {
            seat: orders for seat, orders in self._drafts_beside(viewer).items() if self._sees(viewer, seat)
        }

    def _sees(self, viewer: str, seat: str) -> bool:
        return may_see(viewer, seat) and seat not in self.record.table.bots

    def checked(self, seat: str) -> Checked[Any]:
        """A seat's draft as the rules read it: a reading for each order, and any refusal of the whole."""
        return self._reread(self.seat(seat), self.draft(seat))

    def read(self, seat: str, text: str) -> tuple[Reading, ...]:
        """How a seat's text would be read, without giving it."""
        return self._in_its_phase(self.seat(seat), text, lambda *given: self._read(*given).readings)

    def give(self, seat: str, text: str) -> tuple[Reading, ...]:
        """Add the orders in a text to a seat's draft, each in place of any earlier one for the same unit.

        What cannot be read is left out, and comes back with its candidates. An illegal order is kept.
        One that the rules carry out at once, such as an overrule, changes the position instead.
        """
        limits.check_orders(text)
        seat = self.seat(seat)
        if not self._may_overrule(seat):
            self._require_play()
        self._require_person(seat)
        return self._in_its_phase(seat, text, self._give)

    def _give(self, seat: str, lines: Sequence[str]) -> tuple[Reading, ...]:
        readings = self._read(seat, lines).readings
        for reading in readings:
            if reading.at_once and reading.order and not reading.problem:
                self._enact(seat, reading.order)
        drafted = list(self.checked(seat).readings)
        ordered = {reading.subject for reading in drafted}
        readings = tuple(r for r in readings if not (r.fallback and r.subject in ordered))
        for reading in readings:
            if reading.order is None or reading.at_once:
                continue
            same = [n for n, old in enumerate(drafted) if reading.subject and old.subject == reading.subject]
            if same:
                drafted[same[0]] = reading
            else:
                drafted.append(reading)
        self._set_draft(seat, _canonical(drafted))
        # An order may be sound alone, yet one too many in the whole draft.
        problems = {reading.order: reading.problem for reading in self.checked(seat).readings}
        return tuple(replace(r, problem=problems.get(r.order, r.problem)) for r in readings)

    def _may_overrule(self, seat: str) -> bool:
        """Even once the game is over, unless the players themselves ended it."""
        return seat == MASTER and isinstance(self.rules, Decrees) and not self.record.node.agreement

    def _enact(self, seat: str, order: str) -> None:
        """No node is added for it, as a player's copy would then show that something had been done."""
        assert isinstance(self.rules, Decrees)
        record, node = self.record, self.record.node
        state = self.rules.enact(self._state(node), seat, order)
        changed = replace(node, position=self.rules.position(state, MASTER))
        if record.children:
            self.record = record.with_child(replace(changed, turn=None))
        else:
            self.record = record.with_node(changed)

    def paste(self, text: str, seat: str | None = None) -> tuple[Reading, ...]:
        """Give the orders in a message with headings such as `France:`. A reading's `line` counts from 0.

        With `seat`, as in hot seat, no other may be ordered. Without, a line under no heading goes to the
        only seat for which it is legal.
        """
        limits.check_orders(text)
        only, sent = seat and self.seat(seat), text.splitlines()
        lines = list(split_message(self.board, text, self.players))
        if not (lines and self._may_overrule(lines[0].seat or only or "")):
            self._require_play()
        taken: list[_Taken] = []
        for line in lines:
            before = self.record
            if line.quoted:
                problem = "the earlier message that is quoted from here on is left out"
                readings = [Reading(line.seat or only or "", sent[line.number - 1].strip(), None, problem)]
            else:
                readings = self._take(line, only)
            unread = len(readings) == 1 and readings[0].order is None
            if unread and taken and (whole := self._retake(taken[-1], line, only)):
                taken[-1] = whole
            else:
                taken.append(_Taken(line, before, readings))
        return tuple(replace(r, line=each.line.number - 1) for each in taken for r in each.readings)

    def _retake(self, first: _Taken, rest: Line, only: str | None) -> _Taken | None:
        """Give two lines as one in place of the first, if they are an order that a mail program wrapped."""
        whole = joined(first.line, rest)
        if whole is None:
            return None
        after, self.record = self.record, first.before
        if _mends(readings := self._take(whole, only), first.readings):
            return _Taken(whole, first.before, readings)
        self.record = after
        return None

    def _take(self, line: Line, only: str | None) -> list[Reading]:
        """Give one line of a message."""
        owner = line.seat or only or self._only_seat_for(line.text)
        if owner is None:
            problem = "whose order is this? Put it under a heading such as a power's name"
        elif only and owner != only:
            problem = f"only {seat_name(self.board, only)} may order now"
        elif self.over and not self._may_overrule(owner):
            problem = "the game is over"
        elif owner in self.bots:
            problem = self._played_by_bot(owner)
        else:
            return list(self.give(owner, line.text))
        return [Reading(owner or "", line.text, None, problem)]

    def remove(self, seat: str, order: str) -> None:
        """Take an order, as `draft` gives it, out of a seat's draft."""
        orders = list(self.draft(seat))
        if order in orders:
            orders.remove(order)
            self._set_draft(self.seat(seat), orders)

    def clear(self, seat: str | None = None) -> None:
        """Empty one seat's draft, or all, along with any orders that were written ahead of it."""
        node = self.record.node
        for cleared in [self.seat(seat)] if seat else {*node.drafts, *node.ahead} - self.bots.keys():
            self._set_draft(cleared, ())
            self._set_draft(cleared, (), ahead=True)

    def warnings(self, viewer: str = MASTER) -> tuple[Notice, ...]:
        """What looks unmeant in the viewer's drafts: a unit with no order, a support that matches none."""
        state, drafts = self._state_for(viewer), self._orders(viewer)
        notices: list[Notice] = []
        for seat in self.seats:
            if self._sees(viewer, seat):
                if refusal := self.checked(seat).refusal:
                    notices.append(Notice(seat, refusal))
                notices += self.rules.warnings(state, seat, drafts)
        return tuple(notices)

    def choices(self, seat: str) -> Choices:
        """What the seat may click. Hand a leaf's `order` to `give`."""
        if self.over:
            return Choices("The game is over")
        seat = self.seat(seat)
        return self.rules.choices(self._state_for(seat), seat, self.checked(seat).orders)

    def view(self, viewer: str = MASTER) -> View:
        """Where the game stands, with the drafts that the viewer may see drawn as planned."""
        if viewer == self.writing_ahead:
            return self.rules.view(self._state_for(viewer), viewer, self._orders(viewer))
        view = self._view(self.record.node, viewer, self._orders(viewer))
        early = [
            f"{seat_name(self.board, seat)}: {', '.join(orders)}"
            for seat, orders in self.record.node.ahead.items()
            if self._sees(viewer, seat)
        ]
        waiting = [TextPanel("Orders for the next phase", "\n".join(early))] if early else []
        return dataclasses.replace(view, panels=(*view.panels, *waiting))

    # Two phases at one sitting

    def following(self, seat: str) -> View | None:
        """The next phase as a seat can foresee it, if its orders are sent together with this one's."""
        seat = self.seat(seat)
        state = self._foreseen(seat)
        return None if state is None else self.rules.view(state, seat, {})

    def write_ahead(self, seat: str | None) -> None:
        """Let a seat see, click and order the `following` phase; with None, go back to the present one.

        Those orders become its draft when this phase is resolved. Typed ones find their way there anyhow.
        """
        if seat and self.following(seat) is None:
            raise MarchlandError(f"no orders can be written ahead of {self.phase}")
        self.writing_ahead = self.seat(seat) if seat else None
        if writer := self.writing_ahead:
            self._set_draft(writer, _canonical(self.checked(writer).readings))

    def _foreseen(self, seat: str) -> Any:
        if not isinstance(self.rules, Foresight) or seat not in self.seats:
            return None
        node = self.record.node
        draft = self.rules.read(self._state(node), seat, as_settled(node.drafts.get(seat, ()))).orders
        return self.rules.foresee(self._state(node), seat, draft)

    def _state_for(self, seat: str) -> Any:
        return self._foreseen(seat) if seat == self.writing_ahead else self._state(self.record.node)

    def _drafts_beside(self, seat: str) -> ByPower:
        """Everyone's drafts for the phase that a seat is writing."""
        return self.record.node.ahead if seat == self.writing_ahead else self.record.node.drafts

    def _in_its_phase(
        self, seat: str, text: str, take: Callable[[str, Sequence[str]], tuple[Reading, ...]]
    ) -> tuple[Reading, ...]:
        """Have a text taken as orders, and taken ahead where a line suits only the following phase."""
        if self.writing_ahead or self._foreseen(seat) is None:
            return take(seat, text.splitlines())
        readings: list[Reading] = []
        for number, line in enumerate(text.splitlines()):
            now, later = (
                all(r.order and not r.untimely for r in self.rules.read(state, seat, [line]).readings)
                for state in (self._state(self.record.node), self._foreseen(seat))
            )
            self.writing_ahead = seat if later and not now else None
            try:
                readings += (replace(reading, line=number) for reading in take(seat, [line]))
            finally:
                self.writing_ahead = None
        return tuple(readings)

    def _carry_on(self, ahead: ByPower) -> None:
        """Make drafts of the orders that were written ahead, as they read now that the position is known."""
        self.record = self.record.with_node(replace(self.record.node, drafts={}, ahead={}))
        for seat, lines in ahead.items():
            self._set_draft(seat, _canonical(self._reread(seat, lines).readings))

    def _require_play(self) -> None:
        if self.over:
            raise MarchlandError("the game is over")

    def _require_person(self, seat: str) -> None:
        if seat in self.bots:
            raise MarchlandError(self._played_by_bot(seat))

    def _played_by_bot(self, seat: str) -> str:
        return f"{seat_name(self.board, seat)} is played by a bot"

    def _read(self, seat: str, lines: Sequence[str]) -> Checked[Any]:
        return self.rules.read(self._state_for(seat), seat, lines)

    def _reread(self, seat: str, draft: tuple[str, ...]) -> Checked[Any]:
        """Each order that is given has the draft read before and after, so the last reading is kept."""
        state, last = self._state_for(seat), self._last_read
        if last is None or last.state is not state or (last.seat, last.draft) != (seat, draft):
            last = self._last_read = _Read(
                state, seat, draft, self.rules.read(state, seat, as_settled(draft))
            )
        return last.checked

    def _orders(self, viewer: str) -> dict[str, Any]:
        return {seat: self._reread(seat, lines).orders for seat, lines in self.drafts(viewer).items()}

    def _set_draft(self, seat: str, orders: Sequence[str], ahead: bool = False) -> None:
        node, part = self.record.node, "ahead" if ahead or seat == self.writing_ahead else "drafts"
        drafts = getattr(node, part) | {seat: tuple(orders)}
        drafts = {seat: lines for seat, lines in sorted(drafts.items()) if lines}
        self.record = self.record.with_node(replace(node, **{part: drafts}))

    def _only_seat_for(self, text: str) -> str | None:
        def fits(seat: str) -> bool:
            return any((r.order and not r.problem) or r.candidates for r in self.read(seat, text))

        asked = {*self.seats, MASTER} if self._may_overrule(MASTER) else self.seats
        seats = [seat for seat in asked if fits(seat)]
        return seats[0] if len(seats) == 1 else None


def _mends(whole: Sequence[Reading], first: Sequence[Reading]) -> bool:
    """Whether two lines are one legal order, and not just the first line's with some words after it."""
    if len(whole) != 1 or len(first) != 1:
        return False
    return whole[0].order not in (None, first[0].order) and not (whole[0].problem or whole[0].at_once)


def _canonical(readings: Sequence[Reading]) -> list[str]:
    return [reading.order for reading in readings if reading.order]
