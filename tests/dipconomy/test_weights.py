import pytest

from marchland_dipconomy import RULES
from tests.standard.playing import Turn


def test_why_gives_the_weights_and_names_who_doubled_a_fleet():
    turn = Turn("ENGLAND: F NTH - BEL; FRANCE: LA BEL H, HA PIC S LA BEL", rules=RULES)
    assert turn.why["NTH"] == (
        "North Sea - Belgium bounced off the light army in Belgium: "
        "strength 2 against 3 (supported by Picardy). "
        "Weights: light army in Belgium 1, fleet in North Sea 2, heavy army in Picardy 2. "
        "The fleet in North Sea counted double because France's heavy army in Picardy took part."
    )


def test_a_dislodged_supporter_is_told_the_weights_too():
    turn = Turn("GERMANY: HA MUN - BUR; FRANCE: LA BUR S LA PAR, LA PAR H", rules=RULES)
    assert turn.why["BUR"].endswith("Weights: light army in Burgundy 1, heavy army in Munich 2.")


@pytest.mark.parametrize(
    ("orders", "belgium"),
    [
        # A heavy army on the fleet's own side doubles it, as does a third power's.
        (
            "ENGLAND: F NTH - BEL, HA HOL S F NTH - BEL; FRANCE: LA BEL H, LA PIC S LA BEL, LA BUR S LA BEL",
            "F",
        ),
        (
            "ENGLAND: F NTH - BEL, F ENG S F NTH - BEL; "
            "GERMANY: HA RUH - BEL; FRANCE: LA BEL H, LA PIC S LA BEL",
            "F",
        ),
        # A cut support, an unmatched one and an illegal move take no part.
        ("ENGLAND: F NTH - BEL, LA BRE - PIC; FRANCE: LA BEL H, HA PIC S LA BEL", "LA"),
        ("ENGLAND: F NTH - BEL; FRANCE: LA BEL H, HA PIC S LA BEL - BUR", "LA"),
        ("ENGLAND: F NTH - BEL, HA LON - BEL, F ENG C HA LON - BEL; FRANCE: LA BEL H", "LA"),
        # An occupant that leaves is no part of the contest behind it, even if its move fails.
        ("ENGLAND: F NTH - BEL; GERMANY: LA RUH - BEL; FRANCE: HA BEL - PIC", None),
        (
            "ENGLAND: F NTH - BEL, F ENG S F NTH - BEL; GERMANY: LA RUH - BEL, LA HOL S LA RUH - BEL; "
            "FRANCE: HA BEL - PIC, LA PIC H",
            "HA",
        ),
        # But the attacker is measured against it.
        ("ENGLAND: F NTH - BEL; FRANCE: HA BEL - PIC, LA PIC H", "HA"),
        ("ENGLAND: F NTH - BEL, LA HOL S F NTH - BEL; FRANCE: HA BEL - PIC, LA PIC H", "F"),
        # Its supporters elsewhere stay out of it, unless the two meet head to head.
        ("ENGLAND: F NTH - BEL; FRANCE: LA BEL - PIC, HA BUR S LA BEL - PIC, LA PIC H", "LA"),
        ("ENGLAND: F HOL - BEL; FRANCE: LA BEL - HOL; GERMANY: HA KIE - HOL", "F"),
    ],
)
def test_who_takes_part_in_a_contest(orders, belgium):
    unit = Turn(orders, rules=RULES).state.units.get("BEL")
    assert (unit and unit.kind) == belgium
