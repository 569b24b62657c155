import io
import json
import subprocess
import sys

import pytest


@pytest.fixture
def game(marchland, tmp_path):
    assert marchland("new", "standard", "-o", tmp_path / "game.json", "--seed", 1).status == 0
    return tmp_path / "game.json"


@pytest.fixture
def order(marchland, game):
    def give(text, *options, encoding="utf-8"):
        (game.parent / "orders.txt").write_bytes(text.encode(encoding))
        return marchland("orders", game, game.parent / "orders.txt", *options)

    return give


def shown(marchland, game, *options):
    return json.loads(marchland("show", game, "--json", *options).out)


def test_a_year_is_played_with_no_window(marchland, game, order):
    assert (shown(marchland, game)["phase"], shown(marchland, game)["next"]) == (None, "S1901M")
    assert order("France:\nMar - Spa\nPar - Bur\nGermany:\nMun - Bur").status == 0
    assert (
        "Munich - Burgundy bounced with the army from Paris: strength 1 against 1."
        in marchland("resolve", game).out
    )
    assert "- France takes Spain." in marchland("resolve", game, "--format", "markdown").out
    assert order("Build a fleet in Marseilles").status == 0
    marchland("resolve", game)
    step = shown(marchland, game)
    assert (step["phase"], step["next"], step["read"]) == ("W1901A", "S1902M", {"FRANCE": ["F MAR B"]})
    assert "France: A PAR, A SPA, F BRE, F MAR" in marchland("show", game).out


def test_an_unread_line_is_named_and_the_others_are_kept(marchland, game, order):
    ran = order("England:\nLon - Nth\nEdi - Nor\nLvp - Mos")
    assert ran.status == 1
    assert "F EDI - NTH or F EDI - NWG?" in ran.out
    assert "illegal: the army in Liverpool cannot reach Moscow" in ran.out
    assert "line 3 could not be read" in ran.err
    assert shown(marchland, game, "--as", "england")["drafts"] == {"ENGLAND": ["F LON - NTH", "A LVP - MOS"]}


def test_pending_orders_are_shown_to_their_power_alone(marchland, game, order):
    order("Par - Bur", "--as", "France")
    copy = game.with_name("copy.json")
    assert (
        "BUR"
        not in marchland("show", game).out + marchland("show", game, "--as", "Italy", "--copy", copy).out
    )
    assert "PAR - BUR" not in copy.read_text(encoding="utf-8")
    assert "A PAR - BUR" in marchland("show", game, "--as", "GM").out


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_any_common_encoding_and_line_end(order, encoding):
    ran = order("France:\r\n• Par – Bur\rMar — Spa\n", encoding=encoding)
    assert (ran.status, "A PAR - BUR" in ran.out, "A MAR - SPA" in ran.out) == (0, True, True)


def test_orders_from_standard_input(marchland, game, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO("Italy: Ven → Tyr".encode())))
    assert "A VEN - TYR" in marchland("orders", game, "-").out


def test_bad_input_and_a_preview_write_nothing(marchland, game):
    before, other = game.read_bytes(), game.with_name("other.json")
    for arguments in (
        ("new", "nowhere", "-o", other),
        ("new", "standard", "-o", other, "--rules", "chess"),
        ("new", game, "-o", other),
        ("orders", game, other),
        ("resolve", other),
        ("resolve", game, "--dice", "FRANCE=3"),
        ("show", game, "--as", "Spain"),
        ("show", game, "--copy", game),
    ):
        ran = marchland(*arguments)
        assert (ran.status, ran.out, ran.err.count("\n")) == (2, "", 1), arguments
    assert marchland("resolve", game, "--preview").status == 0
    assert (game.read_bytes(), other.exists()) == (before, False)


def test_playing_loads_no_qt(game):
    run = f"marchland.cli.cli.main(['resolve', {str(game)!r}], standalone_mode=False)"
    code = f"import sys, marchland.cli; {run}; print('PySide6' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout.endswith(
        "False\n"
    )
