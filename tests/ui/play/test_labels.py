"""View > Names."""

from PySide6.QtTest import QTest

from marchland.mapmodel.decorations import Labels
from tools.driving import LEFT


def test_a_player_can_have_abbreviations_on_the_board_and_keeps_them_in_the_next_game(play):
    player = play()
    (menu,) = player.mode.view_entries()
    menu.popup(player.view.mapToGlobal(player.view.rect().center()))
    entry = next(entry for entry in menu.actions() if entry.iconText() == "Abbreviations")
    QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(entry).center())
    assert player.view.drawing.positions("NTH").name.lines == ("NTH",)
    assert player.mode.model.map.look.labels is Labels.NAMES
    assert play().view.drawing.positions("NTH").name.lines == ("NTH",)
