from fractions import Fraction

import pytest

from marchland.board import ARMY, FLEET, Movement, UnitKind
from marchland.game import Status
from marchland.game.view import Mark, MarkKind
from marchland.standard import MovementStep, Standard, Weights
from marchland.standard.explain import figure
from marchland.standard.outcomes import Reason
from tests.standard.playing import Turn, graph_board, ocean, position, with_setup


def test_a_standoff_is_explained_with_its_numbers_and_units():
    turn = Turn("GERMANY: A MUN - BUR, A RUH S A MUN - BUR; FRANCE: A PAR - BUR, A MAR S A PAR - BUR")
    (result,) = (result for result in turn.report.results if result.at == "MUN")
    assert (
        result.why == "Munich - Burgundy had 2, with Ruhr, against 2 from Paris, with Marseilles: standoff."
    )
    assert (result.status, result.culprits) == (Status.BEATEN, ("MAR", "PAR", "RUH"))
    assert Mark(MarkKind.STANDOFF, ("BUR",)) in turn.report.marks


@pytest.mark.parametrize(
    ("orders", "reasons"),
    [
        ("FRANCE: A PAR - BUR, A MAR H", "PAR UNOPPOSED MAR HELD"),
        ("FRANCE: A PAR - BUR; GERMANY: A BUR H", "PAR REPULSED BUR WITHSTOOD"),
        (
            "FRANCE: A PAR - BUR, A MAR S A PAR - BUR; GERMANY: A BUR H",
            "PAR DISLODGING MAR SUPPORTED BUR DISLODGED",
        ),
        ("FRANCE: A PAR - BUR, A MAR S A PAR - BUR; GERMANY: A MUN - BUR", "PAR PREVAILED MUN OUTMATCHED"),
        ("FRANCE: A PAR - BUR; GERMANY: A BUR - PAR", "PAR STANDOFF BUR STANDOFF"),
        ("FRANCE: A PAR - BUR, A BUR - PAR", "PAR SWAP BUR SWAP"),
        ("FRANCE: A PAR - BUR, A BUR H, A MAR S A PAR - BUR", "PAR OWN_UNIT BUR HELD MAR AGAINST_OWN"),
        ("FRANCE: A PAR - BUR, A MAR S A PAR - BUR; ITALY: A PIE - MAR", "MAR CUT PIE REPULSED"),
        ("FRANCE: A PAR - PIC, A MAR S A PAR - BUR, A GAS S A PAR", "MAR UNMATCHED GAS MOVED_OFF"),
        (
            "FRANCE: F MAO - SPA/SC, F POR S F MAO - SPA/NC, F WES S F MAO - SPA",
            "POR UNMATCHED WES SUPPORTED",
        ),
        ("FRANCE: A PAR - MOS, A GAS S A PAR", "PAR ILLEGAL GAS SUPPORTED"),
        ("ENGLAND: A LON - BEL, F NTH C A LON - BEL", "LON UNOPPOSED NTH CARRIED"),
        ("ENGLAND: A LON - BEL, F NTH C A LON - BEL; FRANCE: A BEL H", "LON REPULSED NTH SOUND"),
        ("ENGLAND: A LON - BRE, F NTH C A LON - BRE, F ENG H", "LON NO_CONVOY NTH UNLINKED"),
        ("ENGLAND: A LON - YOR; FRANCE: F NTH C A LON - YOR", "LON UNOPPOSED NTH WALKED"),
        (
            "ENGLAND: A YOR - BRE, F NTH C A YOR - BRE, F ENG C A YOR - BRE;"
            "FRANCE: F PIC - ENG, F MAO S F PIC - ENG",
            "YOR CONVOY_BROKEN NTH LINK_LOST ENG DISLODGED",
        ),
        (
            "ENGLAND: F LON S F WAL - ENG, F WAL - ENG; FRANCE: A BRE - LON, F ENG C A BRE - LON",
            "BRE PARADOX LON SUPPORTED WAL DISLODGING",
        ),
        (  # The attack on the fleet is too weak whatever happens, so there is no paradox.
            "ENGLAND: F LON S F WAL - ENG, F WAL - ENG; FRANCE: A BRE - LON, F ENG C A BRE - LON,"
            "F IRI S F ENG",
            "BRE REPULSED LON CUT ENG SOUND",
        ),
        (  # A paradox of the second order: each army attacks the support against the other's fleet.
            "ENGLAND: F EDI - NTH, F LON S F EDI - NTH; FRANCE: A BRE - LON, F ENG C A BRE - LON;"
            "GERMANY: F BEL S F PIC - ENG, F PIC - ENG; RUSSIA: A NWY - BEL, F NTH C A NWY - BEL",
            "BRE PARADOX NWY PARADOX ENG DISLODGED NTH DISLODGED",
        ),
        (  # A paradox leaves alone a ring of moves that only waits for it.
            "ENGLAND: F LON S F WAL - ENG, F WAL - ENG, F NTH H; FRANCE: A BRE - LON, F ENG C A BRE - LON;"
            "TURKEY: F ANK - CON, A CON - SMY, A SMY - ANK",
            "BRE PARADOX ANK UNOPPOSED CON UNOPPOSED SMY UNOPPOSED",
        ),
        (
            "TURKEY: F ANK - CON, A CON - SMY, A SMY - ANK, A BUL - CON",
            "ANK STANDOFF CON OWN_UNIT SMY OWN_UNIT",
        ),
        ("FRANCE: A MAR - SPA, F WES C A MAR - SPA; ITALY: F LYO H", "WES ILLEGAL MAR UNOPPOSED"),
    ],
)
def test_every_order_gets_its_reason(orders, reasons):
    turn, words = Turn(orders), reasons.split()
    assert {at: turn.reasons[at].name for at in words[::2]} == dict(zip(words[::2], words[1::2], strict=True))


def test_why_names_the_supports_that_were_cut_or_did_not_count():
    turn = Turn(
        "GERMANY: A MUN - BUR, A RUH S A MUN - BUR; FRANCE: A BUR H, A BEL S A MUN - BUR;ENGLAND: A HOL - RUH"
    )
    assert turn.why["MUN"] == (
        "Munich - Burgundy had 1 against 1 in Burgundy: it is thrown back. Support from Ruhr was cut. "
        "Support from Belgium does not count against its own power's unit."
    )


def test_a_sound_convoy_stays_sound_and_its_move_carries_the_route():
    turn = Turn("ENGLAND: A LON - POR, F ENG C A LON - POR, F MAO C A LON - POR; FRANCE: A POR H")
    assert Mark(MarkKind.MOVE, ("LON", "ENG", "MAO", "POR"), "ENGLAND", Status.BEATEN) in turn.report.marks
    assert Mark(MarkKind.CONVOY, ("ENG", "LON", "POR"), "ENGLAND", Status.DONE) in turn.report.marks


def test_a_unit_with_two_different_orders_holds():
    turn = Turn(
        "FRANCE: A PAR - BUR, A PAR - PIC, A MAR - SPA, A MAR - MOS", position("FRANCE: A PAR, A MAR")
    )
    assert turn.units == {"A PAR", "A SPA"}


def test_a_ring_of_five_thousand_turns_and_a_queue_as_long_stops():
    ids = [f"P{n}" for n in range(5000)]
    steps = list(zip(ids, [*ids[1:], ids[0]], strict=True))
    board = graph_board(steps)
    ring = Turn({"RED": [f"A {a} - {b}" for a, b in steps]}, board=board)
    assert set(ring.reasons.values()) == {Reason.UNOPPOSED}
    queue = Turn({"RED": [f"A {a} - {b}" for a, b in steps[:-1]] + [f"A {ids[-1]} H"]}, board=board)
    assert set(queue.reasons.values()) == {Reason.OWN_UNIT, Reason.HELD}


def test_an_army_crosses_an_ocean_in_which_every_fleet_offers_to_convoy():
    board = ocean(20)
    convoys = [f"F {id} C A L0_0 - L19_19" for id in board.provinces if id.startswith("S")]
    assert "A L19_19" in Turn({"RED": ["A L0_0 - L19_19", *convoys]}, board=board).units


def test_a_kind_may_have_half_strength_and_support_at_range():
    plane = UnitKind("P", "plane", Movement.ARMY, Fraction(1, 2), support_range=2)
    board = with_setup(kinds=(ARMY, FLEET, plane))
    turn = Turn(
        "RUSSIA: A WAR - SIL, P MOS S A WAR - SIL, P STP S A WAR - SIL; GERMANY: A SIL H", board=board
    )
    assert turn.why["WAR"].startswith("Warsaw - Silesia had 1½, with Moscow, against 1 in Silesia")
    assert (turn.dislodged, turn.reasons["STP"]) == ({"A SIL"}, Reason.ILLEGAL)


def test_strengths_are_written_as_players_write_them():
    assert [figure(Fraction(text)) for text in ("0", "1/2", "2", "7/3", "6/5")] == [
        "0",
        "½",
        "2",
        "2⅓",
        "1 1/5",
    ]


class Marines(Standard):
    """Fleets count double in any contest that an army takes part in."""

    @staticmethod
    def weigh(state, contest):
        doubled = any(unit.kind == "A" for unit in contest)
        return Weights({"A": 1, "F": 1 + doubled}, "Fleets counted double." * doubled)

    steps = Standard.steps | {"M": MovementStep(weigh)}


def test_a_variant_may_weigh_units_contest_by_contest():
    turn = Turn("ENGLAND: F NTH - BEL, F SKA - DEN; FRANCE: A BEL H, F DEN H", rules=Marines())
    assert turn.dislodged == {"A BEL"}
    assert turn.why["NTH"].endswith(
        "had 2 against 1 in Belgium: it dislodges the army in Belgium. Fleets counted double."
    )
