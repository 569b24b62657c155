"""The Dipconomy rule set: the standard game with a budget phase and its own unit strengths."""

import dataclasses
from collections.abc import Mapping, Sequence
from types import MappingProxyType

from msgspec.structs import replace

from marchland.board import ARMY, FLEET, Board, Movement, province_of
from marchland.game import ByPower, Chance, DealKind, Options, Position, View, list_units, may_see, units_in
from marchland.game.view import Field, Mark, MarkKind, Panel, Scene, TablePanel
from marchland.standard import Events, MovementStep, Orders, RetreatStep, Standard, State
from marchland_dipconomy.accounts import (
    BUDGET,
    Books,
    Economy,
    books_of,
    profiles_of,
    read_books,
    with_own_books,
    write_books,
)
from marchland_dipconomy.budget import apply_budgets, drafted_budget, effective_budget
from marchland_dipconomy.budget_phase import BudgetStep, can_afford_unit
from marchland_dipconomy.income import collect, with_starting_cash
from marchland_dipconomy.orders import FOREIGN_BUILDS, ONCE, UNLIMITED
from marchland_dipconomy.panels import PRIVATE, SHOWN, WORKINGS, budget_form, ledger_panels
from marchland_dipconomy.profiles import SETTINGS, read_profiles
from marchland_dipconomy.reports import IncomeReport, StabilityReport, budget_ghosts
from marchland_dipconomy.summary import summary
from marchland_dipconomy.units import KINDS, LIGHT, weigh


class Dipconomy(Standard):
    title = "Dipconomy"
    options = (
        Field(FOREIGN_BUILDS, "Builds in each foreign capital", ONCE, options=(ONCE, UNLIMITED)),
        Field(WORKINGS, "Stability workings", PRIVATE, options=(PRIVATE, SHOWN)),
    )
    power_settings = SETTINGS

    calendar = (("S", BUDGET), ("S", "M"), ("S", "R"), ("F", "M"), ("F", "R"))
    build_phase = ("S", BUDGET)
    steps = MappingProxyType({BUDGET: BudgetStep(), "M": MovementStep(weigh), "R": RetreatStep()})

    def prepare(self, board: Board) -> Board:
        """Turn the map's opening units into light armies and fleets: they are the default first budget."""
        read_profiles(super().prepare(board))
        letters = {Movement.ARMY: LIGHT.letter, Movement.FLEET: FLEET.letter}
        usual = tuple(unit._replace(kind=letters[board.kinds[unit.kind].moves]) for unit in board.setup.units)
        return dataclasses.replace(board, setup=dataclasses.replace(board.setup, kinds=KINDS, units=usual))

    def summary(self, board: Board) -> dict[str, list[str]]:
        return summary(board)

    def start(self, board: Board, options: Options, chance: Chance) -> State:
        economy = Economy(read_profiles(board), Books())
        state = super().start(board, options, chance)
        neutral = {at: unit for at, unit in state.units.items() if unit.power == board.neutral}
        return with_starting_cash(dataclasses.replace(state, units=neutral, extra=economy))

    def position(self, state: State, viewer: str) -> Position:
        """All money is public, unless there is fog. A budget is secret only while it is a draft."""
        state = self.seen(state, viewer)
        return write_books(books_of(state), super().position(state, viewer))

    def seen(self, state: State, viewer: str) -> State:
        """Money would give away the count of a power's centres, so fog hides it."""
        cut = super().seen(state, viewer)
        return cut if cut is state else with_own_books(cut, viewer)

    def load(self, board: Board, options: Options, position: Position) -> State:
        weighed = replace(
            position, units=_with_weights(position.units), dislodged=_with_weights(position.dislodged)
        )
        state = super().load(board, options, weighed)
        return dataclasses.replace(state, extra=Economy(read_profiles(board), read_books(state, position)))

    def deal_kinds(self, state: State) -> Sequence[DealKind]:
        """Spring's orders are sent with the budget, before anyone knows which units could help."""
        if state.phase.kind == BUDGET and not state.winners:
            return DealKind.ALLIANCE, DealKind.DMZ
        return () if state.phase.season == self.build_phase[0] else super().deal_kinds(state)

    def foresee(self, state: State, seat: str, draft: Orders) -> State | None:
        """Return Spring as it would be if no other power's budget changed anything."""
        if state.phase.kind != BUDGET:
            return None
        after, _ = self.close_builds(apply_budgets(state, {seat: effective_budget(state, seat, draft)}))
        others = (drafted_budget(state, power, ()) for power in state.board.powers if power != seat)
        compulsory = {state.chart.province[unit.at]: unit for budget in others for unit in budget.built}
        units = {**after.units, **compulsory}
        # Only the first budget puts immobile units on the board.
        immobile = state.immobile.intersection(state.units if any(state.forces.values()) else units)
        return dataclasses.replace(
            after, units=units, phase=state.phase._replace(kind="M"), immobile=immobile
        )

    def close_year(self, state: State, chance: Chance) -> tuple[State, Events]:
        after, events = super().close_year(state, chance)
        after, year = collect(state, after, chance)
        return after, (*events, IncomeReport(after, year), StabilityReport(after))

    def scores(self, state: State) -> dict[str, int]:
        """A power with nothing on the board stays in the game while it can afford a unit."""
        standing = super().scores(state)
        return {
            power: standing.get(power, 0)
            for power in state.board.powers
            if power in standing or can_afford_unit(state, power)
        }

    def panels(self, state: State, viewer: str, drafts: Mapping[str, Orders]) -> tuple[Panel, ...]:
        writing = self.seats(state) if state.phase.kind == BUDGET else ()
        forms = [budget_form(state, s, drafts.get(s, ()), viewer) for s in writing if may_see(viewer, s)]
        powers = self.powers_table(state)
        money = (
            str(books_of(state).money(power))
            for power in self.scores(state)
            if not state.fog or power == state.fog.viewer
        )
        rows = tuple((*row, held) for row, held in zip(powers.rows, money, strict=True))
        return (
            *forms,
            TablePanel(powers.title, (*powers.columns, "DIPS"), rows),
            *ledger_panels(state, viewer),
        )

    def view(self, state: State, viewer: str, drafts: Mapping[str, Orders]) -> View:
        state = self.seen(state, viewer)
        view = super().view(state, viewer, drafts)
        return dataclasses.replace(view, scene=_scene(state, view.scene, drafts))


def _scene(state: State, plain: Scene, drafts: Mapping[str, Orders]) -> Scene:
    """Add a crown to each capital, and the units that the drafted budgets would build."""
    crowns = (
        Mark(MarkKind.BADGE, (profile.capital,), state.owners.get(profile.capital), symbol="crown")
        for profile in profiles_of(state).values()
    )
    scene = dataclasses.replace(plain, marks=(*crowns, *plain.marks))
    if state.phase.kind != BUDGET:
        return scene
    budgets = (drafted_budget(state, power, drafts.get(power, ())) for power in state.board.powers)
    ghosts = budget_ghosts(state, (order for budget in budgets for order in budget.orders))
    return scene.with_ghosts([g for g in ghosts if not state.fog or province_of(g.at) in state.fog.visible])


def _with_weights(listed: ByPower) -> ByPower:
    """Return the units with each plain army turned into a light one."""
    units = units_in(listed)
    return list_units(
        unit._replace(kind=LIGHT.letter) if unit.kind == ARMY.letter else unit for unit in units
    )
