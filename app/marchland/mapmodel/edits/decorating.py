"""Adding, changing and removing decorations, flags and an author's own symbols."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import count
from typing import Any

import shapely
from shapely.affinity import translate
from shapely.geometry.base import BaseGeometry

from marchland.mapmodel.decorations import Decoration, Landscape, LandscapeKind, Symbol
from marchland.mapmodel.edits.setup import replace_kind, validated
from marchland.mapmodel.model import Artwork, Map, Point
from marchland.mapmodel.shapes import Place, on_grid, polygons
from marchland.mapmodel.topology import EditRefused

Decor = Decoration | Artwork
"""Whatever an author places on a map for its looks."""


def add_decorations(map: Map, things: Iterable[Decoration]) -> Map:
    return validated(replace(map, decorations=(*map.decorations, *things)))


def replace_decoration(map: Map, old: Decor, new: Decor | None) -> Map:
    """Change a decoration or a picture, or with None remove it."""
    field = "artwork" if isinstance(old, Artwork) else "decorations"
    things = getattr(map, field)
    at = things.index(old)
    changes: Any = {field: (*things[:at], *filter(None, [new]), *things[at + 1 :])}
    return validated(replace(map, **changes))


def covered(thing: Landscape) -> BaseGeometry:
    """The area that a landscape covers, on land or not."""
    stroke = shapely.LineString([*thing.path, thing.path[0 if thing.filled else -1]])
    area = stroke.buffer(thing.width / 2, quad_segs=3)
    if thing.filled and len(thing.path) > 2:
        return area.union(shapely.make_valid(shapely.Polygon(thing.path), method="structure"))
    return area


def erase_landscape(map: Map, stroke: Sequence[Place], radius: float) -> Map:
    """Rub out the landscape under a round brush. What is left of each stroke stays."""
    line = shapely.LineString([*stroke, stroke[-1]])
    rubbed = shapely.union_all([translate(line, x).buffer(radius) for x in map.shifts])
    things = tuple(left for thing in map.decorations for left in _left_of(thing, rubbed))
    if things == map.decorations:
        raise EditRefused("There is no river, mountain, forest or marsh there.", on_grid(stroke[0]))
    return validated(replace(map, decorations=things))


def _left_of(thing: Decoration, rubbed: BaseGeometry) -> list[Decoration]:
    if not isinstance(thing, Landscape) or not rubbed.intersects(shapely.box(*thing.bounds)):
        return [thing]
    if not rubbed.intersects(area := covered(thing)):
        return [thing]
    if thing.kind is LandscapeKind.RIVER:
        rest = shapely.LineString([*thing.path, thing.path[-1]]).difference(rubbed)
        runs = shapely.get_parts(shapely.line_merge(rest, directed=True))
        return [replace(thing, path=_points(run)) for run in runs if run.length > 2 * thing.width]
    rest = area.difference(rubbed).simplify(2)
    return [Landscape(thing.kind, _points(part.exterior), 1, filled=True) for part in _without_holes(rest)]


def _without_holes(area: BaseGeometry) -> list[shapely.Polygon]:
    """An outline cannot have a hole, so a part with one is cut in two through it."""
    whole, waiting = [], polygons(area)
    while waiting:
        part = waiting.pop()
        if not part.interiors:
            whole.append(part)
            continue
        (x0, y0, x1, y1), cut = part.bounds, shapely.Polygon(part.interiors[0]).point_on_surface().x
        for half in (shapely.box(x0, y0, cut, y1), shapely.box(cut, y0, x1, y1)):
            waiting += polygons(part.intersection(half))
    return whole


def _points(line: BaseGeometry) -> tuple[Point, ...]:
    return tuple(on_grid(point) for point in shapely.get_coordinates(line).tolist())


def set_flag(map: Map, power: str, flag: Symbol | None) -> Map:
    """Give a power a flag, or with None take it away."""
    flags = [each for each in map.flags if each.name != power] + ([replace(flag, name=power)] if flag else [])
    return validated(replace(map, flags=tuple(sorted(flags, key=lambda each: each.name))))


def set_symbol(map: Map, letter: str, symbol: Symbol) -> Map:
    """Draw a kind of unit with the author's own symbol. No other kind changes its look."""
    kind = next(kind for kind in map.setup.kinds if kind.letter == letter)
    taken = {other.symbol for other in map.setup.kinds if other is not kind}
    names = (symbol.name if n == 1 else f"{symbol.name}-{n}" for n in count(1))
    symbol = replace(symbol, name=next(name for name in names if name not in taken))
    symbols = (*(each for each in map.symbols if each.name != symbol.name), symbol)
    return replace_kind(replace(map, symbols=symbols), letter, replace(kind, symbol=symbol.name))
