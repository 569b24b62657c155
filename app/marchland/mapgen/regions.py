"""The geography of imported regions, which may be real or imaginary."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from marchland.mapgen.earth import CREDIT, MAX_LATITUDE, named_waters, real_land
from marchland.mapgen.geometry import offset
from marchland.mapgen.inputs import Geography, Region, page_size
from marchland.mapgen.natural_earth import Bounds
from marchland.mapgen.projection import fit_page, projection_notes
from marchland.mapmodel.model import Projection
from marchland.mapmodel.shapes import polygons_in

_MARGIN = 0.07
"""As a fraction of the regions' longer side."""
_ON_REAL_LAND = 0.85
"""If less than this fraction of their area is on real land, the regions are imaginary."""
_COAST_TOLERANCE = 9
"""In page units. Strips of real land up to twice this wide are just a differently drawn coast."""
_DETAIL, _MIN_ISLAND_AREA = 0.5, 4
"""A length and an area, in units of the page."""


def regions_geography(
    title: str, regions: Sequence[Region], waters: Sequence[Region], projection: Projection | None
) -> Geography:
    """Return the geography of regions given in degrees, or on a plane with y upwards.

    If they lie on real land, the land around them becomes scenery and the seas get their real names.
    """
    shapes = [region.shape for region in (*regions, *waters)]
    margin = 0 if waters else _MARGIN
    west, south, east, north = shapely.total_bounds(shapes).tolist()
    if west < -360.01 or east > 360.01 or east - west > 360.01 or max(-south, north) > 90.01:
        return _planar_geography(title, regions, waters, (west, south, east, north), margin)
    frame = _frame(shapes)
    page = fit_page(frame, projection, 0 if frame[2] - frame[0] > 300 else margin)
    geography = replace(
        _projected_geography(title, page.size, regions, waters, page.project_area),
        georeference=page.georeference,
        notes=projection_notes(page, projection),
    )
    real = real_land(page)
    if waters or (geography.land & real).area < _ON_REAL_LAND * geography.land.area:
        return geography
    # An Arctic coast at its full detail takes many seconds to offset, and is only scenery.
    real = shapely.MultiPolygon(
        [part for part in polygons_in(real.simplify(_DETAIL)) if part.area > _MIN_ISLAND_AREA]
    )
    foreign_land = offset(real - geography.land, -_COAST_TOLERANCE, 3 * _COAST_TOLERANCE) & real
    return replace(
        geography,
        land=offset(geography.land | foreign_land, 0.5, -0.5),
        scenery=offset(foreign_land, 3, -1) - geography.land,
        waters=named_waters(page),
        credit=CREDIT,
    )


def _frame(shapes: Sequence[BaseGeometry]) -> Bounds:
    """Return the narrowest frame around the shapes, which may cross the 180th meridian."""
    bounds = shapely.bounds(shapely.get_parts(shapes))
    bounds = bounds[bounds[:, 0].argsort()]
    reached = np.maximum.accumulate(bounds[:, 2])
    starts = np.append(bounds[1:, 0], bounds[0, 0] + 360)
    widest = int((starts - reached + 1e-6 * np.arange(len(starts))).argmax())
    south, north = np.clip([bounds[:, 1].min(), bounds[:, 3].max()], -MAX_LATITUDE, MAX_LATITUDE)
    west, east = starts[widest] - 360, reached[widest]
    west, east = (-180, 180) if east - west > 359 else (west, east)
    return west, min(south, north - 1e-4), east, north


def _planar_geography(
    title: str, regions: Sequence[Region], waters: Sequence[Region], bounds: Bounds, margin: float
) -> Geography:
    low, high = np.reshape(bounds, (2, 2))
    span = high - low + 2 * margin * (high - low).max()
    size = page_size(*span)
    scale = np.array([1, -1]) * max(size) / span.max()

    def project(shape: BaseGeometry) -> BaseGeometry:
        return shapely.transform(shape, lambda xy: (xy - (low + high) / 2) * scale + np.divide(size, 2))

    return _projected_geography(title, size, regions, waters, project)


def _projected_geography(
    title: str,
    size: tuple[int, int],
    regions: Sequence[Region],
    waters: Sequence[Region],
    project: Callable[[BaseGeometry], BaseGeometry],
) -> Geography:
    lands, seas = (
        tuple(region._replace(shape=project(region.shape).simplify(0.15)) for region in each)
        for each in (regions, waters)
    )
    # Neighbours seldom meet exactly.
    land = shapely.union_all([offset(region.shape, 1) for region in lands])
    return Geography(title, size, offset(land, -1), lands, seas)
