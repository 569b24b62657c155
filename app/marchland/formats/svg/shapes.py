"""An SVG document as a tree of shapes in page coordinates, including hidden layers.

The page is the `viewBox`, with its top left at (0, 0). Without one it is the width and height in pixels, and
without those it is the extent of the drawing.
"""

import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import shapely
import svgelements
from numpy.typing import ArrayLike
from shapely import MultiPolygon
from shapely.geometry.base import BaseGeometry

from marchland import limits
from marchland.errors import MarchlandError
from marchland.formats.svg import transforms
from marchland.formats.svg.clipping import window
from marchland.formats.svg.paths import Line, count_points, fill_area, flatten, numbers, parse_path
from marchland.formats.svg.styles import TRANSFORMS, Style, StyleSheet
from marchland.formats.svg.transforms import Box, Matrix, corners, shift, transformed
from marchland.formats.svg.values import FONT_SIZE, MAX_NUMBER, length, rgba
from marchland.formats.xmltree import Element, href, local_name
from marchland.mapmodel.shapes import Place, polygons

_SHAPES = frozenset({"path", "polygon", "polyline", "line", "rect", "circle", "ellipse"})
_GROUPS = frozenset({"svg", "g", "a", "switch", "use", "text"})
_DRAWN = _SHAPES | _GROUPS | {"image", "tspan", "textPath", "flowRoot", "foreignObject"}
_LINK = re.compile(r"url\(\s*['\"]?(#[^'\")]+)")
_MAX_CLIPS_OF_CLIPS, _MAX_NESTED_PARTS = 6, 10_000
"""How deep clips and masks may use others, and how many parts the inner ones may multiply to."""
_FLATNESS = 1 / 10_000
"""How far a line may stray from its curve, as a fraction of the page's longer side."""


class Paint(NamedTuple):
    colour: tuple[float, float, float]
    """A gradient's is the mean of its stops, and a pattern's is white."""
    opacity: float
    """With that of the element and its groups."""
    is_flat: bool


@dataclass(eq=False)
class Node:
    """A drawn element. The element that a `use` refers to is its child."""

    drawing: "Drawing" = field(repr=False)
    element: Element
    parent: "Node | None" = field(repr=False)
    matrix: Matrix = field(repr=False)
    """From the element's own coordinates to the page's."""
    style: Style = field(repr=False)
    room: Place = field(repr=False)
    """The size of the viewport that it is in, which percentages refer to."""
    within: tuple[Element, ...] = field(repr=False)
    """The clip paths and masks that it is a part of."""
    children: "list[Node]" = field(default_factory=list, repr=False)

    @cached_property
    def tag(self) -> str:
        return local_name(self.element)

    @property
    def is_shape(self) -> bool:
        return self.tag in _SHAPES

    def walk(self) -> "Iterator[Node]":
        """Yield this node and its descendants, in painting order."""
        yield self
        for child in self.children:
            yield from child.walk()

    def ancestors_or_self(self) -> "Iterator[Node]":
        """Yield this node and its ancestors, innermost first."""
        node: Node | None = self
        while node:
            yield node
            node = node.parent

    @cached_property
    def use(self) -> "Node | None":
        """The nearest `use` that draws it, if it is a clone."""
        return self if self.tag == "use" else self.parent and self.parent.use

    @property
    def all_lines(self) -> list[Line]:
        """The subpaths of all the shapes in it."""
        return [line for part in self.walk() for line in part.lines]

    @property
    def unfilled(self) -> bool:
        return self.style.get("fill") == "none"

    @cached_property
    def displayed(self) -> bool:
        return self.style.get("visibility") not in ("hidden", "collapse") and all(
            node.style.get("display") != "none" for node in self.ancestors_or_self()
        )

    @cached_property
    def opacity(self) -> float:
        return _fraction(self.style.get("opacity")) * (self.parent.opacity if self.parent else 1)

    @property
    def hidden(self) -> bool:
        return not (self.displayed and self.opacity)

    def paint(self, part: str = "fill") -> Paint | None:
        """Return what the fill or the stroke is painted with, if anything."""
        value = self.style.get(part, "black" if part == "fill" else "none")
        opacity = self.opacity * _fraction(self.style.get(f"{part}-opacity"))
        if value in ("context-fill", "context-stroke") and self.parent and self.parent.use:
            return self.parent.use.paint(value.removeprefix("context-"))
        if value.startswith("url("):
            if (server := self.drawing.linked(value)) is not None:
                *colour, alpha = self.drawing.mean_colour(server)
                return Paint((colour[0], colour[1], colour[2]), alpha * opacity, False)
            value = value.partition(")")[2]
        flat = rgba(self.style.get("color", "black") if value == "currentColor" else value)
        return Paint(flat[:3], flat[3] * opacity, True) if flat else None

    @property
    def stroke_width(self) -> float:
        """On the page."""
        return max(0, length(self.style.get("stroke-width"), max(self.room), 1)) * self.scale

    @property
    def pen(self) -> tuple[object, ...] | None:
        """Equal for shapes whose strokes look alike."""
        paint = self.paint("stroke")
        return paint and (paint, f"{self.stroke_width:.2g}", self.style.get("stroke-dasharray", "none"))

    @property
    def font_size(self) -> float:
        return length(self.style.get("font-size"), default=FONT_SIZE)

    @property
    def scale(self) -> float:
        (a, c, _), (b, d, _), _ = self.matrix.tolist()
        return math.sqrt(abs(a * d - b * c))

    def on_page(self, points: ArrayLike) -> Line:
        return transformed(points, self.matrix)

    def measure(self, attribute: str, default: float = 0) -> float:
        vertical = attribute.startswith(("y", "h")) or attribute.endswith("y")
        value = self.element.get(attribute)
        if self.is_shape:
            value = self.style.get(attribute, value)
        return length(value, self.room[vertical], default, self.font_size)

    @property
    def content_matrix(self) -> Matrix:
        """Like `matrix`, with the `x` and `y` of a `use`."""
        return self.matrix @ shift(self.measure("x"), self.measure("y")) if self.tag == "use" else self.matrix

    @cached_property
    def viewport(self) -> Box | None:
        """The box in which a nested `svg` or a `symbol` shows its content."""
        if not self.parent or self.tag not in ("svg", "symbol"):
            return None
        width, height = map(self.measure, ("width", "height"), self.room)
        if self.parent.tag == "use":
            width, height = map(self.parent.measure, ("width", "height"), (width, height))
        return self.measure("x"), self.measure("y"), width, height

    @cached_property
    def own_box(self) -> Box:
        """Its bounding box, in its own coordinates."""
        if self.tag == "image":
            return self.measure("x"), self.measure("y"), self.measure("width"), self.measure("height")
        images = (part for part in self.walk() if part.tag == "image")
        lines = self.all_lines + [image.on_page(corners(image.own_box)) for image in images]
        if not lines or not 0 < self.scale < MAX_NUMBER:
            return 0, 0, 0, 0
        points = transformed(np.vstack(lines), np.linalg.inv(self.content_matrix))
        (x, y), (width, height) = points.min(axis=0).tolist(), np.ptp(points, axis=0).tolist()
        return x, y, width, height

    @cached_property
    def lines(self) -> list[Line]:
        """A shape's subpaths. A closed one ends where it starts."""
        if not self.is_shape or not 0 < self.scale < MAX_NUMBER:
            return []
        own = flatten(self._segments(), _FLATNESS * max(self.drawing.size) / self.scale)
        self.drawing.add_points(sum(map(len, own)))
        return [line for line in map(self.on_page, own) if (np.abs(line) < MAX_NUMBER).all()]

    @cached_property
    def area(self) -> MultiPolygon:
        """The area that a fill would paint, after clipping. For a group, the union of its shapes' areas."""
        if not self.is_shape:
            return MultiPolygon(polygons(shapely.union_all([child.area for child in self.children])))
        return self.filled("fill-rule")

    def filled(self, rule: str) -> MultiPolygon:
        return self.clipped(fill_area(self.lines, self.style.get(rule) == "evenodd", self.where))

    def clipped(self, area: BaseGeometry) -> MultiPolygon:
        for clip in self.windows:
            area = area if clip.contains(area) else MultiPolygon(polygons(area.intersection(clip)))
        return area if isinstance(area, MultiPolygon) else MultiPolygon(polygons(area))

    @cached_property
    def windows(self) -> tuple[MultiPolygon, ...]:
        """The areas that its own and its groups' clip paths, masks and viewports confine it to."""
        outer = self.parent.windows if self.parent else ()
        if (own := window(self)) is None:
            return outer
        shapely.prepare(own)
        return *outer, own

    @property
    def where(self) -> str:
        return f"{self.drawing.source}: line {self.element.sourceline}"

    def _segments(self) -> Iterable[Any]:
        at = self.measure
        if self.tag == "path":
            styled = re.fullmatch(r"path\(\s*['\"](.*)['\"]\s*\)", self.style.get("d", ""), re.DOTALL)
            return parse_path(styled[1] if styled else self.element.get("d", ""))
        if self.tag in ("polygon", "polyline"):
            values = numbers(self.element.get("points", ""))
            kind = svgelements.Polygon if self.tag == "polygon" else svgelements.Polyline
            return list(kind(points=list(zip(values[::2], values[1::2], strict=False))).segments())
        if self.tag == "line":
            return list(svgelements.SimpleLine(at("x1"), at("y1"), at("x2"), at("y2")).segments())
        rx, ry = (at("r"), at("r")) if self.tag == "circle" else (at("rx", at("ry")), at("ry", at("rx")))
        if self.tag == "rect":
            size = at("width"), at("height")
            shape = svgelements.Rect(at("x"), at("y"), *size, rx, ry)
        else:
            size = rx, ry
            shape = svgelements.Ellipse(at("cx"), at("cy"), rx, ry)
        return list(shape.segments()) if min(size) > 0 else []


class Drawing:
    """`Drawing(root, source).shapes()` yields each shape, whose `area` is its polygons on the page."""

    def __init__(self, root: Element, source: str) -> None:
        if local_name(root) != "svg":
            raise MarchlandError(f"{source}: not an SVG drawing: it is XML that starts <{local_name(root)}>")
        self.source = source
        self.sheet = StyleSheet(root, source)
        self.css_transforms: dict[Element, Matrix] = {}
        """The transform of each element that CSS has a say in."""
        self.clip_areas: dict[object, BaseGeometry] = {}
        """What each clip path and mask lets through, in each place where it is used."""
        self._mean_colours: dict[Element, list[float]] = {}
        self._by_id = {element.get("id"): element for element in reversed(list(root.iter("{*}*")))}
        self._nodes = self._nested_parts = self._points = self._written_points = 0
        x, y, width, height = _view_box(root) or (0, 0, length(root.get("width")), length(root.get("height")))
        stated = 0 < width < MAX_NUMBER and 0 < height < MAX_NUMBER
        self.origin: Place = (x, y)
        self.size: Place = (width, height) if stated else (1000, 1000)
        self.root = self._build(root, None, shift(-x, -y), self.size)
        if not stated and (lines := self.root.all_lines):
            width, height = np.vstack(lines).max(axis=0).clip(min=1).tolist()
            self.size = (width, height)

    def shapes(self) -> Iterator[Node]:
        return (node for node in self.root.walk() if node.is_shape)

    def add_points(self, more: int) -> None:
        self._points += more
        limits.check(self._points, limits.POINTS, "points", self.source)

    def target(self, reference: str) -> Element | None:
        """Return the element that `#id` refers to. References to other files are never followed."""
        return self._by_id.get(reference[1:]) if reference.startswith("#") else None

    def linked(self, value: str) -> Element | None:
        """Return the element that a value such as `url(#id)` refers to."""
        return self.target(link[1].strip()) if (link := _LINK.match(value)) else None

    def mean_colour(self, server: Element) -> list[float]:
        """Return the mean red, green, blue and opacity of a gradient's stops, or else white."""
        if server not in self._mean_colours:
            owner: Element | None = server
            for _ in range(limits.NESTING):
                if owner is not None and owner.find("{*}stop") is None:
                    owner = self.target(href(owner))
            stops = []
            for stop in () if owner is None else owner.iterfind("{*}stop"):
                style = self.sheet.own_style(stop, list(stop.iterancestors()))
                *colour, alpha = rgba(style.get("stop-color", "")) or (0, 0, 0, 1)
                stops.append([*colour, alpha * _fraction(style.get("stop-opacity"))])
            self._mean_colours[server] = np.mean(stops or [[255, 255, 255, 1]], axis=0).tolist()
        return self._mean_colours[server]

    def build_definition(self, element: Element, matrix: Matrix, user: Node) -> Node:
        """Build the nodes of a clip path, a mask or a text's path, where `user` refers to it."""
        self._nested_parts += len(list(element.iter())) if user.within else 0
        if len(user.within) > _MAX_CLIPS_OF_CLIPS or self._nested_parts > _MAX_NESTED_PARTS:
            raise MarchlandError(f"{self.source}: line {element.sourceline}: its clips are nested too deep")
        ancestors, style = list(element.iterancestors()), dict[str, str]()
        for depth in reversed(range(len(ancestors))):
            style = dict(self.sheet.style(ancestors[depth], style, ancestors[depth + 1 :]))
        return self._build(element, None, matrix, user.room, (*user.within, element), style)

    def _build(
        self,
        element: Element,
        parent: Node | None,
        matrix: Matrix,
        room: Place,
        within: tuple[Element, ...] = (),
        inherited: Style | None = None,
    ) -> Node:
        ancestors = [outer.element for outer in parent.ancestors_or_self()] if parent else []
        scopes = [*ancestors, *within[-1].iterancestors()] if within else ancestors
        style = self.sheet.style(element, parent.style if parent else inherited or {}, scopes)
        ancestors.append(element)
        node = Node(self, element, parent, matrix, style, room, within)
        if TRANSFORMS.isdisjoint(style) or not (parent or within):
            node.matrix = matrix @ transforms.attribute_transform(element.get("transform"))
        else:
            box = 0.0, 0.0, *room
            if style.get("transform-box", "view-box") != "view-box":
                # The box must be known before the node can be placed, so it is measured on a copy.
                box = self._add_children(replace(node), ancestors).own_box
            self.css_transforms[element] = transforms.css_transform(style, element.get("transform"), box)
            node.matrix = matrix @ self.css_transforms[element]
        return self._add_children(node, ancestors)

    def _add_children(self, node: Node, ancestors: list[Element]) -> Node:
        element, room = node.element, node.room
        self._nodes += 1
        if self._nodes > limits.DRAWING_PARTS:
            raise MarchlandError(f"{node.where}: the drawing has more than {limits.DRAWING_PARTS:,} parts")
        if len(ancestors) > limits.NESTING:
            raise MarchlandError(f"{node.where}: the drawing has groups nested too deep")
        # Parsing is slow, so a drawing with too many points is refused before any is parsed.
        self._written_points += count_points(element.get("d") or element.get("points", ""))
        limits.check(self._written_points, limits.POINTS, "points", self.source)
        inner, children = node.content_matrix, [child for child in element if local_name(child) in _DRAWN]
        if node.tag == "use":
            shown = self.target(href(element))
            children = [] if shown is None or shown in ancestors else [shown]
        elif node.viewport:
            box = _view_box(element) or (0, 0, *node.viewport[2:])
            if min(box[2:]) > 0:
                inner = inner @ transforms.fitted(box, node.viewport, element.get("preserveAspectRatio", ""))
            room = box[2:]
        elif node.tag == "switch":
            children = [child for child in children if not child.get("requiredExtensions")]
            children = [child for child in children if local_name(child) != "foreignObject"]
            children = sorted(children, key=lambda child: not _is_english(child))[:1]
        elif node.tag == "foreignObject":
            children = []
        if node.tag != "switch":
            children = [child for child in children if _is_english(child)]
        node.children = [self._build(child, node, inner, room, node.within) for child in children]
        return node


def _is_english(element: Element) -> bool:
    """Whether an element is shown to a reader of English. Most are for every language."""
    languages = element.get("systemLanguage")
    return languages is None or any(each.strip().split("-")[0] == "en" for each in languages.split(","))


def _fraction(value: str | None) -> float:
    return min(1, max(0, length(value, 1, 1)))


def _view_box(element: Element) -> tuple[float, float, float, float] | None:
    match numbers(element.get("viewBox", "")):
        case [x, y, width, height] if min(width, height) > 1 / MAX_NUMBER:
            return (x, y, width, height) if abs(x) + abs(y) + width + height < MAX_NUMBER else None
    return None
