"""Starting Qt, with a plain message in place of an abort where the system lacks something that it needs."""

import ctypes
import importlib
import os
import re
import shutil
import sys
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from marchland.errors import MarchlandError

_INSTALLERS = {"apt-get": "apt install", "dnf": "dnf install", "pacman": "pacman -S"}
# A library's package for each of the installers, in their order.
_TO_DRAW = {
    "libEGL.so.1": ("libegl1", "libglvnd-egl", "libglvnd"),
    "libGL.so.1": ("libgl1", "libglvnd-glx", "libglvnd"),
    "libX11.so.6": ("libx11-6", "libX11", "libx11"),
    "libdbus-1.so.3": ("libdbus-1-3", "dbus-libs", "dbus"),
    "libfontconfig.so.1": ("libfontconfig1", "fontconfig", "fontconfig"),
    "libfreetype.so.6": ("libfreetype6", "freetype", "freetype2"),
    "libglib-2.0.so.0": ("libglib2.0-0", "glib2", "glib2"),
    "libxkbcommon.so.0": ("libxkbcommon0", "libxkbcommon", "libxkbcommon"),
}
_FOR_PLATFORM = {
    "xcb": {
        "libX11-xcb.so.1": ("libx11-xcb1", "libX11-xcb", "libx11"),
        "libxcb-cursor.so.0": ("libxcb-cursor0", "xcb-util-cursor", "xcb-util-cursor"),
        "libxcb-icccm.so.4": ("libxcb-icccm4", "xcb-util-wm", "xcb-util-wm"),
        "libxcb-image.so.0": ("libxcb-image0", "xcb-util-image", "xcb-util-image"),
        "libxcb-keysyms.so.1": ("libxcb-keysyms1", "xcb-util-keysyms", "xcb-util-keysyms"),
        "libxcb-render-util.so.0": ("libxcb-render-util0", "xcb-util-renderutil", "xcb-util-renderutil"),
        "libxcb-util.so.1": ("libxcb-util1", "xcb-util", "xcb-util"),
        "libxcb-xkb.so.1": ("libxcb-xkb1", "libxcb", "libxcb"),
        "libxkbcommon-x11.so.0": ("libxkbcommon-x11-0", "libxkbcommon-x11", "libxkbcommon-x11"),
        **{
            f"libxcb-{part}.so.0": (f"libxcb-{part}0", "libxcb", "libxcb")
            for part in ("randr", "render", "shape", "shm", "xfixes")
        },
        "libxcb-sync.so.1": ("libxcb-sync1", "libxcb", "libxcb"),
    },
    "wayland": {
        "libwayland-client.so.0": ("libwayland-client0", "libwayland-client", "wayland"),
        "libwayland-cursor.so.0": ("libwayland-cursor0", "libwayland-cursor", "wayland"),
    },
}
_PACKAGES = _TO_DRAW | _FOR_PLATFORM["xcb"] | _FOR_PLATFORM["wayland"]
_DISPLAYS = {"wayland": "WAYLAND_DISPLAY", "xcb": "DISPLAY"}


def require_drawing() -> None:
    """Call before importing any of Qt's GUI modules."""
    try:
        importlib.import_module("PySide6.QtWidgets")
    except ImportError as error:
        raise _lacking(_missing(_TO_DRAW), error) from None
    from PySide6 import QtCore

    # PySide tells Qt where it is by way of a settings file, which garbles a folder's name with a comma in it.
    if not Path(QtCore.QLibraryInfo.path(QtCore.QLibraryInfo.LibraryPath.PluginsPath)).is_dir():
        for plugins in (Path(QtCore.__file__).parent / part for part in ("Qt/plugins", "plugins")):
            QtCore.QCoreApplication.addLibraryPath(str(plugins))


def require_window() -> None:
    """Call before making a QApplication that is to show a window."""
    wanted = os.environ.get("QT_QPA_PLATFORM", "")
    platforms = [re.split("[:-]", name)[0] for name in wanted.split(";")] if wanted else list(_DISPLAYS)
    if sys.platform != "linux" or not set(platforms) <= set(_DISPLAYS):
        return require_drawing()
    offered = [platform for platform in platforms if os.environ.get(_DISPLAYS[platform])]
    if not offered:
        raise MarchlandError(
            "there is no display to open a window on (DISPLAY is not set); "
            "every command but edit and play works without one: see marchland --help"
        )
    faults = [_platform_fault(platform) for platform in offered]
    if all(faults) and (fault := faults[-1]):
        raise fault
    return require_drawing()


@cache
def start_headless() -> object:
    """Make sure that there is an application, as fonts need one. The cache keeps it alive."""
    require_drawing()
    from PySide6.QtWidgets import QApplication

    return QApplication.instance() or QApplication(["marchland", "-platform", "offscreen"])


def _platform_fault(platform: str) -> MarchlandError | None:
    import PySide6

    for plugin in sorted(Path(PySide6.__file__).parent.glob(f"Qt/plugins/platforms/libq{platform}*.so"))[:1]:
        try:
            ctypes.CDLL(str(plugin))
        except OSError as error:
            return _lacking(_missing(_TO_DRAW | _FOR_PLATFORM[platform]), error)
    if not (_x_answers() if platform == "xcb" else _wayland_socket().exists()):
        variable = _DISPLAYS[platform]
        return MarchlandError(f"the display {variable}={os.environ[variable]} cannot be opened")
    return None


def _wayland_socket() -> Path:
    return Path(os.environ.get("XDG_RUNTIME_DIR", ""), os.environ["WAYLAND_DISPLAY"])


def _x_answers() -> bool:
    if _missing(["libxcb.so.1"]):
        return True  # This Qt brings its own, so there is no telling.
    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    # Left open: an X server resets when its last client leaves, and would then turn Qt away.
    return not xcb.xcb_connection_has_error(ctypes.c_void_p(xcb.xcb_connect(None, None)))


def _missing(libraries: Iterable[str]) -> list[str]:
    def loads(library: str) -> bool:
        try:
            ctypes.CDLL(library)
        except OSError:
            return False
        return True

    return [library for library in libraries if not loads(library)] if sys.platform == "linux" else []


def _lacking(libraries: list[str], error: Exception) -> MarchlandError:
    if not libraries:
        return MarchlandError(f"Qt cannot start: {error}")
    column, command = next(
        ((i, command) for i, (program, command) in enumerate(_INSTALLERS.items()) if shutil.which(program)),
        (0, _INSTALLERS["apt-get"]),
    )
    packages = " ".join(dict.fromkeys(_PACKAGES[library][column] for library in libraries))
    return MarchlandError(f"Qt needs {', '.join(libraries)}. To install: sudo {command} {packages}")
