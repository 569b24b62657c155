"""One picture laid out: the map, with any heading above it and any legend and report below."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import product

from PySide6.QtCore import QRect, QRectF
from PySide6.QtGui import QImage, QPainter

from marchland.render.artwork import layers_shown, render_artwork
from marchland.render.drawing import Drawing
from marchland.render.export.legend import legend
from marchland.render.export.notes import notes
from marchland.render.export.options import Options
from marchland.render.export.plates import Plate
from marchland.render.ink import Ink, Item, padded, rectangle
from marchland.render.lettering import Face, Label
from marchland.render.painting import paint
from marchland.render.style import style_of

_LARGEST_AT_ONCE, _TILE = 4096, 1024
"""Qt takes far longer over a long line in a huge picture than over its pieces in tiles."""
_VECTOR_UNIT = 100
"""How many pixels wide a unit is taken to be in a file that may be zoomed, which decides the detail."""


@dataclass(frozen=True, slots=True)
class Layer:
    name: str
    items: Iterable[Item]
    clip: QRectF


class Sheet:
    """In the map's grid steps, with the map at the origin. `artwork_width` of 0 leaves artwork out."""

    def __init__(self, plate: Plate, options: Options, artwork_width: int = 0) -> None:
        map = plate.map
        images = {layer: render_artwork(layer, artwork_width) for layer in layers_shown(map) if artwork_width}
        self.drawing = Drawing(map, plate.scene, images)
        self.title = options.title or map.setup.title
        self.box = page = self.drawing.page
        self._style = style = style_of(
            map, max(page.width() / 52, min(page.width() / 30, page.height() / 52))
        )
        self._margins: list[Item] = []
        texts = plate.texts if options.report else ()
        if options.heading or options.legend or texts:
            self.box = padded(page, 0.8 * style.unit)
        if options.heading:
            self._margins += self._heading(plate.caption)
            self.box.setTop(-2.7 * style.unit)
        if options.legend:
            items, height = legend(plate, style, page.bottom() + 0.35 * style.unit)
            self._margins += items
            self.box.setBottom(self.box.bottom() + height)
        if texts:
            inks, height = notes(texts, style, page.width(), self.box.bottom() - 0.8 * style.unit)
            self._margins += inks
            self.box.setBottom(self.box.bottom() + height)

    def height(self, width: int) -> int:
        return max(1, round(width * self.box.height() / self.box.width()))

    def layers(self, area: QRectF | None = None, scale: float | None = None) -> Iterator[Layer]:
        """What lies in `area`, from the bottom up. With no `scale`, in full detail."""
        drawing, area = self.drawing, area or self.box
        if self.box != drawing.page:
            paper = Ink(rectangle(self.box), self._style.palette.paper)
            yield Layer("margins", [paper, *self._margins], area)
        if not (seen := area & drawing.page).isEmpty():
            yield Layer("map", drawing.still(seen, scale or _VECTOR_UNIT / drawing.unit), seen)
            yield Layer("pieces", drawing.live(seen, progress=1), seen)

    def image(self, width: int, height: int = 0, tick: Callable[[], object] = lambda: None) -> QImage:
        """A greater `height` than its own is filled with paper. A large one calls `tick` as it is drawn."""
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

    def _heading(self, caption: str) -> list[Ink]:
        unit, ink, width = self._style.unit, self._style.palette.ink, self.drawing.page.width()
        said = Label((caption,), 0.95 * unit, Face.ITALIC).fitted(0.55 * width)
        title = Label((" ".join(self.title.split()),), 1.45 * unit, Face.BOLD).fitted(
            width - said.extent[0] - unit
        )
        baseline = -0.85 * unit
        return [
            *title.starting(0, baseline - 0.29 * title.size).inks(ink),
            *(
                said.starting(width - said.extent[0], baseline - 0.29 * said.size).inks(ink)
                if caption
                else ()
            ),
        ]
