"""A walk through the whole window, on a map where everything is named in markup."""

import re
from dataclasses import replace

import pytest
from PySide6.QtCore import QEvent, QEventLoop, QPoint, QTimer
from PySide6.QtGui import QAction, QHelpEvent
from PySide6.QtWidgets import QApplication, QDialog, QDockWidget, QTabWidget, QWidget
from shiboken6 import isValid

from marchland.atlas import edits
from marchland.atlas.derive import derive
from marchland.atlas.model import Artwork
from marchland.bundled import map_path
from marchland.formats import game, native
from marchland.game import Mode, Table
from marchland.lab import Plan
from marchland.ui.shell.opening import load
from marchland.ui.shell.window import MainWindow
from tests.files import samples
from tests.maps_by_hand import at
from tests.ui.shown import everything_shown
from tools.driving import Hand

NAME = '<b>&"x"</b>'
_TRACE = re.compile(r'x(?:"|&quot;)')
_DIALOG = re.compile("(?!.*(World|Invent|Open|Trace|Import|New Map|Save)).*…")
"""But for those that are slow to load, and show nothing of the open map."""


def marked_up():
    map = edits.set_setup(samples.named(NAME, f"{NAME} 2", NAME, NAME), author=NAME, notes=NAME)
    map = edits.set_facts(map, ["RED", "MID"], region=NAME, aliases=(f"{NAME} 3",))
    map = edits.set_facts(edits.set_facts(map, ["NOR"], name=f"{NAME} 4"), ["BLU"], name=f"{NAME} 5")
    map = edits.replace_kind(map, "A", replace(map.setup.kinds[0], name=NAME))
    map = edits.replace_power(map, map.setup.powers[0].id, replace(map.setup.powers[0], adjective=NAME))
    return replace(map, artwork=(Artwork(NAME, samples.picture(), "image/png", (0, 0, *map.size)),))


class Walker:
    """Notes every text on show, and turns every dialog down once it has read it."""

    def __init__(self):
        self.seen = set()
        self.timer = QTimer(interval=5)
        self.timer.timeout.connect(self._dismiss)
        self.timer.start()

    def look(self):
        QApplication.processEvents()
        self.seen |= everything_shown()

    def _dismiss(self):
        for dialog in QApplication.topLevelWidgets():
            if isinstance(dialog, QDialog) and dialog.isVisible():
                self.seen |= everything_shown()
                dialog.reject()

    def wait(self, done):
        while not done():
            QTimer.singleShot(10, (loop := QEventLoop()).quit)
            loop.exec()

    def point_at_everything(self, window):
        for widget in window.findChildren(QWidget):
            for part in (0.2, 0.5) if widget.isVisible() else ():
                spot = QPoint(round(widget.width() * part), min(12, widget.height() // 2))
                QApplication.sendEvent(
                    widget, QHelpEvent(QEvent.Type.ToolTip, spot, widget.mapToGlobal(spot))
                )
                self.seen |= everything_shown(tips_only=True)

    def turn_every_page(self, window):
        for dock in window.mode.findChildren(QDockWidget):
            dock.show()
            dock.raise_()
            QApplication.processEvents()
        for tabs in window.mode.findChildren(QTabWidget):
            for page in range(tabs.count()):
                tabs.setCurrentIndex(page)
                QApplication.processEvents()
                self.point_at_everything(tabs)
        self.point_at_everything(window)
        self.look()

    def open_every_dialog(self, window):
        for action in window.findChildren(QAction):
            if isValid(action) and action.isEnabled() and _DIALOG.fullmatch(action.text().replace("&", "")):
                action.trigger()
                self._dismiss()

    def check(self, *wanted):
        named = {(where, text) for where, text in self.seen if _TRACE.search(text)}
        spoilt = {(where, text) for where, text in named if _TRACE.search(text.replace(NAME, ""))}
        assert not spoilt, "\n".join(map(str, sorted(spoilt)))
        assert {kind for kind in wanted if not any(kind in where for where, _ in named)} == set()


@pytest.fixture
def walk(qtbot, tmp_path):
    walker, window = Walker(), MainWindow()

    def start(path, mode):
        with qtbot.waitActive(window):
            window.showNormal()
            window.resize(1366, 768)
            window.activateWindow()
        window.files.begin(load(path), mode)
        window.mode.view.setUpdatesEnabled(False)
        return walker, window

    yield start
    walker.timer.stop()
    window.set_workspace(None, "")
    window.hide()
    window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


@pytest.fixture
def map_file(tmp_path):
    native.write(marked_up(), path := tmp_path / "map.svg")
    return path


def test_in_the_editor(walk, map_file):
    walker, window = walk(map_file, "edit")
    hand = Hand(window.mode.view)
    hand.click("RED")
    walker.turn_every_page(window)
    for tool in window.mode.findChildren(QAction):
        if tool.isCheckable() and tool.actionGroup():
            tool.trigger()
            hand.click(at(2.5, 1.5))
            walker.look()
            hand.keys("Escape", "Ctrl+Z")
    walker.open_every_dialog(window)
    window.set_workspace(None, "")
    walker.look()
    walker.check("QLabel", "QToolButton", "Table", "ListView")


@pytest.mark.parametrize("way", [Mode.OPEN, Mode.HOT_SEAT, Mode.SANDBOX])
def test_at_the_table(walk, tmp_path, way):
    session = game.new(marked_up(), seed=1)
    session.give(session.seats[0], "A RED - MID\nF NOR - MID")
    session.give(session.seats[1], "A BLU - MID")
    session.resolve()
    session.give("BLUE", "A BLU - RED")
    session.rename_branch("Main", NAME)
    session.table = Table(way)
    game.write(session, path := tmp_path / "game.json")
    walker, window = walk(path, "play")
    walker.turn_every_page(window)
    hand = Hand(window.mode.view)
    for place in ("RED", "MID", "NOR", "DAL"):
        hand.click(place)
        walker.look()
    if way is Mode.OPEN:
        walker.open_every_dialog(window)
        window.workspace.game.apply(lambda session: session.concede(session.seats[0]))
        walker.turn_every_page(window)
    walker.check("QLabel")


def test_in_the_forms_and_ledgers_of_dipconomy(walk, tmp_path):
    map = native.read(map_path("dipconomy"))
    powers = tuple(replace(power, name=f"{NAME} {power.id}", adjective=NAME) for power in map.setup.powers)
    provinces = {id: replace(province, name=f"{NAME} {id}") for id, province in map.provinces.items()}
    session = game.new(replace(map, provinces=provinces, setup=replace(map.setup, powers=powers)), seed=1)
    session.resolve()
    game.write(session, path := tmp_path / "game.json")
    walker, window = walk(path, "play")
    walker.turn_every_page(window)
    walker.check("QLabel")


def test_in_the_lab(walk, map_file):
    walker, window = walk(map_file, "lab")
    study = window.mode.study
    walker.wait(lambda: study.survey)
    study.start(Plan(derive(window.workspace.map.map), 2, 1, 2))
    walker.wait(lambda: study.findings and not study.runner.active)
    study.pick(window.workspace.map.map.setup.powers[0].id)
    walker.turn_every_page(window)
    walker.check("QLabel")
