import json
import re
import tomllib
from pathlib import Path

from marchland.game import registry


def test_the_manuals_plug_in_installs_and_passes_its_case(tmp_path, monkeypatch, marchland):
    page = (Path(__file__).parents[1] / "docs" / "plugins.md").read_text(encoding="utf-8")
    blocks = dict(re.findall(r"```(\w+)\n(.*?)```", page, re.DOTALL))
    ((name, target),) = tomllib.loads(blocks["toml"])["project"]["entry-points"][registry.GROUP].items()
    (tmp_path / f"{target.partition(':')[0]}.py").write_text(blocks["python"], encoding="utf-8")
    (installed := tmp_path / "example-1.0.dist-info").mkdir()
    (installed / "entry_points.txt").write_text(f"[{registry.GROUP}]\n{name} = {target}\n")
    (tmp_path / "cases.jsonl").write_text(json.dumps(json.loads(blocks["json"])))
    assert name not in registry.RULE_SETS.points
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delattr(registry.RULE_SETS, "points")

    assert marchland("replay", "--check", tmp_path / "cases.jsonl").out.endswith("1 passed, 0 failed\n")
    started = marchland(
        "new", "standard", "-o", tmp_path / "game.json", "--rules", name, "--option", "years=5"
    )
    assert started.status == 0
