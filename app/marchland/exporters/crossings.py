"""The lines that show a map's canals, straits, barriers and arrows in another program's picture."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from lxml.builder import ElementMaker
from numpy.typing import NDArray

from marchland.board import province_of
from marchland.exporters.reduced_map import ReducedMap
from marchland.formats.xmltree import SVG, Element
from marchland.mapmodel.borders import borders_of
from marchland.mapmodel.model import Point
from marchland.mapmodel.palette import palette_of
from marchland.mapmodel.shapes import unit_size

S = ElementMaker(namespace=SVG, nsmap={None: SVG})
_STEPS = np.linspace(0, 1, 9)[1:, None, None]
Line = NDArray[np.float64]


class Stroke(NamedTuple):
    lines: Sequence[Line]
    """In grid steps."""
    colour: str
    width: float
    meaning: str = ""
    """Such as `canal kie` or `strait den swe`, from which an import restores it."""


def crossing_strokes(reduced: ReducedMap) -> list[Stroke]:
    """In the order in which they are painted."""
    map, palette, unit = reduced.map, palette_of(reduced.map.look), unit_size(reduced.map)

    def border(first: str, second: str) -> list[Line]:
        arcs = borders_of(map, province_of(first)).get(province_of(second), ())
        return [arc.points.astype(float) for arc in sorted(arcs, key=lambda arc: arc.packed)]

    def meaning(kind: str, *ids: str) -> str:
        return " ".join([kind, *(reduced.places[id].lower() for id in ids)])

    waters = [(meaning("canal", canal.province), [_curve(canal.path)]) for canal in map.canals]
    waters += [(meaning("strait", s.first, s.second), border(s.first, s.second)) for s in map.straits]
    strokes = [Stroke(lines, palette.shore, 0.2 * unit) for _, lines in waters]
    strokes += [Stroke(lines, palette.sea, 0.12 * unit, what) for what, lines in waters]
    strokes += [Stroke(border(b.first, b.second), palette.ink, 0.16 * unit) for b in map.barriers]
    for arrow in map.arrows:
        # The head tells a one-way link, so it is drawn only where the format keeps that.
        start, end = (province_of(reduced.places.get(place, "")) for place in (arrow.start, arrow.end))
        line = _curve(arrow.path)
        lines = [line, *([_head(line, 0.4 * unit)] if (start, end) in reduced.board.one_way else [])]
        shifted = [each + np.array([shift, 0]) for shift in sorted(map.shifts) for each in lines]
        strokes.append(Stroke(shifted, palette.arrow, 0.1 * unit))
    return [stroke for stroke in strokes if stroke.lines]


def crossing_elements(reduced: ReducedMap) -> Iterator[Element]:
    """The same as SVG, in grid steps."""
    for stroke in crossing_strokes(reduced):
        data = "".join("M" + " ".join(str(round(n)) for n in line.ravel()) for line in stroke.lines)
        path = S.path({"stroke-width": f"{stroke.width:.6g}"}, d=data, stroke=stroke.colour)
        yield S.g(S.desc(stroke.meaning), path) if stroke.meaning else path


def _curve(path: Sequence[Point]) -> Line:
    """A smooth line through the points."""
    points = np.array(path, dtype=float)
    handles, t = np.gradient(points, axis=0) / 3, _STEPS
    a, b, c, d = points[:-1], (points + handles)[:-1], (points - handles)[1:], points[1:]
    curve = (1 - t) ** 3 * a + 3 * (1 - t) ** 2 * t * b + 3 * (1 - t) * t**2 * c + t**3 * d
    return np.vstack([points[:1], curve.swapaxes(0, 1).reshape(-1, 2)])


def _head(line: Line, length: float) -> Line:
    dx, dy = line[-2] - line[-1]
    angles = np.arctan2(dy, dx) + np.array([-0.5, 0.5])
    left, right = line[-1] + length * np.column_stack([np.cos(angles), np.sin(angles)])
    return np.array([left, line[-1], right])
