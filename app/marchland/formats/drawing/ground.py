"""Laying a drawing's regions out as arcs that cover the page."""

from collections.abc import Sequence
from dataclasses import replace

import shapely
from shapely import MultiPolygon, Polygon
from shapely.geometry.base import BaseGeometry

from marchland.atlas.build import arcs_from_shapes
from marchland.atlas.index import Arcs
from marchland.atlas.model import LAKE, SCENERY, Cover, Ground, Map, Point
from marchland.atlas.naming import propose_id
from marchland.atlas.shapes import on_grid
from marchland.board import Province, Terrain
from marchland.formats.drawing import tidy
from marchland.formats.drawing.coverage import nearest_shares, only_polygons, opened, showing, uncovered
from marchland.formats.drawing.regions import Region
from marchland.formats.drawing.terrain import Waters
from marchland.formats.imported import Note

Stack = list[tuple[BaseGeometry, Ground]]

# As parts of a typical province's width.
_DETAIL = 0.007
_NARROWEST_WATER = 0.03
_THINNEST = 0.012
_SHORTEST_BORDER = 0.02
_ISLET = 0.12

_BURIED = 1 / 50
"""A shape of which less than this part shows is hidden."""
_BACKDROP = 0.6
"""A hidden shape with this part of all the area is what the others lie on."""


def visible_parts(regions: Sequence[Region]) -> dict[Region, MultiPolygon]:
    """What shows of each region. One that others would all but hide goes on top of them."""

    def height(region: Region) -> tuple[bool, float]:
        # The order of shapes that nobody sees means nothing: land lies on sea, and the small on the large.
        if region.pieces[0].unseen or region.pieces[0].shapes[0].style.get("fill") == "none":
            return region.terrain is not Terrain.SEA, -region.shape.area
        return False, 0

    stack = sorted(regions, key=height)
    seen = dict(zip(stack, showing([region.shape for region in stack]), strict=True))
    most = sum(shape.area for shape in seen.values()) * _BACKDROP
    if buried := [
        r for r in stack if seen[r].area < _BURIED * r.shape.area and (r.shape.area < most or len(stack) < 3)
    ]:
        stack = [r for r in stack if r not in buried] + sorted(buried, key=lambda r: -r.shape.area)
        seen = dict(zip(stack, showing([region.shape for region in stack]), strict=True))
    return {region: seen[region] for region in regions if seen[region].area > _BURIED * region.shape.area}


def _ground_of(region: Region) -> Ground:
    if region.playable:
        return Ground(region.id)
    return LAKE if region.terrain is Terrain.SEA else SCENERY


def lay_out(
    seen: dict[Region, MultiPolygon], size: Point, waters: Waters, tolerance: float, typical: float
) -> tuple[Arcs, list[tidy.Corner]]:
    """The arcs, and the contacts that were too slight to be borders."""
    shapes = {region: _without_slivers(region, shape, tolerance) for region, shape in seen.items()}
    gaps, wide = uncovered(list(shapes.values()), shapely.box(0, 0, *size), tolerance)
    lines = [area for area in wide if waters.shows_ink(area) and area.buffer(-1.5 * tolerance).is_empty]
    gaps, wide = MultiPolygon([*gaps.geoms, *lines]), [area for area in wide if area not in lines]
    wet = [area for area in wide if waters.shows_water(area)]
    stack = [
        part for region, shape in shapes.items() for part in _land_and_water(region, shape, waters, typical)
    ]
    stack += [(area, SCENERY) for area in wide if area not in wet]
    stack += [part for area in wet for part in _claimed(area, shapes, tolerance, typical)]
    if not gaps.is_empty:
        # Scenery claims gaps from its core alone, or it would creep between provinces that meet beside it.
        claims = [shape.buffer(-tolerance / 2) if ground == SCENERY else shape for shape, ground in stack]
        shares = nearest_shares(gaps, claims, typical)
        stack = [(share, ground) for share, (_, ground) in zip(shares, stack, strict=True)] + stack
    arcs = tidy.without_crumbs(arcs_from_shapes(size, stack, SCENERY), typical * _THINNEST)
    seas = {region.id for region in shapes if region.playable and region.terrain is Terrain.SEA}
    arcs = tidy.simplified(_with_islets_at_sea(arcs, seas, typical), typical * _DETAIL)
    return tidy.with_corners(arcs, typical * _SHORTEST_BORDER, seas)


def _without_slivers(region: Region, seen: MultiPolygon, tolerance: float) -> MultiPolygon:
    """A sea that lies under the land shows through the cracks between its provinces."""
    if region.shape.area - seen.area < tolerance**2:
        return seen
    cracks = seen.difference(opened(seen, tolerance)).intersection(region.shape.buffer(-tolerance))
    solid = only_polygons(seen.difference(cracks.buffer(1, join_style="bevel")))
    return solid if solid.area > seen.area / 2 else seen


def _land_and_water(region: Region, shape: MultiPolygon, waters: Waters, typical: float) -> Stack:
    """A land province's shape may reach over water, where the visible drawing shows the shore."""
    if region.terrain is not Terrain.LAND or not region.playable:
        return [(shape, _ground_of(region))]
    water = region.water
    if region.shown is not None and region.shown.area < 0.95 * shape.area:
        beyond = opened(shape.difference(region.shown), typical * _NARROWEST_WATER).geoms
        water = water.union(MultiPolygon([part for part in beyond if waters.shows_water(part)]))
    if water.is_empty and region.pieces[0].unseen:
        water = opened(waters.painted_within(shape), typical * _NARROWEST_WATER)
    has_islands = any(part.interiors for part in shape.geoms)
    if water.is_empty or (water.area > 0.99 * shape.area and not has_islands):
        return [(shape, _ground_of(region))]
    land = opened(shape.difference(water), typical * _THINNEST)
    return [
        (land, Ground(region.id)),
        (only_polygons(shape.difference(land)), Ground(region.id, Cover.WATER)),
    ]


def _claimed(water: Polygon, shapes: dict[Region, MultiPolygon], tolerance: float, typical: float) -> Stack:
    """Water that no shape covers goes to the islands in it or the land around it, or else is a lake."""
    reach = water.buffer(tolerance / 2)
    shapely.prepare(reach)
    around = [region for region, shape in shapes.items() if region.playable and reach.intersects(shape)]
    shores = {r: shapes[r].boundary.intersection(reach).length for r in around if r.terrain is Terrain.LAND}
    owners = [r for r, shore in shores.items() if shore > min(0.6 * water.length, 0.5 * shapes[r].length)]
    # With no tolerance, the shapes are to be taken as they are.
    if not (owners and tolerance) or len(shores) == len(around) > 1:
        return [(water, LAKE)]
    shares = nearest_shares(water, [shapes[r] for r in owners], typical) if len(owners) > 1 else [water]
    return [(share, Ground(region.id, Cover.WATER)) for region, share in zip(owners, shares, strict=True)]


def _with_islets_at_sea(arcs: Arcs, seas: set[str], typical: float) -> Arcs:
    """Scenery and a province's outlying rocks become part of the water around them, and so no coast."""
    faces = tidy.Faces(arcs)
    areas = shapely.area(faces.cut.faces).tolist()
    main = {faces.grounds[face].province: face for face in sorted(range(len(areas)), key=areas.__getitem__)}
    for face, ground in enumerate(list(faces.grounds)):
        around = {faces.grounds[other].province for other in faces.neighbours[face]}
        if ground == SCENERY and {faces.grounds[other].cover for other in faces.neighbours[face]} == {
            Cover.WATER
        }:
            faces.grounds[face] = Ground(min(around)) if len(around) == 1 and min(around) else ground
        if len(around) != 1 or not around <= seas or ground.province in seas:
            continue
        sea, mainland = min(around), main[ground.province]
        rock = areas[face] < min((_ISLET * typical) ** 2, areas[mainland] / 10)
        if ground == SCENERY or (rock and ground.province and not ground.cover):
            faces.grounds[face] = Ground(sea, Cover.LAND)
    return faces.arcs()


def account_for_bare_ground(map: Map, typical: float) -> tuple[Map, list[Note]]:
    """Where only the land was drawn, the water round it is the sea. Holes in the land may be oversights."""
    faces, provinces, notes = tidy.Faces(map.arcs), dict(map.provinces), []
    has_seas = any(province.terrain is Terrain.SEA for province in provinces.values())
    for face, polygon in enumerate(faces.cut.faces):
        if faces.grounds[face].province or polygon.area < typical**2 / 5:
            continue
        around = sorted({faces.grounds[other].province for other in faces.neighbours[face]} - {""})
        inland = shapely.box(0, 0, *map.size).contains_properly(polygon)
        at = on_grid(polygon.point_on_surface())
        if faces.grounds[face] == LAKE and not has_seas and not inland:
            id = propose_id("Sea", provinces)
            provinces[id], faces.grounds[face] = Province(id, "Open Sea", Terrain.SEA), Ground(id)
            notes.append(Note(f"No shape covers the water, so it is one sea, {id}, to split up.", (id,), at))
        elif inland and around and all(provinces[id].terrain is not Terrain.SEA for id in around):
            what = "a lake" if faces.grounds[face] == LAKE else "scenery"
            beside = ", ".join(provinces[id].name for id in around)
            notes.append(
                Note(f"No province covers the hole beside {beside}; it is {what}.", tuple(around), at)
            )
    if provinces != map.provinces:
        map = replace(map, arcs=faces.arcs(), provinces=provinces)
    return map, notes
