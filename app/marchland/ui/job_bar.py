"""The foot of a dialog whose preview is made again whenever a choice changes."""

from collections.abc import Callable

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QHBoxLayout, QProgressBar, QWidget

from marchland.ui.jobs import Job
from marchland.ui.shell.widgets import button, label
from marchland.world.survey import Progress

_PAUSE_MS = 350
"""Clicks on an arrow that come this close together are one change."""
_STEPS = 1000
_BAR_WIDTH = 200


class JobBar(QWidget):
    """Runs `job`, and shows its progress and a Stop button. The dialog says when it is visible."""

    due = Signal()
    """The changes have paused, so it is time to `start`."""

    def __init__(self, on_stop: Callable[[], None]) -> None:
        super().__init__()
        self.job, self.stop_button = Job(self), button("Stop", on_stop)
        self.stop_button.setAutoDefault(False)
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._bar = QProgressBar(maximum=_STEPS, textVisible=False)
        self._bar.setAccessibleName("Progress")
        self._bar.setFixedWidth(_BAR_WIDTH)
        self._step = label(quiet=True, wrap=False)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        for part in (self._bar, self.stop_button, self._step):
            row.addWidget(part)
        self.job.advanced.connect(self._show_progress)
        self._pause.timeout.connect(self.due)

    @property
    def busy(self) -> bool:
        return self.job.running or self._pause.isActive()

    def start(self, work: Callable[[Progress], object]) -> None:
        self.job.start(work)

    def await_changes(self) -> None:
        """Drop the work in hand, which a change has outdated."""
        self.job.stop()
        self._pause.start()
        self._show_progress(0, "Waiting")

    def stop(self) -> None:
        self.job.stop()
        self._pause.stop()

    def _show_progress(self, share: float, step: str) -> None:
        self._bar.setValue(round(share * _STEPS))
        self._step.setText(f"{step}…")
