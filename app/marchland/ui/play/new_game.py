"""File > New Game."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QRegularExpression
from PySide6.QtGui import QRegularExpressionValidator
from PySide6.QtWidgets import QComboBox, QLineEdit, QPlainTextEdit, QWidget

from marchland.errors import MarchlandError
from marchland.formats import game
from marchland.formats.house_rules import house_rules
from marchland.game import Options
from marchland.game.record import Mode, Table
from marchland.game.registry import rule_sets
from marchland.game.session import Session
from marchland.game.view import Field
from marchland.mapmodel.model import Map
from marchland.ui.overrides import qt_override
from marchland.ui.play.house_rules import HouseRulesDialog
from marchland.ui.play.seats import SeatsEditor
from marchland.ui.widgets.controls import button, label, label_for, named
from marchland.ui.widgets.fields import FieldEditor, field_editor, field_value
from marchland.ui.widgets.layouts import row
from marchland.ui.widgets.message_boxes import CANCEL, FormDialog, ask
from marchland.wording import capitalised, listed

_WAYS = {
    Mode.OPEN: "Open table: one person orders every power",
    Mode.HOT_SEAT: "Hot seat: each power in turn, in secret",
    Mode.SANDBOX: "Sandbox: any position, with a preview",
}


class NewGameDialog(FormDialog):
    session: Session
    """Set once the dialog is accepted."""

    def __init__(self, parent: QWidget, map: Map) -> None:
        super().__init__(parent, "New game", "Start")
        self._own_map, self._map, self._rule_sets = map, map, rule_sets()
        self._options: dict[str, FieldEditor | QPlainTextEdit] = {}
        self.seats: SeatsEditor | None = None
        self.way, self.rules = QComboBox(), QComboBox()
        self.way.addItems(list(_WAYS.values()))
        for name, rules in self._rule_sets.items():
            self.rules.addItem(rules.title, name)
        self.rules.setCurrentIndex(self.rules.findData(map.setup.rules))
        self.rules.currentIndexChanged.connect(self._show_options)
        self.seed = QLineEdit(placeholderText="Random; it fixes the dice and the bots")
        self.seed.setValidator(QRegularExpressionValidator(QRegularExpression("[0-9]{0,15}"), self))
        self.form.addRow("Map", label(map.setup.title, bold=True))
        self.form.addRow("&Way of playing", self.way)
        self.form.addRow("S&eed", self.seed)
        self.form.addRow("&Rules", self.rules)
        self._house = label("None", quiet=True)
        change = named(button("Change…", self._ask_house_rules, takes_enter=False), "Change the house rules")
        self._house_row = row(self._house, None, change)
        self.form.addRow("House rules", self._house_row)
        self._show_options()

    @qt_override
    def accept(self) -> None:
        options = {
            key: editor.toPlainText() if isinstance(editor, QPlainTextEdit) else field_value(editor)
            for key, editor in self._options.items()
        }
        seed = int(self.seed.text()) if self.seed.text() else None
        try:
            if not (session := self._start(seed, options)):
                return
            self.session = session
            session.record = replace(session.record, table=Table(list(_WAYS)[self.way.currentIndex()]))
            session.allow_deals(not self.seats or self.seats.deals.isChecked())
            for power, bot in self.seats.bots.items() if self.seats else ():
                self.session.set_bot(power, bot)
        except MarchlandError as error:
            self.show_error(str(error))
            return
        super().accept()

    def _start(self, seed: int | None, options: Options) -> Session | None:
        """The new game, or None if the map has errors and the user does not want to play on it."""
        start = partial(game.new_game, self._map, self.rules.currentData(), seed, options)
        try:
            return start()
        except game.MapErrors as error:
            heading = "This map has errors that would spoil a game"
            text = "The Problems panel in Edit shows each."
            answer = ask(self, heading, text, ["Play Anyway"], error.errors)
            return None if answer == CANCEL else start(ignore_errors=True)

    def _ask_house_rules(self) -> None:
        def take() -> None:
            self._map = dialog.map
            changed = [key.replace("_", " ") for key in house_rules(self._own_map, self._map)]
            self._house.setText(capitalised(listed(changed)) or "None")
            self._show_seats()

        dialog = HouseRulesDialog(self, self._own_map, self._map)
        dialog.accepted.connect(take)
        dialog.open()

    def _show_options(self) -> None:
        while self._options:
            self.form.removeRow(self._options.popitem()[1])
        rules = self._rule_sets.get(self.rules.currentData())
        for field in rules.options if rules else ():
            self._options[field.key] = editor = _text_box(field) if field.lines > 1 else field_editor(field)
            self.form.addRow(label_for(editor, field.label), editor)
        self._show_seats()

    def _show_seats(self) -> None:
        """The rules say which powers there are, and which bots. What has been chosen is kept."""
        name, chosen = self.rules.currentData(), self.seats.bots if self.seats else {}
        deals = not self.seats or self.seats.deals.isChecked()
        if self.seats:
            self.form.removeRow(self.seats)
            self.seats = None
        try:
            fresh = game.new(self._map, name)
        except MarchlandError:
            return  # Start says why.
        self.form.setRowVisible(self._house_row, bool(fresh.board.kinds))
        if fresh.record.table.mode is Mode.HOT_SEAT:  # The game has secrets.
            self.way.setCurrentIndex(list(_WAYS).index(Mode.HOT_SEAT))
        self.seats = SeatsEditor(fresh.board, name, chosen, deals)
        self.form.addRow("Seats", self.seats)


def _text_box(field: Field) -> QPlainTextEdit:
    box = QPlainTextEdit(str(field.value), placeholderText=field.hint, tabChangesFocus=True)
    box.setAccessibleName(field.label)
    box.setFixedHeight(field.lines * box.fontMetrics().lineSpacing() + 14)
    return box
