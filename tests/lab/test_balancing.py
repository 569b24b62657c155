"""The search for a fairer opening."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from marchland import lab
from marchland.board import Variant
from marchland.errors import MarchlandError
from marchland.lab import balancing
from marchland.lab.changes import candidates, describe, edited, holdings
from tests.standard.playing import bundled, with_setup
from tools.benchmarks.wheel import favouring, wheel


@pytest.fixture
def search(monkeypatch):
    """Balances with a clock that counts games, among powers that grow with the homes that they have."""
    played = []

    def play_game(plan, powers, number):
        played.append((plan, number))
        board, random = plan.board, np.random.default_rng([plan.seed, number])
        homes = np.array([len(holdings(board, power)) for power in powers])
        early = homes + random.normal(0, 0.6, len(powers))
        final = 2 * early + random.normal(0, 1, len(powers))
        return SimpleNamespace(scores=(homes, *[early] * 6, final)[: plan.years + 1])

    monkeypatch.setattr(balancing, "play_game", play_game)
    monkeypatch.setattr(balancing, "time", SimpleNamespace(monotonic=lambda: len(played)))

    def run(board, locked=(), seed=1, **more):
        played.clear()
        return balancing.balance(
            lab.TrialSettings(board, seed=seed), locked, **{"seconds": 400, "workers": 0} | more
        )

    run.played = played
    return run


def lopsided():
    return favouring(wheel(), 1, ("mine", "cape"))


def edits_of(found):
    return [edit for proposal in found.proposals for edit in proposal.edits]


def test_it_evens_out_a_lopsided_map_with_few_changes_and_the_same_number_of_centres(search):
    found = search(board := lopsided())
    fairer = edited(board, edits_of(found))
    assert {len(holdings(fairer, power)) for power in board.powers} == {3}
    assert len(found.proposals) <= 3 and len(fairer.centres) == len(board.centres)
    spreads = [found.before.spread, *(proposal.after.spread for proposal in found.proposals)]
    assert spreads == sorted(spreads, reverse=True) and spreads[-1] < spreads[0] / 2
    assert found.gain.low > 0 and "fresh seeds" in found.verdict[1]
    assert len({number for _, number in search.played}) == len(search.played) == found.games


@pytest.mark.parametrize("seed", range(3))
def test_a_fair_map_is_left_alone(search, seed):
    found = search(wheel(), seed=seed)
    assert not found.proposals and found.verdict[0].startswith("No change")


def test_a_locked_power_is_not_touched_even_in_trial_games(search):
    locked = holdings(board := favouring(lopsided(), 2), "P2")
    found = search(board, locked)
    assert found.proposals
    for plan, _ in search.played:
        assert holdings(plan.board, "P2") == locked
        assert {u for u in plan.board.setup.units if u.at in locked} == {
            u for u in board.setup.units if u.at in locked
        }
    assert search(board, board.provinces).verdict == ("Nothing that is unlocked can be changed.",)


def test_it_can_be_cancelled_and_refuses_what_it_cannot_balance(search):
    steps = []
    assert (
        search(lopsided(), progress=lambda *step: steps.append(step), cancelled=lambda: len(steps) > 2)
        is None
    )
    assert steps[-1] == (0.03, "Measuring the map: 12 games")
    with pytest.raises(MarchlandError, match="no supply centres and units"):
        search(bundled("dodecodonia"))


def test_it_keeps_to_its_time_even_if_that_is_too_short(search):
    for seconds in (1, 30):
        found = search(lopsided(), seconds=seconds)
        assert not found.proposals and "too few games" in found.reason and found.games <= seconds + 8


def every_candidate(board):
    return candidates(board, lab.survey(board), (), board.powers, board.powers)


def test_what_a_special_rule_or_a_capital_names_is_never_changed():
    ruled = with_setup(variant=Variant(immobile=("ROM",), victory_needs=(("FRANCE", (("LON",),)),)))
    assert {"ROM", "LON"} <= {edit.province for edit in every_candidate(bundled())}
    assert not {"ROM", "LON"} & {edit.province for edit in every_candidate(ruled)}
    assert "PAR" not in {edit.province for edit in every_candidate(bundled("dipconomy"))}


def test_every_change_can_be_played_and_is_told_in_a_sentence():
    edits = every_candidate(board := bundled())
    for edit in edits:
        unit = edit.after.unit
        assert not unit or board.links(board.kinds[unit.kind].moves)[unit.at]
    lone = {describe(board, (edit,)) for edit in edits if not edit.centres}
    assert {
        "Make Tunis a home centre of Italy, with an army.",
        "Make Brest a neutral centre, with no unit.",
        "Start Italy with a fleet in Rome, not an army.",
    } <= lone
    taken, given = (next(e for e in edits if e.province == id and e.centres) for id in ("POR", "APU"))
    text = "Remove the neutral centre from Portugal, and make Apulia a home centre of Italy, with an army."
    assert describe(board, (taken, given)) == text


def test_a_map_that_opens_with_builds_gets_no_unit():
    board = replace(bundled(), setup=replace(bundled().setup, units=()))
    assert not any(edit.after.unit for edit in every_candidate(board))
