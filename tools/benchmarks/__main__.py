"""Runs every benchmark, or those that are named, each in a process of its own."""

import subprocess
import sys
import time
from pathlib import Path

HERE = Path(__file__).parent
NAMES = sorted(path.stem for path in HERE.glob("[a-z]*.py") if b"\ndef main(" in path.read_bytes())


def run(names: list[str]) -> int:
    """One that fails does not stop the rest."""
    lines, failed = [], False
    for name in names:
        print(f"\n## {name}", flush=True)
        began = time.monotonic()
        status = subprocess.call([sys.executable, "-m", f"tools.benchmarks.{name}"], cwd=HERE.parents[1])
        outcome = f"failed with status {status} after" if status else "took"
        lines.append(f"{name} {outcome} {time.monotonic() - began:.0f} s")
        failed |= bool(status)
        print(f"({lines[-1]})", flush=True)
    if len(names) > 1:
        print("\n## In all", *lines, sep="\n")
    return int(failed)


if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(NAMES):
        sys.exit(f"No benchmark {', '.join(sorted(unknown))}. There are: {', '.join(NAMES)}.")
    sys.exit(run(sys.argv[1:] or NAMES))
