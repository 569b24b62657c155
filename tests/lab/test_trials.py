import csv
import io
import multiprocessing
import threading
from dataclasses import replace
from functools import partial

import pytest

from benchmarks.wheel import favouring, wheel
from marchland import bots, lab
from marchland.board import Power
from marchland.errors import MarchlandError
from marchland.formats import game as game_file
from marchland.game import Fate, View
from marchland.game.view import Piece, Scene
from marchland.lab import Plan
from marchland.lab.plain import trial_json
from tests.standard.playing import bundled


def trial(board, games, **plan):
    return lab.run_trial(Plan(board, games, **plan), workers=0)


@pytest.fixture(scope="module")
def fair():
    return trial(wheel(3, shuffle=1), 40, years=5)


@pytest.fixture(scope="module")
def planted():
    return trial(favouring(wheel(3, shuffle=1), 1, ("mine", "cape")), 40, years=5, seed=2)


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


def test_another_seed_is_no_real_difference(fair):
    again = trial(fair.plan.board, 20, years=5, seed=7)
    assert again.games != fair.games[:20]
    assert not any(difference.real for difference in lab.compare(fair, again).differences)


def test_a_comparison_says_what_it_cannot_compare(fair):
    verdict = " ".join(lab.compare(fair, trial(wheel(4), 2, years=1)).verdict)
    assert "Only in the second map, and so not compared: Power 3." in verdict
    assert "differ in their limit of time" in verdict


@pytest.mark.parametrize("name", ["standard", "dipconomy", "ww2-1931", "dodecodonia"])
def test_every_game_adds_up_and_replays(name):
    plan = Plan(bundled(name), 2, seed=5, years=30 if name == "dodecodonia" else 1)
    findings = lab.run_trial(plan, workers=0)
    for own in findings.powers.values():
        assert own.wins + own.draws + own.survivals + own.eliminations == 2
        assert len(own.centres_by_year) == len(own.out_by_year) == len(findings.steps)
        assert own.out_by_year[-1].value == own.eliminations / 2
    assert sum(findings.attacks.values()) + sum(findings.fighting.values()) > 0
    assert bool(findings.use) == findings.has_centres == (name != "dodecodonia")
    assert all(len(row) == len(t.columns) for t in lab.trial_tables(findings).values() for row in t.texts())
    standings = lab.replay(plan, 2, partial(game_file.new, name)).standings()
    assert {row.power: row.score for row in standings} == findings.games[1].centres
    assert {row.power: row.fate for row in standings} == findings.games[1].fates


def test_opening_builds_are_no_year():
    board = wheel(3)
    findings = trial(replace(board, setup=replace(board.setup, units=())), 1, years=2)
    assert findings.steps == ("Start", "1901", "1902")
    assert findings.lengths == {2: 1}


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
    rounds = [bots.Round(1901, spring, orders, second, tuple), bots.Round(1902, second, {}, end, tuple)]
    monkeypatch.setattr(bots, "play", lambda *_: iter(rounds))
    findings = trial(wheel(3), 1)
    (game,) = findings.games
    assert game.fates == {"P0": Fate.WON, "P1": Fate.SURVIVED, "P2": Fate.ELIMINATED}
    assert (game.length, game.eliminated, findings.steps) == (2, {"P2": 1}, ("Start", "1901", "1902"))
    assert [centres.value for centres in findings.powers["P0"].centres_by_year] == [3, 6, 8]
    assert {pair: n for pair, n in findings.attacks.items() if n} == {("P0", "P1"): 2}
    assert {id for id, fights in findings.fighting.items() if fights} == {"X107", "X105"}
    assert (findings.use["X100"], findings.use["X107"]) == (1, 0.5)
    assert "X105" in findings.unused and "X107" not in findings.unused
    assert lab.trial_tables(findings)["games"].rows == ((1, 2, "Power 0 wins", 8, 1, "out 1901"),)


def test_workers_and_hash_seeds_change_no_figure(monkeypatch):
    """Started from a thread, as the window does."""
    monkeypatch.setenv("PYTHONHASHSEED", "12345")
    plan, found, seen = Plan(bundled(), 5, years=3), [], []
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
    findings = lab.run_trial(Plan(wheel(3), 10_000, years=1), 1, seen.append, lambda: bool(seen))
    assert findings.games and not findings.complete
    assert not multiprocessing.active_children()


def test_cancelling_at_once_gives_empty_findings():
    findings = lab.run_trial(Plan(wheel(3)), 1, cancelled=lambda: True)
    assert (findings.games, findings.verdict) == ((), ("No game was finished.",))
    assert all(table.csv() for table in lab.trial_tables(findings).values())
    assert not any(difference.real for difference in lab.compare(findings, findings).differences)


def test_a_dying_worker_gives_a_message():
    before = set(multiprocessing.active_children())

    def kill(_):
        for worker in set(multiprocessing.active_children()) - before:
            worker.kill()

    with pytest.raises(MarchlandError, match=r"a worker process ended .* in game \d"):
        lab.run_trial(Plan(wheel(3), 10_000, years=1), 1, kill)


def test_a_failing_bot_gives_a_message(monkeypatch):
    monkeypatch.setattr(bots, "play", lambda *_: 1 / 0)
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
        lab.run_trial(Plan(wheel(3), **change))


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
    findings = trial(replace(board, setup=replace(board.setup, powers=powers)), 2, years=1)
    tables = lab.trial_tables(findings) | lab.survey_tables(lab.survey(findings.board))
    tables |= lab.comparison_tables(lab.compare(findings, findings))
    read = {key: list(csv.reader(io.StringIO(t.csv().decode("utf-8-sig")))) for key, t in tables.items()}
    assert not [cell for rows in read.values() for row in rows for cell in row if cell.startswith("=")]
    assert all(len({len(row) for row in rows}) == 1 for rows in read.values())
    assert [row[0] for row in read["results"]] == ["Power", "'=1+1", 'Ö, "b"', "Power 2"]
    assert read["results"][0][4:7] == ["Draws", "Draws low", "Draws high"]
    assert read["results"][1][4:7] == ["1", "0.34238", "1"]
