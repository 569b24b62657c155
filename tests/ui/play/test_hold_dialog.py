from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from marchland.ui.play.hold_dialog import HoldDialog
from tests.ui.lab.steps import until
from tools.driving import push

SOUTH = {
    "TURKEY": "A SEV, A UKR, A GAL, A BUD, A BOH",
    "ITALY": "A TYR, F PIE, F LYO, F WES, F NAF",
    "FRANCE": "A PAR",
    "centres": {
        "TURKEY": "ANK CON SMY SEV RUM BUL GRE SER BUD",
        "ITALY": "ROM NAP VEN TUN TRI VIE",
        "FRANCE": "PAR",
    },
}


def tick(dialog, *names):
    for row in range(dialog.powers.count()):
        item = dialog.powers.item(row)
        if (item.checkState() is Qt.CheckState.Checked) != (item.text() in names):
            dialog.powers.setCurrentRow(row)
            QTest.keyClick(dialog.powers, Qt.Key.Key_Space)
    until(lambda: dialog.heading.text())


def test_the_game_says_whether_powers_can_hold_a_line_and_gives_its_orders(play, monkeypatch):
    monkeypatch.setattr("marchland.stalemates.holding.MOST_MOVES", 0)
    mode = (player := play(**SOUTH)).mode
    player.choose("Game", "Can They Hold a Line?…")
    dialog = mode.findChild(HoldDialog)
    tick(dialog, "Italy")
    assert dialog.heading.text() == "None found" and not dialog.give.isEnabled()
    tick(dialog, "Italy", "Turkey", "France")
    assert dialog.heading.text() == "Nobody is left to attack them"
    tick(dialog, "Italy", "Turkey")
    assert dialog.heading.text() == "Yes, where they stand"
    assert "15 centres with 10 units" in dialog.answer.text()
    push(dialog, "Give These Orders")
    session = mode.document.session
    assert "F NAF S F WES" in session.draft("ITALY") and "A SEV S A UKR" in session.draft("TURKEY")
    mode.undo()
    assert not session.draft("ITALY") and not session.draft("TURKEY")
