"""The small pieces that give Play mode one look, in light and in dark."""

from html import escape

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QAction, QColor, QFont, QIcon, QPainter, QPen, QPixmap
from PySide6.QtWidgets import (
    QApplication,
    QBoxLayout,
    QFrame,
    QLayout,
    QToolButton,
    QWidget,
)

from marchland.board import Board
from marchland.game import Status

GOOD, WARY, BAD = ("#26713f", "#7ccb95"), ("#96590a", "#eab761"), ("#b0322a", "#f29189")
"""Each for a light window and for a dark one."""


def _dark() -> bool:
    return QApplication.palette().window().color().lightness() < 128


def tone(pair: tuple[str, str]) -> QColor:
    return QColor(pair[_dark()])


def legible(colour: QColor) -> QColor:
    """A power's colour, made light or dark enough for a thin line on the window's."""
    low, high = (0.55, 1.0) if _dark() else (0.0, 0.58)
    return QColor.fromHslF(
        colour.hslHueF(), colour.hslSaturationF(), min(max(colour.lightnessF(), low), high)
    )


def status_tone(status: Status) -> QColor:
    tones = {Status.DONE: GOOD, Status.BEATEN: BAD, Status.CUT: WARY, Status.ILLEGAL: BAD}
    return tone(tones[status]) if status in tones else faint()


def faint(strength: float = 0.62) -> QColor:
    """Between the window's colour, at 0, and its text's."""
    palette = QApplication.palette()
    ground, ink = palette.window().color(), palette.windowText().color()
    channels = zip(_channels(ground), _channels(ink), strict=True)
    return QColor(*(round(low + (high - low) * strength) for low, high in channels))


def _channels(colour: QColor) -> tuple[int, int, int]:
    return colour.red(), colour.green(), colour.blue()


def sized(font: QFont, scale: float = 1, bold: bool = False) -> QFont:
    font = QFont(font)
    font.setPointSizeF(font.pointSizeF() * scale)
    font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    return font


def inked(text: str, colour: QColor) -> str:
    """Plain text as rich text of a colour."""
    return f'<span style="color: {colour.name()}">{escape(text)}</span>'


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


def row(*parts: QWidget | QLayout | None, margin: int = 0, spacing: int = 6) -> QBoxLayout:
    """None stands for a stretch."""
    return _box(QBoxLayout.Direction.LeftToRight, parts, margin, spacing)


def column(*parts: QWidget | QLayout | None, margin: int = 0, spacing: int = 6) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, parts, margin, spacing)


def _box(
    direction: QBoxLayout.Direction, parts: tuple[QWidget | QLayout | None, ...], margin: int, spacing: int
) -> QBoxLayout:
    box = QBoxLayout(direction)
    box.setContentsMargins(margin, margin, margin, margin)
    box.setSpacing(spacing)
    for part in parts:
        if part is None:
            box.addStretch()
        elif isinstance(part, QWidget):
            box.addWidget(part)
        else:
            box.addLayout(part)
    return box


def discard(widget: QWidget) -> None:
    """Take a widget out of its window now, though one of its own signals may still be running."""
    widget.hide()
    widget.setParent(None)
    widget.deleteLater()


def colour_of(board: Board, seat: str) -> QColor:
    return QColor(board.powers[seat].colour if seat in board.powers else "#808080")


def paint_swatch(painter: QPainter, box: QRectF, colour: QColor) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QPen(legible(colour) if _dark() else colour.darker(150), box.width() / 11))
    painter.setBrush(colour)
    painter.drawRoundedRect(box, box.width() / 4, box.width() / 4)


def swatch(board: Board, seat: str) -> QIcon:
    pixmap = QPixmap(32, 32)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        paint_swatch(painter, QRectF(5, 5, 22, 22), colour_of(board, seat))
    return QIcon(pixmap)


class Card(QFrame):
    """A rounded sheet, in a pane or floating over the map."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.setCursor(Qt.CursorShape.ArrowCursor)

    def paintEvent(self, event: object) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(faint(0.28))
            painter.setBrush(QApplication.palette().base())
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 7, 7)
