import json
from concurrent.futures import ThreadPoolExecutor
from copy import copy

import pytest

from marchland.board import Unit
from marchland.errors import MarchlandError
from marchland.formats import game
from marchland.game import MASTER, PUBLIC
from marchland.game.record import Mode
from marchland.server import saving
from marchland.server.invitation import Invitation


def next_phase(phone, phase):
    view = phone.view
    while view["seat"]["phase"] == phase:
        view |= phone.get(f"view?seat={view['seat']['version']}&table={view['table']['version']}").json
    return view["seat"]


def test_state_and_orders_are_the_commands_own(host, marchland):
    table = host()
    france = table.phones["FRANCE"]
    answer = france.get("orders", body="\ufeffpar-bur\r\nA Mar S A Par - Bur\r\n".encode("utf-16-le"))
    assert answer.status == 200 and "A PAR - BUR" in answer.text
    assert table.saved.draft("FRANCE") == ("A PAR - BUR", "A MAR S A PAR - BUR")
    assert france.get("state").json == json.loads(
        marchland("show", table.path, "--json", "--as", "France").out
    )


def test_a_line_that_is_not_read_is_422_and_the_rest_is_kept(host):
    table = host()
    answer = table.phones["FRANCE"].get("orders", body="Par - Bur\nA Mar - Qqq\nGermany:\nMun - Ruh")
    assert answer.status == 422 and "line 2" in answer.text
    assert table.saved.record.node.drafts == {"FRANCE": ("A PAR - BUR",)}


def test_choices_lead_to_orders_and_offer_the_convoys_that_a_move_needs(host, opening):
    session = copy(opening)
    session.edit(
        session.position().with_unit(Unit("ENGLAND", "F", "NTH")).with_unit(Unit("ENGLAND", "A", "YOR"))
    )
    table = host(session)
    assert table.phones["ENGLAND"].pick("YOR", "NWY")["companions"] == ["F NTH C A YOR - NWY"]
    table.phones["ENGLAND"].pick("EDI", "Support", "LVP", "CLY")
    assert table.saved.draft("ENGLAND") == ("A YOR - NWY VIA", "F EDI S A LVP - CLY")


def test_orders_sent_at_once_are_all_saved(host, opening):
    table = host()
    sent = [(power, f"{unit} H") for power, units in opening.position().units.items() for unit in units]
    with ThreadPoolExecutor(len(sent)) as pool:
        answers = list(pool.map(lambda each: table.phones[each[0]].get("orders", body=each[1]), sent))
    assert {answer.status for answer in answers} == {200}
    drafts = table.saved.record.node.drafts
    assert sorted((power, order) for power in drafts for order in drafts[power]) == sorted(sent)


def test_an_order_that_cannot_be_saved_is_refused_and_not_kept(host, monkeypatch):
    def full(path, data):
        raise MarchlandError(f"{path}: the disk is full")

    table = host()
    monkeypatch.setattr(saving, "write_atomic", full)
    answer = table.phones["FRANCE"].get("orders", body="Par - Bur")
    assert answer.status == 503 and table.path.name not in answer.text
    assert table.phones["FRANCE"].get("state").json["drafts"] == {}
    assert "the disk is full" in table.said[0]


def test_a_command_may_resolve_meanwhile_and_what_comes_late_is_refused(host, marchland):
    table = host()
    france = table.phones["FRANCE"]
    france.pick("PAR", "BUR")
    old = france.view["seat"]
    assert marchland("resolve", table.path).status == 0
    assert "A BUR" in france.get("state").json["units"]["FRANCE"]
    assert france.get("give", body={"phase": old["phase"], "text": "Mar - Spa"}).status == 409
    assert france.get("ready", body={"phase": old["phase"]}).status == 409
    assert france.post("choose", version=old["version"], path=[0, 0]).status == 409
    assert france.get("orders?phase=S1901M", body="Mar - Spa").status == 409
    assert france.get("orders", body="Spring 1901\nMar - Spa").status == 422
    assert france.get("orders", body="Bur - Bel").status == 200
    assert (table.saved.phase, table.saved.draft("FRANCE")) == ("F1901M", ("A BUR - BEL",))


def test_the_phase_is_resolved_with_the_bots_when_everyone_is_ready(host, opening):
    session = copy(opening)
    for power in sorted(session.board.powers.keys() - {"FRANCE", "ITALY"}):
        session.set_bot(power, "quick")
    table = host(session)
    france, italy = table.phones["FRANCE"], table.phones["ITALY"]
    france.pick("PAR", "PIC")
    france.post("ready")
    states = {seat["id"]: seat["state"] for seat in italy.view["table"]["seats"]}
    assert (states["FRANCE"], states["ITALY"], states["RUSSIA"]) == ("ready", "waiting", "bot")
    italy.post("ready")
    played = next_phase(france, "S1901M")["played"]
    rows = france.get(f"results/{played[0]['id']}").json["rows"]
    assert rows[0]["text"] == "France" and "A PAR - PIC" in [row["text"] for row in rows]
    assert table.saved.phase == "F1901M"


def test_a_budget_that_overspends_is_not_ready_and_spring_goes_with_it(host):
    table = host(game.new("dipconomy", seed=1))
    france = table.phones["FRANCE"]
    first, second = france.view["seat"]["sheets"]
    assert any("fields" in panel for panel in first["panels"]) and "Spring" in second["title"]
    france.post("give", text="Bank 999")
    assert france.post("ready").status == 400
    assert not france.view["seat"]["ready"]


def test_a_draw_takes_every_vote_and_none_can_be_seen(host):
    table = host()
    *others, last = table.phones.values()
    before = last.view, last.get("state").body
    for phone in others:
        assert phone.post("vote").json["seat"]["votes"]
    assert (last.view, last.get("state").body) == before
    assert b'"votes":[]' in game.dumps(table.saved, "ITALY")
    assert last.post("vote").json["seat"]["verdict"].startswith("A draw between")
    assert table.saved.over and last.get("orders", body="Con H").status == 409


def test_the_tables_clock_ends_everyones_time_at_once(host):
    table = host(invitation=Invitation(list))
    controller, france = table.store.controller, table.phones["FRANCE"]
    controller.set_mode(MASTER, Mode.HOT_SEAT)
    controller.set_clock(MASTER, 2)
    assert controller.tick(PUBLIC) == 1 == france.view["seconds"]
    france.pick("PAR", "BUR")
    controller.tick(PUBLIC)
    assert controller.permissions.waiting == ()
    assert "time is up" in france.get("orders", body="Mar H").text
    assert france.post("ready", yes=False).status == 400


@pytest.mark.parametrize("action", ["give", "ready", "vote"])
def test_phones_are_paused_while_the_game_master_tries_other_orders(host, opening, action):
    session = copy(opening)
    session.resolve()
    table = host(session)
    with table.store.controller.running(MASTER, "Go to phase") as running:
        running.go_to(0)
    france = table.phones["FRANCE"]
    assert france.view["seat"].keys() == {"paused", "version"}
    assert france.post(action, phase="S1901M", text="Par H").status == 409
    assert france.get("state").json["next"] == "F1901M"
