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
_DEALT = 20, 105, 50
"""The least, the greatest and the commonest of them."""
_TOO_WEAK = 0.7
"""The share of the usual strength below which a nation has next to no wish for war."""
_LEAST_ZEAL = 0.05
"""Even the weakest make war at last, so that every game ends."""
_FEAR = 0.4
"""The chance that a war is on the known nuclear power, which is how attackers meet without letters."""
_SECRET_BOMB = 0.12
"""The chance that a rival hides a bomb: two of twelve are dealt one, and some have been dropped."""
_BOMB = 2 * (1.5 * _USUAL) ** 3
"""A bomb's weight: that of two strong nations, as it wins the last duel whatever the strengths."""
_PATIENCE = 3
"""After this many quiet days the strong bot goes by habit: waiting is safest for each, but ends nothing."""
_MOST_WORLDS = 100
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
        if random.random() < _quiet_days(state) / _PATIENCE:
            return _by_habit(state, seat, random)
        others = [id for id in state.standing if id != seat]
        known = [state.announced] if state.announced in others else []
        targets = list(dict.fromkeys([*known, *random.sample(others, min(_TARGETS, len(others)))]))
        kinds = (Kind.WAR, Kind.NUKE) if state.nations[seat].bomb else (Kind.WAR,)
        moves = [Move(Kind.PACT, tuple(others)), Move()]
        moves += (Move(kind, (target,)) for kind in kinds for target in targets if target)
        totals = dict.fromkeys(moves, 0.0)
        for _ in range(max(1, min(_MOST_WORLDS, _WORK // (len(moves) * len(state.nations) ** 2)))):
            world = _guessed(state, seat, random)
            replies = {id: _by_habit(world, id, random) for id in others}
            for move in moves:
                totals[move] += _prospects(Day(world, replies | {seat: move}), seat)
        random.shuffle(moves)
        return max(moves, key=totals.__getitem__)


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
    """A strong nation makes war once few are left to defend its target, or when nobody has been falling.

    Otherwise it seeks pacts. A weak one rather stays out, as the weakest of a pact falls on a day of peace.
    A bomb is kept for the last rivals.
    """
    nation, others = state.nations[seat], [id for id in state.standing if id != seat]
    feared = state.announced if state.announced in others else None
    if nation.bomb and random.random() < 1 / len(others) ** 2:
        return Move(Kind.NUKE, (feared or random.choice(others),))
    strength = (nation.strength or _USUAL) / _USUAL
    zeal = max(_LEAST_ZEAL, strength - _TOO_WEAK) * (1 + _quiet_days(state)) / len(others)
    if len(others) == 1 or random.random() < zeal:
        target = feared if feared and random.random() < _FEAR else random.choice(others)
        return Move(Kind.WAR, (target,))
    return Move(Kind.PACT, tuple(others)) if random.random() < strength else Move()


def _quiet_days(state: State) -> int:
    """About how many days have passed on which nobody fell."""
    return max(0, state.day - 1 - (len(state.board.powers) - len(state.standing)))


def _guessed(state: State, seat: str, random: Random) -> State:
    """With a strength for every nation, and perhaps a secret bomb."""
    nations = {
        id: Nation(
            nation.army or round(random.triangular(*_DEALT)),
            bomb=nation.bomb or (id != seat and random.random() < _SECRET_BOMB),
        )
        for id, nation in state.nations.items()
    }
    return replace(state, nations=nations)


def _prospects(day: Day, seat: str) -> float:
    """A rough chance of winning after the day: a share by strength, in which a bomb counts for much."""

    def weight(id: str) -> float:
        nation = day.state.nations[id]
        return nation.strength**3 + (nation.bomb and id not in day.bombs) * _BOMB

    left = [id for id in day.moves if id not in day.fallen]
    return weight(seat) / sum(map(weight, left)) if seat in left else 0.0


QUICK = QuickRuler()
STRONG = StrongRuler()
