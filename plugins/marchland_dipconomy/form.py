"""The form that stands beside the board while a budget is made."""

from collections.abc import Iterator

from marchland.game.view import Field, FormPanel
from marchland.standard import Orders, State, counted
from marchland_dipconomy.budget import drafted
from marchland_dipconomy.interest import (
    LEAST_STAKE,
    MULTIPLIERS,
    bank_interest,
    dipplan_interest,
    most_interest,
    stability,
)
from marchland_dipconomy.ledger import sees_workings
from marchland_dipconomy.orders import Deed
from marchland_dipconomy.reports import dips, overspent
from marchland_dipconomy.units import cost


def budget_form(state: State, power: str, draft: Orders, viewer: str) -> FormPanel:
    budget = drafted(state, power, draft)
    stake = budget.stated(Deed.DIPPLAN)
    # A stake that is too small still shows in its field, so that it can be stepped past.
    asked = stake or next((order.amount or 0 for order in draft if order.verb is Deed.DIPPLAN), 0)
    built = ", ".join(sorted(map(str, budget.built)))
    figures = (
        ("To spend", str(budget.cash)),
        (f"Upkeep of {counted(len(budget.kept), 'unit')}", str(-cost(budget.kept))),
        (f"Builds: {built}" if built else "Builds", str(-cost(budget.built))),
        ("DIPPLAN", str(-stake)),
        ("Left for the bank", str(budget.left)),
    )
    return FormPanel(
        f"{state.board.powers[power].name}'s budget",
        power,
        (Field("stake", "Stake in DIPPLAN", asked, (0, max(budget.cash, asked))),),
        f"{Deed.DIPPLAN} {{stake}}",
        note="" if budget.shortfall else "\n".join(_prospects(state, power, stake, budget.left, viewer)),
        figures=figures,
        warning=overspent(budget) if budget.shortfall else "",
    )


def _prospects(state: State, power: str, stake: int, banked: int, viewer: str) -> Iterator[str]:
    """With no stake yet, DIPPLAN's range is that for all that is left, to compare with the bank's."""
    if banked:
        yield f"On {dips(banked)} the bank pays {bank_interest(banked)}."
    if (risked := stake or banked) >= LEAST_STAKE:
        yield f"On {dips(risked)} DIPPLAN {'pays' if stake else 'would pay'} 0 to {most_interest(risked)}."
    if stake and sees_workings(state, viewer):
        figure, throws = stability(state, power).total, range(1, len(MULTIPLIERS) + 1)
        paid = ", ".join(str(dipplan_interest(stake, figure, throw)) for throw in throws)
        yield f"By throw, at today's stability: {paid}."
