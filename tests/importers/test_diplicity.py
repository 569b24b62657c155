import json
import re

import pytest

from marchland.board import Calendar, Unit
from marchland.errors import MarchlandError
from marchland.formats.importing import import_map
from marchland.mapmodel.derive import derive

PICTURE = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 300 200">
<g id="background"><rect width="300" height="100" fill="#9bd"/>
<rect y="100" width="300" height="100" fill="#edb"/></g>
<g id="provinces" style="display:none">
<path id="north-sea" d="M0 0H300V100H0z"/><path id="wes" d="M0 100H100V200H0z"/>
<path id="mid" d="M100 100H200V200H100z"/><path id="eas" d="M200 100H300V200H200z"/></g></svg>"""


def province(id, type, **links):
    ends = [{"to": to.replace("_", "-"), "pass": who} for to, who in links.items()]
    return {"id": id, "name": id.title(), "type": type, "supplyCenter": type != "sea", "adjacencies": ends}


def document(**changes):
    """WES and MID touch but have no link, and WES and EAS have one but do not touch."""
    return {
        "schemaVersion": 1,
        "name": "Shore",
        "nations": [
            {"id": "new-york", "name": "New York", "color": "#FF0000"},
            {"id": "minor", "name": "Minor", "color": "#888888", "non_playable": True},
        ],
        "provinces": [
            province("north-sea", "sea", wes="fleet", mid="fleet", eas="fleet"),
            province("wes", "coastal", north_sea="fleet", eas="army") | {"homeNation": "new-york"},
            province("mid", "coastal", north_sea="fleet", eas="both"),
            province("eas", "coastal", north_sea="fleet", mid="both", wes="army"),
        ],
        "initialState": {
            "phase": {"season": "Spring", "year": -50, "type": "Movement"},
            "units": [
                {"nation": "new-york", "type": "Fleet", "location": "wes"},
                {"nation": "minor", "type": "Army", "location": "eas"},
            ],
            "supplyCenters": [
                {"nation": "new-york", "province": "wes"},
                {"nation": "minor", "province": "eas"},
            ],
        },
    } | changes


@pytest.fixture
def files(tmp_path):
    def write(content, name="shore.dvar", encoding="utf-8"):
        text = content if isinstance(content, str) else json.dumps(content, indent=1)
        (tmp_path / name).write_text(text, encoding)
        (tmp_path / "shore.dsvg").write_text(PICTURE)
        return [tmp_path / name, tmp_path / "shore.dsvg"]

    return write


@pytest.mark.parametrize(("name", "encoding"), [("shore.dvar", "utf-8"), ("other.json", "utf-16")])
def test_the_board_is_exactly_the_variants(files, name, encoding):
    conditions = [
        {"type": "supply-center-majority", "supplyCenters": 3},
        {"type": "province-control", "provinces": ["mid"]},
    ]
    imported = import_map(files(document(victoryConditions=conditions), name, encoding))
    board = derive(imported.map)
    assert board.army_links == {"WES": {"EAS"}, "MID": {"EAS"}, "EAS": {"MID", "WES"}}
    assert (board.fleet_links["WES"], board.fleet_links["MID"]) == ({"NORTH_SEA"}, {"NORTH_SEA", "EAS"})
    assert set(board.setup.units) == {Unit("NEW_YORK", "F", "WES"), Unit("NEUTRAL", "A", "EAS")}
    assert board.opening_owners == {"WES": "NEW_YORK", "EAS": "NEUTRAL"}
    assert (board.victory, board.setup.variant.calendar) == (3, Calendar(first=-50))
    assert "not supported: a power wins by holding MID" in board.setup.notes


@pytest.mark.parametrize("given", [0, 1])
@pytest.mark.parametrize("name", ["shore.dvar", "shore.dvar.json"])
def test_either_file_finds_the_other(files, given, name, tmp_path):
    (tmp_path / "other.dsvg").write_text("<svg/>")
    assert import_map(files(document(), name)[given]).map.setup.title == "Shore"


def test_a_file_that_lists_no_links_takes_the_pictures(files):
    seed = {
        "name": "Shore",
        "nations": [{"name": "New York", "color": "#FF0000"}],
        "provinces": [p | {"supply_center": p["supplyCenter"]} for p in document()["provinces"]],
        "initial_phase": {"season": "Spring", "year": 1800, "type": "Movement"},
        "initial_units": [{"type": "Army", "nation": "New York", "province": "wes"}],
        "initial_supply_centers": [{"nation": "New York", "province": "wes"}],
    }
    for entry in seed["provinces"]:
        del entry["adjacencies"]
    imported = import_map(files(seed, "shore.json"))
    assert derive(imported.map).army_links["WES"] == {"MID"}
    assert imported.map.provinces["WES"].home == "NEW_YORK"
    assert "lists no links" in imported.notes[0].message


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (json.dumps(document(), indent=1).replace('"Shore",', '"Shore"'), "(line 4)"),
        (json.dumps(document()).replace('"army"', '"wing"'), "$.provinces[1].adjacencies[1].pass"),
        (
            document(provinces=[province("wes", "land", far="army")]),
            "adjacencies of wes: there is no province 'far'",
        ),
        (document(nations=[]), "the home of wes: there is no nation 'new-york'"),
        (document(schemaVersion=2), "schemaVersion is 2"),
    ],
    ids=["syntax", "value", "province", "nation", "version"],
)
def test_a_fault_is_named_with_its_file_and_place(files, content, message):
    with pytest.raises(MarchlandError, match=f"shore.dvar: .*{re.escape(message)}"):
        import_map(files(content))


def test_a_missing_picture_is_asked_for(files):
    dvar, dsvg = files(document())
    dsvg.unlink()
    with pytest.raises(MarchlandError, match=r"its picture shore\.dsvg is not beside it"):
        import_map(dvar)
