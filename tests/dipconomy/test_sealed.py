"""A budget is sent with the Spring orders, and stays secret until they are resolved."""

import pytest
from msgspec.structs import replace

from marchland.errors import MarchlandError
from marchland.formats import game as game_file
from marchland.game import PUBLIC
from marchland.game.record import Mode, Table
from tests.dipconomy.games import game, units
from tests.standard.playing import leaves

FORCES = "FRANCE: LA BUR, F NTH; GERMANY: LA MUN, LA HOL; ITALY: LA VEN"


def hot_seat():
    session = game("S1903B", FORCES, "GERMANY: HOL", cash={"FRANCE": 9, "GERMANY": 9, "ITALY": 9})
    session.record = replace(session.record, table=Table(Mode.HOT_SEAT))
    return session


def write(session, seat, budget, spring=""):
    session.give(seat, budget)
    session.write_ahead(seat)
    session.give(seat, spring)
    session.write_ahead(None)


def all_that_france_sees(session):
    seen = [session.view(PUBLIC), game_file.dumps(session, "FRANCE")]
    for ahead in (None, "FRANCE"):
        session.write_ahead(ahead)
        seen += [session.view("FRANCE"), session.preview("FRANCE"), session.warnings("FRANCE")]
        seen += [[leaf.order for leaf in leaves(session.choices("FRANCE"))], session.position("FRANCE")]
        seen += [
            session.read("FRANCE", "Bur S Mun\nNth C Hol - Yor\nNth S Kie - Hel"),
            session.drafts.visible("FRANCE"),
        ]
    return seen


@pytest.mark.parametrize("budget", ["LA HOL HEAVY, F KIE B", "LA MUN D, DIPPLAN 7", "BANK 90"])
def test_nothing_that_a_power_sees_or_can_click_depends_on_anothers_budget(budget):
    quiet, busy = hot_seat(), hot_seat()
    write(busy, "GERMANY", budget, "Hol - Bel")
    for session in (quiet, busy):
        write(session, "FRANCE", "HA PAR B", "Par - Pic")
    assert all_that_france_sees(quiet) == all_that_france_sees(busy)


def test_in_hot_seat_the_budgets_come_out_with_the_spring_results():
    session = hot_seat()
    write(session, "FRANCE", "HA PAR B", "Par - Pic\nNth C Hol - Yor\nBur S A Mar - Gas")
    write(session, "GERMANY", "LA HOL HEAVY, F KIE B", "Kie - Hel\nHol - Bel")
    session = game_file.loads(game_file.dumps(session))
    session.resolve()
    assert [moment.phase for moment in session.timeline()] == ["S1903B", "S1903M", "F1903M"]
    assert units(session, "FRANCE") == "F NTH, HA PIC, LA BUR"
    assert units(session, "GERMANY") == "F HEL, HA BEL, LA MUN"
    why = {result.order: result.why for result in session.past(session.history.previous, PUBLIC).results}
    assert why["F NTH C HA HOL - YOR"] == "The heavy army in Holland cannot be convoyed."


def test_a_support_for_a_promised_unit_counts_once_it_is_built():
    session = hot_seat()
    write(session, "FRANCE", "", "Nth S F Kie - Hel")
    write(session, "GERMANY", "F KIE B", "Kie - Hel")
    session.resolve()
    results = session.past(session.history.previous).results
    assert next(result.status for result in results if result.at == "NTH") == "done"


def test_orders_for_a_unit_that_is_no_longer_built_are_dropped():
    session = hot_seat()
    write(session, "FRANCE", "HA PAR B, LA MAR B", "Par - Pic\nMar - Spa")
    session.remove("FRANCE", "LA MAR B")
    session.give("FRANCE", "LA PAR B")
    session.write_ahead("FRANCE")
    assert session.draft("FRANCE") == ("LA PAR - PIC",)


def test_one_message_may_hold_the_budget_and_the_spring_orders():
    session = game()
    readings = session.paste("England:\nF Lon B\nF Lon - Nth\nDIPPLAN 4\nOops: F Lon - Eng\nF Wal B")
    assert [bool(reading.problem) for reading in readings] == [False, False, False, False, True]
    assert session.draft("ENGLAND") == ("F LON B", "DIPPLAN 4", "F WAL B")
    session.resolve()
    spring = session.history.orders(session.find_phase("S1901M"))
    assert (session.phase, spring) == ("F1901M", {"ENGLAND": ("F LON - ENG",)})
    with pytest.raises(MarchlandError, match="no orders can be written ahead of F1901M"):
        session.write_ahead("ENGLAND")


def test_clearing_a_budget_clears_the_orders_that_went_with_it():
    session = game()
    session.paste("England: F Lon B\nF Lon - Nth")
    session.clear("ENGLAND")
    assert session.record == game().record


@pytest.mark.parametrize("leaving", ["draw", "switch_branch", "undo"])
def test_writing_ahead_ends_when_the_game_leaves_that_budget(leaving):
    session = game()
    session.resolve()
    spring = session.record
    session.go_to(0)
    session.write_ahead("France")
    if leaving == "draw":
        session.draw()
    elif leaving == "switch_branch":
        session.switch_branch("Main")
    else:
        session.record = spring
    assert session.view("FRANCE").phase == session.phase


def test_one_seat_that_writes_ahead_changes_nothing_for_another():
    session = game()
    session.write_ahead("France")
    session.write_ahead("Germany")
    session.repair_changes(session.history.map_text())
    assert [session.view(seat).phase for seat in ("FRANCE", "GERMANY", "ITALY")] == [
        "S1901M",
        "S1901M",
        "S1901B",
    ]


def test_the_game_master_has_no_budget_to_click():
    assert game().choices("gm").options == ()
