"""Message boxes, and the base class for form dialogs."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialogButtonBox,
    QFormLayout,
    QGridLayout,
    QLabel,
    QPlainTextEdit,
    QWidget,
)

from marchland.ui.widgets.controls import label, named
from marchland.ui.widgets.icons import icon
from marchland.ui.widgets.layouts import column
from marchland.ui.widgets.tab_order import Dialog

CANCEL = "Cancel"


class Question(Dialog):
    """Unlike a message box, it shows its details at once: they are what the answer depends on."""

    def __init__(
        self,
        parent: QWidget | None,
        heading: str,
        text: str,
        answers: Sequence[str],
        details: Sequence[str] = (),
        icon_name: str = "help-circle-outline",
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Marchland")
        self.setAccessibleName(heading)
        self.answer = CANCEL
        sign = QLabel()
        sign.setPixmap(icon(icon_name, self.palette().highlight().color().name()).pixmap(44))
        grid = QGridLayout(self)
        grid.setContentsMargins(20, 20, 20, 16)
        grid.setSpacing(12)
        grid.setColumnMinimumWidth(1, 520 if details else 400)
        grid.setColumnStretch(1, 1)
        grid.addWidget(sign, 0, 0, 2, 1, Qt.AlignmentFlag.AlignTop)
        grid.addWidget(label(heading, scale=1.15, bold=True), 0, 1)
        grid.addWidget(label(text, selectable=True), 1, 1)
        if details:
            listing = QPlainTextEdit("\n".join(details), readOnly=True, tabChangesFocus=True)
            grid.addWidget(named(listing, "Details"), 2, 1)
        grid.addWidget(buttons := QDialogButtonBox(), 3, 0, 1, 2)
        # A lone answer confirms a loss, which a stray Enter must not.
        default = CANCEL if list(answers[1:]) == [CANCEL] else answers[0]
        for answer in answers:
            first, roles = answer == answers[0], QDialogButtonBox.ButtonRole
            role = (
                roles.AcceptRole if first else roles.RejectRole if answer == CANCEL else roles.DestructiveRole
            )
            made = buttons.addButton(answer, role)
            made.clicked.connect(partial(self._take, answer))
            if answer == default:
                made.setDefault(True)
                made.setFocus()

    def _take(self, answer: str) -> None:
        self.answer = answer
        self.accept()


def ask(parent: QWidget, heading: str, text: str, answers: Sequence[str], details: Sequence[str] = ()) -> str:
    """One of `answers`, or CANCEL. Of several, the first is the default."""
    return _answer_to(Question(parent, heading, text, [*answers, CANCEL], details))


def tell(parent: QWidget, heading: str, text: str, details: Sequence[str] = ()) -> None:
    _answer_to(Question(parent, heading, text, ["OK"], details, "alert-circle-outline"))


def _answer_to(question: Question) -> str:
    question.exec()
    question.deleteLater()
    return question.answer


class FormDialog(Dialog):
    """A form with OK and Cancel, and a line for an error message."""

    def __init__(self, parent: QWidget, title: str, verb: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.form = QFormLayout()
        self.form.setSpacing(9)
        self._error = label(bold=True)
        self._error.hide()
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel, self)
        buttons.addButton(verb, QDialogButtonBox.ButtonRole.AcceptRole).setDefault(True)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        whole = column(self.form, self._error, buttons, margin=(20, 20, 20, 16), spacing=14)
        whole.addStrut(430)
        whole.setSizeConstraint(whole.SizeConstraint.SetFixedSize)
        self.setLayout(whole)

    def show_error(self, reason: str) -> None:
        self._error.setText(reason)
        self._error.setVisible(bool(reason))
