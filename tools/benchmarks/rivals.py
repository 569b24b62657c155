"""The `diplomacy` and `pydip` packages, in an environment of their own, to be measured against.

Marchland does not depend on them. `install` puts them in build/rivals.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

PACKAGES = ("diplomacy==1.1.2", "pydip==0.1.8")
HOME = Path(__file__).parents[2] / "build" / "rivals"
PYTHON = HOME / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


class Unavailable(Exception):
    """Says why the rivals cannot be measured."""


def install() -> None:
    stamp, wanted = HOME / "installed.txt", f"{sys.version} {PACKAGES}"
    if stamp.is_file() and stamp.read_text() == wanted:
        return
    print(f"Installing {' and '.join(PACKAGES)} in {HOME}", file=sys.stderr)
    for command in (
        [sys.executable, "-m", "venv", "--clear", HOME],
        [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", *PACKAGES],
    ):
        done = subprocess.run(command, capture_output=True, text=True)
        if done.returncode:
            last = (done.stderr.strip() or done.stdout.strip() or "no message").splitlines()[-1]
            raise Unavailable(f"they could not be installed: {last}")
    stamp.write_text(wanted)


class Pydip:
    """Plays one round at a time, so that theirs and ours take turns under the same load."""

    def __init__(self, phases: list[dict], names: dict[str, str]) -> None:
        install()
        script = Path(__file__).with_name("_pydip_rounds.py")
        self._process = subprocess.Popen(
            [PYTHON, "-I", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )
        self._ask({"phases": phases, "names": names})

    def round(self) -> tuple[float, int]:
        """The processor seconds for all the phases, and how many of them came out as expected."""
        seconds, right = self._ask("round")
        return seconds, right

    def close(self) -> None:
        self._process.communicate()

    def _ask(self, question: object) -> list:
        print(json.dumps(question), file=self._process.stdin, flush=True)
        answer = self._process.stdout.readline()
        if not answer:
            raise Unavailable("their process failed, as printed above")
        return json.loads(answer)
