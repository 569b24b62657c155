"""The Draw and Fill tools, which make provinces, lakes and scenery."""

from enum import Enum

from PySide6.QtGui import QPainter
from shapely import Polygon
from shapely.geometry.base import BaseGeometry

from marchland.board import Terrain
from marchland.mapmodel import edits
from marchland.mapmodel.edits import EditRefused, Over
from marchland.mapmodel.model import LAKE, OFF_PAGE, SCENERY, Ground, Map
from marchland.mapmodel.shapes import Place, ground_at
from marchland.render.primitives import polylines
from marchland.ui.canvas import Pointer
from marchland.ui.editor import marks
from marchland.ui.editor.options import Choice, Switch
from marchland.ui.editor.state import EditorState
from marchland.ui.editor.tools.base import EditTool
from marchland.ui.editor.tools.stroke import StrokeTool
from marchland.ui.widgets.colours import tinted


class ShapeKind(Enum):
    """What Draw or Fill makes. Each value is a name and a hint."""

    LAND = "Land", "A new land province."
    SEA = "Sea", "A new sea province."
    IMPASSABLE = "Impassable", "A new province that no unit may enter."
    SCENERY = "Scenery", "Land that is drawn but is no province."
    LAKE = "Lake", "Water that is drawn but is no province. For a lake that fleets sail, draw a sea."
    PART = "Part", "More of the selected province, such as an island or an enclave."
    WATERS = "Waters", "Water that belongs to the selected province, as around an archipelago."

    def made(self, map: Map, area: BaseGeometry, selection: frozenset[str], over: Over = Over.ALL) -> Map:
        if self in (ShapeKind.SCENERY, ShapeKind.LAKE):
            return edits.paint(map, area, LAKE if self is ShapeKind.LAKE else SCENERY, over)
        if self not in (ShapeKind.PART, ShapeKind.WATERS):
            return edits.draw_province(map, area, Terrain[self.name], over)
        if len(selection) != 1:
            raise EditRefused("First Ctrl+click the province that this should belong to.")
        (province,) = selection
        if self is ShapeKind.PART:
            return edits.paint(map, area, Ground(province), over)
        return edits.extend_outline(map, province, area)


def _kind_choice() -> Choice[ShapeKind]:
    return Choice("Make", {kind: kind.value for kind in ShapeKind})


OVER_NAMES = {
    Over.ALL: ("Everything", "Change land and water alike."),
    Over.LAND: ("Only land", "Leave the water, and so the shore, as it is."),
    Over.WATER: ("Only water", "Leave the land as it is."),
}


def over_choice(caption: str, second: bool = False) -> Choice[Over]:
    return Choice(caption, OVER_NAMES, second)


def _selects(tool: EditTool, pointer: Pointer) -> bool:
    """Control and a click selects, so that a province can be given parts without a change of tool."""
    if pointer.control and not tool.busy:
        tool.editor.select([tool.province_at(pointer.at)])
        return True
    return False


class Draw(StrokeTool):
    title, icon, shortcut = "Draw", "draw", "D"
    purpose = "Drag a loop, or click its corners. The new shape replaces whatever is under it."
    closed = True

    def __init__(self, editor: EditorState, natural: Switch) -> None:
        super().__init__(editor, natural)
        self._kind, self._over = _kind_choice(), over_choice("Over", second=True)
        self._follows = Switch(
            "Follow borders", "Shift+D", "Between two clicks on a border or a shore, keep to it.", on=True
        )
        self.options = (self._kind, self._over, natural, self._follows)

    @property
    def follows_borders(self) -> bool:
        return self._follows.on

    @property
    def makes_water(self) -> bool:
        return self._kind.value in (ShapeKind.SEA, ShapeKind.LAKE, ShapeKind.WATERS)

    def press(self, pointer: Pointer) -> bool:
        return not _selects(self, pointer) and super().press(pointer)

    def finish(self, line: list[Place]) -> None:
        kind, over, selection = self._kind.value, self._over.value, self.editor.document.selection

        def draw(map: Map) -> Map:
            drawn = kind.made(map, edits.area_within(line), selection, over)
            return edits.without_point_contacts(map, edits.without_scraps(map, drawn))

        self.editor.create(f"Draw {self._kind.name.lower()}", draw)

    def paint_line(self, painter: QPainter, line: list[Place]) -> None:
        palette = self.view.drawing.style.palette
        fill = palette.shallows if self.makes_water else palette.land
        painter.fillPath(polylines([line]), tinted(fill, 0.6))
        if self.natural or self.follows_borders:
            marks.line(painter, line)
        else:
            marks.line(painter, line[:-1])
            marks.dashes(painter, line[-2:])


class Fill(EditTool):
    title, icon, shortcut = "Fill", "format-color-fill", "F"
    purpose = "Click an area, such as an island or a lake, to turn it into the kind chosen above."

    def __init__(self, editor: EditorState) -> None:
        super().__init__(editor)
        self._kind = _kind_choice()
        self.options = (self._kind,)

    def click(self, pointer: Pointer) -> None:
        kind, selection = self._kind.value, self.editor.document.selection
        if not _selects(self, pointer):
            self.editor.create(
                "Fill", lambda map: kind.made(map, edits.part_at(map, pointer.at)[1], selection)
            )

    def paint_gesture(self, painter: QPainter) -> None:
        if part := part_under(self.map, self.at):
            marks.area(painter, part)


def part_under(map: Map, place: Place | None) -> Polygon | None:
    return edits.part_at(map, place)[1] if place and ground_at(map, place) != OFF_PAGE else None
