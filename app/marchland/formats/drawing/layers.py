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

_NOT_GROUND = words.LETTERING | words.UNITS | words.CENTRES | words.ORNAMENT
_WHOLE_PAGE = 0.9
_ABBREVIATION = 3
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
        """Whether its name is an abbreviation like its fellows': `bg` for Bulgaria, or `key` for Key West."""
        alike = sum(len(piece.name) == len(self.name) for piece in self.layer.pieces)
        is_short = len(self.name) <= _ABBREVIATION and self.share < _WHOLE_PAGE
        return is_short and 2 * alike > sum(bool(piece.name) for piece in self.layer.pieces) > 1


@dataclass(eq=False)
class Layer:
    node: Node
    pieces: list[Piece] = field(default_factory=list)

    @property
    def name(self) -> str:
        if not self.node.parent:
            return "top level"
        return words.given_label(self.node) or self.node.element.get("id") or "(unnamed)"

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
    def is_for_clicks(self) -> bool:
        """Named shapes that nobody sees: a game program's own list of the provinces."""
        return self.named and all(piece.unseen for piece in self.ground)

    def repeats(self, other: "Layer") -> bool:
        return 2 * len(self.keys & other.keys) > len(self.keys)


def layers_of(drawing: Drawing) -> list[Layer]:
    """Every layer that has shapes, in painting order."""
    layers = [Layer(drawing.root)]

    def gather(group: Node, layer: Layer) -> None:
        nodes = [node for node in group.children if _closed_shapes(node)]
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
    return [layer for layer in layers if layer.pieces]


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
    if not said or words.is_layer(group) or said & (_NOT_GROUND | words.PROVINCES | words.WATER | words.LAND):
        return False
    return not any(map(words.name_of, shapes)) and _tile(shapes)


def _is_one_thing(group: Node) -> bool:
    """Whether a group is a province in several parts, or a marker, and not a set of provinces."""
    if group.tag == "use" and len(_closed_shapes(group)) == 1:
        return True
    name, said = words.name_of(group), words.node_words(group)
    if not name or words.is_layer(group) or said & (_NOT_GROUND | words.PROVINCES):
        return False
    shapes = _closed_shapes(group)
    inner = {words.key(words.name_of(node)) for shape in shapes for node in _up_to(shape, group)} - {""}
    if any(not key.startswith(words.key(name)) for key in inner) or said <= words.WATER | words.LAND:
        return False
    siblings = group.parent.children if group.parent else []
    among_many = sum(node.is_shape and bool(words.name_of(node)) for node in siblings) >= 5
    return among_many or not _tile(shapes)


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
        found = {layer for layer in layers if any(_answers_to(node, name) for node in layer.node.lineage())}
        if not found:
            known = ", ".join(dict.fromkeys(layer.name for layer in layers[:20])) or "none"
            raise MarchlandError(f"{source}: no layer named {name!r} has shapes; those that do: {known}")
        chosen |= found
    return [layer for layer in layers if layer in chosen]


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
    if not layer.named and all(piece.unseen for piece in layer.ground):
        promise /= 2
    if layer.words & (_NOT_GROUND | words.BACKDROP | words.IMPASSABLE):
        return promise / 4
    return promise * 2 if layer.words & words.PROVINCES else promise


def _completes(layer: Layer, chosen: list[Layer]) -> bool:
    first = chosen[0]
    unseen = [all(piece.unseen for piece in one.ground) for one in (layer, first)]
    if unseen[0] != unseen[1] or layer.words & (_NOT_GROUND | words.BACKDROP):
        return False
    if any(layer.repeats(other) for other in chosen):
        return False
    if layer.words & (words.WATER | words.LAND | words.IMPASSABLE):
        return True
    if max(piece.share for piece in layer.ground) < median(piece.share for piece in first.ground) / 10:
        return False
    taken = [piece for other in chosen for piece in other.ground]
    dry = [piece for piece in taken if not is_blue(paint_of(piece.shapes[0]))]
    own, size = layer.ground, layer.node.drawing.size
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
