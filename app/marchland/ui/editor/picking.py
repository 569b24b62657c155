"""Finding the arrow, canal, strait or barrier under the pointer, and saying what it is."""

import shapely
from shapely.geometry.base import BaseGeometry

from marchland.atlas.edits import MapException
from marchland.atlas.model import Arc, Arrow, Barrier, Canal, Map, Strait
from marchland.atlas.shapes import Place, line_of
from marchland.board import coast_of, province_of
from marchland.render.exceptions import course
from marchland.ui.editor.workbench import Picked, exceptions_of


def course_of(map: Map, thing: Picked) -> BaseGeometry:
    """The line that a thing follows in the picture."""
    return line_of(thing) if isinstance(thing, Arc) else course(map, thing)


def copies(map: Map, place: Place) -> list[Place]:
    """A place, and on a wrapping map the same place a page to the west and east."""
    return [(place[0] + turn * map.size[0], place[1]) for turn in ((0, -1, 1) if map.wraps else (0,))]


def exception_at(map: Map, place: Place, reach: float) -> MapException | None:
    here = shapely.MultiPoint(copies(map, place))
    return next((thing for thing in exceptions_of(map) if course_of(map, thing).dwithin(here, reach)), None)


def kind_of(thing: Picked) -> str:
    return "border" if isinstance(thing, Arc) else type(thing).__name__.lower()


def described(map: Map, thing: Picked) -> str:
    def name(at: str) -> str:
        return map.provinces[province_of(at)].name + (f" ({coast_of(at)})" if coast_of(at) else "")

    match thing:
        case Arrow():
            return f"Arrow from {name(thing.start)} to {name(thing.end)}"
        case Canal():
            return f"Canal across {name(thing.province)}"
        case Strait() | Barrier():
            return f"{kind_of(thing).title()} between {name(thing.first)} and {name(thing.second)}"
        case Arc():
            sides = dict.fromkeys(name(side.province) for side in (thing.left, thing.right) if side.province)
            return f"Border of {' and '.join(sides) or 'scenery'}"
