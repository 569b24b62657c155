"""What the ids and the lettering of a drawing say about its provinces, coasts, lakes and islands."""

import pytest

from marchland.board import Terrain
from marchland.formats import xmltree
from marchland.formats.svg.shapes import Drawing
from marchland.importers.svg import naming
from marchland.mapmodel.check import check
from marchland.mapmodel.derive import derive
from marchland.mapmodel.model import LAKE
from marchland.mapmodel.shapes import ground_at
from tests.importers.drawings import BORDERS, LAND, LANDS, SEA, SEAS, box, boxes, pairs, plain, svg, text

PLACES = LANDS | SEAS
UNNAMED = plain(named=False)
NAMES = "".join(text(id.title(), x + 50, y + 50) for id, (x, y, _, _) in PLACES.items())
WATER = boxes(SEAS, SEA, named=False)


def names(result):
    return sorted(province.name for province in result.map.provinces.values())


def problems(result):
    return [problem.message for problem in check(result.map) if problem.code == "import"]


@pytest.mark.parametrize(
    ("attributes", "name"),
    [
        ('id="_Path_-2" data-name="&lt;Path&gt;"', ""),
        ('id="Rectangle 4 (Stroke)"', ""),
        ('id="shape-5b1c0d2e-aaaa-80cc-8004-1f2e3d4c5b61"', ""),
        ('id="id12"', ""),
        ('id="S%C3%A3o%20Tom%C3%A9"', "São Tomé"),
        ('id="path3" data-id="par"', "par"),
        ('xmlns:v="http://vectornator.io" v:layerName="Paris"', "Paris"),
    ],
)
def test_a_name_that_a_program_made_up_is_none(attributes, name):
    (shape,) = Drawing(xmltree.parse(svg(f"<path {attributes}/>").encode(), "a.svg"), "a.svg").shapes()
    assert naming.name_of(shape) == name


def test_capitals_become_a_name():
    shouted = ("MID-ATLANTIC", "CÔTE D'OR", "KING'S LYNN", "ISLE OF MAN")
    assert list(map(naming.capitalised, shouted)) == [
        "Mid-Atlantic",
        "Côte d'Or",
        "King's Lynn",
        "Isle of Man",
    ]


def test_an_id_keeps_its_hyphen_and_loses_its_prefix(imported):
    result = imported(plain().replace('id="', 'id="prov_').replace("prov_ash", "prov_Ash-Vale"))
    assert names(result) == ["Ash-Vale", "Eas", "Elm", "Oak", "Wes"]
    assert "PROV_ELM" in result.map.provinces


def test_numbered_ids_are_kept_and_are_no_names(imported):
    result = imported("".join(box(f"state{n}", *place) for n, place in enumerate(PLACES.values())))
    assert problems(result) == ["The drawing gives no name to STATE0, STATE1, STATE2, STATE3, STATE4."]


def each(write):
    return "".join(write(id, x + 50, y + 50) for id, (x, y, _, _) in PLACES.items())


def outline(x, y, width, height):
    return f"M{x} {y}h{width}v{height}h{-width}z"


SAME_MAP = {
    "hidden names": UNNAMED + f'<g display="none">{each(lambda id, x, y: text("Old", x, y))}</g>' + NAMES,
    "towns": UNNAMED + each(lambda id, x, y: f'<text x="{x}" y="{y + 9}" font-size="4">Ton</text>') + NAMES,
    "a title": UNNAMED + '<text x="120" y="20" font-size="20">War</text>' + NAMES,
    "plates": UNNAMED + each(lambda id, x, y: box("", x - 12, y - 10, 24, 14, "white")) + NAMES,
    "abbreviations in brackets": UNNAMED + each(lambda id, x, y: text(f"{id.title()} ({id})", x, y)),
    "one path": WATER + f'<path fill="{LAND}" d="{"".join(outline(*at) for at in LANDS.values())}"/>' + NAMES,
    "lines across the land": WATER
    + box("land", 0, 0, 300, 100)
    + '<path d="M100 0V100M200 0V99" fill="none" stroke="black"/>'
    + NAMES,
    "a leader": UNNAMED
    + NAMES.replace(text("Oak", 250, 50), text("Oak", 270, 180))
    + '<path d="M270 172L250 60" stroke="black"/>',
    "clones": f"<defs>{plain()}</defs>" + each(lambda id, x, y: f'<use href="#{id}"/>'),
    "units": plain() + box("A ash", 20, 20, 15, 10, "red") + box("Fleet 1", 20, 120, 15, 10, "red"),
    "lettered units": UNNAMED + NAMES + '<circle cx="50" cy="62" r="6" fill="red"/>' + text("A", 50, 65),
    "a unit with the name of its province": plain()
    + f'<g title="oak" stroke="black">{box("", 180, 95, 25, 8, "red")}{box("", 190, 85, 5, 10, "red")}</g>',
    "a tint": plain() + box("Red", 0, 0, 200, 100, "red", 'fill-opacity=".3"'),
}


@pytest.mark.parametrize("way", SAME_MAP)
def test_ways_to_name_the_same_map(imported, way):
    board = derive((result := imported(SAME_MAP[way])).map)
    assert names(result) == ["Ash", "Eas", "Elm", "Oak", "Wes"]
    assert (pairs(board.borders), board.centres, problems(result)) == (BORDERS, (), [])


def test_a_group_keeps_its_title_when_its_abbreviation_is_outlined(imported):
    label = '<path id="text1" aria-label="Hol" d="M50 140h9v9z"/>'
    body = plain() + f'<g title="Holmsey">{box("", 40, 130, 40, 30)}{label}</g>'
    assert imported(body).map.provinces["HOL"].name == "Holmsey"


def test_a_narrow_strip_of_a_land_that_lines_divide_keeps_its_border(imported):
    lines = '<path d="M100 0V98H200V0M200 98L201 100" fill="none" stroke="black"/>'
    board = derive(imported(WATER + box("", 0, 0, 300, 100) + lines + NAMES).map)
    assert (board.borders["ELM"], "OAK" in board.borders["ASH"]) == ({"ASH", "OAK"}, True)


def test_dots_on_two_ragged_shapes_are_centres(imported):
    shore = "".join(f"L{x} {90 + 20 * (x // 5 % 2)}" for x in range(0, 301, 5))
    halves = f'<path fill="{SEA}" d="M0 200{shore}V200z"/><path fill="{LAND}" d="M0 0{shore}V0z"/>'
    lines = '<path d="M100 0V110M200 0V110" fill="none" stroke="black"/>'
    dots = '<circle cx="20" cy="20" r="3"/><circle cx="220" cy="20" r="3"/>'
    assert derive(imported(halves + lines + dots + NAMES).map).centres == ("ASH", "OAK")


def test_a_line_of_the_grid_does_not_split_a_province_with_two_names(imported):
    grid = '<path d="M0 30H300" stroke="black"/>'
    assert len(imported(UNNAMED + grid + NAMES + text("Fen", 50, 15)).map.provinces) == 5


@pytest.mark.parametrize("marks", [NAMES.replace("Ash", "★ Ash"), NAMES + text("●", 20, 20)])
def test_a_typed_sign_is_a_centre(imported, marks):
    board = derive(imported(UNNAMED + marks).map)
    assert [board.provinces[id].name for id in board.centres] == ["Ash"]


@pytest.mark.parametrize(
    ("body", "page"),
    [("", f'style="background: {SEA}"'), (f'<s:namedview xmlns:s="urn:s" pagecolor="{SEA}"/>', "")],
)
def test_the_colour_of_the_page_may_be_the_sea(imported, body, page):
    result = imported(body + boxes(LANDS) + text("Grey Sea", 150, 150), f'viewBox="0 0 300 200" {page}')
    assert [p.name for p in result.map.provinces.values() if p.terrain is Terrain.SEA] == ["Grey Sea"]


ISTHMUS = box("nor", 0, 0, 300, 50, SEA) + box("sou", 0, 150, 300, 50, SEA) + box("elm", 100, 50, 100, 100)
ISTHMUS += "".join(box(f"{id}{y}", x, y, 100, 50) for id, x in (("w", 0), ("e", 200)) for y in (50, 100))


@pytest.mark.parametrize(
    "labels",
    [
        text("(ec)", 150, 62) + text("(sc)", 150, 145),
        text("East Coast", 150, 46) + text("S. Coast", 150, 160),
        text("Elm (EC)", 150, 62) + text("elm/sc", 150, 145),
        text("E.C.", 150, 62) + text("Elm", 150, 100),
    ],
    ids=["in brackets", "at sea", "with the name", "only one"],
)
def test_a_label_names_the_coast_beside_it(imported, labels):
    result = imported(ISTHMUS + labels)
    assert {"ELM/EC-NOR", "ELM/SC-SOU"} <= pairs(derive(result.map).fleet_links)
    assert (result.map.provinces["ELM"].name, problems(result)) == ("Elm", [])


def test_labels_name_the_coasts_of_a_line_drawing(imported):
    lines = '<path d="M0 50H300M0 150H300M100 50V150M200 50V150" fill="none" stroke="black"/>'
    words = {"Ash": (50, 99), "Elm": (150, 99), "Oak": (250, 99), "(ec)": (150, 62), "(wc)": (150, 145)}
    words |= {"Red Sea": (50, 25), "Grey Sea": (50, 175)}
    board = derive(imported(lines + "".join(text(word, *at) for word, at in words.items())).map)
    assert (board.provinces["ELM"].coasts, board.provinces["ASH"].coasts) == (("EC", "WC"), ("NC", "SC"))


def test_a_province_may_be_called_after_a_coast(imported):
    assert "West Coast" in names(imported(UNNAMED + NAMES.replace("Ash", "West Coast")))


def test_a_lake_is_no_province(imported):
    result = imported(plain() + box("Lake Tarn", 80, 20, 40, 30, SEA))
    assert ground_at(result.map, (100 * result.map.grid, 30 * result.map.grid)) == LAKE
    assert problems(result) == ["Lake Tarn touches no sea, so it became a lake, not a province."]


ISLAND = box("Holm", 40, 130, 40, 30)


@pytest.mark.parametrize(
    ("shape", "doubt"),
    [
        (ISLAND, "Holm is an island with no supply centre"),
        (box("Holm", 130, 20, 40, 30, SEA), "Holm touches no other sea"),
        (box("Holm", 130, 20, 40, 30, "white"), "Holm is small, and has only one neighbour"),
    ],
)
def test_what_may_be_scenery_is_asked_about(imported, shape, doubt):
    assert f"{doubt}. Is it a province, or only scenery?" in problems(imported(plain() + shape))


def test_an_island_with_a_centre_is_not_asked_about(imported):
    assert problems(imported(plain() + ISLAND + '<circle cx="60" cy="145" r="3"/>')) == []


@pytest.mark.parametrize(
    "crossing",
    [
        '<path d="M60 85l6 6h-4v48h4l-6 6l-6 -6h4v-48h-4z"/>',
        '<path d="M60 100V130" stroke="red" stroke-dasharray="2"/>',
    ],
    ids=["block arrow", "from shore to shore"],
)
def test_a_crossing_links_an_island(imported, crossing):
    assert "ASH-HOLM" in pairs(derive(imported(plain() + ISLAND + crossing).map).army_links)


def test_islands_with_one_name_are_one_province(imported):
    isles = "".join(box("", x, 160, 30, 30) + text("Holm", x + 15, 178) for x in (20, 60))
    assert names(imported(UNNAMED + NAMES + isles)).count("Holm") == 1


def test_a_hatched_province_is_impassable(imported):
    hatch = (
        '<pattern id="h" width="6" height="6" patternUnits="userSpaceOnUse"><path d="M0 0h6v2z"/></pattern>'
    )
    body = hatch + plain() + box("alp", 170, 0, 60, 60, "url(#h)") + '<circle cx="20" cy="20" r="3"/>'
    assert imported(body).map.provinces["ALP"].terrain is Terrain.IMPASSABLE
