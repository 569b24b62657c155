"""The tables and the chart: a column for each power, as a game master would rule them."""

from collections.abc import Callable, Iterator, Mapping
from decimal import Decimal
from fractions import Fraction
from operator import attrgetter
from typing import TypeVar

from marchland.game import MASTER, PUBLIC
from marchland.game.view import Panel, SeriesPanel, TablePanel
from marchland.standard import State
from marchland_dipconomy.books import BUDGET, Account, Year, books_of
from marchland_dipconomy.interest import Stability, stability
from marchland_dipconomy.revenue import Source

T = TypeVar("T")

WORKINGS, PRIVATE, SHOWN = "workings", "private", "public"

_Lines = Mapping[str, Callable[[T], object]]


def _revenue(source: Source) -> Callable[[Account], int]:
    return lambda account: account.revenue.get(source, 0)


def _adjustment(name: str) -> Callable[[Stability], str]:
    return lambda figures: _decimal(getattr(figures, name), "+f") if getattr(figures, name) else "0"


def _decimal(value: Fraction, form: str = "f") -> str:
    """Exact, since every figure here is a sum of short decimals."""
    return format(Decimal(value.numerator) / value.denominator, form)


_SPENDING: _Lines[Account] = {
    "Opening balance": attrgetter("opening"),
    "Upkeep": lambda account: -account.upkeep,
    "Builds": lambda account: -account.builds,
    "In the bank": attrgetter("bank"),
    "In DIPPLAN": attrgetter("dipplan"),
}
_INCOME: _Lines[Account] = {
    **{source.value: _revenue(source) for source in Source},
    "Bank interest": attrgetter("bank_interest"),
    "DIPPLAN throw": lambda account: account.throw or "",
    "DIPPLAN interest": attrgetter("dipplan_interest"),
    "Closing balance": attrgetter("closing"),
}
_STABILITY: _Lines[Stability] = {
    "Centres": attrgetter("centres"),
    "Neighbours'": lambda figures: _decimal(figures.neighbouring),
    "Base": lambda figures: _decimal(figures.base),
    "Size": _adjustment("size"),
    "Capital lost": _adjustment("capital"),
    "Capitals won": _adjustment("foreign_capitals"),
    "Ratio": _adjustment("ratio"),
    "Stability": lambda figures: _decimal(figures.total),
}


def _table(state: State, title: str, corner: str, lines: _Lines[T], by_power: Mapping[str, T]) -> TablePanel:
    powers = [power for power in state.board.setup.powers if power.id in by_power]
    rows = tuple(
        (label, *(str(cell(by_power[power.id])) for power in powers)) for label, cell in lines.items()
    )
    return TablePanel(title, (corner, *(power.name for power in powers)), rows)


def ledger(state: State, year: Year) -> TablePanel:
    accounts = {power: account for power, account in year.accounts.items() if account != Account()}
    return _table(state, f"Ledger {year.number}", "DIPS", {**_SPENDING, **_INCOME}, accounts)


def open_ledger(state: State) -> TablePanel:
    """The year so far. A budget that is still sealed has no column."""
    accounts = {power: books_of(state).account(power) for power in state.board.powers}
    spent = {power: account for power, account in accounts.items() if account.opening}
    return _table(state, f"Budgets {state.phase.year}", "DIPS", _SPENDING, spent)


def sees_workings(state: State, viewer: str = PUBLIC) -> bool:
    return viewer == MASTER or state.options.get(WORKINGS) == SHOWN


def workings(state: State) -> TablePanel:
    figures = {power: stability(state, power) for power in state.board.powers}
    return _table(state, "Stability", "Workings", _STABILITY, figures)


def wealth(state: State) -> SeriesPanel:
    balances = books_of(state).balances
    series = {power: tuple(cash.get(power, 0) for _, cash in balances) for power in state.board.powers}
    return SeriesPanel("Wealth as each year opens", tuple(str(year) for year, _ in balances), series)


def figures(state: State, viewer: str) -> Iterator[Panel]:
    books = books_of(state)
    if state.phase.kind != BUDGET:
        yield open_ledger(state)
    if books.last_year:
        yield ledger(state, books.last_year)
    if len(books.balances) > 1:
        yield wealth(state)
    if sees_workings(state, viewer):
        yield workings(state)
