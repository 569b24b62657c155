"""The few tools that mend what an import got wrong, above its preview."""

from functools import partial
from typing import ClassVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QActionGroup, QKeySequence, QPainter
from PySide6.QtWidgets import QToolBar, QWidget

from marchland.atlas import edits
from marchland.atlas.model import OFF_PAGE, Cover, Map, Point
from marchland.atlas.shapes import ground_at
from marchland.board import Terrain
from marchland.ui.canvas import Pointer
from marchland.ui.editor import marks
from marchland.ui.editor.tools.base import EditTool
from marchland.ui.editor.tools.knife import Knife
from marchland.ui.editor.tools.stamps import CentreStamp
from marchland.ui.editor.tools.stroke import natural_switch
from marchland.ui.editor.tools.sweeping import Merge, provinces_along
from marchland.ui.editor.workbench import Workbench
from marchland.ui.shell.actions import action


class _Recast(EditTool):
    """A click says what a province, or a piece of scenery or water, really is. A drag says it of many."""

    terrain: ClassVar[Terrain | None]

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._start: Point | None = None
        self._last: Point = (0, 0)
        self._swept: set[str] = set()

    @property
    def cursor(self) -> Qt.CursorShape:
        return Qt.CursorShape.PointingHandCursor

    @property
    def busy(self) -> bool:
        return self._start is not None

    def press(self, pointer: Pointer) -> bool:
        if ground_at(self.map, pointer.at) != OFF_PAGE:
            self._start = self._last = pointer.at
        return self.busy

    def move(self, pointer: Pointer) -> None:
        super().move(pointer)
        if self.busy and pointer.dragged:
            self._swept.update(provinces_along(self, self._last, pointer.unwrapped))
            self._last = pointer.unwrapped

    def release(self, pointer: Pointer) -> None:
        start, swept = self._start, sorted(self._swept)
        self.cancel()
        if start is not None:
            self.bench.select(())
            edit = partial(self._recast_all, swept) if len(swept) > 1 else partial(self._recast, start)
            self.bench.apply(self.title, edit)

    def cancel(self) -> None:
        self._start, self._swept = None, set()

    def _recast_all(self, provinces: list[str], map: Map) -> Map:
        if self.terrain is None:
            return edits.to_scenery(map, provinces)
        return edits.set_terrain(map, provinces, self.terrain)

    def _recast(self, place: Point, map: Map) -> Map:
        ground, part = edits.part_at(map, place)
        if self.terrain is None:
            return edits.to_scenery(map, [ground.province]) if ground.cover is Cover.OWN else map
        if ground.cover is Cover.OWN:
            return edits.set_terrain(map, [ground.province], self.terrain)
        return edits.draw_province(map, part, self.terrain)

    def paint_gesture(self, painter: QPainter) -> None:
        if self._swept:
            self.light(painter, sorted(self._swept))
        elif self.at and (ground := ground_at(self.map, self.at)) != OFF_PAGE:
            if ground.cover is Cover.OWN:
                self.light(painter, [ground.province])
            else:
                marks.area(painter, edits.part_at(self.map, self.at)[1], opacity=0.1)


class _Land(_Recast):
    title, icon, shortcut, terrain = "Land", "terrain", "L", Terrain.LAND
    purpose = "Click what should be a land province, or drag over several."


class _Sea(_Recast):
    title, icon, shortcut, terrain = "Sea", "waves", "S", Terrain.SEA
    purpose = "Click what should be a sea, or drag one stroke over all the seas."


class _Impassable(_Recast):
    title, icon, shortcut, terrain = "Impassable", "cancel", "I", Terrain.IMPASSABLE
    purpose = "Click a province that no unit may enter."


class _Scenery(_Recast):
    title, icon, shortcut, terrain = "Scenery", "island", "E", None
    purpose = "Click an island, a lake or a margin that is no province."


class _Join(Merge):
    title, shortcut = "Join", "J"
    purpose = "Click a province and then a piece that belongs to it, or drag from one over the others."


class _Part(Knife):
    title, shortcut = "Part", "P"
    purpose = "Drag along the border that was missed, or click its corners and press Enter."


class MendingBar(QToolBar):
    def __init__(self, parent: QWidget, bench: Workbench) -> None:
        super().__init__("Mend", parent)
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        self.setIconSize(QSize(20, 20))
        self._bench, choices = bench, QActionGroup(self)
        natural = natural_switch()
        natural.setParent(self)
        natural.hide()
        tools: list[EditTool] = [_Join(bench), _Part(bench, natural)]
        tools += [kind(bench) for kind in (_Land, _Sea, _Impassable, _Scenery, CentreStamp)]
        for tool in tools:
            use = partial(self._use, tool)
            made = action(self, tool.title, use, icon_name=tool.icon, keys=tool.shortcut, checked=False)
            choices.addAction(made)
        self.insertSeparator(choices.actions()[2])
        self.addSeparator()
        keys, document = QKeySequence.StandardKey, bench.document
        self._undo = action(self, "Undo", document.undo, icon_name="undo", keys=keys.Undo)
        self._redo = action(self, "Redo", document.redo, icon_name="redo", keys=(keys.Redo, "Ctrl+Y"))
        document.changed.connect(self._follow)
        choices.actions()[0].setChecked(True)
        self._follow()

    def _use(self, tool: EditTool, chosen: bool) -> None:
        if chosen:
            self._bench.view.set_tool(tool)
            self._bench.view.setFocus()

    def _follow(self) -> None:
        self._undo.setEnabled(self._bench.document.undo_label is not None)
        self._redo.setEnabled(self._bench.document.redo_label is not None)
