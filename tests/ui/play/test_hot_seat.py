from PySide6.QtCore import QPoint, QRect, QSize
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog

from marchland.formats import game
from marchland.game import MASTER, PUBLIC, Status
from marchland.game.record import Mode, Table
from tests.dodecodonia.games import started

DONE = "Done: Draw the Curtain"


def test_each_power_orders_in_turn_and_sees_nothing_of_the_others(play):
    player = play(way=Mode.HOT_SEAT, FRANCE="A PAR", GERMANY="A MUN")
    assert player.mode.curtain.isVisible()
    player.push("I Am France", player.mode.curtain)
    player.click("MUN", "RUH", "PAR", "BUR")
    player.type("par - pi")
    assert (player.orders, player.viewer) == (["A PAR - BUR"], "FRANCE")
    player.keys("Escape")
    player.push(DONE)
    assert (player.viewer, player.row("France").tag) == (PUBLIC, "ready")
    assert not player.view.scene.marks and "PAR -" not in player.all_words().upper()

    player.push("I Am Germany", player.pane)
    player.click("MUN", "BUR")
    player.keys("Ctrl+P")
    assert player.row("A MUN - BUR").status is Status.DONE
    player.keys("Ctrl+L", "Ctrl+Z")
    assert "PAR -" not in player.all_words().upper()
    player.type("France: par h\n")
    player.keys("Escape")
    player.push(DONE)
    assert player.orders == ["A MUN - BUR", "A PAR - BUR"]

    player.push("Resolve")
    assert (player.row("A MUN - BUR").tag, player.mode.undo_label()) == ("bounced", None)
    player.push("Next Phase")
    assert player.mode.curtain.isVisible()
    assert player.row("Germany").tag == "waiting"


def test_a_double_click_on_done_does_not_seat_the_next_player(play):
    player = play(way=Mode.HOT_SEAT)
    player.keys("Ctrl+Return")
    player.tap(player.pane.go_on, event=QTest.mouseDClick)
    assert (player.viewer, player.row("Austria").tag) == (PUBLIC, "no orders")


def test_the_curtain_lifts_on_the_public_board_and_any_seat_may_go_next(play):
    player = play(way=Mode.HOT_SEAT)
    player.push("Look at the Board", player.mode.curtain)
    player.click("PAR", "BUR")
    assert not player.mode.curtain.isVisible() and not player.orders
    player.tap_row("Italy")
    assert player.mode.curtain.heading.text().startswith("Italy")
    player.keys("Ctrl+Return")
    assert player.lit == {"NAP", "ROM", "VEN"}
    player.mode.leave()
    assert player.viewer == PUBLIC


def test_a_plug_ins_secrets_stay_behind_the_curtain_and_the_master_sits_last(play, auction):
    player = play(auction, way=Mode.HOT_SEAT)
    player.push("I Am France")
    assert "7301" in player.all_words() and "4219" not in player.all_words()
    player.model.give("FRANCE", "BID 7777")
    player.push(DONE)
    assert player.toast == "France: 476 short"
    player.model.give("FRANCE", "BID 6001")
    player.push(DONE)
    player.push("I Am Italy")
    assert not any(secret in player.all_words() for secret in ("7301", "6001", "1300", "476"))
    player.push(DONE)
    player.push("I Am the Game Master")
    assert (player.viewer, player.row("BID 6001").seat) == (MASTER, "FRANCE")
    player.push("Decree")
    player.push(DONE)
    player.push("Resolve")
    player.keys("Ctrl+Shift+C")
    public = player.all_words() + QApplication.clipboard().text()
    assert "The luck was" in public and "6001" not in public and "DECREE" not in public


def test_two_phases_are_written_at_one_sitting(play, auction):
    player = play(auction, way=Mode.HOT_SEAT, phase="D7")
    player.push("I Am France")
    player.push("Pass")
    player.push("On to Day 8")
    player.push("Claim")
    player.click("SPA")
    assert (player.pane.title.text(), auction.draft("FRANCE", "D8")) == ("Day 8", ("CLAIM SPA",))
    player.push("Back to Day 7")
    assert player.row("PASS")
    player.push("On to Day 8")
    player.push(DONE)
    assert player.pane.title.text() == "Day 7"
    assert "CLAIM" not in player.all_words()
    player.push("Game Master")
    player.push("I Am the Game Master")
    player.choose("Orders", "Resolve Now")
    assert auction.history.orders(auction.find_phase("D8")) == {"FRANCE": ("CLAIM SPA",)}


def test_the_game_master_can_resolve_without_waiting_for_everyone(play):
    player = play(way=Mode.HOT_SEAT)
    player.push("Game Master")
    assert player.viewer == PUBLIC
    player.push("I Am the Game Master")
    player.click("PAR", "BUR")
    player.choose("Orders", "Resolve Now")
    assert (player.row("A PAR - BUR").tag, player.viewer) == ("done", PUBLIC)


def test_when_time_is_up_the_curtain_falls_and_dialogs_close(play, qtbot):
    player = play(way=Mode.HOT_SEAT, FRANCE="A PAR", GERMANY="A MUN")
    player.choose("Game", "Clock…")
    dialog = player.dialog
    player.keys("Tab", "3")
    player.push("Set", dialog)
    assert player.session.record.table == Table(Mode.HOT_SEAT, 3)
    player.pane.clock.timer.setInterval(10**6)
    player.push("I Am France")
    assert player.pane.clock.text() == "0:03"
    player.click("PAR", "BUR")
    player.keys("Ctrl+V")
    assert player.dialog
    player.pane.clock.timer.setInterval(1)
    qtbot.waitUntil(player.mode.curtain.isVisible)
    assert not QApplication.activeModalWidget()
    player.return_to_window()
    player.tap_row("France", event=QTest.mouseDClick)
    player.click("PAR", "PIC")
    assert (player.viewer, player.orders) == ("FRANCE", ["A PAR - BUR"])


def test_leaving_hot_seat_asks_first(play):
    player = play()
    player.choose("Game", "Hot Seat")
    for answer, way in (("Cancel", Mode.HOT_SEAT), ("Leave", Mode.OPEN)):
        player.answer_next(answer)
        player.choose("Game", "Open Table")
        assert player.session.record.table.mode is way
        assert player.mode.commands.ways[way].isChecked()


def test_a_players_copy_holds_no_one_elses_orders_and_never_replaces_the_game(play, tmp_path, monkeypatch):
    player = play()
    player.click("PAR", "BUR", "BUD", "SER")
    player.mode.document.path = tmp_path / "game.json"
    names = iter([tmp_path / "game.json", tmp_path / "copy.json"])
    monkeypatch.setattr(QFileDialog, "exec", lambda _: 1)
    monkeypatch.setattr(QFileDialog, "selectedFiles", lambda _: [str(next(names))])
    player.choose("Game", "Save a Player's Copy…")
    for _ in range(2):
        player.push("Save…", player.dialog)
    assert not (tmp_path / "game.json").exists()
    copy = game.read(tmp_path / "copy.json").record
    assert (copy.seed, copy.node.drafts) == (None, {"AUSTRIA": ("A BUD - SER",)})


def test_turns_and_clocks_survive_reopening(play):
    player = play(way=Mode.HOT_SEAT, clock=60)
    player.push("I Am Austria")
    player.push("Done: Draw the Curtain")
    player.push("I Am England")
    for _ in range(10):
        player.pane.clock.timer.timeout.emit()
    reopened = play(game.loads(game.dumps(player.session)), way=Mode.HOT_SEAT, clock=60)
    assert reopened.pane.state.text() == "Hot seat: 1 of 7 done"
    reopened.push("I Am England")
    assert reopened.pane.clock.text() == "0:50"
    reopened.push(DONE)
    reopened.push("Game Master")
    reopened.push("I Am the Game Master")
    reopened.choose("Orders", "Resolve Now")
    reopened.push("Next Phase")
    assert reopened.pane.state.text() == "Hot seat: 0 of 7 done"


def test_the_last_players_arrows_never_stand_in_while_the_map_is_redrawn(play, monkeypatch):
    player = play(way=Mode.HOT_SEAT, painted=True, AUSTRIA="A VIE", RUSSIA="A MOS")
    player.push("I Am Austria")
    player.model.give("AUSTRIA", "A VIE - GAL")
    drawing = player.view.drawing
    midway = tuple((a + b) / 2 for a, b in zip(*map(drawing.unit_position, ("VIE", "GAL")), strict=True))
    around = QRect(player.pixel(midway) - QPoint(8, 8), QSize(16, 16))
    player.view.set_overlay("targets", None)
    with_arrow = player.picture().copy(around)
    monkeypatch.setattr(player.view, "_draw_tiles", lambda: False)
    player.push("Done: Draw the Curtain")
    player.push("I Am Russia")
    at_once = player.view.grab().toImage().copy(around)
    assert with_arrow != at_once == player.picture().copy(around)


def test_the_curtain_shows_every_reopening_and_the_game_masters_view(play):
    player = play(way=Mode.HOT_SEAT)
    player.push("I Am Austria")
    player.push(DONE)
    assert not player.mode.curtain.log.isVisible()
    for _ in range(2):
        player.tap_row("Austria", event=QTest.mouseDClick)
        player.push(DONE)
    player.push("Game Master")
    player.push("I Am the Game Master")
    player.push(DONE)
    told = "Austria's orders were opened again (2 times). The game master's view was opened."
    assert player.mode.curtain.log.text() == told
    assert play(game.loads(game.dumps(player.session)), way=Mode.HOT_SEAT).mode.curtain.log.text() == told


def test_a_pin_guards_a_seat_the_game_masters_view_and_the_way_out_of_hot_seat(play):
    player = play(way=Mode.HOT_SEAT)
    player.push("I Am Austria")
    player.choose("Game", "Set a PIN…")
    assert player.dialog
    player.type("4711\t4711\n")
    player.return_to_window()
    player.push(DONE)
    assert b'4711"' not in game.dumps(player.session)
    player.push("Game Master")
    player.push("I Am the Game Master")
    player.push("Cancel", player.dialog)
    player.answer_next("Leave")
    player.choose("Game", "Open Table")
    player.push("Cancel", player.dialog)
    player.tap_row("Austria", event=QTest.mouseDClick)
    assert player.dialog
    player.type("1234\n")
    assert (player.viewer, "A wrong PIN" in player.mode.curtain.log.text()) == (PUBLIC, True)
    player.type("4711\n")
    assert player.viewer == "AUSTRIA"


def test_the_next_player_does_not_inherit_the_zoom(play):
    player = play(way=Mode.HOT_SEAT)
    whole = player.pixel("MOS")
    player.push("I Am Austria")
    player.view.zoom_to_provinces(["VEN"], glide=False)
    assert player.pixel("MOS") != whole
    player.push(DONE)
    assert player.pixel("MOS") == whole


def test_a_player_cannot_replay_or_take_back_a_phase(play):
    player = play(way=Mode.HOT_SEAT, FRANCE="A PAR")
    player.push("I Am France")
    player.push(DONE)
    player.push("Resolve")
    history = player.mode.commands.history
    assert not any(each.isEnabled() for each in (history.retry, history.correct, history.take_back))


def test_an_open_table_with_secrets_starts_behind_the_curtain(play):
    player = play(started(), curtain=True)
    assert player.viewer == PUBLIC and "5050" not in player.all_words()
    player.push("I Am the Game Master")
    assert "5050" in player.all_words()
