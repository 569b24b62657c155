"""Rulers that are bots. They know their own strength and the bombs on their map, and send no letters."""

import re
from collections.abc import Mapping
from dataclasses import replace
from random import Random

from marchland.board import Board
from marchland.bots import Sight
from marchland.game.view import MarkKind, TextPanel, View
from marchland_dodecodonia.continent import Country, countries
from marchland_dodecodonia.day import Day
from marchland_dodecodonia.orders import Kind, Move
from marchland_dodecodonia.state import Nation, State

_STRENGTH = re.compile(r"^Your strength is ([0-9]+):", re.MULTILINE)
_USUAL = 58
"""About the middle of the strengths that are dealt."""
_WORK = 24_000
"""The strong bot plays this many nations' days, whatever their number."""
_TARGETS = 4
"""How many nations it weighs attacking, besides the known nuclear power."""


class QuickRuler:
    title = "Quick"

    def orders(self, sight: Sight) -> list[str]:
        return [] if sight.kept else [str(self._move(sight, _as_seen(sight)))]

    def _move(self, sight: Sight, state: State) -> Move:
        return _by_habit(state, sight.seat, sight.random)


class StrongRuler(QuickRuler):
    """Plays the day against guessed strengths and likely moves, and takes what leaves it the best chance."""

    title = "Strong"

    def _move(self, sight: Sight, state: State) -> Move:
        seat, random = sight.seat, sight.random
        # Waiting is safest for each, so after days on which nobody fell a ruler loses patience.
        quiet = state.day - 1 - (len(sight.board.powers) - len(state.standing))
        if random.random() < quiet / 3:
            return _by_habit(state, seat, random)
        others = [id for id in state.standing if id != seat]
        known = [state.announced] if state.announced in others else []
        targets = list(dict.fromkeys([*known, *random.sample(others, min(_TARGETS, len(others)))]))
        kinds = (Kind.WAR, Kind.NUKE) if state.nations[seat].bomb else (Kind.WAR,)
        moves = [Move(Kind.PACT, tuple(others)), Move()]
        moves += (Move(kind, (target,)) for kind in kinds for target in targets if target)
        totals = dict.fromkeys(moves, 0.0)
        for _ in range(max(1, min(100, _WORK // (len(moves) * len(state.nations) ** 2)))):
            world = _guessed(state, seat, random)
            replies = {id: _by_habit(world, id, random) for id in others}
            for move in moves:
                totals[move] += _prospects(Day(world, replies | {seat: move}), seat)
        return max(moves, key=lambda move: totals[move] + random.random() / 1000)


def _as_seen(sight: Sight) -> State:
    """The game as the ruler's view tells it."""
    view, seat = sight.view, sight.seat
    briefing = next(panel for panel in view.panels if isinstance(panel, TextPanel))
    told = _STRENGTH.search(briefing.text)
    armed = {mark.power for mark in view.scene.marks if mark.kind is MarkKind.BADGE}
    known = (mark.power for mark in sight.public.scene.marks if mark.kind is MarkKind.BADGE)
    nations = {
        id: Nation(int(told[1]) if told and id == seat else None, bomb=id in armed) for id in view.scores
    }
    return State(sight.board, sight.shared(_countries), nations, int(view.phase[1:]), next(known, None))


def _countries(board: Board, view: View) -> Mapping[str, Country]:
    return countries(board)


def _by_habit(state: State, seat: str, random: Random) -> Move:
    """A strong nation makes war and a weak one seeks pacts, the more so the more nations are left.

    A bomb is kept for the last rival, unless others might gang up on its owner first.
    """
    nation, others = state.nations[seat], [id for id in state.standing if id != seat]
    feared = state.announced if state.announced in others else None
    target = feared if feared and random.random() < 0.4 else random.choice(others)
    if nation.bomb and random.random() < max(1 / len(others) ** 2, 0.25 * (seat == state.announced)):
        return Move(Kind.NUKE, (feared or target,))
    strength = (nation.strength or _USUAL) / _USUAL
    if len(others) == 1 or random.random() < max(0.05, (strength - 0.7) / 2):
        return Move(Kind.WAR, (target,))
    return Move(Kind.PACT, tuple(others)) if random.random() < strength else Move()


def _guessed(state: State, seat: str, random: Random) -> State:
    """With a strength for every nation, and perhaps a secret bomb."""
    nations = {
        id: Nation(
            nation.army or round(random.triangular(20, 105, 50)),
            bomb=nation.bomb or (id != seat and random.random() < 0.12),
        )
        for id, nation in state.nations.items()
    }
    return replace(state, nations=nations)


def _prospects(day: Day, seat: str) -> float:
    """A rough chance of winning after the day: a share by strength, in which a bomb counts for much."""

    def weight(id: str) -> float:
        nation = day.state.nations[id]
        return nation.strength**3 + (nation.bomb and id not in day.bombs) * 2 * (1.5 * _USUAL) ** 3

    left = [id for id in day.moves if id not in day.fallen]
    return weight(seat) / sum(map(weight, left)) if seat in left else 0.0


QUICK = QuickRuler()
STRONG = StrongRuler()
