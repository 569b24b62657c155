"""A recipe's rivers, ranges, woods, lettering, ornaments and flags."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import shapely
from shapely.geometry.base import BaseGeometry

from maps.sources.toolkit.recipe import Decorations
from maps.sources.toolkit.sheet import Sheet
from marchland.formats.svg.symbol import read_flag
from marchland.mapgen.geometry import GRID
from marchland.mapmodel.decorations import (
    Cartouche,
    Compass,
    Decoration,
    Landscape,
    LandscapeKind,
    Legend,
    Text,
)
from marchland.mapmodel.edits.decorating import add_decorations, set_flag
from marchland.mapmodel.model import Map, Point
from marchland.mapmodel.shapes import on_grid, polygons

FLAGS = Path(__file__).parent.parent / "flags"
# In units' widths.
_RIVER = 0.085
_DETAIL = 0.04
_SHORTEST_RIVER = 0.8
_GAP = 0.15
"""In degrees: stretches of one river that end this near each other are joined."""


def _path(geometry: BaseGeometry) -> tuple[Point, ...]:
    return tuple(on_grid(point) for point in (shapely.get_coordinates(geometry) * GRID).tolist())


def _named(sheet: Sheet, layer: str, names: str) -> list[BaseGeometry]:
    features, found = sheet.features(layer), []
    for name in names.split(" + "):
        if not (shapes := [feature.shape for feature in features if feature.facts["name"] == name]):
            raise ValueError(f"Natural Earth's {layer} have no {name} here")
        found += shapes
    return found


def _rivers(sheet: Sheet, names: str) -> Iterator[Landscape]:
    """Each stretch runs towards the mouth, which is the end of them all that lies nearest to the sea."""
    unit = sheet.page.unit_size
    runs = shapely.get_parts(shapely.line_merge(shapely.union_all(_named(sheet, "rivers", names))))
    ends = [shapely.get_point(run, end) for run in runs for end in (0, -1)]
    mouth = min(ends, key=sheet.shore.distance)
    for run in runs:
        first, last = (mouth.distance(shapely.get_point(run, end)) for end in (0, -1))
        line = sheet.drawn(run if last < first else run.reverse()).simplify(_DETAIL * unit)
        links = sum(run.dwithin(end, _GAP) for end in ends) > 3
        if line.length > _SHORTEST_RIVER * unit or (links and line.length):
            width = _RIVER * (1 if min(first, last) < 2 else 0.75)
            yield Landscape(LandscapeKind.RIVER, _path(line), round(width * unit * GRID))


def _areas(sheet: Sheet, kind: LandscapeKind, area: BaseGeometry) -> Iterator[Landscape]:
    for part in polygons(area.intersection(sheet.box)):
        yield Landscape(
            kind, _path(part.exterior.simplify(3 * _DETAIL * sheet.page.unit_size)), 1, filled=True
        )


def _decorations(sheet: Sheet, recipe: Decorations) -> Iterator[Decoration]:
    for names in recipe.rivers:
        yield from _rivers(sheet, names)
    for names in recipe.ranges:
        area = sheet.drawn(shapely.union_all(_named(sheet, "ranges", names)))
        yield from _areas(sheet, LandscapeKind.MOUNTAINS, area.buffer(0.06 * sheet.page.unit_size))
    for kind, outlines in ((LandscapeKind.FOREST, recipe.forests), (LandscapeKind.MARSH, recipe.marshes)):
        for course in outlines.values():
            yield from _areas(sheet, kind, shapely.make_valid(shapely.Polygon(sheet.places(course))))
    for words, text in recipe.texts.items():
        path = _path(shapely.MultiPoint(sheet.places(text.course)))
        yield Text(words, path, round(text.size * GRID), spacing=text.spacing, colour=text.colour)
    if title := recipe.cartouche:
        yield Cartouche(_at(title.at), title.width * GRID, title.subtitle, title.date)
    if legend := recipe.legend:
        yield Legend(_at(legend.at), legend.width * GRID, legend.columns)
    if compass := recipe.compass:
        yield Compass(_at(compass.at), compass.width * GRID, compass.angle)


def _at(place: Point) -> Point:
    return place[0] * GRID, place[1] * GRID


def decorated(map: Map, sheet: Sheet, recipe: Decorations) -> Map:
    for power, name in recipe.flags.items():
        map = set_flag(map, power, read_flag(FLAGS / f"{name}.svg"))
    map = replace(map, look=replace(map.look, unit_set=recipe.unit_set))
    return add_decorations(map, _decorations(sheet, recipe))
