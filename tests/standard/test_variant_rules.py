"""Each sentence of the special rules, on the standard map."""

import json

import pytest

from marchland.board import NEUTRAL, Unit
from marchland.board.calendar import phase_name
from marchland.board.variant_json import lay_over, rules_in_use
from marchland.board.variant_words import special_rules
from marchland.errors import MarchlandError
from marchland.game import MASTER, Chance, split_message
from marchland.game.cases import Replayer
from marchland.game.messages.dates import phase_code
from marchland.standard import RULES
from marchland_ww2 import RULES as WW2
from tests.standard.playing import Turn, bundled, by_power, leaves, position, with_setup

ROMAN = {"first": -220, "step": 5, "seasons": ["Summer", "Winter"]}


def ruled(**variant):
    return lay_over(bundled(), variant)


def crossing(first, second, **rules):
    return {"between": [first, second], **rules}


def crossed(first, second, **rules):
    return ruled(crossings=[crossing(first, second, **rules)])


def replay(variant, units, *steps, centres=None, **case):
    """Each step is orders, or a phase and orders. Returns the results of all."""
    steps = [("", step) if isinstance(step, str) else step for step in steps]
    case |= {
        "variant": variant,
        "units": units and by_power(units),
        "centres": centres and by_power(centres),
        "steps": [{"phase": phase or None, "orders": by_power(orders)} for phase, orders in steps],
    }
    played = json.loads(json.dumps(Replayer(bundled).play(json.dumps(case).encode())))
    return played.get("steps") or played["error"]


def offered(state, seat):
    return {leaf.order for leaf in leaves(RULES.choices(state, seat, ()))}


@pytest.mark.parametrize("name", ["rules-variants", "skipped-phases"])
def test_the_worked_cases_pass(marchland, shared, name):
    ran = marchland("replay", "--check", shared / "cases" / f"{name}.jsonl")
    assert ran.status == 0 and " 0 failed" in ran.out


@pytest.mark.parametrize(
    ("variant", "message"),
    [
        ({"immobile": ["XXX"]}, "variant.immobile: the map has no province XXX"),
        ({"crossings": [crossing("PAR", "MUN")]}, "variant.crossings[0].between: no border or arrow joins"),
        ({"crossings": [crossing("PAR", "BUR", weak="wet")]}, 'crossings[0].weak: "wet" is not one of half'),
        ({"build_sites": {"BEL": ["SPAIN"]}}, "variant.build_sites.BEL: the map has no power SPAIN"),
        ({"victory_by_power": {"ITALY": 0}}, "variant.victory_by_power"),
        ({"transfrom": True}, "did you mean transform?"),
    ],
)
def test_a_bad_rule_gets_a_message_with_its_place(variant, message):
    assert message in replay(variant, None, "")


def test_only_the_rules_in_use_are_written_and_null_removes_one():
    given = {"victory": 9, "calendar": ROMAN, "victory_needs": {"ITALY": [["LON", "PAR"]]}, "fog": True}
    board = ruled(**given)
    assert (rules_in_use(bundled()), rules_in_use(board)) == ({}, given)
    assert lay_over(board, dict.fromkeys(given)).setup.variant == bundled().setup.variant


def test_the_rules_are_put_in_sentences_beside_the_board():
    board = ruled(calendar=ROMAN, last_year=1903, crossings=[crossing("BAR", "NWG", closed_in="fall")])
    assert special_rules(board)[:2] == [
        "In Winter, nothing passes between Barents Sea and Norwegian Sea.",
        "The game ends after Winter 210 BC at the latest. The most centres then win, and a tie is shared.",
    ]
    view = RULES.view(RULES.start(board, {}, Chance(0)), MASTER, {})
    assert (view.title, view.panels[-1].text.splitlines()) == (
        "Summer 220 BC, movement",
        special_rules(board),
    )
    assert special_rules(bundled()) == []


def test_a_neutral_has_the_centre_that_it_starts_on_and_no_seat_or_score():
    board = with_setup(units=(*bundled().setup.units, Unit(NEUTRAL, "A", "BEL"), Unit(NEUTRAL, "F", "NTH")))
    state = RULES.start(board, {}, Chance(0))
    view = RULES.view(state, MASTER, {})
    assert RULES.position(state, MASTER).centres[NEUTRAL] == ("BEL",)
    assert {*view.seats} == {*view.scores} == {*board.powers}


def test_a_neutral_never_wins_takes_a_players_centre_or_is_removed():
    *_, fall, winter = replay(
        {"victory": 2},
        "NEUTRAL: A BEL, A HOL, A PAR, F NTH; ITALY: A ROM, A APU",
        *("", "", ""),
        centres="NEUTRAL: BEL, HOL; FRANCE: PAR; ITALY: ROM",
    )
    assert (fall["winners"], fall["centres"]["FRANCE"], len(winter["units"][NEUTRAL])) == ([], ["PAR"], 4)


def test_a_neutrals_support_can_be_cut_and_helps_a_player_too():
    units, variant = "FRANCE: A BUR, A PIC; GERMANY: A BEL, A KIE; NEUTRAL: A HOL", [["HOL", "BEL"]]
    attack = "FRANCE: A BUR - BEL, A PIC S A BUR - BEL"
    assert not replay({"neutral_supports": variant}, units, attack)[0]["dislodged"]
    assert replay({"neutral_supports": variant}, units, f"{attack}; GERMANY: A KIE - HOL")[0]["dislodged"]


def test_dipconomy_rebuilds_neutrals_with_the_budget():
    fall, budget = replay(
        {"neutral_rebuild": True},
        "FRANCE: A PAR",
        *("", ""),
        centres="NEUTRAL: BEL; FRANCE: PAR",
        map="dipconomy",
        phase="F1901M",
    )
    assert (fall["units"].get(NEUTRAL), budget["units"][NEUTRAL]) == (None, ["LA BEL"])


@pytest.mark.parametrize(
    ("typed", "order"),
    [
        ("a bre t", "A BRE T"),
        ("Brest transforms into a fleet", "A BRE T"),
        ("convert A Bre to F", "A BRE T"),
        ("A Bre T F Bre", "A BRE T"),
        ("F Bul(ec) becomes an army", "F BUL/EC T"),
        ("A Spa transform (nc)", "A SPA T SPA/NC"),
        ("Spain transforms to fleet Spain south coast", "A SPA T SPA/SC"),
        ("A Spa T", None),
        ("A Bre transforms to an army", None),
        ("F Eng T A Bre - Lon", "F ENG C A BRE - LON"),
    ],
)
def test_transforming_is_read_as_typed(typed, order):
    state = position("FRANCE: A BRE, A SPA, F BUL/EC, F ENG", board=ruled(transform=True))
    assert [
        (r.order, (r.order and r.problem) or "") for r in RULES.read(state, "FRANCE", [typed]).readings
    ] == [(order, "")]


def test_a_transforming_unit_holds_and_retreats_as_its_old_kind():
    board, attack = ruled(transform=True), "GERMANY: A PIC - BRE, A PAR S A PIC - BRE"
    held = Turn(f"FRANCE: A BRE T, A GAS S A BRE; {attack}", board=board)
    assert "A BRE" in held.units and "because of the attack from Picardy" in held.why["BRE"]
    assert Turn(f"FRANCE: A BRE T; {attack}", board=board).dislodged == {"A BRE"}
    assert "F BRE" in Turn("FRANCE: A BRE T, A PAR - BRE", board=board).units
    assert Turn("FRANCE: A BRE T").units == {"A BRE"}


def test_only_armies_and_fleets_transform():
    assert Turn("FRANCE: P BRE T, F MAR T", rules=WW2, board=ruled(transform=True)).units == {
        "P BRE",
        "A MAR",
    }
    (step,) = replay(
        {"transform": True},
        "FRANCE: HA BRE, F MAR",
        "FRANCE: HA BRE T, F MAR T",
        map="dipconomy",
        phase="S1901M",
    )
    assert step["units"] == {"FRANCE": ["F BRE", "LA MAR"]}


@pytest.mark.parametrize(
    ("variant", "winners"),
    [
        ({"victory": 2}, []),
        ({"victory": 2, "victory_needs": {"FRANCE": [["LON"], ["PAR", "BEL"]]}}, ["ITALY"]),
        (
            {"victory": 3, "victory_needs": {"FRANCE": [["LON"], ["PAR", "BUR"]], "ITALY": [["TUN"]]}},
            ["FRANCE"],
        ),
        ({"victory_by_power": {"TURKEY": 1}}, ["TURKEY"]),
        ({"victory_by_power": {"TURKEY": 1, "ITALY": 2}}, ["ITALY"]),
        ({"last_year": 1901}, ["FRANCE", "ITALY"]),
        ({"last_year": 1902}, []),
    ],
)
def test_victory(variant, winners):
    centres = "FRANCE: PAR, BRE, MAR; ITALY: ROM, VEN, NAP; TURKEY: CON"
    assert replay(variant, "FRANCE: A BUR", "", centres=centres, phase="F1901M")[0]["winners"] == winners


def test_a_build_site_must_be_owned_and_need_not_be_a_centre():
    sites = {"PIC": [], "RUH": [], "BEL": ["ITALY"]}
    state = position("FRANCE: A PAR", "W1901A", "FRANCE: PAR, BEL, SPA", ruled(build_sites=sites))
    assert offered(state, "FRANCE") == {"A PIC B", "F PIC B", "WAIVE"}


def test_homes_are_what_a_power_owns_in_the_year_that_fixes_them():
    steps = replay(
        {"homes_fixed": 1901},
        "FRANCE: A BUR",
        ("W1901A", "FRANCE: A BEL B"),
        "FRANCE: A BEL - HOL, A BUR - PAR",
        "FRANCE: A HOL - RUH, A PAR - BRE",
        "FRANCE: A BEL B",
        "FRANCE: A BEL - HOL, A BRE - PIC",
        "",
        "FRANCE: A BRE B, A SPA B",
        centres="FRANCE: BEL, SPA",
        phase="W1901A",
    )
    assert steps[-1]["units"] == {"FRANCE": ["A HOL", "A PIC", "A RUH", "A SPA"]}


def test_a_game_may_open_with_builds_though_it_has_units():
    (step,) = replay({"winter_start": True}, "FRANCE: A PAR", ("W1900A", "FRANCE: F BRE B"))
    assert (step["units"], step["next"]) == ({"FRANCE": ["A PAR", "F BRE"]}, "S1901M")
    board = lay_over(with_setup(units=bundled().setup.units[1:]), {"winter_start": True})
    assert str(RULES.start(board, {}, Chance(0)).phase) == "W1900A"


def test_a_closed_link_takes_no_move_support_convoy_or_retreat():
    board = ruled(crossings=[crossing("NTH", id, closed_in="spring") for id in ("BEL", "ENG")])
    turn = Turn("ENGLAND: F NTH C A LON - BEL, A LON - BEL, F ENG - NTH; FRANCE: F BEL S F NTH", board=board)
    assert "A LON" in turn.units and all("closed in this season" in turn.why[at] for at in ("ENG", "BEL"))
    assert "A BEL" in Turn("ENGLAND: F NTH C A LON - BEL, A LON - BEL", board=board, phase="F1901M").units
    state = Turn("ENGLAND: F NTH H; FRANCE: F HEL - NTH, F SKA S F HEL - NTH", board=board).state
    assert {"BEL", "ENG"}.isdisjoint(*state.retreats.values()) and "HOL" in next(
        iter(state.retreats.values())
    )


def test_a_convoy_goes_round_a_closed_link_only_by_the_fleets_ordered():
    board = crossed("LON", "NTH", closed_in="spring")
    assert "A LON" in Turn("ENGLAND: A LON - BEL, F NTH C A LON - BEL, F ENG H", board=board).units
    by_sea = Turn(
        "FRANCE: A PIC - BEL; ENGLAND: F ENG C A PIC - BEL", board=crossed("PIC", "BEL", gate="MUN")
    )
    assert "A BEL" in by_sea.units


def test_a_gate_opens_to_its_owner_and_the_armies_of_its_owner():
    board = crossed("ION", "TYS", gate="NAP")
    assert Turn("ITALY: F ION - TYS", board=board).units == {"F TYS"}
    assert "owner of its gate" in Turn("TURKEY: F ION - TYS", board=board).why["ION"]
    convoy = "FRANCE: F ION C A GRE - ROM, F TYS C A GRE - ROM; {}: A GRE - ROM"
    assert ["A ROM" in Turn(convoy.format(p), board=board).units for p in ("ITALY", "TURKEY")] == [
        True,
        False,
    ]


def test_why_gives_the_halves():
    turn = Turn(
        "FRANCE: A BUR - RUH, A BEL S A BUR - RUH; GERMANY: A RUH H", board=crossed("BUR", "RUH", weak="half")
    )
    assert "strength 1½ (supported by Belgium) against 1. The crossing from Burgundy" in turn.why["BUR"]


@pytest.mark.parametrize("weak", ["half", "river"])
def test_weak_moves(weak):
    board = ruled(crossings=[crossing(*pair, weak=weak) for pair in (("BUR", "RUH"), ("PIC", "BEL"))])
    assert Turn("FRANCE: A BUR - RUH", board=board).units == {"A RUH"}
    assert not Turn("FRANCE: A BUR - RUH; GERMANY: A RUH - BUR", board=board).dislodged
    assert "no support can be given" in Turn("FRANCE: A BUR S A RUH, A RUH H", board=board).why["BUR"].lower()
    ring = Turn("FRANCE: A BUR - RUH, A RUH - BEL, A BEL - BUR", board=board)
    assert all(result.status == "done" for result in ring.report.results)
    convoyed = Turn("FRANCE: A PIC - BEL VIA, F ENG C A PIC - BEL; GERMANY: A HOL - BEL", board=board)
    assert convoyed.state.standoffs == {"BEL"}


def test_a_plane_ties_with_a_weak_move_and_does_not_support_through_a_closed_link():
    tie = Turn(
        "FRANCE: A BUR - RUH; GERMANY: P KIE - RUH", rules=WW2, board=crossed("BUR", "RUH", weak="half")
    )
    assert tie.state.standoffs == {"RUH"}
    board = crossed("BUR", "RUH", closed_in="spring")
    assert "closed" in Turn("FRANCE: P PAR S A RUH, A RUH H", rules=WW2, board=board).why["PAR"]


def test_weak_attacks_that_would_cut_each_others_support_both_fail():
    board = ruled(crossings=[crossing("BUR", "RUH", weak="half"), crossing("HOL", "BEL", weak="half")])
    turn = Turn(
        "FRANCE: A BUR - RUH, A BEL S A BUR - RUH; GERMANY: A HOL - BEL, A RUH S A HOL - BEL", board=board
    )
    assert not turn.dislodged and "paradox" in turn.why["BUR"]


@pytest.mark.parametrize("weak", ["half", "river"])
def test_a_weak_retreat_gives_way_and_one_over_a_river_is_illegal(weak):
    state = Turn(
        "FRANCE: A BUR H, A HOL H; "
        "GERMANY: A PAR - BUR, A GAS S A PAR - BUR, F NTH - HOL, F HEL S F NTH - HOL",
        board=crossed("BUR", "RUH", weak=weak),
    ).state
    both = Turn("FRANCE: A BUR R RUH, A HOL R RUH", state)
    assert "retreated" in both.why["HOL"] and "A RUH" in both.units
    assert ("A RUH" in Turn("FRANCE: A BUR R RUH", state).units) == (weak == "half")


def test_an_immobile_unit_supports_is_disbanded_and_frees_its_province():
    state = position("ITALY: A ROM, A VEN", board=ruled(immobile=["ROM"]))
    orders = offered(state, "ITALY")
    assert "A ROM S A VEN" in orders and not any("A ROM - " in order for order in orders)
    first, second = replay(
        {"immobile": ["ROM"]},
        "ITALY: A ROM; FRANCE: A TUS, A VEN",
        "FRANCE: A TUS - ROM, A VEN S A TUS - ROM",
        "FRANCE: A ROM - NAP",
    )
    assert (first["next"], second["units"]) == ("F1901M", {"FRANCE": ["A NAP", "A VEN"]})


def test_under_dipconomy_the_first_budget_builds_the_immobile_unit():
    *_, spring = replay({"immobile": ["ROM"]}, None, "", "ITALY: LA ROM - APU", map="dipconomy")
    assert "LA ROM" in spring["units"]["ITALY"]


def test_a_skipped_phase_is_passed_over_once_and_a_later_one_is_refused():
    steps = replay({}, None, "", ("S1901R", ""), "", ("F1901R", ""), ("W1901A", ""))
    assert [(step["phase"], step["next"]) for step in steps[1::3]] == [
        ("S1901R", "F1901M"),
        ("W1901A", "S1902M"),
    ]
    assert "the game is in F1901M" in replay({}, None, "", ("F1901R", ""))
    assert "the game is in F1901M" in replay({}, None, "", ("S1901R", ""), ("S1901R", ""))


@pytest.mark.parametrize(
    ("heading", "fitting"),
    [
        ("France, Summer 215 BC:", "S1902M S1902R"),
        ("Winter 220 B.C.\nFrance:", "F1901M W1901A"),
        ("French orders for summer 215bc", "S1902M S1902R"),
        ("France:\nWinter 220 BC builds", "W1901A"),
        ("France, S1902M:", "S1902M"),
        ("France, Summer 215 AD:", ""),
    ],
)
def test_a_heading_is_read_by_the_calendar(heading, fitting):
    board = ruled(calendar=ROMAN)
    (line,) = split_message(board, f"{heading}\nA Par - Bur")
    codes = [
        code
        for code in ("S1901M", "F1901M", "W1901A", "S1902M", "S1902R")
        if line.phase.fits(code, board.setup)
    ]
    assert (line.seat, " ".join(codes)) == ("FRANCE", fitting)


def test_a_phases_name_is_typed_back_to_its_code_and_there_is_no_year_0():
    setup, known = ruled(calendar=ROMAN).setup, RULES.phases(position({}))
    assert [phase_name(setup, code) for code in ("S1944M", "F1945R")] == [
        "Summer 5 BC, movement",
        "Winter 1 AD, retreats",
    ]
    for code in (*known, "S1944M", "F1945R", "W1950A"):
        assert phase_code(setup, phase_name(setup, code), known) == code
    with pytest.raises(MarchlandError, match="no year 0"):
        ruled(calendar={"first": 0})
