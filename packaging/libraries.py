"""Which installed libraries go into a bundle, and which of their files."""

import importlib.util
import py_compile
import re
import shutil
from importlib.metadata import Distribution, distribution
from pathlib import Path

from packaging.requirements import Requirement

_QT = "Core|DBus|Gui|OpenGL|OpenGLWidgets|Svg|Widgets|XcbQpa|WaylandClient"
_QT_PLUGINS = (
    r"platforms/(lib)?q(xcb|wayland|offscreen|windows|cocoa)",
    r"imageformats/(lib)?q(gif|ico|jpeg|svg|tiff|webp)",
    r"platforminputcontexts/lib(compose|ibus)",
    r"platformthemes/libqxdg",
    r"wayland-shell-integration/libxdg",
    r"(iconengines|styles|wayland-decoration-client)/",
)
# Of these packages, only what matches is kept.
_ONLY = {
    "PySide6": re.compile(
        rf"[^/]*\.py$|support/|(lib)?pyside6\.|(msvcp|vc|concrt)[^/]*\.dll"
        rf"|(Qt/lib/)?(libicu|(lib)?Qt6?({_QT})\.)|(Qt/)?plugins/({'|'.join(_QT_PLUGINS)})"
    ),
    "qtawesome": re.compile(r"__init__\.py|fonts/materialdesignicons6-"),
}
_NEVER = re.compile(
    r"(^|/)(__pycache__|tests?|examples|include|includes|\.\.)/|\.(pxd|pxi|pyx|h|c|cpp|a|lib)$"
    r"|^(?!skimage/(\w+/)?__init__).*\.pyi$"  # scikit-image loads its modules by these stubs.
    r"|^scipy/(datasets|differentiate|io|misc|odr|signal)/"
    r"|^numpy/(distutils|_pyinstaller|random/_examples)/|^pyqtgraph/(flowchart|opengl|jupyter)/"
    r"|^PIL/_(avif|imagingtk)\.|^pillow\.libs/libavif|^lxml/(html|isoschematron|objectify)"
    r"|-info/(RECORD|direct_url\.json)$"
)


def required_by(package: Distribution) -> list[Distribution]:
    """All that it needs on this system, directly or not, as installed here."""
    found: dict[str, Distribution] = {}
    waiting = [package]
    while waiting:
        for needed in map(Requirement, waiting.pop().requires or ()):
            applies = not needed.marker or needed.marker.evaluate({"extra": ""})
            if applies and needed.name.lower() not in found:
                found[needed.name.lower()] = distribution(needed.name)
                waiting.append(found[needed.name.lower()])
    return [found[name] for name in sorted(found)]


def copy(package: Distribution, folder: Path) -> None:
    for file in package.files or ():
        top, _, rest = (name := file.as_posix()).partition("/")
        if _NEVER.search(name) or (top in _ONLY and not _ONLY[top].match(rest)):
            continue
        source, target = Path(package.locate_file(file)), folder / name
        target.parent.mkdir(parents=True, exist_ok=True)
        if source.suffix == ".py":
            _copy_compiled(source, target.with_suffix(".pyc"), name)
        else:
            shutil.copy(source, target)


def _copy_compiled(source: Path, target: Path, name: str) -> None:
    """Without its source, a module never needs compiling again, whatever befalls the files' dates."""
    cached = Path(importlib.util.cache_from_source(str(source)))
    if cached.exists() and cached.stat().st_mtime >= source.stat().st_mtime:
        shutil.copy(cached, target)
    else:
        py_compile.compile(str(source), str(target), name, doraise=True)
