"""Modes, documents and dialogs are freed once the window has finished with them."""

import gc
import weakref

import pytest
from PySide6.QtCore import QEvent, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog

from marchland.formats import native
from marchland.mapmodel import edits
from marchland.ui import tasks
from tests.files import samples
from tests.ui.app.steps import press, retitle
from tests.ui.duel import duel
from tools.driving import Hand


def still_alive(references):
    while tasks._active:
        QTest.qWait(10)
    for _ in range(3):
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        gc.collect()
    return [type(alive).__name__ for reference in references if (alive := reference()) is not None]


def test_each_edit_and_play_frees_the_last_game(launch, map_file):
    window, old = launch(map_file, "play"), []
    for n in range(4):
        Hand(window.mode.view).click("RED")
        old += map(weakref.ref, (window.mode, window.mode.view, window.document, window.document.session))
        press(window, "F5")
        retitle(window, f"Title {n}")
        press(window, "F5")
    assert still_alive(old) == []


def test_closing_frees_every_mode_and_the_undo_history(launch, map_file, user):
    window = launch(map_file)
    retitle(window, "Changed")
    old = [weakref.ref(window.workspace)]
    for name in ("edit", "play", "lab", "edit"):
        window.show_mode(name)
        old += map(weakref.ref, (window.mode, window.mode.view, window.document))
        QTest.qWait(100)
    user.will("Discard")
    press(window, "Ctrl+W")
    assert still_alive(old) == []


def test_the_start_screen_and_the_advice_page_are_freed(launch, tmp_path):
    native.write(edits.set_setup(duel(), victory=9), path := tmp_path / "flawed.svg")
    window = launch()
    old = [weakref.ref(window.page)]
    window.files.open(path, "play")
    still_alive([])
    assert window.workspace and window.mode is None
    old.append(weakref.ref(window.page))
    press(window, "F5")
    assert still_alive(old) == []


def dialog_freed(window, open_it):
    seen, timer = [], QTimer(interval=20)

    def close_it():
        for dialog in window.findChildren(QDialog):
            if dialog.isVisible():
                seen.append(weakref.ref(dialog))
                dialog.reject()

    timer.timeout.connect(close_it)
    timer.start()
    open_it()
    while not seen:
        QTest.qWait(10)
    timer.stop()
    return still_alive(seen) == []


@pytest.mark.parametrize(
    ("mode", "keys"),
    [
        *(("edit", keys) for keys in ("Ctrl+N", "Ctrl+G", "Ctrl+Shift+G", "Ctrl+Shift+N", "Ctrl+R", "F1")),
        *(("play", keys) for keys in ("Ctrl+E", "Ctrl+Shift+E", "Ctrl+B", "Ctrl+V")),
    ],
)
def test_a_closed_dialog_is_freed(launch, map_file, mode, keys):
    window = launch(map_file, mode)
    assert dialog_freed(window, lambda: press(window, keys))


def test_a_closed_import_wizard_is_freed(launch, map_file, tmp_path):
    (drawing := tmp_path / "drawing.svg").write_text(samples.DRAWING, "utf-8")
    window = launch(map_file)
    assert dialog_freed(window, lambda: window.files.import_files([drawing]))
