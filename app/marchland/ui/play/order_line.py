"""A line to type an order into, which says how it is being read and offers ways to finish it."""

from collections.abc import Iterable, Sequence
from functools import partial
from html import escape
from itertools import islice

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QLabel, QLineEdit, QWidget

from marchland.board import province_of
from marchland.game import MASTER, Reading
from marchland.game.messages.pasting import paste
from marchland.ui.overrides import qt_override
from marchland.ui.play.completions import completions
from marchland.ui.play.model import PlayModel
from marchland.ui.widgets.actions import ENTER
from marchland.ui.widgets.colours import BAD, GOOD, WARNING, coloured, faint, scheme_colour
from marchland.ui.widgets.controls import named
from marchland.ui.widgets.layouts import column
from marchland.wording import capitalised

_MOST_OFFERS = 6


class OrderLine(QWidget):
    pasted = Signal(str)
    """A message of several lines was pasted here."""
    left = Signal()
    """Escape was pressed on an empty line."""

    def __init__(self, model: PlayModel) -> None:
        super().__init__()
        self._model = model
        self.offers: list[tuple[str, str]] = []
        """The seats and orders that the line may mean."""
        self._highlighted: int | None = None
        self._readings: Sequence[Reading] = ()
        self.reading = QLabel(textFormat=Qt.TextFormat.RichText, wordWrap=True, indent=4)
        self.reading.linkActivated.connect(lambda number: self._give(*self.offers[int(number)]))
        self.edit = named(QLineEdit(placeholderText="Type an order", maxLength=400), "Order")
        self.edit.setTextMargins(3, 2, 3, 2)
        self.edit.textChanged.connect(self._read)
        self.edit.installEventFilter(self)
        self.setFocusProxy(self.edit)
        self.setLayout(column(self.reading, self.edit, spacing=4))
        # Unlike clear(), this empties the line's own undo history too.
        model.viewer_changed.connect(lambda: self.edit.setText(""))
        model.resolved.connect(self.edit.clear)
        model.changed.connect(self._read)
        self._read()

    def type_on(self, text: str = "") -> None:
        self.edit.setFocus()
        self.edit.insert(text)

    def enter_typed(self) -> bool:
        """Give the order on the line, if there is one. False if it cannot be read without guessing."""
        if not (self.edit.text().strip() and self._model.snapshot.seats):
            return True
        if self._highlighted is None and not (
            self._readings and all(reading.order for reading in self._readings)
        ):
            return False
        self._enter()
        return True

    @qt_override
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not (isinstance(event, QKeyEvent) and event.type() is QEvent.Type.KeyPress):
            return False
        key = event.key()
        if key in ENTER:
            self._enter()
        elif key in (Qt.Key.Key_Down, Qt.Key.Key_Up) and self.offers:
            by = 1 if key == Qt.Key.Key_Down else -1
            index = min(by, 0) if self._highlighted is None else self._highlighted + by
            self._highlighted = index % len(self.offers)
            self._show()
        elif key == Qt.Key.Key_Tab and (completed := self._completed()):
            self.edit.setText(completed)
        elif key == Qt.Key.Key_Escape:
            self.edit.clear() if self.edit.text() else self.left.emit()
        elif (
            event.matches(QKeySequence.StandardKey.Paste) and "\n" in QApplication.clipboard().text().strip()
        ):
            self.pasted.emit(QApplication.clipboard().text())
        else:
            return False
        return True

    def _completed(self) -> str | None:
        """The offer that the keyboard is on, or the line as it is read, or else the first offer."""
        read = [r.order for r in self._readings if len(self._readings) == 1 and self._highlighted is None]
        orders = (*read, *(order for _, order in self.offers[self._highlighted or 0 :]))
        return next((order for order in orders if order and order != self.edit.text()), None)

    def _read(self) -> None:
        model, text = self._model, self.edit.text()
        self._readings, self.offers, self._highlighted = (), [], None
        if text.strip() and model.snapshot.seats:
            self._readings = self._parse(text)
            offers = [(reading.seat, order) for reading in self._readings for order in reading.candidates]
            if not offers:
                roots = {seat: model.snapshot.orders[seat].choices for seat in self._seats()}
                found = completions(model.snapshot.board, roots, text)
                offers = [(seat, choice.order or "") for seat, choice in islice(found, _MOST_OFFERS)]
            read = {reading.order for reading in self._readings}
            self.offers = [offer for offer in dict.fromkeys(offers) if offer[1] not in read]
        self._show()

    def _parse(self, text: str) -> Sequence[Reading]:
        """For the seat in its heading; or else one for which it is legal, the unit's owner, or the active."""
        shown = self._model.snapshot
        sender = None if shown.viewer == MASTER else shown.viewer
        trial = partial(self._model.controller.trial, shown.viewer, sender)
        if ":" in text and (headed := paste(trial(), text, sender)) and all(r.seat for r in headed):
            return headed
        drafts = trial()
        seats = [*self._seats(), *([MASTER] if drafts.may_overrule(shown.viewer) else [])]
        tried = {seat: drafts.read(seat, [text], shown.showing.ahead) for seat in seats}

        def rank(seat: str) -> tuple[bool, bool, bool]:
            options = shown.orders[seat].choices.options if seat in shown.orders else ()
            own, readings = {province_of(choice.at) for choice in options if choice.at}, tried[seat]
            return (
                any(r.order and not r.problem for r in readings),
                any(r.candidates for r in readings),
                any(province_of(r.at) in own for r in readings),
            )

        return tried[max(tried, key=rank)]

    def _seats(self) -> list[str]:
        return sorted(self._model.snapshot.seats, key=lambda seat: seat != self._model.active)

    def _show(self) -> None:
        lines = []
        for reading in self._readings:
            if reading.order:
                lines.append(
                    f"{coloured(self._model.snapshot.name(reading.seat), faint())}&nbsp; {described(reading)}"
                )
            elif reading.candidates or not self.offers:
                lines.append(coloured(capitalised(reading.problem), faint(0.8)))
        for number, link in enumerate(links(order for _, order in self.offers)):
            seat = self.offers[number][0]
            several = len({seat for seat, _ in self.offers}) > 1
            whose = f"&nbsp; {escape(self._model.snapshot.name(seat))}" if several else ""
            lines.append(f"<b>▸ {link}{whose}</b>" if number == self._highlighted else f"{link}{whose}")
        self.reading.setText("<br>".join(lines))
        self.reading.setVisible(bool(lines))

    def _enter(self) -> None:
        if self._highlighted is not None:
            self._give(*self.offers[self._highlighted])
        elif self._readings and all(reading.order for reading in self._readings):
            self._give(self._readings[0].seat, "\n".join(r.order or "" for r in self._readings))
        elif self.offers:
            self._highlighted = 0
            self._show()

    def _give(self, seat: str, orders: str) -> None:
        self.edit.clear()
        for reading in self._model.give(seat, orders)[-1:]:
            self._model.focus(seat, reading.at)


def links(orders: Iterable[str], prefix: str = "") -> list[str]:
    """Each link's address is `prefix` and the order's index."""
    return [
        f'<a href="{prefix}{index}" style="text-decoration: none">{escape(order)}</a>'
        for index, order in enumerate(orders)
    ]


def described(reading: Reading, prefix: str = "") -> str:
    if reading.order is None:
        lines = [
            coloured(capitalised(reading.problem or "not read"), scheme_colour(BAD)),
            *links(reading.candidates, prefix),
        ]
    elif reading.problem:
        lines = [
            f"<b>{escape(reading.order)}</b>",
            coloured(capitalised(reading.problem), scheme_colour(WARNING)),
        ]
    else:
        lines = [f"<b>{coloured(reading.order, scheme_colour(GOOD))}</b>"]
    if reading.meaning:
        lines.append(escape(reading.meaning))
    if reading.replaces:
        lines.append(coloured(f"In place of {reading.replaces}", scheme_colour(WARNING)))
    return "<br>".join(lines)
