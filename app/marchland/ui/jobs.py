"""Work that runs in the background, and can be stopped or started afresh."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from marchland.errors import MarchlandError
from marchland.ui.tasks import Task
from marchland.world.survey import Progress


@dataclass
class _News:
    """All that the two threads share."""

    latest: tuple[float, str] = (0, "Reading")
    stopped: bool = False

    def report(self, share: float, step: str) -> None:
        if self.stopped:
            raise MarchlandError("cancelled")
        self.latest = share, step


class Job(QObject):
    advanced = Signal(float, str)
    done = Signal(object)
    failed = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._news = _News()
        self._task: Task | None = None
        self._poll = QTimer(self, interval=80)
        self._poll.timeout.connect(self._pass_on)

    @property
    def running(self) -> bool:
        return bool(self._task and self._task.running)

    def start(self, work: Callable[[Progress], object]) -> None:
        self.stop()
        self._news = _News()
        told = partial(work, self._news.report)
        self._task = Task(self, told, self.done.emit, lambda error: self.failed.emit(str(error)))
        self._poll.start()
        self._pass_on()

    def stop(self) -> None:
        self._news.stopped = True
        if self._task:
            self._task.cancel()

    def _pass_on(self) -> None:
        if self.running:
            self.advanced.emit(*self._news.latest)
        else:
            self._poll.stop()
