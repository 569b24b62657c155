"""An SVG document as a tree of shapes in page coordinates, hidden layers included.

The page is the `viewBox`, with its top left at (0, 0). Without one it is the width and height in pixels,
and without those it reaches as far as the drawing does.
"""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import shapely
import svgelements
from numpy.typing import ArrayLike, NDArray
from shapely import MultiPolygon

from marchland import limits
from marchland.atlas.shapes import Place, polygons
from marchland.errors import MarchlandError
from marchland.formats.svgpath import Line, filled, numbers, path_lines, rounded_box
from marchland.formats.svgstyle import FARTHEST, Style, StyleSheet, length
from marchland.formats.xmltree import Element, href, local_name

Matrix = NDArray[np.float64]

_SHAPES = frozenset({"path", "polygon", "polyline", "line", "rect", "circle", "ellipse"})
_GROUPS = frozenset({"svg", "g", "a", "switch", "use", "text"})
_DRAWN = _SHAPES | _GROUPS | {"image", "tspan", "textPath"}
_FLATNESS = 1 / 10_000
"""How far a line may stray from its curve, as a part of the page's longer side."""


@dataclass(eq=False)
class Node:
    """A drawn element. What a `use` shows is its child."""

    drawing: "Drawing" = field(repr=False)
    element: Element
    parent: "Node | None" = field(repr=False)
    matrix: Matrix = field(repr=False)
    """From the element's own coordinates to the page's."""
    style: Style = field(repr=False)
    children: "list[Node]" = field(default_factory=list, repr=False)

    @cached_property
    def tag(self) -> str:
        return local_name(self.element)

    @property
    def is_shape(self) -> bool:
        return self.tag in _SHAPES

    def walk(self) -> "Iterator[Node]":
        """This node and all within it, in painting order."""
        yield self
        for child in self.children:
            yield from child.walk()

    def lineage(self) -> "Iterator[Node]":
        """This node and those around it, innermost first."""
        node: Node | None = self
        while node:
            yield node
            node = node.parent

    @cached_property
    def hidden(self) -> bool:
        return self.style.get("visibility") in ("hidden", "collapse") or any(
            node.style.get("display") == "none" or length(node.style.get("opacity"), 1, 1) == 0
            for node in self.lineage()
        )

    @property
    def scale(self) -> float:
        (a, c, _), (b, d, _), _ = self.matrix.tolist()
        return math.sqrt(abs(a * d - b * c))

    def on_page(self, points: ArrayLike) -> Line:
        with np.errstate(all="ignore"):
            return np.asarray(points, dtype=np.float64) @ self.matrix[:2, :2].T + self.matrix[:2, 2]

    def measure(self, attribute: str, default: float = 0) -> float:
        upright = attribute.startswith(("y", "h")) or attribute.endswith("y")
        return length(self.element.get(attribute), self.drawing.size[upright], default)

    @cached_property
    def lines(self) -> list[Line]:
        """A shape's subpaths. One that is closed ends where it starts."""
        if not self.is_shape or not 0 < self.scale < FARTHEST:
            return []
        own = path_lines(self._path_data(), _FLATNESS * max(self.drawing.size) / self.scale)
        self.drawing.count_points(sum(map(len, own)))
        return [line for line in map(self.on_page, own) if (np.abs(line) < FARTHEST).all()]

    @cached_property
    def area(self) -> MultiPolygon:
        """What a fill would paint, clipped as the file says. For a group, all that its shapes would."""
        if not self.is_shape:
            return MultiPolygon(polygons(shapely.union_all([child.area for child in self.children])))
        area = filled(self.lines, self.style.get("fill-rule") == "evenodd", self._where)
        for node in self.lineage():
            if node._clip is not None and not node._clip.contains(area):
                area = MultiPolygon(polygons(area.intersection(node._clip)))
        return area

    @cached_property
    def _clip(self) -> MultiPolygon | None:
        reference = re.match(r"url\(\s*['\"]?(#[^'\")]+)", self.style.get("clip-path", ""))
        clip = self.drawing.target(reference[1]) if reference else None
        if clip is None or clip.get("clipPathUnits") == "objectBoundingBox":
            return None
        parts = self.drawing.grow(clip, None, self.matrix).walk()
        return MultiPolygon(
            polygons(shapely.union_all([filled(part.lines, False, self._where) for part in parts]))
        )

    @property
    def _where(self) -> str:
        return f"{self.drawing.source}: line {self.element.sourceline}"

    def _path_data(self) -> str:
        at = self.measure
        if self.tag == "path":
            return self.element.get("d", "")
        if self.tag in ("polygon", "polyline"):
            return f"M{self.element.get('points', '')}{'Z' if self.tag == 'polygon' else ''}"
        if self.tag == "line":
            return f"M{at('x1')} {at('y1')} {at('x2')} {at('y2')}"
        rx, ry = (at("r"), at("r")) if self.tag == "circle" else (at("rx", at("ry")), at("ry", at("rx")))
        if self.tag == "rect":
            return rounded_box(at("x"), at("y"), at("width"), at("height"), rx, ry)
        return rounded_box(at("cx") - rx, at("cy") - ry, 2 * rx, 2 * ry, rx, ry)


class Drawing:
    """`Drawing(root, source).shapes()` yields each shape, whose `area` is its polygons on the page."""

    def __init__(self, root: Element, source: str) -> None:
        if local_name(root) != "svg":
            raise MarchlandError(f"{source}: not an SVG drawing: it is XML that starts <{local_name(root)}>")
        self.source = source
        self._sheet = StyleSheet(root, source)
        self._by_id = {element.get("id"): element for element in reversed(list(root.iter("{*}*")))}
        self._nodes = self._points = 0
        x, y, width, height = _view_box(root) or (0, 0, length(root.get("width")), length(root.get("height")))
        stated = 0 < width < FARTHEST and 0 < height < FARTHEST
        self.origin: Place = (x, y)
        self.size: Place = (width, height) if stated else (1000, 1000)
        self.root = self.grow(root, None, _shift(-x, -y))
        if not stated and (lines := [line for shape in self.shapes() for line in shape.lines]):
            width, height = np.vstack(lines).max(axis=0).clip(min=1).tolist()
            self.size = (width, height)

    def shapes(self) -> Iterator[Node]:
        return (node for node in self.root.walk() if node.is_shape)

    def count_points(self, more: int) -> None:
        self._points += more
        limits.check(self._points, limits.POINTS, "points", self.source)

    def target(self, reference: str) -> Element | None:
        """The element that `#id` names. Other files are never followed."""
        return self._by_id.get(reference[1:]) if reference.startswith("#") else None

    def grow(self, element: Element, parent: Node | None, matrix: Matrix) -> Node:
        """The tree of nodes for an element."""
        style = self._sheet.style(element, parent.style if parent else {})
        node = Node(self, element, parent, matrix @ _transform(element.get("transform")), style)
        around = [outer.element for outer in node.lineage()]
        self._nodes += 1
        if self._nodes > limits.DRAWING_PARTS or len(around) > limits.NESTING:
            what = (
                f"more than {limits.DRAWING_PARTS:,} parts"
                if self._nodes > limits.DRAWING_PARTS
                else "groups nested too deep"
            )
            raise MarchlandError(f"{self.source}: line {element.sourceline}: the drawing has {what}")
        inner, children = node.matrix, [child for child in element if local_name(child) in _DRAWN]
        if node.tag == "use":
            shown = self.target(href(element))
            children = [] if shown is None or shown in around else [shown]
            inner = inner @ _shift(node.measure("x"), node.measure("y"))
        elif parent and node.tag in ("svg", "symbol"):
            inner = inner @ _viewport(node, parent)
        elif node.tag == "switch":
            children = [child for child in children if not child.get("requiredExtensions")][:1]
        node.children = [self.grow(child, node, inner) for child in children]
        return node


def _view_box(element: Element) -> tuple[float, float, float, float] | None:
    match numbers(element.get("viewBox", "")):
        case [x, y, width, height] if width > 0 and height > 0 and abs(x) + abs(y) < FARTHEST:
            return x, y, width, height
    return None


def _shift(x: float, y: float) -> Matrix:
    return np.array([[1, 0, x], [0, 1, y], [0, 0, 1]], dtype=np.float64)


def _transform(text: str | None) -> Matrix:
    try:
        m = svgelements.Matrix(text or "")
        matrix = np.array([[m.a, m.c, m.e], [m.b, m.d, m.f], [0, 0, 1]], dtype=np.float64)
    except (ArithmeticError, IndexError, TypeError, ValueError):
        return np.eye(3)  # As in a browser.
    return matrix if (np.abs(matrix) < FARTHEST).all() else np.eye(3)


def _viewport(node: Node, parent: Node) -> Matrix:
    """How a nested `svg` or a `symbol` places its content."""
    corner = _shift(node.measure("x"), node.measure("y"))
    if not (box := _view_box(node.element)):
        return corner
    sized = parent if parent.tag == "use" and parent.element.get("width") else node
    room = np.array(
        [sized.measure("width", node.drawing.size[0]), sized.measure("height", node.drawing.size[1])]
    )
    fit = node.element.get("preserveAspectRatio", "")
    scale = room / box[2:]
    if "none" not in fit:
        scale[:] = scale.max() if "slice" in fit else scale.min()
    align = [0 if f"{axis}Min" in fit else 1 if f"{axis}Max" in fit else 0.5 for axis in "xY"]
    placed: Matrix = corner @ _shift(*((room - scale * box[2:]) * align - scale * box[:2]))
    scaling: Matrix = np.diag([*scale, 1.0])
    return placed @ scaling
