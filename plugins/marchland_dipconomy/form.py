"""The form that stands beside the board while a budget is made."""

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
    stake, banked = budget.stated(Deed.DIPPLAN), max(budget.left, 0)
    # A stake that is too small still shows in its field, so that it can be stepped past.
    asked = stake or next((order.amount or 0 for order in draft if order.verb is Deed.DIPPLAN), 0)
    figures = (
        ("To spend", str(budget.cash)),
        (f"Upkeep of {counted(len(budget.kept), 'unit')}", str(-cost(budget.kept))),
        (counted(len(budget.built), "build"), str(-cost(budget.built))),
        (f"DIPPLAN, which {_range(stake)}", str(-stake)),
        (f"Left for the bank, which adds {bank_interest(banked)}", str(budget.left)),
    )
    return FormPanel(
        f"{state.board.powers[power].name}'s budget",
        power,
        (Field("stake", "Stake in DIPPLAN", asked, (0, max(budget.cash, asked))),),
        f"{Deed.DIPPLAN} {{stake}}",
        note=_prospects(state, power, stake, banked, viewer),
        figures=figures,
        warning=overspent(budget) if budget.shortfall else "",
    )


def _range(stake: int) -> str:
    return f"adds 0 to {most_interest(stake)}" if stake else f"takes {LEAST_STAKE} or more"


def _prospects(state: State, power: str, stake: int, banked: int, viewer: str) -> str:
    if not stake:
        return f"In DIPPLAN, {dips(banked)} could add 0 to {most_interest(banked)}." * (banked >= LEAST_STAKE)
    if not sees_workings(state, viewer):
        return f"In the bank, the stake would add {bank_interest(banked + stake) - bank_interest(banked)}."
    figure, throws = stability(state, power).total, range(1, len(MULTIPLIERS) + 1)
    paid = ", ".join(str(dipplan_interest(stake, figure, throw)) for throw in throws)
    return f"At today's stability, throws of 1 to {throws[-1]} add {paid}."
