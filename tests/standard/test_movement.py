from fractions import Fraction

import pytest

from marchland import new_game
from marchland.board import ARMY, FLEET, Movement, Unit, UnitKind
from marchland.game import Status
from marchland.game.view import Mark, MarkKind
from marchland.standard import MovementStep, Standard, Weights
from marchland.standard.explain import format_strength
from marchland.standard.judge.outcomes import Reason
from tests.standard.playing import Turn, graph_board, ocean, position, with_setup


def test_a_standoff_is_explained_with_its_numbers_and_units():
    turn = Turn("GERMANY: A MUN - BUR, A RUH S A MUN - BUR; FRANCE: A PAR - BUR, A MAR S A PAR - BUR")
    (result,) = (result for result in turn.report.results if result.at == "MUN")
    assert result.why == (
        "Munich - Burgundy bounced with the army from Paris: "
        "strength 2 (supported by Ruhr) against 2 (supported by Marseilles)."
    )
    assert (result.status, result.culprits) == (Status.BEATEN, ("MAR", "PAR", "RUH"))
    assert Mark(MarkKind.STANDOFF, ("BUR",)) in turn.report.marks


@pytest.mark.parametrize(
    ("orders", "reasons"),
    [
        ("FRANCE: A PAR - BUR, A MAR H", "PAR UNOPPOSED MAR HELD"),
        ("FRANCE: A PAR - BUR; GERMANY: A BUR H", "PAR BOUNCED BUR DEFENDED"),
        (
            "FRANCE: A PAR - BUR, A MAR S A PAR - BUR; GERMANY: A BUR H",
            "PAR DISLODGING MAR SUPPORTED BUR DISLODGED",
        ),
        (
            "FRANCE: A PAR - BUR, A MAR S A PAR - BUR; GERMANY: A MUN - BUR",
            "PAR OVERPOWERING MUN OVERPOWERED",
        ),
        ("FRANCE: A PAR - BUR; GERMANY: A BUR - PAR", "PAR STANDOFF BUR STANDOFF"),
        (
            "FRANCE: A PAR - BUR, A MAR S A PAR - BUR; GERMANY: A BUR H; "
            "ITALY: A MUN - BUR, A RUH S A MUN - BUR",
            "PAR STANDOFF BUR BELEAGUERED",
        ),
        ("FRANCE: A PAR - BUR, A BUR - PAR", "PAR SWAP BUR SWAP"),
        ("FRANCE: A PAR - BUR, A BUR H, A MAR S A PAR - BUR", "PAR OWN_UNIT BUR HELD MAR AGAINST_OWN"),
        ("FRANCE: A PAR - BUR, A MAR S A PAR - BUR; ITALY: A PIE - MAR", "MAR CUT PIE BOUNCED"),
        ("FRANCE: A PAR - PIC, A MAR S A PAR - BUR, A GAS S A PAR", "MAR UNMATCHED GAS MOVED_OFF"),
        (
            "FRANCE: F MAO - SPA/SC, F POR S F MAO - SPA/NC, F WES S F MAO - SPA",
            "POR UNMATCHED WES SUPPORTED",
        ),
        ("FRANCE: A PAR - MOS, A GAS S A PAR", "PAR ILLEGAL GAS SUPPORTED"),
        ("ENGLAND: A LON - BEL, F NTH C A LON - BEL", "LON UNOPPOSED NTH CONVOYED"),
        ("ENGLAND: A LON - BEL, F NTH C A LON - BEL; FRANCE: A BEL H", "LON BOUNCED NTH NOT_LANDED"),
        ("ENGLAND: A LON - BRE, F NTH C A LON - BRE, F ENG H", "LON NO_CONVOY NTH UNLINKED"),
        ("ENGLAND: A LON - YOR; FRANCE: F NTH C A LON - YOR", "LON UNOPPOSED NTH WENT_BY_LAND"),
        (
            "ENGLAND: A YOR - BRE, F NTH C A YOR - BRE, F ENG C A YOR - BRE;"
            "FRANCE: F PIC - ENG, F MAO S F PIC - ENG",
            "YOR CONVOY_DISRUPTED NTH ROUTE_DISRUPTED ENG DISLODGED",
        ),
        (
            "ENGLAND: F LON S F WAL - ENG, F WAL - ENG; FRANCE: A BRE - LON, F ENG C A BRE - LON",
            "BRE PARADOX LON SUPPORTED WAL DISLODGING",
        ),
        (  # The attack on the fleet is too weak whatever happens, so there is no paradox.
            "ENGLAND: F LON S F WAL - ENG, F WAL - ENG; FRANCE: A BRE - LON, F ENG C A BRE - LON,"
            "F IRI S F ENG",
            "BRE BOUNCED LON CUT ENG NOT_LANDED",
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
        "Munich - Burgundy bounced off the army in Burgundy: strength 1 against 1. "
        "Support from Ruhr was cut. "
        "Support from Belgium did not count: a power cannot help to dislodge its own unit."
    )


def test_a_convoy_succeeds_though_its_army_bounces_and_the_move_shows_the_route():
    turn = Turn("ENGLAND: A LON - POR, F ENG C A LON - POR, F MAO C A LON - POR; FRANCE: A POR H")
    assert Mark(MarkKind.MOVE, ("LON", "ENG", "MAO", "POR"), "ENGLAND", Status.BEATEN) in turn.report.marks
    assert Mark(MarkKind.CONVOY, ("ENG", "LON", "POR"), "ENGLAND", Status.DONE) in turn.report.marks


def test_the_results_tell_a_bounce_from_a_dislodgement_and_a_disrupted_convoy():
    orders = {
        "FRANCE": ["A PAR - BUR", "A BEL H", "F ENG - NTH", "F NWG S F ENG - NTH", "A TYR S A BOH"],
        "GERMANY": [
            "A MUN - BUR",
            "A RUH - BEL",
            "A HOL S A RUH - BEL",
            "A VIE - TYR",
            "A BOH S A VIE - TYR",
        ],
        "ENGLAND": ["A LON - DEN", "F NTH C A LON - DEN"],
    }
    game = new_game("standard")
    board = game.position().without_units()
    for power, lines in orders.items():
        for line in lines:
            board = board.with_unit(Unit(power, *line.split()[:2]))
    game.edit(board)
    for power, lines in orders.items():
        game.give(power, "\n".join(lines))
    view = game.resolve()
    assert {result.at: view.word_for(result) for result in view.results if result.status != "done"} == {
        "PAR": "bounced",
        "MUN": "bounced",
        "BEL": "dislodged",
        "NTH": "dislodged",
        "LON": "convoy disrupted",
        "TYR": "cut, dislodged",
    }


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
    assert turn.why["WAR"].endswith("the army in Silesia: strength 1½ (supported by Moscow) against 1.")
    assert (turn.dislodged, turn.reasons["STP"]) == ({"A SIL"}, Reason.ILLEGAL)


def test_strengths_are_written_as_players_write_them():
    assert [format_strength(Fraction(text)) for text in ("0", "1/2", "2", "7/3", "6/5")] == [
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
        "dislodged the army in Belgium: strength 2 against 1. Fleets counted double."
    )
