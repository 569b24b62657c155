"""The deals where a game stands: what is on the table, and people's offers and answers."""

from collections.abc import Iterable

from msgspec.structs import replace

from marchland.errors import MarchlandError
from marchland.game.bot_seats import BotSeats
from marchland.game.deals import Deal, Deals, DealStatus, merged, negotiable, own_deals
from marchland.game.record import Record
from marchland.game.rules import MASTER, seat_name
from marchland.game.states import States

REFUSALS = ("I have other plans.", "I do not trust you.", "You are too strong already.")
"""The reasons that a person can give."""
_OPEN = DealStatus.OFFERED, DealStatus.AGREED


class Dealing:
    """A change returns a new record. A deal is known only to its two sides, and to the game master."""

    def __init__(self, record: Record, states: States, bots: BotSeats) -> None:
        self._record, self._states, self._bots = record, states, bots
        self.rules = negotiable(states.rules)

    def known_to(self, viewer: str, at: int | None = None) -> Deals:
        """The deals of a phase, by default the present one.

        Whoever plays at an open table is the game master too. So until the game is over, the game master is
        not shown what bots have agreed among themselves.
        """
        record = self._record
        if not viewer:
            return ()
        node = record.node_at(at)
        deals = (
            self._bots.deals(record, quietly=True) if node is record.node else merged(node.deals, node.talks)
        )
        if viewer != MASTER:
            return own_deals(deals, viewer)
        bots, end = record.table.bots, record.nodes[record.end_of(record.real)]
        if end.agreement or end.position.over or self._states.load(record).board.powers.keys() <= bots.keys():
            return deals
        return tuple(deal for deal in deals if deal.sender not in bots or deal.receiver not in bots)

    @property
    def refusal(self) -> str:
        """Why no deal can be offered or answered now."""
        record = self._record
        if not (self.rules and record.table.deals):
            return "this game is played without deals"
        if record.copy_for is not None:
            return "deals are made in the game itself, not in a copy"
        if not record.at_end or self._states.public(record).over:
            return "this phase has been played"
        if not self.rules.deal_kinds(self._states.load(record).state):
            return "no deals are made in this phase"
        return ""

    def possible(self, sender: str, receiver: str) -> Deals:
        """What one power could offer another now, and has not agreed or offered already."""
        loaded = self._states.load(self._record)
        playing = loaded.public.scores
        if self.refusal or sender == receiver or sender not in playing or receiver not in playing:
            return ()
        ours = [d for d in self.known_to(sender) if d.between(sender, receiver) and d.status in _OPEN]
        return tuple(
            deal for deal in self._states.possible_deals(loaded, sender, receiver) if not _among(deal, ours)
        )

    def offer(self, wanted: Deal) -> tuple[Record, Deal]:
        """Also returns the deal as it then stands, since a bot answers at once."""
        record, sender, receiver = self._record, wanted.sender, wanted.receiver
        self._require_person(sender)
        offer = next((deal for deal in self.possible(sender, receiver) if _among(deal, [wanted])), None)
        if offer is None or offer.provinces != tuple(wanted.provinces):
            raise MarchlandError("that deal cannot be offered now, or has been already")
        if receiver in record.table.bots:
            offer = self._bots.answer(record, offer)
        return self._with(offer), offer

    def answer(self, offer: Deal, refusal: str = "") -> Record:
        """The receiver agrees, or refuses for a reason."""
        self._require_person(offer.receiver)
        known = next((deal for deal in self.known_to(offer.receiver) if deal.key == offer.key), None)
        if known is None or known.status is not DealStatus.OFFERED:
            raise MarchlandError("that offer is no longer open")
        return self._with(known.answered(" ".join(refusal.split())))

    def _require_person(self, seat: str) -> None:
        if self.refusal:
            raise MarchlandError(self.refusal)
        if seat in self._record.table.bots:
            name = seat_name(self._states.load(self._record).board, seat)
            raise MarchlandError(f"{name} is played by a bot, which makes its own deals")

    def _with(self, deal: Deal) -> Record:
        node = self._record.node
        return self._record.with_node(replace(node, talks=merged(node.talks, (deal,))))


def _among(deal: Deal, others: Iterable[Deal]) -> bool:
    """Whether one of the others has its terms."""
    return any(
        (deal.kind, deal.against, deal.order) == (other.kind, other.against, other.order)
        and set(deal.provinces) <= set(other.provinces)
        for other in others
    )
