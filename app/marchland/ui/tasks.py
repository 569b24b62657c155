"""Slow work done off the main thread."""

import gc
import sys
import threading
from collections.abc import Callable
from typing import Any, TypeVar

from PySide6.QtCore import QCoreApplication, QObject, Qt, QTimer, Signal
from shiboken6 import isValid

from marchland.errors import MarchlandError

T = TypeVar("T")

_COLLECTING_MS = 1000


class _Courier(QObject):
    """Carries calls to the main thread. It outlives every widget, so a worker never signals a dead one.

    It also keeps Python's collector on the main thread. That runs wherever memory is next asked for, and a
    Qt object that dies on a worker leaves its timers and connections pointing at freed memory.
    """

    sent = Signal(object)

    def __init__(self) -> None:
        super().__init__(QCoreApplication.instance())
        self.sent.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self._awaited = 0
        self._collector = QTimer(self, interval=_COLLECTING_MS)
        self._collector.timeout.connect(lambda: gc.collect(1))

    def expect(self) -> None:
        """A worker is about to start, and will send one call."""
        self._awaited += 1
        if gc.isenabled():
            gc.disable()
            self._collector.start()

    def _deliver(self, call: Callable[[], None]) -> None:
        self._awaited -= 1
        try:
            call()
        finally:
            if not self._awaited and self._collector.isActive():
                self._collector.stop()
                gc.enable()


class Task:
    """Runs `work` on a thread, then `done` with its result on the main one.

    A MarchlandError goes to `failed`, and any other is reported on the main thread. Nothing is called
    once the task is cancelled or `owner` is gone.
    """

    def __init__(
        self,
        owner: QObject,
        work: Callable[[], T],
        done: Callable[[T], object],
        failed: Callable[[MarchlandError], object] | None = None,
    ) -> None:
        application = QCoreApplication.instance()
        assert application
        self._courier = application.findChild(_Courier) or _Courier()
        self._owner, self._done, self._failed = owner, done, failed
        self.running = True
        self._thread = threading.Thread(target=self._run, args=(work,), daemon=True)
        self._courier.expect()
        self._thread.start()

    def cancel(self) -> None:
        self.running = False

    def wait(self) -> None:
        """Block until the work itself has ended."""
        self._thread.join()

    def _run(self, work: Callable[[], object]) -> None:
        result, error = None, None
        try:
            result = work()
        except BaseException as raised:
            error = raised
        if isValid(self._courier):
            self._courier.sent.emit(lambda: self._finish(result, error))

    def _finish(self, result: Any, error: BaseException | None) -> None:
        self.wait()  # So that the worker is not the last to let go of the owner.
        wanted, self.running = self.running and isValid(self._owner), False
        if not wanted:
            return
        if error is None:
            self._done(result)
        elif self._failed and isinstance(error, MarchlandError):
            self._failed(error)
        else:
            sys.excepthook(type(error), error, error.__traceback__)
