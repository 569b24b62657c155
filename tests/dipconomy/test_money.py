import csv
from fractions import Fraction

import pytest

from marchland.errors import MarchlandError
from marchland.formats import game as game_file
from marchland.game import MASTER, PUBLIC
from marchland.game.report import Markup, write_report
from marchland_dipconomy.income import dipplan_interest, ratio_adjustment, size_adjustment
from tests.dipconomy.games import column, game, money, panel, play


@pytest.mark.parametrize(
    ("own", "theirs", "hundredths"),
    [
        (0, 9, -3),
        (1, 9.5, -3),
        (1, 9, -2),
        (2, 9.5, -2),
        (2, 9, -1),
        (3, 10.5, -1),
        (3, 10, 0),
        (3, 9, 0),
        (3, 8.5, 2),
        (4, 9, 2),
        (4, 8.5, 3),
        (5, 9, 3),
        (5, 8.5, 4),
        (1, 0, 4),
        (0, 0, 4),
    ],
)
def test_a_boundary_takes_the_adjustment_nearer_zero(own, theirs, hundredths):
    assert ratio_adjustment(own, Fraction(theirs)) == Fraction(hundredths, 100)


def test_the_size_adjustment():
    assert [size_adjustment(n) * 1000 for n in (0, 4, 5, 7, 8, 10, 11, 17)] == [0, 0, 10, 10, 20, 20, 25, 25]


def test_interest_is_exact_and_rounded_up_once():
    # In floating point, 0.14 * 5 * 10 is a little over 7.
    assert [dipplan_interest(20, Fraction(".14"), throw) for throw in range(1, 7)] == [0, 7, 14, 21, 28, 30]
    assert dipplan_interest(7, Fraction(".01"), 2) == 1
    assert dipplan_interest(4, Fraction(".2"), 6) == 6
    assert dipplan_interest(40, Fraction("-.02"), 6) == 0


def test_stability_is_taken_after_centres_change_hands():
    session = game("F1903M", "RUSSIA: LA BER, LA VIE; ENGLAND: F STP/NC", dipplan={"RUSSIA": 200})
    table = panel(play(session, RUSSIA=3), "Stability")
    assert list(column(table, "Russia").values()) == [
        "5",
        "8",
        "0.105",
        "+0.01",
        "-0.05",
        "+0.04",
        "+0.04",
        "0.145",
    ]
    assert money(session, "cash", "RUSSIA") == 200 + 145 + 3 * 2 + 2 * 3


def test_each_powers_opening_stability():
    table = panel(game().view(), "Stability")
    assert table.rows[-1][1:] == ("0.1", "0.14", "0.13", "0.09", "0.12", "0.125", "0.11")


@pytest.mark.parametrize("option", ["private", "public"])
def test_players_see_the_workings_only_by_option(option):
    session = game("F1903M", options={"workings": option})
    play(session)
    for viewer in (MASTER, PUBLIC, "FRANCE"):
        for view in (session.view(viewer), session.past(session.history.previous, viewer)):
            assert bool(panel(view, "Stability")) == (option == "public" or viewer == MASTER)


def test_relief_ends_after_two_collections_and_a_new_loss_starts_it_anew():
    session, paid = game("F1903M"), []
    for year, holder in enumerate(["GERMANY", "ITALY", "ITALY", "FRANCE", "ITALY", "ITALY", "ITALY"], 1903):
        unit = session.board.setup.units[0]._replace(power=holder, kind="LA", at="PAR")
        session.edit(session.position().with_unit(unit).with_phase(f"F{year}M"))
        french = column(panel(play(session), f"Ledger {year}"), "France")
        paid.append((french["Own capital"], french["Home centres"], french["Homes on relief"]))
    relief, none = ("0", "0", "4"), ("0", "2", "0")
    assert paid == [relief, relief, none, ("4", "2", "0"), relief, relief, none]


def test_money_comes_in_after_the_retreats():
    session = game("F1903M", "FRANCE: HA BUR; GERMANY: LA RUH", dipplan={"GERMANY": 2})
    play(session, "FRANCE: HA BUR - RUH")
    assert (session.phase, session.position().state["cash"], session.dice()) == ("F1903R", {}, ("GERMANY",))
    play(session, "GERMANY: LA RUH R HOL", GERMANY=1)
    assert (session.phase, money(session, "cash", "GERMANY")) == ("S1904B", 10)


def test_eighteen_centres_still_win():
    taken = "FRANCE: SPA, POR, BEL, HOL, LON, EDI, LVP, BER, KIE, MUN, DEN, SWE, NWY, TUN"
    session = game("F1909M", "FRANCE: F ROM", taken)
    play(session)
    assert session.position().winners == ("FRANCE",)


def test_throws_come_from_the_seed_or_the_table_and_are_saved():
    first, second = (game("F1903M", dipplan={"ITALY": 4, "TURKEY": 4}) for _ in range(2))
    with pytest.raises(MarchlandError, match="from 1 to 6"):
        play(first, ITALY=7)
    play(first, ITALY=4)
    play(second)
    draws = game_file.loads(game_file.dumps(first)).record.node.turn.draws
    assert draws == {"ITALY": 4, "TURKEY": second.record.node.turn.draws["TURKEY"]}


def test_the_ledger_is_public_in_the_report_and_as_csv():
    session = game()
    for orders in ("GERMANY: LA MUN B, DIPPLAN 2", "GERMANY: F KIE - HOL"):
        play(session, orders)
    play(session, GERMANY=5)
    view = session.past(session.history.previous, PUBLIC)
    report = write_report(view, session.board)
    assert (
        "Germany has 13 DIPS: Berlin 4, Kiel 1, Munich 1, Holland 2; "
        "2 from DIPPLAN, plus 3 interest on a throw of 5." in report
    )
    title, heads, *rows = csv.reader(write_report(view, session.board, Markup.CSV).splitlines())
    assert (title, heads[4]) == (["Ledger 1901"], "Germany")
    assert [int(row[4]) for row in rows] == [6, 0, -4, 0, 2, 4, 2, 0, 0, 2, 0, 5, 3, 13]
    assert panel(session.view(PUBLIC), "Wealth as each year opens").series["GERMANY"] == (6, 13)


def test_the_sandbox_loses_no_money_between_phases():
    session = game()
    for phase, key in (("F1901M", "bank"), ("S1902B", "cash")):
        session.edit(session.position().with_phase(phase))
        assert money(session, key, "RUSSIA") == 7


@pytest.mark.parametrize("cash", [{"FRANCE": -1}, {"FRANCE": 2.5}, {"NARNIA": 2}, [2]])
def test_bad_money_is_refused(cash):
    with pytest.raises(MarchlandError, match=r"its (money|cash)"):
        game("S1903B", cash=cash)
