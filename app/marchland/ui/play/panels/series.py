"""A panel with a line for each power."""

from html import escape
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLabel, QWidget

from marchland.board import Board
from marchland.game.rules import seat_name
from marchland.game.view import SeriesPanel
from marchland.ui.overrides import qt_override
from marchland.ui.play.panels.section import Section
from marchland.ui.widgets.colours import colour_of, coloured, legible, sized
from marchland.ui.widgets.layouts import column

if TYPE_CHECKING:
    from marchland.ui.play.panels.chart import Chart


class SeriesSection(Section[SeriesPanel]):
    """The chart is made when it is first seen, as pyqtgraph is slow to load."""

    picked = Signal(int)
    """A step was clicked."""

    def __init__(self, panel: SeriesPanel) -> None:
        super().__init__(panel, QWidget())
        self.chart: Chart | None = None
        self.legend = QLabel(textFormat=Qt.TextFormat.RichText, wordWrap=True, indent=6)
        self.legend.setFont(sized(self.font(), 0.92))
        self._column = column(self.legend, spacing=2)
        self.body.setLayout(self._column)
        self._marked: int | None = None

    def show_panel(self, panel: SeriesPanel, board: Board) -> None:
        super().show_panel(panel, board)
        self._board = board
        if self.isVisible():
            self._draw()

    def mark(self, step: int) -> None:
        self._marked = step
        if self.chart:
            self.chart.mark(step)

    @qt_override
    def showEvent(self, event: QShowEvent) -> None:
        self._draw()

    @qt_override
    def changeEvent(self, event: QEvent) -> None:
        if event.type() is QEvent.Type.PaletteChange and self.isVisible():
            self._draw()

    def _draw(self) -> None:
        if not self.chart:
            from marchland.ui.play.panels.chart import Chart

            self.chart = Chart()
            self.chart.picked.connect(self.picked)
            self._column.insertWidget(0, self.chart)
        colours = {power: legible(colour_of(self._board, power)) for power in self.panel.series}
        names = {power: escape(seat_name(self._board, power)) for power in colours}
        self.legend.setText("&nbsp; ".join(f"{coloured('●', colours[p])}&nbsp;{names[p]}" for p in colours))
        self.chart.draw(self.panel, colours)
        self.chart.mark(self._marked)
