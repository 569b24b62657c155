"""Slow work behind a progress dialog that can be cancelled."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QProgressDialog, QWidget

from marchland.errors import MarchlandError
from marchland.ui.shell.widgets import label
from marchland.ui.tasks import Task

T = TypeVar("T")


def one_by_one(parent: QWidget, text: str, things: Sequence[T], do: Callable[[T], object]) -> int:
    """For work that must be done on the main thread. Gives how many were done before any Cancel."""
    waiting, done = QProgressDialog(parent, maximum=len(things), minimumDuration=300), 0
    waiting.setWindowTitle("Marchland")
    waiting.setWindowModality(Qt.WindowModality.WindowModal)
    waiting.setLabel(label(text))
    waiting.setMinimumWidth(380)
    waiting.setValue(0)
    try:
        while done < len(things) and not waiting.wasCanceled():
            do(things[done])
            waiting.setValue(done := done + 1)
    finally:
        waiting.reset()
        waiting.deleteLater()
    return done


class Working(QProgressDialog):
    """Appears only if the work takes long enough to notice."""

    def __init__(
        self,
        parent: QWidget,
        text: str,
        work: Callable[[], T],
        done: Callable[[T], object],
        failed: Callable[[MarchlandError], object],
    ) -> None:
        super().__init__(parent, maximum=0, autoClose=False, autoReset=False)
        self.setWindowTitle("Marchland")
        self.setWindowModality(Qt.WindowModality.WindowModal)
        self.setLabel(label(text))
        self.setMinimumWidth(380)
        self.setMinimumDuration(300)
        self._stopped = False
        self._poll = QTimer(self, interval=100)
        self._poll.timeout.connect(self._close_if_ended)
        self._poll.start()
        self._task = Task(self, work, self._ending_with(done), self._ending_with(failed))
        self.canceled.connect(self.stop)
        self.setValue(0)

    def stop(self) -> None:
        if not self._stopped:
            self._stopped = True
            self._task.cancel()
            self._poll.stop()
            self.reset()
            self.hide()
            self.deleteLater()

    def _ending_with(self, then: Callable[[T], object]) -> Callable[[T], None]:
        def end(outcome: T) -> None:
            self.stop()
            then(outcome)

        return end

    def _close_if_ended(self) -> None:
        """Work that crashes calls neither `done` nor `failed`."""
        if not self._task.running:
            self.stop()
