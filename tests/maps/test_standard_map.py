import json

import pytest

from marchland.board import province_of
from marchland.bundled import map_path
from marchland.formats import native
from marchland.mapmodel.derive import derive
from marchland.mapmodel.model import Strait


@pytest.fixture(scope="module")
def standard():
    return native.read(map_path("standard"))


@pytest.fixture
def published(shared):
    return json.loads((shared / "cases" / "standard-board.json").read_text(encoding="utf-8"))


def pairs(links):
    return {tuple(sorted((start, end))) for start, ends in links.items() for end in ends}


def test_links_are_the_published_ones(standard, published):
    board = derive(standard)
    assert pairs(board.army_links) == set(map(tuple, published["army_edges"]))
    assert pairs(board.fleet_links) == set(map(tuple, published["fleet_edges"]))


def test_provinces_are_the_published_ones(standard, published):
    ours = {
        id: {
            "name": province.name,
            "terrain": province.terrain,
            "supply_centre": province.supply_centre,
            "home": province.home,
            "coasts": list(province.coasts),
        }
        for id, province in derive(standard).provinces.items()
    }
    assert ours == published["provinces"]


def test_units_are_the_published_ones(standard, published):
    ours = {(unit.power, str(unit)) for unit in standard.setup.units}
    assert ours == {(power, unit) for power, units in published["units"].items() for unit in units}


def test_only_switzerland_has_borders_that_no_unit_crosses(standard):
    board = derive(standard)
    crossed = {tuple(map(province_of, pair)) for pair in pairs(board.army_links) | pairs(board.fleet_links)}
    closed = {tuple(sorted(("SWI", other))) for other in ("BUR", "MAR", "MUN", "PIE", "TYR")}
    assert pairs(board.borders) - crossed == closed


def test_three_canals_and_a_strait_are_the_only_exceptions(standard):
    assert sorted(canal.province for canal in standard.canals) == ["CON", "DEN", "KIE"]
    assert standard.straits == (Strait("DEN", "SWE"),)
    assert standard.arrows == standard.barriers == ()


def test_powers_own_their_homes_and_the_land_between(standard):
    provinces = standard.provinces
    assert all(province.owner == province.home for province in provinces.values() if province.supply_centre)
    assert {id for id, province in provinces.items() if province.owner == "FRANCE"} == {
        "BRE", "BUR", "GAS", "MAR", "PAR", "PIC",
    }  # fmt: skip
