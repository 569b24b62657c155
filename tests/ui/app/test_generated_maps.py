import threading

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel

from marchland.mapmodel.shapes import pole
from marchland.ui.dialogs.world_map import GeneratorDialog
from marchland.ui.dialogs.world_map.world_view import WorldView
from tests.mapgen.bricks import NAMES, bricks
from tests.ui.lab.steps import until
from tools.driving import named, push, type_into

LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton


def settled(qtbot, window):
    qtbot.waitUntil(lambda: bool((d := window.findChild(GeneratorDialog)) and not d.busy), timeout=120_000)
    return window.findChild(GeneratorDialog)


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
    dialog = window.findChild(GeneratorDialog)
    for name, degrees in (("West", 6), ("East", 11), ("South", 46), ("North", 48)):
        type_into(named(dialog, name), str(degrees))
    made = settled(qtbot, window).view.map
    assert made.setup.title == "Switzerland"
    countries = named(dialog, "Countries in play")
    (austria,) = countries.findItems("Austria", Qt.MatchFlag.MatchExactly)
    countries.scrollToItem(austria)
    tick = QPoint(10, countries.visualItemRect(austria).center().y())
    QTest.mouseClick(countries.viewport(), LEFT, pos=tick)
    type_into(dialog.power_names, "Austria, Geneva")
    push(dialog, "Rivers and mountains")
    made = settled(qtbot, window).view.map
    homes = {province.name: province.home for province in made.provinces.values()}
    assert (homes["Geneva"], made.decorations) == ("GENEVA", ())
    assert all(
        pole(made, id)[0] > 0.65 * made.size[0] for id, p in made.provinces.items() if p.home == "AUSTRIA"
    )
    assert "AUSTRIA" in homes.values() and "Austria" in dialog.source.countries.chosen
    push(dialog, "Open in the Editor")
    assert (window.mode_name, window.document.map) == ("edit", made)


def test_an_invention_plays_at_once(qtbot, launch):
    push(window := launch(), "Invent a map…")
    type_into(window.findChild(GeneratorDialog).powers, "3")
    push(settled(qtbot, window), "Play")
    assert (window.mode_name, len(window.workspace.game.map.setup.powers)) == ("play", 3)


def test_a_generated_map_offers_to_be_balanced(qtbot, launch, monkeypatch):
    asked = []
    monkeypatch.setattr("marchland.ui.lab.model.balance", lambda plan, *_, **__: asked.append(plan.board))
    push(window := launch(), "Invent a map…")
    type_into(window.findChild(GeneratorDialog).powers, "3")
    push(settled(qtbot, window), "Open in the Editor")
    push(window.banners, "Balance It for Me")
    until(lambda: asked)
    assert asked == [window.document.board] and window.mode.pane.page is window.mode.pane.balance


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

    monkeypatch.setattr("marchland.ui.dialogs.world_map.dialog._generate", endless)
    push(window := launch(), "Invent a map…")
    push(dialog := window.findChild(GeneratorDialog), "Stop")
    assert ended.wait(30)
    assert any(each.text().startswith("Stopped") for each in dialog.findChildren(QLabel))
    assert not named(dialog, "Open in the Editor", QAbstractButton).isEnabled()
