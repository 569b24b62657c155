"""Text as outlines of its font, so that it looks the same at every size and in every file."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path

from PySide6.QtCore import QByteArray, QLoggingCategory, QRectF, Qt
from PySide6.QtGui import QFont, QFontDatabase, QFontMetricsF, QPainterPath, QTextLayout, QTransform

from marchland.bundled import resource
from marchland.mapmodel.decorations import Face, FontFile
from marchland.mapmodel.index import CACHED_PARTS
from marchland.mapmodel.shapes import Place
from marchland.render.primitives import Shape
from marchland.render.qt import start_headless

_EM = 256
_LEADING = 1.02
_BASELINE = 0.29
"""Below the middle of a line, in ems."""
_SUBTITLE = 0.72


@dataclass(frozen=True, slots=True)
class Label:
    """Lines of text, centred on a point."""

    lines: tuple[str, ...]
    size: float
    face: Face = Face.ROMAN
    at: Place = (0, 0)
    angle: float = 0
    """Degrees clockwise."""
    tracking: float = 0
    """Room between letters, in ems."""
    subtitle: str = ""
    """A last line, smaller and in italics."""
    font: str = ""
    """A family from `family_of`, or "" for the bundled one."""

    @property
    def extent(self) -> tuple[float, float]:
        width = _width(self.lines, self.face, self.tracking, self.font)
        if self.subtitle:
            width = max(width, _SUBTITLE * _advance(self.subtitle, Face.ITALIC, self.font))
        return width * self.size, self.rows * _LEADING * self.size

    @property
    def rows(self) -> float:
        return len(self.lines) + _SUBTITLE * bool(self.subtitle)

    @property
    def frame(self) -> QPainterPath:
        """The tilted box that holds the text."""
        width, height = self.extent
        path = QPainterPath()
        path.addRect(QRectF(-width / 2, -height / 2, width, height))
        return QTransform().translate(*self.at).rotate(self.angle).map(path)

    def fitted(self, width: float) -> "Label":
        """The label, made smaller if it is wider than `width`."""
        return replace(self, size=self.size * min(1, width / max(self.extent[0], 1e-9)))

    def starting(self, x: float, y: float) -> "Label":
        """The label, moved so that its left end is at (x, y)."""
        return replace(self, at=(x + self.extent[0] / 2, y))

    def shapes(self, colour: str, halo: str = "") -> list[Shape]:
        path = _outlines(self)
        letters = Shape(path, fill=colour, text=" ".join((*self.lines, self.subtitle)).strip())
        return [Shape(path, stroke=halo, width=0.24 * self.size), letters] if halo else [letters]


def font_file(face: Face) -> Path:
    return resource("fonts", f"CharisSIL-{face.value}.ttf")


@lru_cache(maxsize=8)
def family_of(installed: str, file: FontFile | None) -> str:
    """The family to letter a map in: that of its own font, or the one that it names if it is installed."""
    start_headless()
    if file:
        number = QFontDatabase.addApplicationFontFromData(QByteArray(file.data))
        return next(iter(QFontDatabase.applicationFontFamilies(number)), "")
    return installed if installed and QFontDatabase.hasFamily(installed) else ""


def lacking_letters(texts: Iterable[str]) -> list[str]:
    """The texts that have a letter which no installed font can draw."""
    return [text for text in dict.fromkeys(texts) if not text.isascii() and _lacks_letters(text)]


def _lacks_letters(text: str) -> bool:
    layout = QTextLayout(text, _font(Face.ROMAN))
    layout.beginLayout()
    layout.createLine()
    layout.endLayout()
    return any(0 in run.glyphIndexes() or not run.rawFont().familyName() for run in layout.glyphRuns(0, -1))


@lru_cache(maxsize=256)
def _font(face: Face, tracking: float = 0, family: str = "") -> QFont:
    font = QFont([family, _family(face)] if family else [_family(face)])
    font.setPixelSize(_EM)
    font.setItalic(face is Face.ITALIC)
    font.setBold(face is Face.BOLD)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    if tracking:
        font.setLetterSpacing(QFont.SpacingType.AbsoluteSpacing, tracking * _EM)
    return font


@cache
def _family(face: Face) -> str:
    start_headless()
    # Qt would list every font that lacks a script. `lacking_letters` says it once.
    QLoggingCategory.setFilterRules("qt.text.font.db=false")
    number = QFontDatabase.addApplicationFont(str(font_file(face)))
    return QFontDatabase.applicationFontFamilies(number)[0]


@lru_cache(maxsize=CACHED_PARTS)
def _advance(text: str, face: Face, family: str) -> float:
    return QFontMetricsF(_font(face, 0, family)).horizontalAdvance(text) / _EM


@lru_cache(maxsize=CACHED_PARTS)
def _width(lines: tuple[str, ...], face: Face, tracking: float, family: str) -> float:
    return max(_advance(line, face, family) + tracking * (len(line) - 1) for line in lines)


@lru_cache(maxsize=4096)
def _outlines(label: Label) -> QPainterPath:
    path = QPainterPath()
    path.setFillRule(Qt.FillRule.WindingFill)
    for row, line in enumerate(label.lines):
        width = _width((line,), label.face, label.tracking, label.font)
        baseline = (row - (label.rows - 1) / 2) * _LEADING + _BASELINE
        path.addText(-width / 2 * _EM, baseline * _EM, _font(label.face, label.tracking, label.font), line)
    if label.subtitle:
        subtitle = Label((label.subtitle,), _SUBTITLE * _EM, Face.ITALIC, font=label.font)
        path.addPath(_outlines(subtitle).translated(0, len(label.lines) / 2 * _LEADING * _EM))
    scale = label.size / _EM
    return QTransform().translate(*label.at).rotate(label.angle).scale(scale, scale).map(path)
