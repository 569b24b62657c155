"""The installed bots, as a `Session` asks them for orders."""

from contextlib import suppress
from functools import lru_cache

from marchland.bots.builtin import RANDOM
from marchland.bots.registry import find_bot
from marchland.bots.sight import REMEMBERED, Bot, Phase
from marchland.bots.talks import answer, hold_talks
from marchland.errors import MarchlandError
from marchland.game.deals import Deal, Deals
from marchland.game.record import Record
from marchland.game.rules import as_settled
from marchland.game.states import Loaded, States
from marchland.standard.state import MOVEMENT

_Orders = tuple[tuple[str, tuple[str, ...]], ...]


class InstalledBots:
    """A `BotSource` for the bots that are registered as plug-ins."""

    def check(self, bot: str, rules: str) -> None:
        find_bot(bot, rules)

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
        player = find_bot(bot, record.rules)
        if seat not in position.whole.seats:
            return kept
        phase = _phase(states, position, _history(record))
        advising = seat not in record.table.bots
        return tuple(
            map(str, phase.ask(player, seat, record.seed or 0, as_settled(kept), deals, advising)[0])
        )

    def talks(self, record: Record, states: States) -> Deals:
        """A bot that cannot be found says nothing. That is reported when its orders are due."""
        bots: dict[str, Bot] = dict.fromkeys(record.table.bots, RANDOM)
        for seat, name in record.table.bots.items():
            with suppress(MarchlandError):
                bots[seat] = find_bot(name, record.rules)
        return hold_talks(_present(record, states), bots, record.seed or 0, record.node.deals)

    def answer(self, record: Record, states: States, deals: Deals, offer: Deal) -> Deal:
        bot = find_bot(record.table.bots[offer.receiver], record.rules)
        return answer(_present(record, states), bot, record.seed or 0, deals, offer)


def _history(record: Record) -> tuple[_Orders, ...]:
    """The orders of the last movement phases that led to where the game stands."""
    node, history = record.node, list[_Orders]()
    while node.parent is not None and len(history) < REMEMBERED:
        parent = record.nodes[node.parent]
        if node.turn and parent.position.phase.endswith(MOVEMENT):
            history.append(tuple(node.turn.orders.items()))
        node = parent
    return tuple(history)


def _present(record: Record, states: States) -> Phase:
    return _phase(states, states.load(record), _history(record))


@lru_cache(2)
def _phase(states: States, position: Loaded, history: tuple[_Orders, ...]) -> Phase:
    """One for all the seats in a position, so that they share what they work out from the public view."""
    return Phase(states.rules, position.board, states.options, position.state, tuple(map(dict, history)))
