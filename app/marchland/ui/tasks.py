"""Slow work on a worker thread, and the widgets that show its progress."""

import gc
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, partial
from typing import Any, TypeVar

from PySide6.QtCore import QCoreApplication, QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QProgressBar, QProgressDialog, QWidget
from shiboken6 import isValid

from marchland.errors import MarchlandError
from marchland.ui.widgets.controls import button, label, named
from marchland.ui.widgets.layouts import row

T = TypeVar("T")

_active: set["Task"] = set()
"""The tasks whose threads have not ended, cancelled ones included."""


class Task:
    """Runs `work` on a worker thread, and then `done` with its result on the main thread.

    If `work` raises, `failed` is called instead, always with a MarchlandError. An unexpected error is also
    sent to `sys.excepthook`. Nothing is called once the task is cancelled or `owner` is deleted.

    The superqt worker runs on a daemon thread, not in Qt's thread pool. The pool makes the program wait at
    exit until all work has ended, and on two cores two long tasks would hold up the autosave.
    """

    def __init__(
        self,
        owner: QObject,
        work: Callable[[], T],
        done: Callable[[T], object],
        failed: Callable[[MarchlandError], object] | None = None,
    ) -> None:
        from superqt.utils import FunctionWorker  # Slow to import, and the first frame seldom needs it.

        self.running = True
        self._owner: QObject | None = owner
        self._done: Callable[[Any], object] | None = done
        self._failed = failed
        self._worker = FunctionWorker(_call, work)
        self._worker.signals.returned.connect(self._return, Qt.ConnectionType.QueuedConnection)
        self._worker.signals.errored.connect(self._raise, Qt.ConnectionType.QueuedConnection)
        self._thread = threading.Thread(target=self._run, daemon=True)
        _active.add(self)
        _collect_on_main_thread_only(True)
        self._thread.start()

    def cancel(self) -> None:
        """Drop the result. The work itself runs on until it ends."""
        self.running, self._owner, self._done, self._failed = False, None, None, None

    def wait(self, seconds: float | None = None) -> None:
        """Block until the work has ended, or for at most `seconds`."""
        self._thread.join(seconds)

    def _run(self) -> None:
        with suppress(RuntimeError):  # The program is exiting, and has deleted the worker's signals.
            self._worker.run()

    def _end(self) -> bool:
        """Release the worker and the callbacks, and say whether the outcome is still wanted."""
        self.wait()  # The last reference to the work, and so to its Qt objects, must go on this thread.
        wanted = self._owner is not None and isValid(self._owner)
        self.cancel()
        del self._worker
        _active.discard(self)
        _collect_on_main_thread_only(bool(_active))
        return wanted

    def _return(self, boxed: list[object]) -> None:
        done = self._done
        if self._end() and done:
            done(boxed[0])

    def _raise(self, error: Exception) -> None:
        failed = self._failed
        if not self._end():
            return
        if not (failed and isinstance(error, MarchlandError)):
            sys.excepthook(type(error), error, error.__traceback__)
        if failed:
            failed(error if isinstance(error, MarchlandError) else MarchlandError("something went wrong"))


def _call(work: Callable[[], object]) -> list[object]:
    """Call `work` for superqt, which would raise a result that is an exception, and miss a SystemExit."""
    try:
        return [work()]
    except SystemExit as error:
        raise RuntimeError("a task tried to end the program") from error


def _collect_on_main_thread_only(only: bool) -> None:
    """While workers run, collect garbage from a timer instead of automatically.

    Automatic collection runs on whichever thread allocates next, and a Qt object that is freed on a worker
    leaves its timers and connections pointing at freed memory.
    """
    if not only:
        _collection_timer().stop()
        gc.enable()
    elif gc.isenabled():
        gc.disable()
        _collection_timer().start()


@cache
def _collection_timer() -> QTimer:
    timer = QTimer(QCoreApplication.instance(), interval=1000)
    timer.timeout.connect(lambda: gc.collect(1))
    return timer


class ProgressDialog(QProgressDialog):
    """A modal dialog with a Cancel button, which appears only if the work takes long enough to notice."""

    def __init__(self, parent: QWidget, text: str) -> None:
        super().__init__(parent, maximum=0, autoClose=False, autoReset=False, minimumDuration=300)
        self.setWindowTitle("Marchland")
        self.setWindowModality(Qt.WindowModality.WindowModal)
        self.setLabel(label(text))
        self.setMinimumWidth(380)
        self.setValue(0)
        self._task: Task | None = None

    def run(
        self, work: Callable[[], T], done: Callable[[T], object], failed: Callable[[MarchlandError], object]
    ) -> None:
        """Run `work` as a Task. The dialog goes when that ends or is cancelled."""
        self._task = Task(self, work, partial(self._finish, done), partial(self._finish, failed))
        self.canceled.connect(self.stop)

    def advance(self, done: int, total: int) -> None:
        """Show the progress of work on the main thread, and raise a MarchlandError if it was cancelled."""
        self.setMaximum(total)
        self.setValue(done)
        QCoreApplication.processEvents()
        if self.wasCanceled():
            raise Cancelled("Cancelled.")

    def wait_for(self, work: Callable[[], object]) -> None:
        """Run `work` as a Task and handle events until it ends. Its error is raised here."""
        errors: list[MarchlandError] = []
        self._task = Task(self, work, lambda _: None, errors.append)
        self.show()
        while self._task.running:
            self._task.wait(0.015)
            self.advance(0, 0)
        if errors:
            raise errors[0]

    def stop(self) -> None:
        """Cancel the task and delete the dialog. This may be called again after that."""
        if self._task:
            self._task.cancel()
        if isValid(self):
            self.reset()
            self.hide()
            self.deleteLater()

    def __enter__(self) -> "ProgressDialog":
        return self

    def __exit__(self, *error: object) -> None:
        self.stop()

    def _finish(self, then: Callable[[T], object], outcome: T) -> None:
        self.stop()
        then(outcome)


class Cancelled(MarchlandError):
    """Raised inside slow work to end it, when the user has cancelled it."""


def one_by_one(parent: QWidget, text: str, things: Sequence[T], do: Callable[[T], object]) -> int:
    """Do something to each thing on the main thread, behind a progress dialog. Return how many were done."""
    done = 0
    with ProgressDialog(parent, text) as dialog, suppress(Cancelled):
        for thing in things:
            do(thing)
            dialog.advance(done := done + 1, len(things))
    return done


class Progress:
    """The latest progress of a long task. The worker writes it, and the main thread reads it."""

    def __init__(self, step: str) -> None:
        self.share, self.step, self.stopped = 0.0, step, threading.Event()
        self.so_far: object = None

    def report(self, share: float, step: str, so_far: object = None) -> None:
        self.share, self.step, self.so_far = share, step, so_far

    def report_or_cancel(self, share: float, step: str) -> None:
        """For work that has no other way to stop."""
        if self.stopped.is_set():
            raise Cancelled("Cancelled.")
        self.report(share, step)


class TaskBar(QWidget):
    """A progress bar and a Stop button, for a dialog whose preview is made again when an option changes."""

    done = Signal(object)
    failed = Signal(str)
    due = Signal()
    """The changes have paused since `await_changes`, so it is time to `start`."""

    def __init__(self, on_stop: Callable[[], None]) -> None:
        super().__init__()
        self._task: Task | None = None
        self._progress = Progress("Waiting")
        self._pause = QTimer(self, singleShot=True, interval=350)
        self._pause.timeout.connect(self.due)
        self._poll = QTimer(self, interval=80)
        self._poll.timeout.connect(self._show_progress)
        self._bar = named(QProgressBar(maximum=1000, textVisible=False), "Progress")
        self._bar.setFixedWidth(200)
        self.stop_button = button("Stop", on_stop, takes_enter=False)
        self._step = label(quiet=True, wrap=False)
        self.setLayout(row(self._bar, self.stop_button, self._step))

    @property
    def busy(self) -> bool:
        return bool(self._task and self._task.running) or self._pause.isActive()

    def start(self, work: Callable[[Callable[[float, str], object]], object]) -> None:
        """Run `work`, which is given a function to call with the share done and the name of its step."""
        self.stop()
        self._progress = Progress("Reading")
        reporting = partial(work, self._progress.report_or_cancel)
        self._task = Task(self, reporting, self.done.emit, lambda error: self.failed.emit(str(error)))
        self._poll.start()
        self._show_progress()

    def await_changes(self) -> None:
        """Stop the work, which a change has made out of date, and emit `due` once the changes pause."""
        self.stop()
        self._progress = Progress("Waiting")
        self._pause.start()
        self._show_progress()

    def stop(self) -> None:
        self._progress.stopped.set()
        self._pause.stop()
        if self._task:
            self._task.cancel()

    def _show_progress(self) -> None:
        self._bar.setValue(round(self._progress.share * self._bar.maximum()))
        self._step.setText(f"{self._progress.step}…")
        if not self.busy:
            self._poll.stop()
