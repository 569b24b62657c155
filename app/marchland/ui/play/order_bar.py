"""The bar above the map, which holds the menu of the unit being ordered."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QSizePolicy, QToolBar

from marchland.ui.canvas import MapView
from marchland.ui.widgets.actions import action, literal
from marchland.ui.widgets.controls import label
from marchland.ui.widgets.layouts import row


class Entry(NamedTuple):
    text: str
    key: str
    run: Callable[[], object]


class OrderBar(QFrame):
    """A caption and a row of buttons, or else the view's hint.

    It stands outside the map, so it never covers a province, and it keeps its height, so the map never
    moves between two clicks. Buttons that do not fit go into the toolbar's own overflow menu.
    """

    def __init__(self, view: MapView) -> None:
        super().__init__()
        self.setObjectName("order-bar")
        self.entries: Sequence[Entry] = ()
        self._view = view
        self.caption = label(wrap=False)
        self.caption.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.buttons = QToolBar("Orders")
        self.buttons.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Preferred)
        self.setLayout(row((self.caption, 1), self.buttons, None, margin=(10, 0, 4, 0), spacing=10))
        self.setFixedHeight(self.fontMetrics().height() + 20)
        view.hint_changed.connect(self._show_hint)

    def offer(self, entries: Sequence[Entry], caption: str = "") -> None:
        for old in self.buttons.actions():
            self.buttons.removeAction(old)
            old.deleteLater()  # It may be the one that was just clicked.
        self.entries = entries
        for entry in entries:
            text = f"{entry.text} ({entry.key})" if entry.key else entry.text
            button = self.buttons.widgetForAction(action(self.buttons, literal(text), entry.run))
            button.setObjectName("entry")
            button.setAccessibleName(entry.text)
            button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._set_caption(caption if entries else self._view.hint)

    def point_at(self, index: int | None) -> None:
        """Show which entry the keyboard is on."""
        for number, each in enumerate(self.buttons.actions()):
            each.setCheckable(number == index)
            each.setChecked(number == index)

    def _show_hint(self, hint: str) -> None:
        if not self.entries:
            self._set_caption(hint)

    def _set_caption(self, text: str) -> None:
        self.caption.setText(text)
        self.caption.setMaximumWidth(self.caption.fontMetrics().horizontalAdvance(text) + 4)
