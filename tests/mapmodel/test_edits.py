from dataclasses import replace
from fractions import Fraction

import pytest
import shapely

from marchland.board import ARMY, Terrain, Unit
from marchland.board.diff import link_differences
from marchland.mapmodel import edits
from marchland.mapmodel.build import blank
from marchland.mapmodel.derive import derive
from marchland.mapmodel.edits import EditRefused, Over
from marchland.mapmodel.model import SCENERY, Cover, Ground, Strait
from marchland.mapmodel.shapes import arcs_of, ground_at, outline, shapes
from tests.maps_by_hand import CELL, ISTHMUS, at, cells, sketch


def area(map, province):
    return outline(map, province).area / CELL**2


def border(map, first, second):
    (arc,) = arcs_of(map, first) & arcs_of(map, second)
    return arc


def test_a_new_shape_carves_itself_out_and_shares_what_it_did_not_touch():
    map = sketch("A B C D")
    drawn = edits.draw_province(map, cells(0.5, 0.25, 1.5, 0.75))
    assert [area(drawn, id) for id in ("A", "B", "P1")] == [0.75, 0.75, 0.5]
    assert outline(drawn, "D") is outline(map, "D")


def test_drawing_over_land_alone_keeps_the_shore():
    drawn = edits.draw_province(sketch(ISTHMUS), cells(0.5, 0.5, 1.5, 2.5), over=Over.LAND)
    assert (area(drawn, "P1"), area(drawn, "N")) == (1, 3)


def test_a_loop_that_crosses_itself_encloses_both_lobes():
    assert edits.area_within([(0, 0), (10, 10), (10, 0), (0, 10)]).area == 50


def test_a_province_that_is_drawn_over_goes_with_its_unit():
    map = edits.set_unit(edits.add_power(sketch("A B C"), "Red"), "B", "RED", "A")
    drawn = edits.draw_province(map, cells(0.9, -1, 2.1, 2))
    assert (set(drawn.provinces), drawn.setup.units) == ({"A", "C", "P1"}, ())


def test_a_shape_may_run_across_the_seam():
    drawn = edits.draw_province(sketch("s s s \n s s s", wraps=True), cells(2.5, 0.5, 3.5, 1.5))
    assert ground_at(drawn, at(0.2, 1)) == ground_at(drawn, at(2.8, 1)) == Ground("P1")
    assert derive(drawn).fleet_links["P1"] == {"S"}


def test_the_knife_splits_every_province_that_it_crosses_and_no_other():
    cut = edits.knife(sketch(ISTHMUS), [at(-0.1, 1.25), at(2.4, 1.25)])
    assert {id: area(cut, id) for id in cut.provinces} == {
        "A": 0.75,
        "B": 0.75,
        "P1": 0.25,
        "P2": 0.25,
        "C": 1,
        "N": 3,
        "S": 3,
    }


def test_a_cut_from_border_to_border_reaches_them_and_one_that_stops_short_is_refused():
    map = sketch(ISTHMUS)
    assert len(edits.knife(map, [at(1.5, 1.01), at(1.5, 1.99)]).provinces) == 6
    with pytest.raises(EditRefused, match="divides nothing"):
        edits.knife(map, [at(1.5, 0.9), at(1.5, 1.5)])


def test_facts_islets_and_exceptions_follow_a_cut():
    map = edits.add_strait(sketch("n n n \n A B C \n A B C \n s s s"), "A", "B")
    map = edits.set_positions(edits.set_properties(map, ["B"], supply_centre=True), "B", centre=at(1.5, 1.2))
    map = edits.paint(map, cells(1.4, 2.4, 1.6, 2.6), Ground("B", Cover.WATER))
    map = edits.add_arrow(map, [at(1.2, 2.8), at(0.5, 1.5)])
    cut = edits.knife(map, [at(1, 1.5), at(2, 1.5)])
    assert area(cut, "B") == 0.5
    assert ground_at(cut, at(1.5, 2.5)) == Ground("P1", Cover.WATER)
    assert cut.straits == (Strait("A", "B"), Strait("A", "P1"))
    assert cut.arrows[0].start == "P1"


def test_merging_undoes_a_cut():
    map = sketch(ISTHMUS)
    merged = edits.merge(edits.knife(map, [at(1.6, 1), at(1.6, 2)]), ["B", "P1"])
    assert derive(merged) == derive(map)
    assert outline(merged, "B").equals(outline(map, "B"))


def test_merging_keeps_a_centre_and_a_unit():
    map = edits.set_properties(edits.add_power(sketch(ISTHMUS), "Red"), ["B"], home="RED")
    merged = edits.merge(edits.set_unit(map, "B/SC", "RED", "F"), ["A", "B"])
    assert merged.provinces["A"].home == "RED"
    assert merged.setup.units == (Unit("RED", "F", "A/SC"),)


def test_the_brush_pushes_a_province_into_its_neighbour():
    pushed = edits.push(sketch("A B C"), Ground("A"), [at(0.8, 0.5), at(2.1, 0.5)], 100)
    assert derive(pushed).army_links["A"] == {"B", "C"}
    assert len(outline(pushed, "B").geoms) == 2


def test_deleted_land_sinks_or_with_no_sea_is_left_as_scenery():
    assert area(edits.delete(sketch("s A B"), ["A", "B"]), "S") == 3
    assert shapes(edits.delete(sketch("s A B"), ["B"]))[SCENERY].area == CELL**2


def test_moving_a_junction_moves_all_its_borders():
    moved = edits.move_point(sketch("A B \n C C"), at(1, 1), at(1.5, 1))
    assert [area(moved, id) for id in "ABC"] == [1.25, 0.75, 2]


def test_a_junction_on_the_frame_slides_along_it_with_its_twin():
    moved = edits.move_point(sketch("A A \n B B", wraps=True), at(0, 1), at(0.4, 1.5))
    assert set(border(moved, "A", "B").ends) == {at(0, 1.5), at(2, 1.5)}


def test_a_pull_takes_nearby_points_along():
    map = sketch("A B")
    for y in (0.25, 0.5, 0.75):
        map = edits.add_point(map, border(map, "A", "B"), at(1, y))
    moved = edits.move_point(map, at(1, 0.5), at(1.2, 0.5), pull=500)
    assert border(moved, "A", "B").points[:, 0].tolist() == [1000, 1100, 1200, 1100, 1000]


def test_a_border_neither_crosses_another_nor_jumps_an_enclave():
    map = edits.draw_province(sketch("A B C"), cells(1.1, 0.45, 1.2, 0.55))
    map = edits.add_point(map, border(map, "A", "B"), at(1, 0.5))
    with pytest.raises(EditRefused, match="cross") as refusal:
        edits.move_point(map, at(1, 0.5), at(2.5, 0.5))
    assert refusal.value.at[0] == 2 * CELL
    with pytest.raises(EditRefused, match="jump"):
        edits.move_point(map, at(1, 0.5), at(1.9, 0.5))


def test_removing_a_point_straightens_and_removing_a_junction_closes_the_shortest_border():
    map = sketch("A B")
    assert edits.remove_point(edits.add_point(map, border(map, "A", "B"), at(1.2, 0.5)), at(1.2, 0.5)) == map
    map = sketch("A A A B B \n A A A B B \n C C D D D \n C C D D D")
    assert "D" in derive(map).borders["A"]
    assert "D" not in derive(edits.remove_point(map, at(2, 2))).borders["A"]


def test_restyling_borders_changes_their_line_but_no_link():
    map = sketch(ISTHMUS)
    rough = edits.roughen(map, map.arcs)
    smooth, simple = edits.smooth(rough, rough.arcs), edits.simplify(rough, rough.arcs)
    lines = [border(each, "A", "B") for each in (map, smooth, rough)]
    assert lines[0].length < lines[1].length < lines[2].length
    assert len(border(simple, "A", "B").points) <= len(lines[2].points) / 2
    for each in (rough, smooth, simple):
        assert link_differences(derive(map), derive(each)) == []


@pytest.mark.parametrize("wraps", [False, True])
def test_a_larger_page_keeps_the_board_and_a_smaller_one_crops_it(wraps):
    map = edits.set_positions(sketch(ISTHMUS, wraps=wraps), "B", unit=at(1.5, 1.5))
    larger = edits.resize_page(map, at(5, 4), at(1, 0.5))
    assert derive(larger) == derive(map)
    assert larger.layouts["B"].unit == at(2.5, 2)
    assert set(edits.resize_page(map, at(2, 3)).provinces) == set("ABNS")


def test_renaming_breaks_nothing():
    map = edits.add_power(edits.add_strait(sketch(ISTHMUS), "B", "C"), "Red")
    map = edits.replace_power(
        map, "RED", replace(map.setup.powers[0], settings={"capital": "A", "word": "AA"})
    )
    map = edits.add_barrier(edits.add_arrow(map, [at(0.5, 1.1), at(2.5, 1.5)]), "A", "B")
    map = edits.set_unit(edits.set_properties(map, ["A"], home="RED"), "A/NC", "RED", "F")
    renamed = edits.rename_power(
        edits.name_coast(edits.set_id(map, "A", "ara"), "ARA", "NC", "WC"), "RED", "Rose"
    )
    assert renamed.setup.units == (Unit("ROSE", "F", "ARA/WC"),)
    assert renamed.setup.powers[0].settings == {"capital": "ARA", "word": "AA"}
    assert derive(renamed).fleet_links["ARA/WC"] == {"N", "C"}
    assert renamed.provinces["ARA"].home == "ROSE"
    with pytest.raises(EditRefused, match="already stands for Bland"):
        edits.set_id(map, "A", "B")


def test_a_proposed_abbreviation_follows_the_name_but_a_chosen_one_stays():
    map = edits.set_name(edits.draw_province(blank(at(3, 3)), cells(1, 1, 2, 2)), "P1", "Serbia")
    map = edits.set_name(map, "SER", "Bosnia")
    assert (
        edits.set_name(edits.set_id(map, "BOS", "BIH"), "BIH", "Croatia").provinces["BIH"].name == "Croatia"
    )


def test_a_fleet_keeps_its_footing_as_coasts_join_and_part():
    map = edits.set_unit(edits.add_power(sketch(ISTHMUS), "Red"), "B/SC", "RED", "F")
    joined = edits.add_canal(map, [at(1.5, 0.9), at(1.5, 2.1)])
    assert joined.setup.units[0].at == "B"
    assert edits.remove_crossing(joined, joined.canals[0]).setup.units[0].at in ("B/NC", "B/SC")
    assert edits.set_terrain(map, ["N"], Terrain.LAND).setup.units[0].at == "B"


def test_facts_that_could_not_be_saved_are_refused():
    map = sketch("A B")
    for edit in (
        lambda: edits.set_properties(map, ["A"], owner="NOBODY"),
        lambda: edits.replace_kind(map, None, ARMY),
        lambda: edits.replace_kind(map, "A", replace(ARMY, strength=Fraction(0))),
        lambda: edits.draw_province(map, shapely.box(0, 0, 900, 3)),
    ):
        with pytest.raises(EditRefused):
            edit()


def test_a_sea_around_an_island_is_divided_by_the_second_cut():
    map, north, south = sketch("s s s \n s A s \n s s s"), [at(1.5, 1), at(1.5, 0)], [at(1.5, 2), at(1.5, 3)]
    with pytest.raises(EditRefused, match="divides nothing"):
        edits.knife(map, north)
    assert derive(edits.knife(map, south, earlier=[north])).fleet_links["A"] == {"S", "S1"}
