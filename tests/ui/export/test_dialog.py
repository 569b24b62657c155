from dataclasses import replace
from pathlib import Path

import pytest
from PIL import Image
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QFileDialog, QProgressDialog

from marchland.export_marks import add_mark
from marchland.formats import native
from marchland.game import MASTER
from marchland.render.export.options import Format
from marchland.render.export.pictures import export
from marchland.ui.app.preferences import settings
from marchland.ui.dialogs.export import show_export_dialog
from marchland.ui.dialogs.export.dialog import ExportDialog
from marchland.ui.dialogs.export.form import OptionsForm
from tests.render.sample import played, sample
from tests.render.test_artwork import photograph


@pytest.fixture
def opened(show):
    def run(session=None, viewers=("RED", "BLUE", MASTER), map=None):
        dialog = show(ExportDialog(None, map or sample(), session, viewers, "Sample"), (760, 440))
        dialog.form.pixels.setValue(300)
        return dialog

    return run


@pytest.fixture
def pick(qtbot):
    """Chooses an entry with the keyboard."""

    def run(box, text):
        qtbot.keyClick(box, Qt.Key.Key_Home)
        for _ in range(box.findText(text, Qt.MatchFlag.MatchContains)):
            qtbot.keyClick(box, Qt.Key.Key_Down)
        assert text in box.currentText()

    return run


@pytest.fixture
def save(qtbot, monkeypatch):
    def run(dialog, path):
        monkeypatch.setattr(QFileDialog, "exec", lambda _: 1)
        monkeypatch.setattr(QFileDialog, "selectedFiles", lambda _: [str(path)])
        qtbot.mouseClick(dialog.save_button, Qt.MouseButton.LeftButton)

    return run


def test_it_saves_what_the_command_would(opened, pick, save, qtbot, tmp_path):
    session = played()
    dialog = opened(session)
    pick(dialog.form.phase, "Spring 1901")
    pick(dialog.form.format, "SVG")
    qtbot.keyClick(dialog.form.heading, Qt.Key.Key_Space)
    qtbot.keyClicks(dialog.form.title, "Our <game>")
    save(dialog, tmp_path / "a.svg")
    options = dialog.form.options()
    assert (options.phase, options.title, options.format) == ("S1901M", "Our <game>", Format.SVG)
    assert dialog.saved.read_bytes() == add_mark(export(sample(), session, options))
    assert not dialog.isVisible()


def test_the_preview_follows_the_options(opened, pick, qtbot):
    dialog = opened()
    before = dialog.preview.grab().toImage()
    pick(dialog.form.theme, "Night")
    qtbot.waitUntil(lambda: dialog.preview.grab().toImage() != before)
    assert dialog.note.text() == "300 × 200 pixels"
    pick(dialog.form.format, "PDF")
    pick(dialog.form.paper, "Letter")
    qtbot.keyClick(dialog.form.poster, Qt.Key.Key_Up)
    qtbot.waitUntil(lambda: len(dialog.preview.poster_pages) == 2)
    assert dialog.note.text() == "2 pages of Letter: 38 × 26 cm"


def test_copy_puts_the_picture_on_the_clipboard_with_its_artwork(opened, qtbot):
    dialog = opened(map=sample(artwork=(photograph(),)))
    qtbot.waitUntil(lambda: bool(dialog.preview.page_layout.drawing.artwork))
    qtbot.mouseClick(dialog.copy_button, Qt.MouseButton.LeftButton)
    image = QApplication.clipboard().image()
    QApplication.clipboard().clear()
    assert (image.width(), image.height()) == (300, 200)
    assert image.pixelColor(15, 15).red() > image.pixelColor(15, 15).green() + 80


def test_the_whole_game_becomes_an_animation(opened, pick, save, tmp_path):
    dialog = opened(played())
    pick(dialog.form.phase, "whole game")
    assert dialog.form.seconds.isVisible()
    save(dialog, tmp_path / "a.gif")
    with Image.open(dialog.saved) as image:
        assert image.n_frames == 2


def test_cancelling_saves_nothing(opened, save, tmp_path, pick, monkeypatch):
    dialog = opened(played())
    pick(dialog.form.format, "GIF")
    monkeypatch.setattr(QProgressDialog, "wasCanceled", lambda _: True)
    save(dialog, tmp_path / "a.gif")
    assert not (tmp_path / "a.gif").exists()
    assert dialog.isVisible() and dialog.save_button.isEnabled()


def test_pending_orders_are_copied_only_when_their_viewer_is_chosen(opened, pick, qtbot):
    def copied(dialog):
        qtbot.mouseClick(dialog.copy_button, Qt.MouseButton.LeftButton)
        image = QApplication.clipboard().image()
        QApplication.clipboard().clear()
        return image

    (unordered := played()).clear()
    without_orders, dialog = copied(opened(unordered)), opened(played())
    assert not dialog.preview.page_layout.drawing.scene.marks
    assert "Orders stay secret" in dialog.note.text()
    assert copied(dialog) == without_orders
    pick(dialog.form.viewer, "game master")
    qtbot.waitUntil(lambda: "may show secrets" in dialog.note.text())
    assert copied(dialog) != without_orders


def test_a_picture_with_secrets_is_not_offered_the_name_of_the_publics(opened, pick, qtbot, monkeypatch):
    offered, dialog = [], opened(played())
    monkeypatch.setattr(
        QFileDialog, "exec", lambda files: offered.append(Path(files.selectedFiles()[0]).name)
    )
    for viewer in ("public", "Redland"):
        pick(dialog.form.viewer, viewer)
        qtbot.mouseClick(dialog.save_button, Qt.MouseButton.LeftButton)
    assert offered == ["Sample F1901M.png", "Sample F1901M for Redland.png"]


def test_a_size_over_the_limit_cannot_be_saved(opened, qtbot):
    dialog = opened()
    dialog.form.pixels.selectAll()
    qtbot.keyClicks(dialog.form.pixels, "16000")
    qtbot.waitUntil(lambda: not dialog.save_button.isEnabled())
    assert "limit" in dialog.note.text()


@pytest.mark.parametrize("name", ["nowhere/a.svg", "a.jpg", "map.svg"])
def test_a_file_that_cannot_be_saved_leaves_the_dialog_open(opened, pick, save, tmp_path, name):
    native.write(sample(), tmp_path / "map.svg")
    dialog = opened()
    pick(dialog.form.format, "SVG")
    save(dialog, tmp_path / name)
    assert dialog.isVisible() and dialog.saved is None
    assert name.split("/")[-1] in dialog.note.text()
    assert native.read(tmp_path / "map.svg").arcs == sample().arcs


def test_the_next_export_starts_with_the_same_look_but_not_the_same_viewer(
    opened, pick, save, qtbot, tmp_path
):
    dialog = opened(session := played())
    for box, text in ((dialog.form.format, "PDF"), (dialog.form.paper, "A3"), (dialog.form.theme, "Night")):
        pick(box, text)
    usual = dialog.form.options()
    pick(dialog.form.viewer, "Blue")
    pick(dialog.form.phase, "Spring 1901")
    qtbot.keyClick(dialog.form.legend, Qt.Key.Key_Space)
    save(dialog, tmp_path / "a.pdf")
    assert OptionsForm(sample(), session, [MASTER]).options() == replace(usual, legend=True)


@pytest.mark.parametrize("stored", ["", "3", "[1]", '[{}, [], null, "x", "x", "x", -5]'])
def test_choices_that_were_stored_badly_are_ignored(stored):
    settings().setValue("export-choices", stored)
    options = OptionsForm(sample(), None).options()
    options.check()
    assert options.format is Format.PNG


def test_one_picture_can_be_cancelled_while_it_is_compressed(opened, save, tmp_path, monkeypatch):
    dialog, answers = opened(), iter([False, False])
    monkeypatch.setattr(QProgressDialog, "wasCanceled", lambda _: next(answers, True))
    save(dialog, tmp_path / "a.png")
    assert not (tmp_path / "a.png").exists()
    assert "Cancelled" in dialog.note.text()


def test_escape_closes_it(qtbot):
    QTimer.singleShot(0, lambda: qtbot.keyClick(QApplication.activeModalWidget(), Qt.Key.Key_Escape))
    assert show_export_dialog(None, replace(sample(), canals=())) is None
