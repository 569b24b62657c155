"""Geometry for generated maps: smoothing lines and coastlines, and turning polygons into a map's arcs."""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely import LineString, MultiPolygon, Polygon
from shapely.geometry.base import BaseGeometry

from marchland.mapmodel.build import arcs_from_shapes
from marchland.mapmodel.index import Arcs
from marchland.mapmodel.model import LAKE, SCENERY, Cover, Ground, Point
from marchland.mapmodel.shapes import polygons_in

Floats = NDArray[np.float64]

GRID = 10

Patch = tuple[Polygon, Ground]


def enclosed_faces(lines: list[BaseGeometry]) -> list[Polygon]:
    """Return the polygons that the lines enclose."""
    return polygons_in(shapely.polygonize([shapely.union_all(lines)]))


def resample(line: BaseGeometry, step: float) -> Floats:
    """Return evenly spaced points along a line, including both ends."""
    points = shapely.get_coordinates(line)
    run = np.concatenate([[0], np.hypot(*np.diff(points, axis=0).T).cumsum()])
    stops = np.linspace(0, run[-1], max(2, round(run[-1] / step) + 1))
    return np.column_stack([np.interp(stops, run, points[:, 0]), np.interp(stops, run, points[:, 1])])


def smooth_line(line: LineString, radius: float) -> LineString:
    """Round off detail finer than the radius. The ends do not move."""
    points = resample(line, radius / 2)
    for _ in range(8):
        points[1:-1] = (points[:-2] + 2 * points[1:-1] + points[2:]) / 4
    return LineString(points)


def spline(points: Floats) -> Floats:
    """Return points along the natural cubic spline through the given points."""
    from scipy.interpolate import CubicSpline  # Slow to load, and exporting GeoJSON does not need it.

    knots = np.append(0, np.hypot(*np.diff(points, axis=0).T).cumsum())
    stops = [np.linspace(start, end, int((end - start) / 3) + 2)[:-1] for start, end in pairwise(knots)]
    return np.vstack([CubicSpline(knots, points, bc_type="natural")(np.concatenate(stops)), points[-1:]])


def extend_ends(points: Floats) -> LineString:
    """Lengthen a line slightly at each end, so that it crosses any line that it ends on."""
    ends = points[[0, -1]]
    outwards = ends - points[[1, -2]]
    first, last = ends + outwards / np.hypot(*outwards.T)[:, None] / 20
    return LineString([first, *points, last])


def longest_neighbour(patch: Polygon, others: list[Patch]) -> Ground | None:
    """Return the ground that shares the longest border with a polygon, if any touches it."""
    rim = patch.buffer(0.05)
    shared = [(rim.intersection(other).area, ground) for other, ground in others if rim.intersects(other)]
    return max(shared)[1] if shared else None


def islet_ground(island: Polygon, waters: list[Patch]) -> Ground:
    """Return the ground for an islet, which belongs to the water around it."""
    around = longest_neighbour(island, waters)
    if around is None or around == LAKE:
        return SCENERY
    return Ground(around.province, Cover.OWN if around.cover is Cover.WATER else Cover.LAND)


def add_lakes(painted: list[Patch], lakes: BaseGeometry) -> list[Patch]:
    """Add lakes as water inside the provinces that they lie in, so that they change no link."""
    return painted + [
        (water, Ground(ground.province, Cover.WATER))
        for patch, ground in painted
        for water in polygons_in(patch.intersection(lakes))
    ]


def arcs_of_patches(size: Point, painted: list[Patch]) -> Arcs:
    """Paint the patches in order and return their arcs. `size` is in grid steps."""
    return arcs_from_shapes(
        size, [(shapely.transform(patch, lambda xy: xy * GRID), ground) for patch, ground in painted], LAKE
    )


class Resolution(NamedTuple):
    """The smallest features that a coastline keeps, in page units."""

    detail: float
    """The radius of the tightest bend that the shore keeps."""
    smallest_island: float
    gap: float
    """The narrowest water between two islands."""


def offset(geometry: BaseGeometry, *distances: float) -> BaseGeometry:
    """Buffer a geometry by each distance in turn."""
    for distance in distances:
        geometry = geometry.buffer(distance, quad_segs=4).simplify(abs(distance) / 20)
    return geometry


def _fill_small_holes(island: Polygon, smallest: float) -> Polygon:
    """Fill the holes whose area is under `smallest`."""
    return Polygon(island.exterior, [ring for ring in island.interiors if Polygon(ring).area > smallest])


def _separate_islands(islands: list[Polygon], resolution: Resolution) -> list[Polygon]:
    """Shrink the smaller of two close islands, so that the water between them shows."""
    islands = sorted(islands, key=lambda island: -island.area)
    margins = [offset(island, resolution.gap) for island in islands]
    tree = shapely.STRtree(margins)
    kept = []
    for rank, island in enumerate(islands):
        larger = [margins[i] for i in sorted(tree.query(island, predicate="intersects")) if i < rank]
        if larger:
            near = shapely.union_all(shapely.intersection(larger, island.envelope))
            kept += polygons_in(offset(island.difference(near), -resolution.detail, resolution.detail))
        else:
            kept.append(island)
    return [island for island in kept if island.area >= resolution.smallest_island]


def generalise_land(
    polygons: Iterable[Polygon], channels: BaseGeometry, resolution: Resolution
) -> MultiPolygon:
    """Drop tiny islands and round off fine detail, keeping the channels open."""
    detail, islands = resolution.detail, []
    for island in polygons:
        if island.area >= resolution.smallest_island:
            closed = offset(island, detail, -detail).difference(channels)
            opened = offset(closed, -detail * 0.9, detail * 0.8)
            islands += [
                _fill_small_holes(part, 20 * resolution.smallest_island) for part in polygons_in(opened)
            ]
    return MultiPolygon(list(shapely.simplify(_separate_islands(islands, resolution), detail / 7)))


def generalise_lakes(water: BaseGeometry, land: BaseGeometry, resolution: Resolution) -> MultiPolygon:
    """Smooth the lakes, drop the small ones, and keep the rest clear of the coast."""
    water = offset(water, resolution.detail * 1.2, -resolution.detail * 2, resolution.detail)
    inland = water.difference(land.boundary.intersection(water.buffer(5)).buffer(3 * resolution.detail))
    return MultiPolygon(
        [
            Polygon(lake.exterior)
            for lake in polygons_in(inland)
            if lake.area >= 2 * resolution.smallest_island
        ]
    )
