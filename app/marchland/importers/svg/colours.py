"""Rendering a drawing, and sampling the colours that it shows."""

import colorsys
import io
import math
from collections.abc import Collection, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property

import numpy as np
import shapely
from lxml import etree
from numpy.typing import NDArray
from PIL import Image
from shapely.geometry.base import BaseGeometry

from marchland.errors import MarchlandError
from marchland.formats.svg import sanitise
from marchland.formats.svg.plain_copy import plain_copy
from marchland.formats.svg.resvg_process import render_pngs
from marchland.formats.svg.shapes import Drawing, Node
from marchland.formats.xmltree import SVG, Element, local_name
from marchland.importers.coverage import only_polygons, scaled

Colour = tuple[float, float, float]

WHITE: Colour = (255, 255, 255)
SAME_COLOUR = 14
"""Colours that are closer than this in RGB count as the same."""
_BLUE_HUES, _MIN_CHROMA = (165, 250), 12
"""In degrees, and of 255."""
_PIXELS = 700
"""Along the rendering's longer side."""
_SAMPLES = 12
"""Along each side of an area."""
_FILLS_ONLY = "* {stroke: none !important; filter: none !important} text {display: none !important}"
_NO_TEXT = "text {display: none !important}"

_PLACEHOLDERS = frozenset({"CurrentNote", "CurrentNote2", "CurrentPhase", "currentnoterect"})
"""The elements in which the `diplomacy` package writes the state of a game."""


def colour_of(shape: Node, part: str = "fill") -> Colour:
    """Return the colour of a shape's fill or stroke, or white if it has none."""
    return paint.colour if (paint := shape.paint(part)) else WHITE


def is_blue(colour: Colour) -> bool:
    hue = colorsys.rgb_to_hsv(*colour)[0] * 360
    return _BLUE_HUES[0] <= hue <= _BLUE_HUES[1] and max(colour) - min(colour) >= _MIN_CHROMA


def matches_any(colour: Colour, known: Iterable[Colour]) -> bool:
    return any(math.dist(colour, other) < SAME_COLOUR for other in known)


class ColourSampler:
    """Small renderings of a drawing. Positions are in grid steps."""

    def __init__(self, drawing: Drawing, grid: int) -> None:
        root = clean_copy(drawing)
        width, height = (math.ceil(_PIXELS * side / max(drawing.size)) for side in drawing.size)
        root.attrib.update({"width": str(width), "height": str(height), "preserveAspectRatio": "none"})
        self._drawing, self._grid = drawing, grid
        # The renderer is another process, so the import can go on until it needs a colour.
        executor = ThreadPoolExecutor(1)
        svg = etree.tostring(root, encoding="unicode")
        self._pngs = executor.submit(render_pngs, svg, width, height, [_FILLS_ONLY, _NO_TEXT])
        executor.shutdown(wait=False)

    @cached_property
    def _pictures(self) -> list[NDArray[np.uint8]]:
        try:
            drawn = [Image.open(io.BytesIO(png)).convert("RGBA") for png in self._pngs.result()]
        except ValueError as error:
            raise MarchlandError(f"{self._drawing.source}: the drawing cannot be shown: {error}") from None
        paper = Image.new("RGBA", drawn[0].size, "white")
        return [np.asarray(Image.alpha_composite(paper, each).convert("RGB")) for each in drawn]

    @property
    def _pixels(self) -> NDArray[np.uint8]:
        """The fills alone."""
        return self._pictures[0]

    @property
    def whole_picture(self) -> NDArray[np.uint8] | None:
        """All but the text, or None if its filters or strokes took the renderer past its limits."""
        return self._pictures[1] if len(self._pictures) > 1 else None

    def samples(self, area: BaseGeometry) -> NDArray[np.float64]:
        """Return the colours at points spread over an area."""
        x0, y0, x1, y1 = area.bounds
        x, y = np.meshgrid(np.linspace(x0, x1, _SAMPLES + 2)[1:-1], np.linspace(y0, y1, _SAMPLES + 2)[1:-1])
        inside = shapely.contains_xy(area, x, y)
        places = np.vstack([np.column_stack([x[inside], y[inside]]), area.point_on_surface().coords])
        size = np.array(self._pixels.shape[1::-1])
        column, row = (places * size / self._drawing.size / self._grid).astype(int).clip(0, size - 1).T
        return np.asarray(self._pixels[row, column], dtype=np.float64)

    def colour(self, area: BaseGeometry) -> Colour:
        """Return the colour that most of an area has."""
        seen = self.samples(area)
        agreeing = np.abs(seen[:, None] - seen[None, ::4]).max(axis=2) < 8
        red, green, blue = np.median(seen[agreeing[:, agreeing.sum(axis=0).argmax()]], axis=0).tolist()
        return red, green, blue

    def fills(self, area: BaseGeometry) -> Iterator[tuple[Colour, BaseGeometry]]:
        """Yield the opaque fills that lie on an area, from the bottom up."""
        within = scaled(area, 1 / self._grid)
        shapes, boxes = self._opaque
        for shape in (shapes[i] for i in sorted(boxes.query(within, "intersects"))):
            if (painted := only_polygons(shape.area.intersection(within))).area:
                yield colour_of(shape), scaled(painted, self._grid)

    @cached_property
    def _opaque(self) -> tuple[list[Node], shapely.STRtree]:
        shapes = [
            shape
            for shape in self._drawing.shapes()
            if not shape.hidden and (paint := shape.paint()) and paint.opacity > 0.9
            if paint.colour != WHITE and shape.lines
        ]
        return shapes, shapely.STRtree([shapely.LineString(np.vstack(s.lines)).envelope for s in shapes])


def clean_copy(drawing: Drawing, hiding: Collection[Element] = ()) -> Element:
    """Copy a drawing without scripts, external references, placeholders or other programs' data."""
    copies = plain_copy(drawing)
    root = copies[drawing.root.element]
    for original, element in copies.items():
        if element is not root and element.getparent() is None:
            continue
        if element is not root and _is_unwanted(element):
            sanitise.remove(element)
            continue
        element.tag = f"{{{SVG}}}{local_name(element)}"
        if original in hiding:
            element.set("style", f"{element.get('style', '').rstrip('; ')};display:none".lstrip(";"))
    sanitise.sanitise_tree(root)
    (x, y), (width, height) = drawing.origin, drawing.size
    root.attrib.update({"viewBox": f"{x} {y} {width} {height}", "width": str(width), "height": str(height)})
    return root


def _is_unwanted(element: Element) -> bool:
    is_foreign = not local_name(element) or etree.QName(element).namespace not in (SVG, None)
    return is_foreign or is_placeholder(element)


def is_placeholder(element: Element) -> bool:
    return bool({element.get("id"), element.get("class")} & _PLACEHOLDERS)
