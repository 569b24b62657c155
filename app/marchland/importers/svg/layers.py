"""Sorting a drawing's shapes into layers."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import takewhile

import numpy as np
import shapely

from marchland.formats.svg.shapes import Drawing, Node
from marchland.formats.xmltree import href
from marchland.importers.svg import naming
from marchland.importers.svg.pieces import Piece, closed_shapes, use_above

_MAX_SYMBOL_SIZE = 0.06
"""As a fraction of the page's longer side."""
_MANY_OBJECTS = 5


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
        special = naming.NOT_PROVINCES | naming.BACKGROUND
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
        nodes = [node for node in group.children if closed_shapes(node)]
        objects = _single_objects(nodes)
        cloned = Counter(href(node.element) for node in nodes if node.tag == "use")
        for node in nodes:
            # A web page may define each province once, and then show it with a `use` that has no name.
            is_only_clone = (
                len(cloned) >= _MANY_OBJECTS and node.tag == "use" and cloned[href(node.element)] == 1
            )
            if is_only_clone and node.children[0].is_shape and not naming.name_of(node):
                layer.pieces.append(Piece(node.children[0], layer))
            elif node.is_shape or node in objects:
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


def _single_objects(nodes: Sequence[Node]) -> set[Node]:
    """Return the groups that each draw one object. If several are countries, so are all of many shapes."""
    groups = [node for node in nodes if not node.is_shape]
    objects = {group for group in groups if _is_single_object(group)}
    if len(objects) >= _MANY_OBJECTS:  # Among them, `Cape Province` and `Centre` are not layers.
        lone = (group for group in groups if len(closed_shapes(group)) == 1 and not naming.is_layer(group))
        objects |= {group for group in lone if naming.given_label(group)}
    countries = [group for group in groups if group not in objects and _is_country(group)]
    if len(countries) > 1 and 2 * len(countries) >= len(objects):
        return {group for group in objects if len(closed_shapes(group)) == 1}
    return objects


def _is_country(group: Node) -> bool:
    """Whether a named group holds unnamed provinces."""
    keywords, shapes = naming.node_words(group), closed_shapes(group)
    if (
        not keywords
        or naming.is_layer(group)
        or keywords & (naming.NOT_PROVINCES | naming.PROVINCES | naming.WATER | naming.LAND)
    ):
        return False
    return not any(map(naming.name_of, shapes)) and _lie_side_by_side(shapes)


def _is_single_object(group: Node) -> bool:
    """Whether a group is one province in several parts, or a marker, and not a set of provinces."""
    if group.tag == "use" and (len(closed_shapes(group)) == 1 or _is_symbol(group)):
        return True
    name, keywords = naming.name_of(group), naming.node_words(group)
    if not name or naming.is_layer(group) or keywords & (naming.NOT_PROVINCES | naming.PROVINCES):
        return False
    shapes = closed_shapes(group)
    inner = {
        naming.key(naming.name_of(node))
        for shape in shapes
        for node in takewhile(
            lambda n: n is not group, (use_above(shape, group) or shape).ancestors_or_self()
        )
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
    return bool(np.ptp(np.vstack(clone.all_lines), axis=0).max() < _MAX_SYMBOL_SIZE * max(clone.drawing.size))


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
