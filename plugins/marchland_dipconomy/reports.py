"""What is published when the budgets come out, and when the year closes."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from marchland.board import province_of
from marchland.game import Report, Status
from marchland.game.view import Mark, Piece, Result, TextPanel
from marchland.standard import Order, Orders, State, Verb, describe_flaw, order_marks, piece, sentence
from marchland_dipconomy.books import Account, Year
from marchland_dipconomy.budget import Budget, drafted
from marchland_dipconomy.ledger import ledger, open_ledger, sees_workings, workings
from marchland_dipconomy.orders import WEIGHTS, Deed, converted, investment, is_first_year
from marchland_dipconomy.revenue import Source, takings
from marchland_dipconomy.units import COSTS


def dips(amount: int) -> str:
    return f"{amount} DIP{'' if amount == 1 else 'S'}"


def overspent(budget: Budget) -> str:
    spent = budget.cash + budget.shortfall
    return f"The budget is {dips(budget.shortfall)} short: it spends {spent} of {budget.cash}."


def budget_marks(order: Order, status: Status = Status.PLANNED) -> Iterator[Mark]:
    """A conversion is drawn as the building of what the army becomes."""
    drawn = Order(Verb.BUILD, order.unit, flaw=order.flaw) if order.verb in WEIGHTS else order
    return order_marks(drawn, status)


def budget_ghosts(state: State, orders: Iterable[Order]) -> tuple[Piece, ...]:
    return tuple(
        piece(state.chart, order.unit if order.verb is Verb.BUILD else converted(order), ghost=True)
        for order in orders
        if order.verb in (Verb.BUILD, *WEIGHTS)
    )


@dataclass(frozen=True)
class Budgets:
    before: State
    after: State
    given: Mapping[str, Orders]
    budgets: Mapping[str, Budget]

    def report(self) -> Report:
        fates = [fate for power in sorted(self.budgets) for fate in self._fates(power)]
        return Report(
            results=tuple(
                Result(order.unit.power, str(order), status, sentence(why), order.unit.at, routine=routine)
                for order, status, why, routine in fates
            ),
            marks=tuple(mark for order, status, _, _ in fates for mark in budget_marks(order, status)),
            ghosts=budget_ghosts(
                self.before, (order for order, status, _, _ in fates if status is Status.DONE)
            ),
            tables=(open_ledger(self.after),),
        )

    def _fates(self, power: str) -> Iterator[tuple[Order, Status, str, bool]]:
        """Each order with its status, the reason, and whether that goes without saying."""
        state, given, budget = self.before, self.given[power], self.budgets[power]
        name, shortfall = state.board.powers[power].name, drafted(state, power, given).shortfall
        accepted = bool(given) and not shortfall
        for order in given:
            if order.flaw:
                yield order, Status.ILLEGAL, describe_flaw(state.chart, order), False
            elif not accepted:
                yield order, Status.VOID, f"the budget was {dips(shortfall)} short, and not accepted", False
            elif order in budget.orders:
                yield order, Status.DONE, f"{name} {self._deed(order)}", True
            else:
                yield order, Status.BEATEN, "another power built there too, so neither fleet is built", False
        compulsory = drafted(state, power, ()).orders
        for order in sorted(budget.orders, key=lambda order: order.unit.at):
            if order in compulsory and not (accepted and order in given):
                yield order, Status.DONE, f"this unit is compulsory, so {name} {self._deed(order)}", False
            elif not accepted:
                need = "" if is_first_year(state) else " and too little money"
                why = f"with no accepted budget{need}, {name} {self._deed(order)}"
                yield order, Status.DONE, why, False
        if rest := budget.left - budget.stated(Deed.BANK):
            why = f"the {dips(rest)} left over went to the bank"
            yield investment(power, Deed.BANK, budget.left), Status.DONE, why, rest == budget.left

    def _deed(self, order: Order) -> str:
        if order.amount is not None:
            return f"put {dips(order.amount)} in {'the bank' if order.verb is Deed.BANK else order.verb}"
        chart, unit = self.before.chart, order.unit
        if order.verb in WEIGHTS:
            return f"made the army in {chart.name(province_of(unit.at))} {order.verb.lower()}"
        if order.verb is Verb.BUILD:
            return f"built the {chart.describe(unit)} for {dips(COSTS[unit.kind])}"
        return f"disbanded the {chart.describe(unit)}"


@dataclass(frozen=True)
class Collection:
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
            for centre, source, amount in takings(state, power)
        )
        parts = [centres] if centres else []
        if account.bank:
            parts.append(f"bank {account.bank} + {account.bank_interest}")
        if account.dipplan:
            parts.append(f"DIPPLAN {account.dipplan} + {account.dipplan_interest}, on a {account.throw}")
        return f"{state.board.powers[power].name} has {dips(account.closing)}: {'; '.join(parts)}."


@dataclass(frozen=True)
class Workings:
    """The stability figures behind a year's interest, for those who may see them."""

    state: State

    def report(self) -> Report:
        audience = None if sees_workings(self.state) else ()
        return Report(tables=(workings(self.state),), audience=audience)
