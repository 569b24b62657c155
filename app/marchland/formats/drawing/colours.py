"""The colours that a drawing shows."""

import colorsys
import io
import math
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, lru_cache

import numpy as np
import shapely
import svgelements
from lxml import etree
from numpy.typing import NDArray
from PIL import Image
from shapely.geometry.base import BaseGeometry

from marchland.errors import MarchlandError
from marchland.formats.drawing.artwork import picture
from marchland.formats.drawing.coverage import only_polygons, scaled
from marchland.formats.resvg_process import rasterised
from marchland.formats.svgshapes import Drawing, Node
from marchland.formats.svgstyle import length

Colour = tuple[float, float, float]

WHITE: Colour = (255, 255, 255)
SAME_COLOUR = 14
"""A distance between colours."""
_BLUE_HUES, _LEAST_CHROMA = (165, 250), 12
"""In degrees, and of 255."""
_PIXELS = 700
"""Along the swatch's longer side."""
_PROBES = 12
"""Along each side of an area."""
_FILLS_ALONE = "* {stroke: none !important; filter: none !important} text {display: none !important}"


def paint_of(shape: Node, part: str = "fill") -> Colour:
    """The colour of a shape's fill or stroke; white if it has no plain one."""
    return _colour(shape.style.get(part, "black"))


@lru_cache(maxsize=1024)
def _colour(paint: str) -> Colour:
    try:
        colour = svgelements.Color(paint)
    except (IndexError, ValueError):
        return WHITE
    return WHITE if colour.value is None else (colour.red, colour.green, colour.blue)


def is_blue(colour: Colour) -> bool:
    hue = colorsys.rgb_to_hsv(*colour)[0] * 360
    return _BLUE_HUES[0] <= hue <= _BLUE_HUES[1] and max(colour) - min(colour) >= _LEAST_CHROMA


def among(colour: Colour, known: Iterable[Colour]) -> bool:
    return any(math.dist(colour, other) < SAME_COLOUR for other in known)


class Swatch:
    """A small rendering of a drawing's fills. Places are in grid steps."""

    def __init__(self, drawing: Drawing, grid: int) -> None:
        root = picture(drawing)
        width, height = (math.ceil(_PIXELS * side / max(drawing.size)) for side in drawing.size)
        root.attrib.update({"width": str(width), "height": str(height), "preserveAspectRatio": "none"})
        self._drawing, self._grid = drawing, grid
        # The renderer is another process, so the import can go on until it needs a colour.
        waiter = ThreadPoolExecutor(1)
        svg = etree.tostring(root, encoding="unicode")
        self._png = waiter.submit(rasterised, svg, width, height, _FILLS_ALONE)
        waiter.shutdown(wait=False)

    @cached_property
    def _pixels(self) -> NDArray[np.uint8]:
        try:
            drawn = Image.open(io.BytesIO(self._png.result())).convert("RGBA")
        except ValueError as error:
            raise MarchlandError(f"{self._drawing.source}: the drawing cannot be shown: {error}") from None
        return np.asarray(Image.alpha_composite(Image.new("RGBA", drawn.size, "white"), drawn).convert("RGB"))

    def samples(self, area: BaseGeometry) -> NDArray[np.float64]:
        """The colours at points spread over an area."""
        x0, y0, x1, y1 = area.bounds
        x, y = np.meshgrid(np.linspace(x0, x1, _PROBES + 2)[1:-1], np.linspace(y0, y1, _PROBES + 2)[1:-1])
        inside = shapely.contains_xy(area, x, y)
        places = np.vstack([np.column_stack([x[inside], y[inside]]), area.point_on_surface().coords])
        size = np.array(self._pixels.shape[1::-1])
        column, row = (places * size / self._drawing.size / self._grid).astype(int).clip(0, size - 1).T
        return np.asarray(self._pixels[row, column], dtype=np.float64)

    def colour(self, area: BaseGeometry) -> Colour:
        """The colour that most of an area has."""
        seen = self.samples(area)
        agreeing = np.abs(seen[:, None] - seen[None, ::4]).max(axis=2) < 8
        red, green, blue = np.median(seen[agreeing[:, agreeing.sum(axis=0).argmax()]], axis=0).tolist()
        return red, green, blue

    def fills(self, area: BaseGeometry) -> Iterator[tuple[Colour, BaseGeometry]]:
        """The opaque fills that lie on an area, from the bottom up."""
        within = scaled(area, 1 / self._grid)
        shapes, boxes = self._opaque
        for shape in (shapes[i] for i in sorted(boxes.query(within, "intersects"))):
            if (painted := only_polygons(shape.area.intersection(within))).area:
                yield paint_of(shape), scaled(painted, self._grid)

    @cached_property
    def _opaque(self) -> tuple[list[Node], shapely.STRtree]:
        shapes = [
            shape
            for shape in self._drawing.shapes()
            if not shape.hidden and length(shape.style.get("fill-opacity"), 1, 1) > 0.9
            if paint_of(shape) != WHITE and shape.lines
        ]
        return shapes, shapely.STRtree([shapely.LineString(np.vstack(s.lines)).envelope for s in shapes])
