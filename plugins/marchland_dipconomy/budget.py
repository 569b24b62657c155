"""A power's budget: its totals, the default budget, and its effect on the board."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from marchland.board import Unit, province_of
from marchland.standard import Order, Orders, State, Verb, disorder_order
from marchland_dipconomy.accounts import books_of, positive, with_books
from marchland_dipconomy.orders import (
    CONVERTS_TO,
    BudgetVerb,
    capital_owner,
    compulsory_units,
    converted,
    is_first_year,
    judge,
)
from marchland_dipconomy.units import HEAVY, LIGHT, cost


@dataclass(frozen=True)
class Budget:
    cash: int
    forces: tuple[Unit, ...]
    """The power's units as the year opens."""
    orders: Orders = ()
    """The orders that take effect, including compulsory and default ones."""

    def plus(self, order: Order) -> "Budget":
        """Return the budget with this order in place of any other for its province."""
        others = (each for each in self.orders if not each.unit.at or each.unit.at != order.unit.at)
        return replace(self, orders=(*others, order))

    @cached_property
    def kept(self) -> list[Unit]:
        """The units that stay, at their new weights."""
        changed = {order.unit: converted(order) for order in self.orders if order.verb in CONVERTS_TO}
        gone = {order.unit for order in self.orders if order.verb is Verb.DISBAND}
        return [changed.get(unit, unit) for unit in self.forces if unit not in gone]

    @cached_property
    def built(self) -> list[Unit]:
        return [order.unit for order in self.orders if order.verb is Verb.BUILD]

    def invested(self, verb: BudgetVerb) -> int:
        return sum(order.amount or 0 for order in self.orders if order.verb is verb)

    @property
    def left(self) -> int:
        """The unspent money, which goes to the bank."""
        return self.cash - cost(self.kept) - cost(self.built) - self.invested(BudgetVerb.DIPPLAN)

    @property
    def shortfall(self) -> int:
        return max(self.invested(BudgetVerb.BANK) - self.left, 0)


def dips(amount: int) -> str:
    return f"{amount} DIP{'' if amount == 1 else 'S'}"


def overspent(budget: Budget) -> str:
    spent = budget.cash + budget.shortfall
    return f"The budget is {dips(budget.shortfall)} short: it spends {spent} of {budget.cash}."


def drafted_budget(state: State, power: str, orders: Iterable[Order]) -> Budget:
    """Return the budget of a power's legal orders, adding its compulsory unit if they leave it out."""
    legal = tuple(order for order in orders if not order.flaw)
    budget = Budget(books_of(state).cash.get(power, 0), tuple(state.forces[power]), legal)
    compulsory = compulsory_units(state, power)
    if compulsory and not set(compulsory) & set(budget.built):
        order = Order(Verb.BUILD, compulsory[0])
        # An edited position may leave it no room, or no money.
        if not judge(state, order) and cost([order.unit]) <= budget.cash:
            return budget.plus(order)
    return budget


def effective_budget(state: State, power: str, orders: Orders) -> Budget:
    """Return the drafted budget, or the default one if there are no orders or they overspend."""
    budget = drafted_budget(state, power, orders)
    return budget if orders and not budget.shortfall else default_budget(state, power)


def default_budget(state: State, power: str) -> Budget:
    """Return the budget of a power that sent none: it makes armies light, then disbands, until it can pay."""
    budget = drafted_budget(state, power, ())
    if budget.shortfall:
        units = disorder_order(state, power, budget.forces)
        savings = [Order(BudgetVerb.LIGHT, unit) for unit in units if unit.kind == HEAVY.letter]
        for order in (*savings, *(Order(Verb.DISBAND, unit) for unit in units)):
            if budget.shortfall:
                budget = budget.plus(order)
    return _with_usual_units(state, power, budget) if is_first_year(state) else budget


def _with_usual_units(state: State, power: str, budget: Budget) -> Budget:
    """Add the map's opening units while the money lasts. If it runs out, an odd DIP makes an army heavy."""
    taken = {province_of(unit.at) for unit in budget.built}
    for unit in sorted(state.board.setup.units, key=lambda unit: province_of(unit.at)):
        order = Order(Verb.BUILD, unit)
        if unit.power != power or province_of(unit.at) in taken or judge(state, order):
            continue
        if budget.plus(order).shortfall:
            return _with_heavy_army(state, budget)
        budget = budget.plus(order)
    return budget


def _with_heavy_army(state: State, budget: Budget) -> Budget:
    for unit in sorted(unit for unit in budget.built if unit.kind == LIGHT.letter):
        order = Order(Verb.BUILD, unit._replace(kind=HEAVY.letter))
        if not judge(state, order) and not budget.plus(order).shortfall:
            return budget.plus(order)
    return budget


def without_collisions(budgets: Mapping[str, Budget]) -> dict[str, Budget]:
    """Two powers in exile may choose the same refuge. Then neither fleet is built, or paid for."""
    sites = [province_of(unit.at) for budget in budgets.values() for unit in budget.built]

    def stands(order: Order) -> bool:
        return order.verb is not Verb.BUILD or sites.count(province_of(order.unit.at)) == 1

    return {
        power: replace(budget, orders=tuple(filter(stands, budget.orders)))
        for power, budget in budgets.items()
    }


def apply_budgets(state: State, budgets: Mapping[str, Budget]) -> State:
    """Return the state after these budgets. A power that has none here is left unchanged."""
    books = books_of(state)
    units = {at: unit for at, unit in state.units.items() if unit.power not in budgets}
    used = dict(books.capitals_used)
    for power, budget in budgets.items():
        units |= {province_of(unit.at): unit for unit in (*budget.kept, *budget.built)}
        for unit in budget.built:
            if other := capital_owner(state, power, province_of(unit.at)):
                used[power] = tuple(sorted({*used.get(power, ()), other}))
    return with_books(
        replace(state, units=units, dislodged={}, standoffs=frozenset()),
        cash={power: cash for power, cash in books.cash.items() if power not in budgets},
        bank=positive({power: budget.left for power, budget in budgets.items()}),
        dipplan=positive({power: budget.invested(BudgetVerb.DIPPLAN) for power, budget in budgets.items()}),
        upkeep=positive({power: cost(budget.kept) for power, budget in budgets.items()}),
        builds=positive({power: cost(budget.built) for power, budget in budgets.items()}),
        capitals_used=used,
    )
