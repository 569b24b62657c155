"""Installs Marchland from a wheel and from this repository's git URL, and tries each.

Each goes into an empty environment outside the checkout. The URL gives the last commit.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from bundle import ROOT, build_wheel
from trial import try_out


def check(source: str, folder: Path) -> None:
    print(source, flush=True)
    subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    subprocess.run([folder / "bin" / "pip", "install", "--quiet", source], cwd=folder, check=True)
    try_out(folder / "bin" / "marchland")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        check(str(build_wheel(Path(scratch))), Path(scratch, "from a wheel"))
        check(f"git+{ROOT.as_uri()}", Path(scratch, "from git"))
