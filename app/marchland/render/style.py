"""Everything about a map's look that a cached part of its picture depends on."""

from dataclasses import dataclass
from functools import lru_cache

from PySide6.QtGui import QColor

from marchland.atlas.model import Map
from marchland.atlas.palette import Theme, theme_of
from marchland.atlas.shapes import unit_size
from marchland.board import Power
from marchland.render.ink import brightness, mixed

_DARK = 0.47
"""On land darker than this, a power's colour is lightened to it."""
_NOBODY = "#8c8c8c"
_GREYS = ("#1a1a1a", "#ffffff", "#808080", "#cccccc", "#4d4d4d")


@dataclass(frozen=True, slots=True)
class Livery:
    """How a power is shown."""

    colour: str
    number: int = 0
    initial: str = ""


class Style:
    """Equal styles are one object, which makes a cheap key."""

    def __init__(self, theme: Theme, unit: float, powers: tuple[tuple[str, str, str], ...]) -> None:
        self.theme, self.palette, self.unit = theme, theme.palette, unit
        names = [name or id for id, name, _ in powers]
        self._liveries = {
            id: Livery(self._colour(colour, number), number, _initial(names[number], names))
            for number, (id, _, colour) in enumerate(powers)
        }

    def _colour(self, colour: str, number: int) -> str:
        if self.theme.monochrome:
            return _GREYS[number % len(_GREYS)]
        colour = QColor(colour if QColor.isValidColorName(colour) else _NOBODY).name()
        if brightness(self.palette.land) < _DARK and (shortfall := _DARK - brightness(colour)) > 0:
            return mixed(colour, "#ffffff", shortfall / (1 - brightness(colour)))
        return colour

    def livery(self, power: str | None) -> Livery:
        return self._liveries.get(power or "") or Livery(_NOBODY)


def style_of(map: Map, unit: float | None = None) -> Style:
    return _style(theme_of(map.look), unit or unit_size(map), tuple(_shown(p) for p in map.setup.powers))


_style = lru_cache(maxsize=32)(Style)


def _shown(power: Power) -> tuple[str, str, str]:
    return power.id, power.name, power.colour


def _initial(name: str, names: list[str]) -> str:
    return name[:1] if sum(other[:1] == name[:1] for other in names) == 1 else name[:2]
