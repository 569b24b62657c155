"""The tools above the import preview, which correct the importer's mistakes."""

from functools import partial
from typing import ClassVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QActionGroup, QKeySequence, QPainter
from PySide6.QtWidgets import QToolBar, QWidget

from marchland.board import Terrain
from marchland.mapmodel import edits
from marchland.mapmodel.model import OFF_PAGE, Cover, Map, Point
from marchland.mapmodel.shapes import ground_at
from marchland.ui.canvas import Pointer
from marchland.ui.editor import marks
from marchland.ui.editor.state import EditorState
from marchland.ui.editor.tools.base import EditTool
from marchland.ui.editor.tools.knife import Knife
from marchland.ui.editor.tools.merge_erase import Merge
from marchland.ui.editor.tools.stamps import CentreStamp
from marchland.ui.editor.tools.stroke import natural_switch
from marchland.ui.widgets.actions import action


class _TerrainTool(EditTool):
    """A click sets the terrain of a province, or of a piece of scenery or water. A drag sets it for many."""

    terrain: ClassVar[Terrain | None]

    def __init__(self, editor: EditorState) -> None:
        super().__init__(editor)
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
            self._swept.update(self.provinces_along(self._last, pointer.unwrapped))
            self._last = pointer.unwrapped

    def release(self, pointer: Pointer) -> None:
        start, swept = self._start, sorted(self._swept)
        self.cancel()
        if start is not None:
            self.editor.select(())
            edit = partial(self._set_all, swept) if len(swept) > 1 else partial(self._set_at, start)
            self.editor.apply(self.title, edit)

    def cancel(self) -> None:
        self._start, self._swept = None, set()

    def _set_all(self, provinces: list[str], map: Map) -> Map:
        if self.terrain is None:
            return edits.to_scenery(map, provinces)
        return edits.set_terrain(map, provinces, self.terrain)

    def _set_at(self, place: Point, map: Map) -> Map:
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


class _Land(_TerrainTool):
    title, icon, shortcut, terrain = "Land", "terrain", "L", Terrain.LAND
    purpose = "Click what should be a land province, or drag over several."


class _Sea(_TerrainTool):
    title, icon, shortcut, terrain = "Sea", "waves", "S", Terrain.SEA
    purpose = "Click what should be a sea, or drag one stroke over all the seas."


class _Impassable(_TerrainTool):
    title, icon, shortcut, terrain = "Impassable", "cancel", "I", Terrain.IMPASSABLE
    purpose = "Click a province that no unit may enter."


class _Scenery(_TerrainTool):
    title, icon, shortcut, terrain = "Scenery", "island", "E", None
    purpose = "Click an island, a lake or a margin that should not be a province."


class _Join(Merge):
    title, shortcut = "Join", "J"
    purpose = "Click a province and then a piece that belongs to it, or drag from one over the others."


class _Split(Knife):
    title, shortcut = "Split", "P"
    purpose = "Drag along the border that was missed, or click its corners and press Enter."


class CorrectionBar(QToolBar):
    def __init__(self, parent: QWidget, editor: EditorState) -> None:
        super().__init__("Corrections", parent)
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        self.setIconSize(QSize(20, 20))
        self._editor, choices = editor, QActionGroup(self)
        natural = natural_switch()
        natural.setParent(self)
        natural.hide()
        tools: list[EditTool] = [_Join(editor), _Split(editor, natural)]
        tools += [kind(editor) for kind in (_Land, _Sea, _Impassable, _Scenery, CentreStamp)]
        for tool in tools:
            use = partial(self._use, tool)
            action(
                self, tool.title, use, icon_name=tool.icon, keys=tool.shortcut, checked=False, group=choices
            )
        self.insertSeparator(choices.actions()[2])
        self.addSeparator()
        keys, document = QKeySequence.StandardKey, editor.document
        self._undo = action(self, "Undo", document.undo, icon_name="undo", keys=keys.Undo)
        self._redo = action(self, "Redo", document.redo, icon_name="redo", keys=(keys.Redo, "Ctrl+Y"))
        document.changed.connect(self._update_undo)
        choices.actions()[0].setChecked(True)
        self._update_undo()

    def _use(self, tool: EditTool, chosen: bool) -> None:
        if chosen:
            self._editor.view.set_tool(tool)
            self._editor.view.setFocus()

    def _update_undo(self) -> None:
        self._undo.setEnabled(self._editor.document.undo_label is not None)
        self._redo.setEnabled(self._editor.document.redo_label is not None)
