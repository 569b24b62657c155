from pathlib import Path

import pytest
from PySide6.QtCore import QEvent, QTimer
from PySide6.QtWidgets import QApplication, QFileDialog, QLabel, QPlainTextEdit

import marchland.bundled
from marchland.formats import native
from marchland.ui.app.opening import load
from marchland.ui.app.window import MainWindow
from marchland.ui.widgets.message_boxes import Question
from tests.ui.duel import duel
from tools.driving import push


class User:
    """Answers each modal question with the next of `answers`: a button's text, or a file dialog's path."""

    def __init__(self):
        self.answers, self.asked, self.surprises = [], [], []
        self.timer = QTimer(interval=5)
        self.timer.timeout.connect(self._look)
        self.timer.start()

    def will(self, *answers):
        self.answers += answers

    def _look(self):
        dialog = QApplication.activeModalWidget()
        if not isinstance(dialog, Question | QFileDialog):
            return
        texts = [each.text() for each in dialog.findChildren(QLabel)]
        self.asked.append(
            "\n".join(texts + [each.toPlainText() for each in dialog.findChildren(QPlainTextEdit)])
        )
        answer = self.answers.pop(0) if self.answers else None
        if answer is None or isinstance(answer, Path) != isinstance(dialog, QFileDialog):
            self.surprises.append(self.asked[-1])
            dialog.reject()
        elif isinstance(answer, Path):
            dialog.setFocus()  # While its name field has the focus, it ignores selectFile.
            dialog.selectFile(str(answer))
            dialog.accept()
        else:
            push(dialog, answer)


@pytest.fixture
def user():
    user = User()
    yield user
    user.timer.stop()
    assert (user.answers, user.surprises) == ([], [])


@pytest.fixture
def map_file(tmp_path):
    native.write(duel(), path := tmp_path / "my duel.svg")
    return path


@pytest.fixture(autouse=True)
def bundled(tmp_path, monkeypatch):
    """The only bundled map is a small one, so that the start screen is quick."""
    (folder := tmp_path / "maps").mkdir()
    native.write(duel(), path := folder / "duel.svg")
    real = marchland.bundled._folder
    monkeypatch.setattr("marchland.bundled._folder", lambda name: folder if name == "maps" else real(name))
    monkeypatch.setattr("platformdirs.user_documents_path", lambda: tmp_path)
    return path


@pytest.fixture
def launch(qtbot, user):
    """Opens a main window as the command line does."""
    windows = []

    def run(path=None, mode=None):
        windows.append(window := MainWindow())
        with qtbot.waitActive(window):
            window.showNormal()
            window.resize(1200, 700)
            window.activateWindow()
        window.files.begin(path and load(path), mode)
        return window

    yield run
    for window in windows:
        window.files.autosave.follow(None)
        window.hide()
        window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
