"""What the lab knows of the map, and what is picked out. Lab mode's widgets read it all from here."""

from dataclasses import dataclass, replace
from functools import partial
from itertools import count

from PySide6.QtCore import QObject, Signal

from marchland import lab
from marchland.atlas.derive import derive
from marchland.atlas.model import Map
from marchland.board import Board
from marchland.errors import MarchlandError
from marchland.ui.lab.lenses import Version
from marchland.ui.lab.runs import Run, Runner
from marchland.ui.shell.documents import MapDocument
from marchland.ui.shell.playing import Advice, start_or_advise
from marchland.ui.tasks import Task

_RUNS_KEPT = 12


@dataclass(frozen=True)
class Surveyed:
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


def surveyed(map: Map) -> Surveyed:
    board, started = derive(map), start_or_advise(map)
    advice = started if isinstance(started, Advice) else None
    if advice and not advice.session:
        return Surveyed(map, board, None, advice)
    try:
        return Surveyed(map, board, lab.survey(board), advice)
    except MarchlandError as error:
        return Surveyed(map, board, None, Advice("This map cannot be surveyed", (str(error),), "Problems"))


class Study(QObject):
    changed = Signal()
    """The survey, the runs or their findings are new."""
    picked = Signal()
    """`power` or `province` has changed."""
    failed = Signal(str)

    def __init__(self, document: MapDocument, parent: QObject) -> None:
        super().__init__(parent)
        self.document = document
        self.now: Surveyed | None = None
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

    @property
    def survey(self) -> lab.Survey | None:
        return self.now.survey if self.now else None

    @property
    def playable(self) -> bool:
        return bool(self.now and self.now.playable)

    @property
    def run(self) -> Run | None:
        """The latest on the map being edited, as it is or as it was."""
        return next((run for run in reversed(self.runs) if not run.source), None)

    @property
    def findings(self) -> lab.Findings | None:
        return self.run.findings if self.run else None

    @property
    def version(self) -> Version | None:
        """The map as it stands, with its survey."""
        return Version(self.now.map, self.now.board, self.now.survey) if self.now else None

    @property
    def played_version(self) -> Version | None:
        """The map that the latest run was played on, with its findings."""
        return self._version_of(self.run)

    @property
    def other_version(self) -> Version | None:
        return self._version_of(self.baseline)

    def _version_of(self, run: Run | None) -> Version | None:
        if not (run and run.findings):
            return None
        map = self.now.map if self.now and not (run.source or self.is_outdated(run)) else run.map
        return Version(map, run.plan.board, run.survey, run.findings)

    def is_outdated(self, run: Run) -> bool:
        """A change to the picture alone leaves the figures true."""
        return self.now is not None and run.plan.board != self.now.board

    @property
    def comparison(self) -> lab.Comparison | None:
        before, after, known = self.baseline and self.baseline.findings, self.findings, self._compared
        if not (before and after):
            return None
        if not (known and known.before is before and known.after is after):
            self._compared = lab.compare(before, after)
        return self._compared

    def refresh(self) -> None:
        """Survey the map, unless that is done."""
        if self.now and self.now.map is self.document.map:
            return
        if self._surveying:
            self._surveying.cancel()
        self.now = None
        self._surveying = Task(self, partial(surveyed, self.document.map), self._take_survey)
        self.changed.emit()

    def pick(self, power: str = "", province: str = "") -> None:
        if (power, province) != (self.power, self.province):
            self.power, self.province = power, province
            self.picked.emit()

    def toggle(self, power: str) -> None:
        self.pick("" if power == self.power else power)

    def step(self, by: int) -> None:
        """Pick the next power or the one before; after the last comes none."""
        turns = ["", *(self.survey.powers if self.survey else ())]
        self.pick(turns[(turns.index(self.power) + by) % len(turns)] if self.power in turns else "")

    def start(self, plan: lab.Plan) -> None:
        """Play the map as it stands. The run before becomes the one to compare with, unless a file is."""
        assert self.now
        if not (self.baseline and self.baseline.source):
            self.baseline = self.run
        self._add(Run(next(self._numbers), self.now.map, plan))

    def compare_with(self, run: Run) -> None:
        self.baseline = run
        self.changed.emit()

    def compare_with_map(self, other: Surveyed, source: str, plan: lab.Plan) -> None:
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
        self.runner.shut()

    def _add(self, run: Run) -> None:
        self.runs = [
            *(old for old in self.runs[:-_RUNS_KEPT] if old is self.baseline),
            *self.runs[-_RUNS_KEPT:],
            run,
        ]
        self.runner.add(run)
        self.changed.emit()

    def _drop_empty_runs(self) -> None:
        """One that was stopped before its first game leaves things as they were."""
        self.runs = [run for run in self.runs if run.findings or run in self.runner.pending]
        others = [run for run in self.runs if run is not self.run]
        if self.baseline not in others:
            self.baseline = others[-1] if others else None
        self.changed.emit()

    def _take_survey(self, now: Surveyed) -> None:
        self.now = now
        if self.power not in now.board.powers:
            self.power = ""
        if self.province not in now.board.provinces:
            self.province = ""
        self.changed.emit()
