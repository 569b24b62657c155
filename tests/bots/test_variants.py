"""Bots and the lab under special rules."""

import pytest

from marchland.board import NEUTRAL, Unit
from marchland.board.variant_json import lay_over
from marchland.bots import QUICK, STRONG
from marchland.bots.sight import Phase
from marchland.lab.playout import play_out
from marchland.lab.results import TrialSettings
from marchland.lab.surveying import survey
from marchland.lab.trial import run_trial
from marchland.standard import RULES
from tests.standard.playing import Turn, bundled, graph_board, position, with_setup

both = pytest.mark.parametrize("bot", [QUICK, STRONG], ids=["quick", "strong"])


def orders(bot, state, seat="FRANCE", seeds=range(3)):
    return [Phase(RULES, state.board, {}, state).ask(bot, seat, seed)[0] for seed in seeds]


def fork(**variant):
    """From HUB, the centres NEAR and FAR are one move and two away, and the plain LANE leads to FAR."""
    links = [("HUB", "NEAR"), ("HUB", "LANE"), ("LANE", "FAR"), ("HUB", "SIDE"), ("SIDE", "NEAR")]
    return lay_over(graph_board(links, centres={"NEAR", "FAR"}), variant)


@both
def test_a_garrison_is_attacked_with_support_even_over_a_weak_crossing(bot):
    for board in fork(), fork(crossings=[{"between": ["HUB", "NEAR"], "weak": "half"}]):
        state = position("RED: A HUB, A SIDE; NEUTRAL: A NEAR", "F1901M", "NEUTRAL: NEAR; RED: FAR", board)
        assert all(Turn({"RED": own}, state).dislodged == {"A NEAR"} for own in orders(bot, state, "RED"))


@both
def test_a_unit_goes_round_a_gate_that_is_shut_to_it(bot):
    board = fork(crossings=[{"between": ["HUB", "NEAR"], "gate": "FAR"}])
    for own in orders(bot, position("RED: A HUB", centres={}, board=board), "RED"):
        assert own in (("A HUB - LANE",), ("A HUB - SIDE",))


def test_the_province_that_victory_needs_comes_first():
    def moves(board):
        return set(orders(QUICK, position("RED: A HUB", "F1901M", {}, board), "RED"))

    assert moves(fork()) == {("A HUB - NEAR",)}
    assert moves(fork(victory_needs={"RED": [["LANE"]]})) == {("A HUB - LANE",)}


@both
def test_a_stranded_army_becomes_a_fleet(bot):
    state = position(
        "ENGLAND: A LON", centres="ENGLAND: LON, EDI, LVP", board=lay_over(bundled(), {"transform": True})
    )
    assert set(orders(bot, state, "ENGLAND")) == {("A LON T",)}


def test_an_extra_build_site_is_used():
    state = position(
        "FRANCE: A PAR", "W1901A", "FRANCE: PAR, BEL", lay_over(bundled(), {"build_sites": {"BEL": []}})
    )
    assert all(order.endswith("BEL B") for (order,) in orders(QUICK, state))


def test_the_lab_leaves_the_neutral_out_and_ends_in_the_last_year():
    garrisons = tuple(Unit(NEUTRAL, "A", id) for id in ("BEL", "SPA", "SER"))
    board = lay_over(with_setup(units=bundled().setup.units + garrisons), {"last_year": 1902})
    played = play_out(TrialSettings(board, games=1), tuple(board.powers), 1)
    assert played.years == (1901, 1902) and not any(NEUTRAL in pair for pair in played.attacks)
    assert survey(board).neutrals == survey(bundled()).neutrals


def test_the_survey_goes_by_the_crossings_and_the_real_victory():
    def france(**variant):
        return survey(lay_over(bundled(), variant)).powers["FRANCE"]

    shut = [{"between": [id, "POR"], "closed_in": "fall"} for id in ("SPA", "MAO")]
    assert "POR" in {prize.centre for prize in france().prizes} - {
        p.centre for p in france(crossings=shut).prizes
    }
    road = france(victory_by_power={"FRANCE": 5}, victory_needs={"FRANCE": [["MOS"]]}).road
    assert len(road.centres) == 2 and "MOS" in road.centres


def test_the_lab_sees_the_whole_of_a_game_in_fog():
    board = lay_over(bundled(), {"fog": True, "last_year": 1901, "calendar": {"first": -220}})
    assert survey(board).powers == survey(bundled()).powers
    results = run_trial(TrialSettings(board, games=1))
    assert results.has_centres and results.steps == ("Start", "220 BC")
