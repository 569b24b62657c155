"""Builds a folder that runs Marchland with no Python installed. Run it with the Python of `.venv`.

PyInstaller supplies the launcher, Python and the standard library. The other libraries are copied as they
are installed, less what is not used: their wheels are self-contained, and having PyInstaller trace the
imports of SciPy and Qt is slow. Marchland itself comes from its wheel, entry points and all.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from importlib.metadata import Distribution
from pathlib import Path

import libraries
import notices
from PIL import Image

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent


def build_wheel(folder: Path) -> Path:
    command = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", folder]
    subprocess.run(command, cwd=ROOT, check=True)
    return next(folder.glob("marchland-*.whl"))


def build(output: Path, scratch: Path) -> Path:
    with zipfile.ZipFile(build_wheel(scratch)) as wheel:
        wheel.extractall(scratch / "wheel")
    ours = Distribution.at(next(scratch.glob("wheel/*.dist-info")))
    icon = Image.open(HERE / "marchland.png")
    surroundings = os.environ | {"PYINSTALLER_CONFIG_DIR": str(scratch / "cache")}
    if sys.platform == "win32":
        icon.save(scratch / "marchland.ico")
        surroundings["MARCHLAND_ICON"] = str(scratch / "marchland.ico")
    options = ["--noconfirm", "--log-level", "WARN", "--distpath", output, "--workpath", scratch / "work"]
    command = [sys.executable, "-m", "PyInstaller", *options, HERE / "marchland.spec"]
    subprocess.run(command, cwd=scratch, env=surroundings, check=True)

    folder, needed = output / "marchland", libraries.required_by(ours)
    for package in (ours, *needed):
        libraries.copy(package, folder / "_internal")
    notices.gather(needed, folder / "_internal", folder / "licences")
    (folder / "plugins").mkdir()
    if sys.platform == "linux":
        shutil.copytree(HERE / "linux", folder, dirs_exist_ok=True)
        shutil.copy(ROOT / "resources" / "icons" / "marchland.svg", folder)
    elif sys.platform == "darwin":
        icon.save(folder / "marchland.icns")
    return folder


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("output", nargs="?", type=Path, default=ROOT / "dist", help="default: dist")
    parser.add_argument("--archive", action="store_true", help="also pack the folder, to pass it on")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = build(given.output.resolve(), Path(scratch))
    print(f"{folder}: {sum(path.lstat().st_size for path in folder.rglob('*')) / 1e6:.0f} MB")
    if given.archive:
        kind = "zip" if sys.platform == "win32" else "gztar"
        packed = Path(shutil.make_archive(f"{folder}-{sys.platform}", kind, folder.parent, folder.name))
        print(f"{packed}: {packed.stat().st_size / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
