"""The orders that seats have given, and not yet resolved, where a game stands."""

import dataclasses
from collections.abc import Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from marchland.errors import MarchlandError
from marchland.game.chance import Chance
from marchland.game.choices import Choices
from marchland.game.messages.dates import phase_code
from marchland.game.position import ByPower
from marchland.game.record import Record
from marchland.game.rules import MASTER, PUBLIC, Checked, Decrees, Notice, Reading, may_see, seat_name
from marchland.game.secrecy import with_reports
from marchland.game.states import Loaded, States, merged, with_agreement
from marchland.game.view import Stage, TextPanel, View


class Drafts:
    """Reads and changes the drafts of a record. A change replaces `record`, for the caller to keep or drop.

    Where the rules send two phases' orders together, `ahead` picks the second. Each seat writes those orders
    on the board that it foresees from its own draft. With `open_table`, all seats write on the board that
    follows from everyone's drafts, as the one person who gives them sees it.
    """

    def __init__(self, record: Record, states: States, open_table: bool = False) -> None:
        self.record, self._states, self._rules = record, states, states.rules
        self._open_table = open_table

    @property
    def present(self) -> Loaded:
        return self._states.load(self.record)

    @property
    def over(self) -> bool:
        return self.present.public.over or self.record.node.agreement is not None

    @property
    def seats(self) -> tuple[str, ...]:
        """Who has something to order."""
        return () if self.over else self.present.public.seats

    def following(self, viewer: str) -> Loaded | None:
        """The next phase as a viewer can foresee it, if its orders are sent together with this one's."""
        drafts, present = self.record.node.drafts, self.present
        if self.over:
            return None
        if viewer != MASTER and not self._open_table:
            return self._states.foreseen(present, viewer, drafts.get(viewer, ()))
        seats = self.seats if viewer == MASTER else (viewer,)
        if not any(self._states.foreseen(present, seat, ()) for seat in seats):
            return None
        return self._states.after(present, tuple(self.visible(MASTER).items()))

    def is_ahead(self, viewer: str, phase: str) -> bool:
        """Whether a phase's name is that of the following phase. Refuses one that takes no orders now."""
        now = self.present.public.phase
        if phase.upper() == now:
            return False
        following = self.following(viewer)
        code = phase_code(
            self.present.board.setup, phase, [now, following.public.phase] if following else [now]
        )
        if code == now:
            return False
        if following and code == following.public.phase:
            return True
        raise MarchlandError(
            f"no orders can be given for {phase}: the game is in {self.present.public.phase}"
        )

    def visible(self, viewer: str, ahead: bool = False) -> ByPower:
        """The drafts that a viewer may see. Nobody sees those of a bot's seat."""
        return {seat: orders for seat, orders in self._stored(ahead).items() if self._sees(viewer, seat)}

    def checked(self, seat: str, ahead: bool = False) -> Checked[Any]:
        """A seat's draft as the rules read it: a reading for each order, and any refusal of the whole."""
        return self._states.checked(self._position(seat, ahead), seat, self._stored(ahead).get(seat, ()))

    def draft(self, seat: str, ahead: bool = False) -> tuple[str, ...]:
        """A seat's orders in canonical form. Those written ahead follow any change to the first phase's."""
        if not ahead:
            return self.record.node.drafts.get(seat, ())
        return canonical(self.checked(seat, ahead).readings)

    def choices(self, seat: str, ahead: bool = False) -> Choices:
        if self.over:
            return Choices("The game is over")
        return self._states.choices(self._position(seat, ahead), seat, self._stored(ahead).get(seat, ()))

    def warnings(self, viewer: str, ahead: bool = False) -> tuple[Notice, ...]:
        """What looks unmeant in the viewer's drafts: a unit with no order, a support that matches none."""
        position = self._position(viewer, ahead)
        orders = self._states.orders(position, self.visible(viewer, ahead))
        notices: list[Notice] = []
        for seat in () if self.over else position.public.seats:
            if self._sees(viewer, seat):
                if refusal := self._states.checked(position, seat, self._stored(ahead).get(seat, ())).refusal:
                    notices.append(Notice(seat, refusal))
                notices += self._rules.warnings(position.state, seat, orders)
        return tuple(notices)

    def view(self, viewer: str, ahead: bool = False) -> View:
        """The position, with the drafts that the viewer may see drawn as planned."""
        position = self._position(viewer, ahead)
        orders = self._states.orders(position, self.visible(viewer, ahead))
        view = with_agreement(
            self._rules.view(position.state, self._states.sees_as(self.record, viewer), orders),
            self.record.node,
        )
        if ahead or not (written := self.visible(viewer, ahead=True)):
            return view
        lines = (f"{seat_name(position.board, seat)}: {', '.join(each)}" for seat, each in written.items())
        panel = TextPanel("Orders for the next phase", "\n".join(lines))
        return dataclasses.replace(view, panels=(*view.panels, panel))

    def preview(
        self,
        viewer: str,
        stage: Stage,
        ahead: bool = False,
        dice: Mapping[str, int] | None = None,
        public: bool = False,
    ) -> View:
        """What resolving would give, from nothing but what the viewer may see, with stand-ins for the dice.

        With `public` it holds only what the public would be told of that.
        """
        self.require_play()
        position = self._position(viewer, ahead)
        board = self._states.board(self.record.maps[self.record.node.map])
        state = self._rules.load(board, self.record.options, self._rules.position(position.state, viewer))
        chance = Chance.stand_in(position.public.phase, dice)
        orders = self._states.orders(position, self.visible(viewer, ahead))
        after, events = self._rules.resolve(state, orders, chance)
        reader = PUBLIC if public else viewer
        view = self._rules.view(after if stage is Stage.AFTER else state, reader, {})
        view = with_reports(
            view, self._states.seen_reports(position, after, self._rules.reports(events), reader), stage
        )
        notes = ["Nothing has been resolved."]
        if viewer != MASTER:
            # What the others would do for want of orders is no forecast.
            own = tuple(result for result in view.results if result.seat == viewer)
            view = dataclasses.replace(view, results=own, panels=())
            notes.append("The other powers' orders are left out.")
        elif self.record.table.bots:
            notes.append("The bots' orders are left out.")
        if chance.drawn.keys() - (dice or {}).keys():
            notes.append("The dice are stand-ins: the real throws may differ.")
        panels = (TextPanel("Preview", " ".join(notes)), *view.panels)
        return dataclasses.replace(view, title=f"{view.title} (preview)", panels=panels)

    def read(self, seat: str, lines: Sequence[str], ahead: bool = False) -> tuple[Reading, ...]:
        """How a seat's lines read, without giving them.

        Where two phases are sent together, each line goes to the one that it suits, and `ahead` says which
        gets a line that suits both or neither. The first phase's lines count for the board of the second.
        """
        found = {n: reading for n, line in enumerate(lines) if (reading := self.conditional(seat, line))}
        others = self._read(seat, ["" if n in found else line for n, line in enumerate(lines)], ahead)
        return merged([self._states.explained(self.present, reading) for reading in others], found)

    def conditional(self, seat: str, text: str) -> Reading | None:
        """A text as a retreat or a build that is sent ahead of its phase, if it is one."""
        following = self.following(seat)
        reading = self._states.conditional(following or self.present, seat, text)
        return replace(reading, ahead=True) if reading and following else reading

    def _read(self, seat: str, lines: Sequence[str], ahead: bool) -> tuple[Reading, ...]:
        now = self._rules.read(self.present.state, seat, lines).readings
        if (following := self.following(seat)) is None:
            return now
        suit_now = _suitable_lines(now)
        if ahead:
            suit_now -= _suitable_lines(self._rules.read(following.state, seat, lines).readings)
        trial = Drafts(self.record, self._states, self._open_table)
        trial.add(seat, [reading for reading in now if reading.line in suit_now])
        others = [number for number in range(len(lines)) if number not in suit_now]
        state = trial._position(seat, ahead=True).state
        later = self._rules.read(state, seat, [lines[number] for number in others]).readings
        later = tuple(replace(reading, line=others[reading.line], ahead=True) for reading in later)
        go_ahead = set(others) if ahead else _suitable_lines(later)
        readings = [r for r in now if r.line not in go_ahead] + [r for r in later if r.line in go_ahead]
        return tuple(sorted(readings, key=lambda reading: reading.line))

    def give(self, seat: str, lines: Sequence[str], ahead: bool = False) -> tuple[Reading, ...]:
        """Read lines, and `add` their orders."""
        if refusal := self.refusal(seat):
            raise MarchlandError(refusal)
        return self.add(seat, self.read(seat, lines, ahead))

    def add(self, seat: str, readings: Sequence[Reading]) -> tuple[Reading, ...]:
        """Put orders into a seat's draft, each in place of any earlier one for the same unit.

        What was not read is left out, and an illegal order is kept. One that the rules carry out at once,
        such as an overrule, changes the position instead. Returns the readings as they now stand.
        """
        for reading in readings:
            if reading.at_once and reading.order and not reading.problem:
                self._enact(seat, reading.order)
        self._make_room(seat, readings)
        added = dict(enumerate(readings))
        for ahead in sorted({reading.ahead for reading in readings if reading.order}):
            drafted = {r.subject or n: r.order for n, r in enumerate(self.checked(seat, ahead).readings)}
            taken = set(drafted)
            given = {n: r for n, r in added.items() if r.ahead == ahead and r.order and not r.at_once}
            for number, reading in given.items():
                if reading.fallback and reading.subject in taken:
                    del added[number]
                    continue
                subject = reading.subject or -1 - number
                if (old := drafted.get(subject)) not in (None, reading.order):
                    added[number] = replace(reading, replaces=old)
                drafted[subject] = reading.order
            self.set_draft(seat, [order for order in drafted.values() if order], ahead)
            # An order may be legal alone, yet one too many in the whole draft.
            problems = {reading.order: reading.problem for reading in self.checked(seat, ahead).readings}
            for number in given.keys() & added.keys():
                reading = added[number]
                added[number] = replace(reading, problem=problems.get(reading.order, reading.problem))
        return tuple(added.values())

    def _make_room(self, seat: str, readings: Sequence[Reading]) -> None:
        """Drop any orders that were sent ahead and leave no room for these, such as other builds."""
        node, new = (
            self.record.node,
            canonical([r for r in readings if not (r.problem or r.ahead or r.at_once)]),
        )
        if not (new and node.turn and node.parent is not None and (draft := node.drafts.get(seat))):
            return
        before = self._states.load(self.record, self.record.nodes[node.parent])
        sent = {seat: node.turn.orders.get(seat, ())}
        if self._states.carried_over(before, self.present, sent).get(seat) == draft:
            subjects = {reading.subject for reading in readings if reading.subject}
            together = self._states.checked(self.present, seat, (*new, *draft)).readings
            self.set_draft(
                seat, canonical([r for r in together[len(new) :] if not r.problem or r.subject in subjects])
            )

    def remove(self, seat: str, order: str, ahead: bool = False) -> None:
        """Take an order, as `draft` gives it, out of a seat's draft."""
        orders = list(self.draft(seat, ahead))
        if order in orders:
            orders.remove(order)
            self.set_draft(seat, orders, ahead)

    def clear(self, seat: str | None = None) -> None:
        """Empty one seat's draft, or those of all people, along with the orders written ahead."""
        seats = [seat] if seat else [*self.visible(MASTER), *self.visible(MASTER, ahead=True)]
        empty: ByPower = dict.fromkeys(seats, ())
        self.record = self.record.with_drafts(empty, empty)

    def set_draft(self, seat: str, orders: Sequence[str], ahead: bool = False) -> None:
        draft = {seat: tuple(orders)}
        self.record = self.record.with_drafts({}, draft) if ahead else self.record.with_drafts(draft, {})

    def refusal(self, seat: str) -> str:
        """Why a seat can give no order now."""
        if self.over and not self.may_overrule(seat):
            return "the game is over"
        if seat in self.record.table.bots:
            return f"{seat_name(self.present.board, seat)} is played by a bot"
        return ""

    def may_overrule(self, seat: str) -> bool:
        """The game master may, even once the game is over, unless the players themselves ended it."""
        return seat == MASTER and isinstance(self._rules, Decrees) and not self.record.node.agreement

    def require_play(self) -> None:
        if self.over:
            raise MarchlandError("the game is over")

    def _enact(self, seat: str, order: str) -> None:
        """No node is added for it, as a player's copy would then show that something had been done."""
        assert isinstance(self._rules, Decrees)
        record, state = self.record, self._rules.enact(self.present.state, seat, order)
        changed = replace(record.node, position=self._rules.position(state, MASTER))
        if record.children:
            self.record = record.with_child(replace(changed, turn=None))
        else:
            self.record = record.with_node(changed)

    def _position(self, viewer: str, ahead: bool) -> Loaded:
        return (ahead and self.following(viewer)) or self.present

    def _stored(self, ahead: bool) -> ByPower:
        return self.record.node.ahead if ahead else self.record.node.drafts

    def _sees(self, viewer: str, seat: str) -> bool:
        return may_see(viewer, seat) and seat not in self.record.table.bots


def canonical(readings: Sequence[Reading]) -> tuple[str, ...]:
    return tuple(reading.order for reading in readings if reading.order)


def _suitable_lines(readings: Sequence[Reading]) -> set[int]:
    """The lines that hold nothing but orders for this kind of phase."""
    return {r.line for r in readings} - {r.line for r in readings if not r.order or r.untimely}
