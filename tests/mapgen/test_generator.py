from collections import Counter
from dataclasses import replace
from functools import cache
from itertools import combinations

import numpy as np
import pytest
import shapely
from rapidfuzz.distance import Levenshtein

from marchland.board import Terrain, province_of
from marchland.errors import MarchlandError
from marchland.formats import native
from marchland.mapgen.earth import earth_geography, named_frame
from marchland.mapgen.generator import generate_map
from marchland.mapgen.inputs import GeneratorOptions, Geography, Region
from marchland.mapgen.names import NameGenerator, land_names
from marchland.mapgen.powers import with_powers
from marchland.mapgen.projection import Projector, fit_page
from marchland.mapgen.random_land import random_geography
from marchland.mapgen.titles import subject_of
from marchland.mapmodel import edits
from marchland.mapmodel.check import check
from marchland.mapmodel.derive import derive
from marchland.mapmodel.model import SCENERY, Projection
from marchland.mapmodel.shapes import ground_at

FRAMES = {
    "Japan": (128, 30, 147, 46),
    "Caribbean": (-92, 7, -58, 28),
    "Africa": (-20, -36, 53, 38),
    "across 180": (165, 58, -160, 72),
    "landlocked": (6, 46, 11, 48),
    "all sea": (-140, -55, -110, -40),
}
PLACES = [*FRAMES, 1, 2]


@cache
def made(place):
    geography = earth_geography(FRAMES[place]) if place in FRAMES else random_geography(place)
    return generate_map(geography, GeneratorOptions(40, 5))


def province_at(map, longitude, latitude):
    longitude += 360 * round((map.georeference.centre[0] - longitude) / 360)
    place = Projector(map.georeference).to_page(np.array([[longitude, latitude]]))[0] * map.grid
    return map.provinces[ground_at(map, tuple(place)).province]


@pytest.mark.parametrize("place", PLACES)
def test_a_made_map_is_whole_and_has_no_problem(place):
    map = made(place).map
    assert native.loads(native.dumps(map), "saved") == map
    assert [problem.message for problem in check(map)] == []
    land = sum(province.terrain is Terrain.LAND for province in map.provinces.values())
    assert land == 0 if place == "all sea" else 35 <= land <= 45


@pytest.mark.parametrize("place", PLACES)
def test_powers_start_level_and_near_a_neutral_centre(place):
    board = derive(made(place).map)
    homes = {
        power: {id for id in board.centres if board.provinces[id].home == power} for power in board.powers
    }
    neutrals = {id for id in board.centres if not board.provinces[id].owner}
    assert [len(own) for own in homes.values()] == [3] * 5
    assert Counter(unit.power for unit in board.setup.units) == dict.fromkeys(homes, 3)
    assert all(province_of(unit.at) in homes[unit.power] for unit in board.setup.units)
    for own in homes.values():
        assert neutrals & {
            far for id in own for near in board.borders[id] for far in (near, *board.borders[near])
        }


@pytest.mark.parametrize("place", ["Japan", "all sea", 1])
def test_a_game_starts_at_once(place, marchland, tmp_path):
    native.write(map := made(place).map, tmp_path / "map.svg")
    unit, board, game = map.setup.units[0], derive(map), tmp_path / "game.json"
    empty = board.links(board.kinds[unit.kind].moves)[unit.at] - {unit.at for unit in map.setup.units}
    (tmp_path / "orders").write_text(f"{unit.power}:\n{unit} - {min(empty)}\n")
    assert marchland("new", tmp_path / "map.svg", "-o", game).status == 0
    assert marchland("orders", game, tmp_path / "orders").status == 0
    assert marchland("resolve", game).status == 0
    assert f"{unit.kind} {min(empty)}" in marchland("show", game, "--json").out


@pytest.mark.parametrize(
    ("place", "at", "name"),
    [
        ("Japan", (139.7, 35.7), "Tokyo"),
        ("Caribbean", (-77.3, 18.15), "Jamaica"),
        ("Caribbean", (-90, 25), "Mexico"),
        ("Africa", (47, -19), "Madagascar"),
        ("Africa", (38.5, 20), "Red Sea"),
    ],
)
def test_provinces_have_their_real_names(place, at, name):
    assert name in province_at(made(place).map, *at).name


def test_the_many_parts_of_one_region_get_no_numbers():
    cells = [shapely.box(40 * x, 40 * y, 40 * x + 40, 40 * y + 40) for x in range(4) for y in range(4)]
    whole = shapely.union_all(cells)
    waters = (Region(shapely.box(160, 0, 200, 40), "Weddell Sea"),)
    geography = Geography("Ice", (200, 160), whole, (Region(whole, "Antarctica", "", "Antarctica"),), waters)
    names = land_names(cells, geography, np.ones((16, 1), dtype=np.int64), NameGenerator(1, geography.size))
    assert len(set(names)) == 16 and names[12] == "Weddell Land" and "North Antarctica" in names
    assert not any(letter.isdigit() for name in names for letter in name)


def test_land_is_not_torn_at_the_180th_meridian():
    map = made("across 180").map
    sides = [[province_at(map, x, y) for y in np.arange(66.8, 68.4, 0.2)] for x in (179.99, 180, 180.01)]
    assert {province.terrain for side in sides for province in side} == {Terrain.LAND}
    assert sum(west == east for west, east in zip(sides[0], sides[2], strict=True)) >= 6


def test_fleets_start_on_open_water():
    for place in ("Africa", 1, 2):
        board = derive(made(place).map)
        seas = {id for id, province in board.provinces.items() if province.terrain is Terrain.SEA}
        fleets = [unit.at for unit in board.setup.units if unit.kind == "F"]
        assert fleets
        assert all(any(board.borders[sea] & seas for sea in board.fleet_links[at] & seas) for at in fleets)


def test_centres_that_an_author_has_marked_are_kept_as_they_are():
    map = generate_map(earth_geography(FRAMES["landlocked"]), GeneratorOptions(24, 0)).map
    marked = sorted(map.provinces)[::2]
    board = derive(with_powers(edits.set_properties(map, marked, supply_centre=True)))
    assert (list(board.centres), len(board.powers)) == (marked, 3)


def test_a_seed_makes_the_same_map_again():
    assert generate_map(random_geography(1), GeneratorOptions(40, 5)).map == made(1).map != made(2).map


def test_the_page_keeps_its_place_on_the_earth_when_it_is_resized():
    map = made("landlocked").map
    larger = edits.resize_page(map, (map.size[0] + 4000, map.size[1] + 3000), (4000, 3000))
    assert province_at(larger, 8.5, 47.4) == province_at(map, 8.5, 47.4)
    assert b"georeference" not in native.dumps(made(1).map)


def test_a_damaged_georeference_is_refused():
    map = made("landlocked").map
    with pytest.raises(MarchlandError, match="georeference"):
        native.loads(native.dumps(replace(map, georeference=replace(map.georeference, scale=0))), "saved")


@pytest.mark.parametrize("projection", [None, *Projection])
@pytest.mark.parametrize(
    "frame", [(-11, 34, 42, 66), (170, -20, 200, 20), (-180, -84, 180, 84), (0, 70, 140, 84)]
)
def test_a_page_shows_all_of_its_frame(frame, projection):
    sheet, corners = fit_page(frame, projection), np.array([frame[:2], frame[2:]], float)
    corners[:, 0] += round((sheet.georeference.centre[0] - corners[:, 0].mean()) / 360) * 360
    places = sheet.to_page(corners)
    assert ((places > -1) & (places < np.add(sheet.size, 1))).all()
    assert sheet.to_degrees(places) == pytest.approx(corners, abs=1e-5)
    assert np.isfinite(sheet.window).all()
    assert sheet.wraps is (frame[2] - frame[0] == 360)


def test_what_cannot_be_had_is_said():
    map, notes = generate_map(earth_geography(FRAMES["landlocked"]), GeneratorOptions(8, 12))
    assert notes == (f"There is room for only {len(map.setup.powers)} of the 12 powers.",)
    with pytest.raises(MarchlandError, match="at least 2°"):
        earth_geography((0, 10, 1, 5))


def test_progress_may_cancel():
    def cancel(done, doing):
        raise MarchlandError(doing)

    with pytest.raises(MarchlandError, match="coasts"):
        generate_map(earth_geography(FRAMES["landlocked"]), GeneratorOptions(), cancel)


def names(map, terrain=Terrain.LAND):
    return {province.name for province in map.provinces.values() if province.terrain is terrain}


@pytest.mark.parametrize(
    ("frame", "title"),
    [
        ((-84, -56, -33, 13), "South America"),
        ((9, 53, 31, 66), "The Baltic Sea"),
        ((128, 30, 146, 46), "Japan"),
        ((13, 36, 30, 47), "The Balkans"),
        ((6, 36, 19, 47.5), "Italy"),
        ((110, -32, 130, -20), "Part of Australia"),
    ],
)
def test_a_map_is_titled_for_what_fills_its_frame(frame, title):
    assert subject_of(frame).title == title


def test_a_map_of_japan_is_played_in_japan_and_its_straits_can_be_crossed():
    map = made("Japan").map
    place = Projector(map.georeference).to_page(np.array([[130, 43.5]]))[0] * map.grid
    assert ground_at(map, tuple(place)) == SCENERY
    assert "Tokyo" in [power.name for power in map.setup.powers]
    hokkaido, honshu = (province_at(map, *at).id for at in ((140.4, 41.7), (140.5, 41)))
    assert hokkaido in derive(map).army_links[honshu]


def test_south_america_has_the_powers_and_places_that_people_know():
    map = generate_map(earth_geography(named_frame("south america")), GeneratorOptions()).map
    assert {"Brazil", "Argentina", "Peru", "Chile"} <= {power.name for power in map.setup.powers}
    assert {"Rio de Janeiro", "Lima", "Buenos Aires", "Uruguay"} <= names(map)
    assert province_at(map, -76.9, -12).home == "PERU"
    board, seas = derive(map), {p.name: id for id, p in map.provinces.items() if p.terrain is Terrain.SEA}
    assert not [name for name in seas if "Pacific" in name and "West" in name]
    for land in map.provinces.values():
        assert land.id in board.borders[seas[name]] if (name := f"{land.name} Coast") in seas else True
    amazon = Projector(map.georeference).to_page(np.array([[-55.5, -2]]))[0] * map.grid
    rivers = [shapely.LineString(each.path) for each in map.decorations if each.kind == "river"]
    assert shapely.distance(rivers, shapely.Point(amazon)).min() < map.look.unit_size / 2
    assert "mountains" in {each.kind for each in map.decorations} and "Natural Earth" in map.setup.notes


def test_the_command_takes_countries_and_powers(marchland, tmp_path):
    asked = ["--frame", -10, 35.5, 4, 44, "--provinces", 24, "--no-landscape", "-o", tmp_path / "map.svg"]
    powers = ["--power", "portugal", "--power", "Barcelona", "--power", "Moors"]
    result = marchland("generate", *asked, "--country", "spain", "--country", "Portugal", *powers)
    assert result.status == 0 and "Moors is no country" in result.err
    map = native.read(tmp_path / "map.svg")
    assert [province_at(map, *at).home for at in ((-9, 38.9), (2, 41.5))] == ["PORTUGAL", "BARCELONA"]
    assert len(map.setup.powers) == 3 and not map.decorations and not check(map)


@pytest.mark.parametrize(
    ("asked", "said"),
    [
        (["--region", "Narnia"], "no such region"),
        (["--region", "Japan", "--country", "Peru"], "Peru is no country on this map"),
        (["--country", "Peru"], "need --region"),
        (["--frame", "nan", 0, 5, 5], "at least 2°"),
        (["--power", "Red", "--power", "RED"], "name of its own"),
        (["--power", "A", "--power", "B", "--power", "C", "--powers", 2], "at most 2"),
    ],
)
def test_the_command_refuses_what_it_cannot_make(marchland, tmp_path, asked, said):
    result = marchland("generate", *asked, "-o", tmp_path / "map.svg")
    assert result.status == 2 and said in result.err and not (tmp_path / "map.svg").exists()


@pytest.mark.parametrize("seed", range(3))
def test_invented_names_are_easy_to_tell_apart(seed):
    namer = NameGenerator(seed, (100, 100))
    words = [namer.word(shapely.Point(n % 8 * 13, n // 8 * 13)) for n in range(64)]
    assert min(Levenshtein.distance(*pair) for pair in combinations(words, 2)) >= 3
    assert max(Counter(word[-3:] for word in words).values()) <= 3
