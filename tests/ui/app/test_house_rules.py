"""House rules are laid over a map by New Game and `new --variant`, and outlast a repair."""

import json
from pathlib import Path

import pytest
from PySide6.QtWidgets import QFileDialog, QPushButton, QWidget

from marchland.board.variant_json import variant_json
from marchland.formats import game, native
from marchland.mapmodel import edits
from marchland.ui.app.documents import GameDocument, MapDocument
from marchland.ui.app.workspace import Workspace
from marchland.ui.play.house_rules import HouseRulesDialog
from marchland.ui.play.new_game import NewGameDialog
from tests.ruled_map import RULES, plain_map, ruled_map
from tools.driving import push


@pytest.fixture
def start(marchland, tmp_path):
    def run(data):
        native.write(plain_map(), tmp_path / "map.svg")
        (tmp_path / "rules.json").write_bytes(data)
        return marchland(
            "new", tmp_path / "map.svg", "-o", tmp_path / "g.json", "--variant", tmp_path / "rules.json"
        )

    return run


@pytest.mark.parametrize(
    "data",
    [json.dumps(RULES).encode(), json.dumps({"variant": RULES}, indent=1).encode("utf-16")],
    ids=["bare", "held"],
)
def test_the_command_lays_rules_over_the_games_own_copy(start, tmp_path, data):
    assert start(data).status == 0
    assert game.map_of(game.read(tmp_path / "g.json")) == ruled_map()
    assert native.read(tmp_path / "map.svg") == plain_map()


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b'{"fog": true,\n}', "line 2, column 1: not JSON"),
        (b"[]", "variant: expected an object"),
        (b'{"fogg": true}', "did you mean fog?"),
        (b'{"fog": true, "fog": false}', '"fog" is given twice'),
        (b'{"immobile": ["XYZ"]}', "variant.immobile: the map has no province XYZ"),
        (b'{"crossings": [{"between": ["RUB", "JAD"], "weak": "half"}]}', "variant.crossings[0].between: no"),
    ],
)
def test_a_bad_file_gets_a_message_with_its_place(start, tmp_path, data, words):
    ran = start(data)
    assert ran.status == 2 and "rules.json: " in ran.err and words in ran.err
    assert not (tmp_path / "g.json").exists()


def test_new_game_takes_rules_from_controls_and_from_a_file(show, tmp_path, monkeypatch):
    (path := tmp_path / "rules.json").write_text('{"immobile": ["sap"]}')
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(path), ""))
    dialog = NewGameDialog(parent := show(QWidget()), plain_map())
    dialog.open()
    push(dialog, "Change the house rules")
    house = parent.findChild(HouseRulesDialog)
    for name in ("Units may transform", "From a File…", "Use These Rules"):
        push(house, name)
    push(dialog, "Start")
    assert variant_json(dialog.session.board.setup.variant) == {"transform": True, "immobile": ["SAP"]}


def test_a_repair_keeps_house_rules_and_takes_the_authors_changes(qapp):
    played = edits.set_immobile(edits.set_rules(plain_map(), transform=True), ["SAP"], True)
    workspace = Workspace(MapDocument(plain_map()))
    workspace.set_game(GameDocument(game.new(played)))
    assert workspace.map_to_play == played and not workspace.game_is_behind
    for old, new in (("SAP", "AAA"), ("AAA", "BBB")):
        workspace.map.apply("", lambda map: edits.set_rules(edits.set_id(map, old, new), last_year=1905))  # noqa: B023
        assert workspace.repair_game()
        rules = variant_json(workspace.game.map.setup.variant)
        assert rules == {"transform": True, "last_year": 1905, "immobile": [new]}
    assert variant_json(workspace.map.map.setup.variant) == {"last_year": 1905}


def test_a_game_without_units_takes_no_house_rules(marchland, show, tmp_path):
    (rules := tmp_path / "rules.json").write_text('{"fog": true}')
    path = Path(__file__).parents[3] / "maps" / "dodecodonia.svg"
    ran = marchland("new", path, "-o", tmp_path / "g.json", "--variant", rules)
    assert ran.status == 2 and "games with units" in ran.err and not (tmp_path / "g.json").exists()
    parent = show(QWidget())
    dialog = NewGameDialog(parent, native.read(path))
    dialog.open()
    shown = [each.text() for each in dialog.findChildren(QPushButton) if each.isVisible()]
    assert "Start" in shown and "Change…" not in shown
