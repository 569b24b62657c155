import csv
import io
import multiprocessing
import threading
from dataclasses import replace
from functools import partial

import pytest

from marchland import lab
from marchland.board import Power
from marchland.bots import playing
from marchland.errors import MarchlandError
from marchland.formats import game as game_file
from marchland.game import Fate, View
from marchland.game.view import Piece, Scene
from marchland.lab import TrialSettings, imbalance
from marchland.lab.json_output import trial_json
from tests.standard.playing import bundled
from tools.benchmarks.wheel import favouring, wheel


def trial(board, games, **plan):
    return lab.run_trial(TrialSettings(board, games, **plan), workers=0)


@pytest.fixture(scope="module")
def fair():
    return trial(wheel(3, shuffle=1), 200, years=5)


@pytest.fixture(scope="module")
def planted():
    return trial(favouring(wheel(3, shuffle=1), 1, ("mine", "cape")), 200, years=5, seed=2)


def test_like_powers_have_no_favourite(fair):
    assert [own.edge for own in fair.powers.values()] == [0, 0, 0]
    assert "No power does better or worse" in fair.verdict[-1]


def test_a_planted_advantage_is_found(fair, planted):
    assert [power for power, own in planted.powers.items() if own.edge > 0] == ["P1"]
    assert "Favoured by more than chance: Power 1" in planted.verdict[1]
    comparison = lab.compare(fair, planted)
    gain = next(d for d in comparison.differences if (d.power, d.measure) == ("P1", lab.Measure.CENTRES))
    assert gain.real and gain.change > 0
    assert any(line.startswith("Power 1") for line in comparison.verdict)


def test_the_verdict_sets_the_imbalance_beside_the_standard_boards(fair, planted):
    assert "The imbalance is smaller than the standard board's" in fair.verdict[1]
    assert trial_json(planted)["imbalance"]["centres"] > trial_json(fair)["imbalance"]["centres"]
    games = [replace(fair.games[0], centres={"P0": 9, "P1": 3})] * 2
    assert imbalance.imbalance_of(games, True) == (0.5, None)
    (sentence,) = imbalance.described(imbalance.Imbalance(2 * imbalance.STANDARD.centres, None))
    assert "is 2.0 times as large as the standard board's" in sentence


def test_another_seed_is_no_real_difference(fair):
    again = trial(fair.plan.board, 20, years=5, seed=7)
    assert again.games != fair.games[:20]
    assert not any(difference.real for difference in lab.compare(fair, again).differences)


def test_a_comparison_says_what_it_cannot_compare(fair):
    verdict = " ".join(lab.compare(fair, trial(wheel(4), 2, years=1)).verdict)
    assert "Only in the second map, and so not compared: Power 3." in verdict
    assert "differ in their time limit" in verdict


@pytest.mark.parametrize("name", ["standard", "dipconomy", "ww2-1931", "dodecodonia"])
def test_every_game_adds_up_and_replays(name):
    plan = TrialSettings(bundled(name), 2, seed=5, years=30 if name == "dodecodonia" else 1)
    results = lab.run_trial(plan, workers=0)
    for own in results.powers.values():
        assert own.wins + own.draws + own.survivals + own.eliminations == 2
        assert len(own.centres_by_year) == len(own.out_by_year) == len(results.steps)
        assert own.out_by_year[-1].value == own.eliminations / 2
    assert sum(results.attacks.values()) + sum(results.fighting.values()) > 0
    assert bool(results.use) == results.has_centres == (name != "dodecodonia")
    assert all(len(row) == len(t.columns) for t in lab.trial_tables(results).values() for row in t.texts())
    standings = lab.replay(plan, 2, partial(game_file.new, name)).standings()
    assert {row.power: row.score for row in standings} == results.games[1].centres
    assert {row.power: row.fate for row in standings} == results.games[1].fates


def test_opening_builds_are_no_year():
    board = wheel(3)
    results = trial(replace(board, setup=replace(board.setup, units=())), 1, years=2)
    assert results.steps == ("Start", "1901", "1902")
    assert results.lengths == {2: 1}


def test_what_is_counted_in_a_known_game(monkeypatch):
    def view(phase, scores, units="P0 X100", **ending):
        pieces = tuple(Piece(power, "army", at) for power, at in map(str.split, units.split(",")))
        return View(phase, "", (), Scene({"X110": "P1"}, pieces), scores=scores, **ending)

    spring = view("S1901M", {"P0": 3, "P1": 3, "P2": 3}, "P0 X100,P0 X101,P0 X102,P1 X107,P2 X114")
    orders = {
        "P0": ("A X100 - X107", "A X101 - X105", "A X102 - X110 VIA"),
        "P1": ("A X107 S A X114 - X100",),
        "P2": ("A X114 - X105",),
    }
    second = view("S1902M", {"P0": 6, "P1": 3})
    end = view("W1902A", {"P0": 8, "P1": 1}, winners=("P0",), over=True)
    rounds = [playing.Round(1901, spring, orders, second, tuple), playing.Round(1902, second, {}, end, tuple)]
    monkeypatch.setattr(playing, "play", lambda *_: iter(rounds))
    results = trial(wheel(3), 1)
    (game,) = results.games
    assert game.fates == {"P0": Fate.WON, "P1": Fate.SURVIVED, "P2": Fate.ELIMINATED}
    assert (game.length, game.eliminated, results.steps) == (2, {"P2": 1}, ("Start", "1901", "1902"))
    assert [centres.value for centres in results.powers["P0"].centres_by_year] == [3, 6, 8]
    assert {pair: n for pair, n in results.attacks.items() if n} == {("P0", "P1"): 2}
    assert {id for id, fights in results.fighting.items() if fights} == {"X107", "X105"}
    assert (results.use["X100"], results.use["X107"]) == (1, 0.5)
    assert "X105" in results.unused and "X107" not in results.unused
    assert lab.trial_tables(results)["games"].rows == ((1, 2, "Power 0 wins", 8, 1, "out 1901"),)


def test_workers_and_hash_seeds_change_no_figure(monkeypatch):
    """Started from a thread, as the window does."""
    monkeypatch.setenv("PYTHONHASHSEED", "12345")
    plan, found, seen = TrialSettings(bundled(), 5, years=3), [], []
    thread = threading.Thread(target=lambda: found.append(lab.run_trial(plan, 2, seen.append)))
    thread.start()
    thread.join()
    assert found == [lab.run_trial(plan, workers=0)]
    assert (
        trial_json(seen[0])["powers"] == trial_json(trial(bundled(), len(seen[0].games), years=3))["powers"]
    )
    assert not multiprocessing.active_children()


def test_cancelling_keeps_the_finished_games():
    seen = []
    results = lab.run_trial(TrialSettings(wheel(3), 10_000, years=1), 1, seen.append, lambda: bool(seen))
    assert results.games and not results.complete
    assert not multiprocessing.active_children()


def test_cancelling_at_once_gives_empty_findings():
    results = lab.run_trial(TrialSettings(wheel(3)), 1, cancelled=lambda: True)
    assert (results.games, results.verdict) == ((), ("No game was finished.",))
    assert all(table.csv() for table in lab.trial_tables(results).values())
    assert not any(difference.real for difference in lab.compare(results, results).differences)


def test_a_dying_worker_gives_a_message():
    before = set(multiprocessing.active_children())

    def kill(_):
        for worker in set(multiprocessing.active_children()) - before:
            worker.kill()

    with pytest.raises(MarchlandError, match=r"a worker process ended .* in game \d"):
        lab.run_trial(TrialSettings(wheel(3), 10_000, years=1), 1, kill)


def test_a_failing_bot_gives_a_message(monkeypatch):
    monkeypatch.setattr(playing, "play", lambda *_: 1 / 0)
    with pytest.raises(MarchlandError, match=r"game 1: the bot 'quick' or the rules failed: ZeroDivision"):
        trial(wheel(3), 1)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"games": 0}, "number of games"),
        ({"years": 0}, "number of years"),
        ({"bot": "nobody"}, "no bot named"),
        ({"rules": "chess"}, "no rules named"),
        ({"options": {"fog": 1}}, "no option 'fog'"),
    ],
)
def test_a_bad_plan_is_refused(change, message):
    with pytest.raises(MarchlandError, match=message):
        lab.run_trial(TrialSettings(wheel(3), **change))


def test_powers_with_nothing():
    board = wheel(3)
    late = replace(board.setup, powers=(*board.setup.powers, Power("LATE", "Late")))
    assert trial(replace(board, setup=late), 1, years=1).games[0].eliminated == {"LATE": 0}
    unowned = {id: replace(p, owner=None) for id, p in board.provinces.items()}
    with pytest.raises(MarchlandError, match="no power starts with a unit or a centre"):
        trial(replace(board, provinces=unowned, setup=replace(board.setup, units=())), 1)


def test_names_stay_text_in_csv():
    board = wheel(3)
    powers = (Power("P0", "=1+1"), Power("P1", 'Ö, "b"'), *board.setup.powers[2:])
    results = trial(replace(board, setup=replace(board.setup, powers=powers)), 2, years=1)
    tables = lab.trial_tables(results) | lab.survey_tables(lab.survey(results.board))
    tables |= lab.comparison_tables(lab.compare(results, results))
    read = {key: list(csv.reader(io.StringIO(t.csv().decode("utf-8-sig")))) for key, t in tables.items()}
    assert not [cell for rows in read.values() for row in rows for cell in row if cell.startswith("=")]
    assert all(len({len(row) for row in rows}) == 1 for rows in read.values())
    assert [row[0] for row in read["results"]] == ["Power", "'=1+1", 'Ö, "b"', "Power 2"]
    assert read["results"][0][4:7] == ["Draws", "Draws low", "Draws high"]
    assert read["results"][1][4:7] == ["1", "0.34238", "1"]
