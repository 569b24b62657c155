"""Ways to shape a line, and the areas that lines enclose."""

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely import LineString, Polygon
from shapely.geometry.base import BaseGeometry

from marchland.atlas.shapes import polygons_in

Floats = NDArray[np.float64]


def faces(lines: list[BaseGeometry]) -> list[Polygon]:
    """The areas that the lines enclose."""
    return polygons_in(shapely.polygonize([shapely.union_all(lines)]))


def spaced(line: BaseGeometry, step: float) -> Floats:
    """Points at even steps along a line, with both its ends."""
    points = shapely.get_coordinates(line)
    run = np.concatenate([[0], np.hypot(*np.diff(points, axis=0).T).cumsum()])
    stops = np.linspace(0, run[-1], max(2, round(run[-1] / step) + 1))
    return np.column_stack([np.interp(stops, run, points[:, 0]), np.interp(stops, run, points[:, 1])])


def smoothed(line: LineString, radius: float) -> LineString:
    """Rounds off what is finer than the radius. The ends stay where they are."""
    points = spaced(line, radius / 2)
    for _ in range(8):
        points[1:-1] = (points[:-2] + 2 * points[1:-1] + points[2:]) / 4
    return LineString(points)


def curve(points: Floats) -> Floats:
    """The natural cubic spline through the points, as a draughtsman's batten would lie."""
    chords = np.hypot(*np.diff(points, axis=0).T)
    slopes = np.diff(points, axis=0) / chords[:, None]
    system, bends = np.eye(len(points)), np.zeros_like(points)
    for i in range(1, len(points) - 1):
        system[i, i - 1 : i + 2] = chords[i - 1], 2 * (chords[i - 1] + chords[i]), chords[i]
        bends[i] = 6 * (slopes[i] - slopes[i - 1])
    bends[:] = np.linalg.solve(system, bends)
    pieces = []
    for i, chord in enumerate(chords):
        t = np.linspace(0, 1, int(chord / 3) + 2)[:-1, None]
        sag = (((1 - t) ** 3 - (1 - t)) * bends[i] + (t**3 - t) * bends[i + 1]) * chord**2 / 6
        pieces.append(points[i] * (1 - t) + points[i + 1] * t + sag)
    return np.concatenate([*pieces, points[-1:]])


def overshot(points: Floats) -> LineString:
    """A little longer at each end, so that a line which ends on another is sure to cross it."""
    ends = points[[0, -1]]
    outwards = ends - points[[1, -2]]
    first, last = ends + outwards / np.hypot(*outwards.T)[:, None] / 20
    return LineString([first, *points, last])
