"""Cuts the page into patches, and says what ground each one is."""

from collections import Counter
from collections.abc import Iterator

import shapely
from shapely import LineString, MultiPolygon, Point, Polygon
from shapely.affinity import translate

from maps.sources.toolkit.freehand import loop
from maps.sources.toolkit.recipe import Recipe
from maps.sources.toolkit.sheet import Sheet
from maps.sources.toolkit.shore import draw_lakes, draw_land
from maps.sources.toolkit.territory import Territories, share_out
from marchland.mapgen.geometry import (
    Floats,
    Patch,
    add_lakes,
    enclosed_faces,
    extend_ends,
    islet_ground,
    longest_neighbour,
    spline,
)
from marchland.mapmodel.model import LAKE, SCENERY, Cover, Ground
from marchland.mapmodel.shapes import polygons_in


def _sea_borders(sheet: Sheet, recipe: Recipe, land: MultiPolygon) -> Iterator[LineString]:
    uses = Counter(place for course in recipe.sea_borders.values() for place in course.split())
    shapely.prepare(land)
    ashore = land.buffer(-recipe.coast.detail / 2)
    for course in recipe.sea_borders.values():
        words, places = course.split(), sheet.places(course)
        for end in (0, -1):
            point = Point(places[end])
            if uses[words[end]] == 1 and sheet.box.contains(point) and not land.contains(point):
                places[end] = shapely.shortest_line(point, ashore).coords[1]
        line = LineString(loop(places)) if words[0] == words[-1] else extend_ends(spline(places))
        yield line
        if recipe.page.wraps:
            yield translate(line, -recipe.page.size[0])


def _waters(sheet: Sheet, recipe: Recipe, land: MultiPolygon, large: list[Polygon]) -> list[Patch]:
    """The water, with the islands that no border touches still a part of it."""
    borders = list(_sea_borders(sheet, recipe, MultiPolygon(large)))
    network = shapely.union_all(borders)
    solid = MultiPolygon([part for part in land.geoms if part in large or part.intersects(network)])
    shapely.prepare(solid)
    cut = enclosed_faces([solid.boundary, sheet.box.boundary, network])
    wet = [
        face
        for face, inside in zip(cut, shapely.point_on_surface(cut), strict=True)
        if sheet.box.contains(inside) and not solid.contains(inside)
    ]
    named = dict.fromkeys(_holding(wet, sheet.places(recipe.ice)), LAKE)
    for id, entry in recipe.provinces.items():
        ground = Ground(id) if entry.sea else Ground(id, Cover.WATER)
        for x, y in sheet.places(entry.sea or entry.waters):
            face = next((face for face in wet if shapely.contains_xy(face, x, y)), None)
            if face is None:
                raise ValueError(f"the place given for {id}'s water is on land")
            if named.setdefault(face, ground) != ground:
                raise ValueError(
                    f"no border parts the waters of {named[face].province or 'the ice'} and {id}"
                )
    seeded = list(named.items())
    return seeded + [(face, longest_neighbour(face, seeded) or LAKE) for face in wet if face not in named]


def _divided(island: Polygon, territories: Territories, smallest: float) -> list[Patch]:
    """A scrap that a bay has cut off from its province goes to the province beside it."""
    pieces = [
        (piece, Ground(id) if id else SCENERY)
        for id, territory in territories.items()
        if territory.intersects(island)
        for piece in polygons_in(territory.intersection(island))
    ]
    largest = max(piece.area for piece, _ in pieces)
    kept = [(piece, ground) for piece, ground in pieces if piece.area >= min(smallest, largest)]
    scraps = [(piece, ground) for piece, ground in pieces if piece.area < min(smallest, largest)]
    return kept + [(piece, longest_neighbour(piece, kept) or ground) for piece, ground in scraps]


def _holding(shapes: list[Polygon], places: Floats) -> list[Polygon]:
    tree = shapely.STRtree(shapes)
    return [shapes[tree.nearest(Point(place))] for place in places]


def patches(sheet: Sheet, recipe: Recipe) -> list[Patch]:
    """In the order of painting, in units of the page."""
    land = draw_land(sheet, recipe.coast)
    territories = share_out(sheet, recipe)
    shapely.prepare(list(territories.values()))
    islands = polygons_in(land)
    scenery = _holding(islands, sheet.places(recipe.scenery_islands))
    settled = _holding(islands, sheet.places(recipe.mainlands))
    waters = _waters(sheet, recipe, land, list(dict.fromkeys(scenery + settled)))
    painted: list[Patch] = list(waters)
    for island in islands:
        if island in settled:
            painted += _divided(island, territories, recipe.page.unit_size**2 / 3)
        else:
            painted.append((island, SCENERY if island in scenery else islet_ground(island, waters)))
    return add_lakes(painted, draw_lakes(sheet, recipe.coast, land))
