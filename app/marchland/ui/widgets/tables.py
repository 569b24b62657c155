"""The read-only table that Play and the lab use. It can be sorted and copied."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from html import escape
from itertools import groupby
from math import inf
from operator import itemgetter
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, QSize, Qt, Signal
from PySide6.QtGui import QIcon, QKeyEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QApplication, QSizePolicy, QTableView

from marchland.game.report import delimited
from marchland.ui.overrides import qt_override
from marchland.ui.widgets.actions import ENTER
from marchland.ui.widgets.colours import sized

Index = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole
_ROOT = QModelIndex()
_NARROWEST_TEXT = 90
_PADDING = 2
_ROWS_WANTED = 16
"""The height that a table asks for when it may fill the room."""


class Cell(NamedTuple):
    text: str
    value: float | None = None
    """What it is sorted by, if it is a number."""


@dataclass(frozen=True)
class Rows:
    columns: Sequence[str] = ()
    cells: Mapping[str, Sequence[Cell]] = field(default_factory=dict)
    """By each row's key, such as a power or a province."""
    icons: Mapping[tuple[str, int], QIcon] = field(default_factory=dict, compare=False)
    """By a row's key and a column."""
    hints: Mapping[str, str] = field(default_factory=dict)
    """Tooltips for the headings, by their titles."""
    short_columns: Sequence[str] = ()
    """The headings to use when the table is too wide."""


class _Model(QAbstractTableModel):
    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.rows = Rows()
        self.keys: list[str] = []
        self.titles: Sequence[str] = ()
        self.numeric: list[bool] = []
        """For each column, whether it holds numbers."""

    def fill(self, rows: Rows, column: int, descending: bool) -> None:
        def rank(key: str) -> tuple[float, str]:
            text, value = rows.cells[key][column]
            return (-inf if value is None else value, text.casefold())

        self.beginResetModel()
        sorts = 0 <= column < len(rows.columns)
        self.rows, self.keys = (
            rows,
            sorted(rows.cells, key=rank, reverse=descending) if sorts else [*rows.cells],
        )
        self.titles = rows.columns
        self.numeric = [
            any(cells[n].value is not None for cells in rows.cells.values()) for n in range(len(rows.columns))
        ]
        self.endResetModel()

    @qt_override
    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.keys)

    @qt_override
    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows.columns)

    @qt_override
    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        key, column = self.keys[index.row()], index.column()
        match role:
            case _Role.DisplayRole:
                return self.rows.cells[key][column].text
            case _Role.DecorationRole:
                return self.rows.icons.get((key, column))
            case _Role.ToolTipRole if not self.numeric[column] and (
                text := self.rows.cells[key][column].text
            ):
                return f"<qt>{escape(text)}</qt>"
            case _Role.TextAlignmentRole:
                return self._side(column) | Qt.AlignmentFlag.AlignVCenter
        return None

    @qt_override
    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if orientation is Qt.Orientation.Horizontal and section < len(self.rows.columns):
            if role == _Role.DisplayRole:
                return self.titles[section]
            if role == _Role.ToolTipRole and (hint := self.rows.hints.get(self.rows.columns[section])):
                return f"<qt>{escape(hint)}</qt>"
            if role == _Role.TextAlignmentRole:
                return self._side(section) | Qt.AlignmentFlag.AlignVCenter
        return None

    def _side(self, column: int) -> Qt.AlignmentFlag:
        return Qt.AlignmentFlag.AlignRight if column and self.numeric[column] else Qt.AlignmentFlag.AlignLeft


class TableView(QTableView):
    """Rows are selected one at a time, and Copy takes the whole table.

    With `select_cells`, any cells can be selected, and Copy takes those.
    """

    picked = Signal(str)
    """The user has selected the row with this key."""
    opened = Signal(str)
    """By a double click, or Enter."""

    def __init__(self, name: str, most_rows: int | None = 12, select_cells: bool = False) -> None:
        """It is as tall as its rows, up to `most_rows`; with None it fills the room that it is given."""
        super().__init__()
        self._most_rows, self._select_cells, self._model = most_rows, select_cells, _Model(self)
        self._quiet, self._full_width = False, 0
        self.setModel(self._model)
        self.setAccessibleName(name)
        if not select_cells:
            self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
            self.setSelectionMode(self.SelectionMode.SingleSelection)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setAlternatingRowColors(True)
        self.setFrameShape(self.Shape.NoFrame)
        self.setHorizontalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.horizontalScrollBar().rangeChanged.connect(self.updateGeometry)
        tall = QSizePolicy.Policy.Fixed if most_rows else QSizePolicy.Policy.Expanding
        self.setSizePolicy(QSizePolicy.Policy.Expanding, tall)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(0)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        header = self.horizontalHeader()
        header.setFont(sized(self.font(), 0.92))
        header.setHighlightSections(False)
        header.setMinimumSectionSize(24)
        header.setResizeContentsPrecision(40)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorClearable(True)
        header.sortIndicatorChanged.connect(self._sort)
        self.selectionModel().selectionChanged.connect(self._emit_picked)
        self.doubleClicked.connect(self._emit_opened)

    @property
    def rows(self) -> Rows:
        return self._model.rows

    @property
    def keys(self) -> Sequence[str]:
        """In the order shown."""
        return self._model.keys

    @property
    def key(self) -> str:
        """That of the selected row, or ""."""
        return next((self.keys[index.row()] for index in self.selectionModel().selectedRows()), "")

    def fill(self, rows: Rows) -> None:
        """The sort order, the selected row and the scroll position are kept."""
        if rows != self.rows:
            self._arrange(rows)
        else:  # The icons may still differ.
            self._model.rows = rows
            self.viewport().update()

    def show_key(self, key: str, reveal: bool = True) -> None:
        """Select a row, or none, without a signal."""
        if key == self.key:
            return
        self._quiet = True
        self.setAutoScroll(reveal)
        if key in self.rows.cells:
            self.setCurrentIndex(self._model.index(self.keys.index(key), 0))
        else:
            self.clearSelection()
        self.setAutoScroll(True)
        self._quiet = False

    def _sort(self) -> None:
        self.horizontalHeader().setSortIndicatorShown(True)
        self._arrange(self.rows)

    def _arrange(self, rows: Rows) -> None:
        header, key, scrolled = self.horizontalHeader(), self.key, self.verticalScrollBar().value()
        descending = header.sortIndicatorOrder() is Qt.SortOrder.DescendingOrder
        self._model.fill(rows, header.sortIndicatorSection(), descending)
        self.show_key(key, reveal=False)
        self._fit_columns()
        self.verticalScrollBar().setValue(scrolled)

    def _emit_picked(self) -> None:
        if not self._quiet:
            self.picked.emit(self.key)

    def _emit_opened(self) -> None:
        self.opened.emit(self.key)

    def _fit_columns(self) -> None:
        """Spare width is shared equally. Without enough, headings shorten, then text, and then it scrolls."""
        room, header = self.viewport().width(), self.horizontalHeader()
        widths = self._widths_under(self.rows.columns)
        self._full_width = sum(widths)
        if sum(widths) > room and self.rows.short_columns:
            widths = self._widths_under(self.rows.short_columns)
        least = [w if self._model.numeric[n] else header.sectionSizeHint(n) for n, w in enumerate(widths)]
        for limit in range(max(widths, default=0), _NARROWEST_TEXT, -4):
            if sum(widths) <= room:
                break
            widths = [max(min(width, limit), low) for width, low in zip(widths, least, strict=True)]
        spare = max(room - sum(widths), 0)
        for number, width in enumerate(widths):
            self.setColumnWidth(number, width + (spare + number) // len(widths))
        self.updateGeometry()

    def _widths_under(self, titles: Sequence[str]) -> list[int]:
        """Put these titles over the columns, and return the widths that the columns then need."""
        if titles != self._model.titles:
            self._model.titles = titles
            self._model.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, len(titles) - 1)
        header = self.horizontalHeader()
        return [
            max(self.sizeHintForColumn(n) + _PADDING, header.sectionSizeHint(n)) for n in range(len(titles))
        ]

    @qt_override
    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_columns()

    @qt_override
    def sizeHint(self) -> QSize:
        rows, bar = min(len(self.keys), self._most_rows or _ROWS_WANTED), self.horizontalScrollBar()
        height = (
            self.horizontalHeader().sizeHint().height() + rows * self.verticalHeader().defaultSectionSize()
        )
        return QSize(self._full_width, height + (bar.sizeHint().height() if bar.maximum() else 0))

    @qt_override
    def minimumSizeHint(self) -> QSize:
        return QSize(80, self.sizeHint().height() if self._most_rows else 80)

    @qt_override
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            QApplication.clipboard().setText(delimited(self._texts_to_copy(), "\t"))
        elif event.key() in ENTER and self.key and not self._select_cells:
            self._emit_opened()
        else:
            super().keyPressEvent(event)

    def _texts_to_copy(self) -> list[list[str]]:
        if self._select_cells:
            cells = sorted((index.row(), index.column(), index.data()) for index in self.selectedIndexes())
            return [[text for _, _, text in row] for _, row in groupby(cells, itemgetter(0))]
        titles = [" ".join(title.split()) for title in self.rows.columns]
        return [titles, *([cell.text for cell in self.rows.cells[key]] for key in self.keys)]
