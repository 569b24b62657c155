"""Rows, columns and cards, to put widgets together in a line of code."""

from collections.abc import Iterable

from PySide6.QtCore import QEvent, QObject, QRectF, Qt
from PySide6.QtGui import QAction, QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QApplication,
    QBoxLayout,
    QFrame,
    QLayout,
    QScrollArea,
    QToolButton,
    QWidget,
)

from marchland.ui.overrides import qt_override
from marchland.ui.widgets.colours import faint

Part = QWidget | QLayout | tuple[QWidget | QLayout, int] | int | None
"""A pair is a part with its stretch factor, a number is a gap in pixels, and None is a gap that stretches."""
Margins = int | tuple[int, int, int, int]
DIALOG_MARGIN = -1
"""Leaves the margin to the platform's style."""


def action_button(action: QAction, text: bool = False) -> QToolButton:
    made = QToolButton(autoRaise=True)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.setDefaultAction(action)
    if text:
        made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    if action.menu():
        made.setStyleSheet("QToolButton::menu-indicator { image: none; }")
        made.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    return made


def row(*parts: Part, margin: Margins = 0, spacing: int = 6) -> QBoxLayout:
    return _box(QBoxLayout.Direction.LeftToRight, parts, margin, spacing)


def column(*parts: Part, margin: Margins = 0, spacing: int = 6) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, parts, margin, spacing)


def _box(direction: QBoxLayout.Direction, parts: Iterable[Part], margin: Margins, spacing: int) -> QBoxLayout:
    box = QBoxLayout(direction)
    box.setContentsMargins(*(margin if isinstance(margin, tuple) else [margin] * 4))
    box.setSpacing(spacing)
    add_parts(box, *parts)
    return box


def add_parts(box: QBoxLayout, *parts: Part) -> None:
    for each in parts:
        part, stretch = each if isinstance(each, tuple) else (each, 0)
        if part is None:
            box.addStretch()
        elif isinstance(part, int):
            box.addSpacing(part)
        elif isinstance(part, QWidget):
            box.addWidget(part, stretch)
        else:
            box.addLayout(part, stretch)


def widget_of(layout: QLayout) -> QWidget:
    made = QWidget()
    made.setLayout(layout)
    return made


def scroll_area(content: QWidget, sideways: bool = False) -> QScrollArea:
    """It has no frame and takes no focus. It scrolls `sideways` only if asked to."""
    area = QScrollArea(widgetResizable=True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    if not sideways:
        area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidget(content)
    return area


def discard(widget: QWidget) -> None:
    """Take a widget out of its window now, though one of its own signals may still be running."""
    widget.hide()
    widget.setParent(None)
    widget.deleteLater()


class Card(QFrame):
    """A rounded frame, in a pane or floating over the map."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.setCursor(Qt.CursorShape.ArrowCursor)

    @qt_override
    def paintEvent(self, event: object) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(faint(0.28))
            painter.setBrush(QApplication.palette().base())
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 7, 7)


class CardOverlay(QWidget):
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

    @qt_override
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() is QEvent.Type.Resize and isinstance(watched, QWidget):
            self.setGeometry(watched.rect())
        return False

    @qt_override
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(24, 30, 36, 175))
