"""Diplomacy as a rule set, and as the base for its variants."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from types import MappingProxyType

from marchland.board import Board
from marchland.errors import MarchlandError
from marchland.game import Chance, Checked, Choices, Notice, Options, Position, Report, View
from marchland.game.view import Field, Panel, Scene, TablePanel, TextPanel
from marchland.prose import counted
from marchland.standard.adjustments import AdjustmentStep
from marchland.standard.chart import chart_of
from marchland.standard.marks import ghosts, standing_pieces
from marchland.standard.movement import MovementStep
from marchland.standard.orders import Orders
from marchland.standard.positions import place_units, to_position, to_state
from marchland.standard.retreats import RetreatStep
from marchland.standard.staging import BRUSHES
from marchland.standard.state import ADJUSTMENTS, MOVEMENT, RETREATS, Phase, State
from marchland.standard.step import Events, Step

_SEASONS = {"S": "Spring", "F": "Fall", "W": "Winter"}


class Standard:
    """A variant overrides what differs: `prepare` for its unit kinds and build sites, `calendar` and `steps`
    for its phases and strengths, `close_year` for what happens after Fall, and `scores` for who is out."""

    title = "Diplomacy"
    options: tuple[Field, ...] = ()
    power_settings: tuple[Field, ...] = ()

    calendar: tuple[tuple[str, str], ...] = (
        ("S", MOVEMENT),
        ("S", RETREATS),
        ("F", MOVEMENT),
        ("F", RETREATS),
        ("W", ADJUSTMENTS),
    )
    """A year's phases, as (season, kind)."""
    harvest = ("F", RETREATS)
    """The phase after which `close_year` is called, even when it is skipped."""
    steps: Mapping[str, Step] = MappingProxyType(
        {MOVEMENT: MovementStep(), RETREATS: RetreatStep(), ADJUSTMENTS: AdjustmentStep()}
    )
    """The rules for each kind of phase."""

    def prepare(self, board: Board) -> Board:
        if not board.powers:
            raise MarchlandError("the map has no powers: add some in the editor before playing on it")
        return board

    def start(self, board: Board, options: Options, chance: Chance) -> State:
        chart, (season, kind) = chart_of(board), self.calendar[0]
        owners = {id: owner for id in board.centres if (owner := board.provinces[id].owner)}
        units = place_units(chart, board.setup.units)
        state = State(
            chart,
            Phase(season, board.setup.first_year, kind),
            units,
            owners,
            chart.homelands,
            options=options,
        )
        if units or kind != MOVEMENT:
            return state
        # A map with no opening units begins with the builds of the year before.
        season, kind = self.calendar[-1]
        winter = replace(state, phase=Phase(season, state.phase.year - 1, kind))
        return winter if self.seats(winter) else state

    def position(self, state: State, viewer: str) -> Position:
        return to_position(state)

    def load(self, board: Board, options: Options, position: Position) -> State:
        match = re.fullmatch(r"([A-Z])(-?[0-9]{1,9})([A-Z])", position.phase.upper())
        if not match or (match[1], match[3]) not in self.calendar:
            phases = ", ".join(f"{season}{board.setup.first_year}{kind}" for season, kind in self.calendar)
            raise MarchlandError(f"there is no phase '{position.phase}'; a year has {phases}")
        return to_state(chart_of(board), Phase(match[1], int(match[2]), match[3]), options, position)

    def phases(self, state: State) -> tuple[str, ...]:
        """Those of the years around."""
        years = range(state.phase.year - 1, state.phase.year + 2)
        return tuple(str(Phase(season, year, kind)) for year in years for season, kind in self.calendar)

    def brushes(self, state: State) -> Mapping[str, str]:
        return {key: label for key, (label, _) in BRUSHES.items()} if state.phase.kind == RETREATS else {}

    def brush(self, state: State, brush: str, province: str) -> State:
        return BRUSHES[brush][1](state, province)

    def seats(self, state: State) -> tuple[str, ...]:
        return () if state.winners else self.steps[state.phase.kind].seats(state)

    def read(self, state: State, seat: str, lines: Sequence[str]) -> Checked[Orders]:
        return self.steps[state.phase.kind].read(state, seat, lines)

    def warnings(self, state: State, seat: str, drafts: Mapping[str, Orders]) -> tuple[Notice, ...]:
        return tuple(self.steps[state.phase.kind].warnings(state, seat, drafts))

    def choices(self, state: State, seat: str, draft: Orders) -> Choices:
        return self.steps[state.phase.kind].choices(state, seat, draft)

    def resolve(self, state: State, orders: Mapping[str, Orders], chance: Chance) -> tuple[State, Events]:
        given = list(chain.from_iterable(orders.values()))
        state, events = self.steps[state.phase.kind].resolve(state, given)
        calendar, (season, year, kind) = self.calendar, state.phase
        turn = calendar.index((season, kind))
        # Phases in which nobody has anything to order are passed over.
        while True:
            if calendar[turn] == self.harvest:
                state, closing = self.close_year(state, chance)
                events += closing
            turn = (turn + 1) % len(calendar)
            season, kind = calendar[turn]
            if turn == 0:
                year += 1
            state = state.changed(phase=Phase(season, year, kind))
            if kind == MOVEMENT or state.winners or self.seats(state):
                return state, events

    def close_year(self, state: State, chance: Chance) -> tuple[State, Events]:
        """Centres go to whoever stands on them. The power with the most wins, if it has enough."""
        owners, land, board = dict(state.owners), dict(state.land), state.board
        centres, dry = state.chart.centres, board.army_links
        for province, unit in state.units.items():
            if province in centres:
                owners[province] = unit.power
            elif province in dry:
                land[province] = unit.power
        after = state.changed(owners=owners, land=land)
        most = max(after.centre_counts.values(), default=0)
        if most >= board.victory:
            leaders = tuple(power for power, count in after.centre_counts.items() if count == most)
            if len(leaders) == 1:
                after = after.changed(winners=leaders)
        return after, (_Harvest(state, after),)

    def reports(self, events: Events) -> tuple[Report, ...]:
        return tuple(event.report() for event in events)

    def scores(self, state: State) -> dict[str, int]:
        """The centres of each power that is still in the game."""
        fleeing = {unit.power for unit in state.retreats}
        counts = state.centre_counts
        return {
            power: counts[power]
            for power, units in state.forces.items()
            if units or counts[power] or power in fleeing
        }

    def panels(self, state: State, viewer: str, drafts: Mapping[str, Orders]) -> tuple[Panel, ...]:
        return (self.powers_table(state),)

    def powers_table(self, state: State) -> TablePanel:
        """A row for each power that has a score."""
        key = type(self), "powers"
        if key not in state.shown:
            powers, fleeing = state.board.powers, [unit.power for unit in state.retreats]
            rows = [
                (powers[power].name, str(centres), str(len(state.forces[power]) + fleeing.count(power)))
                for power, centres in self.scores(state).items()
            ]
            state.shown[key] = TablePanel("Powers", ("Power", "Centres", "Units"), tuple(rows))
        table: TablePanel = state.shown[key]
        return table

    def view(self, state: State, viewer: str, drafts: Mapping[str, Orders]) -> View:
        panels, key = self.panels(state, viewer, drafts), (type(self), "view")
        if key not in state.shown:
            state.shown[key] = self._bare_view(state, panels)
        view: View = state.shown[key]
        if orders := list(chain.from_iterable(drafts.values())):
            marks = tuple(self.steps[state.phase.kind].marks(state, orders))
            scene = Scene(view.scene.owners, (*view.scene.pieces, *ghosts(state.chart, orders)), marks)
            return replace(view, scene=scene, panels=panels)
        return view if view.panels == panels else replace(view, panels=panels)

    def _bare_view(self, state: State, panels: tuple[Panel, ...]) -> View:
        """With no drafts, all but its panels is the same for every viewer."""
        phase, step, scores = state.phase, self.steps[state.phase.kind], self.scores(state)
        tints = {province: power for province, power in state.land.items() if power in scores}
        tints.update(state.owners)
        tints = {province: tints[province] for province in sorted(tints)}
        when = f"{_SEASONS.get(phase.season, phase.season)} {phase.year}"
        return View(
            str(phase),
            f"{when}, {'game over' if state.winners else step.name}",
            self.seats(state),
            Scene(tints, standing_pieces(state), tuple(step.marks(state, ()))),
            panels,
            scores=scores,
            winners=state.winners,
            over=bool(state.winners),
        )


@dataclass(slots=True)
class _Harvest:
    """The centres that changed hands at the end of Fall."""

    before: State
    after: State

    def report(self) -> Report:
        before, after, powers = self.before.owners, self.after, self.after.board.powers
        lines = [
            f"{powers[power].name} takes {after.chart.name(centre)}"
            + (f" from {powers[before[centre]].name}." if centre in before else ".")
            for power, centre in sorted((power, centre) for centre, power in after.owners.items())
            if before.get(centre) != power
        ]
        lines += (
            f"{powers[p].name} wins with {counted(after.centre_counts[p], 'centre')}." for p in after.winners
        )
        return Report(texts=(TextPanel("Supply centres", "\n".join(lines) or "No centre changes hands."),))
