"""Sorting a drawing's shapes into layers, and choosing the layers that hold its provinces."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import takewhile
from statistics import fmean, median

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from marchland.errors import MarchlandError
from marchland.formats.svg.shapes import Drawing, Node
from marchland.formats.svg.values import length
from marchland.formats.xmltree import href
from marchland.importers.svg import naming
from marchland.importers.svg.colours import colour_of, is_blue
from marchland.importers.svg.glyphs import spells
from marchland.mapmodel.shapes import polygons

NOT_PROVINCES = naming.LABELS | naming.UNITS | naming.CENTRES | naming.DECORATION
_WHOLE_PAGE = 0.9
_MAX_ABBREVIATION = 3
_MAX_SYMBOL_SIZE = 0.06
"""As a fraction of the page's longer side."""
_MANY_OBJECTS = 5
_MIN_WEB, _MIN_HOLES, _HOLES_TO_LINES = 0.25, 4, 4
"""A web of borders spans this fraction of the page, and has so many holes, of so many times its own area."""
_SAMPLES = 48
"""The points along each side of a layer at which layers are compared."""


@dataclass(eq=False)
class Piece:
    """One shape, or a group of shapes that together draw one object, such as a province or a marker."""

    node: Node
    layer: "Layer" = field(repr=False)

    @cached_property
    def shapes(self) -> list[Node]:
        shapes = _closed_shapes(self.node)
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
            if shape.style.get("fill") != main.style.get("fill") or _use_above(shape, self.node)
            if 0 < shape.area.area < main.area.area / 4 and main.area.contains(shape.area.centroid)
        ]

    @cached_property
    def marks(self) -> list[Node]:
        """The dots, letters and symbols in a province's own group."""
        return [shape for shape in self._overlaid if shape not in self.waters]

    @cached_property
    def waters(self) -> list[Node]:
        """The channels and lakes in a land province's own group."""
        if len(self.shapes) == 1 or self.invisible or self.clone_of or is_blue(colour_of(self.shapes[0])):
            return []
        drawn = (shape for shape in self.shapes if shape.tag != "circle" and not _use_above(shape, self.node))
        return [shape for shape in drawn if is_blue(colour_of(shape))]

    @cached_property
    def clone_of(self) -> str:
        """The reference of the `use` that draws all of it, if one does."""
        uses = {_use_above(shape, self.node) for shape in self.shapes}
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
        return all(shape.style.get("fill") == "none" for shape in self.shapes)

    @cached_property
    def is_background(self) -> bool:
        if naming.node_words(self.node) & naming.BACKGROUND:
            return not self.is_ordinary_province
        if not ((self.unfilled or not self.name) and self.share > _WHOLE_PAGE and _is_box(self.area)):
            return False
        # If there is only one other shape, the rectangle around it is the second province.
        return self.unfilled or len(_closed_shapes(self.node.drawing.root)) != 2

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
        """Whether it lies beside the other pieces.

        A title lies on top of them, and a background under them.
        """
        if self.unfilled != others[0].unfilled:
            return False
        paint, reach = colour_of(self.shapes[0]), math.sqrt(self.area.area) / 20
        near = [piece for piece in others if piece.area.dwithin(self.area, reach)]
        painted_alike = any(colour_of(piece.shapes[0]) == paint for piece in others)
        if painted_alike and not is_blue(paint):  # Land may lie on a sea.
            near_land = [piece for piece in near if not is_blue(colour_of(piece.shapes[0]))]
        else:
            near_land = near
        overlap = sum(piece.area.intersection(self.area).area for piece in near_land)
        return (
            overlap < self.area.area / 5
            and len(near) >= (1 if painted_alike else 2)
            and not self._spans_page()
        )

    def _spans_page(self) -> bool:
        return bool(self.area.envelope.area > _WHOLE_PAGE * math.prod(self.node.drawing.size))


@dataclass(eq=False)
class Layer:
    node: Node
    pieces: list[Piece] = field(default_factory=list)
    is_hidden_part: bool = False
    """Whether these are the invisible shapes of a group that also has visible ones."""

    @property
    def name(self) -> str:
        name = (
            naming.given_label(self.node)
            or naming.inkscape_label(self.node)
            or self.node.element.get("id")
            or "(unnamed)"
        )
        return (name if self.node.parent else "top level") + " (hidden)" * self.is_hidden_part

    @cached_property
    def ordinary_pieces(self) -> list[Piece]:
        special = NOT_PROVINCES | naming.BACKGROUND
        return [piece for piece in self.pieces if piece.name and not naming.node_words(piece.node) & special]

    @cached_property
    def words(self) -> frozenset[str]:
        return naming.node_words(self.node) if self.node.parent else frozenset()

    @cached_property
    def ground(self) -> list[Piece]:
        """The pieces that could be provinces."""
        found = [p for p in self.pieces if p.share and not (p.is_background or p.is_word or p.is_web)]
        return [piece for piece in found if not piece.is_blank] or found

    @cached_property
    def keys(self) -> frozenset[str]:
        return frozenset(naming.key(piece.name) for piece in self.ground if piece.name)

    @cached_property
    def named(self) -> bool:
        return 2 * sum(bool(piece.name) for piece in self.ground) > len(self.ground)

    @cached_property
    def invisible(self) -> bool:
        return all(piece.invisible for piece in self.ground)

    @cached_property
    def is_click_layer(self) -> bool:
        """Whether it has named, invisible shapes, which a game program uses to find clicked provinces."""
        return self.named and self.invisible

    def repeats(self, other: "Layer") -> bool:
        return 2 * len(self.keys & other.keys) > len(self.keys)


def layers_of(drawing: Drawing) -> list[Layer]:
    """Return every layer that has shapes, in painting order."""
    layers = [Layer(drawing.root)]

    def gather(group: Node, layer: Layer) -> None:
        nodes = [node for node in group.children if not naming.outlined_text(node) and _closed_shapes(node)]
        objects = _single_objects(nodes)
        for node in nodes:
            if node.is_shape or node in objects:
                layer.pieces.append(Piece(node, layer))
            elif naming.is_layer(node) or naming.name_of(node) or node.hidden != group.hidden:
                layers.append(Layer(node))
                gather(node, layers[-1])
            else:
                gather(node, layer)

    gather(drawing.root, layers[0])
    return [part for layer in layers if layer.pieces for part in _split_by_visibility(layer)]


def _split_by_visibility(layer: Layer) -> list[Layer]:
    """Separate a layer's invisible shapes, since ungrouping a drawing mixes hidden layers with the rest."""
    seen = [piece for piece in layer.pieces if not piece.invisible]
    if len(seen) in (0, len(layer.pieces)):
        return [layer]
    invisible = Layer(layer.node, is_hidden_part=True)
    invisible.pieces = [Piece(piece.node, invisible) for piece in layer.pieces if piece.invisible]
    layer.pieces = seen
    return [layer, invisible]


def _closed_shapes(node: Node) -> list[Node]:
    return [shape for shape in node.walk() if shape.is_shape and _encloses(shape)]


def _is_clear(shape: Node) -> bool:
    paint = shape.paint()
    return paint.opacity == 0 if paint else length(shape.style.get("fill-opacity"), 1, 1) == 0


def _use_above(shape: Node, top: Node) -> Node | None:
    """Return the outermost `use` from a shape up to `top`."""
    inner = takewhile(lambda node: node is not top.parent, shape.ancestors_or_self())
    return next((node for node in reversed(list(inner)) if node.tag == "use"), None)


def _encloses(shape: Node) -> bool:
    if shape.style.get("fill") != "none":
        return any(len(line) > 2 for line in shape.lines)
    return any(
        len(line) > 3 and math.dist(line[0], line[-1]) < np.ptp(line, 0).max() / 50 for line in shape.lines
    )


def _is_box(area: BaseGeometry) -> bool:
    return bool(area.area > 0.97 * area.envelope.area)


def _single_objects(nodes: Sequence[Node]) -> set[Node]:
    """Return the groups that each draw one object.

    If several are countries, so are other multi-shape groups.
    """
    groups = [node for node in nodes if not node.is_shape]
    objects = {group for group in groups if _is_single_object(group)}
    if len(objects) >= _MANY_OBJECTS:  # Among them, `Cape Province` and `Centre` are not layers.
        lone = (group for group in groups if len(_closed_shapes(group)) == 1 and not naming.is_layer(group))
        objects |= {group for group in lone if naming.given_label(group)}
    countries = [group for group in groups if group not in objects and _is_country(group)]
    if len(countries) > 1 and 2 * len(countries) >= len(objects):
        return {group for group in objects if len(_closed_shapes(group)) == 1}
    return objects


def _is_country(group: Node) -> bool:
    """Whether a named group holds unnamed provinces."""
    keywords, shapes = naming.node_words(group), _closed_shapes(group)
    if (
        not keywords
        or naming.is_layer(group)
        or keywords & (NOT_PROVINCES | naming.PROVINCES | naming.WATER | naming.LAND)
    ):
        return False
    return not any(map(naming.name_of, shapes)) and _lie_side_by_side(shapes)


def _is_single_object(group: Node) -> bool:
    """Whether a group is one province in several parts, or a marker, and not a set of provinces."""
    if group.tag == "use" and (len(_closed_shapes(group)) == 1 or _is_symbol(group)):
        return True
    name, keywords = naming.name_of(group), naming.node_words(group)
    if not name or naming.is_layer(group) or keywords & (NOT_PROVINCES | naming.PROVINCES):
        return False
    shapes = _closed_shapes(group)
    inner = {
        naming.key(naming.name_of(node))
        for shape in shapes
        for node in _ancestors_below(_use_above(shape, group) or shape, group)
    } - {""}
    stems = (
        naming.key(naming.split_coast(name)[0]),
        naming.key(naming.given_label(group)) or naming.key(name),
    )
    if any(not key.startswith(stems) for key in inner) or keywords <= naming.WATER | naming.LAND:
        return False
    siblings = group.parent.children if group.parent else []
    among_many = sum(node.is_shape and bool(naming.name_of(node)) for node in siblings) >= 5
    return among_many or not _lie_side_by_side(shapes)


def _is_symbol(clone: Node) -> bool:
    points = np.vstack([line for shape in clone.walk() for line in shape.lines])
    return bool(np.ptp(points, axis=0).max() < _MAX_SYMBOL_SIZE * max(clone.drawing.size))


def _ancestors_below(shape: Node, group: Node) -> list[Node]:
    ancestors_or_self = list(shape.ancestors_or_self())
    return ancestors_or_self[: ancestors_or_self.index(group)]


def _lie_side_by_side(shapes: list[Node]) -> bool:
    """Whether three or more large shapes lie side by side, as provinces do and islands do not."""
    areas = [shape.area for shape in shapes]
    main = max(areas, key=lambda area: area.area)
    largest = main.area
    sizeable = [a for a in areas if a.area > largest / 20 and (a is main or not main.contains(a.centroid))]
    if len(sizeable) < 3:
        return False
    near = shapely.STRtree(sizeable).query(sizeable, "dwithin", math.sqrt(largest) / 30)
    return len({one for one, other in near.T.tolist() if one != other}) >= 3


def named_layers(layers: Sequence[Layer], names: Sequence[str], source: str) -> list[Layer]:
    """Return the layers with these names or ids, and the layers inside them."""
    chosen: set[Layer] = set()
    for name in names:
        found = {layer for layer in layers if _layer_has_name(layer, name)}
        if not found:
            known = ", ".join(dict.fromkeys(layer.name for layer in layers[:20])) or "none"
            raise MarchlandError(f"{source}: no layer named {name!r} has shapes; those that do: {known}")
        chosen |= found
    return [layer for layer in layers if layer in chosen]


def _layer_has_name(layer: Layer, name: str) -> bool:
    around = (node for node in layer.node.ancestors_or_self() if node.parent and not layer.is_hidden_part)
    return naming.key(layer.name) == naming.key(name) or any(_node_has_name(node, name) for node in around)


def _node_has_name(node: Node, name: str) -> bool:
    return naming.key(name) in {
        naming.key(Layer(node).name),
        naming.key(node.element.get("id") or name + "x"),
    }


def province_layers(layers: Sequence[Layer]) -> list[Layer]:
    """Choose the layer that looks most like provinces, and any others that complete it."""
    ranked = sorted((layer for layer in layers if layer.ground), key=_province_score, reverse=True)
    chosen = ranked[:1]
    # A hidden layer of named shapes may complete one that ranks below it.
    for layer in (*ranked[1:], *(layer for layer in ranked[1:] if layer.is_click_layer)):
        if layer not in chosen and _completes(layer, chosen):
            chosen.append(layer)
    return [layer for layer in layers if layer in chosen]


def _province_score(layer: Layer) -> float:
    """Score a layer. Provinces are many, and together they cover the page."""
    shares = [piece.share for piece in layer.ground]
    score = sum(map(math.sqrt, shares)) * min(1, sum(shares))
    filled = fmean(piece.shapes[0].style.get("fill") != "none" for piece in layer.ground)
    score *= (1 + filled) * (1 + layer.named) * (1 + layer.is_click_layer)
    if not layer.named and layer.invisible:
        score /= 2
    if layer.words & (NOT_PROVINCES | naming.BACKGROUND | naming.IMPASSABLE):
        return score / 4
    return score * 2 if layer.words & naming.PROVINCES else score


def _completes(layer: Layer, chosen: list[Layer]) -> bool:
    first = chosen[0]
    if layer.words & (NOT_PROVINCES | naming.BACKGROUND) or any(layer.repeats(other) for other in chosen):
        return False
    taken = [piece for other in chosen for piece in other.ground]
    own = layer.ground
    box = _sampled_box(own)
    if layer.invisible != first.invisible:
        if not (layer.node is first.node or (layer.named and any(other.named for other in chosen))):
            return False
        # A program may keep the outlines of only some provinces out of sight, such as the seas.
        for_some = (layer if layer.invisible else first).words & (naming.WATER | naming.LAND)
        if not for_some:
            covered = _covered(own, box)
            return bool(2 * (covered & ~_covered(taken, box)).sum() > covered.sum())
    if layer.words & (naming.WATER | naming.LAND | naming.IMPASSABLE):
        return True
    if (
        max(piece.share for piece in layer.ground)
        < median(piece.share for piece in (taken if layer.named else first.ground)) / 10
    ):
        return False
    dry = [p for p in taken if not is_blue(colour_of(p.shapes[0])) and not p.layer.words & naming.WATER]
    covered = _covered(own, box)
    # Seas may lie under the land and reach beyond it; land may lie on the seas, but not on other land.
    if all(is_blue(colour_of(piece.shapes[0])) for piece in own):
        return bool((covered & ~_covered(taken, box)).sum() >= covered.sum() / 5)
    return bool((covered & _covered(dry, box)).sum() <= covered.sum() / 4)


def _sampled_box(pieces: Sequence[Piece]) -> np.ndarray:
    """Return the two corners of the part of the page that some pieces lie in."""
    corners = shapely.total_bounds([piece.extent for piece in pieces]).reshape(2, 2)
    return np.asarray(corners.clip(0, pieces[0].node.drawing.size))


def _covered(pieces: Sequence[Piece], box: np.ndarray) -> np.ndarray:
    steps = box[0] + np.outer((np.arange(_SAMPLES) + 0.5) / _SAMPLES, box[1] - box[0])
    places = np.stack(np.meshgrid(*steps.T), axis=-1).reshape(-1, 2)
    samples = shapely.get_parts(shapely.multipoints(places))
    covered = np.zeros(len(samples), dtype=bool)
    if pieces:
        covered[shapely.STRtree(samples).query([piece.area for piece in pieces], "contains")[1]] = True
    return covered
