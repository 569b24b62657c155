import doctest
import re
from pathlib import Path

import marchland


def test_the_manuals_examples_run(tmp_path, monkeypatch, capsys):
    page = (Path(__file__).parents[1] / "docs" / "api.md").read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "examples"}
    for example in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
        exec(example, names)
    assert (
        "Paris - Burgundy succeeded against the army from Munich: strength 2 (supported by Marseilles)"
        in capsys.readouterr().out
    )
    assert marchland.open_game("game.json").phase == "F1901M"


def test_the_packages_own_example_runs():
    assert doctest.testmod(marchland) == (0, 4)


def test_every_public_name_loads():
    assert all(getattr(marchland, name) is not None for name in marchland.__all__)
