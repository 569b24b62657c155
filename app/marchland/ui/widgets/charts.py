"""What every pyqtgraph chart starts from. Import this only when a chart is wanted."""

import math

import pyqtgraph
from PySide6.QtCore import Qt


def static_plot() -> pyqtgraph.PlotWidget:
    """A plot to be read: it takes the window's colour, and has no menu, no zoom and no focus."""
    plot = pyqtgraph.PlotWidget(background=None, enableMenu=False)
    plot.setAntialiasing(True)
    plot.setMouseEnabled(False, False)
    plot.hideButtons()
    plot.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return plot


def round_step(least: float) -> int:
    """The first of 1, 2, 5, 10, 20 and so on that is at least so much."""
    power = 10 ** math.floor(math.log10(max(least, 1)))
    return int(next(step * power for step in (1, 2, 5, 10) if step * power >= least))
