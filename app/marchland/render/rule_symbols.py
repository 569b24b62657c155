"""The symbols of special rules: ice, rivers, gates, build sites, capitals, and what neutral units do."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

import numpy as np
import shapely
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainterPath, QTransform
from shapely import MultiLineString

from marchland.board import NEUTRAL, Season, Setup, SpecialCrossing, Weak
from marchland.game.view import MarkKind, Status
from marchland.mapmodel.decorations import Face
from marchland.mapmodel.model import Map
from marchland.mapmodel.shapes import Place
from marchland.render.curves import Curve, closed
from marchland.render.marks import MarkSpec, mark_figure
from marchland.render.primitives import (
    Figure,
    Line,
    Shape,
    brightness,
    circle,
    polylines,
    rectangle,
)
from marchland.render.routes import Route
from marchland.render.style import PowerStyle, Style
from marchland.render.text import Label

_BLACK, _WHITE = "#1a1613", "#fffdf6"
_ICE, _BLUE, _BROWN = "#eefaff", "#1f66a8", "#7a4a1c"
_SIGN = 0.29
"""Half the height of a crossing's sign, as a share of the size that it is drawn at."""


def rule_legend(map: Map, style: Style) -> Iterator[tuple[Figure, str]]:
    """Each symbol in use, with its meaning."""
    variant, line = map.setup.variant, MultiLineString([[(0, 0), (2.2 * style.unit, 0)]])

    def sample(crossing: SpecialCrossing) -> Figure:
        return crossing_figure(line, True, (crossing,), variant.calendar.seasons, style)

    for season, name in zip(Season, variant.calendar.seasons, strict=True):
        if any(crossing.closed_in is season for crossing in variant.crossings):
            yield sample(SpecialCrossing(("", ""), closed_in=season)), f"Ice: closed in {name}"
    for weak, text in ((Weak.RIVER, "River: only supports count"), (Weak.HALF, "Crossed at half strength")):
        if any(crossing.weak is weak for crossing in variant.crossings):
            yield sample(SpecialCrossing(("", ""), weak=weak)), text
    if gates := sorted(map.provinces.keys() & {crossing.gate or "" for crossing in variant.crossings}):
        whose = map.provinces[gates[0]].name if len(gates) == 1 else "the province named"
        yield sample(SpecialCrossing(("", ""), gate=gates[0])), f"Gate: only for the owner of {whose}"
    names = {power.id: power.name for power in map.setup.powers}
    for power in dict.fromkeys(sole_power(powers) for _, powers in variant.build_sites):
        text = f"Build site of {names[power]}" if power in names else "Build site"
        yield site_figure(style.for_power(power) if power else None, style), text
    for power in dict.fromkeys(needed_provinces(map.setup).values()):
        text = f"{names[power]} needs it to win" if power in names else "Needed to win"
        yield capital_figure(style.for_power(power) if power else None, style), text
    if variant.immobile:
        yield padlock_figure(style), "Immobile unit"
    if variant.neutral_supports:
        yield support_figure(((0.0, 0.0), (2.6 * style.unit, 0.0)), False, style), "Neutral support"


def sole_power(powers: Sequence[str]) -> str:
    """A sign has a power's colour only where it is for that power alone."""
    return powers[0] if len(powers) == 1 else ""


def needed_provinces(setup: Setup) -> dict[str, str]:
    """The provinces that victory needs, each with `sole_power` of the powers that need it."""
    powers = defaultdict(list)
    for power, sets in setup.variant.victory_needs:
        for id in sorted({id for ids in sets for id in ids}):
            powers[id].append(power)
    return {id: sole_power(who) for id, who in powers.items()}


@lru_cache(maxsize=1024)
def crossing_figure(
    lines: MultiLineString,
    on_border: bool,
    crossings: tuple[SpecialCrossing, ...],
    seasons: tuple[str, str],
    style: Style,
) -> Figure:
    """A band along a border, and a sign for each rule at its middle. An arrow has the signs alone."""
    unit = style.unit
    blue, brown = ("#333333", "#333333") if style.theme.monochrome else (_BLUE, _BROWN)
    merged = shapely.get_parts(shapely.line_merge(lines).simplify(unit / 12))
    runs = [Curve(shapely.get_coordinates(run)) for run in merged]
    whole = polylines(run.points for run in runs)
    bands: list[Shape] = []
    signs: list[tuple[QPainterPath | None, str, str]] = []
    for season in (crossing.closed_in for crossing in crossings if crossing.closed_in):
        floes = closed(*(floe for run in runs for floe in _floes(run, unit)))
        bands.append(Shape(floes, _WHITE if style.theme.monochrome else _ICE, blue, 0.035 * unit))
        signs.append((_snowflake(), seasons[season is Season.FALL], blue))
    for gate in (crossing.gate for crossing in crossings if crossing.gate):
        bands += [
            Shape(whole, stroke=brown, width=0.15 * unit),
            Shape(whole, stroke=_WHITE, width=0.06 * unit),
        ]
        signs.append((_gateway(), gate, brown))
    for weak in (crossing.weak for crossing in crossings if crossing.weak):
        if weak is Weak.RIVER:
            line, colour = polylines(run.wave(0.55 * unit, 0.07 * unit) for run in runs), blue
            signs.append((_waves(), "", blue))
        else:
            line, colour = QPainterPath(), brown
            for run in runs:
                line.addPath(run.dashes(0.01 * unit, 0.22 * unit))
            signs.append((None, "½", brown))
        bands += [
            Shape(line, stroke=_WHITE, width=0.19 * unit),
            Shape(line, stroke=colour, width=0.11 * unit),
        ]
    longest = max(runs, key=lambda run: run.length)
    x, y = longest.at(longest.length / 2).tolist()
    shapes, large = bands if on_border else [], 1.2 * unit
    for row, sign in enumerate(signs):
        shapes += _sign(*sign, (x, y + (2 * row + 1 - len(signs)) * 1.1 * _SIGN * large), large)
    return Figure(tuple(shapes))


def _floes(run: Curve, unit: float) -> Iterable[Line]:
    """A chain of diamonds along a line."""
    ends = run.spaced(0.36 * unit)
    middles = (ends[:-1] + ends[1:]) / 2
    sides = (run.offset(middles, side * 0.14 * unit) for side in (-1, 1))
    return list(np.stack([run.at(ends[:-1]), next(sides), run.at(ends[1:]), next(sides)], 1))


def _sign(icon: QPainterPath | None, text: str, colour: str, at: Place, unit: float) -> list[Shape]:
    """A rounded plate with an icon, a word, or both."""
    half = _SIGN * unit
    label = Label((text,), (0.36 if icon else 0.46) * unit, Face.BOLD, at).fitted(2 * unit)
    width = 2 * half + (label.extent[0] + 0.12 * unit if icon and text else 0)
    plate = QRectF(at[0] - width / 2, at[1] - half, width, 2 * half)
    shapes = [Shape(rectangle(plate, half), _WHITE, colour, 0.045 * unit)]
    if icon:
        place = QTransform().translate(plate.left() + half, at[1]).scale(0.19 * unit, 0.19 * unit)
        shapes.append(Shape(place.map(icon), stroke=colour, width=0.045 * unit))
        label = label.starting(plate.left() + 1.85 * half, at[1])
    return [*shapes, *(label.shapes(colour) if text else ())]


def _snowflake() -> QPainterPath:
    def toward(degrees: float, reach: float) -> Place:
        return reach * math.sin(math.radians(degrees)), reach * math.cos(math.radians(degrees))

    spokes = ([toward(angle, 1), toward(angle, -1)] for angle in range(0, 180, 60))
    barbs = ([toward(a - 20, 0.92), toward(a, 0.6), toward(a + 20, 0.92)] for a in range(0, 360, 60))
    return polylines([*spokes, *barbs])


def _gateway() -> QPainterPath:
    turn = np.linspace(math.pi, 0, 9)
    arch = [(-0.7, 0.8), *zip(0.7 * np.cos(turn), -0.15 - 0.7 * np.sin(turn), strict=True), (0.7, 0.8)]
    return polylines([[*arch, arch[0]], [(0, -0.85), (0, 0.8)], [(-0.7, 0.1), (0.7, 0.1)]])


def _waves() -> QPainterPath:
    xs = np.linspace(-0.85, 0.85, 17)
    return polylines(np.column_stack([xs, y + 0.16 * np.sin(xs * 5.5)]) for y in (-0.5, 0, 0.5))


def _emblem(outline: Sequence[Place], colour: str, unit: float) -> list[Shape]:
    path = closed(np.array(outline) * unit)
    return [Shape(path, stroke=_WHITE, width=0.14 * unit), Shape(path, colour, _BLACK, 0.04 * unit)]


@lru_cache(maxsize=256)
def site_figure(power: PowerStyle | None, style: Style) -> Figure:
    """A house with a plus sign."""
    unit, colour = style.unit, power.colour if power else _WHITE
    house = [(-0.23, 0.24), (-0.23, -0.07), (0, -0.28), (0.23, -0.07), (0.23, 0.24)]
    plus = polylines(np.array([[(-0.1, 0.05), (0.1, 0.05)], [(0, -0.05), (0, 0.15)]]) * unit)
    ink = _BLACK if brightness(colour) > 0.62 else _WHITE
    return Figure((*_emblem(house, colour, unit), Shape(plus, stroke=ink, width=0.06 * unit)))


@lru_cache(maxsize=256)
def capital_figure(power: PowerStyle | None, style: Style) -> Figure:
    """A crown."""
    colour = power.colour if power else _WHITE
    crown = [(-0.22, 0.2), (-0.28, -0.17), (-0.12, 0), (0, -0.24), (0.12, 0), (0.28, -0.17), (0.22, 0.2)]
    return Figure(tuple(_emblem(crown, colour, style.unit)))


@lru_cache(maxsize=32)
def padlock_figure(style: Style) -> Figure:
    """A padlock, to lie on the lower right corner of a unit at the origin."""
    unit = style.unit
    x, y = 0.43 * unit, 0.22 * unit
    shackle = circle((x, y - 0.06 * unit), 0.095 * unit)
    body = rectangle(QRectF(x - 0.16 * unit, y - 0.02 * unit, 0.32 * unit, 0.25 * unit), 0.04 * unit)
    return Figure(
        (
            Shape(shackle, _WHITE, _WHITE, 0.15 * unit),
            Shape(body, stroke=_WHITE, width=0.1 * unit),
            Shape(shackle, stroke=_BLACK, width=0.055 * unit),
            Shape(body, _BLACK),
            Shape(circle((x, y + 0.1 * unit), 0.04 * unit), _WHITE),
        )
    )


def support_figure(route: Route, at_piece: bool, style: Style) -> Figure:
    neutral = style.for_power(NEUTRAL)
    return mark_figure(MarkSpec(MarkKind.SUPPORT, Status.PLANNED, route, neutral, style, at_piece=at_piece))
