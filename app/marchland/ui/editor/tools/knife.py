"""The Knife tool."""

from collections.abc import Iterator

import shapely
from PySide6.QtGui import QPainter
from shapely.affinity import translate

from marchland.atlas import edits
from marchland.atlas.borders import borders_of
from marchland.atlas.edits import EditRefused, Over
from marchland.atlas.model import Map
from marchland.atlas.shapes import Place, arcs_within, ground_at, line_of, outline, pole
from marchland.ui.editor import marks
from marchland.ui.editor.options import Switch
from marchland.ui.editor.picking import copies
from marchland.ui.editor.tools.drawing import over_choice
from marchland.ui.editor.tools.stroke import StrokeTool
from marchland.ui.editor.workbench import Workbench

_Line = list[Place]
_ROUNDING = 2
_SHAVING_PIXELS = 5
"""A piece that is thinner on the screen comes of overshooting a border, or of grazing one."""
_WAITING = "The two sides of that cut still join the other way round. Cut again to part them."


class Knife(StrokeTool):
    """One cut cannot divide a ring, such as the sea around an island, so it waits for the next."""

    title, icon, shortcut = "Knife", "content-cut", "K"
    purpose = "Drag, or click, a line from border to border. It splits every province that it crosses."

    def __init__(self, bench: Workbench, natural: Switch) -> None:
        super().__init__(bench, natural)
        self._over = over_choice("Cut")
        self.options = (self._over, natural)
        self._waiting: list[_Line] = []

    @property
    def busy(self) -> bool:
        return self.drawing or bool(self._waiting)

    @property
    def hint(self) -> str:
        if self._waiting and not self.drawing:
            return "A dashed cut waits for another to meet it or to close the ring. Escape drops it."
        return super().hint

    def finish(self, line: _Line) -> None:
        over, earlier = self._over.value, self._waiting

        def cut(map: Map) -> Map:
            try:
                divided = edits.knife(map, line, over, earlier)
            except EditRefused:
                if not (spans := list(_spans(map, line, over))):
                    raise
                earlier.extend(spans)
                self.view.notify(_WAITING)
                return map
            return _without_shavings(map, divided, self.view.steps(_SHAVING_PIXELS))

        self.bench.select(())
        self.bench.apply("Cut", cut)
        self._waiting = [span for old in earlier for span in _spans(self.map, old, over)]

    def take_back(self) -> None:
        if self.drawing:
            super().take_back()
        else:
            self._waiting.pop()

    def cancel(self) -> None:
        super().cancel()
        self._waiting = []

    def paint_gesture(self, painter: QPainter) -> None:
        for span in self._waiting:
            marks.dashes(painter, span, width=2)
        super().paint_gesture(painter)


def _without_shavings(before: Map, map: Map, thinnest: float) -> Map:
    """Give each new piece that is too thin back to the rest of the province that it came from."""

    def origin(id: str) -> str:
        return ground_at(before, pole(map, id)).province

    for id in sorted(map.provinces.keys() - before.provinces.keys()):
        shape, place = outline(map, id), pole(map, id)
        if 2 * shape.area < thinnest * shape.length:
            kin = {other: arcs for other, arcs in borders_of(map, id).items() if origin(other) == origin(id)}
            if kin:
                map = edits.merge(map, [max(kin, key=lambda other: sum(a.length for a in kin[other])), id])
    if map.provinces.keys() == before.provinces.keys():
        raise EditRefused("That only shaves off a sliver. Zoom in to cut a piece so small.", place)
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
