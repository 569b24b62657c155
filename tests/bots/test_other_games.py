"""What the plug-ins add to the bots: Dipconomy's budgets and Dodecodonia's moves."""

import pytest
from msgspec.structs import replace

from marchland.bots.playing import play
from marchland_dipconomy.bots import advice
from tests.bots.asking import LEVELS, bot_orders
from tests.dipconomy.games import game
from tests.dodecodonia.games import among
from tests.standard.playing import bundled

levels = pytest.mark.parametrize("bot", LEVELS)


def budget(session, seat, keep=False):
    orders = bot_orders(session, seat, "quick", keep)
    session.clear(seat)
    session.give(seat, "\n".join(orders))
    assert not session.checked(seat).refusal
    return orders


def test_a_first_budget_buys_units_with_nearly_all_the_money():
    session = game()
    for seat in session.seats:
        budget(session, seat)
    session.resolve()
    position = session.position()
    assert all(len(units) >= 3 for units in position.units.values())
    assert max(position.state["bank"].values(), default=0) <= 1
    assert not any(unit.startswith("HA") for unit in position.units["ENGLAND"])


def test_a_poor_power_lightens_first_and_then_gives_up_what_is_farthest_off():
    units = "FRANCE: HA BUR, HA PIC, LA NAF"
    assert set(budget(game("S1903B", units, cash={"FRANCE": 6}), "FRANCE")) == {
        "HA BUR LIGHT",
        "HA PIC LIGHT",
    }
    poorer = game("S1903B", "FRANCE: LA BUR, LA PIC, LA CLY", "FRANCE: EDI, LVP, LON", cash={"FRANCE": 4})
    assert budget(poorer, "FRANCE") == ("LA CLY D",)


def test_a_rich_power_arms_heavily_and_invests_the_rest():
    session = game("S1903B", "GERMANY: LA MUN, LA BER, F KIE", cash={"GERMANY": 13})
    assert set(budget(session, "GERMANY")) == {"LA MUN HEAVY", "LA BER HEAVY", "DIPPLAN 5"}


def test_a_budget_is_completed_around_what_is_drafted():
    session = game("S1903B", "GERMANY: LA MUN", cash={"GERMANY": 8})
    session.give("GERMANY", "DIPPLAN 2\nF KIE B")
    *kept, added = budget(session, "GERMANY", keep=True)
    assert kept == ["DIPPLAN 2", "F KIE B"]
    assert added.endswith("BER B")


def test_an_exile_builds_in_its_refuge():
    session = game("S1903B", "", "ITALY: PAR, MAR, BRE", cash={"FRANCE": 2})
    assert budget(session, "FRANCE") == ("F NAF B",)


@levels
def test_of_two_open_centres_it_takes_the_one_that_pays_more(bot):
    session = game("F1903M", "FRANCE: LA TYR", "FRANCE: PAR, VEN, MUN; AUSTRIA: VIE, TRI")
    assert bot_orders(session, "FRANCE", bot) == ("LA TYR - VIE",)


def test_a_fleet_counts_double_only_beside_a_heavy_army():
    session = game("F1903M", "AUSTRIA: F TRI, F GRE; ITALY: HA VEN, LA BUL")
    assert advice(session.board, session.view("AUSTRIA")).strengths == {"TRI": 2}


def test_a_heavy_army_attacks_a_light_one_rather_than_a_fleet():
    session = game("F1903M", "GERMANY: HA PIE; FRANCE: LA MAR; ITALY: F VEN")
    for seed in range(8):
        session.record = replace(session.record, seed=seed)
        assert bot_orders(session, "GERMANY", "quick") == ("HA PIE - MAR",)


@levels
def test_a_ruler_bombs_the_last_rival(bot):
    session = among(ARDENT=30, BOREA=90)
    nations = {"ARDENT": {"army": 30, "bomb": True}, "BOREA": {"army": 90}}
    session.edit(replace(session.position(), state={"nations": nations}))
    assert bot_orders(session, "ARDENT", bot) == ("NUKE BOREA",)


def test_strong_nations_make_more_wars_than_weak_ones():
    session = among(ARDENT=21, BOREA=105, CALDER=50, DUNMORE=60)

    def wars(seat):
        count = 0
        for seed in range(30):
            session.record = replace(session.record, seed=seed)
            count += bot_orders(session, seat, "quick")[0].startswith("WAR")
        return count

    assert wars("BOREA") > wars("ARDENT") + 2


def test_rulers_seldom_make_war_on_a_whole_continent_of_pacts():
    days = (next(play(bundled("dodecodonia"), seed)) for seed in range(20))
    moves = [order.split()[0] for day in days for (order,) in day.orders.values()]
    assert moves.count("WAR") + moves.count("NUKE") < len(moves) / 15


def test_strong_rulers_do_not_wait_for_ever():
    session = among(ARDENT=21, BOREA=105, CALDER=50)
    session.edit(session.position().with_phase("D14"))
    for _ in range(12):
        for seat in session.seats:
            session.give(seat, *bot_orders(session, seat))
        if not session.over:
            session.resolve()
    assert session.over


def test_games_among_rulers_come_to_an_end():
    assert all(list(play(bundled("dodecodonia"), seed))[-1].after.over for seed in range(5))
