"""The reports of the budget phase and of the year's income."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from marchland.board import province_of
from marchland.game import Report, Status
from marchland.game.view import Mark, Piece, Result, TextPanel
from marchland.standard import Order, Orders, State, Verb, describe_flaw, order_marks, piece, sentence
from marchland_dipconomy.accounts import Account, Year
from marchland_dipconomy.budget import Budget, dips, drafted_budget
from marchland_dipconomy.income import Source, centre_revenues
from marchland_dipconomy.orders import CONVERTS_TO, BudgetVerb, converted, investment, is_first_year
from marchland_dipconomy.panels import budgets_table, ledger, sees_workings, workings
from marchland_dipconomy.units import COSTS


def budget_marks(order: Order, status: Status = Status.PLANNED) -> Iterator[Mark]:
    """Yield an order's marks. A conversion is drawn like a build."""
    drawn = Order(Verb.BUILD, order.unit, flaw=order.flaw) if order.verb in CONVERTS_TO else order
    return order_marks(drawn, status)


def budget_ghosts(state: State, orders: Iterable[Order]) -> tuple[Piece, ...]:
    return tuple(
        piece(state.chart, order.unit if order.verb is Verb.BUILD else converted(order), ghost=True)
        for order in orders
        if order.verb in (Verb.BUILD, *CONVERTS_TO)
    )


@dataclass(frozen=True)
class BudgetReport:
    before: State
    after: State
    given: Mapping[str, Orders]
    budgets: Mapping[str, Budget]

    def report(self) -> Report:
        outcomes = [outcome for power in sorted(self.budgets) for outcome in self._outcomes(power)]
        return Report(
            results=tuple(
                Result(order.unit.power, str(order), status, sentence(why), order.unit.at, routine=routine)
                for order, status, why, routine in outcomes
            ),
            marks=tuple(mark for order, status, _, _ in outcomes for mark in budget_marks(order, status)),
            ghosts=budget_ghosts(
                self.before, (order for order, status, _, _ in outcomes if status is Status.DONE)
            ),
            tables=(budgets_table(self.after),),
        )

    def _outcomes(self, power: str) -> Iterator[tuple[Order, Status, str, bool]]:
        """Yield each order with its status, its explanation, and whether it is routine."""
        state, given, budget = self.before, self.given[power], self.budgets[power]
        name, shortfall = state.board.powers[power].name, drafted_budget(state, power, given).shortfall
        accepted = bool(given) and not shortfall
        for order in given:
            if order.flaw:
                yield order, Status.ILLEGAL, describe_flaw(state.chart, order), False
            elif not accepted:
                yield order, Status.VOID, f"the budget was {dips(shortfall)} short, so it was refused", False
            elif order in budget.orders:
                yield order, Status.DONE, f"{name} {self._describe(order)}", True
            else:
                yield order, Status.BEATEN, "another power built there too, so neither fleet was built", False
        compulsory = drafted_budget(state, power, ()).orders
        for order in sorted(budget.orders, key=lambda order: order.unit.at):
            if order in compulsory and not (accepted and order in given):
                yield order, Status.DONE, f"this unit is compulsory, so {name} {self._describe(order)}", False
            elif not accepted:
                need = "" if is_first_year(state) else " and could not pay for its units"
                why = f"{name} had no valid budget{need}, so it {self._describe(order)}"
                yield order, Status.DONE, why, False
        if rest := budget.left - budget.invested(BudgetVerb.BANK):
            why = f"the {dips(rest)} left over went to the bank"
            yield investment(power, BudgetVerb.BANK, budget.left), Status.DONE, why, rest == budget.left

    def _describe(self, order: Order) -> str:
        if order.amount is not None:
            return f"put {dips(order.amount)} in {order.verb.replace('BANK', 'the bank')}"
        chart, unit = self.before.chart, order.unit
        if order.verb in CONVERTS_TO:
            return f"made the army in {chart.name(province_of(unit.at))} {order.verb.lower()}"
        if order.verb is Verb.BUILD:
            return f"built the {chart.describe(unit)} for {dips(COSTS[unit.kind])}"
        return f"disbanded the {chart.describe(unit)}"


@dataclass(frozen=True)
class IncomeReport:
    """The revenue and interest of a year."""

    state: State
    year: Year

    def report(self) -> Report:
        lines = (
            self._line(power, account) for power, account in self.year.accounts.items() if account.closing
        )
        income = TextPanel("Revenue and interest", "\n".join(lines))
        return Report(texts=(income,), tables=(ledger(self.state, self.year),))

    def _line(self, power: str, account: Account) -> str:
        state = self.state
        centres = ", ".join(
            f"{state.chart.name(centre)}\N{NBSP}{amount}{' (relief)' if source is Source.RELIEF else ''}"
            for centre, source, amount in centre_revenues(state, power)
        )
        parts = [centres] if centres else []
        if account.bank:
            parts.append(f"{account.bank} from the bank, plus {account.bank_interest} interest")
        if account.dipplan:
            interest = f"{account.dipplan_interest} interest on a throw of {account.throw}"
            parts.append(f"{account.dipplan} from DIPPLAN, plus {interest}")
        return f"{state.board.powers[power].name} has {dips(account.closing)}: {'; '.join(parts)}."


@dataclass(frozen=True)
class StabilityReport:
    """The stability figures behind a year's interest, for those who may see them."""

    state: State

    def report(self) -> Report:
        audience = None if sees_workings(self.state) else ()
        return Report(tables=(workings(self.state),), audience=audience)
