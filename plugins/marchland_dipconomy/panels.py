"""The panels beside the board: the budget form, the ledger, the stability table and the wealth chart."""

from collections.abc import Callable, Iterator, Mapping
from decimal import Decimal
from fractions import Fraction
from operator import attrgetter
from typing import TypeVar

from marchland.board import year_name
from marchland.game import MASTER, PUBLIC
from marchland.game.view import Field, FormPanel, Panel, SeriesPanel, TablePanel
from marchland.standard import Orders, State, Verb, counted
from marchland_dipconomy.accounts import BUDGET, Account, Year, books_of
from marchland_dipconomy.budget import default_budget, dips, drafted_budget, overspent
from marchland_dipconomy.income import (
    MIN_STAKE,
    MULTIPLIERS,
    Source,
    Stability,
    bank_interest,
    dipplan_interest,
    most_interest,
    stability,
)
from marchland_dipconomy.orders import BudgetVerb
from marchland_dipconomy.units import cost


def budget_form(state: State, power: str, draft: Orders, viewer: str) -> FormPanel:
    budget = drafted_budget(state, power, draft)
    stake = budget.invested(BudgetVerb.DIPPLAN)
    # An illegal stake of 1 stays in the spin box, so that the next step reaches 2.
    asked = stake or next((order.amount or 0 for order in draft if order.verb is BudgetVerb.DIPPLAN), 0)
    built = ", ".join(sorted(map(str, budget.built)))
    figures = (
        ("To spend", str(budget.cash)),
        (f"Upkeep of {counted(len(budget.kept), 'unit')}", str(-cost(budget.kept))),
        (f"Builds: {built}" if built else "Builds", str(-cost(budget.built))),
        ("DIPPLAN", str(-stake)),
        ("Left for the bank", str(budget.left)),
    )
    notes = [] if budget.shortfall else [*_interest_estimates(state, power, stake, budget.left, viewer)]
    if not draft and (default := default_budget(state, power)).orders != budget.orders:
        notes = [f"With no order at all, the default is played instead: {_summary(default.orders)}."]
    return FormPanel(
        f"{state.board.powers[power].name}'s budget",
        power,
        (Field("stake", "Stake in DIPPLAN", asked, (0, max(budget.cash, asked))),),
        f"{BudgetVerb.DIPPLAN} {{stake}}",
        note="\n".join(notes),
        figures=figures,
        warning=overspent(budget) if budget.shortfall else "",
    )


def _summary(orders: Orders) -> str:
    """Return "build F BRE, LA PAR", or "HA PAR LIGHT, LA MUN D"."""
    if all(order.verb is Verb.BUILD for order in orders):
        return f"build {', '.join(sorted(str(order.unit) for order in orders))}"
    return ", ".join(sorted(map(str, orders)))


def _interest_estimates(state: State, power: str, stake: int, banked: int, viewer: str) -> Iterator[str]:
    """With no stake yet, say what DIPPLAN would pay on the money left, to compare with the bank."""
    if banked:
        yield f"On {dips(banked)} the bank pays {bank_interest(banked)}."
    if (risked := stake or banked) >= MIN_STAKE:
        yield f"On {dips(risked)} DIPPLAN {'pays' if stake else 'would pay'} 0 to {most_interest(risked)}."
    if stake and sees_workings(state, viewer):
        figure, throws = stability(state, power).total, range(1, len(MULTIPLIERS) + 1)
        paid = ", ".join(str(dipplan_interest(stake, figure, throw)) for throw in throws)
        yield f"At the current stability, throws of 1 to 6 pay {paid}."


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
    "Neighbours' centres": lambda figures: _decimal(figures.neighbouring),
    "Base stability": lambda figures: _decimal(figures.base),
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
    return _table(
        state,
        f"Ledger {year_name(state.board.setup, year.number)}",
        "DIPS",
        {**_SPENDING, **_INCOME},
        accounts,
    )


def budgets_table(state: State) -> TablePanel:
    """Return this year's budgets. One that is still secret has no column."""
    accounts = {power: books_of(state).account(power) for power in state.board.powers}
    spent = {power: account for power, account in accounts.items() if account.opening}
    return _table(
        state, f"Budgets {year_name(state.board.setup, state.phase.year)}", "DIPS", _SPENDING, spent
    )


def sees_workings(state: State, viewer: str = PUBLIC) -> bool:
    """The workings count other powers' centres, so fog hides them."""
    return not state.fog and (viewer == MASTER or state.options.get(WORKINGS) == SHOWN)


def workings(state: State) -> TablePanel:
    figures = {power: stability(state, power) for power in state.board.powers}
    return _table(state, "Stability", "Workings", _STABILITY, figures)


def wealth(state: State) -> SeriesPanel:
    balances = books_of(state).balances
    powers = [power for power in state.board.powers if not state.fog or power == state.fog.viewer]
    series = {power: tuple(cash.get(power, 0) for _, cash in balances) for power in powers}
    years = tuple(year_name(state.board.setup, year) for year, _ in balances)
    return SeriesPanel("Wealth as each year opens", years, series)


def ledger_panels(state: State, viewer: str) -> Iterator[Panel]:
    books = books_of(state)
    if state.phase.kind != BUDGET:
        yield budgets_table(state)
    if books.last_year:
        yield ledger(state, books.last_year)
    if len(books.balances) > 1:
        yield wealth(state)
    if sees_workings(state, viewer):
        yield workings(state)
