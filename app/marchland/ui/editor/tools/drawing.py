"""Tools that make ground: Draw and Fill."""

from enum import Enum

from PySide6.QtGui import QPainter
from shapely import Polygon
from shapely.geometry.base import BaseGeometry

from marchland.atlas import edits
from marchland.atlas.edits import EditRefused, Over
from marchland.atlas.model import LAKE, OFF_PAGE, SCENERY, Ground, Map
from marchland.atlas.shapes import Place, ground_at
from marchland.board import Terrain
from marchland.render.ink import polylines
from marchland.ui.canvas import Pointer
from marchland.ui.editor import marks
from marchland.ui.editor.options import Choice, Switch
from marchland.ui.editor.tools.base import EditTool
from marchland.ui.editor.tools.stroke import StrokeTool
from marchland.ui.editor.workbench import Workbench


class Stuff(Enum):
    """What a shape is made into: a name, and a hint."""

    LAND = "Land", "A new land province."
    SEA = "Sea", "A new sea province."
    IMPASSABLE = "Impassable", "A new province that no unit may enter."
    SCENERY = "Scenery", "Land that is drawn but is no province."
    LAKE = "Lake", "Water that is drawn but is no province. For a lake that fleets sail, draw a sea."
    PART = "Part", "More of the selected province, such as an island or an enclave."
    WATERS = "Waters", "Water that the selected province takes in, as around an archipelago."

    def made(self, map: Map, area: BaseGeometry, selection: frozenset[str], over: Over = Over.ALL) -> Map:
        if self in (Stuff.SCENERY, Stuff.LAKE):
            return edits.paint(map, area, LAKE if self is Stuff.LAKE else SCENERY, over)
        if self not in (Stuff.PART, Stuff.WATERS):
            return edits.draw_province(map, area, Terrain[self.name], over)
        if len(selection) != 1:
            raise EditRefused("First select the one province that this is to belong to: Ctrl+click it.")
        (province,) = selection
        if self is Stuff.PART:
            return edits.paint(map, area, Ground(province), over)
        return edits.take_in(map, province, area)


def _stuff_choice() -> Choice[Stuff]:
    return Choice("Make", {stuff: stuff.value for stuff in Stuff})


def over_choice(caption: str, second: bool = False) -> Choice[Over]:
    return Choice(
        caption,
        {
            Over.ALL: ("Everything", "Change land and water alike."),
            Over.LAND: ("Only land", "Leave the water, and so the shore, as it is."),
            Over.WATER: ("Only water", "Leave the land as it is."),
        },
        second,
    )


def _selects(tool: EditTool, pointer: Pointer) -> bool:
    """Control and a click selects, so that a province can be given parts without a change of tool."""
    if pointer.control and not tool.busy:
        tool.bench.select([tool.province_at(pointer.at)])
        return True
    return False


class Draw(StrokeTool):
    title, icon, shortcut = "Draw", "draw", "D"
    purpose = "Drag a loop, or click its corners. The shape carves itself out of what lies under it."
    closed = True

    def __init__(self, bench: Workbench, natural: Switch) -> None:
        super().__init__(bench, natural)
        self._stuff, self._over = _stuff_choice(), over_choice("Over", second=True)
        self.options = (self._stuff, self._over, natural)

    def press(self, pointer: Pointer) -> bool:
        return not _selects(self, pointer) and super().press(pointer)

    def finish(self, line: list[Place]) -> None:
        stuff, over, selection = self._stuff.value, self._over.value, self.bench.document.selection
        self.bench.create(
            f"Draw {self._stuff.name.lower()}",
            lambda map: stuff.made(map, edits.area_within(line), selection, over),
        )

    def paint_line(self, painter: QPainter, line: list[Place]) -> None:
        palette, wet = self.view.drawing.style.palette, (Stuff.SEA, Stuff.LAKE, Stuff.WATERS)
        fill = palette.shallows if self._stuff.value in wet else palette.land
        painter.fillPath(polylines([line]), marks.tinted(fill, 0.6))
        if self.natural:
            marks.line(painter, line)
        else:
            marks.line(painter, line[:-1])
            marks.dashes(painter, line[-2:])


class Fill(EditTool):
    title, icon, shortcut = "Fill", "format-color-fill", "F"
    purpose = "Click one piece of ground, such as an island or a lake, to make it something else."

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._stuff = _stuff_choice()
        self.options = (self._stuff,)

    def click(self, pointer: Pointer) -> None:
        stuff, selection = self._stuff.value, self.bench.document.selection
        if not _selects(self, pointer):
            self.bench.create(
                "Fill", lambda map: stuff.made(map, edits.part_at(map, pointer.at)[1], selection)
            )

    def paint_gesture(self, painter: QPainter) -> None:
        if part := part_under(self.map, self.at):
            marks.area(painter, part)


def part_under(map: Map, place: Place | None) -> Polygon | None:
    return edits.part_at(map, place)[1] if place and ground_at(map, place) != OFF_PAGE else None
