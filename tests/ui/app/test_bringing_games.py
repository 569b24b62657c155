import json

import pytest
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication

from tests.importers.test_games import BACKSTABBR


@pytest.fixture(autouse=True)
def bundled():
    """These games are on the real standard map."""


def choose(window, text):
    next(each for each in window.findChildren(QAction) if each.text().replace("&", "") == text).trigger()


def test_a_history_is_pasted_and_its_record_exported_and_opened(launch, user, qtbot, tmp_path, map_file):
    window = launch(map_file)
    QApplication.clipboard().setText(BACKSTABBR)
    choose(window, "Paste a Game's History")
    qtbot.waitUntil(lambda: window.mode_name == "play", timeout=60_000)
    pasted = window.workspace.game
    assert pasted.session.phase == "S1902M" and pasted.dirty

    user.will(record := tmp_path / "record.json")
    choose(window, "Export Record as JSON…")
    assert json.loads(record.read_text())["phases"][-1]["name"] == "S1902M"

    user.will("Discard")
    window.files.open(record)
    qtbot.waitUntil(lambda: window.workspace.game is not pasted, timeout=60_000)
    assert window.workspace.game.path is None
    assert window.workspace.game.session.position() == pasted.session.position()
