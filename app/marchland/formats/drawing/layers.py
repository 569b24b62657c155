"""Sorting a drawing's shapes into layers, and finding the layers that hold its provinces."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from statistics import fmean, median

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from marchland.errors import MarchlandError
from marchland.formats.drawing import words
from marchland.formats.drawing.colours import is_blue, paint_of
from marchland.formats.svgshapes import Drawing, Node
from marchland.formats.svgstyle import length

NOT_GROUND = words.LETTERING | words.UNITS | words.CENTRES | words.ORNAMENT
_WHOLE_PAGE = 0.9
_ABBREVIATION = 3
_SYMBOL = 0.06
"""The largest, as a part of the page's longer side."""
_PROBES = 48
"""Points along each side of the page at which layers are compared."""


@dataclass(eq=False)
class Piece:
    """A shape, or a group of shapes that stands for one thing."""

    node: Node
    layer: "Layer" = field(repr=False)

    @cached_property
    def shapes(self) -> list[Node]:
        return _closed_shapes(self.node)

    @cached_property
    def name(self) -> str:
        return words.name_of(self.node)

    @cached_property
    def area(self) -> BaseGeometry:
        areas = [shape.area for shape in self.shapes]
        return areas[0] if len(areas) == 1 else shapely.union_all(areas)

    @cached_property
    def share(self) -> float:
        """Roughly how much of the page it covers, known before its polygons are built."""
        rings = (line for shape in self.shapes for line in shape.lines)
        area = sum(shapely.Polygon(ring).area for ring in rings if len(ring) > 2)
        return min(1, area / math.prod(self.node.drawing.size))

    @cached_property
    def unseen(self) -> bool:
        return all(
            shape.hidden or length(shape.style.get("fill-opacity"), 1, 1) == 0 for shape in self.shapes
        )

    @cached_property
    def unfilled(self) -> bool:
        return all(shape.style.get("fill") == "none" for shape in self.shapes)

    @cached_property
    def is_backdrop(self) -> bool:
        if words.node_words(self.node) & words.BACKDROP:
            return not self.is_one_of_a_set
        if not ((self.unfilled or not self.name) and self.share > _WHOLE_PAGE and _is_box(self.area)):
            return False
        # What lies round a drawing's only other shape is its second province.
        return self.unfilled or len(_closed_shapes(self.node.drawing.root)) != 2

    @cached_property
    def is_one_of_a_set(self) -> bool:
        """Whether it is a province in spite of a name such as `bg`, `Key` or `Frame`."""
        fellows = [piece for piece in self.layer.pieces if piece.name]
        if self.share > _WHOLE_PAGE:
            return False
        alike = sum(len(piece.name) == len(self.name) for piece in fellows)
        if len(self.name) <= _ABBREVIATION and 2 * alike > len(fellows) > 1:
            return True
        plain = self.layer.plainly_named
        return 2 * len(plain) >= len(self.layer.pieces) and self._lies_beside(plain)

    def _lies_beside(self, others: "Sequence[Piece]") -> bool:
        """As a tile does, where a title lies on the map and a background under it."""
        if self.unfilled != others[0].unfilled:
            return False
        paint, reach = paint_of(self.shapes[0]), math.sqrt(self.area.area) / 20
        near = [piece for piece in others if piece.area.dwithin(self.area, reach)]
        painted_alike = any(paint_of(piece.shapes[0]) == paint for piece in others)
        if painted_alike and not is_blue(paint):  # Land may lie on a sea.
            near_land = [piece for piece in near if not is_blue(paint_of(piece.shapes[0]))]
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
    apart: bool = False
    """Whether these are the unseen shapes of a group that shows others."""

    @property
    def name(self) -> str:
        name = (
            words.given_label(self.node)
            or words.editors_label(self.node)
            or self.node.element.get("id")
            or "(unnamed)"
        )
        return (name if self.node.parent else "top level") + " (hidden)" * self.apart

    @cached_property
    def plainly_named(self) -> list[Piece]:
        special = NOT_GROUND | words.BACKDROP
        return [piece for piece in self.pieces if piece.name and not words.node_words(piece.node) & special]

    @cached_property
    def words(self) -> frozenset[str]:
        return words.node_words(self.node) if self.node.parent else frozenset()

    @cached_property
    def ground(self) -> list[Piece]:
        """The pieces that could be provinces."""
        return [piece for piece in self.pieces if piece.share and not piece.is_backdrop]

    @cached_property
    def keys(self) -> frozenset[str]:
        return frozenset(words.key(piece.name) for piece in self.ground if piece.name)

    @cached_property
    def named(self) -> bool:
        return 2 * sum(bool(piece.name) for piece in self.ground) > len(self.ground)

    @cached_property
    def unseen(self) -> bool:
        return all(piece.unseen for piece in self.ground)

    @cached_property
    def is_for_clicks(self) -> bool:
        """Named shapes that nobody sees: a game program's own list of the provinces."""
        return self.named and self.unseen

    def repeats(self, other: "Layer") -> bool:
        return 2 * len(self.keys & other.keys) > len(self.keys)


def layers_of(drawing: Drawing) -> list[Layer]:
    """Every layer that has shapes, in painting order."""
    layers = [Layer(drawing.root)]

    def gather(group: Node, layer: Layer) -> None:
        nodes = [node for node in group.children if not words.outlined_text(node) and _closed_shapes(node)]
        things = _things_among(nodes)
        for node in nodes:
            if node.is_shape or node in things:
                layer.pieces.append(Piece(node, layer))
            elif words.is_layer(node) or words.name_of(node) or node.hidden != group.hidden:
                layers.append(Layer(node))
                gather(node, layers[-1])
            else:
                gather(node, layer)

    gather(drawing.root, layers[0])
    return [part for layer in layers if layer.pieces for part in _by_sight(layer)]


def _by_sight(layer: Layer) -> list[Layer]:
    """Ungrouping a drawing puts its hidden layers among the shapes that show."""
    seen = [piece for piece in layer.pieces if not piece.unseen]
    if len(seen) in (0, len(layer.pieces)):
        return [layer]
    unseen = Layer(layer.node, apart=True)
    unseen.pieces = [Piece(piece.node, unseen) for piece in layer.pieces if piece.unseen]
    layer.pieces = seen
    return [layer, unseen]


def _closed_shapes(node: Node) -> list[Node]:
    return [shape for shape in node.walk() if shape.is_shape and _encloses(shape)]


def _encloses(shape: Node) -> bool:
    if shape.style.get("fill") != "none":
        return any(len(line) > 2 for line in shape.lines)
    return any(
        len(line) > 3 and math.dist(line[0], line[-1]) < np.ptp(line, 0).max() / 50 for line in shape.lines
    )


def _is_box(area: BaseGeometry) -> bool:
    return bool(area.area > 0.97 * area.envelope.area)


def _things_among(nodes: Sequence[Node]) -> set[Node]:
    """The groups that each stand for one thing. Beside groups that are countries, the rest are too."""
    groups = [node for node in nodes if not node.is_shape]
    things = {group for group in groups if _is_one_thing(group)}
    countries = [group for group in groups if group not in things and _is_country(group)]
    if len(countries) > 1 and 2 * len(countries) >= len(things):
        return {group for group in things if len(_closed_shapes(group)) == 1}
    return things


def _is_country(group: Node) -> bool:
    """Whether a group with a name of its own holds nameless provinces."""
    said, shapes = words.node_words(group), _closed_shapes(group)
    if not said or words.is_layer(group) or said & (NOT_GROUND | words.PROVINCES | words.WATER | words.LAND):
        return False
    return not any(map(words.name_of, shapes)) and _tile(shapes)


def _is_one_thing(group: Node) -> bool:
    """Whether a group is a province in several parts, or a marker, and not a set of provinces."""
    if group.tag == "use" and (len(_closed_shapes(group)) == 1 or _is_symbol(group)):
        return True
    name, said = words.name_of(group), words.node_words(group)
    if not name or words.is_layer(group) or said & (NOT_GROUND | words.PROVINCES):
        return False
    shapes = _closed_shapes(group)
    inner = {words.key(words.name_of(node)) for shape in shapes for node in _up_to(shape, group)} - {""}
    if any(not key.startswith(words.key(name)) for key in inner) or said <= words.WATER | words.LAND:
        return False
    siblings = group.parent.children if group.parent else []
    among_many = sum(node.is_shape and bool(words.name_of(node)) for node in siblings) >= 5
    return among_many or not _tile(shapes)


def _is_symbol(clone: Node) -> bool:
    points = np.vstack([line for shape in clone.walk() for line in shape.lines])
    return bool(np.ptp(points, axis=0).max() < _SYMBOL * max(clone.drawing.size))


def _up_to(shape: Node, group: Node) -> list[Node]:
    lineage = list(shape.lineage())
    return lineage[: lineage.index(group)]


def _tile(shapes: list[Node]) -> bool:
    """Whether three or more sizeable shapes lie side by side, as provinces do and islands do not."""
    areas = [shape.area for shape in shapes]
    largest = max(area.area for area in areas)
    sizeable = [area for area in areas if area.area > largest / 20]
    if len(sizeable) < 3:
        return False
    near = shapely.STRtree(sizeable).query(sizeable, "dwithin", math.sqrt(largest) / 30)
    return len({one for one, other in near.T.tolist() if one != other}) >= 3


def named_layers(layers: Sequence[Layer], names: Sequence[str], source: str) -> list[Layer]:
    """The layers of those names or ids, with the layers inside them."""
    chosen: set[Layer] = set()
    for name in names:
        found = {layer for layer in layers if _is_called(layer, name)}
        if not found:
            known = ", ".join(dict.fromkeys(layer.name for layer in layers[:20])) or "none"
            raise MarchlandError(f"{source}: no layer named {name!r} has shapes; those that do: {known}")
        chosen |= found
    return [layer for layer in layers if layer in chosen]


def _is_called(layer: Layer, name: str) -> bool:
    around = (node for node in layer.node.lineage() if node.parent and not layer.apart)
    return words.key(layer.name) == words.key(name) or any(_answers_to(node, name) for node in around)


def _answers_to(node: Node, name: str) -> bool:
    return words.key(name) in {words.key(Layer(node).name), words.key(node.element.get("id") or name + "x")}


def province_layers(layers: Sequence[Layer]) -> list[Layer]:
    """The layer that looks most like provinces, and those that complete it."""
    ranked = sorted((layer for layer in layers if layer.ground), key=_promise, reverse=True)
    chosen = ranked[:1]
    for layer in ranked[1:]:
        if _completes(layer, chosen):
            chosen.append(layer)
    return [layer for layer in layers if layer in chosen]


def _promise(layer: Layer) -> float:
    """Provinces are many, and together cover the page."""
    shares = [piece.share for piece in layer.ground]
    promise = sum(map(math.sqrt, shares)) * min(1, sum(shares))
    filled = fmean(piece.shapes[0].style.get("fill") != "none" for piece in layer.ground)
    promise *= (1 + filled) * (1 + layer.named) * (1 + layer.is_for_clicks)
    if not layer.named and layer.unseen:
        promise /= 2
    if layer.words & (NOT_GROUND | words.BACKDROP | words.IMPASSABLE):
        return promise / 4
    return promise * 2 if layer.words & words.PROVINCES else promise


def _completes(layer: Layer, chosen: list[Layer]) -> bool:
    first = chosen[0]
    if layer.words & (NOT_GROUND | words.BACKDROP) or any(layer.repeats(other) for other in chosen):
        return False
    taken = [piece for other in chosen for piece in other.ground]
    own, size = layer.ground, layer.node.drawing.size
    if layer.unseen != first.unseen:
        if not (layer.node is first.node or (layer.named and first.named)):
            return False
        # A program may keep the outlines of only some provinces out of sight, such as the seas.
        for_some = (layer if layer.unseen else first).words & (words.WATER | words.LAND)
        if not for_some:
            covered = _covered(own, size)
            return bool(2 * (covered & ~_covered(taken, size)).sum() > covered.sum())
    if layer.words & (words.WATER | words.LAND | words.IMPASSABLE):
        return True
    if max(piece.share for piece in layer.ground) < median(piece.share for piece in first.ground) / 10:
        return False
    dry = [p for p in taken if not is_blue(paint_of(p.shapes[0])) and not p.layer.words & words.WATER]
    covered = _covered(own, size)
    # Seas may lie under the land and reach beyond it; land may lie on the seas, but not on other land.
    if all(is_blue(paint_of(piece.shapes[0])) for piece in own):
        return bool((covered & ~_covered(taken, size)).sum() >= covered.sum() / 5)
    return bool((covered & _covered(dry, size)).sum() <= covered.sum() / 4)


def _covered(pieces: Sequence[Piece], size: tuple[float, float]) -> np.ndarray:
    steps = (np.arange(_PROBES) + 0.5) / _PROBES
    places = np.stack(np.meshgrid(steps * size[0], steps * size[1]), axis=-1).reshape(-1, 2)
    probes = shapely.get_parts(shapely.multipoints(places))
    covered = np.zeros(len(probes), dtype=bool)
    if pieces:
        covered[shapely.STRtree(probes).query([piece.area for piece in pieces], "contains")[1]] = True
    return covered
