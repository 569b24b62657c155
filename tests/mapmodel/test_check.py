from dataclasses import replace

import pytest

from marchland.board import ARMY, BuildSites, Terrain, Unit
from marchland.mapmodel import edits
from marchland.mapmodel.check import Severity, check
from marchland.mapmodel.model import Arrow, Barrier, Canal, Ground, Strait
from tests.maps_by_hand import at, cells, sketch


def playable(picture="s s s s \n A B B C \n D D E E", **changes):
    map = edits.add_power(edits.add_power(sketch(picture, **changes), "Red"), "Blue")
    return edits.set_properties(edits.set_properties(map, ["A"], home="RED"), ["B"], home="BLUE")


def with_units(map, *units):
    return replace(map, setup=replace(map.setup, units=tuple(Unit("RED", *unit.split()) for unit in units)))


def test_a_sound_map_has_no_problems():
    assert check(playable()) == ()


FAULTS = {
    "point-contact": (lambda: playable("A B \n C D"), Severity.WARNING, ("A", "B", "C", "D")),
    "short-border": (
        lambda: edits.move_point(playable(), at(2, 2), at(2.97, 2)),
        Severity.WARNING,
        ("B", "E"),
    ),
    "near-miss": (
        lambda: edits.paint(playable("A s B"), cells(0.9, 0.2, 1.98, 0.8), Ground("A")),
        Severity.WARNING,
        ("A", "B"),
    ),
    "sliver": (
        lambda: edits.paint(playable(), cells(3.2, 2.5, 3.8, 2.53), Ground("C")),
        Severity.WARNING,
        ("C",),
    ),
    "unit-terrain": (lambda: with_units(playable(), "F D"), Severity.ERROR, ("D",)),
    "two-units": (lambda: with_units(playable(), "A A", "F A"), Severity.ERROR, ("A",)),
    "victory": (lambda: edits.set_setup(playable(), victory=3), Severity.ERROR, ()),
    "no-home": (lambda: edits.set_properties(playable(), ["A"], home=None), Severity.WARNING, ("A",)),
    "arrow-terrain": (
        lambda: playable(arrows=(Arrow("C", "D", (at(3.5, 1.5), at(0.5, 2.5))),)),
        Severity.ERROR,
        ("C", "D"),
    ),
    "arrow-coast": (
        lambda: playable(
            "n n n \n A C B \n s s s", arrows=(Arrow("A/NC", "B", (at(0.5, 1.1), at(2.5, 1.9))),)
        ),
        Severity.ERROR,
        ("A", "B"),
    ),
    "idle-canal": (
        lambda: playable(canals=(Canal("B", (at(1.2, 1), at(2.8, 1))),)),
        Severity.WARNING,
        ("B",),
    ),
    "idle-strait": (lambda: playable(straits=(Strait("D", "S"),)), Severity.WARNING, ("D", "S")),
    "idle-barrier": (lambda: playable(barriers=(Barrier("A", "C"),)), Severity.WARNING, ("A", "C")),
}


@pytest.mark.parametrize("code", FAULTS)
def test_each_fault_is_found_and_each_of_its_fixes_mends_it(code):
    make, severity, provinces = FAULTS[code]
    map = make()
    (problem,) = (problem for problem in check(map) if problem.code == code)
    assert (problem.severity, problem.provinces) == (severity, provinces)
    assert problem.fixes
    for fix in problem.fixes:
        assert code not in [problem.code for problem in check(fix.apply(map))], fix.label


def found(map, code):
    return [(problem.severity, problem.provinces) for problem in check(map) if problem.code == code]


def test_what_no_unit_can_reach_is_named_and_a_centre_there_is_an_error():
    map = playable("A B #X C l")
    assert found(map, "unreachable") == [(Severity.WARNING, ("C",)), (Severity.WARNING, ("L",))]
    map = edits.set_setup(edits.set_properties(map, ["C"], supply_centre=True), builds=BuildSites.OWNED)
    assert found(map, "unreachable")[0] == (Severity.ERROR, ("C",))


LAND_FIXES = ["Connect it with an arrow", "Make it impassable", "Make it scenery"]
CUT_OFF = {
    "land": (lambda: playable("A B #X C"), LAND_FIXES),
    "centre": (lambda: edits.set_properties(playable("A B #X C"), ["C"], supply_centre=True), LAND_FIXES),
    "sea": (lambda: playable("s A B #X c"), ["Connect it with an arrow", "Make it a lake"]),
    "sea, with no fleets": (lambda: playable("A B #X c"), ["Make it a lake"]),
    "barred": (lambda: playable("A B C", barriers=(Barrier("B", "C"),)), ["Remove the barrier", *LAND_FIXES]),
    "impassable": (
        lambda: edits.set_properties(playable("A B #C"), ["C"], supply_centre=True),
        ["Remove its centre"],
    ),
    "with nobody on the map": (lambda: sketch("A B #X C"), LAND_FIXES),
}


@pytest.mark.parametrize("case", CUT_OFF)
def test_what_is_out_of_reach_can_be_brought_into_the_game_or_taken_out(case):
    make, labels = CUT_OFF[case]
    map = make()
    (problem,) = (problem for problem in check(map) if problem.code == "unreachable")
    assert [fix.label for fix in problem.fixes] == labels
    for fix in problem.fixes:
        assert {problem.code for problem in check(fix.apply(map))} <= {"no-powers"}, fix.label


@pytest.mark.parametrize(("wraps", "nearest"), [(False, "B"), (True, "A")])
def test_a_joining_arrow_comes_the_shortest_way(wraps, nearest):
    map = playable("A B #X #X C #Y", wraps=wraps)
    (problem,) = check(map)
    (arrow,) = problem.fixes[0].apply(map).arrows
    assert (arrow.start, arrow.end) == (nearest, "C")


def test_an_army_that_cannot_be_convoyed_reaches_no_island():
    map = edits.replace_kind(playable("A B s C D"), "A", replace(ARMY, convoyable=False))
    assert found(map, "unreachable") == [(Severity.WARNING, ("D",))]


def test_the_inside_of_an_island_is_reached_by_convoy():
    assert found(playable("A B s C D"), "unreachable") == []


def test_a_lake_is_reached_only_if_a_fleet_can_be_built_on_it():
    map = edits.set_properties(playable("A B C l"), ["C"], supply_centre=True)
    assert found(map, "unreachable") == [(Severity.WARNING, ("L",))]
    assert found(edits.set_setup(map, builds=BuildSites.OWNED), "unreachable") == []


def test_names_clash_with_names_and_with_abbreviations():
    map = edits.set_name(edits.set_name(playable(), "C", "ALAND"), "D", "e")
    assert [len(provinces) for _, provinces in found(map, "name-clash")] == [2, 2]


def test_a_power_with_nothing_is_an_error():
    assert found(edits.add_power(playable(), "Green"), "no-home") == [(Severity.ERROR, ())]


def test_borders_of_impassable_ground_need_not_be_seen():
    map = edits.set_terrain(playable("A B \n C D"), ["C", "D"], Terrain.IMPASSABLE)
    assert check(map) == ()


def test_one_pair_that_meets_at_a_point_is_named_once():
    (message,) = (p.message for p in check(sketch("A #X \n C B")) if p.code == "point-contact")
    assert message == "Aland and Bland meet at a single point, so units cannot move between them."
