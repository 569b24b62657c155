"""Fog of war: what a power sees of the position, and how it gives orders about what it cannot see."""

import dataclasses
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import Enum
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from marchland.board import BuildSites, Movement, Unit, province_of
from marchland.game import MASTER, Checked, Choice, Choices, Notice, Report
from marchland.game.view import Mark, MarkKind
from marchland.standard.orders import Order, Orders
from marchland.standard.phases.step import Event, Events, Step
from marchland.standard.state import MOVEMENT, Fog, State


def visible_provinces(state: State, power: str) -> frozenset[str]:
    """Return a power's units' provinces and its centres, their neighbours, and the other land it holds."""
    chart = state.chart
    units = (*state.units.values(), *(each.unit for each in state.dislodged.values()))
    posts = {chart.province[unit.at] for unit in units if unit.power == power}
    posts.update(centre for centre, owner in state.owners.items() if owner == power)
    held = (province for province, holder in state.land.items() if holder == power)
    return frozenset(posts).union(held, *(chart.adjacent[province] for province in posts))


def hides_anything(state: State, viewer: str) -> bool:
    """Whether a viewer knows less than this state holds. The fog lifts when the game is won."""
    known = state.fog is not None and state.fog.viewer == viewer
    return state.board.setup.variant.fog and viewer != MASTER and not state.winners and not known


def as_seen(state: State, viewer: str, playing: Iterable[str]) -> State:
    """Return the state without what the viewer cannot see. `playing` are the powers still in the game."""
    visible = visible_provinces(state, viewer) if viewer in state.board.powers else frozenset()
    if state.fog:
        visible, playing = visible & state.fog.visible, state.fog.playing
    return state.changed(
        units={at: unit for at, unit in state.units.items() if at in visible},
        owners={at: owner for at, owner in state.owners.items() if at in visible},
        land={at: holder for at, holder in state.land.items() if at in visible},
        dislodged={at: each for at, each in state.dislodged.items() if at in visible},
        standoffs=state.standoffs & visible,
        immobile=state.immobile & visible,
        homes=state.homes and _known_homes(state, state.homes, viewer),
        fog=Fog(viewer, visible, tuple(playing)),
    )


def _known_homes(state: State, homes: Mapping[str, str], viewer: str) -> dict[str, str]:
    """Return the homes fixed in play that decide where a viewer may build."""
    any_home = state.board.setup.builds is BuildSites.ANY_HOME
    return {
        centre: viewer
        for centre, power in homes.items()
        if power == viewer or (any_home and state.owners.get(centre) == viewer)
    }


class FogStep(Step):
    """Another step, in which orders are read from a seat's own sight and adjudicated on the whole board."""

    def __init__(self, step: Step) -> None:
        self._step, self.name = step, step.name

    def seats(self, state: State) -> tuple[str, ...]:
        """Every power is asked for orders, since to ask only some would tell who must retreat or build."""
        return state.fog.playing if state.fog else self._step.seats(state)

    def judge(self, state: State, order: Order) -> Enum | None:
        return self._step.judge(_with_unseen_fleets(state), order)

    def read(self, state: State, seat: str, lines: Sequence[str]) -> Checked[Orders]:
        return self._step.read(_with_unseen_fleets(state), seat, lines)

    def warnings(self, state: State, seat: str, drafts: Mapping[str, Orders]) -> Iterator[Notice]:
        known = {power: tuple(self._on_board(state, orders)) for power, orders in drafts.items()}
        return self._step.warnings(_with_named_units(state, known.get(seat, ())), seat, known)

    def choices(self, state: State, seat: str, draft: Orders) -> Choices:
        """Any unseen province may hold an army or a fleet, so the clicks for both are offered."""
        if not state.fog or state.phase.kind != MOVEMENT:
            return self._step.choices(state, seat, draft)
        guesses = (_filled(state, moves, coast) for moves, coast in _GUESSES)
        return _merged([self._step.choices(guess, seat, draft) for guess in guesses], state)

    def marks(self, state: State, orders: Sequence[Order]) -> Iterator[Mark]:
        orders, fog = self._on_board(state, orders), state.fog
        for mark in self._step.marks(_with_named_units(state, orders), orders):
            if not (fog and mark.kind is MarkKind.OPEN_RETREAT and mark.power != fog.viewer):
                yield mark

    def resolve(self, state: State, orders: Sequence[Order]) -> tuple[State, Events]:
        judged = self._on_board(state, orders, judge_anyway=True)
        after, events = self._step.resolve(state, judged)
        given = {new.unit.at: old for old, new in zip(orders, judged, strict=True) if old.other != new.other}
        return after, tuple(_AsGiven(event, given) for event in events)

    def _on_board(self, state: State, orders: Sequence[Order], judge_anyway: bool = False) -> Sequence[Order]:
        """Return orders that were read in the fog as they would have been read without it."""
        if state.phase.kind != MOVEMENT or (state.fog and not judge_anyway):
            return orders
        whole, judged = state.changed(fog=None), []
        for order in orders:
            if order.other and (there := state.units.get(province_of(order.other.at))):
                order = replace(order, other=there)
            judged.append(order if order.flaw else order.with_flaw(self._step.judge(whole, order)))
        return judged


class _AsGiven(NamedTuple):
    """An event whose report words each order as it was given. The true kind of an unseen unit is a secret."""

    event: Event
    given: Mapping[str, Order]
    """By the location of its unit."""

    def report(self) -> Report:
        report = self.event.report()
        results = (
            dataclasses.replace(each, order=str(self.given[each.at])) if each.at in self.given else each
            for each in report.results
        )
        return dataclasses.replace(report, results=tuple(results), marks=tuple(map(self._mark, report.marks)))

    def _mark(self, mark: Mark) -> Mark:
        order = self.given.get(mark.path[0])
        if not (order and order.other and mark.kind in (MarkKind.SUPPORT, MarkKind.CONVOY)):
            return mark
        return dataclasses.replace(mark, path=(mark.path[0], order.other.at, *mark.path[2:]))


_GUESSES = ((Movement.ARMY, 0), (Movement.FLEET, 0), (Movement.FLEET, -1))
"""How the unseen provinces are filled to find what may be clicked: the kind of unit, and its coast."""


def _filled(state: State, moves: Movement, coast: int) -> State:
    """Return the state with a unit of no power in each unseen province that can hold one of that kind."""
    assert state.fog
    board, units = state.board, dict(_with_unseen_fleets(state).units)
    kind = next((letter for letter, each in board.kinds.items() if each.moves is moves), None)
    for province in board.provinces.keys() - state.fog.visible - units.keys():
        if kind and (places := board.locations(province, moves)):
            units[province] = Unit("", kind, places[coast])
    return state.changed(units=units)


def _with_unseen_fleets(state: State) -> State:
    """Return the state with a fleet of no power in each unseen sea, as one might be there to convoy."""
    chart = state.chart
    if not (state.fog and state.phase.kind == MOVEMENT and chart.fleet_kinds):
        return state
    kind, seas = min(chart.fleet_kinds), chart.convoy_seas - state.fog.visible - state.board.army_links.keys()
    return state.changed(units={sea: Unit("", kind, sea) for sea in sorted(seas)} | dict(state.units))


def _with_named_units(state: State, orders: Iterable[Order]) -> State:
    """Return the state with the unseen units that legal orders name, and the unseen fleets."""
    if not state.fog:
        return state
    named = {province_of(order.other.at): order.other for order in orders if order.other and not order.flaw}
    return state.changed(units=named | dict(_with_unseen_fleets(state).units))


def _merged(steps: Sequence[Choices], state: State) -> Choices:
    """Return one step with the options of all. Those for the same click lead on to one step too."""
    alike: dict[tuple[str, str], list[Choice]] = {}
    for step in steps:
        for choice in step.options:
            click = (
                (choice.at or choice.label, "")
                if choice.order
                else (province_of(choice.at or ""), choice.key)
            )
            alike.setdefault(click, []).append(choice)
    options = []
    for first, *others in alike.values():
        if first.then:
            first = replace(first, then=partial(_next_step, [first, *others], state))
            if first.at and state.fog and (province := province_of(first.at)) not in state.fog.visible:
                first = replace(first, label=f"Any unit in {state.chart.name(province)}")
        options.append(first)
    return replace(steps[0], options=tuple(options))


def _next_step(choices: Sequence[Choice], state: State) -> Choices:
    return _merged([choice.then() for choice in choices if choice.then], state)
