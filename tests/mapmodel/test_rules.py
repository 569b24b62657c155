"""Special rules as a part of the map: in its file, through edits, in Problems and in exports."""

import json
from contextlib import suppress
from dataclasses import replace

import pytest

from marchland.board import NEUTRAL, Power
from marchland.board.diff import differences
from marchland.board.variant_check import variant_faults
from marchland.board.variant_json import variant_json, with_variant
from marchland.bundled import map_path
from marchland.errors import MarchlandError
from marchland.exporters import graph_json
from marchland.exporters.export_map import FORMATS
from marchland.formats import native
from marchland.mapgen.powers import with_powers
from marchland.mapmodel import edits
from marchland.mapmodel.check import check
from marchland.mapmodel.derive import derive
from tests.mapmodel.author import Author
from tests.maps_by_hand import at
from tests.promises.specimens import FILES
from tests.ruled_map import RULES, plain_map, ruled_map


def rules(map):
    return variant_json(map.setup.variant)


def links(map):
    return {"-".join(crossing.pop("between")): crossing for crossing in rules(map).get("crossings", [])}


def test_every_rule_is_saved_and_read_back():
    map = ruled_map()
    assert rules(map) == RULES
    assert native.loads(native.dumps(map), "map") == map
    assert check(map) == ()


@pytest.mark.parametrize("path", sorted(FILES.glob("map-1/*.svg")), ids=lambda path: path.stem)
def test_a_map_of_version_1_has_no_rules_and_is_saved_as_version_2(path):
    map = native.read(path)
    assert not map.setup.variant
    assert b'<m:map version="2">' in (data := native.dumps(map))
    assert native.loads(data, "map") == map


def test_a_power_called_neutral_in_version_1_stays_a_power():
    data = (FILES / "map-1/standard.svg").read_bytes().replace(b'"GREEN"', b'"NEUTRAL"')
    board = derive(native.loads(data, "map"))
    assert (board.neutral, board.opening_owners["JAD"]) == (None, NEUTRAL)


def test_a_bad_rule_in_a_file_is_refused_with_its_place():
    data = native.dumps(ruled_map()).replace(b'"fall"', b'"autumn"')
    with pytest.raises(MarchlandError, match=r"m.svg, line \d+: variant.crossings\[\d\].closed_in"):
        native.loads(data, "m.svg")


def test_graph_prints_the_rules_in_a_form_that_is_read_back():
    graph = json.loads(graph_json.dumps(ruled_map()))
    assert (graph["units"][NEUTRAL], graph["centres"][NEUTRAL]) == (["A HIL", "A MID"], ["HIL", "MID"])
    assert with_variant(plain_map().setup, graph["variant"]) == ruled_map().setup


def test_diff_lists_the_rules():
    changed = edits.set_rules(edits.set_build_site(ruled_map(), "DAL", ["BLUE"]), fog=False)
    assert differences(derive(ruled_map()), derive(changed)) == [
        "- rule build sites: DAL [RED]",
        "- rule fog",
        "+ rule build sites: DAL [BLUE]",
    ]


@pytest.mark.parametrize("id", ["HIL", "MID", "SAP", "DAL", "NOR"])
def test_rules_follow_a_new_abbreviation(id):
    map = edits.set_id(ruled_map(), id, "AAA")
    assert f'"{id}"' not in json.dumps(rules(map))
    assert check(map) == ()
    assert edits.set_id(map, "AAA", id).setup == ruled_map().setup


def test_rules_follow_a_power():
    map = edits.rename_power(ruled_map(), "RED", "Amber")
    assert rules(map)["victory_needs"] == {"AMBER": [["SAP"]]}
    assert rules(map)["build_sites"]["DAL"] == ["AMBER"]
    map = edits.replace_power(edits.replace_power(map, "AMBER", None), "BLUE", None)
    assert rules(map)["build_sites"] == {"INN": []}
    assert not rules(map).keys() & {"victory_needs", "victory_by_power", "immobile"}


def test_a_new_power_never_takes_the_neutral_units():
    assert derive(edits.add_power(ruled_map(), "Neutral")).neutral
    assert derive(edits.rename_power(ruled_map(), "RED", "Neutral")).neutral
    with pytest.raises(edits.EditRefused):
        edits.replace_power(ruled_map(), "RED", Power(NEUTRAL, "Red"))


def test_rules_follow_a_merge():
    map = edits.merge(ruled_map(), ["INN", "SAP"])
    assert (rules(map)["immobile"], rules(map)["victory_needs"]) == (["INN"], {"RED": [["INN"]]})
    assert links(map)["DAL-INN"] == {"weak": "half"}
    assert links(map)["NOR-SOU"] == {"gate": "INN"}
    map = edits.merge(ruled_map(), ["MID", "SAP"])
    assert "immobile" not in rules(map), "the unit that is left was never immobile"
    assert "MID-RUB" not in links(edits.merge(ruled_map(), ["MID", "RUB"]))


def test_a_crossing_stays_on_its_border_when_a_province_is_split():
    map = edits.knife(ruled_map(), [at(1, 1.6), at(2, 1.6)])
    assert links(map)["MID-RUB"] == links(map)["P1-RUB"] == {"weak": "river"}


def test_rules_go_with_a_deleted_province_unit_or_arrow():
    map = edits.delete(ruled_map(), ["SAP"])
    assert '"SAP"' not in json.dumps(rules(map))
    assert links(map).keys() == {"MID-RUB", "NOR-RUB"}
    assert "NOR-SOU" not in links(edits.remove_crossing(ruled_map(), ruled_map().arrows[0]))
    emptied = edits.remove_units(ruled_map(), ["SAP", "HIL"])
    assert not rules(emptied).keys() & {"immobile", "neutral_supports"}
    assert rules(edits.set_unit(ruled_map(), "SAP", "BLUE", "F")) == RULES


@pytest.mark.parametrize(
    ("rule", "severity", "words"),
    [
        ({"immobile": ["XYZ"]}, "error", "no province XYZ (at variant.immobile)"),
        ({"build_sites": {"DAL": ["PINK"]}}, "error", "no power PINK"),
        ({"crossings": [{"between": ["RUB", "JAD"], "weak": "half"}]}, "error", "joins JAD and RUB"),
        ({"crossings": [{"between": ["RUB", "MID"], "gate": "NOR"}]}, "error", "nobody can own Norland"),
        ({"victory_by_power": {"RED": 9}}, "error", "Red needs 9 centres"),
        ({"victory_needs": {"RED": [["SOU"]]}}, "error", "which it can never own"),
        ({"last_year": 1900}, "error", "comes before the first"),
        ({"homes_fixed": 1800}, "error", "before the game begins"),
        ({"immobile": ["INN"]}, "warning", "no opening unit"),
        ({"neutral_supports": [["RUB", "MID"]]}, "warning", "no neutral unit"),
        ({"neutral_supports": [["MID", "JAD"]]}, "warning", "cannot reach Jadland"),
        ({"build_sites": {"NOR": []}}, "warning", "nobody can own it"),
    ],
)
def test_problems_finds_a_rule_that_cannot_work_and_mends_it(rule, severity, words):
    map = plain_map()
    map = native.loads(native.dumps(replace(map, setup=with_variant(map.setup, rule))), "map")
    (problem,) = check(map)
    assert problem.severity == severity and words in problem.message
    assert check(problem.fixes[0].apply(map)) == ()


@pytest.mark.parametrize(("format", "held"), [("jdip", 2), ("diplomacy", 0), ("csv", 1)])
def test_an_export_names_each_rule_that_it_leaves_out(format, held):
    """CSV holds neutral units, and jDip those and the start in Winter."""
    (note,) = (note for note in FORMATS[format].make(ruled_map()).notes if note.startswith("Rules left out"))
    assert note.count(";") + 1 == len([*RULES, "neutral units"]) - held
    assert "fog" in note and "MID-RUB" in note


@pytest.mark.parametrize("seed", range(4))
def test_no_edit_leaves_a_rule_that_names_something_missing(seed):
    author = Author(seed)
    for _ in range(10):
        map = ruled_map()
        for _ in range(4):
            with suppress(edits.EditRefused):
                map = author.edit(map)
            assert not list(variant_faults(derive(map)))
        assert native.loads(native.dumps(map), "map").setup == map.setup


def test_placing_powers_keeps_the_garrisons_outside_their_land():
    map = native.read(map_path("standard"))
    for power in map.setup.powers:
        map = edits.replace_power(map, power.id, None)
    placed = derive(with_powers(edits.set_unit(map, "NTH", NEUTRAL, "F")))
    assert placed.powers and (NEUTRAL, "F", "NTH") in placed.setup.units
