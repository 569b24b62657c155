"""Maps that the real Inkscape has opened and saved."""

import json
from dataclasses import replace

from marchland.bundled import map_path
from marchland.formats import native
from marchland.mapmodel.derive import derive
from marchland.mapmodel.model import Artwork
from marchland.ui.app.opening import load
from tests.files import samples
from tests.files.inkscape import inkscape, with_moved_border


def test_the_standard_map_saved_unchanged_is_the_same_map(marchland, tmp_path):
    inkscape(map_path("standard"), saved := tmp_path / "saved.svg")
    assert saved.read_bytes() != map_path("standard").read_bytes()
    opened = load(saved)
    assert (opened.content, opened.reshaped) == (native.read(map_path("standard")), None)
    assert marchland("diff", "standard", saved) == (0, "", "No differences.\n")


def test_artwork_and_awkward_names_come_through_even_when_every_shape_is_written_anew(tmp_path):
    map = samples.named('<b>&"x"</b>  Москва', "=1+1")
    layers = (
        Artwork("Scan", samples.picture(), "image/png", (0, 0, *map.size), reference=True),
        Artwork("Woods", samples.DRAWING.encode(), "image/svg+xml", (0, 0, *map.size)),
    )
    native.write(map := replace(map, artwork=layers), path := tmp_path / "map.svg")
    there_and_back = (
        "select-by-selector:#marchland-ground path;transform-translate:3,0;transform-translate:-3,0"
    )
    inkscape(path, saved := tmp_path / "saved.svg", f"--actions={there_and_back}", "--export-plain-svg")
    opened = load(saved)
    assert (opened.content, opened.reshaped) == (map, None)


def test_the_commands_notice_a_moved_border_and_can_take_it(marchland, tmp_path):
    moved = with_moved_border(tmp_path)
    status, out, said = marchland("graph", moved)
    assert (status, ["DAL", "MID"] in json.loads(out)["borders"]) == (0, False)
    assert "Another program has reshaped" in said and "+ border DAL - MID" in said
    assert said in marchland("export", moved, "-o", tmp_path / "board.json").err
    (problem,) = [p for p in json.loads(marchland("check", moved, "--json").out) if p["code"] == "reshaped"]
    assert (problem["severity"], problem["provinces"]) == ("warning", ["DAL"])
    refused = marchland("new", moved, "-o", game := tmp_path / "game.json")
    assert refused.status == 2 and "+ border DAL - MID" in refused.err and not game.exists()
    assert marchland("new", moved, "-o", game, "--ignore-errors").status == 0
    assert marchland("import", moved, "-o", taken := tmp_path / "taken.svg", "--take-shapes").status == 0
    assert "MID" in derive(native.read(taken)).borders["DAL"]
    assert marchland("graph", taken).err == ""
