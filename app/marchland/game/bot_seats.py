"""Asking bots for the orders of their seats, and for suggestions."""

from typing import NamedTuple, Protocol

from msgspec.structs import replace

from marchland.errors import MarchlandError
from marchland.game.deals import Deal, Deals, merged, own_deals
from marchland.game.drafts import Drafts
from marchland.game.record import Record
from marchland.game.rules import MASTER, seat_name
from marchland.game.states import Loaded, States

ADVISER = "strong"
"""The bot that suggests orders unless another is named."""
_PHASES_KEPT = 4


class BotSource(Protocol):
    """Where a session finds bots. `marchland.bots` is built on this package, so it is handed in."""

    def check(self, bot: str, rules: str) -> None:
        """Refuse a name that no bot has under those rules."""

    def orders(
        self,
        bot: str,
        record: Record,
        states: States,
        position: Loaded,
        seat: str,
        kept: tuple[str, ...],
        deals: Deals = (),
    ) -> tuple[str, ...]:
        """The `kept` orders, and those that the bot adds to fit them."""

    def talks(self, record: Record, states: States) -> Deals:
        """What the seated bots agree among themselves as a phase begins, and what they offer people."""

    def answer(self, record: Record, states: States, deals: Deals, offer: Deal) -> Deal:
        """An offer to a bot's seat, agreed or refused."""


class _Decision(NamedTuple):
    orders: tuple[str, ...]
    ahead: tuple[str, ...]


class BotSeats:
    """Remembers what the bots have decided, so that a thread can have them think before a phase is resolved.

    Their orders enter the record only as the phase is resolved, so no view or file can show them early.
    A bot keeps the orders that a person gave before it took the seat, and adds the rest.
    """

    def __init__(self, states: States, source: BotSource | None) -> None:
        self._states, self._source = states, source
        self._decisions: dict[tuple[object, ...], _Decision] = {}
        self._talks: tuple[object, Deals] = None, ()

    def seated(self, record: Record, seat: str, bot: str | None) -> Record:
        """The record with that bot in a seat, or with None a person."""
        if seat == MASTER:
            raise MarchlandError("no bot plays the game master")
        if (bot := bot and bot.lower()) is not None:
            self._bots.check(bot, record.rules)
        bots = {power: name for power, name in sorted({**record.table.bots, seat: bot}.items()) if name}
        return replace(record, table=replace(record.table, bots=bots))

    def suggest(self, record: Record, seat: str, bot: str, ahead: bool = False) -> tuple[str, ...]:
        """The orders that a bot would add to a person's draft."""
        drafts = Drafts(record, self._states)
        if seat == MASTER:
            raise MarchlandError("no bot plays the game master")
        if refusal := drafts.refusal(seat):
            raise MarchlandError(refusal)
        if record.copy_for not in (None, MASTER, seat):
            raise MarchlandError(f"this copy of the game is not {seat_name(drafts.present.board, seat)}'s")
        return self._completed(drafts, seat, bot.lower(), ahead)[len(drafts.draft(seat, ahead)) :]

    def deals(self, record: Record, quietly: bool = False) -> Deals:
        """Every deal where the game stands. The bots' talks follow from the seed, so they need no storing.

        With `quietly`, a broken bot's failure is left for when its orders are asked for.
        """
        node, table = record.node, record.table
        if not table.deals:
            return ()
        talks: Deals = ()
        if table.bots and self._source and record.at_end and record.copy_for is None and not node.agreement:
            key, talks = self._talks
            if key != (asked := (self._states.load(record), table.bots, node.deals)):
                try:
                    talks = self._source.talks(record, self._states)
                except Exception:
                    if not quietly:
                        raise
                    return merged(node.deals, node.talks)
                self._talks = asked, talks
        return merged(node.deals, talks, node.talks)

    def answer(self, record: Record, offer: Deal) -> Deal:
        return self._bots.answer(record, self._states, self.deals(record), offer)

    def undecided(self, record: Record) -> tuple[str, ...]:
        """The bots' seats that resolving would have to wait for."""
        return tuple(seat for seat in self._due(record) if self._key(record, seat) not in self._decisions)

    def decide(self, record: Record, seat: str) -> _Decision:
        """Let the bot in a seat think, unless it has already. Any thread may call this."""
        if decision := self._decisions.get(key := self._key(record, seat)):
            return decision
        drafts, bot = Drafts(record, self._states), record.table.bots[seat]
        try:
            drafts.set_draft(seat, orders := self._completed(drafts, seat, bot, ahead=False))
            ahead = self._completed(drafts, seat, bot, ahead=True) if drafts.following(seat) else ()
        except MarchlandError as error:
            name = seat_name(drafts.present.board, seat)
            raise MarchlandError(f"{name}'s bot cannot order: {error}") from None
        decision = self._decisions[key] = _Decision(orders, ahead)
        if len(self._decisions) > _PHASES_KEPT * len(record.table.bots):
            self._decisions.pop(list(self._decisions)[0], None)  # noqa: RUF015 - another thread may add one.
        return decision

    def with_orders(self, record: Record) -> Record:
        """The record with every bot's orders drafted, and their deals stored."""
        decisions = {seat: self.decide(record, seat) for seat in self._due(record)}
        if talks := tuple(deal for deal in self.deals(record) if deal not in record.node.deals):
            record = record.with_node(replace(record.node, talks=talks))
        return record.with_drafts(
            {seat: decision.orders for seat, decision in decisions.items()},
            {seat: decision.ahead for seat, decision in decisions.items()},
        )

    def _completed(self, drafts: Drafts, seat: str, bot: str, ahead: bool) -> tuple[str, ...]:
        position = (ahead and drafts.following(seat)) or drafts.present
        kept = drafts.draft(seat, ahead)
        return self._bots.orders(
            bot, drafts.record, self._states, position, seat, kept, self.deals(drafts.record)
        )

    def _due(self, record: Record) -> list[str]:
        """In a phase that is tried again, the orders that a bot gave the first time stand."""
        played = {} if record.at_end else record.node.drafts
        seats = self._states.public(record).seats
        return [seat for seat in seats if seat in record.table.bots and seat not in played]

    def _key(self, record: Record, seat: str) -> tuple[object, ...]:
        node = record.node
        given = node.drafts.get(seat), node.ahead.get(seat)
        deals = record.table.deals and (*record.table.bots.items(), node.deals, own_deals(node.talks, seat))
        return self._states.load(record), seat, record.table.bots[seat], given, deals

    @property
    def _bots(self) -> BotSource:
        if self._source is None:
            raise MarchlandError("this session was made without bots")
        return self._source
