"""Lines as arrays of points: smoothing, measuring, cutting and thickening them."""

import math
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtGui import QPainterPath

from marchland.render.placement.grid import Numbers, distances
from marchland.render.primitives import Line, polylines

_STEPS = np.linspace(0, 1, 12, endpoint=False)[:, None]


def smooth(points: ArrayLike) -> Line:
    """A curve through the points, which neither loops nor overshoots where they are unevenly spaced."""
    line: Line = np.asarray(points, dtype=np.float64)
    line = line.compress(np.append(True, distances(line[1:], line[:-1]) > 0), axis=0)
    if len(line) < 3:
        return line
    spans = distances(line[1:], line[:-1])[:, None]
    chords = np.diff(line, axis=0) / spans
    inner = (chords[:-1] + chords[1:]) / 2
    slopes = np.vstack([1.5 * chords[0] - inner[0] / 2, inner, 1.5 * chords[-1] - inner[-1] / 2])
    t, pieces = _STEPS, []
    for i, (start, end) in enumerate(pairwise(line)):
        first, second = start + slopes[i] * spans[i] / 3, end - slopes[i + 1] * spans[i] / 3
        pieces.append((1 - t) ** 3 * start + 3 * t * (1 - t) * ((1 - t) * first + t * second) + t**3 * end)
    return np.vstack([*pieces, line[-1]])


class Curve:
    """A line on which places are given by their distance from its start."""

    def __init__(self, points: ArrayLike) -> None:
        self.points: Line = np.asarray(points, dtype=np.float64)
        self._marks = np.append(0, np.cumsum(distances(self.points[1:], self.points[:-1])))
        self.length = float(self._marks[-1])

    def at(self, along: float | Numbers) -> Line:
        return np.stack([np.interp(along, self._marks, axis) for axis in self.points.T], axis=-1)

    def heading(self, along: float | Numbers) -> Line:
        """The direction of travel, as a unit vector."""
        nudge = self.length / 60
        step = self.at(along + nudge) - self.at(along - nudge)
        return step / np.maximum(distances(step, (0, 0)), 1e-9)[..., None]

    def between(self, start: float, end: float) -> "Curve":
        inner = self.points[(self._marks > start) & (self._marks < end)]
        return Curve(np.vstack([self.at(start), inner, self.at(end)]))

    def trimmed(self, start: float, end: float, least: float) -> "Curve":
        """Shorten both ends, but keep a length of at least `least`."""
        share = min(1, max(0, self.length - least) / max(start + end, 1e-9))
        return self.between(start * share, self.length - end * share)

    def spaced(self, gap: float) -> Numbers:
        """Evenly spaced distances from end to end, about `gap` apart."""
        return np.linspace(0, self.length, min(max(2, math.ceil(self.length / gap) + 1), 4000))

    def offset(self, along: Numbers, aside: float | Numbers) -> Line:
        """The points that lie `aside` to the right of the curve, at the distances `along` it."""
        return self.at(along) + right_normal(self.heading(along)) * np.asarray(aside, np.float64)[..., None]

    def dashes(self, dash: float, gap: float) -> QPainterPath:
        """Even dashes from end to end. As plain lines they are the same in every tile and file."""
        count = min(max(1, round((self.length + gap) / (dash + gap))), 2000)
        stretch = self.length / (count * (dash + gap) - gap)
        starts = np.arange(count) * (dash + gap) * stretch
        return polylines(self.at(starts[:, None] + np.linspace(0, dash * stretch, 3)))

    def wave(self, length: float, height: float) -> Line:
        crests = max(1, round(self.length / length))
        along = self.spaced(self.length / crests / 10 or 1)
        return self.offset(along, height * np.sin(np.linspace(0, crests * math.tau, len(along))))


def right_normal(heading: Line) -> Line:
    return heading[..., ::-1] * (-1, 1)


def arrowhead(tip: Line, heading: Line, length: float, width: float) -> Line:
    """An arrow's head: one barb, the tip, the other barb."""
    side = right_normal(heading) * width / 2
    return np.array([tip - heading * length + side, tip, tip - heading * length - side])


def closed(*rings: ArrayLike) -> QPainterPath:
    return polylines(np.vstack([ring, np.asarray(ring)[0]]) for ring in rings)


def star(at: ArrayLike, points: int, outer: float, inner: float) -> Line:
    angles = np.arange(2 * points) * math.pi / points
    radii = np.resize([outer, inner], 2 * points)
    x, y = np.asarray(at)
    return np.column_stack([x + np.sin(angles) * radii, y - np.cos(angles) * radii])


def slash(at: ArrayLike, reach: float) -> QPainterPath:
    return polylines([np.array([(-1, 1), (1, -1)]) * reach + np.asarray(at)])


def cross(at: ArrayLike, reach: float) -> QPainterPath:
    arms = np.array([[(-1, -1), (1, 1)], [(-1, 1), (1, -1)]]) * reach
    return polylines(arms + np.asarray(at))
