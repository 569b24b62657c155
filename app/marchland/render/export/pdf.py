"""Sheets as PDF: a page for each, or one tiled over many pages as a poster. Lengths are in points."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QPageSize, QTransform

from marchland.errors import MarchlandError
from marchland.limits import POSTER_PAGES
from marchland.render.export.options import Options, Paper
from marchland.render.export.pdf_file import PdfFile
from marchland.render.export.sheet import Sheet
from marchland.render.ink import Ink, corners, padded, polylines, rectangle
from marchland.render.lettering import Label

_MM = 72 / 25.4
_MARGIN = 12 * _MM
_OVERLAP = 4 * _MM
"""How far a poster's page goes on past its trim marks."""
_SHRINK_TO_FIT = 0.95
"""A poster is made this much smaller rather than have a row of pages for a sliver."""
_PAPERS = {
    Paper.A4: QPageSize.PageSizeId.A4,
    Paper.A3: QPageSize.PageSizeId.A3,
    Paper.LETTER: QPageSize.PageSizeId.Letter,
    Paper.TABLOID: QPageSize.PageSizeId.Tabloid,
}


@dataclass(frozen=True, slots=True)
class Page:
    sheet: Sheet
    size: QSizeF
    area: QRectF
    """The part of the sheet that it shows."""
    target: QRectF
    """Where on the page."""
    note: str = ""
    """Its place in a poster."""


def pages(sheets: Sequence[Sheet], options: Options) -> list[Page]:
    if options.poster:
        return _poster(sheets[0], options.poster, options.paper or Paper.A4)
    return [_whole(sheet, options) for sheet in sheets]


def printed_size(page: Page) -> tuple[float, float]:
    """Of its whole sheet, in millimetres, once the pages are put together."""
    scale = page.target.width() / page.area.width() / _MM
    return page.sheet.box.width() * scale, page.sheet.box.height() * scale


def document(pages: Sequence[Page], in_turn: Iterable[Page]) -> bytes:
    file = PdfFile(pages[0].sheet.title, share=len(pages) > 1)
    for page in in_turn:
        file.add_page(page.size, _drawings(file, page))
    return file.finished()


def _drawings(file: PdfFile, page: Page) -> Iterator[str]:
    area, target, scale = page.area, page.target, page.target.width() / page.area.width()
    onto_page = QTransform(scale, 0, 0, scale, target.x() - area.x() * scale, target.y() - area.y() * scale)
    for layer in page.sheet.layers(padded(area, _OVERLAP / scale) & page.sheet.box):
        yield file.drawn(layer.items, onto_page, rectangle(layer.clip))
    if page.note:
        yield file.drawn(_trim_marks(page), QTransform())


def _trim_marks(page: Page) -> list[Ink]:
    x0, y0, x1, y1 = corners(page.target)
    near, far = _OVERLAP + _MM, _OVERLAP + 5 * _MM
    ends = [(x, y, dx, dy) for x, dx in ((x0, -1), (x1, 1)) for y, dy in ((y0, -1), (y1, 1))]
    ticks = [[(x + dx * near, y), (x + dx * far, y)] for x, y, dx, _ in ends]
    ticks += [[(x, y + dy * near), (x, y + dy * far)] for x, y, _, dy in ends]
    note = Label((page.note,), 7).starting(x0 + 2 * _MM, y1 + near + 1.5 * _MM)
    return [Ink(polylines(ticks), stroke="#000000", width=0.4), *note.inks("#000000")]


def _printable(paper: QSizeF) -> QRectF:
    return padded(QRectF(QPointF(), paper), -_MARGIN)


def _paper_sizes(paper: Paper) -> tuple[QSizeF, QSizeF]:
    upright = QSizeF(QPageSize(_PAPERS[paper]).sizePoints())
    return upright, upright.transposed()


def _whole(sheet: Sheet, options: Options) -> Page:
    if options.paper is None:
        size = QSizeF(round(0.75 * options.width), max(1, round(0.75 * sheet.height(options.width))))
        return Page(sheet, size, sheet.box, QRectF(QPointF(), size))
    size = _paper_sizes(options.paper)[sheet.box.width() > sheet.box.height()]
    room = _printable(size)
    target = QRectF(QPointF(), sheet.box.size().scaled(room.size(), Qt.AspectRatioMode.KeepAspectRatio))
    target.moveCenter(room.center())
    return Page(sheet, size, sheet.box, target)


def _poster(sheet: Sheet, columns: int, paper: Paper) -> list[Page]:
    """Upright or on its side, whichever leaves less of the last row empty."""
    box = sheet.box
    width = box.width() / columns

    def rows_on(size: QSizeF) -> float:
        room = _printable(size)
        return box.height() / (width * room.height() / room.width())

    def rows_for(size: QSizeF) -> int:
        return max(1, math.ceil(rows_on(size) * _SHRINK_TO_FIT))

    size = max(_paper_sizes(paper), key=lambda size: min(1, rows_on(size) / rows_for(size)))
    rows = rows_for(size)
    shrink = max(1, rows_on(size) / rows)
    width, height = width * shrink, box.height() / rows_on(size) * shrink
    if rows * columns > POSTER_PAGES:
        raise MarchlandError(f"the poster would take {rows * columns} pages, and the limit is {POSTER_PAGES}")
    return [
        Page(
            sheet,
            size,
            QRectF(box.left() + column * width, box.top() + row * height, width, height),
            _printable(size),
            f"Row {row + 1} of {rows}, column {column + 1} of {columns}",
        )
        for row in range(rows)
        for column in range(columns)
    ]
