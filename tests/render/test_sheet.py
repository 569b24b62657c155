"""The players' sheet says all that a player needs, in text that can be searched."""

import re
import shutil
import subprocess
from dataclasses import replace

import pytest

from marchland.board import Terrain
from marchland.bundled import map_path
from marchland.formats import native
from marchland.mapmodel import edits
from marchland.mapmodel.model import with_look
from marchland.mapmodel.shapes import pole
from marchland.render.export.options import Options
from marchland.render.export.sheet import sheet
from tests.maps_by_hand import sketch

pytestmark = pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs Poppler's pdftotext")


def pages_of(data, *how):
    done = subprocess.run(["pdftotext", "-raw", *how, "-", "-"], input=data, capture_output=True, check=True)
    return [" ".join(page.split()) for page in done.stdout.decode().split("\f") if page]


def words_of(map):
    return " ".join(pages_of(sheet(map, Options()))[1:])


@pytest.fixture
def map():
    map = edits.add_power(sketch("n n n n \n A B w C \n s s s s"), "Red")
    for id, name in (("A", "Ashby"), ("B", "Birch"), ("C", "Kell")):
        map = edits.set_id(edits.set_name(map, id, name), edits.id_for_name(map, id, name), name[:3])
    map = edits.set_properties(map, ["ASH"], home="RED", owner="RED", supply_centre=True)
    map = edits.set_unit(edits.set_properties(map, ["KEL"], supply_centre=True), "ASH", "RED", "A")
    map = edits.add_arrow(map, [pole(map, "BIR"), pole(map, "KEL")], one_way=True)
    return edits.set_setup(
        map, title="Three Fields", author="A. N. Author", notes="Mind the <b>gap</b> & go."
    )


def test_it_has_credits_notes_rules_victory_units_and_an_index(map):
    words = words_of(edits.set_rules(map, fog=True))
    for wanted in (
        "Three Fields by A. N. Author",
        "Mind the <b>gap</b> & go.",
        "It takes 2 centres to win.",
        "Fog: a power sees only",
        "may move from Birch to Kell, but not back.",
        "A ASH Ashby",
        "ASH Ashby home of Red Army: BIR Fleet",
        "BIR Birch Army: ASH KEL",
        "KEL Kell supply centre Army: none",
    ):
        assert wanted in words
    assert "standard rules of Diplomacy apply" not in words


def test_long_notes_in_any_script_stay_on_the_page_and_lose_nothing(map):
    notes = "\n".join(["東京" * 60, "w" * 300, *(f"Note {n} of Łódź." for n in range(120))])
    data = sheet(edits.set_setup(map, notes=notes), Options())
    words = "".join(pages_of(data)).replace(" ", "")
    assert "東京" * 60 + "w" * 300 in words
    assert re.findall(r"Note(\d+)ofŁódź", words) == [str(n) for n in range(120)]
    boxes = re.findall(r'xMax="([\d.]+)" yMax="([\d.]+)"', "".join(pages_of(data, "-f", "2", "-bbox")))
    assert max(float(x) for x, _ in boxes) < 555
    assert max(float(y) for _, y in boxes) < 815


def test_a_map_whose_names_would_be_too_small_is_also_given_in_parts(map):
    pages = pages_of(sheet(with_look(map, unit_size=map.size[0] // 120), Options()))
    parts = [page for page in pages if "The map enlarged" in page]
    assert len(parts) > 1
    assert all(any(name in part for part in parts) for name in ("Ashby", "Birch", "Kell"))
    assert "enlarged" not in words_of(map)


def test_another_rule_set_gives_its_own_victory():
    words = words_of(native.read(map_path("dodecodonia")))
    assert "The last nation standing wins" in words
    assert "supply centre" not in words


def test_a_rule_set_that_is_won_by_centres_keeps_the_count_and_adds_its_units(map):
    words = words_of(edits.set_setup(map, rules="ww2-1931"))
    assert "It takes 2 centres to win" in words
    assert "Plane (P): moves as an army, has a strength of 1/2, supports up to 2 provinces away" in words


def test_a_map_that_cannot_be_played_yet_has_a_sheet_that_claims_no_victory(map):
    unknown = replace(map, setup=replace(map.setup, rules="chess"))
    assert "by the rules of chess" in words_of(unknown)
    assert "to win" not in words_of(unknown)
    assert "impassable" in words_of(edits.set_terrain(sketch("A B"), ["A"], Terrain.IMPASSABLE))


def test_the_command_writes_it_and_refuses_what_it_would_ignore(marchland, map, tmp_path):
    native.write(map, source := tmp_path / "map.svg")
    command = ("export", source, "--format", "sheet", "-o")
    assert marchland(*command, tmp_path / "a.pdf", "--labels", "both", "--paper", "letter").status == 0
    assert "Birch BIR" in pages_of((tmp_path / "a.pdf").read_bytes())[0]
    assert marchland(*command, tmp_path / "b.pdf", "--poster", 2).status == 2
    assert marchland(*command, tmp_path / "b.png").status == 2
    assert not list(tmp_path.glob("b.*"))


def test_a_games_sheet_has_its_house_rules(marchland, map, tmp_path):
    native.write(map, source := tmp_path / "map.svg")
    (rules := tmp_path / "rules.json").write_text('{"transform": true}')
    game = tmp_path / "game.json"
    assert marchland("new", source, "-o", game, "--variant", rules, "--ignore-errors").status == 0
    assert marchland("export", game, "--format", "sheet", "-o", tmp_path / "a.pdf").status == 0
    assert "an army may transform" in pages_of((tmp_path / "a.pdf").read_bytes())[1]
