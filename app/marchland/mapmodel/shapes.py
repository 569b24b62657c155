"""The polygons that a map's arcs enclose, and questions about where things are."""

import math
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache

import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray
from shapely import LineString, MultiPolygon, Polygon
from shapely.geometry.base import BaseGeometry

from marchland.mapmodel.index import CACHED_PARTS, NO_ARCS, Arcs, Bounds, index_of, sorted_arcs
from marchland.mapmodel.model import OFF_PAGE, Arc, Ground, Map, Point

Place = tuple[float, float]


class _Shapes(Mapping[Ground, MultiPolygon]):
    """Builds a shape only when it is asked for."""

    def __init__(self, arcs: Arcs) -> None:
        self._by_ground = index_of(arcs).by_ground

    def __getitem__(self, ground: Ground) -> MultiPolygon:
        if ground == OFF_PAGE:
            raise KeyError(ground)
        return enclosed(self._by_ground[ground], ground)

    def __iter__(self) -> Iterator[Ground]:
        return (ground for ground in sorted(self._by_ground) if ground != OFF_PAGE)

    def __len__(self) -> int:
        return len(self._by_ground) - 1


def shapes(map: Map) -> Mapping[Ground, MultiPolygon]:
    """Every ground's shape. One that an edit left alone stays the same object."""
    return _Shapes(map.arcs)


def outline(map: Map, province: str) -> MultiPolygon:
    """A province with the water or islets that it takes in."""
    return enclosed(outline_arcs(map, province), province)


def body(map: Map, province: str) -> MultiPolygon:
    """A province without the water or islets that it takes in, unless they are all that it has."""
    return enclosed(*_body_key(map, province))


def pole(map: Map, province: str) -> Point:
    """A province's pole of inaccessibility: the point of its body that is farthest from its edges."""
    return _pole(*_body_key(map, province))


def outline_arcs(map: Map, province: str) -> Arcs:
    return index_of(map.arcs).by_outline.get(province, NO_ARCS)


def arcs_of(map: Map, province: str) -> Arcs:
    """Every arc with the province on a side: its outline, and the shores within it."""
    return outline_arcs(map, province) | index_of(map.arcs).by_ground.get(Ground(province), NO_ARCS)


def arcs_within(map: Map, bounds: Bounds) -> list[Arc]:
    """The arcs whose bounding boxes meet (x0, y0, x1, y1)."""
    return index_of(map.arcs).within(bounds)


def on_page(map: Map, place: Place) -> Place:
    """On a wrapping map, the same place on the page itself."""
    return place[0] % map.size[0] if map.wraps else place[0], place[1]


def ground_at(map: Map, point: Place) -> Ground:
    """What lies at a point. On a wrapping map any x is on the page."""
    x, y = on_page(map, point)
    if not (0 <= x <= map.size[0] and 0 <= y <= map.size[1]):
        return OFF_PAGE
    # The first arc due west has the ground on one of its sides.
    westward = sorted(arcs_within(map, (0, y, x, y)), key=lambda arc: -arc.bounds[2])
    candidates = dict.fromkeys(side for arc in westward for side in (arc.left, arc.right) if side != OFF_PAGE)
    found = shapes(map)
    return next((ground for ground in candidates if shapely.intersects_xy(found[ground], x, y)), OFF_PAGE)


def unit_size(map: Map) -> int:
    """The width of a unit. Names, lines and the checks' tolerances are all sized from it."""
    return map.look.unit_size or _fitting_unit_size(map.arcs, map.size)


@lru_cache(maxsize=8)
def _fitting_unit_size(arcs: Arcs, size: Point) -> int:
    largest = math.sqrt(size[0] * size[1]) / 40
    areas = sorted(_area(around, id) for id, around in index_of(arcs).by_outline.items())
    fitting = 0.36 * math.sqrt(areas[len(areas) // 3]) if len(areas) >= 20 else largest
    # In coarse steps, so that an ordinary edit does not resize the whole picture.
    steps = max(0, round(math.log(largest / max(fitting, 1), 1.2)))
    return max(4, round(largest / 1.2**steps))


@lru_cache(maxsize=CACHED_PARTS)
def _area(arcs: Arcs, province: str) -> float:
    return sum(swept_area(points) for points in directed(arcs, province))


def swept_area(points: ArrayLike) -> float:
    """A line's share of the shoelace sum: a ring's signed area."""
    x, y = np.asarray(points, dtype=np.int64).T
    return float(x[:-1] @ y[1:] - x[1:] @ y[:-1]) / 2


@lru_cache(maxsize=2 * CACHED_PARTS)
def line_of(arc: Arc) -> LineString:
    return LineString(arc.points)


def directed(arcs: Iterable[Arc], inside: Ground | str) -> list[NDArray[np.int32]]:
    """The arcs' points, each turned to have a ground or a province on its left."""
    return [arc.points if inside in (arc.left, arc.left.province) else arc.points[::-1] for arc in arcs]


@lru_cache(maxsize=CACHED_PARTS)
def enclosed(arcs: Arcs, inside: Ground | str) -> MultiPolygon:
    """The shape of a ground or a province, from all the arcs around it."""
    faces = polygons(shapely.polygonize([line_of(arc) for arc in sorted_arcs(arcs)]))
    if len(faces) > 1:
        own = set(np.concatenate([segment_keys(points) for points in directed(arcs, inside)]).tolist())
        firsts = [segment_keys(shapely.get_coordinates(face.exterior)[:2]).item(0) for face in faces]
        # np.isin would load numpy.ma, which slows the start.
        faces = [face for face, first in zip(faces, firsts, strict=True) if first in own]
    return MultiPolygon(faces)


def polygons_in(geometry: BaseGeometry) -> list[Polygon]:
    """The polygons in any geometry, with their rings running as they came."""
    parts = [geometry] if isinstance(geometry, Polygon) else shapely.get_parts(shapely.get_parts(geometry))
    return [part for part in parts if isinstance(part, Polygon) and not part.is_empty]


def polygons(geometry: BaseGeometry) -> list[Polygon]:
    """The polygons in any geometry, each turned to have its inside on the left of its rings."""
    return polygons_in(shapely.orient_polygons(geometry))


def segment_keys(points: ArrayLike) -> NDArray[np.int64]:
    """A number for each directed segment of a line; the lowest bit is the direction.

    Segments that do not cross have different midpoints, so the midpoint identifies one.
    """
    x, y = np.asarray(points).astype(np.int64).T
    forward = (x[:-1] < x[1:]) | ((x[:-1] == x[1:]) & (y[:-1] < y[1:]))
    keys: NDArray[np.int64] = ((x[:-1] + x[1:]) << 32) + ((y[:-1] + y[1:]) << 1) + forward
    return keys


def on_grid(place: Iterable[float] | shapely.Point) -> Point:
    x, y = (place.x, place.y) if isinstance(place, shapely.Point) else place
    return round(x), round(y)


def _body_key(map: Map, province: str) -> tuple[Arcs, Ground | str]:
    ground = Ground(province)
    arcs = index_of(map.arcs).by_ground.get(ground)
    return (arcs, ground) if arcs else (outline_arcs(map, province), province)


@lru_cache(maxsize=CACHED_PARTS)
def _pole(arcs: Arcs, inside: Ground | str) -> Point:
    shape = enclosed(arcs, inside)
    radius = shapely.maximum_inscribed_circle(shape, shape.area / shape.length / 10)
    return on_grid(radius.coords[0])
