"""The game so far in figures: a chart tied to the timeline, a table by year, and the standings."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent

from marchland.game import standings_table
from marchland.game.view import TablePanel
from marchland.ui.table.panels import Panels
from marchland.ui.table.panels.series import SeriesSection
from marchland.ui.table.sitting import Sitting


class HistoryPage(Panels):
    def __init__(self, sitting: Sitting) -> None:
        super().__init__()
        self._sitting = sitting
        sitting.changed.connect(self._follow)

    def showEvent(self, event: QShowEvent) -> None:
        self._follow()

    def _follow(self) -> None:
        if not self.isVisible():
            return
        session = self._sitting.session
        standings = standings_table(session.standings(), session.board)
        if all(score == 1 for moment in session.timeline() for score in moment.scores.values()):
            self.show_panels([standings], session.board)  # There is nothing to chart.
            return
        # Scores are centres wherever the rules keep any.
        measure = "Centres" if session.position(self._sitting.viewer).centres else "Scores"
        years = session.scores_by_year()
        # Turned so that the powers run down: their names are too wide for the heads of columns.
        columns, *rows = zip(("Power", *years.columns[1:]), *years.rows, strict=True)
        panels = (
            replace(session.scores_by_phase(), title=measure),
            TablePanel(f"{measure} by year", columns, tuple(rows)),
            standings,
        )
        self.show_panels(panels, session.board)
        chart = self.sections[0]
        assert isinstance(chart, SeriesSection)
        chart.picked.connect(self._pick, Qt.ConnectionType.UniqueConnection)
        chart.mark(sum(moment.id < self._sitting.moment for moment in session.timeline()))

    def _pick(self, step: int) -> None:
        moment = self._sitting.session.timeline()[step].id
        if moment != self._sitting.moment:
            self._sitting.look_at(moment)
