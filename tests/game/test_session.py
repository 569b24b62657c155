from dataclasses import replace
from fractions import Fraction

import pytest
from msgspec import structs

from marchland.board import Unit
from marchland.errors import MarchlandError
from marchland.game import MASTER, PUBLIC, Fate, Status
from marchland.game.report import Markup, write_report
from marchland.game.secrecy import players_copy
from marchland.game.session import Session
from marchland.game.view import MarkKind, Result, Stage, TablePanel
from tests.standard.playing import bundled


def without_link(a, b):
    links = bundled().army_links
    return replace(bundled(), army_links={**links, a: links[a] - {b}, b: links[b] - {a}})


def boards(text):
    if text == "no fleets in Brest":
        fleets = {at: ends - {"BRE"} for at, ends in bundled().fleet_links.items() if at != "BRE"}
        return replace(without_link("PAR", "BUR"), fleet_links=fleets)
    return bundled()


@pytest.fixture
def game():
    return Session.start("standard", boards, seed=1)


def play(game, text=""):
    assert all(reading.order for reading in game.paste(text))
    return game.resolve()


def phases(game):
    return [moment.phase for moment in game.timeline()]


def test_an_order_replaces_the_earlier_one_for_its_unit(game):
    game.give("france", "Par - Bur\nMar H")
    (unread,) = game.give("French", "Par - Xanadu")
    game.give("FRANCE", "Paris to Picardy")
    assert (unread.order, game.draft("FRANCE")) == (None, ("A PAR - PIC", "A MAR H"))
    game.remove("FRANCE", "A MAR H")
    assert game.drafts.visible(MASTER) == {"FRANCE": ("A PAR - PIC",)}
    game.clear()
    assert game.drafts.visible(MASTER) == {}


@pytest.mark.parametrize(
    "heading",
    [
        "Austria:",
        "AUSTRIA",
        "**Austria**",
        "## Austria",
        "[b]Austria:[/b]",
        "=== Austria ===",
        "Austria (Bob):",
        "Austrian orders for Spring 1901:",
        "Austria - S01",
        "Austria-Hungary",
        "Austria, played by Bob:",
        "(Austria)",
        "Austria: Spring 1901",
        "> 1. austria",
    ],
)
def test_headings(game, heading):
    readings = game.paste(f"Spring 1901\nItaly: Ven H\n\n{heading}\nVie - Gal\n# the end")
    assert [(r.seat, r.order, r.line) for r in readings] == [
        ("ITALY", "A VEN H", 1),
        ("AUSTRIA", "A VIE - GAL", 4),
    ]


def test_a_line_under_an_unknown_heading_orders_no_other_power(game):
    readings = game.paste("Italy:\nVen H\nGaul:\nPar - Bur\nArmy holds")
    assert [(r.seat, r.order) for r in readings] == [
        ("ITALY", "A VEN H"),
        ("", None),
        ("", None),
        ("", None),
    ]


def test_a_hot_seat_orders_and_sees_only_its_own(game):
    before = (
        game.view("FRANCE"),
        game.warnings("FRANCE"),
        game.preview("FRANCE"),
        players_copy(game.record, game.states, "FRANCE"),
    )
    readings = game.paste("Mun - Bur\nFrance: Par H", seat="GERMANY")
    assert [reading.problem for reading in readings] == [
        "",
        "the message is from Germany, so it cannot order for France",
    ]
    assert before == (
        game.view("FRANCE"),
        game.warnings("FRANCE"),
        game.preview("FRANCE"),
        players_copy(game.record, game.states, "FRANCE"),
    )
    assert [len(game.view(viewer).scene.marks) for viewer in (PUBLIC, "GERMANY", MASTER)] == [0, 1, 1]


def test_a_preview_is_the_result_and_changes_nothing(game):
    game.paste("France: Par - Bur\nGermany: Mun - Bur")
    record, preview = game.record, game.preview()
    assert game.record is record
    played = game.resolve()
    assert (preview.scene, preview.results, preview.title) == (
        played.scene,
        played.results,
        f"{played.title} (preview)",
    )


def test_a_past_phase_has_four_pictures(game):
    play(game, "France: Par - Bur, Bre - MAO\nGermany: Mun - Bur")
    views = {stage: game.past(game.history.previous, PUBLIC, stage) for stage in Stage}
    assert views[Stage.POSITION].scene.marks == ()
    assert {mark.status for mark in views[Stage.ORDERS].scene.marks} == {Status.PLANNED}
    assert MarkKind.STANDOFF in {mark.kind for mark in views[Stage.RESULTS].scene.marks}
    assert [any(piece.at == "MAO" for piece in view.scene.pieces) for view in views.values()] == [
        False
    ] * 3 + [True]


def test_other_orders_in_an_earlier_phase_start_a_branch_and_the_same_do_not(game):
    play(game, "Mar - Spa")
    play(game)
    game.go_to(game.find_phase("s1901m"))
    game.resolve()
    assert (game.branches, phases(game)) == (("Main",), ["S1901M", "F1901M", "W1901A"])
    game.go_to(0)
    game.give("FRANCE", "Mar - Pie")
    game.resolve(branch="Alps")
    assert (game.record.branch, phases(game)) == ("Alps", ["S1901M", "F1901M"])
    game.switch_branch("Main")
    game.go_to(0)
    assert game.draft("FRANCE") == ("A MAR - SPA",)
    with pytest.raises(MarchlandError, match="already a branch"):
        game.rename_branch("Alps", "Main")
    game.delete_branch("Main")
    assert (len(game.record.nodes), "A PIE" in game.position().units["FRANCE"]) == (2, True)


def test_the_sandbox_edits_the_present_and_leaves_the_past(game):
    played = play(game, "Mar - Spa")
    game.give("FRANCE", "Par - Bur, Bre H")
    game.edit(game.position().with_unit(Unit("ITALY", "A", "PAR")))
    game.edit(game.position().with_owner("SPA", "ITALY").with_owner("VEN", None).without_unit("STP"))
    assert game.draft("FRANCE") == ("F BRE H",)
    game.edit(game.position().with_phase("W1905A"))
    assert (phases(game), len(game.record.nodes), game.past(0)) == (["S1901M", "W1905A"], 3, played)
    assert game.position().centres["ITALY"] == ("NAP", "ROM", "SPA")
    record = game.record
    with pytest.raises(MarchlandError, match="no fleet can stand in Munich"):
        game.edit(game.position().with_unit(Unit("ITALY", "F", "MUN")))
    assert game.record is record


def test_a_repair_says_what_it_changes_and_past_phases_keep_their_map(game):
    play(game)
    game.give("FRANCE", "Par - Bur")
    record, changes = game.record, game.repair_changes("no fleets in Brest")
    assert game.record is record
    assert game.repair("no fleets in Brest") == changes
    assert changes[:2] == (
        "France's F BRE has no place, and is removed.",
        "The order A PAR - BUR is no longer possible, and is dropped.",
    )
    assert "- army link BUR - PAR" in changes
    assert (game.history.map_text(0), game.history.map_text()) == ("standard", "no fleets in Brest")


def test_a_draw_is_scored_and_an_elimination_dated(game):
    centres = {
        "FRANCE": ("BRE", "MAR", "PAR"),
        "GERMANY": ("BER", "KIE", "MUN"),
        "ITALY": ("VEN",),
        "TURKEY": ("CON",),
    }
    game.edit(
        structs.replace(game.position().with_phase("F1901M"), units={"FRANCE": ("A PIE",)}, centres=centres)
    )
    play(game, "Pie - Ven")
    with pytest.raises(MarchlandError, match="still in the game"):
        game.draw(["ITALY", "FRANCE"])
    game.draw(["France", "Germany"])
    rows = {
        row.power: (row.fate, row.eliminated_in, row.draw_size, row.sum_of_squares)
        for row in game.standings()
    }
    assert rows["FRANCE"] == (Fate.DREW, None, 50, Fraction(100 * 16, 25))
    assert (rows["TURKEY"], rows["ITALY"]) == ((Fate.SURVIVED, None, 0, 0), (Fate.ELIMINATED, "F1901M", 0, 0))
    assert game.scores_by_phase().series["FRANCE"] == (3, 4)
    assert [row[0] for row in game.scores_by_year().rows] == ["Start", "1901"]
    with pytest.raises(MarchlandError, match="the game is over"):
        game.resolve()
    game.resume()
    game.concede("Germany")
    assert (game.standings()[0].fate, game.standings()[0].sum_of_squares, game.seats) == (Fate.WON, 100, ())


def test_a_report_keeps_users_text_as_text(game):
    hostile = "*x* [url=y]<b>|\n# z"
    view = replace(
        game.view(),
        results=(Result("FRANCE", "A PAR H", Status.VOID, hostile),),
        panels=(TablePanel("T", ("a",), ((hostile,),)),),
    )
    markdown, bbcode = (write_report(view, game.board, markup) for markup in (Markup.MARKDOWN, Markup.BBCODE))
    assert markdown.count(r"\*x\* \[url=y\]\<b\>\| \# z") == 2
    assert "[url" not in bbcode
    assert "[b]France[/b]\n[list]\n[*]A PAR H ([i]void[/i])" in bbcode


@pytest.mark.parametrize("at", [-1, 1])
def test_a_phase_that_the_game_lacks_is_refused(game, at):
    for ask in (game.past, game.go_to, lambda at: game.position(at=at)):
        with pytest.raises(MarchlandError, match=f"no phase numbered {at}"):
            ask(at)


def test_a_position_is_edited_with_ids_in_any_case(game):
    def edited(case):
        position = (
            game.position().without_unit(case("STP")).with_unit(Unit(*map(case, ("ITALY", "A", "PAR"))))
        )
        return position.with_owner(case("PAR"), case("ITALY")).with_owner(case("VEN"), None)

    assert edited(str.lower) == edited(str.upper)


@pytest.mark.parametrize("line", ["Par-\uff9e", "\uff9e-\uff9e"])
def test_a_hyphen_beside_a_letter_that_folds_to_nothing_makes_no_heading(game, line):
    assert not any(reading.order for reading in game.paste(line))


def test_the_same_draft_and_the_same_text_are_read_afresh_in_another_position(game):
    def read():
        return game.checked("FRANCE").readings[0].problem, game.read("FRANCE", "bre-lon")[0].problem

    game.edit(game.position().with_unit(Unit("FRANCE", "A", "BRE")))
    game.give("FRANCE", "bre-lon")
    assert read() == ("the army in Brest cannot reach London",) * 2
    game.edit(game.position().with_unit(Unit("FRANCE", "F", "ENG")))
    assert read() == ("", "")
