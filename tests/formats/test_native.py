import json
import os
import re
import subprocess
import sys
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pytest
from lxml import etree

from marchland.board import BuildSites, Movement, UnitKind
from marchland.bundled import bundled_maps
from marchland.errors import MarchlandError
from marchland.formats import native
from marchland.formats.native_changes import shape_changes
from marchland.mapmodel import edits
from marchland.mapmodel.derive import derive
from marchland.mapmodel.model import Artwork, Cover, Ground, Look
from tests.maps_by_hand import at, cells, sketch

AWKWARD = '<b>&"x"</b> ]]> \x01\uffff Москва'
FIXTURE = Path(__file__).with_name("map-format-1.svg")


def everything():
    """A map that uses every part of the format."""
    map = edits.add_power(sketch("n n n n \n A B C D \n s s s #X", wraps=True), "Red", "Ruddy")
    map = edits.replace_power(
        map, "RED", replace(map.setup.powers[0], colour="#aa3322", settings={"seat": "A"})
    )
    map = edits.replace_kind(
        map, None, UnitKind("P", "plane", Movement.ARMY, Fraction(1, 2), 2, True, "plane")
    )
    map = edits.set_setup(map, title=AWKWARD, notes="one\ntwo\r\n", victory=2, builds=BuildSites.OWNED)
    map = edits.set_properties(map, ["A"], home="RED", aliases=("Aa",), region="West", convoys=True)
    map = edits.add_strait(edits.add_canal(map, [at(2.5, 1), at(2.5, 2)]), "C", "D")
    map = edits.add_arrow(map, [at(0.5, 1.1), at(1.5, 0.5), at(2.5, 1.5)], one_way=True, retreats=False)
    map = edits.name_coast(edits.add_barrier(map, "A", "B", fleets=False), "B", "NC", "WC")
    map = edits.set_fleet_position(
        edits.set_positions(map, "B", name=at(1.5, 1.5), name_angle=30), "B/WC", at(1.5, 1.1)
    )
    map = edits.paint(
        edits.set_unit(map, "B/WC", "RED", "F"), cells(3.2, 1.2, 3.5, 1.5), Ground("D", Cover.WATER)
    )
    return replace(
        map,
        provinces={**map.provinces, "D": replace(map.provinces["D"], name=AWKWARD)},
        artwork=(Artwork("Scan", b"\x89PNG", "image/png", (0, 0, 4000, 3000), 0.5, reference=True),),
        look=Look("night", {"sea": "#112233"}, 300),
    )


def test_saving_then_loading_changes_nothing(tmp_path):
    native.write(everything(), tmp_path / "a map.svg")
    assert native.read(tmp_path / "a map.svg") == everything()
    assert [path.name for path in tmp_path.iterdir()] == ["a map.svg"]


def test_a_file_of_format_1_opens_whole():
    assert native.read(FIXTURE) == everything()


@pytest.mark.parametrize("name", bundled_maps())
def test_loading_then_saving_a_bundled_map_gives_the_same_bytes(name):
    data = bundled_maps()[name].read_bytes()
    assert native.dumps(native.loads(data, name)) == data  # Unlike `read`, this validates a bundled map.


def test_the_bytes_do_not_depend_on_the_process():
    script = "from tests.formats.test_native import *; sys.stdout.buffer.write(native.dumps(everything()))"
    other = subprocess.run(
        [sys.executable, "-c", script],
        capture_output=True,
        check=True,
        cwd=Path(__file__).parents[2],
        env={**os.environ, "PYTHONHASHSEED": "7"},
    )
    assert other.stdout == native.dumps(everything())


def test_moving_one_point_changes_few_lines():
    map = sketch("A B C D E F")
    before, after = (
        set(native.dumps(each).splitlines()) for each in (map, edits.move_point(map, at(1, 0), at(1.1, 0)))
    )
    assert 0 < len(after - before) <= 7


def test_names_stay_text():
    assert etree.fromstring(native.dumps(everything())).findall(".//{*}b") == []


def test_a_failed_save_leaves_the_old_file_whole(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    path = tmp_path / "map.svg"
    path.write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(MarchlandError, match=r"map\.svg: cannot be written: No space left"):
        native.write(everything(), path)
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("map.svg", "old")]


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text[: len(text) // 2], "line"),
        (lambda text: "", "empty"),
        (lambda text: '<svg xmlns="http://www.w3.org/2000/svg"/>', "marchland import"),
        (lambda text: "{}", "not a map"),
        (lambda text: text.replace('version="2">', 'version="3">'), "newer Marchland"),
        (lambda text: text.replace('"grid":10', '"grid":"ten"'), "line 6: bad <page>"),
        (lambda text: text.replace('"1/2"', '"1/0"'), "bad <kind>"),
        (lambda text: text.replace('"home":"RED"', '"home":"BLUE"'), "unknown power BLUE"),
        (lambda text: text.replace("#aa3322", "url(x)"), "not a colour"),
        (lambda text: re.sub('<m:arc>{"left":"A","right":"B".*', "", text), "do not close"),
        (lambda text: re.sub('<m:province>{"id":"N".*', "", text), "unknown province 'N'"),
        (lambda text: text.replace("[1000,1000,0,1000]", "[1000,1000,1500,500,-1500,500]"), "borders cross"),
        (lambda text: text.replace('"size":[4000,3000]', '"size":[4000,4000]'), "do not frame the page"),
    ],
)
@pytest.mark.parametrize("command", ["graph", "check"])
def test_a_damaged_file_gets_one_line_and_status_2(marchland, tmp_path, command, damage, cause):
    path = tmp_path / "bad.svg"
    path.write_text(damage(native.dumps(everything()).decode()), encoding="utf-8")
    status, out, err = marchland(command, path)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert str(path) in err
    assert cause in err


def test_a_missing_file_gets_one_line_and_status_2(marchland):
    assert marchland("graph", "nowhere.svg") == (2, "", "marchland: nowhere.svg: no such file\n")


def test_graph_prints_the_board(marchland):
    graph = json.loads(marchland("graph", FIXTURE).out)
    assert (graph["size"], graph["victory"]) == ([400, 300], 2)
    assert (graph["units"], graph["centres"]) == ({"RED": ["F B/WC"]}, {"RED": ["A"]})
    assert graph["arrows"] == graph["one_way"] == [["A", "C"]]
    assert graph["provinces"]["A"] == {
        "name": "Aland",
        "terrain": "coast",
        "supply_centre": True,
        "home": "RED",
        "coasts": ["NC", "SC"],
        "at": [50, 150],
        "canal": False,
        "region": "West",
    }
    assert [id for id, province in graph["provinces"].items() if province["canal"]] == ["C"]
    assert graph["army_edges"] == [["A", "C"], ["A", "D"], ["B", "C"], ["C", "D"]]
    assert ["D", "X"] in graph["borders"]


def test_check_exits_with_1_for_an_error_alone(marchland, tmp_path):
    native.write(sketch("A B \n C D"), tmp_path / "grid.svg")
    status, out, _ = marchland("check", tmp_path / "grid.svg", "--json")
    assert (status, [problem["code"] for problem in json.loads(out)]) == (0, ["no-powers", "point-contact"])
    status, out, _ = marchland("check", FIXTURE)
    assert status == 1
    assert out.startswith("error: Winning takes 2 centres, but only 1 can be reached.")


def test_diff_lists_links_and_facts(marchland, tmp_path):
    old = sketch("A B C")
    new = edits.set_properties(edits.add_barrier(old, "A", "B"), ["C"], supply_centre=True)
    native.write(old, tmp_path / "old.svg")
    native.write(edits.add_arrow(new, [at(0.5, 0.5), at(2.5, 0.5)], one_way=True), tmp_path / "new.svg")
    assert marchland("diff", tmp_path / "old.svg", tmp_path / "new.svg").out.splitlines() == [
        "~ province C: supply centre no -> yes",
        "+ border A - C",
        "- army link A - B",
        "+ army link A > C",
        "+ arrow A - C",
    ]
    assert marchland("diff", tmp_path / "old.svg", tmp_path / "old.svg") == (0, "", "No differences.\n")


def reshaped(map, ground, **attributes):
    root = etree.fromstring(native.dumps(map))
    root.xpath(f'//*[@*[local-name()="ground"]="{ground}"]')[0].attrib.update(attributes)
    return etree.tostring(root)


def test_a_file_that_was_only_written_again_has_no_changed_shapes():
    map = sketch("A B C")
    assert shape_changes(reshaped(map, "A", d="M0.2 0H1000.4V1000H0Z"), "map", map) is None


def test_a_border_that_another_program_moved_is_noticed_but_the_data_stays_the_truth():
    map = sketch("A B C")
    data = reshaped(map, "A", d="M0 0H1000L2300 500L1000 1000H0Z")
    assert native.loads(data, "map") == map
    changes = shape_changes(data, "map", map)
    assert (changes.provinces, changes.lines) == (("A",), ("+ border A - C", "+ army link A - C"))
    assert "C" in derive(changes.map).army_links["A"]


def test_ground_that_a_shape_gave_up_goes_to_its_neighbour():
    map = sketch("A B \n A B \n C C")
    changes = shape_changes(reshaped(map, "A", d="M0 0H1000V2000H0V1200H600V400H0Z"), "map", map)
    assert changes.provinces == ("A",)
    changes = shape_changes(reshaped(map, "A", d="M0 0H1000V1700H0Z"), "map", map)
    assert changes.lines == ()
    assert edits.part_at(changes.map, at(0.5, 1.9))[0] == Ground("C")


def test_a_map_that_is_read_twice_shares_its_arcs():
    assert native.read(FIXTURE).arcs is native.read(FIXTURE).arcs


def test_piped_output_is_utf_8_whatever_the_system_prefers():
    ran = subprocess.run(
        [sys.executable, "-m", "marchland", "diff", FIXTURE, "standard"],
        capture_output=True,
        check=True,
        env={**os.environ, "PYTHONIOENCODING": "cp1252"},
    )
    assert "Москва" in ran.stdout.decode()
