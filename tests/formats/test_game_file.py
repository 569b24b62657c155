import json
from dataclasses import replace

import pytest
from msgspec import structs

from marchland.bundled import map_path
from marchland.errors import MarchlandError
from marchland.formats import game as game_file
from marchland.game.record import Mode, Table


@pytest.fixture(scope="module")
def game():
    game = game_file.new("standard", seed=987654321)
    game.record = structs.replace(game.record, table=Table(Mode.HOT_SEAT, clock=300))
    game.paste("France: Par - Bur\nGermany: Mun - Bur")
    game.resolve()
    game.paste("France: Mar - Spa\nGermany: Kie - Den")
    return game


def test_a_game_comes_back_whole_and_saves_to_the_same_bytes(game, tmp_path):
    game_file.write(game, tmp_path / "game")
    again = game_file.read(tmp_path / "game")
    assert again.record == game.record
    assert game_file.dumps(again) == (tmp_path / "game").read_bytes()
    assert game_file.map_of(again) is game_file.map_of(again, 0)
    assert [game_file.is_game(path) for path in (tmp_path / "game", map_path("standard"), tmp_path)] == [
        True,
        False,
        False,
    ]


def test_a_players_copy_has_no_seed_and_no_other_drafts(game):
    data = game_file.dumps(game, "FRANCE")
    assert [text in data for text in (b"987654321", b"F KIE - DEN", b"A MAR - SPA")] == [False, False, True]
    assert game_file.loads(data).past(0) == game.past(0)


def test_stored_results_are_shown_as_they_were(game):
    data = game_file.dumps(game).replace(b"1 against 1.", b"as once decided.")
    assert any(result.why.endswith("as once decided.") for result in game_file.loads(data).past(0).results)


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        (["format"], "other", "not a Marchland game"),
        (["version"], 99, "newer Marchland"),
        (["version"], "1", "no format version"),
        (["rules"], "chess", "no rules named 'chess'"),
        (["current"], 7, "current phase"),
        (["branches"], {"Main": 7}, "missing"),
        (["branches"], {}, "missing"),
        (["nodes"], [], "missing"),
        (["maps"], [], "map of phase 0 is missing"),
        (["maps"], ["<svg/>"], "its map"),
        (["options"], {"x": 1}, "no option 'x'"),
        (["nodes", 1, "parent"], 1, "does not follow"),
        (["nodes", 1, "position", "units"], 3, r"damaged.*nodes\[1\].position.units"),
        (["nodes", 1, "position", "units"], {"FRANCE": ["A XXX"]}, "F1901M: A XXX: the map has no XXX"),
        (["nodes", 1, "position", "memory"], {"land": 1}, "saved state is damaged"),
        (["nodes", 1, "drafts"], {"SPAIN": ["A MAD H"]}, "no power SPAIN"),
        (["nodes", 1, "turn", "reports", 0, "marks", 0, "path"], ["XXX"], "no XXX"),
        (["nodes", 1, "turn", "reports", 0, "marks", 0, "power"], "SPAIN", "no power SPAIN"),
    ],
)
def test_a_damaged_game_is_refused_in_one_line(game, path, value, message):
    document = part = json.loads(game_file.dumps(game))
    for key in path[:-1]:
        part = part[key]
    part[path[-1]] = value
    with pytest.raises(MarchlandError, match=f"^g.json: .*{message}"):
        game_file.loads(json.dumps(document).encode(), "g.json")


def test_what_is_no_game_is_refused(game):
    whole = game_file.dumps(game)
    for data, message in (
        (b"", "not a"),
        (b"[1]", "not a"),
        (whole[:5000], "cut short"),
        (b"<svg/>", "looks like a map"),
    ):
        with pytest.raises(MarchlandError, match=message):
            game_file.loads(data)


def test_a_new_game_keeps_the_very_map_and_refuses_one_that_could_not_be_reopened(game):
    drawn = replace(game_file.map_of(game), wraps=False)
    assert game_file.map_of(game_file.new(drawn)) is drawn
    with pytest.raises(MarchlandError, match="cannot be played"):
        game_file.new(replace(drawn, provinces={}))
