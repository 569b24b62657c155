"""Feeds the commands changed files, and keeps each that ends in anything but a result or a refusal."""

import argparse
import faulthandler
import os
import signal
import sys
import tempfile
import time
import traceback
import warnings
from collections import Counter
from pathlib import Path
from random import Random

from tools.fuzz.mutations import mutated
from tools.fuzz.targets import TARGETS

_TIMEOUT = 10
"""Seconds of processor time for one small file."""
_KEPT_SEEDS = 200


class _TooSlow(BaseException):
    pass


def _stop(*_):
    raise _TooSlow(f"over {_TIMEOUT} s")


def _alarm(seconds):
    if hasattr(signal, "setitimer"):
        signal.signal(signal.SIGPROF, _stop)
        signal.setitimer(signal.ITIMER_PROF, seconds)


def _processor_time():
    return sum(os.times()[:4])


def _place(error):
    """Findings are told apart by their kind and the last line of ours that they came through."""
    ours = [frame for frame in traceback.extract_tb(error.__traceback__) if "marchland" in frame.filename]
    where = f"{Path(ours[-1].filename).stem}-{ours[-1].lineno}" if ours else "saved"
    return f"{type(error).__name__}-{where}"


def _try(target, data, random):
    name, _, use = TARGETS[target]
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings():
        warnings.simplefilter("error", RuntimeWarning)
        Path(folder, name).write_bytes(data)
        _alarm(_TIMEOUT)
        try:
            return use(Path(folder, name), random)
        finally:
            _alarm(0)


def fuzz(targets, seconds, seed, out):
    """Gives each target an equal share of the time. Returns the folders of the findings."""
    random, seeds = Random(seed), {target: TARGETS[target][1]() for target in targets}
    spent, runs, accepted, found = dict.fromkeys(targets, 0.0), Counter(), Counter(), []
    while sum(spent.values()) < seconds:
        target, start = min(spent, key=spent.get), _processor_time()
        data = random.choice(seeds[target])
        for _ in range(random.choice((1, 1, 2, 3))):
            data = mutated(data, random)
        runs[target] += 1
        try:
            if _try(target, data, random):
                accepted[target] += 1
                seeds[target] += [data] if len(seeds[target]) < _KEPT_SEEDS else []
        except (Exception, _TooSlow) as error:
            if (folder := out / f"{target}-{_place(error)}") not in found:
                found.append(folder)
                folder.mkdir(parents=True, exist_ok=True)
                (folder / TARGETS[target][0]).write_bytes(data)
                (folder / "traceback.txt").write_text(traceback.format_exc(), "utf-8", "backslashreplace")
                print(f"{folder}: {str(error)[:150]!a}", flush=True)
        spent[target] += _processor_time() - start
    for target in targets:
        print(f"{target:10}{runs[target]:7,} files, {accepted[target]:6,} accepted")
    return found


def main():
    parser = argparse.ArgumentParser(prog="python -m tools.fuzz", description=__doc__)
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=f"Default: all of {', '.join(TARGETS)}.")
    parser.add_argument("--seconds", type=float, default=60, help="Of processor time, in all.")
    parser.add_argument("--seed", type=int, default=time.time_ns() % 10**6)
    parser.add_argument("--out", type=Path, default=Path(tempfile.gettempdir(), "marchland-fuzz"))
    asked = parser.parse_args()
    if unknown := set(asked.targets) - set(TARGETS):
        parser.error(f"there is no target {min(unknown)}")
    faulthandler.enable()
    print(f"Seed {asked.seed}", flush=True)
    sys.exit(bool(fuzz(asked.targets or list(TARGETS), asked.seconds, asked.seed, asked.out)))


if __name__ == "__main__":
    main()
