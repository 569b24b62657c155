import json
from copy import copy
from functools import cache
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from marchland import MASTER
from marchland.formats import game as game_file

STARTS = {
    "spring": [],
    "fall": [""],
    "retreat": ["Austria: Vie - Tyr", "Austria: Tyr - Ven, Tri S Tyr - Ven"],
    "winter": ["Germany: Mun - Ruh", "Germany: Ruh - Hol"],
}


@cache
def opening(name):
    session = game_file.new(name if name in ("dipconomy", "dodecodonia") else "standard", seed=1)
    for text in STARTS.get(name, ()):
        session.paste(text)
        session.resolve()
    if name == "drafted":
        session.paste("France: Par - Bur, Mar - Spa")
    return session


def started(name="spring"):
    return copy(opening(name))


def drafts(session):
    node = session.record.node
    return {s: {*node.drafts.get(s, ()), *node.ahead.get(s, ())} for s in {*node.drafts, *node.ahead}}


def cases():
    for case in Path(__file__).with_name("messages.txt").read_text(encoding="utf-8").split("\n=== ")[1:]:
        title, _, case = case.partition("\n")
        text, _, expected = case.rpartition("\n--> ")
        outcome, *lines = expected.strip().splitlines()
        name, start, sender = [*title.split(" | "), "", ""][:3]
        orders = {seat: set(each.split("; ")) for seat, each in (line.split(": ") for line in lines)}
        yield pytest.param(start or "spring", sender or None, text, outcome, orders, id=name)


@pytest.mark.parametrize("line_end", ["\n", " \r\n"], ids=["unix", "windows"])
@pytest.mark.parametrize(("start", "sender", "text", "outcome", "orders"), list(cases()))
def test_a_message_gives_the_orders_that_it_means(start, sender, text, outcome, orders, line_end):
    session = started(start)
    readings = session.paste(text.replace("\n", line_end), sender)
    unread = [(reading.text, reading.problem) for reading in readings if not reading.order]
    assert drafts(session) == orders, unread
    assert ("asks" if unread else "all read") == outcome, unread
    assert all(text and problem for text, problem in unread)


def test_the_shared_messages_pass_through_the_command(shared, marchland, tmp_path):
    game, message = tmp_path / "game.json", tmp_path / "message.txt"
    for case in map(json.loads, (shared / "cases" / "messages.jsonl").read_text("utf-8").splitlines()):
        session = started(case.get("map", "spring"))
        for text in case.get("played", ()):
            session.paste(text)
            session.resolve()
        for text in case.get("earlier", ()):
            session.paste(text)
        game.write_bytes(game_file.dumps(session))
        message.write_text(case["text"], encoding="utf-8")
        status = marchland("orders", game, message).status
        got = drafts(game_file.read(game))
        assert status == case.get("exit", status) != 2, case["id"]
        assert all(got.get(seat, set()) >= set(must) for seat, must in case.get("must", {}).items()), case[
            "id"
        ]
        assert not set(case.get("never", ())).intersection(set().union(*got.values())), case["id"]


def test_two_orders_for_a_unit_are_both_offered():
    readings = started().paste("France:\nPar - Pic\nPar - Bur")
    assert [(r.line, r.candidates) for r in readings] == [(n, ("A PAR - PIC", "A PAR - BUR")) for n in (1, 2)]


def test_lines_with_no_heading_name_the_powers_that_they_fit():
    assert "fit France and Germany" in started().paste("Par - Bur\nMun - Ruh")[0].problem


@pytest.mark.parametrize(("sender", "obeyed"), [(None, False), ("Ardent", False), ("GM", True)])
@pytest.mark.parametrize(
    "text", ["GM:\neliminate Borea: late", "GM: eliminate Borea: late", "eliminate Borea: late"]
)
def test_only_the_game_master_overrules(text, sender, obeyed):
    session = started("dodecodonia")
    (reading,) = session.paste(text, sender)
    assert (bool(reading.order), "BOREA" not in session.position(MASTER).state["nations"]) == (obeyed, obeyed)


LINES = sorted({line for case in cases() for line in case.values[2].splitlines()})


@given(st.lists(st.sampled_from(LINES) | st.text(max_size=12), max_size=12))
def test_a_power_never_orders_for_another_and_each_reading_has_its_line(lines):
    session, text = started(), "\n".join(lines)
    readings = session.paste(text, "France")
    assert drafts(session).keys() <= {"FRANCE"}
    assert all(0 <= r.line < len(text.splitlines()) and (r.order or r.problem) for r in readings)


@pytest.fixture
def orders(marchland, tmp_path):
    """Runs `orders` on a game in which France and Germany have ordered."""
    session, game, message = started("drafted"), tmp_path / "game.json", tmp_path / "message.txt"
    session.paste("Germany: Mun - Ruh")
    game_file.write(session, game)

    def run(text, *options):
        message.write_text(text, encoding="utf-8")
        return marchland("orders", game, message, *options), drafts(game_file.read(game))

    return run


def test_an_order_that_replaces_an_earlier_one_says_so(orders):
    ran, _ = orders("France: Par - Pic, Mar - Spa")
    assert [line.partition("replaces ")[2] for line in ran.out.splitlines()] == ["", "A PAR - BUR", ""]


@pytest.mark.parametrize(
    ("text", "options", "french"),
    [
        ("", (), {"A PAR - BUR", "A MAR - SPA"}),
        ("", ("--as", "GM"), {"A PAR - BUR", "A MAR - SPA"}),
        ("France:\nmy shopping list", (), {"A PAR - BUR", "A MAR - SPA"}),
        ("my shopping list", ("--as", "France"), {"A PAR - BUR", "A MAR - SPA"}),
        ("France:\nPar - Pic", (), {"A PAR - PIC"}),
        ("", ("--as", "France"), None),
    ],
)
def test_clear_drops_only_the_orders_that_the_file_replaces(orders, text, options, french):
    ran, left = orders(text, "--clear", *options)
    assert (left.get("FRANCE"), left["GERMANY"]) == (french, {"A MUN - RUH"})
    assert ("dropped A PAR - BUR, A MAR - SPA" in ran.err) == ("A MAR - SPA" not in (french or ()))
