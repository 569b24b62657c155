"""Runs of bot games, played one after another in the background."""

import time
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from marchland import lab
from marchland.board import Board
from marchland.errors import MarchlandError
from marchland.formats import native
from marchland.mapmodel.model import Map
from marchland.ui.lab import store
from marchland.ui.lab.searches import Job
from marchland.ui.line_picture import without_styling
from marchland.ui.tasks import Progress
from marchland.wording import counted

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
    """What the worker finds out about a run, besides its results."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self.survey: lab.Survey | None = None
        self.first: tuple[float, int] | None = None
        """When the first games came, and how many. Starting the workers says nothing of the pace."""
        self.pace = 0.0

    def play(self, workers: int | None, progress: Progress) -> lab.TrialResults:
        self.survey = lab.survey(self.run.plan.board)
        results = lab.run_trial(
            self.run.plan, workers, partial(self._report, progress), progress.stopped.is_set
        )
        _keep(self.run, results)
        return results

    def _report(self, progress: Progress, results: lab.TrialResults) -> None:
        now, games = time.monotonic(), len(results.games)
        self.first = since, before = self.first or (now, games)
        if now - since >= _SETTLED_SECONDS:
            self.pace = (games - before) / (now - since)
        progress.so_far = results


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
        self._job = Job(self)
        self._job.found.connect(self._take)
        self._job.ended.connect(self._begin_next)
        self._job.failed.connect(self.failed)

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
        self._job.stop()

    def shut(self) -> None:
        self._job.shut()
        self._current, self._waiting = None, []

    def _begin_next(self, last_succeeded: bool = True) -> None:
        if not last_succeeded:
            self._waiting.clear()
        self._current = _ActiveRun(self._waiting.pop(0)) if self._waiting else None
        if self._current:
            self._job.start(partial(self._current.play, self.workers))
        self.advanced.emit()

    def _take(self, results: lab.TrialResults) -> None:
        if self._current and results.games:
            self._current.run.survey, self._current.run.results = self._current.survey, results
            if self._job.progress:  # Otherwise the run is over, and `_begin_next` announces it.
                self.advanced.emit()
