"""Small widgets that several parts of the window use. All of them show text as plain text."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import TypeVar

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import (
    QFrame,
    QLabel,
    QListWidget,
    QPushButton,
    QTabWidget,
    QToolButton,
    QWidget,
)

from marchland.ui.widgets.actions import literal
from marchland.ui.widgets.icons import icon
from marchland.ui.widgets.layouts import column, row

W = TypeVar("W", bound=QWidget)
_TICKS = {True: Qt.CheckState.Checked, False: Qt.CheckState.Unchecked}


def named(widget: W, name: str) -> W:
    """Give a widget the name that a screen reader says."""
    widget.setAccessibleName(name)
    return widget


def label(
    text: str = "",
    *,
    scale: float = 1,
    bold: bool = False,
    quiet: bool = False,
    wrap: bool = True,
    selectable: bool = False,
) -> QLabel:
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    if selectable:
        made.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    if quiet:
        made.setObjectName("quiet")
    if bold or scale != 1:
        font = made.font()
        font.setPointSizeF(font.pointSizeF() * scale)
        font.setBold(bold)
        made.setFont(font)
    return made


def label_for(control: QWidget, text: str) -> QLabel:
    """A screen reader says it with the control. On Linux it is the only name that a drop-down list has."""
    made = label(literal(text), wrap=False)
    made.setBuddy(control)
    return made


def button(
    text: str, run: Callable[[], object], *, icon_name: str = "", kind: str = "", takes_enter: bool = True
) -> QPushButton:
    """`kind` is "primary" for the one to press, or "row" for one of a list.

    Without `takes_enter`, it never becomes a dialog's default button, and leaves Enter to the fields.
    """
    made = QPushButton(text)
    if not takes_enter:
        made.setAutoDefault(False)
    made.setObjectName(kind)
    if icon_name:
        made.setIcon(icon(icon_name, "white" if kind == "primary" else None))
    made.clicked.connect(lambda: run())
    return made


def tool_button(name: str, icon_name: str, run: Callable[[], object]) -> QToolButton:
    made = QToolButton(autoRaise=True)
    made.setIcon(icon(icon_name))
    made.setToolTip(name)
    made.setAccessibleName(name)
    made.clicked.connect(lambda: run())
    return made


def flat_tabs(name: str) -> QTabWidget:
    made = named(QTabWidget(), name)
    made.tabBar().setAccessibleName(name)
    return made


def wrapping_list(name: str) -> QListWidget:
    """A list of sentences, each shown whole."""
    made = named(QListWidget(), name)
    made.setWordWrap(True)
    made.setTextElideMode(Qt.TextElideMode.ElideNone)
    made.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    made.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
    return made


class CheckList(QListWidget):
    """Names to tick. `itemChanged` fires only for the user's own ticks."""

    @property
    def names(self) -> list[str]:
        return [self.item(n).text() for n in range(self.count())]

    @property
    def ticked(self) -> list[str]:
        return [name for n, name in enumerate(self.names) if self.item(n).checkState() is _TICKS[True]]

    def offer(self, names: Sequence[str], ticked: Collection[str]) -> None:
        with QSignalBlocker(self):
            if list(names) != self.names:
                self.clear()
                self.addItems(names)
            for n, name in enumerate(names):
                self.item(n).setCheckState(_TICKS[name in ticked])


def shortened(name: str, names: Iterable[str]) -> str:
    """Three letters, or as many more as tell it from the others."""
    others = [other for other in names if other != name]
    starts = (name[:length] for length in range(3, len(name)))
    return next((start for start in starts if not any(other.startswith(start) for other in others)), name)


class Banner(QFrame):
    """A strip above the page with a message and buttons. It does not block the window."""

    def __init__(self, text: str, offers: Mapping[str, Callable[[], object]]) -> None:
        super().__init__()
        self.setObjectName("banner")
        self.setAccessibleName("Notice")
        self.text = text
        buttons = (button(name, run) for name, run in offers.items())
        dismiss = tool_button("Dismiss", "close", self.hide)
        self.setLayout(row((label(text), 1), *buttons, dismiss, margin=(12, 5, 6, 5)))


class Banners(QWidget):
    """A column of banners, at most one for each topic."""

    def __init__(self) -> None:
        super().__init__()
        self._column = column(spacing=0)
        self.setLayout(self._column)
        self._posted: dict[str, Banner] = {}

    def post(self, topic: str, text: str, offers: Mapping[str, Callable[[], object]]) -> None:
        """One that has been dismissed stays away, unless it has something new to say."""
        if topic not in self._posted or self._posted[topic].text != text:
            self.withdraw(topic)
            self._posted[topic] = Banner(text, offers)
            self._column.addWidget(self._posted[topic])

    def withdraw(self, *topics: str) -> None:
        for topic in topics:
            if banner := self._posted.pop(topic, None):
                banner.hide()
                banner.deleteLater()
