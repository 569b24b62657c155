"""Files of every version open for ever. Never edit one of these: give the format a new version, and run
`python -m tests.promises.record`.
"""

import json
import re

import pytest

from marchland.formats import game, native, native_data
from marchland.game import MASTER
from marchland.game.registry import rule_sets
from tests.promises.shapes import shapes
from tests.promises.specimens import FILES, GAMES, MAPS, expected_file, found_in


def each(paths):
    return pytest.mark.parametrize("path", sorted(paths), ids=lambda path: f"{path.parent.name}/{path.name}")


def holds(found, expected):
    """Keys may be added."""
    if isinstance(expected, dict) and isinstance(found, dict):
        return {key: holds(found.get(key), value) for key, value in expected.items()}
    if isinstance(expected, list) and isinstance(found, list) and len(found) == len(expected):
        return [holds(*pair) for pair in zip(found, expected, strict=True)]
    return found


def test_every_version_has_a_map_and_a_game_of_each_rule_set():
    for kind, suffix, newest in (("map", "svg", native_data.VERSION), ("game", "json", game.VERSION)):
        names = {"standard", "dipconomy", "dodecodonia", "ww2-1931"}
        for version in range(1, newest + 1):
            names |= set(rule_sets()) if version == newest else set()
            assert names <= {path.stem for path in FILES.glob(f"{kind}-{version}/*.{suffix}")}


@each([*FILES.glob("*/*.svg"), *FILES.glob("*/*.json")])
def test_it_opens_whole(path):
    expected = json.loads(expected_file(path).read_bytes())
    assert holds(found_in(path), expected) == expected


@each(path for path in FILES.glob("*/*.json") if "copy" not in path.stem)
def test_the_rules_still_take_every_saved_position_and_the_game_goes_on(path):
    session = game.read(path)
    for moment in session.timeline():
        session.go_to(moment.id)
        assert session.view(MASTER).phase == session.record.node.position.phase
    nodes = len(session.record.nodes)
    session.resolve()
    assert len(game.loads(game.dumps(session)).record.nodes) > nodes


@each(GAMES.glob("*.json"))
def test_a_game_is_written_as_its_version_was(path):
    assert game.dumps(game.read(path)) == path.read_bytes()


@each(path for path in GAMES.glob("*.json") if "copy" not in path.stem)
def test_the_rules_save_their_own_state_as_they_did(path):
    session = game.read(path)
    rules, record = rule_sets()[session.record.rules], session.record
    for moment in session.timeline():
        saved = record.nodes[moment.id].position
        assert (
            rules.position(rules.load(session.history.board(moment.id), record.options, saved), MASTER)
            == saved
        )


@each(MAPS.glob("*.svg"))
def test_a_maps_data_is_written_as_its_version_was(path):
    """The picture around the data is free to change."""
    data = re.compile(b"<metadata>.*</metadata>", re.DOTALL)
    assert data.findall(native.dumps(native.read(path))) == data.findall(path.read_bytes()) != []


@pytest.mark.parametrize(("path", "lines"), shapes().items(), ids=["map", "game"])
def test_no_key_comes_or_goes_without_a_new_version(path, lines):
    assert lines == path.read_text(encoding="utf-8").splitlines()


@pytest.mark.parametrize(
    ("command", "path", "version"),
    [
        ("check", MAPS / "standard.svg", b'<m:map version="'),
        ("show", GAMES / "standard.json", b'"version": '),
    ],
)
def test_a_newer_version_is_refused(marchland, tmp_path, command, path, version):
    (newer := tmp_path / path.name).write_bytes(path.read_bytes().replace(version, version + b"9", 1))
    ran = marchland(command, newer)
    assert ran.status == 2 and ran.err.startswith(f"marchland: {newer}: saved by a newer Marchland")
