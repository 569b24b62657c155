"""Text that is typed but not entered is kept by Save, Play and Quit."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QTableView, QWidget

from marchland.formats import game, native
from marchland.ui.play.new_game import NewGameDialog
from tests.ui.app.steps import press
from tools.driving import LEFT, Hand, named, push, type_into


def field(window, keys, name, text):
    press(window, keys)
    type_into(named(window.mode, name, QWidget), text, then=None)


def title(window):
    field(window, "Alt+3", "Title", "Typed")
    return lambda map: map.setup.title == "Typed"


def notes(window):
    field(window, "Alt+3", "Notes", "Typed")
    return lambda map: map.setup.notes == "Typed"


def year(window):
    field(window, "Alt+3", "First year", "1066")
    return lambda map: map.setup.first_year == 1066


def region(window):
    Hand(window.mode.view).click("MID")
    field(window, "Alt+1", "Region", "Typed")
    return lambda map: map.provinces["MID"].region == "Typed"


def name_on_the_map(window):
    Hand(window.mode.view).double_click("MID")
    QTest.keyClicks(window.focusWidget(), "Typed")
    return lambda map: "Typed" in [province.name for province in map.provinces.values()]


def table_cell(window):
    press(window, "Alt+6")
    table = named(window.mode, "Provinces", QTableView)
    QTest.mouseClick(table.viewport(), LEFT, pos=table.visualRect(table.model().index(0, 0)).center())
    QTest.keyClick(table, Qt.Key.Key_F2)
    type_into(window.focusWidget(), "Typed", then=None)
    return lambda map: "Typed" in [province.name for province in map.provinces.values()]


def new_power(window):
    field(window, "H", "New powers", "Typed")
    return lambda map: "Typed" in [power.name for power in map.setup.powers]


FIELDS = [title, notes, year, region, name_on_the_map, table_cell, new_power]


@pytest.mark.parametrize("type_in", FIELDS)
def test_save_keeps_it(launch, map_file, type_in):
    holds_it = type_in(window := launch(map_file))
    press(window, "Ctrl+S")
    assert holds_it(native.read(map_file))


@pytest.mark.parametrize("type_in", FIELDS)
def test_play_keeps_it(launch, map_file, type_in):
    holds_it = type_in(window := launch(map_file))
    press(window, "F5")
    assert window.mode_name == "play" and holds_it(window.workspace.map.map)


@pytest.mark.parametrize("type_in", FIELDS)
def test_quit_keeps_it_even_while_another_window_is_active(launch, map_file, user, show, type_in):
    holds_it = type_in(window := launch(map_file))
    assert QApplication.activeWindow() is window
    show(QWidget())
    user.will("Save")
    assert window.close()
    assert holds_it(native.read(map_file))


def test_a_new_game_gets_it(launch, map_file):
    holds_it = title(window := launch(map_file))
    press(window, "Ctrl+Shift+N")
    push(window.findChild(NewGameDialog), "Start")
    assert holds_it(window.workspace.game.map)


@pytest.mark.parametrize("keys", ["Ctrl+Q", "F5"])
def test_text_that_is_refused_keeps_the_editor_open_to_say_why(launch, map_file, keys):
    window = launch(map_file)
    Hand(window.mode.view).click("MID")
    field(window, "Alt+1", "Abbreviation", "RED")
    press(window, keys)
    assert window.isVisible() and window.mode_name == "edit"
    assert "RED" in window.mode.view.toast.text()


def test_quit_keeps_an_order_that_is_typed_but_not_entered(launch, map_file, user, tmp_path):
    window = launch(map_file, "play")
    type_into(window.mode.pane.line.edit, "A RED - MID", then=None)
    user.will("Save", path := tmp_path / "game.json")
    assert window.close()
    assert game.read(path).draft("RED") == ("A RED - MID",)
