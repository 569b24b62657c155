"""Draw, Fill, Knife, Brush, Merge and Erase."""

import pytest
from PySide6.QtCore import QPointF

from marchland.board import Terrain
from marchland.mapmodel.model import LAKE, SCENERY, Cover, Ground
from marchland.mapmodel.shapes import ground_at, outline
from tests.maps_by_hand import at
from tools.driving import CONTROL, RIGHT, SHIFT

OCEAN = "s s s s\ns s s s\ns s s s"
SHORE = "A A s s\nA A s s\nB B s s"
SQUARE = [at(1, 1), at(3, 1), at(3, 2), at(1, 2)]
ISLET = [at(2.8, 1), at(3.4, 1), at(3.4, 1.6), at(2.8, 1.6)]


def area(author, province):
    return outline(author.map, province).area / 1e6


def test_an_empty_page_says_what_to_do_until_a_loop_is_drawn(edit):
    author = edit(OCEAN)
    assert author.mode.welcome.isVisible()
    author.drag(*SQUARE)
    assert not author.mode.welcome.isVisible()
    assert area(author, "P1") == pytest.approx(2, rel=0.03)
    assert author.board.fleet_links["S"] == {"P1"}
    assert author.document.selection == {"P1"}
    author.mode.undo()
    assert list(author.map.provinces) == ["S"]
    assert author.document.undo_label is None


@pytest.mark.parametrize(
    "finish",
    [
        lambda author: author.click(SQUARE[3], SQUARE[0]),
        lambda author: author.double_click(SQUARE[3]),
        lambda author: (author.click(SQUARE[3]), author.keys("Return")),
        lambda author: (author.click(SQUARE[3]), author.click(at(0.5, 0.5), button=RIGHT)),
        lambda author: author.drag(SQUARE[3], SQUARE[0]),
    ],
    ids=["first point", "double click", "enter", "right click", "freehand home"],
)
def test_a_clicked_shape_is_finished_by(edit, finish):
    author = edit(OCEAN)
    author.click(*SQUARE[:3])
    assert "P1" not in author.map.provinces
    finish(author)
    assert area(author, "P1") == pytest.approx(2, rel=0.02)


def test_backspace_and_undo_take_points_back_and_escape_drops_the_shape(edit):
    author = edit(OCEAN)
    author.click(*SQUARE[:2], at(3.8, 2.8), at(0.2, 2.8))
    author.keys("Backspace")
    author.mode.undo()
    author.click(*SQUARE[2:], SQUARE[0])
    assert area(author, "P1") == pytest.approx(2, rel=0.02)
    drawn = author.map
    author.click(*ISLET)
    author.keys("Escape", "Return")
    assert author.map is drawn


def test_the_shape_is_previewed_as_it_is_drawn(edit):
    author = edit(OCEAN)
    sea = author.colour_at(at(0.5, 0.3))
    author.click(at(0.2, 0.2), at(1, 0.2))
    author.hover(at(0.2, 1))
    assert author.colour_at(at(0.5, 0.3)) != sea


@pytest.mark.parametrize("free", [False, True])
def test_a_click_snaps_to_a_junction_unless_shift_is_held(edit, free):
    author = edit(SHORE)
    author.keys("D")
    author.click(at(2.02, 2.02), **({"modifiers": SHIFT} if free else {}))
    author.click(at(3, 1.5), at(3, 2.5))
    author.keys("Return")
    assert (outline(author.map, "P1").bounds[0] == 2000) is not free


def test_natural_lines_wander_but_keep_their_corners(edit):
    author = edit(OCEAN)
    author.button("Natural lines")
    author.click(*SQUARE, SQUARE[0])
    shape = outline(author.map, "P1")
    assert shape.length > 6100
    assert area(author, "P1") == pytest.approx(2, rel=0.2)


@pytest.mark.parametrize(
    ("stuff", "ground", "terrain"),
    [
        ("Sea", Ground("S1"), Terrain.SEA),
        ("Impassable", Ground("P1"), Terrain.IMPASSABLE),
        ("Scenery", SCENERY, None),
        ("Lake", LAKE, None),
    ],
)
def test_a_shape_is_made_of_what_is_chosen(edit, stuff, ground, terrain):
    author = edit(SHORE)
    author.button("Draw")
    author.button(stuff)
    author.drag(*SQUARE)
    assert ground_at(author.map, at(1.5, 1.5)) == ground
    assert terrain is None or author.map.provinces[ground.province].terrain is terrain


@pytest.mark.parametrize(("over", "owners"), [("Only land", ["P1", "S"]), ("Only water", ["A", "P1"])])
def test_a_shape_may_spare_land_or_water(edit, over, owners):
    author = edit(SHORE)
    author.button("Draw")
    author.button(over)
    author.drag(*SQUARE)
    assert [ground_at(author.map, at(x, 1.5)).province for x in (1.5, 2.5)] == owners


def test_a_part_and_waters_go_to_the_selected_province(edit):
    author = edit(SHORE)
    author.keys("D", "6")
    author.drag(*ISLET)
    assert "First Ctrl+click the province" in author.said
    author.click("A", modifiers=CONTROL)
    author.drag(*ISLET)
    assert len(outline(author.map, "A").geoms) == 2
    assert author.board.provinces["A"].coasts
    author.keys("7")
    author.drag(at(1.8, 0.7), at(3.7, 0.7), at(3.7, 1.8), at(1.8, 1.8))
    assert ground_at(author.map, at(2.4, 1.2)) == Ground("A", Cover.WATER)
    assert not author.board.provinces["A"].coasts
    assert "no separate coasts" in author.said


@pytest.mark.parametrize("draw", ["click", "drag"])
def test_a_shape_runs_over_the_edge_of_a_wrapping_map(edit, draw):
    author = edit(OCEAN, wraps=True)
    author.view.pan_by(QPointF(-400, 0))
    getattr(author, draw)(at(3.5, 1), at(4.5, 1), at(4.5, 2), at(3.5, 2), at(3.5, 1))
    assert [ground_at(author.map, at(x, 1.5)).province for x in (0.2, 2, 3.8)] == ["P1", "S", "P1"]


def test_fill_changes_one_part(edit):
    author = edit("A s A")
    author.keys("F")
    author.click(at(2.5, 0.5))
    assert [ground_at(author.map, at(x, 0.5)).province for x in (0.5, 2.5)] == ["A", "P1"]


def test_the_knife_splits_all_that_it_crosses_in_one_step(edit):
    author = edit(SHORE)
    first = author.map
    author.keys("K")
    author.drag(at(0, 0.7), at(2, 0.9), at(4, 0.7))
    assert set(author.map.provinces) == {"A", "B", "S", "P1", "S1"}
    author.mode.undo()
    assert author.map is first
    author.button("Only land")
    author.click(at(0.02, 0.7))
    author.double_click(at(3.98, 0.7))
    assert set(author.map.provinces) == {"A", "B", "S", "P1"}


def test_a_cut_that_divides_nothing_is_refused_where_it_ends(edit):
    author = edit(SHORE)
    author.keys("K")
    author.drag(at(0, 1), at(1, 0.9))
    assert "divides nothing" in author.said
    assert author.mode.editor.refused_at == pytest.approx(at(1, 0.9), abs=10)
    mark = author.colour_at(at(1.025, 0.9))
    assert mark.red() > 2 * mark.green()
    assert author.document.undo_label is None


def test_a_cut_that_grazes_a_corner_leaves_no_sliver(edit):
    author = edit("A A s s\nB B s s\nB B s s")
    author.keys("K")
    author.click(at(1, 0), at(2.1, 1.16), modifiers=SHIFT)
    author.keys("Return")
    assert set(author.map.provinces) == {"A", "B", "S", "P1"}
    author.click(at(1.93, 3), at(2, 2.93), modifiers=SHIFT)
    author.keys("Return")
    assert "only a sliver" in author.said
    assert area(author, "B") == pytest.approx(4, abs=1e-4)


def test_the_sea_around_an_island_is_divided_by_two_cuts(edit):
    author = edit("s s s\ns A s\ns s s")
    author.keys("K")
    author.drag(at(1.5, 1.2), at(1.5, 0))
    assert "Cut again" in author.said
    author.drag(at(1.2, 1.5), at(0, 1.5))
    assert author.board.fleet_links["S1"] == {"A", "S"}
    assert area(author, "S1") == pytest.approx(2, rel=0.02)
    assert not author.view.tool.busy


def test_escape_drops_a_waiting_cut(edit):
    author = edit("s s s\ns A s\ns s s")
    author.keys("K")
    author.drag(at(1.5, 1), at(1.5, 0))
    author.keys("Escape")
    author.drag(at(1, 1.5), at(0, 1.5))
    assert set(author.map.provinces) == {"A", "S"}


def test_the_brush_pushes_the_province_where_it_began(edit):
    author = edit(SHORE)
    author.keys("B")
    author.drag(at(1.5, 1), at(3, 1))
    assert [ground_at(author.map, at(2.8, y)).province for y in (1, 1.15)] == ["A", "S"]
    author.keys(*"]]]]]")
    author.drag(at(1.5, 1), at(3, 1))
    assert ground_at(author.map, at(2.8, 1.15)).province == "A"


@pytest.mark.parametrize("gesture", [("drag", "A", "C"), ("click", "A", "B", "A", "C")])
def test_merge_keeps_the_first_province(edit, gesture):
    author = edit("A B C D")
    author.keys("M")
    getattr(author, gesture[0])(*gesture[1:])
    assert author.board.army_links == {"A": {"D"}, "D": {"A"}}


def test_erase_takes_a_province_or_one_part_of_it(edit):
    author = edit("A s A\nB s s")
    author.keys("X")
    author.click(at(2.5, 0.5))
    assert area(author, "A") == 1
    author.click("B")
    assert area(author, "S") == 5
