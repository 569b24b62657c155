"""Game > Invite Phones: the QR code, and the players who ask for a seat or have one."""

from collections.abc import Callable
from functools import partial

import segno
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import QComboBox, QFrame, QLabel, QScrollArea, QWidget

from marchland.errors import MarchlandError
from marchland.server.addresses import LOOPBACK, local_addresses
from marchland.server.invitation import SeatRequest
from marchland.ui.play.dialogs import PlayDialog, with_pins
from marchland.ui.play.model import PlayModel
from marchland.ui.play.phones import Phones
from marchland.ui.widgets.colours import swatch_label
from marchland.ui.widgets.controls import button, label, named
from marchland.ui.widgets.layouts import column, row, widget_of
from marchland.ui.widgets.tab_order import Dialog

_MODULE_PIXELS = 7


class StartHostingDialog(PlayDialog):
    def __init__(self, parent: QWidget, model: PlayModel, phones: Phones, then: Callable[[], object]) -> None:
        text = (
            "Players give their orders in their phones' browsers. The phones must be on the same Wi-Fi or "
            "hotspot as this computer, which will show only what is public. No internet is needed."
        )
        super().__init__(parent, model, "Invite phones", "Start", text)
        self._phones, self._then = phones, then
        self.address = QComboBox()
        for address in local_addresses():
            self.address.addItem(address, address)
        self.address.addItem(f"{LOOPBACK} (this computer only)", LOOPBACK)
        self.form.addRow("&Listen on", self.address)

    def act(self) -> None:
        self._phones.start(self.address.currentData())
        self._then()


class InviteDialog(Dialog):
    """Closing it leaves the server running."""

    def __init__(self, parent: QWidget, model: PlayModel, phones: Phones) -> None:
        super().__init__(parent)
        self._model, self._phones = model, phones
        self._listed: object = None
        assert phones.server
        self.setWindowTitle("Invite phones")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        code = QLabel(pixmap=_qr_code(phones.invitation_link), alignment=Qt.AlignmentFlag.AlignCenter)
        code.setAccessibleName("QR code of the invitation")
        self.link = label(phones.invitation_link, quiet=True, wrap=False, scale=0.85, selectable=True)
        self.players = named(QScrollArea(widgetResizable=True), "Players")
        self.players.setMinimumWidth(400)
        self.players.setFrameShape(QFrame.Shape.NoFrame)
        stop, close = button("Stop Hosting", phones.stop), button("Close", self.accept)
        close.setDefault(True)
        scan = column(label("Scan to join", scale=1.25, bold=True), code, self.link, None)
        seats = column(label("Players", scale=1.25, bold=True), self.players)
        foot = row(label(f"Listening on {phones.server.url}", wrap=False), None, stop, close)
        self.setLayout(column(row(scan, seats, spacing=24), foot, margin=20, spacing=14))
        phones.changed.connect(self._follow)
        model.changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        if not self._phones.server:
            self.accept()
            return
        shown, links = self._model.snapshot, self._model.screen.on_phones
        listed = self._phones.invitation.waiting, links, shown.players, shown.bots
        if listed == self._listed:
            return
        self._listed = listed
        lines = [self._request_line(request) for request in self._phones.invitation.waiting]
        for seat in (seat for seat in shown.board.powers if seat in shown.public.scores):
            state: QWidget = label(
                "bot" if seat in shown.bots else "at this computer", quiet=True, wrap=False
            )
            if seat in links:
                state = button(
                    "Revoke Link", partial(self._model.attempt, partial(self._phones.revoke, seat))
                )
                state.setAccessibleName(f"Revoke the link of {shown.name(seat)}")
            lines.append(self._line(seat, label(shown.with_player(seat)), state))
        sheet = widget_of(column(*lines, None, spacing=2))
        if old := self.players.takeWidget():
            old.deleteLater()  # One of its buttons may be what was just pressed.
        self.players.setWidget(sheet)

    def _request_line(self, request: SeatRequest) -> QWidget:
        name = self._model.snapshot.name(request.seat)
        taken = (
            " It has a phone, whose link would end." if request.seat in self._model.screen.on_phones else ""
        )
        text = label(f"{request.player} ({request.code}) asks for {name}.{taken}", bold=True)
        admit = button("Admit", partial(self._admit, request), kind="primary")
        return self._line(request.seat, text, admit, button("Refuse", partial(self._phones.refuse, request)))

    def _line(self, seat: str, text: QLabel, *controls: QWidget) -> QWidget:
        line = widget_of(row(swatch_label(self._model.snapshot.board, seat), (text, 1), *controls))
        line.setMinimumHeight(30)
        return line

    def _admit(self, request: SeatRequest) -> None:
        try:
            with_pins(self, self._model, request.seat, partial(self._phones.admit, request))
        except MarchlandError as error:
            self._model.document.refused.emit(str(error))


def _qr_code(link: str) -> QPixmap:
    rows = [
        bytes(0 if dark else 255 for dark in line) for line in segno.make_qr(link).matrix_iter(_MODULE_PIXELS)
    ]
    pixels, side = b"".join(rows), len(rows)
    return QPixmap.fromImage(QImage(pixels, side, side, side, QImage.Format.Format_Grayscale8).copy())
