"""The page, and how places on the Earth come to lie on it."""

from functools import cached_property

import numpy as np
import pyproj
import shapely
from shapely.geometry.base import BaseGeometry

from maps.sources.toolkit.recipe import Page
from maps.sources.toolkit.warp import Warp, blurred
from marchland.mapgen.geometry import Floats
from marchland.mapgen.natural_earth import Feature, features

MESH_COLUMNS = 200


def _degrees(course: str) -> Floats:
    return np.array([place.split(",") for place in course.split()], dtype=float).reshape(-1, 2)


class Sheet:
    def __init__(self, page: Page) -> None:
        self.page = page
        self.box = shapely.box(0, 0, *page.size)
        self._projection = pyproj.Proj(f"{page.projection} +R=6371000 +units=km")
        left, bottom, right, top = page.frame
        self._origin, self._span = np.array([left, top]), np.array([right - left, bottom - top])

    def features(self, layer: str) -> list[Feature]:
        """In degrees still."""
        return features(layer, self.page.window)

    def places(self, course: str) -> Floats:
        return self._to_page(_degrees(course))

    def drawn(self, geometry: BaseGeometry) -> BaseGeometry:
        """A geometry in degrees as it lies on the page."""
        on_page = shapely.transform(shapely.segmentize(geometry, 0.25), self._to_page)
        return shapely.make_valid(on_page, method="structure", keep_collapsed=False)

    def _to_page(self, degrees: Floats) -> Floats:
        return self._warp((self._project(degrees) - self._origin) / self._span) * self.page.size

    def _project(self, degrees: Floats) -> Floats:
        return np.column_stack(self._projection(degrees[:, 0], degrees[:, 1]))

    @cached_property
    def land(self) -> BaseGeometry:
        """In degrees."""
        return shapely.union_all([feature.shape for feature in self.features("land")])

    @cached_property
    def shore(self) -> BaseGeometry:
        """In degrees."""
        return self.land.boundary

    @cached_property
    def _warp(self) -> Warp:
        width, height = self.page.size
        steps = np.linspace(0, 1, MESH_COLUMNS), np.linspace(0, 1, MESH_COLUMNS * height // width)
        nodes = np.stack(np.meshgrid(*steps), axis=-1) * self._span + self._origin
        longitudes, latitudes = self._projection(nodes[..., 0], nodes[..., 1], inverse=True)
        ashore = blurred(shapely.contains_xy(self.land, longitudes, latitudes).astype(float), 12)
        stiffness = np.clip(2 * ashore, self.page.sea_stiffness, 1)
        scale = np.ones_like(stiffness)
        for zone in self.page.zones:
            distance = np.linalg.norm(nodes - self._project(_degrees(zone.at)), axis=-1)
            share = np.exp(-((distance / zone.radius) ** 3))
            scale *= zone.scale**share
            stiffness *= zone.stiffness**share
        return Warp(scale, stiffness, self.page.wraps)
