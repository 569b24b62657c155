"""The lab's speed, and whether it can be believed. Name parts to run only those."""

import json
import os
import subprocess
import sys
import time
from random import Random

from marchland import lab
from marchland.board import Board
from marchland.bots import playing
from marchland.bundled import map_path
from marchland.formats import native
from marchland.lab import statistics
from marchland.lab.imbalance import imbalance_of
from marchland.lab.playout import game_seed
from marchland.mapmodel.derive import derive
from tools.benchmarks.synthetic import patchwork
from tools.benchmarks.wheel import favouring, wheel

_GAMES = 1000
_PEOPLE = 0.14, 0.14, 0.15, 0.14, 0.07, 0.22, 0.14


def _bundled(name: str) -> Board:
    return derive(native.read(map_path(name)))


def surveys() -> None:
    boards = {name: _bundled(name) for name in ("standard", "ww2-1931")}
    for name, board in (boards | {"2,000 provinces": derive(patchwork(2000, points=8))}).items():
        began = time.process_time()
        lab.survey(board)
        print(f"survey of {name}: {(time.process_time() - began) * 1000:.0f} ms")


def speed() -> None:
    command = [sys.executable, "-m", "marchland", "lab", "standard", "--games", str(_GAMES), "--json"]
    began, spent = time.perf_counter(), sum(os.times()[2:4])
    figures = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    print(
        f"{_GAMES:,} standard games of {figures['length']['mean']:.1f} years on {lab.cores()} cores, "
        f"the whole command: {time.perf_counter() - began:.1f} s by the clock, "
        f"{sum(os.times()[2:4]) - spent:.0f} s of processor time"
    )


def people() -> None:
    """The shares of the sole wins, beside Pete Clark's tally of postal games in Diplomacy World 60."""
    for deals in (True, False):
        results = lab.run_trial(lab.TrialSettings(_bundled("standard"), _GAMES, deals=deals))
        wins = [own.wins for own in results.powers.values()]
        shares = [count / sum(wins) for count in wins]
        distance = sum(abs(share - theirs) for share, theirs in zip(shares, _PEOPLE, strict=True)) / 2
        print(
            f"{'with' if deals else 'without'} deals: {sum(wins)} sole wins,",
            *(f"{share:.0%}" for share in shares),
            f"distance from people {distance:.2f}, {imbalance_of(results.games, True)}",
        )


def overhead() -> None:
    plan = lab.TrialSettings(_bundled("standard"), games=10)
    bare, observed = [], []
    for _ in range(4):
        began = time.process_time()
        for number in range(1, plan.games + 1):
            for _ in playing.play(plan.board, game_seed(plan, number)):
                pass
        bare.append((middle := time.process_time()) - began)
        lab.run_trial(plan, workers=0)
        observed.append(time.process_time() - middle)
    print(
        f"a standard game: {min(bare) / plan.games * 1000:.0f} ms; "
        f"observing and adding up: {min(observed) / min(bare) - 1:.0%} more"
    )


def fairness() -> None:
    def show(title: str, board: Board, seed: int, games: int = _GAMES) -> lab.TrialResults:
        results = lab.run_trial(lab.TrialSettings(board, games, seed))
        wins = [own.wins for own in results.powers.values()]
        centres = [round(own.centres.value, 2) for own in results.powers.values()]
        print(f"{title}: wins {wins}, centres {centres}.", *results.verdict[1:])
        return results

    fair = show("a wheel of five like powers", wheel(), 1)
    shuffled = show("the same with shuffled ids", wheel(shuffle=1), 2)
    print("  against the first:", *lab.compare(fair, shuffled).verdict)
    show("the same again, with three times the games", wheel(shuffle=1), 11, 3 * _GAMES)
    planted = show("Power 2 has one more home centre", favouring(wheel(), 2), 3)
    print("  against the first:", *lab.compare(fair, planted).verdict)


def alarms() -> None:
    """Made-up games of seven like powers, in which a win is rare: the hardest case for the tests."""
    random, trials = Random(1), 1000

    def games(count: int) -> list[list[int]]:
        victors = (random.randrange(28) for _ in range(count))
        return [[power == victor for power in range(7)] for victor in victors]

    def alarm(p_values: list[float]) -> bool:
        return min(statistics.holm(dict(enumerate(p_values))).values()) < statistics.SIGNIFICANCE

    for count in (20, 200):
        favourites = differences = held = 0
        for _ in range(trials):
            one, other = games(count), games(count)
            favourites += alarm([chance for _, chance in statistics.fair_share_test(one)])
            differences += alarm(
                list(map(statistics.difference_test, zip(*one, strict=True), zip(*other, strict=True)))
            )
            _, low, high = statistics.share_interval(sum(game[0] for game in one), count)
            held += low <= 1 / 28 <= high
        print(
            f"{trials:,} fair trials of {count} games: a favourite in {favourites / trials:.1%}, "
            f"a difference in {differences / trials:.1%}, the truth in the interval in {held / trials:.1%}"
        )


def world() -> None:
    results = lab.run_trial(lab.TrialSettings(_bundled("ww2-1931"), _GAMES, years=6))
    print(f"ww2-1931, {_GAMES:,} games to the end of {results.steps[-1]}:")
    for power, own in results.powers.items():
        out = own.out_by_year[-1]
        print(f"  {power}: out in {out.value:.1%} (at most {out.high:.1%}), {own.centres.value:.1f} centres")


def main() -> None:
    parts = {part.__name__: part for part in (surveys, overhead, speed, people, fairness, alarms, world)}
    for name in sys.argv[1:] or parts:
        parts[name]()


if __name__ == "__main__":
    main()
