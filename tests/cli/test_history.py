"""Previews, missed orders, and the commands that change a game's past."""

import json

import pytest

from marchland.formats import game as game_file


@pytest.fixture
def table(marchland, tmp_path):
    """`table("orders", text="...")` runs a command on the game, which `table("new", map)` starts."""

    def run(command, *args, text=None):
        if command == "new":
            return marchland("new", *args, "-o", run.path, "--seed", 5)
        if text is not None:
            (file := tmp_path / "orders.txt").write_text(text)
            args = (*args, file)
        return marchland(command, run.path, *args)

    run.path = tmp_path / "game.json"
    run.shown = lambda: json.loads(run("show", "--json", "--as", "GM").out)
    return run


def play(table, *messages):
    for message in messages:
        assert table("orders", text=message).status == table("resolve").status == 0


def test_resolve_names_who_sent_nothing_and_undo_takes_it_back(table):
    table("new", "standard")
    table("orders", text="France: Par - Bur\nGermany: Mun H\nItaly: Ven H\nRussia: War H\nTurkey: Con H")
    before = table.path.read_bytes()
    ran = table("resolve")
    assert "No orders received\n  Austria, England" in ran.out and "Austria and England" in ran.err
    assert table("undo").out == "The game is back in Spring 1901, movement (S1901M).\n"
    assert table.path.read_bytes() == before
    assert (table("undo").status, table.path.read_bytes()) == (2, before)


def test_orders_sent_for_the_next_phase_outlive_an_undo(table):
    table("new", "standard")
    play(table, "France: Par - Bur")
    table("orders", text="France: Bur - Bel")
    table("undo")
    play(table, "England: Lon - Nth")
    assert table.shown()["drafts"] == {"FRANCE": ["A BUR - BEL"]}


def test_a_what_if_is_named_and_is_played_on_only_after_a_switch(table):
    table("new", "standard")
    play(table, "France: Par - Bur")
    session = game_file.read(table.path)
    session.go_to(0)
    session.give("France", "Par - Pic")
    session.resolve(branch="North")
    game_file.write(session, table.path)
    assert "“North”" in table("resolve").err and "A BUR" in table.shown()["units"]["FRANCE"]
    assert table("branches").out == "Main: S1902M (the real game)\nNorth: F1901M\n"
    assert "“North”" in table("orders", text="France: Bur H").err
    assert table("branches", "--delete", "Main").status == 2
    table("branches", "--switch", "North")
    assert "A PIC" in table.shown()["units"]["FRANCE"]


def test_an_overrule_is_no_part_of_a_correction_and_undo_says_that_it_goes(table):
    table("new", "dodecodonia")
    table("resolve")
    ran = table("correct", "D1", "--as", "GM", text="eliminate Iskar: late")
    assert ran.status == 2 and "takes effect at once" in ran.err
    table("orders", "--as", "GM", text="eliminate Iskar: late")
    assert "“D1 taken back 1” keeps it" in table("undo").out


def test_a_correction_keeps_the_later_orders_that_still_apply(table):
    table("new", "standard")
    play(table, "France: Par - Bur, Mar - Spa", "France: Bur - Bel, Spa - Por")
    table("orders", text="France: A Par B")
    ran = table("correct", "S1901M", text="France: Par - Gas")
    assert "A PAR - GAS, in place of A PAR - BUR" in ran.out and "A BUR - BEL no longer applies" in ran.out
    shown = table.shown()
    assert (shown["next"], shown["drafts"]) == ("W1901A", {"FRANCE": ["A PAR B"]})
    assert shown["units"]["FRANCE"] == ["A GAS", "A POR", "F BRE"]
    assert game_file.read(table.path).record.real == "Main"


@pytest.mark.parametrize(
    ("phase", "text"), [("S1901M", "France: Par - Xyzzy"), ("S1901M", ""), ("F1901M", "France: Bur H")]
)
def test_a_correction_that_cannot_be_made_changes_nothing(table, phase, text):
    table("new", "standard")
    play(table, "France: Par - Bur")
    before = table.path.read_bytes()
    assert (table("correct", phase, text=text).status, table.path.read_bytes()) == (2, before)


def test_a_corrected_budget_keeps_its_spring_and_the_dice(table):
    table("new", "dipconomy")
    play(table, "France:\nLA Par B\nDIPPLAN 2\nPar - Bur", "France: Bur - Bel")
    dice = game_file.read(table.path).record.node.turn.draws
    assert table("correct", "S1901B", text="France: Mar - Spa").status == 0
    assert dice and game_file.read(table.path).record.node.turn.draws == dice
    assert (table.shown()["next"], table.shown()["units"]["FRANCE"]) == ("S1902B", ["LA BEL", "LA SPA"])


@pytest.mark.parametrize(
    ("name", "own", "others"),
    [
        ("standard", "England: Lon - Nth", ["Germany: Kie - Hel", "Germany: Kie - Den"]),
        ("dipconomy", "England:\nF Lon B\nLon - Nth", ["Germany:\nF Kie B\nKie - Hel", "Germany: DIPPLAN 4"]),
        ("dodecodonia", "Ardent: neutral", ["Borea: pact Calder", "Borea: war Ardent"]),
    ],
)
def test_a_powers_preview_does_not_depend_on_anothers_orders(table, name, own, others):
    previews = []
    for other in others:
        table.path.unlink(missing_ok=True)
        table("new", name)
        assert table("orders", text=f"{own}\n{other}").status == 0
        previews.append(table("resolve", "--preview", "--as", own.partition(":")[0]))
    assert previews[0] == previews[1] and previews[0].status == 0 and "(preview)" in previews[0].out


def test_a_preview_does_not_throw_the_games_dice(table, marchland):
    previews = []
    for seed in (1, 2, 3):
        marchland("new", "dipconomy", "-o", table.path, "--seed", seed, "--force")
        play(table, "France: DIPPLAN 4")
        previews.append(table("resolve", "--preview").out)
    assert len(set(previews)) == 1 and "stand-ins" in previews[0]


def test_a_kept_order_that_an_undo_makes_illegal_is_not_dropped(table):
    table("new", "standard")
    play(table, "France: Mar - Spa")
    table("orders", text="France: Par - Bur, Bre S A Spa - Gas")
    table("undo")
    play(table, "France: Mar - Pie")
    assert "A PAR - BUR" in table.shown()["drafts"]["FRANCE"]
    assert [reading.problem != "" for reading in game_file.read(table.path).checked("France").readings] == [
        False,
        True,
    ]


def test_a_players_copy_has_no_orders_that_were_only_tried(table):
    table("new", "standard")
    play(table, "France: Par - Bur")
    session = game_file.read(table.path)
    session.go_to(0)
    session.give("France", "Par - Pic")
    assert b"A PAR - PIC" not in game_file.dumps(session, "FRANCE")
