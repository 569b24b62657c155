import json
from dataclasses import replace

import pytest
from lxml import etree

from marchland.board import BuildSites, Calendar, Power, Setup, Unit, Variant
from marchland.board.diff import differences
from marchland.exporters.export_map import FORMATS, save
from marchland.formats import native
from marchland.formats.importing import import_map
from marchland.mapmodel.derive import derive
from marchland.mapmodel.model import Arrow
from tests.exporters.boards import changed, isthmus
from tests.maps_by_hand import at, sketch

LAYERS = [
    "background",
    "provinces",
    "named-coasts",
    "unit-positions",
    "province-names",
    "borders",
    "foreground",
]


@pytest.fixture
def export(tmp_path):
    def run(map):
        exported = FORMATS["diplicity"].make(map)
        dvar, dsvg = save(exported, tmp_path / "out")[0]
        return json.loads(dvar.read_bytes()), etree.fromstring(dsvg.read_bytes()), "\n".join(exported.notes)

    return run


def test_the_files_have_what_the_site_asks_for(export):
    dvar, dsvg, notes = export(isthmus())
    assert [layer.get("id") for layer in dsvg.iterfind("{*}g")] == LAYERS
    assert not list(dsvg.iter(etree.Comment))
    shapes, coasts, stands = ({e.get("id") for e in layer} for layer in dsvg.findall("{*}g")[1:4])
    assert (
        shapes == {p["id"] for p in dvar["provinces"]} == {id.lower() for id in isthmus().provinces} - {"alp"}
    )
    assert coasts == {c["id"] for c in dvar["namedCoasts"]} == {"mid/nc", "mid/sc", "eas/nc", "eas/wc"}
    assert stands == shapes | coasts
    links = {
        (p["id"], a["to"], a["pass"])
        for p in dvar["provinces"] + dvar["namedCoasts"]
        for a in p["adjacencies"]
    }
    assert links == {(end, start, who) for start, end, who in links}
    assert {("can", "eas/nc", "fleet"), ("eas", "isl", "army"), ("wes", "mid/nc", "fleet")} <= links
    assert (dvar["victoryConditions"], notes) == (
        [{"type": "supply-center-majority", "supplyCenters": 5}],
        "",
    )


def test_a_map_with_every_rule_that_the_site_knows_comes_back_with_no_difference(export, tmp_path):
    rules = Variant(
        neutral_rebuild=True, last_year=1070, winter_start=True, calendar=Calendar(None, 5, ("Wet", "Dry"))
    )
    map = isthmus(builds=BuildSites.OWNED, author="A <b>", notes="One & <i>two\nThree", variant=rules)
    units = *map.setup.units[1:], Unit("NEUTRAL", "A", "ISL")
    map = changed(
        replace(map, setup=replace(map.setup, units=units)),
        ISL={"name": '</text><b>"O\'Øy"', "aliases": ("Far Off",)},
        INL={"owner": "RUBY"},
    )
    dvar, dsvg, notes = export(map)
    assert dvar["initialState"]["phase"] == {"season": "Dry", "year": 1061, "type": "Adjustment"}
    assert dvar["victoryConditions"][1]["year"] == 1086
    assert (dvar["nations"][-1]["non_playable"], dsvg.findall(".//{*}b"), notes) == (True, [], "")
    imported = import_map(tmp_path / "out")
    assert (differences(derive(map), derive(imported.map)), imported.notes) == ([], ())


def test_years_bc_come_back(export, tmp_path):
    export(map := isthmus(variant=Variant(last_year=1070, calendar=Calendar(-220, 5))))
    assert differences(derive(map), derive(import_map(tmp_path / "out").map)) == []


def test_what_the_site_cannot_hold_is_named(export):
    slide = Arrow("WES", "ISL", (at(0.5, 1.5), at(6.5, 1.5)), fleets=False, one_way=True)
    map = changed(replace(isthmus(variant=Variant(fog=True)), arrows=(slide,)), CAN={"convoys": True})
    _, _, notes = export(map)
    assert all(words in notes for words in ("fog", "both ways: WES to ISL", "not in: CAN"))


def test_ids_and_names_fit_the_sites_columns(export):
    powers = Power("NEW_YORK", "Twin"), Power("Ö", "Twin")
    map = sketch("ABCDEFGHIJK ÅS\nsea sea", setup=Setup("北", powers=powers))
    dvar, _, _ = export(changed(map, ÅS={"supply_centre": True, "name": "x" * 200}))
    assert [(n["id"], n["name"]) for n in dvar["nations"]] == [("new-york", "Twin 1"), ("o", "Twin 2")]
    assert [p["id"] for p in dvar["provinces"]] == ["abc", "as", "sea"]
    assert (dvar["id"], len(dvar["provinces"][1]["name"])) == ("variant", 100)


def test_the_command_replaces_its_own_files_but_not_edited_ones(marchland, tmp_path):
    native.write(isthmus(), source := tmp_path / "a.svg")
    command = "export", source, "--format", "diplicity", "-o", tmp_path / "new" / "out"
    assert marchland(*command).status == 0
    native.write(isthmus(victory=4), source)
    assert marchland(*command).status == 0
    files = sorted((tmp_path / "new" / "out").iterdir())
    assert [file.name for file in files] == ["isthmus.dsvg", "isthmus.dvar"]
    files[1].write_text("mine")
    assert (marchland(*command).status, files[1].read_text()) == (2, "mine")
    assert marchland(*command, "--force").status == 0
    assert "that is a file" in marchland(*command[:-1], files[0]).err
