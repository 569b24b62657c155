"""How each kind of mark is drawn.

Standing shows in form, so that it survives greyscale. What is planned or done is solid, and done has a
heavier outline; beaten is hollow and stopped by a bar; cut has two slashes through it; void is faint,
dotted and ends in a struck ring; illegal is faint and crossed out.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from PySide6.QtGui import QPainterPath, QTransform

from marchland.game.view import MarkKind, Status
from marchland.render.curves import Curve, closed, cross, head, rightwards, slash, star
from marchland.render.ink import Figure, Ink, Line, circle, mixed, polylines, translucent
from marchland.render.routes import Route, curve_of
from marchland.render.style import Livery, Style
from marchland.render.symbols import unit_figure

# In units' widths.
_RING = 0.7
_CLEAR = 0.55
"""From a unit's middle to where a line leaves it."""
_FAINT = (Status.VOID, Status.ILLEGAL)
_FLAME = "#ffc93c"


@dataclass(frozen=True, slots=True)
class Sketch:
    """All that a mark's figure depends on."""

    kind: MarkKind
    status: Status
    route: Route
    livery: Livery
    style: Style
    symbol: str = ""
    at_piece: bool = False
    """It ends at a piece, of which it must stop short; a badge among pieces is smaller."""
    carried: bool = False
    """A move by convoy."""
    imagined: Route = ()
    """The move that it would help, where nobody has ordered that."""

    @property
    def unit(self) -> float:
        return self.style.unit

    @property
    def colour(self) -> str:
        palette = self.style.palette
        if self.status in _FAINT:
            return mixed(palette.ink, palette.paper, 0.42)
        return palette.ink if self.style.theme.monochrome else self.livery.colour

    def curve(self, short: float, least: float = 0.8) -> Curve:
        return curve_of(self.route).trimmed(_CLEAR * self.unit, short * self.unit, least * self.unit)

    def line(self, path: QPainterPath, width: float, colour: str = "") -> list[Ink]:
        """A line that shows on any ground: colour within an outline, within a halo."""
        palette, unit = self.style.palette, self.unit
        halo = Ink(path, stroke=translucent(palette.paper, 0.75), width=(width + 0.14) * unit)
        if not colour and self.status in _FAINT:
            return [halo, Ink(path, stroke=self.colour, width=0.8 * width * unit)]
        core = colour or (palette.paper if self.status in (Status.BEATEN, Status.CUT) else self.colour)
        edge = Ink(path, stroke=palette.ink, width=(width + 0.06) * unit)
        return [halo, edge, Ink(path, stroke=core, width=width * unit)]

    def solid(self, path: QPainterPath, fill: str = "") -> list[Ink]:
        palette, unit = self.style.palette, self.unit
        halo = Ink(path, stroke=translucent(palette.paper, 0.75), width=0.15 * unit)
        if self.status in _FAINT:
            return [Ink(path, translucent(palette.paper, 0.7), self.colour, 0.045 * unit)]
        if self.status in (Status.BEATEN, Status.CUT):
            return [halo, Ink(path, mixed(palette.paper, self.livery.colour, 0.14), palette.ink, 0.04 * unit)]
        weight = 0.06 if self.status is Status.DONE else 0.04
        return [halo, Ink(path, fill or self.colour, palette.ink, weight * unit)]

    def verdict(self, at: Line, heading: Line) -> list[Ink]:
        """The sign of what went wrong, if anything did."""
        unit, palette, across = self.unit, self.style.palette, rightwards(heading)
        if self.status is Status.BEATEN:
            sign = polylines([[at - across * 0.3 * unit, at + across * 0.3 * unit]])
        elif self.status is Status.CUT:
            gash = np.outer((-0.27, 0.27), across + 0.45 * heading) * unit
            sign = polylines(at + gash + heading * step * unit for step in (-0.11, 0.11))
        elif self.status is Status.VOID:
            sign = circle(tuple(at), 0.19 * unit)
            sign.addPath(slash(at, 0.13 * unit))
        elif self.status is Status.ILLEGAL:
            sign = cross(at, 0.21 * unit)
        else:
            return []
        width = (0.07 if self.status is Status.VOID else 0.1) * unit
        return [
            Ink(sign, stroke=palette.paper, width=width + 0.1 * unit),
            Ink(sign, stroke=palette.arrow, width=width),
        ]

    def verdict_on(self, curve: Curve, share: float = 0.5) -> list[Ink]:
        return self.verdict(curve.at(share * curve.length), curve.heading(share * curve.length))

    def verdict_on_ring(self) -> list[Ink]:
        outwards = np.array([1, -1]) / math.sqrt(2)
        return self.verdict(self.route[0] + outwards * _RING * self.unit, rightwards(outwards))


@lru_cache(maxsize=4096)
def mark_figure(sketch: Sketch) -> Figure:
    inks = _DRAWN[sketch.kind](sketch)
    if sketch.imagined:
        curve = curve_of(sketch.imagined).trimmed(_CLEAR * sketch.unit, _CLEAR * sketch.unit, sketch.unit / 2)
        inks = [*_dotted_arrow(curve, sketch, translucent(sketch.style.palette.ink, 0.55)), *inks]
    return Figure(tuple(inks))


def _tapered(curve: Curve, unit: float, girth: float = 1) -> QPainterPath:
    """A shaft that swells from the tail to a barbed head."""
    size = min(0.56 * unit * girth, 0.55 * curve.length)
    shaft = curve.between(0, curve.length - 0.78 * size)
    along = shaft.stations(unit / 3)
    widths = np.linspace(0.04, 0.125, len(along)) * unit * girth
    barbs = head(curve.points[-1], curve.heading(curve.length - size / 2), size, 0.6 * unit * girth)
    return closed(np.vstack([shaft.offset(along, widths), barbs, shaft.offset(along, -widths)[::-1]]))


def _ribbon(line: Line, width: float) -> QPainterPath:
    """A line as a shape. Qt fills one that crosses the map many times faster than it strokes it."""
    ahead = np.gradient(line, axis=0)
    aside = rightwards(ahead) * width / 2 / np.maximum(np.hypot(*ahead.T), 1e-9)[:, None]
    return closed(np.vstack([line + aside, (line - aside)[::-1]]))


def _dotted_arrow(curve: Curve, sketch: Sketch, colour: str) -> list[Ink]:
    unit = sketch.unit
    path = curve.dashes(0.03 * unit, 0.17 * unit)
    path.addPath(polylines([head(curve.points[-1], curve.heading(curve.length), 0.26 * unit, 0.36 * unit)]))
    halo = Ink(path, stroke=translucent(sketch.style.palette.paper, 0.7), width=0.16 * unit)
    return [halo, Ink(path, stroke=colour, width=0.08 * unit)]


def _move(sketch: Sketch) -> list[Ink]:
    beaten, unit = sketch.status is Status.BEATEN, sketch.unit
    short = 0.62 if sketch.at_piece or sketch.status is Status.DONE else 0.3
    curve = sketch.curve(0.72 if beaten else short)
    inks = sketch.solid(_tapered(curve, unit))
    if sketch.carried:
        along = curve.trimmed(0.3 * unit, 0.7 * unit, unit / 2)
        wake = Curve(along.offset(along.stations(unit / 4), 0.28 * unit)).wave(0.55 * unit, 0.07 * unit)
        inks.insert(0, Ink(_ribbon(wake, 0.06 * unit), sketch.style.palette.sea_name))
    if beaten:
        heading = curve.heading(curve.length)
        return inks + sketch.verdict(curve.points[-1] + heading * 0.07 * unit, heading)
    return inks + sketch.verdict_on(curve, 0.42)


def _retreat(sketch: Sketch) -> list[Ink]:
    """A zigzag, as of flight."""
    curve, unit = sketch.curve(0.62 if sketch.status is Status.DONE else 0.35), sketch.unit
    size = min(0.45 * unit, curve.length / 2)
    shaft = curve.between(0, curve.length - size)
    along = shaft.stations(0.2 * unit)
    sides = np.resize([-0.1, 0.1], len(along)) * unit
    sides[[0, -1]] = 0
    tip = closed(head(curve.points[-1], curve.heading(curve.length - size / 2), size, 0.5 * unit))
    line = sketch.line(polylines([shaft.offset(along, sides)]), 0.08)
    return [
        *line,
        *sketch.solid(tip),
        *sketch.verdict_on(curve, 1 if sketch.status is Status.BEATEN else 0.4),
    ]


def _open_retreat(sketch: Sketch) -> list[Ink]:
    """Among results, where the orders need the room, it is only an arrowhead in the open province."""
    palette, unit = sketch.style.palette, sketch.unit
    if sketch.status is Status.PLANNED:
        return _dotted_arrow(sketch.curve(0.3), sketch, palette.arrow)
    curve = sketch.curve(0.12)
    heading = curve.heading(curve.length)
    chevrons = polylines(
        head(curve.points[-1] - heading * back * unit, heading, 0.17 * unit, 0.34 * unit)
        for back in (0, 0.19)
    )
    halo = Ink(chevrons, stroke=translucent(palette.paper, 0.8), width=0.16 * unit)
    return [halo, Ink(chevrons, stroke=palette.arrow, width=0.07 * unit)]


def _support(sketch: Sketch) -> list[Ink]:
    """Dashes that end in a dot on the move that they help, or in a shield beside the unit."""
    unit = sketch.unit
    curve = sketch.curve(_RING + 0.12 if sketch.at_piece else 0, least=0.3)
    dash, gap = (0.02, 0.18) if sketch.status in _FAINT else (0.2, 0.22)
    inks = sketch.line(curve.dashes(dash * unit, gap * unit), 0.085)
    if sketch.at_piece:
        dx, dy = curve.points[-1] - sketch.route[-1]
        angles = math.atan2(dy, dx) + np.linspace(-0.6, 0.6, 9)
        shield = sketch.route[-1] + np.column_stack([np.cos(angles), np.sin(angles)]) * math.hypot(dx, dy)
        inks += sketch.line(polylines([shield]), 0.11)
    else:
        inks += sketch.solid(circle(sketch.route[-1], 0.14 * unit))
    return inks + sketch.verdict_on(curve, 0.45)


def _convoy(sketch: Sketch) -> list[Ink]:
    """Waves under the fleet, and from it to the route of the army that it carries."""
    unit, (x, y) = sketch.unit, sketch.route[0]
    swell = Curve([(x - 0.75 * unit, y + 0.56 * unit), (x + 0.75 * unit, y + 0.56 * unit)])
    curve = sketch.curve(0, least=0.1)
    waves = polylines(line.wave(0.5 * unit, 0.07 * unit) for line in (swell, curve))
    dot = sketch.solid(circle(sketch.route[-1], 0.11 * unit))
    return [*sketch.line(waves, 0.075), *dot, *sketch.verdict_on(swell, 1)]


def _hold(sketch: Sketch) -> list[Ink]:
    corners = star((0, 0), 4, _RING * 1.04 * sketch.unit, _RING * 1.04 * sketch.unit)
    ring = QTransform().translate(*sketch.route[0]).rotate(22.5).map(closed(corners))
    return [*sketch.line(ring, 0.06), *sketch.verdict_on_ring()]


def _build(sketch: Sketch) -> list[Ink]:
    unit, at = sketch.unit, np.array(sketch.route[0])
    rim = Curve(star(at, 16, _RING * unit, _RING * unit)[np.arange(33) % 32])
    corner = at + np.array([-0.55, -0.55]) * unit
    plus = polylines(corner + np.array([[(-1, 0), (1, 0)], [(0, -1), (0, 1)]]) * 0.14 * unit)
    ring = sketch.line(rim.trimmed(0, 0.2 * unit, 0).dashes(0.2 * unit, 0.2 * unit), 0.07)
    palette = sketch.style.palette
    seal = Ink(circle(tuple(corner), 0.25 * unit), palette.paper, palette.ink, 0.04 * unit)
    return [*ring, seal, Ink(plus, stroke=palette.ink, width=0.08 * unit), *sketch.verdict_on_ring()]


def _disband(sketch: Sketch) -> list[Ink]:
    colour = "" if sketch.status in _FAINT else sketch.style.palette.arrow
    return [*sketch.line(cross(sketch.route[0], 0.4 * sketch.unit), 0.1, colour), *sketch.verdict_on_ring()]


def _burst(at: tuple[float, float], radius: float, sketch: Sketch) -> list[Ink]:
    palette, radius = sketch.style.palette, radius * sketch.unit
    flame = palette.paper if sketch.style.theme.monochrome else _FLAME
    return [
        Ink(closed(star(at, 9, radius, 0.55 * radius)), palette.arrow, palette.ink, 0.04 * sketch.unit),
        Ink(closed(star(at, 9, 0.58 * radius, 0.3 * radius)), flame),
    ]


def _standoff(sketch: Sketch) -> list[Ink]:
    return _burst(sketch.route[0], 0.46, sketch)


def _link(sketch: Sketch) -> list[Ink]:
    """A bond with a knot at each end."""
    curve = sketch.curve(_CLEAR)
    knots = circle(tuple(curve.points[0]), 0.16 * sketch.unit)
    knots.addPath(circle(tuple(curve.points[-1]), 0.16 * sketch.unit))
    return [*sketch.line(polylines([curve.points]), 0.11), *sketch.solid(knots), *sketch.verdict_on(curve)]


def _blast(sketch: Sketch) -> list[Ink]:
    curve = sketch.curve(0.95)
    trail = _dotted_arrow(curve, sketch, sketch.style.palette.ink)
    burst = [] if sketch.status in _FAINT else _burst(sketch.route[-1], 0.9, sketch)
    return [*trail, *burst, *sketch.verdict_on(curve)]


def _badge(sketch: Sketch) -> list[Ink]:
    size = 0.65 if sketch.at_piece else 1
    shift = QTransform.fromTranslate(*sketch.route[0]).scale(size, size)
    figure = unit_figure(sketch.symbol, sketch.livery, sketch.style)
    return [Ink(shift.map(ink.path), ink.fill, ink.stroke, size * ink.width) for ink in figure.inks]


_DRAWN: dict[MarkKind, Callable[[Sketch], list[Ink]]] = {
    MarkKind.HOLD: _hold,
    MarkKind.MOVE: _move,
    MarkKind.SUPPORT: _support,
    MarkKind.CONVOY: _convoy,
    MarkKind.RETREAT: _retreat,
    MarkKind.OPEN_RETREAT: _open_retreat,
    MarkKind.BUILD: _build,
    MarkKind.DISBAND: _disband,
    MarkKind.STANDOFF: _standoff,
    MarkKind.LINK: _link,
    MarkKind.BLAST: _blast,
    MarkKind.BADGE: _badge,
}
