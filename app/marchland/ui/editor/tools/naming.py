"""Typing names on the map itself, one province after another."""

import math
from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QPainter

from marchland.board import Terrain
from marchland.mapmodel import edits
from marchland.mapmodel.check.import_guesses import confirm_name, doubtful_names
from marchland.mapmodel.coasts import Coast
from marchland.mapmodel.model import Map
from marchland.mapmodel.naming import is_placeholder
from marchland.mapmodel.shapes import Place, pole, unit_size
from marchland.ui.canvas import Pointer
from marchland.ui.editor.state import EditorState
from marchland.ui.editor.tools.base import EditTool
from marchland.ui.widgets.actions import ENTER

_BELOW_PRINTED_NAME = 2
"""In unit widths."""


def unnamed(map: Map) -> list[str]:
    return [id for id, province in map.provinces.items() if is_placeholder(province)]


def to_name(map: Map) -> list[str]:
    """Return the provinces that have no name, or one that an import was unsure of."""
    return list(dict.fromkeys([*unnamed(map), *doubtful_names(map)]))


def ask_name(editor: EditorState, province: str, then: Callable[[], None] | None = None) -> None:
    def keep(name: str) -> None:
        id, selected = edits.id_for_name(editor.map, province, name), province in editor.document.selection
        if editor.apply("Rename", lambda map: edits.set_name(map, province, name)) and selected:
            editor.select([id])

    facts = editor.map.provinces[province]
    editor.select([province])
    x, y = editor.view.drawing.positions(province).name.at
    if _is_traced(editor.map):
        y += _BELOW_PRINTED_NAME * unit_size(editor.map)
    editor.entry.ask((x, y), "" if is_placeholder(facts) else facts.name, keep, then)


def _is_traced(map: Map) -> bool:
    """Whether it lies over a picture, from which its names may have to be read."""
    return any(layer.reference and layer.visible for layer in map.artwork)


def ask_coast_name(editor: EditorState, province: str, coast: Coast) -> None:
    def keep(name: str) -> None:
        editor.apply("Rename coast", lambda map: edits.name_coast(map, province, coast.name, name))

    editor.entry.ask(coast.point, coast.name, keep)


class Name(EditTool):
    title, icon, shortcut = "Name", "form-textbox", "N"
    purpose = (
        "Click a province and type its name. Enter goes on to the nearest that has none, or a doubtful one."
    )

    def __init__(self, editor: EditorState) -> None:
        super().__init__(editor)
        self._province = ""
        self._visited: set[str] = set()
        self._last: tuple[Place, Terrain] = ((0, 0), Terrain.LAND)

    @property
    def cursor(self) -> Qt.CursorShape:
        return Qt.CursorShape.IBeamCursor

    @property
    def hint(self) -> str:
        entry = self.editor.entry
        if entry.holding:
            return "Press Escape to finish, or click a province to rename it."
        if not entry.asking or self._province not in self.map.provinces:
            return self.purpose
        id = (
            edits.id_for_name(self.map, self._province, entry.text())
            if entry.isModified()
            else self._province
        )
        return (
            f"Abbreviation: {id}. Enter goes on, and Escape stops. Still to name: {len(to_name(self.map))}."
        )

    def activate(self) -> None:
        super().activate()
        self._visited, self._last = set(), ((0, 0), Terrain.LAND)
        if to_name(self.map):
            self._go_on()

    def click(self, pointer: Pointer) -> None:
        if province := self.province_at(pointer.at):
            self._visited = set()
            self._ask(province)

    def key(self, event: QKeyEvent) -> bool:
        if starts := event.key() in ENTER:
            self.activate()
        return starts

    def _ask(self, province: str) -> None:
        self._province = province
        self._visited.add(province)
        self._last = pole(self.map, province), self.map.provinces[province].terrain
        ask_name(self.editor, province, self._accept)

    def _accept(self) -> None:
        """Enter on a doubtful name says that it is right."""
        id = self._province
        if id in doubtful_names(self.map) and not is_placeholder(self.map.provinces[id]):
            self.editor.apply("Confirm name", lambda map: confirm_name(map, id))
        self._go_on()

    def _go_on(self) -> None:
        """Ask for the nearest unnamed province, finishing one terrain before starting another."""
        map, (place, terrain) = self.map, self._last

        def distance(id: str) -> tuple[bool, float]:
            return map.provinces[id].terrain is not terrain, math.dist(place, pole(map, id))

        if waiting := [id for id in to_name(map) if id not in self._visited]:
            nearest = min(waiting, key=distance)
            if _is_traced(map):
                self.view.zoom_to_provinces([nearest], glide=False)
            self._ask(nearest)
            return
        if not unnamed(map):
            self.editor.select(())
            if _is_traced(map):
                self.view.fit()
            self.view.notify("Every province has a name.")
        self.editor.entry.hold("Done. Press Esc")

    def paint_gesture(self, painter: QPainter) -> None:
        if not self.editor.entry.asking:
            self.light(painter, [self.province_at(self.at)])
