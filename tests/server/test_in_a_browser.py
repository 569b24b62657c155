"""The page in Chromium, at a phone's size and with real touches."""

import math
import os
import shutil
from copy import copy
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from marchland.formats import game
from marchland.server.invitation import Invitation
from tests.server.hosting import serving

expect.set_options(timeout=20_000)


class Handset:
    def __init__(self, browser, link):
        size = {"width": 390, "height": 780}
        self.page = browser.new_context(viewport=size, has_touch=True, is_mobile=True).new_page()
        self.faults = []
        self.page.on("pageerror", self.faults.append)
        self.page.on(
            "request", lambda sent: sent.url.startswith("http://127.0.0.1:") or self.faults.append(sent)
        )
        self.page.goto(link)

    def pixel(self, province):
        """A point well inside a province."""
        return self.page.locator(f"[data-province={province}]").evaluate(
            """async (path) => {
                const get = async (part) => (await fetch(`${location.pathname}/${part}`)).json();
                const outlines = async () => (await get("view")).seat.sheets[0].picture.outlines;
                window.spots ??= (await get(`pictures/${await outlines()}`)).spots;
                const at = new DOMPoint(...spots[path.dataset.province]).matrixTransform(path.getScreenCTM());
                return [at.x, at.y];
            }"""
        )

    def tap(self, *picks):
        """Provinces by their ids, and buttons by their text."""
        for pick in picks:
            if pick.isupper():
                self.page.touchscreen.tap(*self.pixel(pick))
            else:
                self.page.get_by_role("button", name=pick).first.tap()

    def order(self, order, *picks):
        self.tap(*picks)
        self.shows(order, "#rows")

    def shows(self, text, where="body"):
        expect(self.page.locator(where)).to_contain_text(text, use_inner_text=True)

    def touch(self, *frames):
        """Each frame has a point for each finger."""
        device = self.page.context.new_cdp_session(self.page)
        kinds = ["touchStart", *["touchMove"] * (len(frames) - 1), "touchEnd"]
        for kind, points in zip(kinds, [*frames, []], strict=True):
            fingers = [{"x": x, "y": y, "id": n} for n, (x, y) in enumerate(points)]
            # Fingers that leave while they move start a fling, and Chromium takes the next tap as its end.
            self.page.wait_for_timeout(0 if points else 300)
            device.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})

    @property
    def view_box(self):
        return [float(number) for number in self.page.locator("#map").get_attribute("viewBox").split()]

    def photograph(self, name):
        if folder := os.environ.get("MARCHLAND_SCREENSHOTS"):
            self.page.wait_for_selector("#pieces[href], .join", state="attached")
            self.page.wait_for_timeout(2500)
            self.page.screenshot(path=f"{folder}/{name}.png")


@pytest.fixture(scope="module")
def browser():
    if not (program := shutil.which("chromium-headless-shell") or shutil.which("chromium")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def pick_up(browser):
    handsets = []

    def open(link, whole_map=True):
        handsets.append(handset := Handset(browser, link))
        if "/seat/" in link:
            expect(handset.page.locator("#provinces path").first).to_be_attached()
            if whole_map:
                handset.tap("Show the whole map")
        return handset

    yield open
    for handset in handsets:
        handset.page.context.close()
    assert [fault for handset in handsets for fault in handset.faults] == []


def test_seven_phones_play_a_year_while_one_drops_out_and_the_host_is_killed(opening, tmp_path, pick_up):
    game.write(copy(opening), path := tmp_path / "game.json")

    def finish(phones, then):
        for phone in phones:
            phone.tap("I am ready")
        for phone in phones:
            phone.shows(f"Results of {then}", "#phase")

    with serving(path, "--port", 0) as (_, links):
        phones = {
            power: pick_up(link, power in ("FRANCE", "GERMANY", "ITALY")) for power, link in links.items()
        }
        france, germany, italy = phones["FRANCE"], phones["GERMANY"], phones["ITALY"]
        france.order("A PAR - BUR", "PAR", "BUR")
        france.order("F BRE - MAO", "BRE", "MAO")
        germany.order("A MUN - RUH", "MUN", "RUH")
        germany.order("A BER - MUN", "BER", "MUN")
        italy.order("A VEN - TYR", "VEN", "TYR")
        italy.page.context.close()
        italy = phones["ITALY"] = pick_up(links["ITALY"])
        italy.shows("A VEN - TYR", "#rows")
    france.shows("The host does not answer")
    with serving(path, "--port", urlsplit(links["FRANCE"]).port):
        expect(france.page.locator("#notice")).to_be_hidden()
        finish(phones.values(), "Spring 1901")
        for phone in phones.values():
            phone.tap("On to Fall 1901")
        france.order("A BUR - MUN", "BUR", "MUN")
        france.order("F MAO - SPA/SC", "MAO", "SPA", "Spain (south")
        italy.order("A TYR S A BUR - MUN", "TYR", "Support", "BUR", "MUN")
        finish(phones.values(), "Fall 1901")
        germany.shows("dislodged", "#results")
        germany.photograph("results")
        germany.tap("On to Fall 1901, retreats")
        germany.tap("MUN")
        expect(ring := germany.page.locator("#rings circle")).to_be_visible()
        germany.photograph("retreat")
        box = ring.bounding_box()
        middle = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        assert math.dist(middle, germany.pixel("MUN")) > box["width"] / 2, "it rings the attacker"
        germany.order("A MUN R SIL", "SIL")
        finish([germany], "Fall 1901, retreats")
        france.shows("Results of Fall 1901, retreats")
        for phone in (france, germany):
            phone.tap("On to Winter 1901")
        france.order("F BRE B", "BRE", "Fleet")
        germany.order("A SIL D", "SIL", "Disband")
        finish([france, germany], "Winter 1901")
    session = game.read(path)
    assert session.phase == "S1902M"
    assert set(session.position().units["FRANCE"]) == {"A MAR", "A MUN", "F BRE", "F SPA/SC"}


def test_a_player_joins_pinches_and_pans_and_a_name_stays_text(host, pick_up):
    table = host(invitation=(invitation := Invitation(list)))
    phone, name = pick_up(f"{table.server.url}/join/{invitation.secret}"), "<img src=x onerror=alert(1)>"
    phone.page.get_by_label("Your name").fill(name)
    phone.photograph("join")
    phone.tap("France")
    expect(phone.page.locator("#code")).not_to_be_empty()
    (asked,) = invitation.waiting
    phone.shows(asked.code)
    asked.answer = table.store.controller.make_link(asked.seat, asked.player)
    phone.shows(f"France ({name})", "h1")
    phone.tap("PAR")
    phone.shows("Support", "#entries")
    phone.photograph("ordering")
    left, _, width, _ = phone.view_box
    phone.touch(*([(200 - gap, 200), (200 + gap, 200)] for gap in (30, 45, 60)))
    zoomed = phone.view_box
    assert zoomed[2] == pytest.approx(width / 2, rel=0.05)
    phone.touch(*([(x, 200)] for x in (300, 250, 200)))
    assert phone.view_box[0] > zoomed[0] > left
    phone.shows("Support", "#entries")
    phone.page.get_by_label("Type an order").fill("mar - spa")
    phone.tap("I am ready")
    phone.shows("Waiting for 6 powers", "#go")
    phone.tap("Table")
    phone.shows("ready", "#seats")
    phone.photograph("table")
    assert table.saved.draft("FRANCE") == ("A MAR - SPA",) and not phone.page.locator("img").count()


def test_the_last_vote_for_a_draw_brings_up_the_standings(host, pick_up):
    first, *others = host().phones.values()
    phone = pick_up(first.link, whole_map=False)
    for other in others:
        other.post("vote")
    phone.tap("Table")
    phone.page.get_by_label("Vote for a draw").tap()
    phone.shows("A draw between Austria, England", "#prompt")
    phone.shows("The game is over", "#go")


def test_a_budget_and_spring_are_sent_together(host, pick_up):
    table = host(game.new("dipconomy", seed=1))
    phone = pick_up(table.phones["FRANCE"].link)
    phone.page.get_by_label("Stake in DIPPLAN").fill("2")
    phone.page.get_by_label("Stake in DIPPLAN").blur()
    phone.shows("DIPPLAN 2", "#rows")
    phone.order("A PAR B", "PAR", "army")
    phone.photograph("budget")
    phone.tap("On to Spring")
    phone.order("A PAR - BUR", "PAR", "BUR")
    assert table.saved.record.node.ahead == {"FRANCE": ("LA PAR - BUR",)}


def test_a_scattered_power_opens_on_its_largest_group_of_units(host, pick_up):
    table = host(game.new("ww2-1931", seed=1))
    phone = pick_up(table.phones["BRITAIN"].link, whole_map=False)
    phone.tap(next(id for id, each in table.saved.board.provinces.items() if each.name == "London"))
    phone.shows("Order the fleet in London", "#prompt")


def test_a_game_without_units_is_ordered_by_its_menu(host, pick_up):
    table = host(game.new("dodecodonia", seed=1))
    (own, link), (other, _) = list(table.phones.items())[:2]
    phone = pick_up(link.link)
    phone.photograph("dodecodonia")
    phone.tap("War", other)
    phone.shows("WAR", "#rows")
    assert table.saved.draft(own)[0].startswith(f"WAR {other}")


def test_deals_are_answered_and_offered(host, pick_up):
    session = game.new("standard", seed=3)
    for power in session.board.powers.keys() - {"AUSTRIA"}:
        session.set_bot(power, "quick")
    table = host(session)
    phone = pick_up(table.phones["AUSTRIA"].link)
    phone.tap("Deals")
    phone.photograph("offers")
    phone.tap("Accept")
    phone.shows("Agreed with", "#deals")
    phone.page.get_by_label("Refuse").first.select_option("I do not trust you.")
    phone.shows("You refused", "#deals")
    phone.page.get_by_label("Offer a deal to").select_option("Russia")
    phone.page.get_by_label("The deal").select_option(label="Ask for A WAR S A VIE - GAL")
    phone.tap("Offer")
    phone.shows("Russia refuses", "#notice")
    phone.photograph("deals")
    assert [deal.status for deal in table.saved.record.node.talks] == ["agreed", "refused", "refused"]
