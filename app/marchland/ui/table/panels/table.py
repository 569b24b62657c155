"""A table that can be copied, saved as CSV, and opened in a window of its own."""

import re
from collections.abc import Sequence
from html import escape
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import (
    QApplication,
    QFileDialog,
    QSizePolicy,
    QTableWidget,
    QTableWidgetItem,
)

from marchland.board import Board
from marchland.errors import MarchlandError
from marchland.game.report import NUMBER, delimited
from marchland.game.view import TablePanel
from marchland.storing import write_atomic
from marchland.ui.layouts import action_button, column
from marchland.ui.shell.actions import action
from marchland.ui.shell.preferences import working_folder
from marchland.ui.shell.questions import tell
from marchland.ui.shell.tabbing import Dialog
from marchland.ui.shell.widgets import shortened
from marchland.ui.table.panels.section import Section
from marchland.ui.tables import height_for, set_plainly, spread
from marchland.ui.tones import swatch_of

_MOST_ROWS = 16


class Grid(QTableWidget):
    """As tall as its rows. Columns of numbers are set to the right, and powers get their colours."""

    def __init__(self) -> None:
        super().__init__()
        self._widths: list[int] = []
        self._titles: Sequence[str] = ()
        self._short_titles: Sequence[str] = ()
        self.setEditTriggers(self.EditTrigger.NoEditTriggers)
        set_plainly(self)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.horizontalHeader().setMinimumSectionSize(24)

    def fill(self, panel: TablePanel, board: Board) -> None:
        powers = {power.name: power.id for power in board.powers.values()}
        self.clearContents()
        self.setColumnCount(len(panel.columns))
        self.setRowCount(len(panel.rows))
        for across, title in enumerate(panel.columns):
            cells = [cells[across] if across < len(cells) else "" for cells in panel.rows]
            numbers = across and any(cells) and all(map(NUMBER.fullmatch, cells))
            side = Qt.AlignmentFlag.AlignRight if numbers else Qt.AlignmentFlag.AlignLeft
            head, *items = (QTableWidgetItem(text) for text in (title, *cells))
            for item in (head, *items):
                item.setTextAlignment(side | Qt.AlignmentFlag.AlignVCenter)
            self.setHorizontalHeaderItem(across, head)
            for down, item in enumerate(items):
                if not across and item.text() in powers:
                    item.setIcon(swatch_of(board, powers[item.text()]))
                self.setItem(down, across, item)
            head.setToolTip(f"<qt>{escape(title)}</qt>" if title in powers else "")
        self._titles = panel.columns
        self._short_titles = [
            shortened(title, powers) if title in powers else "\n".join(title.rsplit(" ", 1))
            for title in panel.columns
        ]
        self._widths = self._headed(self._titles)
        self._spread()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._spread()

    def _spread(self) -> None:
        """Spare width is shared equally. A table that is too wide narrows its headings, then scrolls."""
        room = self.viewport().width()
        spread(self, self._headed(self._titles if sum(self._widths) <= room else self._short_titles))
        self.updateGeometry()

    def _headed(self, titles: Sequence[str]) -> list[int]:
        """Put these titles over the columns, and give the widths that they then need."""
        header = self.horizontalHeader()
        for number, title in enumerate(titles):
            self.model().setHeaderData(number, Qt.Orientation.Horizontal, title, Qt.ItemDataRole.DisplayRole)
        return [max(self.sizeHintForColumn(n), header.sectionSizeHint(n)) + 2 for n in range(len(titles))]

    def sizeHint(self) -> QSize:
        return QSize(sum(self._widths), height_for(self, min(self.rowCount(), _MOST_ROWS)))

    def minimumSizeHint(self) -> QSize:
        return QSize(80, self.sizeHint().height())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not event.matches(QKeySequence.StandardKey.Copy):
            super().keyPressEvent(event)
            return
        rows: dict[int, list[str]] = {}
        for item in sorted(self.selectedItems(), key=lambda item: (item.row(), item.column())):
            rows.setdefault(item.row(), []).append(item.text())
        QApplication.clipboard().setText(delimited(rows.values(), "\t"))


class TableSection(Section[TablePanel]):
    def __init__(self, panel: TablePanel) -> None:
        self.grid = Grid()
        super().__init__(panel, self.grid)
        self.copy = action(self, "Copy the table", self._copy, icon_name="content-copy")
        self.save = action(self, "Save as CSV…", self._save, icon_name="tray-arrow-down")
        self.enlarge = action(self, "Open in a window", self._enlarge, icon_name="arrow-expand")
        for entry in (self.copy, self.save, self.enlarge):
            made = action_button(entry)
            made.setIconSize(QSize(14, 14))
            self.top.addWidget(made)

    def show_panel(self, panel: TablePanel, board: Board) -> None:
        super().show_panel(panel, board)
        self._board = board
        self.grid.fill(panel, board)

    def _copy(self) -> None:
        QApplication.clipboard().setText(delimited((self.panel.columns, *self.panel.rows), "\t"))

    def _save(self) -> None:
        stem = " ".join(re.findall(r"\w+", self.panel.title)) or "Table"
        name, _ = QFileDialog.getSaveFileName(
            self, "Save as CSV", str(working_folder() / f"{stem}.csv"), "CSV files (*.csv)"
        )
        if not name:
            return
        try:
            # Without the byte order mark, Excel takes UTF-8 for the local code page.
            write_atomic(Path(name), delimited((self.panel.columns, *self.panel.rows)).encode("utf-8-sig"))
        except MarchlandError as error:
            tell(self, "The table was not saved", str(error))

    def _enlarge(self) -> None:
        dialog, grid = Dialog(self), Grid()
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setWindowTitle(self.panel.title)
        grid.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        grid.setAccessibleName(self.panel.title)
        grid.fill(self.panel, self._board)
        dialog.setLayout(column(grid, margin=10))
        dialog.resize((grid.sizeHint() + QSize(48, 40)).boundedTo(self.screen().availableSize() * 0.9))
        dialog.open()
