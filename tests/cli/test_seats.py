import json

import pytest


@pytest.fixture
def game(marchland, tmp_path):
    path = tmp_path / "game.json"
    bots = ("--bot", "France=none", "--bot", "all=quick", "--bot", "italy=random")
    assert marchland("new", "standard", "-o", path, "--seed", 1, *bots).status == 0
    return path


def shown(marchland, game):
    return json.loads(marchland("show", game, "--json", "--as", "GM").out)


def test_seats_are_listed_and_changed(marchland, game):
    assert "France: a person\nGermany: the quick bot\nItaly: the random bot" in marchland("seats", game).out
    assert "Italy: a person" in marchland("seats", game, "--bot", "Italy=none").out
    assert sorted(shown(marchland, game)["bots"]) == ["AUSTRIA", "ENGLAND", "GERMANY", "RUSSIA", "TURKEY"]


@pytest.mark.parametrize(
    ("bot", "cause"),
    [("France=clever", "no bot named 'clever'"), ("Spain=quick", "no power"), ("France", "'='")],
)
def test_a_bad_seat_changes_nothing(marchland, game, bot, cause):
    before = game.read_bytes()
    run = marchland("seats", game, "--bot", "Italy=none", "--bot", bot)
    assert (run.status, cause in run.err, game.read_bytes()) == (2, True, before)


def test_a_suggestion_is_printed_as_a_message_and_given_only_when_asked(marchland, game):
    heading, *orders = marchland("suggest", game, "France", "--bot", "quick").out.splitlines()
    assert (heading, len(orders), shown(marchland, game)["drafts"]) == ("France:", 3, {})
    marchland("suggest", game, "France", "--bot", "quick", "--give")
    assert shown(marchland, game)["drafts"] == {"FRANCE": orders}
    assert "nothing to add" in marchland("suggest", game, "France").err
    assert marchland("suggest", game, "Germany").status == 2


def test_bots_order_when_the_phase_is_resolved_and_not_in_a_preview(marchland, game):
    assert " - " not in marchland("resolve", game, "--preview").out
    assert len(shown(marchland, game)["bots"]) == 6
    marchland("resolve", game)
    assert len(shown(marchland, game)["read"]) == 6
