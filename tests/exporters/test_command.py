import csv
import json
import subprocess
import sys
from dataclasses import replace

import pytest

from marchland.formats import game, native
from tests.exporters.boards import changed, isthmus
from tests.mapgen.bricks import bricks


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    map = changed(isthmus(), ISL={"name": "=1+1", "region": '@"Île", b'})
    native.write(map := replace(map, arrows=(replace(map.arrows[0], retreats=False),)), tmp_path / "a.svg")
    game.write(game.new(map), tmp_path / "game.json")
    return tmp_path


def contents(folder):
    return {path.name: path.is_file() and path.read_bytes() for path in folder.iterdir()}


def test_a_picture_says_that_it_leaves_out_hidden_arrows(marchland, folder):
    map = isthmus()
    native.write(replace(map, look=replace(map.look, hide_arrows=True)), folder / "hidden.svg")
    assert "leaves out 1 arrow." in marchland("export", "hidden.svg", "-o", "b.svg").err


def test_json_is_the_whole_board(marchland, folder):
    for _ in range(2):
        assert marchland("export", "a.svg", "-o", "b.json") == (0, "", "")
    board = json.loads((folder / "b.json").read_bytes())
    assert board == json.loads(marchland("graph", "a.svg").out)
    assert board["no_retreat"] == [["army", "EAS", "ISL"], ["army", "ISL", "EAS"]]
    assert (board["first_year"], board["unit_kinds"]["F"]["moves"]) == (1066, "fleet")
    assert (board["provinces"]["ISL"]["name"], board["powers"]["RUBY"]["colour"]) == ("=1+1", "#aa2222")


def test_csv_has_a_row_for_each_province_and_no_formula(marchland, folder):
    ran = marchland("export", "game.json", "--format", "CSV", "-o", "table")
    with (folder / "table").open(encoding="utf-8-sig", newline="") as file:
        rows = {row["id"]: row for row in csv.DictReader(file)}
    assert rows.keys() == isthmus().provinces.keys()
    assert [rows["ISL"][key] for key in ("name", "region", "no_retreat")] == ["'=1+1", '\'@"Île", b', "EAS"]
    assert rows["MID"]["fleet_links"] == "NC: CAN NOR WES; SC: CAN SOU"
    assert (rows["MID"]["unit"], rows["CAN"]["canal"], rows["CAN"]["army_links"]) == (
        "F MID/NC",
        "true",
        "MID",
    )
    assert "the victory count (5)" in ran.err
    assert "opening position" in ran.err


def test_geojson_of_a_map_from_the_world(marchland, folder):
    marchland("import", bricks(folder, 10, 45, 1), "-o", "world.svg")
    ran = marchland("export", "world.svg", "--format", "geojson", "-o", "b.geojson")
    features = json.loads((folder / "b.geojson").read_bytes())["features"]
    assert {feature["id"] for feature in features} == native.read(folder / "world.svg").provinces.keys()
    assert "GeoJSON leaves out" in ran.err


def test_a_map_file_has_its_picture_under_both_names(marchland, folder):
    marchland("export", "standard", "-o", "b.map")
    ran = marchland("export", "a.svg", "--format", "diplomacy", "-o", "b.map")
    assert (ran.status, ran.out) == (0, "")
    assert "note: The ban on retreats is left out between: EAS and ISL." in ran.err
    assert (folder / "b.svg").read_bytes() == (folder / "b.map.svg").read_bytes()


@pytest.mark.parametrize("stem", ["a", "drawing"])
def test_the_picture_never_replaces_a_file_that_was_not_named(marchland, folder, stem):
    (folder / "drawing.svg").write_text("<svg/>")
    before = contents(folder)
    assert f"{stem}.svg is another file" in marchland("export", "a.svg", "-o", f"{stem}.map").err
    assert before.items() < contents(folder).items()
    assert marchland("import", f"{stem}.map", "-o", "back.svg").status == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("a.svg --format json -o a.svg", "reads that file"),
        ("game.json --format json -o game.json", "reads that file"),
        ("a.svg --format json -o game.json", "holds a game"),
        ("a.svg --format jdip -o new.svg", "cannot end in .svg"),
        ("a.svg --format diplomacy -o b.txt", "ends in .map"),
        ("a.svg -o taken.map", "not an ordinary file"),
        (f"a.svg -o {'b' * 250}.map", "cannot be written"),
        ("a.svg -o gone/b.map", "cannot be written"),
        ("a.svg -o b.csv --width 300", "--width is for pictures"),
        ("a.svg --format godip -o b.zip", "jdip, diplomacy, json, csv, geojson"),
        ("a.svg --format geojson -o b.geojson", "world"),
        ("gone.svg -o b.zip", "no such file"),
    ],
)
def test_refusals_write_nothing(marchland, folder, arguments, message):
    (folder / "taken.map.svg").mkdir()
    before = contents(folder)
    ran = marchland("export", *arguments.split())
    assert (ran.status, ran.err.count("\n"), contents(folder)) == (2, 1, before)
    assert message in ran.err


def test_no_qt_is_loaded_and_another_process_gives_the_same_bytes(marchland, folder):
    names = ["b.zip", "b.map", "b.json", "b.csv"]
    for name in names:
        marchland("export", "a.svg", "-o", name)
    before = contents(folder)
    script = f"""
import sys
from marchland.cli import cli
for name in {names}:
    cli.main(["export", "a.svg", "-o", name], standalone_mode=False)
print(sorted({{"PySide6", "diplomacy"}} & sys.modules.keys()))
"""
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert (ran.stdout.strip(), contents(folder)) == ("[]", before)
