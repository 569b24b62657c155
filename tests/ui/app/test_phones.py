import os

import pytest
from PySide6.QtWidgets import QAbstractButton

from marchland.formats import game
from marchland.game import PUBLIC
from marchland.server import addresses
from tests.server.hosting import Phone, request
from tests.ui.play.player import Player


@pytest.fixture
def table(launch, user, tmp_path, map_file, monkeypatch):
    """The window on a new game, in which phones have been invited."""
    monkeypatch.setattr("marchland.ui.play.invite_dialog.local_addresses", list)
    monkeypatch.setattr(addresses, "PORT", 0)
    window = launch(map_file, "play")
    player = Player(window.mode)
    user.will("Save…", tmp_path / "night.json")
    player.mode.commands.invite.trigger()
    assert player.mode.commands.phones.server is None
    player.push("Start", player.dialog)
    yield player
    player.mode.commands.phones.stop()


def join(qtbot, player, seat, name, answer="Admit"):
    link = player.dialog.link.text()
    asked = request(f"{link}/requests", {"seat": seat, "player": name}).json["request"]
    qtbot.waitUntil(lambda: answer in [each.text() for each in player.dialog.findChildren(QAbstractButton)])
    assert request(f"{link}/requests/{asked}").json["link"] is None
    photograph(player.dialog, "invite")
    player.push(answer, player.dialog)
    path = request(f"{link}/requests/{asked}").json["link"]
    return path and Phone(player.mode.commands.phones.server.url + path)


def photograph(widget, name):
    if folder := os.environ.get("MARCHLAND_SCREENSHOTS"):
        widget.window().grab().save(f"{folder}/{name}.png")


def first_order(phone):
    unit = phone.view["seat"]["sheets"][0]["choices"]["options"][0]["at"]
    return phone.pick(unit, "Hold")["seat"]["sheets"][0]["rows"]


def test_a_phone_and_hot_seat_share_a_table(table, qtbot, tmp_path):
    first, second = table.session.board.powers
    assert not join(qtbot, table, first, "Bob", "Refuse")
    phone = join(qtbot, table, first, "<b>Ann</b>")
    table.push("Close", table.dialog)
    table.return_to_window()
    assert table.model.screen.called == second and table.viewer == PUBLIC

    table.mode.commands.go_on.trigger()
    table.click(table.session.position().units[second][0].split()[1])
    first_order(phone)
    assert game.read(tmp_path / "night.json").draft(first)
    qtbot.wait(300)
    assert table.mode.ordering.picker.path and not table.model.snapshot.view.scene.marks

    table.push("Done: Draw the Curtain")
    assert not table.mode.curtain.isVisible() and table.pane.go_on.text() == "Waiting for 1 Phone…"
    assert "(<b>Ann</b>)" in table.pane.orders.rows[0].text
    photograph(table.mode, "waiting")
    phone.post("ready")
    qtbot.waitUntil(lambda: table.pane.go_on.text() == "Resolve")
    table.push("Resolve", table.pane)
    assert len(phone.view["seat"]["played"]) == 1
    assert not table.model.document.dirty


def test_one_clock_runs_for_the_table(table, qtbot):
    phones = [join(qtbot, table, power, power.title()) for power in table.session.board.powers]
    table.model.controller.set_clock(PUBLIC, 2)
    table.pane.clock.timer.setInterval(10)
    qtbot.waitUntil(lambda: table.pane.go_on.text() == "Resolve")
    assert [phone.view["seat"]["may_order"] for phone in phones] == [False, False]


def test_a_link_can_be_revoked_and_the_server_stops_with_the_game(table, qtbot):
    phone = join(qtbot, table, next(iter(table.session.board.powers)), "Ann")
    table.push("Revoke Link", table.dialog)
    assert phone.get("view").status == 404
    table.mode.shut()
    with pytest.raises(ConnectionRefusedError):
        phone.get("view")


def test_nothing_is_saved_over_another_programs_change(table, qtbot, tmp_path):
    phone = join(qtbot, table, next(iter(table.session.board.powers)), "Ann")
    theirs = game.read(path := tmp_path / "night.json")
    theirs.resolve()
    game.write(theirs, path)
    assert phone.post("vote").status == 503
    assert game.read(path).phase == theirs.phase and not table.session.record.progress.votes
