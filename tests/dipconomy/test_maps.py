"""Dipconomy runs on any map that says what it needs."""

from dataclasses import replace

import pytest

from marchland.bundled import map_path
from marchland.errors import MarchlandError
from marchland.formats import game as game_file
from marchland.formats import native
from marchland.mapmodel import edits
from marchland.mapmodel.check import check
from marchland_dipconomy import RULES
from tests.dipconomy.games import game, money, play, units
from tests.standard.playing import bundled


def with_settings(board, settings):
    powers = tuple(replace(p, settings={**p.settings, **settings.get(p.id, {})}) for p in board.setup.powers)
    return replace(board, setup=replace(board.setup, powers=powers))


def test_the_shared_cases_pass(shared, marchland):
    ran = marchland("replay", "--check", shared / "cases" / "rules-dipconomy.jsonl")
    assert (ran.status, ran.out.split()[-2:]) == (0, ["0", "failed"])


def test_the_bundled_map_is_the_standard_one_under_other_rules():
    ours, standard = bundled("dipconomy"), bundled()
    assert replace(ours, setup=standard.setup) == standard
    assert (ours.setup.rules, ours.setup.powers, ours.victory) == ("dipconomy", standard.setup.powers, 18)


def test_a_map_that_lacks_everything_is_told_so(marchland, tmp_path):
    ran = marchland("new", "ww2-1931", "--rules", "dipconomy", "-o", tmp_path / "game.json")
    assert ran.status == 2
    assert "lacks what Dipconomy needs: the capital, base stability and neighbours of every power" in ran.err


def test_the_check_lists_what_is_lacking():
    drawn = with_settings(native.read(map_path("dipconomy")), {"ITALY": {"capital": ""}})
    (problem,) = (each for each in check(drawn) if each.code == "rules")
    assert (problem.severity, "needs: the capital of Italy" in problem.message) == ("error", True)


def test_a_map_that_lacks_a_little_is_told_what():
    gaps = {"ITALY": {"capital": "", "neighbours": " "}, "TURKEY": {"neighbours": ""}}
    with pytest.raises(MarchlandError, match="the capital of Italy; the neighbours of Italy and Turkey"):
        RULES.prepare(with_settings(bundled(), gaps))


@pytest.mark.parametrize(
    ("key", "value", "problem"),
    [
        ("capital", "Atlantis", "no such province"),
        ("capital", "MUN", "Munich is not one of its home centres"),
        ("stability", "13%", "a decimal below 1"),
        ("neighbours", "Spain", "no power 'Spain'"),
        ("neighbours", "Russia", "its own neighbour"),
        ("neighbours", "Turkey, half Turkey", "is listed twice"),
        ("compulsory", "F STP", "STP/NC or STP/SC"),
        ("compulsory", "F MOS", "cannot stand there"),
        ("compulsory", "tank MOS", "A, LA, HA or F"),
        ("refuge", "UKR", "no fleet can stand there"),
    ],
)
def test_a_setting_that_makes_no_sense_is_named(key, value, problem):
    with pytest.raises(MarchlandError, match=f"Russia's .*'{value}': .*{problem}"):
        RULES.prepare(with_settings(bundled(), {"RUSSIA": {key: value}}))


def test_a_year_is_played_on_the_world_map():
    world = native.read(map_path("ww2-1931"))
    homes = {facts.home: facts.name for facts in world.provinces.values() if facts.home}
    settings = {p: {"capital": home, "stability": ".1", "neighbours": "none"} for p, home in homes.items()}
    session = game_file.new(with_settings(world, settings), "dipconomy", seed=1)
    cash = money(session, "cash", "JAPAN")
    assert cash >= 4
    play(session, f"JAPAN: DIPPLAN {cash}")
    play(session)
    play(session, JAPAN=1)
    assert (session.phase, money(session, "cash", "JAPAN")) == ("S1932B", 2 * cash)
    assert units(session, "FRANCE")


def test_a_game_goes_on_after_a_capital_gets_another_id():
    session = game()
    play(session, "FRANCE: HA PAR B")
    session.repair(game_file.map_text(edits.set_id(game_file.map_of(session), "PAR", "LUT")))
    play(session)
    play(session)
    assert (units(session, "FRANCE"), money(session, "cash", "FRANCE")) == ("HA LUT, LA MAR", 7)
