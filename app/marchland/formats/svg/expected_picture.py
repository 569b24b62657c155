"""Painting a drawing's shapes as they were read, to find where the renderer shows something else."""

import math
import re
from collections.abc import Callable, Iterable

import numpy as np
import shapely
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from marchland.errors import MarchlandError
from marchland.formats.svg.paths import Line, numbers
from marchland.formats.svg.shapes import Drawing, Node, Paint
from marchland.formats.svg.transforms import corners
from marchland.formats.xmltree import local_name

_SAME_COLOUR = 10
"""Of 255, in each channel."""
_EDGE, _DETAIL = 2, 6
"""In pixels: how far from an edge its smoothing reaches, and the size below which a shape is only marked."""
_TEXTURES = frozenset({"feTurbulence", "feImage", "feDiffuseLighting", "feSpecularLighting"})
_BLURS = frozenset({"feGaussianBlur", "feDropShadow"})
_BLUR_SIZES = re.compile(r"(?:blur|drop-shadow)\(([^#()]*)")


def disagreement(drawing: Drawing, picture: NDArray[np.uint8]) -> NDArray[np.bool_]:
    """Return the pixels of a rendering without text that the shapes, as they were read, do not explain."""
    canvas = _Canvas(drawing, (picture.shape[1], picture.shape[0]))
    for node in drawing.root.walk():
        if (node.is_shape or node.tag == "image") and not node.hidden:
            canvas.add(node)
    difference = np.abs(picture.astype(np.int16) - np.asarray(canvas.colours)).max(axis=2)
    return np.asarray(difference - np.asarray(canvas.slack) > _SAME_COLOUR)


def draw_polygons(
    image: Image.Image, parts: Iterable[shapely.Polygon], to_pixels: Callable[[Line], Line], level: int
) -> None:
    pen = ImageDraw.Draw(image)
    for part in sorted(parts, key=lambda part: -part.envelope.area):
        for ring, ink in ((part.exterior, level), *((hole, 0) for hole in part.interiors)):
            pen.polygon(to_pixels(shapely.get_coordinates(ring)).ravel().tolist(), ink)


class _Canvas:
    """`slack` says how far each pixel may be from `colours`. It is high on edges, strokes and textures."""

    def __init__(self, drawing: Drawing, size: tuple[int, int]) -> None:
        self._zoom = np.divide(size, drawing.size)
        self.colours, self.slack = Image.new("RGB", size, "white"), Image.new("L", size)
        self._pen = ImageDraw.Draw(self.slack)
        self._effects: dict[Node | None, tuple[bool, float]] = {None: (False, 0)}

    def add(self, node: Node) -> None:
        is_textured, blur = self._effects_on(node)
        if node.tag == "image":
            x, y, width, height = node.own_box
            frame = node.on_page(corners((x, y, width or max(node.room), height or max(node.room))))
            if np.isfinite(frame).all() and (box := shapely.Polygon(frame)).is_valid:
                self._fill(node.clipped(box), Paint((0, 0, 0), node.opacity, False))
                self._mark([frame], _EDGE + blur)
            return
        fill, stroke, lines = node.paint(), node.paint("stroke"), node.lines
        if fill and fill.opacity and lines:
            if max(np.ptp(line, axis=0).max() for line in lines) * self._zoom[0] > _DETAIL:
                try:
                    area = node.area
                except MarchlandError:  # A scribble that is too tangled to have an area worked out.
                    area, is_textured = node.clipped(shapely.MultiLineString(lines).convex_hull), True
                self._fill(area, fill._replace(is_flat=fill.is_flat and not is_textured))
                lines = [shapely.get_coordinates(ring) for ring in shapely.get_rings(shapely.get_parts(area))]
            self._mark(lines, _EDGE + blur)
        if stroke and stroke.opacity:
            self._mark(node.lines, _EDGE + blur + node.stroke_width * self._zoom[0] / 2)

    def _effects_on(self, node: Node | None) -> tuple[bool, float]:
        """Return whether a node is blended in ways that are not worked out, and how far it is blurred."""
        if node and node not in self._effects:
            is_textured, blur = self._effects_on(node.parent)
            is_textured |= node.style.get("mix-blend-mode", "normal") != "normal"
            is_textured |= bool(node.parent and node.parent.opacity < 1)
            value, steps = node.style.get("filter", ""), node.drawing.linked(node.style.get("filter", ""))
            kinds = set() if steps is None else {local_name(step) for step in steps}
            spread = sum(map(abs, numbers(" ".join(_BLUR_SIZES.findall(value)))))
            if steps is not None and kinds & _BLURS:
                sizes = (
                    step.get(name, "") for step in steps for name in ("stdDeviation", "dx", "dy", "radius")
                )
                spread = sum(map(abs, numbers(" ".join(sizes))))
            self._effects[node] = (
                is_textured or bool(kinds & _TEXTURES),
                blur + 3 * spread * node.scale * self._zoom[0],
            )
        return self._effects[node]

    def _fill(self, area: shapely.MultiPolygon, paint: Paint) -> None:
        if area.is_empty:
            return
        bounds = (np.reshape(area.bounds, (2, 2)) * self._zoom).clip(0, self.slack.size)
        (left, top), (right, bottom) = bounds.astype(int).tolist()
        mask = Image.new("L", (right - left + 1, bottom - top + 1))
        draw_polygons(
            mask, area.geoms, lambda ring: self._pixels(ring) - (left, top), round(255 * paint.opacity)
        )
        if paint.is_flat:
            self.colours.paste(tuple(map(round, paint.colour)), (left, top), mask)
        self.slack.paste(0 if paint.is_flat else 255, (left, top), mask)

    def _mark(self, lines: list[Line], reach: float) -> None:
        width = math.ceil(2 * min(reach, max(self.slack.size))) if math.isfinite(reach) else 1
        for line in lines:
            points = self._pixels(line).round()
            points = points[np.append(True, np.diff(points, axis=0).any(axis=1))]
            self._pen.line(points.ravel().tolist(), 255, width)
            # Squares fill the corners. A thin line's are too small to be reported.
            for x, y in (points if width > 2 * _DETAIL else points[:1]).tolist():
                self._pen.rectangle((x - width / 2, y - width / 2, x + width / 2, y + width / 2), 255)

    def _pixels(self, line: Line) -> Line:
        reach = 50 * max(self.slack.size)
        return np.asarray((line * self._zoom - 0.5).clip(-reach, reach))
