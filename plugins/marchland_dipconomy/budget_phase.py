"""The budget phase."""

from collections.abc import Iterator, Mapping, Sequence
from enum import Enum
from functools import partial

from msgspec.structs import replace

from marchland.board import Unit, province_of
from marchland.game import Checked, Choice, Choices, Notice
from marchland.game.view import Mark
from marchland.standard import (
    Events,
    Flaw,
    Order,
    Orders,
    State,
    Step,
    Unread,
    Verb,
    build_menu,
    buildable,
    unit_choice,
)
from marchland_dipconomy.accounts import books_of, profiles_of
from marchland_dipconomy.budget import (
    apply_budgets,
    dips,
    drafted_budget,
    effective_budget,
    overspent,
    without_collisions,
)
from marchland_dipconomy.orders import BudgetFlaw, BudgetVerb, is_first_year, judge
from marchland_dipconomy.reading import read_budget_line
from marchland_dipconomy.reports import BudgetReport, budget_marks
from marchland_dipconomy.units import COSTS, HEAVY, LIGHT

_CONVERSIONS = ((BudgetVerb.HEAVY, HEAVY, "Make heavy", "h"), (BudgetVerb.LIGHT, LIGHT, "Make light", "l"))


def can_afford_unit(state: State, power: str) -> bool:
    """Whether a power can pay for the cheapest unit, which keeps it in the game."""
    return books_of(state).money(power) >= min(COSTS.values())


class BudgetStep(Step):
    name = "budget"

    def seats(self, state: State) -> tuple[str, ...]:
        return tuple(
            power
            for power, units in state.forces.items()
            if units or state.centre_counts[power] or can_afford_unit(state, power)
        )

    def judge(self, state: State, order: Order) -> Enum | None:
        return judge(state, order)

    def reconcile(self, state: State, orders: list[Order]) -> list[Order]:
        """Only the first legal order for each province, and for each investment, counts."""
        reconciled, taken = [], set()
        for order in orders:
            subject = province_of(order.unit.at), "" if order.unit.at else order.verb
            if not order.flaw and subject in taken:
                order = order.with_flaw(Flaw.REPEATED if order.unit.at else BudgetFlaw.STATED_TWICE)
            if not order.flaw:
                taken.add(subject)
            reconciled.append(order)
        return reconciled

    def read_line(self, state: State, seat: str, line: str) -> list[Order | Unread]:
        return read_budget_line(state, seat, line, partial(super().read_line, state, seat))

    def read(self, state: State, seat: str, lines: Sequence[str]) -> Checked[Orders]:
        checked = super().read(state, seat, lines)
        if checked.orders and (budget := drafted_budget(state, seat, checked.orders)).shortfall:
            return replace(checked, refusal=overspent(budget))
        return checked

    def warnings(self, state: State, seat: str, drafts: Mapping[str, Orders]) -> Iterator[Notice]:
        """Warn a power that has no budget yet. Its form lists the orders of the default budget."""
        if not drafts.get(seat):
            if is_first_year(state):
                result = "it gets its usual opening units, as far as its money goes"
            elif drafted_budget(state, seat, ()).shortfall:
                result = "it keeps only the units that it can pay for"
            else:
                result = "it keeps its units and banks the rest"
            yield Notice(seat, f"No budget yet. Without one, {result}.")

    def choices(self, state: State, seat: str, draft: Orders) -> Choices:
        """Offer even what the power cannot afford, since a later disband may pay for it."""
        if seat not in state.board.powers:
            return Choices("There is no budget to make")
        chart, refuge = state.chart, profiles_of(state)[seat].refuge
        options = [unit_choice(chart, unit, partial(_changes, state, unit)) for unit in state.forces[seat]]
        owned = {
            province for province, owner in (*state.owners.items(), *state.land.items()) if owner == seat
        }
        for site in sorted(owned | {refuge} if refuge else owned):
            units = [u for u in buildable(state, seat, site) if not judge(state, Order(Verb.BUILD, u))]
            if units:
                options.append(Choice(chart.name(site), site, then=partial(_builds, state, site, units)))
        return Choices("Choose a centre to build in or a unit to change", tuple(options))

    def marks(self, state: State, orders: Sequence[Order]) -> Iterator[Mark]:
        for order in orders:
            yield from budget_marks(order)

    def resolve(self, state: State, orders: Sequence[Order]) -> tuple[State, Events]:
        given = {power: tuple(o for o in orders if o.unit.power == power) for power in state.board.powers}
        budgets = without_collisions(
            {power: effective_budget(state, power, own) for power, own in given.items()}
        )
        after = apply_budgets(state, budgets)
        reported = {power: budgets[power] for power in budgets if given[power] or power in self.seats(state)}
        return after, (BudgetReport(state, after, given, reported),)


def _builds(state: State, site: str, units: list[Unit]) -> Choices:
    menu = build_menu(state, site, units)
    priced = (
        replace(option, label=f"{option.label} ({dips(COSTS[unit.kind])})")
        for option, unit in zip(menu.options, units, strict=True)
    )
    return replace(menu, options=tuple(priced))


def _changes(state: State, unit: Unit) -> Choices:
    options = []
    for verb, kind, label, key in _CONVERSIONS:
        if not judge(state, order := Order(verb, unit)):
            more = COSTS[kind.letter] - COSTS[unit.kind]
            price = f"{'costs' if more > 0 else 'saves'} {abs(more)}"
            options.append(Choice(f"{label} ({price})", key=key, order=str(order)))
    disband = Order(Verb.DISBAND, unit)
    options.append(Choice(f"Disband (saves {COSTS[unit.kind]})", key="d", order=str(disband)))
    return Choices(f"Change the {state.chart.describe(unit)}", tuple(options))
