from dataclasses import replace

import pytest

from marchland.board import BuildSites, Movement
from marchland.errors import MarchlandError
from marchland.game import MASTER, PUBLIC, Chance
from marchland.game.view import MarkKind
from marchland.standard import RULES, Standard
from marchland.standard.judge.outcomes import Reason
from tests.standard.playing import Turn, bundled, graph_board, position, with_setup

ROUT = "FRANCE: A BUR H, A GAS - PAR, A BRE - PAR; GERMANY: A MUN - BUR, A RUH S A MUN - BUR, A BEL H"


def ways(state):
    return {unit.at: set(open) for unit, open in state.retreats.items()}


def test_a_retreat_avoids_units_standoffs_and_the_attacker_even_after_saving():
    state = Turn(ROUT).state
    state = RULES.load(bundled(), {}, RULES.position(state, MASTER))
    assert (str(state.phase), RULES.seats(state), ways(state)) == (
        "S1901R",
        ("FRANCE",),
        {"BUR": {"MAR", "PIC"}},
    )
    problems = [
        r.problem
        for r in RULES.read(state, "FRANCE", ["Bur-Par", "Bur-Mun", "Bur-Bel", "Gas R Spa"]).readings
    ]
    assert problems == [
        "Paris was left empty by a standoff",
        "the attack came from Munich",
        "Belgium is occupied",
        "the army in Gascony was not dislodged",
    ]
    scene = RULES.view(state, PUBLIC, {}).scene
    assert [piece.at for piece in scene.pieces if piece.dislodged] == ["BUR"]
    assert {mark.path for mark in scene.marks if mark.kind is MarkKind.OPEN_RETREAT} == {
        ("BUR", "MAR"),
        ("BUR", "PIC"),
    }


def test_no_retreat_crosses_a_closed_link_or_runs_against_a_one_way_one():
    board = graph_board([("X", end) for end in "ABCDE"] + [("A", "B")])
    links = board.army_links | {"X": frozenset("ABCD")}
    board = replace(board, army_links=links, no_retreat=frozenset({(Movement.ARMY, "X", "C")}))
    assert ways(Turn("RED: A X H; BLUE: A A - X, A B S A A - X", board=board).state) == {"X": {"D"}}


def test_two_retreats_to_one_place_both_fail():
    state = Turn(
        "ITALY: A VIE H, A BOH H; AUSTRIA: A TRI - VIE, A BUD S A TRI - VIE;"
        "GERMANY: A SIL - BOH, A MUN S A SIL - BOH"
    ).state
    turn = Turn("ITALY: A VIE R TYR, A BOH R TYR", state)
    assert (set(turn.reasons.values()), turn.state.forces["ITALY"]) == ({Reason.COLLIDED}, [])


def test_a_unit_with_nowhere_to_go_is_listed_as_dislodged_but_needs_no_phase():
    turn = Turn("ENGLAND: F POR H; FRANCE: F SPA/SC - POR, F MAO S F SPA/SC - POR")
    after = RULES.position(turn.state, PUBLIC)
    assert (after.phase, after.dislodged) == ("F1901M", {"ENGLAND": ("F POR",)})
    assert turn.why["POR"].endswith("It had nowhere to retreat, and was disbanded.")
    assert not any(piece.dislodged for piece in RULES.view(turn.state, PUBLIC, {}).scene.pieces)


def test_centres_and_the_land_between_change_hands_in_fall_alone():
    spring = Turn("GERMANY: A MUN - BUR, A RUH - BEL")
    assert "BEL" not in spring.state.owners
    fall = Turn("GERMANY: A BUR H", spring.state).state
    tints = RULES.view(fall, PUBLIC, {}).scene.owners
    assert (tints["BEL"], tints["BUR"], tints["GAS"]) == ("GERMANY", "GERMANY", "FRANCE")
    assert RULES.position(fall, PUBLIC).centres["GERMANY"] == ("BEL", "BER", "KIE", "MUN")


def test_the_first_legal_builds_count():
    state = position("GERMANY: A MUN, A RUH", "W1901A", "GERMANY: BER, KIE, MUN, BEL")
    turn = Turn("GERMANY: A MUN B, A BEL B, F KIE B, A KIE B, WAIVE, A BER B", state)
    assert turn.units == {"A MUN", "A RUH", "F KIE"}


@pytest.mark.parametrize(
    ("sites", "built"),
    [
        (BuildSites.HOME, {"A BER"}),
        (BuildSites.ANY_HOME, {"A BER", "A PAR"}),
        (BuildSites.OWNED, {"A BER", "A PAR", "A BEL"}),
    ],
)
def test_the_map_says_where_powers_build(sites, built):
    state = position("", "W1901A", "GERMANY: BER, PAR, BEL", with_setup(builds=sites))
    assert Turn("GERMANY: A BER B, A PAR B, A BEL B, A MUN B", state).units == built


@pytest.mark.parametrize(
    ("units", "kept"),
    [
        ("A PIC, A MUN", "A PIC"),
        ("A PIC, F BRE", "A PIC"),
        ("A PIC, A GAS", "A PIC"),
        ("F ENG, A POR", "F ENG"),
    ],
)
def test_civil_disorder_takes_the_farthest_then_fleets_then_by_name(units, kept):
    assert Turn("", position(f"FRANCE: {units}", "W1901A", "FRANCE: PAR")).units == {kept}


def test_a_tie_at_the_victory_count_plays_on():
    board, centres = with_setup(victory=2), "FRANCE: PAR, BRE; ITALY: ROM, NAP"
    assert Turn("FRANCE: A MAR - GAS", phase="F1901M", centres=centres, board=board).state.winners == ()
    assert Turn("FRANCE: A GAS - MAR", phase="F1901M", centres=centres, board=board).state.winners == (
        "FRANCE",
    )


def test_a_map_without_opening_units_begins_with_builds():
    assert str(RULES.start(with_setup(units=()), {}, Chance(0)).phase) == "W1900A"


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ({"units": "FRANCE: F PAR"}, "no fleet can stand in Paris"),
        ({"units": "FRANCE: F SPA"}, "must stand in SPA/NC or SPA/SC"),
        ({"units": "FRANCE: A SPA, F SPA/NC"}, "Spain already holds a unit"),
        ({"units": "FRANCE: X PAR"}, "no unit kind X"),
        ({"units": "SPAIN: A PAR"}, "no power SPAIN"),
        ({"units": "", "centres": "FRANCE: BUR"}, "BUR is not a supply centre"),
        ({"units": "", "phase": "W1901M"}, "no phase 'W1901M'"),
    ],
)
def test_an_impossible_position_is_refused(setting, message):
    with pytest.raises(MarchlandError, match=message):
        position(**setting)


class Frugal(Standard):
    """Adjustments open the year, and nobody wins."""

    calendar = (("S", "A"), *Standard.calendar[:-1])

    def close_year(self, state, chance):
        after, events = super().close_year(state, chance)
        return replace(after, winners=(), extra=chance.roll("weather")), events


def test_a_variant_may_replace_the_calendar_and_the_end_of_the_year():
    state = Turn("FRANCE: A MAR - SPA", phase="F1901M", rules=Frugal(), board=with_setup(victory=1)).state
    assert (str(state.phase), state.winners, state.extra) == ("S1902A", (), Chance(0).roll("weather"))
