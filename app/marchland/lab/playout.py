"""One game of a trial: playing it and counting what happens, or replaying it as a game that can be saved."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass

from marchland.board import province_of
from marchland.bots import playing
from marchland.errors import MarchlandError
from marchland.game import Fate, Options, View
from marchland.game.registry import find_rules
from marchland.game.session import Session
from marchland.game.view import MarkKind
from marchland.lab.results import Game, TrialSettings
from marchland.standard import Standard

_Attack = tuple[str, str]
"""A power, and the province that it moves or attacks into."""


@dataclass(frozen=True, slots=True)
class Playout:
    """What was counted in one game."""

    game: Game
    scores: tuple[tuple[int, ...], ...]
    """Each power's score, at the start and after each year."""
    years: tuple[int, ...]
    fights: Mapping[str, int]
    attacks: Mapping[tuple[str, str], int]
    occupied: Mapping[str, int]
    """For each location, how many of the movement `phases` began with a unit there."""
    phases: int


def rules_of(plan: TrialSettings) -> str:
    return (plan.rules or plan.board.setup.rules).lower()


def game_seed(plan: TrialSettings, number: int) -> int:
    """Trials with neighbouring seeds have no game in common."""
    return int.from_bytes(hashlib.sha256(f"{plan.seed} {number}".encode()).digest()[:6])


def replay(plan: TrialSettings, number: int, new_game: Callable[[str, int, Options], Session]) -> Session:
    """One of a trial's games, with its whole record. `new_game` takes the rules, a seed and options.

    A game that ran out of time ends in a draw, which `Session.resume` takes back.
    """
    if not 1 <= number <= plan.games:
        raise MarchlandError(f"there is no game {number}: they are numbered from 1 to {plan.games}")
    session = new_game(rules_of(plan), game_seed(plan, number), plan.options)
    session.allow_deals(plan.deals)
    playing.replay(session, _rounds(plan, number))
    if not session.over and len(session.view().scores) > 1:
        session.draw()
    return session


def play_out(plan: TrialSettings, powers: tuple[str, ...], number: int) -> Playout:
    """Play a game. `powers` are those of the board as the rules use it."""
    has_moves = isinstance(find_rules(rules_of(plan)), Standard)
    centres = frozenset(plan.board.centres)
    fights, attacks, occupied, phases = Counter[str](), Counter[tuple[str, str]](), Counter[str](), 0
    by_year: dict[int, Mapping[str, int]] = {}
    start, end = None, None
    for played in _rounds(plan, number):
        view, end = played.before, played.after
        if start is None:
            start = view
            if has_moves and played.year < plan.board.setup.first_year:
                continue  # The builds that open a map without units are no year of their own.
        by_year[played.year] = end.scores
        if has_moves and not view.phase.endswith("M"):
            continue
        phases += 1
        occupied.update([piece.at for piece in view.scene.pieces])
        _count_fights(
            _ordered_moves(played) if has_moves else _drawn_moves(played),
            view,
            centres,
            plan.board.neutral,
            fights,
            attacks,
        )
    if start is None or end is None:
        raise MarchlandError("the game is over before it begins")
    scores = [start.scores, *by_year.values()]
    return Playout(
        _summary(number, powers, scores, end),
        tuple(tuple(standing.get(power, 0) for power in powers) for standing in scores),
        tuple(by_year),
        dict(fights),
        dict(attacks),
        dict(occupied),
        phases,
    )


def _rounds(plan: TrialSettings, number: int) -> Iterator[playing.Round]:
    seed = game_seed(plan, number)
    for played in playing.play(plan.board, seed, plan.bot, plan.years, plan.rules, plan.options, plan.deals):
        yield played
        if not played.after.scores:
            return


def _ordered_moves(played: playing.Round) -> Iterator[_Attack]:
    """Read from the canonical orders, because making reports would take longer than the game."""
    for power, orders in played.orders.items():
        for order in orders:
            if " - " in order and (words := order.split(" ", 4))[2] == "-":
                yield power, words[3].partition("/")[0]


def _drawn_moves(played: playing.Round) -> set[_Attack]:
    return {
        (mark.power, province_of(mark.path[-1]))
        for report in played.reports()
        for mark in report.marks
        if mark.power and mark.kind in (MarkKind.MOVE, MarkKind.BLAST)
    }


def _count_fights(
    moves: Iterable[_Attack],
    view: View,
    centres: frozenset[str],
    neutral: str | None,
    fights: Counter[str],
    attacks: Counter[tuple[str, str]],
) -> None:
    """In a game without units, a power is wherever its land is."""
    owners = view.scene.owners
    present = {piece.at.partition("/")[0]: piece.power for piece in view.scene.pieces} or owners
    first: dict[str, str] = {}
    fought = set()
    for power, province in moves:
        holder = present.get(province)
        if first.setdefault(province, holder or power) != power:
            fought.add(province)
        victim = holder or (owners.get(province) if province in centres else None)
        if victim and victim not in (power, neutral):
            attacks[power, victim] += 1
    fights.update(fought)


def _summary(number: int, powers: tuple[str, ...], scores: list[Mapping[str, int]], end: View) -> Game:
    """When time runs out, all who are left draw."""
    sharing = tuple(power for power in powers if power in (end.winners if end.over else end.scores))
    fates = {power: Fate.SURVIVED if power in end.scores else Fate.ELIMINATED for power in powers}
    fates |= dict.fromkeys(sharing, Fate.WON if end.over and len(sharing) == 1 else Fate.DREW)
    eliminated = {
        power: max((step + 1 for step, standing in enumerate(scores[:-1]) if power in standing), default=0)
        for power in powers
        if fates[power] is Fate.ELIMINATED
    }
    centres = {power: end.scores.get(power, 0) for power in powers}
    return Game(number, len(scores) - 1, sharing, fates, centres, eliminated)
