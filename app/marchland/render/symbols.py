"""Units, badges and supply centres.

A file in `resources/units` is drawn around the origin, 100 to a unit's width, in circles and in paths
without arcs. Each has a class: `body` takes the power's colour and is outlined, `dark` and `light` are
filled, and `line` is stroked. Each folder there is a set for one period, whose files replace those of the
same name.
"""

from dataclasses import replace
from functools import cache, lru_cache
from xml.etree import ElementTree

import svgelements
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QIcon, QImage, QPainter, QPainterPath, QPixmap, QTransform

from marchland.bundled import resource
from marchland.mapmodel.decorations import POWER_COLOUR, Face, Symbol
from marchland.mapmodel.flags import plain_flag
from marchland.mapmodel.model import Map, with_look
from marchland.render.curves import closed, star
from marchland.render.painting import blank_image, paint
from marchland.render.primitives import (
    Figure,
    Instance,
    Shape,
    blend,
    brightness,
    circle,
    polylines,
    rectangle,
    transformed,
)
from marchland.render.style import PowerStyle, Style, style_of
from marchland.render.text import Label

UNIT_SETS = {
    "ancient": "Ancient",
    "medieval": "Medieval",
    "": "Age of sail",
    "1900": "1900",
    "modern": "Modern",
    "counters": "Counters",
}
_OWN_SIZE = (1.14, 0.86)
"""The room for an author's own symbol, in units' widths."""
_UNKNOWN = "unknown"
_ICON_SIDES = (16, 24, 32, 48, 64)
_ICON_UNIT = 100
_BADGES = ("bomb", "crown", "lock")
_BLACK, _WHITE = "#1a1613", "#fffdf6"


def symbol_names() -> tuple[str, ...]:
    """The symbols that a kind of unit may have."""
    return tuple(sorted(_drawn() - set(_BADGES)))


@cache
def _drawn() -> frozenset[str]:
    return frozenset(path.stem for path in resource("units").glob("*.svg")) - {_UNKNOWN}


@lru_cache(maxsize=1024)
def unit_figure(symbol: str, power_style: PowerStyle, style: Style) -> Figure:
    """Draw a unit. An unknown symbol is a counter with its initial."""
    unit, own = style.unit, style.symbols.get(symbol)
    known = own or symbol in _drawn()
    scale = QTransform.fromScale(unit / 100, unit / 100)
    painted = _own_shapes(own, power_style.colour, _OWN_SIZE, style) if own else []
    parts = [] if own else _parts(symbol if known else _UNKNOWN, style.unit_set)
    parts = [(role, scale.map(path)) for role, path in parts]
    detail = _BLACK if brightness(power_style.colour) > 0.3 else blend(power_style.colour, _WHITE, 0.75)
    bodies = [*(path for role, path in parts if role == "body"), *(shape.path for shape in painted)]
    shapes = [Shape(path, stroke=_WHITE, width=0.21 * unit) for path in bodies]
    shapes += [
        *(Shape(shape.path, stroke=_BLACK, width=0.07 * unit) for shape in painted if shape.fill),
        *painted,
    ]
    fill_stroke_width = {
        "body": (power_style.colour, _BLACK, 0.055 * unit),
        "dark": (detail, "", 0),
        "light": (_WHITE, _BLACK, 0.035 * unit),
        "line": ("", detail, 0.04 * unit),
    }
    shapes += (Shape(path, *fill_stroke_width[role]) for role, path in parts)
    if not known:
        shapes += Label((symbol[:1].upper() or "?",), 0.6 * unit, Face.BOLD).shapes(detail)
    if style.theme.monochrome and power_style.initial:
        at = (-0.42 * unit, -0.3 * unit)
        shapes.append(Shape(circle(at, 0.24 * unit), _WHITE, _BLACK, 0.035 * unit))
        shapes += Label(
            (power_style.initial,), 0.42 * unit / len(power_style.initial) ** 0.6, Face.BOLD, at
        ).shapes(_BLACK)
    return Figure(tuple(shapes))


def _own_shapes(symbol: Symbol, colour: str, room: tuple[float, float], style: Style) -> list[Shape]:
    """An author's drawing around the origin, as large as fits the room, which is in units' widths."""

    def paint(given: str) -> str:
        if given == POWER_COLOUR:
            return colour
        if given and style.theme.monochrome:
            return given[:-6] + 3 * f"{round(255 * brightness(given)):02x}"
        return given

    shapes = []
    for part in symbol.parts:
        path = polylines(part.lines)
        path.setFillRule(Qt.FillRule.OddEvenFill)
        shapes.append(Shape(path, paint(part.fill), paint(part.stroke), part.width))
    width, height = symbol.size
    scale = style.unit * min(room[0] / width, room[1] / height)
    return transformed(shapes, QTransform.fromScale(scale, scale).translate(-width / 2, -height / 2))


@lru_cache(maxsize=1024)
def flag_figure(power: str, style: Style) -> Figure:
    """A power's flag around the origin. One that has none flies its colour."""
    flag = style.flags.get(power) or plain_flag(power, POWER_COLOUR)
    return _flag_figure(flag, style.for_power(power).colour, style)


def _flag_figure(flag: Symbol, colour: str, style: Style) -> Figure:
    shapes = _own_shapes(flag, colour, (1.5, 1), style)
    width, height = (side * style.unit * min(1.5 / flag.size[0], 1 / flag.size[1]) for side in flag.size)
    cloth = rectangle(QRectF(-width / 2, -height / 2, width, height))
    shapes = [replace(shape, clip=cloth) if shape.stroke else shape for shape in shapes]
    tips = [QPointF(0.49 * x, 0.49 * y) for x in (-width, width) for y in (-height, height)]
    if all(any(shape.fill and shape.path.contains(tip) for shape in shapes) for tip in tips):
        shapes.append(Shape(cloth, "", style.palette.ink, 0.025 * style.unit))  # A coat of arms gets no edge.
    return Figure(tuple(shapes))


@lru_cache(maxsize=1024)
def centre_figure(owner: PowerStyle | None, home: bool, style: Style) -> Figure:
    """Draw a supply centre in its owner's colour: a star if it is a home, and else a disc with a dot."""
    unit, origin = style.unit, (0, 0)
    ground = owner.colour if owner else _WHITE
    if home:
        points = closed(star(origin, 5, 0.33 * unit, 0.16 * unit))
        return Figure(
            (Shape(points, stroke=_WHITE, width=0.14 * unit), Shape(points, ground, _BLACK, 0.04 * unit))
        )
    return Figure(
        (
            Shape(circle(origin, 0.275 * unit), _WHITE),
            Shape(circle(origin, 0.22 * unit), ground, _BLACK, 0.05 * unit),
            Shape(circle(origin, 0.07 * unit), _BLACK if brightness(ground) > 0.62 else _WHITE),
        )
    )


def home_figure(power_style: PowerStyle | None, style: Style) -> Figure:
    """Draw a home centre on a map that shows no owners: in its power's colour, or in solid ink."""
    solid = power_style and not style.theme.monochrome
    return centre_figure(power_style if solid else PowerStyle(_BLACK), True, style)


@cache
def _parts(symbol: str, unit_set: str) -> list[tuple[str, QPainterPath]]:
    parts, file = [], resource("units", unit_set if unit_set in UNIT_SETS else "", f"{symbol}.svg")
    for element in ElementTree.parse(file if file.exists() else resource("units", file.name)).getroot():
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
    for segment in svgelements.Path(data):
        if isinstance(segment, svgelements.Move):
            path.moveTo(*segment.end)
        elif isinstance(segment, svgelements.QuadraticBezier):
            path.quadTo(*segment.control, *segment.end)
        elif isinstance(segment, svgelements.CubicBezier):
            path.cubicTo(*segment.control1, *segment.control2, *segment.end)
        else:
            path.lineTo(*segment.end)
    return path


def unit_icon(map: Map, symbol: str, power: str | None = None) -> QIcon:
    """A unit as the map shows it; grey where it has no power."""
    icon = QIcon()
    for side in _ICON_SIDES:
        pixmap = QPixmap.fromImage(unit_image(map, symbol, power, side))
        icon.addPixmap(pixmap)
        icon.addPixmap(pixmap, QIcon.Mode.Selected)  # Qt's own would fade into the selected row.
    return icon


def unit_image(map: Map, symbol: str, power: str | None, side: int) -> QImage:
    style = style_of(map, _ICON_UNIT)
    return figure_image(unit_figure(symbol, style.for_power(power), style), side)


def unit_set_icon(map: Map, unit_set: str) -> QIcon:
    """An army and a fleet of one period, in the colour of the map's first power."""
    style = style_of(replace(with_look(map, unit_set=unit_set), symbols=()), _ICON_UNIT)
    power = style.for_power(map.setup.powers[0].id if map.setup.powers else None)
    pixmap = QPixmap.fromImage(blank_image(2 * _ICON_SIDES[-1], _ICON_SIDES[-1]))
    with QPainter(pixmap) as painter:
        for x, symbol in ((0, "army"), (_ICON_SIDES[-1], "fleet")):
            painter.drawImage(x, 0, figure_image(unit_figure(symbol, power, style), _ICON_SIDES[-1]))
    return QIcon(pixmap)


def flag_image(map: Map, flag: Symbol, side: int) -> QImage:
    style = style_of(map, _ICON_UNIT)
    return figure_image(_flag_figure(flag, style.for_power(flag.name).colour, style), side)


def figure_image(figure: Figure, side: int) -> QImage:
    scale = side / max(figure.bounds.width(), figure.bounds.height())
    image, middle = blank_image(side, side), figure.bounds.center()
    with QPainter(image) as painter:
        painter.translate(side / 2, side / 2)
        painter.scale(scale, scale)
        paint(painter, [Instance(figure, (-middle.x(), -middle.y()))])
    return image
