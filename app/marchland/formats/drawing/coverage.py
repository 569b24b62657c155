"""Turning shapes that overlap and leave gaps into shapes that share their borders."""

from collections.abc import Sequence
from typing import cast

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely import MultiPolygon, Polygon
from shapely.geometry.base import BaseGeometry

from marchland.atlas.shapes import polygons
from marchland.formats.simplifying import simplified_together
from marchland.formats.svgpath import Line

# As parts of a typical province's width.
_LEAST_TOLERANCE = 0.04
_MOST_TOLERANCE = 0.16
_HAIRLINE = 0.01
_SPACING = 0.025
"""Between the points from which the middle of a gap is found."""

_SAMPLES = 1200
"""Points on the shapes' edges at which gaps are measured."""


def only_polygons(geometry: BaseGeometry) -> MultiPolygon:
    return MultiPolygon(polygons(geometry))


def scaled(shape: BaseGeometry, factor: float) -> MultiPolygon:
    # Rounding can make a hair-thin spike cross itself.
    return only_polygons(
        shapely.make_valid(shapely.transform(shape, lambda xy: xy * factor), method="structure")
    )


def showing(stack: Sequence[BaseGeometry]) -> list[MultiPolygon]:
    """What is left of each shape when the later ones are painted over it."""
    over = shapely.STRtree(stack).query(stack, predicate="intersects")
    left = list(stack)
    for under, above in over[:, over[0] < over[1]].T.tolist():
        left[under] = left[under].difference(stack[above])
    return [only_polygons(shape) for shape in left]


def opened(shape: BaseGeometry, width: float) -> MultiPolygon:
    """A shape without the parts that are narrower than `width`."""
    with np.errstate(all="ignore"):  # GEOS copes with the mitre of a spike, but raises the flag.
        core = shape.buffer(-width / 2, join_style="mitre", mitre_limit=2)
        grown = core.buffer(width / 2 + 1, join_style="mitre", mitre_limit=3)
    return only_polygons(grown.intersection(shape))


def fitting_tolerance(shapes: Sequence[BaseGeometry], typical: float, on_water: bool = False) -> float:
    """The widest gap to close: comfortably more than the gaps that this drawing has between neighbours.

    Between lands that lie `on_water`, the wider gaps are channels.
    """
    outlines = shapely.boundary(shapes)
    each = max(8, _SAMPLES // len(shapes))
    along = (np.arange(each) + 0.5) / each
    points = shapely.line_interpolate_point(outlines[:, None], along, normalized=True).ravel()
    point, other = shapely.STRtree(shapes).query(points, "dwithin", typical * _MOST_TOLERANCE)
    apart = other != point // each
    gaps = np.full(len(points), np.inf)
    np.minimum.at(
        gaps,
        point[apart],
        shapely.distance(points[point[apart]], np.array(shapes, dtype=object)[other[apart]]),
    )
    usual = np.percentile(gaps[np.isfinite(gaps)], 40 if on_water else 85) if apart.any() else 0
    if on_water:
        crack = usual if usual < typical * _LEAST_TOLERANCE else 0
        return float(max(4 * crack, typical * _HAIRLINE))
    return float(np.clip(3 * usual, typical * _LEAST_TOLERANCE, typical * _MOST_TOLERANCE))


def uncovered(
    shapes: Sequence[BaseGeometry], page: Polygon, tolerance: float
) -> tuple[MultiPolygon, list[Polygon]]:
    """What no shape covers, as the gaps to close and the areas that are wide enough to be meant."""
    bare = only_polygons(page.difference(shapely.union_all(shapes)))
    roomy = MultiPolygon([part for part in bare.geoms if part.area > 2 * tolerance**2])
    wide = [part for part in opened(roomy, tolerance).geoms if part.area > 2 * tolerance**2]
    gaps = polygons(bare.difference(MultiPolygon(wide)))
    # Rounding to the grid closes the finest cracks by itself.
    return MultiPolygon([gap for gap in gaps if 2 * gap.area > gap.length / 2]), wide


def nearest_shares(area: BaseGeometry, shapes: Sequence[BaseGeometry], typical: float) -> list[MultiPolygon]:
    """For each shape, the part of `area` that is nearest to it."""
    spacing = typical * _SPACING
    points, owners = _sites(area, shapes, spacing)
    if not len(points):
        return [MultiPolygon() for _ in shapes]
    lines = simplified_together(_midlines(points, owners), spacing / 8)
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
    """Points along the shapes' edges near `area`, and whose they are."""
    # Just inside, so that shapes which touch do not share any.
    cores = shapely.buffer(shapely.simplify(shapes, spacing / 16), -max(1, spacing / 8), join_style="mitre")
    points, owners = shapely.get_coordinates(shapely.segmentize(cores, spacing), return_index=True)
    points, firsts = np.unique(points.round(), axis=0, return_index=True)
    shapely.prepare(area)
    near = shapely.dwithin(area, shapely.points(points), 4 * spacing)
    return points[near], owners[firsts][near]


def _midlines(points: Line, owners: NDArray[np.intp]) -> BaseGeometry:
    """Lines through the middles of the Delaunay edges that join different owners.

    Unlike the edges of Voronoi cells, they do not zigzag where a gap is narrower than the points are apart.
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
