"""A long job in the background, and the bar that starts a search, shows its progress and stops it."""

import time
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QProgressBar, QSpinBox, QWidget

from marchland.errors import MarchlandError
from marchland.ui.tasks import Progress, Task
from marchland.ui.widgets.controls import button, label, label_for, named
from marchland.ui.widgets.icons import icon
from marchland.ui.widgets.layouts import column, row

_BAR_STYLE = """
QProgressBar { border: none; border-radius: 3px; background: palette(mid); }
QProgressBar::chunk { border-radius: 3px; background: palette(highlight); }
"""
_POLL_MS, _LONGEST_REST_MS = 250, 3000
_REST = 15
"""After showing new results, the window rests so many times as long as that took."""
_STOP_SECONDS = 2


class Job(QObject):
    """A task that reports its results so far, and keeps them when it is stopped."""

    advanced = Signal()
    """It has begun, made progress or ended."""
    found = Signal(object)
    """The results so far, or at the end."""
    ended = Signal(bool)
    """With False if `failed` is to follow."""
    failed = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.progress: Progress | None = None
        """None unless it is running."""
        self._task: Task | None = None
        self._emitted: object = None
        self._poll = QTimer(self)
        self._poll.timeout.connect(self._poll_progress)

    def start(self, work: Callable[[Progress], object]) -> None:
        if not self.progress:
            self.progress = Progress("Starting")
            self._task = Task(self, partial(work, self.progress), self._end, self._fail)
            self._poll.start(_POLL_MS)
            self.advanced.emit()

    def stop(self) -> None:
        if self.progress:
            self.progress.stopped.set()

    def shut(self) -> None:
        """Stop, and give the worker processes a moment to end."""
        self.stop()
        self._poll.stop()
        if self._task:
            self._task.cancel()
            self._task.wait(_STOP_SECONDS)

    def _poll_progress(self) -> None:
        began = time.monotonic()
        self._emit_results(self.progress and self.progress.so_far)
        rest = round(_REST * 1000 * (time.monotonic() - began))
        self._poll.setInterval(min(max(rest, _POLL_MS), _LONGEST_REST_MS))

    def _emit_results(self, results: object) -> None:
        if results is not None and results is not self._emitted:
            self._emitted = results
            self.found.emit(results)
        self.advanced.emit()

    def _end(self, results: object, succeeded: bool = True) -> None:
        self.progress = self._task = None
        self._poll.stop()
        self._emit_results(results)
        self.ended.emit(succeeded)

    def _fail(self, error: MarchlandError) -> None:
        self._end(None, succeeded=False)
        self.failed.emit(str(error))


def progress_bar(name: str) -> QProgressBar:
    bar = named(QProgressBar(maximum=1000, textVisible=False), name)
    bar.setStyleSheet(_BAR_STYLE)
    bar.setFixedHeight(6)
    return bar


class SearchBar(QWidget):
    def __init__(self, search: Job, start: QAction, name: str, seconds: int, *options: QWidget) -> None:
        """`name` tells this bar's field from another's, for a screen reader."""
        super().__init__()
        self._search, self._start = search, start
        self.seconds = QSpinBox(minimum=1, maximum=86_400, value=seconds, singleStep=30, suffix=" s")
        self.seconds.setAccessibleName(f"Time limit for {name}")
        self.go = button("", lambda: search.stop() if search.progress else start.trigger(), kind="primary")
        self._bar, self._step = progress_bar(f"Progress of {name}"), label(quiet=True)
        top = row(self.go, label_for(self.seconds, "Time limit"), self.seconds, None, spacing=8)
        self.setLayout(column(top, *options, self._bar, self._step, spacing=5))
        search.advanced.connect(self._follow)
        start.enabledChanged.connect(self._follow)
        self._follow()

    def limit(self) -> int:
        self.seconds.interpretText()
        return self.seconds.value()

    def _follow(self) -> None:
        progress = self._search.progress
        self.go.setText("Stop Searching" if progress else self._start.iconText())
        self.go.setIcon(icon("stop" if progress else "magnify", "white"))
        self.go.setEnabled(bool(progress) or self._start.isEnabled())
        self.seconds.setEnabled(not progress)
        for part in (self._bar, self._step):
            part.setVisible(bool(progress))
        if progress:
            self._bar.setValue(round(progress.share * self._bar.maximum()))
            self._step.setText(f"{progress.step}…")
