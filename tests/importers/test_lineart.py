"""Importing drawings of loose lines."""

import pytest

from marchland.board import Terrain
from marchland.errors import MarchlandError
from marchland.formats.importing import import_map
from marchland.importers.result import ImportOptions, Source
from marchland.mapmodel.derive import derive
from marchland.mapmodel.model import LAKE
from marchland.mapmodel.shapes import ground_at
from marchland.mapmodel.validate import validation_error
from tests.importers.drawings import line_drawing, svg, text
from tools.benchmarks.truth import score


def imported(tmp_path, svg, **options):
    (path := tmp_path / "lines.svg").write_text(svg)
    result = import_map([path], ImportOptions(**options))
    assert result.kind is Source.LINES and validation_error(result.map) is None
    return result


def names(result):
    return {province.name for province in result.map.provinces.values()}


def test_ends_that_fall_short_or_run_over_still_enclose_named_provinces(tmp_path):
    result = imported(tmp_path, line_drawing())
    assert derive(result.map).borders == {
        "GRE": {"ASH", "ELM"},
        "ASH": {"GRE", "BIR", "ELM"},
        "BIR": {"ASH", "ELM"},
        "ELM": {"GRE", "ASH", "BIR"},
    }
    assert [p.name for p in result.map.provinces.values() if p.terrain is Terrain.SEA] == ["Grey Sea"]
    assert result.options.layers == ("borders",) and not any(note.line for note in result.notes)


def test_a_line_that_is_still_broken_is_shown_and_a_larger_tolerance_closes_it(tmp_path):
    result = imported(tmp_path, line_drawing(gap=45))
    (note,) = (note for note in result.notes if note.line)
    grid = result.map.grid
    assert len(result.map.provinces) == 3 and "stops 45 short" in note.message
    assert note.at == (400 * grid, 155 * grid) and {x for x, _ in note.line} == {400 * grid}
    assert len(imported(tmp_path, line_drawing(gap=45), tolerance=50).map.provinces) == 4


def test_rivers_are_no_borders_unless_they_are_chosen(tmp_path):
    river = '<g id="rivers" fill="none" stroke="blue"><path d="M560 201 560 399"/></g>'
    assert len(imported(tmp_path, line_drawing(extra=river)).map.provinces) == 4
    both = imported(tmp_path, line_drawing(extra=river), layers=("borders", "rivers"))
    assert both.layers == ("borders", "rivers") and "Province 1" in names(both)


def test_closed_islands_among_the_lines_do_not_make_it_a_drawing_of_shapes(tmp_path):
    islands = "".join(f'<circle cx="100" cy="{y}" r="35" fill="none" stroke="black"/>' for y in (60, 330))
    assert names(imported(tmp_path, line_drawing(extra=islands))) >= {
        "Ash",
        "Elm",
        "Province 1",
        "Province 2",
    }


def test_a_coast_that_nearly_closes_on_itself_is_an_island_in_a_sea(tmp_path):
    svg = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 600 400"><g fill="none" stroke="black">
        <path d="M102 100 300 60 500 100 480 320 120 300 100 103"/><path d="M300 63 310 308"/></g></svg>"""
    terrains = sorted(province.terrain for province in imported(tmp_path, svg).map.provinces.values())
    assert terrains == [Terrain.LAND, Terrain.LAND, Terrain.SEA]


def test_lines_that_enclose_nothing_are_refused(tmp_path):
    svg = '<svg viewBox="0 0 99 99"><path d="M30 30 60 40M30 60 60 70" fill="none" stroke="red"/></svg>'
    with pytest.raises(MarchlandError, match=r"lines\.svg: found loose lines that enclose nothing"):
        imported(tmp_path, svg)


@pytest.mark.parametrize(("name", "least"), [("godip-hundred", 0.96), ("godip-canton", 1)])
def test_the_drafts_of_real_maps_give_their_boards(shared, name, least):
    result = import_map([shared / "maps" / "drawings" / f"{name}-lines.svg"])
    found = score(derive(result.map), shared / "maps" / name, by_name=True)
    assert min(found.borders.f1, found.terrain, found.centres.f1) >= least and not result.notes


def test_one_straight_line_that_falls_short_parts_the_page(tmp_path):
    line = '<line x1="100" y1="2" x2="100" y2="198" stroke="black"/>'
    assert len(imported(tmp_path, svg(line)).map.provinces) == 2


def test_a_nameless_islet_is_scenery(tmp_path):
    islet = '<path d="M50 300h70l-20 30z" fill="none" stroke="black"/>'
    assert names(imported(tmp_path, line_drawing(extra=islet))) == {"Grey Sea", "Ash", "Birch", "Elm"}


def squares(name, extra=""):
    """Six by four, each with the name that `name` gives its column and row."""
    lines = "".join(f"M{at} 0V400M0 {at}H600" for at in range(100, 600, 100))
    names = (text(name(x, y), 100 * x + 50, 100 * y + 30) for x in range(6) for y in range(4))
    body = f'<g fill="none" stroke="black"><path d="{lines}"/>{extra}</g>{"".join(names)}'
    return svg(body, 'viewBox="0 0 600 400"')


def test_abbreviations_in_capitals_among_others_are_seas(tmp_path):
    result = imported(
        tmp_path, squares(lambda x, y: f"SE{'ABCD'[y]}" if x == 0 else f"L{'abcdef'[x]}{'abcd'[y]}")
    )
    seas = {id for id, province in result.map.provinces.items() if province.terrain is Terrain.SEA}
    assert seas == {"SEA", "SEB", "SEC", "SED"}


def test_a_small_nameless_face_among_named_lands_is_a_lake(tmp_path):
    result = imported(tmp_path, squares(lambda x, y: f"Shire {x}{y}", '<circle cx="300" cy="170" r="24"/>'))
    assert len(result.map.provinces) == 24
    assert ground_at(result.map, (290 * result.map.grid, 170 * result.map.grid)) == LAKE
    assert any("became a lake" in note.message for note in result.notes)
