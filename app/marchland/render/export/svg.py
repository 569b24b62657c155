"""A sheet as SVG: plain shapes, with lettering as outlines so that it needs no font."""

import base64
import math
from collections.abc import Iterable, Iterator
from itertools import groupby

from PySide6.QtCore import QBuffer, QIODevice, QRectF, Qt
from PySide6.QtGui import QPainterPath

from marchland.formats.native_picture import text
from marchland.formats.own_pictures import PICTURE
from marchland.formats.xmltree import SVG, XLINK
from marchland.render.drawing import Drawing
from marchland.render.export.sheet import Layer, Sheet
from marchland.render.export.svg_layers import by_kind, province_shapes
from marchland.render.ink import Figure, Ink, Item, Picture, Stamp, elements_of, rectangle

_INKSCAPE = "http://www.inkscape.org/namespaces/inkscape"
_COMMANDS = ("M", "L", "C", " ")


def svg(sheet: Sheet, width: int) -> bytes:
    """The same sheet always gives the same bytes."""
    writer = _Writer(sheet.drawing.unit)
    body = [line for layer in sheet.layers() for line in _layer(layer, sheet.drawing, writer)]
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        f'<svg xmlns="{SVG}" xmlns:xlink="{XLINK}" xmlns:inkscape="{_INKSCAPE}" '
        f'width="{width}" height="{sheet.height(width)}" '
        f'viewBox="{" ".join(writer.number(side) for side in _sides(sheet.box))}" '
        'stroke-linecap="round" stroke-linejoin="round">',
        f"<title>{text(sheet.title)}</title>",
        f"<desc>{PICTURE}</desc>",
        "<defs>",
        *writer.definitions,
        "</defs>",
        *body,
        "</svg>\n",
    ]
    return "\n".join(lines).encode(errors="replace")


def _layer(layer: Layer, drawing: Drawing, writer: "_Writer") -> Iterator[str]:
    yield _opening(layer.name, writer.clip(rectangle(layer.clip)))
    if layer.name != "map":
        yield from writer.items(layer.items)
    else:
        for name, items in by_kind(list(layer.items), drawing).items():
            yield from (_opening(name), *writer.items(items), "</g>")
            if name == "ground":
                yield _opening("provinces", ' fill-opacity="0" fill-rule="evenodd"')
                yield from (*province_shapes(drawing.map), "</g>")
    yield "</g>"


def _opening(name: str, more: str = "") -> str:
    return f'<g id="{name}" inkscape:groupmode="layer"{more}>'


class _Writer:
    def __init__(self, unit: float) -> None:
        self._decimals = max(0, math.ceil(3 - math.log10(unit)))
        self.definitions: list[str] = []
        self._figures: dict[Figure, str] = {}
        self._clips: dict[str, str] = {}

    def number(self, value: float) -> str:
        return f"{round(value, self._decimals) + 0.0:.12g}"

    def items(self, items: Iterable[Item]) -> Iterator[str]:
        """Inks that follow one another with the same paint share a group."""
        for paint, run in groupby(items, key=lambda item: self._paint(item) if isinstance(item, Ink) else ""):
            lines = [self._item(item) for item in run]
            yield from (f"<g {paint}>", *lines, "</g>") if paint else lines

    def clip(self, path: QPainterPath) -> str:
        shape = f"<path {self._shape(path, 'clip-rule')}/>"
        if shape not in self._clips:
            self._clips[shape] = name = f"clip{len(self._clips)}"
            self.definitions.append(f'<clipPath id="{name}">{shape}</clipPath>')
        return f' clip-path="url(#{self._clips[shape]})"'

    def _item(self, item: Item) -> str:
        if isinstance(item, Ink):
            clip = "" if item.clip is None else self.clip(item.clip)
            return f"<path{clip} {self._shape(item.path, 'fill-rule')}/>{self._words(item)}"
        opacity = f' opacity="{item.opacity:.3g}"' if item.opacity < 1 else ""
        if isinstance(item, Stamp):
            x, y = (self.number(value) for value in item.at)
            return f'<use xlink:href="#{self._figure(item.figure)}" x="{x}" y="{y}"{opacity}/>'
        box = f'{self._box(item.bounds)} preserveAspectRatio="none"'
        return f'<image {box}{opacity} xlink:href="{_embedded(item)}"/>'

    def _figure(self, figure: Figure) -> str:
        if figure not in self._figures:
            self._figures[figure] = name = f"figure{len(self._figures)}"
            self.definitions += [f'<g id="{name}">', *self.items(figure.inks), "</g>"]
        return self._figures[figure]

    def _words(self, ink: Ink) -> str:
        """Unseen text over the outlines, so that a browser can find it and read it out."""
        if not ink.text:
            return ""
        box = ink.bounds
        x, y, width = (self.number(value) for value in (box.left(), box.center().y(), box.width()))
        size = self.number(min(box.height(), 2 * box.width() / len(ink.text)))
        place = f'x="{x}" y="{y}" font-size="{size}" textLength="{width}"'
        return f'<text {place} fill-opacity="0">{text(ink.text)}</text>'

    def _paint(self, ink: Ink) -> str:
        paint = _colour("fill", ink.fill) if ink.fill else 'fill="none"'
        return (
            f'{paint} {_colour("stroke", ink.stroke)} stroke-width="{ink.width:.4g}"' if ink.stroke else paint
        )

    def _shape(self, path: QPainterPath, rule: str) -> str:
        number = self.number
        data = "".join(f"{_COMMANDS[kind]}{number(x)} {number(y)}" for kind, x, y in elements_of(path))
        even_odd = path.fillRule() is Qt.FillRule.OddEvenFill and data.count("M") > 1
        return f'{rule}="evenodd" d="{data}"' if even_odd else f'd="{data}"'

    def _box(self, box: QRectF) -> str:
        sides = zip(("x", "y", "width", "height"), _sides(box), strict=True)
        return " ".join(f'{name}="{self.number(value)}"' for name, value in sides)


def _sides(box: QRectF) -> tuple[float, ...]:
    return box.x(), box.y(), box.width(), box.height()


def _colour(attribute: str, colour: str) -> str:
    if len(colour) == len("#aarrggbb"):
        return f'{attribute}="#{text(colour[3:])}" {attribute}-opacity="{int(colour[1:3], 16) / 255:.2f}"'
    return f'{attribute}="{text(colour)}"'


def _embedded(picture: Picture) -> str:
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    picture.image.save(buffer, "PNG")  # type: ignore[call-overload]  # The stubs ask for bytes, which fail.
    return f"data:image/png;base64,{base64.b64encode(buffer.data().data()).decode()}"
