"""How a power's land is coloured, or in black and white hatched: on the map and in its key alike."""

import math
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainterPath, QTransform

from marchland.render.ink import (
    brightness,
    corners,
    mixed,
    polylines,
)
from marchland.render.style import Livery, Style


@lru_cache(maxsize=1024)
def tint_of(livery: Livery, style: Style) -> str:
    """A colour near the land's own brightness is laid on thickly and one far from it thinly, so names read.

    It is mixed with nearly grey land, as parchment would turn blue to green and navy to grey.
    """
    land = style.palette.land
    grey = "#" + 3 * f"{round(255 * min(1, brightness(land) * 1.05)):02x}"
    gap = abs(brightness(livery.colour) - brightness(land))
    # A grey has no hue to tell it from what red becomes under red-green blindness, so it goes on darker.
    greyness = max(0, 1 - 4 * QColor(livery.colour).saturationF())
    strength = min(0.9, style.theme.tint * (0.9 + 0.8 * (1 - gap) ** 4 + 0.3 * greyness))
    if strength * gap > style.theme.tint_shift:
        strength = style.theme.tint_shift / gap
    return mixed(mixed(land, grey, 0.7 + 0.3 * greyness), livery.colour, strength)


def veil_of(style: Style) -> str:
    """What faded ground is covered with."""
    return mixed(style.palette.scenery, style.palette.paper, 0.3)


@lru_cache(maxsize=1024)
def ribbon_of(colour: str) -> str:
    """A colour near white would not show against the land."""
    return mixed(colour, "#5b4a8a", max(0, brightness(colour) - 0.8) * 3)


def pattern_of(livery: Livery) -> tuple[tuple[float, float], ...]:
    """The angle and spacing of each set of lines that stands for a power in black and white."""
    angles = ((0,), (90,), (135,), (0, 90), (45, 135), (22,), (112,))
    lap, index = divmod(livery.number, len(angles))
    gap = (0.3, 0.17, 0.48)[lap % 3] * len(angles[index]) ** 0.6
    return tuple((angle, gap) for angle in angles[index])


def hatch_lines(box: QRectF, angle: float, gap: float) -> QPainterPath:
    """Lines that cover a box, in step with those of every other box."""
    x0, y0, x1, y1 = corners(QTransform().rotate(angle).mapRect(box))
    heights = np.arange(math.floor(y0 / gap), math.ceil(y1 / gap) + 1) * gap
    return QTransform().rotate(-angle).map(polylines([(x0, y), (x1, y)] for y in heights))
