"""The window's one icon set: Material Design Icons, from the font that QtAwesome ships.

The package itself is not imported: with QtPy and its eleven other fonts it takes a fifth of the start.
"""

import json
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QIconEngine, QPainter, QPalette, QPen, QPixmap
from PySide6.QtWidgets import QApplication

from marchland.ui.overrides import qt_override


def icon(name: str, colour: str | None = None) -> QIcon:
    """An icon by its name in the set, such as "undo". Without a colour it follows light and dark."""
    return QIcon(_Glyph(chr(int(_font()[1][name], 16)), colour))


@lru_cache(maxsize=256)
def swatch(colour: str) -> QIcon:
    """A patch of colour."""
    pixmap = QPixmap(48, 48)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor("#808080"), 3))
        painter.setBrush(QColor(colour))
        painter.drawRoundedRect(4, 4, 40, 40, 9, 9)
    made = QIcon(pixmap)
    made.addPixmap(pixmap, QIcon.Mode.Selected)
    return made


@cache
def _font() -> tuple[str, dict[str, str]]:
    """The font's family, and the code of each icon."""
    package = find_spec("qtawesome")
    assert package and package.origin
    files = {path.suffix: path for path in Path(package.origin).parent.glob("fonts/materialdesignicons6-*")}
    family = QFontDatabase.applicationFontFamilies(QFontDatabase.addApplicationFont(str(files[".ttf"])))[0]
    return family, json.loads(files[".json"].read_bytes())


class _Glyph(QIconEngine):
    def __init__(self, character: str, colour: str | None) -> None:
        super().__init__()
        self._character, self._colour = character, colour

    @qt_override
    def clone(self) -> QIconEngine:
        return _Glyph(self._character, self._colour)

    @qt_override
    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        font = QFont(_font()[0])
        font.setPixelSize(max(1, rect.height()))
        font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
        font.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
        painter.save()
        painter.setFont(font)
        painter.setPen(self._ink(mode))
        painter.drawText(rect, Qt.AlignmentFlag.AlignCenter, self._character)
        painter.restore()

    @qt_override
    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        pixmap = QPixmap(size)
        pixmap.fill(Qt.GlobalColor.transparent)
        if not pixmap.isNull():
            with QPainter(pixmap) as painter:
                self.paint(painter, QRect(QPoint(), size), mode, state)
        return pixmap

    def _ink(self, mode: QIcon.Mode) -> QColor:
        palette = QApplication.palette()
        if mode is QIcon.Mode.Disabled:
            return palette.color(QPalette.ColorGroup.Disabled, QPalette.ColorRole.WindowText)
        if self._colour:
            return QColor(self._colour)
        return (palette.highlightedText() if mode is QIcon.Mode.Selected else palette.windowText()).color()
