"""The talks that open a phase: bots make their offers, and answer one another's."""

from collections.abc import Mapping, Sequence
from typing import Protocol, cast

from msgspec.structs import replace

from marchland.bots.sight import Bot, Phase, Sight
from marchland.errors import MarchlandError
from marchland.game.deals import (
    DMZ,
    HELP,
    OFFERED,
    Deal,
    DealKind,
    Deals,
    Negotiable,
    year_of,
)

NO_DEALS = "I make no deals."
"""The answer of a bot that is no `Negotiator`."""
_MOST_OFFERS = 100
"""Of one kind, from one bot in one phase."""


class Negotiator(Bot, Protocol):
    """A bot that makes deals. It finds those that it has made in `sight.deals`."""

    def offers(self, sight: Sight, kind: DealKind) -> Sequence[Deal]:
        """Its offers of one kind in this phase."""

    def answer(self, sight: Sight, offer: Deal) -> str:
        """Why it refuses, in a sentence; or "" to agree."""


def hold_talks(phase: Phase, bots: Mapping[str, Bot], seed: int, deals: Deals) -> Deals:
    """The new deals among bots, and their offers to people. What one bot refuses another is left out."""
    kinds, playing = phase.deal_kinds(), phase.public.scores
    sights = {
        seat: phase.sight(seat, seed, deals)
        for seat, bot in bots.items()
        if kinds and seat in playing and hasattr(bot, "offers")
    }
    # Who speaks first is left to chance, so that no seat gains by its place in the list.
    speakers, made = sorted(sights, key=lambda seat: sights[seat].seed), []
    for kind in kinds:
        for seat in speakers:
            for offer in _offers(phase, bots[seat], sights[seat], kind):
                if offer.receiver in bots:
                    heard = sights.get(offer.receiver)
                    if not heard or _answer(bots[offer.receiver], heard, offer):
                        continue
                    offer = offer.answered("")
                    heard.deals += (offer,)
                sights[seat].deals += (offer,)
                made.append(offer)
    for sight in sights.values():
        sight._own.clear()  # It refers back to the sight, and the cycle would keep the whole phase in memory.
    return tuple(made)


def answer(phase: Phase, bot: Bot, seed: int, deals: Deals, offer: Deal) -> Deal:
    """A person's offer, as the bot answers it. Asking again changes nothing."""
    if not hasattr(bot, "offers"):
        return offer.answered(NO_DEALS)
    return offer.answered(_answer(bot, phase.sight(offer.receiver, seed, deals), offer))


def _offers(phase: Phase, bot: Bot, sight: Sight, kind: DealKind) -> list[Deal]:
    """Those that make sense, with their phase and a term that the rules allow."""
    given = cast(Negotiator, bot).offers(sight, kind)
    if given == []:
        return []
    if not isinstance(given, list | tuple) or not all(isinstance(offer, Deal) for offer in given):
        raise MarchlandError(f"the bot '{bot.title}' is broken: its offers are no list of deals")
    view, board = phase.public, phase.board
    year = year_of(view.phase) or 0
    last = year if kind is HELP else year + cast("Negotiable[object]", phase.rules).deal_years - 1
    return [
        replace(
            offer,
            provinces=tuple(offer.provinces),
            phase=view.phase,
            until=min(max(offer.until, year), last),
            status=OFFERED,
        )
        for offer in given[:_MOST_OFFERS]
        if (offer.kind, offer.sender) == (kind, sight.seat)
        and offer.receiver != sight.seat
        and offer.receiver in view.scores
        and (not offer.against or offer.against in view.scores)
        and bool(offer.provinces) == (kind is DMZ)
        and bool(offer.order) == (kind is HELP)
        and all(id in board.provinces for id in offer.provinces)
    ]


def _answer(bot: Bot, sight: Sight, offer: Deal) -> str:
    refusal = cast(Negotiator, bot).answer(sight, offer)
    if not isinstance(refusal, str):
        raise MarchlandError(f"the bot '{bot.title}' is broken: its answer to an offer is no text")
    return refusal
