"""Moving, scaling, copying and mirroring land."""

from dataclasses import replace

import pytest
from PySide6.QtCore import QPointF

from marchland.board import Unit
from marchland.mapmodel import edits
from marchland.mapmodel.decorations import Landscape, LandscapeKind
from marchland.mapmodel.model import Arrow, Barrier, Layout
from marchland.mapmodel.shapes import ground_at, outline
from marchland.mapmodel.validate import validation_error
from tests.maps_by_hand import at, sketch
from tools.driving import CONTROL, SHIFT

SEAS = """
    w w w w e e e e
    w A B w e e e e
    w w w w e e e e
    w w w w e e e C
"""
RIVER = Landscape(LandscapeKind.RIVER, (at(1.2, 1.2), at(2.8, 1.8)), 30)


@pytest.fixture
def author(edit):
    map = sketch(
        SEAS,
        layouts={"A": Layout(name=at(1.5, 1.3), name_angle=15)},
        arrows=(Arrow("B", "C", (at(2.5, 1.5), at(7.5, 3.5))),),
        barriers=(Barrier("A", "B", fleets=False),),
        decorations=(RIVER,),
    )
    map = edits.set_properties(edits.add_power(map, "Red"), ["A"], home="RED")
    author = edit(edits.set_unit(map, "A", "RED", "F"))
    author.keys("J")
    author.double_click("A")
    assert author.document.selection == {"A", "B"}
    yield author
    assert validation_error(author.map) is None


def bounds(author, province):
    return pytest.approx(outline(author.map, province).bounds, abs=25)


def test_an_island_moves_with_all_that_is_on_it_and_the_sea_closes(author):
    first = author.map
    author.drag(at(1.5, 1.5), at(5.5, 1.6), modifiers=SHIFT)
    map = author.map
    assert bounds(author, "A") == (5000, 1000, 6000, 2000)
    assert ground_at(map, at(1.5, 1.5)).province == "W"
    assert (author.board.fleet_links["A"], author.board.army_links["B"]) == ({"B", "E"}, {"C"})
    assert map.layouts["A"].name == pytest.approx(at(5.5, 1.3), abs=25)
    assert map.decorations[0].path[0] == pytest.approx(at(5.2, 1.2), abs=25)
    assert map.arrows[0].path[0] == pytest.approx(at(6.5, 1.5), abs=25)
    assert map.setup.units == (Unit("RED", "F", "A"),)
    author.mode.undo()
    assert author.map is first


def test_a_corner_scales_evenly_and_with_shift_stretches(author):
    author.drag(at(3, 2), at(4.6, 2.8))
    assert bounds(author, "B") == (2800, 1000, 4600, 2800)
    author.drag(at(4.6, 2.8), at(4.6, 1.5), modifiers=SHIFT)
    assert bounds(author, "B") == (2800, 1000, 4600, 1500)


def test_a_copy_is_unnamed_and_nobodys(author):
    author.drag(at(1.5, 1.5), at(5.5, 1.5), modifiers=CONTROL)
    copy = author.map.provinces["P1"]
    assert author.document.selection == {"P1", "P2"}
    assert (copy.supply_centre, copy.home, len(author.map.setup.units)) == (True, None, 1)
    assert bounds(author, "A") == (1000, 1000, 2000, 2000)
    assert (author.board.army_links["P2"], len(author.map.decorations)) == (set(), 2)


def test_land_is_mirrored_in_place_and_a_copy_across_the_page(author):
    author.button("Left to Right")
    assert bounds(author, "A") == (2000, 1000, 3000, 2000)
    assert author.map.layouts["A"] == Layout(name=at(2.5, 1.3), name_angle=-15)
    author.button("Copy")
    author.keys("1")
    assert bounds(author, "P1") == (5000, 1000, 6000, 2000)


def test_a_move_that_would_bury_a_province_is_refused_and_escape_drops_a_drag(author):
    first = author.map
    author.hold(at(1.5, 1.5), at(3, 3), at(5.5, 2.5))
    author.keys("Escape")
    author.release(at(5.5, 2.5))
    author.double_click("A")
    author.drag(at(3, 2), at(9, 5))
    assert "nothing of Cland" in author.said
    assert author.map is first


def test_the_seas_around_share_the_place_that_land_leaves(edit):
    author = edit("n n n n n\nw w A e e\nw w w e e\nw w w e e")
    author.keys("J")
    author.drag("A", at(1, 3))
    assert [
        ground_at(author.map, at(*place)).province for place in ((2.5, 1.1), (2.1, 1.8), (2.9, 1.6))
    ] == list("NWE")


def test_a_fleet_keeps_its_coast_when_the_land_is_turned_over(edit):
    map = edits.add_power(sketch("n n n\nA B C\ns s s"), "Red")
    author = edit(edits.set_unit(map, "B/NC", "RED", "F"))
    author.keys("J", "Ctrl+A", "2")
    assert author.map.setup.units[0].at == "B/SC"
    assert "N" in author.board.fleet_links["B/SC"]


def test_land_moves_over_the_edge_of_a_wrapping_map_and_is_mirrored_there(edit):
    author = edit(replace(sketch("s s s s s s\ns s s A B s\ns s s s s s"), wraps=True))
    author.view.pan_by(QPointF(-400, 0))
    author.keys("J")
    author.double_click("A")
    author.drag(at(4.5, 1.5), at(6, 1.5))
    author.keys("1")
    assert [ground_at(author.map, at(x, 1.5)).province for x in (4.7, 5.8, 0.3, 0.8)] == list("BAAS")
    assert validation_error(author.map) is None
