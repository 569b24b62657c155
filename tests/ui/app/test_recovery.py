import subprocess
import sys
from pathlib import Path

from marchland.formats import native
from marchland.ui.app.preferences import recovery_folder
from tests.ui.app.steps import order, press, retitle, words
from tools.driving import push

WORK_THEN_WAIT = """
import sys
from pathlib import Path
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from marchland.ui.app.opening import load
from marchland.ui.app.window import MainWindow
from tests.ui.app.steps import order, retitle

application, window = QApplication([]), MainWindow()
window.files.begin(load(Path(sys.argv[1])), "edit")
retitle(window, "Unsaved")
window.show_mode("play")
order(window, resolve=True)
order(window, "A MID - BLU")
QTimer.singleShot(60_000, application.quit)
application.exec()
"""


def copies(name):
    return list(recovery_folder().glob(f"*/{name}"))


def test_edits_and_unresolved_orders_survive_a_kill(launch, map_file, qtbot):
    command, root = [sys.executable, "-c", WORK_THEN_WAIT, map_file], Path(__file__).parents[3]
    with subprocess.Popen(command, cwd=root) as process:
        try:
            qtbot.waitUntil(
                lambda: any(b"A MID - BLU" in p.read_bytes() for p in copies("game.json")), timeout=50_000
            )
            assert "unsaved work" not in words(launch()), "the work of a running window is its own"
        finally:
            process.kill()
    window = launch()
    assert "the map “my duel.svg” and the game “Unsaved”" in words(window)
    push(window, "Recover")
    assert len(copies("index.json")) == 1
    press(window, "Ctrl+S")
    assert native.read(map_file).setup.title == "Unsaved"
    press(window, "F5")
    session = window.workspace.game.session
    assert (session.phase, session.draft("RED")) == ("F1901M", ("A MID - BLU",))


def test_a_map_is_copied_by_itself_and_saving_removes_the_copy(launch, map_file, qtbot, monkeypatch):
    monkeypatch.setattr("marchland.ui.app.recovery._MAP_DELAY", 1)
    window = launch(map_file)
    retitle(window, "Unsaved")
    qtbot.waitUntil(lambda: bool(copies("index.json")))
    assert native.read(copies("map.svg")[0]).setup.title == "Unsaved"
    press(window, "Ctrl+S")
    assert copies("*") == []


def test_work_with_a_damaged_index_is_still_offered_and_can_be_discarded(launch, map_file, user):
    (folder := recovery_folder() / "left").mkdir(parents=True)
    (folder / "index.json").write_text("{")
    (folder / "map.svg").write_bytes(map_file.read_bytes())
    window = launch()
    assert "the map “Untitled”" in words(window)
    user.will("Discard")
    push(window, "Discard")
    assert not folder.exists()


def test_an_autosave_that_cannot_write_says_so(launch, map_file, home, qtbot):
    window = launch(map_file, "play")
    home.mkdir(exist_ok=True)
    recovery_folder().write_text("in the way")
    order(window)
    qtbot.waitUntil(lambda: "Autosave is not working" in words(window))
