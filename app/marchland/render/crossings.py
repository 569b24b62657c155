"""Drawing canals, straits, barriers and red arrows."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

import numpy as np
import shapely
from PySide6.QtCore import QRectF
from shapely import MultiLineString

from marchland.board import SpecialCrossing, province_of
from marchland.mapmodel.borders import borders_of
from marchland.mapmodel.decorations import Face
from marchland.mapmodel.edits.rule_references import arrow_between
from marchland.mapmodel.index import Arcs, index_of
from marchland.mapmodel.model import Arc, Arrow, Barrier, Canal, Cover, Ground, Map, Strait
from marchland.mapmodel.shapes import Place, enclosed, line_of, unit_size
from marchland.render.curves import Curve, arrowhead, closed, slash, smooth
from marchland.render.placement.grid import distances
from marchland.render.primitives import Figure, Instance, Line, Shape, circle, polylines, with_alpha
from marchland.render.stubs import red_arrow, stub_paths, stubs_figure, stubs_of
from marchland.render.style import Style
from marchland.render.text import Label

_PIECE_REACH = 0.56
"""How far from its middle a piece hides what lies under it, in units' widths."""


def crossing_items(map: Map, style: Style) -> list[Instance]:
    """An instance for each crossing. One that an edit left alone keeps its figure."""
    by_ground = index_of(map.arcs).by_ground
    figures = [
        *(canal_figure(canal, by_ground.get(Ground(canal.province)), style) for canal in map.canals),
        *(strait_figure(_border(map, strait), style) for strait in map.straits),
        *(barrier_figure(barrier, _border(map, barrier), style) for barrier in map.barriers),
        *(arrow_figure(arrow, style) for arrow in map.drawn_arrows if not arrow.stubs),
        *(stubs_figure(stubs_of(map, a, style), a.retreats, style) for a in map.drawn_arrows if a.stubs),
    ]
    return [instance for figure in figures if figure.shapes for instance in copies_of(figure, map)]


def hidden_arrows_at(map: Map, province: str, style: Style) -> list[Instance]:
    """The arrows to draw while a province is pointed at, on a map that otherwise hides them."""
    arrows = map.arrows if map.look.hide_arrows else ()
    own = (arrow for arrow in arrows if province in (province_of(arrow.start), province_of(arrow.end)))
    return [instance for arrow in own for instance in copies_of(arrow_figure(arrow, style), map)]


def crossing_lines(map: Map, thing: Arrow | Canal | Strait | Barrier | SpecialCrossing) -> MultiLineString:
    """The lines along which a crossing is drawn. A special one has the middle of its arrow, or its border."""
    if isinstance(thing, SpecialCrossing):
        if arrow := arrow_between(map, thing.between):
            curve = Curve(smooth(arrow.path))
            reach = min(0.4 * unit_size(map), curve.length / 5)
            # The very middle of an arrow for armies or fleets alone has their letter.
            middle = curve.length / 2 + min(0.9 * unit_size(map), curve.length / 4) * (
                arrow.armies != arrow.fleets
            )
            return MultiLineString([curve.between(middle - reach, middle + reach).points])
        thing = Strait(*thing.between)
    if isinstance(thing, Arrow) and thing.stubs:
        return MultiLineString(stub_paths(thing, unit_size(map)))
    if isinstance(thing, Arrow | Canal):
        return MultiLineString([np.vstack([smooth(thing.path), thing.path[-1]])])
    return MultiLineString([line_of(arc) for arc in _border(map, thing)])


def _border(map: Map, thing: Strait | Barrier) -> tuple[Arc, ...]:
    return borders_of(map, province_of(thing.first)).get(province_of(thing.second), ())


def copies_of(figure: Figure, map: Map) -> Iterator[Instance]:
    for shift in map.shifts:
        if figure.bounds.translated(shift, 0).intersects(QRectF(0, 0, *map.size)):
            yield Instance(figure, (shift, 0))


def _waterway(on_land_parts: list[Curve], on_water_parts: list[Curve], style: Style) -> list[Shape]:
    """Draw a channel: water between two banks on land, and a darker line over open water."""
    palette, unit = style.palette, style.unit
    channel, lane = (
        polylines(curve.points for curve in curves) for curves in (on_land_parts, on_water_parts)
    )
    shapes = [
        Shape(lane, stroke=with_alpha(palette.sea_border, 0.6), width=0.13 * unit),
        Shape(channel, stroke=palette.shore, width=0.21 * unit),
        Shape(channel, stroke=palette.shallows, width=0.13 * unit),
    ]
    return [shape for shape in shapes if not shape.path.isEmpty()]


@lru_cache(maxsize=1024)
def canal_figure(canal: Canal, land: Arcs | None, style: Style) -> Figure:
    """Draw a canal. `land` is the arcs around its province's land; None takes it all for land."""
    curve, unit = Curve(smooth(canal.path)), style.unit
    along = curve.spaced(unit / 10)
    dry = np.ones(len(along), bool)
    if land:
        dry[:] = shapely.intersects_xy(enclosed(land, Ground(canal.province)), *curve.at(along).T)
    cuts = [0, *(np.flatnonzero(dry[1:] != dry[:-1]) + 1).tolist(), len(along) - 1]
    stretches = [(dry[a], curve.between(along[a], along[b])) for a, b in pairwise(cuts) if b > a]
    on_land_parts = [
        part for on_land, part in stretches if on_land and part.length > min(unit / 3, curve.length / 2)
    ]
    on_water_parts = [part for _, part in stretches if part not in on_land_parts and part.length > unit / 5]
    locks = (
        Shape(circle(tuple(end), 0.1 * unit), style.palette.paper, style.palette.shore, 0.05 * unit)
        for end in curve.points[[0, -1]]
    )
    return Figure((*_waterway(on_land_parts, on_water_parts, style), *locks))


def _runs(arcs: tuple[Arc, ...], unit: float) -> list[Curve]:
    merged = shapely.line_merge(MultiLineString([line_of(arc) for arc in arcs]))
    return [Curve(shapely.get_coordinates(run)) for run in shapely.get_parts(merged.simplify(unit / 30))]


@lru_cache(maxsize=1024)
def strait_figure(arcs: tuple[Arc, ...], style: Style) -> Figure:
    """A waterway along the border, with a bridge to show that armies still cross."""
    if not arcs:
        return Figure(())
    unit, runs = style.unit, _runs(arcs, style.unit)
    longest = max(runs, key=lambda run: run.length)
    on_land_parts = tuple(arc for arc in arcs if Cover.WATER not in (arc.left.cover, arc.right.cover))
    bridge = polylines([longest.offset(np.full(2, longest.length / 2), np.array([-0.24, 0.24]) * unit)])
    return Figure(
        (
            *_waterway(
                _runs(on_land_parts, unit),
                _runs(tuple(arc for arc in arcs if arc not in on_land_parts), unit),
                style,
            ),
            Shape(bridge, stroke=style.palette.border, width=0.2 * unit),
            Shape(bridge, stroke=style.palette.land, width=0.11 * unit),
        )
    )


@lru_cache(maxsize=1024)
def barrier_figure(barrier: Barrier, arcs: tuple[Arc, ...], style: Style) -> Figure:
    """Draw a barrier as a heavy line with teeth."""
    if not arcs:
        return Figure(())
    unit, colour, runs = style.unit, style.palette.border, _runs(arcs, style.unit)
    teeth = [
        tooth
        for run in runs
        for tooth in np.stack([run.offset(run.spaced(0.26 * unit), side * unit) for side in (-0.13, 0.13)], 1)
    ]
    longest = max(runs, key=lambda run: run.length)
    return Figure(
        (
            Shape(polylines(run.points for run in runs), stroke=colour, width=0.11 * unit),
            Shape(polylines(teeth), stroke=colour, width=0.06 * unit),
            *_unit_letter(barrier, longest.at(longest.length / 2), colour, style, struck=True),
        )
    )


@lru_cache(maxsize=4096)
def arrow_figure(arrow: Arrow, style: Style) -> Figure:
    """Draw an arrow, with a head at each end that it leads to. It is dashed if closed to retreats."""
    curve, unit, colour = Curve(smooth(arrow.path)), style.unit, style.palette.arrow
    size = min(0.42 * unit, curve.length / 2.5)
    heads = [arrowhead(curve.points[-1], curve.heading(curve.length - size / 2), size, 0.85 * size)]
    if not arrow.one_way:
        heads.append(arrowhead(curve.points[0], -curve.heading(size / 2), size, 0.85 * size))
    shaft = curve.between(0 if arrow.one_way else 0.8 * size, curve.length - 0.8 * size)
    tips = closed(*heads)
    if arrow.one_way:
        tips.addPath(circle(tuple(curve.points[0]), 0.1 * unit))
    letter = _unit_letter(arrow, curve.at(curve.length / 2), colour, style)
    return Figure((*red_arrow(shaft, tips, arrow.retreats, style), *letter))


@lru_cache(maxsize=4096)
def uncovered_head(
    arrow: Arrow, backwards: bool, piece: Place, style: Style, wrap_width: int
) -> Figure | None:
    """One of an arrow's heads, moved back along it until it is clear of a piece; None if it is already."""
    curve, unit = Curve(smooth(arrow.path[::-1] if backwards else arrow.path)), style.unit
    turns = round((curve.points[-1, 0] - piece[0]) / wrap_width) if wrap_width else 0
    size, along = min(0.42 * unit, curve.length / 2.5), curve.spaced(unit / 20)
    covered = distances(curve.at(along), (piece[0] + turns * wrap_width, piece[1])) < _PIECE_REACH * unit
    if not covered[along > curve.length - size].any():
        return None
    # It stays in its own half of the arrow, even if that puts it on top of the piece.
    tip = max(along[np.argmax(covered)], curve.length / 2 + size)
    head = closed(arrowhead(curve.at(tip), curve.heading(tip - size / 2), size, 0.85 * size))
    return Figure(
        (Shape(head, stroke=style.palette.paper, width=0.07 * unit), Shape(head, style.palette.arrow))
    )


def _unit_letter(
    thing: Arrow | Barrier, at: Line, colour: str, style: Style, struck: bool = False
) -> list[Shape]:
    """An A or an F in a ring, for a crossing that applies only to armies or only to fleets."""
    if thing.armies == thing.fleets:
        return []
    unit, place = style.unit, (float(at[0]), float(at[1]))
    letter = Label(("A" if thing.armies else "F",), 0.38 * unit, Face.BOLD, place)
    shapes = [
        Shape(circle(place, 0.25 * unit), style.palette.paper, colour, 0.05 * unit),
        *letter.shapes(colour),
    ]
    if struck:
        shapes.append(Shape(slash(at, 0.17 * unit), stroke=style.palette.arrow, width=0.045 * unit))
    return shapes
