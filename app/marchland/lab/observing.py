"""One game of a plan: playing it, noting what happens, and playing it again for the board."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass

from marchland import bots
from marchland.board import province_of
from marchland.errors import MarchlandError
from marchland.game import Fate, Options, Session, View, find_rules
from marchland.game.view import MarkKind
from marchland.lab.figures import Game, Plan
from marchland.standard import Standard

_Thrust = tuple[str, str]
"""A power, and the province that it strikes at."""


@dataclass(frozen=True, slots=True)
class Notes:
    game: Game
    scores: tuple[tuple[int, ...], ...]
    """Each power's, at the start and after each year."""
    years: tuple[int, ...]
    fights: Mapping[str, int]
    attacks: Mapping[tuple[str, str], int]
    stays: Mapping[str, int]
    """For each location, in how many of the `looks` a unit stood there."""
    looks: int


def rules_of(plan: Plan) -> str:
    return (plan.rules or plan.board.setup.rules).lower()


def game_seed(plan: Plan, number: int) -> int:
    """Trials with neighbouring seeds have no game in common."""
    return int.from_bytes(hashlib.sha256(f"{plan.seed} {number}".encode()).digest()[:6])


def replay(plan: Plan, number: int, new_game: Callable[[str, int, Options], Session]) -> Session:
    """One of a plan's games with its whole record. `new_game` starts one from rules, a seed and options.

    A game that ran out of time ends in a draw, which `Session.resume` takes back.
    """
    if not 1 <= number <= plan.games:
        raise MarchlandError(f"there is no game {number}: they are numbered from 1 to {plan.games}")
    session = new_game(rules_of(plan), game_seed(plan, number), plan.options)
    bots.replay(session, _rounds(plan, number))
    if not session.over and len(session.view().scores) > 1:
        session.draw()
    return session


def observe(plan: Plan, powers: tuple[str, ...], number: int) -> Notes:
    """Play a game. `powers` are those of the board as the rules use it."""
    has_moves = isinstance(find_rules(rules_of(plan)), Standard)
    centres = frozenset(plan.board.centres)
    fights, attacks, stays, looks = Counter[str](), Counter[tuple[str, str]](), Counter[str](), 0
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
        looks += 1
        stays.update([piece.at for piece in view.scene.pieces])
        _note_clashes(_ordered(played) if has_moves else _drawn(played), view, centres, fights, attacks)
    if start is None or end is None:
        raise MarchlandError("the game is over before it begins")
    scores = [start.scores, *by_year.values()]
    return Notes(
        _summary(number, powers, scores, end),
        tuple(tuple(standing.get(power, 0) for power in powers) for standing in scores),
        tuple(by_year),
        dict(fights),
        dict(attacks),
        dict(stays),
        looks,
    )


def _rounds(plan: Plan, number: int) -> Iterator[bots.Round]:
    seed = game_seed(plan, number)
    for played in bots.play(plan.board, seed, plan.bot, plan.years, plan.rules, plan.options):
        yield played
        if not played.after.scores:
            return


def _ordered(played: bots.Round) -> Iterator[_Thrust]:
    """Read off the canonical orders, as the reports would cost more than the game."""
    for power, orders in played.orders.items():
        for order in orders:
            if " - " in order and (words := order.split(" ", 4))[2] == "-":
                yield power, words[3].partition("/")[0]


def _drawn(played: bots.Round) -> set[_Thrust]:
    return {
        (mark.power, province_of(mark.path[-1]))
        for report in played.reports()
        for mark in report.marks
        if mark.power and mark.kind in (MarkKind.MOVE, MarkKind.BLAST)
    }


def _note_clashes(
    thrusts: Iterable[_Thrust],
    view: View,
    centres: frozenset[str],
    fights: Counter[str],
    attacks: Counter[tuple[str, str]],
) -> None:
    """In a game without units, a power is wherever its land is."""
    owners = view.scene.owners
    present = {piece.at.partition("/")[0]: piece.power for piece in view.scene.pieces} or owners
    first: dict[str, str] = {}
    fought = set()
    for power, province in thrusts:
        holder = present.get(province)
        if first.setdefault(province, holder or power) != power:
            fought.add(province)
        victim = holder or (owners.get(province) if province in centres else None)
        if victim and victim != power:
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
