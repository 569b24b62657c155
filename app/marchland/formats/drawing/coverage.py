"""Turning shapes that overlap and leave gaps into shapes that share their borders."""

from collections.abc import Sequence

import numpy as np
import shapely
from shapely import MultiPolygon, Polygon
from shapely.geometry.base import BaseGeometry

from marchland.atlas.shapes import polygons

# As parts of a typical province's width.
_LEAST_TOLERANCE = 0.04
_MOST_TOLERANCE = 0.16
_SPACING = 0.025
"""Between the points from which the middle of a gap is found."""
_SAMPLES = 1200


def only_polygons(geometry: BaseGeometry) -> MultiPolygon:
    return MultiPolygon(polygons(geometry))


def showing(stack: Sequence[BaseGeometry]) -> list[MultiPolygon]:
    """What is left of each shape when the later ones are painted over it."""
    over = shapely.STRtree(stack).query(stack, predicate="intersects")
    left = list(stack)
    for under, above in over[:, over[0] < over[1]].T.tolist():
        left[under] = left[under].difference(stack[above])
    return [only_polygons(shape) for shape in left]


def opened(shape: BaseGeometry, width: float) -> MultiPolygon:
    """A shape without the parts that are narrower than `width`."""
    core = shape.buffer(-width / 2, join_style="mitre", mitre_limit=2)
    grown = core.buffer(width / 2 + 1, join_style="mitre", mitre_limit=3)
    return only_polygons(grown.intersection(shape))


def fitting_tolerance(shapes: Sequence[BaseGeometry], typical: float) -> float:
    """The widest gap to close: comfortably more than the gaps that this drawing has between neighbours."""
    outlines = shapely.boundary(shapes)
    along = (np.arange(max(8, _SAMPLES // len(shapes))) + 0.5) / max(8, _SAMPLES // len(shapes))
    points = shapely.line_interpolate_point(outlines[:, None], along, normalized=True).ravel()
    point, other = shapely.STRtree(shapes).query(points, "dwithin", typical * _MOST_TOLERANCE)
    apart = other != point // len(along)
    gaps = np.full(len(points), np.inf)
    np.minimum.at(gaps, point[apart], shapely.distance(points[point[apart]], np.take(shapes, other[apart])))
    usual = np.percentile(gaps[np.isfinite(gaps)], 85) if apart.any() else 0
    return float(np.clip(3 * usual, typical * _LEAST_TOLERANCE, typical * _MOST_TOLERANCE))


def uncovered(
    shapes: Sequence[BaseGeometry], page: Polygon, tolerance: float
) -> tuple[MultiPolygon, list[Polygon]]:
    """What no shape covers, as the gaps to close and the areas that are wide enough to be meant."""
    bare = only_polygons(page.difference(shapely.union_all(shapes)))
    roomy = MultiPolygon([part for part in bare.geoms if part.area > 2 * tolerance**2])
    wide = [part for part in opened(roomy, tolerance).geoms if part.area > 2 * tolerance**2]
    return only_polygons(bare.difference(MultiPolygon(wide))), wide


def nearest_shares(area: BaseGeometry, shapes: Sequence[BaseGeometry], typical: float) -> list[MultiPolygon]:
    """For each shape, ground that includes the part of `area` that is nearest to it."""
    spacing = typical * _SPACING
    # Points just inside, so that shapes which touch do not share any.
    cores = shapely.buffer(shapes, -max(1, spacing / 8), join_style="mitre")
    outlines = shapely.segmentize(shapely.boundary(shapely.simplify(cores, spacing / 8)), spacing)
    points, owners = shapely.get_coordinates(outlines, return_index=True)
    points, firsts = np.unique(points.round(), axis=0, return_index=True)
    shapely.prepare(area)
    near = shapely.dwithin(area, shapely.points(points), spacing)
    points, owners = points[near], owners[firsts][near]
    if len(points) < 3:
        return [MultiPolygon() for _ in shapes]
    # Points on one circle, as a grid gives, make cells that do not quite fit together.
    points += np.random.default_rng(0).uniform(-0.05, 0.05, points.shape)
    cells = shapely.get_parts(
        shapely.voronoi_polygons(shapely.multipoints(points), extend_to=area, ordered=True)
    )
    return [only_polygons(_merged(cells[owners == number])) for number in range(len(shapes))]


def _merged(cells: Sequence[BaseGeometry]) -> BaseGeometry:
    try:
        return shapely.make_valid(shapely.coverage_union_all(cells), method="structure")
    except shapely.errors.GEOSException:
        return shapely.union_all(shapely.make_valid(cells))
