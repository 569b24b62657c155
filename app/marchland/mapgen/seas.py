"""Dividing the water into seas, with smooth borders from headland to headland."""

from collections import Counter, defaultdict

import numpy as np
import shapely
from scipy import ndimage
from scipy.spatial import KDTree
from shapely import LineString, MultiPolygon, Point, Polygon
from shapely.geometry.base import BaseGeometry

from marchland.mapgen import raster
from marchland.mapgen.geometry import Floats, enclosed_faces, extend_ends, resample, smooth_line, spline
from marchland.mapgen.inputs import Geography
from marchland.mapgen.merging import merge_pieces, merge_slivers
from marchland.mapgen.raster import CELL, Labels
from marchland.mapmodel.cells import fill_gaps, lines_between
from marchland.mapmodel.shapes import polygons_in

_MIN_SEA_AREA = 5
"""In square unit widths."""
_PIECES_PER_SEA = 5
"""Each sea is merged from this many pieces."""
_OTHER_NAME = 4.0
"""The factor on the cost of merging waters that have different names."""
_CLEARANCE = 0.5
"""How far a sea border stays from the next border on the same shore, in unit widths."""
_BOW = 0.085
"""How far a border curves, as a fraction of its length."""


def divide_seas(
    geography: Geography, provinces: list[Polygon], solid: BaseGeometry, count: int, unit: float, seed: int
) -> list[Polygon]:
    """Divide the page outside `solid` into about `count` seas, leaving out small pools."""
    smallest = _MIN_SEA_AREA * unit**2
    bodies = [
        body
        for body in polygons_in(shapely.box(0, 0, *geography.size) - solid)
        if body.area > smallest and not body.buffer(-unit / 2).is_empty
    ]
    if not bodies:
        return []
    water = MultiPolygon(bodies)
    shapely.prepare(water)
    labels = _label_seas(geography, bodies, count, unit, np.random.default_rng(seed))
    rough_lines = _relax_junctions(
        [line * CELL for line in lines_between(labels, 3, around_zero=False)], water
    )
    borders = _BorderDrawer(water, provinces, unit).borders(rough_lines)
    cut = [
        face for face in enclosed_faces([water.boundary, *borders]) if water.contains(face.point_on_surface())
    ]
    return merge_slivers(cut, [f.area < 0.7 * smallest or f.buffer(-unit / 2.5).is_empty for f in cut])


def _label_seas(
    geography: Geography, bodies: list[Polygon], count: int, unit: float, rng: np.random.Generator
) -> Labels:
    """Label the water's cells by sea.

    Seas are smaller near land, and end at narrows or where names change.
    """
    wet = raster.rasterise(geography.size, bodies)
    names = fill_gaps(raster.rasterise(geography.size, [water.shape for water in geography.waters]))
    shore_distance = np.zeros(wet.shape) if wet.all() else ndimage.distance_transform_edt(wet) * CELL / unit
    density = 0.2 + 0.8 / (1 + (shore_distance / 3) ** 2)
    cells = np.zeros_like(wet)
    cluster_count = count * (1 if wet.all() else _PIECES_PER_SEA)
    cells[wet > 0] = raster.clusters(np.argwhere(wet).astype(float), cluster_count, rng, density[wet > 0])
    pieces = raster.components(wet, cells, cells if wet.all() else names)
    weights = np.bincount(pieces.ravel(), density.ravel()).astype(float)
    least = _MIN_SEA_AREA * (unit / CELL) ** 2
    return merge_pieces(pieces, weights, count, least, [(raster.value_by_label(pieces, names), _OTHER_NAME)])


def _relax_junctions(rough_lines: list[Floats], water: MultiPolygon) -> list[Floats]:
    """Move each junction towards the far ends of its borders, to even out their angles and lengths."""
    meeting = defaultdict(list)
    for rough in rough_lines:
        if (rough[0] != rough[-1]).any():
            for view in (rough, rough[::-1]):
                meeting[tuple(view[0])].append(view)
    for _ in range(3):
        for views in (views for views in meeting.values() if len(views) > 2):
            here = views[0][0].copy()
            reaches = np.array([view[-1] - here for view in views])
            lengths = np.hypot(*reaches.T)[:, None].clip(1)
            pull = (reaches / lengths).sum(axis=0) * lengths.min() / 5 + reaches.mean(axis=0) / 6
            if water.contains(LineString([here, here + 2.5 * pull])):
                for view in views:
                    view += np.linspace(1, 0, len(view))[:, None] * pull
                    view[0] = here + pull
    return rough_lines


class _BorderDrawer:
    """Turns rough lines between seas into smooth curves that end at good places on the shore."""

    def __init__(self, water: MultiPolygon, provinces: list[Polygon], unit: float) -> None:
        self._water, self._unit = water, unit
        self._shore = np.concatenate([resample(ring, unit / 8) for ring in shapely.get_parts(water.boundary)])
        self._near = KDTree(self._shore)
        self._crowded = np.zeros(len(self._shore), bool)
        uses = Counter(xy for province in provinces for xy in set(province.exterior.coords))
        for corner in [xy for xy, count in uses.items() if count > 1]:
            self._keep_clear(np.array(corner))

    def borders(self, rough_lines: list[Floats]) -> list[BaseGeometry]:
        ends = Counter(tuple(end) for rough in rough_lines for end in rough[[0, -1]])
        return [
            self._border(rough, ends[tuple(rough[0])] == 1, ends[tuple(rough[-1])] == 1)
            for rough in sorted(rough_lines, key=len)
        ]

    def _keep_clear(self, place: Floats) -> None:
        self._crowded[self._near.query_ball_point(place, _CLEARANCE * self._unit)] = True

    def _border(self, rough: Floats, starts_ashore: bool, ends_ashore: bool) -> BaseGeometry:
        span = float(np.hypot(*(rough[-1] - rough[0])))
        if span < 1:
            return smooth_line(LineString(rough), self._unit)
        reach = min(0.3 * span + 0.8 * self._unit, 3 * self._unit)
        start, end = rough[0], rough[-1]
        if starts_ashore:
            start = self._shore_point(start, end, reach)
        if ends_ashore:
            end = self._shore_point(end, start, reach)
        for points in self._candidates(rough, start, end):
            if self._avoids_land(points):
                break
        for shore_point in [start] * starts_ashore + [end] * ends_ashore:
            self._keep_clear(shore_point)
        return extend_ends(points).simplify(0.03)

    def _shore_point(self, near: Floats, towards: Floats, reach: float) -> Floats:
        """Return the shore point that gives a short border, clear of other borders."""
        choices = np.array(self._near.query_ball_point(near, reach) or [int(self._near.query(near)[1])])
        places = self._shore[choices]
        moved, length = (np.hypot(*(places - point).T) for point in (near, towards))
        cost = length + 0.6 * moved + 10 * reach * self._crowded[choices]
        # The nearest point of all may be on the far bank.
        cost += 100 * reach * (length < moved + 1)
        best: Floats = places[cost.argmin()]
        return best

    def _candidates(self, rough: Floats, start: Floats, end: Floats) -> list[Floats]:
        """Return curves to try, from a simple arc to one that follows every turn of the rough line."""
        chord = end - start
        across = np.array([-chord[1], chord[0]])
        bulge = float(((rough - start) @ across).mean() / max(chord @ chord, 1))
        bow = np.copysign(np.clip(abs(bulge), _BOW, 2 * _BOW), bulge)
        if not chord.any():
            return [np.array([start, *rough, end])]
        bows = [spline(np.array([start, (start + end) / 2 + across * b, end])) for b in (bow, -bow, bow / 4)]
        along = np.linspace(0, 1, len(rough))[:, None]
        shifted = LineString(rough + (start - rough[0]) * (1 - along) + (end - rough[-1]) * along)
        return bows + [shapely.get_coordinates(smooth_line(shifted, self._unit * r)) for r in (2, 1, 0.4)]

    def _avoids_land(self, points: Floats) -> bool:
        """Whether a line is clear of the shore, except at its ends."""
        tips = Point(points[0]).buffer(self._unit / 2) | Point(points[-1]).buffer(self._unit / 2)
        middle = LineString(points) - tips
        return middle.is_empty or self._water.contains(middle.buffer(self._unit / 7, quad_segs=1))
