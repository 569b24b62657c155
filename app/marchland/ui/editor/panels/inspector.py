"""The facts of the selected provinces."""

from functools import partial

from PySide6.QtWidgets import QWidget

from marchland.atlas import edits
from marchland.atlas.model import Layout, Map
from marchland.board import Board, Movement, coast_of, location, province_of
from marchland.prose import counted
from marchland.ui.editor.panels.controls import MIXED, Option, Pick, Text
from marchland.ui.editor.panels.facts import FACTS, UNIT_POWER, Fact, Sheet
from marchland.ui.editor.panels.panel import Panel, add_rows, describe, new_form
from marchland.ui.shell.documents import MapDocument
from marchland.ui.shell.totals import totals
from marchland.ui.shell.widgets import button, label

_NOTHING = "Click a province to see and change its facts. Select several to change them all at once."


class Inspector(Panel):
    def __init__(self, document: MapDocument) -> None:
        super().__init__(document)
        self._heading, self._summary = label(bold=True), label(quiet=True)
        self._body = QWidget()
        self._form = new_form(self._body)
        self._controls = {fact: fact.control() for fact in FACTS}
        self._unit_coast = self.bind(
            Pick(), "Unit's coast", self._move_unit, "The coast that the fleet starts on"
        )
        for fact, control in self._controls.items():
            describe(control, fact.title, fact.hint)
            control.committed.connect(partial(self._change, fact))
            add_rows(self._form, control, *([self._unit_coast] if fact is UNIT_POWER else []))
        self._coasts: list[Text] = []
        self._unplace = button("Place Name, Unit and Centre Automatically", self._forget_places)
        for widget in (self._heading, self._body, self._summary, self._unplace):
            self.column.addWidget(widget)

    @property
    def _ids(self) -> list[str]:
        return sorted(self.document.selection)

    def subject(self) -> object:
        return self.map, self.document.selection

    def fill(self) -> None:
        ids, sheet = self._ids, Sheet(self.map)
        self._body.setVisible(bool(ids))
        self._unplace.setVisible(any(_is_placed(self.map.layouts.get(id)) for id in ids))
        self._heading.setVisible(len(ids) != 1)
        self._heading.setText(f"{counted(len(ids), 'province')} selected" if ids else self.map.setup.title)
        if not ids:
            self._summary.setText(f"{_totals(self.map)}\n\n{_NOTHING}")
            return
        for fact, control in self._controls.items():
            values = {fact.read(sheet, id) for id in ids}
            if fact.options and isinstance(control, Pick):
                control.offer(fact.options(self.map))
            control.put(values.pop() if len(values) == 1 else MIXED)
            self._form.setRowVisible(control, len(ids) == 1 or not fact.new_id)
        self._fill_coasts(sheet, ids[0] if len(ids) == 1 else None)
        self._summary.setText(_reach(self.document.board, ids[0]) if len(ids) == 1 else "")

    def _fill_coasts(self, sheet: Sheet, id: str | None) -> None:
        names = self.document.board.provinces[id].coasts if id else ()
        while len(self._coasts) < len(names):
            rename = partial(self._rename_coast, len(self._coasts))
            self._coasts.append(
                self.bind(Text(), "Coast's name", rename, "As orders write it after the slash")
            )
            add_rows(self._form, self._coasts[-1])
        for n, control in enumerate(self._coasts):
            self._form.setRowVisible(control, n < len(names))
            if n < len(names):
                control.put(names[n])
                control.setAccessibleName(f"Name of coast {names[n]}")
        unit = sheet.units.get(id or "")
        on_a_coast = bool(names and unit and self.document.board.kinds[unit.kind].moves is Movement.FLEET)
        self._form.setRowVisible(self._unit_coast, on_a_coast)
        self._unit_coast.offer([Option(name, name) for name in names])
        self._unit_coast.put(coast_of(unit.at) if unit else None)

    def _change(self, fact: Fact, value: object) -> None:
        if self._ids:
            fact.change(self, self._ids, value)

    def _move_unit(self, map: Map, coast: str) -> Map:
        unit = Sheet(map).units[self._ids[0]]
        return edits.set_unit(map, location(province_of(unit.at), coast), unit.power, unit.kind)

    def _rename_coast(self, n: int, map: Map, name: str) -> Map:
        id = self._ids[0]
        return edits.name_coast(map, id, self.document.board.provinces[id].coasts[n], name)

    def _forget_places(self) -> None:
        self.edit("Place automatically", lambda map: edits.unplace(map, self._ids))


def _is_placed(layout: Layout | None) -> bool:
    return layout is not None and layout != Layout(coast_names=layout.coast_names)


def _totals(map: Map) -> str:
    return ", ".join(counted(number, noun) for noun, number in totals(map).items())


def _reach(board: Board, id: str) -> str:
    lines = []
    for movement, who in ((Movement.ARMY, "Armies"), (Movement.FLEET, "Fleets")):
        for at in board.locations(id, movement):
            where = f" on {coast_of(at)}" if coast_of(at) else ""
            lines.append(f"{who}{where} reach {', '.join(sorted(board.links(movement)[at])) or 'nothing'}.")
    return "\n".join(lines)
