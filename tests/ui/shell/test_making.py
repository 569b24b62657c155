import threading

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel

from marchland.ui.world import MakingDialog
from marchland.ui.world.framing import WorldView
from tests.world.bricks import NAMES, bricks
from tools.driving import named, push, type_into

LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton


def settled(qtbot, window):
    qtbot.waitUntil(lambda: bool((d := window.findChild(MakingDialog)) and not d.busy), timeout=120_000)
    return window.findChild(MakingDialog)


def drag(world, start, end, button=LEFT):
    first, last = (world.to_widget(*place).toPoint() for place in (start, end))
    QTest.mousePress(world, button, pos=first)
    QTest.mouseMove(world, last)
    QTest.mouseRelease(world, button, pos=last)


@pytest.fixture
def world(qtbot):
    qtbot.addWidget(world := WorldView((100, 0, 140, 30)))
    world.resize(720, 360)
    world.show()
    return world


@pytest.mark.parametrize(
    ("start", "end", "frame"),
    [
        ((-170, -10), (160, -40), (160, -40, 190, -10)),
        ((120, 15), (130, 89), (110, 54, 150, 84)),
        ((140, 15), (150, 25), (100, 0, 150, 30)),
        ((100, 30), (90, 40), (90, 0, 140, 40)),
        ((20, 20), (21, 20), (100, 0, 140, 30)),
    ],
)
def test_dragging_draws_moves_and_resizes_the_frame(world, start, end, frame):
    drag(world, start, end)
    assert world.frame == frame


def test_keys_move_and_resize_the_frame(world):
    QTest.keyClick(world, Qt.Key.Key_Left)
    QTest.keyClick(world, Qt.Key.Key_Up, Qt.KeyboardModifier.ShiftModifier)
    assert world.frame == (99, 0, 139, 31)


def test_the_wheel_zooms_about_the_pointer_and_the_right_button_pans(world):
    at, beside = world.to_widget(130, 10), world.to_widget(140, 10)
    plain = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase, False
    QApplication.sendEvent(world, QWheelEvent(at, QPointF(), QPoint(), QPoint(0, 240), *plain))
    assert (world.to_widget(130, 10) - at).manhattanLength() < 1
    assert world.to_widget(140, 10).x() > beside.x() + 10
    drag(world, (150, 0), (130, 10), RIGHT)
    assert (world.to_widget(150, 0) - at).manhattanLength() < 2
    assert world.frame == (100, 0, 140, 30)


def test_a_typed_frame_is_previewed_and_opens_in_the_editor(qtbot, launch):
    push(window := launch(), "From the world…")
    dialog = window.findChild(MakingDialog)
    for name, degrees in (("West", 6), ("East", 11), ("South", 46), ("North", 48)):
        type_into(named(dialog, name), str(degrees))
    made = settled(qtbot, window).view.map
    assert made.setup.title == "Switzerland"
    push(dialog, "Open in the Editor")
    assert (window.mode_name, window.document.map) == ("edit", made)


def test_an_invention_plays_at_once(qtbot, launch):
    push(window := launch(), "Invent a map…")
    type_into(window.findChild(MakingDialog).powers, "3")
    push(settled(qtbot, window), "Play")
    assert (window.mode_name, len(window.workspace.game.map.setup.powers)) == ("play", 3)


def test_geojson_opens_in_the_same_dialog(qtbot, launch, tmp_path):
    (window := launch()).files.open(bricks(tmp_path, -30, 20, 1))
    push(settled(qtbot, window), "Open in the Editor")
    assert set(NAMES) <= {province.name for province in window.document.map.provinces.values()}


def test_stop_ends_the_work(launch, monkeypatch):
    ended = threading.Event()

    def endless(surveyor, wishes, progress):
        try:
            while not ended.wait(0.01):
                progress(0.5, "Working")
        finally:
            ended.set()

    monkeypatch.setattr("marchland.ui.world.dialog._make", endless)
    push(window := launch(), "Invent a map…")
    push(dialog := window.findChild(MakingDialog), "Stop")
    assert ended.wait(30)
    assert any(each.text().startswith("Stopped") for each in dialog.findChildren(QLabel))
    assert not named(dialog, "Open in the Editor", QAbstractButton).isEnabled()
