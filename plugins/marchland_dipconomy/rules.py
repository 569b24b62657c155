"""Dipconomy as a rule set: the standard game with another calendar and other strengths."""

import dataclasses
from collections.abc import Mapping
from types import MappingProxyType

from msgspec.structs import replace

from marchland.board import ARMY, FLEET, Board, Movement
from marchland.game import ByPower, Chance, Options, Position, View, list_units, may_see, units_in
from marchland.game.view import Field, Mark, MarkKind, Panel, Scene, TablePanel
from marchland.standard import Events, MovementStep, Orders, RetreatStep, Standard, State
from marchland_dipconomy.books import BUDGET, Books, Economy, books_of, profiles_of, read_books, write_books
from marchland_dipconomy.budget import drafted, enact, settled
from marchland_dipconomy.form import budget_form
from marchland_dipconomy.ledger import PRIVATE, SHOWN, WORKINGS, figures, sees_workings
from marchland_dipconomy.orders import FOREIGN_BUILDS, ONCE, UNLIMITED
from marchland_dipconomy.profiles import SETTINGS, read_profiles
from marchland_dipconomy.reports import Collection, Workings, budget_ghosts
from marchland_dipconomy.revenue import collect, endow
from marchland_dipconomy.step import BudgetStep, can_pay
from marchland_dipconomy.units import KINDS, LIGHT, weigh


class Dipconomy(Standard):
    title = "Dipconomy"
    options = (
        Field(FOREIGN_BUILDS, "Builds in each foreign capital", ONCE, options=(ONCE, UNLIMITED)),
        Field(WORKINGS, "Stability workings", PRIVATE, options=(PRIVATE, SHOWN)),
    )
    power_settings = SETTINGS

    calendar = (("S", BUDGET), ("S", "M"), ("S", "R"), ("F", "M"), ("F", "R"))
    steps = MappingProxyType({BUDGET: BudgetStep(), "M": MovementStep(weigh), "R": RetreatStep()})

    def prepare(self, board: Board) -> Board:
        """The map's own units, as light armies and fleets, are what a power with no first budget gets."""
        read_profiles(super().prepare(board))
        letters = {Movement.ARMY: LIGHT.letter, Movement.FLEET: FLEET.letter}
        usual = tuple(unit._replace(kind=letters[board.kinds[unit.kind].moves]) for unit in board.setup.units)
        return dataclasses.replace(board, setup=dataclasses.replace(board.setup, kinds=KINDS, units=usual))

    def start(self, board: Board, options: Options, chance: Chance) -> State:
        economy = Economy(read_profiles(board), Books())
        return endow(dataclasses.replace(super().start(board, options, chance), units={}, extra=economy))

    def position(self, state: State, viewer: str) -> Position:
        """All money is public. A budget is secret only while it is a draft."""
        return write_books(books_of(state), super().position(state, viewer))

    def load(self, board: Board, options: Options, position: Position) -> State:
        weighed = replace(
            position, units=_with_weights(position.units), dislodged=_with_weights(position.dislodged)
        )
        state = super().load(board, options, weighed)
        return dataclasses.replace(state, extra=Economy(read_profiles(board), read_books(state, position)))

    def foresee(self, state: State, seat: str, draft: Orders) -> State | None:
        """Spring as it would be if no other power's budget changed anything."""
        if state.phase.kind != BUDGET:
            return None
        after = enact(state, {seat: settled(state, seat, draft)})
        others = (drafted(state, power, ()) for power in state.board.powers if power != seat)
        compulsory = {state.chart.province[unit.at]: unit for budget in others for unit in budget.built}
        return dataclasses.replace(
            after, units={**after.units, **compulsory}, phase=state.phase._replace(kind="M")
        )

    def close_year(self, state: State, chance: Chance) -> tuple[State, Events]:
        after, events = super().close_year(state, chance)
        after, year = collect(state, after, chance)
        return after, (*events, Collection(after, year), Workings(after))

    def scores(self, state: State) -> dict[str, int]:
        """A power with nothing on the board stays in the game while it has the price of a fleet."""
        standing = super().scores(state)
        return {
            power: standing.get(power, 0)
            for power in state.board.powers
            if power in standing or can_pay(state, power)
        }

    def panels(self, state: State, viewer: str, drafts: Mapping[str, Orders]) -> tuple[Panel, ...]:
        writing = self.seats(state) if state.phase.kind == BUDGET else ()
        forms = [budget_form(state, s, drafts.get(s, ()), viewer) for s in writing if may_see(viewer, s)]
        key = "figures", sees_workings(state, viewer)
        if key not in state.shown:
            powers = self.powers_table(state)
            money = (str(books_of(state).money(power)) for power in self.scores(state))
            rows = tuple((*row, held) for row, held in zip(powers.rows, money, strict=True))
            state.shown[key] = (
                TablePanel(powers.title, (*powers.columns, "DIPS"), rows),
                *figures(state, viewer),
            )
        return (*forms, *state.shown[key])

    def view(self, state: State, viewer: str, drafts: Mapping[str, Orders]) -> View:
        view = super().view(state, viewer, drafts)
        if drafts:
            return dataclasses.replace(view, scene=_scene(state, view.scene, drafts))
        if "crowned" not in state.shown:
            state.shown["crowned"] = _scene(state, view.scene, {})
        return dataclasses.replace(view, scene=state.shown["crowned"])


def _scene(state: State, plain: Scene, drafts: Mapping[str, Orders]) -> Scene:
    """With the capitals' crowns, and what the budgets would build."""
    crowns = (
        Mark(MarkKind.BADGE, (profile.capital,), state.owners.get(profile.capital), symbol="crown")
        for profile in profiles_of(state).values()
    )
    scene = dataclasses.replace(plain, marks=(*crowns, *plain.marks))
    if state.phase.kind != BUDGET:
        return scene
    budgets = (drafted(state, power, drafts.get(power, ())) for power in state.board.powers)
    return scene.with_ghosts(budget_ghosts(state, (o for budget in budgets for o in budget.orders)))


def _with_weights(listed: ByPower) -> ByPower:
    """A plain army is a light one."""
    units = units_in(listed)
    return list_units(
        unit._replace(kind=LIGHT.letter) if unit.kind == ARMY.letter else unit for unit in units
    )
