"""Exports, as the `diplomacy` package loads, plays and draws them; and its own files, as we read them."""

from dataclasses import replace
from pathlib import Path

import pytest
from lxml import etree

from marchland.board import Board, BuildSites, Movement, Power, Setup
from marchland.bundled import map_path
from marchland.exporters.export_map import FORMATS, save
from marchland.formats import game, native
from marchland.formats.importing import import_map
from marchland.importers import dpjudge
from marchland.mapmodel.derive import derive
from marchland.mapmodel.model import Arrow, Layout
from tests.exporters.boards import changed, essence, essence_in_package, isthmus
from tests.maps_by_hand import at, sketch

STANDARD_YEAR = {
    "S1901M": {
        "ENGLAND": "F LON - NTH; A LVP - YOR; F EDI - NWG",
        "FRANCE": "F BRE - MAO; A PAR - BUR; A MAR S A PAR - BUR",
        "GERMANY": "A MUN - BUR; F KIE - DEN; A BER - KIE",
        "RUSSIA": "F STP/SC - BOT; F SEV - BLA; A WAR - GAL",
        "TURKEY": "F ANK - CON; A CON - BUL; A SMY H",
        "ITALY": "A VEN - TYR; A ROM - VEN",
    },
    "F1901M": {
        "ENGLAND": "A YOR - NWY VIA; F NTH C A YOR - NWY",
        "FRANCE": "F MAO - SPA/SC; A BUR - BEL",
        "GERMANY": "F DEN - SWE; A KIE - HOL",
        "RUSSIA": "F BOT - SWE; F BLA - RUM",
        "TURKEY": "F CON - AEG",
        "ITALY": "A VEN - TRI; A TYR S A VEN - TRI",
    },
    "F1901R": {"AUSTRIA": "F TRI R ALB"},
    "W1901A": {"RUSSIA": "F STP/NC B", "FRANCE": "A PAR B; F BRE B", "AUSTRIA": "F ALB D"},
}
ISTHMUS_YEAR = {
    "S1066M": {"RUBY": "F MID/NC - NOR; A WES - INL", "OPAL": "A EAS - ISL; F CAN - MID/SC"},
    "F1066M": {"RUBY": "F NOR - CAN; A INL - WES", "OPAL": "A ISL H; F MID/SC - SOU"},
    "W1066A": {"RUBY": "F MID/SC B", "OPAL": "A EAS B"},
}


def standard():
    return native.read(map_path("standard"))


@pytest.fixture
def export(tmp_path):
    def run(map):
        save(exported := FORMATS["diplomacy"].make(map), path := tmp_path / "out.map")
        return path, "\n".join(exported.notes)

    return run


def tidy(by_power):
    return {power: sorted(items) for power, items in by_power.items() if items}


def assert_drawn(picture, units):
    root = etree.fromstring(picture.encode())
    ids = set(root.xpath("//@id"))
    used = {use.get("{http://www.w3.org/1999/xlink}href")[1:] for use in root.iter("{*}use")}
    assert used <= ids
    assert {f"unit_{unit[2:]}" for unit in units if not unit.startswith("*")} <= ids


@pytest.mark.parametrize(("make", "year"), [(standard, STANDARD_YEAR), (isthmus, ISTHMUS_YEAR)])
def test_the_package_finds_the_same_board_and_plays_the_same_year(package, export, make, year):
    map = make()
    theirs, ours = package.game(export(map)[0]), game.new(map)
    assert (theirs.map.error, theirs.error) == ([], [])
    assert essence_in_package(theirs.map) == essence(derive(map))
    for phase, orders in year.items():
        assert theirs.get_current_phase() == ours.phase == phase
        for power, text in orders.items():
            theirs.set_orders(power, text.split("; "))
            assert sorted(theirs.get_orders(power)) == sorted(text.split("; "))
            ours.paste(f"{power}:\n" + text.replace("; ", "\n"))
        assert_drawn(theirs.render(), [unit for units in theirs.get_units().values() for unit in units])
        theirs.process()
        ours.resolve()
        position = ours.position()
        assert tidy({id: power.units for id, power in theirs.powers.items()}) == tidy(position.units)
        assert tidy(theirs.get_centers()) == tidy(position.centres)
    assert theirs.get_current_phase() == ours.phase == f"S{map.setup.first_year + 1}M"


def test_the_world_loads_without_its_planes(package, export):
    map = native.read(map_path("ww2-1931"))
    path, notes = export(map)
    theirs = package.map(path)
    assert theirs.error == []
    found, wanted = essence_in_package(theirs), essence(derive(map))
    assert found["powers"] == wanted["powers"] - {"USA"} | {"AMERICAN"}
    assert all(found[key] == wanted[key] for key in ("terrain", "army", "fleet", "rules"))
    assert {unit[1:] for unit in found["units"]} == {unit[1:] for unit in wanted["units"]}
    for words in ("plane (P)", "P BER (GERMANY)", "left out between: ABY and YEM", "rule set ww2", "USA to"):
        assert words in notes


def test_ids_and_names_that_the_package_would_misread(package, export):
    powers = Power("LAND", "Land"), Power("ÉIRE", "Éire", "Paris"), Power("UTE", "Ute"), Power("WATER", "Ute")
    map = changed(
        sketch(
            "P1 THE PARIS PAR ΩΜ VIC\nsea sea sea sea sea sea", setup=Setup("A\nVICTORY 9", powers=powers)
        ),
        P1={"name": "Army", "supply_centre": True, "home": "LAND", "aliases": ("Twin", "a=b", "F PAR")},
        THE={"name": "Eire", "supply_centre": True, "home": "ÉIRE", "aliases": ("Twin", "SEA", "Old Town")},
        PARIS={"name": "Paris"},
        PAR={"name": "Paris"},
        ΩΜ={"name": "# a -> b = c\n<&>"},
        VIC={"name": "Victory Point"},
    )
    path, notes = export(map)
    theirs = package.game(path)
    assert (theirs.map.error, theirs.map.victory, len(theirs.powers)) == ([], [2], 4)
    found = essence_in_package(theirs.map)
    assert sorted(len(ends) for ends in found["army"].values()) == [1, 1, 2, 2, 2, 2]
    assert all(theirs.map.compact(f"A {id} - PAR") == ["A", id, "PAR"] for id in found["army"])
    assert all(words in notes for words in ("P1 to ARM", "PARIS to ", "ÉIRE to EIRE", "a=b (ARM)"))
    assert_drawn(theirs.render(), [])


def test_what_the_format_can_and_cannot_hold(package, export):
    map = changed(isthmus(builds=BuildSites.OWNED), ISL={"convoys": True})
    ferry = Arrow("WES", "MID/SC", (at(1, 1.5), at(2.5, 1.9)), armies=False)
    slide = Arrow("INL", "ISL", (at(0.5, 2.5), at(6.5, 1.5)), fleets=False, one_way=True)
    layouts = {"MID": Layout(coast_names=(("NEC", at(2.5, 1)),))}
    map = replace(map, arrows=(replace(ferry, start="ISL"), slide), layouts=layouts)
    path, notes = export(replace(map, setup=replace(map.setup, units=())))
    theirs = package.map(path)
    both_ways = replace(map, arrows=(map.arrows[0], replace(slide, one_way=False)))
    assert theirs.error == []
    assert essence_in_package(theirs) == essence(derive(both_ways)) | {"units": set()}
    assert notes == "These one-way links now go both ways: INL to ISL."
    assert "another power's home" in export(isthmus(builds=BuildSites.ANY_HOME))[1]


def test_an_export_imports_back(export):
    path, notes = export(map := isthmus())
    back = import_map([path]).map
    assert (essence(derive(back)), back.setup.powers, notes) == (essence(derive(map)), map.setup.powers, "")


@pytest.mark.parametrize("name", ["ancmed_age_of_empires", "standard_france_austria", "standard_fleet_rome"])
def test_the_packages_files_that_build_on_others(package, name):
    folder = Path(package.module.__file__).parent / "maps"

    def opened(name):
        return (folder / name).read_text(encoding="utf-8"), name

    variant, pictures = dpjudge.read(*opened(f"{name}.map"), opened)
    found = essence(Board(variant.setup, variant.provinces, {}, {}, {}))
    wanted = essence_in_package(package.map(folder / f"{name}.map"))
    for key, movement in (("army", Movement.ARMY), ("fleet", Movement.FLEET)):
        assert variant.links[movement] == {
            (start, end) for start, ends in wanted[key].items() for end in ends
        }
        found[key] = wanted[key]
    assert found == wanted
    assert (folder / "svg" / pictures[-1]).is_file()
