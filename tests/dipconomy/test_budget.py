import pytest

from marchland import new_game
from tests.dipconomy.games import game, money, panel, play, units
from tests.standard.playing import leaves

FRENCH = "FRANCE: LA PAR, HA BUR, LA SPA, F BRE"


def france(cash=12, forces=FRENCH, taken="FRANCE: SPA", **more):
    return game("S1903B", forces, taken, cash={"FRANCE": cash}, **more)


@pytest.mark.parametrize(
    ("text", "orders"),
    [
        ("A MAR B", "LA MAR B"),
        ("build heavy army Marseilles", "HA MAR B"),
        ("HA Mar", "HA MAR B"),
        ("a par heavy", "LA PAR HEAVY"),
        ("Convert the army in Paris to a heavy army.", "LA PAR HEAVY"),
        ("LA Par -> HA", "LA PAR HEAVY"),
        ("upgrade Spain", "LA SPA HEAVY"),
        ("Burgundy becomes light", "HA BUR LIGHT"),
        ("- lighten Bur (too costly)", "HA BUR LIGHT"),
        ("A Bur D", "HA BUR D"),
        ("remove fleet Brest", "F BRE D"),
        ("LA Par -> HA Par", "LA PAR HEAVY"),
        ("convert Paris from light to heavy", "LA PAR HEAVY"),
        ("Buy a heavy army in Marseilles for 3 DIPS", "HA MAR B"),
        ("Dipplan: 3", "DIPPLAN 3"),
        ("invest two dips in DIPLAN", "DIPPLAN 2"),
        ("bank $2 (cheap, and safe)", "BANK 2"),
        ("put 4 DIPS in the bank", "BANK 4"),
        ("F Mar B, Par heavy; invest 2 in DIPPLAN and bank 1", "F MAR B, LA PAR HEAVY, DIPPLAN 2, BANK 1"),
    ],
)
def test_orders_are_read_as_players_type_them(text, orders):
    readings = france().read("FRANCE", text)
    assert [(r.order, r.problem) for r in readings] == [(order, "") for order in orders.split(", ")]


@pytest.mark.parametrize(
    "text", ["LA PAR", "F Brest", "BANK -2", "DIPPLAN 2.5", "DIPPLAN 2,5", "bank the rest", "LA MUN HEAVY"]
)
def test_nothing_is_guessed(text):
    assert [reading.order for reading in france().read("FRANCE", text)] == [None]


@pytest.mark.parametrize(
    "text",
    [
        "Build A Mar (a heavy one)",
        "Build A Mar for 3",
        "upgrade Bur to light",
        "upgrade Par (next year)",
        "Bank 2 (or 3 at a pinch)",
        "Bank 2, no wait, 3",
        "DIPPLAN 2 (cancelled)",
    ],
)
def test_no_word_that_may_change_an_order_is_passed_over(text):
    assert [reading.order for reading in france().read("FRANCE", text)] == [None]


@pytest.mark.parametrize(
    ("order", "problem"),
    [
        ("F BRE HEAVY", "only an army can be made heavy"),
        ("LA PAR LIGHT", "is already a light army"),
        ("LA GAS HEAVY", "only in a centre that France owns"),
        ("LA MUN HEAVY", "only in a centre that France owns"),
        ("LA SPA B", "not a centre where France may build"),
        ("LA LON B", "not a centre where France may build"),
        ("HA PAR B", "Paris is occupied"),
        ("F NAF B", "only when it has no home centre and no unit"),
        ("DIPPLAN 1", "must be at least 2 DIPS"),
        ("WAIVE", "no builds to waive"),
    ],
)
def test_an_illegal_order_costs_nothing_and_spoils_nothing(order, problem):
    session = france(12, "FRANCE: LA PAR, LA GAS, LA MUN, F BRE")
    assert problem in session.give("FRANCE", order)[0].problem
    play(session, "FRANCE: LA MAR B")
    assert units(session, "FRANCE") == "F BRE, LA GAS, LA MAR, LA MUN, LA PAR"
    assert money(session, "bank", "FRANCE") == 2


def test_a_disband_makes_no_room_and_the_first_order_counts():
    session = france()
    lines = ["F BRE D", "LA BRE B", "HA BUR LIGHT", "HA BUR D", "DIPPLAN 2", "DIPPLAN 3"]
    readings = session.rules.read(session.rules.load(session.board, {}, session.position()), "FRANCE", lines)
    assert [bool(reading.problem) for reading in readings.readings] == [False, True] * 3


@pytest.mark.parametrize(
    ("orders", "shortfall"),
    [
        ("HA MAR B", 0),
        ("BANK 3", 0),
        ("BANK 4", 1),
        ("LA MAR B, DIPPLAN 2", 1),
        ("HA MAR B, LA PAR HEAVY, BANK 2", 3),
        ("HA MAR B, LA PAR HEAVY, HA BUR LIGHT", 0),
    ],
)
def test_a_budget_may_spend_all_but_no_more(orders, shortfall):
    session = france()
    session.give("FRANCE", orders)
    refusal = session.checked("FRANCE").refusal
    assert f"is {shortfall} DIP" in refusal if shortfall else not refusal
    results = session.resolve().results
    assert (units(session, "FRANCE") == "F BRE, HA BUR, LA PAR, LA SPA") == (
        shortfall > 0 or orders == "BANK 3"
    )
    assert any("short, so it was refused" in result.why for result in results) == bool(shortfall)


@pytest.mark.parametrize(
    ("cash", "kept", "banked"),
    [
        (11, "F BRE, HA BOH, HA BUR, HA PAR", 0),
        (10, "F BRE, HA BUR, HA PAR, LA BOH", 0),
        (9, "F BRE, HA PAR, LA BOH, LA BUR", 0),
        (8, "F BRE, LA BOH, LA BUR, LA PAR", 0),
        (7, "F BRE, LA BUR, LA PAR", 1),
        (2, "LA PAR", 0),
        (1, "", 1),
    ],
)
def test_with_no_budget_the_farthest_is_lightened_and_then_disbanded(cash, kept, banked):
    session = france(cash, "FRANCE: HA PAR, HA BUR, HA BOH, F BRE")
    play(session)
    assert (units(session, "FRANCE"), money(session, "bank", "FRANCE")) == (kept, banked)


@pytest.mark.parametrize(
    ("power", "orders", "forces", "banked"),
    [
        ("RUSSIA", "LA MOS B, LA WAR B", "F STP/SC, LA MOS, LA WAR", 1),
        ("RUSSIA", "LA MOS B, LA WAR B, F SEV B", "F SEV, F STP/SC, HA MOS", 0),
        ("RUSSIA", "F STP/NC B", "F STP/SC", 5),
        ("RUSSIA", "F STP B", "F STP/SC", 5),
        ("GERMANY", "HA KIE B, HA MUN B", "F KIE, HA MUN", 1),
        ("GERMANY", "DIPPLAN 5", "F KIE, LA BER, LA MUN", 0),
        ("FRANCE", "F MAR B", "LA MAR", 4),
        ("FRANCE", "HA MAR B", "HA MAR", 3),
        ("ITALY", "BANK 0", "", 6),
    ],
)
def test_the_first_budget(power, orders, forces, banked):
    session = game()
    assert not session.position().units
    play(session, f"{power}: {orders}")
    assert (units(session, power), money(session, "bank", power)) == (forces, banked)


@pytest.mark.parametrize(("limit", "again"), [("once", False), ("unlimited", True)])
def test_a_power_builds_once_in_each_foreign_capital(limit, again):
    session = france(20, "", "FRANCE: LON, BER", options={"foreign_builds": limit})
    for orders in ("FRANCE: F LON B", "FRANCE: F LON - NTH", ""):
        play(session, orders)
    play(session, "FRANCE: LA LON B, HA BER B")
    assert units(session, "FRANCE") == "F NTH, HA BER" + ", LA LON" * again


def test_another_power_may_still_build_in_that_capital():
    session = france(20, "GERMANY: LA YOR", "FRANCE: LON")
    play(session, "FRANCE: F LON B")
    assert units(session, "FRANCE") == "F LON"
    session.edit(session.position().without_units().with_owner("LON", "ITALY").with_phase("S1904B"))
    assert not session.read("ITALY", "F LON B")[0].problem


EXILES = "GERMANY: PAR, BRE, MAR, ROM, NAP, VEN"


@pytest.mark.parametrize(
    ("forces", "taken", "order", "built"),
    [
        ("", EXILES, "F NAF B", "F NAF"),
        ("", f"{EXILES}; FRANCE: POR", "F NAF B", "F NAF"),
        ("", "GERMANY: PAR, MAR", "F NAF B", ""),
        ("", EXILES, "LA NAF B", ""),
        ("TURKEY: F NAF", EXILES, "F NAF B", ""),
        ("FRANCE: LA GAS", EXILES, "LA GAS D, F NAF B", ""),
    ],
)
def test_only_an_exile_builds_in_its_refuge_and_only_a_fleet(forces, taken, order, built):
    session = france(2, forces, taken)
    play(session, f"FRANCE: {order}")
    assert (units(session, "FRANCE"), money(session, "bank", "FRANCE")) == (built, 0 if built else 2)


def test_two_exiles_keep_each_other_out_and_keep_their_money():
    session = game("S1903B", taken=EXILES, cash={"FRANCE": 2, "ITALY": 3})
    results = play(session, "FRANCE: F NAF B; ITALY: F NAF B").results
    assert (session.position().units, session.position().state["bank"]) == ({}, {"FRANCE": 2, "ITALY": 3})
    assert "neither fleet was built" in results[0].why


def test_a_power_is_out_only_with_no_centre_no_unit_and_under_two_dips():
    session = game("S1903B", taken=EXILES, cash={"FRANCE": 2, "ITALY": 1})
    for _ in range(4):
        assert ("FRANCE" in session.view().scores, "ITALY" in session.view().scores) == (True, False)
        assert "ITALY" not in {result.seat for result in play(session).results}
    assert "ITALY" not in session.seats


def test_what_can_be_clicked_is_what_is_legal():
    session = france(taken="FRANCE: SPA, STP")
    assert {leaf.order for leaf in leaves(session.choices("FRANCE"))} == {
        *("F BRE D", "HA BUR LIGHT", "HA BUR D", "LA PAR HEAVY", "LA PAR D", "LA SPA HEAVY", "LA SPA D"),
        *("LA MAR B", "HA MAR B", "F MAR B", "LA STP B", "HA STP B", "F STP/NC B", "F STP/SC B"),
    }


def test_the_form_follows_the_draft():
    session = france(17)
    session.give("FRANCE", "DIPPLAN 3, F MAR B, HA BUR LIGHT")
    form = panel(session.view("FRANCE"), "France's budget")
    assert [value for _, value in form.figures] == ["17", "-8", "-2", "-3", "4"]
    assert form.note == "On 4 DIPS the bank pays 2.\nOn 3 DIPS DIPPLAN pays 0 to 5."
    assert panel(session.view(), "France's budget").note.endswith("0, 2, 3, 4, 5, 5.")
    assert panel(session.view("ITALY"), "France's budget") is None


def test_the_first_screen_shows_the_same_builds_on_the_map_in_the_form_and_in_the_warnings():
    session = new_game("dipconomy")
    view = session.view("FRANCE")
    form = panel(view, "France's budget")
    assert [f"{p.kind} {p.at}" for p in view.scene.pieces if p.power == "FRANCE"] == ["LA MAR"]
    assert ("Builds: LA MAR", "-2") in form.figures
    assert [notice.text for notice in session.warnings("FRANCE")] == [
        "No budget yet. Without one, it gets its usual opening units, as far as its money goes."
    ]
    assert form.note == "With no order at all, the default is played instead: build F BRE, LA MAR, LA PAR."
    session.resolve()
    assert session.position().units["FRANCE"] == ("F BRE", "LA MAR", "LA PAR")
