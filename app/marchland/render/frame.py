"""The rule around the page."""

import math

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainterPath

from marchland.atlas.model import Map
from marchland.render.ink import (
    Ink,
)
from marchland.render.style import Style


def frame_width(map: Map, unit: float) -> float:
    return min(max(unit, math.sqrt(map.size[0] * map.size[1]) / 60) / 4.8, unit / 2)


def frame(map: Map, style: Style) -> list[Ink]:
    """A double rule inside the page's edge. A wrapping map has no east or west edge."""
    (width, height), palette, measure = map.size, style.palette, frame_width(map, style.unit)

    def rule(inset: float, weight: float, colour: str) -> Ink:
        outer, inner = inset * measure, (inset + weight) * measure
        path = QPainterPath()
        for edge in (outer, inner):
            side = 0 if map.wraps else edge
            path.addRect(QRectF(side, edge, width - 2 * side, height - 2 * edge))
        return Ink(path, fill=colour)

    return [rule(0, 0.9, palette.paper), rule(0, 0.44, palette.ink), rule(0.83, 0.17, palette.ink)]
