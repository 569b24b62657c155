"""Seats that bots play, and suggestions for those that people do."""

import copy
from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

from msgspec.structs import replace

from marchland.board import Board
from marchland.errors import MarchlandError
from marchland.game.drafting import Drafting
from marchland.game.position import Position
from marchland.game.record import Mode, Record
from marchland.game.rules import MASTER, seat_name

ADVISER = "strong"
"""The bot that suggests orders unless another is named."""
_PHASES_KEPT = 4


class Bench(Protocol):
    """Where a session finds bots, which are built on this package: `marchland.bots`."""

    def find_bot(self, name: str, rules: str, /) -> object: ...

    def bot_orders(self, session: Any, seat: str, bot: str, keep: bool, /) -> tuple[str, ...]: ...


class _Thought(NamedTuple):
    position: Position
    """Held so that its id, which is in the thought's key, stays its own."""
    orders: tuple[str, ...]
    ahead: tuple[str, ...]


class Seating(Drafting):
    """The part of `Session` that lets bots order.

    A bot's orders enter the record only as the phase is resolved, so no view or file can show them early.
    """

    def __init__(self, record: Record, boards: Callable[[str], Board], bench: Bench | None = None) -> None:
        super().__init__(record, boards)
        self._bench = bench
        self._thoughts: dict[tuple[object, ...], _Thought] = {}

    def set_bot(self, seat: str, bot: str | None) -> None:
        """Give a power's seat to the bot of that name, or with None to a person. Its draft is dropped."""
        seat, bot = self._power(seat), bot and bot.lower()
        if bot is not None:
            self._bots().find_bot(bot, self.record.rules)
        if bot != self.bots.get(seat):
            if self.writing_ahead == seat:
                self.writing_ahead = None
            self.clear(seat)
            bots = {power: name for power, name in sorted({**self.bots, seat: bot}.items()) if name}
            self.record = replace(self.record, table=replace(self.record.table, bots=bots))

    def suggest(self, seat: str, bot: str = ADVISER) -> tuple[str, ...]:
        """Have a bot complete a seat's draft, to fit what is there. Returns the orders that it added."""
        seat = self._power(seat)
        self._require_play()
        self._require_person(seat)
        if self.record.copy_for not in (None, MASTER, seat):
            raise MarchlandError(f"this copy of the game is not {seat_name(self.board, seat)}'s")
        before = self.draft(seat)
        orders = self._bots().bot_orders(self, seat, bot.lower(), True)
        if orders != before:
            self._set_draft(seat, orders)
        return tuple(order for order in orders if order not in before)

    @property
    def undecided(self) -> tuple[str, ...]:
        """The bots' seats that `resolve` would have to wait for."""
        return tuple(seat for seat in self._due() if self._occasion(seat) not in self._thoughts)

    def think(self, seat: str) -> None:
        """Let a bot decide now. A thread may use a `copy.copy` of the session, which shares the result."""
        if (occasion := self._occasion(seat)) in self._thoughts:
            return
        alone, bot = copy.copy(self), self.bots[seat]
        alone.writing_ahead = None
        ahead: tuple[str, ...] = ()
        try:
            orders = self._bots().bot_orders(alone, seat, bot, False)
            alone._set_draft(seat, orders)
            if self._sent_together and alone.following(seat):
                alone.writing_ahead = seat
                ahead = self._bots().bot_orders(alone, seat, bot, False)
        except MarchlandError as error:
            raise MarchlandError(f"{seat_name(self.board, seat)}'s bot cannot order: {error}") from None
        self._thoughts[occasion] = _Thought(self.record.node.position, orders, ahead)
        for old in list(self._thoughts)[: -_PHASES_KEPT * len(self.board.powers)]:
            self._thoughts.pop(old, None)

    def _with_bots(self) -> Record:
        """The record with every bot's orders drafted. Any that were written ahead or played before stand."""
        together = copy.copy(self)
        together.writing_ahead = None
        for seat in self._due():
            self.think(seat)
            thought = self._thoughts[self._occasion(seat)]
            together._set_draft(seat, thought.orders)
            together._set_draft(seat, thought.ahead, ahead=True)
        return together.record

    @property
    def _sent_together(self) -> bool:
        """Where people write the next phase's orders unseeing, so do the bots."""
        return self.record.table.mode is Mode.HOT_SEAT or bool(self.record.node.ahead)

    def _due(self) -> list[str]:
        bots, drafts = self.bots, self.record.node.drafts
        return [seat for seat in self.seats if seat in bots and seat not in drafts]

    def _occasion(self, seat: str) -> tuple[object, ...]:
        node = self.record.node
        return id(node.position), self.map_text(), seat, self.bots[seat], self._sent_together

    def _power(self, name: str) -> str:
        if (seat := self.seat(name)) == MASTER:
            raise MarchlandError("no bot plays the game master")
        return seat

    def _bots(self) -> Bench:
        if self._bench is None:
            raise MarchlandError("this session was made without bots")
        return self._bench
