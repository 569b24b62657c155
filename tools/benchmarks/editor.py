"""The editor in the real window with its docks, worked by mouse events.

A frame runs from an event to the end of the repaint. A finished edit is timed twice: the edit with the board
derived and checked, and all of that from the button's release to the end of the repaint. Each size has a
fresh process, so opening starts cold.
"""

import math
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QApplication

from marchland.board import Terrain
from marchland.formats import native
from marchland.mapmodel.check import check
from marchland.mapmodel.decorations import Text
from marchland.mapmodel.model import Map
from marchland.mapmodel.shapes import arcs_of, on_grid, pole
from marchland.ui.app.appearance import apply_appearance
from marchland.ui.app.window import MainWindow
from tools.benchmarks.synthetic import decorated, patchwork
from tools.driving import MIDDLE, Hand

_SIZES = ((200, 0), (2000, 0), (200, 1000))
"""Provinces, and decorations."""
_WINDOW = (1500, 960)
_PROVINCE = 1200
_CLOSE_PIXELS = 130
"""The width of a province at the zoom for close work."""
_FRAMES = 60
_EDITS = 7
_Step = Callable[[], object]
_Time = tuple[float, float]
"""Milliseconds on the clock and on the processor."""


def _clocked(step: _Step) -> _Time:
    wall, cpu = time.perf_counter(), time.process_time()
    step()
    return (time.perf_counter() - wall) * 1000, (time.process_time() - cpu) * 1000


def _timed(step: _Step) -> _Time:
    """With the repaint that follows."""
    return _clocked(lambda: (step(), QApplication.processEvents()))


def _report(name: str, times: list[_Time]) -> None:
    wall, cpu = zip(*times, strict=True)
    figures = f"{statistics.median(cpu):6.1f} {np.percentile(cpu, 95):6.1f} {statistics.median(wall):8.1f}"
    print(f"  {name:<36}{figures}", flush=True)


class _Bench:
    def __init__(self, window: MainWindow) -> None:
        self.mode, self.hand = window.mode, Hand(window.mode.view)
        self.view, self.document = self.mode.view, self.mode.document
        middle = [side / 2 for side in self.view.map.size]
        places = {id: pole(self.view.map, id) for id in self.view.map.provinces}
        self.central = sorted(places, key=lambda id: math.dist(places[id], middle))[:_EDITS]
        self.edit_times: list[_Time] = []
        self._apply, self.document.apply = self.document.apply, self._apply_checked

    def _apply_checked(self, label: str, edit: Callable[[Map], Map], **how: object) -> bool:
        """The Problems list checks a moment later, in a thread; here the check is counted with its edit."""

        def checked(map: Map) -> Map:
            made = []
            self.edit_times.append(_clocked(lambda: (made.append(edit(map)), check(made[0]))))
            return made[0]

        return self._apply(label, checked, **how)

    def rest(self, seconds: float = 0.4) -> None:
        """The pause between two gestures, in which the window does its idle work."""
        self.view.settle()
        end = time.perf_counter() + seconds
        while time.perf_counter() < end:
            QApplication.processEvents()
            time.sleep(0.002)

    def take(self, tool: str) -> None:
        self.hand.keys(tool)
        assert self.view.tool.shortcut == tool

    def orbit(self, about: tuple[float, float], radius: float) -> list[tuple[float, float]]:
        turns = np.linspace(0, 2 * math.pi, _FRAMES)
        return [(about[0] + radius * math.sin(t), about[1] + radius * (1 - math.cos(t)) / 2) for t in turns]

    def border_of(self, province: str) -> tuple[int, int]:
        arcs = (arc for arc in arcs_of(self.view.map, province) if not arc.is_frame)
        points = max(arcs, key=lambda arc: (arc.length, arc.packed)).points
        return on_grid(points[len(points) // 2].tolist())

    def hovering(self) -> Iterator[_Step]:
        self.take("V")
        for place in self.orbit(pole(self.view.map, self.central[0]), self.view.steps(300)):
            yield lambda place=place: self.hand.hover(place)

    def panning(self) -> Iterator[_Step]:
        def under(x: float, y: float) -> tuple[float, float]:
            return self.view.viewport.to_page(QPointF(x, y)).toTuple()

        self.hand.press(under(500, 300), MIDDLE)
        for pixel in self.orbit((500, 300), 300):
            yield lambda pixel=pixel: self.hand.hover(under(*pixel))
        self.hand.release(under(500, 300), MIDDLE)

    def dragging(self, tool: str, start: tuple[float, float], radius: float) -> Iterator[_Step]:
        self.take(tool)
        self.hand.hover(start)
        self.hand.press(start)
        for place in self.orbit(start, radius):
            yield lambda place=place: self.hand.hover(place)
        assert self.view.tool.busy
        self.hand.keys("Escape")
        self.hand.release(start)

    def editing(self, tool: str, path: Callable[[str], list[tuple[float, float]]]) -> Iterator[_Step]:
        """`path` gives the gesture for a province, from press to release."""
        for province in self.central:
            self.take(tool)
            first, (start, *rest) = self.document.map, path(province)
            self.hand.hover(start)
            self.hand.press(start)
            for place in rest:
                self.hand.hover(place)
            self.rest(0.05)
            yield lambda end=rest[-1]: self.hand.release(end)
            assert self.document.map is not first, self.view.toast.text()
            self.document.undo()
            self.rest(0.25)

    def around(self, *offsets: tuple[float, float]) -> Callable[[str], list[tuple[float, float]]]:
        return lambda id: (np.array(offsets) * _PROVINCE + pole(self.view.map, id)).tolist()

    def frames(self, zoom: str) -> None:
        name, border = self.view.drawing.positions(self.central[0]).name.at, self.border_of(self.central[0])
        for gesture, steps in {
            "hover": self.hovering(),
            "pan": self.panning(),
            "drag a border": self.dragging("P", border, _PROVINCE / 3),
            "drag against a border": self.dragging("P", border, 2 * _PROVINCE),
            "drag a name": self.dragging("V", name, _PROVINCE),
        }.items():
            self.rest()
            _report(f"{gesture}, {zoom}", [_timed(step) for step in steps])
        if texts := [
            thing.path[len(thing.path) // 2] for thing in self.view.map.decorations if isinstance(thing, Text)
        ]:
            steps = self.dragging("Y", min(texts, key=partial(math.dist, name)), _PROVINCE)
            _report(f"drag a text, {zoom}", [_timed(step) for step in steps])

    def edits(self) -> None:
        def nudge(id: str) -> list[tuple[float, float]]:
            return np.add([(0, 0), (60, 60), (120, 120)], self.border_of(id)).tolist()

        def on_land(id: str) -> list[tuple[float, float]]:
            map, here = self.view.map, pole(self.view.map, id)
            land = (other for other, facts in map.provinces.items() if facts.terrain is Terrain.LAND)
            nearest = min(land, key=lambda other: math.dist(here, pole(map, other)))
            self.view.pan_by(QPointF(self.view.rect().center() - self.hand.pixel(nearest)))
            self.rest()
            return self.around((0, 0), (0.5, 0.2), (1, 0))(nearest)

        for name, (tool, path) in {
            "move a border": ("P", nudge),
            "cut": ("K", self.around((-0.8, 0.1), (0, 0), (0.8, -0.1))),
            "draw a province": ("D", self.around((0, 0), (0.9, 0.1), (0.8, 0.9), (-0.1, 0.8))),
            "brush": ("B", self.around((0, 0), (0.5, 0.1), (0.9, 0))),
            "merge": ("M", self.around((0, 0), (0.5, 0), (1, 0))),
            "draw a river": ("E", on_land),
        }.items():
            self.edit_times = []
            repainted = [_timed(step) for step in self.editing(tool, path)]
            _report(f"{name}, derive and check", self.edit_times)
            _report("  and repaint", repainted)


def _measure(path: Path) -> None:
    application = QApplication(["benchmark"])
    apply_appearance()
    window = MainWindow()
    window.showNormal()
    window.resize(*_WINDOW)

    def opening() -> None:
        window.files.open(path, "edit")
        while not window.mode:
            application.processEvents()
            time.sleep(0.002)
        application.processEvents()

    first, sharp = _clocked(opening), _timed(lambda: window.mode.view.settle())
    print(f"  open: {first[1] / 1000:.2f} s to a frame, {(first[1] + sharp[1]) / 1000:.2f} s until sharp")
    print(f"  {'ms':<36}{'CPU':>6} {'95%':>6} {'clock':>8}")
    window.activateWindow()
    editor = _Bench(window)
    editor.rest(2)
    editor.frames("whole map")
    editor.view.zoom_by(editor.view.steps(_CLOSE_PIXELS) / _PROVINCE, glide=False)
    editor.frames("close")
    editor.edits()
    if sys.platform != "win32":
        import resource

        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        print(f"  peak memory: {peak / (2**20 if sys.platform == 'darwin' else 2**10):.0f} MB")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        surroundings = {"QT_QPA_PLATFORM": "offscreen", **os.environ, "MARCHLAND_HOME": folder}
        surroundings["QT_LOGGING_RULES"] = "default.warning=false"
        for size, decorations in _SIZES:
            native.write(decorated(patchwork(size), decorations), path := Path(folder) / f"{size}.svg")
            print(f"{size:,} provinces of 200 points, and {decorations:,} decorations", flush=True)
            subprocess.run(
                [sys.executable, "-m", "tools.benchmarks.editor", path], check=True, env=surroundings
            )


if __name__ == "__main__":
    _measure(Path(sys.argv[1])) if sys.argv[1:] else main()
