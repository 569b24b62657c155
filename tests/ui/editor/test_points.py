"""Reshaping borders."""

import pytest

from marchland.mapmodel import edits
from marchland.mapmodel.borders import borders_of
from marchland.mapmodel.shapes import ground_at, outline
from tests.maps_by_hand import at, sketch
from tools.driving import CONTROL

PAIR = "A A B B\nA A B B\nC C C C"


@pytest.fixture
def author(edit):
    map = sketch(PAIR)
    author = edit(edits.simplify(map, map.arcs))
    author.keys("P")
    return author


def border(author):
    (arc,) = borders_of(author.map, "A")["B"]
    return arc


def test_a_border_is_dragged_anywhere_along_it_with_a_soft_pull(author):
    first = author.map
    author.drag(at(2, 1), at(2.4, 1))
    xs = sorted(border(author).points[:, 0].tolist())
    assert xs[-1] == pytest.approx(2400, abs=10)
    assert len([x for x in xs if 2020 < x < 2380]) >= 6
    assert ground_at(author.map, at(2.02, 0.4)).province == "B"
    assert outline(author.map, "A").area + outline(author.map, "B").area == 8e6
    author.mode.undo()
    assert author.map is first


def test_the_fills_follow_a_drag_and_go_back_when_it_is_dropped(edit):
    author = edit("A A s s\nA A s s")
    author.keys("P")
    before, land, sea = author.picture(), author.colour_at(at(1.8, 0.2)), author.colour_at(at(2.4, 1))
    author.hold(at(2, 1), at(2.3, 1), at(2.7, 1))
    assert author.colour_at(at(2.4, 1)) == land != sea
    author.keys("Escape")
    author.release(at(2.7, 1))
    assert author.colour_at(at(2.4, 1)) == sea
    author.view.tool.leave()
    assert author.picture() == before


def test_control_drags_one_point_alone(author):
    author.drag(at(2, 1), at(2.4, 1), modifiers=CONTROL)
    assert len(border(author).points) == 3


def test_a_junction_takes_its_borders_along_and_slides_on_the_edge(author):
    author.drag(at(2, 2), at(2.5, 2.4))
    author.drag(at(2, 0), at(1.5, 0.4))
    top, bottom = sorted(border(author).ends, key=lambda end: end[1])
    assert top == (pytest.approx(1500, abs=10), 0)
    assert bottom == pytest.approx(at(2.5, 2.4), abs=10)


def test_a_drag_that_would_cross_stops_short_visibly(edit):
    author = edit("A B C C\nA B C C")
    links = author.board.army_links
    author.keys("P")
    author.hold(at(1, 1), at(1.3, 1), at(3, 1))
    assert "cross" in author.view.hint
    author.release(at(3, 1))
    assert 1900 < border(author).bounds[2] < 2000
    assert author.said.startswith("The border cannot go further")
    assert author.mode.editor.refused_at[0] == pytest.approx(2000, abs=50)
    assert author.board.army_links == links


def test_escape_cancels_a_drag(author):
    author.hold(at(2, 1), at(2.4, 1))
    author.keys("Escape")
    author.release(at(2.4, 1))
    assert author.document.undo_label is None


def test_a_double_click_adds_a_point_and_another_removes_it(author):
    author.double_click(at(2, 1))
    assert len(border(author).points) == 3
    author.double_click(at(2, 1))
    assert len(border(author).points) == 2


def test_the_context_menu_adds_a_point_and_removes_a_junction(edit):
    author = edit("A A A B B\nA A A B B\nC C D D D\nC C D D D")
    author.keys("P")
    author.context(at(3, 1), "Add Point")
    assert len(border(author).points) == 3
    author.context(at(3, 2), "Remove Junction")
    assert "D" not in author.board.army_links["A"]


def test_a_picked_border_is_roughened_smoothed_and_simplified(author):
    others = author.map.arcs - {border(author)}
    author.click(at(2, 1))
    author.button("Roughen")
    rough = border(author)
    author.keys("Shift+M")
    smooth = border(author)
    author.keys("Shift+F")
    assert 2000 < smooth.length < rough.length
    assert len(border(author).points) < len(smooth.points)
    assert author.map.arcs - {border(author)} == others


def test_the_selections_borders_are_roughened(author):
    author.click("A")
    author.keys("Shift+R")
    lengths = {pair: borders_of(author.map, pair[0])[pair[1]][0].length for pair in ("AB", "AC", "BC")}
    assert min(lengths["AB"], lengths["AC"]) > lengths["BC"] == 2000
