from dataclasses import replace

import numpy as np
import pytest
import shapely
from PySide6.QtCore import QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QNativeGestureEvent, QPainter, QPointingDevice, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from marchland.board import Province, Terrain
from marchland.mapmodel.build import arcs_from_shapes
from marchland.mapmodel.model import Arrow, Artwork, Ground, Map
from marchland.render.drawing import Drawing
from marchland.ui.canvas import MapView, Tool, highlight
from marchland.ui.canvas.tiles import Tiles
from tools.driving import CONTROL, MIDDLE, RIGHT, Hand

SIZE = (8000, 6000)


def islands(west_edge=1000):
    stack = [
        (shapely.box(west_edge, 1000, 2500, 2500), Ground("WES")),
        (shapely.box(5000, 3000, 7000, 5000), Ground("EAS")),
    ]
    facts = [Province("WES", "West"), Province("EAS", "East"), Province("SEA", "Sea", Terrain.SEA)]
    return Map(SIZE, arcs_from_shapes(SIZE, stack, Ground("SEA")), {each.id: each for each in facts})


class Recorder(Tool):
    def __init__(self, takes):
        self.takes, self.calls, self.pointers = takes, [], []

    def _note(self, name, pointer):
        self.calls.append(name)
        self.pointers.append(pointer)

    def press(self, pointer):
        self._note("press", pointer)
        return self.takes

    def move(self, pointer):
        if pointer.pressed:
            self._note("drag", pointer)

    def release(self, pointer):
        self._note("release", pointer)

    def click(self, pointer):
        self._note("click", pointer)

    def double_click(self, pointer):
        self._note("double", pointer)
        return True

    def context(self, pointer):
        self._note("context", pointer)

    def cancel(self):
        self.calls.append("cancel")


@pytest.fixture
def view(show):
    view = MapView()
    view.show_map(islands())
    return show(view, (820, 620))


@pytest.fixture
def hand(view):
    return Hand(view)


def recording(view, takes):
    view.set_tool(tool := Recorder(takes))
    return tool


def pixels(image):
    image = image.convertToFormat(QImage.Format.Format_RGB32)
    return np.frombuffer(image.constBits(), np.uint8).astype(int)


def test_the_page_starts_fitted_and_stays_so_when_resized(view, qtbot):
    assert view.viewport.transform().mapRect(QRectF(0, 0, *SIZE)).toRect().getRect() == (10, 10, 800, 600)
    view.resize(420, 620)
    qtbot.waitUntil(lambda: view.viewport.span == 400)


def test_the_wheel_zooms_about_the_pointer(view, hand, qtbot):
    before = hand.pixel((2000, 1500))
    hand.wheel((2000, 1500), 3)
    qtbot.waitUntil(lambda: view.viewport.scale == pytest.approx(0.1 * 1.3**3, rel=1e-3))
    assert (hand.pixel((2000, 1500)) - before).manhattanLength() <= 2


def test_two_fingers_pan_and_a_pinch_zooms(view, hand):
    at, before = QPointF(300, 300), hand.pixel((0, 0))
    none, phase = Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.ScrollUpdate
    scroll = QWheelEvent(at, at, QPoint(7, -30), QPoint(14, -60), Qt.MouseButton.NoButton, none, phase, False)
    QApplication.sendEvent(view, scroll)
    assert hand.pixel((0, 0)) - before == QPoint(7, -30)
    kind, device = Qt.NativeGestureType.ZoomNativeGesture, QPointingDevice.primaryPointingDevice()
    QApplication.sendEvent(view, QNativeGestureEvent(kind, device, 2, at, at, at, 0.5, QPointF()))
    assert view.viewport.scale == pytest.approx(0.15)


@pytest.mark.parametrize("way", ["left", "middle", "space"])
def test_dragging_pans(view, hand, way):
    tool, goal = recording(view, takes=way != "left"), hand.pixel((4000, 3500))
    if way == "space":
        QTest.keyPress(view, Qt.Key.Key_Space)
    hand.drag((3000, 3000), (4000, 3500), **({"button": MIDDLE} if way == "middle" else {}))
    assert hand.pixel((3000, 3000)) == goal
    assert tool.calls == (["press"] if way == "left" else [])


def test_arrow_keys_pan_but_cannot_lose_the_page(view, hand):
    hand.keys(*["Right"] * 20)
    view.settle()
    assert view.viewport.centre == (8000, 3000)


def test_a_tool_gets_its_gestures_in_map_coordinates(view, hand):
    tool = recording(view, takes=True)
    hand.drag((1000, 1000), (2000, 1500), steps=2, modifiers=CONTROL)
    assert list(dict.fromkeys(zip(tool.calls, [pointer.at for pointer in tool.pointers], strict=True))) == [
        ("press", (1000, 1000)),
        ("drag", (1500, 1250)),
        ("drag", (2000, 1500)),
        ("release", (2000, 1500)),
    ]
    assert tool.pointers[-1].dragged and all(pointer.control for pointer in tool.pointers)


def test_clicks_of_each_kind(view, hand):
    tool = recording(view, takes=False)
    hand.click((1000, 1000), (1000, 1000))
    hand.double_click((3000, 3000))
    hand.click((1000, 1000), button=RIGHT)
    assert tool.calls == [*["press", "click"] * 3, "double", "context"]


def test_escape_ends_a_drag_without_a_release(view, hand):
    tool = recording(view, takes=True)
    hand.press((1000, 1000))
    hand.keys("Escape")
    hand.release((2000, 1000))
    assert tool.calls == ["press", "cancel"]


def test_a_wrapping_map_repeats_and_a_drag_runs_past_its_edge(view, hand):
    view.show_map(replace(islands(), wraps=True))
    view.pan_by(QPointF(-400, 0))
    assert hand.colour_at((9200, 1200)) == hand.colour_at((5200, 3200)) != hand.colour_at((8500, 4000))
    tool = recording(view, takes=True)
    hand.drag((7500, 500), (8500, 500))
    assert (tool.pointers[-1].at, tool.pointers[-1].unwrapped) == ((500, 500), (8500, 500))


def test_zooming_to_a_province_centres_it(view):
    view.zoom_to_provinces(["EAS"])
    view.settle()
    assert view.viewport.centre == (6000, 4000)
    assert view.viewport.scale > 0.15


def test_tiles_add_up_to_the_drawing(view, hand):
    whole = Drawing(view.map).image(800)
    assert np.abs(pixels(hand.picture().copy(10, 10, 800, 600)) - pixels(whole)).mean() < 0.3


def test_an_edit_redraws_only_what_it_touched(view, hand, monkeypatch):
    hand.picture()
    areas, paint = [], Drawing.paint_base_map
    monkeypatch.setattr(Drawing, "paint_base_map", lambda *args: (areas.append(args[2]), paint(*args)))
    view.show_map(replace(view.map, provinces={**view.map.provinces, "WES": Province("WES", "Wessex")}))
    edited = hand.picture()
    assert areas and not any(area.contains(QPointF(6500, 4500)) for area in areas)
    assert np.abs(pixels(edited.copy(10, 10, 800, 600)) - pixels(Drawing(view.map).image(800))).mean() < 0.3


def test_a_costly_tile_is_drawn_in_pieces_when_hurried_and_shown_only_when_whole(view, monkeypatch):
    monkeypatch.setattr("marchland.ui.canvas.tiles._PATCH_SECONDS", -1)
    areas = []
    tiles = Tiles(lambda painter, area: areas.append(area))
    for job in tiles.due(view.viewport):
        assert tiles.empty == (len(areas) < 64)
        job(True)
    assert max(area.width() for area in areas) == pytest.approx(320)
    assert sum(area.width() * area.height() for area in areas) == pytest.approx(8000 * 6000)


def test_old_tiles_stand_in_during_a_zoom(view, hand, monkeypatch):
    land = hand.colour_at((5200, 3200))
    monkeypatch.setattr("marchland.ui.canvas.tiles.Tiles.due", lambda *_: iter(()))
    view.zoom_by(2, glide=False)
    assert hand.colour_at((5200, 3200)) == land


def test_a_new_layer_is_drawn_before_blurred_ground_is_sharpened(view):
    layers, painted = view._layers, []
    for job in layers.ahead(view.viewport):
        job(False)
    view.zoom_by(3, glide=False)
    view.set_overlay("units", lambda painter, area: painted.append(area))
    next(layers.due(view.viewport))(False)
    assert painted


def test_hidden_arrows_show_while_one_of_their_provinces_is_pointed_at(view, hand):
    bare = pixels(hand.picture())
    map = replace(islands(), arrows=(Arrow("WES", "EAS", ((2000, 2000), (5500, 3500))),))
    view.show_map(replace(map, look=replace(map.look, hide_arrows=True)))
    hand.hover((7500, 500))
    assert (pixels(hand.picture()) == bare).all()
    hand.hover((1200, 1200))
    assert (pixels(hand.picture()) != bare).sum() > 500
    hand.hover((7500, 500))
    assert (pixels(hand.picture()) == bare).all()


def test_an_overlay_comes_and_goes(view, hand):
    def paint(painter: QPainter, area):
        highlight(painter, view.drawing, ["WES/NC"], "#0000ff", fill=1)

    land = hand.colour_at((1200, 1200))
    view.set_overlay("selection", paint)
    assert (hand.colour_at((1200, 1200)), hand.colour_at((5200, 3200))) == (QColor("#0000ff"), land)
    view.set_overlay("selection", None)
    assert hand.colour_at((1200, 1200)) == land


def test_artwork_arrives_later_and_bad_artwork_is_named(view, hand):
    svg = (
        b'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 1"><path d="M0 0h9v1H0z" fill="red"/></svg>'
    )
    layer = Artwork("Strip", svg, "image/svg+xml", (0, 0, 8000, 889), reference=True)
    view.show_map(replace(islands(), artwork=(layer,)), references=True)
    assert hand.colour_at((400, 400)).green() < 120
    view.show_map(
        replace(islands(), artwork=(replace(layer, data=b"?", media_type="image/png"),)), references=True
    )
    view.settle()
    assert "Strip" in view.toast.text()


def test_a_large_map_shows_whole_in_its_first_frame_and_sharp_after(qtbot, monkeypatch):
    monkeypatch.setattr("marchland.ui.canvas.view._ORDINARY_PROVINCES", 2)
    qtbot.addWidget(view := MapView())
    view.resize(800, 600)
    view.show_map(islands())
    first, palette = view.grab().toImage(), view.drawing.style.palette
    assert not view.sharp
    for place, colour in {(1200, 1200): palette.land, (7600, 5600): palette.sea}.items():
        assert first.pixelColor(view.to_widget(place)).name() == colour
    view.settle()
    assert view.sharp
    assert view.grab().toImage() != first
