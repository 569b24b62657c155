"""Bringing another program's colours for powers into keeping with Marchland's own."""

import math
from collections.abc import Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from marchland.atlas.palette import POWER_COLOURS

# Oklab's two matrices. In that space, lightness and chroma can change while the hue looks the same.
_CONES = np.array([[0.41222, 0.53633, 0.05145], [0.21190, 0.68070, 0.10740], [0.08830, 0.28172, 0.62998]])
_LAB = np.array([[0.21045, 0.79362, -0.00407], [1.97800, -2.42859, 0.45059], [0.02590, 0.78277, -0.80867]])
_GAMMA = 2.2
_VIVID = 0.1
"""The least chroma of the palette's colours that serve as models."""
_APART = 0.09
"""Colours that are nearer than this in Oklab are hard to tell apart on a unit."""
_PULL = 0.55
"""How far the most vivid colours move to the palette's lightness. Light and dark green must stay apart."""


def toned(colours: Sequence[str]) -> list[str]:
    """Each colour toned down. One that is then too like an earlier one gives way to one of the palette's."""
    result = [_toned(colour) for colour in colours]
    for place, colour in enumerate(result):
        if place and _apartness(result[:place], colour) < _APART:
            others = result[:place] + result[place + 1 :]
            result[place] = max([colour, *POWER_COLOURS.values()], key=partial(_apartness, others))
    return result


def _apartness(others: Sequence[str], colour: str) -> float:
    return min(math.dist(_oklab(colour), _oklab(other)) for other in others)


def _toned(colour: str) -> str:
    """The same hue, no more vivid than the palette is there, and nearer its lightness. Greys are kept."""
    lightness, chroma, hue = _polar(colour)
    models = np.array([model for model in map(_polar, POWER_COLOURS.values()) if model[1] > _VIVID])
    usual, most = (np.interp(hue, models[:, 2], models[:, part], period=2 * np.pi) for part in (0, 1))
    lightness += (usual - lightness) * _PULL * min(1, chroma / most) ** 2
    chroma = min(chroma, most)
    cones = np.linalg.solve(_LAB, [lightness, chroma * np.cos(hue), chroma * np.sin(hue)]) ** 3
    rgb = np.linalg.solve(_CONES, cones).clip(0, 1) ** (1 / _GAMMA)
    return f"#{bytes(round(255 * part) for part in rgb).hex()}"


def _polar(colour: str) -> NDArray[np.float64]:
    """Lightness, chroma and hue."""
    lightness, a, b = _oklab(colour)
    return np.array([lightness, np.hypot(a, b), np.arctan2(b, a)])


def _oklab(colour: str) -> NDArray[np.float64]:
    light = (np.array(list(bytes.fromhex(colour[1:]))) / 255) ** _GAMMA
    return np.asarray(_LAB @ np.cbrt(_CONES @ light), dtype=np.float64)
