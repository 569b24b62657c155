"""The pane beside the map: any warning, the pages of figures, and the controls."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QWidget

from marchland.atlas.check import Fix
from marchland.ui.lab.compare_page import ComparePage
from marchland.ui.lab.controls import Controls
from marchland.ui.lab.exporting import Exporter
from marchland.ui.lab.page import Blank, Notice, Offers, Page
from marchland.ui.lab.result_pages import ConflictPage, CoursePage, GamesPage, OutcomesPage
from marchland.ui.lab.study import Study
from marchland.ui.lab.survey_page import SurveyPage
from marchland.ui.layouts import column
from marchland.ui.shell.widgets import flat_tabs

_WIDTH, _NARROWEST = 590, 460
_PROMISE = (
    "Once it can be played, the lab shows each power's prospects here, and has bots play it to see who wins."
)


class Pane(QWidget):
    def __init__(
        self,
        study: Study,
        exporter: Exporter,
        actions: tuple[QAction, QAction, QAction],
        edit_in: Callable[[str], object],
    ) -> None:
        """`actions` run games, stop them, and compare with a file."""
        super().__init__()
        self._study, self._edit_in = study, edit_in
        self._run, stop, with_file = actions
        self.notice, self.tabs = Notice("Warning", wary=True), flat_tabs("Pages of the lab")
        self.survey, self.outcomes = SurveyPage(study, exporter), OutcomesPage(study, exporter)
        self.course, self.conflict = CoursePage(study, exporter), ConflictPage(study, exporter)
        self.games, self.compare = GamesPage(study, exporter), ComparePage(study, exporter, with_file)
        self.pages: list[Page] = [
            self.survey,
            self.outcomes,
            self.course,
            self.conflict,
            self.games,
            self.compare,
        ]
        for page in self.pages:
            self.tabs.addTab(page, page.title.replace("&", ""))
        self.controls = Controls(study, self._run, stop)
        self._blank = Blank("flask-empty-outline")
        self._foot, rule = QWidget(), QFrame()
        rule.setStyleSheet("background: palette(mid)")
        self._foot.setLayout(column(self.notice, margin=10))
        rule.setFixedHeight(1)
        self.setLayout(whole := column(self.tabs, self._blank, self._foot, rule, self.controls, spacing=0))
        whole.setContentsMargins(0, 4, 0, 0)
        whole.setStretch(0, 1)
        whole.setStretch(1, 1)
        self.setMinimumWidth(_NARROWEST)
        study.changed.connect(self._warn)
        self.tabs.currentChanged.connect(self._warn)
        self._warn()

    @property
    def page(self) -> Page:
        return self.pages[self.tabs.currentIndex()]

    def sizeHint(self) -> QSize:
        return QSize(_WIDTH, 600)

    def _warn(self) -> None:
        study, run, on_survey = self._study, self._study.run, self.page is self.survey
        advice = study.now and study.now.advice
        if advice and (on_survey or not study.playable):
            offers: Offers = {f"Open the {advice.panel} Panel": partial(self._edit_in, advice.panel)}
            if advice.fix:
                offers = {advice.fix.label: partial(self._mend, advice.fix), **offers}
            self.notice.say(advice.heading, advice.lines, offers)
        elif run and run.findings and study.is_outdated(run) and not on_survey:
            again = {} if study.runner.active else {"Run Again and Compare": self._run.trigger}
            self.notice.say("These games are for an older version of the map", (), again)
        else:
            self.notice.say("")
        self._foot.setHidden(self.notice.isHidden())
        self.tabs.setHidden(empty := bool(advice and not (study.survey or study.runs)))
        self._blank.setHidden(not empty)
        if empty:
            self._blank.say("Is the map fair?", _PROMISE)

    def _mend(self, fix: Fix) -> None:
        self._study.document.apply(fix.label, fix.apply)
