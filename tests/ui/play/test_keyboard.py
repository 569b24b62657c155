import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication, QFileDialog

from marchland.game import Status
from marchland.limits import ORDER_LINES
from marchland.ui.play.completions import completions


def test_tab_and_enter_give_an_order_and_go_on_to_the_next_unit(play):
    player = play()
    player.keys("Tab", "Return", "Tab", "Tab", "Shift+Tab", "Return")
    assert player.orders == ["A BUD - GAL"]
    player.keys("Tab", "Return", "Shift+Tab", "Shift+Tab", "Return")
    assert player.orders == ["A BUD - GAL", "F TRI H"]


def test_arrow_keys_go_to_the_target_that_lies_that_way(play):
    player = play(FRANCE="A PAR")
    player.keys("Tab", "Return", "Right", "Return")
    assert player.orders == ["A PAR - BUR"]
    player.keys("Tab", "Return", "Up", "Return")
    assert player.orders == ["A PAR - PIC"]


def test_backspace_steps_back_and_a_phase_is_played_by_keys_alone(play):
    player = play(FRANCE="A PAR, A MAR")
    player.keys("Tab", "Return", "S", "Backspace", "H", "Ctrl+Return", "Tab")
    assert "A MAR H" in player.pane.why.order.text()
    player.keys("Return")
    assert player.pane.title.text().startswith("Fall 1901")


def test_f6_goes_between_the_map_and_the_pane(play):
    player = play()
    player.keys("F6")
    assert player.pane.orders.hasFocus()
    player.keys("Down", "Return", "H")
    assert player.orders == ["A BUD H"]
    player.keys("F6", "Tab")
    assert player.pane.line.edit.hasFocus()
    player.keys("F6")
    assert player.view.hasFocus()


def test_typing_on_the_map_is_read_as_it_goes_and_given_by_enter(play):
    player = play()
    player.type("paris to burgundy")
    assert "A PAR - BUR" in player.pane.line.reading.text()
    assert "France" in player.pane.line.reading.text()
    assert not player.orders
    player.type("\nmun-ruh\n")
    assert player.orders == ["A MUN - RUH", "A PAR - BUR"]
    player.keys("Escape")
    assert player.view.hasFocus()


def test_a_half_typed_order_is_completed(play):
    player = play()
    player.keys("Ctrl+L")
    player.type("marse sup par bu")
    player.keys("Tab")
    assert player.pane.line.edit.text() == "A MAR S A PAR - BUR"
    player.keys("Return")
    assert player.orders == ["A MAR S A PAR - BUR"]


@pytest.mark.parametrize(
    ("typed", "first"),
    [
        ("lon north s", "F LON - NTH"),
        ("fleet st pet gulf", "F STP/SC - BOT"),
        ("a vie s bud ga", "A VIE S A BUD - GAL"),
        ("venice hol", "A VEN H"),
        ("atlantis", None),
    ],
)
def test_completions(opening, typed, first):
    found = completions(opening.board, {seat: opening.choices(seat) for seat in opening.seats}, typed)
    assert next((option.choice.order for option in found), None) == first


def test_two_readings_are_offered_and_never_guessed(play):
    player = play(FRANCE="F MAO")
    player.type("f mao - spa\n")
    assert not player.orders
    assert [order for _, order in player.pane.line.offers] == ["F MAO - SPA/NC", "F MAO - SPA/SC"]
    player.keys("Down", "Return")
    assert player.orders == ["F MAO - SPA/SC"]


def test_an_offer_can_be_clicked(play):
    player = play(FRANCE="F MAO")
    player.type("f mao - spa")
    QApplication.processEvents()
    reading = player.pane.line.reading
    player.tap(reading, QPoint(30, reading.height() - 8))
    assert player.orders == ["F MAO - SPA/SC"]


def test_an_illegal_order_goes_to_the_units_own_power_and_is_marked(play):
    player = play()
    player.type("a par - mos\n")
    row = player.row("A PAR - MOS")
    assert (row.seat, row.status) == ("FRANCE", Status.ILLEGAL)
    assert row.warning


def test_a_pasted_message_shows_each_reading_and_its_candidates(play):
    player = play(FRANCE="F MAO, A PAR", GERMANY="A MUN")
    QApplication.clipboard().setText(
        "France:\n* par -> bur\n* mao-spa\n<img src=x> hello\n**Germany**\nMunich holds"
    )
    player.keys("Ctrl+V")
    dialog = player.dialog
    assert dialog.count.text() == "2 orders read, 2 not read and left out"
    assert "<img src=x>" in dialog.read_as.toPlainText()
    link = dialog.read_as.document().find(
        "F MAO - SPA/SC", dialog.read_as.toPlainText().rindex("F MAO - SPA/SC")
    )
    link.setPosition(link.position() - 4)
    player.tap(dialog.read_as.viewport(), dialog.read_as.cursorRect(link).center())
    assert dialog.count.text() == "3 orders read, 1 not read and left out"
    assert not player.orders
    player.push("Give Orders", dialog)
    assert player.orders == ["A MUN H", "A PAR - BUR", "F MAO - SPA/SC"]
    player.mode.undo()
    assert not player.orders


def test_a_line_that_a_later_one_replaces_says_so(play):
    player = play()
    QApplication.clipboard().setText("France:\npar-bur\nCorrection: par-pic")
    player.keys("Ctrl+V")
    assert [bool(reading.problem) for reading in player.dialog.readings] == [True, False]
    player.keys("Ctrl+Return")
    assert player.orders == ["A PAR - PIC"]


def test_several_lines_pasted_into_the_order_line_open_the_dialog(play):
    player = play()
    QApplication.clipboard().setText("par-bur\nmar-spa")
    player.keys("Ctrl+L", "Ctrl+V")
    assert player.dialog.count.text() == "2 orders read"
    player.push("Cancel", player.dialog)
    assert not player.orders


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("France:\r\nA Paris – Burgundy\r\n".encode("utf-16"), "1 order read"),
        (b"\x89PNG\0\0\x81\x8d\0", "save it as plain text"),
        (b"par h\n" * (ORDER_LINES + 1), "the limit is"),
    ],
    ids=["utf-16", "binary", "long"],
)
def test_an_order_file_is_loaded_or_refused(play, tmp_path, monkeypatch, content, said):
    (path := tmp_path / "orders.txt").write_bytes(content)
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(path), ""))
    player = play()
    player.keys("Ctrl+Shift+O")
    assert said in player.dialog.count.text()
    assert player.dialog.give.isEnabled() == (said == "1 order read")


def test_an_order_that_is_typed_but_not_entered_is_played(play):
    player = play()
    player.type("par - bur")
    player.keys("Ctrl+Return")
    assert player.row("A PAR - BUR").tag == "done"


def test_a_typed_line_that_is_no_order_yet_holds_the_phase_up(play):
    player = play()
    player.type("par - ")
    player.push("Resolve")
    assert (player.session.phase, player.pane.line.edit.text()) == ("S1901M", "par - ")
    assert "is not an order yet" in player.toast


def test_a_message_is_read_as_from_the_power_that_is_picked(play):
    player = play()
    QApplication.clipboard().setText("Par - Bur\nGermany:\nMun - Ruh")
    player.keys("Ctrl+V")
    dialog = player.dialog
    dialog.sent_by.setFocus()
    player.type("Fr")
    player.push("Give Orders", dialog)
    assert player.orders == ["A PAR - BUR"]


def test_typing_a_build_in_warsaw_waives_nothing(play):
    player = play(phase="W1901A", RUSSIA="A UKR", centres={"RUSSIA": "WAR MOS SEV"})
    player.view.setFocus()
    player.type("war b\n")
    assert player.orders == ["A WAR B"]
