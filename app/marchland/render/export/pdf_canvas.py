"""Drawing layers of shapes into a PDF, with ReportLab.

Qt's PDF writer repeats the map on every page: a game of 41 phases takes 108 MB and five times as long.
ReportLab has forms, so what pages share is stored once.
"""

import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import IO, Any, Final

import numpy as np
from PIL import Image
from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QPainterPath
from reportlab import rl_config
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase.pdfdoc import PDFDictionary
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas
from reportlab.pdfgen.pathobject import PDFPathObject

from marchland.mapmodel.decorations import Face
from marchland.mapmodel.shapes import Place
from marchland.render.primitives import (
    Bitmap,
    Instance,
    Item,
    Shape,
    corners,
    elements_of,
    padded,
    path_bytes,
)
from marchland.render.text import Label, font_file

_SHARED_FROM = 25
"""A path with fewer points takes less room repeated than as a form."""
_OPERATORS = np.array([f"%.10g %.10g {name}" for name in ("m", "l", "", "", "c")], dtype=object)
_ROUND, _EVEN_ODD, _NON_ZERO = 1, 0, 1
_INVISIBLE: Final = 3
_OUTLINE_EM = 100

rl_config.useA85 = 0  # ASCII85 would make every file a quarter larger.


class PdfCanvas(Canvas):
    """With `share`, a shape that is drawn again is stored once. The same drawing gives the same bytes."""

    def __init__(self, file: IO[bytes], title: str, share: bool) -> None:
        font: Any = _font().fontName  # The stubs take it for a number.
        super().__init__(file, invariant=True, pageCompression=True, initialFontName=font)
        self.setTitle(title.encode(errors="replace").decode())
        self.setCreator("Marchland")
        self.setAuthor("")
        self.setSubject("")
        self._share = share
        self._paths: dict[bytes, PDFPathObject] = {}
        self._forms: dict[object, str] = {}

    def begin_page(self, size: QSizeF) -> None:
        self.setPageSize((size.width(), size.height()))
        self.transform(1, 0, 0, -1, 0, size.height())  # From the top left, as everywhere else.

    def write(self, text: str, face: Face, size: float, colour: str, at: Place) -> None:
        """Write a line from a place on its baseline: as text if the bundled font has it, else as outlines."""
        self.saveState()
        if _is_plain(text, face):
            self.setFillColorRGB(*_rgba(colour, 1))
            words = self.beginText()
            words.setFont(_font(face).fontName, size)
            words.setTextTransform(1, 0, 0, -1, *at)
            words.textOut(text)
            self.drawText(words)
        else:
            self.transform(size / _OUTLINE_EM, 0, 0, size / _OUTLINE_EM, *at)
            self.draw_items(Label((text,), _OUTLINE_EM, face).starting(0, -0.29 * _OUTLINE_EM).shapes(colour))
        self.restoreState()

    def clip_to(self, path: QPainterPath) -> None:
        self.clipPath(self._path(path), stroke=0, fillMode=_fill_rule(path))

    def draw_items(self, items: Iterable[Item], opacity: float = 1) -> None:
        for item in items:
            if isinstance(item, Instance):
                self.saveState()
                self.translate(*item.at)
                self.draw_items(item.figure.shapes, opacity * item.opacity)
                self.restoreState()
            elif isinstance(item, Bitmap):
                self._draw_bitmap(item)
            elif self._share and item.path.elementCount() >= _SHARED_FROM:
                self.doForm(self._form(item, opacity))
            elif not item.path.isEmpty():
                self._draw_shape(item, opacity)
            if isinstance(item, Shape) and item.text:
                self._draw_searchable_text(item.text, item.bounds)

    def _form(self, shape: Shape, opacity: float) -> str:
        """A form states all of its own paint, since some readers let it inherit none."""
        clip = None if shape.clip is None else self._path(shape.clip)
        key = (self._path(shape.path), clip, shape.fill, shape.stroke, shape.width, opacity)
        if key not in self._forms:
            self._forms[key] = name = str(len(self._forms))
            self.beginForm(name, *map(round, corners(padded(shape.bounds, 2))))
            self._draw_shape(shape, opacity)
            # ReportLab leaves opacities out of the resources that it writes for a form.
            opacities = self._extgstate.getState()  # type: ignore[attr-defined]
            self.endForm(Resources=PDFDictionary({"ExtGState": opacities or PDFDictionary()}))
        return self._forms[key]

    def _draw_shape(self, shape: Shape, opacity: float) -> None:
        self.saveState()
        if shape.clip is not None:
            self.clip_to(shape.clip)
        if shape.fill:
            self.setFillColorRGB(*_rgba(shape.fill, opacity))
        if shape.stroke:
            self.setStrokeColorRGB(*_rgba(shape.stroke, opacity))
            self.setLineWidth(shape.width)
            self.setLineCap(_ROUND)
            self.setLineJoin(_ROUND)
        self.drawPath(self._path(shape.path), bool(shape.stroke), bool(shape.fill), _fill_rule(shape.path))
        self.restoreState()

    def _path(self, path: QPainterPath) -> PDFPathObject:
        """All points are formatted at once. With ReportLab's `lineTo` a page takes over twice as long."""
        if (key := path_bytes(path)) not in self._paths:
            elements = np.array(elements_of(path)).reshape(-1, 3)
            kinds = elements[:, 0].astype(int)
            kinds[1:][(kinds[1:] == 3) & (kinds[:-1] == 3)] = 4  # The last point of a curve.
            points = tuple(elements[:, 1:].round(1).ravel().tolist())
            self._paths[key] = PDFPathObject([" ".join(_OPERATORS[kinds].tolist()) % points])
        return self._paths[key]

    def _draw_searchable_text(self, text: str, box: QRectF) -> None:
        """Lettering is drawn as outlines. This is its text, invisible and stretched over them."""
        font = _font()
        text = "".join(letter if letter.isprintable() and letter <= "\uffff" else " " for letter in text)
        for letter in text:  # A letter that the font lacks needs some glyph, or ReportLab drops it.
            font.face.charToGlyph.setdefault(ord(letter), font.face.charToGlyph[ord("n")])
        width = box.width() / font.stringWidth(text, 1)
        height = min(box.height(), 2 * box.width() / len(text))
        if width > 0 and height > 0:
            words = self.beginText()
            words.setTextRenderMode(_INVISIBLE)
            words.setFont(font.fontName, 1)
            words.setTextTransform(width, 0, 0, -height, box.left(), box.center().y() + 0.3 * height)
            words.textOut(text)
            self.saveState()  # Or whatever is written next would be invisible too.
            self.drawText(words)
            self.restoreState()

    def _draw_bitmap(self, bitmap: Bitmap) -> None:
        image, box = bitmap.image.convertToFormat(QImage.Format.Format_RGBA8888), bitmap.bounds
        pixels = ImageReader(Image.frombytes("RGBA", (image.width(), image.height()), image.constBits()))
        self.saveState()
        self.setFillAlpha(bitmap.opacity)
        self.drawImage(pixels, box.left(), box.bottom(), box.width(), -box.height(), mask="auto")
        self.restoreState()


@lru_cache(maxsize=4096)
def text_width(text: str, face: Face) -> float:
    """Of what `PdfCanvas.write` writes, in ems."""
    return _font(face).stringWidth(text, 1) if _is_plain(text, face) else Label((text,), 1, face).extent[0]


def _is_plain(text: str, face: Face) -> bool:
    """Whether the bundled font has every letter, and none needs shaping."""
    letters = _loaded(face)[1]
    return all(ord(letter) in letters and not unicodedata.combining(letter) for letter in text)


def _font(face: Face = Face.ROMAN) -> TTFont:
    return _loaded(face)[0]


@cache
def _loaded(face: Face) -> tuple[TTFont, frozenset[int]]:
    registerFont(font := TTFont(f"Charis-{face}", str(font_file(face))))
    return font, frozenset(font.face.charToGlyph)


def _rgba(colour: str, opacity: float) -> tuple[float, float, float, float]:
    c = QColor(colour)
    return c.redF(), c.greenF(), c.blueF(), round(opacity * c.alphaF(), 2)


def _fill_rule(path: QPainterPath) -> int:
    return _EVEN_ODD if path.fillRule() is Qt.FillRule.OddEvenFill else _NON_ZERO
