import threading

import pytest
from PIL import Image, ImageDraw
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QInputDialog

from marchland.board import Terrain
from marchland.mapmodel.check.import_guesses import doubtful_names
from marchland.mapmodel.edits import set_name
from marchland.mapmodel.shapes import ground_at
from marchland.render.drawing import Drawing
from marchland.ui.dialogs.import_wizard import ImportWizard
from marchland.ui.editor.panels.problems import Problems
from tests.importers.drawings import line_drawing
from tests.importers.test_raster_names import NAMES, ground, lettered, names_at, pretend_to_read
from tests.importers.webdiplomacy_folders import woods
from tests.ui.app.steps import words
from tools.driving import LEFT, Hand, named, push, type_into

WEST, MIDDLE, EAST = (400, 1000), (1500, 1000), (2500, 1000)


@pytest.fixture
def picture(tmp_path):
    """A sea, and two provinces of one colour."""
    pen = ImageDraw.Draw(image := Image.new("RGB", (300, 200), "wheat"))
    pen.rectangle((0, 0, 100, 200), "lightblue")
    for x in (100, 200):
        pen.line((x, 0, x, 200), "black", 2)
    image.save(path := tmp_path / "sketch.png")
    return path


@pytest.fixture
def broken(tmp_path):
    river = '<g id="rivers" fill="none" stroke="blue"><path d="M560 201 560 399"/></g>'
    (path := tmp_path / "lines.svg").write_text(line_drawing(gap=28, extra=river))
    return path


@pytest.fixture
def wizard_in(qtbot):
    def find(window):
        wizard = window.findChild(ImportWizard)
        qtbot.waitUntil(lambda: not wizard.busy, timeout=30_000)
        wizard.activateWindow()
        qtbot.waitUntil(wizard.isActiveWindow)
        return wizard

    return find


def click_row(listing, text):
    (item,) = listing.findItems(text, Qt.MatchFlag.MatchContains)
    box = listing.visualItemRect(item)
    QTest.mouseClick(listing.viewport(), LEFT, pos=QPoint(box.left() + 9, box.center().y()))


def terrain_at(map, place):
    id = ground_at(map, place).province
    return map.provinces[id].terrain if id else None


def test_a_webdiplomacy_variant_opens_by_its_install_php(launch, wizard_in, tmp_path):
    wizard = wizard_in(launch(woods(tmp_path) / "install.php"))
    assert "6 land, 3 sea" in words(wizard)


def test_clicks_mend_a_traced_picture(launch, picture, wizard_in, user):
    wizard = wizard_in(launch(picture))
    document, hand = wizard.preview.document, Hand(wizard.preview.view)
    assert "2 land, 1 sea" in words(wizard)
    for tool, terrain in (("Sea", Terrain.SEA), ("Scenery", None), ("Impassable", Terrain.IMPASSABLE)):
        push(wizard, tool)
        hand.click(EAST)
        assert terrain_at(document.map, EAST) is terrain
    hand.keys("L")
    hand.click(EAST)
    hand.keys("J")
    hand.click(MIDDLE, EAST)
    assert "1 land, 1 sea" in words(wizard)
    hand.keys("P")
    hand.drag((1000, 500), (2000, 500), (3000, 500))
    assert ground_at(document.map, (1500, 200)) != ground_at(document.map, MIDDLE)
    hand.keys("Ctrl+Z", "Escape")
    assert len(document.map.provinces) == 2 and wizard.isVisible()
    user.will("Cancel")
    push(wizard, "Cancel")
    assert "will be lost" in user.asked[0] and wizard.isVisible()


def test_one_stroke_marks_many_seas_and_one_undo_takes_it_back(launch, picture, wizard_in):
    wizard = wizard_in(launch(picture))
    hand = Hand(wizard.preview.view)
    hand.keys("L")
    hand.click(WEST)
    hand.keys("S")
    hand.drag(EAST, MIDDLE)
    found = [terrain_at(wizard.preview.document.map, place) for place in (WEST, MIDDLE, EAST)]
    assert found == [Terrain.LAND, Terrain.SEA, Terrain.SEA]
    hand.keys("Ctrl+Z")
    assert "3 land" in words(wizard)


def test_a_pasted_list_corrects_names_and_naming_visits_only_the_doubtful(
    launch, tmp_path, wizard_in, qtbot, monkeypatch
):
    read = dict(zip(("North Sea", "Yessex", "Mercia", "Kxxx"), NAMES.values(), strict=True))
    pretend_to_read(monkeypatch, read)
    lettered(ground(), read).save(path := tmp_path / "england.png")
    wizard = wizard_in(window := launch(path))
    monkeypatch.setattr(QInputDialog, "getMultiLineText", lambda *_: ("Wessex\nNorth Sea", True))
    push(wizard, "List of Names…")
    push(wizard_in(window), "Name the Provinces")
    window.activateWindow()
    entry = window.mode.editor.entry
    qtbot.waitUntil(lambda: QApplication.focusWidget() is entry)
    assert entry.text() == "Mercia"
    QTest.keyClick(entry, Qt.Key.Key_Return)
    assert entry.text() == "Kxxx"
    type_into(entry, "Kent")
    map = window.workspace.map.map
    assert names_at(map, NAMES.values()) == list(NAMES) and not doubtful_names(map)


def test_a_picture_of_names_that_does_not_fit_leaves_the_preview(
    launch, picture, wizard_in, user, monkeypatch
):
    Image.new("RGBA", (50, 200)).save(path := picture.with_name("names.png"))
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(path), ""))
    wizard = wizard_in(window := launch(picture))
    user.will("OK")
    push(wizard, "Picture of Names…")
    assert wizard_in(window).preview.isVisible() and "does not fit" in user.asked[0]


def test_import_leads_through_the_wizard_to_naming(launch, picture, wizard_in, qtbot, monkeypatch):
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: ([str(picture)], ""))
    window = launch()
    QTest.keyClick(window, Qt.Key.Key_I, Qt.KeyboardModifier.ControlModifier)
    push(wizard_in(window), "Name the Provinces")
    window.activateWindow()
    for name in ("Ash", "Birch", "Grey Sea"):
        qtbot.waitUntil(lambda: QApplication.focusWidget() is window.mode.editor.entry)
        type_into(QApplication.focusWidget(), name)
    map = window.workspace.map.map
    assert [ground_at(map, place).province for place in (MIDDLE, EAST, WEST)] == ["ASH", "BIR", "GRE"]
    assert map.artwork[0].reference and window.workspace.map.path is None


def test_numbers_do_not_hide_the_names_in_the_picture(launch, picture, wizard_in, qtbot):
    view = wizard_in(launch(picture)).preview.view
    qtbot.waitUntil(lambda: bool(view.drawing.artwork))
    page = view.drawing.page
    bare, over_picture = Drawing(view.map), Drawing(view.map, None, dict(view.drawing.artwork), True)
    written = [
        {getattr(item, "text", "") for item in each.base_map_items(page, 1)} for each in (bare, over_picture)
    ]
    assert written[0] - written[1] == {"Province 1", "Province 2", "Sea 1"}


def test_the_layers_and_the_tolerance_can_be_changed(launch, broken, wizard_in):
    wizard = wizard_in(window := launch(broken))
    assert "a line drawing" in words(wizard) and "3 provinces" in words(wizard)
    click_row(named(wizard, "Places to check"), "stops")
    on_the_line = Hand(wizard.preview.view).colour_at((40000, 15000))
    assert on_the_line.red() > 2 * on_the_line.green()
    type_into(named(wizard, "Tolerance"), "29")
    assert "4 provinces" in words(wizard_in(window))
    click_row(named(wizard, "Layers"), "rivers")
    assert "5 provinces" in words(wizard_in(window))
    push(wizard, "Choose for Me")
    assert "3 provinces" in words(wizard_in(window)) and named(wizard, "Tolerance").value() < 28


def test_import_guesses_go_to_the_problems_list_and_follow_a_new_name(launch, broken, wizard_in, qtbot):
    push(wizard_in(window := launch(broken)), "Open in the Editor")
    window.activateWindow()
    panel = window.findChild(Problems)

    def guesses():
        return [problem for problem in panel.problems if problem.code == "import"]

    qtbot.waitUntil(lambda: len(guesses()) == 2)
    (cut,) = [guess.provinces[0] for guess in guesses() if "stops" in guess.message]
    window.workspace.map.apply("Rename", lambda map: set_name(map, cut, "Oak"))
    qtbot.waitUntil(lambda: any("A line in Oak stops" in guess.message for guess in guesses()))
    click_row(panel.list, "stops")
    push(panel, "It Is Right")
    qtbot.waitUntil(lambda: len(guesses()) == 1)
    window.workspace.map.undo()
    qtbot.waitUntil(lambda: len(guesses()) == 2)


def test_a_slow_import_shows_its_progress_and_can_be_cancelled(launch, picture, qtbot, monkeypatch):
    stopped = threading.Event()

    def endless(paths, options, progress):
        try:
            while not stopped.wait(0.01):
                progress(0.5, "Closing gaps")
        finally:
            stopped.set()

    monkeypatch.setattr("marchland.ui.dialogs.import_wizard.wizard.import_map", endless)
    window = launch(picture)
    qtbot.waitUntil(lambda: "Closing gaps" in words(window))
    push(window.findChild(ImportWizard), "Cancel")
    assert stopped.wait(5) and window.workspace is None


def test_a_file_that_makes_no_map_says_why(launch, tmp_path, wizard_in):
    (path := tmp_path / "variant.map").write_text("BEGIN SPRING 1901 MOVEMENT")
    wizard = wizard_in(launch(path))
    assert "variant.map: " in words(wizard) and not named(wizard, "Open in the Editor").isEnabled()


def test_the_choices_stay_in_place_when_the_map_changes(launch, broken, wizard_in):
    wizard = wizard_in(window := launch(broken))
    layers = named(wizard, "Layers")
    before = layers.mapTo(wizard, QPoint())
    assert "to be named" not in words(wizard)
    click_row(layers, "rivers")
    assert "1 still to be named" in words(wizard_in(window))
    assert named(wizard, "Layers").mapTo(wizard, QPoint()) == before
