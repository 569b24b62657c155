"""`Standard`: the rule set for Diplomacy, and the base class for its variants."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from types import MappingProxyType

from marchland.board import Board
from marchland.board.calendar import season_name, year_name
from marchland.errors import MarchlandError
from marchland.game import (
    MASTER,
    Chance,
    Checked,
    Choices,
    Notice,
    Options,
    Position,
    Reading,
    Report,
    Status,
    View,
)
from marchland.game.deals import Breach, Deal, DealKind
from marchland.game.view import Field, MarkKind, Panel, Scene, TablePanel, TextPanel
from marchland.standard import deals
from marchland.standard.chart import chart_of
from marchland.standard.conditional import ConditionalOrders
from marchland.standard.judge.outcomes import Outcome, Reason
from marchland.standard.orders import Order, Orders, Verb
from marchland.standard.phases.adjustments import AdjustmentStep
from marchland.standard.phases.movement import MovementStep
from marchland.standard.phases.retreats import BRUSHES, RetreatStep
from marchland.standard.phases.step import Events, Step
from marchland.standard.positions import place_units, to_position, to_state
from marchland.standard.reports import (
    CentreChanges,
    ResolvedPhase,
    build_ghosts,
    immobile_marks,
    transform_ghosts,
    unit_pieces,
)
from marchland.standard.state import ADJUSTMENTS, MOVEMENT, RETREATS, Phase, State
from marchland.standard.variants import builds, fog, immobile, neutrals, victory
from marchland.standard.variants.fog_reports import seen_report

_KEY: dict[str, str] = {Status.BEATEN: "Bounced"}


class Standard:
    """The rules of Diplomacy. `RuleSet` documents the methods.

    A variant overrides `prepare` for its unit kinds and build sites, `calendar` and `steps` for its phases
    and strengths, `close_year` for what happens after Fall, and `scores` for who is eliminated.
    """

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
    year_end = ("F", RETREATS)
    """The phase after which `close_year` is called, even when it is skipped."""
    build_phase = ("W", ADJUSTMENTS)
    """The phase in which units are built, after which `close_builds` is called."""
    steps: Mapping[str, Step] = MappingProxyType(
        {MOVEMENT: MovementStep(), RETREATS: RetreatStep(), ADJUSTMENTS: AdjustmentStep()}
    )
    """The rules for each kind of phase."""
    deal_years = 3

    def prepare(self, board: Board) -> Board:
        if not board.powers:
            raise MarchlandError("the map has no powers: add some in the editor before playing on it")
        return board

    def start(self, board: Board, options: Options, chance: Chance) -> State:
        chart, (season, kind) = chart_of(board), self.calendar[0]
        owners, variant = dict(board.opening_owners), board.setup.variant
        phase = Phase(season, board.setup.first_year, kind)
        units = place_units(chart, board.setup.units)
        state = State(
            chart,
            phase,
            units,
            owners,
            chart.starting_land,
            options=options,
            immobile=frozenset(variant.immobile),
            homes=builds.homes_in(board, phase, owners, None),
        )
        if kind != MOVEMENT or (any(state.forces.values()) and not variant.winter_start):
            return state
        # A map with no opening units begins with the builds of the year before.
        season, kind = self.calendar[-1]
        phase = Phase(season, phase.year - 1, kind)
        winter = state.changed(phase=phase, homes=builds.homes_in(board, phase, owners, None))
        return winter if self.seats(winter) else state

    def position(self, state: State, viewer: str) -> Position:
        return to_position(self.seen(state, viewer))

    def load(self, board: Board, options: Options, position: Position) -> State:
        match = re.fullmatch(r"([A-Z])(-?[0-9]{1,9})([A-Z])", position.phase.upper())
        if not match or (match[1], match[3]) not in self.calendar:
            phases = ", ".join(f"{season}{board.setup.first_year}{kind}" for season, kind in self.calendar)
            raise MarchlandError(f"there is no phase '{position.phase}'; a year has {phases}")
        return to_state(chart_of(board), Phase(match[1], int(match[2]), match[3]), options, position)

    def phases(self, state: State) -> tuple[str, ...]:
        """Return the phases of last year, this year and next year."""
        years = range(state.phase.year - 1, state.phase.year + 2)
        return tuple(str(Phase(season, year, kind)) for year in years for season, kind in self.calendar)

    def brushes(self, state: State) -> Mapping[str, str]:
        return {key: label for key, (label, _) in BRUSHES.items()} if state.phase.kind == RETREATS else {}

    def brush(self, state: State, brush: str, province: str) -> State:
        return BRUSHES[brush][1](state, province)

    def _step(self, state: State) -> Step:
        step = self.steps[state.phase.kind]
        return fog.FogStep(step) if state.chart.foggy else step

    def seen(self, state: State, viewer: str) -> State:
        """Return the state as a viewer knows it through any fog. A variant cuts its own `extra` here too."""
        return fog.as_seen(state, viewer, self.scores(state)) if fog.hides_anything(state, viewer) else state

    def seen_reports(
        self, before: State, after: State, reports: Sequence[Report], viewer: str
    ) -> tuple[Report, ...]:
        before, after = self.seen(before, viewer), self.seen(after, viewer)
        return (seen_report(before, after, reports),) if before.fog else tuple(reports)

    def seats(self, state: State) -> tuple[str, ...]:
        return () if state.winners else self._step(state).seats(state)

    def read(self, state: State, seat: str, lines: Sequence[str]) -> Checked[Orders]:
        if not state.chart.foggy:  # Reading is half the work of a phase.
            return self.steps[state.phase.kind].read(state, seat, lines)
        return self._step(state).read(self.seen(state, seat), seat, lines)

    def read_conditional(self, state: State, seat: str, text: str) -> Reading | None:
        return self._conditionals(state, seat).read(text) if seat in state.board.powers else None

    def carry_over(self, state: State, seat: str, conditionals: Sequence[str]) -> Sequence[str]:
        return self._conditionals(state, seat).due(conditionals)

    def _conditionals(self, state: State, seat: str) -> ConditionalOrders:
        winter_next = state.phase.season == self.year_end[0]
        return ConditionalOrders(self.steps, state, seat, winter_next)

    def due(self, state: State, viewer: str) -> tuple[Panel, ...]:
        state = self.seen(state, viewer)
        seats = [
            seat for seat in self.steps[state.phase.kind].seats(state) if not state.fog or seat == viewer
        ]
        lines = [line for seat in seats for line in self.steps[state.phase.kind].due(state, seat)]
        title = f"{self.steps[state.phase.kind].name.capitalize()} due"
        return (TextPanel(title, "\n".join(lines)),) if lines else ()

    def warnings(self, state: State, seat: str, drafts: Mapping[str, Orders]) -> tuple[Notice, ...]:
        known = self.seen(state, seat if drafts.keys() <= {seat} else MASTER)
        return tuple(self._step(state).warnings(known, seat, drafts))

    def choices(self, state: State, seat: str, draft: Orders) -> Choices:
        return self._step(state).choices(self.seen(state, seat), seat, draft)

    def resolve(self, state: State, orders: Mapping[str, Orders], chance: Chance) -> tuple[State, Events]:
        before, variant = state, state.board.setup.variant
        given = list(chain.from_iterable(orders.values()))
        state, events = self._step(state).resolve(state, given)
        calendar, (season, year, kind) = self.calendar, state.phase
        turn = calendar.index((season, kind))
        if (season, kind) == self.build_phase:
            state, closing = self.close_builds(state)
            events += closing
        # Phases in which nobody has anything to order are skipped.
        while True:
            if calendar[turn] == self.year_end:
                state, closing = self.close_year(state, chance)
                events += closing
            turn = (turn + 1) % len(calendar)
            season, kind = calendar[turn]
            if turn == 0:
                year += 1
            state = state.changed(phase=Phase(season, year, kind))
            if variant.homes_fixed == year - 1 and turn == 0:
                state = state.changed(homes=builds.homes_in(state.board, state.phase, state.owners, None))
            if kind == MOVEMENT or state.winners or self.seats(state):
                break
            if (season, kind) == self.build_phase and neutrals.rebuilt(state):
                break
        if before.immobile:
            state = state.changed(immobile=immobile.still_immobile(before, state))
        return state, events

    def close_builds(self, state: State) -> tuple[State, Events]:
        """Rebuild the neutral armies, on a map that has that rule."""
        if not (armies := neutrals.rebuilt(state)):
            return state, ()
        after = state.changed(units={**state.units, **armies})
        outcomes = [Outcome(Order(Verb.BUILD, army), Reason.REBUILT) for army in armies.values()]
        return after, (ResolvedPhase(after, lambda: outcomes),)

    def close_year(self, state: State, chance: Chance) -> tuple[State, Events]:
        """Give each occupied centre to its occupier, and check for a winner."""
        owners, land, board = dict(state.owners), dict(state.land), state.board
        centres, army_links, neutral = state.chart.centres, board.army_links, board.neutral
        for province, unit in state.units.items():
            if unit.power == neutral:  # It takes nothing from a player.
                if province in centres:
                    owners.setdefault(province, unit.power)
            elif province in centres:
                owners[province] = unit.power
            elif province in army_links:
                land[province] = unit.power
        after = state.changed(owners=owners, land=land)
        if winners := victory.winners(after):
            after = after.changed(winners=winners)
        return after, (CentreChanges(state, after),)

    def deal_kinds(self, state: State) -> Sequence[DealKind]:
        return tuple(DealKind) if state.phase.kind == MOVEMENT and not state.winners else ()

    def possible_deals(self, state: State, sender: str, receiver: str, kind: DealKind) -> Sequence[Deal]:
        return deals.possible_deals(
            self.seen(state, sender), list(self.scores(state)), sender, receiver, kind
        )

    def deal_terms(self, board: Board, deal: Deal) -> str:
        return deals.terms(board, deal)

    def deal_label(self, board: Board, deal: Deal) -> tuple[str, str]:
        return deals.label(board, deal)

    def breaches(
        self, before: State, after: State, orders: Mapping[str, Sequence[str]], agreed: Sequence[Deal]
    ) -> Iterable[Breach]:
        def sees(power: str, province: str) -> bool:
            fogs = (self.seen(state, power).fog for state in (before, after))
            return any(not each or province in each.visible for each in fogs)

        return deals.breaches(before, after, orders, agreed, sees)

    def reports(self, events: Events) -> tuple[Report, ...]:
        return tuple(event.report() for event in events)

    def scores(self, state: State) -> dict[str, int]:
        """Return the number of centres of each power that is still in the game."""
        retreating = {unit.power for unit in state.retreats}
        counts = state.centre_counts
        return {
            power: counts[power]
            for power, units in state.forces.items()
            if units or counts[power] or power in retreating
        }

    def panels(self, state: State, viewer: str, drafts: Mapping[str, Orders]) -> tuple[Panel, ...]:
        return (self.powers_table(state),)

    def powers_table(self, state: State) -> TablePanel:
        """Return the table of centres and units, with a row for each power that is still in the game."""
        powers, retreating = state.board.powers, Counter(unit.power for unit in state.retreats)
        rows = [
            (powers[power].name, str(centres), str(len(state.forces[power]) + retreating[power]))
            for power, centres in self.scores(state).items()
            if not state.fog or power == state.fog.viewer
        ]
        return TablePanel("Powers", ("Power", "Centres", "Units"), tuple(rows))

    def view(self, state: State, viewer: str, drafts: Mapping[str, Orders]) -> View:
        state = self.seen(state, viewer)
        scores = dict.fromkeys(state.fog.playing, 1) if state.fog else self.scores(state)
        phase, step = state.phase, self._step(state)
        # The public sees the bare map.
        hidden = state.board.provinces.keys() - state.fog.visible if state.fog and state.fog.viewer else ()
        orders = list(chain.from_iterable(drafts.values()))
        owners = {province: power for province, power in state.land.items() if power in scores}
        owners.update(state.owners)
        pieces = (*unit_pieces(state), *build_ghosts(state.chart, orders))
        setup, rules = state.board.setup, state.chart.special_rules
        when = f"{season_name(setup, phase.season)} {year_name(setup, phase.year)}"
        view = View(
            str(phase),
            f"{when}, {'game over' if state.winners else step.name}",
            self.seats(state),
            Scene(
                dict(sorted(owners.items())),
                pieces,
                tuple(step.marks(state, orders)),
                key=_KEY,
                fog=frozenset(hidden),
            ),
            (*self.panels(state, viewer, drafts), *([TextPanel("Special rules", rules)] if rules else [])),
            scores=scores,
            winners=state.winners,
            over=bool(state.winners),
        )
        if setup.variant.transform or state.immobile:
            return replace(view, scene=_with_variant_marks(view.scene, state, orders))
        return view


def _with_variant_marks(scene: Scene, state: State, orders: Sequence[Order]) -> Scene:
    """Add a badge to each immobile unit, and show what the units that are ordered to transform become."""
    key = dict(scene.key)
    if state.phase.kind == MOVEMENT:
        key[MarkKind.BUILD] = "Transform"
    scene = replace(scene, marks=(*immobile_marks(state), *scene.marks), key=key)
    return scene.with_ghosts(transform_ghosts(state.chart, orders))
