"""Runs of bot games, played one after another in the background."""

import threading
import time
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from marchland import lab
from marchland.board import Board
from marchland.errors import MarchlandError
from marchland.formats import native
from marchland.mapmodel.model import Map
from marchland.ui.lab import store
from marchland.ui.lab.colourings import without_styling
from marchland.ui.tasks import Task
from marchland.wording import counted

_POLL_MS, _LONGEST_REST_MS = 250, 3000
_REST = 15
"""After showing new figures, the window rests so many times as long as that took."""
_STOP_SECONDS = 2
_MOST_KEPT = 100_000
"""A run of more games is not kept between starts."""
_SETTLED_SECONDS = 1.5
"""How long games must have been coming in before their pace is worth stating."""


@dataclass(eq=False)
class Run:
    number: int
    map: Map
    plan: lab.TrialSettings
    source: str = ""
    """The file of another version, played only to be compared with."""
    file: Path | None = None
    """Where the map is saved."""
    survey: lab.Survey | None = None
    results: lab.TrialResults | None = None
    """Those of the games so far, once there is one."""

    @property
    def played(self) -> int:
        return len(self.results.games) if self.results else 0

    @property
    def name(self) -> str:
        return self.source or f"Run {self.number}"

    @property
    def description(self) -> str:
        plan, period = self.plan, self.results.period if self.results else "year"
        games = counted(self.played or plan.games, "game")
        return f"{games} of up to {counted(plan.years, period)}, {plan.bot} bots, seed {plan.seed}"


@dataclass(frozen=True)
class _KeptRun:
    map: bytes
    results: lab.TrialResults


def _keep(run: Run, results: lab.TrialResults) -> None:
    """A run that was stopped early does not replace a longer one on the same board."""
    old = None if results.complete else store.recall(run.plan.board, _KeptRun)
    if (len(old.results.games) if old else 0) < len(results.games) <= _MOST_KEPT:
        kept = _KeptRun(native.dumps(without_styling(run.map)), results)
        for key in (run.plan.board, *filter(None, [run.file])):
            store.keep(key, kept)


def kept_run(map: Map, board: Board, file: Path | None) -> Run | None:
    """Return the last run on this board from an earlier start, or else that on the file as it then was."""
    kept = store.recall(board, _KeptRun) or (file and store.recall(file, _KeptRun))
    if not kept:
        return None
    plan = kept.results.plan
    try:
        played = map if plan.board == board else native.loads(kept.map, "the map of an earlier run")
        return Run(1, played, plan, "", file, lab.survey(plan.board), kept.results)
    except MarchlandError:  # Its rules may no longer be installed.
        return None


class _ActiveRun:
    """All that the two threads share."""

    def __init__(self, run: Run) -> None:
        self.run, self.stopped = run, threading.Event()
        self.survey: lab.Survey | None = None
        self.latest: lab.TrialResults | None = None
        self.first: tuple[float, int] | None = None
        """When the first games came, and how many. Starting the workers says nothing of the pace."""
        self.pace = 0.0

    def play(self, workers: int | None) -> lab.TrialResults:
        self.survey = lab.survey(self.run.plan.board)
        results = lab.run_trial(self.run.plan, workers, self._report, self.stopped.is_set)
        _keep(self.run, results)
        return results

    def _report(self, results: lab.TrialResults) -> None:
        now, games = time.monotonic(), len(results.games)
        self.first = since, before = self.first or (now, games)
        if now - since >= _SETTLED_SECONDS:
            self.pace = (games - before) / (now - since)
        self.latest = results


class Runner(QObject):
    advanced = Signal()
    """A run has begun, has more games, or has ended."""
    failed = Signal(str)

    workers: int | None = None
    """As `run_trial` takes it: None for every core."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._waiting: list[Run] = []
        self._current: _ActiveRun | None = None
        self._task: Task | None = None
        self._poll = QTimer(self)
        self._poll.timeout.connect(self._poll_results)

    @property
    def active(self) -> Run | None:
        return self._current.run if self._current else None

    @property
    def pending(self) -> list[Run]:
        """The one being played, and those that wait for it."""
        return [self._current.run, *self._waiting] if self._current else []

    @property
    def seconds_left(self) -> float | None:
        if not (self._current and self._current.pace):
            return None
        return sum(run.plan.games - run.played for run in self.pending) / self._current.pace

    def add(self, run: Run) -> None:
        self._waiting.append(run)
        if not self._current:
            self._begin_next()

    def stop(self) -> None:
        """The games that have been played are kept."""
        self._waiting.clear()
        if self._current:
            self._current.stopped.set()

    def shut(self) -> None:
        """Stop, and give the worker processes a moment to end."""
        self.stop()
        self._poll.stop()
        if self._task:
            self._task.cancel()
            self._task.wait(_STOP_SECONDS)
        self._current = self._task = None

    def _begin_next(self) -> None:
        self._current = _ActiveRun(self._waiting.pop(0)) if self._waiting else None
        if self._current:
            self._task = Task(self, partial(self._current.play, self.workers), self._end, self._fail)
            self._poll.start(_POLL_MS)
        else:
            self._poll.stop()
        self.advanced.emit()

    def _take(self, results: lab.TrialResults | None) -> bool:
        assert self._current
        run = self._current.run
        if results is None or results is run.results or not results.games:
            return False
        run.survey, run.results = self._current.survey, results
        return True

    def _poll_results(self) -> None:
        assert self._current
        if self._take(self._current.latest):
            began = time.monotonic()
            self.advanced.emit()
            rest = round(_REST * 1000 * (time.monotonic() - began))
            self._poll.start(min(max(rest, _POLL_MS), _LONGEST_REST_MS))

    def _end(self, results: lab.TrialResults) -> None:
        self._take(results)
        self._begin_next()

    def _fail(self, error: MarchlandError) -> None:
        self.stop()
        self._begin_next()
        self.failed.emit(str(error))
