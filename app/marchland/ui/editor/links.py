"""Showing the board on the map: each link runs from where a unit stands to the border that it crosses."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

import shapely
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath

from marchland.board import Board, Movement, coast_of, province_of
from marchland.mapmodel.borders import borders_of
from marchland.mapmodel.coasts import Coast, coasts
from marchland.mapmodel.index import CACHED_PARTS
from marchland.mapmodel.model import Arc, Map
from marchland.mapmodel.shapes import Place, line_of, outline_arcs
from marchland.render.drawing import Drawing
from marchland.render.primitives import padded, polylines
from marchland.render.terrain import provinces_within
from marchland.ui.canvas import highlight, pen
from marchland.ui.editor import marks

_COLOURS = {Movement.ARMY: marks.ARMY, Movement.FLEET: marks.FLEET}
_WIDTHS = {Movement.ARMY: 2.6, Movement.FLEET: 1.4}
"""Where both take the same way, the army's line shows on each side of the fleet's."""
_DOTS = {Movement.ARMY: 4.8, Movement.FLEET: 3}
_Leg = tuple[Place, Place]


def _coast(map: Map, at: str) -> Coast | None:
    return next((coast for coast in coasts(map, province_of(at)) if coast.name == coast_of(at)), None)


@lru_cache(maxsize=CACHED_PARTS)
def _crossing(arc: Arc, spots: frozenset[Place]) -> Place:
    """Where the straightest way between two spots crosses a border, well clear of its ends."""
    line = line_of(arc)
    nearest = shapely.shortest_line(line, shapely.convex_hull(shapely.multipoints(sorted(spots)))).coords[0]
    share = line.project(shapely.Point(nearest), normalized=True)
    point = line.interpolate(min(max(share, 0.2), 0.8), normalized=True)
    return point.x, point.y


class _Routes:
    """The lines of links, as they are drawn at one scale."""

    def __init__(self, drawing: Drawing, scale: float) -> None:
        self._drawing, self._map, self._detailed = drawing, drawing.map, drawing.is_detailed(scale)

    def spot(self, at: str) -> Place:
        return (
            self._drawing.unit_position(at)
            if self._detailed
            else self._drawing.placer.approximate(province_of(at))[0]
        )

    def leg(self, here: str, there: str, movement: Movement) -> Iterator[_Leg]:
        """The half of a link that lies in `here`."""
        if exit_point := self._exit_point(here, there, movement):
            spot, (x, y), width = self.spot(here), exit_point, self._map.size[0]
            if self._map.wraps:
                x = width if x == 0 and spot[0] > width / 2 else x % width
            yield spot, (x, y)

    def _exit_point(self, here: str, there: str, movement: Movement) -> Place | None:
        """Where a unit leaves `here` for `there`: an arrow's end, or a place on their border."""
        map, ends = self._map, (province_of(here), province_of(there))
        for arrow in map.arrows:
            if arrow.armies if movement is Movement.ARMY else arrow.fleets:
                tips = {province_of(arrow.start): arrow.path[0], province_of(arrow.end): arrow.path[-1]}
                if tips.keys() == set(ends):
                    return tips[ends[0]]
        arcs = list(borders_of(map, ends[0]).get(ends[1], ()))
        if movement is Movement.FLEET:
            shores = [coast for at in (here, there) if (coast := _coast(map, at))]
            arcs = [arc for arc in arcs if all(arc in coast.arcs for coast in shores)]
            if not arcs and len(shores) == 2:
                return min(shores[0].nodes & shores[1].nodes, default=None)
        spots = frozenset(self.spot(at) for at in (here, there))
        return _crossing(max(arcs, key=lambda arc: arc.length), spots) if arcs else None


def paint_links(drawing: Drawing, board: Board, painter: QPainter, area: QRectF) -> None:
    """Every link that meets a part of the page."""
    scale = 1 / marks.pixel(painter)
    routes, provinces = _Routes(drawing, scale), provinces_within(drawing.map, padded(area, drawing.unit))
    weight = 1 if drawing.is_detailed(scale) else 0.5
    for movement, colour in _COLOURS.items():
        places = [at for id in sorted(provinces) for at in board.locations(id, movement)]
        links = board.links(movement)
        legs = (leg for at in places for to in links[at] for leg in routes.leg(at, to, movement))
        marks.stroke(painter, polylines(legs), colour, _WIDTHS[movement] * weight)
        marks.dots(painter, (routes.spot(at) for at in places), _DOTS[movement] * weight, colour, marks.HALO)


class Reach:
    """Where an army could go from a province, and a fleet from one of its coasts."""

    def __init__(self, drawing: Drawing, board: Board, at: str, scale: float) -> None:
        self.at, self._drawing, self._routes = at, drawing, _Routes(drawing, scale)
        self._name = board.provinces[province_of(at)].name
        starts = {Movement.ARMY: province_of(at), Movement.FLEET: at}
        self.targets = {
            movement: sorted(board.links(movement)[start])
            for movement, start in starts.items()
            if start in board.links(movement)
        }
        self._paths = {
            movement: polylines(
                leg
                for to in targets
                for ends in ((starts[movement], to), (to, starts[movement]))
                for leg in self._routes.leg(*ends, movement)
            )
            for movement, targets in self.targets.items()
        }
        self._edges = {movement: _edges(drawing.map, targets) for movement, targets in self.targets.items()}
        self._shore = _coast(drawing.map, at) if coast_of(at) else None

    def __str__(self) -> str:
        coast = f" on {coast_of(self.at)}" if coast_of(self.at) else ""
        who = {Movement.ARMY: "An army", Movement.FLEET: f"A fleet{coast}"}
        ways = [f"{who[m]} goes to {_listed(targets)}." for m, targets in self.targets.items()]
        return " ".join([f"{self._name} ({province_of(self.at)}).", *(ways or ["No unit can stand here."])])

    def paint(self, painter: QPainter) -> None:
        drawing = self._drawing
        # White, as a colour would pass for an owner's, and laid on so that lettering stays dark.
        lit = [to for targets in self.targets.values() for to in targets]
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Overlay)
        highlight(painter, drawing, lit, marks.HALO, fill=0.45, width=0)
        painter.restore()
        for movement in reversed(self.targets):
            marks.stroke(painter, self._edges[movement], _COLOURS[movement], 1)
        if self._shore:
            marks.glow(painter, marks.outline_path(_coarse(self._shore.lines, drawing.unit)), marks.FLEET)
        for movement, targets in self.targets.items():
            colour = _COLOURS[movement]
            style = Qt.PenStyle.SolidLine if movement is Movement.ARMY else Qt.PenStyle.DashLine
            painter.strokePath(self._paths[movement], pen(colour, 2, style))
            spots = (self._routes.spot(to) for to in targets)
            marks.dots(painter, spots, _DOTS[movement], colour, marks.HALO)
        if self._shore:
            marks.tag(painter, self._shore.point, self._shore.name, marks.FLEET)


def _edges(map: Map, locations: Iterable[str]) -> QPainterPath:
    """Without the page's edge, which on a wrapping map would pass for a border."""
    arcs = {arc for at in locations for arc in outline_arcs(map, province_of(at))}
    return polylines(arc.points for arc in arcs if not arc.is_frame)


def _coarse(lines: shapely.MultiLineString, unit: float) -> shapely.Geometry:
    return lines.simplify(unit / 20, preserve_topology=False)


def _listed(locations: Iterable[str]) -> str:
    return ", ".join(locations) or "no province"
