"""The sandbox: a page of brushes, and the tool that puts units and owners on the map with them."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import (
    QComboBox,
    QFormLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QWidget,
)

from marchland.board import Board, Unit, province_of
from marchland.board.calendar import phase_name
from marchland.errors import MarchlandError
from marchland.game import Position, editing
from marchland.game.messages.dates import phase_code
from marchland.game.messages.text import fold
from marchland.game.position import units_in
from marchland.game.record import Mode
from marchland.game.rules import seat_name
from marchland.mapmodel.shapes import ground_at
from marchland.render.symbols import unit_icon
from marchland.ui.canvas import MapView, Pointer, Tool, highlight
from marchland.ui.play import highlights
from marchland.ui.play.hit_test import nearest_location, piece_spots, province_meant
from marchland.ui.play.model import PlayModel
from marchland.ui.widgets.colours import swatch_of
from marchland.ui.widgets.controls import button, label, named
from marchland.ui.widgets.icons import icon
from marchland.ui.widgets.layouts import column, row
from marchland.wording import capitalised

OWNER, ERASER = "owner", "eraser"
"""The brushes that are no unit kind; those go by their letters, in upper case."""


def _sides(board: Board) -> list[str]:
    """The powers, and last the neutral."""
    return [*board.powers, *filter(None, [board.neutral])]


class SandboxPage(QWidget):
    def __init__(self, model: PlayModel) -> None:
        super().__init__()
        self._model = model
        self._board: Board | None = None
        self._special: Mapping[str, str] = {}
        """The brushes that the rules add in this phase."""
        self.powers = named(QListWidget(), "Power")
        self.brushes = named(QListWidget(), "What a click does")
        self.powers.currentRowChanged.connect(self._paint_brushes)
        self.phase = QComboBox(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert)
        self.phase.activated.connect(self._set_phase)
        if typed := self.phase.lineEdit():
            typed.returnPressed.connect(self._set_phase)
        self.place = QLineEdit(placeholderText="Or type it: Paris, STP/NC")
        self.place.returnPressed.connect(self._typed)
        self.clear = button("Remove All Units", lambda: self.edit("Remove all units", Position.without_units))
        form = QFormLayout()
        form.addRow("Place", self.place)
        form.addRow("Phase", self.phase)
        text = "Pick a power and a brush, then click provinces. A second click takes it back."
        self.setLayout(
            column(label(text, quiet=True), row(self.powers, self.brushes), form, self.clear, margin=10)
        )
        model.changed.connect(self._follow)
        self._follow()

    @property
    def power(self) -> str:
        return _sides(self._model.snapshot.board)[self.powers.currentRow()]

    @property
    def brush(self) -> str:
        return [*self._model.snapshot.board.kinds, OWNER, ERASER, *self._special][self.brushes.currentRow()]

    def edit(self, name: str, change: Callable[[Position], Position]) -> bool:
        return self._model.attempt(
            partial(self._model.change, name, lambda session: session.edit(change(session.position())))
        )

    def unit_in(self, province: str) -> Unit | None:
        units = units_in(self._model.snapshot.position.units)
        return next((unit for unit in units if province_of(unit.at) == province), None)

    def apply(self, province: str, choose: Callable[[tuple[str, ...]], str]) -> bool:
        """Use the brush on a province; a second time takes it back. `choose` picks among its coasts."""
        power, brush = self.power, self.brush
        if brush == ERASER:
            return self.remove(province)
        if brush in self._special:
            session = self._model.controller.session
            brushed = partial(editing.brushed, session.record, session.states, brush, province)
            return self.edit(self._special[brush], lambda _: brushed())
        if brush == OWNER:
            return self.edit("Set owner", partial(self._owned, province, power))

        def placed(position: Position) -> Position:
            unit = Unit(power, brush, choose(self.stands(brush, province)))
            return (
                position.without_unit(province)
                if unit == self.unit_in(province)
                else position.with_unit(unit)
            )

        return self.edit("Place unit", placed)

    def remove(self, province: str) -> bool:
        return not self.unit_in(province) or self.edit(
            "Remove unit", lambda position: position.without_unit(province)
        )

    def stands(self, letter: str, province: str) -> tuple[str, ...]:
        board = self._model.snapshot.board
        kind = board.kinds[letter]
        if locations := board.locations(province, kind.moves):
            return locations
        raise MarchlandError(f"no {kind.name} can stand in {board.provinces[province].name}")

    def _owned(self, province: str, power: str, position: Position) -> Position:
        facts = self._model.snapshot.board.provinces[province]
        if not facts.supply_centre:
            raise MarchlandError(f"{facts.name} is not a supply centre")
        return position.with_owner(province, None if position.owners.get(province) == power else power)

    def _typed(self) -> None:
        name, _, coast = (part.strip() for part in self.place.text().partition("/"))
        provinces = self._model.snapshot.board.provinces
        named = [
            id for id, facts in provinces.items() if fold(name) in map(fold, (facts.name, *facts.aliases))
        ]
        found = [name.upper()] if name.upper() in provinces else named

        def choose(locations: tuple[str, ...]) -> str:
            if len(locations) > 1 and (at := f"{found[0]}/{coast.upper()}") not in locations:
                raise MarchlandError(f"say which coast: {' or '.join(locations)}")
            return at if len(locations) > 1 else locations[0]

        if len(found) != 1:
            self._model.document.refused.emit(f"“{name}” does not name one province")
        elif self.apply(found[0], choose):
            self.place.clear()

    def _set_phase(self) -> None:
        session = self._model.controller.session
        known = editing.phases(session.record, session.states)
        phase = phase_code(session.board.setup, self.phase.currentText(), known)
        if phase != self._model.snapshot.public.phase:
            self.edit("Set phase", lambda position: position.with_phase(phase))
            self._follow()

    def _follow(self) -> None:
        if self._model.snapshot.mode is not Mode.SANDBOX:
            return
        session = self._model.controller.session
        special = editing.brushes(session.record, session.states)
        if session.board is not self._board or special != self._special:
            power = max(self.powers.currentRow(), 0) if session.board is self._board else 0
            self._board, self._special = session.board, special
            with QSignalBlocker(self.powers):
                self.powers.clear()
                for side in _sides(session.board):
                    name = seat_name(session.board, side)
                    self.powers.addItem(QListWidgetItem(swatch_of(session.board, side), name))
            self.brushes.clear()
            self.brushes.addItems([capitalised(kind.name) for kind in session.board.kinds.values()])
            self.brushes.addItem(QListWidgetItem(icon("flag-outline"), "Centre's owner"))
            self.brushes.addItem(QListWidgetItem(icon("eraser"), "Remove unit"))
            for text in self._special.values():
                self.brushes.addItem(QListWidgetItem(icon("brush"), text))
            self.brushes.setCurrentRow(0)
            self.powers.setCurrentRow(power)
        self.phase.clear()
        named = partial(phase_name, session.board.setup)
        self.phase.addItems([*map(named, editing.phases(session.record, session.states))])
        self.phase.setCurrentIndex(self.phase.findText(named(session.phase)))

    def _paint_brushes(self) -> None:
        for number, kind in enumerate(self._model.snapshot.board.kinds.values()):
            self.brushes.item(number).setIcon(unit_icon(self._model.map, kind.symbol, self.power))


class PlaceTool(Tool):
    def __init__(self, page: SandboxPage, view: MapView) -> None:
        self.view, self._page = view, page
        self._held: Unit | None = None
        self._pointer: Pointer | None = None

    @property
    def hint(self) -> str:
        return "Click a province to use the brush. Drag a unit to move it; right-click to remove it."

    def cancel(self) -> None:
        self._held = None

    def leave(self) -> None:
        self._pointer = None

    def move(self, pointer: Pointer) -> None:
        self._pointer = pointer

    def press(self, pointer: Pointer) -> bool:
        self._held = self._page.unit_in(self._province(pointer))
        return self._held is not None

    def release(self, pointer: Pointer) -> None:
        unit, self._held = self._held, None
        province = ground_at(self.view.map, pointer.at).province
        if not pointer.dragged:
            self.click(pointer)
        elif unit and province in self.view.map.provinces:
            self._page.edit("Move unit", partial(self._moved, unit, province, pointer))

    def click(self, pointer: Pointer) -> None:
        if province := self._province(pointer):
            self._page.apply(
                province, lambda locations: nearest_location(self.view.drawing, locations, pointer.at)
            )

    def context(self, pointer: Pointer) -> None:
        self._page.remove(self._province(pointer))

    def _moved(self, unit: Unit, province: str, pointer: Pointer, position: Position) -> Position:
        at = nearest_location(self.view.drawing, self._page.stands(unit.kind, province), pointer.at)
        return position.without_unit(unit.at).with_unit(unit._replace(at=at))

    def _province(self, pointer: Pointer) -> str:
        drawing = self.view.drawing
        return province_meant(drawing, piece_spots(drawing), pointer.at, self.view.map.provinces) or ""

    def paint(self, painter: QPainter) -> None:
        if pointer := self._pointer:
            highlight(
                painter, self.view.drawing, [self._province(pointer)], highlights.CHOSEN, fill=0.1, width=1.5
            )
            if self._held and pointer.dragged:
                highlights.aim(
                    painter, self.view.drawing, self.view.drawing.unit_position(self._held.at), pointer.at
                )
