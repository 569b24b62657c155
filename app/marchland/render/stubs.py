"""An arrow that is drawn as two short stubs, each labelled with the place that it leads to."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PySide6.QtGui import QPainterPath

from marchland.board import coast_of, province_of
from marchland.mapmodel.decorations import Face
from marchland.mapmodel.model import Arrow, Map, Point
from marchland.mapmodel.shapes import on_grid
from marchland.render.curves import Curve, arrowhead, closed
from marchland.render.primitives import Figure, Shape, circle, polylines, with_alpha
from marchland.render.style import Style
from marchland.render.text import Label

# In units' widths.
_LENGTH = 1.4
_LONGEST = 6
"""A stub runs to the arrow's nearest bend, if that is no farther than this."""
_TEXT = 0.46


class Stub(NamedTuple):
    path: tuple[Point, Point]
    """From its province outwards."""
    label: Label
    inward: bool
    """It is the far end of a one-way arrow."""


def stub_paths(arrow: Arrow, unit: float) -> list[tuple[Point, Point]]:
    def from_end(path: tuple[Point, ...]) -> tuple[Point, Point]:
        span = math.dist(path[0], path[1]) or 1
        share = 1 if path[2:] and span <= _LONGEST * unit else min(_LENGTH * unit / span, 0.4)
        return path[0], on_grid(np.add(path[0], np.subtract(path[1], path[0]) * share).tolist())

    return [from_end(arrow.path), from_end(arrow.path[::-1])]


def stubs_of(map: Map, arrow: Arrow, style: Style) -> tuple[Stub, ...]:
    def name(at: str) -> str:
        return map.provinces[province_of(at)].name + (f" ({coast_of(at).lower()})" if coast_of(at) else "")

    return _stubs(arrow, name(arrow.start), name(arrow.end), map.size, map.wraps, style)


@lru_cache(maxsize=1024)
def _stubs(arrow: Arrow, start: str, end: str, page: Point, wraps: bool, style: Style) -> tuple[Stub, ...]:
    only = "" if arrow.armies == arrow.fleets else ", armies" if arrow.armies else ", fleets"
    texts = f"to {end}{only}", f"{'from' if arrow.one_way else 'to'} {start}{only}"
    stubs = []
    for path, text, inward in zip(stub_paths(arrow, style.unit), texts, (False, arrow.one_way), strict=True):
        label = Label((text,), _TEXT * style.unit * style.name_size, Face.ITALIC, font=style.font)
        half = np.array(label.extent) / 2 + 0.1 * style.unit
        heading = np.subtract(path[1], path[0]) / max(math.dist(*path), 1)
        at = path[1] + heading * (half / np.maximum(np.abs(heading), 1e-6)).min()
        margin = half + 0.3 * style.unit
        x, y = np.minimum(np.maximum(at, margin), page - margin).tolist()
        if wraps:
            x = at[0]
        elif abs(x - at[0]) > 0.1 * style.unit:  # Pushed back by the page's edge, it goes above the stub.
            y = min(y, path[1][1] - half[1] - 0.15 * style.unit)
        stubs.append(Stub(path, label.starting(x - label.extent[0] / 2, y), inward))
    return tuple(stubs)


@lru_cache(maxsize=1024)
def stubs_figure(stubs: tuple[Stub, ...], retreats: bool, style: Style) -> Figure:
    """Dashed if closed to retreats, as a whole arrow is."""
    unit, palette, shapes = style.unit, style.palette, []
    for path, label, inward in stubs:
        curve = Curve(path[::-1] if inward else path)
        size = min(0.38 * unit, curve.length / 2)
        tips = closed(arrowhead(curve.points[-1], curve.heading(curve.length / 2), size, 0.85 * size))
        tips.addPath(circle(tuple(curve.points[0]), 0.1 * unit))
        shaft = curve.between(0, curve.length - 0.8 * size)
        shapes += red_arrow(shaft, tips, retreats, style)
        shapes += label.shapes(palette.arrow, with_alpha(palette.paper, 0.85))
    return Figure(tuple(shapes))


def red_arrow(shaft: Curve, tips: QPainterPath, retreats: bool, style: Style) -> list[Shape]:
    """A crossing's arrow with its halo, dashed unless `retreats` may use it."""
    unit, colour, paper = style.unit, style.palette.arrow, style.palette.paper
    line = polylines([shaft.points]) if retreats else shaft.dashes(0.2 * unit, 0.2 * unit)
    return [
        Shape(line, stroke=paper, width=0.16 * unit),
        Shape(tips, stroke=paper, width=0.07 * unit),
        Shape(line, stroke=colour, width=0.09 * unit),
        Shape(tips, fill=colour),
    ]
