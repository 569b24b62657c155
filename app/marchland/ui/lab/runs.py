"""Runs of bot games, played one after another in the background."""

import threading
import time
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from marchland import lab
from marchland.atlas.model import Map
from marchland.errors import MarchlandError
from marchland.prose import counted
from marchland.ui.tasks import Task

_POLL_MS, _LONGEST_REST_MS = 250, 3000
_REST = 15
"""After showing new figures, the window rests so many times as long as that took."""
_SETTLED_SECONDS = 1.5
"""How long games must have been coming in before their pace is worth stating."""


@dataclass(eq=False)
class Run:
    number: int
    map: Map
    plan: lab.Plan
    source: str = ""
    """The file of another version, played only to be compared with."""
    survey: lab.Survey | None = None
    findings: lab.Findings | None = None
    """Those of the games so far, once there is one."""

    @property
    def played(self) -> int:
        return len(self.findings.games) if self.findings else 0

    @property
    def name(self) -> str:
        return self.source or f"Run {self.number}"

    @property
    def description(self) -> str:
        plan, period = self.plan, self.findings.period if self.findings else "year"
        games = counted(self.played or plan.games, "game")
        return f"{games} of up to {counted(plan.years, period)}, {plan.bot} bots, seed {plan.seed}"


class _Playing:
    """All that the two threads share."""

    def __init__(self, run: Run) -> None:
        self.run, self.stopped = run, threading.Event()
        self.survey: lab.Survey | None = None
        self.latest: lab.Findings | None = None
        self.first: tuple[float, int] | None = None
        """When the first games came, and how many. Starting the workers says nothing of the pace."""
        self.pace = 0.0

    def play(self, workers: int | None) -> lab.Findings:
        self.survey = lab.survey(self.run.plan.board)
        return lab.run_trial(self.run.plan, workers, self._report, self.stopped.is_set)

    def _report(self, findings: lab.Findings) -> None:
        now, games = time.monotonic(), len(findings.games)
        self.first = since, before = self.first or (now, games)
        if now - since >= _SETTLED_SECONDS:
            self.pace = (games - before) / (now - since)
        self.latest = findings


class Runner(QObject):
    advanced = Signal()
    """A run has begun, has more games, or has ended."""
    failed = Signal(str)

    workers: int | None = None
    """As `run_trial` takes it: None for every core."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._waiting: list[Run] = []
        self._playing: _Playing | None = None
        self._task: Task | None = None
        self._poll = QTimer(self)
        self._poll.timeout.connect(self._pass_on)

    @property
    def active(self) -> Run | None:
        return self._playing.run if self._playing else None

    @property
    def pending(self) -> list[Run]:
        """The one being played, and those that wait for it."""
        return [self._playing.run, *self._waiting] if self._playing else []

    @property
    def seconds_left(self) -> float | None:
        if not (self._playing and self._playing.pace):
            return None
        return sum(run.plan.games - run.played for run in self.pending) / self._playing.pace

    def add(self, run: Run) -> None:
        self._waiting.append(run)
        if not self._playing:
            self._begin_next()

    def stop(self) -> None:
        """The games that have been played are kept."""
        self._waiting.clear()
        if self._playing:
            self._playing.stopped.set()

    def shut(self) -> None:
        """Stop, and return only when the workers have gone."""
        self.stop()
        self._poll.stop()
        if self._task:
            self._task.cancel()
            self._task.wait()
        self._playing = self._task = None

    def _begin_next(self) -> None:
        self._playing = _Playing(self._waiting.pop(0)) if self._waiting else None
        if self._playing:
            self._task = Task(self, partial(self._playing.play, self.workers), self._end, self._fail)
            self._poll.start(_POLL_MS)
        else:
            self._poll.stop()
        self.advanced.emit()

    def _take(self, findings: lab.Findings | None) -> bool:
        assert self._playing
        run = self._playing.run
        if findings is None or findings is run.findings or not findings.games:
            return False
        run.survey, run.findings = self._playing.survey, findings
        return True

    def _pass_on(self) -> None:
        assert self._playing and self._task
        if not self._task.running:  # It crashed, which calls neither `_end` nor `_fail`.
            self.stop()
            self._begin_next()
        elif self._take(self._playing.latest):
            began = time.monotonic()
            self.advanced.emit()
            rest = round(_REST * 1000 * (time.monotonic() - began))
            self._poll.start(min(max(rest, _POLL_MS), _LONGEST_REST_MS))

    def _end(self, findings: lab.Findings) -> None:
        self._take(findings)
        self._begin_next()

    def _fail(self, error: MarchlandError) -> None:
        self.stop()
        self._begin_next()
        self.failed.emit(str(error))
