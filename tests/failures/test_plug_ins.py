"""Broken plug-ins are named and skipped, and unexpected errors get a short report."""

import sys

import pytest

from marchland.game import registry
from marchland.game.registry import find_rules, rule_sets
from marchland.standard import RULES

SUBCLASS = """
import sys
from marchland.standard import Standard
class Rules(Standard):
    {}
RULES = Rules()
"""
AT_LOADING = {
    "import no_such_library": "ModuleNotFoundError: No module named 'no_such_library'",
    "def broken(:": "SyntaxError",
    "raise SystemExit(0)": "it tries to end the program",
    "RULES = 3": "it lacks title",
    "OTHER = 3": "AttributeError",
    "from marchland.standard import Standard as RULES": "it is the class Standard, not an instance",
    SUBCLASS.format("title = None"): "TypeError: its title is not a string",
    SUBCLASS.format("options = 3"): "TypeError",
    SUBCLASS.format("title = property(lambda self: 1 / 0)"): "ZeroDivisionError",
}
OURS = {"standard", "dipconomy", "dodecodonia", "ww2-1931"}


@pytest.fixture
def install(tmp_path, monkeypatch):
    def run(code, line="guest = a_guest:RULES"):
        (tmp_path / "a_guest.py").write_text(code)
        (record := tmp_path / "a_guest-1.0.dist-info").mkdir()
        (record / "METADATA").write_text("Metadata-Version: 2.1\nName: a-guest\nVersion: 1.0\n")
        (record / "entry_points.txt").write_text(f"[{registry.GROUP}]\n{line}\n")
        assert set(registry.RULE_SETS.points) == OURS
        monkeypatch.syspath_prepend(tmp_path)
        monkeypatch.delattr(registry.RULE_SETS, "points")
        registry._warn.cache_clear()

    yield run
    sys.modules.pop("a_guest", None)


@pytest.mark.parametrize(("code", "cause"), AT_LOADING.items(), ids=range(len(AT_LOADING)))
def test_one_that_does_not_load_is_named_once_and_skipped(install, caplog, code, cause):
    install(code)
    assert set(rule_sets()) == set(rule_sets()) == OURS
    (message,) = caplog.messages
    assert message.startswith(f"the plug-in a_guest for the rules 'guest' is broken: {cause}")


def test_one_cannot_take_a_name_of_ours(install, caplog):
    install(SUBCLASS.format("title = 'Usurper'"), "Standard = a_guest:RULES")
    assert find_rules("standard") is RULES
    assert "a_guest for the rules 'Standard' is skipped: marchland.standard has that name" in caplog.text


def test_a_damaged_list_of_entry_points_hides_no_others(install, caplog):
    install("", "no equals sign")
    assert set(rule_sets()) == OURS
    assert "the package a-guest are skipped" in caplog.text


@pytest.mark.parametrize(
    ("fault", "cause"), [("[][1]", "IndexError: list index"), ("sys.exit(0)", "it tries to end the program")]
)
def test_one_that_fails_in_play_is_named_and_the_game_is_kept(install, marchland, tmp_path, fault, cause):
    install(SUBCLASS.format(f"def resolve(self, *given): {fault}"), "Guest = a_guest:RULES")
    game = tmp_path / "game.json"
    assert marchland("new", "standard", "--rules", "guest", "-o", game).status == 0
    before, ran = game.read_bytes(), marchland("resolve", game)
    assert ran.err.startswith(f"marchland: the plug-in a_guest for the rules 'Guest' is broken: {cause}")
    assert (ran.status, game.read_bytes()) == (2, before)


def test_an_unexpected_error_in_a_command_gets_a_short_report(marchland, monkeypatch, tmp_path):
    monkeypatch.setattr(type(RULES), "start", lambda *given: 1 / 0)
    ran = marchland("new", "standard", "-o", tmp_path / "game.json")
    heading, error, place, *rest = ran.err.splitlines()
    assert (ran.status, error) == (3, "  ZeroDivisionError: division by zero")
    assert "something went wrong" in heading and "failures/test_plug_ins.py, line" in place
    assert len(rest) <= 8 and "Marchland" in rest[-1] and not any(tmp_path.iterdir())
