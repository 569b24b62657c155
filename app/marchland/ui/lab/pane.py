"""The pane beside the map: any warning, the pages of figures, and the controls."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QWidget

from marchland.mapmodel.check import Fix
from marchland.ui.lab.balance_page import BalancePage
from marchland.ui.lab.compare_page import ComparePage
from marchland.ui.lab.controls import Controls
from marchland.ui.lab.exporting import Exporter
from marchland.ui.lab.lines_page import LinesPage
from marchland.ui.lab.model import LabModel
from marchland.ui.lab.page import Buttons, Notice, Page, Placeholder
from marchland.ui.lab.result_pages import ConflictPage, GamesPage, OutcomesPage, TimelinePage
from marchland.ui.lab.survey_page import SurveyPage
from marchland.ui.overrides import qt_override
from marchland.ui.widgets.controls import flat_tabs
from marchland.ui.widgets.layouts import column, widget_of

_WIDTH, _NARROWEST = 590, 460
_PREVIEW = (
    "Once it can be played, the lab shows each power's prospects here, and has bots play it to see who wins."
)


class Pane(QWidget):
    def __init__(
        self,
        model: LabModel,
        exporter: Exporter,
        actions: tuple[QAction, QAction, QAction, QAction, QAction],
        edit_in: Callable[[str], object],
    ) -> None:
        """`actions` run games, stop them, compare with a file, find lines, and balance."""
        super().__init__()
        self._model, self._edit_in = model, edit_in
        self._run, stop, with_file, find_lines, balance = actions
        self.notice, self.tabs = Notice("Warning", warning=True), flat_tabs("Pages of the lab")
        self.survey, self.outcomes = SurveyPage(model, exporter), OutcomesPage(model, exporter)
        self.timeline, self.conflict = TimelinePage(model, exporter), ConflictPage(model, exporter)
        self.games, self.compare = GamesPage(model, exporter), ComparePage(model, exporter, with_file)
        self.lines = LinesPage(model, exporter, find_lines)
        self.balance = BalancePage(model, exporter, balance)
        self.pages: list[Page] = [
            self.survey,
            self.outcomes,
            self.timeline,
            self.conflict,
            self.games,
            self.compare,
            self.lines,
            self.balance,
        ]
        for page in self.pages:
            self.tabs.addTab(page, page.title.replace("&", ""))
        self.controls = Controls(model, self._run, stop)
        self._placeholder = Placeholder("flask-empty-outline")
        self._foot, rule = widget_of(column(self.notice, margin=10)), QFrame()
        rule.setStyleSheet("background: palette(mid)")
        rule.setFixedHeight(1)
        parts = (self.tabs, 1), (self._placeholder, 1), self._foot, rule, self.controls
        self.setLayout(column(*parts, margin=(0, 4, 0, 0), spacing=0))
        self.setMinimumWidth(_NARROWEST)
        model.changed.connect(self._warn)
        self.tabs.currentChanged.connect(self._warn)
        self._warn()

    @property
    def page(self) -> Page:
        return self.pages[self.tabs.currentIndex()]

    @qt_override
    def sizeHint(self) -> QSize:
        return QSize(_WIDTH, 600)

    def _warn(self) -> None:
        model, run, on_survey = self._model, self._model.run, self.page is self.survey
        advice = model.current and model.current.advice
        if advice and (on_survey or not model.playable):
            buttons: Buttons = {f"Open the {advice.panel} Panel": partial(self._edit_in, advice.panel)}
            if advice.fix:
                buttons = {advice.fix.label: partial(self._apply_fix, advice.fix), **buttons}
            self.notice.show_text(advice.heading, advice.lines, buttons)
        elif run and run.results and model.is_outdated(run) and self.page not in (self.survey, self.lines):
            again = {} if model.runner.active else {"Run Again and Compare": self._run.trigger}
            self.notice.show_text("These games are for an older version of the map", (), again)
        else:
            self.notice.show_text("")
        self._foot.setHidden(self.notice.isHidden())
        self.tabs.setHidden(empty := bool(advice and not (model.survey or model.runs)))
        self._placeholder.setHidden(not empty)
        if empty:
            self._placeholder.show_text("Is the map fair?", _PREVIEW)

    def _apply_fix(self, fix: Fix) -> None:
        self._model.document.apply(fix.label, fix.apply)
