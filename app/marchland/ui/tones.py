"""Colours and type that read in a light window and in a dark one."""

from html import escape

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QIcon, QPainter, QPen, QPixmap
from PySide6.QtWidgets import (
    QApplication,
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
