"""A viewer's deals in words, and the menu of offers, for the window and the phones alike."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from marchland.board import Board
from marchland.game.dealing import Dealing
from marchland.game.deals import Deal, DealKind, DealStatus
from marchland.game.record import Record
from marchland.game.rules import MASTER, may_see, seat_name
from marchland.game.states import States
from marchland.wording import capitalised, listed

_ORDER = DealStatus.OFFERED, DealStatus.AGREED, DealStatus.REFUSED, DealStatus.BROKEN, DealStatus.KEPT


class DealRow(NamedTuple):
    deal: Deal
    power: str
    """The other side; for the game master, the sender."""
    heading: str
    text: str
    note: str
    """The reason for a refusal, or how it was broken."""
    warning: str
    answerable: bool


class MenuEntry(NamedTuple):
    group: str
    """The heading that it stands under, if any."""
    label: str
    deal: Deal


@dataclass(frozen=True)
class DealSheet:
    rows: tuple[DealRow, ...]
    """Offers come first."""
    senders: tuple[str, ...]
    """The seats for which the viewer can make an offer now."""
    closed: str
    """Why nobody can."""
    menu: Callable[[str], Mapping[str, list[MenuEntry]]] = field(compare=False)
    """For one of the `senders`, what it can offer each other power."""

    @property
    def hint(self) -> str:
        return (
            f"{capitalised(self.closed)}." if self.closed else "Deals are secret, and nothing enforces them."
        )

    @property
    def waiting(self) -> int:
        """How many offers the viewer has to answer."""
        return sum(row.answerable for row in self.rows)


def deal_sheet(
    dealing: Dealing, record: Record, states: States, viewer: str, past: int | None
) -> DealSheet | None:
    """None where there is nothing to show. That includes one person ordering every power."""
    if not (dealing.rules and viewer):
        return None
    deals, table = dealing.known_to(viewer, past), record.table
    if not deals and (not table.deals or (viewer == MASTER and not table.bots)):
        return None
    loaded = states.load(record, record.node_at(past))
    closed = "this phase has been played" if past is not None else dealing.refusal
    people = (seat for seat in loaded.public.scores if seat not in table.bots and may_see(viewer, seat))
    senders = () if closed else tuple(people)
    at_risk = set()
    for seat in senders:
        agreed = [d for d in deals if d.status is DealStatus.AGREED and not (loaded.foggy and d.provinces)]
        orders = states.legal_orders(loaded, {seat: record.node.drafts.get(seat, ())})
        breaches = dealing.rules.breaches(loaded.state, loaded.state, orders, agreed)
        at_risk |= {deal for deal, culprit, _ in breaches if culprit == seat}
    rows = tuple(
        DealRow(
            deal,
            deal.sender if viewer == MASTER else deal.other(viewer),
            _heading(loaded.board, deal, viewer),
            capitalised(dealing.rules.deal_terms(loaded.board, deal)),
            _note(loaded.board, deal, viewer),
            "The orders so far would break it." if deal in at_risk else "",
            deal.status is DealStatus.OFFERED and deal.receiver in senders,
        )
        for deal in sorted(deals, key=lambda deal: _ORDER.index(deal.status))
    )
    return DealSheet(rows, senders, closed, partial(_menu, dealing, loaded.board))


def answer_in_words(board: Board, made: Deal) -> str:
    """What has become of an offer that was just made."""
    name = seat_name(board, made.receiver)
    if made.status is DealStatus.OFFERED:
        return f"The offer is sent to {name}."
    return f"{name} refuses: “{made.reason}”" if made.reason else f"{name} agrees."


def _heading(board: Board, deal: Deal, viewer: str) -> str:
    sender, receiver = seat_name(board, deal.sender), seat_name(board, deal.receiver)
    asking, own = deal.kind is DealKind.HELP, viewer == deal.sender
    if deal.status is DealStatus.OFFERED:
        if own:
            return f"Waiting for {receiver}'s answer"
        to = f" {receiver}" * (viewer == MASTER)
        return f"{sender} asks{to} for" if asking else f"{sender} offers{to}"
    if deal.status is DealStatus.REFUSED:
        who = "You" if viewer == deal.receiver else receiver
        return f"{who} refused" + f" {sender}" * (not own)
    word = capitalised(deal.status.value)
    if viewer == MASTER:
        return f"{word}: {sender} and {receiver}"
    return (
        f"{word} with {receiver if own else sender}"
        if deal.status is not DealStatus.BROKEN
        else (f"Broken deal with {receiver if own else sender}")
    )


def _note(board: Board, deal: Deal, viewer: str) -> str:
    if deal.status is DealStatus.REFUSED:
        return f"“{deal.reason}”"
    if not deal.broken_by:
        return ""
    first, *others = ("you" if seat == viewer else seat_name(board, seat) for seat in deal.broken_by)
    return f"{capitalised(first)} {deal.reason}." + f" {capitalised(listed(others))} broke it too." * bool(
        others
    )


def _menu(dealing: Dealing, board: Board, sender: str) -> dict[str, list[MenuEntry]]:
    assert dealing.rules
    menus = {
        receiver: [
            MenuEntry(*dealing.rules.deal_label(board, deal), deal)
            for deal in dealing.possible(sender, receiver)
        ]
        for receiver in board.powers
    }
    return {receiver: entries for receiver, entries in menus.items() if entries}
