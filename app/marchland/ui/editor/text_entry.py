"""Typing a line of text, in the options bar or on the map itself."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QPoint, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from marchland.mapmodel.shapes import Place
from marchland.ui.canvas import MapView
from marchland.ui.editor import marks
from marchland.ui.overrides import qt_override

_LONGEST = 32767
"""Qt's own limit."""
_STYLE = (
    "background: white; color: black; placeholder-text-color: gray;"
    f"border: 2px solid {marks.ACCENT}; border-radius: 5px; padding: 3px;"
)


class Entry(QLineEdit):
    escaped = Signal()

    def __init__(self, name: str, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setAccessibleName(name)

    @qt_override
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.escaped.emit()
        else:
            super().keyPressEvent(event)
        event.accept()  # Otherwise Enter and the arrows go on to the map.


class MapEntry(Entry):
    """A text field on the map. Enter, Tab or a click elsewhere keeps what was typed; Escape drops it."""

    def __init__(self, view: MapView) -> None:
        super().__init__("Name", view)
        self._view = view
        self._place: Place = (0, 0)
        self._keep: Callable[[str], object] | None = None
        self._then: Callable[[], None] | None = None
        self.setStyleSheet(_STYLE)
        self.setFixedWidth(140)
        self.hide()
        self.returnPressed.connect(self._go_on)
        self.escaped.connect(self.drop)
        self.textEdited.connect(view.refresh)
        view.moved.connect(self._follow)

    @property
    def asking(self) -> bool:
        return self._keep is not None

    def ask(
        self, place: Place, text: str, keep: Callable[[str], object], then: Callable[[], None] | None = None
    ) -> None:
        """`keep` gets the text if it was changed, and `then` is called after Enter or Tab."""
        self._place, self._keep, self._then = place, keep, then
        self.setMaxLength(_LONGEST)
        self.setPlaceholderText("Type a name")
        self.setText(text)
        self.selectAll()
        self._view.reveal(place)
        self._follow()
        self.show()
        self.setFocus()
        self._view.refresh()

    def hold(self, message: str) -> None:
        """Stay open and take no text, so that someone who types on does not set off the tools' keys."""
        self.ask(self._place, "", lambda _: None, partial(self.hold, message))
        self.setMaxLength(0)
        self.setPlaceholderText(message)

    @property
    def holding(self) -> bool:
        return self.asking and not self.maxLength()

    def drop(self) -> None:
        self._keep = None
        if self.hasFocus():
            self._view.setFocus()
        self.hide()
        self._view.refresh()

    def finish(self) -> None:
        keep = self._keep
        self.drop()
        if keep and self.isModified() and self.text().strip():
            keep(self.text())

    @qt_override
    def event(self, event: QEvent) -> bool:
        if (
            isinstance(event, QKeyEvent)
            and event.type() is QEvent.Type.KeyPress
            and event.key() == Qt.Key.Key_Tab
        ):
            self._go_on()
            return True
        return super().event(event)

    @qt_override
    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        passing = (Qt.FocusReason.ActiveWindowFocusReason, Qt.FocusReason.PopupFocusReason)
        if self.asking and event.reason() not in passing:
            self.finish()

    def _go_on(self) -> None:
        then = self._then
        self.finish()
        if then:
            then()

    def _follow(self) -> None:
        if self.asking:
            self.adjustSize()
            corner = self._view.to_widget(self._place) - self.rect().center()
            room = self._view.size() - self.size()
            self.move(QPoint(min(max(corner.x(), 0), room.width()), min(max(corner.y(), 0), room.height())))
