"""Who may do what, and what each viewer is shown."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from marchland import MASTER, PUBLIC, MarchlandError
from marchland.formats import game
from marchland.game.controller import Controller
from marchland.game.record import Mode
from marchland.game.screen import Screen
from marchland.game.snapshot import Showing


def hot_seat(name="standard"):
    controller = Controller(game.new(name, seed=1))
    controller.set_mode(MASTER, Mode.HOT_SEAT)
    return controller


def test_a_viewer_orders_only_its_own_seat():
    controller = hot_seat()
    for viewer in ("GERMANY", PUBLIC):
        with pytest.raises(MarchlandError, match="cannot give France's orders"):
            controller.give(viewer, "FRANCE", "Par - Bur")
    controller.give("FRANCE", "FRANCE", "Par - Bur")
    seen = {viewer: list(controller.snapshot(viewer).orders) for viewer in (PUBLIC, "GERMANY")}
    assert seen == {PUBLIC: [], "GERMANY": ["GERMANY"]}
    assert controller.snapshot(MASTER).order_at("FRANCE", "PAR") == "A PAR - BUR"


def test_a_snapshot_is_made_once_for_each_change():
    controller, heard = hot_seat(), []
    controller.listeners.append(lambda: heard.append(controller.snapshot("FRANCE")))
    controller.give("FRANCE", "FRANCE", "Par - Bur")
    assert len(heard) == 1 and heard[0] is controller.snapshot("FRANCE")


def test_seats_order_at_the_same_time():
    controller = hot_seat()
    units = controller.session.position().units

    def hold_all(seat):
        for unit in units[seat]:
            controller.give(seat, seat, f"{unit} H")
            assert list(controller.snapshot(seat).orders) == [seat]

    with ThreadPoolExecutor(7) as pool:
        list(pool.map(hold_all, units))
    assert controller.session.record.node.drafts == {
        seat: tuple(f"{unit} H" for unit in own) for seat, own in units.items()
    }


def test_each_seat_undoes_only_its_own_orders():
    controller = hot_seat()
    controller.give("FRANCE", "FRANCE", "Par - Bur")
    controller.give("GERMANY", "GERMANY", "Mun - Ruh")
    controller.undo("FRANCE")
    assert controller.session.record.node.drafts == {"GERMANY": ("A MUN - RUH",)}
    controller.undo("GERMANY")
    controller.redo("FRANCE")
    assert controller.session.record.node.drafts == {"FRANCE": ("A PAR - BUR",)}


def test_undo_never_takes_back_what_another_did_later_nor_the_log():
    controller = hot_seat()
    controller.set_bots(MASTER, {"ITALY": "quick"})
    controller.open_view(MASTER)
    controller.undo(MASTER)
    assert not controller.session.bots and controller.snapshot(PUBLIC).log
    controller.redo(MASTER)
    controller.give("FRANCE", "FRANCE", "Par - Bur")
    assert controller.snapshot(MASTER).undo_label is None


def test_one_seat_that_writes_ahead_does_not_move_another():
    controller = hot_seat("dipconomy")
    assert controller.snapshot("GERMANY", Showing(ahead=True)).view.phase == "S1901M"
    assert controller.snapshot("FRANCE").view.phase == "S1901B"


def test_only_its_player_or_the_game_master_gives_a_seat_to_a_bot():
    controller = hot_seat()
    for seat in ("FRANCE", "ITALY"):
        controller.open_view(seat)
    for viewer in ("GERMANY", PUBLIC):
        with pytest.raises(MarchlandError, match="only France or the game master"):
            controller.set_bots(viewer, {"FRANCE": "quick"})
    controller.set_bots("FRANCE", {"FRANCE": "quick"})
    controller.set_bots(MASTER, {"ITALY": "quick"})
    assert list(controller.session.bots) == ["FRANCE", "ITALY"]


def test_a_phase_is_resolved_only_once_all_are_ready():
    controller = hot_seat()
    with pytest.raises(MarchlandError, match="before everyone is ready"):
        controller.resolve("FRANCE")
    for seat in controller.session.seats:
        controller.mark_ready(seat)
    controller.resolve(PUBLIC)
    assert controller.snapshot(PUBLIC).undo_label is None
    with (
        pytest.raises(MarchlandError, match="only the game master"),
        controller.running("FRANCE", "Take back"),
    ):
        pass


def test_a_draw_and_playing_on_do_not_hide_a_reopening():
    controller = hot_seat()
    controller.open_view("FRANCE")
    controller.end_game(PUBLIC, ["FRANCE", "ITALY"])
    controller.resume(PUBLIC)
    controller.open_view("FRANCE")
    assert [entry.text for entry in controller.snapshot(PUBLIC).log] == ["France's orders were opened again."]


def test_the_last_rival_to_leave_is_not_shown_the_others_orders():
    controller = hot_seat()
    controller.set_bots(MASTER, dict.fromkeys(controller.session.seats[2:], "quick"))
    screen = Screen(controller, lambda snapshot: None)
    screen.sit("AUSTRIA")
    controller.set_bots("AUSTRIA", {"AUSTRIA": "quick"})
    assert (screen.snapshot.viewer, screen.curtained, screen.called) == (PUBLIC, True, "ENGLAND")


def test_the_players_are_called_to_the_real_game_after_the_game_masters_what_if():
    controller = hot_seat()
    controller.resolve(MASTER)
    controller.mark_ready("ITALY")
    screen = Screen(controller, lambda snapshot: None)
    screen.sit(MASTER)
    screen.play_from(0)
    controller.give(MASTER, "FRANCE", "Par - Bur")
    screen.resolve()
    screen.stand_up()
    assert controller.session.record.is_real and "ITALY" not in screen.snapshot.waiting


@pytest.mark.parametrize(("name", "mode"), [("standard", Mode.OPEN), ("dodecodonia", Mode.HOT_SEAT)])
def test_a_game_with_secrets_starts_in_hot_seat(name, mode):
    assert game.new(name).record.table.mode is mode


def test_a_players_copy_has_no_pin():
    controller = hot_seat()
    controller.set_pin("FRANCE", "4711")
    assert game.loads(game.dumps(controller.session, "GERMANY")).record.table.pins == {}
