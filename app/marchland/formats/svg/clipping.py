"""The part of the page in which an element may show, given its clip path, its mask and its viewport."""

import math
import re
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import numpy as np
import shapely
from shapely import MultiPolygon
from shapely.geometry.base import BaseGeometry

from marchland.formats.svg.paths import Line, fill_area, flatten, numbers, parse_path
from marchland.formats.svg.transforms import Matrix, corners, onto, position, transformed
from marchland.formats.svg.values import MAX_NUMBER, length
from marchland.formats.xmltree import Element, local_name
from marchland.mapmodel.shapes import polygons

if TYPE_CHECKING:
    from marchland.formats.svg.shapes import Node

_FAINT = 0.1
"""A mask hides what it lets through less than this much."""
_LUMINANCE = np.array([0.2125, 0.7154, 0.0721]) / 255
_BASIC_SHAPE = re.compile(r"(inset|rect|xywh|circle|ellipse|polygon|path)\(([^()]*)\)")


def window(node: "Node") -> MultiPolygon | None:
    """Return None if nothing on the node itself limits it."""
    found: list[BaseGeometry] = []
    if node.viewport and node.style.get("overflow") not in ("visible", "auto"):
        found.append(_placed([corners(node.viewport)], node.matrix))
    if lines := basic_shape(node):
        found.append(_placed(lines, node.content_matrix, "evenodd" in node.style["clip-path"]))
    for name, tag, read in (("clip-path", "clipPath", _clip_path), ("mask", "mask", _mask)):
        target = node.drawing.linked(node.style.get(name, ""))
        if target is not None and local_name(target) == tag and target not in node.within:
            found.append(read(node, target))
    return MultiPolygon(polygons(shapely.intersection_all(found))) if found else None


def _content_area(
    node: "Node", element: Element, units: str, read: "Callable[[Node], BaseGeometry]"
) -> BaseGeometry:
    """Read a clip path or a mask once for all that use it in one place, as provinces use a coastline."""
    matrix = node.content_matrix
    if element.get(units) == "objectBoundingBox":
        matrix = matrix @ onto(node.own_box)
    key, known = (element, read, matrix.tobytes(), node.room, node.within), node.drawing.clip_areas
    if key not in known:
        known[key] = read(node.drawing.build_definition(element, matrix, node))
    return known[key]


def _clip_path(node: "Node", clip: Element) -> BaseGeometry:
    return _content_area(node, clip, "clipPathUnits", _union)


def _union(content: "Node") -> BaseGeometry:
    parts = content.walk()
    return shapely.union_all([part.filled("clip-rule") for part in parts if part.is_shape and part.displayed])


def _opaque_part(content: "Node") -> BaseGeometry:
    return _uncovered(content, by_alpha=True)


def _uncovered(content: "Node", by_alpha: bool = False) -> BaseGeometry:
    """Paint a mask's shapes in order: light ones uncover the node, and dark ones cover it again."""
    by_alpha = by_alpha or content.style.get("mask-type") == "alpha"
    shown: list[BaseGeometry] = []
    for part in (part for part in content.walk() if not part.hidden):
        if part.tag == "image":
            shown.append(_placed([corners(part.own_box)], part.matrix))
        for name in ("fill", "stroke") if part.is_shape else ():
            if not (paint := part.paint(name)):
                continue
            area = part.area
            if name == "stroke":
                area = part.clipped(shapely.MultiLineString(part.lines).buffer(part.stroke_width / 2))
            light = 1 if by_alpha else float(_LUMINANCE @ _filtered(part, paint.colour))
            if light * paint.opacity > _FAINT:
                shown.append(area)
            elif paint.opacity > 1 - _FAINT:
                shown = [shapely.union_all(shown).difference(area)]
    return shapely.union_all(shown)


def _filtered(part: "Node", colour: Sequence[float]) -> Sequence[float]:
    """Apply the colour matrices with which Illustrator inverts a mask, and Cairo makes one white."""
    filters = (part.drawing.linked(node.style.get("filter", "")) for node in part.ancestors_or_self())
    for step in (step for each in filters if each is not None for step in each.iterfind("{*}feColorMatrix")):
        if len(values := numbers(step.get("values", ""))) == 20:
            colour = (np.reshape(values, (4, 5))[:3] @ (*colour, 255, 255)).clip(0, 255).tolist()
    return colour


def _mask(node: "Node", mask: Element) -> BaseGeometry:
    read = _opaque_part if node.style.get("mask-mode") == "alpha" else _uncovered
    shown = _content_area(node, mask, "maskContentUnits", read)
    on_page = mask.get("maskUnits") == "userSpaceOnUse"
    width, height = node.room if on_page else (1, 1)
    sides = ("x", "-10%", width), ("y", "-10%", height), ("width", "120%", width), ("height", "120%", height)
    x, y, width, height = (length(mask.get(name, default), whole) for name, default, whole in sides)
    matrix = node.content_matrix if on_page else node.content_matrix @ onto(node.own_box)
    return shown.intersection(_placed([corners((x, y, width, height))], matrix))


def basic_shape(node: "Node") -> list[Line]:
    """Return the outline of a clip such as `inset(10px)`, in the node's own coordinates."""
    if not (match := _BASIC_SHAPE.search(value := node.style.get("clip-path", ""))):
        return []
    kind, text = match.groups()
    x, y, width, height = box = (0.0, 0.0, *node.room) if "view-box" in value else node.own_box
    if kind == "path":
        data = text.replace("'", '"').partition('"')[2].partition('"')[0]
        return [line + np.array([x, y]) for line in flatten(parse_path(data), max(width, height, 1) / 1000)]
    if kind == "polygon":
        points = [position(point, box) for point in text.split(",") if len(point.split()) == 2]
        return [np.array(points)] if points else []
    if kind == "inset":
        given = text.partition("round")[0].split() or ["0"]
        four = [*given, given[1]] if len(given) == 3 else (given * 4)[:4]
        top, right, bottom, left = map(length, four, (height, width, height, width))
        return [corners((x + left, y + top, max(0, width - left - right), max(0, height - top - bottom)))]
    if kind in ("rect", "xywh"):
        given = [*text.replace(",", " ").partition("round")[0].split(), "", "", "", ""][:4]
        if kind == "xywh":
            left, top, width, height = map(length, given, (width, height) * 2)
            return [corners((x + left, y + top, width, height))]
        top, right, bottom, left = map(length, given, (height, width) * 2, (0, width, height, 0))
        return [corners((x + left, y + top, max(0, right - left), max(0, bottom - top)))]
    radii, _, at = f" {text}".partition(" at ")
    middle_x, middle_y = position(at, box)
    nearest = [min(middle_x - x, x + width - middle_x), min(middle_y - y, y + height - middle_y)]
    wholes = [width, height]
    if kind == "circle":
        nearest, wholes = [min(nearest)] * 2, [math.hypot(width, height) / math.sqrt(2)] * 2
    across, down = map(length, radii.split() * 2 or ["", ""], wholes, nearest)
    turn = np.linspace(0, 2 * math.pi, 64, endpoint=False)
    return [np.column_stack([middle_x + across * np.cos(turn), middle_y + down * np.sin(turn)])]


def _placed(lines: list[Line], matrix: Matrix, even_odd: bool = False) -> MultiPolygon:
    placed = (transformed(line, matrix) for line in lines)
    return fill_area([line for line in placed if (np.abs(line) < MAX_NUMBER).all()], even_odd)
