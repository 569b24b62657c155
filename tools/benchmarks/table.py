"""Play mode, from a click or a key to the finished picture, on bundled maps and among 100 fleets."""

import os
import statistics
import time
from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from marchland.board import Province, Terrain, Unit
from marchland.formats import game
from marchland.game.position import units_in
from marchland.game.session import Session
from marchland.mapmodel.derive import derive
from marchland.mapmodel.model import Map
from marchland.ui.app.documents import GameDocument
from marchland.ui.play.mode import PlayMode
from tools.benchmarks.synthetic import patchwork

_PROVINCES, _COLUMNS, _TRIES = 220, 20, 10


def _armada() -> Map:
    """One ocean of 100 seas winds past almost every province, so that an army may be convoyed anywhere."""
    map = patchwork(_PROVINCES, sea=0)
    seas = [row * _COLUMNS + column for row in (1, 3, 5, 7, 9) for column in range(_COLUMNS - 1)]
    seas += [row * _COLUMNS + 5 for row in (0, 2, 4, 6, 8)]
    ocean = {f"P{n}": Province(f"P{n}", f"Sea {n}", Terrain.SEA) for n in seas}
    map = replace(map, provinces={**map.provinces, **ocean})
    provinces, powers = derive(map).provinces.values(), [power.id for power in map.setup.powers]
    places = [("F", each.id) for each in provinces if each.terrain is Terrain.SEA]
    places += [("A", each.id) for each in provinces if each.terrain is Terrain.COAST][::3]
    units = tuple(Unit(powers[n % len(powers)], *place) for n, place in enumerate(places))
    return replace(map, setup=replace(map.setup, units=units))


class _Timer:
    def __init__(self, mode: PlayMode) -> None:
        self.view = mode.view
        self.times: dict[str, list[tuple[float, float]]] = {}

    def click(self, at: str) -> None:
        point = self.view.to_widget(self.view.drawing.unit_position(at))
        QTest.mouseClick(self.view, Qt.MouseButton.LeftButton, pos=point)

    def key(self, letter: str) -> None:
        QTest.keyClick(self.view, letter)

    def time(self, name: str, gesture: Callable[..., None], *what: object) -> None:
        cpu, wall = time.process_time(), time.perf_counter()
        gesture(*what)
        self.view.settle()
        QApplication.processEvents()
        self.times.setdefault(name, []).append((time.process_time() - cpu, time.perf_counter() - wall))

    def report(self, heading: str) -> None:
        print(heading)
        for name, times in self.times.items():
            cpu, wall = ([seconds * 1000 for seconds in column] for column in zip(*times, strict=True))
            print(
                f"  {name:34} CPU median {statistics.median(cpu):4.0f} ms, worst {max(cpu):4.0f} ms;"
                f" wall median {statistics.median(wall):4.0f} ms"
            )


def _open(session: Session) -> PlayMode:
    mode = PlayMode(GameDocument(session))
    mode.resize(1366, 690)
    mode.show()
    QApplication.processEvents()
    mode.view.settle()
    return mode


def _bundled(name: str) -> None:
    """The first movement phase, ordered unit by unit and then panned at three times the fitted size."""
    session = game.new(name, seed=1)
    while not session.position().units:
        for seat in session.seats:
            for centre in session.position().centres[seat]:
                session.give(seat, f"Build {next(iter(session.board.kinds))} {centre}")
        session.resolve()
    mode = _open(session)
    timer, units = _Timer(mode), units_in(session.position().units)
    for unit in units:
        timer.time("pick up a unit: its targets lit", timer.click, unit.at)
        if mode.ordering.picker.path and mode.ordering.picker.places:
            timer.time("give its move", timer.click, max(mode.ordering.picker.places))
        mode.view.cancel()
    mode.view.zoom_by(3, glide=False)
    mode.view.settle()
    for frame in range(60):
        timer.time("pan 25 pixels, until sharp", mode.view.pan_by, QPointF(-25 if frame < 20 else 25, 0))
    timer.report(f"{name}: {len(session.board.provinces)} provinces, {len(units)} units")
    mode.close()


def _crowded() -> None:
    mode = _open(game.new(_armada(), seed=1))
    timer, units, most = _Timer(mode), mode.view.map.setup.units, 0
    armies, fleets = ([unit.at for unit in units if unit.kind == kind] for kind in "AF")
    for army in armies[:_TRIES]:
        timer.time("pick up an army: its targets lit", timer.click, army)
        most = max(most, len(mode.ordering.picker.places))
        timer.time("give its move", timer.click, max(mode.ordering.picker.places))
        mode.view.cancel()
    for fleet in fleets[:: len(fleets) // _TRIES]:
        for key, verb in (("s", "support"), ("c", "convoy")):
            timer.time("pick up a fleet: its targets lit", timer.click, fleet)
            timer.time(f"{verb}: the units lit", timer.key, key)
            if len(mode.ordering.picker.path) == 2:
                timer.time(f"{verb}: the targets lit", timer.click, min(mode.ordering.picker.places))
            mode.view.cancel()
    timer.time("resolve", mode.model.resolve)
    mode.reviewing.play()
    for _ in range(_TRIES):
        timer.time("a frame of the glide", mode.view.update)
    timer.report(f"{_PROVINCES} provinces, {len(fleets)} fleets, {len(armies)} armies, up to {most} targets")
    mode.close()


def main() -> None:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    QApplication([])
    _crowded()
    for name in ("standard", "ww2-1931"):
        _bundled(name)


if __name__ == "__main__":
    main()
