"""The dialog that takes a whole message of orders, and shows how each line is read before any is given."""

from html import escape
from itertools import groupby
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import QTimer, QUrl
from PySide6.QtWidgets import QFileDialog, QPlainTextEdit, QTextBrowser, QWidget

from marchland import limits
from marchland.errors import MarchlandError
from marchland.files import read_text
from marchland.game import Reading, Session
from marchland.prose import capitalised, counted
from marchland.ui.layouts import column, row
from marchland.ui.shell.actions import action
from marchland.ui.shell.preferences import working_folder
from marchland.ui.shell.tabbing import Dialog
from marchland.ui.shell.widgets import button, label
from marchland.ui.table.readings import described
from marchland.ui.table.sitting import Sitting
from marchland.ui.tones import faint, inked

_PAUSE_MS = 120


class PasteDialog(Dialog):
    def __init__(self, parent: QWidget, sitting: Sitting, text: str = "") -> None:
        super().__init__(parent)
        self._sitting = sitting
        self._settled: dict[tuple[str, tuple[str, ...]], str] = {}
        """The candidate that was clicked, for a seat and the candidates that it had."""
        self.readings: list[Reading] = []
        self.setWindowTitle("Paste Orders")
        self.message = QPlainTextEdit(tabChangesFocus=True)
        self.message.setAccessibleName("Message")
        self.message.setPlaceholderText("Paste the orders here, each power's under its name.")
        self.read_as = QTextBrowser(openLinks=False)
        self.read_as.setAccessibleName("How each line is read")
        self.read_as.anchorClicked.connect(self._settle)
        self.count = label()
        self.give = button("Give Orders", self.accept, kind="primary")
        action(self, "Give Orders", self.accept, keys=("Ctrl+Return", "Ctrl+Enter"))
        self.load = button("Open File…", self.ask_for_file)
        sides = row(
            column(label("As it was sent", bold=True), self.message),
            column(label("As it is read", bold=True), self.read_as),
            spacing=12,
        )
        sides.setStretch(0, 2)
        sides.setStretch(1, 3)
        foot = row(self.load, self.count, button("Cancel", self.reject), self.give, spacing=10)
        foot.setStretch(1, 1)
        self.setLayout(column(sides, foot, margin=14, spacing=12))
        self.give.setDefault(True)
        self.resize(860, 540)
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._read)
        self.message.textChanged.connect(self._pause.start)
        self.message.setPlainText(text)
        self._read()

    def ask_for_file(self) -> None:
        name, _ = QFileDialog.getOpenFileName(
            self, "Open Orders", str(working_folder()), "Text files (*.txt *.md);;All files (*)"
        )
        if not name:
            return
        try:
            limits.check_orders(text := read_text(Path(name)), name)
        except MarchlandError as error:
            self.count.setText(str(error))
            return
        self.message.setPlainText(text)
        self._read()

    def accept(self) -> None:
        self._read()
        if self.give.isEnabled() and self._sitting.change("Paste orders", self._give):
            self._sitting.said.emit(self.count.text())
            super().accept()

    def _give(self, session: Session) -> list[Reading]:
        readings = list(session.paste(self.message.toPlainText(), self._sitting.only_seat))
        for number, reading in enumerate(readings):
            if order := self._settled.get((reading.seat, reading.candidates)):
                readings[number] = replace(session.give(reading.seat, order)[0], text=reading.text)
        node = session.record.node
        kept = {
            (seat, order) for seat, orders in (*node.drafts.items(), *node.ahead.items()) for order in orders
        }
        for number, reading in enumerate(readings):
            if reading.order and (reading.seat, reading.order) not in kept:
                readings[number] = replace(reading, problem="another line takes its place")
        return readings

    def _read(self) -> None:
        self._pause.stop()
        self.readings, refusal = [], ""
        try:
            with self._sitting.rehearsal() as session:
                self.readings = self._give(session)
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
                lines.append(f'<tr><td colspan="2"><b>{escape(self._sitting.name(seat))}</b></td></tr>')
            lines += (
                f'<tr><td width="45%" style="padding-left: 14px">{inked(reading.text[:200], faint(0.7))}</td>'
                f"<td>{described(reading, f'{number}/')}</td></tr>"
                for number, reading in group
            )
        return f'<table width="100%" cellpadding="2">{"".join(lines)}</table>'

    def _settle(self, link: QUrl) -> None:
        number, candidate = map(int, link.path().split("/"))
        reading = self.readings[number]
        self._settled[reading.seat, reading.candidates] = reading.candidates[candidate]
        self._read()
