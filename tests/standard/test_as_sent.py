from copy import copy
from functools import cache
from pathlib import Path

import pytest

from marchland import MASTER
from marchland.formats import game as game_file
from marchland.standard import RULES
from tests.standard.playing import WINTER, Turn, position

FRONT = (
    "FRANCE: A PAR, A MAR, F BRE, F MAO, A PIC, F ENG, A LON, F NTH, F IRI, A TYR, F TYS, F STP/SC;"
    "GERMANY: A MUN, A RUH, F HOL; ENGLAND: F WAL"
)
ROUT = "FRANCE: A BUR H, F MAO H; GERMANY: A MUN - BUR, A RUH S A MUN - BUR, F IRI - MAO, F NAO S F IRI - MAO"


@cache
def setting(name):
    match name:
        case "movement":
            return position(FRONT), "FRANCE"
        case "three units":
            return position("FRANCE: A PAR, A MAR, F BRE"), "FRANCE"
        case "retreats":
            return Turn(ROUT).state, "FRANCE"
        case "builds":
            return position("RUSSIA: A RUM", "W1901A", WINTER), "RUSSIA"
        case "disbands":
            return position("FRANCE: A GAS, F MAO, A BUR", "W1901A", WINTER), "FRANCE"


def lines():
    name = ""
    for line in Path(__file__).with_name("as_sent.txt").read_text(encoding="utf-8").splitlines():
        typed, sign, meant = line.rpartition(" == ")
        if sign:
            yield name, typed, meant
        elif line.startswith("["):
            name = line.strip("[]")


@pytest.mark.parametrize(("name", "typed", "meant"), list(lines()))
def test_a_line_is_read_as_it_is_meant(name, typed, meant):
    state, seat = setting(name)
    orders = [reading.order for reading in RULES.read(state, seat, [typed]).readings]
    assert ("; ".join(orders) if orders and all(orders) else "?") == meant


@pytest.fixture
def game(opening):
    return copy(opening)


@pytest.fixture(scope="module")
def opening():
    return game_file.new("standard", seed=1)


HEADINGS = """
England (3) | === England === | England's orders: | ENGLAND - Alice | England: (Alice) | I'm playing England |
Subject: England S1901 orders | ENG: | E: | 🇬🇧 England | :flag_gb: England | **__England__** |
Alice (England) |
England/Alice | England [3 centres] | Power: England | Alice [England] — Today at 10:42 | England: 3 centres |
ENGLAND ORDERS - GAME 12 | Here are England's orders for S01: | <h2>England</h2> |
England orders as follows:
"""


@pytest.mark.parametrize("heading", HEADINGS.split("|"))
def test_a_heading_names_its_power(game, heading):
    readings = game.paste(f"France:\nA Par - Bur\n{heading.strip()}\nF Edi - Mos")
    assert [(r.seat, r.order) for r in readings] == [("FRANCE", "A PAR - BUR"), ("ENGLAND", "F EDI - MOS")]


MAIL = """From: Bob <bob@example.org>
To: gm@example.org
Subject: Re: Game 12
Date: Mon, 1 Jan 2024

Hi John,

Here are my orders for France:
A Par - Bur
All other units hold

Cheers,
Bob
Sent from my phone
"""
FRENCH = ("A PAR - BUR", "A MAR H", "F BRE H")


def test_a_mail_is_read_without_its_headers_and_courtesies(game):
    assert tuple(reading.order for reading in game.paste(MAIL)) == FRENCH


@pytest.mark.parametrize(
    "quotation", ["On Monday, Bob wrote:\n> France:\n> A Par - Pic", "--Original Message--\nA Par - Pic"]
)
def test_a_quoted_mail_replaces_no_order(game, quotation):
    assert tuple(reading.order for reading in game.paste(MAIL + quotation)) == FRENCH
    assert game.draft("FRANCE") == FRENCH


def test_a_quoted_order_for_a_unit_with_no_other_is_offered(game):
    reading = game.paste("France:\nPar - Bur\n> Par - Pic\n> Mar - Spa")[-1]
    assert (reading.order, reading.candidates, "quoted" in reading.problem) == (None, ("A MAR - SPA",), True)


def test_an_order_after_a_farewell_is_not_taken_for_a_signature(game):
    game.paste("France:\nThanks,\nPar Bur")
    assert game.draft("FRANCE") == ("A PAR - BUR",)


def test_each_speaker_in_a_chat_and_each_row_of_a_table_has_its_own_power(game):
    game.paste("France\npar-bur\nItaly:\n| Turkey | A Con - Bul |\nVen H\nAlice — Today at 10:43 AM\nlon-nth")
    orders = {"FRANCE": "A PAR - BUR", "ENGLAND": "F LON - NTH", "TURKEY": "A CON - BUL", "ITALY": "A VEN H"}
    assert game.drafts.visible(MASTER) == {power: (order,) for power, order in orders.items()}


@pytest.mark.parametrize(
    "proviso", ["If Munich holds:", "Alternatively:", "else", "Last turn's orders:", "Units to keep:"]
)
def test_a_list_under_a_proviso_replaces_no_order(game, proviso):
    readings = game.paste(f"France:\nPar - Bur\n{proviso}\n- Par - Pic\n- Bre - Gas\n\nMar - Spa")
    assert [reading.order for reading in readings] == ["A PAR - BUR", None, None, None, "A MAR - SPA"]


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        ("disbands", "Keep A Gas, F MAO"),
        ("disbands", "Disband all but Gas and MAO"),
        ("movement", "Old orders: Par - Gas, Bre - Gas"),
    ],
)
def test_no_part_of_a_list_is_read_without_the_words_that_open_it(name, typed):
    assert RULES.read(*setting(name), [typed]).orders == ()


def test_the_rest_are_the_units_that_no_other_line_orders():
    state, seat = setting("three units")
    readings = RULES.read(state, seat, ["The rest hold", "Par - Bur"]).readings
    assert [(r.order, r.problem) for r in readings] == [("A MAR H", ""), ("F BRE H", ""), ("A PAR - BUR", "")]


def test_an_illegal_order_does_not_become_another_when_it_is_resolved(game):
    game.paste("Italy:\nF Naples - Tyrolia")
    results = {result.at: (result.order, result.status) for result in game.resolve().results}
    assert results["NAP"] == ("F NAP - TYR", "illegal")


def test_an_endless_line_is_refused_unsearched(game):
    assert [reading.problem[:20] for reading in game.paste("France:\n" + "x" * 100_000)] == [
        "the line is too long"
    ]


def test_a_terminals_colours_are_no_part_of_an_order(game):
    assert game.paste("\x1b[32mA Par - Bur\x1b[0m")[0].order == "A PAR - BUR"


@pytest.mark.parametrize(
    ("message", "orders"),
    [
        ("France:\nMar S Par\n- Bur\nBre H", ["A MAR S A PAR - BUR", "F BRE H"]),
        ("France:\nThe army in Marseilles supports the army in Paris to\nBurgundy", ["A MAR S A PAR - BUR"]),
        ("> France:\n> A Paris moves to\n> Burgundy", ["A PAR - BUR"]),
        ("Par -\nBur", ["A PAR - BUR"]),
        ("France:\nMar S\nPar - Bur", [None, "A PAR - BUR"]),
        ("France:\nPar - Bur\nwhat a fine day", ["A PAR - BUR", None]),
        ("France:\nPar\nBur", [None, None]),
        ("France:\n- Par\n- Bur", [None, None]),
        ("France:\nPar -\n\nBur", [None, None]),
    ],
)
def test_a_wrapped_order_is_joined_where_that_is_no_guess(game, message, orders):
    assert [reading.order for reading in game.paste(message)] == orders
    assert list(game.draft("France")) == [order for order in orders if order]


@pytest.mark.parametrize(
    ("heading", "seat"),
    [
        ("Frnace:", "FRANCE"),
        ("**Germay**", "GERMANY"),
        ("Englnad orders for Spring 1901:", "ENGLAND"),
        ("Austira: Vie H", "AUSTRIA"),
        ("Prussia:", ""),
        ("Pussia:", ""),
        ("Frances", "ITALY"),
    ],
)
def test_a_heading_may_have_one_slip(game, heading, seat):
    assert game.paste(f"Italy:\nRom H\n{heading}\nGre - Nwy")[-1].seat == seat
