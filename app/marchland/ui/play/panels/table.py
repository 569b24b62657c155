"""A table that can be copied, saved as CSV, and opened in a window of its own."""

import re

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import (
    QApplication,
)

from marchland.atomic_write import write_atomic
from marchland.board import Board
from marchland.errors import MarchlandError
from marchland.game.report import NUMBER, delimited
from marchland.game.view import TablePanel
from marchland.ui.app.file_dialogs import choose_save_path
from marchland.ui.app.preferences import working_folder
from marchland.ui.play.panels.section import Section
from marchland.ui.widgets.actions import action
from marchland.ui.widgets.colours import swatch_of
from marchland.ui.widgets.controls import shortened
from marchland.ui.widgets.layouts import action_button, column
from marchland.ui.widgets.message_boxes import tell
from marchland.ui.widgets.tab_order import Dialog
from marchland.ui.widgets.tables import Cell, Rows, TableView

_MOST_ROWS = 16


def rows_of(panel: TablePanel, board: Board) -> Rows:
    """Columns of numbers sort as numbers. Powers get their colours, and as headings may be shortened."""
    powers, titles = {power.name: power.id for power in board.powers.values()}, panel.columns
    texts = [[*row, *[""] * len(titles)][: len(titles)] for row in panel.rows]
    numeric = [any(cells) and all(map(NUMBER.fullmatch, cells)) for cells in zip(*texts, strict=True)]
    return Rows(
        titles,
        {
            str(n): [
                Cell(text, _value(text) if is_number else None)
                for text, is_number in zip(row, numeric, strict=True)
            ]
            for n, row in enumerate(texts)
        },
        {
            (str(n), 0): swatch_of(board, powers[row[0]])
            for n, row in enumerate(texts)
            if row and row[0] in powers
        },
        {title: title for title in titles if title in powers},
        [
            shortened(title, powers) if title in powers else "\n".join(title.rsplit(" ", 1))
            for title in titles
        ],
    )


def _value(text: str) -> float:
    """The number that a cell starts with, or 0."""
    number = re.match(r"[-+]?\d+(\.\d+)?", text.replace("−", "-").replace(",", ""))
    return float(number[0]) if number else 0.0


class TableSection(Section[TablePanel]):
    def __init__(self, panel: TablePanel) -> None:
        self.table = TableView(panel.title, _MOST_ROWS, select_cells=True)
        super().__init__(panel, self.table)
        self.copy = action(self, "Copy the table", self._copy, icon_name="content-copy")
        self.save = action(self, "Save as CSV…", self._save, icon_name="tray-arrow-down")
        self.enlarge = action(self, "Open in a window", self._enlarge, icon_name="arrow-expand")
        for entry in (self.copy, self.save, self.enlarge):
            made = action_button(entry)
            made.setIconSize(QSize(14, 14))
            self.top.addWidget(made)

    def show_panel(self, panel: TablePanel, board: Board) -> None:
        super().show_panel(panel, board)
        self.table.fill(rows_of(panel, board))

    def _copy(self) -> None:
        QApplication.clipboard().setText(delimited((self.panel.columns, *self.panel.rows), "\t"))

    def _save(self) -> None:
        stem = " ".join(re.findall(r"\w+", self.panel.title)) or "Table"
        path = choose_save_path(self, "Save as CSV", working_folder() / f"{stem}.csv", "CSV files", ".csv")
        if not path:
            return
        try:
            # Without the byte order mark, Excel takes UTF-8 for the local code page.
            write_atomic(path, delimited((self.panel.columns, *self.panel.rows)).encode("utf-8-sig"))
        except MarchlandError as error:
            tell(self, "The table was not saved", str(error))

    def _enlarge(self) -> None:
        dialog, table = Dialog(self), TableView(self.panel.title, None, select_cells=True)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setWindowTitle(self.panel.title)
        table.fill(self.table.rows)
        dialog.setLayout(column(table, margin=10))
        dialog.resize((table.sizeHint() + QSize(48, 40)).boundedTo(self.screen().availableSize() * 0.9))
        dialog.open()
