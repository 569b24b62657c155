"""One game in progress, for the window, the commands and programs alike."""

import secrets
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Self

from msgspec.structs import replace

from marchland import limits
from marchland.board import Board
from marchland.errors import MarchlandError
from marchland.game import editing, hot_seat, resolving
from marchland.game.bot_seats import ADVISER, BotSeats, BotSource
from marchland.game.chance import Chance
from marchland.game.choices import Choices
from marchland.game.dealing import Dealing
from marchland.game.deals import Deal, Deals
from marchland.game.drafts import Drafts
from marchland.game.history import History
from marchland.game.messages.headings import find_seat
from marchland.game.messages.pasting import paste
from marchland.game.position import Position
from marchland.game.record import MAIN, Agreement, Mode, Node, Progress, Record, Table
from marchland.game.registry import find_rules
from marchland.game.rules import MASTER, PUBLIC, Checked, Notice, Options, Reading, settle_options
from marchland.game.standings import Moment, Standing, scores_by_phase, scores_by_year
from marchland.game.states import States
from marchland.game.view import SeriesPanel, Stage, TablePanel, View


class Session:
    """Orders are drafted seat by seat where the game stands, then resolved together.

    `record` is immutable, and all that there is to a game: keep it and assign it again to undo anything.
    The work is done by `drafts`, `history` and `bot_seats`. A viewer is a seat, `PUBLIC` or `MASTER`.
    Whatever is refused raises MarchlandError and changes nothing.
    """

    def __init__(self, record: Record, boards: Callable[[str], Board], bots: BotSource | None = None) -> None:
        """`boards` turns the text of one of the record's maps into its board."""
        record.validate()
        self.record = record
        self.rules = find_rules(record.rules)
        self.states = States(self.rules, record.options, boards)
        self.bot_seats = BotSeats(self.states, bots)
        self._history = History(record, self.states)
        self._writing_ahead: dict[str, Position] = {}

    @classmethod
    def start(
        cls,
        map_text: str,
        boards: Callable[[str], Board],
        rules: str | None = None,
        seed: int | None = None,
        options: Options | None = None,
        bots: BotSource | None = None,
    ) -> Self:
        """A new game, by the map's own rules and with a fresh seed unless others are given.

        A game with secrets starts in hot seat, so that opening it in the window shows none.
        """
        board = boards(map_text)
        name = (rules or board.setup.rules).lower()
        rule_set = find_rules(name)
        settled = settle_options(rule_set.options, options or {})
        seed = secrets.randbits(48) if seed is None else seed
        chance = Chance(seed)
        state = rule_set.start(rule_set.prepare(board), settled, chance)
        position = rule_set.position(state, MASTER)
        record = Record(
            rules=name,
            options=settled,
            seed=seed,
            draws=chance.drawn,
            table=Table(Mode.OPEN if position == rule_set.position(state, PUBLIC) else Mode.HOT_SEAT),
            branches={MAIN: 0},
            nodes=(Node(position),),
            maps=(map_text,),
        )
        return cls(record, boards, bots)

    @property
    def drafts(self) -> Drafts:
        return Drafts(self.record, self.states)

    @property
    def history(self) -> History:
        if self._history.record is not self.record:
            self._history = History(self.record, self.states)
        return self._history

    # Where the game stands

    @property
    def board(self) -> Board:
        return self.states.load(self.record).board

    @property
    def phase(self) -> str:
        return self.record.node.position.phase

    @property
    def seats(self) -> tuple[str, ...]:
        """Who has something to order."""
        return self.drafts.seats

    @property
    def over(self) -> bool:
        return self.drafts.over

    def seat(self, name: str) -> str:
        """The seat that an id, a name or an adjective stands for, in any case."""
        board = self.board
        seat = name if name in board.powers else find_seat(board, name, self.record.node.position.players)
        if seat is None:
            raise MarchlandError(f"the game has no power '{name}'; it has: {', '.join(board.powers)}")
        return seat

    def viewer(self, name: str) -> str:
        """`PUBLIC`, `MASTER`, or the seat that a name stands for."""
        return name if name in (PUBLIC, MASTER) else self.seat(name)

    def position(self, viewer: str = MASTER, at: int | None = None) -> Position:
        """A position as plain data, cut to what the viewer may see."""
        return self.states.position(self.record, self.viewer(viewer), self.record.node_at(at))

    def view(self, viewer: str = MASTER, phase: str | None = None) -> View:
        """The position, with the drafts that the viewer may see drawn as planned."""
        return self.drafts.view(viewer := self.viewer(viewer), self._ahead(viewer, phase))

    # Orders. Where two phases are sent together, `phase` may name the second.

    def give(self, seat: str, text: str, phase: str | None = None) -> tuple[Reading, ...]:
        """Add the orders in a text to a seat's draft, each in place of any earlier one for the same unit.

        What cannot be read is left out, and comes back with its candidates. An illegal order is kept.
        """
        limits.check_orders(text)
        with self._changing_drafts() as drafts:
            return drafts.give(seat := self.seat(seat), text.splitlines(), self._ahead(seat, phase))

    def paste(self, text: str, seat: str | None = None) -> tuple[Reading, ...]:
        """Give the orders in a message from `seat`; without one, from the powers that its headings name."""
        limits.check_orders(text)
        with self._changing_drafts() as drafts:
            return paste(drafts, text, seat and self.seat(seat))

    def read(self, seat: str, text: str, phase: str | None = None) -> tuple[Reading, ...]:
        """How a seat's text would be read, without giving it."""
        return self.drafts.read(seat := self.seat(seat), text.splitlines(), self._ahead(seat, phase))

    def remove(self, seat: str, order: str, phase: str | None = None) -> None:
        """Take an order, as `draft` gives it, out of a seat's draft."""
        with self._changing_drafts() as drafts:
            drafts.remove(seat := self.seat(seat), order, self._ahead(seat, phase))

    def clear(self, seat: str | None = None) -> None:
        """Empty one seat's draft, or those of all people."""
        with self._changing_drafts() as drafts:
            drafts.clear(seat and self.seat(seat))

    def draft(self, seat: str, phase: str | None = None) -> tuple[str, ...]:
        """A seat's orders so far, in canonical form."""
        return self.drafts.draft(seat := self.seat(seat), self._ahead(seat, phase))

    def checked(self, seat: str, phase: str | None = None) -> Checked[Any]:
        """A seat's draft as the rules read it: a reading for each order, and any refusal of the whole."""
        return self.drafts.checked(seat := self.seat(seat), self._ahead(seat, phase))

    def choices(self, seat: str, phase: str | None = None) -> Choices:
        """What the seat may click. Hand a leaf's `order` to `give`."""
        return self.drafts.choices(seat := self.seat(seat), self._ahead(seat, phase))

    def warnings(self, viewer: str = MASTER, phase: str | None = None) -> tuple[Notice, ...]:
        """What looks unmeant in the viewer's drafts: a unit with no order, a support that matches none."""
        return self.drafts.warnings(viewer := self.viewer(viewer), self._ahead(viewer, phase))

    def following(self, seat: str) -> View | None:
        """The next phase as a seat can foresee it, if its orders are sent together with this one's."""
        position = self.drafts.following(seat := self.seat(seat))
        return self.rules.view(position.state, seat, {}) if position else None

    def write_ahead(self, seat: str | None) -> None:
        """Make the `following` phase that seat's default `phase`, until the game moves on. None ends all."""
        if seat is None:
            self._writing_ahead = {}
        elif self.following(seat) is None:
            raise MarchlandError(f"no orders can be written ahead of {self.phase}")
        else:
            self._writing_ahead = self._writing_ahead | {self.seat(seat): self.record.node.position}

    def _ahead(self, seat: str, phase: str | None) -> bool:
        if phase is not None:
            return self.drafts.is_ahead(seat, phase)
        return self._writing_ahead.get(seat) is self.record.node.position and not self.over

    @contextmanager
    def _changing_drafts(self) -> Iterator[Drafts]:
        yield (drafts := self.drafts)
        self.record = drafts.record

    # Bots

    @property
    def bots(self) -> Mapping[str, str]:
        """The name of the bot for each power that has one. A power that the map has lost is left out."""
        return {power: bot for power, bot in self.record.table.bots.items() if power in self.board.powers}

    def set_bot(self, seat: str, bot: str | None) -> None:
        """Give a power's seat to the bot of that name, or with None to a person. Its orders so far stand."""
        self.record = self.bot_seats.seated(self.record, self.seat(seat), bot)

    def suggest(self, seat: str, bot: str = ADVISER, phase: str | None = None) -> tuple[str, ...]:
        """Have a bot complete a seat's draft, to fit what is there. Returns the orders that it added."""
        ahead = self._ahead(seat := self.seat(seat), phase)
        added = self.bot_seats.suggest(self.record, seat, bot, ahead)
        with self._changing_drafts() as drafts:
            drafts.set_draft(seat, (*drafts.draft(seat, ahead), *added), ahead)
        return added

    # Deals

    @property
    def dealing(self) -> Dealing:
        return Dealing(self.record, self.states, self.bot_seats)

    def allow_deals(self, allowed: bool) -> None:
        """Without deals, those that stand are forgotten and every bot fights alone."""
        self.record = replace(self.record, table=replace(self.record.table, deals=allowed))

    def deals(self, viewer: str = MASTER, at: int | None = None) -> Deals:
        """The deals and offers that a viewer may know of, now or in a phase of the timeline."""
        return self.dealing.known_to(self.viewer(viewer), at)

    def possible_deals(self, sender: str, receiver: str) -> Deals:
        """What one power can offer another now."""
        return self.dealing.possible(self.seat(sender), self.seat(receiver))

    def offer(self, deal: Deal) -> Deal:
        """Offer one of the `possible_deals`, and return it as it then stands. A bot answers at once."""
        self.record, made = self.dealing.offer(deal)
        return made

    def answer(self, offer: Deal, refusal: str = "") -> None:
        """Agree to an offer, or refuse it for a reason. Help that is agreed is also ordered."""
        self.record = self.dealing.answer(offer, refusal)
        if offer.order and not refusal.strip():
            self.give(offer.receiver, offer.order, self.phase)

    # Resolving

    def preview(self, viewer: str = MASTER, stage: Stage = Stage.RESULTS, phase: str | None = None) -> View:
        """What resolving would give, from nothing but what the viewer may see. Changes nothing."""
        return self.drafts.preview(viewer := self.viewer(viewer), stage, self._ahead(viewer, phase))

    def dice(self) -> tuple[str, ...]:
        """The names of the throws that resolving would take, which may be typed in instead."""
        return resolving.dice_needed(self.bot_seats.with_orders(self.record), self.states)

    def resolve(self, dice: Mapping[str, int] | None = None, branch: str | None = None) -> View:
        """Let the bots order, and play the phase, with any that is sent together with it.

        Returns the first as the game master sees it. After `go_to` an earlier phase, other orders start a
        what-if branch, named `branch` if that is given.
        """
        self.drafts.require_play()
        played = self.record.current
        self.record = resolving.resolve(
            self.bot_seats.with_orders(self.record), self.states, dice or {}, branch
        )
        return self.past(played)

    def take_back(self) -> None:
        """Undo the last resolution. Its orders are drafts again."""
        self.record = resolving.take_back(self.record, self.states)

    def correct(self, dice: Mapping[str, int] | None = None) -> tuple[str, ...]:
        """After `go_to` and other orders, play that phase and the later ones again. Says what changed."""
        self.record, notes = resolving.correct(self.record, self.states, dice or {})
        return tuple(notes)

    def draw(self, powers: Iterable[str] | None = None) -> None:
        """End the game in a draw among some survivors, or all."""
        self.drafts.require_play()
        standing = self.drafts.present.public.scores
        sharing = sorted(standing if powers is None else set(map(self.seat, powers)))
        if not sharing or not all(power in standing for power in sharing):
            raise MarchlandError("only powers that are still in the game can share its result")
        ended = replace(self.record.node, turn=None, agreement=Agreement(tuple(sharing)))
        self.record = self.record.with_child(ended)

    def concede(self, to: str) -> None:
        """End the game with every other power conceding to one."""
        self.draw([to])

    def resume(self) -> None:
        """Take back the draw or concession that ended the game."""
        self.record = self.record.with_node(replace(self.record.node, agreement=None))

    # Looking back

    def timeline(self) -> tuple[Moment, ...]:
        """The current branch from its start to its end, wherever in it the game stands."""
        return self.history.timeline

    def find_phase(self, phase: str) -> int:
        """The id of the current branch's phase of that name."""
        return self.history.find_phase(phase)

    def past(self, at: int, viewer: str = MASTER, stage: Stage = Stage.RESULTS) -> View:
        """A phase of the timeline as it was played, from the stored results. If unresolved, its position."""
        return self.history.view(at, self.viewer(viewer), stage)

    def scores_by_phase(self) -> SeriesPanel:
        return scores_by_phase(self.timeline(), self.board)

    def scores_by_year(self) -> TablePanel:
        return scores_by_year(self.timeline(), self.board)

    def standings(self) -> tuple[Standing, ...]:
        """Every power's fate and points where the game stands, the best first."""
        return self.history.standings()

    # Branches

    def go_to(self, at: int) -> None:
        """Stand on an earlier or later phase. Its orders are the drafts again; other ones start a what-if."""
        moving = at != self.record.current
        self.record = resolving.with_played_orders(self.record.at(at), self.states, always=moving)

    @property
    def branches(self) -> tuple[str, ...]:
        return tuple(self.record.branches)

    def switch_branch(self, name: str) -> None:
        """Make a branch the real game, and go to its end."""
        record = self.record.at_end_of(name)
        self.record = record if name == record.real else replace(record, real=name, progress=Progress())

    def rename_branch(self, name: str, new_name: str) -> None:
        self.record = self.record.with_branch_renamed(name, new_name)

    def delete_branch(self, name: str) -> None:
        """Drop a branch and the phases that only it holds. Other phases may get new ids."""
        self.record = self.record.without_branch(name)

    # Editing

    def edit(self, position: Position) -> None:
        """Put another position on the board: `edit(position().with_unit(...))`.

        Played phases stay as they were. Drafted orders that the edit makes illegal are dropped.
        """
        if self.record.node.agreement:
            raise MarchlandError("the game has ended by agreement: take that back first")
        self.record, _ = editing.edit(self.record, self.states, position, self.history.map_text())

    def repair_changes(self, map_text: str, viewer: str = MASTER) -> tuple[str, ...]:
        """What `repair` would change, a line each, as far as the viewer may know. Changes nothing."""
        return tuple(editing.repair(self.record, self.states, map_text, viewer)[1])

    def repair(self, map_text: str) -> tuple[str, ...]:
        """Go on with a changed map, and say what that changes. Played phases keep theirs."""
        self.record, changes = editing.repair(self.record, self.states, map_text)
        if self.record.table.mode is Mode.HOT_SEAT:
            self.record = hot_seat.logged(self.record, "The map was changed.")
        return tuple(changes)
