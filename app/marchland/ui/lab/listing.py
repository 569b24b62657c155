"""A table of figures that can be sorted and copied, and whose rows can be picked."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from html import escape
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, QSize, Qt, Signal
from PySide6.QtGui import QIcon, QKeyEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QApplication, QSizePolicy, QTableView

from marchland import lab
from marchland.game.report import delimited
from marchland.ui.tables import height_for, set_plainly, spread

_Index = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole
_ROOT = QModelIndex()
_NARROWEST_TEXT = 90


class Cell(NamedTuple):
    text: str
    value: float | None = None
    """What it is sorted by, if it is a figure."""


@dataclass(frozen=True)
class Rows:
    columns: Sequence[str] = ()
    cells: Mapping[str, Sequence[Cell]] = field(default_factory=dict)
    """By the power, the province or the game that each row is about."""
    icons: Mapping[tuple[str, int], QIcon] = field(default_factory=dict, compare=False)
    """By a row's key and a column."""
    hints: Mapping[str, str] = field(default_factory=dict)
    """What some of the columns mean, by their titles."""


def rows_of(table: lab.Table) -> Rows:
    def cell(text: str, value: object) -> Cell:
        value = value.value if isinstance(value, lab.Estimate) else value
        return Cell(text, value if isinstance(value, int | float) else None)

    rows = [list(map(cell, texts, values)) for texts, values in zip(table.texts(), table.rows, strict=True)]
    return Rows(table.columns, {str(number): cells for number, cells in enumerate(rows)})


class _Model(QAbstractTableModel):
    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.rows = Rows()
        self.keys: list[str] = []
        self.figures: list[bool] = []
        """For each column, whether it holds figures."""

    def fill(self, rows: Rows, column: int, falling: bool) -> None:
        def rank(key: str) -> tuple[float, str]:
            text, value = rows.cells[key][column]
            return (-1 if value is None else value, text.casefold())

        self.beginResetModel()
        sorts = 0 <= column < len(rows.columns)
        self.rows, self.keys = rows, sorted(rows.cells, key=rank, reverse=falling) if sorts else [*rows.cells]
        self.figures = [
            any(cells[n].value is not None for cells in rows.cells.values()) for n in range(len(rows.columns))
        ]
        self.endResetModel()

    def rowCount(self, parent: _Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.keys)

    def columnCount(self, parent: _Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows.columns)

    def data(self, index: _Index, role: int = _Role.DisplayRole) -> Any:
        key, column = self.keys[index.row()], index.column()
        match role:
            case _Role.DisplayRole:
                return self.rows.cells[key][column].text
            case _Role.DecorationRole:
                return self.rows.icons.get((key, column))
            case _Role.ToolTipRole if not self.figures[column] and (
                text := self.rows.cells[key][column].text
            ):
                return f"<qt>{escape(text)}</qt>"
            case _Role.TextAlignmentRole:
                return self._side(column) | Qt.AlignmentFlag.AlignVCenter
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if orientation is Qt.Orientation.Horizontal and section < len(self.rows.columns):
            if role == _Role.DisplayRole:
                return self.rows.columns[section]
            if role == _Role.ToolTipRole:
                return self.rows.hints.get(self.rows.columns[section])
            if role == _Role.TextAlignmentRole:
                return self._side(section) | Qt.AlignmentFlag.AlignVCenter
        return None

    def _side(self, column: int) -> Qt.AlignmentFlag:
        return Qt.AlignmentFlag.AlignRight if column and self.figures[column] else Qt.AlignmentFlag.AlignLeft


class Listing(QTableView):
    picked = Signal(str)
    """The user has come to the row with this key."""
    opened = Signal(str)
    """By a double click, or Enter."""

    def __init__(self, name: str, most_rows: int | None = 12) -> None:
        """It is as tall as its rows, up to `most_rows`; with None it fills the room that it is given."""
        super().__init__()
        self._most_rows, self._model = most_rows, _Model(self)
        self._quiet = False
        self.setModel(self._model)
        self.setAccessibleName(name)
        self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
        self.setSelectionMode(self.SelectionMode.SingleSelection)
        set_plainly(self)
        tall = QSizePolicy.Policy.Fixed if most_rows else QSizePolicy.Policy.Expanding
        self.setSizePolicy(QSizePolicy.Policy.Expanding, tall)
        header = self.horizontalHeader()
        header.setResizeContentsPrecision(40)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.sortIndicatorChanged.connect(self._sort)
        self.selectionModel().selectionChanged.connect(self._tell_picked)
        self.doubleClicked.connect(lambda: self.opened.emit(self.key))

    @property
    def rows(self) -> Rows:
        return self._model.rows

    @property
    def keys(self) -> Sequence[str]:
        """In the order shown."""
        return self._model.keys

    @property
    def key(self) -> str:
        """That of the picked row, or ""."""
        return next((self.keys[index.row()] for index in self.selectionModel().selectedRows()), "")

    def fill(self, rows: Rows) -> None:
        """The order, the picked row and the scrolling stay."""
        if rows != self.rows:
            self._arrange(rows)

    def show_key(self, key: str, reveal: bool = True) -> None:
        """Pick a row, or none, without a signal."""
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
        falling = header.sortIndicatorOrder() is Qt.SortOrder.DescendingOrder
        self._model.fill(rows, header.sortIndicatorSection(), falling)
        self.show_key(key, reveal=False)
        self._spread()
        self.verticalScrollBar().setValue(scrolled)
        self.updateGeometry()

    def _tell_picked(self) -> None:
        if not self._quiet:
            self.picked.emit(self.key)

    def _spread(self) -> None:
        """Spare width is shared equally; where it is short, columns of words give way first."""
        header, figures = self.horizontalHeader(), self._model.figures
        least = [header.sectionSizeHint(n) for n in range(len(figures))]
        widths = [max(self.sizeHintForColumn(n) + 10, least[n]) for n in range(len(figures))]
        room, words = self.viewport().width(), [n for n, figure in enumerate(figures) if not figure]
        for limit in range(max(widths, default=0), _NARROWEST_TEXT, -4):
            if sum(widths) <= room:
                break
            widths = [max(min(w, limit), least[n]) if n in words else w for n, w in enumerate(widths)]
        spread(self, widths)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._spread()

    def sizeHint(self) -> QSize:
        return QSize(200, height_for(self, min(len(self.keys), self._most_rows or 3)))

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            texts = ([cell.text for cell in self.rows.cells[key]] for key in self.keys)
            heads = [" ".join(title.split()) for title in self.rows.columns]
            QApplication.clipboard().setText(delimited([heads, *texts], "\t"))
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.key:
            self.opened.emit(self.key)
        else:
            super().keyPressEvent(event)
