"""One game in progress, for the window, the commands and the bots alike."""

import dataclasses
import secrets
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Self

from msgspec.structs import replace

from marchland.board import Board
from marchland.errors import MarchlandError
from marchland.game.chance import Chance
from marchland.game.choices import Choices
from marchland.game.history import History, staged
from marchland.game.message import find_seat, split_message
from marchland.game.position import ByPower, Position
from marchland.game.record import MAIN, Agreement, Mode, Node, Record, Table, Turn
from marchland.game.registry import find_rules
from marchland.game.repair import refit
from marchland.game.rules import (
    MASTER,
    Checked,
    Decrees,
    Foresight,
    Notice,
    Options,
    Reading,
    may_see,
    seat_name,
    settle_options,
)
from marchland.game.view import Stage, TextPanel, View


class Session(History):
    """Orders are drafted seat by seat where the game stands, then resolved together.

    A viewer is a seat, `PUBLIC` or `MASTER`; an open table is viewed as `MASTER`. Whatever is refused
    raises MarchlandError and changes nothing. `History` has the timeline, branches and scores.
    """

    writing_ahead: str | None = None
    """The seat, if any, whose drafting and view are those of the following phase. See `write_ahead`."""

    @classmethod
    def start(
        cls,
        map_text: str,
        boards: Callable[[str], Board],
        rules: str | None = None,
        seed: int | None = None,
        options: Options | None = None,
    ) -> Self:
        """A new game, by the map's own rules and with a fresh seed unless others are given."""
        board = boards(map_text)
        name = (rules or board.setup.rules).lower()
        rule_set = find_rules(name)
        settled = settle_options(rule_set.options, options or {})
        seed = secrets.randbits(48) if seed is None else seed
        chance = Chance(seed)
        first = Node(rule_set.position(rule_set.start(rule_set.prepare(board), settled, chance), MASTER))
        record = Record(
            rules=name,
            options=settled,
            seed=seed,
            draws=chance.drawn,
            branches={MAIN: 0},
            nodes=(first,),
            maps=(map_text,),
        )
        return cls(record, boards)

    @property
    def table(self) -> Table:
        """The way of playing, which is saved with the game. Assign to change it."""
        return self.record.table

    @table.setter
    def table(self, table: Table) -> None:
        self.record = replace(self.record, table=table)

    def seat(self, name: str) -> str:
        """The seat that an id, a name or an adjective stands for, in any case."""
        seat = name if name in self.board.powers else find_seat(self.board, name, self.players)
        if seat is None:
            raise MarchlandError(f"the game has no power '{name}'; it has: {', '.join(self.board.powers)}")
        return seat

    # Drafting

    def draft(self, seat: str) -> tuple[str, ...]:
        """A seat's orders so far, in canonical form."""
        seat = self.seat(seat)
        return self._drafts_beside(seat).get(seat, ())

    def drafts(self, viewer: str = MASTER) -> ByPower:
        """The drafts that a viewer may see."""
        return {seat: orders for seat, orders in self._drafts_beside(viewer).items() if may_see(viewer, seat)}

    def checked(self, seat: str) -> Checked[Any]:
        """A seat's draft as the rules read it: a reading for each order, and any refusal of the whole."""
        return self._read(self.seat(seat), self.draft(seat))

    def read(self, seat: str, text: str) -> tuple[Reading, ...]:
        """How a seat's text would be read, without giving it."""
        return self._in_its_phase(self.seat(seat), text, lambda *given: self._read(*given).readings)

    def give(self, seat: str, text: str) -> tuple[Reading, ...]:
        """Add the orders in a text to a seat's draft, each in place of any earlier one for the same unit.

        What cannot be read is left out, and comes back with its candidates. An illegal order is kept.
        One that the rules carry out at once, such as an overrule, changes the position instead.
        """
        seat = self.seat(seat)
        if not self._may_overrule(seat):
            self._require_play()
        return self._in_its_phase(seat, text, self._give)

    def _give(self, seat: str, lines: Sequence[str]) -> tuple[Reading, ...]:
        readings = self._read(seat, lines).readings
        for reading in readings:
            if reading.at_once and reading.order and not reading.problem:
                self._enact(seat, reading.order)
        drafted = list(self.checked(seat).readings)
        for reading in readings:
            if reading.order is None or reading.at_once:
                continue
            same = [n for n, old in enumerate(drafted) if reading.subject and old.subject == reading.subject]
            if same:
                drafted[same[0]] = reading
            else:
                drafted.append(reading)
        self._set_draft(seat, [reading.order for reading in drafted if reading.order])
        # An order may be sound alone, yet one too many in the whole draft.
        problems = {reading.order: reading.problem for reading in self.checked(seat).readings}
        return tuple(dataclasses.replace(r, problem=problems.get(r.order, r.problem)) for r in readings)

    def _may_overrule(self, seat: str) -> bool:
        """Even once the game is over, unless the players themselves ended it."""
        return seat == MASTER and isinstance(self.rules, Decrees) and not self.record.node.agreement

    def _enact(self, seat: str, order: str) -> None:
        """No node is added for it, as a player's copy would then show that something had been done."""
        assert isinstance(self.rules, Decrees)
        record, node = self.record, self.record.node
        state = self.rules.enact(self._state(node), seat, order)
        changed = replace(node, position=self.rules.position(state, MASTER))
        if any(other.parent == record.current for other in record.nodes):
            self.record = record.with_child(replace(changed, turn=None))
        else:
            self.record = record.with_node(changed)

    def paste(self, text: str, seat: str | None = None) -> tuple[Reading, ...]:
        """Give the orders in a message with headings such as `France:`. A reading's `line` counts from 0.

        With `seat`, as in hot seat, no other may be ordered. Without, a line under no heading goes to the
        only seat for which it is legal.
        """
        only = seat and self.seat(seat)
        lines = list(split_message(self.board, text, self.players))
        if not (lines and self._may_overrule(lines[0].seat or only or "")):
            self._require_play()
        readings: list[Reading] = []
        for line in lines:
            owner = line.seat or only or self._only_seat_for(line.text)
            if owner is None:
                read = [
                    Reading(
                        "",
                        line.text,
                        None,
                        "whose order is this? Put it under a heading such as a power's name",
                    )
                ]
            elif only and owner != only:
                read = [Reading(owner, line.text, None, f"only {seat_name(self.board, only)} may order now")]
            else:
                read = list(self.give(owner, line.text))
            readings += (dataclasses.replace(reading, line=line.number - 1) for reading in read)
        return tuple(readings)

    def remove(self, seat: str, order: str) -> None:
        """Take an order, as `draft` gives it, out of a seat's draft."""
        orders = list(self.draft(seat))
        if order in orders:
            orders.remove(order)
            self._set_draft(self.seat(seat), orders)

    def clear(self, seat: str | None = None) -> None:
        """Empty one seat's draft, or all, along with any orders that were written ahead of it."""
        node = self.record.node
        for cleared in [self.seat(seat)] if seat else [*node.drafts, *node.ahead]:
            self._set_draft(cleared, ())
            self._set_draft(cleared, (), ahead=True)

    def warnings(self, viewer: str = MASTER) -> tuple[Notice, ...]:
        """What looks unmeant in the viewer's drafts: a unit with no order, a support that matches none."""
        state, drafts = self._state_for(viewer), self._orders(viewer)
        notices: list[Notice] = []
        for seat in self.seats:
            if may_see(viewer, seat):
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
            if may_see(viewer, seat)
        ]
        waiting = [TextPanel("Orders for the next phase", "\n".join(early))] if early else []
        return dataclasses.replace(view, panels=(*view.panels, *waiting))

    # Two phases at one sitting

    def following(self, seat: str) -> View | None:
        """The next phase as a seat can foresee it, if its orders are sent together with this one's."""
        state = self._foreseen(self.seat(seat))
        return None if state is None else self.rules.view(state, seat, {})

    def write_ahead(self, seat: str | None) -> None:
        """Let a seat see, click and order the `following` phase; with None, go back to the present one.

        Those orders become its draft when this phase is resolved. Typed ones find their way there anyhow.
        """
        if seat and self.following(seat) is None:
            raise MarchlandError(f"no orders can be written ahead of {self.phase}")
        self.writing_ahead = seat = seat and self.seat(seat)
        if seat:
            self._set_draft(seat, _canonical(self.checked(seat)))

    def _foreseen(self, seat: str) -> Any:
        if not isinstance(self.rules, Foresight) or seat not in self.seats:
            return None
        node = self.record.node
        draft = self.rules.read(self._state(node), seat, node.drafts.get(seat, ())).orders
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
                readings += (dataclasses.replace(reading, line=number) for reading in take(seat, [line]))
            finally:
                self.writing_ahead = None
        return tuple(readings)

    def _carry_on(self, ahead: ByPower) -> None:
        """Make drafts of the orders that were written ahead, as they read now that the position is known."""
        self.clear()
        for seat, lines in ahead.items():
            self._set_draft(seat, _canonical(self._read(seat, lines)))

    # Resolving

    def preview(self, viewer: str = MASTER, stage: Stage = Stage.RESULTS) -> View:
        """What resolving would give, from nothing but what the viewer may see. Changes nothing."""
        self._require_play()
        known = self.rules.position(self._state_for(viewer), viewer)
        state = self.rules.load(self.board, self.record.options, known)
        seed = self.record.seed if viewer == MASTER else None
        after, events = self.rules.resolve(state, self._orders(viewer), Chance(seed or 0, self.phase))
        view = self.rules.view(after if stage is Stage.AFTER else state, viewer, {})
        return staged(view, self.rules.reports(events), viewer, stage)

    def dice(self) -> tuple[str, ...]:
        """The names of the throws that resolving would take, which may be typed in instead."""
        chance = Chance(self.record.seed or 0, self.phase)
        self.rules.resolve(self._state(self.record.node), self._orders(MASTER), chance)
        return tuple(chance.drawn)

    def resolve(self, dice: Mapping[str, int] | None = None, branch: str | None = None) -> View:
        """Play the phase and go on to the next. Returns the played one as the game master sees it.

        After `go_to` an earlier phase, other orders start a new branch, named `branch` if that is given.
        In hot seat, a phase whose orders were sent with this one's is played too, before anyone can look.
        """
        self._require_play()
        self.writing_ahead = None
        sealed = self.table.mode is Mode.HOT_SEAT and any(map(self.following, self.seats))
        record, node = self.record, self.record.node
        chance = Chance(record.seed, self.phase, dice)
        after, events = self.rules.resolve(self._state(node), self._orders(MASTER), chance)
        if unused := sorted(set(dice or ()) - chance.drawn.keys()):
            raise MarchlandError(f"{self.phase} takes no throw for {', '.join(unused)}")
        turn = Turn(node.drafts, chance.drawn, self.rules.reports(events))
        repeated = None if branch else self._child_with(turn)
        if repeated is None:
            self.record = record.with_child(
                Node(self.rules.position(after, MASTER), turn=turn, map=node.map), branch
            )
        else:
            self.record = record.at(repeated)
        if sealed or node.ahead:
            self._carry_on(node.ahead)
        if sealed and not self.over:
            self.resolve()
        return self.past(record.current)

    def go_to(self, at: int) -> None:
        self.writing_ahead = None
        super().go_to(at)
        self._recall_orders()

    def draw(self, powers: Iterable[str] | None = None) -> None:
        """End the game in a draw among some survivors, or all. Step back to play on instead."""
        self._require_play()
        standing = self._public(self.record.node).scores
        sharing = sorted(standing if powers is None else set(map(self.seat, powers)))
        if not sharing or not all(power in standing for power in sharing):
            raise MarchlandError("only powers that are still in the game can share its result")
        self.record = self.record.with_child(
            replace(self.record.node, turn=None, agreement=Agreement(tuple(sharing)))
        )

    def concede(self, to: str) -> None:
        """End the game with every other power conceding to one."""
        self.draw([to])

    def resume(self) -> None:
        """Take back the draw or concession that ended the game."""
        self.record = self.record.with_node(replace(self.record.node, agreement=None))

    # Editing

    def phases(self) -> tuple[str, ...]:
        """Phases to offer in the sandbox. `Position.with_phase` takes others of their form too."""
        return self.rules.phases(self._state(self.record.node))

    def edit(self, position: Position) -> None:
        """Put another position on the board: `edit(position().with_unit(...))`.

        Played phases stay as they were. Drafted orders that the edit makes illegal are dropped.
        """
        if self.record.node.agreement:
            raise MarchlandError("the game has ended by agreement: take that back first")
        self._amend(position, self.map_text())

    def repair_changes(self, map_text: str) -> tuple[str, ...]:
        """What `repair` would change, a line each. Changes nothing."""
        record = self.record
        try:
            return self.repair(map_text)
        finally:
            self.record = record

    def repair(self, map_text: str) -> tuple[str, ...]:
        """Go on with a changed map, and say what that changes. Played phases keep theirs."""
        position, changes = refit(self.record.node.position, self.board, self._board(map_text))
        dropped = self._amend(position, map_text)
        return (*changes, *(f"The order {order} is no longer possible, and is dropped." for order in dropped))

    def _amend(self, position: Position, map_text: str) -> list[str]:
        """Change the position without playing a phase. Returns the orders that are dropped."""
        self.writing_ahead = None
        record, node, board = self.record, self.record.node, self._board(map_text)
        state = self.rules.load(board, record.options, position)
        drafts, dropped = {}, []
        for seat, orders in node.drafts.items():
            readings = (
                self.rules.read(state, seat, orders).readings if seat in (*board.powers, MASTER) else ()
            )
            before = self._read(seat, orders).readings
            kept = {
                r.line: r.order for r in readings if r.order and (not r.problem or before[r.line].problem)
            }
            dropped += [order for line, order in enumerate(orders) if line not in kept]
            if kept:
                drafts[seat] = tuple(kept.values())
        maps = record.maps if map_text in record.maps else (*record.maps, map_text)
        ahead = {seat: lines for seat, lines in node.ahead.items() if seat in board.powers}
        position = self.rules.position(state, MASTER)
        changed = replace(node, position=position, map=maps.index(map_text), drafts=drafts, ahead=ahead)
        record = replace(record, maps=maps)
        if node.turn is None and all(other.parent != record.current for other in record.nodes):
            self.record = record.with_node(changed).keeping(record.branches)
        else:
            self.record = record.with_child(replace(changed, turn=None))
        return dropped

    def _require_play(self) -> None:
        if self.over:
            raise MarchlandError("the game is over")

    def _read(self, seat: str, lines: Sequence[str]) -> Checked[Any]:
        return self.rules.read(self._state_for(seat), seat, lines)

    def _orders(self, viewer: str) -> dict[str, Any]:
        return {seat: self._read(seat, lines).orders for seat, lines in self.drafts(viewer).items()}

    def _set_draft(self, seat: str, orders: Sequence[str], ahead: bool = False) -> None:
        node, part = self.record.node, "ahead" if ahead or seat == self.writing_ahead else "drafts"
        drafts = getattr(node, part) | {seat: tuple(orders)}
        drafts = {seat: lines for seat, lines in sorted(drafts.items()) if lines}
        self.record = self.record.with_node(replace(node, **{part: drafts}))

    def _recall_orders(self) -> None:
        """Make the drafts of a resolved phase those of this branch, unless others are being tried."""
        record, sequel = self.record, self._sequel(self.record.current)
        played = [node.turn.orders for node in record.nodes if node.parent == record.current and node.turn]
        if (
            sequel
            and sequel.turn
            and record.node.drafts in played
            and record.node.drafts != sequel.turn.orders
        ):
            self.record = self.record.with_node(replace(self.record.node, drafts=sequel.turn.orders))

    def _only_seat_for(self, text: str) -> str | None:
        def fits(seat: str) -> bool:
            return any((r.order and not r.problem) or r.candidates for r in self.read(seat, text))

        seats = [seat for seat in self.seats if fits(seat)]
        return seats[0] if len(seats) == 1 else None

    def _child_with(self, turn: Turn) -> int | None:
        """The node that the same orders and throws have already led to from here."""

        def gist(turn: Turn) -> object:
            return {seat: sorted(orders) for seat, orders in turn.orders.items()}, turn.draws, turn.reports

        for index, node in enumerate(self.record.nodes):
            if node.parent == self.record.current and node.turn and gist(node.turn) == gist(turn):
                return index
        return None


def _canonical(checked: Checked[Any]) -> list[str]:
    return [reading.order for reading in checked.readings if reading.order]
