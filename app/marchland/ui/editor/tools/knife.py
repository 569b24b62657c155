"""The Knife tool."""

import math
from collections.abc import Iterator
from itertools import product

import shapely
from PySide6.QtGui import QPainter
from shapely.affinity import translate

from marchland.mapmodel import edits
from marchland.mapmodel.borders import borders_of
from marchland.mapmodel.edits import EditRefused, Over
from marchland.mapmodel.model import Map
from marchland.mapmodel.shapes import Place, arcs_within, ground_at, line_of, outline, pole
from marchland.ui.editor import marks
from marchland.ui.editor.hit_test import copies
from marchland.ui.editor.options import Choice, Switch
from marchland.ui.editor.state import EditorState
from marchland.ui.editor.tools.drawing import OVER_NAMES
from marchland.ui.editor.tools.stroke import StrokeTool

_Line = list[Place]
_ROUNDING = 2
_JOIN_PIXELS = 25
_SLIVER_PIXELS = 5
"""A piece thinner than this on the screen comes from overshooting or grazing a border."""
_WAITING = "The two sides of that cut are still connected elsewhere. Cut again to separate them."


class Knife(StrokeTool):
    """One cut cannot divide a ring, such as the sea around an island, so it waits for the next."""

    title, icon, shortcut = "Knife", "content-cut", "K"
    purpose = "Drag, or click, a line from border to border. It splits every province that it crosses."

    def __init__(self, editor: EditorState, natural: Switch) -> None:
        super().__init__(editor, natural)
        likely = (
            "Automatic",
            "Spare the land if the cut is mostly at sea, and the sea if it is mostly on land.",
        )
        self._over = Choice[Over | None](
            "Cut", {over: OVER_NAMES[over] if over else likely for over in (None, *Over)}
        )
        self.options = (self._over, natural)
        self._waiting: list[_Line] = []
        self._short: _Line = []
        """A cut that stopped short of a border, which the next may carry on."""

    @property
    def busy(self) -> bool:
        return self.drawing or bool(self._waiting or self._short)

    @property
    def makes_water(self) -> bool:
        return True

    @property
    def hint(self) -> str:
        if self._short and not self.drawing:
            return "Carry the dashed cut on from one of its ends to a border. Escape cancels."
        if self._waiting and not self.drawing:
            return "The dashed cut needs a second cut to split the province. Escape cancels."
        return super().hint

    def finish(self, line: _Line) -> None:
        drawn, earlier = self._joined_to_short_cut(line), self._waiting
        line, self._short = edits.reaching(self.map, drawn), []
        over = self._over.value or _likely_target(self.map, [line, *earlier])

        def cut(map: Map) -> Map:
            try:
                divided = edits.knife(map, line, over, earlier)
            except EditRefused:
                if not (spans := list(_spans(map, line, over))):
                    self._short = drawn if len(set(drawn)) > 1 else []
                    raise
                earlier.extend(spans)
                self.view.notify(_WAITING)
                return map
            divided = _without_slivers(map, divided, self.view.steps(_SLIVER_PIXELS))
            return edits.without_point_contacts(map, divided)

        self.editor.select(())
        self.editor.apply("Cut", cut)
        self._waiting = [span for old in earlier for span in _spans(self.map, old, over)]

    def _joined_to_short_cut(self, line: _Line) -> _Line:
        """The line, joined to the cut that stopped short if they meet end to end."""
        if not self._short:
            return line
        ways = product((self._short, self._short[::-1]), (line, line[::-1]))
        old, new = min(ways, key=lambda pair: math.dist(pair[0][-1], pair[1][0]))
        return [*old, *new[1:]] if math.dist(old[-1], new[0]) < self.view.steps(_JOIN_PIXELS) else line

    def undo_step(self) -> None:
        if self.drawing:
            super().undo_step()
        elif self._short:
            self._short = []
        else:
            self._waiting.pop()

    def cancel(self) -> None:
        super().cancel()
        self._waiting, self._short = [], []

    def paint_gesture(self, painter: QPainter) -> None:
        for span in filter(None, [*self._waiting, self._short]):
            marks.dashes(painter, span, width=2)
        super().paint_gesture(painter)


def _likely_target(map: Map, lines: list[_Line]) -> Over:
    """Land or water, if the lines cross far more of it from border to border."""
    land, water = (
        sum(shapely.LineString(span).length for line in lines for span in _spans(map, line, over))
        for over in (Over.LAND, Over.WATER)
    )
    return Over.LAND if land > 1.5 * water > 0 else Over.WATER if water > 1.5 * land > 0 else Over.ALL


def _without_slivers(before: Map, map: Map, thinnest: float) -> Map:
    """Give each new piece that is too thin back to the rest of the province that it came from."""

    def origin(id: str) -> str:
        return ground_at(before, pole(map, id)).province

    for id in sorted(map.provinces.keys() - before.provinces.keys()):
        shape, place = outline(map, id), pole(map, id)
        if 2 * shape.area < thinnest * shape.length:
            same_origin = {
                other: arcs for other, arcs in borders_of(map, id).items() if origin(other) == origin(id)
            }
            if same_origin:
                map = edits.merge(
                    map, [max(same_origin, key=lambda other: sum(a.length for a in same_origin[other])), id]
                )
    if map.provinces.keys() == before.provinces.keys():
        raise EditRefused("That would cut off only a sliver. Zoom in to cut a piece so small.", place)
    return map


def _spans(map: Map, line: _Line, over: Over) -> Iterator[_Line]:
    """The stretches of a line that cross a province from one border to another."""
    if len(set(line)) < 2:
        return
    for shift, _ in copies(map, (0, 0)):
        stroke = translate(shapely.LineString(line), shift)
        near = stroke.buffer(4 * _ROUNDING, quad_segs=1)
        borders = shapely.MultiLineString([line_of(arc) for arc in arcs_within(map, near.bounds)])
        loose = stroke.difference(borders.intersection(near).buffer(_ROUNDING))
        for span in shapely.get_parts(loose):
            if (
                span.length > 4 * _ROUNDING
                and shapely.dwithin(shapely.get_parts(span.boundary), borders, 2 * _ROUNDING).all()
            ):
                ground = ground_at(map, span.interpolate(0.5, normalized=True).coords[0])
                if ground.province and over.allows(map, ground):
                    yield list(span.coords)
