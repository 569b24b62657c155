"""Flattening the paths that svgelements parses into lines, and finding the area that a fill rule paints."""

import math
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

import numpy as np
import shapely
import svgelements
from numpy.typing import NDArray
from shapely import MultiPolygon
from shapely.geometry.base import BaseGeometry

from marchland import limits
from marchland.errors import MarchlandError
from marchland.formats.svg.values import NUMBER
from marchland.mapmodel.shapes import polygons

Line = NDArray[np.float64]

_NUMBERS = re.compile(NUMBER)
_REWRITES = (
    # svgelements 1.9 stops at a number that ends in a point, such as `10.`.
    (re.compile(r"\.(?<=\d\.)(?!\d)"), ""),
    # It reflects a cubic curve's control point for `T`, and a quadratic's for `S`, which SVG does not.
    (re.compile(r"[CcSs][^A-DF-Za-df-z]*+(?=[Tt])|[QqTt][^A-DF-Za-df-z]*+(?=[Ss])"), r"\g<0>l0 0"),
    # At each `Z` it searches back for the last move, which takes quadratic time if there is only one.
    (re.compile(r"[Zz](?=[\s,]*+[A-LN-Za-ln-z])"), "zm0 0"),
)
_MAX_STEPS = 64
_BATCH = 100
_USUAL_NEIGHBOURS = 8


def numbers(text: str) -> list[float]:
    return [float(number) for number in _NUMBERS.findall(text)]


def count_points(data: str) -> int:
    """Count the points and control points in path data without parsing it, stopping just past the limit."""
    found = sum(1 for _ in islice(_NUMBERS.finditer(data), 2 * limits.POINTS + 2))
    return found // 2 + data.count("z") + data.count("Z")


def parse_path(data: str) -> Iterable[Any]:
    """Return the svgelements segments of path data. Like a browser, keep those before the first error."""
    for pattern, replacement in _REWRITES:
        data = pattern.sub(replacement, data)
    path = svgelements.Path()
    if data.lstrip().startswith(("M", "m")):
        with suppress(ArithmeticError, TypeError, ValueError):
            path.parse(data)
    return list(path)


def flatten(segments: Iterable[Any], flatness: float) -> list[Line]:
    """Return a line for each subpath, which stays within `flatness` of its curves."""
    lines: list[list[complex]] = []
    with suppress(ArithmeticError, TypeError, ValueError), np.errstate(all="ignore"):
        for segment in segments:
            if isinstance(segment, svgelements.Move):
                lines.append([])
            elif isinstance(segment, svgelements.Arc):
                lines[-1] += _arc_points(segment, flatness)
            elif not isinstance(segment, svgelements.Linear):
                lines[-1] += _bezier_points(segment, flatness)
            lines[-1].append(complex(segment.end))
    return [np.array(line).view(np.float64).reshape(-1, 2) for line in lines if len(line) > 1]


def _steps(bend: float, flatness: float) -> int:
    wanted = math.sqrt(bend / flatness)
    return max(1, math.ceil(wanted)) if wanted < _MAX_STEPS else _MAX_STEPS


def _arc_points(arc: Any, flatness: float) -> list[complex]:
    steps = max(4, _steps(max(arc.rx, arc.ry) * arc.sweep**2 / 8, flatness))
    return [complex(x, y) for x, y in arc.npoint(np.arange(1, steps) / steps)] if arc.sweep else []


def _bezier_points(curve: Any, flatness: float) -> list[complex]:
    """Return a curve's inner points. For the usual few, svgelements' `npoint` is 5 times slower."""
    a, d = complex(curve.start), complex(curve.end)
    if isinstance(curve, svgelements.QuadraticBezier):
        b, c = ((end + 2 * complex(curve.control)) / 3 for end in (a, d))
    else:
        b, c = complex(curve.control1), complex(curve.control2)
    bends = a - 2 * b + c, b - 2 * c + d
    steps = _steps(0.75 * max(math.hypot(bend.real, bend.imag) for bend in bends), flatness)
    cubic, square, linear = d - a + 3 * (b - c), 3 * bends[0], 3 * (b - a)
    return [((cubic * (t := i / steps) + square) * t + linear) * t + a for i in range(1, steps)]


def fill_area(lines: Sequence[Line], even_odd: bool, source: str = "a shape") -> MultiPolygon:
    """Return the area inside lines, which may cross themselves and each other."""
    rings = [np.vstack([line, line[:1]]) for line in lines if len(line) > 2]
    plain = MultiPolygon([shapely.Polygon(ring) for ring in rings])
    if plain.is_valid:
        return plain
    starts, ends = np.vstack([ring[:-1] for ring in rings]), np.vstack([ring[1:] for ring in rings])
    _check_crossings(starts, ends, source)
    linework = shapely.union_all([shapely.LineString(ring) for ring in rings])
    faces = polygons(shapely.polygonize([linework]))
    windings = [_winding(starts, ends, *face.point_on_surface().coords[0]) for face in faces]
    inside = [face for face, turns in zip(faces, windings, strict=True) if (turns % 2 if even_odd else turns)]
    return MultiPolygon(polygons(shapely.union_all(inside)))


def _check_crossings(starts: Line, ends: Line, source: str) -> None:
    """Refuse an outline that crosses itself too often. A few thousand strokes can make a million faces."""
    if len(starts) ** 2 <= 2 * limits.SELF_INTERSECTIONS:
        return
    strokes = np.asarray(shapely.linestrings(np.stack([starts, ends], axis=1)))
    tree, twice = shapely.STRtree(strokes), 0
    for batch in np.array_split(strokes, len(strokes) // _BATCH + 1):
        if tree.query(batch).shape[1] > _USUAL_NEIGHBOURS * len(batch):
            twice += tree.query(batch, "crosses").shape[1]
        if twice > 2 * limits.SELF_INTERSECTIONS:
            raise MarchlandError(
                f"{source}: an outline crosses itself "
                f"more than the limit of {limits.SELF_INTERSECTIONS:,} times"
            )


def check_overlaps(areas: Sequence[BaseGeometry], source: str) -> None:
    """Refuse shapes that overlap too often, since each must be cut out of every shape beneath it."""
    tree, twice = shapely.STRtree(areas), -len(areas)
    for start in range(0, len(areas), _BATCH):
        twice += tree.query(areas[start : start + _BATCH]).shape[1]
        if twice > 2 * limits.OVERLAPS:
            raise MarchlandError(
                f"{source}: more than the limit of {limits.OVERLAPS:,} pairs of its shapes overlap"
            )


def _winding(starts: Line, ends: Line, x: float, y: float) -> int:
    crossing = (starts[:, 1] <= y) != (ends[:, 1] <= y)
    (x0, y0), (x1, y1) = starts[crossing].T, ends[crossing].T
    return int(np.sign(y1 - y0)[x0 + (y - y0) / (y1 - y0) * (x1 - x0) > x].sum())
