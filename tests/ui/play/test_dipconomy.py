"""Dipconomy in the window, by mouse and keys."""

import csv

from PySide6.QtWidgets import QFileDialog

from marchland.game.record import Mode
from tests.dipconomy.games import game, money, units


def stake(player, power, dips):
    form = player.pane.notes.section(f"{power}'s budget")
    player.tap(form.editors["stake"])
    player.keys("Ctrl+A")
    player.type(str(dips))
    return form


def order(player, place, entry):
    player.click(place)
    player.keys(entry)


def move(player, start, end):
    player.click(start)
    player.click(end)


def test_two_years_at_an_open_table(play, monkeypatch, tmp_path):
    session = game()
    player = play(session)
    order(player, "PAR", "H")
    form = stake(player, "France", 2)
    assert form.problem.text() == "The budget is 1 DIP short: it spends 7 of 6."
    player.push("On to Spring 1901, movement")
    assert (session.phase, "1 DIP short" in player.toast) == ("S1901B", True)
    order(player, "PAR", "L")
    assert form.problem.isHidden()
    assert "On 2 DIPS DIPPLAN pays 0 to 3." in form.note.text()
    player.push("On to Spring 1901, movement")
    move(player, "MAR", "SPA")
    move(player, "PAR", "BUR")
    player.play_phase()
    player.push("Next Phase")
    player.choose("Orders", "Resolve with Throws…")
    player.tap(player.dialog.throws["FRANCE"])
    player.keys("Ctrl+A", "6")
    player.push("Resolve", player.dialog)
    player.push("Next Phase")
    assert (session.phase, money(session, "cash", "FRANCE")) == ("S1902B", 8 + 2 + 3)

    order(player, "SPA", "H")
    order(player, "BUR", "D")
    order(player, "PAR", "H")
    order(player, "BRE", "F")
    shown = {piece.at: piece.symbol for piece in player.view.scene.pieces if piece.ghost}
    assert shown == {"SPA": "heavy-army", "PAR": "heavy-army", "BRE": "fleet"}
    player.push("On to Spring 1902, movement")
    move(player, "PAR", "BUR")
    move(player, "MUN", "BUR")
    player.play_phase()
    player.tap_row("LA MUN - BUR")
    assert "Weights: light army in Munich 1, heavy army in Paris 2." in player.pane.why.text.text()
    player.push("Next Phase")
    player.play_phase()
    assert (session.phase, units(session, "FRANCE")) == ("S1903B", "F BRE, HA BUR, HA SPA")

    player.open_tab("Figures")
    wealth = player.pane.figures.section("Wealth as each year opens")
    assert wealth.chart and wealth.panel.series["FRANCE"] == (6, 13, 15)
    path = tmp_path / "ledger.csv"
    monkeypatch.setattr(QFileDialog, "exec", lambda _: 1)
    monkeypatch.setattr(QFileDialog, "selectedFiles", lambda _: [str(path)])
    player.push("Save as CSV", player.pane.figures.section("Ledger 1902"))
    rows = list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))
    assert ",".join(row["France"] for row in rows) == "13,-3,-5,5,0,4,2,0,0,2,2,,0,15"


def test_a_hot_seat_writes_its_budget_and_its_spring_orders_at_one_sitting(play):
    session = game()
    player = play(session, way=Mode.HOT_SEAT)
    player.push("I Am Austria")
    order(player, "VIE", "H")
    order(player, "BUD", "H")
    player.push("On to Spring 1901, movement")
    assert "2 DIPS short" in player.toast
    order(player, "BUD", "Del")
    player.push("On to Spring 1901, movement")
    move(player, "VIE", "GAL")
    player.push("Back to Spring 1901, budget")
    order(player, "VIE", "L")
    stake(player, "Austria", 2)
    player.push("On to Spring 1901, movement")
    assert player.row("LA VIE - GAL")
    player.push("Done: Draw the Curtain")
    for power in list(session.board.powers.values())[1:]:
        for step in (f"I Am {power.name}", "On to Spring 1901, movement", "Done: Draw the Curtain"):
            player.push(step)
            assert "GAL" not in repr(player.view.scene.marks) + repr(player.pane.orders.rows)
            assert all(piece.at != "VIE" for piece in player.view.scene.pieces)
            assert "Austria's budget" not in player.all_words()
    assert player.mode.commands.dice.isEnabled()
    player.push("Resolve")
    assert player.row("DIPPLAN 2").seat == "AUSTRIA"
    player.push("Next Phase")
    assert player.row("LA VIE - GAL").tag == "done"
    assert (session.phase, units(session, "AUSTRIA")) == ("F1901M", "F TRI, LA GAL")
