"""The end of Fall: revenue for the centres, and interest on the investments."""

from collections import Counter
from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple

from msgspec.structs import replace

from marchland.board import Board
from marchland.game import Chance
from marchland.standard import State
from marchland_dipconomy.books import Account, Year, books_of, profiles_of, with_books, with_cash
from marchland_dipconomy.interest import bank_interest, dipplan_interest, stability

_RELIEF_COLLECTIONS = 2


class Source(StrEnum):
    """Why a centre pays what it does. Each value is a line of the ledger."""

    CAPITAL = "Own capital"
    HOME = "Home centres"
    RELIEF = "Homes on relief"
    FOREIGN_CAPITAL = "Foreign capitals"
    OTHER = "Other centres"


RATES = {Source.CAPITAL: 4, Source.HOME: 1, Source.RELIEF: 2, Source.FOREIGN_CAPITAL: 3, Source.OTHER: 2}


class Takings(NamedTuple):
    centre: str
    source: Source
    dips: int


def source_of(board: Board, capitals: Mapping[str, str], power: str, centre: str) -> Source:
    """Apart from relief. `capitals` gives the power of each."""
    if centre in capitals:
        return Source.CAPITAL if capitals[centre] == power else Source.FOREIGN_CAPITAL
    return Source.HOME if board.provinces[centre].home == power else Source.OTHER


def takings(state: State, power: str) -> list[Takings]:
    """What each of a power's centres pays, in the ledger's order."""
    capitals = {profile.capital: other for other, profile in profiles_of(state).items()}
    lost = books_of(state).capital_lost.get(power)
    relieved = lost is not None and state.phase.year - lost < _RELIEF_COLLECTIONS

    def source(centre: str) -> Source:
        usual = source_of(state.board, capitals, power, centre)
        return Source.RELIEF if relieved and usual is Source.HOME else usual

    sources = {centre: source(centre) for centre, owner in sorted(state.owners.items()) if owner == power}
    return [
        Takings(centre, kind, RATES[kind]) for kind in Source for centre in sources if sources[centre] is kind
    ]


def endow(state: State) -> State:
    """Each power starts with the revenue of its centres."""
    cash = {power: sum(line.dips for line in takings(state, power)) for power in state.board.powers}
    return with_cash(state, state.phase.year, cash)


def collect(before: State, state: State, chance: Chance) -> tuple[State, Year]:
    """Close the year's books. `state` is `before` once the centres have changed hands."""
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
    for line in takings(state, power):
        revenue[line.source.value] += line.dips
    account = replace(account, revenue=dict(revenue), bank_interest=bank_interest(account.bank))
    if not account.dipplan:
        return account
    throw = chance.roll(power)
    interest = dipplan_interest(account.dipplan, stability(state, power).total, throw)
    return replace(account, throw=throw, dipplan_interest=interest)
