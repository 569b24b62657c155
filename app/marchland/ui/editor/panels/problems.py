"""The live list of a map's problems."""

from collections import Counter
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QPointF, QRectF, QSignalBlocker, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QListWidgetItem, QPushButton

from marchland.mapmodel.check import Fix, Problem, Severity, check
from marchland.mapmodel.edits import EditRefused
from marchland.mapmodel.model import Map, Point
from marchland.mapmodel.shapes import unit_size
from marchland.ui.app.documents import MapDocument
from marchland.ui.app.start_game import PLACE_POWERS
from marchland.ui.canvas import MapView, pen
from marchland.ui.editor.panels.panel import Panel
from marchland.ui.tasks import Task
from marchland.ui.widgets.actions import literal
from marchland.ui.widgets.controls import button, label, wrapping_list
from marchland.ui.widgets.icons import icon
from marchland.ui.widgets.layouts import add_parts
from marchland.wording import counted

_DELAY_MS = 80
_MOST_SHOWN = 200
_CLOSE_UP = 6
"""The units' widths shown around a fault, most of which are far smaller than a unit."""
_SIGNS = {Severity.ERROR: ("alert-circle", "#d0453a"), Severity.WARNING: ("alert", "#d9962b")}


def _problems_of(map: Map) -> tuple[Problem, ...]:
    return tuple(replace(p, fixes=(PLACE_POWERS,)) if p.code == "no-powers" else p for p in check(map))


class Problems(Panel):
    """Checks off the main thread, so that drawing never waits for it."""

    summary_changed = Signal(str)

    def __init__(self, document: MapDocument, view: MapView) -> None:
        super().__init__(document)
        self._view = view
        self.problems: tuple[Problem, ...] = ()
        self.checked: Map | None = None
        self._task: Task | None = None
        self._timer = QTimer(self, singleShot=True, interval=_DELAY_MS)
        self._timer.timeout.connect(self._check)
        self._note = label("Checking…", quiet=True)
        self._note.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.list = wrapping_list("Problems")
        self.list.setSpacing(1)
        self.list.setMinimumHeight(5 * self.fontMetrics().height())
        self.list.setIconSize(QSize(18, 18))
        self.list.hide()
        self.list.itemSelectionChanged.connect(self._zoom_to_problem)
        self.list.itemClicked.connect(self._zoom_to_problem)
        self._fixes: list[QPushButton] = []
        self.column.setContentsMargins(4, 4, 4, 4)
        self.column.setSpacing(3)
        add_parts(self.column, self.list, self._note)
        self.setFocusProxy(self.list)
        document.selection_changed.connect(self._deselect)

    @property
    def _picked(self) -> Problem | None:
        return self.problems[self.list.currentRow()] if self.list.selectedItems() else None

    def subject(self) -> object:
        return self.map

    def fill(self) -> None:
        self._timer.start()

    def _check(self) -> None:
        if not (self._task and self._task.running):
            self._task = Task(self, partial(_problems_of, self.map), partial(self._take_problems, self.map))

    def _take_problems(self, map: Map, problems: tuple[Problem, ...]) -> None:
        if map != self.map:
            self._timer.start()
            return
        picked, changed = self._picked, self.checked is None or problems != self.problems
        self.checked, self.problems = map, problems
        if changed:
            self._list(picked)
            self._mark()

    def _list(self, picked: Problem | None) -> None:
        signs = {key: icon(*sign) for key, sign in _SIGNS.items()}
        scrolled = self.list.verticalScrollBar().value()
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
        self.summary_changed.emit(
            ", ".join(counted(number, severity) for severity, number in numbers.items())
        )

    def _zoom_to_problem(self) -> None:
        if problem := self._picked:
            self.document.select(problem.provinces)
            if problem.at:
                self._view.zoom_to(QRectF(*problem.at, 1, 1), least=_CLOSE_UP)
            else:
                self._view.zoom_to_provinces(problem.provinces)
        self._mark()

    def _deselect(self) -> None:
        """Deselect the problem when the author selects other provinces."""
        if (problem := self._picked) and self.document.selection != set(problem.provinces):
            self.list.clearSelection()

    def _mark(self) -> None:
        """Ring the picked problem's spot, and offer its fixes."""
        problem = self._picked
        lines = (guess.line for guess in self.map.import_guesses if problem and guess.at == problem.at)
        ring = (
            partial(_ring, QPointF(*problem.at), unit_size(self.map) * 0.6, next(lines, ()))
            if problem and problem.at
            else None
        )
        self._view.set_overlay("problem", ring)
        while self._fixes:
            self._fixes[-1].hide()
            self._fixes.pop().deleteLater()
        for fix in problem.fixes if problem else ():
            sign = "check" if problem and problem.code == "import" else "auto-fix"
            offer = button(literal(fix.label), partial(self._fix, problem, fix), icon_name=sign)
            offer.setMinimumWidth(80)
            offer.setStatusTip(fix.label)
            self._fixes.append(offer)
            self.column.addWidget(offer)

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
