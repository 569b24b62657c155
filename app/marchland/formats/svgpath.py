"""SVG path data and basic shapes as lines, and lines as the area that a fill rule paints."""

import math
import re
from collections.abc import Iterator, Sequence

import numpy as np
import shapely
import svgelements
from numpy.typing import NDArray
from shapely import MultiPolygon
from shapely.geometry.base import BaseGeometry

from marchland import limits
from marchland.atlas.shapes import polygons
from marchland.errors import MarchlandError

Line = NDArray[np.float64]

_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_NUMBERS = re.compile(_NUMBER)
_COMMANDS = re.compile(r"([MZLHVCSQTAmzlhvcsqta])([^MZLHVCSQTAmzlhvcsqta]*)")
# An arc's two flags are single digits, which minifiers run together with what follows.
_ARC = re.compile(
    r"[\s,]*".join(["", *[f"((?>{_NUMBER}))"] * 3, "([01])", "([01])", *[f"((?>{_NUMBER}))"] * 2])
)
_ARGUMENTS = {"M": 2, "L": 2, "H": 1, "V": 1, "C": 6, "S": 4, "Q": 4, "T": 2, "A": 7}
_MOST_STEPS = 64
_BATCH = 100
_USUAL_NEIGHBOURS = 8


def numbers(text: str) -> list[float]:
    return [float(number) for number in _NUMBERS.findall(text)]


def path_lines(data: str, flatness: float) -> list[Line]:
    """One line for each subpath, within `flatness` of its curves. Like a browser, it keeps what it can."""
    lines: list[list[complex]] = [[0j]]
    here = control = 0j
    previous = ""
    for letter, values in _segments(data):
        command = letter.upper()
        origin = 0j if letter == command else here
        line = lines[-1]
        if command == "Z":
            line.append(line[0])
            lines.append([line[0]])
        elif command == "H":
            line.append(complex(origin.real + values[0], here.imag))
        elif command == "V":
            line.append(complex(here.real, origin.imag + values[0]))
        elif command == "L":
            line.append(origin + complex(*values))
        elif command == "M":
            lines.append([origin + complex(*values)])
        elif command == "A":
            line += _arc(here, values, origin + complex(*values[5:]), flatness)
        else:
            handles = [origin + complex(x, y) for x, y in zip(values[::2], values[1::2], strict=True)]
            if command in "ST":
                smooth = previous in (("C", "S") if command == "S" else ("Q", "T"))
                handles.insert(0, 2 * here - control if smooth else here)
            control = handles[-2]
            line += _curve(here, handles, flatness)
        here, previous = lines[-1][-1], command
    return [np.array(line).view(np.float64).reshape(-1, 2) for line in lines if len(line) > 1]


def _segments(data: str) -> Iterator[tuple[str, list[float]]]:
    for letter, text in _COMMANDS.findall(data):
        if letter in "Zz":
            yield letter, []
            continue
        values = _arc_numbers(text) if letter in "Aa" else numbers(text)
        count = _ARGUMENTS[letter.upper()]
        for start in range(0, len(values) - count + 1, count):
            yield letter, values[start : start + count]
            letter = {"M": "L", "m": "l"}.get(letter, letter)


def _arc_numbers(text: str) -> list[float]:
    values: list[float] = []
    position = 0
    while match := _ARC.match(text, position):
        values += map(float, match.groups())
        position = match.end()
    return values


def _steps(bend: float, flatness: float) -> int:
    wanted = math.sqrt(bend / flatness)
    return max(1, math.ceil(wanted)) if wanted < _MOST_STEPS else _MOST_STEPS


def _curve(a: complex, handles: list[complex], flatness: float) -> list[complex]:
    if len(handles) == 2:
        handles = [(a + 2 * handles[0]) / 3, (2 * handles[0] + handles[1]) / 3, handles[1]]
    b, c, d = handles
    bends = a - 2 * b + c, b - 2 * c + d
    steps = _steps(0.75 * max(math.hypot(bend.real, bend.imag) for bend in bends), flatness)
    cubic, square, linear = d - a + 3 * (b - c), 3 * bends[0], 3 * (b - a)
    return [*(((cubic * (t := i / steps) + square) * t + linear) * t + a for i in range(1, steps)), d]


def _arc(start: complex, values: list[float], end: complex, flatness: float) -> list[complex]:
    rx, ry, angle, large, sweep = values[:5]
    if start == end or not (rx and ry):
        return [end]
    try:
        arc = svgelements.Arc(start, abs(rx), abs(ry), angle, bool(large), bool(sweep), end)
        steps = max(4, _steps(max(arc.rx, arc.ry) * arc.sweep**2 / 8, flatness))
        return [*(complex(x, y) for x, y in arc.npoint(np.arange(1, steps) / steps)), end]
    except (ArithmeticError, ValueError):
        return [end]


def rounded_box(x: float, y: float, width: float, height: float, rx: float, ry: float) -> str:
    """Path data for a rectangle; with the largest radii, for an ellipse."""
    if width <= 0 or height <= 0:
        return ""
    rx, ry = min(rx, width / 2), min(ry, height / 2)
    right, bottom, turn = x + width, y + height, f"A{rx} {ry} 0 0 1"
    return (
        f"M{x + rx} {y}H{right - rx}{turn} {right} {y + ry}V{bottom - ry}{turn} {right - rx} {bottom}"
        f"H{x + rx}{turn} {x} {bottom - ry}V{y + ry}{turn} {x + rx} {y}Z"
    )


def filled(lines: Sequence[Line], even_odd: bool, source: str = "a shape") -> MultiPolygon:
    """The area inside lines, which may cross themselves and each other."""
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
    """A scribble of a few thousand strokes has a million faces. Counting stops as soon as it is too many."""
    if len(starts) ** 2 <= 2 * limits.CROSSINGS:
        return
    strokes = np.asarray(shapely.linestrings(np.stack([starts, ends], axis=1)))
    tree, twice = shapely.STRtree(strokes), 0
    for batch in np.array_split(strokes, len(strokes) // _BATCH + 1):
        if tree.query(batch).shape[1] > _USUAL_NEIGHBOURS * len(batch):
            twice += tree.query(batch, "crosses").shape[1]
        if twice > 2 * limits.CROSSINGS:
            raise MarchlandError(
                f"{source}: an outline crosses itself more than the limit of {limits.CROSSINGS:,} times"
            )


def check_overlaps(areas: Sequence[BaseGeometry], source: str) -> None:
    """Each shape of a pile has to be cut out of every one beneath it."""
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
