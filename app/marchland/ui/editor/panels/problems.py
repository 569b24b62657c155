"""The live list of a map's problems."""

from collections import Counter
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QPointF, QRectF, QSignalBlocker, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QPushButton

from marchland.atlas.check import Fix, Problem, Severity, check
from marchland.atlas.edits import EditRefused
from marchland.atlas.model import Map, Point
from marchland.atlas.shapes import unit_size
from marchland.prose import counted
from marchland.ui.canvas import MapView, pen
from marchland.ui.editor.panels.panel import Panel
from marchland.ui.shell.actions import icon, literal
from marchland.ui.shell.documents import MapDocument
from marchland.ui.shell.doubts import Doubt
from marchland.ui.shell.peopling import PLACE_POWERS
from marchland.ui.shell.widgets import button, label
from marchland.ui.tasks import Task

_DELAY_MS = 80
_MOST_SHOWN = 200
_CLOSE_UP = 6
"""The units' widths shown around a fault, most of which are far smaller than a unit."""
_SIGNS = {Severity.ERROR: ("alert-circle", "#d0453a"), Severity.WARNING: ("alert", "#d9962b")}


def _problems_of(map: Map) -> tuple[Problem, ...]:
    return tuple(replace(p, fixes=(PLACE_POWERS,)) if p.code == "no-powers" else p for p in check(map))


class Problems(Panel):
    """Checks off the main thread, so that drawing never waits for it."""

    tallied = Signal(str)

    def __init__(self, document: MapDocument, view: MapView) -> None:
        super().__init__(document)
        self._view = view
        self.problems: tuple[Problem, ...] = ()
        self.checked: Map | None = None
        self._doubts: dict[Problem, Doubt] = {}
        self._task: Task | None = None
        self._timer = QTimer(self, singleShot=True, interval=_DELAY_MS)
        self._timer.timeout.connect(self._check)
        self._note = label("Checking…", quiet=True)
        self._note.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.list = QListWidget()
        self.list.setWordWrap(True)
        self.list.setSpacing(1)
        self.list.setAccessibleName("Problems")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.list.setTextElideMode(Qt.TextElideMode.ElideNone)
        self.list.setMinimumHeight(5 * self.fontMetrics().height())
        self.list.setIconSize(QSize(18, 18))
        self.list.hide()
        self.list.itemSelectionChanged.connect(self._visit)
        self.list.itemClicked.connect(self._visit)
        self._fixes: list[QPushButton] = []
        self.column.setContentsMargins(4, 4, 4, 4)
        self.column.setSpacing(3)
        self.column.addWidget(self.list)
        self.column.addWidget(self._note)
        self.setFocusProxy(self.list)
        document.selection_changed.connect(self._let_go)

    @property
    def _picked(self) -> Problem | None:
        return self.problems[self.list.currentRow()] if self.list.selectedItems() else None

    def subject(self) -> object:
        return self.map

    def fill(self) -> None:
        self._timer.start()

    def _check(self) -> None:
        if not (self._task and self._task.running):
            self._task = Task(self, partial(_problems_of, self.map), partial(self._arrive, self.map))

    def _arrive(self, map: Map, problems: tuple[Problem, ...]) -> None:
        if map != self.map:
            self._timer.start()
            return
        doubts = ((doubt.problem(map), doubt) for doubt in self.document.doubts)
        self._doubts = {problem: doubt for problem, doubt in doubts if problem}
        problems = tuple(sorted((*self._doubts, *problems), key=lambda problem: problem.severity))
        picked, changed = self._picked, self.checked is None or problems != self.problems
        self.checked, self.problems = map, problems
        if changed:
            self._list(picked)
            self._mark()

    def _list(self, picked: Problem | None) -> None:
        signs, scrolled = (
            {key: icon(*sign) for key, sign in _SIGNS.items()},
            self.list.verticalScrollBar().value(),
        )
        with QSignalBlocker(self.list):
            self.list.clear()
            for problem in self.problems[:_MOST_SHOWN]:
                item = QListWidgetItem(signs[problem.severity], problem.message, self.list)
                if problem == picked:
                    self.list.setCurrentItem(item)
        self.list.verticalScrollBar().setValue(scrolled)
        more = len(self.problems) - _MOST_SHOWN
        self.list.setVisible(bool(self.problems))
        self._note.setVisible(more > 0 or not self.problems)
        self._note.setText(f"and {more:,} more" if more > 0 else "None: the map is ready to play.")
        numbers = Counter(problem.severity for problem in self.problems)
        self.tallied.emit(", ".join(counted(number, severity) for severity, number in numbers.items()))

    def _visit(self) -> None:
        if problem := self._picked:
            self.document.select(problem.provinces)
            if problem.at:
                self._view.zoom_to(QRectF(*problem.at, 1, 1), least=_CLOSE_UP)
            else:
                self._view.zoom_to_provinces(problem.provinces)
        self._mark()

    def _let_go(self) -> None:
        """Once the author has selected something else, the problem is no longer what is being looked at."""
        if (problem := self._picked) and self.document.selection != set(problem.provinces):
            self.list.clearSelection()

    def _mark(self) -> None:
        """Ring the picked problem's spot, and offer its fixes."""
        problem = self._picked
        doubt = self._doubts.get(problem) if problem else None
        ring = (
            partial(_ring, QPointF(*problem.at), unit_size(self.map) * 0.6, doubt.note.line if doubt else ())
            if problem and problem.at
            else None
        )
        self._view.set_overlay("problem", ring)
        while self._fixes:
            self._fixes[-1].hide()
            self._fixes.pop().deleteLater()
        for fix in problem.fixes if problem else ():
            offer = button(literal(fix.label), partial(self._fix, problem, fix), icon_name="auto-fix")
            offer.setMinimumWidth(80)
            offer.setStatusTip(fix.label)
            self._fixes.append(offer)
            self.column.addWidget(offer)
        if doubt:
            self._fixes.append(button("It Is Right", partial(self._dismiss, doubt), icon_name="check"))
            self.column.addWidget(self._fixes[-1])

    def _dismiss(self, doubt: Doubt) -> None:
        self.document.doubts = tuple(other for other in self.document.doubts if other != doubt)
        self._check()
        self.finished.emit()

    def _fix(self, problem: Problem | None, fix: Fix) -> None:
        def apply(map: Map) -> Map:
            # A fix is made for one map, and the list may be a moment behind.
            for current in self.problems if map is self.checked else _problems_of(map):
                if current == problem:
                    return current.fixes[current.fixes.index(fix)].apply(map)
            raise EditRefused("That problem has gone.")

        self.edit(fix.label, apply)
        self.finished.emit()


def _ring(centre: QPointF, radius: float, line: tuple[Point, ...], painter: QPainter, area: QRectF) -> None:
    for colour, width in (("white", 6), (_SIGNS[Severity.ERROR][1], 3)):
        painter.setPen(pen(colour, width))
        painter.drawEllipse(centre, radius, radius)
        painter.drawPolyline([QPointF(*point) for point in line])
