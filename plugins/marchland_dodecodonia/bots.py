"""Rulers that are bots. They know their own strength and the bombs on their map, and deal for their pacts."""

import re
from collections.abc import Mapping
from dataclasses import replace
from random import Random

from marchland.board import Board
from marchland.bots import Sight
from marchland.game import Deal, DealKind, DealStatus
from marchland.game.view import MarkKind, TextPanel, View
from marchland_dodecodonia.day import Day
from marchland_dodecodonia.deals import keeps
from marchland_dodecodonia.orders import Kind, Move
from marchland_dodecodonia.state import Country, Nation, State, countries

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
_PARTNERS = 3
"""How many nations a ruler asks for a pact, or to join a war."""
_BETRAYAL = 1.25
"""The strong bot breaks its word for a move that makes its chance this many times as good."""


class QuickRuler:
    title = "Quick"

    def orders(self, sight: Sight) -> list[str]:
        return [] if sight.kept else [str(self._move(sight, _as_seen(sight)))]

    def _move(self, sight: Sight, state: State) -> Move:
        """It breaks its word only to drop a bomb."""
        habit = _by_habit(state, sight.seat, sight.random)
        return habit if habit.kind is Kind.NUKE else _promised(sight) or _without_traitors(sight, habit)

    def offers(self, sight: Sight, kind: DealKind) -> list[Deal]:
        wish, seat = _promised(sight) or sight.once(_wish), sight.seat
        if wish.kind not in (Kind.PACT, Kind.WAR):
            return []
        against = wish.targets[0] if wish.kind is Kind.WAR else ""
        shunned = {seat, against, *_traitors(sight), *(deal.other(seat) for deal in _today(sight))}
        others = [id for id in sight.public.scores if id not in shunned]
        asked = sight.random.sample(others, min(len(others), _PARTNERS))
        return [Deal(kind, seat, id, against) for id in asked]

    def answer(self, sight: Sight, offer: Deal) -> str:
        if offer.sender in _traitors(sight):
            return "You broke your word to me."
        promised, wish = _promised(sight), sight.once(_wish)
        if keeps(promised or wish, offer, sight.seat) or (
            not offer.against and (promised or wish).kind is Kind.PACT
        ):
            return ""
        if offer.against and not promised and wish.kind is not Kind.NUKE:
            strength = _as_seen(sight).nations[sight.seat].strength or _USUAL
            if wish.kind is Kind.WAR or strength > _USUAL or offer.against in _traitors(sight):
                return ""
        # One reason for all cases, as a truer one would tell of its strength, its bomb or its other deals.
        return "I have other plans for today."


class StrongRuler(QuickRuler):
    """Plays the day against guessed strengths and likely moves, and takes what leaves it the best chance."""

    title = "Strong"

    def _move(self, sight: Sight, state: State) -> Move:
        seat, random = sight.seat, sight.random
        promised = _promised(sight)
        if random.random() < _quiet_days(state) / _PATIENCE or (promised and sight.advising):
            return promised or _by_habit(state, seat, random)
        others = [id for id in state.standing if id != seat]
        known = [state.announced] if state.announced in others else []
        targets = list(dict.fromkeys([*known, *random.sample(others, min(_TARGETS, len(others)))]))
        kinds = (Kind.WAR, Kind.NUKE) if state.nations[seat].bomb else (Kind.WAR,)
        moves = [Move(Kind.PACT, tuple(others)), Move()]
        moves += (Move(kind, (target,)) for kind in kinds for target in targets if target)
        moves += [promised] if promised and promised not in moves else []
        totals = dict.fromkeys(moves, 0.0)
        for _ in range(max(1, min(_MOST_WORLDS, _WORK // (len(moves) * len(state.nations) ** 2)))):
            world = _guessed(state, seat, random)
            replies = {id: _by_habit(world, id, random) for id in others}
            for deal in _today(sight):
                if deal.status is DealStatus.AGREED:
                    kept = Move(Kind.WAR, (deal.against,)) if deal.against else Move(Kind.PACT, (seat,))
                    replies[deal.other(seat)] = kept
            for move in moves:
                totals[move] += _prospects(Day(world, replies | {seat: move}), seat)
        if promised:
            totals[promised] *= _BETRAYAL
        random.shuffle(moves)
        return max(moves, key=lambda move: (totals[move], move == promised))


def _wish(sight: Sight) -> Move:
    """What it would do today, before any deal."""
    return _by_habit(_as_seen(sight), sight.seat, sight.random)


def _today(sight: Sight) -> list[Deal]:
    """Today's deals, and the ruler's own offers that still wait for an answer."""
    return [
        deal
        for deal in sight.deals
        if deal.status is DealStatus.AGREED
        or (deal.status is DealStatus.OFFERED and deal.sender == sight.seat)
    ]


def _promised(sight: Sight) -> Move | None:
    """The move that keeps today's deals. A pact also names those who have not answered."""
    deals = _today(sight)
    agreed = next((deal for deal in deals if deal.status is DealStatus.AGREED), None)
    if agreed and agreed.against:
        return Move(Kind.WAR, (agreed.against,))
    partners = {deal.other(sight.seat) for deal in deals if not deal.against}
    return Move(Kind.PACT, tuple(sorted(partners))) if agreed else None


def _traitors(sight: Sight) -> set[str]:
    return {id for deal in sight.deals for id in deal.broken_by} - {sight.seat}


def _without_traitors(sight: Sight, move: Move) -> Move:
    if move.kind is not Kind.PACT:
        return move
    partners = tuple(id for id in move.targets if id not in _traitors(sight))
    return Move(Kind.PACT, partners) if partners else Move()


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
