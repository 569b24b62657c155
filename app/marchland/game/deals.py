"""Deals between two powers. The rules do not enforce them: they are only kept, broken and remembered."""

import re
from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from functools import lru_cache
from typing import Any, Protocol, TypeVar, cast

from msgspec import Struct
from msgspec.structs import replace

from marchland.board import Board
from marchland.game.view import View

Given = TypeVar("Given", contravariant=True)

_NUMBER = re.compile(r"-?[0-9]+")


class DealKind(StrEnum):
    """In the order in which bots discuss them."""

    ALLIANCE = "alliance"
    """Neither attacks the other."""
    DMZ = "dmz"
    """Neither moves into the `provinces`."""
    HELP = "help"
    """The receiver gives the `order` in this phase: a support or a convoy for the sender."""


class DealStatus(StrEnum):
    OFFERED = "offered"
    REFUSED = "refused"
    AGREED = "agreed"
    KEPT = "kept"
    BROKEN = "broken"


# In Python 3.11, looking up an enum's member takes as long as a call, and bots go through their deals often.
ALLIANCE, DMZ, HELP = DealKind
OFFERED, REFUSED, AGREED, KEPT, BROKEN = DealStatus


class Deal(Struct, frozen=True, omit_defaults=True, gc=False):
    kind: DealKind
    sender: str
    receiver: str
    against: str = ""
    """The power that an alliance is aimed at, if any."""
    provinces: tuple[str, ...] = ()
    order: str = ""
    """In canonical form."""
    phase: str = ""
    """When it was offered."""
    until: int = 0
    """Its last year; or once it is broken, the year in which that happened."""
    status: DealStatus = OFFERED
    reason: str = ""
    """Why it was refused, or how it was broken."""
    broken_by: tuple[str, ...] = ()

    @property
    def key(self) -> tuple[object, ...]:
        """What stays the same as it is answered and ends."""
        return self.kind, self.sender, self.receiver, self.against, self.provinces, self.order, self.phase

    @property
    def powers(self) -> set[str]:
        """All that it names."""
        return {self.sender, self.receiver, *self.broken_by, *filter(None, [self.against])}

    def fits(self, board: Board) -> bool:
        return self.powers <= board.powers.keys() and all(id in board.provinces for id in self.provinces)

    def other(self, seat: str) -> str:
        return self.receiver if seat == self.sender else self.sender

    def between(self, one: str, other: str) -> bool:
        return (self.sender, self.receiver) in ((one, other), (other, one))

    def answered(self, refusal: str) -> "Deal":
        """Refused for that reason, or with none agreed."""
        return replace(self, status=REFUSED if refusal else AGREED, reason=refusal)


Deals = tuple[Deal, ...]

Breach = tuple[Deal, str, str]
"""A deal, the power that broke it, and what that power did, such as "moved into Galicia"."""


class Negotiable(Protocol[Given]):
    """What a rule set adds to be played with deals."""

    @property
    def deal_years(self) -> int:
        """For how many years, counting this one, a deal may be made."""

    def possible_deals(self, state: Given, sender: str, receiver: str, kind: DealKind) -> Sequence[Deal]:
        """What can be offered in this phase, as far as the sender knows. Each zone here has one province."""

    def deal_kinds(self, state: Given) -> Sequence[DealKind]:
        """The kinds that can be made in this phase."""

    def deal_terms(self, board: Board, deal: Deal) -> str:
        """A deal in words, such as "an alliance against Turkey until the end of 1902"."""

    def deal_label(self, board: Board, deal: Deal) -> tuple[str, str]:
        """Where an offer stands in the menu: its submenu, or "" for none, and its own text."""

    def breaches(
        self, before: Given, after: Given, orders: Mapping[str, Sequence[str]], agreed: Sequence[Deal]
    ) -> Iterable[Breach]:
        """How a phase's canonical orders broke those deals, as far as the other side can tell."""


def negotiable(rules: object) -> Negotiable[Any] | None:
    """The rules, if they have deals."""
    return cast(Negotiable[Any], rules) if hasattr(rules, "deal_kinds") else None


@lru_cache
def year_of(phase: str) -> int | None:
    """The number in a phase's name, such as its year or day."""
    number = _NUMBER.search(phase)
    return int(number[0]) if number else None


def own_deals(deals: Iterable[Deal], seat: str) -> Deals:
    return tuple([deal for deal in deals if seat == deal.sender or seat == deal.receiver])


@lru_cache(4)
def merged(*lists: Deals) -> Deals:
    """Each deal once, as the last of the lists has it. Every seat asks for the same in a phase."""
    return tuple({deal.key: deal for deals in lists for deal in deals}.values())


def carried_over(
    rules: Negotiable[Given],
    before: Given,
    after: Given,
    orders: Mapping[str, Sequence[str]],
    deals: Deals,
    played: View,
    following: View,
) -> Deals:
    """The deals that stand or are remembered once a phase has been played.

    A breach ends every deal between the two, and their last is remembered for the rest of the game. An
    alliance that ran its term is remembered for a year. Offers without an answer lapse.
    """
    standing = [deal for deal in deals if deal.status is AGREED]
    then, now = year_of(played.phase) or 0, year_of(following.phase) or 0
    broken: dict[frozenset[str], Deal] = {}
    for deal, culprit, deed in rules.breaches(before, after, orders, standing) if standing else ():
        pair = frozenset((deal.sender, deal.receiver))
        first = broken.get(pair) or replace(deal, status=BROKEN, until=then, reason=deed)
        broken[pair] = replace(first, broken_by=tuple(dict.fromkeys((*first.broken_by, culprit))))
    left, playing = [], following.scores
    for deal in deals:
        if deal.sender not in playing or deal.receiver not in playing:
            continue
        if broken and (breach := broken.get(frozenset((deal.sender, deal.receiver)))):
            if deal.status is BROKEN and not set(deal.broken_by) <= set(breach.broken_by):
                left.append(deal)
        elif deal.status is AGREED and deal.kind is not HELP:
            if now <= deal.until:
                left.append(deal)
            elif deal.kind is ALLIANCE:
                left.append(replace(deal, status=KEPT))
        elif deal.status is BROKEN or (deal.status is KEPT and now <= deal.until + 1):
            left.append(deal)
    return (*left, *(deal for pair, deal in broken.items() if pair <= playing.keys()))
