"""`marchland replay` beside the `diplomacy` package: `python -m tools.benchmarks.replay [CASES.jsonl]`.

The job is to read the file, play every phase of every game from the orders' text, and print each position as
JSON. Each side does it twice in a new process: the first time includes Python's start, the imports and
loading the map, and the second does not. They take turns, and the median CPU times count.
"""

import json
import subprocess
import sys
from pathlib import Path
from statistics import median

from tools.benchmarks import rivals
from tools.benchmarks.adjudication import SELFPLAY

_OURS = """
import contextlib, functools, gc, sys, time
from marchland.cli import main, replay
replay.read_map = functools.cache(replay.read_map)  # The diplomacy package also loads a map only once.
for _ in range(2):
    started = time.process_time()
    with contextlib.suppress(SystemExit):
        main(["replay", sys.argv[1]])
    print(started, time.process_time(), file=sys.stderr)
    gc.collect()  # Otherwise the one full collection that the imports cause may fall in the second run.
"""


def run(command: list, expected: list[dict]) -> tuple[float, float, int]:
    """Return the CPU seconds of the second run and the first, and how many phases came out as expected."""
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    _, first, started, ended = map(float, done.stderr.split()[-4:])
    lines = done.stdout.splitlines()
    steps = [step for line in lines[len(lines) // 2 :] for step in json.loads(line)["steps"]]
    right = sum(
        all(step[key] == expect[key] for key in ("units", "centres"))
        for step, expect in zip(steps, expected, strict=True)
    )
    return ended - started, first, right


def race(path: Path, rounds: int = 21) -> None:
    games = [json.loads(line)["steps"] for line in path.read_text().splitlines()]
    expected = [step["expect"] for steps in games for step in steps]
    print(f"{len(games)} games of {path.name}, {len(expected)} phases; median of {rounds} rounds")
    commands = {"marchland": [sys.executable, "-c", _OURS, path]}
    try:
        rivals.install()
        commands["diplomacy"] = [rivals.PYTHON, "-I", Path(__file__).with_name("_diplomacy_replay.py"), path]
    except rivals.Unavailable as reason:
        print(f"  diplomacy is NOT measured: {reason}")
    runs = [{name: run(command, expected) for name, command in commands.items()} for _ in range(rounds)]
    for name in commands:
        job, whole, right = map(median, zip(*(each[name] for each in runs), strict=True))
        print(f"  {name}: {job:.3f} s, or {whole:.3f} s with start-up; {right} phases as expected")
    for index, what in enumerate(("the job", "with start-up") if len(commands) > 1 else ()):
        ratios = sorted(each["diplomacy"][index] / each["marchland"][index] for each in runs)
        print(f"  {what}: {median(ratios):.1f} times diplomacy ({ratios[0]:.1f} to {ratios[-1]:.1f})")


def main() -> None:
    path = Path(sys.argv[1]) if len(sys.argv) > 1 else SELFPLAY
    if path.is_file():
        race(path)
    else:
        print(f"There is no {path}, so nothing is measured.")


if __name__ == "__main__":
    main()
