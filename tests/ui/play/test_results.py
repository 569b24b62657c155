from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, QPointF
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from marchland.formats import game
from marchland.game import Status
from marchland.game.view import MarkKind
from tools.driving import LEFT, PLAIN

BATTLE = {"FRANCE": "A PAR, A MAR, F BRE", "GERMANY": "A MUN, A RUH"}


def fight(player):
    player.type("par-bur\nmar s par-bur\nmun-bur\nruh s mun-bur\nbre-mao\n")
    player.push("Resolve")


def test_a_click_on_an_order_a_unit_or_a_standoff_answers_why(play):
    player = play(**BATTLE)
    fight(player)
    assert MarkKind.STANDOFF in {mark.kind for mark in player.view.scene.marks}
    player.tap_row("A MUN - BUR")
    why = player.pane.why.text.text()
    assert all(word in why for word in ("2", "Ruhr", "Paris", "Marseilles", "bounced"))
    assert set(player.model.explained.culprits) >= {"RUH", "PAR", "MAR"}
    player.click("MAO")
    assert player.pane.orders.rows[player.pane.orders.currentRow()].text == "F BRE - MAO"
    player.click("BUR")
    assert player.model.explained.status is Status.BEATEN
    player.keys("Escape")
    assert not player.pane.why.isVisible()
    whole = player.view.viewport.zoom
    player.tap_row("A MUN - BUR", event=QTest.mouseDClick)
    player.view.settle()
    assert player.view.viewport.zoom > whole
    player.keys("Return")
    assert player.model.snapshot.present


def test_units_glide_and_stay_and_why_lights_up_its_provinces(play):
    player = play(**BATTLE)
    fight(player)
    player.view.setUpdatesEnabled(True)
    glide, spot = player.mode.reviewing.glide, player.view.drawing.unit_position("MAO")
    glide.setCurrentTime(0)
    start = player.picture()
    glide.setCurrentTime(glide.duration() // 2)
    halfway = player.picture()
    glide.setCurrentTime(glide.duration())
    end = player.picture()
    assert start != halfway != end
    assert start.pixelColor(player.pixel(spot)) != end.pixelColor(player.pixel(spot))
    plain = player.colour_at("MAR"), player.colour_at("GAS")
    player.tap_row("A MUN - BUR")
    assert (player.colour_at("MAR") != plain[0], player.colour_at("GAS")) == (True, plain[1])


def test_the_stages_show_the_orders_and_the_position_after(play):
    player = play(**BATTLE)
    fight(player)
    player.push("Orders", player.pane.review_bar)
    assert {mark.status for mark in player.view.scene.marks} == {Status.PLANNED}
    player.push("After")
    assert "MAO" in {piece.at for piece in player.view.scene.pieces}
    assert not player.view.scene.marks


@pytest.mark.parametrize(
    ("entry", "heading"),
    [("As Text", "\nFrance\n"), ("As Markdown", "### France"), ("As BBCode", "[b]France[/b]")],
)
def test_the_report_is_copied(play, entry, heading):
    player = play(**BATTLE)
    fight(player)
    player.choose("Game", "Copy Report", entry)
    assert heading in QApplication.clipboard().text()
    assert "bounced" in QApplication.clipboard().text()


def test_the_timeline_is_clicked_dragged_and_stepped_without_changing_the_game(play):
    player = play()
    for _ in range(3):
        player.play_phase()
    record, line = player.session.record, player.mode.timeline
    player.tap(line, line.stop(1).toPoint(), QTest.mousePress)
    assert player.mode.phase_shown() == "F1901M"
    QTest.mouseMove(player.mode.windowHandle(), line.mapTo(player.mode, QPoint(2, 10)))
    QTest.mouseRelease(player.mode.windowHandle(), LEFT, PLAIN, line.mapTo(player.mode, QPoint(2, 10)))
    assert player.mode.phase_shown() == "S1901M"
    player.keys("]", "Alt+Right", "[")
    assert player.pane.title.text().startswith("Fall 1901")
    player.keys("End")
    assert (player.mode.phase_shown(), player.session.record) == (None, record)


def test_other_orders_start_a_branch_that_is_renamed_left_and_deleted(play):
    player = play()
    player.click("PAR", "BUR")
    player.play_phase()
    player.push("Previous Phase")
    player.push("Try Other Orders")
    assert player.row("A PAR - BUR")
    player.click("PAR", "PIC")
    player.push("Resolve")
    assert "is a what-if" in player.toast
    player.choose("History", "Branches", "Rename Branch…")
    dialog = player.dialog
    player.type("Main\n")
    assert dialog.isVisible()
    player.keys("Ctrl+A")
    player.type("North\n")
    player.return_to_window()
    assert (player.session.branches, player.mode.branch_button.text()) == (("Main", "North"), "North")
    assert player.pane.state.text().startswith("What-if")
    assert game.loads(game.dumps(player.session)).record.branch == "Main"
    player.choose("History", "Branches", "Make This the Real Game")
    assert game.loads(game.dumps(player.session)).record.branch == "North"
    player.choose("History", "Branches", "Main")
    assert "BUR" in {piece.at for piece in player.view.scene.pieces}
    player.answer_next("Delete")
    player.choose("History", "Branches", "Delete Branch")
    assert "PIC" in {piece.at for piece in player.view.scene.pieces}
    assert player.session.branches == ("North",)


def test_a_what_if_leads_back_to_the_real_game(play):
    player = play()
    player.play_phase()
    player.push("Previous Phase")
    player.push("Try Other Orders")
    player.click("PAR", "PIC")
    player.play_phase()
    player.push("Back to the Real Game")
    assert player.session.record.is_real and not player.pane.to_real.isVisible()


def test_a_correction_stays_in_the_real_game_and_keeps_the_later_orders(play):
    player = play()
    player.click("PAR", "BUR", "MAR", "SPA")
    player.play_phase()
    player.click("BUR", "BEL", "SPA", "POR")
    player.keys("[")
    player.choose("History", "Correct This Phase")
    player.click("PAR", "GAS")
    player.answer_next("OK")
    player.push("Correct the Game")
    assert (player.session.record.is_real, player.session.phase) == (True, "F1901M")
    assert player.orders == ["A SPA - POR"] and "A GAS" in player.session.position().units["FRANCE"]


def test_a_resolution_is_taken_back_with_its_orders(play):
    player = play()
    player.click("PAR", "BUR")
    player.push("Resolve")
    player.choose("History", "Take Back the Last Resolution")
    assert (player.session.phase, player.row("A PAR - BUR").tag) == ("S1901M", "")


def test_a_branch_is_named_as_it_is_made(play):
    player = play()
    assert not player.pane.branch.isVisible()
    player.play_phase()
    player.push("Previous Phase")
    player.push("Try Other Orders")
    player.tap(player.pane.branch)
    player.type("Northern opening")
    player.click("PAR", "PIC")
    player.play_phase()
    assert player.session.branches == ("Main", "Northern opening")
    assert not player.pane.branch.isVisible()


def test_the_chart_and_the_timeline_move_each_other(play):
    player = play()
    player.click("BUD", "SER")
    player.play_phase()
    player.play_phase()
    player.open_tab("History")
    years = player.pane.history.section("Centres by year").panel
    assert (years.columns, years.rows[0]) == (("Power", "Start", "1901"), ("Austria", "3", "4"))
    chart = player.pane.history.section("Centres").chart
    assert chart.cursor_line.value() == 2
    player.tap(
        chart.plot.viewport(), chart.plot.mapFromScene(chart.plot.getViewBox().mapViewToScene(QPointF(1, 2)))
    )
    assert (player.mode.phase_shown(), chart.cursor_line.value()) == ("F1901M", 1)
    player.push("Previous Phase")
    assert chart.cursor_line.value() == 0


def test_a_draw_shows_both_scores_and_can_be_taken_back(play):
    player = play(centres={"FRANCE": "PAR BRE MAR", "GERMANY": "MUN", "ITALY": "ROM"}, **BATTLE)
    player.choose("Game", "Draw or Concession…")
    dialog = player.dialog
    player.tap(dialog.powers["ITALY"], QPoint(8, 8))
    player.push("End the Game", dialog)
    ending = player.mode.ending
    assert ending.heading.text() == "A draw between France and Germany"
    assert ending.standings.panel.rows[0] == ("France", "drew", "3", "50.0", "90.0")
    player.push("Play On", ending)
    assert not ending.isVisible() and not player.session.over
    player.choose("Game", "Draw or Concession…")
    dialog = player.dialog
    for power in ("ITALY", "GERMANY"):
        player.tap(dialog.powers[power], QPoint(8, 8))
    player.push("End the Game", dialog)
    assert ending.heading.text() == "France wins by concession"


def test_a_victory_and_an_elimination_are_announced(play, opening):
    centres = " ".join([centre for centre in opening.board.centres if centre != "MUN"][:17])
    player = play(phase="F1901M", centres={"FRANCE": centres, "GERMANY": "MUN"}, FRANCE="A BUR")
    player.click("BUR", "MUN")
    player.push("Resolve")
    assert player.toast == "Germany is eliminated."
    player.push("Show the Result")
    assert player.mode.ending.heading.text() == "France wins"
    player.push("Look at the Board", player.mode.ending)
    player.click("MUN", "BUR")
    assert not player.orders and not player.mode.ending.isVisible()
    player.push("Show the Result")
    assert player.mode.ending.isVisible()


def test_the_figures_keep_their_tab_at_every_stage(play):
    player = play(FRANCE="A PAR")
    player.push("Resolve")
    player.open_tab("Figures")
    for stage in ("Orders", "Results", "After"):
        player.choose("History", stage)
        assert player.pane.figures.section("Powers").isVisible()


def test_an_ended_game_has_its_standings_in_place_of_the_orders(play):
    player = play()
    player.model.change("Draw", lambda session: session.draw(["FRANCE", "ITALY"]))
    assert player.pane.notes.section("Standings").isVisible() and not player.pane.orders.isVisible()


def test_results_list_the_powers_in_the_order_of_the_drafts(play, opening):
    map = game.map_of(opening)
    player = play(game.new(replace(map, setup=replace(map.setup, powers=map.setup.powers[::-1])), seed=1))
    before = [*dict.fromkeys(row.seat for row in player.pane.orders.rows)]
    player.push("Resolve")
    assert [*dict.fromkeys(row.seat for row in player.pane.orders.rows)] == before != sorted(before)


def test_the_copied_report_ends_with_the_deadline_and_the_list_counts_centres(play):
    player = play()
    assert player.row("Russia").note == "4 centres"
    player.push("Resolve")
    player.choose("Game", "Deadline…")
    assert player.dialog
    player.type("Friday\n")
    player.return_to_window()
    player.keys("Ctrl+Shift+C")
    assert QApplication.clipboard().text().endswith("Deadline: Friday\n")
