"""The objects that a drawing is made of, each of which is a shape or a group of shapes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import takewhile
from typing import TYPE_CHECKING

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from marchland.formats.svg.shapes import Node
from marchland.formats.svg.values import length
from marchland.formats.xmltree import href, local_name
from marchland.importers.svg import naming
from marchland.importers.svg.colours import Colour, colour_of, is_blue
from marchland.importers.svg.glyphs import spells
from marchland.mapmodel.shapes import polygons

if TYPE_CHECKING:
    from marchland.importers.svg.layers import Layer

_WHOLE_PAGE = 0.9
_MAX_ABBREVIATION = 3
_MIN_WEB, _MIN_HOLES, _HOLES_TO_LINES = 0.25, 4, 4
"""A web of borders spans this fraction of the page, and has so many holes, of so many times its own area."""


@dataclass(eq=False)
class Piece:
    """One shape, or a group of shapes that together draw one object, such as a province or a marker."""

    node: Node
    layer: "Layer" = field(repr=False)

    @cached_property
    def shapes(self) -> list[Node]:
        shapes = closed_shapes(self.node)
        return [shape for shape in shapes if not shape.hidden] or shapes

    @cached_property
    def _overlaid(self) -> list[Node]:
        """The small shapes of a group that stand on its main shape, and are no part of its outline."""
        if len(self.shapes) == 1 or self.clone_of:
            return []
        main = max(self.shapes, key=lambda shape: shape.area.area)
        return [
            shape
            for shape in self.shapes
            if shape.style.get("fill") != main.style.get("fill") or use_above(shape, self.node)
            if 0 < shape.area.area < main.area.area / 4 and main.area.contains(shape.area.centroid)
        ]

    @cached_property
    def marks(self) -> list[Node]:
        """The dots, letters and symbols in a province's own group."""
        return [shape for shape in self._overlaid if shape not in self.waters]

    @cached_property
    def waters(self) -> list[Node]:
        """The channels and lakes in a land province's own group."""
        if len(self.shapes) == 1 or self.invisible or self.clone_of or self.is_blue:
            return []
        drawn = (shape for shape in self.shapes if shape.tag != "circle" and not use_above(shape, self.node))
        return [shape for shape in drawn if is_blue(colour_of(shape))]

    @cached_property
    def clone_of(self) -> str:
        """The reference of the `use` that draws all of it, if one does."""
        uses = {use_above(shape, self.node) for shape in self.shapes}
        return href(use.element) if len(uses) == 1 and (use := uses.pop()) else ""

    @cached_property
    def is_word(self) -> bool:
        """Whether it is its own name in outlined letters, as Figma exports text."""
        if not self.name or self.invisible or not spells(self.shapes, self.name):
            return False
        # A peninsula and its island can pass for letters, but they adjoin other land of their colour.
        reach, paint = math.sqrt(self.area.area) / 10, self.shapes[0].paint()
        return not any(
            other.shapes[0].paint() == paint
            and other.extent.dwithin(self.area, reach)
            and other.area.dwithin(self.area, reach)
            and other.area.intersection(self.area).area < self.area.area / 10
            and not spells(other.shapes, other.name)
            for other in self.layer.pieces
            if other is not self and other.name
        )

    @cached_property
    def is_blank(self) -> bool:
        """Whether it has no name, fill or stroke, like the box that some programs export around a text."""
        return not self.name and self.unfilled and not any(shape.paint("stroke") for shape in self.shapes)

    @cached_property
    def is_web(self) -> bool:
        """Whether it is the borders of many provinces, as one named shape with a hole for each."""
        if not self.name or self.unfilled or self.share < _MIN_WEB or len(self.shapes) > 1:
            return False
        holes = [shapely.Polygon(hole).area for part in polygons(self.area) for hole in part.interiors]
        return len(holes) >= _MIN_HOLES and sum(holes) > _HOLES_TO_LINES * self.area.area

    @cached_property
    def colour(self) -> Colour:
        return colour_of(self.shapes[0])

    @property
    def is_blue(self) -> bool:
        return is_blue(self.colour)

    @property
    def is_patterned(self) -> bool:
        servers = (shape.drawing.linked(shape.style.get("fill", "")) for shape in self.shapes)
        return any(each is not None and local_name(each) == "pattern" for each in servers)

    @cached_property
    def name(self) -> str:
        return naming.name_of(self.node)

    @cached_property
    def area(self) -> BaseGeometry:
        areas = [shape.area for shape in self.shapes if shape not in self.marks]
        return areas[0] if len(areas) == 1 else shapely.union_all(areas)

    @cached_property
    def share(self) -> float:
        """Roughly the fraction of the page that it covers. Unlike `area`, this is cheap to work out."""
        rings = (line for shape in self.shapes for line in shape.lines)
        area = sum(shapely.Polygon(ring).area for ring in rings if len(ring) > 2)
        if any(not clip.contains(self.extent) for clip in self.shapes[0].windows):
            area = self.area.area
        return min(1, area / math.prod(self.node.drawing.size))

    @property
    def extent(self) -> BaseGeometry:
        return shapely.MultiLineString([line for shape in self.shapes for line in shape.lines]).envelope

    @cached_property
    def invisible(self) -> bool:
        return all(shape.hidden or _is_clear(shape) for shape in self.shapes)

    @cached_property
    def unfilled(self) -> bool:
        return all(shape.unfilled for shape in self.shapes)

    @cached_property
    def is_background(self) -> bool:
        if naming.node_words(self.node) & naming.BACKGROUND:
            return not self.is_ordinary_province
        if not ((self.unfilled or not self.name) and self.share > _WHOLE_PAGE and _is_box(self.area)):
            return False
        # If there is only one other shape, the rectangle around it is the second province.
        return self.unfilled or len(closed_shapes(self.node.drawing.root)) != 2

    @cached_property
    def is_ordinary_province(self) -> bool:
        """Whether it is a province, in spite of a name such as `bg`, `Key` or `Frame`."""
        named_pieces = [piece for piece in self.layer.pieces if piece.name]
        if self.share > _WHOLE_PAGE:
            return False
        alike = sum(len(piece.name) == len(self.name) for piece in named_pieces)
        if len(self.name) <= _MAX_ABBREVIATION and 2 * alike > len(named_pieces) > 1:
            return True
        plain = self.layer.ordinary_pieces
        return 2 * len(plain) >= len(self.layer.pieces) and self._lies_beside(plain)

    def _lies_beside(self, others: "Sequence[Piece]") -> bool:
        """Whether it lies beside the other pieces. A title lies on them, and a background under them."""
        if self.unfilled != others[0].unfilled:
            return False
        reach = math.sqrt(self.area.area) / 20
        near = [piece for piece in others if piece.area.dwithin(self.area, reach)]
        painted_alike = any(piece.colour == self.colour for piece in others)
        may_be_on_sea = painted_alike and not self.is_blue
        overlap = sum(p.area.intersection(self.area).area for p in near if not (may_be_on_sea and p.is_blue))
        return (
            overlap < self.area.area / 5
            and len(near) >= (1 if painted_alike else 2)
            and self.area.envelope.area <= _WHOLE_PAGE * math.prod(self.node.drawing.size)
        )


def closed_shapes(node: Node) -> list[Node]:
    """Return the shapes in a node that have an inside, without the text that Inkscape converted to paths."""
    if naming.outlined_text(node):
        return []
    if node.is_shape:
        return [node] if _encloses(node) else []
    return [shape for child in node.children for shape in closed_shapes(child)]


def _is_clear(shape: Node) -> bool:
    paint = shape.paint()
    return paint.opacity == 0 if paint else length(shape.style.get("fill-opacity"), 1, 1) == 0


def use_above(shape: Node, top: Node) -> Node | None:
    """Return the outermost `use` from a shape up to `top`."""
    inner = takewhile(lambda node: node is not top.parent, shape.ancestors_or_self())
    return next((node for node in reversed(list(inner)) if node.tag == "use"), None)


def _encloses(shape: Node) -> bool:
    if not shape.unfilled:
        return any(len(line) > 2 for line in shape.lines)
    return any(
        len(line) > 3 and math.dist(line[0], line[-1]) < np.ptp(line, 0).max() / 50 for line in shape.lines
    )


def _is_box(area: BaseGeometry) -> bool:
    return bool(area.area > 0.97 * area.envelope.area)
