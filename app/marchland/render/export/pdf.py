"""PDF pages: one for each picture, or one picture tiled over many as a poster. Lengths are in points."""

import io
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QPageSize

from marchland.errors import MarchlandError
from marchland.limits import POSTER_PAGES
from marchland.render.export.layout import PageLayout
from marchland.render.export.options import Options, Paper
from marchland.render.export.pdf_canvas import PdfCanvas
from marchland.render.primitives import Shape, corners, padded, polylines, rectangle
from marchland.render.text import Label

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
    layout: PageLayout
    size: QSizeF
    area: QRectF
    """The part of the picture that it shows."""
    target: QRectF
    """Where on the page."""
    note: str = ""
    """Its place in a poster."""
    trimmed: bool = True
    """Whether a page with a note is to be cut out and joined to others."""


def pages(layouts: Sequence[PageLayout], options: Options) -> list[Page]:
    if options.poster:
        return _poster(layouts[0], options.poster, options.paper or Paper.A4)
    return [_single_page(layout, options) for layout in layouts]


def printed_size(page: Page) -> tuple[float, float]:
    """The size of the whole picture in millimetres, once its pages are put together."""
    scale = page.target.width() / page.area.width() / _MM
    return page.layout.box.width() * scale, page.layout.box.height() * scale


def document(pages: Sequence[Page], to_draw: Iterable[Page]) -> bytes:
    canvas = PdfCanvas(file := io.BytesIO(), pages[0].layout.title, share=len(pages) > 1)
    for page in to_draw:
        draw_page(canvas, page)
    canvas.save()
    return file.getvalue()


def draw_page(canvas: PdfCanvas, page: Page) -> None:
    area, target, scale = page.area, page.target, page.target.width() / page.area.width()
    canvas.begin_page(page.size)
    for layer in page.layout.layers(padded(area, page.trimmed * _OVERLAP / scale) & page.layout.box):
        canvas.saveState()
        canvas.transform(scale, 0, 0, scale, target.x() - area.x() * scale, target.y() - area.y() * scale)
        canvas.clip_to(rectangle(layer.clip))
        canvas.draw_items(layer.items)
        canvas.restoreState()
    if page.note:
        canvas.draw_items(_trim_marks(page))
    canvas.showPage()


def _trim_marks(page: Page) -> list[Shape]:
    x0, y0, x1, y1 = corners(page.target)
    near, far = _OVERLAP + _MM, _OVERLAP + 5 * _MM
    ends = [(x, y, dx, dy) for x, dx in ((x0, -1), (x1, 1)) for y, dy in ((y0, -1), (y1, 1))]
    ticks = [[(x + dx * near, y), (x + dx * far, y)] for x, y, dx, _ in ends]
    ticks += [[(x, y + dy * near), (x, y + dy * far)] for x, y, _, dy in ends]
    note = Label((page.note,), 7).starting(x0 + 2 * _MM, y1 + near + 1.5 * _MM)
    marks = [Shape(polylines(ticks), stroke="#000000", width=0.4)] if page.trimmed else []
    return [*marks, *note.shapes("#000000")]


def printable(paper: QSizeF) -> QRectF:
    return padded(QRectF(QPointF(), paper), -_MARGIN)


def paper_sizes(paper: Paper) -> tuple[QSizeF, QSizeF]:
    upright = QSizeF(QPageSize(_PAPERS[paper]).sizePoints())
    return upright, upright.transposed()


def _single_page(layout: PageLayout, options: Options) -> Page:
    if options.paper is None:
        size = QSizeF(round(0.75 * options.width), max(1, round(0.75 * layout.height(options.width))))
        return Page(layout, size, layout.box, QRectF(QPointF(), size))
    size = paper_sizes(options.paper)[layout.box.width() > layout.box.height()]
    room = printable(size)
    target = QRectF(QPointF(), layout.box.size().scaled(room.size(), Qt.AspectRatioMode.KeepAspectRatio))
    target.moveCenter(room.center())
    return Page(layout, size, layout.box, target)


def _poster(layout: PageLayout, columns: int, paper: Paper) -> list[Page]:
    """Tile a picture over portrait or landscape pages, whichever fills the last row better."""
    box = layout.box
    width = box.width() / columns

    def rows_on(size: QSizeF) -> float:
        room = printable(size)
        return box.height() / (width * room.height() / room.width())

    def rows_for(size: QSizeF) -> int:
        return max(1, math.ceil(rows_on(size) * _SHRINK_TO_FIT))

    size = max(paper_sizes(paper), key=lambda size: min(1, rows_on(size) / rows_for(size)))
    rows = rows_for(size)
    shrink = max(1, rows_on(size) / rows)
    width, height = width * shrink, box.height() / rows_on(size) * shrink
    if rows * columns > POSTER_PAGES:
        raise MarchlandError(f"the poster would take {rows * columns} pages, and the limit is {POSTER_PAGES}")
    return [
        Page(
            layout,
            size,
            QRectF(box.left() + column * width, box.top() + row * height, width, height),
            printable(size),
            f"Row {row + 1} of {rows}, column {column + 1} of {columns}",
        )
        for row in range(rows)
        for column in range(columns)
    ]
