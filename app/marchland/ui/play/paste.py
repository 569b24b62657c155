"""The dialog that takes a whole message of orders, and shows how each line is read before any is given."""

from html import escape
from itertools import groupby

from msgspec.structs import replace
from PySide6.QtCore import QTimer, QUrl
from PySide6.QtWidgets import QComboBox, QPlainTextEdit, QTextBrowser, QWidget

from marchland import limits
from marchland.errors import MarchlandError
from marchland.files import read_text
from marchland.game import MASTER, Reading
from marchland.game.drafts import Drafts
from marchland.game.messages.pasting import paste
from marchland.ui.app.file_dialogs import choose_file
from marchland.ui.overrides import qt_override
from marchland.ui.play.model import PlayModel
from marchland.ui.play.order_line import described
from marchland.ui.widgets.actions import action
from marchland.ui.widgets.colours import coloured, faint, swatch_of
from marchland.ui.widgets.controls import button, label, label_for, named
from marchland.ui.widgets.layouts import column, row
from marchland.ui.widgets.tab_order import Dialog
from marchland.wording import capitalised, counted

_PAUSE_MS = 120


class PasteDialog(Dialog):
    def __init__(self, parent: QWidget, model: PlayModel, text: str = "") -> None:
        super().__init__(parent)
        self._model, self._viewer = model, model.snapshot.viewer
        self._chosen: dict[tuple[str, tuple[str, ...]], str] = {}
        """The candidate that was clicked, for a seat and the candidates that it had."""
        self.readings: list[Reading] = []
        self.setWindowTitle("Paste Orders")
        self.sent_by = _senders(model)
        self.sent_by.currentIndexChanged.connect(self._read)
        self.message = named(QPlainTextEdit(tabChangesFocus=True), "Message")
        self.message.setPlaceholderText("Paste the message here.")
        self.read_as = named(QTextBrowser(openLinks=False), "How each line is read")
        self.read_as.anchorClicked.connect(self._choose_candidate)
        self.count = label()
        self.give = button("Give Orders", self.accept, kind="primary")
        action(self, "Give Orders", self.accept, keys=("Ctrl+Return", "Ctrl+Enter"))
        self.load = button("Open File…", self.ask_for_file)
        sender = row(label_for(self.sent_by, "This message is from"), self.sent_by, None, spacing=8)
        sides = row(
            (column(label("As it was sent", bold=True), self.message), 2),
            (column(label("As it is read", bold=True), self.read_as), 3),
            spacing=12,
        )
        foot = row(self.load, (self.count, 1), button("Cancel", self.reject), self.give, spacing=10)
        self.setLayout(column(sender, sides, foot, margin=14, spacing=12))
        self.give.setDefault(True)
        self.resize(860, 540)
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._read)
        self.message.textChanged.connect(self._pause.start)
        self.message.setPlainText(text)
        self.message.setFocus()
        self._read()

    def ask_for_file(self) -> None:
        if not (path := choose_file(self, "Open Orders", "Text files (*.txt *.md);;All files (*)")):
            return
        try:
            limits.check_orders(text := read_text(path), str(path))
        except MarchlandError as error:
            self.count.setText(str(error))
            return
        self.message.setPlainText(text)
        self._read()

    @qt_override
    def accept(self) -> None:
        self._read()
        if self.give.isEnabled():
            with self._model.controller.drafting(self._viewer, self._sender, "Paste orders") as drafts:
                self._give(drafts)
            self._model.said.emit(self.count.text())
            super().accept()

    @property
    def _sender(self) -> str | None:
        sender: str | None = self.sent_by.currentData()
        return sender

    def _give(self, drafts: Drafts) -> list[Reading]:
        limits.check_orders(text := self.message.toPlainText())
        readings = list(paste(drafts, text, self._sender))
        for number, reading in enumerate(readings):
            if order := self._chosen.get((reading.seat, reading.candidates)):
                readings[number] = replace(drafts.give(reading.seat, [order])[0], text=reading.text)
        node = drafts.record.node
        kept = {
            (seat, order) for seat, orders in (*node.drafts.items(), *node.ahead.items()) for order in orders
        }
        for number, reading in enumerate(readings):
            if reading.order and not reading.at_once and (reading.seat, reading.order) not in kept:
                readings[number] = replace(reading, problem="another line takes its place")
        return readings

    def _read(self) -> None:
        self._pause.stop()
        self.readings, refusal = [], ""
        try:
            self.readings = self._give(self._model.controller.trial(self._viewer, self._sender))
        except MarchlandError as error:
            refusal = capitalised(str(error))
        scrolled = self.read_as.verticalScrollBar().value()
        self.read_as.setHtml(self._page())
        self.read_as.verticalScrollBar().setValue(scrolled)
        read = sum(reading.order is not None for reading in self.readings)
        self.give.setEnabled(bool(read))
        count = f"{counted(read, 'order')} read" if self.readings else ""
        if unread := len(self.readings) - read:
            count += f", {unread} not read and left out"
        self.count.setText(refusal or count)

    def _page(self) -> str:
        lines = []
        for seat, group in groupby(enumerate(self.readings), lambda numbered: numbered[1].seat):
            if seat:
                lines.append(
                    f'<tr><td colspan="2"><b>{escape(self._model.snapshot.name(seat))}</b></td></tr>'
                )
            lines += (
                f'<tr><td width="45%" style="padding-left: 14px">'
                f"{coloured(reading.text[:200], faint(0.7))}</td>"
                f"<td>{described(reading, f'{number}/')}</td></tr>"
                for number, reading in group
            )
        return f'<table width="100%" cellpadding="2">{"".join(lines)}</table>'

    def _choose_candidate(self, link: QUrl) -> None:
        number, candidate = map(int, link.path().split("/"))
        reading = self.readings[number]
        self._chosen[reading.seat, reading.candidates] = reading.candidates[candidate]
        self._read()


def _senders(model: PlayModel) -> QComboBox:
    """A player can send only their own orders. The game master can pass on anyone's."""
    shown, box = model.snapshot, QComboBox()
    seats = list(shown.seats)
    if shown.viewer == MASTER:
        box.addItem("The powers that its headings name", None)
        if MASTER not in seats and model.controller.trial(MASTER, MASTER).may_overrule(MASTER):
            seats.append(MASTER)
    for seat in seats:
        box.addItem(swatch_of(shown.board, seat), shown.with_player(seat), seat)
    box.setEnabled(box.count() > 1)
    return box
