"""Turning shapes that overlap and leave gaps into a coverage, in which neighbours share their borders."""

import math
from collections.abc import Iterable, Sequence
from statistics import median
from typing import cast

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely import MultiPolygon, Polygon
from shapely.geometry.base import BaseGeometry

from marchland.formats.svg.paths import Line
from marchland.mapmodel.shapes import polygons

# As fractions of a typical province's width.
_MIN_TOLERANCE = 0.04
_MAX_TOLERANCE = 0.16
_HAIRLINE = 0.01
_SPACING = 0.025
"""Between the points that are sampled to find the middle of a gap."""

_SAMPLES = 1200
"""How many points on the shapes' edges are used to measure the gaps."""

_MAX_UNTILED = 1500
_BATCH = 200


def only_polygons(geometry: BaseGeometry) -> MultiPolygon:
    return MultiPolygon(polygons(geometry))


def scaled(shape: BaseGeometry, factor: float) -> MultiPolygon:
    # Rounding can make a hair-thin spike cross itself.
    return only_polygons(
        shapely.make_valid(shapely.transform(shape, lambda xy: xy * factor), method="structure")
    )


def visible_areas(stack: Sequence[BaseGeometry]) -> list[MultiPolygon]:
    """Return what is left of each shape when the later ones are painted over it."""
    over = shapely.STRtree(stack).query(stack, predicate="intersects")
    left = list(stack)
    for under, above in over[:, over[0] < over[1]].T.tolist():
        left[under] = left[under].difference(stack[above])
    return [only_polygons(shape) for shape in left]


def remove_thin_parts(shape: BaseGeometry, width: float) -> MultiPolygon:
    """Remove the parts of a shape that are narrower than `width`: a morphological opening."""
    with np.errstate(all="ignore"):  # GEOS copes with the mitre of a spike, but sets a float error flag.
        core = shape.buffer(-width / 2, join_style="mitre", mitre_limit=2)
        grown = core.buffer(width / 2 + 1, join_style="mitre", mitre_limit=3)
    return only_polygons(grown.intersection(shape))


def estimate_tolerance(shapes: Sequence[BaseGeometry], typical: float, on_water: bool = False) -> float:
    """Choose the widest gap to close, from the usual gap between neighbouring shapes.

    If the shapes lie `on_water`, wider gaps are channels, so the result is smaller.
    """
    outlines = shapely.boundary(shapes)
    each = max(8, _SAMPLES // len(shapes))
    along = (np.arange(each) + 0.5) / each
    points = shapely.line_interpolate_point(outlines[:, None], along, normalized=True).ravel()
    point, other = shapely.STRtree(shapes).query(points, "dwithin", typical * _MAX_TOLERANCE)
    apart = other != point // each
    gaps = np.full(len(points), np.inf)
    np.minimum.at(
        gaps,
        point[apart],
        shapely.distance(points[point[apart]], np.array(shapes, dtype=object)[other[apart]]),
    )
    usual = np.percentile(gaps[np.isfinite(gaps)], 40 if on_water else 85) if apart.any() else 0
    if on_water:
        crack = usual if usual < typical * _MIN_TOLERANCE else 0
        return float(max(4 * crack, typical * _HAIRLINE))
    return float(np.clip(3 * usual, typical * _MIN_TOLERANCE, typical * _MAX_TOLERANCE))


def uncovered(
    shapes: Sequence[BaseGeometry], page: Polygon, tolerance: float
) -> tuple[MultiPolygon, list[Polygon]]:
    """Split what no shape covers into gaps to close, and areas that are wide enough to be intended."""
    bare = only_polygons(page.difference(shapely.union_all(shapes)))
    large = MultiPolygon([part for part in bare.geoms if part.area > 2 * tolerance**2])
    wide = [part for part in remove_thin_parts(large, tolerance).geoms if part.area > 2 * tolerance**2]
    gaps = polygons(bare.difference(MultiPolygon(wide)))
    # Rounding to the grid closes the finest cracks by itself.
    return MultiPolygon([gap for gap in gaps if 2 * gap.area > gap.length / 2]), wide


def split_by_nearest(
    area: BaseGeometry, shapes: Sequence[BaseGeometry], typical: float
) -> list[MultiPolygon]:
    """Return, for each shape, the part of `area` that is nearest to it."""
    spacing = typical * _SPACING
    points, owners = _sites(area, shapes, spacing)
    if not len(points):
        return [MultiPolygon() for _ in shapes]
    lines = simplify_lines(_midlines(points, owners), spacing / 8)
    cells = np.array(polygons(shapely.polygonize([lines])), dtype=object)
    cell, site = shapely.STRtree(shapely.get_parts(shapely.multipoints(points))).query(cells, "contains")
    ballots, votes = np.unique(cell * len(shapes) + owners[site], return_counts=True)
    owner_of_cell, weakest_first = np.zeros(len(cells), int), ballots[np.lexsort((-ballots, votes))]
    owner_of_cell[weakest_first // len(shapes)] = weakest_first % len(shapes)
    parts = np.array(polygons(area))
    cell, part = shapely.STRtree(parts).query(cells, "intersects")
    shares: list[list[Polygon]] = [[] for _ in shapes]
    for owner, cut in zip(owner_of_cell[cell], shapely.intersection(cells[cell], parts[part]), strict=True):
        shares[owner] += polygons(cut)
    return [MultiPolygon(share) for share in shares]


def _sites(
    area: BaseGeometry, shapes: Sequence[BaseGeometry], spacing: float
) -> tuple[Line, NDArray[np.intp]]:
    """Return points along the shapes' edges near `area`, and the index of each point's shape."""
    # Just inside, so that shapes which touch do not share any.
    cores = shapely.buffer(shapely.simplify(shapes, spacing / 16), -max(1, spacing / 8), join_style="mitre")
    points, owners = shapely.get_coordinates(shapely.segmentize(cores, spacing), return_index=True)
    points, firsts = np.unique(points.round(), axis=0, return_index=True)
    shapely.prepare(area)
    near = shapely.dwithin(area, shapely.points(points), 4 * spacing)
    return points[near], owners[firsts][near]


def _midlines(points: Line, owners: NDArray[np.intp]) -> BaseGeometry:
    """Return lines through the midpoints of the Delaunay edges that join different shapes.

    Unlike Voronoi edges, they do not zigzag where a gap is narrower than the spacing of the points.
    """
    far = 4 * np.abs(points).max() * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
    points, owners = np.vstack([points, far]), np.append(owners, [-1] * len(far))
    triangles = shapely.get_coordinates(shapely.delaunay_triangles(shapely.linestrings(points)))
    corners = triangles.reshape(-1, 4, 2)
    places = points @ (1, 1j)
    order = places.argsort()
    labels = owners[order[np.searchsorted(places, corners @ (1, 1j), sorter=order)]]
    mixed, middles = labels[:, :3] != labels[:, 1:], (corners[:, :3] + corners[:, 1:]) / 2
    two, three = mixed.sum(axis=1) == 2, mixed.all(axis=1)
    across = middles[two][mixed[two]].reshape(-1, 2, 2)
    hubs = middles[three].mean(axis=1).repeat(3, axis=0)
    spokes = np.stack([middles[three].reshape(-1, 2), hubs], axis=1)
    return shapely.line_merge(cast(BaseGeometry, shapely.multilinestrings(np.concatenate([across, spokes]))))


def simplify_lines(lines: BaseGeometry, tolerance: float) -> BaseGeometry:
    """Simplify lines without making them cross, and keep their order.

    GEOS compares every line with every other, so a large set is simplified one tile at a time.
    """
    parts = shapely.get_parts(lines)
    if len(parts) > _MAX_UNTILED:
        tree, simpler = shapely.STRtree(parts), parts.copy()
        reaches = shapely.box(*(shapely.bounds(parts) + 2 * tolerance * np.array([-1, -1, 1, 1])).T)
        for tile in _tiles(parts):
            around = np.unique(tree.query(reaches[tile])[1])
            done = shapely.get_parts(shapely.simplify(shapely.multilinestrings(parts[around]), tolerance))
            simpler[tile] = done[np.searchsorted(around, tile)]
        if (whole := shapely.MultiLineString(simpler.tolist())).is_simple:
            return whole
    return shapely.simplify(lines, tolerance)


def _tiles(parts: NDArray[np.object_]) -> list[NDArray[np.intp]]:
    x, y = shapely.bounds(parts)[:, :2].T
    across = math.ceil(math.sqrt(len(parts) / _BATCH))
    columns = np.array_split(x.argsort(kind="stable"), across)
    return [
        cell
        for column in columns
        for cell in np.array_split(column[y[column].argsort(kind="stable")], across)
    ]


def typical_width(shapes: Iterable[BaseGeometry]) -> float:
    """Return the side of a square with the median shape's area. Most thresholds are fractions of this."""
    return math.sqrt(median(shape.area for shape in shapes))
