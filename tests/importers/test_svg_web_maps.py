"""Drawings as people make them for their own Diplomacy programs."""

import pytest

from marchland.board import Terrain
from marchland.mapmodel.derive import derive
from tests.importers.drawings import BORDERS, LAND, LANDS, SEA, SEAS, box, boxes, pairs, plain

GRID = {
    f"{row}{column}": (60 * x, 50 * y, 60, 50)
    for y, row in enumerate("abc")
    for x, column in enumerate("vwxyz")
}
SHORE = box("sou", 0, 150, 300, 50, SEA)


def borders(result):
    return pairs(derive(result.map).borders)


def dot(x, y, more=""):
    return f'<circle cx="{x}" cy="{y}" r="3" {more}/>'


def test_a_named_web_of_borders_is_no_province(imported):
    holes = "".join(f"M{x + 2} {y + 2}h{w - 4}v{h - 4}h{4 - w}z" for x, y, w, h in (LANDS | SEAS).values())
    result = imported(plain() + f'<path id="ink" fill-rule="evenodd" d="M0 0H300V200H0z{holes}"/>')
    assert borders(result) == BORDERS


def test_the_blank_boxes_around_texts_are_no_provinces(imported):
    blank = box("", 70, 30, 80, 30, "none") + box("", 120, 130, 80, 30, "none")
    assert len(imported(plain(named=False) + blank).map.provinces) == 5


def test_a_province_in_two_thin_parts_is_not_its_own_name_in_letters(imported):
    hooks = "M100 0h40v40h-8V8h-32zM150 10h40v40h-8V18h-32z"
    result = imported(
        box("sea", 0, 0, 300, 200, SEA)
        + box("ash", 0, 0, 100, 100)
        + f'<path id="nap" fill="{LAND}" d="{hooks}"/>'
    )
    assert "ASH-NAP" in borders(result)


def test_an_id_loses_the_prefix_that_its_data_attribute_lacks(imported):
    lands = "".join(box(f"province-{id}", *place, more=f'data-code="{id}"') for id, place in LANDS.items())
    assert borders(imported(boxes(SEAS, SEA) + lands)) == BORDERS


def test_centres_may_be_grouped_by_power_or_name_their_province(imported):
    close = f'<g id="Red">{dot(55, 45)}{dot(68, 56)}</g>' + dot(280, 153, 'data-territory="cz"')
    result = imported(boxes(GRID) + SHORE + f'<g id="centres">{close}</g>')
    assert set(derive(result.map).centres) == {"AV", "BW", "CZ"}


ISTHMUS = box("nor", 0, 0, 300, 50, SEA) + SHORE + box("ash", 0, 50, 100, 100) + box("oak", 200, 50, 100, 100)
NORTH, SOUTH = (100, 50, 100, 35), (100, 115, 100, 35)
PICKS = dot(150, 55, 'id="elm-ec"') + dot(150, 145, 'id="elm-sc"')


@pytest.mark.parametrize(
    "elm",
    [
        f'<g title="elm_ec">{box("", 100, 50, 100, 50)}</g>'
        f'<g title="elm_sc">{box("", 100, 100, 100, 50)}</g>',
        box("elm", 100, 85, 100, 30) + box("elm-ec", *NORTH) + box("elm-sc", *SOUTH),
        box("elm", 100, 50, 100, 100) + f'<g id="picks">{PICKS}</g>',
    ],
    ids=["groups for halves", "shapes beside it", "markers"],
)
def test_coasts_are_named_however_they_are_marked(imported, elm):
    board = derive(imported(ISTHMUS + elm).map)
    assert {"ELM/EC-NOR", "ELM/SC-SOU"} <= pairs(board.fleet_links)


def test_a_table_of_positions_may_have_gaps_and_empty_centres(imported):
    rows = "".join(
        f'<PROVINCE name="{id}"><UNIT x="{x + 9}" y="{y + 9}"/>'
        f'<SUPPLY_CENTER x="{x * (id == "bw")} " y="0"/></PROVINCE>'
        for id, (x, y, _, _) in (GRID | {"wes": (0, 150, 0, 0)}).items()
        if id != "bx"
    )
    seas = box("wes", 0, 150, 150, 50, SEA) + box("eas", 150, 150, 150, 50, SEA)
    result = imported(f"<PROVINCE_DATA>{rows}</PROVINCE_DATA>{boxes(GRID)}{seas}")
    assert set(derive(result.map).centres) == {"BW"}
    assert "EAS" in result.map.provinces and "BX" not in result.map.provinces
    assert "bx has no unit position, so it became scenery." in [note.message for note in result.notes]


def test_the_one_white_province_is_impassable(imported):
    lands = boxes({id: place for id, place in GRID.items() if id != "bx"}, more='class="land"')
    result = imported(lands + box("bx", *GRID["bx"], "white") + SHORE + f'<g id="centres">{dot(9, 9)}</g>')
    assert result.map.provinces["BX"].terrain is Terrain.IMPASSABLE


def test_a_sea_with_a_gradient_does_not_cover_the_land_as_artwork(imported):
    deep = '<linearGradient id="g"><stop stop-color="#35a"/><stop stop-color="#249"/></linearGradient>'
    (artwork,) = imported(deep + box("sou", 0, 20, 300, 180, "url(#g)") + boxes(GRID)).map.artwork
    assert artwork.data.count(b"display:none") == len(GRID) + 1


def test_an_accent_that_is_saved_apart_joins_its_letter(imported):
    result = imported(plain() + '<text x="30" y="50" font-size="8">Ko\u0308ln</text>')
    assert result.map.provinces["ASH"].name == "K\u00f6ln"
