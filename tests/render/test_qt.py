import os
import subprocess
import sys

import pytest

from marchland.errors import MarchlandError
from marchland.render import qt

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux leaves these to the system")


@pytest.fixture
def lacking(monkeypatch):
    """`lacking(library, installer)` makes a system on which that library does not load."""

    def system(library, installer):
        def load(name):
            if name == library or "plugins" in name:
                raise OSError(f"{library}: cannot open shared object file")

        monkeypatch.setattr(qt.ctypes, "CDLL", load)
        monkeypatch.setattr(qt.shutil, "which", lambda program: program == installer)

    for variable in ("QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(variable, raising=False)
    return system


def test_a_library_that_drawing_needs_is_named_with_its_package(lacking, monkeypatch):
    lacking("libEGL.so.1", "apt-get")
    monkeypatch.setitem(sys.modules, "PySide6.QtWidgets", None)
    with pytest.raises(MarchlandError, match=r"libEGL\.so\.1.*sudo apt install libegl1$"):
        qt.require_drawing()


def test_a_library_that_a_window_needs_is_named_for_the_systems_installer(lacking, monkeypatch):
    lacking("libxcb-cursor.so.0", "dnf")
    monkeypatch.setenv("DISPLAY", ":unused")
    with pytest.raises(MarchlandError, match=r"sudo dnf install xcb-util-cursor$"):
        qt.require_window()


def test_with_no_display_a_window_is_refused_unless_it_is_off_screen(lacking, monkeypatch):
    with pytest.raises(MarchlandError, match="no display"):
        qt.require_window()
    monkeypatch.setenv("QT_QPA_PLATFORM", "offscreen")
    qt.require_window()


def test_a_display_that_is_not_there_is_named(lacking, monkeypatch, tmp_path):
    monkeypatch.setattr(qt.ctypes, "CDLL", lambda name: None)
    monkeypatch.setenv("WAYLAND_DISPLAY", str(tmp_path / "gone"))
    with pytest.raises(MarchlandError, match=r"WAYLAND_DISPLAY=.*gone cannot be opened"):
        qt.require_window()


def test_a_library_that_really_fails_to_load_is_named_instead_of_aborting(tmp_path):
    (tmp_path / "libEGL.so.1").touch()
    ran = subprocess.run(
        [sys.executable, "-m", "marchland", "export", "standard", "-o", tmp_path / "map.png"],
        env={**os.environ, "LD_LIBRARY_PATH": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert ran.returncode == 2
    assert ran.stderr.startswith("marchland: Qt needs libEGL.so.1. To install: sudo ")
