from dataclasses import replace

import pytest

from marchland.board import Movement, Terrain
from marchland.mapmodel import edits
from marchland.mapmodel.derive import derive
from marchland.mapmodel.model import LAKE, SCENERY, Arrow, Barrier, Ground
from marchland.mapmodel.naming import propose_id
from tests.maps_by_hand import ISTHMUS, at, cells, sketch


def test_diagonals_of_a_grid_are_not_neighbours():
    board = derive(sketch("A B \n C D"))
    assert board.army_links == {"A": {"B", "C"}, "B": {"A", "D"}, "C": {"A", "D"}, "D": {"B", "C"}}
    assert board.borders == board.army_links
    assert board.fleet_links == {}


def test_fleets_follow_the_shore_only_where_a_border_meets_a_sea():
    board = derive(sketch("w A A e \n w B C e"))
    assert board.fleet_links["B"] == {"W", "A/WC"}
    assert board.fleet_links["C"] == {"E", "A/EC"}
    assert board.army_links["B"] == {"A", "C"}


def test_provinces_that_touch_twice_and_once_at_the_shore_have_one_fleet_link():
    board = derive(sketch("s s s s \n A A B B \n A X X B \n A A B B"))
    assert board.fleet_links == {"S": {"A", "B"}, "A": {"S", "B"}, "B": {"S", "A"}}
    assert board.provinces["X"].terrain is Terrain.LAND


def test_a_province_between_two_waters_has_two_coasts_until_a_canal_joins_them():
    map = sketch(ISTHMUS)
    board = derive(map)
    assert board.provinces["B"].coasts == ("NC", "SC")
    assert board.fleet_links["B/NC"] == {"N", "A/NC", "C/NC"}
    assert "B" not in board.fleet_links

    board = derive(edits.add_canal(map, [at(1.5, 0.8), at(1.5, 2.2)]))
    assert (board.provinces["B"].coasts, board.provinces["B"].canal) == ((), True)
    assert board.fleet_links["B"] == {"N", "S", "A/NC", "A/SC", "C/NC", "C/SC"}
    assert board.fleet_links["N"] == {"A/NC", "B", "C/NC"}


def test_a_canal_joins_only_the_coasts_at_its_ends():
    map = sketch("X n Y \n w A Y \n Z s Y")
    map = edits.paint(map, cells(0.8, 0.8, 1.2, 1.2), Ground("X"))
    map = edits.paint(map, cells(0.8, 1.8, 1.2, 2.2), Ground("Z"))
    assert derive(map).provinces["A"].coasts == ("NC", "SC", "WC")
    board = derive(edits.add_canal(map, [at(1.6, 0.9), at(1.6, 2.1)]))
    assert sorted(
        sorted(board.fleet_links[at] & set("NSW")) for at in board.locations("A", Movement.FLEET)
    ) == [
        ["N", "S"],
        ["W"],
    ]


def test_a_strait_joins_the_coasts_on_both_sides_and_armies_still_cross():
    board = derive(edits.add_strait(sketch(ISTHMUS), "A", "B"))
    assert board.fleet_links["A"] == {"N", "S", "B"}
    assert board.provinces["B"].coasts == ()
    assert not board.provinces["B"].canal
    assert "S" not in board.fleet_links["N"]
    assert "B" in board.army_links["A"]


def test_an_archipelago_that_takes_in_its_water_has_one_coast():
    map = edits.paint(sketch("s s s s s \n s A s s s \n s s s s s"), cells(3, 1, 4, 2), Ground("A"))
    assert derive(map).provinces["A"].coasts == ("EC", "WC")
    assert derive(edits.extend_outline(map, "A", cells(0.5, 0.5, 4.5, 2.5))).fleet_links["A"] == {"S"}


def test_scenery_and_lakes_are_no_provinces_and_give_no_shore():
    map = edits.paint(sketch("A B \n A B"), cells(0.5, 0.5, 1.5, 1.5), LAKE)
    assert derive(map).fleet_links == {}
    assert derive(edits.paint(map, cells(0.9, 0, 1.1, 2), SCENERY)).borders == {"A": set(), "B": set()}


def test_impassable_ground_has_borders_but_no_links():
    board = derive(sketch("A #X B \n s s s"))
    assert board.borders["X"] == {"A", "B", "S"}
    assert board.army_links == {"A": set(), "B": set()}
    assert board.fleet_links["A"] == {"S"}


def test_a_barrier_closes_a_border_to_whom_it_says():
    board = derive(edits.add_barrier(sketch(ISTHMUS), "A", "B", fleets=False))
    assert (board.army_links["A"], board.fleet_links["A/NC"]) == (set(), {"N", "B/NC"})
    assert "B" in board.borders["A"]
    board = derive(sketch(ISTHMUS, barriers=(Barrier("A/NC", "B", armies=False),)))
    assert (board.fleet_links["A/NC"], board.fleet_links["A/SC"]) == ({"N"}, {"S", "B/SC"})


def test_an_arrow_says_who_crosses_which_way_and_whether_in_retreat():
    board = derive(
        edits.add_arrow(sketch(ISTHMUS), [at(0.5, 1.1), at(2.5, 1.9)], one_way=True, retreats=False)
    )
    assert (board.army_links["A"], board.army_links["C"]) == ({"B", "C"}, {"B"})
    assert "C/SC" in board.fleet_links["A/NC"]
    assert board.no_retreat == {(Movement.ARMY, "A", "C"), (Movement.FLEET, "A/NC", "C/SC")}
    assert board.arrows == board.one_way == {("A", "C")}
    assert "A" in board.borders["C"]


def test_an_arrow_does_not_close_a_real_border_to_retreats():
    arrow = Arrow("A", "B", (at(0.5, 0.5), at(1.5, 0.5)), fleets=False, retreats=False)
    assert derive(sketch("A B", arrows=(arrow,))).no_retreat == set()


def test_a_wrapping_map_joins_provinces_and_shores_across_the_seam():
    map = sketch("n m n \n A B C \n D B D")
    assert "C" not in derive(map).borders["A"]
    board = derive(replace(map, wraps=True))
    assert board.army_links["A"] == {"B", "C", "D"}
    assert board.fleet_links["A"] == {"N", "B", "C"}
    assert derive(sketch("s s s \n A s A \n s s s", wraps=True)).provinces["A"].coasts == ()


def test_a_province_with_many_coasts_names_them_all():
    map = sketch("A " * 23 + "\n" + "A s " * 11 + "A\n" + "A " * 23)
    assert len(set(derive(map).provinces["A"].coasts)) == 11


def test_serbia_and_siberia_get_different_abbreviations():
    taken = []
    for name in ("Serbia", "Siberia", "Serbia", "Gulf of Lyon", "Île-de-France", "Москва", "?"):
        taken.append(propose_id(name, taken))
    assert taken == ["SER", "SIB", "SRB", "GOL", "IDF", "МОС", "P"]


@pytest.mark.parametrize(
    ("name", "taken", "id"),
    [
        ("Normandy", "NOR", "NRM"),
        ("Livonia", "LIV", "LVN"),
        ("Tyrrhenian Sea", "TYR", "TYS"),
        ("North Africa", "", "NAF"),
        ("Mount Olympus", "", "OLY"),
        ("Temple of Zeus", "", "ZEU"),
        ("Xena's Rest", "", "XEN"),
        ("Asia", "ASI", "ASIA"),
    ],
)
def test_an_abbreviation_is_one_that_a_player_would_guess(name, taken, id):
    assert propose_id(name, [taken]) == id
