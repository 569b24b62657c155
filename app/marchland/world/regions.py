"""Surveying regions that the author brings, which may or may not be on the Earth."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from marchland.atlas.model import Projection
from marchland.atlas.shapes import polygons_in
from marchland.world.earth import CREDIT, FARTHEST_LATITUDE, named_waters, real_land
from marchland.world.geography import Window
from marchland.world.projecting import sheet_for
from marchland.world.shore import offset
from marchland.world.survey import Region, Survey, page_for

_MARGIN = 0.07
"""As a part of the regions' longer side."""
_ON_REAL_LAND = 0.85
"""With less of their area on it, regions are taken to be imaginary."""
_MISFIT = 9
"""Real land that is no wider than twice this, in units of the page, is only another survey of the coast."""
_DETAIL, _SPECK = 0.5, 4
"""A length and an area, in units of the page."""


def survey_regions(
    title: str, regions: Sequence[Region], waters: Sequence[Region], projection: Projection | None
) -> Survey:
    """The shapes are in degrees, or else on a plane with y upwards.

    Where they lie on real land, the land around them is scenery, and the seas have their real names.
    """
    shapes = [region.shape for region in (*regions, *waters)]
    margin = 0 if waters else _MARGIN
    west, south, east, north = shapely.total_bounds(shapes).tolist()
    if west < -360.01 or east > 360.01 or east - west > 360.01 or max(-south, north) > 90.01:
        return _on_a_plane(title, regions, waters, (west, south, east, north), margin)
    frame = _frame(shapes)
    sheet = sheet_for(frame, projection, 0 if frame[2] - frame[0] > 300 else margin)
    survey = replace(_drawn(title, sheet.size, regions, waters, sheet.shown), georeference=sheet.georeference)
    real = real_land(sheet)
    if waters or (survey.land & real).area < _ON_REAL_LAND * survey.land.area:
        return survey
    # An Arctic coast at its full detail takes many seconds to offset, and is only scenery.
    real = shapely.MultiPolygon([part for part in polygons_in(real.simplify(_DETAIL)) if part.area > _SPECK])
    abroad = offset(real - survey.land, -_MISFIT, 3 * _MISFIT) & real
    return replace(
        survey,
        land=offset(survey.land | abroad, 0.5, -0.5),
        scenery=offset(abroad, 3, -1) - survey.land,
        waters=named_waters(sheet),
        credit=CREDIT,
    )


def _frame(shapes: Sequence[BaseGeometry]) -> Window:
    """It leaves out the widest stretch of longitude that is empty, so it may cross the 180th meridian."""
    bounds = shapely.bounds(shapely.get_parts(shapes))
    bounds = bounds[bounds[:, 0].argsort()]
    reached = np.maximum.accumulate(bounds[:, 2])
    starts = np.append(bounds[1:, 0], bounds[0, 0] + 360)
    widest = int((starts - reached + 1e-6 * np.arange(len(starts))).argmax())
    south, north = np.clip([bounds[:, 1].min(), bounds[:, 3].max()], -FARTHEST_LATITUDE, FARTHEST_LATITUDE)
    west, east = starts[widest] - 360, reached[widest]
    west, east = (-180, 180) if east - west > 359 else (west, east)
    return west, min(south, north - 1e-4), east, north


def _on_a_plane(
    title: str, regions: Sequence[Region], waters: Sequence[Region], bounds: Window, margin: float
) -> Survey:
    low, high = np.reshape(bounds, (2, 2))
    span = high - low + 2 * margin * (high - low).max()
    size = page_for(*span)
    scale = np.array([1, -1]) * max(size) / span.max()

    def draw(shape: BaseGeometry) -> BaseGeometry:
        return shapely.transform(shape, lambda xy: (xy - (low + high) / 2) * scale + np.divide(size, 2))

    return _drawn(title, size, regions, waters, draw)


def _drawn(
    title: str,
    size: tuple[int, int],
    regions: Sequence[Region],
    waters: Sequence[Region],
    draw: Callable[[BaseGeometry], BaseGeometry],
) -> Survey:
    dry, wet = (
        tuple(region._replace(shape=draw(region.shape).simplify(0.15)) for region in each)
        for each in (regions, waters)
    )
    # Neighbours seldom meet exactly.
    land = shapely.union_all([offset(region.shape, 1) for region in dry])
    return Survey(title, size, offset(land, -1), dry, wet)
