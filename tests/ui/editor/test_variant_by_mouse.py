"""A variant with garrisons, ice and fog is made with the mouse alone, and a year is played on it."""

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QTabBar

from marchland.board import NEUTRAL, Season
from marchland.game import MASTER
from marchland.game.position import units_in
from marchland.mapmodel.check import check
from marchland.ui.app.window import MainWindow
from tests.ui.play.player import Player
from tools import tutorial
from tools.author import Author
from tools.driving import LEFT, push


def open_tab(window, name):
    for bar in (bar for bar in window.findChildren(QTabBar) if bar.isVisible()):
        for index in (n for n in range(bar.count()) if bar.tabText(n) == name):
            QTest.mouseClick(bar, LEFT, pos=bar.tabRect(index).center())


def test_garrisons_ice_and_fog_are_made_by_mouse_and_a_year_is_played(show, monkeypatch):
    window = MainWindow()
    window.showNormal()
    show(window, (1280, 860))
    monkeypatch.setattr(window.files, "may_close", lambda: True)
    window.files.begin(None, "edit")
    list(tutorial.draw(window, typing=False))
    author = Author(window.mode)
    names = ("Norvale", "Sudmark", "Lockport", "Highmoor", "Fenwick", "Orm", "North Sea", "East Sea")
    norvale, sudmark, lockport, highmoor, fenwick, orm, north, east = (
        tutorial.province_named(author.map, name) for name in names
    )
    author.button("Unit")
    author.click(lockport, orm)
    author.button("Special Crossing")
    author.click((0.81 * author.map.size[0], 0.1 * author.map.size[1]))
    open_tab(window, "Rules")
    author.button("Fog")

    (ice,), (westria, ostland) = author.map.setup.variant.crossings, author.board.powers
    assert (set(ice.between), ice.closed_in) == ({north, east}, Season.FALL)
    assert check(author.map) == ()

    author.button("Play")
    player = Player(window.mode)

    def go_on(times=1):
        for _ in range(times):
            player.tap(window.mode.pane.go_on)

    def seen():
        return {piece.at for piece in player.view.scene.pieces}

    go_on()
    assert (player.viewer, seen()) == (westria, {norvale, sudmark, lockport})
    player.click(norvale, lockport, sudmark)
    push(window, "Support")
    player.click(norvale, lockport)
    go_on(2)
    assert (player.viewer, seen()) == (ostland, {highmoor, fenwick, orm})
    player.click(fenwick, orm, highmoor, east)
    go_on(3)

    assert player.session.phase == "F1901M"
    go_on(3)
    player.click(east)
    assert highmoor in player.lit and north not in player.lit
    player.click(highmoor)
    go_on(3)

    assert player.session.phase == "W1901A"
    go_on()
    player.click(norvale)
    push(window, player.view.tool.bar.entries[0].text)
    go_on(4)  # In fog Ostland takes its turn too, though it has nothing to build.

    position = player.session.position(MASTER)
    assert position.phase == "S1902M"
    assert set(units_in(position.units)) == {
        (westria, "A", norvale),
        (westria, "A", sudmark),
        (westria, "F", lockport),
        (ostland, "F", highmoor),
        (ostland, "A", fenwick),
        (NEUTRAL, "A", orm),
    }
    assert (position.owners[lockport], position.owners[orm]) == (westria, NEUTRAL)
