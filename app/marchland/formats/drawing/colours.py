"""The colours that a drawing shows."""

import colorsys
import io
import math
from collections.abc import Iterator

import numpy as np
import resvg_py
import shapely
import svgelements
from lxml import etree
from numpy.typing import NDArray
from PIL import Image
from shapely.geometry.base import BaseGeometry

from marchland.errors import MarchlandError
from marchland.formats.drawing.artwork import picture
from marchland.formats.drawing.coverage import only_polygons, scaled
from marchland.formats.svgshapes import Drawing, Node
from marchland.formats.svgstyle import length

Colour = tuple[float, float, float]

WHITE: Colour = (255, 255, 255)
_PIXELS = 700
_PROBES = 12
_FILLS_ALONE = "* {stroke: none !important; filter: none !important} text {display: none !important}"


def paint_of(shape: Node, part: str = "fill") -> Colour:
    """The colour of a shape's fill or stroke; white if it has no plain one."""
    try:
        colour = svgelements.Color(shape.style.get(part, "black"))
    except (IndexError, ValueError):
        return WHITE
    return WHITE if colour.value is None else (colour.red, colour.green, colour.blue)


def is_blue(colour: Colour) -> bool:
    hue = colorsys.rgb_to_hsv(*colour)[0] * 360
    return 165 <= hue <= 250 and max(colour) - min(colour) >= 12


class Swatch:
    """A small rendering of a drawing's fills. Places are in grid steps."""

    def __init__(self, drawing: Drawing, grid: int) -> None:
        root = picture(drawing)
        width, height = (math.ceil(_PIXELS * side / max(drawing.size)) for side in drawing.size)
        root.attrib.update({"width": str(width), "height": str(height), "preserveAspectRatio": "none"})
        try:
            png = resvg_py.svg_to_bytes(
                etree.tostring(root, encoding="unicode"),
                background="white",
                skip_system_fonts=True,
                dpi=96,
                style_sheet=_FILLS_ALONE,
            )
        except ValueError as error:
            raise MarchlandError(f"{drawing.source}: the drawing cannot be shown: {error}") from None
        image = Image.open(io.BytesIO(bytes(png))).convert("RGB")
        self._drawing, self._grid = drawing, grid
        self._pixels = np.asarray(image)
        self._scale = np.array(image.size) / drawing.size / grid

    def samples(self, area: BaseGeometry) -> NDArray[np.float64]:
        """The colours at points spread over an area."""
        x0, y0, x1, y1 = area.bounds
        x, y = np.meshgrid(np.linspace(x0, x1, _PROBES + 2)[1:-1], np.linspace(y0, y1, _PROBES + 2)[1:-1])
        inside = shapely.contains_xy(area, x, y)
        places = np.vstack([np.column_stack([x[inside], y[inside]]), area.point_on_surface().coords])
        column, row = (places * self._scale).astype(int).clip(0, np.array(self._pixels.shape[1::-1]) - 1).T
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
        for shape in self._drawing.shapes():
            opaque = not shape.hidden and length(shape.style.get("fill-opacity"), 1, 1) > 0.9
            if opaque and shape.lines and (colour := paint_of(shape)) != WHITE:
                near = within.intersects(shapely.LineString(np.vstack(shape.lines)).envelope)
                if near and (painted := only_polygons(shape.area.intersection(within))).area:
                    yield colour, scaled(painted, self._grid)
