"""Free text, straight or bent along a curve."""

import math

import numpy as np
from PySide6.QtGui import QPainterPath

from marchland.mapmodel.decorations import Text
from marchland.render.curves import Curve, smooth
from marchland.render.landscape import Clearing
from marchland.render.placement.grid import Numbers
from marchland.render.primitives import Line, Shape, warped
from marchland.render.style import Style
from marchland.render.text import Label

_MOST_CLEARINGS = 24


class Lettering:
    """Curved text is set straight and then bent, so that scripts whose letters join stay joined."""

    def __init__(self, text: Text, style: Style) -> None:
        self._colour = getattr(style.palette, text.colour, text.colour)
        lines, tracking = tuple(text.words.strip().splitlines()), text.spacing / 100
        self._curve = None
        if len(set(text.path)) > 1:
            self._curve = Curve(smooth(text.path if text.path[0] <= text.path[-1] else text.path[::-1]))
        at, angle = ((0, 0), 0) if self._curve else (text.path[0], text.angle)
        self.label = Label(lines, text.size, text.face, at, angle, tracking, font=style.font)

    def shapes(self) -> list[Shape]:
        (letters,) = self.label.shapes(self._colour)
        return [Shape(self._bent(letters.path), letters.fill, text=letters.text)]

    def clearings(self) -> list[Clearing]:
        """Boxes that together cover the text."""
        width, height = self.label.extent
        if not self._curve:
            return [Clearing(self.label.at, (width, height), self.label.angle)]
        count = min(max(1, math.ceil(width / (2 * self.label.size))), _MOST_CLEARINGS)
        places, headings = self._along(((np.arange(count) + 0.5) / count - 0.5) * width)
        return [
            Clearing((x, y), (width / count, height), math.degrees(math.atan2(dy, dx)))
            for (x, y), (dx, dy) in zip(places.tolist(), headings.tolist(), strict=True)
        ]

    def _bent(self, path: QPainterPath) -> QPainterPath:
        def bend(points: Line) -> Line:
            places, headings = self._along(points[:, 0])
            bent: Line = places + headings[:, ::-1] * (-1, 1) * points[:, 1:]
            return bent

        return warped(path, bend) if self._curve else path

    def _along(self, from_middle: Numbers) -> tuple[Line, Line]:
        """Places and headings on the curve. Past its ends the text runs straight on."""
        assert self._curve
        curve = self._curve

        def at(along: Numbers) -> Line:
            within = np.clip(along, 0, curve.length)
            places: Line = curve.at(within) + curve.heading(within) * (along - within)[:, None]
            return places

        along = from_middle + curve.length / 2
        step = at(along + self.label.size / 2) - at(along - self.label.size / 2)
        return at(along), step / np.maximum(np.hypot(*step.T), 1e-9)[:, None]
