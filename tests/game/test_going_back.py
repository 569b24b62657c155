"""Taking back, correcting and trying what-ifs never disturb the real game unasked."""

import pytest

from marchland import MASTER, PUBLIC, MarchlandError
from marchland.formats import game
from marchland.game import resolving
from marchland.game.controller import Controller
from marchland.game.record import Mode
from marchland.game.screen import Screen


def reopened(session):
    return game.loads(game.dumps(session))


def with_what_if():
    """France really went to Burgundy, and in the branch West to Gascony."""
    session = game.new("standard", seed=1)
    session.give("France", "Par - Bur")
    session.resolve()
    session.go_to(0)
    session.give("France", "Par - Gas")
    session.resolve(branch="West")
    return reopened(session)


def hot_seat(session):
    controller = Controller(session)
    controller.set_mode(MASTER, Mode.HOT_SEAT)
    return controller


def test_a_what_if_keeps_off_the_orders_of_a_phase_that_was_taken_back():
    session = with_what_if()
    session.take_back()
    screen = Screen(controller := Controller(session), lambda snapshot: None)
    screen.visit("West")
    screen.play_from(session.find_phase("S1901M"))
    assert session.draft("France") == ("A PAR - GAS",)
    controller.give(MASTER, "FRANCE", "Par - Pic")
    assert reopened(session).draft("France") == ("A PAR - BUR",)


def test_taking_back_a_what_if_keeps_the_real_games_orders():
    session = with_what_if()
    session.take_back()
    session.record = session.record.at_end_of("West")
    session.take_back()
    assert session.draft("France") == ("A PAR - GAS",)
    assert reopened(session).draft("France") == ("A PAR - BUR",)


def test_a_what_if_of_the_present_phase_has_its_own_orders():
    session = game.new("standard", seed=1)
    session.give("France", "Par - Bur")
    session.resolve(branch="Guess")
    session.go_to(session.find_phase("S1901M"))
    session.give("France", "Par - Gas")
    assert reopened(session).draft("France") == ("A PAR - BUR",)


def test_a_correction_leaves_out_orders_that_were_once_tried():
    session = with_what_if()
    session.go_to(0)
    session.give("France", "Par - Pic")
    session = reopened(session)
    session.go_to(0)
    session.give("Germany", "Mun - Ruh")
    session.correct()
    assert "A BUR" in session.position().units["FRANCE"]


def test_a_correction_refuses_a_throw_that_it_does_not_take():
    session = with_what_if()
    session.go_to(0)
    with pytest.raises(MarchlandError, match="S1901M takes no throw for FRANCE"):
        session.correct({"FRANCE": 4})


def test_correcting_a_budget_that_was_resolved_alone_leaves_spring_to_be_played():
    session = game.new("dipconomy", seed=1)
    session.give("France", "LA PAR B")
    session.record = resolving.play_phase(session.record, session.states, {})
    session.give("France", "Par - Bur")
    session.go_to(0)
    session.give("France", "F BRE B\nMar - Spa")
    session.correct()
    assert session.phase == "S1901M" and "F BRE" in session.position().units["FRANCE"]
    assert session.draft("France") == ("LA PAR - BUR", "LA MAR - SPA")


@pytest.mark.parametrize("change", ["take_back", "correct"])
def test_mending_a_what_if_keeps_who_is_ready_in_the_real_game(change):
    controller = hot_seat(session := with_what_if())
    controller.mark_ready("ITALY")
    session.record = session.record.at_end_of("West")
    if change == "correct":
        session.go_to(0)
    getattr(session, change)()
    assert reopened(session).record.progress.done == ("ITALY",)


def test_a_take_back_is_logged_and_undoing_it_restores_who_was_ready():
    controller = hot_seat(with_what_if())
    controller.mark_ready("ITALY")
    with controller.running(MASTER, "Take back") as session:
        session.take_back()
    assert [e.text for e in controller.snapshot(PUBLIC).log] == ["The real game was changed (take back)."]
    controller.undo(MASTER)
    assert session.record.progress.done == ("ITALY",)


def test_undo_cannot_change_orders_once_the_time_is_up():
    controller = hot_seat(game.new("standard", seed=1))
    controller.set_clock(MASTER, 1)
    controller.give("FRANCE", "FRANCE", "Par - Bur")
    controller.tick("FRANCE")
    assert controller.snapshot("FRANCE").undo_label is None
    with pytest.raises(MarchlandError, match="time is up"):
        controller.undo("FRANCE")
    assert controller.session.draft("France") == ("A PAR - BUR",)


def test_choosing_hot_seat_again_keeps_the_pins():
    controller = hot_seat(game.new("standard", seed=1))
    controller.set_pin("FRANCE", "4711")
    controller.set_mode(MASTER, Mode.HOT_SEAT)
    assert list(controller.session.record.table.pins) == ["FRANCE"]


def after_a_year_with_a_throw(throw):
    session = game.new("dipconomy", seed=1)
    session.give("France", "DIPPLAN 4")
    session.resolve()
    session.resolve({"FRANCE": throw})
    return session


@pytest.mark.parametrize("throw", [1, 6])
@pytest.mark.parametrize("times", [1, 2])
def test_a_phase_that_is_taken_back_keeps_its_dice(throw, times):
    session = after_a_year_with_a_throw(throw)
    before = session.position()
    for _ in range(times):
        session.take_back()
    session = reopened(session)
    assert b"throws" not in game.dumps(session, "FRANCE")
    for _ in range(times):
        session.resolve()
    assert session.position() == before and not session.record.node.throws


def test_other_dice_can_be_given_after_a_take_back():
    session = after_a_year_with_a_throw(1)
    session.take_back()
    session.resolve({"FRANCE": 6})
    assert session.position() == after_a_year_with_a_throw(6).position()


def test_only_the_game_master_learns_who_made_no_secret_move():
    session = game.new("dodecodonia", seed=1)
    session.give("Ardent", "WAR Borea")
    session.resolve()
    assert session.history.missed(PUBLIC) == session.history.missed("BOREA") == ()
    assert "CALDER" in session.history.missed(MASTER)


def test_a_viewer_may_be_named_as_a_seat_is():
    session = game.new("standard", seed=1)
    session.give("France", "Par - Bur")
    assert session.preview("French") == session.preview("FRANCE")
    assert game.dumps(session, "France") == game.dumps(session, "FRANCE")
    with pytest.raises(MarchlandError, match="no power 'nobody'"):
        game.dumps(session, "nobody")
