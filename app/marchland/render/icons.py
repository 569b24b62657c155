"""Units as small pictures, for lists and buttons."""

from PySide6.QtGui import QIcon, QImage, QPainter, QPixmap

from marchland.atlas.model import Map
from marchland.render.ink import Stamp
from marchland.render.painting import blank_image, paint
from marchland.render.style import style_of
from marchland.render.symbols import unit_figure

_SIDES = (16, 24, 32, 48, 64)
_UNIT = 100


def unit_icon(map: Map, symbol: str, power: str | None = None) -> QIcon:
    """A unit as the map shows it; grey where it has no power."""
    icon = QIcon()
    for side in _SIDES:
        pixmap = QPixmap.fromImage(unit_image(map, symbol, power, side))
        icon.addPixmap(pixmap)
        icon.addPixmap(pixmap, QIcon.Mode.Selected)  # Qt's own would fade into the selected row.
    return icon


def unit_image(map: Map, symbol: str, power: str | None, side: int) -> QImage:
    style = style_of(map, _UNIT)
    figure = unit_figure(symbol, style.livery(power), style)
    scale = side / max(figure.bounds.width(), figure.bounds.height())
    image, middle = blank_image(side, side), figure.bounds.center()
    with QPainter(image) as painter:
        painter.translate(side / 2, side / 2)
        painter.scale(scale, scale)
        paint(painter, [Stamp(figure, (-middle.x(), -middle.y()))])
    return image
