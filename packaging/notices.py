"""Gathering the licences of all that a bundle holds."""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable
from importlib.metadata import Distribution, distribution
from pathlib import Path

HERE = Path(__file__).resolve().parent

_LICENCE = re.compile(r"-info/(licenses/|sboms/.*(cdx|cyclonedx)\.json|LICEN[CS]E|COPYING|NOTICE)")
_DEBIAN = Path("/usr/share/doc")
_INSIDE_WHEELS = ("libicu[0-9]*", "libcurl[0-9]*", "libnghttp2-*", "libtiff[0-9]*")
"""Libraries that wheels carry without their terms, by the Debian packages of the same code."""


def gather(packages: Iterable[Distribution], inside: Path, folder: Path) -> None:
    """`inside` is the folder of the bundle's libraries."""
    shutil.copytree(HERE / "licences", folder)
    shutil.copy(HERE.parent / "resources" / "fonts" / "OFL.txt", folder / "OFL-1.1.txt")
    places = (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix))
    if python := [path for place in places if (path := place / "LICENSE.txt").exists()]:
        _put(python[0], folder / "Python" / "LICENSE.txt")
    else:
        print("Python's own licence was not found: add it before passing the bundle on.", file=sys.stderr)
    versions = [f"Python {sys.version.split()[0]}"]
    for package in (*packages, distribution("pyinstaller")):
        versions.append(f"{package.name} {package.version}")
        for file in package.files or ():
            if _LICENCE.search(file.as_posix()):
                parts = [part for part in file.parts[1:] if part != "licenses"]
                _put(Path(package.locate_file(file)), folder.joinpath(package.name, *parts))
    (folder / "versions.txt").write_text("\n".join(versions) + "\n", encoding="utf-8")
    if sys.platform == "linux":
        _from_the_system(
            [path.name for path in inside.glob("lib*.so*") if "python" not in path.name], folder / "system"
        )


def _from_the_system(libraries: list[str], folder: Path) -> None:
    if not shutil.which("dpkg"):
        print(f"Add the licences of {', '.join(libraries)} before passing the bundle on.", file=sys.stderr)
        return
    search = ["dpkg", "--search", *(f"*/{name}" for name in libraries)]
    owners = subprocess.run(search, capture_output=True, text=True).stdout.splitlines()
    for pattern in (*(line.partition(":")[0] for line in owners), *_INSIDE_WHEELS):
        for terms in sorted(_DEBIAN.glob(f"{pattern}/copyright"))[:1]:
            _put(terms, folder / f"{terms.parent.name}.txt")
            for name in re.findall(r"common-licenses/([\w.-]*\w)", terms.read_text("utf-8", "replace")):
                if (text := _DEBIAN.parent / "common-licenses" / name).exists():
                    _put(text, folder / "common-licenses" / name)


def _put(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)
