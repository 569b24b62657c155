"""Work off the main thread."""

import gc
import threading
import weakref

from PySide6.QtCore import QObject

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
