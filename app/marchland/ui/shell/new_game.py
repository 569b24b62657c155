"""File > New Game."""

from PySide6.QtCore import QRegularExpression
from PySide6.QtGui import QRegularExpressionValidator
from PySide6.QtWidgets import QComboBox, QLineEdit, QPlainTextEdit, QWidget

from marchland.atlas.derive import derive
from marchland.atlas.model import Map
from marchland.errors import MarchlandError
from marchland.formats import game
from marchland.game import Mode, Session, Table, rule_sets
from marchland.game.view import Field
from marchland.ui.shell.fields import FieldEditor, field_editor, field_value
from marchland.ui.shell.questions import FormDialog
from marchland.ui.shell.widgets import label, label_for
from marchland.ui.table.seats import SeatsEditor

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
        self._map, self._rule_sets = map, rule_sets()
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
        self._show_options()

    def accept(self) -> None:
        options = {
            key: editor.toPlainText() if isinstance(editor, QPlainTextEdit) else field_value(editor)
            for key, editor in self._options.items()
        }
        seed = int(self.seed.text()) if self.seed.text() else None
        try:
            self.session = game.new(self._map, self.rules.currentData(), seed, options)
            self.session.table = Table(list(_WAYS)[self.way.currentIndex()])
            for power, bot in self.seats.bots.items() if self.seats else ():
                self.session.set_bot(power, bot)
        except MarchlandError as error:
            self.object_to(str(error))
            return
        super().accept()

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
        if self.seats:
            self.form.removeRow(self.seats)
            self.seats = None
        try:
            board = self._rule_sets[name].prepare(derive(self._map))
        except (KeyError, MarchlandError):
            return  # Start says why.
        self.seats = SeatsEditor(board, name, chosen)
        self.form.addRow("Seats", self.seats)


def _text_box(field: Field) -> QPlainTextEdit:
    box = QPlainTextEdit(str(field.value), placeholderText=field.hint, tabChangesFocus=True)
    box.setAccessibleName(field.label)
    box.setFixedHeight(field.lines * box.fontMetrics().lineSpacing() + 14)
    return box
