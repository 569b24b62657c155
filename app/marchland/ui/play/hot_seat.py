"""Hot seat: the curtain that hangs over the map between two players, and the clock."""

from collections.abc import Iterator
from functools import partial
from itertools import groupby

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QApplication, QDialog, QLabel, QWidget

from marchland.game import MASTER, PUBLIC
from marchland.game.snapshot import Snapshot
from marchland.ui.play.model import PlayModel
from marchland.ui.widgets.colours import BAD, WARNING, scheme_colour, sized, swatch_of
from marchland.ui.widgets.controls import button, label, named
from marchland.ui.widgets.layouts import CardOverlay, column, row

_HURRY = 30
"""The seconds left when the clock turns red."""
_SAVED_EVERY = 5


def minutes(seconds: int) -> str:
    return f"{seconds // 60}:{seconds % 60:02}"


class Curtain(CardOverlay):
    """Nothing secret is under it: while it hangs, the whole window shows the public's view."""

    def __init__(self, model: PlayModel, over: QWidget, go_on: QWidget) -> None:
        super().__init__(over)
        self._screen = model.screen
        self._shown_for: object = None
        self.colour, self.heading, self.text = QLabel(), label(scale=1.5, bold=True), label(quiet=True)
        self.log = named(label(), "What every player should know")
        self.log.setStyleSheet(f"color: {scheme_colour(WARNING).name()}")
        self.look = button("Look at the Board", self.hide)
        self.master = button("Game Master", partial(model.screen.call, MASTER))
        self.go_on = go_on
        self.card.setFixedWidth(420)
        title = row(self.colour, (self.heading, 1))
        self.card.setLayout(
            column(title, self.text, self.log, go_on, row(self.look, self.master), margin=26, spacing=12)
        )
        model.changed.connect(self._follow)
        self._follow(model.snapshot)

    def _follow(self, shown: Snapshot) -> None:
        called = self._screen.called
        occasion = (shown.moment, called, shown.log, not shown.waiting) if self._screen.curtained else None
        if occasion == self._shown_for:
            return  # It may have been lifted to look at the board.
        self._shown_for = occasion
        # While only phones are waited for, the computer is the table's board.
        self.setVisible(self._screen.curtained and bool(called or not shown.waiting))
        self.colour.setVisible(called in shown.board.powers)
        if called:
            left = self._screen.controller.permissions.seconds_left(called)
            self.colour.setPixmap(swatch_of(shown.board, called).pixmap(28))
            self.heading.setText(f"{shown.with_player(called)} to the computer")
            clock = "" if left is None else f" You have {minutes(left)}."
            warning = " The game master sees every power's orders and secrets." if called == MASTER else ""
            self.text.setText(f"{shown.view.title}. Everyone else, please look away.{clock}{warning}")
        else:
            self.heading.setText("All orders are in")
            self.text.setText(
                "Call everyone to the screen. To change your orders, pick your name in the list."
            )
        self.log.setText("\n".join(_log_lines(shown)))
        self.log.setVisible(bool(shown.log))
        self.master.setVisible(shown.taking_turns and called != MASTER)
        self.setAccessibleName(self.heading.text())


def _log_lines(shown: Snapshot) -> Iterator[str]:
    """A paragraph for each phase, so that a long log still fits."""
    for phase, entries in groupby(shown.log, lambda entry: entry.phase):
        texts = (
            e.text if e.times == 1 else f"{e.text.removesuffix('.')} ({e.times} times)." for e in entries
        )
        yield " ".join([*([] if phase == shown.public.phase else ["Last phase:"]), *texts])


class Clock(QLabel):
    """Runs while a seat's view is open, and draws the curtain when its time is up.

    With phones it is the one clock for the table, which starts when the phase is first shown.
    """

    time_is_up = Signal()
    """Comes just before the last second is counted."""

    def __init__(self, model: PlayModel) -> None:
        super().__init__()
        self._model = model
        self.setAccessibleName("Time left")
        self.setFont(sized(self.font(), 1.3, bold=True))
        self.timer = QTimer(self, interval=1000, timerType=Qt.TimerType.PreciseTimer)
        self.timer.timeout.connect(self._tick)
        model.changed.connect(self._follow)
        self._follow()

    @property
    def _seat(self) -> str | None:
        shown = self._model.snapshot
        if self._model.screen.hosting:
            return PUBLIC if shown.waiting and (shown.present or shown.clock_started) else None
        return shown.viewer or None

    @property
    def _left(self) -> int | None:
        seat = self._seat
        return None if seat is None else self._model.controller.permissions.seconds_left(seat)

    def _follow(self) -> None:
        left = self._left
        self.setVisible(left is not None)
        self.setText(minutes(left or 0))
        self.setStyleSheet(f"color: {scheme_colour(BAD).name()}" if (left or 0) <= _HURRY else "")
        if not left:
            self.timer.stop()
        elif not self.timer.isActive():
            self.timer.start()

    def _tick(self) -> None:
        model, seat = self._model, self._seat
        if seat is None:
            return
        if self._left == 1:
            self.time_is_up.emit()
        left = model.controller.tick(seat)
        self._follow()
        if left in (_HURRY, 0):
            QApplication.beep()
        if left and left % _SAVED_EVERY == 0:
            model.document.changed.emit()
        elif not left:
            # A dialog left open, such as the preview of an export, may show this seat's orders.
            for dialog in QApplication.topLevelWidgets():
                if isinstance(dialog, QDialog) and dialog.isVisible() and _belongs(dialog, self.window()):
                    dialog.reject()
            model.screen.stand_up()
            whose = f" for {model.snapshot.name(seat)}" if seat else ""
            model.said.emit(f"Time is up{whose}. The orders given so far stand.")


def _belongs(widget: QWidget | None, window: QWidget) -> bool:
    return widget is not None and (widget is window or _belongs(widget.parentWidget(), window))
