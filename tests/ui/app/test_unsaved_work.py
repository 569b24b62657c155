"""The window never drops a game or a map without asking."""

from marchland.bundled import map_path
from marchland.formats import game, native
from marchland.mapmodel import edits
from marchland.ui.play.new_game import NewGameDialog
from tests.ui.app.steps import press, retitle
from tests.ui.duel import duel
from tools.driving import push

DODECODONIA = map_path("dodecodonia")


def test_a_dealt_game_is_not_dropped_at_quit(launch, user, tmp_path):
    window = launch(DODECODONIA, "play")
    dealt = window.workspace.game.session.record
    user.will("Cancel", "Save", path := tmp_path / "dealt.json")
    assert not window.close()
    assert window.close()
    assert game.read(path).record.draws == dealt.draws != {}


def test_a_change_of_title_does_not_deal_again(launch):
    window = launch(DODECODONIA, "play")
    dealt = window.workspace.game.session.position()
    press(window, "F5")
    retitle(window, "Twelve nations")
    press(window, "F5")
    assert window.workspace.game.map.setup.title == "Twelve nations"
    assert window.workspace.game.session.position() == dealt


def test_a_new_game_does_not_replace_a_dealt_one_unasked(launch, user):
    window = launch(DODECODONIA, "play")
    dealt = window.workspace.game
    press(window, "Ctrl+Shift+N")
    user.will("Cancel")
    push(window.findChild(NewGameDialog), "Start")
    assert window.workspace.game is dealt


def test_a_game_that_was_set_up_in_the_dialog_is_not_dropped(launch, map_file, user):
    window = launch(map_file)
    press(window, "Ctrl+Shift+N")
    push(window.findChild(NewGameDialog), "Start")
    user.will("Cancel")
    assert not window.close()


def test_a_game_with_nothing_chosen_or_dealt_closes_with_no_question(launch, map_file):
    assert launch(map_file, "play").close()


def test_edits_to_a_games_map_are_not_dropped_after_starting_again(launch, tmp_path, user):
    game.write(game.new(duel()), path := tmp_path / "game.json")
    window = launch(path, "edit")
    window.workspace.map.apply("Unit", lambda map: edits.set_unit(map, "DAL", "RED", "A"))
    edited = window.workspace.map.map
    user.will("Start Again", "Save", kept := tmp_path / "kept.svg")
    press(window, "F5")
    assert window.close()
    assert native.read(kept) == edited


def test_a_map_whose_file_has_gone_is_not_dropped(launch, map_file, user):
    window = launch(map_file)
    map_file.unlink()
    user.will("Save")
    assert window.close()
    assert native.read(map_file) == duel()
