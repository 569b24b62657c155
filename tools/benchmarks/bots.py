"""How well and how fast the bots play. Matches have no deals.

Times are CPU time. `--games N` shortens the matches.
The seeds here are below 1,000; the bots' figures were tuned on others.
"""

import argparse
import os
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import cache, partial
from importlib.metadata import EntryPoint
from statistics import mean, stdev

from marchland.board import Board, Movement, Unit
from marchland.bots.builtin import QuickBot
from marchland.bots.playing import play
from marchland.bots.registry import BOTS, find_bot, installed_bots
from marchland.bots.sight import Phase
from marchland.bots.tactics.weights import Weights
from marchland.bundled import bundled_maps
from marchland.formats import native
from marchland.game import Chance
from marchland.game.registry import find_rules
from marchland.mapmodel.derive import derive
from tools.benchmarks.synthetic import patchwork

YEARS = 20


class Wary(QuickBot):
    """Digs in, as the strong bot does not expect."""

    _weights = Weights(guard=1.5, guard_in_spring=1.2, hold=1, threatened_pull=0.6)


class Rash(QuickBot):
    """Raids, and is hard to foresee."""

    _weights = Weights(guard=0.3, guard_in_spring=0.1, hold=0.1, bold_chance=1)


WARY, RASH = Wary(), Rash()
STRANGERS = {name: EntryPoint(name, f"tools.benchmarks.bots:{name.upper()}", "") for name in ("wary", "rash")}


@cache
def board_of(name: str) -> Board:
    return derive(native.read(bundled_maps()[name]))


def game(name: str, bot: str, field: str, seed: int) -> tuple[bool, int, float]:
    """Whether the bot won alone, its score and the others' mean. Its seat goes round with the seed."""
    BOTS.points.update(STRANGERS)
    board = board_of(name)
    powers = list(board.powers)
    seat = powers[seed % len(powers)]
    *_, last = play(board, seed, dict.fromkeys(powers, field) | {seat: bot}, YEARS, deals=False)
    own, total = last.after.scores.get(seat, 0), sum(last.after.scores.values())
    return last.after.winners == (seat,), own, (total - own) / (len(powers) - 1)


def match(pool: ProcessPoolExecutor, name: str, bot: str, field: str, games: int) -> None:
    won, own, others = zip(*pool.map(partial(game, name, bot, field), range(games)), strict=True)
    line = f"{name}: one {bot} among {field}, {games} games: wins alone {sum(won)} ({mean(won):.0%})"
    if max(own) > 1:
        error = stdev(own) / games**0.5
        line += f"; {mean(own):.1f} ± {error:.1f} centres to their {mean(others):.1f}"
        line += f", {mean(own) / mean(others):.1f} times as many"
    print(line, flush=True)


def self_play(games: int) -> None:
    board, started = board_of("standard"), time.process_time()
    ends = [list(play(board, seed, "quick", YEARS))[-1].after for seed in range(games)]
    spent = (time.process_time() - started) / games
    won, left = mean(end.over for end in ends), mean(len(end.scores) for end in ends)
    print(f"standard: {games} quick games: {spent * 1000:.0f} ms each; {won:.0%} won; {left:.1f} powers left")


def move_times(board: Board, years: int) -> Iterator[tuple[str, float]]:
    """Each level's time for each move of the largest seat in a quick bots' game, with no work shared."""
    name = board.setup.rules
    rules = find_rules(name)
    prepared, options = rules.prepare(board), {field.key: field.value for field in rules.options}
    state = rules.start(prepared, options, Chance(0))
    rounds = play(board, 0, "quick", years)
    for played in rounds:
        for seat in sorted(played.orders, key=lambda seat: -played.before.scores.get(seat, 0))[:1]:
            for level in installed_bots(name):
                started = time.process_time()
                Phase(rules, prepared, options, state).ask(find_bot(level, name), seat, 0)
                yield level, time.process_time() - started
        orders = {seat: rules.read(state, seat, lines).orders for seat, lines in played.orders.items()}
        state, _ = rules.resolve(state, orders, Chance(0, played.before.phase))


def timed(title: str, board: Board, years: int) -> None:
    times: dict[str, list[float]] = {}
    for level, spent in move_times(board, years):
        times.setdefault(level, []).append(spent * 1000)
    longest = ", ".join(f"{level} {max(ms):.0f} ms" for level, ms in times.items())
    print(f"{title}: longest move {longest}", flush=True)


def crowded(board: Board, sides: int) -> Board:
    """With a unit in every sea and most lands, and the powers so mixed up that every unit is in a fight."""
    powers, units = list(board.powers)[:sides], []
    for n, id in enumerate(board.provinces):
        places = [("A", at) for at in board.locations(id, Movement.ARMY)]
        places += [("F", at) for at in board.locations(id, Movement.FLEET)]
        if places and (n % 3 or board.convoys_in(id)):
            units.append(Unit(powers[n // 5 % len(powers)], *places[0]))
    return replace(board, setup=replace(board.setup, units=tuple(units)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=140)
    parser.add_argument("--workers", type=int, default=os.cpu_count())
    given = parser.parse_args()
    self_play(given.games)
    for name in bundled_maps():
        timed(name, board_of(name), YEARS)
    large = derive(patchwork(2000, points=8))
    for board in (large, crowded(large, 7), crowded(large, 2)):
        started = time.process_time()
        next(play(board, 0))
        first, sides = time.process_time() - started, len({unit.power for unit in board.setup.units})
        title = f"2,000 provinces, {len(board.setup.units):,} units of {sides} powers"
        print(f"{title}: tables and first phase {first:.2f} s")
        timed(title, board, 1 if board is not large else 3)
    with ProcessPoolExecutor(given.workers) as pool:
        match(pool, "standard", "quick", "random", given.games)
        match(pool, "standard", "strong", "quick", given.games)
        for field in STRANGERS:
            for bot in ("quick", "strong"):
                match(pool, "standard", bot, field, max(2, given.games * 3 // 10))
        for name in list(bundled_maps())[1:]:
            board = board_of(name)
            rounds = max(1, given.games // 70) * (1 if board.centres else 10)
            for bot in ("quick", "strong"):
                match(pool, name, bot, "random", rounds * len(board.powers))


if __name__ == "__main__":
    main()
