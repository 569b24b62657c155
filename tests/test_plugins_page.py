import json
import re
import tomllib
from pathlib import Path

from marchland.board import Unit
from marchland.bots.registry import BOTS
from marchland.formats import game
from marchland.game.registry import RULE_SETS
from tests.bots.asking import bot_orders


def install(heading, registry, folder, monkeypatch):
    """Installs the example under one of the page's headings. Returns its name and its blocks of code."""
    page = (Path(__file__).parents[1] / "docs" / "plugins.md").read_text(encoding="utf-8")
    section = page.partition(f"\n## {heading}\n")[2].partition("\n## ")[0]
    blocks = dict(re.findall(r"```(\w+)\n(.*?)```", section, re.DOTALL))
    ((name, target),) = tomllib.loads(blocks["toml"])["project"]["entry-points"][registry.group].items()
    (folder / f"{target.partition(':')[0]}.py").write_text(blocks["python"], encoding="utf-8")
    (installed := folder / "example-1.0.dist-info").mkdir()
    (installed / "entry_points.txt").write_text(f"[{registry.group}]\n{name} = {target}\n")
    assert name not in registry.points
    monkeypatch.syspath_prepend(folder)
    monkeypatch.delattr(registry, "points")
    return name, blocks


def test_the_manuals_plug_in_installs_and_passes_its_case(tmp_path, monkeypatch, marchland):
    name, blocks = install("An example", RULE_SETS, tmp_path, monkeypatch)
    (tmp_path / "cases.jsonl").write_text(json.dumps(json.loads(blocks["json"])))

    assert marchland("replay", "--check", tmp_path / "cases.jsonl").out.endswith("1 passed, 0 failed\n")
    started = marchland(
        "new", "standard", "-o", tmp_path / "game.json", "--rules", name, "--option", "years=5"
    )
    assert started.status == 0


def test_the_manuals_bot_installs_and_stays_where_the_quick_one_moves_on(tmp_path, monkeypatch):
    name, _ = install("A bot", BOTS, tmp_path, monkeypatch)
    session = game.new("standard", seed=1)
    session.edit(session.position().with_unit(Unit("FRANCE", "A", "SER")))
    session.set_bot("ITALY", name)
    assert "A SER H" not in bot_orders(session, "FRANCE", "quick")
    assert "A SER H" in session.suggest("FRANCE", name)
    assert len([result for result in session.resolve().results if result.seat == "ITALY"]) == 3
