import io
import zipfile
from dataclasses import replace

import pytest
from lxml import etree
from PIL import Image

from marchland.board import BuildSites, Power, Setup, Unit
from marchland.board.diff import differences
from marchland.bundled import bundled_maps
from marchland.errors import MarchlandError
from marchland.exporters.export_map import FORMATS, save
from marchland.formats import native
from marchland.formats.importing import import_map
from marchland.mapmodel.derive import derive
from marchland.mapmodel.model import Arrow
from tests.exporters.boards import changed, essence, isthmus
from tests.maps_by_hand import at, sketch

JDIP = "{http://jdip.sourceforge.org/jdipNS}"


@pytest.fixture(scope="session")
def dtds(shared):
    """jDip's own, for each of the files that we write."""
    parser, folders = etree.XMLParser(no_network=True), sorted((shared / "maps").glob("jdip-*"))
    patterns = {"variants.xml": "variants.xml", "adjacency.xml": "*_adjacency.xml", "map.svg": "map.svg"}
    return {
        name: [etree.parse(next(folder.glob(pattern)), parser).docinfo.internalDTD for folder in folders]
        for name, pattern in patterns.items()
    }


@pytest.fixture
def round_trip(tmp_path, dtds):
    """Checks the zip of a map, and gives the map that it imports as, and the notes of the export."""

    def run(map):
        exported = FORMATS["jdip"].make(map)
        (path := tmp_path / "out.zip").write_bytes(exported.data)
        with zipfile.ZipFile(path) as archive:
            files = {name: archive.read(name) for name in archive.namelist()}
        for name in ("variants.xml", "adjacency.xml"):
            root = etree.fromstring(files[name], etree.XMLParser(dtd_validation=True))
            for dtd in dtds[name]:
                dtd.assertValid(root)
        for part in etree.fromstring(files["map.svg"]).iterfind(f"{JDIP}*"):
            etree.cleanup_namespaces(alone := etree.fromstring(etree.tostring(part)))
            for dtd in dtds["map.svg"]:
                dtd.assertValid(alone)
        assert max(Image.open(io.BytesIO(files["thumbnail.png"])).size) == 200
        return import_map([path]).map, "\n".join(exported.notes)

    return run


@pytest.mark.parametrize("name", list(bundled_maps()))
def test_every_bundled_map_with_units_imports_back(round_trip, name):
    map = native.read(bundled_maps()[name])
    if not map.setup.units:
        with pytest.raises(MarchlandError, match="needs a supply centre"):
            round_trip(map)
        return
    back, notes = round_trip(map)
    ours, theirs = derive(map), derive(back)
    assert essence(theirs) == essence(ours)
    assert (theirs.borders, theirs.arrows, back.wraps) == (ours.borders, ours.arrows, map.wraps)
    for id, province in ours.provinces.items():
        assert replace(theirs.provinces[id], aliases=()) == replace(province, aliases=(), region=None)
    assert ("The rule set" in notes) == (name != "standard")


def test_a_small_map_comes_back_with_no_difference(round_trip):
    map = isthmus(builds=BuildSites.OWNED, author="A <b>", notes="One & <i>two\nThree")
    slide = Arrow("WES", "ISL", (at(0.5, 1.5), at(6.5, 1.5)), fleets=False, one_way=True)
    map = changed(replace(map, arrows=(*map.arrows, slide)), ISL={"convoys": True, "aliases": ("Far Off",)})
    back, notes = round_trip(map)
    assert (differences(derive(map), derive(back)), notes) == ([], "")


def test_names_that_jdip_would_refuse(round_trip):
    powers = Power("NEW_YORK", "New York"), Power("NONE", "The <Free> Isles")
    map = changed(
        sketch("1A ARROW ÅS\nsea sea sea", setup=Setup("<&\0", powers=powers)),
        ARROW={"name": "Twin", "supply_centre": True, "home": "NONE", "aliases": ("sea",)},
        ÅS={"name": "Twin"},
    )
    back, notes = round_trip(map)
    assert {id: p.name for id, p in back.provinces.items() if id in ("ARR", "AS")} == {
        "ARR": "Twin",
        "AS": "Twin",
    }
    assert (back.provinces["ARR"].home, back.setup.powers[0].name) == ("THE_FREE_ISLES", "New York")
    assert all(words in notes for words in ("ÅS to AS", "Twin to Twin (AS)", "sea (ARR)", "one word"))


def test_a_fifth_coast_is_joined_to_another(round_trip):
    picture = "aa X bb X cc\nHUB HUB HUB HUB HUB\ndd Y Y Y ee"
    map = changed(sketch(picture, setup=Setup(powers=(Power("RED", "Red"),))), HUB={"supply_centre": True})
    back, notes = round_trip(map)
    board = derive(back)
    assert board.provinces["HUB"].coasts == ("EC", "NC", "SC", "WC")
    assert all(any(end.startswith("HUB/") for end in board.fleet_links[2 * sea]) for sea in "ABCDE")
    assert "four is the most" in notes


def files_of(map):
    exported = FORMATS["jdip"].make(map)
    with zipfile.ZipFile(io.BytesIO(exported.data)) as archive:
        return etree.fromstring(archive.read("variants.xml")), etree.fromstring(archive.read("adjacency.xml"))


def test_no_description_is_empty():
    variants, _ = files_of(isthmus(title=" "))
    assert [bool(element.text) for element in variants.iter("DESCRIPTION")] == [True] * 3


@pytest.mark.parametrize(
    ("title", "name"),
    [("Standard", "Standard (Marchland)"), ("hundred", "hundred (Marchland)"), ("Standard 2", "Standard 2")],
)
def test_the_name_is_not_that_of_one_of_jdips_own(round_trip, title, name):
    assert files_of(isthmus(title=title))[0].find("VARIANT").get("name") == name
    assert round_trip(isthmus(title=title))[0].setup.title == title


def test_ids_that_jdips_order_parser_would_misread_are_changed():
    misread = "NC SC EC WC XC MV THE TO IN A F R HOLD SWING RED REDS"
    map = sketch(f"{misread} GA TOL", setup=Setup(powers=(Power("RED", "Red"),)))
    _, provinces = files_of(changed(map, GA={"supply_centre": True}))
    ids = {entry.get("shortname").upper() for entry in provinces}
    assert (len(ids), ids & set(map.provinces)) == (18, {"GA", "TOL"})


@pytest.mark.parametrize(
    ("name", "written"), [("a.zip", ["a.zip", "aVariant.zip"]), ("MyVariant.zip", ["MyVariant.zip"])]
)
def test_a_file_is_written_under_a_name_that_jdip_finds(tmp_path, name, written):
    files, _ = save(FORMATS["jdip"].make(isthmus()), tmp_path / name)
    assert [file.name for file in files] == written
    assert len({file.read_bytes() for file in files}) == 1


def test_opening_builds_and_neutral_units():
    variants, _ = files_of(isthmus(units=(Unit("NEUTRAL", "A", "ISL"),)))
    assert variants.find(".//STARTINGTIME").get("turn") == "Fall, 1065, Adjustment"
    assert variants.find(".//POWER[@name='Neutral']").get("active") == "false"
    assert variants.find(".//SUPPLYCENTER[@province='isl']").get("owner") == "neutral"
