"""Lab mode's state: the survey, the runs and the selection. Its widgets read it all from here."""

from dataclasses import dataclass, replace
from functools import partial
from itertools import count
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from marchland import lab
from marchland.board import Board
from marchland.errors import MarchlandError
from marchland.lab.balancing import Balance, balance
from marchland.lab.lines import Stalemates, find_stalemates
from marchland.mapmodel.derive import derive
from marchland.mapmodel.model import Map
from marchland.stalemates import Line
from marchland.ui.app.documents import MapDocument
from marchland.ui.app.start_game import Advice, start_or_advise
from marchland.ui.lab import store
from marchland.ui.lab.colourings import MapVersion
from marchland.ui.lab.runs import Run, Runner, kept_run
from marchland.ui.lab.searches import Job
from marchland.ui.tasks import Progress, Task

_RUNS_KEPT = 12


@dataclass(frozen=True)
class SurveyedMap:
    map: Map
    board: Board
    survey: lab.Survey | None
    advice: Advice | None
    """What is wrong with the map, if anything."""

    @property
    def playable(self) -> bool:
        """Errors that Play can overrule do not stop the bots either."""
        session = self.advice and self.advice.session
        return self.survey is not None and (self.advice is None or bool(session and session.seats))


def survey_map(map: Map) -> SurveyedMap:
    board, started = derive(map), start_or_advise(map)
    advice = started if isinstance(started, Advice) else None
    if advice and not advice.session:
        return SurveyedMap(map, board, None, advice)
    try:
        return SurveyedMap(map, board, lab.survey(board), advice)
    except MarchlandError as error:
        return SurveyedMap(map, board, None, Advice("This map cannot be surveyed", (str(error),), "Problems"))


def _survey_and_recall(map: Map, file: Path | None, recall: bool) -> tuple[SurveyedMap, Run | None]:
    surveyed = survey_map(map)
    return surveyed, kept_run(map, surveyed.board, file) if recall else None


def _find_lines(board: Board, without: tuple[str, ...], seconds: int, progress: Progress) -> object:
    def report(found: Stalemates) -> None:
        share = max(found.searches / max(found.planned, 1), min(found.seconds / seconds, 1))
        progress.report(share, f"{found.searches} of {found.planned} searches done", (board, found))

    stopped = progress.stopped.is_set
    found = find_stalemates(
        board, without=without, seconds=seconds, workers=Runner.workers, progress=report, cancelled=stopped
    )
    old = store.recall((board, without), Stalemates)
    if old and old.searches > found.searches:  # A short search does not replace a longer one.
        return board, old
    if found.searches:
        store.keep((board, without), found)
    return board, found


def _find_balance(
    plan: lab.TrialSettings, locked: frozenset[str], seconds: int, progress: Progress
) -> object:
    report, stopped = progress.report, progress.stopped.is_set
    found = balance(plan, locked, seconds=seconds, workers=Runner.workers, progress=report, cancelled=stopped)
    if found:
        store.keep(plan.board, found)
    return found


class LabModel(QObject):
    changed = Signal()
    """The survey, the runs or their results are new."""
    picked = Signal()
    """`power` or `province` has changed."""
    failed = Signal(str)

    def __init__(self, document: MapDocument, parent: QObject) -> None:
        super().__init__(parent)
        self.document = document
        self.current: SurveyedMap | None = None
        """None while the map as it stands is being surveyed."""
        self.runs: list[Run] = []
        self.baseline: Run | None = None
        """What the latest run is compared with."""
        self.power = self.province = ""
        self.runner = Runner(self)
        self.runner.advanced.connect(self._drop_empty_runs)
        self.runner.failed.connect(self.failed)
        self._numbers = count(1)
        self._surveying: Task | None = None
        self._compared: lab.Comparison | None = None
        self.stalemates: Stalemates | None = None
        """Those of the map as it stands, without the kinds that are left out."""
        self.balance: Balance | None = None
        """The latest, which stays while its proposals are accepted."""
        self.balancing = False
        """Whether the map shows locks and proposals."""
        self.line_search, self.balance_search = Job(self), Job(self)
        self.line_search.found.connect(self._take_lines)
        self.balance_search.found.connect(self._take_balance)
        self._line: Line | None = None
        self._without: tuple[str, ...] = ()
        self._searched: Board | None = None
        """The board that `stalemates` is for."""
        for search in (self.line_search, self.balance_search):
            search.ended.connect(self.changed)

    @property
    def survey(self) -> lab.Survey | None:
        return self.current.survey if self.current else None

    @property
    def playable(self) -> bool:
        return bool(self.current and self.current.playable)

    @property
    def run(self) -> Run | None:
        """The latest on the map being edited, as it is or as it was."""
        return next((run for run in reversed(self.runs) if not run.source), None)

    @property
    def results(self) -> lab.TrialResults | None:
        return self.run.results if self.run else None

    @property
    def version(self) -> MapVersion | None:
        """The map as it stands, with its survey."""
        if not (current := self.current):
            return None
        proposals = (self.balance.proposals if self.balance else ()) if self.balancing else None
        return MapVersion(current.map, current.board, current.survey, None, self.line, proposals)

    @property
    def line(self) -> Line | None:
        """The selected stalemate line. At first it is the smallest that blocks a victory."""
        lines = self.stalemates.lines if self.stalemates and self.current else ()
        if self._line in lines:
            return self._line
        return min(
            lines,
            key=lambda line: (not line.blocks_victory, len(line.centres), len(line.units)),
            default=None,
        )

    @property
    def played_version(self) -> MapVersion | None:
        """The map that the latest run was played on, with its results."""
        return self._version_of(self.run)

    @property
    def other_version(self) -> MapVersion | None:
        return self._version_of(self.baseline)

    def _version_of(self, run: Run | None) -> MapVersion | None:
        if not (run and run.results):
            return None
        map = self.current.map if self.current and not (run.source or self.is_outdated(run)) else run.map
        return MapVersion(map, run.plan.board, run.survey, run.results)

    def is_outdated(self, run: Run) -> bool:
        """A change to the picture alone leaves the figures true."""
        return self.current is not None and run.plan.board != self.current.board

    @property
    def comparison(self) -> lab.Comparison | None:
        before, after, known = self.baseline and self.baseline.results, self.results, self._compared
        if not (before and after):
            return None
        if not (known and known.before is before and known.after is after):
            self._compared = lab.compare(before, after)
        return self._compared

    def refresh(self) -> None:
        """Survey the map, unless that is done."""
        if self.current and self.current.map is self.document.map:
            return
        map = self.document.map
        if self.current and replace(self.current.map, locked=map.locked) == map:
            self.current = replace(self.current, map=map)
        else:
            if self._surveying:
                self._surveying.cancel()
            self.current = None
            work = partial(_survey_and_recall, map, self._file, not self.runs)
            self._surveying = Task(self, work, lambda found: self._take_survey(*found))
        self.changed.emit()

    @property
    def _file(self) -> Path | None:
        return self.document.path and self.document.path.absolute()

    def stop(self) -> None:
        for work in (self.runner, self.line_search, self.balance_search):
            work.stop()

    def pick_line(self, line: Line) -> None:
        self._line = line
        self.picked.emit()

    def leave_out(self, kinds: tuple[str, ...]) -> None:
        """Show, and search for, the lines without those kinds of unit."""
        self._without = kinds
        self.stalemates = store.recall((self._searched, kinds), Stalemates)
        self.changed.emit()

    def find_lines(self, seconds: int) -> None:
        assert self.current
        self.line_search.start(partial(_find_lines, self.current.board, self._without, seconds))
        self.changed.emit()

    def find_balance(self, plan: lab.TrialSettings, seconds: int) -> None:
        self.balance_search.start(partial(_find_balance, plan, self.document.map.locked, seconds))
        self.changed.emit()

    def _take_lines(self, found: tuple[Board, Stalemates]) -> None:
        board, lines = found
        if board == self._searched and (lines.searches or not lines.planned):
            new = not self.stalemates or self.stalemates.lines != lines.lines
            self.stalemates = lines
            if new:
                self.changed.emit()

    def _take_balance(self, found: Balance) -> None:
        self.balance = found

    def pick(self, power: str = "", province: str = "") -> None:
        if (power, province) != (self.power, self.province):
            self.power, self.province = power, province
            self.picked.emit()

    def toggle(self, power: str) -> None:
        self.pick("" if power == self.power else power)

    def step(self, by: int) -> None:
        """Select the next power or the previous one. After the last, none is selected."""
        turns = ["", *(self.survey.powers if self.survey else ())]
        self.pick(turns[(turns.index(self.power) + by) % len(turns)] if self.power in turns else "")

    def start(self, plan: lab.TrialSettings) -> None:
        """Play the map as it stands. The run before becomes the one to compare with, unless a file is."""
        assert self.current
        if not (self.baseline and self.baseline.source):
            self.baseline = self.run
        self._add(Run(next(self._numbers), self.current.map, plan, file=self._file))

    def compare_with(self, run: Run) -> None:
        self.baseline = run
        self.changed.emit()

    def compare_with_map(self, other: SurveyedMap, source: str, plan: lab.TrialSettings) -> None:
        """Play another version by the same plan; and this one too, unless that has been done."""
        latest = self.run
        whole = latest and (latest.played == plan.games or latest in self.runner.pending)
        if not (latest and whole and latest.plan == plan):
            self.start(plan)
        self.baseline = Run(0, other.map, replace(plan, board=other.board), source)
        self._add(self.baseline)

    def shut(self) -> None:
        if self._surveying:
            self._surveying.cancel()
        for work in (self.runner, self.line_search, self.balance_search):
            work.shut()

    def _add(self, run: Run) -> None:
        self.runs = [
            *(old for old in self.runs[:-_RUNS_KEPT] if old is self.baseline),
            *self.runs[-_RUNS_KEPT:],
            run,
        ]
        self.runner.add(run)
        self.changed.emit()

    def _drop_empty_runs(self) -> None:
        """A run that was stopped before its first game leaves things as they were."""
        self.runs = [run for run in self.runs if run.results or run in self.runner.pending]
        others = [run for run in self.runs if run is not self.run]
        if self.baseline not in others:
            self.baseline = others[-1] if others else None
        self.changed.emit()

    def _take_survey(self, current: SurveyedMap, kept: Run | None) -> None:
        self.current = current
        if kept and not self.runs:
            self.runs = [replace(kept, number=next(self._numbers))]
        if current.board != self._searched:
            self.line_search.stop()
            self._searched = current.board
            self._without = tuple(
                kind for kind in self._without if current.survey and kind in current.survey.board.kinds
            )
            self.stalemates = store.recall((current.board, self._without), Stalemates)
            self.balance = self.balance or store.recall(current.board, Balance)
        if self.power not in current.board.powers:
            self.power = ""
        if self.province not in current.board.provinces:
            self.province = ""
        self.changed.emit()
