"""The menu of the unit being ordered never takes a click that was meant for the map."""

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QToolButton

from marchland.formats import game
from marchland.mapmodel.shapes import ground_at
from marchland.ui.play.order_bar import Entry


def pixels(view, step):
    return [QPoint(x, y) for x in range(0, view.width(), step) for y in range(0, view.height(), step)]


def test_every_part_of_the_mid_atlantic_takes_the_fleet_from_brest(play):
    player = play()
    view, brest = player.view, player.pixel("BRE")
    near = [pixel for pixel in pixels(view, 16) if (pixel - brest).manhattanLength() < 150]
    points = [view.viewport.to_page(pixel.toPointF()).toPoint().toTuple() for pixel in near]
    at_sea = [point for point in points if ground_at(view.map, point).province == "MAO"]
    assert len(at_sea) > 10
    for point in at_sea:
        player.click("BRE", point)
        assert player.orders == ["F BRE - MAO"]
        player.mode.undo()


@pytest.mark.parametrize(
    ("name", "size", "zoom"),
    [
        ("standard", (1366, 690), 1),
        ("standard", (700, 480), 4),
        ("dipconomy", (1000, 700), 2),
        ("ww2-1931", (1366, 690), 3),
        ("dodecodonia", (700, 480), 1),
    ],
)
def test_picking_up_a_unit_neither_covers_nor_moves_the_map(play, name, size, zoom):
    player = play(game.new(name, seed=1))
    player.mode.resize(*size)
    QApplication.processEvents()
    view, menus = player.view, 0
    view.zoom_by(zoom, glide=False)
    before = view.geometry()
    for province in sorted(player.lit)[:22]:
        spot = view.drawing.unit_position(province)
        view.pan_by((view.rect().center() - view.to_widget(spot)).toPointF())
        player.click(spot)
        QApplication.processEvents()
        menus += bool(player.mode.ordering.bar.entries)
        assert view.geometry() == before
        assert all(player.mode.childAt(view.mapTo(player.mode, pixel)) is view for pixel in pixels(view, 20))
        player.keys("Escape")
    assert menus > 5


def test_entries_that_do_not_fit_are_in_a_menu(play):
    player = play()
    bar, size = player.mode.ordering.bar, player.mode.size()
    bar.offer([Entry(f"Build a unit of kind {n}", "", print) for n in range(20)], "Build in Paris")
    QTest.qWait(10)
    assert player.mode.size() == size
    more = bar.findChild(QToolButton, "qt_toolbar_ext_button")
    shown = [each for each in bar.buttons.actions() if bar.buttons.widgetForAction(each).isVisible()]
    assert more.isVisible()
    assert shown + more.menu().actions() == bar.buttons.actions()
