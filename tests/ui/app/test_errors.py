"""The window meets unexpected errors, a full disk and other writers."""

import os
import subprocess
import sys
import threading
from contextlib import closing, contextmanager

import pytest
from PySide6.QtWidgets import QApplication

from marchland.atomic_write import hidden_file
from marchland.formats import native
from marchland.game import registry
from marchland.ui.app.crash import Reporter
from marchland.ui.app.notices import Notices
from marchland.ui.app.preferences import recovery_folder, settings
from marchland.ui.tasks import Task
from tests.failures.subprocesses import ROOT, contents, full_disk
from tests.ui.app.steps import order, press, retitle, words

EXIT_IN_A_SLOT = """
import sys
from marchland.cli import main
from marchland.ui.app.file_actions import FileActions
from tests.ui.app.steps import retitle

def begin(files, *given, begin=FileActions.begin):
    begin(files, *given)
    retitle(files.parent(), "Unsaved")
    sys.exit(7)

FileActions.begin = begin
main(["edit", sys.argv[1]])
"""


@pytest.fixture
def watched(launch, monkeypatch):
    """Opens a window that reports as the real one does."""
    with closing(Notices()) as notices:

        def run(*given):
            reporter = Reporter(window := launch(*given))
            for module in (sys, threading):
                monkeypatch.setattr(module, "excepthook", module.excepthook)
            reporter.install()
            notices.pass_to(reporter.warned.emit)
            QApplication.clipboard().clear()
            return window

        yield run


@contextmanager
def no_room():
    resource = pytest.importorskip("resource")
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    full_disk()
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def in_a_slot(window):
    window.workspace.map.selection_changed.connect(lambda: 1 / 0)
    window.workspace.map.select(["RED"])
    window.workspace.map.select(["BLU"])


def in_a_task(window):
    Task(window, lambda: 1 / 0, print)


def in_a_thread(window):
    threading.Thread(target=lambda: 1 / 0).start()


@pytest.mark.parametrize("fail", [in_a_slot, in_a_task, in_a_thread])
def test_an_unexpected_error_saves_the_work_and_is_reported_once(watched, map_file, user, qtbot, fail):
    window = watched(map_file)
    retitle(window, "Unsaved")
    user.will("Copy Report")
    fail(window)
    qtbot.waitUntil(lambda: "ZeroDivisionError" in QApplication.clipboard().text())
    qtbot.wait(20)
    (copy,) = recovery_folder().glob("*/map.svg")
    assert native.read(copy).setup.title == "Unsaved" and window.isVisible()


def test_a_fault_in_copying_the_map_does_not_cost_the_game_its_copy(launch, map_file, monkeypatch):
    window = launch(map_file)
    retitle(window, "Unsaved")
    window.show_mode("play")
    monkeypatch.setattr(window.workspace.map, "snapshot", lambda: lambda: 1 / 0)
    order(window)
    assert not Reporter(window).rescue()
    (index,) = recovery_folder().glob("*/index.json")
    assert '"map"' not in index.read_text() and b"A RED - MID" in index.with_name("game.json").read_bytes()


def test_code_that_ends_the_program_loses_no_work(map_file):
    assert subprocess.run([sys.executable, "-c", EXIT_IN_A_SLOT, map_file], cwd=ROOT, timeout=100).returncode
    (copy,) = recovery_folder().glob("*/map.svg")
    assert native.read(copy).setup.title == "Unsaved"


def test_half_a_change_to_a_game_is_taken_back(launch, map_file):
    game = launch(map_file, "play").workspace.game
    with pytest.raises(ZeroDivisionError):
        game.apply(lambda session: (session.give("RED", "A RED - MID"), 1 / 0))
    assert game.session.draft("RED") == ()


def test_a_save_to_a_full_disk_says_so_and_keeps_both_the_file_and_the_work(launch, map_file, user, home):
    window, before = launch(map_file), map_file.read_bytes()
    retitle(window, "New")
    user.will("OK")
    with no_room():
        press(window, "Ctrl+S")
    assert "my duel.svg: cannot be written: File too large" in user.asked[-1]
    assert map_file.read_bytes() == before and window.isWindowModified()
    assert list(map_file.parent.glob(".*")) == []


def test_settings_that_do_not_fit_on_the_disk_leave_the_old_ones(watched, map_file, home, qtbot):
    window = watched(map_file)
    before = contents(home)
    with no_room():
        settings().setValue("layout/edit", "long " * 100)
    assert contents(home) == before and "settings.ini" in before
    qtbot.waitUntil(lambda: "settings cannot be saved" in words(window))


def test_a_change_made_during_the_save_itself_is_noticed(launch, map_file, user, monkeypatch):
    window, flush = launch(map_file), os.fsync
    retitle(window, "New")
    monkeypatch.setattr(os, "fsync", lambda handle: (flush(handle), map_file.write_text("theirs")))
    user.will("OK")
    press(window, "Ctrl+S")
    assert "another program has changed it" in user.asked[-1] and map_file.read_text() == "theirs"


def test_a_save_that_was_cut_short_is_told_of_on_opening(watched, map_file, qtbot):
    for ending in ("lock", "0.part"):
        hidden_file(map_file, ending).touch()
    window = watched(map_file)
    qtbot.waitUntil(lambda: "the last save was cut short" in words(window))


def test_a_broken_plug_in_is_named_in_the_window(watched, map_file, monkeypatch, qtbot):
    point = registry.EntryPoint("absent", "not_installed:RULES", registry.GROUP)
    monkeypatch.setitem(registry.RULE_SETS.points, "absent", point)
    window = watched(map_file, "play")
    window.files.new_game()
    qtbot.waitUntil(lambda: "The plug-in not_installed for the rules 'absent' is broken" in words(window))
    QApplication.activeModalWidget().reject()
