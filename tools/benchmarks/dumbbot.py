"""The strong bot against six DumbBots, with no deals, to the end of 1920. Its seat goes round with the seed.

DumbBot is David Norman's, as ported in github.com/diplomacy/research. Give the path of a checkout. Its code
is run from there, and needs the `diplomacy` package. Times are CPU time.
"""

import argparse
import importlib.util
import os
import random
import sys
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from importlib.metadata import EntryPoint
from pathlib import Path
from types import ModuleType, SimpleNamespace

from marchland.board import Board
from marchland.bots import STRONG, Sight
from marchland.bots.playing import play
from marchland.bots.registry import BOTS
from marchland.game import View
from tools.benchmarks.bots import YEARS, board_of

_RULESET = "diplomacy_research/players/rulesets/dumbbot_ruleset.py"


@cache
def _ruleset(checkout: Path) -> ModuleType:
    """The one file. What it imports would bring in TensorFlow, for a function that is not needed here."""
    unneeded = SimpleNamespace(build_game_from_state_proto=None)
    sys.modules["diplomacy_research.models.state_space"] = unneeded  # type: ignore[assignment]
    spec = importlib.util.spec_from_file_location("dumbbot_ruleset", checkout / _RULESET)
    assert spec and spec.loader
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    return module


def _their_game(board: Board, view: View) -> object:
    from diplomacy import Game

    game = Game()
    game.set_current_phase(view.phase)
    for name, power in game.powers.items():
        own = [piece for piece in view.scene.pieces if piece.power == name]
        power.units = [f"{piece.kind} {piece.at}" for piece in own if not piece.dislodged]
        power.retreats = {f"{piece.kind} {piece.at}": [] for piece in own if piece.dislodged}
        power.centers = [id for id in board.centres if view.scene.owners.get(id) == name]
    game.clear_cache()
    return game


class DumbBot:
    title = "DumbBot"
    checkout = Path()

    def orders(self, sight: Sight) -> list[str]:
        ruleset, game = _ruleset(self.checkout), sight.shared(_their_game)
        retreats = game.get_power(sight.seat).retreats
        for unit in sight.choices().options if retreats else ():
            name = next(name for name in retreats if name[2:] == unit.at)
            retreats[name] = [way.at for way in unit.then().options if way.at]
        random.seed(sight.random.random())
        return ruleset.decode_orders(game, sight.seat, *ruleset.get_board_factors(game, sight.seat))


class Timed:
    title = "Strong"
    longest = 0.0

    def orders(self, sight: Sight) -> list[str]:
        began = time.process_time()
        orders = STRONG.orders(sight)
        self.longest = max(self.longest, time.process_time() - began)
        return orders


DUMB, TIMED = DumbBot(), Timed()


def game(checkout: Path, seed: int) -> tuple[str, bool, int, int, bool, float]:
    """The seat, whether it won alone, its centres, the last year, whether it lost a home centre in the
    first year, and its longest move so far.
    """
    BOTS.points.update(
        {name: EntryPoint(name, f"{__name__}:{name.upper()}", "") for name in ("dumb", "timed")}
    )
    DUMB.checkout, board = checkout, board_of("standard")
    seat = list(board.powers)[seed % len(board.powers)]
    homes, invaded = [id for id in board.centres if board.provinces[id].home == seat], False
    for played in play(
        board, seed, dict.fromkeys(board.powers, "dumb") | {seat: "timed"}, YEARS, deals=False
    ):
        if played.year == board.setup.first_year:
            invaded = any(played.after.scene.owners[id] != seat for id in homes)
        if seat not in played.after.scores:
            break
    won, centres = played.after.winners == (seat,), played.after.scores.get(seat, 0)
    return seat, won, centres, played.year, invaded, TIMED.longest


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path, nargs="?", default=os.environ.get("DIPLOMACY_RESEARCH"))
    parser.add_argument("--games", type=int, default=70)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--workers", type=int, default=os.cpu_count())
    given = parser.parse_args()
    if not given.checkout:
        print("Not measured: give the path of a checkout of diplomacy/research, or set DIPLOMACY_RESEARCH.")
        return
    if not (given.checkout / _RULESET).is_file():
        parser.error(f"{given.checkout} has no {_RULESET}")
    with ProcessPoolExecutor(given.workers) as pool:
        seeds = range(given.first_seed, given.first_seed + given.games)
        games = list(pool.map(partial(game, given.checkout), seeds))
    wins = Counter(seat for seat, won, *_ in games if won)
    print(f"won {wins.total()} of {len(games)} ({wins.total() / len(games):.0%}): {dict(wins)}")
    print(
        "not won:",
        ", ".join(f"{seat} {centres} in {year}" for seat, won, centres, year, *_ in games if not won),
    )
    print(f"lost a home centre in the first year: {sum(invaded for *_, invaded, _ in games)}")
    print(f"longest move: {max(longest for *_, longest in games):.2f} s")


if __name__ == "__main__":
    main()
