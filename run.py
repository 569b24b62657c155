#!/usr/bin/env python3
"""Sets Marchland up in `.venv` beside this file, the first time, and runs it.

python3 run.py                  opens the standard board
python3 run.py test [ARGS]      runs the tests, with no display
python3 run.py lint             runs ruff, mypy and import-linter
python3 run.py bench [NAMES]    runs the benchmarks
python3 run.py ARGS             runs `marchland ARGS`
"""

import hashlib
import os
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(BIN / "python")
OLDEST_PYTHON = (3, 11)
WHOLE_SUITE = ["-n", "auto", "--maxprocesses", "4", "--dist", "worksteal"]


def set_up(for_development: bool) -> None:
    """Install what `pyproject.toml` asks for, unless that very file was installed from this folder."""
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)).hexdigest()
    full, plain = VENV / "installed-dev", VENV / "installed"
    stamp = full if for_development else plain
    if any(path.exists() and path.read_text() == wanted for path in (full, stamp)):
        return
    print("Setting up Marchland in .venv. This takes a minute, once.", file=sys.stderr)
    if not any(BIN.glob("pip*")) and subprocess.call([sys.executable, "-m", "venv", str(VENV)]):
        sys.exit("Python could not make an environment. On Debian or Ubuntu: sudo apt install python3-venv")
    target = ".[ocr,dev]" if for_development else ".[ocr]"
    if subprocess.call([PYTHON, "-m", "pip", "install", "--quiet", "--editable", target], cwd=ROOT):
        sys.exit("The libraries could not be installed; pip says why above.")
    subprocess.call([PYTHON, "-m", "compileall", "-q", "app", "plugins"], cwd=ROOT)
    stamp.write_text(wanted)


def need_system_libraries(requirement: str) -> None:
    """Name the packages that Qt lacks. Root, as in a container, gets them installed."""
    probe = (
        "from marchland import MarchlandError; from marchland.render import qt\n"
        f"try: qt.{requirement}()\nexcept MarchlandError as error: print(error)"
    )
    fault = subprocess.run([PYTHON, "-c", probe], capture_output=True, text=True).stdout.strip()
    packages = fault.partition("sudo apt install ")[2].split()
    if packages and os.geteuid() == 0:
        print(f"Installing {', '.join(packages)}, which Qt needs.", file=sys.stderr)
        subprocess.call(["apt-get", "update", "-qq"])
        if subprocess.call(["apt-get", "install", "-y", "-qq", "--no-install-recommends", *packages]) == 0:
            return
    if fault:
        print(f"marchland: {fault}", file=sys.stderr)
        sys.exit(2)


def main(args: list) -> int:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit("Marchland needs Python 3.11 or later.")
    task, rest = (args[0], args[1:]) if args else ("", [])
    tasks = {
        "test": [[PYTHON, "-m", "pytest", *(rest or WHOLE_SUITE)]],
        "bench": [[PYTHON, "-m", "tools.benchmarks", *rest]],
        "lint": [
            [PYTHON, "-m", "ruff", "check"],
            [PYTHON, "-m", "ruff", "format", "--check"],
            [PYTHON, "-m", "mypy"],
            [str(BIN / "lint-imports")],
        ],
    }
    set_up(for_development=task in tasks)
    if task in ("test", "bench"):
        need_system_libraries("require_drawing")
    if task in tasks:
        statuses = [subprocess.call(command, cwd=ROOT) for command in tasks[task]]
        return 1 if any(statuses) else 0
    # Ctrl+C is for the command to handle: the lab, for one, goes on to report the games that it has.
    signal.signal(signal.SIGINT, lambda *_: None)
    if args:
        return subprocess.call([PYTHON, "-m", "marchland", *args])
    if sys.platform == "linux" and os.geteuid() == 0:
        need_system_libraries("require_window")
    return subprocess.call([PYTHON, "-m", "marchland", "play", "standard"])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
