"""Holds the WW2-1931 map to what the variant's rules say of it."""

import csv
import re
from collections import Counter
from fractions import Fraction
from pathlib import Path

import pytest

from marchland.board import BuildSites, Movement, Terrain, province_of

NOTES = Path(__file__).parents[2] / "maps" / "sources" / "ww2-1931" / "README.md"
ARROWS = ["SCO IRE", "TAR SIC", "ABY YEM", "NAG HIR", "KYO HOK", "HOK SAK", "SAK VLA", "KAM ALA"]
CONTESTED = {
    "Africa and Mediterranean": "BRITAIN FRANCE ITALY",
    "Atlantic": "BRITAIN FRANCE USA",
    "North Sea": "BRITAIN FRANCE GERMANY",
    "Scandinavia": "BRITAIN GERMANY USSR",
    "Western Europe": "FRANCE GERMANY ITALY",
    "Balkans": "GERMANY USSR ITALY",
    "Central Asia": "USSR CHINA BRITAIN",
    "South-East Asia, land": "BRITAIN FRANCE CHINA",
    "South-East Asia, sea": "BRITAIN JAPAN USA",
    "East Asia": "CHINA JAPAN USSR",
    "Pacific": "USA JAPAN",
}


def step(links, places):
    return places.union(*(links[place] for place in places))


def spread(links, start):
    reached = {start}
    while (further := step(links, reached)) != reached:
        reached = further
    return reached


def first_year_reach(board, power):
    """In two moves, with no convoy."""
    reached = set()
    for unit in board.setup.units:
        if unit.power == power:
            links = board.links(board.kinds[unit.kind].moves)
            reached |= step(links, step(links, {unit.at}))
    return set(map(province_of, reached))


def test_provinces_are_the_authors(world, shared):
    with (shared / "rules" / "ww2-1931-provinces.csv").open(encoding="utf-8") as file:
        rows = {row["id"].upper(): row for row in csv.DictReader(file)}
    assert len(rows) == 211
    assert {id: p.name for id, p in world.provinces.items()} == {id: row["name"] for id, row in rows.items()}
    spellings = {id: row["published_spelling"] for id, row in rows.items() if row["published_spelling"]}
    assert all(spelling in world.provinces[id].aliases for id, spelling in spellings.items())


def test_setup(world):
    setup = world.setup
    assert (setup.rules, setup.first_year, world.victory) == ("ww2-1931", 1931, 32)
    assert setup.builds is BuildSites.OWNED
    assert setup.author == "Nick Higgins"
    assert "our reconstruction" in setup.notes
    assert all(power.id == power.name.upper() for power in setup.powers)


def test_planes_and_carriers(world):
    kinds = {
        letter: (kind.moves, kind.strength, kind.support_range, kind.convoyable, kind.symbol)
        for letter, kind in world.kinds.items()
    }
    assert kinds == {
        "A": (Movement.ARMY, 1, 1, True, "army"),
        "F": (Movement.FLEET, 1, 1, False, "fleet"),
        "P": (Movement.ARMY, Fraction(1, 2), 2, True, "plane"),
        "Q": (Movement.FLEET, Fraction(1, 2), 2, False, "carrier"),
    }


def test_centres_by_continent_and_power(world):
    centres = [world.provinces[id] for id in world.centres]
    assert Counter(p.region for p in centres) == {"Europe": 39, "Asia": 38, "Americas": 10, "Africa": 9}
    assert Counter(p.owner for p in centres) == {
        "BRITAIN": 13, "FRANCE": 11, "GERMANY": 6, "ITALY": 6, "USSR": 9, "JAPAN": 8, "CHINA": 7, "USA": 6,
        None: 30,
    }  # fmt: skip


def test_every_owned_centre_has_its_owners_unit(world):
    units = world.setup.units
    owned = [(id, owner) for id in world.centres if (owner := world.provinces[id].owner)]
    assert sorted((province_of(unit.at), unit.power) for unit in units) == owned
    assert all(unit.at in world.links(world.kinds[unit.kind].moves) for unit in units)
    assert {unit.kind for unit in units if unit.power == "CHINA"} == set("AFPQ")


def test_the_five_canals_have_one_coast_each(world):
    canals = {id: province for id, province in world.provinces.items() if province.canal}
    assert set(canals) == {"DEN", "GIB", "TUR", "SUE", "PAN"}
    assert not any(province.coasts or world.convoys_in(id) for id, province in canals.items())


@pytest.mark.parametrize(
    "passage", ["NTH DEN BAL", "EAO GIB TYS", "BLA TUR EME", "EME SUE RED", "CAR PAN EPO"]
)
def test_fleets_pass_between_seas_by_canal(world, passage):
    first, canal, second = passage.split()
    assert {first, second} <= world.fleet_links[canal]
    assert second not in world.borders[first]


def test_any_unit_crosses_the_eight_arrows_and_none_retreats(world):
    pairs = {tuple(sorted(arrow.split())) for arrow in ARROWS}
    assert world.arrows == pairs
    closed = {(movement, province_of(a), province_of(b)) for movement, a, b in world.no_retreat}
    assert closed == {(movement, *way) for movement in Movement for a, b in pairs for way in ((a, b), (b, a))}


def test_the_world_wraps(world_map, world):
    assert world_map.wraps
    assert {"KAM", "ALA"} <= world.borders["BES"]
    assert {"TRU", "HAW"} <= world.borders["PAO"]


def test_the_stated_borders(world):
    assert "OSL" in world.army_links["DEN"] & world.fleet_links["DEN"]
    assert world.borders["GIB"] == {"BOB", "EAO", "GOL", "TYS", "IBE", "CAS"}
    assert {"GOR", "POL"} <= world.army_links["MOS"]
    assert "POL" not in world.borders["GOR"]
    assert "ENG" in world.fleet_links["LON"]
    assert world.provinces["LIV"].terrain is Terrain.COAST
    assert "ENG" in step(world.borders, world.borders["LIV"]) - world.borders["LIV"]
    assert world.borders["SIC"] == {"TYS", "ION", "TAR"}


def test_only_the_caspian_has_no_way_out(world):
    seas = {id for id, province in world.provinces.items() if province.terrain is Terrain.SEA}
    assert seas - spread(world.fleet_links, "NTH") == {"CSP"}


def test_every_province_can_be_reached(world):
    afloat = set(map(province_of, spread(world.fleet_links, "NTH")))
    ashore = set().union(*(spread(world.army_links, id) for id in afloat & set(world.army_links)))
    assert set(world.provinces) - afloat - ashore == {"CSP"}


@pytest.mark.parametrize("region", CONTESTED)
def test_the_named_powers_meet_in_each_region_in_the_first_year(world, region):
    row = re.search(rf"^\| {region} \|.*\| (.*) \|$", NOTES.read_text(encoding="utf-8"), re.MULTILINE)
    counted = set(row[1].upper().split())
    assert counted <= set(world.provinces)
    assert counted.intersection(*(first_year_reach(world, power) for power in CONTESTED[region].split()))
