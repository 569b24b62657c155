"""Edits do what was meant, and leave no scraps, knobs, four-way junctions or stranded names."""

from dataclasses import replace
from functools import cache

import pytest
import shapely

from marchland.board import Terrain
from marchland.bundled import map_path
from marchland.formats import native
from marchland.mapmodel import edits
from marchland.mapmodel.borders import borders_of
from marchland.mapmodel.check import check
from marchland.mapmodel.model import Cover, Ground, Layout
from marchland.mapmodel.shapes import ground_at, line_of, outline
from tests.maps_by_hand import at, cells, sketch
from tools.driving import SHIFT

STRIPES = "N N N N N\nW A A A T\nW A A A T\nZ Z Z Z Z"
ISLAND = "s s s s s\ns s A s s\ns s s s s"
GEOMETRY = {"point-contact", "short-border", "near-miss", "sliver", "detached-part"}


@cache
def standard():
    return native.read(map_path("standard"))


def faults(map):
    return [problem for problem in check(map) if problem.code in GEOMETRY]


def draw(author, *corners):
    author.keys("D")
    author.click(*corners, modifiers=SHIFT)
    author.keys("Return")


@pytest.mark.parametrize(
    "corners",
    [
        [at(3, 0.8), at(3.5, 0.8), at(4.3, 1.7), at(4.3, 3.2), at(3, 3.2)],
        [at(3, 1.05), at(4.3, 1.05), at(4.3, 3.2), at(3, 3.2)],
        [at(3, 0.8), at(3.95, 0.8), at(3.95, 3.2), at(3, 3.2)],
    ],
    ids=["a corner", "a strip that is still joined", "a strip that is cut off"],
)
def test_a_new_province_leaves_no_scrap_to_keep_a_link(edit, corners):
    author = edit(STRIPES, look=replace(sketch("A").look, unit_size=400))
    draw(author, *corners)
    assert author.board.army_links["A"] == {"N", "W", "Z", "P1"}
    assert "T" in author.board.army_links["P1"]
    assert len(outline(author.map, "A").geoms) == 1
    author.mode.undo()
    assert author.document.undo_label is None


def test_east_piedmont_takes_the_link_to_tyrolia(edit):
    author = edit(standard())
    author.view.zoom_to_provinces(["PIE"], glide=False)
    x0, y0, x1, y1 = outline(author.map, "PIE").bounds
    # Roughly traced: every corner falls a little inside the old border.
    east = outline(author.map, "PIE").buffer(-8).intersection(shapely.box((x0 + x1) / 2, y0, x1, y1))
    draw(author, *max(shapely.get_parts(east), key=shapely.area).simplify(15).exterior.coords[:-1])
    assert "TYR" in author.board.army_links["P1"] - author.board.army_links["PIE"]
    assert len(outline(author.map, "PIE").geoms) == len(outline(standard(), "PIE").geoms)


def test_a_scrap_that_the_sea_cuts_off_becomes_its_islet(edit):
    author = edit("s s s s\nA A A s\ns s s s")
    author.keys("B", "]")
    author.drag(at(2.7, 0.5), at(2.7, 2.5))
    assert ground_at(author.map, at(2.95, 1.5)) == Ground("S", Cover.LAND)


def test_a_large_detached_part_stays_and_its_link_is_reported(edit):
    author = edit(STRIPES)
    draw(author, at(2.6, 0.8), at(3.2, 0.8), at(3.2, 3.2), at(2.6, 3.2))
    (problem,) = faults(author.map)
    assert problem.message == "Aland borders Tland only by a detached part."
    for fix in problem.fixes:
        fixed = fix.apply(author.map)
        assert "T" not in borders_of(fixed, "A") and not faults(fixed)


def test_a_province_over_the_edge_of_a_wrapping_map_is_in_one_part():
    assert not faults(sketch("A B C D A", wraps=True))
    assert [problem.provinces for problem in faults(sketch("A A B C D A"))] == [("A", "D")]


@pytest.mark.parametrize(
    "make",
    [
        lambda: sketch("A B \n C D"),
        lambda: sketch("A b \n c D"),
        lambda: edits.move_point(sketch("A A B\nC D D"), at(2, 1), at(1.03, 1)),
        lambda: edits.paint(sketch("A s B"), cells(0.9, 0.2, 1.98, 0.8), Ground("A")),
    ],
    ids=["four lands", "two lands and two seas", "a short border", "a near miss"],
)
def test_no_fix_leaves_a_disc_or_a_knob(make):
    map = make()
    for fix in faults(map)[0].fixes:
        fixed = fix.apply(map)
        assert not {problem.code for problem in faults(fixed)} - {"detached-part"}
        for id in (id for id in map.provinces if outline(fixed, id).area > outline(map, id).area):
            gained = outline(fixed, id).difference(outline(map, id))
            assert len(outline(fixed, id).geoms) == 1
            # A knob or a disc hangs on by far less than half of its edge.
            assert gained.buffer(2).intersection(outline(map, id).boundary).length > 0.3 * gained.length


def test_a_name_or_a_unit_that_a_reshape_leaves_hanging_out_is_placed_again(edit):
    beside = Layout(name=at(2.2, 2.5))
    layouts = {"A": Layout(name=at(1.4, 0.5), unit=at(1.4, 1.5), centre=at(0.4, 1)), "B": beside}
    author = edit("A A s s\nA A s s\nB B s s", layouts=layouts)
    author.keys("D", "2")
    author.drag(at(1.45, 0), at(2.1, 0), at(2.1, 3), at(1.45, 3))
    assert author.map.layouts == {"A": Layout(centre=at(0.4, 1)), "B": Layout()}


def test_a_cut_that_stops_just_short_reaches_the_border(edit):
    author = edit(STRIPES)
    author.keys("K")
    author.drag(at(2, 1.2), at(2, 2.75))
    assert author.map.provinces.keys() - set("NWATZ") == {"P1"}
    assert outline(author.map, "P1").area == pytest.approx(2e6, rel=0.02)


def test_a_cut_that_stops_halfway_is_carried_on(edit):
    author = edit(STRIPES)
    author.keys("K")
    author.drag(at(2, 1), at(2, 2))
    assert "Carry the dashed cut on" in author.view.tool.hint
    author.drag(at(2.03, 2.05), at(2, 3))
    assert outline(author.map, "P1").area == pytest.approx(2e6, rel=0.02)
    assert not author.view.tool.busy


@pytest.mark.parametrize(("choice", "new"), [("Automatic", {"S1"}), ("Everything", {"S1", "P1"})])
def test_a_cut_across_the_sea_spares_an_island(edit, choice, new):
    author = edit(ISLAND)
    author.keys("K")
    author.button(choice)
    author.drag(at(2.2, 0), at(2.2, 3))
    assert author.map.provinces.keys() - {"A", "S"} == new


def test_a_cut_across_an_island_splits_it_however_far_it_overshoots(edit):
    author = edit(ISLAND)
    author.keys("K")
    author.drag(at(0.8, 1.5), at(4.2, 1.5))
    assert set(author.map.provinces) == {"A", "S", "P1"}


@pytest.mark.parametrize(
    ("tool", "points"),
    [
        ("K", [at(1, 0), at(1.01, 1.01)]),
        ("K", [at(0.5, 0), at(0.5, 2)]),
        ("D", [at(1.01, 0.99), at(0.4, 0.4), at(1.6, 0.4)]),
        ("D", [at(0.5, 0.99), at(0.2, 0.4), at(0.9, 0.4)]),
    ],
    ids=["cut to a junction", "cut over a border", "corner on a junction", "corner on a border"],
)
def test_a_line_makes_no_four_way_junction(edit, tool, points):
    author = edit("A A\nB C")
    old = shapely.union_all([line_of(arc) for arc in author.map.arcs])
    author.keys(tool)
    author.click(*points)
    author.keys("Return")
    assert "P1" in author.map.provinces and not faults(author.map)
    assert shapely.union_all([line_of(arc) for arc in author.map.arcs]).buffer(2).covers(old)


def test_natural_lines_are_crooked_on_land_and_straight_at_sea(edit):
    author = edit("A A s s\nA A s s")
    author.keys("K", "Shift+N")
    author.drag(at(0, 1), at(4, 1), steps=1)
    ((land,), (sea,)) = borders_of(author.map, "A")["P1"], borders_of(author.map, "S")["S1"]
    assert len(land.points) > 10 and len(sea.points) <= 4
    author.document.select(["S"])
    author.keys("Shift+R")
    assert len(borders_of(author.map, "S")["S1"][0].points) <= 4


@pytest.mark.parametrize("follows", [True, False])
def test_draw_follows_a_border_between_two_clicks(edit, follows):
    author = edit(standard())
    author.view.zoom_to_provinces(["BUD"], glide=False)
    (arc,) = borders_of(author.map, "BUD")["GAL"]
    author.keys("D", "Shift+N", *([] if follows else ["Shift+D"]))
    stops = (line_of(arc).interpolate(share, normalized=True).coords[0] for share in (0.2, 0.8))
    author.click(*stops, "BUD")
    author.keys("Return")
    taken = outline(standard(), "GAL").area - outline(author.map, "GAL").area
    assert (abs(taken) < 500) is follows
    assert not follows or sum(a.length for a in borders_of(author.map, "P1")["GAL"]) > 0.5 * arc.length


def test_draw_goes_straight_from_one_side_of_a_province_to_the_other(edit):
    author = edit(STRIPES)
    author.keys("D")
    author.click(at(3, 1), at(3, 3), at(4, 3), at(4, 1), at(3, 1))
    assert outline(author.map, "P1").area == pytest.approx(2e6, rel=0.02)
    assert author.map.provinces["P1"].terrain is Terrain.LAND
