"""Typing names on the map itself, one province after another."""

import math
from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QPainter

from marchland.atlas import edits
from marchland.atlas.coasts import Coast
from marchland.atlas.model import Map
from marchland.atlas.naming import is_placeholder
from marchland.atlas.shapes import Place, pole, unit_size
from marchland.board import Terrain
from marchland.ui.canvas import Pointer
from marchland.ui.editor.tools.base import EditTool, is_enter
from marchland.ui.editor.workbench import Workbench

_CLEAR_OF_WRITING = 2
"""In unit widths."""


def unnamed(map: Map) -> list[str]:
    return [id for id, province in map.provinces.items() if is_placeholder(province)]


def ask_name(bench: Workbench, province: str, then: Callable[[], None] | None = None) -> None:
    def keep(name: str) -> None:
        id, selected = edits.id_for_name(bench.map, province, name), province in bench.document.selection
        if bench.apply("Rename", lambda map: edits.set_name(map, province, name)) and selected:
            bench.select([id])

    facts = bench.map.provinces[province]
    bench.select([province])
    x, y = bench.view.drawing.spots(province).name.at
    if is_placeholder(facts) and _is_traced(bench.map):
        y += _CLEAR_OF_WRITING * unit_size(bench.map)
    bench.entry.ask((x, y), "" if is_placeholder(facts) else facts.name, keep, then)


def _is_traced(map: Map) -> bool:
    """Whether it lies over a picture, from which its names may have to be read."""
    return any(layer.reference and layer.visible for layer in map.artwork)


def ask_coast_name(bench: Workbench, province: str, coast: Coast) -> None:
    def keep(name: str) -> None:
        bench.apply("Rename coast", lambda map: edits.name_coast(map, province, coast.name, name))

    bench.entry.ask(coast.point, coast.name, keep)


class Name(EditTool):
    title, icon, shortcut = "Name", "form-textbox", "N"
    purpose = "Click a province and type its name. Enter goes on to the nearest that has none."

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._province = ""
        self._visited: set[str] = set()
        self._last: tuple[Place, Terrain] = ((0, 0), Terrain.LAND)

    @property
    def cursor(self) -> Qt.CursorShape:
        return Qt.CursorShape.IBeamCursor

    @property
    def hint(self) -> str:
        entry = self.bench.entry
        if not entry.asking or self._province not in self.map.provinces:
            return self.purpose
        id = (
            edits.id_for_name(self.map, self._province, entry.text())
            if entry.isModified()
            else self._province
        )
        return (
            f"Abbreviation: {id}. Enter goes on, and Escape stops. Still unnamed: {len(unnamed(self.map))}."
        )

    def activate(self) -> None:
        super().activate()
        self._visited, self._last = set(), ((0, 0), Terrain.LAND)
        if unnamed(self.map):
            self._go_on()

    def click(self, pointer: Pointer) -> None:
        if province := self.province_at(pointer.at):
            self._visited = set()
            self._ask(province)

    def key(self, event: QKeyEvent) -> bool:
        if starts := is_enter(event):
            self.activate()
        return starts

    def _ask(self, province: str) -> None:
        self._province = province
        self._visited.add(province)
        self._last = pole(self.map, province), self.map.provinces[province].terrain
        ask_name(self.bench, province, self._go_on)

    def _go_on(self) -> None:
        """Land is named before the sea, or the other way about, as a mind keeps to one kind of name."""
        map, (place, terrain) = self.map, self._last

        def remoteness(id: str) -> tuple[bool, float]:
            return map.provinces[id].terrain is not terrain, math.dist(place, pole(map, id))

        if waiting := [id for id in unnamed(map) if id not in self._visited]:
            nearest = min(waiting, key=remoteness)
            if _is_traced(map):
                self.view.zoom_to_provinces([nearest], glide=False)
            self._ask(nearest)
        elif not unnamed(map):
            self.bench.select(())
            if _is_traced(map):
                self.view.fit()
            self.view.notify("Every province has a name.")

    def paint_gesture(self, painter: QPainter) -> None:
        if not self.bench.entry.asking:
            self.light(painter, [self.province_at(self.at)])
