import json
import os
import signal
import subprocess
import sys

import pytest

from marchland import lab
from marchland.bundled import map_path
from marchland.formats import game as game_file

SHORT = ("--games", 2, "--years", 1, "--seed", 3)


@pytest.fixture(autouse=True)
def in_this_process(monkeypatch):
    monkeypatch.setattr("marchland.lab.trial.cores", lambda: 0)


def test_json_keeps_the_contract(marchland):
    ran = marchland("lab", "standard", *SHORT, "--json")
    figures = json.loads(ran.out)
    assert (ran.status, figures["games"], len(figures["powers"])) == (0, 2, 7)
    france = figures["powers"]["FRANCE"]
    assert [france[key] for key in ("wins", "draws", "survivals", "eliminations")] == [0, 2, 0, 0]
    assert france["mean_centres"] == france["centres_by_year"][-1] > 0
    assert "standard: playing 2 games" in ran.err


def test_the_report_with_a_comparison_and_its_tables(marchland, tmp_path):
    ran = marchland("lab", "standard", *SHORT, "--against", "standard", "--csv", tmp_path / "new" / "tables")
    assert ran.status == 0
    assert lab.CAVEAT in ran.out
    assert "No difference is larger than chance" in ran.out
    written = {path.stem for path in (tmp_path / "new" / "tables").iterdir()}
    assert {"prospects", "results", "centres", "games", "attacks", "provinces", "differences"} <= written


def test_a_game_without_units_has_a_report(marchland):
    ran = marchland("lab", "dodecodonia", "--games", 2)
    assert "no units" in ran.out and "Eliminated by turn" in ran.out and "Centres" not in ran.out


def test_the_survey_alone(marchland):
    assert "Mid-Atlantic" in (out := marchland("lab", "standard", "--survey").out) and "Verdict" not in out
    survey = json.loads(marchland("lab", "standard", "--survey", "--json").out)["survey"]
    assert survey["powers"]["TURKEY"]["prizes"][0]["centre"] == "BUL"


def test_a_saved_game_is_the_trials(marchland, tmp_path):
    figures = json.loads(marchland("lab", "standard", *SHORT, "--games", 1, "--json").out)
    assert marchland("lab", "standard", *SHORT, "--save-game", 1, tmp_path / "one.json").status == 0
    scores = game_file.read(tmp_path / "one.json").view().scores
    assert scores == {power: own["mean_centres"] for power, own in figures["powers"].items()}


def test_a_saved_game_replaces_a_running_game_only_with_force(marchland, tmp_path):
    marchland("new", "standard", "-o", game := tmp_path / "game.json")
    running, saving = game.read_bytes(), ("lab", "standard", *SHORT, "--save-game", 1, game)
    ran = marchland(*saving)
    assert (ran.status, game.read_bytes()) == (2, running) and "--force" in ran.err
    assert marchland(*saving, "--force").status == 0
    assert game_file.read(game).over


def test_a_saved_game_never_replaces_its_map(marchland, tmp_path):
    (map := tmp_path / "map.svg").write_bytes(drawn := map_path("standard").read_bytes())
    assert marchland("lab", map, *SHORT, "--save-game", 1, map, "--force").status == 2
    assert map.read_bytes() == drawn


@pytest.mark.parametrize("name", ["prospects", "results", "games"])
def test_tables_replace_an_edited_file_only_with_force(marchland, tmp_path, name):
    saving = ("lab", "standard", *SHORT, "--csv", tmp_path / "out")
    assert marchland(*saving).status == marchland(*saving, "--seed", 4).status == 0
    assert {path.stem for path in (tmp_path / "out").iterdir()} >= {*lab.TRIAL_TABLES}
    (edited := tmp_path / "out" / f"{name}.csv").write_text("my notes")
    ran = marchland(*saving)
    assert (ran.status, ran.out, edited.read_text()) == (2, "", "my notes")
    assert "--force" in ran.err and " games" not in ran.err.replace(str(edited), "")
    assert marchland(*saving, "--force").status == 0 and edited.read_text() != "my notes"


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["missing.svg"], "missing.svg"),
        (["standard", "--games", 0], "--games"),
        (["standard", "--bot", "nobody"], "standard: no bot named 'nobody'"),
        (["standard", "--against", "missing.svg"], "missing.svg"),
        (["standard", "--survey", "--against", "standard"], "plays no games"),
        (["standard", "--csv", __file__], "is a file"),
        (["standard", "--json", "--save-game", 1, "never.json"], "cannot be used with"),
    ],
)
def test_bad_input_is_refused_before_any_game(marchland, args, message):
    ran = marchland("lab", *args)
    assert (ran.status, ran.out) == (2, "")
    assert message in ran.err and " games" not in ran.err.replace("plays no games", "")


@pytest.mark.skipif(sys.platform == "win32", reason="sends Ctrl+C to a process group")
def test_ctrl_c_prints_the_finished_games_and_no_qt_was_loaded():
    script = (
        "import atexit, sys; from marchland.cli import main; from marchland.lab.tally import Tally; "
        "add = Tally.add; Tally.add = lambda *args: add(*args) or print('Played', file=sys.stderr); "
        "atexit.register(lambda: print('Qt:', 'PySide6' in sys.modules, file=sys.stderr)); main()"
    )
    args = ["lab", "standard", "--games", "99999", "--years", "1", "--workers", "1", "--json"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", script, *args], start_new_session=True, **pipes) as run:
        assert "playing 99,999 games" in run.stderr.readline() and "Played" in run.stderr.readline()
        os.killpg(run.pid, signal.SIGINT)
        out, err = run.communicate()
    figures = json.loads(out)
    assert (run.returncode, figures["complete"]) == (130, False)
    assert 0 < figures["games"] < 99999
    assert "Interrupted" in err and "Traceback" not in err and "Qt: False" in err
