"""Drawings as hobbyists make them: channels, hidden slivers, outlined names, and files called `map`."""

import math
from dataclasses import replace

import pytest
from PySide6.QtGui import QFont, QFontDatabase, QPainterPath

from marchland.board import Terrain
from marchland.bundled import resource
from marchland.formats import native
from marchland.formats.importing import ImportOptions, import_map
from marchland.importers import ocr
from marchland.importers.coast_names import names_for
from marchland.mapmodel.derive import derive
from tests.importers.drawings import LAND, LANDS, SEA, SEAS, box, boxes, pairs, plain, svg, text


def imported(folder, body, name="woods.svg", **options):
    folder.mkdir(exist_ok=True)
    (folder / name).write_text(svg(body), encoding="utf-8")
    return import_map(folder / name, ImportOptions(**options))


def polygon(id, points, fill=LAND):
    return f'<polygon id="{id}" points="{points}" fill="{fill}" stroke="black" stroke-width="2"/>'


def test_a_sliver_of_sea_under_its_own_outline_does_not_part_two_lands(tmp_path):
    lands = polygon("ash", "0,0 150,0 149.5,100 0,100") + polygon("elm", "150,0 300,0 300,100 150.5,100")
    sea = polygon("bay", "0,100 149.5,100 150,0 150.5,100 300,100 300,200 0,200", SEA)
    assert "ASH-ELM" in pairs(derive(imported(tmp_path, lands + sea).map).army_links)


def test_an_unnamed_channel_and_its_far_bank_belong_to_the_named_bank(tmp_path):
    seas = box("", 0, 0, 135, 200, SEA) + box("", 165, 0, 135, 200, SEA) + box("", 135, 90, 30, 6, SEA)
    lands = box("", 135, 0, 30, 80) + box("", 135, 80, 30, 10) + box("", 135, 96, 30, 104)
    names = (
        text("West Sea", 60, 99)
        + text("East Sea", 240, 99)
        + text("Jutland", 150, 40)
        + text("Kiel", 150, 150)
    )
    board = derive(imported(tmp_path, seas + lands + names).map)
    assert pairs(board.army_links) == {"JUT-KIE"}
    assert len(board.provinces) == 4
    assert not board.provinces["KIE"].coasts


def test_a_land_whose_abbreviation_is_sea_stays_land(tmp_path):
    board = derive(imported(tmp_path, plain().replace('"elm"', '"sea"')).map)
    assert {id for id, province in board.provinces.items() if province.terrain is Terrain.SEA} == {
        "WES",
        "EAS",
    }


@pytest.mark.parametrize(
    ("degrees", "names"),
    [((-48, -173), ("EC", "WC")), ((-110, 144), ("NC", "SC")), ((-7, 84), ("EC", "SC"))],
    ids=["Northumbria", "St Petersburg", "Bulgaria"],
)
def test_two_coasts_are_named_as_players_name_them(degrees, names):
    assert names_for(*map(math.radians, degrees)) == names


def test_the_coasts_of_a_slanting_isthmus_get_opposite_names(tmp_path):
    seas = polygon("wes", "0,0 100,0 100,200 0,200", SEA) + polygon("eas", "130,0 300,0 300,100 250,100", SEA)
    lands = polygon("nor", "100,0 130,0 250,100 200,200 100,200") + polygon(
        "ash", "250,100 300,100 300,200 200,200"
    )
    board = derive(imported(tmp_path, seas + lands).map)
    assert {"EAS-NOR/EC", "NOR/WC-WES"} <= pairs(board.fleet_links)


@pytest.mark.parametrize(
    ("name", "own", "title"),
    [("map.svg", "", "Hundred"), ("Untitled-1.svg", "Artboard 1", "Hundred"), ("map.svg", "Gaul", "Gaul")],
)
def test_the_title_comes_from_the_contents_or_the_folder(tmp_path, name, own, title):
    assert imported(tmp_path / "Hundred", f"<title>{own}</title>{plain()}", name).map.setup.title == title


def test_a_marchland_map_keeps_any_title(tmp_path):
    map = imported(tmp_path, plain()).map
    (path := tmp_path / "saved.svg").write_bytes(
        native.file_bytes(replace(map, setup=replace(map.setup, title="Map")), path)
    )
    assert import_map(path).map.setup.title == "Map"


NAMES = {
    "Albany": (50, 50),
    "Belmont": (150, 50),
    "Oakley": (250, 50),
    "West Sea": (75, 150),
    "East Sea": (225, 150),
}


@pytest.fixture
def outlined(qapp):
    family = QFontDatabase.addApplicationFont(str(min(resource("fonts").glob("*Regular*"))))
    font, paths = QFont(QFontDatabase.applicationFontFamilies(family)[0]), ""
    font.setPixelSize(100)
    for name, (x, y) in NAMES.items():
        (letters := QPainterPath()).addText(-170, 30, font, name)
        rings = (" ".join(f"{at.x()} {at.y()}" for at in ring) for ring in letters.toSubpathPolygons())
        paths += f'<path transform="translate({x} {y}) scale(.22)" d="M{"zM".join(rings)}z"/>'
    return boxes(SEAS, SEA, named=False) + boxes(LANDS, named=False) + paths


@pytest.mark.skipif(not ocr.is_installed(), reason="needs the extra ocr")
def test_outlined_names_are_read(tmp_path, outlined):
    assert {province.name for province in imported(tmp_path, outlined).map.provinces.values()} == set(NAMES)


def test_a_list_corrects_a_drawings_names(tmp_path):
    written = dict(zip(["Alb", "Belrnont", "Oakley", "West Sea", "Kxxx"], NAMES.values(), strict=True))
    texts = "".join(f'<text x="{x}" y="{y}">{name}</text>' for name, (x, y) in written.items())
    drawing = boxes(SEAS, SEA, named=False) + boxes(LANDS, named=False) + texts
    result = imported(tmp_path, drawing, names=tuple(NAMES))
    names = {id: province.name for id, province in result.map.provinces.items()}
    assert set(names.values()) == {"Albany", "Belmont", "Oakley", "West Sea", "Kxxx"}
    assert names["ALB"] == "Albany"
    assert [
        (note.message, [names[id] for id in note.provinces]) for note in result.notes if note.until_named
    ] == [
        ("The name Kxxx is not on the list. Is it right?", ["Kxxx"]),
        ("On the list, but not found on the map: East Sea.", []),
    ]


def test_without_the_extra_a_note_says_how_to_read_outlined_names(tmp_path, outlined, monkeypatch):
    monkeypatch.setattr(ocr, "is_installed", lambda: False)
    assert any(ocr.HOW_TO_INSTALL in note.message for note in imported(tmp_path, outlined).notes)
