"""Units, badges and supply centres.

A file in `resources/units` is drawn about the origin, 100 to a unit's width, in paths (M, L, Q, C and Z,
absolute) and circles. Each has a class: `body` takes the power's colour and is outlined, `dark` and `light`
are filled, and `line` is stroked.
"""

import re
from functools import cache, lru_cache
from xml.etree import ElementTree

from PySide6.QtGui import QPainterPath, QTransform

from marchland.bundled import resource
from marchland.render.curves import closed, star
from marchland.render.ink import Figure, Ink, brightness, circle, mixed
from marchland.render.lettering import Face, Label
from marchland.render.style import Livery, Style

_UNKNOWN = "unknown"
_BADGES = ("bomb", "crown")
_BLACK, _WHITE = "#1a1613", "#fffdf6"


def symbol_names() -> tuple[str, ...]:
    """The symbols that a kind of unit may have."""
    return tuple(sorted(_drawn() - set(_BADGES)))


@cache
def _drawn() -> frozenset[str]:
    return frozenset(path.stem for path in resource("units").glob("*.svg")) - {_UNKNOWN}


@lru_cache(maxsize=1024)
def unit_figure(symbol: str, livery: Livery, style: Style, dislodged: bool = False) -> Figure:
    """A symbol that is not known is a counter with its first letter. A dislodged unit is rimmed in red."""
    unit, known = style.unit, symbol in _drawn()
    scale = QTransform.fromScale(unit / 100, unit / 100)
    parts = [(role, scale.map(path)) for role, path in _parts(symbol if known else _UNKNOWN)]
    detail = _BLACK if brightness(livery.colour) > 0.3 else mixed(livery.colour, _WHITE, 0.75)
    rims = [(style.palette.arrow, 0.38), (_WHITE, 0.21)] if dislodged else [(_WHITE, 0.21)]
    inks = [
        Ink(path, stroke=rim, width=width * unit)
        for rim, width in rims
        for role, path in parts
        if role == "body"
    ]
    fill_stroke_width = {
        "body": (livery.colour, _BLACK, 0.055 * unit),
        "dark": (detail, "", 0),
        "light": (_WHITE, _BLACK, 0.035 * unit),
        "line": ("", detail, 0.04 * unit),
    }
    inks += (Ink(path, *fill_stroke_width[role]) for role, path in parts)
    if not known:
        inks += Label((symbol[:1].upper() or "?",), 0.6 * unit, Face.BOLD).inks(detail)
    if style.theme.monochrome and livery.initial:
        at = (-0.42 * unit, -0.3 * unit)
        inks.append(Ink(circle(at, 0.24 * unit), _WHITE, _BLACK, 0.035 * unit))
        inks += Label((livery.initial,), 0.42 * unit / len(livery.initial) ** 0.6, Face.BOLD, at).inks(_BLACK)
    return Figure(tuple(inks))


@lru_cache(maxsize=1024)
def centre_figure(owner: Livery | None, home: bool, style: Style) -> Figure:
    """A ring around its owner's colour. A home centre has a star in it, and any other a dot."""
    unit, origin = style.unit, (0, 0)
    ground = owner.colour if owner else _WHITE
    emblem = closed(star(origin, 5, 0.135 * unit, 0.055 * unit)) if home else circle(origin, 0.07 * unit)
    return Figure(
        (
            Ink(circle(origin, 0.275 * unit), _WHITE),
            Ink(circle(origin, 0.22 * unit), ground, _BLACK, 0.05 * unit),
            Ink(emblem, _BLACK if brightness(ground) > 0.62 else _WHITE),
        )
    )


@cache
def _parts(symbol: str) -> list[tuple[str, QPainterPath]]:
    parts = []
    for element in ElementTree.parse(resource("units", f"{symbol}.svg")).getroot():
        given = element.attrib
        if "r" in given:
            parts.append(
                (given["class"], circle((float(given["cx"]), float(given["cy"])), float(given["r"])))
            )
        elif "d" in given:
            parts.append((given["class"], _path(given["d"])))
    return parts


def _path(data: str) -> QPainterPath:
    path = QPainterPath()
    steps = {"M": "moveTo", "L": "lineTo", "Q": "quadTo", "C": "cubicTo", "Z": "closeSubpath"}
    for command, numbers in re.findall(r"([MLQCZ])([^MLQCZ]*)", data):
        getattr(path, steps[command])(*(float(number) for number in numbers.split()))
    return path
