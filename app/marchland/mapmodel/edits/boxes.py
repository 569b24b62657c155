"""Off-board boxes: a province in a frame, joined to the map only by arrows.

A rim of scenery parts it from the ground around it. It must lie within one piece of ground, so that it hides
no border, and moving it away leaves the map as it was.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

import shapely
from shapely.affinity import affine_transform

from marchland.board import Terrain
from marchland.mapmodel.decorations import Box
from marchland.mapmodel.edits.decorating import add_decorations, replace_decoration
from marchland.mapmodel.edits.references import update_references
from marchland.mapmodel.model import SCENERY, Ground, Map, Point
from marchland.mapmodel.naming import placeholder
from marchland.mapmodel.shapes import Place, ground_at, on_grid, polygons, shapes, unit_size
from marchland.mapmodel.topology import EditRefused, Face, recut

_RIM = 0.16
"""In units' widths."""
_BESIDE = 2


def box_between(map: Map, corner: Place, opposite: Place) -> Box:
    (x0, x1), (y0, y1) = (sorted(pair) for pair in zip(on_grid(corner), on_grid(opposite), strict=True))
    width, height = x1 - x0, y1 - y0
    return Box((x0 + width // 2, y0 + height // 2), width, height, max(4, round(_RIM * unit_size(map))))


def area_of(box: Box, inset: int = 0) -> shapely.Polygon:
    left, top = box.at[0] - box.width // 2, box.at[1] - box.height // 2
    return shapely.box(left + inset, top + inset, left + box.width - inset, top + box.height - inset)


def add_box(map: Map, box: Box, terrain: Terrain = Terrain.LAND) -> Map:
    _require_room(map, box)
    new = placeholder(terrain, map.provinces)
    listed = replace(add_decorations(map, [box]), provinces={**map.provinces, new.id: new})
    return update_references(map, _framed(listed, box, [], lambda _: Ground(new.id)))


def remove_box(map: Map, box: Box) -> Map:
    """Remove the frame and all that is in it."""
    return update_references(map, _cleared(replace_decoration(map, box, None), box))


def move_box(map: Map, old: Box, new: Box) -> Map:
    """Move or resize a box, with the provinces, the placed names and the ends of arrows that are in it."""
    cleared = _cleared(replace_decoration(map, old, new), old)
    _require_room(cleared, new)
    was, now = area_of(old, old.rim), area_of(new, new.rim)
    forth, back = _stretch(was, now), _stretch(now, was)
    inside = (part for shape in shapes(map).values() for part in polygons(shape.intersection(was)))
    borders = [affine_transform(part, forth).boundary for part in inside]

    def carried(point: Point) -> Point:
        place = shapely.Point(point)
        return on_grid(affine_transform(place, forth)) if was.intersects(place) else point

    moved = _framed(cleared, new, borders, lambda at: ground_at(map, on_grid(affine_transform(at, back))))
    moved = replace(
        moved,
        arrows=tuple(replace(arrow, path=tuple(carried(p) for p in arrow.path)) for arrow in map.arrows),
        canals=tuple(replace(canal, path=tuple(carried(p) for p in canal.path)) for canal in map.canals),
        layouts={id: layout.moved(carried) for id, layout in map.layouts.items()},
    )
    return update_references(moved, moved)


def _stretch(start: shapely.Polygon, end: shapely.Polygon) -> list[float]:
    (a0, b0, a1, b1), (x0, y0, x1, y1) = start.bounds, end.bounds
    across, down = (x1 - x0) / (a1 - a0), (y1 - y0) / (b1 - b0)
    return [across, 0, 0, down, x0 - across * a0, y0 - down * b0]


def _require_room(map: Map, box: Box) -> None:
    if min(box.width, box.height) < 6 * box.rim:
        raise EditRefused("That is too small for a box.", box.at)
    area, ground = area_of(box).buffer(_BESIDE, join_style="mitre"), shapes(map).get(ground_at(map, box.at))
    others = (area_of(thing) for thing in map.decorations if isinstance(thing, Box) and thing != box)
    if not (ground and ground.covers(area)) or any(area.intersects(other) for other in others):
        raise EditRefused("Put a box on the page where it covers no border, shore or other box.", box.at)


def _cleared(map: Map, box: Box) -> Map:
    """Give the box's area to the ground that is most around it."""
    area = area_of(box)
    ring = area.buffer(1, join_style="mitre").boundary
    around = Counter(
        {ground: round(ring.intersection(shape).length) for ground, shape in shapes(map).items()}
    )
    successor = around.most_common(1)[0][0]
    return recut(
        map, area, lambda faces: [successor if area.intersects(f.inside) else f.ground for f in faces], 0
    )


def _framed(
    map: Map, box: Box, borders: Sequence[shapely.Geometry], inside: Callable[[shapely.Point], Ground]
) -> Map:
    outer, inner = area_of(box), area_of(box, box.rim)

    def becomes(face: Face) -> Ground:
        if inner.intersects(face.inside):
            return inside(face.inside)
        return SCENERY if outer.intersects(face.inside) else face.ground

    lines = shapely.union_all([outer.boundary, inner.boundary, *borders], grid_size=1)
    return recut(map, lines, lambda faces: [becomes(face) for face in faces], 0)
