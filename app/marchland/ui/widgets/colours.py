"""Colours and fonts that are legible in both the light and the dark scheme."""

from html import escape

from PySide6.QtGui import QColor, QFont, QIcon
from PySide6.QtWidgets import QApplication, QLabel

from marchland.board import Board
from marchland.game import Status
from marchland.render.primitives import blend
from marchland.ui.widgets.icons import swatch

GOOD, WARNING, BAD = ("#26713f", "#7ccb95"), ("#96590a", "#eab761"), ("#b0322a", "#f29189")
"""Each for a light window and for a dark one."""


def is_dark() -> bool:
    return QApplication.palette().window().color().lightness() < 128


def scheme_colour(pair: tuple[str, str]) -> QColor:
    return QColor(pair[is_dark()])


def legible(colour: QColor) -> QColor:
    """A power's colour, made light or dark enough for a thin line on the window's."""
    low, high = (0.55, 1.0) if is_dark() else (0.0, 0.58)
    return QColor.fromHslF(
        colour.hslHueF(), colour.hslSaturationF(), min(max(colour.lightnessF(), low), high)
    )


def status_colour(status: Status) -> QColor:
    colours = {Status.DONE: GOOD, Status.BEATEN: BAD, Status.CUT: WARNING, Status.ILLEGAL: BAD}
    return scheme_colour(colours[status]) if status in colours else faint()


def faint(strength: float = 0.62) -> QColor:
    """Blend the window's colour (at 0) with its text colour (at 1)."""
    palette = QApplication.palette()
    return QColor(blend(palette.window().color().name(), palette.windowText().color().name(), strength))


def sized(font: QFont, scale: float = 1, bold: bool = False) -> QFont:
    font = QFont(font)
    font.setPointSizeF(font.pointSizeF() * scale)
    font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    return font


def coloured(text: str, colour: QColor) -> str:
    """Escape text, and wrap it in HTML that colours it."""
    return f'<span style="color: {colour.name()}">{escape(text)}</span>'


def tinted(colour: QColor | str, opacity: float) -> QColor:
    made = QColor(colour)
    made.setAlphaF(opacity)
    return made


def colour_of(board: Board, seat: str) -> QColor:
    return QColor(board.powers[seat].colour if seat in board.powers else "#808080")


def swatch_of(board: Board, seat: str) -> QIcon:
    return swatch(colour_of(board, seat).name())


def swatch_label(board: Board, seat: str) -> QLabel:
    return QLabel(pixmap=swatch_of(board, seat).pixmap(16))
