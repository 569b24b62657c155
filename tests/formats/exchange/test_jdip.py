import io
import zipfile
from dataclasses import replace

import pytest
from lxml import etree
from PIL import Image

from marchland.atlas.derive import derive
from marchland.atlas.model import Arrow
from marchland.board import BuildSites, Power, Setup
from marchland.board.diff import differences
from marchland.bundled import bundled_maps
from marchland.errors import MarchlandError
from marchland.formats import native
from marchland.formats.exporting import FORMATS
from marchland.formats.importing import import_map
from tests.formats.exchange.boards import changed, essence, isthmus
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
