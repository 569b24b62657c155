"""The benchmarks are not type-checked or run in CI, so these keep them from rotting unseen."""

import importlib
import re
import subprocess

from tools.benchmarks.__main__ import NAMES, run


def test_each_still_finds_all_that_it_imports():
    assert len(NAMES) > 10
    assert all(callable(importlib.import_module(f"tools.benchmarks.{name}").main) for name in NAMES)


def test_one_that_fails_is_named_and_the_rest_still_run(monkeypatch, capsys):
    monkeypatch.setattr(
        subprocess, "call", lambda command, cwd: 3 * (command[-1] == "tools.benchmarks.first")
    )
    assert run(["first", "second"]) == 1
    summary = capsys.readouterr().out.partition("## In all\n")[2]
    assert re.fullmatch(r"first failed with status 3 after \d+ s\nsecond took \d+ s\n", summary)
    assert run(["second"]) == 0
