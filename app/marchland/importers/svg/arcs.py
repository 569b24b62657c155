"""Turning a drawing's regions into arcs that cover the whole page."""

from collections.abc import Sequence
from dataclasses import replace

import shapely
from shapely import MultiPolygon, Polygon
from shapely.geometry.base import BaseGeometry

from marchland.board import Province, Terrain
from marchland.importers import topology
from marchland.importers.coverage import (
    only_polygons,
    remove_thin_parts,
    split_by_nearest,
    uncovered,
    visible_areas,
)
from marchland.importers.result import Note
from marchland.importers.svg.regions import Region
from marchland.importers.svg.terrain import WaterColours
from marchland.mapmodel.build import arcs_from_shapes
from marchland.mapmodel.index import Arcs
from marchland.mapmodel.model import LAKE, SCENERY, Cover, Ground, Map, Point
from marchland.mapmodel.naming import propose_id
from marchland.mapmodel.shapes import on_grid, polygons

Stack = list[tuple[BaseGeometry, Ground]]

# As fractions of a typical province's width.
_DETAIL = 0.007
_NARROWEST_WATER = 0.03
_THINNEST = 0.012
_SHORTEST_BORDER = 0.02
_ISLET = 0.12

_SPIKE = 6
"""The least way round a spike, as a multiple of the width of the line that hides it."""
_BURIED = 1 / 50
"""A shape is hidden if less than this fraction of it is visible."""
_BACKGROUND = 0.6
"""A hidden shape with this fraction of the total area is a background."""


def visible_parts(regions: Sequence[Region]) -> dict[Region, MultiPolygon]:
    """Return the visible part of each region. A region that others would hide is moved on top of them."""

    def stacking_order(region: Region) -> tuple[bool, float]:
        # The order of invisible shapes means nothing, so put land above sea, and small above large.
        if region.pieces[0].invisible or region.pieces[0].shapes[0].unfilled:
            return region.terrain is not Terrain.SEA, -region.shape.area
        return False, 0

    stack = sorted(regions, key=stacking_order)
    seen = dict(zip(stack, visible_areas([region.shape for region in stack]), strict=True))
    most = sum(shape.area for shape in seen.values()) * _BACKGROUND
    if buried := [
        r for r in stack if seen[r].area < _BURIED * r.shape.area and (r.shape.area < most or len(stack) < 3)
    ]:
        stack = [r for r in stack if r not in buried] + sorted(buried, key=lambda r: -r.shape.area)
        seen = dict(zip(stack, visible_areas([region.shape for region in stack]), strict=True))
    return {region: seen[region] for region in regions if seen[region].area > _BURIED * region.shape.area}


def build_arcs(
    seen: dict[Region, MultiPolygon], size: Point, waters: WaterColours, tolerance: float, typical: float
) -> tuple[Arcs, list[topology.Corner]]:
    """Return the map's arcs, and the corners where regions touch too slightly to have a border."""
    shapes = {region: _remove_cracks(region, shape, tolerance) for region, shape in seen.items()}
    shapes = {region: _remove_spikes(region, shape, tolerance, size) for region, shape in shapes.items()}
    gaps, wide = uncovered(list(shapes.values()), shapely.box(0, 0, *size), tolerance)
    lines = [area for area in wide if waters.shows_line(area) and area.buffer(-1.5 * tolerance).is_empty]
    gaps, wide = MultiPolygon([*gaps.geoms, *lines]), [area for area in wide if area not in lines]
    wet = [area for area in wide if waters.shows_water(area)]
    stack = [
        part for region, shape in shapes.items() for part in _land_and_water(region, shape, waters, typical)
    ]
    stack += [(area, SCENERY) for area in wide if area not in wet]
    stack += [part for area in wet for part in _assign_water(area, shapes, tolerance, typical)]
    if not gaps.is_empty:
        # Scenery claims gaps from its core alone, or it would creep between provinces that meet beside it.
        claims = [shape.buffer(-tolerance / 2) if ground == SCENERY else shape for shape, ground in stack]
        shares = split_by_nearest(gaps, claims, typical)
        stack = [(share, ground) for share, (_, ground) in zip(shares, stack, strict=True)] + stack
    arcs = topology.remove_slivers(arcs_from_shapes(size, stack, SCENERY), typical * _THINNEST)
    seas = {region.id for region in shapes if region.is_province and region.terrain is Terrain.SEA}
    arcs = topology.simplify_arcs(_give_islets_to_seas(arcs, seas, typical), typical * _DETAIL)
    return topology.collapse_short_borders(arcs, typical * _SHORTEST_BORDER, seas)


def _remove_cracks(region: Region, seen: MultiPolygon, tolerance: float) -> MultiPolygon:
    """Remove the thin strips of an underlying sea that show between land provinces."""
    if region.shape.area - seen.area < tolerance**2:
        return seen
    cracks = seen.difference(remove_thin_parts(seen, tolerance)).intersection(region.shape.buffer(-tolerance))
    solid = only_polygons(seen.difference(cracks.buffer(1, join_style="bevel")))
    return solid if solid.area > seen.area / 2 else seen


def _remove_spikes(region: Region, seen: MultiPolygon, tolerance: float, size: Point) -> MultiPolygon:
    """Remove the parts of a sea that are so thin that its own outline covers them."""
    edge = region.pieces[0].shapes[0]
    if region.terrain is not Terrain.SEA or edge.hidden or not edge.paint("stroke"):
        return seen
    width = min(edge.stroke_width * size[0] / edge.drawing.size[0], tolerance)
    thin = polygons(seen.difference(remove_thin_parts(seen, width))) if width > 1 else []
    spikes = shapely.union_all([part for part in thin if part.length > _SPIKE * width])
    solid = only_polygons(seen.difference(spikes.buffer(1, join_style="bevel")))
    return solid if seen.area / 2 < solid.area < seen.area else seen


def _land_and_water(region: Region, shape: MultiPolygon, waters: WaterColours, typical: float) -> Stack:
    """Split a land province's shape into land and water, at the shore that the visible drawing shows."""
    if region.terrain is not Terrain.LAND or not region.is_province:
        return [(shape, region.ground)]
    water = region.water
    if region.shown is not None and region.shown.area < 0.95 * shape.area:
        beyond = remove_thin_parts(shape.difference(region.shown), typical * _NARROWEST_WATER).geoms
        water = water.union(MultiPolygon([part for part in beyond if waters.shows_water(part)]))
    if water.is_empty and region.pieces[0].invisible:
        water = remove_thin_parts(waters.painted_within(shape), typical * _NARROWEST_WATER)
    has_islands = any(part.interiors for part in shape.geoms)
    if water.is_empty or (water.area > 0.99 * shape.area and not has_islands):
        return [(shape, region.ground)]
    land = remove_thin_parts(shape.difference(water), typical * _THINNEST)
    return [
        (land, Ground(region.id)),
        (only_polygons(shape.difference(land)), Ground(region.id, Cover.WATER)),
    ]


def _assign_water(
    water: Polygon, shapes: dict[Region, MultiPolygon], tolerance: float, typical: float
) -> Stack:
    """Give water that no shape covers to the islands in it or the land around it, or else make it a lake."""
    reach = water.buffer(tolerance / 2)
    shapely.prepare(reach)
    around = [region for region, shape in shapes.items() if region.is_province and reach.intersects(shape)]
    shores = {r: shapes[r].boundary.intersection(reach).length for r in around if r.terrain is Terrain.LAND}
    owners = [r for r, shore in shores.items() if shore > min(0.6 * water.length, 0.5 * shapes[r].length)]
    # With no tolerance, the shapes are to be taken as they are.
    if not (owners and tolerance) or len(shores) == len(around) > 1:
        return [(water, LAKE)]
    shares = split_by_nearest(water, [shapes[r] for r in owners], typical) if len(owners) > 1 else [water]
    return [(share, Ground(region.id, Cover.WATER)) for region, share in zip(owners, shares, strict=True)]


def _give_islets_to_seas(arcs: Arcs, seas: set[str], typical: float) -> Arcs:
    """Make scenery and tiny outlying rocks part of the sea around them, so that they add no coast."""
    faces = topology.Faces(arcs)
    areas = shapely.area(faces.cut.faces).tolist()
    main = {faces.grounds[face].province: face for face in sorted(range(len(areas)), key=areas.__getitem__)}
    for face, ground in enumerate(list(faces.grounds)):
        around = {faces.grounds[other].province for other in faces.neighbours[face]}
        covers = {faces.grounds[other].cover for other in faces.neighbours[face]}
        if ground == SCENERY and covers == {Cover.WATER} and len(around) == 1 and min(around):
            faces.grounds[face] = Ground(min(around))
        if len(around) != 1 or not around <= seas or ground.province in seas:
            continue
        sea, mainland = min(around), main[ground.province]
        rock = areas[face] < min((_ISLET * typical) ** 2, areas[mainland] / 10)
        if ground == SCENERY or (rock and ground.province and not ground.cover):
            faces.grounds[face] = Ground(sea, Cover.LAND)
    return faces.arcs()


def handle_uncovered_areas(map: Map, typical: float, meant: Sequence[BaseGeometry]) -> tuple[Map, list[Note]]:
    """Make a sea of the water around a drawing of land alone, and warn of holes that are not `meant`."""
    faces, provinces, notes = topology.Faces(map.arcs), dict(map.provinces), []
    has_seas = any(province.terrain is Terrain.SEA for province in provinces.values())
    for face, polygon in enumerate(faces.cut.faces):
        if faces.grounds[face].province or polygon.area < typical**2 / 5:
            continue
        around = sorted({faces.grounds[other].province for other in faces.neighbours[face]} - {""})
        inland = shapely.box(0, 0, *map.size).contains_properly(polygon)
        at = on_grid(polygon.point_on_surface())
        if shapely.contains_xy(meant, *at).any():
            continue
        if faces.grounds[face] == LAKE and not has_seas and not inland:
            id = propose_id("Sea", provinces)
            provinces[id], faces.grounds[face] = Province(id, "Open Sea", Terrain.SEA), Ground(id)
            notes.append(
                Note(f"The water has no shapes, so it became one sea, {id}. Split it up.", (id,), at)
            )
        elif inland and around and all(provinces[id].terrain is not Terrain.SEA for id in around):
            what = "a lake" if faces.grounds[face] == LAKE else "scenery"
            beside = ", ".join(provinces[id].name for id in around)
            notes.append(
                Note(f"No province covers the hole beside {beside}, so it became {what}.", tuple(around), at)
            )
    if provinces != map.provinces:
        map = replace(map, arcs=faces.arcs(), provinces=provinces)
    return map, notes
