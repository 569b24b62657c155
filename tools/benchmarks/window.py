"""The window: how soon the standard board shows, memory in long use, a large map, and the panels."""

import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtWidgets import QApplication

from marchland.bundled import map_path
from marchland.formats import native
from marchland.mapmodel import edits
from marchland.ui.app.appearance import apply_appearance
from marchland.ui.app.opening import load
from marchland.ui.app.window import MainWindow
from marchland.ui.editor.panels.problems import Problems
from marchland.ui.editor.panels.province_fields import REGION
from marchland.ui.editor.panels.province_table import ProvinceTable
from tools.benchmarks.synthetic import patchwork

_PATIENCE = 120
"""Seconds after which waiting is given up."""
# The real command, stopped at the first frame in which the whole board is sharp.
_START = """
import os, time
from marchland.cli import main
from marchland.ui.canvas import MapView
paint = MapView.paintEvent
def watch(view, event):
    paint(view, event)
    if view.sharp:
        print(time.process_time(), flush=True)
        os._exit(0)
MapView.paintEvent = watch
main(["play", "standard"])
"""


def _start(scratch: str) -> None:
    """The first run, which fills Python's cache of compiled modules, is not counted."""
    runs, surroundings = [], {**os.environ, "PYTHONPYCACHEPREFIX": scratch, "PYTHONDONTWRITEBYTECODE": ""}
    for _ in range(6):
        began = time.perf_counter()
        cpu = float(
            subprocess.run(
                [sys.executable, "-c", _START], check=True, capture_output=True, env=surroundings
            ).stdout
        )
        runs.append((time.perf_counter() - began, cpu))
    wall, cpu = (statistics.median(column) for column in zip(*runs[1:], strict=True))
    print(f"warm start to a sharp standard board: {wall:.2f} s ({cpu:.2f} s of CPU)")


def _frames(name: str, step: Callable[[int], object], count: int) -> None:
    times = []
    for n in range(count):
        began = time.thread_time()
        step(n)
        QApplication.processEvents()
        times.append((time.thread_time() - began) * 1000)
    print(f"  {name:<36}{statistics.median(times):7.1f}{max(times):8.1f}", flush=True)


def _until(done: Callable[[], bool], at_least: float = 0) -> None:
    end = time.perf_counter() + at_least
    while not done() or time.perf_counter() < end:
        if time.perf_counter() > end + _PATIENCE:
            raise TimeoutError("the window did not settle")
        QApplication.processEvents()
        time.sleep(0.001)


def _large(provinces: int, folder: Path) -> None:
    print(f"{provinces} provinces, ms of CPU{'median':>20}{'worst':>8}")
    native.write(patchwork(provinces), path := folder / f"{provinces}.svg")
    window = MainWindow()
    window.showNormal()
    window.resize(1366, 768)
    window.files.begin(load(path), "edit")
    mode, document = window.mode, window.workspace.map
    view = mode.view
    _until(lambda: view.sharp and mode.findChild(Problems).checked is not None, 1)
    _frames("zoom frame", lambda n: view.zoom_by(1.05, glide=False), 36)
    _until(lambda: view.sharp, 1)
    _frames("pan frame, 25 pixels into new ground", lambda n: view.pan_by(QPointF(-20, -15)), 60)
    view.fit(glide=False)
    mode.show_dock("Province table")
    _until(lambda: view.sharp, 1)
    ids, table = sorted(document.map.provinces), mode.findChild(ProvinceTable)
    _frames("select one province", lambda n: document.select([ids[n * 7]]), 10)
    _frames("sort the table", lambda n: table.table.sortByColumn(n, Qt.SortOrder.AscendingOrder), 10)
    _frames("select all", lambda n: document.select(ids[n:]), 5)
    _frames("change a fact of all", lambda n: REGION.change(table, ids, f"Region {n}"), 5)
    window.files.autosave.follow(None)
    window.hide()


def _edit_and_play(rounds: int = 125) -> None:
    """Each round changes the title, and starts a game on the changed map."""
    window = MainWindow()
    window.showNormal()
    window.resize(1366, 768)
    window.files.begin(load(map_path("standard")), "play")
    sizes = []
    for n in range(rounds):
        window.show_mode("edit")
        window.workspace.map.apply("Change title", partial(edits.set_setup, title=f"Round {n}"))
        window.show_mode("play")
        _until(lambda: window.mode.view.sharp)
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        sizes.append(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)
    marks = ", ".join(f"{sizes[n - 1]:.0f} MB after {n}" for n in (1, 25, 75, rounds))
    print(f"peak memory in rounds of Edit and Play: {marks}", flush=True)
    window.files.autosave.follow(None)
    window.hide()


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        os.environ["MARCHLAND_HOME"] = home
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
        _start(home)
        QApplication([])
        apply_appearance()
        _edit_and_play()
        for provinces in (200, 2000):
            _large(provinces, Path(home))


if __name__ == "__main__":
    main()
