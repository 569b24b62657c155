from dataclasses import replace

import pytest

from marchland.atlas import edits
from marchland.atlas.check import Severity, check
from marchland.atlas.model import Arrow, Barrier, Canal, Ground, Strait
from marchland.board import BuildSites, Terrain, Unit
from tests.maps_by_hand import at, cells, sketch


def playable(picture="s s s s \n A B B C \n D D E E", **changes):
    map = edits.add_power(edits.add_power(sketch(picture, **changes), "Red"), "Blue")
    return edits.set_facts(edits.set_facts(map, ["A"], home="RED"), ["B"], home="BLUE")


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
    "no-home": (lambda: edits.set_facts(playable(), ["A"], home=None), Severity.WARNING, ("A",)),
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
    map = edits.set_setup(edits.set_facts(map, ["C"], supply_centre=True), builds=BuildSites.OWNED)
    assert found(map, "unreachable")[0] == (Severity.ERROR, ("C",))


def test_the_inside_of_an_island_is_reached_by_convoy():
    assert found(playable("A B s C D"), "unreachable") == []


def test_a_lake_is_reached_only_if_a_fleet_can_be_built_on_it():
    map = edits.set_facts(playable("A B C l"), ["C"], supply_centre=True)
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
    assert message == "Aland and Bland meet at a point, which is no border."
