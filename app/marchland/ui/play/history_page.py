"""The game so far in figures: a chart tied to the timeline, a table by year, and the standings."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent

from marchland.game.report import standings_table
from marchland.game.standings import scores_by_phase, scores_by_year
from marchland.game.view import TablePanel
from marchland.ui.overrides import qt_override
from marchland.ui.play.model import PlayModel
from marchland.ui.play.panels import Panels
from marchland.ui.play.panels.series import SeriesSection


class HistoryPage(Panels):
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
