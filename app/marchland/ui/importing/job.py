"""An import that runs in the background, and can be stopped or started afresh."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from marchland.atlas.derive import derive
from marchland.errors import MarchlandError
from marchland.formats.importing import Imported, ImportOptions, import_map
from marchland.ui.tasks import Task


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

    def __init__(self, parent: QObject, paths: Sequence[Path]) -> None:
        super().__init__(parent)
        self._paths, self._news = paths, _News()
        self._task: Task | None = None
        self._poll = QTimer(self, interval=80)
        self._poll.timeout.connect(self._pass_on)

    @property
    def running(self) -> bool:
        return bool(self._task and self._task.running)

    def start(self, options: ImportOptions) -> None:
        self.stop()
        self._news = _News()
        work = partial(_import, self._paths, options, self._news)
        self._task = Task(self, work, self.done.emit, lambda error: self.failed.emit(str(error)))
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


def _import(paths: Sequence[Path], options: ImportOptions, news: _News) -> Imported:
    imported = import_map(paths, options, news.report)
    news.report(0.95, "Working out the links")
    derive(imported.map)  # It is cached, and the preview would otherwise wait for it.
    return imported
