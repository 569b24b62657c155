"""Canals, straits, barriers and red arrows: every exception to the borders is something to see."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

import numpy as np
import shapely
from PySide6.QtCore import QRectF
from shapely import MultiLineString

from marchland.atlas.borders import borders_of
from marchland.atlas.index import Arcs, index_of
from marchland.atlas.model import Arc, Arrow, Barrier, Canal, Cover, Ground, Map, Strait
from marchland.atlas.shapes import enclosed, line_of
from marchland.board import province_of
from marchland.render.curves import Curve, closed, head, slash, smooth
from marchland.render.ink import Figure, Ink, Line, Stamp, circle, polylines, translucent
from marchland.render.lettering import Face, Label
from marchland.render.style import Style


def exceptions(map: Map, style: Style) -> list[Stamp]:
    """One stamp for each. An exception that an edit left alone has the same figure."""
    by_ground = index_of(map.arcs).by_ground
    figures = [
        *(canal_figure(canal, by_ground.get(Ground(canal.province)), style) for canal in map.canals),
        *(strait_figure(_border(map, strait), style) for strait in map.straits),
        *(barrier_figure(barrier, _border(map, barrier), style) for barrier in map.barriers),
        *(arrow_figure(arrow, style) for arrow in map.arrows),
    ]
    return [stamp for figure in figures if figure.inks for stamp in _copies(figure, map)]


def course(map: Map, thing: Arrow | Canal | Strait | Barrier) -> MultiLineString:
    """The lines along which an exception is drawn."""
    if isinstance(thing, Arrow | Canal):
        return MultiLineString([np.vstack([smooth(thing.path), thing.path[-1]])])
    return MultiLineString([line_of(arc) for arc in _border(map, thing)])


def _border(map: Map, thing: Strait | Barrier) -> tuple[Arc, ...]:
    return borders_of(map, province_of(thing.first)).get(province_of(thing.second), ())


def _copies(figure: Figure, map: Map) -> Iterator[Stamp]:
    for shift in map.shifts:
        if figure.bounds.translated(shift, 0).intersects(QRectF(0, 0, *map.size)):
            yield Stamp(figure, (shift, 0))


def _waterway(dug: list[Curve], afloat: list[Curve], style: Style) -> list[Ink]:
    """Through land it is water between two banks, and over open water a darker stream."""
    palette, unit = style.palette, style.unit
    channel, lane = (polylines(curve.points for curve in curves) for curves in (dug, afloat))
    inks = [
        Ink(lane, stroke=translucent(palette.sea_border, 0.6), width=0.13 * unit),
        Ink(channel, stroke=palette.shore, width=0.21 * unit),
        Ink(channel, stroke=palette.shallows, width=0.13 * unit),
    ]
    return [ink for ink in inks if not ink.path.isEmpty()]


@lru_cache(maxsize=1024)
def canal_figure(canal: Canal, land: Arcs | None, style: Style) -> Figure:
    """`land` is the arcs around its province's own ground. Without them it is all dug."""
    curve, unit = Curve(smooth(canal.path)), style.unit
    along = curve.stations(unit / 10)
    dry = np.ones(len(along), bool)
    if land:
        dry[:] = shapely.intersects_xy(enclosed(land, Ground(canal.province)), *curve.at(along).T)
    cuts = [0, *(np.flatnonzero(dry[1:] != dry[:-1]) + 1).tolist(), len(along) - 1]
    stretches = [(dry[a], curve.between(along[a], along[b])) for a, b in pairwise(cuts) if b > a]
    dug = [part for on_land, part in stretches if on_land and part.length > min(unit / 3, curve.length / 2)]
    afloat = [part for _, part in stretches if part not in dug and part.length > unit / 5]
    locks = (
        Ink(circle(tuple(end), 0.1 * unit), style.palette.paper, style.palette.shore, 0.05 * unit)
        for end in curve.points[[0, -1]]
    )
    return Figure((*_waterway(dug, afloat, style), *locks))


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
    dug = tuple(arc for arc in arcs if Cover.WATER not in (arc.left.cover, arc.right.cover))
    bridge = polylines([longest.offset(np.full(2, longest.length / 2), np.array([-0.24, 0.24]) * unit)])
    return Figure(
        (
            *_waterway(_runs(dug, unit), _runs(tuple(arc for arc in arcs if arc not in dug), unit), style),
            Ink(bridge, stroke=style.palette.border, width=0.2 * unit),
            Ink(bridge, stroke=style.palette.land, width=0.11 * unit),
        )
    )


@lru_cache(maxsize=1024)
def barrier_figure(barrier: Barrier, arcs: tuple[Arc, ...], style: Style) -> Figure:
    """A heavy line with teeth."""
    if not arcs:
        return Figure(())
    unit, colour, runs = style.unit, style.palette.border, _runs(arcs, style.unit)
    teeth = [
        tooth
        for run in runs
        for tooth in np.stack(
            [run.offset(run.stations(0.26 * unit), side * unit) for side in (-0.13, 0.13)], 1
        )
    ]
    longest = max(runs, key=lambda run: run.length)
    return Figure(
        (
            Ink(polylines(run.points for run in runs), stroke=colour, width=0.11 * unit),
            Ink(polylines(teeth), stroke=colour, width=0.06 * unit),
            *_seal(barrier, longest.at(longest.length / 2), colour, style, struck=True),
        )
    )


@lru_cache(maxsize=4096)
def arrow_figure(arrow: Arrow, style: Style) -> Figure:
    """Solid, or dashed where retreats may not use it; a head at each end that it leads to."""
    curve, unit, colour = Curve(smooth(arrow.path)), style.unit, style.palette.arrow
    size = min(0.42 * unit, curve.length / 2.5)
    heads = [head(curve.points[-1], curve.heading(curve.length - size / 2), size, 0.85 * size)]
    if not arrow.one_way:
        heads.append(head(curve.points[0], -curve.heading(size / 2), size, 0.85 * size))
    shaft = curve.between(0 if arrow.one_way else 0.8 * size, curve.length - 0.8 * size)
    line = polylines([shaft.points]) if arrow.retreats else shaft.dashes(0.2 * unit, 0.2 * unit)
    tips = closed(*heads)
    if arrow.one_way:
        tips.addPath(circle(tuple(curve.points[0]), 0.1 * unit))
    return Figure(
        (
            Ink(line, stroke=style.palette.paper, width=0.16 * unit),
            Ink(tips, stroke=style.palette.paper, width=0.07 * unit),
            Ink(line, stroke=colour, width=0.09 * unit),
            Ink(tips, fill=colour),
            *_seal(arrow, curve.at(curve.length / 2), colour, style),
        )
    )


def _seal(thing: Arrow | Barrier, at: Line, colour: str, style: Style, struck: bool = False) -> list[Ink]:
    """An A or an F in a ring, on what concerns only armies or only fleets."""
    if thing.armies == thing.fleets:
        return []
    unit, place = style.unit, (float(at[0]), float(at[1]))
    letter = Label(("A" if thing.armies else "F",), 0.38 * unit, Face.BOLD, place)
    inks = [Ink(circle(place, 0.25 * unit), style.palette.paper, colour, 0.05 * unit), *letter.inks(colour)]
    if struck:
        inks.append(Ink(slash(at, 0.17 * unit), stroke=style.palette.arrow, width=0.045 * unit))
    return inks
