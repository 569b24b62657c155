"""Work off the main thread."""

import gc
import os
import subprocess
import sys
import threading
import weakref
from functools import partial

import pytest
import shiboken6
from PySide6.QtCore import QObject

from marchland.errors import MarchlandError
from marchland.ui.tasks import Task


def test_a_worker_never_collects_the_main_threads_garbage(qtbot):
    owner, litter, died_on, results = QObject(), QObject(), [], []
    litter.itself = litter
    weakref.finalize(litter, lambda: died_on.append(threading.current_thread()))
    dropped = threading.Event()

    def allocate():
        dropped.wait()
        return len([[] for _ in range(200_000)])

    task = Task(owner, allocate, results.append)
    del litter
    dropped.set()
    task.wait()
    assert died_on == []
    qtbot.waitUntil(lambda: bool(results) and gc.isenabled())
    gc.collect()
    assert died_on == [threading.main_thread()]


@pytest.fixture
def reported(monkeypatch):
    errors = []
    monkeypatch.setattr(sys, "excepthook", lambda kind, error, trace: errors.append(kind))
    return errors


def refuse():
    raise MarchlandError("no")


@pytest.mark.parametrize(
    ("work", "message", "reports"),
    [
        (refuse, "no", []),
        (lambda: 1 / 0, "something went wrong", [ZeroDivisionError]),
        (sys.exit, "something went wrong", [RuntimeError]),
    ],
)
def test_a_task_that_raises_calls_back_and_a_crash_is_reported_too(qtbot, reported, work, message, reports):
    owner, results, failures = QObject(), [], []
    task = Task(owner, work, results.append, failures.append)
    qtbot.waitUntil(lambda: not task.running)
    assert (results, [str(error) for error in failures], reported) == ([], [message], reports)


@pytest.mark.parametrize("result", [None, {1: (2, 3)}, (1, 2), KeyError("a value like any other")])
def test_the_result_arrives_unchanged_on_the_main_thread(qtbot, result):
    owner, arrived = QObject(), []
    Task(owner, lambda: result, lambda value: arrived.append((value is result, threading.current_thread())))
    qtbot.waitUntil(lambda: bool(arrived))
    assert arrived == [(True, threading.main_thread())]


@pytest.mark.parametrize("work", [int, refuse, lambda: 1 / 0])
@pytest.mark.parametrize("cancelled", [True, False])
def test_nothing_is_called_after_a_cancel_or_once_the_owner_is_deleted(qtbot, reported, work, cancelled):
    owner, called = QObject(), []
    task = Task(owner, work, called.append, called.append)
    task.wait()
    task.cancel() if cancelled else shiboken6.delete(owner)
    qtbot.waitUntil(gc.isenabled)
    assert called == reported == []


def test_a_finished_task_holds_neither_its_owner_nor_its_work(qtbot):
    owner = QObject()
    task, alive = Task(owner, partial(id, owner), partial(print, owner)), weakref.ref(owner)
    del owner
    qtbot.waitUntil(lambda: not task.running)
    assert alive() is None


def test_long_tasks_do_not_hold_up_another(qtbot):
    owner, release, results = QObject(), threading.Event(), []
    for _ in range(os.cpu_count() + 1):
        Task(owner, release.wait, results.append)
    Task(owner, lambda: "quick", results.append)
    try:
        qtbot.waitUntil(lambda: results == ["quick"])
    finally:
        release.set()


CLOSE_DURING_A_TASK = """
import threading
from PySide6.QtCore import QTimer
from marchland.cli import main
from marchland.ui.app.window import MainWindow
from marchland.ui.tasks import Task

def show(window, show=MainWindow.show):
    show(window)
    Task(window, threading.Event().wait, print)
    QTimer.singleShot(50, window.close)

MainWindow.show = show
main(["edit"])
"""


def test_closing_the_window_ends_the_program_while_a_task_runs():
    ran = subprocess.run([sys.executable, "-c", CLOSE_DURING_A_TASK], capture_output=True, timeout=100)
    assert ran.returncode == 0 and b"Traceback" not in ran.stderr
