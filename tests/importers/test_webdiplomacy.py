"""Importing webDiplomacy's variants: the board, the picture, and files that are odd or broken."""

import re
import shutil
from itertools import combinations

import pytest
from PIL import Image, ImageDraw

from marchland.board import Movement, Terrain
from marchland.errors import MarchlandError
from marchland.formats import native
from marchland.formats.importing import ImportOptions, import_map
from marchland.mapmodel.check import check
from marchland.mapmodel.derive import derive
from marchland.mapmodel.shapes import ground_at
from tests.importers.webdiplomacy_folders import ARMY_LINKS, woods

MORE, AFTERWARDS = "// More borders.", "// Afterwards."


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    return import_map(woods(tmp_path_factory.mktemp("plain")))


def links(map, movement=Movement.ARMY):
    return {f"{start}-{end}" for start, ends in derive(map).links(movement).items() for end in ends}


def both_ways(text):
    return {"-".join(ends) for link in text.split() for ends in (link.split("-"), link.split("-")[::-1])}


def test_the_board_is_the_variants(plain):
    board = derive(plain.map)
    assert links(plain.map) == both_ways(ARMY_LINKS)
    assert len(links(plain.map, Movement.FLEET)) == 24
    assert {"BIR/NC-ALD", "BIR/SC-ELM"} <= links(plain.map, Movement.FLEET)
    assert {id: board.provinces[id].home for id in board.centres} == {
        "ALD": "WESTMARK",
        "DAL": "WESTMARK",
        "BIR": None,
        "CED": "EASTMARK",
        "ELM": "EASTMARK",
    }
    assert (board.provinces["FEN"].terrain, board.provinces["NTH"].name) == (Terrain.LAND, "North Sea")
    assert sorted(f"{unit.kind} {unit.at}" for unit in board.setup.units) == [
        "A CED",
        "A DAL",
        "F ALD",
        "F ELM",
    ]


def test_title_credits_year_victory_and_colours_are_kept(plain):
    setup = plain.map.setup
    assert (setup.title, setup.author, setup.first_year, setup.victory) == (
        "The Woods",
        "Ann Author",
        1420,
        4,
    )
    assert setup.notes == "Two clans quarrel over timber.\nAdapted for webDiplomacy by Ada Adapter."
    west, east = (bytes.fromhex(power.colour[1:]) for power in setup.powers)
    assert (max(west), max(east)) == (west[0], east[2])


def test_a_picture_that_explains_the_board_needs_no_arrow_barrier_or_note(plain):
    map = plain.map
    assert (map.arrows, map.barriers, map.canals, map.straits, plain.notes) == ((), (), (), (), ())
    assert ground_at(map, (190 * map.grid, 10 * map.grid)).province == "NTH"
    assert ground_at(map, (210 * map.grid, 10 * map.grid)).province != "NTH"


def test_what_the_picture_does_not_explain_is_an_arrow_or_a_barrier(tmp_path):
    changes = {MORE: "array('Dale', 'Cedar', 'No', 'Yes'),", "array('Alder', 'Dale', 'No', 'Yes'),": ""}
    map = import_map(woods(tmp_path, changes)).map
    assert [(arrow.start, arrow.end) for arrow in map.drawn_arrows] == [("CED", "DAL")]
    assert [(barrier.first, barrier.second) for barrier in map.barriers] == [("ALD", "DAL")]
    assert links(map) == both_ways(ARMY_LINKS.replace("ALD-DAL", "CED-DAL"))


def test_a_border_that_sql_deletes_goes_one_way(tmp_path):
    where = "mapID='.$this->mapID.' AND fromTerrID=1 AND toTerrID=4"
    sql = f"$DB->sql_put('DELETE FROM wD_Borders WHERE {where}');"
    assert links(import_map(woods(tmp_path, {AFTERWARDS: sql})).map) == both_ways(ARMY_LINKS) - {"ALD-DAL"}


def test_seas_with_no_line_between_them_are_parted_by_their_shores(tmp_path):
    folder = woods(tmp_path)
    picture = Image.open(folder / "resources/map.png")
    ImageDraw.Draw(picture).rectangle((190, 1, 210, 59), fill=1)
    picture.save(folder / "resources/map.png")
    map = import_map(folder).map
    assert (map.arrows, map.barriers) == ((), ())


def test_a_province_that_the_picture_lacks_gets_a_shape_and_a_note(tmp_path):
    row = "array('Fen', 'Land'"
    changes = {
        row: f"array('Keep', 'Land', 'Yes', 0, 0, 0, 0, 0), {row}",
        MORE: "array('Keep', 'Fen', 'No', 'Yes')",
    }
    imported = import_map(woods(tmp_path, changes))
    assert "KEE-FEN" in links(imported.map)
    assert "no shape for Keep" in imported.notes[0].message


def test_a_territory_that_no_link_leads_to_is_left_out(plain, tmp_path):
    row = "array('Fen', 'Land'"
    imported = import_map(woods(tmp_path, {row: f"array('Legend', 'Land', 'No', 1, 5, 5, 2, 2), {row}"}))
    assert imported.map.provinces == plain.map.provinces
    assert "No link leads to Legend" in imported.notes[0].message


def test_the_small_pictures_points_serve_where_the_large_ones_are_stale(plain, tmp_path):
    folder = woods(tmp_path)
    Image.open(folder / "resources/map.png").resize((200, 150)).save(folder / "resources/smallmap.png")
    text = (folder / "install.php").read_text()
    (folder / "install.php").write_text(re.sub(r"\d+, \d+(, \d+, \d+\))", r"9, 9\1", text))
    assert import_map(folder).map == plain.map


def test_a_board_of_links_that_no_picture_could_show_hides_its_arrows(plain, tmp_path):
    names = [province.name for province in plain.map.provinces.values() if province.terrain is Terrain.LAND]
    rows = "".join(f"array('{a}', '{b}', 'No', 'Yes')," for a, b in combinations(names, 2))
    far = "array('South Sea', 'North Sea', 'Yes', 'No'), array('South Sea', 'Cold Sea', 'Yes', 'No')"
    map = import_map(woods(tmp_path, {MORE: rows + far})).map
    assert (len(links(map)), len(map.arrows), map.drawn_arrows) == (30, 9, ())


def test_fleets_sail_a_board_with_no_sea(tmp_path):
    path = woods(tmp_path, {MORE: "array('Alder', 'Elm', 'Yes', 'No'),"}) / "install.php"
    text = re.sub(r".*( Sea'| Coast\)').*", "", path.read_text())
    path.write_text(re.sub(r"('(?:Birch|Cedar|Dale)'), 'Coast'", r"\1, 'Land'", text))
    map = import_map(path).map
    assert (links(map), links(map, Movement.FLEET)) == (both_ways(ARMY_LINKS), both_ways("ALD-ELM"))


def test_a_border_too_short_to_see_is_lengthened(tmp_path):
    folder = woods(tmp_path, {MORE: "array('Alder', 'Fen', 'No', 'Yes'),"})
    picture = Image.open(folder / "resources/map.png")
    ImageDraw.Draw(picture).polygon([(271, 125), (271, 175), (128, 101), (128, 100)], fill=7)
    picture.save(folder / "resources/map.png")
    map = import_map(folder).map
    assert "ALD-FEN" in links(map)
    assert not any({arrow.start, arrow.end} == {"ALD", "FEN"} for arrow in map.arrows)
    assert "short-border" not in {problem.code for problem in check(map)}


def test_a_zip_or_a_php_file_gives_the_same_map_however_it_was_saved(plain, tmp_path):
    folder = woods(tmp_path / "variants")
    for path in folder.rglob("*.php"):
        path.write_bytes(path.read_text().replace("\n", "\r\n").encode("utf-8-sig"))
    (folder / "resources/map.png").rename(folder / "resources/Map.PNG")
    folder = folder.rename(folder.with_name("woods-master"))
    archive = shutil.make_archive(str(tmp_path / "woods"), "zip", folder.parent)
    for source in (archive, folder / "install.php"):
        assert import_map(source).map == plain.map


def test_owners_may_be_given_by_name(plain, tmp_path):
    folder = woods(tmp_path, {"$countryID, $x, $y, $sx, $sy) = $row;": "$x, $y, $sx, $sy, $country) = $row;"})
    names = {"0": "Neutral", "1": "Westmark", "2": "Eastmark"}
    text = (folder / "install.php").read_text()
    text = re.sub(r"(\d), (\d+, \d+, \d+, \d+)\)", lambda found: f"{found[2]}, '{names[found[1]]}')", text)
    owner = "if ($country == 'Neutral') $countryID = 0; else $countryID = $this->countryID($country);\n"
    (folder / "install.php").write_text(text.replace("new Install", owner + "new Install"))
    assert import_map(folder).map == plain.map


def test_names_lose_their_escapes_and_stay_text(tmp_path):
    map = import_map(woods(tmp_path, {"'Fen'": r"'L\\\'&Eacute;tang &lt;b&gt;'"})).map
    saved = native.loads(native.file_bytes(map, tmp_path / "map.svg"), "map.svg")
    assert "L'Étang <b>" in {province.name for province in saved.provinces.values()}


def test_a_variant_may_build_on_the_one_beside_it(plain, tmp_path):
    base = woods(tmp_path / "variants")
    (child := base.with_name("Winter")).mkdir()
    (child / "install.php").write_text("<?php require_once('variants/Woods/install.php');")
    (child / "variant.php").write_text(
        "<?php class WinterVariant extends WoodsVariant { public $fullName='Snow'; }"
    )
    map = import_map(child).map
    assert (map.setup.title, map.arcs, map.setup.units) == ("Snow", plain.map.arcs, plain.map.setup.units)
    archive = shutil.make_archive(str(tmp_path / "both"), "zip", base.parent)
    assert import_map(archive, ImportOptions(variant="woods")).variants == ("Winter", "Woods")
    shutil.rmtree(base)
    with pytest.raises(
        MarchlandError, match=r"variant\.php, line 1: .*put that variant's folder, Woods, beside"
    ):
        import_map(child)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("'Elm', 'Fen', 'No'", "'Elm', 'Fenn', 'No'", r"install\.php, line 32: a border names 'Fenn'"),
        ("'Fen', 'Land'", "'Fen', 'Bog'", r"install\.php, line 13: the type of 'Fen' must be"),
        ("'Fen', 'Land'", "'Elm', 'Land'", r"install\.php, line 13: the territory 'Elm' is given twice"),
        ("'Fen', 'Land'", "'Fen' 'Land'", r"install\.php, line 13: the PHP is broken"),
        (
            "'Fen', 'Land'",
            "fen_name(), 'Land'",
            r"install\.php, line 13: `fen_name\(\)` cannot be read as data",
        ),
        ("'Land', 'No', 2, 330, 150, 165, 75", "'Land'", r"install\.php, line 13: a territory needs"),
        (AFTERWARDS, "include 'variants/Woods/../../other.php';", r"install\.php, line 52: it needs"),
        (AFTERWARDS, "$DB->sql_put('TRUNCATE wD_Borders');", r"install\.php, line 52: .* cannot be read"),
        (
            "'Dale' => 'Army'",
            "'Dail' => 'Army'",
            r"adjudicatorPreGame\.php, line 4: 'Dail' is not a territory",
        ),
        ("Target = 4", "Target = rand()", r"variant\.php, line 20: `rand\(\)` cannot be read as data"),
    ],
)
def test_a_fault_is_told_with_its_file_and_line(tmp_path, old, new, message):
    with pytest.raises(MarchlandError, match=message):
        import_map(woods(tmp_path, {old: new}))


@pytest.mark.parametrize("name", ["install.php", "variant.php", "classes/drawMap.php", "resources/map.png"])
def test_a_missing_file_is_named(tmp_path, name):
    (woods(tmp_path) / name).unlink()
    with pytest.raises(MarchlandError, match=f"{name}.* missing"):
        import_map(tmp_path / "Woods")


def test_php_that_is_opened_as_a_map_is_called_php(tmp_path):
    with pytest.raises(MarchlandError, match="seems to be PHP"):
        native.loads((woods(tmp_path) / "install.php").read_bytes(), "install.php")


def test_php_is_never_run(plain, tmp_path):
    folder = woods(tmp_path, {AFTERWARDS: f"file_put_contents('{tmp_path}/ran', 'yes');"})
    assert import_map(folder).map == plain.map
    assert not (tmp_path / "ran").exists()


def test_endless_work_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("marchland.limits.PHP_STEPS", 5000)
    folder = woods(tmp_path, {AFTERWARDS: "foreach ($bordersRawData as $row) " * 6 + "$x = 1;"})
    with pytest.raises(
        MarchlandError, match=r"install\.php, line 52: reading it takes more than 5,000 steps"
    ):
        import_map(folder)


_BEFORE_BORDERS, _IN_LOOP = "foreach ($bordersRawData", "$armies) = $row;"


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({_IN_LOOP: f"{_IN_LOOP} if ($from == 'Alder') continue;"}, "`continue;` cannot be read"),
        ({_IN_LOOP: f"{_IN_LOOP} switch ($to) {{ case 'Fen': $armies = 'No'; }}"}, "`switch"),
        ({_BEFORE_BORDERS: "$all = $bordersRawData; array_pop($all); foreach ($all"}, "`array_pop"),
        ({"// More borders.": "array('Fen', 'Alder'),"}, "line 45: a border needs 'Yes' or 'No'"),
    ],
)
def test_code_that_would_change_the_borders_is_not_passed_over(tmp_path, changes, cause):
    with pytest.raises(MarchlandError, match=cause):
        import_map(woods(tmp_path, changes))


def test_an_unpacked_folder_that_unsets_a_border(tmp_path):
    edit = "unset($bordersRawData[0]); $bordersRawData[] = ['Alder', 'Elm', 'No', 'Yes'];"
    woods(tmp_path / "Woods-main", {_BEFORE_BORDERS: edit + _BEFORE_BORDERS, "addBorder": "addborder"})
    board = derive(import_map(tmp_path).map)
    assert set(board.army_links["ALD"]) == {"DAL", "ELM"}
    assert "BIR/SC" in board.fleet_links["ELM"]
