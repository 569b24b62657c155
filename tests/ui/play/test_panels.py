import csv

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog

from marchland.game import MASTER
from marchland.game.report import delimited
from marchland.game.view import TablePanel
from marchland.ui.play.panels.table import rows_of
from marchland.ui.widgets.tables import TableView


def test_menu_entries_at_the_first_step_are_the_active_seats(play, auction):
    player = play(auction)
    player.tap_row("Italy")
    player.push("Claim")
    assert player.lit == {"SPA", "SWE"}
    player.click("SWE")
    player.tap_row("France")
    player.keys("F6", "P")
    assert (auction.draft("ITALY"), auction.draft("FRANCE")) == (("CLAIM SWE",), ("PASS",))


def test_a_form_gives_its_order_as_it_changes_in_one_step_of_undo(play, auction):
    player = play(auction)
    player.tap_row("Italy")
    form = player.pane.notes.section("Bid of ITALY")
    player.tap(form.editors["sum"])
    player.keys("Ctrl+A")
    player.type("219")
    assert auction.draft("ITALY") == ("BID 219",)
    assert ">4000<" in form.figures.text()
    assert form.editors["sum"].hasFocus()
    player.mode.undo()
    assert (auction.draft("ITALY"), form.editors["sum"].value()) == ((), 0)


def test_a_form_with_a_button_waits_for_it_and_keeps_what_was_typed(play, auction):
    player = play(auction)
    form = player.pane.notes.section("Overrule")
    player.tap(form.editors["why"])
    player.type("said {who}")
    player.keys("Shift+Tab", "Down")
    player.model.give("FRANCE", "PASS")
    assert not auction.draft(MASTER)
    player.push("Decree")
    assert auction.draft(MASTER) == ("DECREE ITALY said {who}",)
    assert player.row("DECREE ITALY said {who}").seat == MASTER


def test_a_refused_submission_cannot_be_resolved(play, auction):
    player = play(auction)
    player.model.give("ITALY", "BID 4220")
    assert player.row("1 short")
    player.tap_row("Italy")
    assert player.pane.notes.section("Bid of ITALY").problem.text() == "Too much"
    player.push("Resolve")
    assert (auction.phase, player.toast) == ("D1", "Italy: 1 short")


def test_throws_can_be_typed_in(play, auction):
    player = play(auction)
    player.choose("Orders", "Resolve with Throws…")
    dialog = player.dialog
    player.keys("Ctrl+A", "9", "Return")
    assert dialog.isVisible() and auction.phase == "D1"
    player.keys("Ctrl+A", "5", "Return")
    assert ">The luck was 5.<" in player.pane.notes.section("News").text.text()


def test_a_table_is_copied_saved_enlarged_and_folded(play, auction, tmp_path, monkeypatch):
    path = tmp_path / "ledger.csv"
    monkeypatch.setattr(QFileDialog, "exec", lambda _: 1)
    monkeypatch.setattr(QFileDialog, "selectedFiles", lambda _: [str(path)])
    player = play(auction)
    player.open_tab("Figures")
    ledger = player.pane.figures.section("Ledger")
    player.push("Copy the table", ledger)
    assert QApplication.clipboard().text().splitlines()[1] == "France\t-3\t'=1+1"
    player.tap(ledger.table.viewport(), ledger.table.visualRect(ledger.table.model().index(1, 1)).center())
    player.keys("Ctrl+C")
    assert QApplication.clipboard().text().strip() == "12"
    player.push("Save as CSV", ledger)
    saved = list(csv.reader(path.read_text("utf-8-sig").splitlines()))
    assert saved[1:] == [["France", "-3", "'=1+1"], ["Italy", "12", "<b>é"]]
    player.push("Ledger")
    assert not ledger.table.isVisible()
    player.push("Open in a window", ledger)
    assert player.dialog.findChild(TableView).model().index(1, 2).data() == "<b>é"


@pytest.mark.parametrize("cell", ["=A1", " =A1", "+cmd", "-2+3", "@SUM(1)", "\t1", "\r=1", "\n=1"])
def test_no_cell_can_run_as_a_formula(cell):
    assert delimited([[cell]]).lstrip('"').startswith("'")


def test_powers_over_columns_are_shortened_only_while_the_table_is_too_wide(show, opening):
    names = tuple(power.name for power in opening.board.powers.values())
    grid = show(TableView("Table"), (260, 100))
    grid.fill(rows_of(TablePanel("Wide", names, (("1",) * len(names),)), opening.board))
    assert grid.model().headerData(0, Qt.Orientation.Horizontal) == "Aus"
    grid.resize(900, 100)
    QApplication.processEvents()
    assert grid.model().headerData(0, Qt.Orientation.Horizontal) == "Austria"


def test_a_chart_is_made_when_it_is_first_seen(play, auction):
    player = play(auction)
    wealth = player.pane.figures.section("Wealth")
    assert wealth.chart is None
    player.open_tab("Figures")
    lines = {line.name(): [round(y) for y in line.yData] for line in wealth.chart.plot.listDataItems()}
    assert lines == {"FRANCE": [1, 4], "ITALY": [2, 3]}


def test_headings_break_in_two_before_a_table_scrolls(play, qtbot):
    grid = TableView("Table")
    qtbot.addWidget(grid)
    columns = ("Draw size", "Sum of squares")
    grid.fill(rows_of(TablePanel("Standings", columns, (("1", "2"),)), play().session.board))
    grid.resize(grid.sizeHint().width() - 20, 100)
    grid.show()
    assert [grid.model().headerData(n, Qt.Orientation.Horizontal) for n in (0, 1)] == [
        "Draw\nsize",
        "Sum of\nsquares",
    ]
    assert grid.horizontalScrollBar().maximum() == 0


def test_a_click_on_a_heading_sorts_numbers_as_numbers_and_a_third_restores_the_order(show, opening):
    table = show(TableView("Cash", select_cells=True), (300, 200))
    rows = (("France", "9"), ("Italy", "1,200"), ("Russia", "−3"), ("Turkey",))
    table.fill(rows_of(TablePanel("Cash", ("Power", "DIPS"), rows), opening.board))
    header, orders = table.horizontalHeader(), []
    for _ in range(3):
        at = QPoint(header.sectionViewportPosition(1) + 20, 5)
        QTest.mouseClick(header.viewport(), Qt.MouseButton.LeftButton, pos=at)
        orders.append("".join(table.model().index(n, 0).data()[0] for n in range(4)))
    assert orders == ["RTFI", "IFTR", "FIRT"]
