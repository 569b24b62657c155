"""Drawings in which not every shape is a province, or not every province a shape."""

import pytest

from marchland.formats import xmltree
from marchland.formats.svg.shapes import Drawing
from marchland.mapmodel.derive import derive
from marchland.mapmodel.model import LAKE, SCENERY, Cover, Ground
from tests.importers.drawings import BORDERS, LAND, LANDS, SEA, SEAS, box, boxes, layer, pairs, plain, text
from tests.importers.test_svg import at, seas_of

HIDDEN = 'style="display:none"'
NAMES = "".join(text(id, x + 50, y + 50) for id, (x, y, _, _) in (LANDS | SEAS).items())
PAGE = box("", 0, 0, 300, 200, SEA)


def word(x, y, strokes=6, more='fill="#222"'):
    """Like lettering that was turned into a shape."""
    return f'<path {more} d="{"".join(f"M{x + 5 * n} {y}h2v{10 + n % 2}h-2z" for n in range(strokes))}"/>'


def line(data):
    return f'<path d="{data}" fill="none" stroke="navy"/>'


def shown(map):
    art = Drawing(xmltree.parse(map.artwork[0].data, "art"), "art")
    return [shape for shape in art.shapes() if not shape.hidden]


@pytest.mark.parametrize(
    "ornament",
    [
        pytest.param("".join(word(x, y, 16) for x in (10, 110, 210) for y in (10, 30, 70, 170)), id="words"),
        pytest.param(boxes(LANDS, "red", named=False, more='fill-opacity="0.2"') * 3, id="tints"),
        pytest.param(boxes(LANDS | SEAS, "none", named=False, inset=1) * 2, id="strokes"),
        pytest.param(
            f'<defs><g id="army">{box("", 0, 0, 17, 17, "red")}{box("", 3, 3, 11, 11, "white")}</g></defs>'
            + "".join(f'<use href="#army" x="{x}" y="{y}"/>' for x in (9, 120, 220) for y in (9, 70, 170)),
            id="symbols",
        ),
        pytest.param(box("", 20, 20, 200, 70, more=HIDDEN), id="a hidden draft"),
        pytest.param(
            box("Title", 10, 10, 150, 30, "white") + box("key", 200, 160, 90, 30, "white"), id="title"
        ),
    ],
)
def test_ornament_makes_no_provinces(imported, ornament):
    map = imported(plain(named=False) + ornament + NAMES).map
    assert (pairs(derive(map).borders), seas_of(map)) == (BORDERS, {"WES", "EAS"})


@pytest.mark.parametrize("name", ["Title", "Frame", "Background", "Compass"])
def test_a_province_may_have_an_ornament_s_name(imported, name):
    assert len(imported(plain().replace('"elm"', f'"{name}"')).map.provinces) == 5
    assert len(imported(box(name, 0, 0, 300, 200) + plain()).map.provinces) == 5


def test_layers_that_were_saved_as_plain_svg(imported):
    units = "".join(box("", x + 20, y + 20, 40, 40, "red") for x, y, _, _ in LANDS.values())
    body = f'<g id="Board">{PAGE}</g><g id="layer2">{plain()}</g><g id="layer3">{units}</g>'
    assert pairs(derive(imported(body).map).borders) == BORDERS
    assert pairs(derive(imported(box("Board", 0, 0, 300, 200) + plain()).map).borders) == BORDERS


def test_hidden_provinces_in_an_ungrouped_drawing(imported):
    body = PAGE + box("", 0, 0, 300, 100) + boxes(LANDS | SEAS, "black", more=HIDDEN)
    first = imported(body)
    assert (pairs(derive(first.map).borders), seas_of(first.map)) == (BORDERS, {"WES", "EAS"})
    assert imported(body, layers=first.options.layers).map == first.map


@pytest.mark.parametrize("water", [PAGE, box("Ocean", 0, 0, 300, 200, SEA)])
def test_lines_divide_a_sea_that_is_only_the_page(imported, water):
    map = imported(water + boxes(LANDS) + line("M0 100H300") + line("M150 103V197") + NAMES).map
    assert (pairs(derive(map).borders), seas_of(map)) == (BORDERS, {"WES", "EAS"})


def test_a_graticule_divides_no_sea(imported):
    grid = "".join(line(f"M{x} 0V200") for x in range(30, 300, 60))
    map = imported(PAGE + grid + boxes(LANDS) + text("Ash", 50, 50) + text("Grey Sea", 120, 150)).map
    assert [map.provinces[id].name for id in seas_of(map)] == ["Grey Sea"]


def test_a_narrow_channel_of_the_page_stays_open(imported):
    lands = {"ash": (20, 20, 80, 160), "elm": (100, 20, 80, 160), "oak": (183, 20, 80, 160)}
    assert pairs(derive(imported(PAGE + boxes(lands)).map).army_links) == {"ASH-ELM"}


def test_unlettered_islands_and_lakes_are_no_provinces(imported):
    squares = [(x, y) for x in range(0, 300, 50) for y in range(0, 200, 50)]
    body = "".join(box("", x, y, 50, 50, LAND if y < 100 else SEA) for x, y in squares)
    body += box("", 35, 35, 30, 30, SEA) + box("", 135, 135, 30, 30)
    names = "".join(text(f"{'ABCDEF'[x // 50]}{'WXYZ'[y // 50]}", x + 25, y + 25) for x, y in squares)
    result = imported(body + names)
    assert (len(result.map.provinces), at(result.map, 50, 50), at(result.map, 150, 150)) == (
        24,
        LAKE,
        SCENERY,
    )
    assert sum("with no name" in note.message for note in result.notes) == 2


@pytest.mark.parametrize("hidden", ["", HIDDEN])
def test_islands_and_seas_with_layers_of_outlines(imported, hidden):
    """An island has its land in one layer, its outline in another, and a ring in a third."""
    ring = '<circle id="isl" cx="150" cy="150" r="24" fill="none" stroke="red"/>'
    body = (
        PAGE
        + layer("Sea Adjacencies", boxes(SEAS, SEA), hidden)
        + layer("Island Adjacencies", box("isl", 120, 120, 60, 60, SEA), hidden)
        + layer("Region Colors", boxes(LANDS))
        + layer("Island Fills", box("isl", 140, 140, 20, 20))
        + layer("Island Rings", ring)
        + layer("Power Banners", box("", 0, 0, 40, 20, "red"))
    )
    map = imported(body).map
    assert (pairs(derive(map).borders), seas_of(map)) == (BORDERS | {"EAS-ISL", "ISL-WES"}, {"WES", "EAS"})
    assert (at(map, 150, 150), at(map, 125, 150)) == (Ground("ISL"), Ground("ISL", Cover.WATER))
    assert "red" not in {shape.style.get("fill") for shape in shown(map)}


def test_a_channel_painted_on_a_province_is_its_water(imported):
    visible = plain().replace('id="', 'id="_') + box("", 120, 20, 60, 15, "blue")
    map = imported(f'<g id="art">{visible}</g><g id="targets" opacity="0">{plain()}</g>').map
    assert (at(map, 150, 27), shown(map)) == (Ground("ELM", Cover.WATER), [])


def test_text_that_was_turned_into_shapes_keeps_its_words(imported):
    title = word(
        10, 10, 30, 'id="text1" aria-label="A Map of the Woods and of the Waters That Lie South of Them"'
    )
    map = imported(plain() + title + word(220, 60, 5, 'id="text2" aria-label="GreatOak"')).map
    assert (len(map.provinces), map.provinces["OAK"].name) == (5, "Great Oak")


def test_a_south_coast_is_no_supply_centre(imported):
    fleets = "".join(
        f'<g id="Elm_{coast}">{box("", x, 80, 9, 5)}</g>' for coast, x in (("nc", 110), ("sc", 180))
    )
    map = imported(plain() + layer("Fleet Locations", fleets)).map
    assert not any(province.supply_centre for province in map.provinces.values())


def test_a_copy_of_an_outlined_word_is_read_like_it(imported):
    words = word(20, 30, 4, 'id="High"') + word(20, 45, 7, 'id="Wood"')
    words += word(220, 30, 5, 'id="Dark"') + word(220, 45, 7, 'id="path7"')
    map = imported(plain() + layer("Names", words)).map
    assert [map.provinces[id].name for id in ("ASH", "OAK")] == ["High Wood", "Dark Wood"]


def test_round_units_in_every_province_are_no_centres(imported):
    places = {id: (x + 50, y + 50) for id, (x, y, _, _) in (LANDS | SEAS).items()}
    units = "".join(f'<circle cx="{x - 25}" cy="{y}" r="8" fill="grey"/>' for x, y in places.values())
    dots = "".join(f'<circle cx="{places[id][0]}" cy="50" r="4"/>' for id in LANDS)
    provinces = imported(plain() + units + dots).map.provinces
    assert {id for id, province in provinces.items() if province.supply_centre} == {"ASH", "ELM", "OAK"}


def test_a_nameless_island_belongs_to_the_province_that_it_is_grouped_with(imported):
    seas, (ash, *rest) = boxes(SEAS, SEA, named=False), (box("", *place) for place in LANDS.values())
    island = box("", 10, 120, 30, 30)
    grouped = imported(f"{seas}<g>{ash}{island}</g>{''.join(rest)}{NAMES}").map
    loose = imported(f"{seas}{ash}{island}{''.join(rest)}{NAMES}").map
    assert at(grouped, 25, 135) == Ground("ASH") and at(loose, 25, 135) == Ground("WES", Cover.LAND)


def test_a_name_on_no_province_is_pointed_out(imported):
    result = imported(boxes(SEAS, SEA) + boxes({id: LANDS[id] for id in ("ash", "elm")}) + NAMES)
    (note,) = (note for note in result.notes if "is not on any province" in note.message)
    assert "oak" in note.message and note.at[0] == 250 * result.map.grid


def test_many_names_on_no_province_share_one_note(imported):
    strays = "".join(text(f"Lost{letter}", 250, 10 + 9 * n) for n, letter in enumerate("abcdefghi"))
    names = NAMES.replace(text("oak", 250, 50), strays)
    result = imported(boxes(SEAS, SEA) + boxes({id: LANDS[id] for id in ("ash", "elm")}) + names)
    assert sum("9 names are not on any province, such as Losta" in note.message for note in result.notes) == 1


def test_a_layer_is_listed_as_its_editor_lists_it(imported):
    assert imported(layer("Layer 1", plain(), 'id="layer7"')).options.layers == ("Layer 1",)
