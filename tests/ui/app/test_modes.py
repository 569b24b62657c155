from collections import Counter

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QDialog, QDockWidget, QTreeWidget

from marchland.board import Terrain
from marchland.formats import game, native
from marchland.game.record import Mode
from marchland.mapmodel import edits
from marchland.ui.app import appearance
from marchland.ui.editor.options import Option
from marchland.ui.play.new_game import NewGameDialog
from tests.maps_by_hand import sketch
from tests.ui.app.steps import order, press, retitle, words
from tests.ui.duel import duel
from tools.driving import choose, named, push, type_into


def close_border(window):
    window.workspace.map.apply("Terrain", lambda map: edits.set_terrain(map, ["HIL"], Terrain.IMPASSABLE))


def test_one_key_goes_to_play_and_back_with_nothing_lost(launch, map_file):
    window = launch(map_file)
    retitle(window, "Changed")
    press(window, "F5")
    order(window, resolve=True)
    order(window, "A MID - BLU")
    press(window, "F5")
    assert window.mode_name == "edit" and window.menus.undo.text() == "&Undo change title"
    push(window, "Play")
    session = window.workspace.game.session
    assert (window.mode_name, session.phase, session.draft("RED")) == ("play", "F1901M", ("A MID - BLU",))


def test_undo_and_redo_have_their_keys(launch, map_file):
    window = launch(map_file)
    retitle(window, "Changed")
    press(window, "Ctrl+Z")
    assert window.workspace.map.map.setup.title == "Duel" and not window.isWindowModified()
    press(window, "Ctrl+Shift+Z")
    assert window.workspace.map.map.setup.title == "Changed"


def test_the_zoom_has_keys_and_carries_over_to_the_other_mode(launch, map_file):
    window = launch(map_file)
    fitted = window.mode.view.viewport.zoom
    press(window, "+")
    window.mode.view.settle()
    closer = window.mode.view.viewport.zoom
    press(window, "F5")
    assert window.mode.view.viewport.zoom == closer > fitted
    press(window, "Ctrl+0")
    window.mode.view.settle()
    assert window.mode.view.viewport.zoom == window.mode.view.viewport.fit_zoom


def test_a_game_that_has_not_begun_just_follows_the_map(launch, map_file):
    window = launch(map_file, "play")
    press(window, "F5")
    window.workspace.map.apply("Unit", lambda map: edits.set_unit(map, "DAL", "RED", "A"))
    press(window, "F5")
    assert "A DAL" in window.workspace.game.session.position().units["RED"]


@pytest.mark.parametrize(
    ("answer", "mode", "phase", "linked"),
    [
        ("Repair the Game", "play", "F1901M", False),
        ("Start Again", "play", "S1901M", False),
        ("Keep the Old Map", "play", "F1901M", True),
        ("Cancel", "edit", "F1901M", True),
    ],
)
def test_editing_the_map_of_a_running_game(launch, map_file, user, answer, mode, phase, linked):
    window = launch(map_file, "play")
    order(window, resolve=True)
    press(window, "F5")
    close_border(window)
    user.will(answer)
    push(window, "Play")
    session = window.workspace.game.session
    assert any("BLU" in line and "HIL" in line for line in user.asked[0].splitlines())
    assert (window.mode_name, session.phase, "HIL" in session.board.army_links["BLU"]) == (
        mode,
        phase,
        linked,
    )
    assert named(window, mode.title()).isChecked()


def test_a_declined_repair_is_not_offered_again_until_it_is_asked_for(launch, map_file, user):
    window = launch(map_file, "play")
    order(window)
    close_border(window)
    user.will("Keep the Old Map", "Repair the Game")
    for _ in range(4):
        press(window, "F5")
    assert len(user.asked) == 1
    next(action for action in window.actions() if action.iconText().startswith("Repair")).trigger()
    assert "HIL" not in window.workspace.game.session.board.army_links


def test_a_repair_mends_the_real_game_while_a_what_if_is_on_show(launch, map_file, user):
    window = launch(map_file, "play")
    order(window, resolve=True)
    window.mode.model.screen.play_from(0)
    press(window, "F5")
    close_border(window)
    user.will("Repair the Game")
    press(window, "F5")
    saved = game.loads(game.dumps(window.workspace.game.session))
    assert saved.branches == ("Main",) and "HIL" not in saved.board.army_links


@pytest.mark.parametrize("way", [Mode.OPEN, Mode.HOT_SEAT])
def test_a_repair_in_hot_seat_is_logged_and_names_no_order(launch, map_file, user, way):
    window = launch(map_file, "play")
    window.mode.model.screen.set_mode(way)
    window.mode.model.controller.give("BLUE", "BLUE", "BLU - HIL")
    press(window, "F5")
    close_border(window)
    user.will("Repair the Game")
    press(window, "F5")
    assert ("A BLU - HIL" in user.asked[0]) == (way is Mode.OPEN)
    assert bool(window.workspace.game.session.record.log) == (way is Mode.HOT_SEAT)


def test_export_opens_its_dialog_on_the_game(launch, map_file, monkeypatch):
    opened = []
    monkeypatch.setattr(
        "marchland.ui.dialogs.export.dialog.ExportDialog.exec", lambda dialog: opened.append(words_of(dialog))
    )
    press(launch(map_file, "play"), "Ctrl+E")
    assert any("1901" in text for text in opened[0])


def words_of(dialog):
    return [box.currentText() for box in dialog.findChildren(QComboBox)]


def test_a_repaired_game_holds_its_map_so_only_the_game_needs_saving(launch, tmp_path, user):
    game.write(game.new(duel()), path := tmp_path / "game.json")
    window = launch(path, "edit")
    close_border(window)
    user.will("Repair the Game", "Save")
    press(window, "F5")
    assert window.close() and "HIL" not in game.read(path).board.army_links


def test_a_map_with_no_powers_gets_advice(launch):
    window = launch(None, "edit")
    press(window, "F5")
    assert "no powers yet" in words(window)
    push(window, "Open the Powers Panel")
    assert window.mode_name == "edit" and "A game needs powers" in words(window)


def test_a_drawing_with_no_powers_plays_in_one_click(launch, tmp_path):
    native.write(bare := sketch("n n n n \n A B C D \n E E F F"), path := tmp_path / "bare.svg")
    window = launch(path, "play")
    push(window, "Place Powers for Me")
    assert window.mode_name == "play" and len(window.workspace.game.session.seats) == 2
    window.workspace.map.undo()
    assert window.workspace.map.map == bare


def test_a_map_with_errors_lists_them_and_can_be_played_anyway(launch, tmp_path):
    native.write(edits.set_setup(duel(), victory=9), path := tmp_path / "flawed.svg")
    window = launch(path, "play")
    assert "errors" in words(window) and "9" in words(window) and window.mode is None
    push(window, "Play Anyway")
    assert window.mode is not None and window.workspace.game.session.seats == ("RED", "BLUE")


def test_new_game_asks_before_it_starts_on_a_map_with_errors(launch, tmp_path, user):
    native.write(edits.set_setup(duel(), victory=9), path := tmp_path / "flawed.svg")
    window = launch(path, "edit")
    press(window, "Ctrl+Shift+N")
    user.will("Cancel")
    push(dialog := window.findChild(NewGameDialog), "Start")
    assert "9" in user.asked[-1] and window.workspace.game is None
    user.will("Play Anyway")
    push(dialog, "Start")
    assert window.workspace.game.session.seats == ("RED", "BLUE")


def test_a_new_game_takes_its_way_of_playing_and_seed(launch, map_file, user):
    window = launch(map_file, "play")
    order(window)
    press(window, "Ctrl+Shift+N")
    dialog = window.findChild(NewGameDialog)
    choose(dialog.way, "Sandbox: any position, with a preview")
    user.will("Discard")
    type_into(dialog.seed, "42")
    session = window.workspace.game.session
    assert (session.record.table.mode, session.record.seed, session.draft("RED")) == (Mode.SANDBOX, 42, ())
    assert window.mode.document.session is session


def test_docks_remember_their_layout_and_can_be_reset(launch, map_file):
    window = launch(map_file)
    press(window, "Alt+6")
    window.close()
    window = launch(map_file)
    table = window.findChild(QDockWidget, "Province table")
    assert table.isVisible()
    window.reset_layout()
    assert not table.isVisible()


@pytest.mark.parametrize("mode", ["edit", "play", "lab"])
def test_no_key_means_two_things_and_every_button_has_a_name(launch, map_file, mode):
    window = launch(map_file, mode)
    # Tools share keys among their options, as only one is in hand at a time.
    for tool in "VDBHU" if mode == "edit" else [None]:
        if tool:
            press(window, tool)
        own = {
            action for action in window.mode.findChildren(QAction) if not isinstance(action.parent(), Option)
        }
        actions = {*window.actions(), *own, *window.mode.view.actions()}
        keys = Counter(key.toString() for action in actions for key in action.shortcuts())
        assert [key for key, uses in keys.items() if uses > 1] == []
    buttons = (b for b in window.findChildren(QAbstractButton) if b.isVisible() and b.window() is window)
    assert [
        b for b in buttons if not (b.text() or b.accessibleName() or b.objectName().startswith("qt_"))
    ] == []


def test_the_list_of_shortcuts_comes_from_the_menus(launch, map_file):
    window = launch(map_file)
    press(window, "F1")
    tree = window.findChild(QDialog).findChild(QTreeWidget)
    (row,) = tree.findItems("Switch Edit and Play", Qt.MatchFlag.MatchRecursive)
    assert row.text(1) == "F5"


def test_dark_is_dark_and_is_remembered(qapp):
    palette = qapp.palette()
    try:
        appearance.choose_scheme("Dark")
        assert (
            QApplication.palette().window().color().lightness() < 80 and appearance.chosen_scheme() == "Dark"
        )
    finally:
        qapp.setStyleSheet("")
        qapp.styleHints().unsetColorScheme()
        qapp.setPalette(palette)
