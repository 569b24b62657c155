import multiprocessing
import re
from collections import Counter
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDockWidget

from marchland.formats import native
from marchland.mapmodel import edits
from marchland.ui.lab import colourings
from marchland.ui.lab.runs import Runner
from tests.ui.app.steps import order, press, words
from tests.ui.lab.steps import ask_for, click_row, marches, run_games, texts, turn_to, until
from tools.driving import Hand, push


@pytest.fixture
def in_lab(launch, tmp_path):
    def run(map):
        native.write(map, path := tmp_path / "marches.svg")
        window = launch(path)
        push(window, "Lab")
        until(lambda: window.mode.model.current)
        return window

    return run


def back_to_lab(window):
    press(window, "Ctrl+3")
    until(lambda: window.mode.model.current)


def test_any_game_opens_on_the_board_as_it_was_played(in_lab, user):
    window = in_lab(marches())
    results = run_games(window.mode)
    page = turn_to(window.mode, "Games")
    Hand(window.mode.view).click("RED")
    assert page.games.table.rows.columns[2] == "Red" and texts(page.games.table, "3")[0] == "3"
    gestures = (
        lambda: click_row(page.games.table, "1", double=True),
        lambda: QTest.keyClick(page.games.table, Qt.Key.Key_Return),
        lambda: push(page, "Open on the Board"),
        lambda: press(window, "Ctrl+B"),
    )
    for game, gesture in zip(results.games, gestures, strict=False):
        click_row(page.games.table, str(game.number))
        gesture()
        until(lambda: window.mode_name == "play")
        scores = window.workspace.game.session.view().scores
        assert {power: scores.get(power, 0) for power in game.centres} == game.centres
        back_to_lab(window)
    assert window.mode.model.results is results


def test_opening_a_game_asks_about_the_one_on_the_board(in_lab, user):
    window = in_lab(marches())
    press(window, "Ctrl+2")
    order(window)
    mine = window.workspace.game
    back_to_lab(window)
    run_games(window.mode, 1)
    user.will("Cancel")
    click_row(turn_to(window.mode, "Games").games.table, "1", double=True)
    until(lambda: user.asked)
    assert (window.workspace.game, window.mode_name) == (mine, "lab")


@pytest.mark.parametrize("keys", ["Ctrl+W", "Ctrl+Q"])
def test_closing_leaves_no_worker(in_lab, monkeypatch, keys):
    monkeypatch.setattr(Runner, "workers", 1)
    window, others = in_lab(marches()), {*multiprocessing.active_children()}
    ask_for(window.mode, 999_999)
    press(window, "Ctrl+R")
    until(lambda: {*multiprocessing.active_children()} - others)
    press(window, "F5")
    press(window, keys)
    assert {*multiprocessing.active_children()} <= others


def test_the_pane_is_as_wide_the_next_time(in_lab):
    window = in_lab(marches())
    width = window.mode.dock.width()
    press(window, "Ctrl+Q")
    assert in_lab(marches()).mode.dock.width() == width > window.mode.pane.minimumWidth()


def test_a_map_that_cannot_be_played_says_what_it_needs(in_lab):
    map = marches()
    for power in map.setup.powers:
        map = edits.replace_power(map, power.id, None)
    window = in_lab(map)
    assert "no powers yet" in words(window) and not window.mode.pane.controls.go.isEnabled()
    push(window, "Open the Powers Panel")
    assert window.mode_name == "edit" and window.findChild(QDockWidget, "Powers").isVisible()
    back_to_lab(window)
    push(window, "Place Powers for Me")
    until(lambda: window.mode.model.survey)
    assert window.mode.pane.controls.go.isEnabled() and window.mode.pane.survey.isVisible()


def test_an_edit_made_elsewhere_is_surveyed_on_coming_back(in_lab):
    window = in_lab(marches())
    press(window, "F5")
    window.workspace.map.apply("Change", lambda map: edits.set_setup(map, victory=99))
    back_to_lab(window)
    assert "99" in " ".join(window.mode.pane.notice.lines)


def test_every_page_works_in_a_game_without_units(open_lab):
    mode = open_lab(native.read(Path(__file__).parents[3] / "maps" / "dodecodonia.svg"))
    press(mode, "]")
    assert [key.text for key in mode.maps.legend.keys] == ["its own", "a neighbour's"]
    assert "Turns" in words(mode.pane.controls)
    run_games(mode, 2)
    assert mode.pane.outcomes.measure.currentText() == "Wins" and colourings.USE not in mode.maps.offered
    assert not turn_to(mode, "Timeline").centres.isVisible() and mode.pane.timeline.eliminations.isVisible()
    assert not turn_to(mode, "Conflict").unused.isVisible() and mode.pane.conflict.fought.isVisible()
    assert turn_to(mode, "Games").games.table.rows.columns[-1] == "Turns"


@pytest.mark.parametrize("name", ["edit", "play", "lab"])
def test_the_shared_menus_give_each_entry_a_letter_of_its_own(launch, tmp_path, name):
    native.write(marches(), path := tmp_path / "marches.svg")
    window = launch(path, name)

    def faults(menu, deep):
        if deep:
            menu.aboutToShow.emit()
        entries = [entry for entry in menu.actions() if not entry.isSeparator()]
        letters = [[*re.findall("&(.)", entry.text().lower()), ""][0] for entry in entries]
        uses = Counter(letters)
        yield from (
            e.text() for e, letter in zip(entries, letters, strict=True) if not letter or uses[letter] > 1
        )
        for entry in entries:
            if entry.menu() and (deep or entry.iconText() in ("File", "View", "Lab", "Help")):
                yield from faults(entry.menu(), True)

    assert [*faults(window.menuBar(), False)] == []
