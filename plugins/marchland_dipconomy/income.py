"""Income at the end of Fall: revenue from centres, and interest from the bank and DIPPLAN."""

from collections import Counter
from collections.abc import Mapping
from enum import StrEnum
from fractions import Fraction
from itertools import chain
from math import ceil
from typing import NamedTuple

from msgspec.structs import replace

from marchland.board import Board
from marchland.game import Chance
from marchland.standard import State
from marchland_dipconomy.accounts import Account, Year, books_of, profiles_of, with_books, with_cash

MIN_STAKE = 2
MULTIPLIERS = (0, 5, 10, 15, 20, 21)
"""DIPPLAN's multiplier for each throw from 1 to 6."""

_MOST_FOR_A_PAIR = Fraction(3)
_CAPITAL_LOST = Fraction("-.05")
_CAPITAL_GAINED = Fraction(".02")
_SIZES = ((11, Fraction(".025")), (8, Fraction(".02")), (5, Fraction(".01")))
# A ratio that lies on a boundary takes the adjustment nearer zero.
_UNDER = [(Fraction(b), Fraction(a)) for b, a in (("1/9", "-.03"), ("2/9", "-.02"), ("3/10", "-.01"))]
_OVER = [(Fraction(b), Fraction(a)) for b, a in (("5/9", ".04"), ("4/9", ".03"), ("1/3", ".02"))]


class Stability(NamedTuple):
    """A power's stability figure, with its workings."""

    centres: int
    neighbouring: Fraction
    """The number of its neighbours' centres."""
    base: Fraction
    size: Fraction
    capital: Fraction
    foreign_capitals: Fraction
    ratio: Fraction

    @property
    def total(self) -> Fraction:
        return self.base + self.size + self.capital + self.foreign_capitals + self.ratio


def stability(state: State, power: str) -> Stability:
    profiles, counts = profiles_of(state), state.centre_counts
    profile, centres = profiles[power], counts[power]
    neighbouring = sum((share * counts[other] for other, share in profile.neighbours.items()), Fraction())
    capitals = {other for other, theirs in profiles.items() if state.owners.get(theirs.capital) == power}
    return Stability(
        centres,
        neighbouring,
        profile.base,
        size_adjustment(centres),
        _CAPITAL_LOST * (power not in capitals),
        _CAPITAL_GAINED * len(capitals - {power}),
        ratio_adjustment(centres, neighbouring),
    )


def size_adjustment(centres: int) -> Fraction:
    return next((adjustment for least, adjustment in _SIZES if centres >= least), Fraction())


def ratio_adjustment(centres: int, neighbouring: Fraction) -> Fraction:
    ratio = centres / neighbouring if neighbouring else Fraction(1)
    under = (adjustment for bound, adjustment in _UNDER if ratio < bound)
    over = (adjustment for bound, adjustment in _OVER if ratio > bound)
    return next(chain(under, over), Fraction())


def bank_interest(stake: int) -> int:
    return stake // 2


def dipplan_interest(stake: int, figure: Fraction, throw: int) -> int:
    """Return the interest, rounded up once on the whole stake. It is never negative."""
    for_a_pair = min(max(figure * MULTIPLIERS[throw - 1], Fraction(0)), _MOST_FOR_A_PAIR)
    return ceil(Fraction(stake, 2) * for_a_pair)


def most_interest(stake: int) -> int:
    """Return the most that DIPPLAN can pay on a stake."""
    return ceil(Fraction(stake, 2) * _MOST_FOR_A_PAIR)


_RELIEF_COLLECTIONS = 2


class Source(StrEnum):
    """Why a centre pays what it does. Each value is a line of the ledger, and a key in saved games."""

    CAPITAL = "Own capital"
    HOME = "Home centres"
    RELIEF = "Homes on relief"
    FOREIGN_CAPITAL = "Foreign capitals"
    OTHER = "Other centres"


RATES = {Source.CAPITAL: 4, Source.HOME: 1, Source.RELIEF: 2, Source.FOREIGN_CAPITAL: 3, Source.OTHER: 2}


class CentreRevenue(NamedTuple):
    centre: str
    source: Source
    dips: int


def source_of(board: Board, capitals: Mapping[str, str], power: str, centre: str) -> Source:
    """Return why a centre pays a power, ignoring relief. `capitals` maps each capital to its power."""
    if centre in capitals:
        return Source.CAPITAL if capitals[centre] == power else Source.FOREIGN_CAPITAL
    return Source.HOME if board.provinces[centre].home == power else Source.OTHER


def centre_revenues(state: State, power: str) -> list[CentreRevenue]:
    """Return what each of a power's centres pays, in the ledger's order."""
    capitals = {profile.capital: other for other, profile in profiles_of(state).items()}
    lost = books_of(state).capital_lost.get(power)
    relieved = lost is not None and state.phase.year - lost < _RELIEF_COLLECTIONS

    def source(centre: str) -> Source:
        usual = source_of(state.board, capitals, power, centre)
        return Source.RELIEF if relieved and usual is Source.HOME else usual

    sources = {centre: source(centre) for centre, owner in sorted(state.owners.items()) if owner == power}
    return [
        CentreRevenue(centre, kind, RATES[kind])
        for kind in Source
        for centre in sources
        if sources[centre] is kind
    ]


def with_starting_cash(state: State) -> State:
    """Each power starts with the revenue of its centres."""
    cash = {power: sum(line.dips for line in centre_revenues(state, power)) for power in state.board.powers}
    return with_cash(state, state.phase.year, cash)


def collect(before: State, state: State, chance: Chance) -> tuple[State, Year]:
    """Close the year's books. `before` and `state` are before and after centres change hands."""
    year, earlier = state.phase.year, books_of(state).capital_lost
    lost = {
        power: year if before.owners.get(profile.capital) == power else earlier.get(power, year)
        for power, profile in profiles_of(state).items()
        if state.owners.get(profile.capital) != power
    }
    state = with_books(state, capital_lost=lost)
    accounts = {power: _closed(state, power, chance) for power in state.board.powers}
    closed, cash = Year(year, accounts), {power: account.closing for power, account in accounts.items()}
    return with_cash(with_books(state, last_year=closed), year + 1, cash), closed


def _closed(state: State, power: str, chance: Chance) -> Account:
    account, revenue = books_of(state).account(power), Counter[str]()
    for line in centre_revenues(state, power):
        revenue[line.source.value] += line.dips
    account = replace(account, revenue=dict(revenue), bank_interest=bank_interest(account.bank))
    if not account.dipplan:
        return account
    throw = chance.roll(power)
    interest = dipplan_interest(account.dipplan, stability(state, power).total, throw)
    return replace(account, throw=throw, dipplan_interest=interest)
