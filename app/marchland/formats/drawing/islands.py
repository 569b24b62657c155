"""Islands that have no name, and belong to the province with which they are grouped."""

from collections.abc import Sequence

from marchland.formats.drawing import words
from marchland.formats.drawing.colours import paint_of
from marchland.formats.drawing.regions import Region, typical_width
from marchland.formats.svgshapes import Node

_OFFSHORE = 0.02
"""The least water between an island and its province, as a part of a typical province's width."""


def with_islands_joined(regions: Sequence[Region]) -> list[Region]:
    """In a nameless group with one named region, the others of its colour that lie apart are parts of it."""
    groups: dict[Node | None, list[Region]] = {}
    for region in regions:
        groups.setdefault(region.pieces[0].node.parent, []).append(region)
    least, islands = _OFFSHORE * typical_width(region.shape for region in regions), set()
    for group, members in groups.items():
        named = [region for region in members if region.keys or region.abbreviation]
        if len(named) != 1 or not group or words.is_layer(group) or group is members[0].pieces[0].layer.node:
            continue
        (main,), others = named, [region for region in members if region not in named]
        paint = paint_of(main.pieces[0].shapes[0])
        if all(
            paint_of(r.pieces[0].shapes[0]) == paint and r.shape.distance(main.shape) > least for r in others
        ):
            for island in others:
                main.pieces, main.shape = main.pieces + island.pieces, main.shape.union(island.shape)
                main.centre = main.centre or island.centre
            islands.update(others)
    return [region for region in regions if region not in islands]
