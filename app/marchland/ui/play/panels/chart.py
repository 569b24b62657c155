"""Lines over steps, in pyqtgraph. Import this only when a chart is wanted."""

import math
from collections.abc import Mapping

import pyqtgraph
from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent
from PySide6.QtWidgets import QWidget

from marchland.game.view import SeriesPanel
from marchland.ui.overrides import qt_override
from marchland.ui.widgets.charts import round_step, static_plot
from marchland.ui.widgets.colours import faint, sized
from marchland.ui.widgets.layouts import column

_HEIGHT = 170
_MOST_LABELS = 4
_SPREAD = 0.035
"""The share of the chart's height over which equal lines are fanned out, so that none hides another."""


class Chart(QWidget):
    picked = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.plot = static_plot()
        self.plot.showGrid(y=True, alpha=0.15)
        self.plot.viewport().installEventFilter(self)
        self.cursor_line = pyqtgraph.InfiniteLine()
        self._steps = 0
        self.setFixedHeight(_HEIGHT)
        self.setLayout(column(self.plot))

    def draw(self, panel: SeriesPanel, colours: Mapping[str, QColor]) -> None:
        self._steps = len(panel.steps)
        values = [value for series in panel.series.values() for value in series]
        low, high = min([0, *values]), max([1, *values])
        self.plot.clear()
        self._take_colours()
        self.plot.addItem(self.cursor_line)
        for rank, (power, series) in enumerate(panel.series.items()):
            shift = ((rank + 0.5) / len(panel.series) - 0.5) * _SPREAD * (high - low)
            line = self.plot.plot([value + shift for value in series], antialias=True, name=power)
            line.setPen(colours[power], width=2)
            if len(series) == 1:
                line.setSymbol("o")
                line.setSymbolSize(6)
                line.setSymbolBrush(colours[power])
                line.setSymbolPen(None)
        every = math.ceil(self._steps / _MOST_LABELS) or 1
        self.plot.getAxis("bottom").setTicks([list(enumerate(panel.steps))[::every]])
        spacing = round_step((high - low) / 5)
        self.plot.getAxis("left").setTickSpacing(levels=[(spacing, 0)])
        self.plot.setXRange(0, max(self._steps - 1, 1), padding=0.1)
        self.plot.setYRange(low, high, padding=0.08)

    def mark(self, step: int | None) -> None:
        self.cursor_line.setVisible(step is not None)
        self.cursor_line.setValue(step or 0)

    @qt_override
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QMouseEvent) and event.buttons() & Qt.MouseButton.LeftButton and self._steps:
            place = self.plot.getViewBox().mapSceneToView(self.plot.mapToScene(event.position().toPoint()))
            self.picked.emit(min(max(round(place.x()), 0), self._steps - 1))
            return True
        return False

    def _take_colours(self) -> None:
        self.cursor_line.setPen(faint(0.55), style=Qt.PenStyle.DashLine)
        for side in ("left", "bottom"):
            axis = self.plot.getAxis(side)
            axis.setPen(faint(0.45))
            axis.setTextPen(faint())
            axis.setTickFont(sized(self.font(), 0.85))
