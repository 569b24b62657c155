from dataclasses import replace
from fractions import Fraction
from types import SimpleNamespace

import pytest
from PIL import Image
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QColorDialog, QFileDialog

from marchland.board import BuildSites, Movement, UnitKind
from marchland.game.view import Field
from marchland.mapmodel import edits
from marchland.mapmodel.check import check
from marchland.mapmodel.model import Look
from marchland.ui.editor.panels.artwork import ArtworkLayers
from marchland.ui.editor.panels.powers import Powers
from marchland.ui.editor.panels.problems import Problems
from marchland.ui.editor.panels.unit_kinds import UnitKinds
from tests.maps_by_hand import sketch
from tools.driving import LEFT, Hand, choose, named, push, type_into


@pytest.fixture
def bring_up(mode, qtbot):
    def run(keys, kind=None):
        Hand(mode.view).keys(keys)
        qtbot.wait(1)
        return mode.findChild(kind) if kind else mode

    return run


@pytest.fixture
def magenta(monkeypatch):
    monkeypatch.setattr(QColorDialog, "getColor", lambda *_: QColor("#ff00ff"))


def test_a_power_is_added_named_coloured_and_given_homes(bring_up, document, magenta):
    panel = bring_up("Alt+2", Powers)
    document.select(["HIL"])
    push(panel, "Add")
    QTest.keyClicks(QApplication.focusWidget(), "Green Isles\r")
    type_into(named(panel, "Adjective"), "Verdant")
    push(panel, "Colour")
    push(panel, "Make the Selection Its Homes")
    power = document.map.setup.powers[2]
    assert (power.name, power.adjective, power.colour) == ("Green Isles", "Verdant", "#ff00ff")
    assert document.map.provinces["HIL"].home == power.id
    push(panel, "Remove this power")
    assert document.map.provinces["HIL"].home is None and named(panel, "Name").text() == "Blue"


def test_a_rule_sets_settings_for_a_power_are_offered(bring_up, document, monkeypatch):
    fields = (Field("gold", "Gold", 3, (0, 9)), Field("creed", "Creed", "old", options=("old", "new")))
    monkeypatch.setattr(
        "marchland.ui.editor.panels.powers.find_rules", lambda _: SimpleNamespace(power_settings=fields)
    )
    panel = bring_up("Alt+2", Powers)
    assert named(panel, "Gold").value() == 3
    type_into(named(panel, "Gold"), "7")
    choose(named(panel, "Creed"), "new")
    assert document.map.setup.powers[0].settings == {"gold": "7", "creed": "new"}


def test_the_variants_settings(bring_up, document):
    panel = bring_up("Alt+3")
    assert named(panel, "Centres to win").text() == "More than half (2)"
    type_into(named(panel, "Notes"), "<b>&x", then=None)
    for name, text in (("Title", "Feud"), ("Author", "Me"), ("First year", "1066"), ("Centres to win", "3")):
        type_into(named(panel, name), text)
    choose(named(panel, "Builds in"), "Any centre owned (chaos)")
    setup = document.map.setup
    assert (setup.title, setup.author, setup.notes) == ("Feud", "Me", "<b>&x")
    assert (setup.first_year, setup.victory, setup.builds) == (1066, 3, BuildSites.OWNED)
    type_into(named(panel, "Centres to win"), "0")
    assert document.map.setup.victory is None


def test_a_unit_kind_is_made(bring_up, document, mode):
    panel = bring_up("Alt+3", UnitKinds)
    push(panel, "Add")
    for name, text in (
        ("Kind's name", "carrier"),
        ("Letter", "c"),
        ("Strength", "1,5"),
        ("Support range", "2"),
    ):
        type_into(named(panel, name), text)
    choose(named(panel, "Moves"), "By sea, as a fleet")
    choose(named(panel, "Symbol"), "Carrier")
    carrier = UnitKind("C", "carrier", Movement.FLEET, Fraction(3, 2), 2, symbol="carrier")
    assert document.map.setup.kinds[2] == carrier
    for name, text in (("Strength", "1/0"), ("Strength", "0"), ("Strength", "1e999"), ("Letter", "A")):
        mode.view.toast.clear()
        type_into(named(panel, name), text)
        assert mode.view.toast.text() and document.map.setup.kinds[2] == carrier


def test_themes_and_colours(bring_up, document, mode, magenta):
    panel = bring_up("Alt+4")
    choose(named(panel, "Theme"), "Night")
    push(panel, "Land colour")
    assert Hand(mode.view).colour_at((5700, 200)) == QColor("#ff00ff")
    push(panel, "Use the Theme's Colours")
    assert (document.map.look.theme, document.map.look.colours) == ("night", {})


def test_a_picture_is_added_faded_in_one_step_scaled_and_hidden(bring_up, document, tmp_path, monkeypatch):
    Image.new("RGB", (60, 60)).save(path := tmp_path / "scan.png")
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(path), ""))
    panel = bring_up("Alt+4", ArtworkLayers)
    push(panel, "Add")
    for _ in range(3):
        QTest.keyClick(named(panel, "Opacity"), Qt.Key.Key_PageDown)
    assert document.map.artwork[0].opacity == 0.3
    document.undo()
    type_into(named(panel, "Width"), "150")
    push(panel, "Visible")
    (layer,) = document.map.artwork
    assert (layer.opacity, layer.box, layer.visible) == (0.6, (1500, 0, 1500, 1500), False)


def test_problems_follow_the_map_zoom_to_the_fault_and_fix_it(mode, document, qtbot):
    panel = mode.findChild(Problems)
    document.apply(
        "Draw", lambda _: edits.set_setup(sketch("AAA AAA BBB BBB\nAAA AAA BBB BBB\nCCC CCC DDD DDD"))
    )
    document.apply("Shrink", lambda map: replace(map, look=Look(unit_size=60)))
    qtbot.waitUntil(lambda: panel.checked is document.map)
    assert [panel.list.item(n).text() for n in range(panel.list.count())] == [
        p.message for p in check(document.map)
    ]
    row, problem = next((n, p) for n, p in enumerate(panel.problems) if p.code == "point-contact")
    panel.list.scrollToItem(panel.list.item(row))
    QTest.mouseClick(
        panel.list.viewport(),
        LEFT,
        pos=panel.list.visualItemRect(panel.list.item(row)).topLeft() + QPoint(9, 9),
    )
    mode.view.settle()
    assert mode.view.viewport.centre == pytest.approx((2000, 2000), abs=1) and len(document.selection) == 4
    # The list is now a moment behind the map, and the fix must not undo this edit.
    document.apply("Title", lambda map: edits.set_setup(map, title="Kept"))
    push(panel, problem.fixes[0].label)
    qtbot.waitUntil(lambda: panel.checked is document.map)
    assert "point-contact" not in [p.code for p in panel.problems] and document.map.setup.title == "Kept"


def test_powers_are_placed_as_the_fix_for_having_none(mode, document, qtbot):
    document.apply("Replace", lambda _: sketch("n n n n \n A B C D \n E E F F"))
    panel = mode.findChild(Problems)
    qtbot.waitUntil(lambda: panel.checked is document.map)
    panel.list.setCurrentRow([problem.code for problem in panel.problems].index("no-powers"))
    push(panel, "Place Powers for Me")
    assert {unit.power for unit in document.map.setup.units} == set(document.board.powers) != set()
