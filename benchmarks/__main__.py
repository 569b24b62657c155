"""Runs every benchmark, or those that are named, each in a process of its own."""

import subprocess
import sys
from pathlib import Path

found = [
    path.stem for path in sorted(Path(__file__).parent.glob("[a-z]*.py")) if "def main(" in path.read_text()
]
if unknown := set(sys.argv[1:]) - set(found):
    sys.exit(f"No benchmark {', '.join(sorted(unknown))}. There are: {', '.join(found)}.")
for name in sys.argv[1:] or found:
    print(f"\n## {name}", flush=True)
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=True)
