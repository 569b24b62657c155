import zipfile

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QMenu

from marchland.ui.export.board import BoardDialog
from tools.driving import push


@pytest.fixture
def dialog(qtbot, launch, map_file):
    window = launch(map_file)
    qtbot.keyClick(window, Qt.Key.Key_F, Qt.KeyboardModifier.AltModifier)
    menu = next(menu for menu in window.findChildren(QMenu) if menu.isVisible())
    entry = next(action for action in menu.actions() if "Another Program" in action.text())
    qtbot.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(entry).center())
    return window.findChild(BoardDialog)


def choose(qtbot, dialog, steps):
    for _ in range(steps):
        qtbot.keyClick(dialog.format, Qt.Key.Key_Down)
    qtbot.waitUntil(lambda: dialog.notes.toPlainText() != "Preparing…")


def said(dialog):
    return " ".join(label.text() for label in dialog.findChildren(QLabel))


def test_a_jdip_variant_from_the_file_menu(qtbot, dialog, user, tmp_path):
    choose(qtbot, dialog, 0)
    user.will(tmp_path / "out")
    push(dialog, "Save…")
    with zipfile.ZipFile(tmp_path / "out.zip") as archive:
        assert "variants.xml" in archive.namelist()


def test_the_maps_own_file_is_left_alone(qtbot, dialog, user, map_file):
    before = map_file.read_bytes()
    choose(qtbot, dialog, 1)
    user.will(map_file.with_suffix(".map"), "OK")
    push(dialog, "Save…")
    assert "left alone" in user.asked[-1]
    assert (map_file.read_bytes(), map_file.with_suffix(".map.svg").exists()) == (before, True)


def test_losses_and_refusals_are_shown_before_saving(qtbot, dialog, user):
    choose(qtbot, dialog, 3)
    assert "the victory count" in dialog.notes.toPlainText()
    choose(qtbot, dialog, 1)
    push(dialog, "Save…")
    assert ("made from the world can be" in said(dialog), dialog.isVisible(), user.asked) == (True, True, [])
