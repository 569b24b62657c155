"""Map projections: fitting a page to a frame of the Earth, and converting between degrees and the page."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
import pyproj
import shapely
from shapely.geometry.base import BaseGeometry

from marchland.errors import MarchlandError
from marchland.mapgen.geometry import GRID, Floats, resample
from marchland.mapgen.inputs import page_size
from marchland.mapgen.natural_earth import Bounds, clip_to_bounds
from marchland.mapmodel.model import Georeference, Point, Projection
from marchland.mapmodel.shapes import polygons_in

_PROJ = {
    Projection.CONIC: "lcc +lat_1={0} +lat_0={0}",
    Projection.AZIMUTHAL: "laea +lat_0={0}",
    Projection.MILLER: "mill",
    Projection.MERCATOR: "merc",
    Projection.EQUIRECTANGULAR: "eqc +lat_ts={0}",
}
_REGIONAL = (Projection.CONIC, Projection.AZIMUTHAL)
_MAX_REGIONAL_WIDTH = 150
"""In degrees."""
_MIN_CONIC_LATITUDE = 15
"""Nearer to the equator, a conic projection is almost cylindrical."""
_SIMPLIFY_TOLERANCE = 0.15
"""In units of the page."""
_MARGIN = 20
"""Land runs this far past the page, so that generalising does not round it off at the edge."""


class Projector:
    """Converts between degrees and page units. Longitudes run on past 180°, so no shape is split there."""

    def __init__(self, georeference: Georeference, grid: int = GRID) -> None:
        self.georeference = georeference
        longitude, latitude = georeference.centre
        self._proj = pyproj.Proj(
            f"+proj={_PROJ[georeference.projection].format(latitude)} +over +R=6371000 +units=km"
        )
        self._meridian = np.array([longitude, 0])
        self._scale = np.array([1, -1]) * georeference.scale / grid
        self._shift = np.divide(georeference.origin, grid) - np.array(self._proj(0, latitude)) * self._scale

    def to_page(self, degrees: Floats) -> Floats:
        east, north = (degrees - self._meridian).T
        places: Floats = np.column_stack(self._proj(east, north.clip(-89.99, 89.99))) * self._scale
        places += self._shift
        return places

    def to_degrees(self, places: Floats) -> Floats:
        east, north = ((places - self._shift) / self._scale).T
        degrees: Floats = np.column_stack(self._proj(east, north, inverse=True)) + self._meridian
        return degrees


class ProjectedPage(Projector):
    """A page that shows the whole of a frame."""

    def __init__(self, frame: Bounds, projection: Projection, margin: float = 0) -> None:
        """`margin` is a share of the frame's longer side."""
        west, south, east, north = frame
        middle = float(west + east) / 2
        centre = round((middle + 180) % 360 - 180, 4), round(float(south + north) / 2, 4)
        boundary = resample(shapely.box(*frame).boundary, max(east - west, north - south) / 60)
        boundary = np.concatenate([boundary, shapely.get_coordinates(shapely.box(*frame))])
        boundary[:, 0] += centre[0] - middle
        plain = Georeference(projection, centre, (0, 0), GRID)
        kilometres = Projector(plain).to_page(boundary)
        spare = margin * np.ptp(kilometres, axis=0).max()
        corner, span = kilometres.min(axis=0) - spare, np.ptp(kilometres, axis=0) + 2 * spare
        self.size: Point = page_size(*span)
        scale = round(max(self.size) / float(span.max()) * GRID, 6)
        x, y = (np.multiply(self.size, GRID) - span * scale) / 2 - corner * scale
        super().__init__(replace(plain, origin=(round(x), round(y)), scale=scale))
        self.wraps = bool(
            east - west >= 360 and not margin and abs(self.size[0] * GRID - span[0] * scale) < 1
        )
        self._surround = shapely.box(0, 0, *self.size).buffer(_MARGIN, join_style="mitre")
        shapely.prepare(self._surround)

    @cached_property
    def window(self) -> Bounds:
        """The bounds in degrees of the page and its margin."""
        degrees = self.to_degrees(resample(self._surround.boundary, 10))
        (west, south), (east, north) = degrees.min(axis=0).tolist(), degrees.max(axis=0).tolist()
        return west, south, east, north

    @property
    def is_valid(self) -> bool:
        """Whether the page is clear of the poles and of the projection's edges."""
        poles = self.to_page(np.array([(self.georeference.centre[0], side) for side in (-90, 90)]))
        return (
            all(map(math.isfinite, self.window))
            and self.window[2] - self.window[0] < 340
            and not shapely.intersects_xy(self._surround, poles).any()
        )

    def project_area(self, geometry: BaseGeometry) -> BaseGeometry:
        """Project one area from degrees, and clip it to the page."""
        return shapely.union_all(polygons_in(self.project_areas([clip_to_bounds(geometry, self.window)])[0]))

    def project_areas(self, geometries: Sequence[BaseGeometry]) -> list[BaseGeometry]:
        """Project areas from degrees, and clip them to the page. The parts of each may overlap slightly."""
        parts, owners = shapely.get_parts(np.array(geometries, object), return_index=True)
        areas = shapely.area(parts) > 0
        on_page = shapely.transform(shapely.segmentize(parts[areas], 0.5), self.to_page)
        plain = shapely.simplify(on_page, _SIMPLIFY_TOLERANCE, preserve_topology=False)
        valid = shapely.make_valid(plain, method="structure", keep_collapsed=False)
        crossing = ~shapely.contains_properly(self._surround, valid)
        valid[crossing] = shapely.intersection(valid[crossing], self._surround)
        projected: list[list[shapely.Polygon]] = [[] for _ in geometries]
        for owner, shape, speck in zip(owners[areas], valid, on_page, strict=True):
            # What is too small to survive simplifying may still be an atoll.
            projected[owner] += polygons_in(
                shape or (speck.envelope & self._surround if speck.length < 2 else shape)
            )
        return [shapely.MultiPolygon(each) for each in projected]

    def project_lines(self, lines: BaseGeometry) -> BaseGeometry:
        """Project lines from degrees, and clip them to the page."""
        return shapely.transform(clip_to_bounds(lines, self.window), self.to_page)


def named_projection(name: str | None) -> Projection | None:
    if name and name.lower() not in list(Projection):
        raise MarchlandError(f"no such projection: {name}; there are {', '.join(Projection)}")
    return Projection(name.lower()) if name else None


def projection_notes(page: ProjectedPage, asked: Projection | None) -> tuple[str, ...]:
    used = page.georeference.projection
    if asked in (None, used):
        return ()
    return (f"The {asked} projection cannot show this area, so the {used} projection was used.",)


def fit_page(frame: Bounds, projection: Projection | None, margin: float = 0) -> ProjectedPage:
    """Fit a page to a frame, in the given projection if that can show it, or else in one that can."""
    west, south, east, north = frame
    for choice in filter(None, (projection, *_REGIONAL)):
        if choice not in _REGIONAL:
            return ProjectedPage(frame, choice, margin)
        latitude, lowest = abs(south + north) / 2, 0.01 if choice is projection else _MIN_CONIC_LATITUDE
        fits = east - west <= _MAX_REGIONAL_WIDTH and (choice is not Projection.CONIC or latitude >= lowest)
        if fits and (sheet := ProjectedPage(frame, choice, margin)).is_valid:
            return sheet
    return ProjectedPage(frame, Projection.MILLER, margin)
