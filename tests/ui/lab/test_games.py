import csv
from dataclasses import replace

import pytest
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QHelpEvent, QImage, QTextDocumentFragment
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QComboBox, QProgressDialog, QToolTip

from marchland import lab
from marchland.errors import MarchlandError
from marchland.formats import native
from marchland.mapmodel import edits
from marchland.mapmodel.model import Look
from marchland.overwriting import write_exports
from marchland.ui.lab import colourings
from marchland.ui.lab.controls import time_left
from marchland.ui.lab.plots import with_interval
from tests.ui.app.steps import press, words
from tests.ui.lab.steps import ask_for, click_row, edit, marches, run_games, texts, turn_to, until
from tests.ui.visible_text import everything_shown
from tools.driving import LEFT, Hand, choose, named, push, type_into


def tip_at(chart, x, y):
    window = chart.window()
    QTest.mouseMove(window.windowHandle(), chart.plot.viewport().mapTo(window, chart.where(x, y).toPoint()))
    return QTextDocumentFragment.fromHtml(QToolTip.text()).toPlainText()


def click_at(chart, x, y):
    QTest.mouseClick(chart.plot.viewport(), LEFT, pos=chart.where(x, y).toPoint())


def favouring_green(map):
    map = edits.set_properties(map, ["HIL", "GAP"], home="GREEN")
    return edits.set_unit(edits.set_unit(map, "HIL", "GREEN", "A"), "GAP", "GREEN", "A")


def test_the_fields_make_the_plan_and_the_figures_are_the_labs(mode, open_lab):
    type_into(named(mode, "Seed"), "7", then=None)
    choose(named(mode, "Bots"), "Random")
    results = run_games(mode, 5, years=3)
    assert results == lab.run_trial(lab.TrialSettings(mode.document.board, 5, 7, 3, bot="random"), 0)
    assert mode.pane.page is mode.pane.outcomes and mode.maps.shown is colourings.FIGHTING
    assert results.verdict[0] in mode.pane.outcomes.verdict.lines[0]
    assert mode.pane.outcomes.verdict.heading.text() == "Too few games to tell"
    assert "Run 1: 5 games of up to 3 years, random bots, seed 7." in words(mode)
    assert open_lab().pane.controls.seed.value() == 7


def test_figures_come_in_while_games_run_and_stop_keeps_them(mode):
    type_into(named(mode, "Games"), "999999")
    until(lambda: mode.model.results)
    assert "so far" in words(mode.pane.outcomes) and "of 999,999 games" in words(mode.pane.controls)
    assert named(mode, "Games played").value() == mode.model.run.played > 0
    push(mode, "Stop")
    until(lambda: not mode.model.runner.active)
    assert "stopped early" in words(mode.pane.controls) and "so far" not in words(mode.pane.outcomes)
    press(mode, "Ctrl+R")
    press(mode, "Ctrl+.")
    until(lambda: not mode.model.runner.active)
    assert 0 < mode.model.run.played < 999_999


@pytest.mark.parametrize(
    ("seconds", "said"),
    [(3, "a few seconds"), (33, "about 35 seconds"), (57, "about 1 minute"), (7300, "about 2 hours")],
)
def test_the_time_left_is_rounded(seconds, said):
    assert time_left(seconds) == said


def test_a_run_that_fails_says_why_and_leaves_the_last_one(mode, user, monkeypatch):
    results = run_games(mode)

    def broken(*_):
        raise MarchlandError("the bot is broken")

    monkeypatch.setattr(lab, "run_trial", broken)
    user.will("OK")
    assert run_games(mode) is results
    assert "the bot is broken" in user.asked[0] and mode.model.baseline is None


def test_charts_tell_their_values_and_pick_powers(mode):
    results = run_games(mode)
    page, blue = mode.pane.outcomes, results.powers["BLUE"]
    assert tip_at(page.intervals.chart, 0.5, 1) == f"Blue: {with_interval(blue.centres, False)}"
    resting = QHelpEvent(QEvent.Type.ToolTip, QPoint(), QPoint())
    assert page.intervals.chart.eventFilter(page.intervals.chart.plot.viewport(), resting)
    choose(named(mode, "Figure to chart", QComboBox), "Draws")
    assert tip_at(page.intervals.chart, 0.01, 1).startswith(f"Blue: {blue.draws / 6:.1%}")
    click_at(page.outcomes.chart, 0.5, 2)
    assert mode.model.power == "GREEN"
    click_at(page.outcomes.chart, 0.5, 2)
    assert mode.model.power == ""

    page = turn_to(mode, "Timeline")
    assert tip_at(page.centres.chart, 0, 1).endswith("Start: 1.0 (1.0–1.0)")
    years, games = [*results.lengths.items()][-1]
    assert f"{games} game" in tip_at(page.lengths.chart, years, 0.5)
    page = turn_to(mode, "Conflict")
    assert (
        tip_at(page.attacks.chart, 1, 0)
        == f"Red attacks Blue {results.attacks['RED', 'BLUE']:.2f} times in a game"
    )
    push(mode, "Show “Who attacks whom” as a table")
    assert page.attacks.table.isVisible() and not page.attacks.chart.isVisible()
    assert page.attacks.table.rows.columns == ("Attacker", "Red", "Blue", "Green")


def test_heat_maps_show_the_fighting_and_what_nobody_uses(mode):
    results, hand = run_games(mode), Hand(mode.view)
    page, hottest = turn_to(mode, "Conflict"), max(results.fighting, key=results.fighting.get)
    assert page.fought.table.keys[0] == hottest
    assert mode.view.drawing.shading[hottest] == (colourings.HOT[-1],) and mode.view.drawing.shading[
        "FAR"
    ] == (colourings.HOT[0],)
    hand.hover(hottest)
    assert f"{results.fighting[hottest]:.2f} fights" in words(named(mode, "Under the pointer"))
    click_row(page.unused.table, "SEA")
    assert mode.view.drawing.shading["SEA"] == mode.maps.legend.keys[0].colours == (colourings.COLD[-1],)


def test_games_say_when_the_map_has_moved_on_and_then_compare(mode):
    run_games(mode, 20)
    edit(mode, lambda map: replace(map, look=Look(unit_size=250)))
    assert "older version" not in words(mode)
    edit(mode, favouring_green)
    assert "older version" in words(mode) and not mode.view.map.provinces["HIL"].supply_centre
    push(mode, "Run Again and Compare")
    until(lambda: not mode.model.runner.active)
    page, before = mode.pane.compare, mode.maps.before.view
    assert page.isVisible() and before.isVisible() and "older version" not in words(mode)
    assert "larger than chance" in page.verdict.heading.text()
    assert tip_at(page.figure.chart, 1, 2).endswith("Larger than chance")
    assert [*before.drawing.shading] == [*mode.view.drawing.shading] and {*before.drawing.shading} == {
        "HIL",
        "GAP",
    }
    assert "Added unit A HIL (GREEN)" in page.changes.lines
    assert "Changed province Hilland: supply centre no → yes" in page.changes.lines
    for title in ("Games", "Compare"):
        turn_to(mode, title)
        assert mode.view.viewport.zoom == mode.view.viewport.fit_zoom
    Hand(before).wheel("MID", 3)
    before.settle()
    assert mode.view.viewport.zoom == before.viewport.zoom > before.viewport.fit_zoom

    run_games(mode, 20)
    assert "No difference" in page.verdict.lines[0]
    choose(page.before, "Run 1: 20 games of up to 4 years, quick bots, seed 1")
    assert "larger than chance" in page.verdict.heading.text()
    turn_to(mode, "Survey")
    assert not before.isVisible()


def test_comparing_with_a_file_plays_both_versions(mode, user, tmp_path):
    native.write(favouring_green(marches()), other := tmp_path / "other.svg")
    (junk := tmp_path / "junk.svg").write_text("no map")
    ask_for(mode, 4)
    user.will(junk, "OK")
    press(mode, "Ctrl+D")
    until(lambda: not user.answers)
    assert "junk.svg" in user.asked[-1] and not mode.model.runs
    turn_to(mode, "Compare")
    user.will(other)
    push(mode, "Compare with a File…")
    until(lambda: mode.model.runs and not mode.model.runner.active)
    assert [run.played for run in mode.model.runs] == [4, 4] and "Before: other.svg" in words(mode.maps)
    assert "Removed unit A HIL (GREEN)" in mode.pane.compare.changes.lines


def test_charts_tables_and_maps_are_saved(mode, user, tmp_path):
    results = run_games(mode)
    user.will(tmp_path / "results.csv", tmp_path / "chart.png", tmp_path / "map.png")
    push(mode, "Save “Each power” as CSV")
    push(mode, "Save “How the games ended” as a picture")
    press(mode, "Ctrl+Shift+M")
    red = next(csv.DictReader((tmp_path / "results.csv").read_text().splitlines()))
    assert float(red["Centres"]) == pytest.approx(results.powers["RED"].centres.value, abs=1e-5)
    for name, colour in (("chart.png", "#a9cbe3"), ("map.png", colourings.HOT[-1])):
        picture = QImage(str(tmp_path / name))
        points = (QPoint(x, y) for x in range(0, picture.width(), 10) for y in range(0, picture.height(), 10))
        assert sum(picture.pixelColor(point).name() == colour for point in points) > 20


def test_an_export_never_replaces_the_open_map(mode, user, tmp_path, monkeypatch):
    mode.document.write(map := tmp_path / "marches.svg")
    mode.document.mark_saved(map)
    saved = map.read_bytes()
    monkeypatch.setattr("marchland.ui.lab.exporting.ask_path", lambda *_: map)
    user.will("OK")
    press(mode, "Ctrl+Shift+M")
    assert "needs another name" in user.asked[-1] and map.read_bytes() == saved


def test_everything_is_exported_and_asks_before_replacing(mode, user, tmp_path):
    (folder := tmp_path / "out").mkdir()
    (old := folder / "Marches prospects.csv").write_text("mine")
    user.will(folder, "Cancel")
    press(mode, "Ctrl+Shift+A")
    assert [*folder.iterdir()] == [old] and old.read_text() == "mine"
    run_games(mode, 2)
    user.will(folder, "Replace")
    press(mode, "Ctrl+Shift+A")
    names = {path.name.removeprefix("Marches ") for path in folder.iterdir()}
    assert names >= {"games.csv", "centres by year.png", "fighting.png", "unused provinces.png"}
    assert old.read_text().startswith("Power,")
    old.write_text("edited")
    user.will(folder, "Cancel")
    press(mode, "Ctrl+Shift+A")
    assert "Replace 1 file in out?" in user.asked[-1] and old.read_text() == "edited"


def test_names_stay_text(open_lab):
    name = '<b>&"x"</b>'
    map = edits.set_properties(edits.rename_power(marches(), "RED", name), ["MID"], name=name)
    mode = open_lab(map)
    press(mode, "]")
    run_games(mode, 2)
    run_games(mode, 2)
    assert tip_at(mode.pane.outcomes.intervals.chart, 0.5, 0).startswith(name)
    for page in mode.pane.pages:
        turn_to(mode, page.title.replace("&", ""))
    shown = [text for _, text in everything_shown() if 'x"' in text or "x&" in text]
    assert len(shown) > 3 and all(name in text for text in shown)


def test_the_wheel_over_a_chart_scrolls_the_page(mode):
    run_games(mode, 2)
    page = turn_to(mode, "Timeline")
    at = page.centres.chart.mapTo(mode, QPoint(200, 100))
    QTest.wheelEvent(mode.windowHandle(), at, QPoint(0, -120), QPoint(), Qt.KeyboardModifier.NoModifier)
    assert page.scroller.verticalScrollBar().value() > 0


def test_exporting_everything_shows_its_progress_and_can_be_cancelled(mode, user, tmp_path, monkeypatch):
    def write_and_cancel(files, force):
        write_exports(files, force)
        mode.findChild(QProgressDialog).cancel()

    monkeypatch.setattr("marchland.ui.lab.exporting.write_exports", write_and_cancel)
    (folder := tmp_path / "out").mkdir()
    user.will(folder)
    press(mode, "Ctrl+Shift+A")
    assert (len([*folder.iterdir()]), mode.view.toast.text()) == (1, "Saved 1 file in out")


def test_a_power_that_is_left_with_no_centre_is_in_exile(mode):
    results = run_games(mode, 1, years=1)
    landless = replace(results.games[0], centres={**results.games[0].centres, "RED": 0})
    mode.model.run.results = replace(results, games=(landless,))
    mode.model.pick("RED")
    assert texts(turn_to(mode, "Games").games.table, "1")[2] == "drew, in exile with no centre"
