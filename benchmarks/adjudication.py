"""How fast the rules are: `python -m benchmarks.adjudication [CASES.jsonl]`, in CPU time."""

import json
import random
import sys
import time
from collections.abc import Callable
from pathlib import Path

from benchmarks.synthetic import patchwork
from marchland.atlas.derive import derive
from marchland.board import Board, Unit
from marchland.bundled import map_path
from marchland.formats import native
from marchland.game import Chance, Choices, Position
from marchland.game.position import list_units
from marchland.standard import RULES, State

SELFPLAY = Path(__file__).parents[2] / "shared" / "cases" / "selfplay.jsonl"
CHANCE = Chance(0)

Texts = dict[str, list[str]]


def best_of(work: Callable[[], object], rounds: int = 7) -> float:
    def seconds() -> float:
        started = time.process_time()
        work()
        return time.process_time() - started

    return min(seconds() for _ in range(rounds))


def parse(state: State, texts: Texts) -> dict:
    return {power: RULES.read(state, power, lines).orders for power, lines in texts.items()}


def movement_phases(path: Path) -> list[tuple[State, Texts]]:
    board, phases = derive(native.read(map_path("standard"))), []
    for line in path.read_text().splitlines():
        state = RULES.start(board, {}, CHANCE)
        for step in json.loads(line)["steps"]:
            if step["phase"].endswith("M"):
                phases.append((state, step["orders"]))
            state, _ = RULES.resolve(state, parse(state, step["orders"]), CHANCE)
    return phases


def played_games(path: Path) -> None:
    phases = movement_phases(path)
    parsed = [(state, parse(state, texts)) for state, texts in phases]
    units = sum(len(state.units) for state, _ in phases) / len(phases)
    print(f"{len(phases)} movement phases of {path.name}, {units:.0f} units each")
    for name, work in {
        "from parsed orders": lambda: [RULES.resolve(state, orders, CHANCE)[0] for state, orders in parsed],
        "from order text": lambda: [
            RULES.resolve(state, parse(state, texts), CHANCE)[0] for state, texts in phases
        ],
        "with every sentence": lambda: [RULES.reports(RULES.resolve(*phase, CHANCE)[1]) for phase in parsed],
    }.items():
        print(f"  {name}: {len(phases) / best_of(work):,.0f} phases a second")


def crowded(board: Board, rng: random.Random) -> State:
    """A fleet in every sea, and an army in every other land province."""
    powers, ids = list(board.powers), list(board.provinces)
    units = [Unit(rng.choice(powers), "F", id) for id in ids if board.convoys_in(id)]
    units += [Unit(rng.choice(powers), "A", id) for id in list(board.army_links)[::2]]
    return RULES.load(board, {}, Position("S1901M", list_units(units)))


def click_at_random(choices: Choices, rng: random.Random) -> str:
    menu = [option for option in choices.options if option.at is None]
    option = rng.choice(menu if menu and rng.random() < 0.5 else choices.options)
    if option.then:
        return click_at_random(option.then(), rng)
    return option.order


def large_map(provinces: int) -> None:
    rng = random.Random(1)
    state = crowded(derive(patchwork(provinces, points=4, sea=0.4)), rng)
    firsts = {power: RULES.choices(state, power, ()).options for power in state.board.powers}
    texts, slowest = {power: [] for power in firsts}, 0.0
    for power, options in firsts.items():
        for option in options:
            started = time.process_time()
            texts[power].append(click_at_random(option.then(), rng))
            slowest = max(slowest, time.process_time() - started)
    orders = parse(state, texts)
    each = best_of(lambda: RULES.resolve(state, orders, CHANCE)) / len(state.units)
    print(
        f"{provinces} provinces, {len(state.chains)} fleets at sea: {each * 1e6:.1f} µs a unit;"
        f" the slowest order took {slowest * 1000:.0f} ms for all its clicks"
    )


def main() -> None:
    path = Path(sys.argv[1]) if len(sys.argv) > 1 else SELFPLAY
    if path.is_file():
        played_games(path)
    for provinces in (250, 2000):
        large_map(provinces)


if __name__ == "__main__":
    main()
