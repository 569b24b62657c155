"""A map's style: its theme, its unit size and its powers' colours."""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainterPath, QTransform

from marchland.board import NEUTRAL, Power
from marchland.mapmodel.decorations import FontFile, Labels, Symbol
from marchland.mapmodel.model import Map
from marchland.mapmodel.palette import Theme, theme_of
from marchland.mapmodel.shapes import unit_size
from marchland.render.primitives import (
    blend,
    brightness,
    corners,
    polylines,
    with_alpha,
)
from marchland.render.text import family_of
from marchland.render.tints import alike, spread

_DARK = 0.47
"""On land darker than this, a power's colour is lightened to it."""
_NOBODY = "#8c8c8c"
_NEUTRAL = "#b3a68c"
"""Stone, which no power is offered."""
_GREYS = ("#1a1a1a", "#ffffff", "#808080", "#cccccc", "#4d4d4d")


@dataclass(frozen=True, slots=True)
class PowerStyle:
    """How a power is shown."""

    colour: str
    number: int = 0
    initial: str = ""
    tints: bool = True
    """Whether its land takes its colour. The neutral's stays like any other that no power owns."""


class Style:
    """Get one from `style_of`, which gives equal styles as one object, so that it is a cheap cache key."""

    def __init__(
        self, theme: Theme, unit: float, powers: tuple[tuple[str, str, str], ...], choices: "_Choices"
    ) -> None:
        self.theme, self.palette, self.unit = theme, theme.palette, unit
        self.unit_set, self.labels, self.name_size = choices.unit_set, choices.labels, choices.name_size / 100
        self.symbols = {symbol.name: symbol for symbol in choices.symbols}
        self.flags = {flag.name: flag for flag in choices.flags}
        self.font = family_of(*choices.font) if any(choices.font) else ""
        names = [name or id for id, name, _ in powers]
        self._power_styles = {
            id: PowerStyle(self._colour(colour, number), number, _initial(names[number], names))
            for number, (id, _, colour) in enumerate(powers)
        }
        neutral = "#e6e6e6" if theme.monochrome else _NEUTRAL
        self._power_styles.setdefault(NEUTRAL, PowerStyle(neutral, len(powers), "–", tints=False))

    def _colour(self, colour: str, number: int) -> str:
        if self.theme.monochrome:
            return _GREYS[number % len(_GREYS)]
        colour = QColor(colour if QColor.isValidColorName(colour) else _NOBODY).name()
        if brightness(self.palette.land) < _DARK and (shortfall := _DARK - brightness(colour)) > 0:
            return blend(colour, "#ffffff", shortfall / (1 - brightness(colour)))
        return colour

    def for_power(self, power: str | None) -> PowerStyle:
        return self._power_styles.get(power or "") or PowerStyle(_NOBODY)

    @cached_property
    def tints(self) -> dict[PowerStyle, str]:
        """The tints of the map's own powers, which are chosen together so that they differ."""
        powers = [power_style for power_style in self._power_styles.values() if power_style.tints]
        plain = tuple(_plain_tint(power_style, self) for power_style in powers)
        return dict(zip(powers, plain if self.theme.monochrome else spread(plain, self.theme), strict=True))

    @cached_property
    def _hatched(self) -> set[PowerStyle]:
        doubtful = alike(list(self.tints.values()), self.theme)
        return {power_style for power_style, is_alike in zip(self.tints, doubtful, strict=True) if is_alike}

    def is_hatched(self, power_style: PowerStyle) -> bool:
        """Whether a power's provinces have a pattern, because no tint is left that would tell it apart."""
        return self.theme.monochrome or power_style in self._hatched


class _Choices(NamedTuple):
    """An author's choice of symbols and lettering."""

    unit_set: str
    symbols: tuple[Symbol, ...]
    flags: tuple[Symbol, ...]
    labels: Labels
    font: tuple[str, FontFile | None]
    name_size: int


def style_of(map: Map, unit: float | None = None) -> Style:
    look, powers = map.look, tuple(_shown(power) for power in map.setup.powers)
    choices = _Choices(
        look.unit_set, map.symbols, map.flags, look.labels, (look.font, map.font), look.name_size
    )
    return _style(theme_of(look), unit or unit_size(map), powers, choices)


_style = lru_cache(maxsize=32)(Style)


def _shown(power: Power) -> tuple[str, str, str]:
    return power.id, power.name, power.colour


def _initial(name: str, names: list[str]) -> str:
    return name[:1] if sum(other[:1] == name[:1] for other in names) == 1 else name[:2]


def tint_of(power_style: PowerStyle, style: Style) -> str:
    """The colour of a power's provinces."""
    return style.tints.get(power_style) or _plain_tint(power_style, style)


def _plain_tint(power_style: PowerStyle, style: Style) -> str:
    """A power's own colour mixed with the land's.

    A colour of about the land's brightness is mixed in strongly and any other weakly, so that names stay
    readable. The land is first made nearly grey, since parchment would turn blue to green and navy to grey.
    """
    land = style.palette.land
    if not power_style.tints:
        return land
    grey = "#" + 3 * f"{round(255 * min(1, brightness(land) * 1.05)):02x}"
    gap = abs(brightness(power_style.colour) - brightness(land))
    # A grey has no hue to tell it from what red becomes under red-green blindness, so it goes on darker.
    greyness = max(0, 1 - 4 * QColor(power_style.colour).saturationF())
    strength = min(0.9, style.theme.tint * (0.9 + 0.8 * (1 - gap) ** 4 + 0.3 * greyness))
    if strength * gap > style.theme.tint_shift:
        strength = style.theme.tint_shift / gap
    return blend(blend(land, grey, 0.7 + 0.3 * greyness), power_style.colour, strength)


def fog_colour(style: Style) -> str:
    """The translucent slate over a province that the viewer cannot see into."""
    return with_alpha("#8c8c8c" if style.theme.monochrome else "#7d8ea3", 0.6)


def faded_colour(style: Style) -> str:
    """The colour that covers a province which is out of the game."""
    return blend(style.palette.scenery, style.palette.paper, 0.3)


@lru_cache(maxsize=1024)
def frontier_colour(colour: str) -> str:
    """The colour of the band along a frontier. A colour near white is darkened, so that it shows."""
    return blend(colour, "#5b4a8a", max(0, brightness(colour) - 0.8) * 3)


def pattern_of(power_style: PowerStyle) -> tuple[tuple[float, float], ...]:
    """The angle and spacing of each set of lines that stands for a power in black and white."""
    angles = ((0,), (90,), (135,), (0, 90), (45, 135), (22,), (112,))
    lap, index = divmod(power_style.number, len(angles))
    gap = (0.3, 0.17, 0.48)[lap % 3] * len(angles[index]) ** 0.6
    return tuple((angle, gap) for angle in angles[index])


def hatch_lines(box: QRectF, angle: float, gap: float) -> QPainterPath:
    """Hatching that covers a box, and lines up with the hatching of every other box."""
    x0, y0, x1, y1 = corners(QTransform().rotate(angle).mapRect(box))
    heights = np.arange(math.floor(y0 / gap), math.ceil(y1 / gap) + 1) * gap
    return QTransform().rotate(-angle).map(polylines([(x0, y), (x1, y)] for y in heights))
