"""Text as outlines of the bundled font, so that it looks the same at every size and in every file."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cache, lru_cache

from PySide6.QtCore import QLoggingCategory, QRectF, Qt
from PySide6.QtGui import QFont, QFontDatabase, QFontMetricsF, QPainterPath, QTextLayout, QTransform

from marchland.atlas.index import CACHED_PARTS
from marchland.atlas.shapes import Place
from marchland.bundled import resource
from marchland.render.ink import Ink
from marchland.render.qt import start_headless

_EM = 256
_LEADING = 1.02
_BASELINE = 0.29
"""Below the middle of a line, in ems."""
_BYLINE = 0.72


class Face(StrEnum):
    ROMAN = "Regular"
    ITALIC = "Italic"
    BOLD = "Bold"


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
    byline: str = ""
    """A last line, smaller and in italics."""

    @property
    def extent(self) -> tuple[float, float]:
        width = _width(self.lines, self.face, self.tracking)
        if self.byline:
            width = max(width, _BYLINE * _advance(self.byline, Face.ITALIC))
        return width * self.size, self.rows * _LEADING * self.size

    @property
    def rows(self) -> float:
        return len(self.lines) + _BYLINE * bool(self.byline)

    @property
    def frame(self) -> QPainterPath:
        """The tilted box that holds the text."""
        width, height = self.extent
        path = QPainterPath()
        path.addRect(QRectF(-width / 2, -height / 2, width, height))
        return QTransform().translate(*self.at).rotate(self.angle).map(path)

    def fitted(self, width: float) -> "Label":
        """Smaller, if it would be wider than that."""
        return replace(self, size=self.size * min(1, width / max(self.extent[0], 1e-9)))

    def starting(self, x: float, y: float) -> "Label":
        """With its left end at a place."""
        return replace(self, at=(x + self.extent[0] / 2, y))

    def inks(self, colour: str, halo: str = "") -> list[Ink]:
        path = _outlines(self)
        letters = Ink(path, fill=colour, text=" ".join((*self.lines, self.byline)).strip())
        return [Ink(path, stroke=halo, width=0.24 * self.size), letters] if halo else [letters]


def lacking_letters(texts: Iterable[str]) -> list[str]:
    """Those with a letter that neither the bundled font nor any of this computer's has."""
    return [text for text in dict.fromkeys(texts) if not text.isascii() and _lacks_letters(text)]


def _lacks_letters(text: str) -> bool:
    layout = QTextLayout(text, _font(Face.ROMAN))
    layout.beginLayout()
    layout.createLine()
    layout.endLayout()
    return any(0 in run.glyphIndexes() or not run.rawFont().familyName() for run in layout.glyphRuns(0, -1))


@cache
def _font(face: Face, tracking: float = 0) -> QFont:
    font = QFont(_family(face))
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
    number = QFontDatabase.addApplicationFont(str(resource("fonts", f"CharisSIL-{face.value}.ttf")))
    return QFontDatabase.applicationFontFamilies(number)[0]


@lru_cache(maxsize=CACHED_PARTS)
def _advance(text: str, face: Face) -> float:
    return QFontMetricsF(_font(face)).horizontalAdvance(text) / _EM


@lru_cache(maxsize=CACHED_PARTS)
def _width(lines: tuple[str, ...], face: Face, tracking: float) -> float:
    return max(_advance(line, face) + tracking * (len(line) - 1) for line in lines)


@lru_cache(maxsize=4096)
def _outlines(label: Label) -> QPainterPath:
    path = QPainterPath()
    path.setFillRule(Qt.FillRule.WindingFill)
    for row, line in enumerate(label.lines):
        width = _width((line,), label.face, label.tracking)
        baseline = (row - (label.rows - 1) / 2) * _LEADING + _BASELINE
        path.addText(-width / 2 * _EM, baseline * _EM, _font(label.face, label.tracking), line)
    if label.byline:
        byline = Label((label.byline,), _BYLINE * _EM, Face.ITALIC)
        path.addPath(_outlines(byline).translated(0, len(label.lines) / 2 * _LEADING * _EM))
    scale = label.size / _EM
    return QTransform().translate(*label.at).rotate(label.angle).scale(scale, scale).map(path)
