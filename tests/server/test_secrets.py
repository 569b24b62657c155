import json
import random
import signal
import socket
from copy import copy
from urllib.parse import urlsplit

import pytest

from marchland import limits
from marchland.formats import game
from marchland.game import MASTER, PUBLIC
from tests.server.hosting import Phone, request, serving


def everything(phone):
    """All that a seat's link gives, with the pictures of its pieces."""
    view = phone.view
    results = [phone.get(f"results/{phase['id']}").json for phase in view["seat"]["played"]]
    pictures = [each["picture"]["pieces"] for each in (*view["seat"]["sheets"], *results)]
    return view, results, phone.get("state").json, [phone.get(f"pictures/{name}").body for name in pictures]


def give_at_random(phone, chance):
    path, choices = [], phone.view["seat"]["sheets"][0]["choices"]
    while options := choices.get("options"):
        path.append(chance.randrange(len(options)))
        choices = phone.post("choose" if options[path[-1]]["last"] else "choices", path=path).json


@pytest.mark.parametrize("name", ["standard", "dipconomy", "ww2-1931", "dodecodonia"])
def test_others_orders_change_nothing_that_a_seat_is_sent(host, name):
    table, chance = host(game.new(name, seed=3)), random.Random(1)
    watcher, *others = table.phones.values()
    before = everything(watcher)
    for phone in others[:4] * 2:
        give_at_random(phone, chance)
    assert len(table.saved.record.node.drafts) == 4
    assert everything(watcher) == before
    theirs = others[0].view["seat"]["sheets"][0]["picture"]["pieces"]
    assert watcher.get(f"pictures/{theirs}").status == 404


def test_moves_in_the_fog_change_nothing_that_a_seat_is_sent(host, tmp_path, marchland):
    (tmp_path / "fog.json").write_text('{"fog": true}')
    marchland(
        "new", "standard", "-o", tmp_path / "foggy.json", "--variant", tmp_path / "fog.json", "--seed", 1
    )
    seen = []
    for order in ("Smy - Arm", "Smy - Syr"):
        session = game.read(tmp_path / "foggy.json")
        session.give("TURKEY", order)
        session.resolve()
        session.resolve()
        seen.append(everything(host(session).phones["ENGLAND"]))
    assert seen[0] == seen[1]


def test_a_link_is_in_no_response_and_no_copy_and_can_be_revoked(host):
    table = host()
    secrets = table.saved.record.table.links
    france = table.phones["FRANCE"]
    sent = repr((everything(france), request(france.link)))
    copies = b"".join(game.dumps(table.saved, viewer) for viewer in ("FRANCE", PUBLIC, MASTER)).decode()
    assert not any(secret in sent + copies for secret in secrets.values())
    assert request(f"{france.link[:-1]}~/state").status == request(table.server.url).status == 404
    table.store.controller.revoke_link("FRANCE")
    assert france.get("state").status == france.get("orders", body="Par H").status == 404
    table.store.controller.set_bots(MASTER, {"ITALY": "quick"})
    assert table.phones["ITALY"].get("view").status == 404


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://elsewhere.example"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Host": "elsewhere.example", "Origin": "http://elsewhere.example"},
    ],
)
def test_another_page_cannot_act_for_a_seat(host, headers):
    table = host()
    answer = table.phones["FRANCE"].get("orders", body="Par H", headers=headers)
    assert answer.status == 403 and "Access-Control-Allow-Origin" not in answer.headers
    assert not table.saved.record.node.drafts


def test_bodies_and_rates_are_limited_and_bad_input_gets_a_sentence(host, monkeypatch):
    monkeypatch.setattr(limits, "SEAT_RATE", 30)
    monkeypatch.setattr(limits, "STRANGER_RATE", 5)
    table = host()
    france = table.phones["FRANCE"]
    assert france.get("orders", body="x" * (limits.REQUEST_BYTES + 1)).status == 413
    assert france.get("give", body="{").status == france.get("give", body={"text": 3}).status == 400
    assert france.get("orders", body=b"\x89PNG\r\n\x1a\n\0\0").status == 400
    assert france.post("choose", path=[99]).status == france.get("results/0").status == 409
    assert france.post("name", text="x" * 41).status == 400
    assert request(f"{table.server.url}/page/..%2F..%2Fpyproject.toml").status == 404
    assert 429 in [france.get("state").status for _ in range(90)]
    assert 429 in [request(f"{table.server.url}/seat/guess/state").status for _ in range(20)]
    assert table.phones["ITALY"].get("state").status == 200


def test_serve_keeps_links_and_orders_through_a_kill_and_logs_no_link(opening, tmp_path, marchland):
    game.write(copy(opening), path := tmp_path / "game.json")
    with serving(path, "--port", 0) as (_, links):
        assert Phone(links["FRANCE"]).get("orders", body="Par - Bur").status == 200
        port = urlsplit(links["FRANCE"]).port
        assert "cannot listen on 127.0.0.1" in marchland("serve", path, "--port", port).err
    with serving(path, "--port", port, "--revoke", "Italy") as (process, again):
        assert [seat for seat in links if links[seat] != again[seat]] == ["ITALY"]
        assert Phone(links["FRANCE"]).get("state").json["drafts"] == {"FRANCE": ["A PAR - BUR"]}
        with socket.create_connection(("127.0.0.1", port)) as connection:
            connection.sendall(f"GET {urlsplit(links['FRANCE']).path} x y\r\n\r\n".encode())
            assert b" 400 " in connection.recv(100)
        process.send_signal(signal.SIGINT)
        said = process.communicate(timeout=60)[1]
    assert process.returncode == 0 and f"Listening on http://127.0.0.1:{port}" in said
    assert "Traceback" not in said and "/seat/" not in said


def test_a_players_copy_is_not_hosted(opening, tmp_path, marchland):
    game.write(copy(opening), path := tmp_path / "copy.json", "FRANCE")
    result = marchland("serve", path, "--port", 0)
    assert result.status == 2 and "player's copy" in result.err
    assert json.loads(path.read_text())["table"]["links"] == {}


def test_others_deals_change_nothing_that_a_seat_is_sent(host):
    table = host()
    france, germany, italy = (table.phones[seat] for seat in ("FRANCE", "GERMANY", "ITALY"))
    before = everything(italy)
    power = [each["id"] for each in france.view["seat"]["deals"]["menu"]].index("GERMANY")
    assert france.post("offer", path=[power, 0]).json["news"] == "The offer is sent to Germany."
    for phone, fields in (
        (france, {}),
        (italy, {}),
        (germany, {"text": "Never!"}),
        (germany, {"path": [-1]}),
    ):
        assert 400 <= phone.post("answer", **{"path": [0]} | fields).status < 500
    assert (
        germany.post("answer", path=[0]).json["seat"]["deals"]["rows"][0]["heading"] == "Agreed with France"
    )
    assert [deal["status"] for deal in france.get("state").json["deals"]] == ["agreed"]
    assert len(table.saved.deals()) == 1
    assert everything(italy) == before
