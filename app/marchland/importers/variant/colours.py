"""Reading the powers' colours from a variant's picture, and toning them down to match Marchland's palette."""

import math
from collections.abc import Iterable, Sequence
from colorsys import hsv_to_rgb, rgb_to_hsv
from dataclasses import replace
from functools import partial
from statistics import median

import numpy as np
from numpy.typing import NDArray
from PIL.ImageColor import getrgb

from marchland.formats.file_types import is_own_export
from marchland.formats.svg.shapes import Drawing
from marchland.importers.svg import naming
from marchland.mapmodel.model import Map
from marchland.mapmodel.palette import POWER_COLOURS

# Oklab's two matrices. In that space, lightness and chroma can change while the hue looks the same.
_CONES = np.array([[0.41222, 0.53633, 0.05145], [0.21190, 0.68070, 0.10740], [0.08830, 0.28172, 0.62998]])
_LAB = np.array([[0.21045, 0.79362, -0.00407], [1.97800, -2.42859, 0.45059], [0.02590, 0.78277, -0.80867]])
_GAMMA = 2.2
_VIVID = 0.1
"""Only palette colours with at least this chroma are used for comparison."""
_MIN_DISTANCE = 0.09
"""Colours that are closer than this in Oklab are hard to tell apart on a unit."""
_PULL = 0.55
"""How far the most vivid colours move to the palette's lightness. Light and dark green must stay apart."""
_GREY, _PALE = 0.08, 0.5
"""Saturations."""
_DEEPENING = 0.45
_SHADES = ((1, 1), (1.3, 0.85), (0.8, 1.2), (1.3, 0.7), (0.55, 1.3), (1.2, 0.5))
"""What to multiply a colour's saturation and value by, the least change first."""


def tone_down(colours: Sequence[str]) -> list[str]:
    """Tone down each colour. One that is then too close to an earlier one is replaced from the palette."""
    result = [_tone_down_one(colour) for colour in colours]
    for place, colour in enumerate(result):
        if place and _distance_to_nearest(result[:place], colour) < _MIN_DISTANCE:
            others = result[:place] + result[place + 1 :]
            result[place] = max([colour, *POWER_COLOURS.values()], key=partial(_distance_to_nearest, others))
    return result


def from_tints(tints: Sequence[str]) -> list[str]:
    """Powers' colours from those that their land is painted in. Each keeps its hue.

    Pale ones are deepened, and one that is too close to an earlier one is made darker or lighter.
    """
    given = [rgb_to_hsv(*_as_fractions(tint)) for tint in tints]
    is_pale = median(saturation for _, saturation, _ in given) < _PALE
    result: list[str] = []
    for hue, saturation, value in given:
        deep = saturation**_DEEPENING if is_pale and saturation > _GREY else saturation
        shades = (hsv_to_rgb(hue, min(1, deep * more), min(1, value * light)) for more, light in _SHADES)
        choices = [_tone_down_one(_as_hex(rgb)) for rgb in shades]
        result.append(
            max(
                choices,
                key=lambda c: min(_MIN_DISTANCE * 1.3, _distance_to_nearest(result, c)) if result else 0,
            )
        )
    return result


def _distance_to_nearest(others: Sequence[str], colour: str) -> float:
    return min(math.dist(_oklab(colour), _oklab(other)) for other in others)


def _tone_down_one(colour: str) -> str:
    """Keep the hue, limit the chroma to the palette's, and move towards its lightness. Greys are kept."""
    lightness, chroma, hue = _polar(colour)
    models = np.array([model for model in map(_polar, POWER_COLOURS.values()) if model[1] > _VIVID])
    usual, most = (np.interp(hue, models[:, 2], models[:, part], period=2 * np.pi) for part in (0, 1))
    lightness += (usual - lightness) * _PULL * min(1, chroma / most) ** 2
    chroma = min(chroma, most)
    cones = np.linalg.solve(_LAB, [lightness, chroma * np.cos(hue), chroma * np.sin(hue)]) ** 3
    rgb = np.linalg.solve(_CONES, cones).clip(0, 1) ** (1 / _GAMMA)
    return _as_hex(rgb)


def _as_hex(rgb: Iterable[float]) -> str:
    return f"#{bytes(round(255 * part) for part in rgb).hex()}"


def _as_fractions(colour: str) -> list[float]:
    return [part / 255 for part in bytes.fromhex(colour[1:])]


def _polar(colour: str) -> NDArray[np.float64]:
    """Lightness, chroma and hue."""
    lightness, a, b = _oklab(colour)
    return np.array([lightness, np.hypot(a, b), np.arctan2(b, a)])


def _oklab(colour: str) -> NDArray[np.float64]:
    light = np.array(_as_fractions(colour)) ** _GAMMA
    return np.asarray(_LAB @ np.cbrt(_CONES @ light), dtype=np.float64)


def read_power_colours(map: Map, drawing: Drawing) -> Map:
    """Use the picture's colours for the powers, if each has its own. Another program's are toned down."""
    entries = drawing.root.element.iter("{*}POWERCOLOR")
    given = {naming.key(entry.get("power", "")): entry.get("color", "").strip() for entry in entries}
    try:
        powers = tuple(
            replace(power, colour=f"#{bytes(getrgb(given[naming.key(power.id)])[:3]).hex()}")
            for power in map.setup.powers
        )
    except (KeyError, ValueError):
        return map
    if not is_own_export(drawing.root.element):
        colours = tone_down([power.colour for power in powers])
        powers = tuple(replace(power, colour=colour) for power, colour in zip(powers, colours, strict=True))
    distinct = len({power.colour for power in powers}) == len(powers)
    return replace(map, setup=replace(map.setup, powers=powers)) if distinct else map
