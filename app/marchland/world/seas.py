"""Cutting the water into seas, with borders that run in easy curves from headland to headland."""

from collections import Counter, defaultdict

import numpy as np
import shapely
from scipy import ndimage
from scipy.spatial import KDTree
from shapely import LineString, MultiPolygon, Point, Polygon
from shapely.geometry.base import BaseGeometry

from marchland.atlas.cells import lines_between, spread
from marchland.atlas.shapes import polygons_in
from marchland.world import raster
from marchland.world.gathering import gathered, without_scraps
from marchland.world.lines import Floats, curve, faces, overshot, smoothed, spaced
from marchland.world.raster import CELL, Labels
from marchland.world.survey import Survey

_SMALLEST_SEA = 5
"""In squares of a unit's width."""
_PIECES = 5
"""To a sea."""
_OTHER_NAME = 4.0
"""How many times less willingly waters of two names are joined."""
_CLEARANCE = 0.5
"""How far a sea border keeps from the next border on the same shore, in widths of a unit."""
_BOW = 0.085
"""As a part of a border's length."""


def cut_seas(
    survey: Survey, provinces: list[Polygon], solid: BaseGeometry, count: int, unit: float, seed: int
) -> list[Polygon]:
    """About `count` seas that cover the page outside `solid`, apart from pools."""
    smallest = _SMALLEST_SEA * unit**2
    bodies = [
        body
        for body in polygons_in(shapely.box(0, 0, *survey.size) - solid)
        if body.area > smallest and not body.buffer(-unit / 2).is_empty
    ]
    if not bodies:
        return []
    water = MultiPolygon(bodies)
    shapely.prepare(water)
    labels = _shared_out(survey, bodies, count, unit, np.random.default_rng(seed))
    courses = _relaxed([line * CELL for line in lines_between(labels, 3, around_zero=False)], water)
    borders = _Draughtsman(water, provinces, unit).borders(courses)
    cut = [face for face in faces([water.boundary, *borders]) if water.contains(face.point_on_surface())]
    return without_scraps(cut, [f.area < 0.7 * smallest or f.buffer(-unit / 2.5).is_empty for f in cut])


def _shared_out(
    survey: Survey, bodies: list[Polygon], count: int, unit: float, chance: np.random.Generator
) -> Labels:
    """Seas are smaller near land, where the play is, and part where the water narrows or changes its name."""
    wet = raster.numbered(survey.size, bodies)
    names = spread(raster.numbered(survey.size, [water.shape for water in survey.waters]))
    offing = np.zeros(wet.shape) if wet.all() else ndimage.distance_transform_edt(wet) * CELL / unit
    worth = 0.2 + 0.8 / (1 + (offing / 3) ** 2)
    cells = np.zeros_like(wet)
    pieces = count * (1 if wet.all() else _PIECES)
    cells[wet > 0] = raster.clusters(np.argwhere(wet).astype(float), pieces, chance, worth[wet > 0])
    atoms = raster.pieces(wet, cells, cells if wet.all() else names)
    weights = np.bincount(atoms.ravel(), worth.ravel()).astype(float)
    least = _SMALLEST_SEA * (unit / CELL) ** 2
    return gathered(atoms, weights, count, least, [(raster.value_in(atoms, names), _OTHER_NAME)])


def _relaxed(courses: list[Floats], water: MultiPolygon) -> list[Floats]:
    """Draws each junction towards the far ends of its borders, which evens their angles and lengths."""
    meeting = defaultdict(list)
    for course in courses:
        if (course[0] != course[-1]).any():
            for view in (course, course[::-1]):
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
    return courses


class _Draughtsman:
    def __init__(self, water: MultiPolygon, provinces: list[Polygon], unit: float) -> None:
        self._water, self._unit = water, unit
        self._shore = np.concatenate([spaced(ring, unit / 8) for ring in shapely.get_parts(water.boundary)])
        self._near = KDTree(self._shore)
        self._crowded = np.zeros(len(self._shore), bool)
        uses = Counter(xy for province in provinces for xy in set(province.exterior.coords))
        for corner in [xy for xy, count in uses.items() if count > 1]:
            self._keep_clear(np.array(corner))

    def borders(self, courses: list[Floats]) -> list[BaseGeometry]:
        ends = Counter(tuple(end) for course in courses for end in course[[0, -1]])
        return [
            self._border(course, ends[tuple(course[0])] == 1, ends[tuple(course[-1])] == 1)
            for course in sorted(courses, key=len)
        ]

    def _keep_clear(self, place: Floats) -> None:
        self._crowded[self._near.query_ball_point(place, _CLEARANCE * self._unit)] = True

    def _border(self, course: Floats, starts_ashore: bool, ends_ashore: bool) -> BaseGeometry:
        span = float(np.hypot(*(course[-1] - course[0])))
        if span < 1:
            return smoothed(LineString(course), self._unit)
        reach = min(0.3 * span + 0.8 * self._unit, 3 * self._unit)
        start, end = course[0], course[-1]
        if starts_ashore:
            start = self._landfall(start, end, reach)
        if ends_ashore:
            end = self._landfall(end, start, reach)
        for points in self._drafts(course, start, end):
            if self._is_afloat(points):
                break
        for landfall in [start] * starts_ashore + [end] * ends_ashore:
            self._keep_clear(landfall)
        return overshot(points).simplify(0.03)

    def _landfall(self, near: Floats, towards: Floats, reach: float) -> Floats:
        """The point of the shore that makes for a short border, clear of other borders."""
        choices = np.array(self._near.query_ball_point(near, reach) or [int(self._near.query(near)[1])])
        places = self._shore[choices]
        moved, length = (np.hypot(*(places - point).T) for point in (near, towards))
        cost = length + 0.6 * moved + 10 * reach * self._crowded[choices]
        # The nearest point of all may be on the far bank.
        cost += 100 * reach * (length < moved + 1)
        best: Floats = places[cost.argmin()]
        return best

    def _drafts(self, course: Floats, start: Floats, end: Floats) -> list[Floats]:
        """From a plain bow to a line that follows every turn of the course."""
        chord = end - start
        across = np.array([-chord[1], chord[0]])
        bulge = float(((course - start) @ across).mean() / max(chord @ chord, 1))
        bow = np.copysign(np.clip(abs(bulge), _BOW, 2 * _BOW), bulge)
        if not chord.any():
            return [np.array([start, *course, end])]
        bows = [curve(np.array([start, (start + end) / 2 + across * b, end])) for b in (bow, -bow, bow / 4)]
        along = np.linspace(0, 1, len(course))[:, None]
        shifted = LineString(course + (start - course[0]) * (1 - along) + (end - course[-1]) * along)
        return bows + [shapely.get_coordinates(smoothed(shifted, self._unit * r)) for r in (2, 1, 0.4)]

    def _is_afloat(self, points: Floats) -> bool:
        """Clear of the shore, but for its ends."""
        tips = Point(points[0]).buffer(self._unit / 2) | Point(points[-1]).buffer(self._unit / 2)
        middle = LineString(points) - tips
        return middle.is_empty or self._water.contains(middle.buffer(self._unit / 7, quad_segs=1))
