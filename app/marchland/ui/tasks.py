"""Slow work done off the main thread."""

import threading
from collections.abc import Callable
from typing import Any, TypeVar

from PySide6.QtCore import QCoreApplication, QObject, Qt, Signal
from shiboken6 import isValid

from marchland.errors import MarchlandError

T = TypeVar("T")


class _Courier(QObject):
    """Carries calls to the main thread. It outlives every widget, so a worker never signals a dead one."""

    sent = Signal(object)

    def __init__(self) -> None:
        super().__init__(QCoreApplication.instance())
        self.sent.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def _deliver(self, call: Callable[[], None]) -> None:
        call()


class Task:
    """Runs `work` on a thread, then `done` with its result on the main one.

    A MarchlandError goes to `failed`, and any other is raised on the main thread. Nothing is called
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
        except Exception as raised:
            error = raised
        if isValid(self._courier):
            self._courier.sent.emit(lambda: self._finish(result, error))

    def _finish(self, result: Any, error: Exception | None) -> None:
        wanted, self.running = self.running and isValid(self._owner), False
        if not wanted:
            return
        if error is None:
            self._done(result)
        elif self._failed and isinstance(error, MarchlandError):
            self._failed(error)
        else:
            raise error
