"""Laying out a picture: the map, with a heading above it and a legend and a report below."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import product

from PySide6.QtCore import QRect, QRectF
from PySide6.QtGui import QImage, QPainter

from marchland.mapmodel.decorations import Face
from marchland.render.artwork import render_artwork, visible_artwork
from marchland.render.drawing import Drawing
from marchland.render.export.legend import legend, report
from marchland.render.export.options import Options
from marchland.render.export.scenes import CaptionedScene
from marchland.render.painting import paint
from marchland.render.primitives import Item, Shape, padded, rectangle
from marchland.render.style import style_of
from marchland.render.text import Label

_LARGEST_AT_ONCE, _TILE = 4096, 1024
"""Qt takes far longer over a long line in a huge picture than over its pieces in tiles."""
_PAGE_PIXELS = 1600
_CLOSER = 1.4
"""A picture is studied more closely than the board, so its pieces may be smaller."""
_VECTOR_UNIT = 100
"""How many pixels wide a unit is taken to be in a file that may be zoomed, which decides the detail."""


@dataclass(frozen=True, slots=True)
class Layer:
    name: str
    items: Iterable[Item]
    clip: QRectF


class PageLayout:
    """One picture, measured in the map's grid steps. An `artwork_width` of 0 leaves artwork out."""

    def __init__(self, captioned: CaptionedScene, options: Options, artwork_width: int = 0) -> None:
        map = captioned.map
        images = {
            layer: render_artwork(layer, artwork_width) for layer in visible_artwork(map) if artwork_width
        }
        pixels = _PAGE_PIXELS * max(options.poster, 1) if options.paper or options.poster else options.width
        drawing = Drawing(map, captioned.scene, images, homelands=captioned.homelands)
        self.drawing = drawing.zoomed(_CLOSER * pixels / map.size[0])
        self.title = options.title or map.setup.title
        self.box = page = self.drawing.page
        self._style = style = style_of(
            map, max(page.width() / 52, min(page.width() / 30, page.height() / 52))
        )
        self._margins: list[Item] = []
        texts = captioned.texts if options.report else ()
        if options.heading or options.legend or texts:
            self.box = padded(page, 0.8 * style.unit)
        if options.heading:
            self._margins += self._heading(captioned.caption)
            self.box.setTop(-2.7 * style.unit)
        if options.legend:
            items, height = legend(captioned, style, page.bottom() + 0.35 * style.unit)
            self._margins += items
            self.box.setBottom(self.box.bottom() + height)
        if texts:
            shapes, height = report(texts, style, page.width(), self.box.bottom() - 0.8 * style.unit)
            self._margins += shapes
            self.box.setBottom(self.box.bottom() + height)

    def height(self, width: int) -> int:
        return max(1, round(width * self.box.height() / self.box.width()))

    def layers(self, area: QRectF | None = None, scale: float | None = None) -> Iterator[Layer]:
        """The layers that meet `area`, from the bottom up. Without a `scale` they have full detail."""
        drawing, area = self.drawing, area or self.box
        if self.box != drawing.page:
            paper = Shape(rectangle(self.box), self._style.palette.paper)
            yield Layer("margins", [paper, *self._margins], area)
        if not (seen := area & drawing.page).isEmpty():
            yield Layer("map", drawing.base_map_items(seen, scale or _VECTOR_UNIT / drawing.unit), seen)
            yield Layer("pieces", drawing.piece_items(seen, progress=1), seen)

    def image(self, width: int, height: int = 0, tick: Callable[[], object] = lambda: None) -> QImage:
        """Draw the picture, padded with paper to `height`. A large one calls `tick` after each tile."""
        whole = QRect(0, 0, width, max(height, self.height(width)))
        if max(whole.width(), whole.height()) <= _LARGEST_AT_ONCE:
            return self._part(width, whole)
        image = QImage(whole.size(), QImage.Format.Format_RGB32)
        with QPainter(image) as painter:
            for y, x in product(range(0, whole.height(), _TILE), range(0, width, _TILE)):
                tick()
                painter.drawImage(x, y, self._part(width, QRect(x, y, _TILE, _TILE) & whole))
        return image

    def _part(self, width: int, pixels: QRect) -> QImage:
        image = QImage(pixels.size(), QImage.Format.Format_RGB32)
        image.fill(self._style.palette.paper)
        scale = width / self.box.width()
        with QPainter(image) as painter:
            painter.translate(-pixels.topLeft())
            painter.scale(scale, self.height(width) / self.box.height())
            painter.translate(-self.box.topLeft())
            area = painter.transform().inverted()[0].mapRect(padded(QRectF(image.rect()), 2)) & self.box
            for layer in self.layers(area, scale) if area else ():
                painter.setClipRect(layer.clip)
                paint(painter, layer.items)
        return image

    def _heading(self, caption: str) -> list[Shape]:
        unit, shape, width = self._style.unit, self._style.palette.ink, self.drawing.page.width()
        said = Label((caption,), 0.95 * unit, Face.ITALIC).fitted(0.55 * width)
        title = Label((" ".join(self.title.split()),), 1.45 * unit, Face.BOLD).fitted(
            width - said.extent[0] - unit
        )
        baseline = -0.85 * unit
        return [
            *title.starting(0, baseline - 0.29 * title.size).shapes(shape),
            *(
                said.starting(width - said.extent[0], baseline - 0.29 * said.size).shapes(shape)
                if caption
                else ()
            ),
        ]
