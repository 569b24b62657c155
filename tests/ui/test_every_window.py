"""A walk through every mode and dialog, on maps where everything is named in markup.

Names must stay text, controls must have names, Tab must go round in reading order, and all must fit.
"""

import pkgutil
from dataclasses import replace
from importlib import import_module

import pytest
from msgspec import structs
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication, QDialog, QDockWidget, QLineEdit, QPlainTextEdit, QVBoxLayout

import marchland.ui
from marchland.bundled import map_path
from marchland.formats import game, native
from marchland.game.record import Mode, Table
from marchland.lab import TrialSettings
from marchland.mapmodel import edits
from marchland.mapmodel.derive import derive
from marchland.mapmodel.model import Artwork
from marchland.server import addresses
from marchland.ui.app.opening import load
from marchland.ui.app.window import MainWindow
from marchland.ui.dialogs.new_map import NewMapDialog
from marchland.ui.play.dialogs import ClockDialog, DiceDialog, PinDialog, SetPinDialog
from marchland.ui.play.house_rules import HouseRulesDialog
from marchland.ui.play.invite_dialog import InviteDialog, StartHostingDialog
from marchland.ui.play.new_game import NewGameDialog
from marchland.ui.widgets.message_boxes import CANCEL, Question
from tests.files import samples
from tests.maps_by_hand import at
from tests.ui.accessibility import accessibility_faults
from tests.ui.walker import NAME, Walker
from tools.driving import Hand


def marked_up():
    map = edits.set_setup(samples.named(NAME, f"{NAME} 2", NAME, NAME), author=NAME, notes=NAME)
    map = edits.set_properties(map, ["RED", "MID"], region=NAME, aliases=(f"{NAME} 3",))
    map = edits.set_properties(
        edits.set_properties(map, ["NOR"], name=f"{NAME} 4"), ["BLU"], name=f"{NAME} 5"
    )
    map = edits.replace_kind(map, "A", replace(map.setup.kinds[0], name=NAME))
    map = edits.replace_power(map, map.setup.powers[0].id, replace(map.setup.powers[0], adjective=NAME))
    return replace(map, artwork=(Artwork(NAME, samples.picture(), "image/png", (0, 0, *map.size)),))


@pytest.fixture
def walk(qtbot, tmp_path, monkeypatch):
    """`walk(content, mode)` opens a map or a game from a file."""
    monkeypatch.setattr("platformdirs.user_documents_path", lambda: tmp_path)
    monkeypatch.setattr("marchland.ui.app.start_screen.fetch_thumbnail", lambda *_: None)
    walker = Walker(window := MainWindow())

    def start(content, mode):
        writer, path = (game, tmp_path / "game.json") if mode == "play" else (native, tmp_path / "map.svg")
        writer.write(content, path)
        with qtbot.waitActive(window):
            window.showNormal()
            window.resize(1366, 768)
            window.activateWindow()
        window.files.begin(load(path), mode)
        window.mode.view.setUpdatesEnabled(False)
        return walker, window

    yield start
    walker.timer.stop()
    window.files.autosave.follow(None)
    window.set_workspace(None, "")
    window.hide()
    window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def contested():
    session = game.new(marked_up(), seed=1)
    session.give(session.seats[0], "A RED - MID\nF NOR - MID")
    session.give(session.seats[1], "A BLU - MID")
    session.resolve()
    session.give("BLUE", "A BLU - RED")
    session.rename_branch("Main", NAME)
    return session


def our_dialogs():
    """Every class of dialog that is not just the base of others."""
    for module in pkgutil.walk_packages(marchland.ui.__path__, "marchland.ui."):
        import_module(module.name)
    kinds = [QDialog]
    for kind in kinds:
        kinds += kind.__subclasses__()
    return {kind for kind in kinds if kind.__module__.startswith("marchland.") and not kind.__subclasses__()}


def test_the_editor(walk):
    walker, window = walk(marked_up(), "edit")
    hand = Hand(window.mode.view)
    hand.click("RED")
    walker.turn_every_page()
    for dock in window.mode.findChildren(QDockWidget):
        dock.hide()
    for tool in window.mode.findChildren(QAction):
        if tool.isCheckable() and tool.actionGroup():
            tool.trigger()
            hand.click(at(2.5, 1.5))
            walker.read()
            window.mode.editor.entry.drop()  # There Tab goes to the next province, until none is left.
            walker.try_keys()
            hand.keys("Escape", "Ctrl+Z")
    walker.check("QLabel", "QToolButton", "Table", "ListView")


def test_the_start_screen_and_advice_in_place_of_a_board(walk):
    walker, window = walk(edits.set_setup(marked_up(), victory=99), "edit")
    window.show_mode("play")
    window.banners.post("news", NAME, {"Look": print})
    assert window.mode is None
    walker.look()
    window.set_workspace(None, "")
    walker.look()
    walker.check("QLabel")


@pytest.mark.parametrize("way", [Mode.OPEN, Mode.HOT_SEAT, Mode.SANDBOX])
def test_the_table(walk, way):
    session = contested()
    session.record = structs.replace(session.record, table=Table(way))
    walker, window = walk(session, "play")
    walker.turn_every_page()
    hand = Hand(window.mode.view)
    for place in ("RED", "MID", "NOR", "DAL"):
        hand.click(place)
        walker.read()
    if way is Mode.OPEN:
        window.mode.commands.history.earlier.trigger()
        walker.look()
        window.workspace.game.apply(lambda session: session.concede(session.seats[0]))
        walker.turn_every_page()
    walker.check("QLabel")


@pytest.mark.parametrize("name", ["dipconomy", "dodecodonia", "ww2-1931"])
def test_the_other_games(walk, name):
    map = native.read(map_path(name))
    powers = tuple(replace(power, name=f"{NAME} {power.id}", adjective=NAME) for power in map.setup.powers)
    provinces = {id: replace(province, name=f"{NAME} {id}") for id, province in map.provinces.items()}
    session = game.new(replace(map, provinces=provinces, setup=replace(map.setup, powers=powers)), seed=1)
    session.resolve()
    walker, window = walk(session, "play")
    walker.turn_every_page()
    walker.open_every_dialog("Game")
    window.files.new_game()
    walker.dismiss()
    walker.check("QLabel")


def test_the_lab(walk):
    walker, window = walk(marked_up(), "lab")
    model = window.mode.model
    walker.wait(lambda: model.survey)
    model.start(TrialSettings(derive(window.workspace.map.map), 2, 1, 2))
    walker.wait(lambda: model.results and not model.runner.active)
    model.pick(window.workspace.map.map.setup.powers[0].id)
    walker.turn_every_page()
    walker.check("QLabel")


def test_every_dialog(walk, tmp_path, monkeypatch):
    walker, window = walk(contested(), "play")
    walker.open_every_dialog("File", "Orders", "Game", "History", "Help")
    model = window.mode.model
    seats = model.snapshot.seats
    by_hand = (ClockDialog(window, model), DiceDialog(window, model, seats, None))
    by_hand += (HouseRulesDialog(window, window.document.map, window.document.map),)
    for dialog in (*by_hand, SetPinDialog(window, model), PinDialog(window, model, seats, print)):
        dialog.open()
        walker.dismiss()
    phones = window.mode.commands.phones
    monkeypatch.setattr(addresses, "PORT", 0)
    phones.start(addresses.LOOPBACK)
    phones.invitation.ask(next(iter(model.snapshot.board.powers)), NAME[:40])
    for dialog in (StartHostingDialog(window, model, phones, print), InviteDialog(window, model, phones)):
        dialog.open()
        walker.dismiss()
    phones.stop()
    window.show_mode("edit")
    walker.open_every_dialog("Map")
    (drawing := tmp_path / "drawing.svg").write_text(
        samples.DRAWING.replace("Zürich", "&lt;b>&amp;&quot;x&quot;&lt;/b>"), "utf-8"
    )
    window.files.import_files([drawing])
    walker.dismiss()
    window.workspace.map.apply("Retitle", lambda map: edits.set_setup(map, title=f"{NAME} 2"))
    assert not window.files.may_close()
    walker.check("QLabel")
    assert {kind.__name__ for kind in our_dialogs() - walker.dialogs} == {
        "ProgressDialog"
    }  # Qt's, with one button.


def test_a_form_keeps_its_order_when_its_rows_change(walk):
    walker, window = walk(marked_up(), "edit")
    walker.timer.stop()
    (dialog := NewGameDialog(window, window.workspace.map.map)).open()
    for index in range(dialog.rules.count()):
        dialog.rules.setCurrentIndex(index)
        QApplication.processEvents()
        assert accessibility_faults(dialog) == set()
    dialog.reject()


def test_a_form_opens_on_its_first_field(walk):
    walker, window = walk(marked_up(), "edit")
    walker.timer.stop()
    (dialog := NewMapDialog(window)).open()
    assert dialog.focusWidget() is dialog.title
    dialog.reject()


@pytest.mark.parametrize(("answers", "taken"), [(["Discard"], CANCEL), (["Save", "Discard"], "Save")])
def test_enter_does_not_confirm_a_loss(show, qtbot, answers, taken):
    question = show(Question(None, "Sure?", "", [*answers, CANCEL]))
    qtbot.keyClick(question.focusWidget(), Qt.Key.Key_Return)
    assert (question.answer, question.isVisible()) == (taken, False)


def test_the_walk_notices_each_accessibility_fault(show):
    column, fields = QVBoxLayout(dialog := QDialog()), [QLineEdit(dialog) for _ in range(4)]
    for number in (0, 2, 1, 3):
        fields[number].setAccessibleName(str(number or ""))
        column.addWidget(fields[number])
    fields[3].setMinimumHeight(700)
    found = "\n".join(accessibility_faults(show(dialog)))
    assert [fault for fault in ("has no name", "Tab goes back", "it needs") if fault not in found] == []
    column.addWidget(trap := QPlainTextEdit())
    trap.show()
    assert any("traps Tab" in each for each in accessibility_faults(dialog))
