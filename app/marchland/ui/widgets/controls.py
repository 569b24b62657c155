"""Small widgets that several parts of the window use. All of them show text as plain text."""

from collections.abc import Callable, Iterable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QFrame,
    QHBoxLayout,
    QLabel,
    QPushButton,
    QTabWidget,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from marchland.ui.widgets.actions import icon, literal


def label(
    text: str = "", *, scale: float = 1, bold: bool = False, quiet: bool = False, wrap: bool = True
) -> QLabel:
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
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


def button(text: str, run: Callable[[], object], *, icon_name: str = "", kind: str = "") -> QPushButton:
    """`kind` is "primary" for the one to press, or "row" for one of a list."""
    made = QPushButton(text)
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
    made = QTabWidget()
    made.setAccessibleName(name)
    made.tabBar().setAccessibleName(name)
    return made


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
        row = QHBoxLayout(self)
        row.setContentsMargins(12, 5, 6, 5)
        row.addWidget(label(text), 1)
        for name, run in offers.items():
            row.addWidget(button(name, run))
        row.addWidget(tool_button("Dismiss", "close", self.hide))


class Banners(QWidget):
    """A column of banners, at most one for each topic."""

    def __init__(self) -> None:
        super().__init__()
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(0)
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
