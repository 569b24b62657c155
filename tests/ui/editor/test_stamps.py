"""Stamping facts, and naming provinces."""

import pytest
from PySide6.QtCore import Qt

from marchland.board import Terrain, Unit
from tests.maps_by_hand import at
from tools.driving import SHIFT

LAND = "n n n n\nA B C D\ns s s s"


@pytest.fixture
def author(edit):
    return edit(LAND)


@pytest.fixture
def powered(author):
    author.keys("H")
    author.type("Rome, Carthage")
    return author


def test_terrain_is_stamped(author):
    author.keys("T", "2")
    author.click("B")
    author.button("Impassable")
    author.click("D")
    assert [author.map.provinces[id].terrain for id in "BD"] == [Terrain.SEA, Terrain.IMPASSABLE]


def test_a_sweep_stamps_centres_on_the_land_in_one_step(author):
    author.keys("O")
    author.drag("A", "C", at(2.5, 2.5), steps=1)
    assert author.board.centres == ("A", "B", "C")
    author.click("B")
    assert author.board.centres == ("A", "C")
    author.mode.undo()
    author.mode.undo()
    assert author.board.centres == ()


def test_escape_takes_back_a_sweep(author):
    author.keys("O")
    author.hold("A", "C")
    author.keys("Escape")
    author.release("C")
    assert author.board.centres == ()


def test_a_dropped_sweep_leaves_the_history_as_it_was(author):
    author.keys("Ctrl+A", "Shift+I")
    author.mode.undo()
    author.keys("O")
    author.hold("A", "C")
    author.keys("Escape")
    author.release("C")
    assert (author.document.undo_label, author.document.redo_label) == (None, "Set terrain")


def test_a_home_needs_a_power_and_asks_for_one(author):
    author.keys("H")
    author.click("A")
    assert "First add a power" in author.said
    author.type("Rome")
    author.click("A")
    assert author.map.provinces["A"].home == "ROME"


def test_a_home_is_an_owned_centre_with_a_unit(powered):
    powered.click("A")
    powered.keys("2")
    powered.click("D")
    powered.click("C", modifiers=SHIFT)
    facts = [(p.supply_centre, p.home, p.owner) for p in map(powered.map.provinces.get, "ACD")]
    assert facts == [(True, "ROME", "ROME"), (False, None, "CARTHAGE"), (True, "CARTHAGE", "CARTHAGE")]
    assert powered.map.setup.units == (Unit("ROME", "A", "A"), Unit("CARTHAGE", "A", "D"))
    powered.click("A", "D")
    assert powered.map.setup.units == (Unit("CARTHAGE", "A", "A"),)


def test_clicks_go_through_the_kinds_that_can_stand_there(powered):
    powered.keys("U")
    seen = []
    for place in [at(1.5, 1.8)] * 3 + ["N"] * 2:
        powered.click(place)
        seen.append([str(unit) for unit in powered.map.setup.units])
    assert seen == [["A B"], ["F B/SC"], [], ["F N"], []]


def test_a_chosen_kind_is_the_owners_and_stands_only_where_it_can(powered):
    powered.click("B")
    powered.keys("U", "2")
    powered.button("Fleet")
    powered.click(at(1.5, 1.8), at(1.5, 1.2))
    assert powered.map.setup.units == (Unit("ROME", "F", "B/NC"),)
    powered.button("Army")
    powered.click("S")
    assert powered.said == "No army can stand in Sland."


def test_provinces_are_named_one_after_another(edit):
    author = edit("P1 P2 s1 P3")
    author.keys("N")
    author.type("Serbia", "Siberia")
    author.type("", end=Qt.Key.Key_Tab)
    author.type("Black Sea")
    names = {id: province.name for id, province in author.map.provinces.items()}
    assert names == {"SER": "Serbia", "SIB": "Siberia", "BLA": "Black Sea", "P3": "P3land"}
    author.click("P3")
    author.type("Crimea")
    assert author.said == "Every province has a name."
    named = author.map
    author.type("Denmark", "Kiel")
    assert (author.view.tool.title, author.map) == ("Name", named)
    author.type("", end=Qt.Key.Key_Escape)
    assert author.view.hasFocus()


def test_escape_drops_a_name_and_a_click_elsewhere_keeps_it(edit):
    author = edit("P1 P2")
    author.keys("N")
    author.type("Wrong", end=Qt.Key.Key_Escape)
    assert author.document.undo_label is None
    author.click(at(0.1, 0.1))
    author.type("Paris", end=Qt.Key.Key_End)
    assert "Abbreviation: PAR" in author.view.hint
    author.click(at(1.9, 0.1))
    author.type("Brest")
    assert set(author.map.provinces) == {"PAR", "BRE"}


def test_the_next_step_is_offered_until_the_map_can_be_played(edit):
    author = edit("P1 B C D")
    author.button("Next: name the provinces (N)")
    author.type("Paris")
    author.button("Next: add powers and homes (H)")
    author.type("France")
    author.click("B")
    author.keys("V")
    assert not author.mode.toolbox.next.isVisible()


def test_powers_are_not_placed_where_there_is_no_room(edit):
    author = edit("A s")
    author.keys("Shift+H")
    assert "no room" in author.said and not author.map.setup.powers
