"""Selecting, moving what stands on the map, the commands, and seeing the rules."""

from collections import Counter

import pytest
from PySide6.QtCore import QRect, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel, QMenu

from marchland.board import Terrain
from marchland.mapmodel import edits
from marchland.mapmodel.model import SCENERY, Layout
from marchland.mapmodel.shapes import ground_at
from marchland.ui.editor.page_dialog import PageDialog
from tests.maps_by_hand import at, sketch
from tools.driving import SHIFT, named

LAND = "n n n n\nA B C D\ns s s s"


@pytest.fixture
def author(edit):
    map = edits.set_properties(edits.add_power(sketch(LAND), "Rome"), "AB", home="ROME")
    return edit(edits.set_unit(edits.set_unit(map, "A", "ROME", "A"), "B/NC", "ROME", "F"))


def test_the_bar_names_what_its_commands_would_act_on(author):
    def captions():
        return {label.text() for label in author.view.window().findChildren(QLabel) if label.isVisible()}

    author.click("C")
    assert "Cland:" in captions()
    author.click("D", modifiers=SHIFT)
    assert "2 provinces:" in captions()
    author.keys("Escape")
    assert "2 provinces:" not in captions()


def test_clicks_and_a_band_select(author):
    plain = author.colour_at(at(3.1, 1.2))
    author.click("A")
    author.click("C", "D", "A", modifiers=SHIFT)
    assert author.document.selection == {"C", "D"}
    author.hover(at(-0.02, 0))
    assert author.colour_at(at(3.1, 1.2)) != plain
    author.drag(at(0.05, 0.9), at(1.95, 2.1))
    assert author.document.selection == {"A", "B"}
    author.drag(at(3.05, 0.9), at(3.95, 2.1), modifiers=SHIFT)
    author.hover(at(-0.02, 0))
    author.keys("Ctrl+Shift+I")
    assert author.document.selection == {"C", "N", "S"}
    author.keys("Ctrl+A")
    assert len(author.document.selection) == 6
    assert author.colour_at(at(3.1, 1.2)) != plain
    author.keys("Ctrl+Shift+A")
    assert author.colour_at(at(3.1, 1.2)) == plain


def test_escape_drops_the_gesture_then_the_selection_then_the_tool(author):
    author.click("A")
    author.keys("D")
    author.click(at(1, 0.5))
    states = []
    for _ in range(3):
        author.keys("Escape")
        states.append((author.view.tool.busy, set(author.document.selection), author.view.tool.title))
    assert states == [(False, {"A"}, "Draw"), (False, set(), "Draw"), (False, set(), "Select")]


@pytest.mark.parametrize(
    ("province", "spot"),
    [
        ("A", lambda spots: spots.unit),
        ("A", lambda spots: spots.centre),
        ("A", lambda spots: spots.name.at),
        ("B", lambda spots: spots.fleets["NC"]),
    ],
    ids=["unit", "centre", "name", "fleet on a coast"],
)
def test_what_stands_on_the_map_is_dragged_and_can_be_put_back(author, province, spot):
    def place():
        return spot(author.view.drawing.positions(province))

    def corner():
        return author.picture().copy(QRect(author.pixel(at(1.8, 0.2)), author.pixel(at(2.2, 0.32))))

    first, bare = place(), corner()
    author.hold(first, at(2, 0.3))
    assert corner() != bare
    author.keys("Escape")
    author.release(at(2, 0.3))
    assert place() == first
    author.drag(first, at(0.5, 0.5))
    author.drag(at(0.5, 0.5), at(0.7, 0.4))
    assert place() == pytest.approx(at(0.7, 0.4), abs=15)
    author.context(place(), "Place Automatically")
    assert author.map.layouts[province] == Layout()


def test_a_name_is_turned(author):
    author.click("C")
    author.keys(".", ".", ".", ",")
    assert author.view.drawing.positions("C").name.angle == 30


def test_a_double_click_or_f2_renames_in_place(edit):
    author = edit("P1 P2")
    author.double_click("P1")
    author.type("Paris")
    assert author.document.selection == {"PAR"}
    author.keys("F2")
    author.type("Gaul")
    assert author.map.provinces["GAU"].name == "Gaul"


def test_a_coast_is_renamed_from_the_context_menu(author):
    author.context(at(2.5, 1.1), "Rename Coast NC")
    author.type("wc")
    assert author.board.provinces["C"].coasts == ("SC", "WC")


def test_commands_act_on_the_selection(author):
    author.click("C", "B", modifiers=SHIFT)
    author.keys("Shift+O")
    assert author.board.centres == ("A", "B", "C")
    author.keys("Ctrl+M")
    assert author.board.army_links["B"] == {"A", "D"}
    author.context("D", "Make Impassable")
    assert author.map.provinces["D"].terrain is Terrain.IMPASSABLE
    author.keys("Shift+Y")
    assert ground_at(author.map, at(3.5, 1.5)) == SCENERY
    author.click("A")
    author.keys("Delete")
    assert set(author.map.provinces) == {"B", "N", "S"}


def test_the_page_wraps_and_is_resized(author):
    author.keys("Ctrl+Shift+W")
    assert author.board.army_links["A"] == {"B", "D"}
    links = author.board.fleet_links
    author.keys("Ctrl+R")
    dialog = author.mode.findChild(PageDialog)
    for side, amount in (("Left", "50"), ("Bottom", "-20")):
        dialog.sides[side].selectAll()
        QTest.keyClicks(dialog.sides[side], amount)
    assert not dialog.grab().isNull()
    QTest.keyClick(dialog, Qt.Key.Key_Return)
    assert author.map.size == (4500, 2800)
    assert ground_at(author.map, at(1.4, 1.5)).province == "A"
    assert author.board.fleet_links == links


def test_hovering_shows_where_units_go_from_each_coast(author):
    north, south, land = at(3.7, 0.2), at(3.7, 2.8), at(3.9, 1.2)
    plain = {place: author.colour_at(place) for place in (north, south, land)}

    def lit():
        return {place for place, colour in plain.items() if author.colour_at(place) != colour}

    author.hover(at(2.1, 1.1))
    assert "An army goes to B, D. A fleet on NC goes to B/NC, D/NC, N." in author.view.hint
    assert lit() == {north, land}
    author.hover(at(2.1, 1.9))
    assert lit() == {south, land}
    author.keys("R")
    author.hover(at(2.1, 1.8))
    assert lit() == set()


def test_the_overlay_shows_links_and_follows_edits(author):
    def has_link():
        picture = author.picture()
        near = (picture.pixelColor(author.pixel(at(2.99, y / 1000))) for y in range(1150, 1850, 3))
        return any(colour.red() - colour.blue() > 90 for colour in near)

    assert not has_link()
    author.keys("L")
    assert has_link()
    author.document.apply("Close", lambda map: edits.add_barrier(map, "C", "D"))
    assert not has_link()


def test_split_coasts_are_coloured_apart(author):
    def colours(*heights):
        return [author.colour_at((2800, y + author.view.steps(pixels))) for y, pixels in heights]

    seaward, inland = [(1000, -2), (2000, 1)], [(1000, 2), (2000, -2)]
    (north, south), ashore = colours(*seaward), colours(*inland)
    assert north.blue() - north.red() > 80
    assert south.red() > south.green()
    author.keys("Shift+C")
    assert all(0 < each.blue() - each.red() < 80 and each.green() > each.red() for each in colours(*seaward))
    assert colours(*inland) == ashore


def test_a_tools_options_are_in_the_menu_and_follow_their_keys(author):
    def ticked():
        return [entry.text() for entry in author.mode.toolbox.options_menu.actions() if entry.isChecked()]

    author.keys("D", "2", "Shift+3", "Shift+N")
    assert ticked() == ["Make: Sea", "Over: Only water", "Natural lines", "Follow borders"]
    assert named(author.mode, "Only water").isChecked()
    assert named(author.mode, "Natural lines").isChecked()
    author.keys("K", "3", "V", "K")
    assert ticked() == ["Cut: Only land", "Natural lines"]
    author.document.apply("Add", lambda map: edits.add_power(edits.add_power(map, "R&D"), "Zed"))
    author.keys("U", "[", "Shift+U", "Shift+3")
    assert ticked() == ["Power: Zed", "Kind: Fleet"]
    author.keys("[")
    assert ticked()[0] == "Power: R&&D"


@pytest.mark.parametrize("tool", "VPDKBFTHUW")
def test_every_action_is_in_a_menu_with_a_hint_and_a_key_of_its_own(author, tool):
    mode = author.mode
    author.keys(tool)
    assert all(option.actions() for option in mode.toolbox.tool.options)

    def leaves(entries):
        for entry in entries:
            inner = entry if isinstance(entry, QMenu) else entry and QMenu.menuInAction(entry)
            if inner:
                yield from leaves(inner.actions())
            elif entry and not entry.isSeparator():
                yield entry

    listed = set(leaves([*mode.menus(), *mode.edit_entries(), *mode.view_entries()]))
    assert {*mode.actions(), *mode.view.actions()} <= listed
    assert [each.text() for each in listed if not each.statusTip() or each.shortcut().isEmpty()] == []
    keys = Counter(key.toString() for each in listed for key in each.shortcuts())
    assert [key for key, uses in keys.items() if uses > 1] == []


def test_a_fault_in_a_tool_is_an_exception_and_not_the_end_of_the_process(author, monkeypatch, qtbot):
    monkeypatch.setattr(author.view.tool, "press", lambda pointer: [][0])
    with qtbot.captureExceptions() as errors:
        author.press(at(0.5, 0.5))
    assert [kind for kind, _, _ in errors] == [IndexError]
