"""The game in figures: the History tab, and the final standings."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from marchland.game.report import standings_table
from marchland.game.snapshot import Snapshot
from marchland.game.standings import scores_by_phase, scores_by_year
from marchland.game.view import TablePanel
from marchland.ui.overrides import qt_override
from marchland.ui.play.model import PlayModel
from marchland.ui.play.panels import Panels
from marchland.ui.play.panels.series import SeriesSection
from marchland.ui.play.panels.table import TableSection
from marchland.ui.widgets.controls import button, label
from marchland.ui.widgets.layouts import CardOverlay, column, row


class HistoryPage(Panels):
    """A chart tied to the timeline, a table by year, and the standings."""

    def __init__(self, model: PlayModel) -> None:
        super().__init__()
        self._model = model
        model.changed.connect(self._follow)

    @qt_override
    def showEvent(self, event: QShowEvent) -> None:
        self._follow()

    def _follow(self) -> None:
        if not self.isVisible():
            return
        shown = self._model.snapshot
        standings = standings_table(shown.standings, shown.board)
        if all(score == 1 for moment in shown.timeline for score in moment.scores.values()):
            self.show_panels([standings], shown.board)  # There is nothing to chart.
            return
        # Scores are centres wherever the rules keep any.
        measure = "Centres" if shown.position.centres else "Scores"
        years = scores_by_year(shown.timeline, shown.board)
        # Turned so that the powers run down: their names are too wide for the heads of columns.
        columns, *rows = zip(("Power", *years.columns[1:]), *years.rows, strict=True)
        panels = (
            replace(scores_by_phase(shown.timeline, shown.board), title=measure),
            TablePanel(f"{measure} by year", columns, tuple(rows)),
            standings,
        )
        self.show_panels(panels, shown.board)
        chart = self.sections[0]
        assert isinstance(chart, SeriesSection)
        chart.picked.connect(self._pick, Qt.ConnectionType.UniqueConnection)
        chart.mark(sum(moment.id < shown.moment for moment in shown.timeline))

    def _pick(self, step: int) -> None:
        moment = self._model.snapshot.timeline[step].id
        if moment != self._model.snapshot.moment:
            self._model.screen.look_at(moment)


class GameOver(CardOverlay):
    """The card that shows how the game ended."""

    def __init__(self, model: PlayModel, over: QWidget, resume: Callable[[], object]) -> None:
        super().__init__(over)
        self.heading, self.when = label(scale=1.5, bold=True), label(quiet=True)
        self.standings = TableSection(standings_table((), model.snapshot.board))
        self.resume = button("Play On", resume)
        self.look = button("Look at the Board", self.hide, kind="primary")
        foot = row(self.resume, None, self.look)
        self.card.setLayout(column(self.heading, self.when, self.standings, foot, margin=26, spacing=10))
        self.card.setMinimumWidth(540)
        model.changed.connect(self._follow)
        self._follow(model.snapshot)

    def _follow(self, shown: Snapshot) -> None:
        self.setVisible(ended := shown.public.over and shown.showing.past is None)
        if ended:
            self.heading.setText(shown.verdict)
            self.when.setText(shown.view.title)
            self.standings.show_panel(standings_table(shown.standings, shown.board), shown.board)
            self.resume.setVisible(shown.agreed)
