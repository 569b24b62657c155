"""Bots in a session's seats, and their suggestions."""

import pytest

from marchland import MASTER, MarchlandError
from marchland.formats import game


def among_bots(name="standard", person="FRANCE", bot="quick"):
    session = game.new(name, seed=3)
    for power in session.board.powers:
        session.set_bot(power, None if power == person else bot)
    return session


@pytest.mark.parametrize("name", ["standard", "dipconomy", "ww2-1931", "dodecodonia"])
def test_bots_play_every_game_and_the_same_after_saving(name):
    session = among_bots(name, person=None)
    reopened = game.loads(game.dumps(session))
    assert reopened.bots == dict.fromkeys(session.board.powers, "quick")
    for _ in range(2):
        for each in (session, reopened):
            each.resolve()
    assert session.record == reopened.record
    assert len(session.history.orders(0)) > len(session.board.powers) / 2


def test_nothing_shows_what_a_bot_has_decided():
    session = among_bots()
    session.give("France", "Par - Bur")
    before = game.dumps(session), session.view(), session.preview(), session.warnings()
    for seat in session.bot_seats.undecided(session.record):
        session.bot_seats.decide(session.record, seat)
    session.dice()
    assert session.bot_seats.undecided(session.record) == ()
    assert (game.dumps(session), session.view(), session.preview(), session.warnings()) == before
    assert {notice.seat for notice in session.warnings()} == {"FRANCE"}


def test_a_bot_does_not_see_the_draft_of_a_person():
    played = []
    for order in ("Par - Bur", "Bre - Eng"):
        session = among_bots()
        session.give("France", order)
        session.resolve()
        played.append({**session.history.orders(0), "FRANCE": ()})
    assert played[0] == played[1]


def test_nobody_orders_or_asks_advice_for_a_bot():
    session = among_bots()
    for refused in (lambda: session.give("Germany", "Mun H"), lambda: session.suggest("Germany")):
        with pytest.raises(MarchlandError, match="Germany is played by a bot"):
            refused()
    theirs, ours = session.paste("Germany: Mun H\nFrance: Par H")
    assert (theirs.order, theirs.problem, ours.order) == (None, "Germany is played by a bot", "A PAR H")


def test_a_seat_that_changes_hands_keeps_its_draft_and_a_refusal_changes_nothing():
    session = among_bots()
    session.give("France", "Par H")
    record = session.record
    for seat, bot in (("France", "nobody"), ("France", ""), ("GM", "quick"), ("Spain", "quick")):
        with pytest.raises(MarchlandError):
            session.set_bot(seat, bot)
    session.set_bot("France", None)
    assert session.record == record
    session.set_bot("France", "Random")
    assert (session.bots["FRANCE"], session.draft("France")) == ("random", ("A PAR H",))
    session.resolve()
    assert (
        session.history.orders(0)["FRANCE"][0] == "A PAR H" and len(session.history.orders(0)["FRANCE"]) == 3
    )


def test_a_game_whose_bot_is_missing_opens_and_goes_on_once_the_seat_is_changed():
    session = game.loads(game.dumps(among_bots()).replace(b'"ITALY":"quick"', b'"ITALY":"gone"'))
    record = session.record
    with pytest.raises(MarchlandError, match="Italy's bot cannot order: no bot named 'gone'"):
        session.resolve()
    assert session.record is record
    session.set_bot("Italy", None)
    session.resolve()
    assert "ITALY" not in session.history.orders(0)


def test_trying_a_phase_again_meets_the_same_orders_of_the_bots():
    session = among_bots()
    session.resolve()
    first = session.history.orders(0)
    session.go_to(0)
    session.clear()
    assert session.drafts.visible(MASTER) == {}
    session.resolve()
    assert session.branches == ("Main",)
    session.go_to(0)
    session.give("France", "Par - Bur")
    session.resolve()
    assert session.history.orders(0) == first | {"FRANCE": ("A PAR - BUR",)}


def test_a_suggestion_keeps_what_is_ordered_and_completes_it():
    session = among_bots()
    session.give("France", "Par - Pic")
    added = session.suggest("France", "quick")
    assert session.draft("France") == ("A PAR - PIC", *added)
    assert (len(added), session.warnings(), session.suggest("France", "quick")) == (2, (), ())


def test_a_copy_gives_no_suggestion_for_another_power():
    session = game.new("standard", seed=3)
    with pytest.raises(MarchlandError, match="not Italy's"):
        game.loads(game.dumps(session, "FRANCE")).suggest("Italy")


def test_where_a_budget_is_sent_with_the_moves_the_bots_send_theirs_unseen():
    session = among_bots("dipconomy")
    session.suggest("France", "quick")
    moves = session.suggest("France", "quick", "S1901M")
    assert {mark.power for mark in session.view("FRANCE", "S1901M").scene.marks if not mark.symbol} == {
        "FRANCE"
    }
    session.resolve()
    spring = session.history.orders(session.find_phase("S1901M"))
    assert (session.phase, len(spring), spring["FRANCE"]) == ("F1901M", 7, moves)
