"""Hot seat: the curtain that hangs over the map between two players, and the clock."""

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QApplication, QDialog, QLabel, QWidget

from marchland.game import MASTER
from marchland.ui.layouts import Card, column, row
from marchland.ui.shell.widgets import button, label
from marchland.ui.table.sitting import Sitting
from marchland.ui.tones import BAD, sized, swatch_of, tone

_HURRY = 30
"""The seconds left when the clock turns red."""
_SAVED_EVERY = 5


def minutes(seconds: int) -> str:
    return f"{seconds // 60}:{seconds % 60:02}"


class Veil(QWidget):
    """Dims the whole of a widget, and holds a card in the middle of it."""

    def __init__(self, over: QWidget) -> None:
        super().__init__(over)
        self.card = Card()
        self.setLayout(column(None, row(None, self.card, None), None, margin=12))
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.setCursor(Qt.CursorShape.ArrowCursor)
        self.setGeometry(over.rect())
        over.installEventFilter(self)
        self.hide()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() is QEvent.Type.Resize and isinstance(watched, QWidget):
            self.setGeometry(watched.rect())
        return False

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(24, 30, 36, 175))


class Curtain(Veil):
    """Nothing secret is under it: while it hangs, the whole window shows the public's view."""

    def __init__(self, sitting: Sitting, over: QWidget, go_on: QWidget) -> None:
        super().__init__(over)
        self._sitting = sitting
        self._drawn_for: object = None
        self.colour, self.heading, self.text = QLabel(), label(scale=1.5, bold=True), label(quiet=True)
        self.look = button("Look at the Board", self.hide)
        self.master = button("Game Master", lambda: sitting.call(MASTER))
        self.go_on = go_on
        self.card.setFixedWidth(400)
        title = row(self.colour, self.heading)
        title.setStretch(1, 1)
        self.card.setLayout(
            column(title, self.text, go_on, row(self.look, self.master), margin=26, spacing=12)
        )
        sitting.changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        sitting, called = self._sitting, self._sitting.rota.called
        occasion = (sitting.rota, called) if sitting.curtained else None
        if occasion == self._drawn_for:
            return
        self._drawn_for = occasion
        self.setVisible(sitting.curtained)
        self.colour.setVisible(bool(called))
        if called:
            name, left = sitting.with_player(called), sitting.rota.seconds_left(called)
            self.colour.setPixmap(swatch_of(sitting.board, called).pixmap(28))
            self.heading.setText(f"{name} to the computer")
            clock = "" if left is None else f" You have {minutes(left)}."
            self.text.setText(f"{sitting.shown.title}. Everyone else, please look away.{clock}")
        else:
            self.heading.setText("All orders are in")
            self.text.setText(
                "Call everyone to the screen. To change your orders, pick your name in the list."
            )
        self.master.setVisible(called != MASTER)
        self.setAccessibleName(self.heading.text())


class Clock(QLabel):
    """Runs while a seat is behind the curtain, and draws the curtain when its time is up."""

    def __init__(self, sitting: Sitting) -> None:
        super().__init__()
        self._sitting = sitting
        self.setAccessibleName("Time left")
        self.setFont(sized(self.font(), 1.3, bold=True))
        self.timer = QTimer(self, interval=1000, timerType=Qt.TimerType.PreciseTimer)
        self.timer.timeout.connect(self._tick)
        sitting.changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        left = self._sitting.rota.seconds_left(self._sitting.seated)
        self.setVisible(left is not None)
        self.setText(minutes(left or 0))
        self.setStyleSheet(f"color: {tone(BAD).name()}" if (left or 0) <= _HURRY else "")
        if not left:
            self.timer.stop()
        elif not self.timer.isActive():
            self.timer.start()

    def _tick(self) -> None:
        sitting, seat = self._sitting, self._sitting.seated or ""
        sitting.rota.tick(seat)
        self._follow()
        if (sitting.rota.seconds_left(seat) or 0) % _SAVED_EVERY == 0:
            sitting.keep_rota()
        if not sitting.rota.seconds_left(seat):
            # A dialog left open, such as the preview of an export, may show this seat's orders.
            for dialog in QApplication.topLevelWidgets():
                if isinstance(dialog, QDialog) and dialog.isVisible() and _belongs(dialog, self.window()):
                    dialog.reject()
            sitting.hand_over()
            sitting.said.emit(f"Time is up for {sitting.name(seat)}. The orders given so far stand.")


def _belongs(widget: QWidget | None, window: QWidget) -> bool:
    return widget is not None and (widget is window or _belongs(widget.parentWidget(), window))
