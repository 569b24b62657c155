"""Laying a drawing's regions out as arcs that cover the page."""

from collections.abc import Sequence

import shapely
from shapely import MultiPolygon, Polygon
from shapely.geometry.base import BaseGeometry

from marchland.atlas.build import arcs_from_shapes
from marchland.atlas.index import Arcs
from marchland.atlas.model import LAKE, SCENERY, Cover, Ground, Point
from marchland.board import Terrain
from marchland.formats.drawing import tidy
from marchland.formats.drawing.coverage import nearest_shares, only_polygons, opened, showing, uncovered
from marchland.formats.drawing.regions import Region
from marchland.formats.drawing.terrain import Waters

Stack = list[tuple[BaseGeometry, Ground]]

# As parts of a typical province's width.
_DETAIL = 0.008
_THINNEST = 0.012
_ISLET = 0.12


def visible_parts(regions: Sequence[Region]) -> dict[Region, MultiPolygon]:
    """What shows of each region. One that others would all but hide goes on top of them."""

    def height(region: Region) -> tuple[bool, float]:
        # The order of shapes that nobody sees means nothing: land lies on sea, and the small on the large.
        if region.pieces[0].unseen or region.pieces[0].shapes[0].style.get("fill") == "none":
            return region.terrain is not Terrain.SEA, -region.shape.area
        return False, 0

    stack = sorted(regions, key=height)
    seen = dict(zip(stack, showing([region.shape for region in stack]), strict=True))
    if buried := [region for region in stack if seen[region].area < region.shape.area / 50]:
        stack = [r for r in stack if r not in buried] + sorted(buried, key=lambda r: -r.shape.area)
        seen = dict(zip(stack, showing([region.shape for region in stack]), strict=True))
    return {region: seen[region] for region in regions if seen[region].area > region.shape.area / 50}


def ground_of(region: Region) -> Ground:
    if region.playable:
        return Ground(region.id)
    return LAKE if region.terrain is Terrain.SEA else SCENERY


def lay_out(
    seen: dict[Region, MultiPolygon], size: Point, waters: Waters, tolerance: float, typical: float
) -> Arcs:
    shapes = {region: _without_slivers(region, shape, tolerance) for region, shape in seen.items()}
    gaps, wide = uncovered(list(shapes.values()), shapely.box(0, 0, *size), tolerance)
    stack: Stack = [(shape, ground_of(region)) for region, shape in shapes.items()]
    if not gaps.is_empty:
        shares = nearest_shares(gaps, list(shapes.values()), typical)
        stack = [(share, ground_of(region)) for region, share in zip(shapes, shares, strict=True)] + stack
    wet = [area for area in wide if waters.shows_water(area)]
    stack += [(area, LAKE if area in wet else SCENERY) for area in wide]
    stack += _claimed_waters(wet, shapes, tolerance, typical)
    stack += [
        (opened(water, typical * _THINNEST), Ground(region.id, Cover.WATER))
        for region, shape in shapes.items()
        if region.playable and (water := _own_water(region, shape, waters, tolerance)).area
    ]
    arcs = tidy.without_crumbs(arcs_from_shapes(size, stack, SCENERY), typical * _THINNEST)
    seas = {region.id for region in shapes if region.playable and region.terrain is Terrain.SEA}
    return tidy.simplified(_with_islets_at_sea(arcs, seas, typical), typical * _DETAIL)


def _without_slivers(region: Region, seen: MultiPolygon, tolerance: float) -> MultiPolygon:
    """A sea that lies under the land shows through the cracks between its provinces."""
    if region.shape.area - seen.area < tolerance**2:
        return seen
    cracks = seen.difference(opened(seen, tolerance)).intersection(region.shape.buffer(-tolerance))
    solid = only_polygons(seen.difference(cracks.buffer(1, join_style="mitre")))
    return solid if solid.area > seen.area / 2 else seen


def _own_water(region: Region, shape: MultiPolygon, waters: Waters, tolerance: float) -> MultiPolygon:
    if region.terrain is not Terrain.LAND:
        return MultiPolygon()
    water = region.water
    if region.shown is not None and region.shown.area < 0.95 * shape.area:
        beyond = opened(shape.difference(region.shown), tolerance / 2).geoms
        water = water.union(MultiPolygon([part for part in beyond if waters.shows_water(part)]))
    return only_polygons(water.intersection(shape))


def _claimed_waters(
    wet: Sequence[Polygon], shapes: dict[Region, MultiPolygon], tolerance: float, typical: float
) -> Stack:
    """Water that no shape covers and that opens on a sea belongs to the islands in it, or the land round it."""
    regions = [region for region in shapes if region.playable]
    tree = shapely.STRtree([shapes[region] for region in regions])
    stack: Stack = []
    for area in wet:
        reach = area.buffer(tolerance / 2)
        around = [regions[i] for i in sorted(tree.query(reach, "intersects"))]
        lands = [region for region in around if region.terrain is Terrain.LAND]
        shore = {region: shapes[region].boundary.intersection(reach).length for region in lands}
        owners = [r for r in lands if shore[r] > 0.6 * area.length or shore[r] > 0.4 * shapes[r].length]
        if len(lands) == len(around) and len(lands) > 1 and not owners:
            continue
        shares = nearest_shares(area, [shapes[r] for r in owners], typical) if len(owners) > 1 else [area]
        stack += [
            (share.intersection(area), Ground(region.id, Cover.WATER))
            for region, share in zip(owners, shares, strict=False)
        ]
    return stack


def _with_islets_at_sea(arcs: Arcs, seas: set[str], typical: float) -> Arcs:
    """Scenery and a province's outlying rocks become part of the one sea around them, and so no coast."""
    faces = tidy.Faces(arcs)
    areas = shapely.area(faces.cut.faces).tolist()
    main = {faces.grounds[face].province: face for face in sorted(range(len(areas)), key=areas.__getitem__)}
    for face, ground in enumerate(list(faces.grounds)):
        around = {faces.grounds[other].province for other in faces.neighbours[face]}
        if len(around) != 1 or not around <= seas or ground.province in seas:
            continue
        sea, mainland = min(around), main[ground.province]
        rock = areas[face] < min((_ISLET * typical) ** 2, areas[mainland] / 10)
        if ground == SCENERY or (rock and ground.province and not ground.cover):
            faces.grounds[face] = Ground(sea, Cover.LAND)
    return faces.arcs()
