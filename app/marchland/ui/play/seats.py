"""Choosing who plays each power, for a new game or a running one."""

from collections.abc import Mapping

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QGridLayout, QWidget

from marchland.board import Board
from marchland.bots.registry import installed_bots
from marchland.game.bot_seats import ADVISER
from marchland.game.deals import negotiable
from marchland.game.registry import find_rules
from marchland.ui.widgets.colours import swatch_label, swatch_of
from marchland.ui.widgets.controls import label_for, named
from marchland.ui.widgets.layouts import column, row, scroll_area

_EVERY, _NO_POWER = "every power", "no power"
"""In lower case, as no power's id is."""
_ROWS_SHOWN = 6


class SeatsEditor(QWidget):
    """A line for the usual cases, over a choice for each power."""

    changed = Signal()

    def __init__(self, board: Board, rules: str, seated: Mapping[str, str], deals: bool = True) -> None:
        super().__init__()
        titles = {name: f"{bot.title} bot" for name, bot in installed_bots(rules).items()}
        self.own = named(QComboBox(placeholderText="Several powers"), "You play")
        self.rival = named(QComboBox(), "The bot for the other powers")
        self.own.addItem("Every power", _EVERY)
        for power in board.powers.values():
            self.own.addItem(swatch_of(board, power.id), power.name, power.id)
        self.own.addItem("None: watch the bots", _NO_POWER)
        for name, title in titles.items():
            self.rival.addItem(f"{title}s", name)
        self.rival.setCurrentIndex(max(self.rival.findData(next(iter(seated.values()), ADVISER)), 0))
        self.seats = {power: self._choice(titles, seated.get(power)) for power in board.powers}
        against = label_for(self.rival, "against")
        usual = row(label_for(self.own, "You play"), (self.own, 1), against, self.rival)
        self.deals = QCheckBox("Powers make deals, such as alliances")
        self.deals.setChecked(deals)
        self.deals.setToolTip("Without deals, every bot fights alone")
        self.setLayout(column(usual, self._grid(board), self.deals, spacing=10))
        if not negotiable(find_rules(rules)):
            self.deals.hide()
        self.own.activated.connect(self._seat_all)
        self.rival.activated.connect(self._change_rivals)
        self._follow()

    @property
    def bots(self) -> dict[str, str]:
        return {power: box.currentData() for power, box in self.seats.items() if box.currentData()}

    def _choice(self, titles: Mapping[str, str], seated: str | None) -> QComboBox:
        box = QComboBox(self)
        box.addItem("Person")
        for name, title in titles.items():
            box.addItem(title, name)
        if seated and seated not in titles:
            box.addItem(f"{seated} (not installed)", seated)
        box.setCurrentIndex(box.findData(seated) if seated else 0)
        box.currentIndexChanged.connect(self._follow)
        return box

    def _grid(self, board: Board) -> QWidget:
        sheet, rows = QWidget(), (len(self.seats) + 1) // 2
        grid = QGridLayout(sheet)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setColumnMinimumWidth(3, 14)
        for number, (power, box) in enumerate(self.seats.items()):
            side, line = divmod(number, rows)
            colour, name = swatch_label(board, power), board.powers[power].name
            short = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, 150)
            box.setAccessibleName(name)
            for offset, widget in enumerate((colour, label_for(box, short), box)):
                grid.addWidget(widget, line, 4 * side + offset)
            grid.setColumnStretch(4 * side + 2, 1)
        if rows <= _ROWS_SHOWN:
            return sheet
        area, size = scroll_area(sheet, sideways=True), sheet.sizeHint()
        area.setMinimumWidth(size.width() + area.verticalScrollBar().sizeHint().width() + 6)
        area.setFixedHeight(round(size.height() * (_ROWS_SHOWN + 0.5) / rows))
        return area

    def _seat_all(self) -> None:
        own = self.own.currentData()
        self._seat({power: self.rival.currentData() for power in self.seats if own not in (power, _EVERY)})

    def _change_rivals(self) -> None:
        self._seat(dict.fromkeys(self.bots, self.rival.currentData()))

    def _seat(self, seated: Mapping[str, str]) -> None:
        for power, box in self.seats.items():
            with QSignalBlocker(box):
                box.setCurrentIndex(box.findData(seated[power]) if seated.get(power) else 0)
        self._follow()

    def _follow(self) -> None:
        people = [power for power in self.seats if power not in self.bots]
        own = _EVERY if not self.bots else " ".join(people) or _NO_POWER
        self.own.setCurrentIndex(self.own.findData(own))
        self.rival.setEnabled(bool(self.bots))
        self.changed.emit()
