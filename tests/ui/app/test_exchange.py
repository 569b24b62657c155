import zipfile

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QMenu

from marchland.ui.dialogs.export.variant_dialog import VariantExportDialog
from tools.driving import push


@pytest.fixture
def dialog(qtbot, launch, map_file):
    window = launch(map_file)
    qtbot.keyClick(window, Qt.Key.Key_F, Qt.KeyboardModifier.AltModifier)
    menu = next(menu for menu in window.findChildren(QMenu) if menu.isVisible())
    entry = next(action for action in menu.actions() if "Another Program" in action.text())
    qtbot.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(entry).center())
    return window.findChild(VariantExportDialog)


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


@pytest.mark.parametrize("answer", ["Keep", "Replace"])
def test_a_file_beside_the_export_is_replaced_only_on_request(qtbot, dialog, user, tmp_path, answer):
    (beside := tmp_path / "out.map.svg").write_text("<svg/>")
    choose(qtbot, dialog, 1)
    user.will(tmp_path / "out.map", answer)
    push(dialog, "Save…")
    kept = answer == "Keep"
    assert (beside.read_text() == "<svg/>", dialog.isVisible()) == (kept, kept)
    assert (tmp_path / "out.map").exists() != kept


def test_losses_and_refusals_are_shown_before_saving(qtbot, dialog, user):
    choose(qtbot, dialog, 3)
    assert "the victory count" in dialog.notes.toPlainText()
    choose(qtbot, dialog, 1)
    push(dialog, "Save…")
    assert ("made from the world can be" in said(dialog), dialog.isVisible(), user.asked) == (True, True, [])


@pytest.mark.parametrize(
    ("steps", "answers", "file", "chosen"), [(5, ["OK"], "install.php", "."), (6, [], "*.dvar", "MyDuel")]
)
def test_a_folder_for_a_site_can_be_saved_where_an_earlier_one_is(
    qtbot, dialog, user, tmp_path, steps, answers, file, chosen
):
    (tmp_path / "MyDuel").mkdir()
    assert not dialog.folder_name.isVisible()
    choose(qtbot, dialog, steps)
    qtbot.keyClick(dialog.folder_name, Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier)
    qtbot.keyClicks(dialog.folder_name, "my duel")
    user.will(tmp_path / chosen, *answers)
    push(dialog, "Save…")
    assert (len(list((tmp_path / "MyDuel").glob(file))), dialog.isVisible()) == (1, False)
