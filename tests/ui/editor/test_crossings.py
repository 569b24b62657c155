"""Canals, straits, arrows and barriers: drawing, bending, changing and deleting them."""

import pytest

from marchland.mapmodel.edits import set_id
from tests.maps_by_hand import at

ISTHMUS = "n n n n n\nA A B C C\ns s s s s"
ISLES = "A s s B\ns s s s"


@pytest.fixture
def arrowed(edit):
    author = edit(ISLES)
    author.keys("A")
    author.drag(at(0.8, 0.2), at(3.2, 0.2))
    return author


def test_a_canal_joins_two_coasts_and_says_so(edit):
    author = edit(ISTHMUS)
    author.keys("C")
    author.drag(at(2.2, 0.8), at(2.2, 2.2))
    assert author.board.fleet_links["B"] >= {"N", "S"}
    assert author.said == "Bland now has no separate coasts."
    author.keys("V")
    author.drag(at(2.2, 1.5), at(2.1, 1.5))
    assert len(author.map.canals[0].path) == 3
    author.keys("Delete")
    assert author.said == "Bland now has coasts NC, SC."


def test_a_new_name_is_no_news_of_coasts(edit):
    author = edit(ISTHMUS)
    author.document.apply("Rename", lambda map: set_id(map, "B", "NEK"))
    assert author.board.provinces["NEK"].coasts and "coasts" not in author.said


def test_a_canal_with_nothing_to_join_is_refused(edit):
    author = edit(ISLES)
    author.keys("C")
    author.drag(at(0.5, 0.1), at(0.5, 1.2))
    assert "two separate coasts" in author.said


@pytest.mark.parametrize(
    "gesture",
    [("click", at(2.02, 1.5)), ("drag", at(2, 1.1), at(2, 1.9)), ("drag", at(1.2, 1.5), at(2.2, 1.5))],
)
def test_a_strait_is_made_by_a_click_or_a_drag_along_or_across_a_border(edit, gesture):
    author = edit(ISTHMUS)
    author.keys("S")
    getattr(author, gesture[0])(*gesture[1:])
    assert author.board.fleet_links["A"] >= {"N", "S", "B"}
    assert author.board.army_links["A"] == {"B"}


def test_a_barrier_closes_a_border_to_those_chosen(edit):
    author = edit("A B\ns s")
    author.keys("W", "2")
    author.click(at(0.5, 0.5))
    assert "Click a border" in author.said
    author.click(at(1, 0.5))
    assert (author.board.army_links["A"], author.board.fleet_links["A"]) == (set(), {"B", "S"})
    author.keys("Shift+A")
    assert "would do nothing" in author.said
    author.keys("Shift+E")
    assert author.board.fleet_links["A"] == {"S"}
    author.keys("X")
    author.click(at(1, 0.5))
    assert author.board.army_links["A"] == {"B"}


def test_an_arrows_rules_are_changed_in_place(arrowed):
    assert arrowed.board.army_links == {"A": {"B"}, "B": {"A"}}
    arrowed.button("Fleets")
    assert arrowed.board.fleet_links["A"] == {"S"}
    arrowed.button("One Way")
    assert arrowed.board.army_links == {"A": {"B"}, "B": set()}
    arrowed.button("Reverse")
    assert arrowed.board.army_links == {"A": set(), "B": {"A"}}
    arrowed.keys("V")
    arrowed.context(at(2, 0.2), "Retreats")
    assert [link[1:] for link in arrowed.board.no_retreat] == [("B", "A")]
    arrowed.button("Delete")
    assert not arrowed.map.arrows


@pytest.mark.parametrize("tool", "AV")
def test_an_arrow_is_bent_by_dragging_it(arrowed, tool):
    arrowed.keys(tool)
    arrowed.drag(at(2, 0.2), at(2, 0.6))
    arrowed.drag(at(2, 0.6), at(2, 1.7))
    assert arrowed.map.arrows[0].path[1:-1] == (pytest.approx(at(2, 1.7), abs=10),)
    arrowed.keys("V")
    arrowed.double_click(at(2, 1.7))
    assert len(arrowed.map.arrows[0].path) == 2


def test_an_arrows_end_is_dragged_to_another_province(edit):
    author = edit("A s B\ns s C")
    author.keys("A")
    author.click(at(0.8, 0.2), at(2.2, 0.2))
    author.drag(at(2.2, 0.2), at(2.2, 1.5))
    assert author.board.army_links["A"] == {"C"}
    author.drag(at(2.2, 1.5), at(0.3, 0.7))
    assert "from one province to another" in author.said
    assert author.board.army_links["A"] == {"C"}


def test_an_arrow_leaves_from_the_nearest_coast(edit):
    author = edit("n n D\nA A A\ns s s")
    author.keys("A")
    author.drag(at(0.5, 1.9), "D")
    assert author.map.arrows[0].start == "A/SC"
    author.keys("C")
    author.drag(at(0.2, 0.8), at(0.2, 2.2))
    assert author.map.arrows[0].start == "A"
    assert author.mode.editor.picked == author.map.canals[0]


def test_an_arrow_takes_the_short_way_round_a_wrapping_map(edit):
    author = edit("s A s s s s B s\ns s s s s s s s", wraps=True)
    author.keys("A")
    author.drag("B", "A")
    assert author.map.arrows[0].path[-1][0] > author.map.size[0]
    assert author.board.army_links["A"] == {"B"}
    author.keys("V", "Escape")
    author.click(at(0.4, 0.5))
    author.keys("Shift+V")
    assert [x // 1000 for x, _ in author.map.arrows[0].path] == [1, -2]
