"""Setting text in columns on the pages of a PDF. Lengths are in points, from the page's top left.

ReportLab's own paragraphs have one font and no shaping. Here a script that the bundled font lacks is drawn
by Qt, as on the map.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from PySide6.QtCore import QRectF, QSizeF
from PySide6.QtGui import QTransform

from marchland.mapmodel.decorations import Face
from marchland.render.export.pdf_canvas import PdfCanvas, text_width
from marchland.render.primitives import Figure, Shape, polylines, transformed

INK, QUIET, RED = "#221d19", "#6a6055", "#a3261c"
BODY = 10.0
_LEADING = 1.3
_MARGIN = 48
_GUTTER = 16


@dataclass(frozen=True, slots=True)
class Run:
    text: str
    face: Face = Face.ROMAN
    colour: str = INK


@dataclass(frozen=True, slots=True)
class Block:
    """What stays together in a column. Places are from its own top left."""

    height: float
    texts: tuple[tuple[float, float, float, Run], ...] = ()
    """The x, the baseline and the size of each run."""
    shapes: tuple[Shape, ...] = ()

    def beside(self, other: "Block") -> "Block":
        return Block(max(self.height, other.height), self.texts + other.texts, self.shapes + other.shapes)


def stacked(blocks: Sequence[Block]) -> Block:
    texts, shapes, top = [], [], 0.0
    for block in blocks:
        texts += [(x, y + top, size, run) for x, y, size, run in block.texts]
        shapes += transformed(block.shapes, QTransform.fromTranslate(0, top))
        top += block.height
    return Block(top, tuple(texts), tuple(shapes))


def picture(figure: Figure, box: QRectF) -> Block:
    """A figure as large as fits a box, in its middle."""
    own = figure.bounds
    scale = min(box.width() / own.width(), box.height() / own.height())
    fit = QTransform.fromTranslate(box.center().x(), box.center().y()).scale(scale, scale)
    fit.translate(-own.center().x(), -own.center().y())
    return Block(box.bottom(), shapes=tuple(transformed(figure.shapes, fit)))


def rule(width: float, weight: float, height: float, colour: str = INK) -> Block:
    line = polylines([[(0, height / 2), (width, height / 2)]])
    return Block(height, shapes=(Shape(line, "", colour, weight),))


def paragraph(
    runs: Sequence[Run], left: float, right: float, size: float = BODY, centred: bool = False
) -> list[Block]:
    """A block for each line."""
    blocks = []
    for line in _wrapped(runs, right - left, size):
        widths = [text_width(run.text, run.face) * size for run in line]
        x, texts = (left + right - sum(widths)) / 2 if centred else left, []
        for run, width in zip(line, widths, strict=True):
            texts.append((x, size, size, run))
            x += width
        blocks.append(Block(_LEADING * size, tuple(texts)))
    return blocks


def _wrapped(runs: Sequence[Run], room: float, size: float) -> Iterator[list[Run]]:
    line: list[tuple[Run, str]] = []
    used = 0.0

    def joined() -> list[Run]:
        same = groupby(line, key=lambda pair: pair[0])
        return [replace(run, text="".join(word for _, word in words)) for run, words in same]

    for run in runs:
        for word in re.findall(r"[^ ]+ *| +", re.sub(r"[\s\x00-\x1f]+", " ", run.text)):
            for part in word if text_width(word, run.face) * size > room else [word]:
                if line and used + text_width(part.rstrip(), run.face) * size > room:
                    yield joined()
                    line, used = [], 0
                line.append((run, part))
                used += text_width(part, run.face) * size
    if line:
        yield joined()


class Typesetter:
    """Fills page after page, each with a foot that has the title and its number."""

    def __init__(self, canvas: PdfCanvas, paper: QSizeF, title: str) -> None:
        self._canvas, self._paper, self._title = canvas, paper, title
        self._y: float = _MARGIN
        self._bottom = paper.height() - 1.15 * _MARGIN
        self._begin_page()

    def width(self, columns: int = 1) -> float:
        return (self._paper.width() - 2 * _MARGIN + _GUTTER) / columns - _GUTTER

    def heading(self, text: str, room: float = 70) -> None:
        """It goes on a new page unless there is `room` for it and some of what follows."""
        if self._y + room > self._bottom:
            self._turn_page()
        words = paragraph([Run(text, Face.BOLD, RED)], 0, self.width(), 12.5)
        self.flow([Block(10 * (self._y > _MARGIN)), *words, rule(self.width(), 0.4, 3, QUIET), Block(3)])

    def flow(self, blocks: Sequence[Block], columns: int = 1) -> None:
        """Run blocks down the columns, which end evenly on the last page."""
        at, left = 0, sum(block.height for block in blocks)
        while at < len(blocks):
            top = lowest = self._y
            for column in range(columns):
                y, even = top, top + left / (columns - column)
                while at < len(blocks) and (y == top or y + blocks[at].height / 2 <= even + 0.01):
                    if y + blocks[at].height > self._bottom and y > _MARGIN:
                        break
                    self._draw(blocks[at], _MARGIN + column * (self.width(columns) + _GUTTER), y)
                    y, left, at = y + blocks[at].height, left - blocks[at].height, at + 1
                lowest = max(lowest, y)
            self._y = lowest
            if at < len(blocks):
                self._turn_page()

    def end_page(self) -> None:
        title = paragraph([Run(self._title, Face.ITALIC, QUIET)], 0, 0.8 * self.width(), 8)[:1]
        number = Run(str(self._canvas.getPageNumber()), colour=QUIET)
        foot = Block(0, ((self.width() - 8 * text_width(number.text, number.face), 8, 8, number),))
        self._draw(stacked(title).beside(foot), _MARGIN, self._bottom + 14)
        self._canvas.showPage()

    def _begin_page(self) -> None:
        self._canvas.begin_page(self._paper)
        self._y = _MARGIN

    def _turn_page(self) -> None:
        self.end_page()
        self._begin_page()

    def _draw(self, block: Block, left: float, top: float) -> None:
        if block.shapes:
            # Paths are stored to a tenth of their unit, which in points would be too coarse.
            self._canvas.saveState()
            self._canvas.transform(0.01, 0, 0, 0.01, left, top)
            self._canvas.draw_items(transformed(block.shapes, QTransform.fromScale(100, 100)))
            self._canvas.restoreState()
        for x, y, size, run in block.texts:
            self._canvas.write(run.text, run.face, size, run.colour, (left + x, top + y))
