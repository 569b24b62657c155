"""Stalemate lines, balancing, and results that are kept between starts."""

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from marchland import lab
from marchland.formats import native
from marchland.game.record import Mode
from marchland.game.view import MarkKind
from marchland.mapmodel import edits
from marchland.ui.app.documents import MapDocument
from marchland.ui.lab import colourings
from marchland.ui.lab.mode import LabMode
from tests.lopsided_map import lopsided
from tests.ui.app.steps import words
from tests.ui.lab.steps import click_row, edit, run_games, turn_to, until
from tools.driving import LEFT, Hand, named, push, type_into


def find_lines(mode):
    page = turn_to(mode, "Lines")
    push(page, "Find Stalemate Lines")
    until(lambda: not mode.model.line_search.progress)
    return page


def balance(mode):
    page = turn_to(mode, "Balance")
    type_into(named(mode, "Years"), "4", then=None)
    push(page, "Balance It for Me")
    until(lambda: not mode.model.balance_search.progress)
    return page


def test_a_line_is_drawn_with_its_orders_and_opens_in_the_sandbox(open_lab):
    mode, offered = open_lab(lopsided()), []
    mode.game_offered.connect(offered.append)
    page, lines = find_lines(mode), mode.model.stalemates.lines
    assert len(lines) > 1 and mode.model.line.blocks_victory and "forced draw" in page.verdict.lines[1]
    click_row(page.figure.table, str(len(lines) - 1))
    shown, line = mode.maps.after.tool.colouring, lines[-1]
    assert mode.maps.shown is colourings.LINE and sorted(shown.shading) == [*line.provinces]
    assert {mark.path[0] for mark in shown.scene.marks if mark.kind in (MarkKind.HOLD, MarkKind.SUPPORT)} == {
        unit.at for unit in line.units
    }
    push(page, "Open in the Sandbox")
    until(lambda: offered)
    session, power = offered[0], line.units[0].power
    assert session.record.table.mode is Mode.SANDBOX and len(session.position().units) == 2
    assert session.draft(power) == tuple(map(str, line.orders))
    assert session.position().centres[power] == line.centres


def test_lines_belong_to_one_version_of_the_map_and_come_back_with_it(open_lab):
    find_lines(first := open_lab(lopsided()))
    mode = open_lab(lopsided())
    assert mode.model.stalemates == first.model.stalemates
    edit(mode, lambda map: edits.set_properties(map, ["GAP"], supply_centre=True))
    assert not mode.model.stalemates and not mode.model.line
    mode.undo()
    until(lambda: mode.model.current)
    assert mode.model.stalemates == first.model.stalemates


def test_a_click_locks_a_province_and_a_proposal_takes_one_click_and_one_undo(open_lab, counted_games):
    mode = open_lab(lopsided())
    page = turn_to(mode, "Balance")
    Hand(mode.view).click("RAB")
    assert mode.document.map.locked == {"RAB"} and "Locked: Rabland." in words(page)
    assert "lock or unlock" in mode.view.tool.hint
    locked = mode.document.map
    balance(mode)
    first = mode.model.balance.proposals[0]
    assert mode.document.map is locked and "The spread falls from" in page.cards[0].lines[0]
    assert all(mode.maps.after.tool.colouring.tags[each.province] == "1" for each in first.edits)
    push(page, "Accept 1")
    until(lambda: mode.model.current)
    assert all(mode.document.map.provinces[each.province].home == each.after.home for each in first.edits)
    assert mode.document.map != locked and page.cards[0].lines[-1] == "Accepted."
    assert "older version" not in page.verdict.heading.text()
    mode.undo()
    until(lambda: mode.model.current)
    assert mode.document.map == locked and named(page, "Accept 1")
    assert open_lab(lopsided()).model.balance == mode.model.balance
    Hand(mode.view).click(first.edits[0].province)
    assert "since been locked" in page.cards[0].lines[-1]
    push(page, "Unlock All")
    assert not mode.document.map.locked


def test_a_whole_power_is_locked_from_a_menu(open_lab):
    page = turn_to(mode := open_lab(lopsided()), "Balance")
    (menu := page.lock_power.menu()).popup(QPoint())
    QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(menu.actions()[1]).center())
    assert mode.document.map.locked == {"BAB", "BAC"}


def test_balancing_can_be_stopped(open_lab):
    page = turn_to(mode := open_lab(lopsided()), "Balance")
    push(page, "Balance It for Me")
    until(lambda: "Measuring the map" in words(page))
    push(page, "Stop Searching")
    until(lambda: not mode.model.balance_search.progress)
    assert mode.model.balance is None and page.bar.go.isEnabled()


@pytest.fixture
def start(show, user):
    modes = []

    def run(map, path):
        modes.append(mode := show(LabMode(MapDocument(map, path)), (1100, 700)))
        until(lambda: mode.model.current)
        return mode

    yield run
    for mode in modes:
        mode.shut()


def test_games_are_kept_between_starts_with_the_version_that_they_were_played_on(start, tmp_path, home):
    native.write(lopsided(), path := tmp_path / "pass.svg")
    results = run_games(start(lopsided(), path), 3)
    again = start(lopsided(), None)
    assert again.model.results == results and not again.model.is_outdated(again.model.run)
    assert lab.trial_tables(again.model.results) == lab.trial_tables(results)
    changed = edits.set_properties(lopsided(), ["GAP"], supply_centre=True)
    later = start(changed, path)
    assert later.model.results == results and later.model.is_outdated(later.model.run)
    assert not later.model.run.map.provinces["GAP"].supply_centre
    assert start(changed, None).model.results is None
    for kept in (home / "lab").glob("*.msgpack"):
        kept.write_bytes(kept.read_bytes()[:100])
    assert start(lopsided(), path).model.results is None
