"""The Province panel: the fields of the selected provinces."""

from functools import partial

from PySide6.QtWidgets import QWidget

from marchland.board import Board, Movement, coast_of, location, province_of
from marchland.mapmodel import edits
from marchland.mapmodel.model import Layout, Map
from marchland.ui.app.documents import MapDocument, totals
from marchland.ui.editor.panels.controls import MIXED, Dropdown, Option, Text
from marchland.ui.editor.panels.panel import Panel, add_rows, describe, new_form
from marchland.ui.editor.panels.province_fields import FIELDS, UNIT_POWER, MapLookup, ProvinceField
from marchland.ui.widgets.controls import button, label
from marchland.ui.widgets.layouts import add_parts
from marchland.wording import counted

_NOTHING = "Click a province to edit it. Select several to change them all at once."


class Inspector(Panel):
    def __init__(self, document: MapDocument) -> None:
        super().__init__(document)
        self._heading, self._summary = label(bold=True), label(quiet=True)
        self._body = QWidget()
        self._form = new_form(self._body)
        self._controls = {fact: fact.control() for fact in FIELDS}
        self._unit_coast = self.bind(
            Dropdown(), "Unit's coast", self._move_unit, "The coast that the fleet starts on"
        )
        for fact, control in self._controls.items():
            describe(control, fact.title, fact.hint)
            control.committed.connect(partial(self._change, fact))
            add_rows(self._form, control, *([self._unit_coast] if fact is UNIT_POWER else []))
        self._coasts: list[Text] = []
        self._auto_place = button("Place Name, Unit and Centre Automatically", self._reset_positions)
        add_parts(self.column, self._heading, self._body, self._summary, self._auto_place)

    @property
    def _ids(self) -> list[str]:
        return sorted(self.document.selection)

    def subject(self) -> object:
        return self.map, self.document.selection

    def fill(self) -> None:
        ids, lookup = self._ids, MapLookup(self.map)
        self._body.setVisible(bool(ids))
        self._auto_place.setVisible(any(_is_placed(self.map.layouts.get(id)) for id in ids))
        self._heading.setVisible(len(ids) != 1)
        self._heading.setText(f"{counted(len(ids), 'province')} selected" if ids else self.map.setup.title)
        if not ids:
            self._summary.setText(f"{', '.join(totals(self.map))}\n\n{_NOTHING}")
            return
        for fact, control in self._controls.items():
            values = {fact.read(lookup, id) for id in ids}
            if fact.options and isinstance(control, Dropdown):
                control.offer(fact.options(self.map))
            control.put(values.pop() if len(values) == 1 else MIXED)
            self._form.setRowVisible(control, len(ids) == 1 or not fact.new_id)
        self._fill_coasts(lookup, ids[0] if len(ids) == 1 else None)
        self._summary.setText(_reach(self.document.board, ids[0]) if len(ids) == 1 else "")

    def _fill_coasts(self, lookup: MapLookup, id: str | None) -> None:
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
        unit = lookup.units.get(id or "")
        on_a_coast = bool(names and unit and self.document.board.kinds[unit.kind].moves is Movement.FLEET)
        self._form.setRowVisible(self._unit_coast, on_a_coast)
        self._unit_coast.offer([Option(name, name) for name in names])
        self._unit_coast.put(coast_of(unit.at) if unit else None)

    def _change(self, fact: ProvinceField, value: object) -> None:
        if self._ids:
            fact.change(self, self._ids, value)

    def _move_unit(self, map: Map, coast: str) -> Map:
        unit = MapLookup(map).units[self._ids[0]]
        return edits.set_unit(map, location(province_of(unit.at), coast), unit.power, unit.kind)

    def _rename_coast(self, n: int, map: Map, name: str) -> Map:
        id = self._ids[0]
        return edits.name_coast(map, id, self.document.board.provinces[id].coasts[n], name)

    def _reset_positions(self) -> None:
        self.edit("Place automatically", lambda map: edits.reset_positions(map, self._ids))


def _is_placed(layout: Layout | None) -> bool:
    return layout is not None and layout != Layout(coast_names=layout.coast_names)


def _reach(board: Board, id: str) -> str:
    lines = []
    for movement, who in ((Movement.ARMY, "Armies"), (Movement.FLEET, "Fleets")):
        for at in board.locations(id, movement):
            where = f" on {coast_of(at)}" if coast_of(at) else ""
            lines.append(f"{who}{where} reach {', '.join(sorted(board.links(movement)[at])) or 'nothing'}.")
    return "\n".join(lines)
