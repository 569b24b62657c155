import subprocess
import sys
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox

from marchland import lab
from marchland.formats import native
from marchland.mapmodel import edits
from marchland.mapmodel.model import Look
from marchland.render.primitives import brightness
from marchland.ui.lab import colourings
from tests.maps_by_hand import at
from tests.ui.app.steps import press, words
from tests.ui.lab.steps import click_row, edit, marches, texts, turn_to
from tools.driving import LEFT, Hand, choose, named


def legend(mode):
    return {key.text: key.colours for key in mode.maps.legend.keys}


def test_the_survey_is_there_at_once_and_follows_the_map(mode):
    powers = mode.pane.survey.powers.table
    assert texts(powers, "RED")[:4] == ["Red", "1", "0", "2"]
    assert lab.CAVEAT in words(mode)
    edit(mode, lambda map: edits.set_properties(map, ["MID"], supply_centre=False))
    assert texts(powers, "RED")[:4] == ["Red", "1", "0", "1"]


@pytest.mark.parametrize("theme", ["atlas", "night"])
def test_spheres_wear_the_legends_colours_and_a_tie_is_striped(open_lab, theme):
    mode = open_lab(replace(marches(), look=Look(theme, unit_size=300)))
    hand, keys = Hand(mode.view), legend(mode)
    assert hand.colour_at(at(0.15, 0.2)) == QColor(*keys["Red"])
    picture, start = hand.picture(), hand.pixel(at(2.1, 0.15))
    across = {picture.pixelColor(start + QPoint(step, 0)).name() for step in range(40)}
    assert {*keys["Red"], *keys["Blue"]} <= across


def test_picking_a_row_shows_that_powers_prospects_until_escape(mode):
    page = mode.pane.survey
    click_row(page.powers.table, "GREEN")
    assert Hand(mode.view).colour_at(at(6.15, 0.2)) == QColor(*legend(mode)["first year, uncontested"])
    assert page.detail.lines[0] == "Uncontested in the first year: Greland."
    QTest.keyClick(page.powers.table, Qt.Key.Key_Up)
    assert mode.view.drawing.shading["MID"] == legend(mode)["contested"]
    assert "Midland (with Red)" in page.detail.lines[1]
    press(mode, "Escape")
    assert (mode.maps.shown, page.powers.table.key, page.detail.isVisible()) == (
        colourings.SPHERES,
        "",
        False,
    )


def test_the_map_picks_powers_and_tells_what_is_under_the_pointer(mode):
    hand = Hand(mode.view)
    hand.hover("MID")
    assert words(named(mode, "Under the pointer")) == "Midland\nRed and Blue get there together"
    hand.click("HIL")
    assert mode.pane.survey.powers.table.key == "GREEN"
    hand.click("RED")
    hand.hover("MID")
    assert "1 move); contested by Blue" in words(named(mode, "Under the pointer"))
    hand.hover(at(3, -0.5))
    assert not mode.maps.after.tool.hover_card.isVisible()


def test_brackets_go_round_the_powers(mode):
    seen = []
    for key in "]]]][":
        press(mode, key)
        seen.append(mode.model.power)
    assert seen == ["RED", "BLUE", "GREEN", "", "GREEN"]


def test_a_row_of_a_province_finds_it_on_the_map(mode):
    page = mode.pane.survey
    click_row(page.chokepoints.table, "GAP")
    assert (mode.maps.shown, mode.maps.after.tool.picked) == (colourings.CHOKEPOINTS, "GAP")
    assert texts(page.chokepoints.table, "GAP")[1:3] == ["armies", "no way round"]
    click_row(page.prizes.table, "MID", double=True)
    mode.view.settle()
    assert mode.maps.after.tool.colouring.tags["MID"] == "2"
    assert mode.view.viewport.zoom > mode.view.viewport.fit_zoom


def test_the_colouring_is_chosen_from_a_list_or_by_a_key(mode):
    box = named(mode, "What the map shows", QComboBox)
    assert [box.itemText(n) for n in range(box.count())] == [
        "Spheres of influence",
        "Prospects",
        "Chokepoints",
    ]
    press(mode, "3")
    assert box.currentText() == "Chokepoints"
    assert "GAP" in mode.view.drawing.shading and "FAR" not in mode.view.drawing.shading
    choose(box, "Spheres of influence")
    assert "FAR" in mode.view.drawing.shading


def test_a_table_sorts_by_a_heading_and_copies(mode):
    table = mode.pane.survey.powers.table
    click_row(table, "RED")
    QTest.mouseClick(table.horizontalHeader().viewport(), LEFT, pos=QPoint(10, 5))
    assert (table.keys, table.key) == (["BLUE", "GREEN", "RED"], "RED")
    press(mode, "Ctrl+C")
    heads, first, *_ = QApplication.clipboard().text().splitlines()
    assert heads.startswith("Power\tCentres\tFirst year, uncontested") and first.startswith("Blue\t1")


def test_pages_without_games_say_how_to_get_some(mode):
    for title in ("Outcomes", "Timeline", "Conflict", "Games"):
        assert "Press Run Games" in words(turn_to(mode, title))
    press(mode, "Alt+6")
    assert "Did a change help?" in words(mode.pane.page)


def test_tab_goes_from_the_map_through_the_page_to_the_controls(mode):
    mode.view.setFocus()
    names = []
    while not names or names[-1] != "Run Games":
        press(mode, "Tab")
        names.append(mode.focusWidget().accessibleName() or mode.focusWidget().text())
    assert [name for name in names if not name.startswith("Save")] == [
        *("What the map shows", "Pages of the lab", "Powers", "Neutral centres", "Chokepoints"),
        *("Games", "Years", "Seed", "Bots", "Run Games"),
    ]


@pytest.mark.parametrize("ramp", [colourings.HOT, colourings.COLD])
def test_a_ramp_reads_without_colour(ramp):
    greys = [*map(brightness, ramp)]
    assert all(light - dark > 0.06 for light, dark in pairwise(greys))


def test_the_window_starts_without_the_lab_and_the_lab_without_charts():
    code = """
import sys, marchland.ui.app.app
print("marchland.lab" in sys.modules)
import marchland.ui.lab.mode
print("pyqtgraph" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["False", "False"]


def test_no_units_are_drawn_where_the_rules_open_without_them(open_lab, mode):
    assert mode.view.scene.pieces
    assert not open_lab(native.read(Path(__file__).parents[3] / "maps" / "dipconomy.svg")).view.scene.pieces
