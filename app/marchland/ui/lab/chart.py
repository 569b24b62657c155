"""The lab's charts, in pyqtgraph. Import this only when one is wanted."""

import math
from collections.abc import Callable, Sequence
from html import escape
from itertools import accumulate

import pyqtgraph
from PySide6.QtCore import QEvent, QObject, QPointF, Qt, Signal
from PySide6.QtGui import QColor, QFontMetrics, QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QToolTip, QWidget

from marchland.render.primitives import blend, brightness
from marchland.ui.lab.plots import (
    Columns,
    Entry,
    Intervals,
    Lines,
    Matrix,
    Plot,
    Stacks,
    number_text,
    with_interval,
)
from marchland.ui.overrides import qt_override
from marchland.ui.widgets.charts import round_step, static_plot
from marchland.ui.widgets.colours import faint, sized, tinted
from marchland.ui.widgets.controls import shortened
from marchland.ui.widgets.layouts import column
from marchland.wording import counted

_AXIS_HEIGHT = 26
_LINES_HEIGHT, _COLUMNS_HEIGHT = 250, 130
_LONGEST_NAME = 130
_NAMED_AT_EACH_END = 6
"""Of many lines, only the highest, the lowest and the picked one have room for a name."""

Found = tuple[str, str]
"""The power at a place in the chart, and what to say there."""


class Chart(QWidget):
    picked = Signal(str)
    """A power's row or line was clicked."""

    def __init__(self, ratio: float = 0) -> None:
        """`ratio` is the pixel ratio of the picture that it is for, if not for the screen."""
        super().__init__()
        self._ratio, self._drawn_width = ratio, 0
        self.plot = static_plot()
        self.plot.viewport().installEventFilter(self)
        self.setLayout(column(self.plot))
        self._font = sized(self.font(), 0.9)
        self._metrics = QFontMetrics(self._font)
        self._shown: tuple[Plot, str] | None = None
        self._find: Callable[[float, float], Found | None] = lambda x, y: None

    def draw(self, plot: Plot, power: str = "") -> None:
        """`power` is the one to pick out."""
        self._shown, self._drawn_width = (plot, power), self.width()
        self.plot.clear()
        for side in ("left", "bottom"):
            axis = self.plot.getAxis(side)
            axis.setPen(faint(0.4))
            axis.setTextPen(faint(0.7))
            axis.setTickPen(QColor(Qt.GlobalColor.transparent))
            axis.setTickFont(self._font)
            axis.setStyle(
                maxTickLevel=0, tickLength=0, tickAlpha=0, tickTextOffset=6, hideOverlappingLabels=False
            )
        match plot:
            case Intervals():
                self._intervals(plot, power)
            case Stacks():
                self._stacks(plot, power)
            case Lines():
                self._lines(plot, power)
            case Columns():
                self._columns(plot)
            case Matrix():
                self._matrix(plot, power)

    @qt_override
    def resizeEvent(self, event: QResizeEvent) -> None:
        """What is labelled depends on the room."""
        if self._shown and self.width() != self._drawn_width:
            self.draw(*self._shown)

    @qt_override
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() is QEvent.Type.Wheel:
            event.ignore()  # It scrolls the page.
            return True
        if not isinstance(event, QMouseEvent):
            return event.type() is QEvent.Type.ToolTip  # The scene has no tip, and would hide ours.
        place = self.plot.getViewBox().mapSceneToView(self.plot.mapToScene(event.position().toPoint()))
        power, text = self._find(place.x(), place.y()) or ("", "")
        if event.type() is QEvent.Type.MouseButtonPress and event.button() is Qt.MouseButton.LeftButton:
            self.picked.emit(power)
        elif event.type() is QEvent.Type.MouseMove:
            tip = f"<p style='white-space: pre'>{escape(text)}</p>" if text else ""
            QToolTip.showText(event.globalPosition().toPoint(), tip, self)
        return True

    def where(self, x: float, y: float) -> QPointF:
        """A point of the chart in the pixels of its viewport."""
        return QPointF(self.plot.mapFromScene(self.plot.getViewBox().mapViewToScene(QPointF(x, y))))

    # A row for each power, from the top down

    def _rows(
        self,
        entries: Sequence[Entry],
        power: str,
        height: float,
        across: tuple[float, float],
        numbered: bool = False,
    ) -> None:
        names = [self._name(entry) + f"  {n}" * numbered for n, entry in enumerate(entries, 1)]
        axis = self.plot.getAxis("left")
        axis.setTicks([list(enumerate(names))])
        axis.setTextPen(faint(1))
        axis.setPen(None)
        axis.setWidth(max(map(self._metrics.horizontalAdvance, names), default=0) + 12)
        self.plot.invertY(True)
        self.plot.setRange(xRange=across, yRange=(-0.5, len(entries) - 0.5), padding=0)
        self.setFixedHeight(round(len(entries) * height * self._metrics.height()) + _AXIS_HEIGHT)
        for row in (row for row, entry in enumerate(entries) if entry.power == power):
            light = tinted(self.palette().highlight().color(), 0.2)
            self._bars([across[0]], [across[1]], [row], 1, [light]).setZValue(-1)

    def _room(self) -> float:
        """The pixels across the plot itself."""
        return max(float(self.width() - self.plot.getAxis("left").fixedWidth), 60)

    def _intervals(self, plot: Intervals, power: str) -> None:
        entries, share, paired = plot.entries, plot.share, plot.paired
        top = max([0.02 if share else 1, *(value.high for entry in entries for value in entry.values)])
        texts = [
            " → ".join(number_text(v.value, share) for v in e.values) + (f"  {e.note}" if e.note else "")
            if paired
            else with_interval(e.values[0], share)
            for e in entries
        ]
        self._rows(entries, power, 1.9 if paired else 1.4, (0, 1))
        margin = max(map(self._metrics.horizontalAdvance, texts), default=0) * 1.12 + 20
        right = top / max(1 - margin / self._room(), 0.3)
        self.plot.clear()
        self._rows(entries, power, 1.9 if paired else 1.4, (-right / 40, right))
        self._scale("bottom", top, share, (-0.5, len(entries) - 0.5))
        if plot.even is not None:
            dashes = self._pen(faint(0.6), 1, Qt.PenStyle.DashLine)
            self.plot.addItem(pyqtgraph.InfiniteLine(plot.even, pen=dashes))
        dots = []
        for row, entry in enumerate(entries):
            for number, value in enumerate(entry.values):
                y = row + (number - 0.5) * 0.36 * paired
                colour = faint(0.45) if paired and not number else entry.colour
                whisker = self._pen(colour, 2)
                self.plot.addItem(pyqtgraph.PlotCurveItem([value.low, value.high], [y, y], pen=whisker))
                dots.append(((value.value, y), colour))
            self._text(
                texts[row], right, row, faint(1 if entry.note or not paired else 0.6), 1, bool(entry.note)
            )
        self._dots(dots, 9)

        def find(_: float, y: float) -> Found | None:
            if not (entry := _nth(entries, y)):
                return None
            said = " → ".join(with_interval(value, share) for value in entry.values)
            chance = f"\n{'Larger than' if entry.note else 'Within'} chance" if paired else ""
            return entry.power, f"{entry.name}: {said}{chance}"

        self._find = find

    def _stacks(self, plot: Stacks, power: str) -> None:
        self._rows(plot.entries, power, 1.4, (-0.025, 1.035))
        self._scale("bottom", 1, True)
        starts, rows = [0.0] * len(plot.entries), range(len(plot.entries))
        for part, key in enumerate(plot.keys):
            shares = [entry.values[part].value for entry in plot.entries]
            ends = [start + share for start, share in zip(starts, shares, strict=True)]
            self._bars(starts, ends, rows, 0.8, [QColor(key.colours[0])] * len(rows))
            for row, share in enumerate(shares):
                if (
                    share * self._room()
                    > self._metrics.horizontalAdvance(text := number_text(share, True)) + 6
                ):
                    self._text(text, starts[row] + share / 2, row, _text_colour_on(key.colours[0]))
            starts = ends

        def find(_: float, y: float) -> Found | None:
            if not (entry := _nth(plot.entries, y)):
                return None
            parts = (
                f"{key.text}: {with_interval(v, True)}"
                for key, v in zip(plot.keys, entry.values, strict=True)
            )
            return entry.power, "\n".join((entry.name, *parts))

        self._find = find

    def _matrix(self, plot: Matrix, power: str) -> None:
        entries, size = plot.entries, len(plot.entries)
        height, across, names = 1.75 if size < 12 else 1.3, (-0.5, size - 0.5), [e.name for e in entries]
        self._rows(entries, power, height, across)
        cell, most, axis = self._room() / size, plot.most, self.plot.getAxis("bottom")
        tries = (names, [shortened(name, names) for name in names])
        heads = next((t for t in tries if max(map(self._metrics.horizontalAdvance, t)) <= cell - 2), None)
        if not heads:
            heads = [str(number + 1) for number in range(size)]
            self.plot.clear()
            self._rows(entries, power, height, across, numbered=True)
            axis.setTickFont(sized(self._font, 0.8 if size > 16 else 1))
        axis.setTicks([list(enumerate(heads))[:: math.ceil(13 * size / self._room())]])
        axis.setPen(None)
        axis.setTextPen(faint(1))
        decimals = 2 if most < 1 else int(most < 10 or (most < 100 and cell > 34))
        cells = [(x, y, v.value) for y, e in enumerate(entries) for x, v in enumerate(e.values) if x != y]
        colours = [
            _colour_at(plot.ramp, value / most) if value else faint(0.06).name() for _, _, value in cells
        ]
        lefts, rights = ([x + side for x, _, _ in cells] for side in (-0.48, 0.48))
        self._bars(lefts, rights, [y for _, y, _ in cells], 0.92, [QColor(colour) for colour in colours])
        for (x, y, value), colour in zip(cells, colours, strict=True):
            text = f"{value:.{decimals}f}"
            if not plot.keys and float(text) and self._metrics.horizontalAdvance(text) < cell - 3:
                self._text(text, x, y, _text_colour_on(colour))

        def find(x: float, y: float) -> Found | None:
            attacker, defender = _nth(entries, y), _nth(entries, x)
            if not (attacker and defender) or attacker is defender:
                return attacker and (attacker.power, "")
            times = attacker.values[round(x)].value
            return attacker.power, f"{attacker.name} attacks {defender.name} {times:.2f} times in a game"

        self._find = find

    # Years along the bottom

    def _vertical_axes(self, top: float, share: bool, height: int, across: tuple[float, float]) -> None:
        self.plot.invertY(False)
        self.plot.getAxis("left").setWidth(
            self._metrics.horizontalAdvance("100%" if share else f"{top:,.0f}0") + 10
        )
        self.plot.setRange(xRange=across, yRange=(0, top * 1.08), padding=0)
        self._scale("left", top, share, across)
        self.setFixedHeight(height)

    def _lines(self, plot: Lines, power: str) -> None:
        entries, steps = plot.entries, range(len(plot.steps))
        reaches = (v.high if plot.banded or e.power == power else v.value for e in entries for v in e.values)
        top = max([0.02 if plot.share else 1, *reaches])
        last = max(len(steps) - 1, 1)
        self._vertical_axes(top, plot.share, _LINES_HEIGHT, (0, last))
        ranked = sorted(entries, key=lambda entry: entry.values[-1].value)
        ends = ranked[:_NAMED_AT_EACH_END] + ranked[-_NAMED_AT_EACH_END:]
        named = [entry for entry in ranked if entry in ends or entry.power == power]
        names = [self._name(entry) for entry in named]
        margin = min(max(map(self._metrics.horizontalAdvance, names), default=0) + 22, self._room() / 2)
        pixel = last / (self._room() - margin - 20)
        self.plot.getAxis("bottom").setPen(None)
        self.plot.getAxis("left").setPen(None)
        self.plot.setXRange(-20 * pixel, last + margin * pixel, padding=0)
        gap = self._metrics.height() * top * 1.08 / (_LINES_HEIGHT - _AXIS_HEIGHT)
        heights = _spaced_out([entry.values[-1].value for entry in named], gap, top * 1.08)
        for entry, name, y in zip(named, names, heights, strict=True):
            self._dots([((last + 9 * pixel, y), entry.colour)], 7)
            self._text(name, last + 11 * pixel, y, faint(1), 0, entry.power == power)
        widest = max(map(self._metrics.horizontalAdvance, plot.steps)) + 18
        every = math.ceil(widest * pixel)
        self.plot.getAxis("bottom").setTicks([list(enumerate(plot.steps))[::every]])
        anyone = power in [entry.power for entry in entries]
        for entry in sorted(entries, key=lambda entry: entry.power == power):
            value, low, high = zip(*entry.values, strict=True)
            strong = entry.power == power if anyone else entry in named
            colour, band = tinted(entry.colour, 1 if strong else 0.3), tinted(entry.colour, 0.16)
            if entry.power == power or (not anyone and plot.banded):
                edges = (pyqtgraph.PlotCurveItem(list(steps), list(edge)) for edge in (low, high))
                self.plot.addItem(pyqtgraph.FillBetweenItem(*edges, brush=band))
            pen = self._pen(colour, 3 if entry.power == power else 2)
            self.plot.addItem(pyqtgraph.PlotCurveItem(list(steps), list(value), pen=pen, antialias=True))

        def find(x: float, y: float) -> Found | None:
            step = min(max(round(x), 0), len(steps) - 1)
            at_names = x > last + 5 * pixel
            places = (
                zip(named, heights, strict=True) if at_names else ((e, e.values[step].value) for e in entries)
            )
            entry, height = min(places, key=lambda place: abs(place[1] - y))
            if abs(height - y) > top / 10:
                return None
            return (
                entry.power,
                f"{entry.name}, {plot.steps[step]}: {with_interval(entry.values[step], plot.share)}",
            )

        self._find = find

    def _columns(self, plot: Columns) -> None:
        longest, most = max(plot.counts), max(plot.counts.values())
        self._vertical_axes(most, False, _COLUMNS_HEIGHT, (0, longest + 0.8))
        every = round_step(longest * 34 / self._room())
        self.plot.getAxis("bottom").setTicks([[(n, str(n)) for n in range(every, longest + 1, every)]])
        heights, brush = list(plot.counts.values()), self.palette().highlight().color()
        columns = pyqtgraph.BarGraphItem(x=list(plot.counts), height=heights, width=0.8, brush=brush)
        columns.setOpts(pen=pyqtgraph.mkPen(None))
        self.plot.addItem(columns)

        def find(x: float, _: float) -> Found | None:
            games = plot.counts.get(round(x))
            return ("", f"{counted(games, 'game')} lasted {counted(round(x), plot.unit)}") if games else None

        self._find = find

    # Parts

    def _scale(self, side: str, top: float, share: bool, rules: tuple[float, float] | None = None) -> None:
        """`rules` is how far a faint line runs across the plot from each mark."""
        per = 100 if share else 1
        step = round_step(top * per / 6)
        marks = [(n / per, f"{n:,}{'%' if share else ''}") for n in range(0, int(top * per) + 1, step)]
        self.plot.getAxis(side).setTicks([marks])
        for at, _ in marks if rules else ():
            line = ([at, at], [*(rules or ())])[:: 1 if side == "bottom" else -1]
            rule = pyqtgraph.PlotCurveItem(*line, pen=faint(0.12), antialias=False)
            rule.setZValue(-2)
            self.plot.addItem(rule)

    def _pen(self, colour: QColor, width: float, style: Qt.PenStyle = Qt.PenStyle.SolidLine) -> object:
        """Qt measures these pens in the device's own pixels."""
        return pyqtgraph.mkPen(colour, width=width * (self._ratio or self.devicePixelRatioF()), style=style)

    def _name(self, entry: Entry) -> str:
        return self._metrics.elidedText(entry.name, Qt.TextElideMode.ElideMiddle, _LONGEST_NAME)

    def _dots(self, dots: Sequence[tuple[tuple[float, float], QColor]], size: int) -> None:
        spots = [{"pos": at, "brush": colour} for at, colour in dots]
        self.plot.addItem(
            pyqtgraph.ScatterPlotItem(spots, size=size, pen=None, antialias=True, useCache=False)
        )

    def _bars(
        self,
        x0: Sequence[float],
        x1: Sequence[float],
        y: Sequence[float],
        height: float,
        colours: list[QColor],
    ) -> pyqtgraph.BarGraphItem:
        bars = pyqtgraph.BarGraphItem(
            x0=x0, x1=x1, y=list(y), height=height, brushes=colours, pen=pyqtgraph.mkPen(None)
        )
        self.plot.addItem(bars)
        return bars

    def _text(
        self, text: str, x: float, y: float, colour: QColor, anchor: float = 0.5, bold: bool = False
    ) -> None:
        item = pyqtgraph.TextItem(text, colour, anchor=(anchor, 0.5))
        item.setFont(sized(self._font, bold=bold))
        item.setPos(x, y)
        self.plot.addItem(item, ignoreBounds=True)


def _nth(entries: Sequence[Entry], place: float) -> Entry | None:
    return entries[round(place)] if 0 <= round(place) < len(entries) else None


def _spaced_out(heights: Sequence[float], gap: float, top: float) -> list[float]:
    """Rising heights, moved until there is a gap between each two, and all are between 0 and the top."""
    raised = list(accumulate(heights, lambda below, height: max(height, below + gap), initial=-gap / 2))[1:]
    lowered = accumulate(raised[::-1], lambda above, height: min(height, above - gap), initial=top + gap / 2)
    return list(lowered)[:0:-1]


def _text_colour_on(colour: str) -> QColor:
    return QColor("#221d19" if brightness(colour) > 0.5 else "#ffffff")


def _colour_at(ramp: Sequence[str], share: float) -> str:
    step, rest = divmod(min(share, 0.9999) * (len(ramp) - 1), 1)
    return blend(ramp[int(step)], ramp[int(step) + 1], round(rest, 2))
