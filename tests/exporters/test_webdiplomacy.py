import html
import io
import re
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageDraw

from marchland.board import BuildSites, Calendar, Power, Setup, Unit, Variant
from marchland.board.diff import differences
from marchland.errors import MarchlandError
from marchland.exporters.export_map import FORMATS, save
from marchland.exporters.webdiplomacy import pictures
from marchland.exporters.webdiplomacy.text import folder_name
from marchland.formats.importing import import_map
from marchland.mapmodel.derive import derive
from marchland.mapmodel.model import Arrow
from tests.exporters.boards import changed, essence, isthmus
from tests.maps_by_hand import at, sketch

ODD = 'O\'Neil\\ "<b>" ?> $x {$y} 100% @NAME@ &amp;'


def files_of(map):
    exported = FORMATS["webdiplomacy"].make(map)
    return exported.folder("Mine").files, "\n".join(exported.notes)


def rows_of(files):
    found = re.findall(r"array\('([^']*)', '(\w+)', '(Yes|No)', ([\d, ]+)\)", files["install.php"].decode())
    return {name: (kind, supply, *map(int, numbers.split(","))) for name, kind, supply, numbers in found}


def with_every_rule():
    map = isthmus(builds=BuildSites.OWNED, variant=Variant(neutral_rebuild=True, winter_start=True))
    units = *map.setup.units[1:], Unit("NEUTRAL", "A", "ISL")
    slide = Arrow("WES", "ISL", (at(0.5, 1.5), at(6.5, 1.5)), fleets=False, one_way=True)
    map = replace(map, arrows=(*map.arrows, slide), setup=replace(map.setup, units=units))
    return changed(map, CAN={"convoys": True})


def with_odd_names():
    map = isthmus(title=ODD, author=ODD, notes=ODD)
    powers = tuple(replace(power, name=ODD) for power in map.setup.powers)
    return changed(
        replace(map, setup=replace(map.setup, powers=powers)),
        MID={"name": ODD},
        WES={"name": "Ivory (West Coast)"},
        EAS={"name": "Twin"},
        HIL={"name": "twin"},
        ISL={"name": "Łódź 北 🗺"},
        INL={"name": "'" * 60},
    )


@pytest.fixture(scope="module")
def plain():
    return files_of(isthmus())[0]


def test_the_board_is_in_the_sites_usual_form(plain):
    rows = rows_of(plain)
    assert [rows[name][:3] for name in ("Midland", "Midland (North Coast)", "Inlland", "Norland")] == [
        ("Coast", "Yes", 1),
        ("Coast", "No", 1),
        ("Land", "No", 0),
        ("Sea", "No", 0),
    ]
    assert "Alpland" not in rows
    assert b"array('Canland', 'Easland (North Coast)', 'Yes', 'No')" in plain["install.php"]
    assert (
        b"'Ruby' => array('Wesland' => 'Army', 'Midland (North Coast)' => 'Fleet')"
        in plain["classes/adjudicatorPreGame.php"]
    )
    assert b"supplyCenterTarget = 5;" in plain["variant.php"]


@pytest.mark.parametrize(("name", "column"), [("map", 3), ("smallmap", 5)])
def test_each_land_has_its_own_palette_entry_where_its_unit_stands(plain, name, column):
    image, names = (Image.open(io.BytesIO(plain[f"resources/{name}{kind}.png"])) for kind in ("", "Names"))
    lands = [
        row[column : column + 2]
        for name, row in rows_of(plain).items()
        if row[0] != "Sea" and "(" not in name
    ]
    entries = [image.getpixel(point) for point in lands]
    assert (image.mode, names.size, len(set(entries))) == ("P", image.size, 7)
    cell = image.width * image.height / 28
    assert [round((np.asarray(image) == entry).sum() / cell) for entry in entries] == [1, 5, 2, 1, 1, 1, 2]
    assert {names.convert("RGB").getpixel(point) for point in lands} == {(255, 255, 255)}


def test_with_more_lands_than_palette_entries_each_is_filled_from_its_points(monkeypatch):
    monkeypatch.setattr(pictures, "_SPARE", 246)
    files, _ = files_of(isthmus())
    image = Image.open(io.BytesIO(files["resources/smallmap.png"]))
    parts = files["classes/drawMap.php"].decode().partition("$smallLandParts")[2]
    eas = re.search(r"\t2 => (.*)", parts)[1]
    for x, y in re.findall(r"(\d+), (\d+)", eas):
        ImageDraw.floodfill(image, (int(x), int(y)), 255)
    assert round((np.asarray(image) == 255).mean() * 28) == 5


def test_users_text_stays_text():
    files, notes = files_of(with_odd_names())
    rows = rows_of(files)
    assert {ODD, f"{ODD} (South Coast)", "Ivory, West Coast", "Twin", "twin (HIL)"} <= set(
        map(html.unescape, rows)
    )
    assert not [
        name for name in rows if re.search('["\\\\<>%\U00010000-\U0010ffff]', name) or len(name) > 120
    ]
    texts = b"".join(data for name, data in files.items() if name.endswith((".php", ".html", ".css")))
    assert not re.search(rb"<b>|\?>|O'Neil|Mine &amp", texts)
    assert "twin to twin (HIL)" in notes and "cannot spell: Łódź" in notes


def test_rules_bring_their_classes_and_take_them_away_again(tmp_path):
    save(FORMATS["webdiplomacy"].make(with_every_rule()), folder := tmp_path / "Mine")
    named = re.findall(r"variantClasses\['(\w+)'\] = 'Mine'", (folder / "variant.php").read_text())
    assert len(named) == 9
    assert all(
        f"class MineVariant_{kind} " in (folder / "classes" / f"{kind}.php").read_text() for kind in named
    )
    assert "A fleet may also convoy in: Canland." in (folder / "rules.html").read_text()
    (folder / "classes" / "processGame.php").write_text("mine")
    save(FORMATS["webdiplomacy"].make(isthmus()), folder)
    left = sorted(path.stem for path in (folder / "classes").iterdir())
    assert left == ["adjudicatorPreGame", "drawMap", "processGame"]


def test_other_rules_are_named_and_not_promised_to_players():
    files, notes = files_of(changed(isthmus(variant=Variant(fog=True)), MID={"convoys": True}))
    assert "Rules left out: fog." in notes and "not in: MID" in notes
    assert not re.search(rb"(?i)fog|convoy", files["rules.html"])


@pytest.mark.parametrize(
    ("given", "name"),
    [
        ("My_Map", "My_Map"),
        ("my map-é", "MyMapE"),
        ("1900", "Map1900"),
        ("MyVariant", "Myvariant"),
        ("北", "Map"),
    ],
)
def test_the_name_is_one_that_the_site_can_load(given, name):
    assert folder_name(given) == name


def test_a_map_with_no_centre_is_refused():
    with pytest.raises(MarchlandError, match="needs a supply centre"):
        files_of(sketch("A B", setup=Setup(powers=(Power("RED", "Red"),))))


def exported(map, folder):
    save(FORMATS["webdiplomacy"].make(map), folder / "Mine")
    return folder / "Mine"


def edit(file, old, new):
    text = file.read_text()
    assert old in text
    file.write_text(text.replace(old, new))


@pytest.mark.parametrize(
    "map",
    [
        with_every_rule(),
        changed(isthmus(notes="One\nTwo <b>", author=ODD, title=ODD), MID={"name": ODD, "aliases": ("Hub",)}),
        isthmus(units=(), victory=None),
        isthmus(variant=Variant(calendar=Calendar(-6, 5, ("Wet", "Dry")))),
        isthmus(variant=Variant(calendar=Calendar(-1))),
    ],
    ids=["rules", "text", "no units", "across the eras", "1 BC"],
)
def test_it_comes_back_with_no_difference(tmp_path, map):
    imported = import_map(exported(map, tmp_path))
    assert (differences(derive(map), derive(imported.map)), imported.notes) == ([], ())
    assert imported.map.arcs == map.arcs


def test_names_that_had_to_change_keep_their_ids(tmp_path):
    back = derive(import_map(exported(with_odd_names(), tmp_path)).map)
    assert (essence(back), back.provinces["HIL"].name) == (essence(derive(with_odd_names())), "twin (HIL)")


def test_the_php_decides_the_board(tmp_path):
    folder = exported(isthmus(variant=Variant(fog=True)), tmp_path)
    edit(folder / "install.php", "'Inlland', 'Land', 'No'", "'Inlland', 'Land', 'Yes'")
    edit(folder / "install.php", "array('Easland', 'Islland'", "array('Inlland', 'Islland'")
    edit(folder / "variant.php", "Target = 5", "Target = 4")
    back = derive(import_map(folder).map)
    assert (back.army_links["ISL"], "INL" in back.centres, back.victory) == ({"INL"}, True, 4)
    assert back.setup.variant == Variant()


@pytest.mark.parametrize("change", ["deleted", "renamed", "repainted"])
def test_the_picture_is_traced_when_the_saved_borders_are_gone_or_stale(tmp_path, change):
    folder = exported(with_every_rule(), tmp_path)
    if change == "deleted":
        (folder / "marchland.svg").unlink()
    elif change == "renamed":
        edit(folder / "install.php", "Inlland", "Inland")
    else:
        Image.open(picture := folder / "resources" / "map.png").copy().save(picture)
    map = import_map(folder).map
    back, board = essence(derive(map)), essence(derive(with_every_rule()))
    del board["terrain"]["ALP"]
    assert (back, map.arcs == isthmus().arcs) == (board, False)


def test_neutral_land_is_unlike_a_grey_powers():
    map = with_every_rule()
    powers = map.setup.powers[0], replace(map.setup.powers[1], colour="#8c8c8c")
    files, _ = files_of(replace(map, setup=replace(map.setup, powers=powers)))
    fills = re.findall(r"[23] => array\((\d+), (\d+), (\d+)\)", files["classes/drawMap.php"].decode())
    assert np.linalg.norm(np.subtract(*np.array(fills, dtype=int))) > 25
