"""Retreats and builds that are sent ahead with the moves, and the report that a game master sends."""

from copy import copy
from functools import cache

import pytest

from marchland import PUBLIC
from marchland.formats import game
from marchland.game.full_report import full_report
from marchland.game.report import write_report

ATTACK = "Austria: Tyr - Ven, Tri S Tyr - Ven"


@cache
def _fall():
    session = game.new("standard", seed=1)
    session.paste("Austria: Vie - Tyr\nFrance: Mar - Spa, Bre - MAO, Par - Bur")
    session.resolve()
    return session


@pytest.fixture
def fall():
    return copy(_fall())


@pytest.mark.parametrize(
    "text",
    [
        "if dislodged from Venice, Piedmont, then Tuscany, else disband",
        "If Venice is dislodged, retreat to Piedmont or Tuscany, otherwise disband it.",
        "A Ven, if dislodged: Pie, Tus, OTB",
        "Ven retreats to Pie, Tus or OTB if dislodged",
        "Retreats: Ven - Pie, Tus, OTB",
        "Retreats:\n1. Ven - Pie\n2. Ven - Tus\n3. Ven OTB",
        "If dislodged from Venice:\n1. Piedmont\n2. Tuscany\n3. disband",
        "A Ven R Pie\nA Ven R Tus, disband",
        "A Ven ret Pie/Tus/OTB",
        "Should Ven be dislodged: Pie > Tus > disband",
        "If dislodged, Ven retreats to Pie, Tus or OTB",
    ],
)
def test_a_list_of_retreats_is_read_back_in_words(fall, text):
    move, retreat = fall.paste(f"Rom - Apu\n\n{text}", "Italy")
    assert (move.order, retreat.order) == ("A ROM - APU", "if dislodged from VEN: PIE, TUS, disband")
    choices = "retreats to Piedmont, or else retreats to Tuscany, or else disbands"
    assert retreat.meaning == f"If the army in Venice is dislodged, it {choices}."


@pytest.mark.parametrize(
    ("others", "retreat"),
    [("", "A VEN R PIE"), ("Italy: Rom - Tus", "A VEN R PIE"), ("France: Bur - Mar", "A VEN R PIE")],
)
def test_the_first_choice_is_taken_if_it_is_open(fall, others, retreat):
    fall.paste("if dislodged from Venice, Piedmont, then Tuscany, else disband", "Italy")
    fall.paste(f"{ATTACK}\n{others}")
    fall.resolve()
    assert (fall.phase, fall.draft("Italy")) == ("F1901R", (retreat,))


def test_a_closed_choice_is_passed_over_and_a_later_order_still_counts(fall):
    fall.paste("Rom - Tus\nif dislodged from Venice, Tuscany, then Tyrolia, then Apulia", "Italy")
    fall.paste(ATTACK)
    fall.resolve()
    assert fall.draft("Italy") == ("A VEN R APU",)
    fall.paste("Ven - Rom", "Italy")
    fall.resolve()
    assert "A ROM" in fall.position().units["ITALY"]


@pytest.mark.parametrize(
    ("moves", "builds"),
    [("Spa H", ("F MAR B",)), ("Spa - Por", ("A PAR B",)), ("Spa H, MAO - Por", ("F MAR B", "A PAR B"))],
)
def test_builds_wait_through_the_retreats_for_their_conditions(fall, moves, builds):
    readings = fall.paste(f"{moves}\nif I take Spain, build F Mar\nBuilds: A Par, F Bre", "France")
    assert readings[-2].meaning.startswith(
        "In Winter, if France then owns Spain, it builds a fleet in Marseilles"
    )
    fall.paste(ATTACK)
    fall = game.loads(game.dumps(fall))
    for _ in range(2):
        fall.resolve()
    assert (fall.phase, fall.draft("France")) == ("W1901A", builds)


def test_a_build_given_in_winter_outranks_one_that_was_sent_ahead(fall):
    fall.paste("Build F Mar", "France")
    fall.resolve()
    (reading,) = fall.paste("Build A Par", "France")
    assert (reading.problem, fall.draft("France")) == ("", ("A PAR B",))


@pytest.mark.parametrize(
    "text",
    [
        "if Austria attacks me, retreat to Piedmont",
        "if dislodged from Venice, Munich",
        "if dislodged from Trieste, Albania",
        "if I take Tuscany, build A Rom",
        "if I take Tunis, build F Nap, else A Rom",
        "if France is nice, build F Nap",
        "if dislodged from Venice, somewhere safe",
        "if Ven is dislodged, Pie second, Tus first",
        "If dislodged from Venice:\n2. Pie\n1. Tus",
        "Build F Nap, and A Ven if I take Tri",
        "if I don't take Tun and Gre, build F Nap",
        "Build 2 fleets",
        "if I get one build, build F Nap",
    ],
)
def test_what_is_not_understood_stays_a_question(fall, text):
    readings = fall.paste(text, "Italy")
    assert readings and not any(reading.order for reading in readings) and not fall.draft("Italy")


@pytest.mark.parametrize(
    ("text", "draft", "questions"),
    [
        ("A Ven H (r Pie, Tus)", ["A VEN H", "if dislodged from VEN: PIE, TUS"], 0),
        ("Ven - Tri; if dislodged, retreat to Pie", ["A VEN - TRI", "if dislodged from VEN: PIE"], 0),
        ("A Ven H (retreat to Munich)", ["A VEN H"], 1),
        ("Ven and Rom hold (retreat to Tus)", ["A VEN H", "A ROM H"], 1),
        ("If dislodged from Venice, Piedmont\nVen - Tus", ["if dislodged from VEN: PIE", "A VEN - TUS"], 0),
        ("Ven R Pie\nActually, Ven R Tus", ["if dislodged from VEN: TUS"], 0),
        ("Retreats: Ven - Pie\nRom - Nap", ["if dislodged from VEN: PIE"], 1),
        ("If I take Tun, build F Nap\nBuild A Rom", ["if I own TUN, build: F NAP", "build: A ROM"], 0),
        ("Build F Nap\nA Ven if I take Tri", ["build: F NAP"], 1),
    ],
)
def test_the_orders_around_one_that_is_sent_ahead_keep_their_meaning(fall, text, draft, questions):
    readings = fall.paste(text, "Italy")
    assert (list(fall.draft("Italy")), sum(not reading.order for reading in readings)) == (draft, questions)


def test_conditional_orders_stay_secret_after_the_moves(fall):
    fall.paste("Ven H\nif dislodged from Venice, Piedmont\nBuild F Nap", "Italy")
    fall.paste(ATTACK)
    fall.resolve()
    for viewer in (PUBLIC, "AUSTRIA"):
        assert not any(
            secret in game.dumps(fall, viewer) for secret in (b"if dislodged", b"A VEN R", b"build:")
        )


def report(session):
    views = full_report(session.history, session.states, PUBLIC)
    return " ".join("".join(write_report(view, session.board) for view in views).split())


def test_the_report_has_all_that_the_players_need_next(fall):
    fall.paste(f"{ATTACK}\nFrance: Spa H, MAO - Por")
    fall.resolve()
    text = report(fall)
    assert (
        "A BUR H (no order) F MAO" in text
        and "A VEN H (no order, dislodged)" in text
        and "A SPA H F MAO" not in text
    )
    assert "Italy's army in Venice may retreat to Apulia, Piedmont, Tuscany, or disband." in text
    fall.paste("Italy: Ven - Pie")
    fall.resolve()
    text = report(fall)
    assert (
        "France 5 (+2) Portugal, Spain BRE MAR PAR POR SPA" in text and "Italy 2 (-1) Venice NAP ROM" in text
    )
    assert (
        "France may build 2 units: Brest, Marseilles, Paris." in text and "Italy must disband 1 unit." in text
    )


def test_the_report_ends_with_the_deadline(marchland, tmp_path):
    marchland("new", "standard", "-o", path := tmp_path / "game.json")
    first = marchland("resolve", path, "--deadline", "Friday, 20:00 UTC").out
    assert first.endswith("Fall 1901, movement (F1901M)\n  Deadline: Friday, 20:00 UTC\n")
    assert marchland("report", path).out == first


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("A Ven H (retreat to Pie, Mos)", "the army in Venice cannot reach Moscow"),
        ("If dislodged from Venice, Moscow", "the army in Venice cannot reach Moscow"),
        ("If I take Tunis, build A Mos", "Moscow is not a centre where Italy may build"),
    ],
)
def test_an_impossible_choice_is_refused_with_its_own_reason(fall, text, problem):
    reading = fall.paste(text, "Italy")[-1]
    assert (reading.order, reading.problem) == (None, problem)


def test_builds_sent_in_spring_are_told_when_to_come():
    (reading,) = game.new("standard").paste("If I take Serbia, build A Bud", "Austria")
    assert reading.order is None
    assert reading.problem == "builds and disbands can be sent ahead only with the last moves of the year"
