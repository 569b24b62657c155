"""Showing the board on the map: each link runs from where a unit stands to the border that it crosses."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

import shapely
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from marchland.atlas.borders import borders_of
from marchland.atlas.coasts import Coast, coasts, nearest_coast
from marchland.atlas.index import CACHED_PARTS
from marchland.atlas.model import Arc, Map
from marchland.atlas.shapes import Place, line_of
from marchland.board import Board, Movement, coast_of, location, province_of
from marchland.render.drawing import Drawing
from marchland.render.ground import provinces_within
from marchland.render.ink import padded, polylines
from marchland.ui.canvas import highlight, pen
from marchland.ui.editor import marks

_COLOURS = {Movement.ARMY: marks.ARMY, Movement.FLEET: marks.FLEET}
_Leg = tuple[Place, Place]


def _coast(map: Map, at: str) -> Coast | None:
    return next((coast for coast in coasts(map, province_of(at)) if coast.name == coast_of(at)), None)


@lru_cache(maxsize=CACHED_PARTS)
def _middle(arc: Arc) -> Place:
    point = line_of(arc).interpolate(0.5, normalized=True)
    return point.x, point.y


def _gate(map: Map, here: str, there: str, movement: Movement) -> Place | None:
    """Where a unit leaves `here` for `there`: an arrow's end, or a place on their border."""
    ends = province_of(here), province_of(there)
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
    return _middle(max(arcs, key=lambda arc: arc.length)) if arcs else None


def _leg(drawing: Drawing, here: str, there: str, movement: Movement) -> Iterator[_Leg]:
    """The half of a link that lies in `here`."""
    map, spot = drawing.map, drawing.unit_spot(here)
    if gate := _gate(map, here, there, movement):
        x = gate[0] % map.size[0] if map.wraps else gate[0]
        on_east_edge = map.wraps and x == 0 and spot[0] > map.size[0] / 2
        yield spot, (map.size[0] if on_east_edge else x, gate[1])


def paint_links(drawing: Drawing, board: Board, painter: QPainter, area: QRectF) -> None:
    """Every link that meets a part of the page."""
    provinces = sorted(provinces_within(drawing.map, padded(area, drawing.unit)))
    for movement, colour in _COLOURS.items():
        places = [at for id in provinces for at in board.locations(id, movement)]
        links = board.links(movement)
        legs = (leg for at in places for to in links[at] for leg in _leg(drawing, at, to, movement))
        marks.stroke(painter, polylines(legs), colour, 1.6)
        radius = 4.5 if movement is Movement.ARMY else 2.8
        marks.dots(painter, (drawing.unit_spot(at) for at in places), radius, colour, marks.HALO)


def fleet_location(map: Map, province: str, place: Place) -> str:
    """The province, with its coast nearest to a place if it has several."""
    found = coasts(map, province)
    return location(province, nearest_coast(found, place).name) if len(found) > 1 else province


class Reach:
    """Where an army could go from a province, and a fleet from one of its coasts."""

    def __init__(self, drawing: Drawing, board: Board, at: str) -> None:
        self.at, self._drawing = at, drawing
        self._name = board.provinces[province_of(at)].name
        starts = {Movement.ARMY: province_of(at), Movement.FLEET: at}
        self.targets = {
            movement: sorted(board.links(movement)[start])
            for movement, start in starts.items()
            if start in board.links(movement)
        }
        self._routes = {
            movement: polylines(
                leg
                for to in targets
                for ends in ((starts[movement], to), (to, starts[movement]))
                for leg in _leg(drawing, *ends, movement)
            )
            for movement, targets in self.targets.items()
        }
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
        for movement, targets in reversed(self.targets.items()):
            highlight(painter, drawing, targets, _COLOURS[movement], fill=0, width=1)
        if self._shore:
            marks.glow(painter, marks.outline_path(_coarse(self._shore.lines, drawing.unit)), marks.FLEET)
        for movement, targets in self.targets.items():
            colour, is_army = _COLOURS[movement], movement is Movement.ARMY
            style = Qt.PenStyle.SolidLine if is_army else Qt.PenStyle.DashLine
            painter.strokePath(self._routes[movement], pen(colour, 2, style))
            spots = (drawing.unit_spot(to) for to in targets)
            marks.dots(painter, spots, 5 if is_army else 3, colour, marks.HALO)
        if self._shore:
            marks.tag(painter, self._shore.point, self._shore.name, marks.FLEET)


def _coarse(lines: shapely.MultiLineString, unit: float) -> shapely.Geometry:
    return lines.simplify(unit / 20, preserve_topology=False)


def _listed(locations: Iterable[str]) -> str:
    return ", ".join(locations) or "no province"
