"""Finding and describing the crossing (arrow, canal, strait, barrier or special one) under the pointer."""

import shapely
from shapely.geometry.base import BaseGeometry

from marchland.board import SpecialCrossing, coast_of, province_of
from marchland.mapmodel import decorations
from marchland.mapmodel.edits import Crossing
from marchland.mapmodel.edits.decorating import Decor
from marchland.mapmodel.model import Arc, Arrow, Artwork, Barrier, Canal, Map, Strait
from marchland.mapmodel.shapes import Place, line_of
from marchland.render.crossings import crossing_lines
from marchland.render.decorations import area_of
from marchland.ui.editor.state import Picked, crossings_of


def path_of(map: Map, thing: Picked) -> BaseGeometry:
    """The line that a border or crossing follows on the map."""
    if isinstance(thing, Decor):
        return area_of(map, thing).boundary
    return line_of(thing) if isinstance(thing, Arc) else crossing_lines(map, thing)


def copies(map: Map, place: Place) -> list[Place]:
    """A place, and on a wrapping map the same place a page to the west and east."""
    return [(place[0] + turn * map.size[0], place[1]) for turn in ((0, -1, 1) if map.wraps else (0,))]


def crossing_at(map: Map, place: Place, reach: float) -> Crossing | None:
    here = shapely.MultiPoint(copies(map, place))
    return next((thing for thing in crossings_of(map) if path_of(map, thing).dwithin(here, reach)), None)


def kind_of(thing: Picked) -> str:
    if isinstance(thing, Decor):
        return "picture" if isinstance(thing, Artwork) else decorations.kind_of(thing)
    if isinstance(thing, SpecialCrossing):
        return "special crossing"
    return "border" if isinstance(thing, Arc) else type(thing).__name__.lower()


def describe_item(map: Map, thing: Picked) -> str:
    def name(at: str) -> str:
        return map.provinces[province_of(at)].name + (f" ({coast_of(at)})" if coast_of(at) else "")

    match thing:
        case Arrow():
            return f"Arrow from {name(thing.start)} to {name(thing.end)}"
        case Canal():
            return f"Canal across {name(thing.province)}"
        case Strait() | Barrier():
            return f"{kind_of(thing).title()} between {name(thing.first)} and {name(thing.second)}"
        case SpecialCrossing(between=(first, second)):
            return f"Special crossing between {name(first)} and {name(second)}"
        case Arc():
            sides = dict.fromkeys(name(side.province) for side in (thing.left, thing.right) if side.province)
            return f"Border of {' and '.join(sides) or 'scenery'}"
    return kind_of(thing).capitalize()
