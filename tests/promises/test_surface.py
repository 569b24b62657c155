"""What programs rely on never goes, and what is added is recorded: `python -m tests.promises.record`."""

import ast
import importlib
import json
import os
import re
import subprocess
import sys

import click
import pytest
from PIL import Image, ImageDraw

from marchland import new_game
from marchland.cli import cli
from marchland.standard import Chart, Flaw
from tests.promises.specimens import MAPS
from tests.promises.surface import DOCS, RECORD, broken, public_names, surface

DRAWING = {"open", "edit", "play", "briefings", "serve"}
RUN_ALL = """
import json, sys
from marchland.cli import main
for command in json.loads(sys.argv[1]):
    try:
        main(command.split())
    except SystemExit as stop:
        assert not stop.code, (command, stop.code)
"""


def test_the_public_names_the_commands_and_their_json_are_as_recorded():
    recorded, present = RECORD.read_text(encoding="utf-8").splitlines(), surface()
    assert broken(recorded, present) == [], "these are promised, and may not change"
    assert sorted(set(present) - set(recorded)) == [], "record these if they are meant to last for ever"


@pytest.mark.parametrize(
    ("old", "new", "kept"),
    [
        ("f(a)", "f(a, b=1, *, c=None)", True),
        ("f()", "f(b=1)", True),
        ("f(a)", "f(a, b)", False),
        ("f(a)", "f(a, b=1, *, c)", False),
        ("f(a)", "f(ab=1)", False),
        ("f(a=1)", "f(a=12)", False),
        ("f(a, b=1)", "f(a)", False),
    ],
)
def test_only_optional_parameters_may_be_added(old, new, kept):
    assert broken([old], [new]) == ([] if kept else [old])


def test_a_public_package_offers_what_is_promised_and_no_more():
    for name, promised in public_names().items():
        module = importlib.import_module(name)
        if hasattr(module, "__path__"):
            assert sorted(module.__all__) == sorted(promised), name


def test_the_members_that_are_promised_by_name_exist():
    recorded = RECORD.read_text(encoding="utf-8")
    for value in (Chart(new_game().board), Flaw.OCCUPIED):
        names = re.findall(rf"standard\.{type(value).__name__}\.(\w+)", recorded)
        assert names and [name for name in names if not hasattr(value, name)] == []


def test_the_bundled_plug_ins_and_the_examples_import_only_public_names():
    public = {f"{module}.{name}" for module, names in public_names().items() for name in names}
    sources = [path.read_bytes() for path in DOCS.parent.glob("plugins/**/*.py")]
    for page in DOCS.glob("*.md"):
        sources += re.findall(r"```python\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
    imported = {
        f"{node.module}.{name.name}"
        for source in sources
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.ImportFrom) and node.module.split(".")[0] == "marchland"
        for name in node.names
    }
    assert imported and imported - public == set()


def test_commands_that_draw_nothing_load_no_qt(tmp_path):
    """Nor do their child processes."""
    for name in ("PySide6", "shiboken6"):
        (tmp_path / f"{name}.py").write_text("import os; print('Qt is loaded', flush=True); os._exit(9)")
    (tmp_path / "map.svg").write_bytes((MAPS / "standard.svg").read_bytes())
    (tmp_path / "orders").write_text("Red: A RUB - MID")
    (tmp_path / "cases").write_text('{"map": "map.svg", "steps": [{}]}')
    picture = Image.new("RGB", (240, 160), "lightblue")
    for left, colour in ((40, "wheat"), (120, "salmon")):
        ImageDraw.Draw(picture).rectangle((left, 30, left + 80, 130), colour, "black", 2)
    picture.save(tmp_path / "picture.png")
    commands = [
        "--help",
        "--version",
        *(f"{name} map.svg" for name in ("check", "graph", "diff map.svg")),
        *(f"export map.svg -o out.{suffix}" for suffix in ("json", "csv", "map", "zip")),
        *(f"import {source} -o in.svg --force" for source in ("out.zip", "out.map.svg", "picture.png")),
        "generate -o invented.svg --provinces 8",
        "new map.svg -o game --bot Blue=quick",
        "orders game orders",
        "seats game",
        "suggest game Green",
        "resolve game",
        "correct game S1901M orders",
        "report game",
        "undo game",
        "branches game",
        "show game",
        "replay cases",
        "lab map.svg --games 1 --years 1 --workers 1",
        "balance map.svg -o fair.svg --seconds 1 --years 1 --workers 1",
    ]
    assert {line.split()[0] for line in commands} | DRAWING >= set(cli.list_commands(click.Context(cli)))
    ran = subprocess.run(
        [sys.executable, "-c", RUN_ALL, json.dumps(commands)],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(tmp_path)},
        capture_output=True,
    )
    assert ran.returncode == 0 and b"Qt is loaded" not in ran.stdout + ran.stderr, ran.stderr.decode()
