"""Drawing orders and the other marks.

An order keeps its power's colour whatever becomes of it. Its result shows in its shape, so that it can be
read in greyscale too. A planned or successful order is solid. A move that bounced has a hollow head and ends
at a bar, and a support that was cut has two slashes. A void order is faint with a struck ring, and an illegal
one is faint with a cross. A dislodged unit lies knocked over in a red ring.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from PySide6.QtGui import QPainterPath, QTransform

from marchland.game.view import MarkKind, Status
from marchland.render.curves import Curve, arrowhead, closed, cross, right_normal, slash, star
from marchland.render.primitives import Figure, Line, Shape, blend, circle, polylines, transformed, with_alpha
from marchland.render.routes import Route, curve_of
from marchland.render.style import PowerStyle, Style
from marchland.render.symbols import unit_figure

# In units' widths.
_RING = 0.7
_CLEAR = 0.55
"""From a unit's middle to where a line leaves it."""
_FAINT = (Status.VOID, Status.ILLEGAL)
_FLAME = "#ffc93c"
_TOPPLED = -35
STANDING = (MarkKind.HOLD, MarkKind.SUPPORT, MarkKind.CONVOY)
"""Orders that cannot bounce. One is beaten only when its unit is dislodged, which the unit itself shows."""


@dataclass(frozen=True, slots=True)
class MarkSpec:
    """Everything that a mark's figure depends on, and so its key in the cache."""

    kind: MarkKind
    status: Status
    route: Route
    power_style: PowerStyle
    style: Style
    symbol: str = ""
    at_piece: bool = False
    """Whether it ends at a piece, and so stops short. A badge among pieces is drawn smaller."""
    convoyed: bool = False
    """A move by convoy."""
    unordered_move: Route = ()
    """The move that it supports or convoys, if nobody has ordered that move."""
    helped: PowerStyle | None = None
    """The power whose move it supports."""
    setback: float = 0
    """How much sooner than usual a move ends, in units' widths."""

    @property
    def unit(self) -> float:
        return self.style.unit

    @property
    def colour(self) -> str:
        palette = self.style.palette
        colour = palette.ink if self.style.theme.monochrome else self.power_style.colour
        return blend(colour, palette.paper, 0.35) if self.status in _FAINT else colour

    def curve(self, short: float, least: float = 0.8) -> Curve:
        return curve_of(self.route).trimmed(_CLEAR * self.unit, short * self.unit, least * self.unit)

    def line(self, path: QPainterPath, width: float, colour: str = "") -> list[Shape]:
        """A coloured line with an outline and a halo, so that it shows on any background."""
        palette, unit = self.style.palette, self.unit
        halo = Shape(path, stroke=with_alpha(palette.paper, 0.8), width=(width + 0.15) * unit)
        if not colour and self.status in _FAINT:
            return [halo, Shape(path, stroke=self.colour, width=width * unit)]
        edge = Shape(path, stroke=palette.ink, width=(width + 0.05) * unit)
        return [halo, edge, Shape(path, stroke=colour or self.colour, width=width * unit)]

    def solid(self, path: QPainterPath, fill: str = "") -> list[Shape]:
        palette, unit = self.style.palette, self.unit
        halo = Shape(path, stroke=with_alpha(palette.paper, 0.8), width=0.17 * unit)
        if self.status in _FAINT:
            return [halo, Shape(path, fill or self.colour)]
        return [halo, Shape(path, stroke=palette.ink, width=0.06 * unit), Shape(path, fill or self.colour)]

    def failure_sign(self, at: Line, heading: Line) -> list[Shape]:
        """The sign that shows how an order failed, if it did."""
        unit, palette, across = self.unit, self.style.palette, right_normal(heading)
        if self.status is Status.BEATEN and self.kind not in STANDING:
            sign = polylines([[at - across * 0.33 * unit, at + across * 0.33 * unit]])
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
        width = (0.07 if self.status is Status.VOID else 0.12) * unit
        return [
            Shape(sign, stroke=palette.paper, width=width + 0.1 * unit),
            Shape(sign, stroke=palette.arrow, width=width),
        ]

    def failure_sign_on(self, curve: Curve, share: float = 0.5) -> list[Shape]:
        return self.failure_sign(curve.at(share * curve.length), curve.heading(share * curve.length))

    def failure_sign_on_ring(self) -> list[Shape]:
        outwards = np.array([1, -1]) / math.sqrt(2)
        return self.failure_sign(self.route[0] + outwards * _RING * self.unit, right_normal(outwards))


@lru_cache(maxsize=4096)
def mark_figure(spec: MarkSpec) -> Figure:
    shapes = _DRAWN[spec.kind](spec)
    if spec.unordered_move:
        curve = curve_of(spec.unordered_move).trimmed(_CLEAR * spec.unit, _CLEAR * spec.unit, spec.unit / 2)
        shapes = [*_dotted_arrow(curve, spec, with_alpha(spec.style.palette.ink, 0.55)), *shapes]
    return Figure(tuple(shapes))


@lru_cache(maxsize=256)
def dislodged_figure(piece: Figure, style: Style) -> Figure:
    """A piece knocked over, in a red ring."""
    turn, unit = QTransform().rotate(_TOPPLED).scale(0.82, 0.82), style.unit
    disc = circle((0, 0), 0.56 * unit)
    ring = Shape(disc, style.palette.paper, style.palette.arrow, 0.14 * unit)
    return Figure(
        (Shape(disc, stroke=style.palette.paper, width=0.24 * unit), ring, *transformed(piece.shapes, turn))
    )


def _head(curve: Curve, unit: float) -> tuple[Line, float]:
    """An arrow's barbs and tip, and the length of its head."""
    size = min(0.56 * unit, 0.6 * curve.length)
    return arrowhead(curve.points[-1], curve.heading(curve.length - size / 2), size, 0.6 * unit), size


def _tapered(curve: Curve, unit: float, girth: float) -> QPainterPath:
    """An arrow that widens from its tail to its head."""
    barbs, size = _head(curve, unit)
    shaft = curve.between(0, curve.length - 0.9 * size)
    along = shaft.spaced(unit / 3)
    widths = np.linspace(0.06, 0.12, len(along)) * unit * girth
    return closed(np.vstack([shaft.offset(along, widths), barbs, shaft.offset(along, -widths)[::-1]]))


def _ribbon(line: Line, width: float) -> QPainterPath:
    """A line as a filled shape. Qt fills a long line many times faster than it strokes one."""
    ahead = np.gradient(line, axis=0)
    aside = right_normal(ahead) * width / 2 / np.maximum(np.hypot(*ahead.T), 1e-9)[:, None]
    return closed(np.vstack([line + aside, (line - aside)[::-1]]))


def _dotted_arrow(curve: Curve, spec: MarkSpec, colour: str) -> list[Shape]:
    unit = spec.unit
    path = curve.dashes(0.03 * unit, 0.17 * unit)
    path.addPath(
        polylines([arrowhead(curve.points[-1], curve.heading(curve.length), 0.26 * unit, 0.36 * unit)])
    )
    halo = Shape(path, stroke=with_alpha(spec.style.palette.paper, 0.7), width=0.16 * unit)
    return [halo, Shape(path, stroke=colour, width=0.08 * unit)]


def _move_curve(spec: MarkSpec) -> Curve:
    short = 0.62 if spec.at_piece or spec.status is Status.DONE else 0.3
    return spec.curve((0.72 if spec.status is Status.BEATEN else short) + spec.setback)


def move_head(spec: MarkSpec) -> Line:
    """A barb, the tip and the other barb."""
    return _head(_move_curve(spec), spec.unit)[0]


def _move(spec: MarkSpec) -> list[Shape]:
    curve, beaten, unit = _move_curve(spec), spec.status is Status.BEATEN, spec.unit
    shapes = spec.solid(_tapered(curve, unit, 0.75 if beaten or spec.status in _FAINT else 1))
    if spec.convoyed:
        along = curve.trimmed(0.3 * unit, 0.7 * unit, unit / 2)
        wake = Curve(along.offset(along.spaced(unit / 4), 0.28 * unit)).wave(0.55 * unit, 0.07 * unit)
        shapes.insert(0, Shape(_ribbon(wake, 0.06 * unit), spec.style.palette.sea_name))
    if beaten:
        heading, barbs = curve.heading(curve.length), _head(curve, unit)[0]
        shapes.append(Shape(closed((barbs + barbs.mean(axis=0)) / 2), spec.style.palette.paper))
        return shapes + spec.failure_sign(curve.points[-1] + heading * 0.07 * unit, heading)
    return shapes + spec.failure_sign_on(curve, 0.42)


def _retreat(spec: MarkSpec) -> list[Shape]:
    """A zigzag arrow."""
    curve, unit = spec.curve(0.62 if spec.status is Status.DONE else 0.35), spec.unit
    size = min(0.45 * unit, curve.length / 2)
    shaft = curve.between(0, curve.length - size)
    along = shaft.spaced(0.2 * unit)
    sides = np.resize([-0.1, 0.1], len(along)) * unit
    sides[[0, -1]] = 0
    tip = closed(arrowhead(curve.points[-1], curve.heading(curve.length - size / 2), size, 0.5 * unit))
    line = spec.line(polylines([shaft.offset(along, sides)]), 0.08)
    return [
        *line,
        *spec.solid(tip),
        *spec.failure_sign_on(curve, 1 if spec.status is Status.BEATEN else 0.4),
    ]


def _open_retreat(spec: MarkSpec) -> list[Shape]:
    """A dotted arrow. Among results, where the orders need the room, it is only two chevrons."""
    palette, unit = spec.style.palette, spec.unit
    if spec.status is Status.PLANNED:
        return _dotted_arrow(spec.curve(0.3), spec, palette.arrow)
    curve = spec.curve(0.12)
    heading = curve.heading(curve.length)
    chevrons = polylines(
        arrowhead(curve.points[-1] - heading * back * unit, heading, 0.17 * unit, 0.34 * unit)
        for back in (0, 0.19)
    )
    halo = Shape(chevrons, stroke=with_alpha(palette.paper, 0.8), width=0.16 * unit)
    return [halo, Shape(chevrons, stroke=palette.arrow, width=0.07 * unit)]


def _support(spec: MarkSpec) -> list[Shape]:
    """Dashes that end in a shield beside the unit that holds, or in a dot of the moving unit's colour."""
    unit = spec.unit
    curve = spec.curve(_RING + 0.1 if spec.at_piece else 0, least=0.3)
    dash, gap = (0.02, 0.2) if spec.status in _FAINT else (0.2, 0.24)
    shapes = spec.line(curve.dashes(dash * unit, gap * unit), 0.11)
    if spec.at_piece and not spec.helped:
        dx, dy = curve.points[-1] - spec.route[-1]
        angles = math.atan2(dy, dx) + np.linspace(-0.6, 0.6, 9)
        shield = spec.route[-1] + np.column_stack([np.cos(angles), np.sin(angles)]) * math.hypot(dx, dy)
        shapes += spec.line(polylines([shield]), 0.11)
    else:
        mover = replace(spec, power_style=spec.helped or spec.power_style)
        shapes += mover.solid(circle(tuple(curve.points[-1]), 0.17 * unit))
    return shapes + spec.failure_sign_on(curve, 0.45)


def _convoy(spec: MarkSpec) -> list[Shape]:
    """Waves under the fleet, and from it to the route of the army that it carries."""
    unit, (x, y) = spec.unit, spec.route[0]
    swell = Curve([(x - 0.75 * unit, y + 0.56 * unit), (x + 0.75 * unit, y + 0.56 * unit)])
    curve = spec.curve(0, least=0.1)
    waves = polylines(line.wave(0.5 * unit, 0.07 * unit) for line in (swell, curve))
    dot = spec.solid(circle(spec.route[-1], 0.11 * unit))
    return [*spec.line(waves, 0.075), *dot, *spec.failure_sign_on(swell, 1)]


def hold_ring(spec: MarkSpec) -> Line:
    """The corners of the octagon around a unit that holds."""
    radius = _RING * 1.04 * spec.unit
    return star(spec.route[0], 8, radius, radius)[1::2]


def _hold(spec: MarkSpec) -> list[Shape]:
    return [*spec.line(closed(hold_ring(spec)), 0.075), *spec.failure_sign_on_ring()]


def _build(spec: MarkSpec) -> list[Shape]:
    unit, at = spec.unit, np.array(spec.route[0])
    rim = Curve(star(at, 16, _RING * unit, _RING * unit)[np.arange(33) % 32])
    corner = at + np.array([-0.55, -0.55]) * unit
    plus = polylines(corner + np.array([[(-1, 0), (1, 0)], [(0, -1), (0, 1)]]) * 0.14 * unit)
    ring = spec.line(rim.trimmed(0, 0.2 * unit, 0).dashes(0.2 * unit, 0.2 * unit), 0.07)
    palette = spec.style.palette
    seal = Shape(circle(tuple(corner), 0.25 * unit), palette.paper, palette.ink, 0.04 * unit)
    return [*ring, seal, Shape(plus, stroke=palette.ink, width=0.08 * unit), *spec.failure_sign_on_ring()]


def _disband(spec: MarkSpec) -> list[Shape]:
    colour = "" if spec.status in _FAINT else spec.style.palette.arrow
    return [*spec.line(cross(spec.route[0], 0.4 * spec.unit), 0.1, colour), *spec.failure_sign_on_ring()]


def _burst(at: tuple[float, float], radius: float, spec: MarkSpec) -> list[Shape]:
    palette, radius = spec.style.palette, radius * spec.unit
    flame = palette.paper if spec.style.theme.monochrome else _FLAME
    return [
        Shape(closed(star(at, 9, radius, 0.55 * radius)), palette.arrow, palette.ink, 0.04 * spec.unit),
        Shape(closed(star(at, 9, 0.58 * radius, 0.3 * radius)), flame),
    ]


def _standoff(spec: MarkSpec) -> list[Shape]:
    return _burst(spec.route[0], 0.46, spec)


def _link(spec: MarkSpec) -> list[Shape]:
    """A line with a dot at each end."""
    curve = spec.curve(_CLEAR)
    knots = circle(tuple(curve.points[0]), 0.16 * spec.unit)
    knots.addPath(circle(tuple(curve.points[-1]), 0.16 * spec.unit))
    return [*spec.line(polylines([curve.points]), 0.11), *spec.solid(knots), *spec.failure_sign_on(curve)]


def _blast(spec: MarkSpec) -> list[Shape]:
    curve = spec.curve(0.95)
    trail = _dotted_arrow(curve, spec, spec.style.palette.ink)
    burst = [] if spec.status in _FAINT else _burst(spec.route[-1], 0.9, spec)
    return [*trail, *burst, *spec.failure_sign_on(curve)]


def _badge(spec: MarkSpec) -> list[Shape]:
    size = 0.65 if spec.at_piece else 1
    shift = QTransform.fromTranslate(*spec.route[0]).scale(size, size)
    return transformed(unit_figure(spec.symbol, spec.power_style, spec.style).shapes, shift)


_DRAWN: dict[MarkKind, Callable[[MarkSpec], list[Shape]]] = {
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
