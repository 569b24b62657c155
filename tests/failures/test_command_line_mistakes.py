"""Mistakes at the command line, none of which may cost a file or end in a report of a fault."""

import os
import sys

import pytest

from tests.files import samples

LONG = "x" * 300


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("map.svg", "other.svg"):
        (tmp_path / name).write_text(samples.map_text(), encoding="utf-8")
    (tmp_path / "game.json").write_text(samples.game_text(), encoding="utf-8")
    (tmp_path / "other.json").write_text(samples.game_text(), encoding="utf-16")
    return lambda: {path.name: path.read_bytes() for path in tmp_path.iterdir()}


@pytest.mark.parametrize(
    ("command", "said"),
    [
        ("new map.svg -o map.svg", "this command reads that file"),
        ("new map.svg -o other.svg", "holds a map"),
        ("show game.json --copy map.svg", "holds a map"),
        ("show game.json --copy ./game.json", "the game itself"),
        ("lab map.svg --save-game 1 other.svg", "a map"),
        ("import map.svg -o game.json", "holds a game"),
        ("export map.svg --format png -o other.json", "would be lost"),
        ("export game.json -o other.json", "would be lost"),
        *(
            (command, LONG)
            for command in (
                LONG,
                f"import {LONG}.svg -o new.svg",
                f"import map.svg -o {LONG}.svg",
                f"export map.svg -o {LONG}.json",
                f"new map.svg -o {LONG}",
            )
        ),
    ],
    ids=lambda words: words.replace(LONG, "LONG"),
)
def test_it_is_refused_and_every_file_stays(marchland, files, command, said):
    before = files()
    status, _, complaint = marchland(*command.split())
    assert (status, files()) == (2, before)
    assert said in complaint


@pytest.mark.skipif(not os.access("/dev/fd", os.R_OK), reason="needs a name for a pipe")
def test_a_game_from_a_pipe_is_exported(marchland, files):
    out, into = os.pipe()
    os.write(into, files()["game.json"])
    os.close(into)
    ran = marchland("export", f"/dev/fd/{out}", "-o", "board.csv")
    os.close(out)
    assert ran.status == 0 and b"Norland" in files()["board.csv"]


def test_a_command_runs_with_no_standard_output(marchland, files, monkeypatch):
    with monkeypatch.context() as closed:
        closed.setattr(sys, "stdout", None)
        assert marchland("resolve", "game.json").status == 0


def test_replay_prints_nothing_but_json(marchland, tmp_path):
    (cases := tmp_path / "cases").write_text('{"id": 1e999, "steps": []}')
    status, printed, complaint = marchland("replay", cases)
    assert (status, printed) == (2, "")
    assert "line 1 is not a case: Number out of range" in complaint


def test_ctrl_c_is_not_taken_for_a_finding(marchland, files, monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    monkeypatch.setattr("marchland.cli.maps.check", interrupt)
    assert marchland("check", "map.svg").status == 130
