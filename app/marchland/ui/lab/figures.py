"""A titled chart or table, with buttons that export it."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QToolButton, QWidget

from marchland import lab
from marchland.ui.lab.exporting import Exporter
from marchland.ui.lab.legend import Legend
from marchland.ui.lab.plots import Plot
from marchland.ui.widgets.controls import label, tool_button
from marchland.ui.widgets.layouts import column, row
from marchland.ui.widgets.tables import Cell, Rows, TableView

if TYPE_CHECKING:
    from marchland.ui.lab.chart import Chart


def rows_of(table: lab.Table) -> Rows:
    def cell(text: str, value: object) -> Cell:
        value = value.value if isinstance(value, lab.Estimate) else value
        return Cell(text, value if isinstance(value, int | float) else None)

    rows = [list(map(cell, texts, values)) for texts, values in zip(table.texts(), table.rows, strict=True)]
    return Rows(table.columns, {str(number): cells for number, cells in enumerate(rows)})


class Figure(QWidget):
    """`table` gives its numbers in full, for the CSV file."""

    def __init__(self, title: str, exporter: Exporter, table: Callable[[], lab.Table]) -> None:
        super().__init__()
        self._exporter, self._make_table = exporter, table
        self.title, self.note = label(title, bold=True, wrap=False), label(quiet=True, scale=0.92)
        self.top = row(self.title, None, spacing=2)
        self.body = column(self.top, self.note, spacing=3)
        self.setLayout(self.body)
        self.setAccessibleName(title)
        self.note.hide()
        self._add_button("Save {} as CSV", "tray-arrow-down", lambda: exporter.save_table(table()))

    def explain(self, note: str) -> None:
        self.note.setText(note)
        self.note.setVisible(bool(note))

    def _add_button(self, name: str, icon_name: str, run: Callable[[], object]) -> QToolButton:
        made = tool_button(name.format(f"“{self.title.text()}”"), icon_name, run)
        made.setIconSize(QSize(16, 16))
        made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.top.addWidget(made)
        return made


class TableFigure(Figure):
    def __init__(
        self, title: str, exporter: Exporter, table: Callable[[], lab.Table], most_rows: int | None = 12
    ) -> None:
        super().__init__(title, exporter, table)
        self.table = TableView(title, most_rows)
        self.body.addWidget(self.table)


class ChartFigure(Figure):
    """The chart is made when it is first drawn, as pyqtgraph is slow to load."""

    picked = Signal(str)

    def __init__(
        self, title: str, exporter: Exporter, table: Callable[[], lab.Table], choice: QWidget | None = None
    ) -> None:
        """`choice` stands beside the title."""
        super().__init__(title, exporter, table)
        self.chart: Chart | None = None
        self._shown: tuple[Plot, str] | None = None
        self.legend, self.table = Legend(), TableView(f"{title}, as a table")
        self.table.hide()
        self._add_button("Save {} as a picture", "image-move", self._save_picture)
        self.numbers = self._add_button("Show {} as a table", "table", self._redraw)
        self.numbers.setCheckable(True)
        if choice:
            self.title.setBuddy(choice)
            self.top.insertSpacing(1, 8)
            self.top.insertWidget(2, choice)
        self.body.addWidget(self.legend)
        self.body.addWidget(self.table)

    def draw(self, plot: Plot, power: str = "") -> None:
        self._shown = plot, power
        self.explain(plot.note)
        self._redraw()

    def _redraw(self) -> None:
        assert self._shown
        if not self.chart:
            from marchland.ui.lab.chart import Chart

            self.chart = Chart()
            self.chart.setAccessibleName(f"{self.title.text()}, as a chart")
            self.chart.picked.connect(self.picked)
            self.body.insertWidget(3, self.chart)
        if as_table := self.numbers.isChecked():
            self.table.fill(rows_of(self._make_table()))
        else:
            self.chart.draw(*self._shown)
            self.legend.show_keys(self._shown[0].keys)
        self.chart.setVisible(not as_table)
        self.legend.setVisible(not as_table and bool(self.legend.keys))
        self.table.setVisible(as_table)

    def _save_picture(self) -> None:
        assert self._shown
        self._exporter.save_chart(*self._shown)
