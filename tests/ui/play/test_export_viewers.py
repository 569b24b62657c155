"""Whose view File > Export starts on, and whose it offers, in each way of playing."""

import pytest

from marchland.game import MASTER
from marchland.game.record import Mode
from marchland.render.export.scenes import select_scenes
from marchland.ui.dialogs.export.form import OptionsForm


def export_form(player):
    form = OptionsForm(player.model.map, player.session, player.mode.export_viewers())
    form.show_phase(player.mode.phase_shown())
    return form


def offered(player):
    form = export_form(player)
    box = form.viewer
    assert box.currentText() == "The public"
    return [box.itemText(row) for row in range(1, box.count())]


@pytest.mark.parametrize("preview", [False, True])
def test_an_open_table_starts_with_no_pending_orders(play, preview):
    player = play()
    player.click("PAR", "BUR", "MUN", "BUR")
    if preview:
        player.keys("Ctrl+P")
    (shown,) = select_scenes(player.model.map, player.session, export_form(player).options())
    assert (shown.scene.marks, shown.caption) == ((), "Spring 1901, movement")
    assert len(offered(player)) == 8


def test_hot_seat_offers_only_the_view_of_whoever_is_at_the_screen(play):
    player = play(way=Mode.HOT_SEAT, FRANCE="A PAR", GERMANY="A MUN")
    assert offered(player) == []
    player.push("I Am France", player.mode.curtain)
    assert offered(player) == ["France"]
    player.push("Done: Draw the Curtain")
    assert offered(player) == []
    player.model.screen.sit(MASTER)
    assert offered(player) == ["The game master"]
