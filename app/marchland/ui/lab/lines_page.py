"""The page that searches for stalemate lines and lists them."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QCheckBox

from marchland import lab
from marchland.lab import lines
from marchland.stalemates import Line
from marchland.ui.lab.colourings import LINE
from marchland.ui.lab.exporting import Exporter
from marchland.ui.lab.figures import TableFigure, rows_of
from marchland.ui.lab.model import LabModel
from marchland.ui.lab.page import Notice, Page
from marchland.ui.lab.searches import SearchBar
from marchland.ui.line_picture import orders_text
from marchland.ui.widgets.actions import literal
from marchland.ui.widgets.controls import label
from marchland.ui.widgets.tables import Rows

_ABOUT = (
    "A stalemate line is a region that units which only hold and support can keep against any attack, "
    "with no more units than centres. If one blocks a victory, games can end in a forced draw."
)
_COLUMNS = 4
"""The orders and provinces are left to the map and the CSV file."""


class LinesPage(Page):
    title, icon_name, layer = "&Lines", "wall", LINE
    opened = Signal()
    """The selected line is wanted in the sandbox."""

    def __init__(self, model: LabModel, exporter: Exporter, find: QAction) -> None:
        super().__init__(model)
        self.without = QCheckBox()
        self.without.toggled.connect(lambda ticked: model.leave_out(self._ranged() if ticked else ()))
        self.bar = SearchBar(model.line_search, find, "stalemate lines", lines.SECONDS, self.without)
        self.verdict, self.orders = Notice("Verdict on stalemates"), Notice("Orders of the line")
        self.figure = TableFigure("Stalemate lines", exporter, self._table)
        self.figure.table.picked.connect(self._pick)
        self.figure.table.opened.connect(self.opened)
        self.add(label(_ABOUT, quiet=True), self.bar, self.verdict, self.figure, self.orders, None)

    def _ranged(self) -> tuple[str, ...]:
        """The kinds that support from afar, as planes do."""
        kinds = self.model.survey.board.setup.kinds if self.model.survey else ()
        ranged = sorted(kind.letter for kind in kinds if kind.support_range > 1)
        return tuple(ranged) if len(ranged) < len(kinds) else ()

    def _table(self) -> lab.Table:
        assert self.model.stalemates
        return lines.lines_table(self.model.stalemates)

    def _pick(self, key: str) -> None:
        if key and self.model.stalemates:
            self.model.pick_line(self.model.stalemates.lines[int(key)])

    def fill(self) -> bool:
        model, found, line = self.model, self.model.stalemates, self.model.line
        if not (model.survey and model.survey.has_units):
            why = "This game has no units." if model.survey else _ABOUT
            self.placeholder.show_text("Stalemate lines", why)
            return False
        names = lines.kinds_named(model.survey.board, self._ranged())
        self.without.setText(literal(f"Without {names}"))
        self.without.setVisible(bool(names))
        self.without.setEnabled(not model.line_search.progress)
        self.verdict.show_text("", found.verdict if found and not model.line_search.progress else ())
        self.figure.setVisible(bool(line))
        if found and line:
            rows = rows_of(self._table())
            cells = {key: row[:_COLUMNS] for key, row in rows.cells.items()}
            self.figure.table.fill(Rows(rows.columns[:_COLUMNS], cells))
            self.figure.table.show_key(str(found.lines.index(line)))
            self._show_orders(found, line)
        else:
            self.orders.show_text("")
        return True

    def _show_orders(self, found: lines.Stalemates, line: Line) -> None:
        buttons = {"Open in the Sandbox": self.opened.emit}
        self.orders.show_text(lines.line_summary(found.board, line), [orders_text(line.orders)], buttons)
