"""Writing SVG. Lettering is drawn as outlines, so the file needs no font."""

import base64
import math
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import groupby

import shapely
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainterPath
from shapely.geometry.base import BaseGeometry

from marchland.board import Terrain
from marchland.formats.file_types import OWN_PICTURE
from marchland.formats.native_picture import path_data, text
from marchland.formats.xmltree import SVG, XLINK
from marchland.mapmodel.coasts import coast_shapes
from marchland.mapmodel.model import Cover, Ground, Map
from marchland.mapmodel.shapes import outline, polygons, shapes
from marchland.render import decorations, landscape
from marchland.render.drawing import Drawing
from marchland.render.export.layout import Layer, PageLayout
from marchland.render.painting import image_bytes
from marchland.render.primitives import Bitmap, Figure, Instance, Item, Shape, elements_of, rectangle

_INKSCAPE = "http://www.inkscape.org/namespaces/inkscape"
_ROUND_ENDS = 'stroke-linecap="round" stroke-linejoin="round"'
_COMMANDS = ("M", "L", "C", " ")


def svg(layout: PageLayout, width: int) -> bytes:
    """Write a picture as SVG. The same picture always gives the same bytes."""
    writer = _Writer(layout.drawing.unit)
    body = [line for layer in layout.layers() for line in _layer(layer, layout.drawing, writer)]
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        f'<svg xmlns="{SVG}" xmlns:xlink="{XLINK}" xmlns:inkscape="{_INKSCAPE}" '
        f'width="{width}" height="{layout.height(width)}" '
        f'viewBox="{" ".join(writer.number(side) for side in _sides(layout.box))}" '
        f"{_ROUND_ENDS}>",
        f"<title>{text(layout.title)}</title>",
        f"<desc>{OWN_PICTURE}</desc>",
        "<defs>",
        *writer.definitions,
        "</defs>",
        *body,
        "</svg>\n",
    ]
    return "\n".join(lines).encode(errors="replace")


def overlay_svg(drawing: Drawing) -> bytes:
    """The pieces and marks alone, to lay over a picture of the whole page."""
    writer = _Writer(drawing.unit)
    body = list(writer.items(drawing.piece_items(drawing.page)))
    box = " ".join(map(writer.number, _sides(drawing.page)))
    start = f'<svg xmlns="{SVG}" xmlns:xlink="{XLINK}" viewBox="{box}" {_ROUND_ENDS}>'
    return "\n".join([start, "<defs>", *writer.definitions, "</defs>", *body, "</svg>"]).encode(
        errors="replace"
    )


def _layer(layer: Layer, drawing: Drawing, writer: "_Writer") -> Iterator[str]:
    yield _group_tag(layer.name, writer.clip(rectangle(layer.clip)))
    if layer.name != "map":
        yield from writer.items(layer.items)
    else:
        for name, items in _base_map_layers(list(layer.items), drawing).items():
            yield from (_group_tag(name), *writer.items(items), "</g>")
            if name == "ground":
                yield _group_tag("provinces", ' fill-opacity="0" fill-rule="evenodd"')
                yield from (*_province_paths(drawing.map), "</g>")
    yield "</g>"


def _group_tag(name: str, more: str = "") -> str:
    return f'<g id="{name}" inkscape:groupmode="layer"{more}>'


class _Writer:
    def __init__(self, unit: float) -> None:
        self._unit, self._decimals = unit, max(0, math.ceil(3 - math.log10(unit)))
        self.definitions: list[str] = []
        self._figures: dict[Figure, str] = {}
        self._clips: dict[str, str] = {}

    def number(self, value: float) -> str:
        return f"{round(value, self._decimals) + 0.0:.12g}"

    def items(self, items: Iterable[Item]) -> Iterator[str]:
        """Shapes that follow one another with the same paint share a group."""
        for paint, run in groupby(
            items, key=lambda item: self._paint(item) if isinstance(item, Shape) else ""
        ):
            lines = [self._item(item) for item in run]
            yield from (f"<g {paint}>", *lines, "</g>") if paint else lines

    def clip(self, path: QPainterPath) -> str:
        shape = f"<path {self._shape(path, 'clip-rule')}/>"
        if shape not in self._clips:
            self._clips[shape] = name = f"clip{len(self._clips)}"
            self.definitions.append(f'<clipPath id="{name}">{shape}</clipPath>')
        return f' clip-path="url(#{self._clips[shape]})"'

    def _item(self, item: Item) -> str:
        if isinstance(item, Shape):
            clip = "" if item.clip is None else self.clip(item.clip)
            return f"<path{clip} {self._shape(item.path, 'fill-rule')}/>{self._searchable_text(item)}"
        opacity = f' opacity="{item.opacity:.3g}"' if item.opacity < 1 else ""
        if isinstance(item, Instance):
            x, y = (self.number(value) for value in item.at)
            return f'<use xlink:href="#{self._figure(item.figure)}" x="{x}" y="{y}"{opacity}/>'
        box = f'{self._box(item.bounds)} preserveAspectRatio="none"'
        return f'<image {box}{opacity} xlink:href="{_embedded(item)}"/>'

    def _figure(self, figure: Figure) -> str:
        if figure not in self._figures:
            self._figures[figure] = name = f"figure{len(self._figures)}"
            # Clips are numbered within a file, so only a figure without any is the same in every file.
            is_plain = all(shape.clip is None for shape in figure.shapes)
            lines = _figure_lines(figure, self._unit) if is_plain else self.items(figure.shapes)
            self.definitions += [f'<g id="{name}">', *lines, "</g>"]
        return self._figures[figure]

    def _searchable_text(self, shape: Shape) -> str:
        """Invisible text over the outlines, which a browser can search and read aloud."""
        if not shape.text:
            return ""
        box = shape.bounds
        x, y, width = (self.number(value) for value in (box.left(), box.center().y(), box.width()))
        size = self.number(min(box.height(), 2 * box.width() / len(shape.text)))
        place = f'x="{x}" y="{y}" font-size="{size}" textLength="{width}"'
        return f'<text {place} fill-opacity="0">{text(shape.text)}</text>'

    def _paint(self, shape: Shape) -> str:
        paint = _colour("fill", shape.fill) if shape.fill else 'fill="none"'
        return (
            f'{paint} {_colour("stroke", shape.stroke)} stroke-width="{shape.width:.4g}"'
            if shape.stroke
            else paint
        )

    def _shape(self, path: QPainterPath, rule: str) -> str:
        number = self.number
        data = "".join(f"{_COMMANDS[kind]}{number(x)} {number(y)}" for kind, x, y in elements_of(path))
        even_odd = path.fillRule() is Qt.FillRule.OddEvenFill and data.count("M") > 1
        return f'{rule}="evenodd" d="{data}"' if even_odd else f'd="{data}"'

    def _box(self, box: QRectF) -> str:
        sides = zip(("x", "y", "width", "height"), _sides(box), strict=True)
        return " ".join(f'{name}="{self.number(value)}"' for name, value in sides)


@lru_cache(maxsize=256)
def _figure_lines(figure: Figure, unit: float) -> tuple[str, ...]:
    """A phone gets a new picture with each order, and the units' symbols are most of it."""
    return tuple(_Writer(unit).items(figure.shapes))


def _sides(box: QRectF) -> tuple[float, ...]:
    return box.x(), box.y(), box.width(), box.height()


def _colour(attribute: str, colour: str) -> str:
    if len(colour) == len("#aarrggbb"):
        return f'{attribute}="#{text(colour[3:])}" {attribute}-opacity="{int(colour[1:3], 16) / 255:.2f}"'
    return f'{attribute}="{text(colour)}"'


def _embedded(picture: Bitmap) -> str:
    return f"data:image/png;base64,{base64.b64encode(image_bytes(picture.image, 'PNG')).decode()}"


def _base_map_layers(items: list[Item], drawing: Drawing) -> dict[str, list[Item]]:
    """Sort the base map's items into named layers, from the bottom up."""
    lettering = {id(item.path) for item in items if isinstance(item, Shape) and item.text}
    links = {id(instance) for instance in drawing.crossing_items}
    layers: dict[str, list[Item]] = {
        name: []
        for name in ("ground", "decorations", "links", "names", "supply-centres", "ornaments", "frame")
    }
    rest = "ground"
    for item in items:
        if isinstance(item, Instance) and item.layer == decorations.LAYER:
            # Written in place, since a browser does not search the text that a `use` shows.
            layers["decorations" if rest == "ground" else "ornaments"] += item.figure.shapes
            continue
        if isinstance(item, Instance) and item.layer == landscape.LAYER:
            name = "ground"
        elif isinstance(item, Bitmap) and rest != "ground":
            name = "ornaments"
        elif isinstance(item, Instance):
            name, rest = "links" if id(item) in links else "supply-centres", "frame"
        elif isinstance(item, Shape) and id(item.path) in lettering:
            name, rest = "names", "frame"
        else:
            name = rest
        layers[name].append(item)
    return {name: run for name, run in layers.items() if run or name not in ("decorations", "ornaments")}


def _province_paths(map: Map) -> Iterator[str]:
    """An unpainted path for each province, which shows a tooltip and can be styled by its id."""

    def path(id: str, kind: str, shape: BaseGeometry, name: str) -> str:
        data = path_data(shapely.MultiPolygon(polygons(shape)))
        return f'<path id="{text(id)}" class="{kind}" d="{data}"><title>{text(name)}</title></path>'

    for id, province in sorted(map.provinces.items()):
        yield path(id, province.terrain, outline(map, id), province.name)
    for id, province in sorted(map.provinces.items()):
        if province.terrain is Terrain.LAND:
            if water := shapes(map).get(Ground(id, Cover.WATER)):
                yield path(f"{id}-water", "water", water, province.name)
            for coast, strip in coast_shapes(map, id).items():
                yield path(f"{id}-{coast}", "coast", strip, f"{province.name} ({coast.lower()})")
