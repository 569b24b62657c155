import json

import pytest

from marchland.formats import native
from marchland.mapgen.balancing import with_locks
from marchland.mapmodel import edits
from marchland.mapmodel.check import errors_of
from marchland.mapmodel.derive import derive
from tests.lopsided_map import lopsided


@pytest.fixture
def map_file(tmp_path, monkeypatch):
    for module in ("lines", "balancing"):
        monkeypatch.setattr(f"marchland.lab.{module}.cores", lambda: 0)
    native.write(lopsided(), path := tmp_path / "pass.svg")
    return path


def test_stalemates_are_announced_and_printed_as_json(marchland, map_file):
    ran = marchland("lab", map_file, "--stalemates", "--json", "--workers", 1)
    found = json.loads(ran.out)
    assert ran.status == 0 and found["complete"] and "It blocks a victory" in ran.err
    line = next(line for line in found["stalemates"] if line["blocks_victory"])
    assert line["units"] == [" ".join(order.split()[:2]) for order in line["orders"]]
    assert {unit[2:] for unit in line["units"]} | {*line["centres"]} <= {*line["provinces"]}


def test_stalemates_as_text_and_csv(marchland, map_file, tmp_path):
    ran = marchland("lab", map_file, "--stalemates", "--csv", tmp_path / "tables")
    assert "Orders: A " in ran.out and "forced draw" in ran.out
    assert "Blocks a victory" in (tmp_path / "tables" / "stalemates.csv").read_text("utf-8-sig")


def test_a_search_that_finds_nothing_does_not_say_that_nothing_exists(marchland, map_file):
    ran = marchland("lab", map_file, "--stalemates", "--without", "a")
    assert "No line found without armies" in ran.out and "does not show that there is none" in ran.out


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (("lab", "--stalemates", "--without", "Z"), "there is no unit kind Z"),
        (("lab", "--stalemates", "--survey"), "cannot be used with"),
        (("lab", "--seconds", "5"), "are for --stalemates"),
        (("balance", "-o", "OUT", "--lock", "Atlantis"), "no province or power 'Atlantis'"),
        (("balance", "-o", "MAP"), "the output needs another name"),
        (("balance", "-o", "nowhere/new.svg"), "there is no folder"),
    ],
)
def test_bad_input_is_refused_before_any_work(marchland, map_file, tmp_path, args, message):
    paths = {"OUT": tmp_path / "new.svg", "MAP": map_file}
    ran = marchland(args[0], map_file, *(paths.get(arg, arg) for arg in args[1:]))
    assert ran.status == 2 and message in ran.err and not paths["OUT"].exists()


def test_balance_writes_a_fairer_opening_and_keeps_the_geography_and_the_locks(
    marchland, map_file, counted_games
):
    native.write(before := edits.set_id(with_locks(lopsided(), ["RAB"], True), "RAB", "KEEP"), map_file)
    new = map_file.with_name("new.svg")
    ran = marchland("balance", map_file, "-o", new, "--seconds", 200, "--years", 4, "--lock", "raa", "--json")
    found, after = json.loads(ran.out), native.read(new)
    assert found["changes"][-1]["after"]["spread"] < found["before"]["spread"] / 2
    changed = {id for id in before.provinces if after.provinces[id] != before.provinces[id]}
    assert changed and changed <= {id for change in found["changes"] for id in change["provinces"]} - {
        "KEEP",
        "RAA",
    }
    assert (after.arcs, after.locked, [*errors_of(after)]) == (before.arcs, {"KEEP"}, [])
    assert len(derive(after).centres) == len(derive(before).centres)
