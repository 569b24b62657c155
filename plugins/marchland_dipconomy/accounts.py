"""The powers' accounts, and how they are saved in a `Position`."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Any, NamedTuple, TypeVar

import msgspec
from msgspec import Meta, Struct

from marchland.errors import MarchlandError
from marchland.game import Position
from marchland.standard import State
from marchland_dipconomy.profiles import Profile

BUDGET = "B"
"""The kind of the budget phase, as in `S1901B`."""

T = TypeVar("T")
_Dips = Annotated[int, Meta(ge=0)]
_PUBLISHED = ("cash", "bank", "dipplan")
_MEMORY = "books"


class Account(Struct, frozen=True, omit_defaults=True):
    """One power's spending and income for a year. The income is filled in after Fall."""

    upkeep: _Dips = 0
    builds: _Dips = 0
    bank: _Dips = 0
    dipplan: _Dips = 0
    revenue: dict[str, _Dips] = {}
    """The revenue from each `Source`."""
    bank_interest: _Dips = 0
    throw: _Dips = 0
    dipplan_interest: _Dips = 0

    @property
    def opening(self) -> int:
        return self.upkeep + self.builds + self.bank + self.dipplan

    @property
    def closing(self) -> int:
        earned = sum(self.revenue.values()) + self.bank_interest + self.dipplan_interest
        return self.bank + self.dipplan + earned


class Year(Struct, frozen=True):
    number: int
    accounts: dict[str, Account]


class Books(Struct, frozen=True, omit_defaults=True):
    """Each table is by power. Money is in `cash` until the budget, and in the investments after it."""

    cash: dict[str, _Dips] = {}
    bank: dict[str, _Dips] = {}
    dipplan: dict[str, _Dips] = {}
    upkeep: dict[str, _Dips] = {}
    builds: dict[str, _Dips] = {}
    capital_lost: dict[str, int] = {}
    """For each power without its capital, the year in which it lost it."""
    capitals_used: dict[str, tuple[str, ...]] = {}
    """For each power, the other powers in whose capitals it has built."""
    last_year: Year | None = None
    balances: tuple[tuple[int, dict[str, _Dips]], ...] = ()
    """Each year so far, with the cash that it opened with."""

    def money(self, power: str) -> int:
        return self.cash.get(power, 0) + self.bank.get(power, 0) + self.dipplan.get(power, 0)

    def account(self, power: str) -> Account:
        tables = self.upkeep, self.builds, self.bank, self.dipplan
        upkeep, builds, bank, dipplan = (table.get(power, 0) for table in tables)
        return Account(upkeep, builds, bank, dipplan)


class Economy(NamedTuple):
    """What Dipconomy keeps in `State.extra`."""

    profiles: Mapping[str, Profile]
    books: Books


def books_of(state: State) -> Books:
    economy: Economy = state.extra
    return economy.books


def profiles_of(state: State) -> Mapping[str, Profile]:
    economy: Economy = state.extra
    return economy.profiles


def with_books(state: State, **changes: Any) -> State:
    books = msgspec.structs.replace(books_of(state), **changes)
    return replace(state, extra=Economy(profiles_of(state), books))


def with_own_books(state: State, power: str) -> State:
    """Return the state with only one power's figures in its books."""

    def own(table: Mapping[str, T]) -> dict[str, T]:
        return {power: table[power]} if power in table else {}

    books = books_of(state)
    tables = {
        key: own(table) for key, table in msgspec.structs.asdict(books).items() if isinstance(table, dict)
    }
    return with_books(
        state,
        **tables,
        last_year=books.last_year and Year(books.last_year.number, own(books.last_year.accounts)),
        balances=tuple((year, own(cash)) for year, cash in books.balances),
    )


def with_cash(state: State, year: int, cash: Mapping[str, int]) -> State:
    """Return the state with a new year's books opened on this cash."""
    cash = positive(cash)
    balances = (*(entry for entry in books_of(state).balances if entry[0] < year), (year, cash))
    return with_books(state, cash=cash, bank={}, dipplan={}, upkeep={}, builds={}, balances=balances)


def positive(dips: Mapping[str, int]) -> dict[str, int]:
    return {power: amount for power, amount in sorted(dips.items()) if amount}


def write_books(books: Books, position: Position) -> Position:
    memory = msgspec.json.decode(msgspec.json.encode(books))
    state = {key: memory.pop(key, {}) for key in _PUBLISHED}
    return msgspec.structs.replace(position, state=state, memory=position.memory | {_MEMORY: memory})


def read_books(state: State, position: Position) -> Books:
    """Read the books, moving money between cash and investments to suit the phase, as an edit may need."""
    try:
        memory = msgspec.convert(position.memory.get(_MEMORY, {}), dict[str, Any])
        books = msgspec.convert(memory | {key: position.state.get(key) or {} for key in _PUBLISHED}, Books)
    except msgspec.ValidationError as error:
        raise MarchlandError(f"its cash, bank or DIPPLAN figures cannot be read: {error}") from None
    # An unknown power is an error, unless a change of map has removed it since a year opened.
    former = {power for _, cash in books.balances for power in cash}
    tables: dict[str, Counter[str]] = {key: Counter() for key in _PUBLISHED}
    for key, table in tables.items():
        for power, amount in getattr(books, key).items():
            if power.upper() in state.board.powers:
                table[power.upper()] += amount
            elif power not in former:
                raise MarchlandError(f"its {key} names {power}, but the map has no such power")
    cash, bank, dipplan = tables.values()
    if state.phase.kind == BUDGET:
        cash = cash + bank + dipplan
        return msgspec.structs.replace(books, cash=positive(cash), bank={}, dipplan={}, upkeep={}, builds={})
    # A game that skips its budget banks its cash. A bare position that starts after one simply has none.
    bank = bank + cash if books.balances else bank
    return msgspec.structs.replace(books, cash={}, bank=positive(bank), dipplan=positive(dipplan))
