"""The option that chooses a power for the Home and Unit tools, and adds new powers."""

from functools import partial, reduce

from PySide6.QtCore import Qt
from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QComboBox, QToolButton

from marchland.board import Power
from marchland.mapmodel import edits
from marchland.ui.editor.options import Option, digit_key
from marchland.ui.editor.state import EditorState
from marchland.ui.editor.text_entry import Entry
from marchland.ui.widgets.actions import action, literal
from marchland.ui.widgets.controls import named
from marchland.ui.widgets.icons import swatch
from marchland.ui.widgets.layouts import add_parts


class PowerPicker(Option):
    def __init__(self, editor: EditorState) -> None:
        super().__init__("Power")
        self._editor = editor
        self._powers: tuple[Power, ...] = ()
        self._list = named(QComboBox(placeholderText="None yet"), "Power")
        self.caption.setBuddy(self._list)
        self._list.setToolTip("Keys 1 to 9, [ and ]")
        self._list.setMinimumContentsLength(11)
        self._list.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._list.currentIndexChanged.connect(self.changed)
        self.entry = Entry("New powers")
        self.entry.setPlaceholderText("New: Rome, Carthage…")
        self.entry.setStatusTip("Type the names of new powers, with commas between them, and press Enter.")
        self.entry.setFixedWidth(180)
        self.entry.returnPressed.connect(self.add_typed)
        self.entry.escaped.connect(self._leave)
        hint = "Add the powers that are typed here, or one to be named later."
        add = QToolButton(autoRaise=True)
        add.setDefaultAction(action(add, "Add Power", self._add_any, icon_name="plus", hint=hint))
        add.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        add_parts(self.row, self._list, 6, self.entry, add)
        self._choices = QActionGroup(self)
        self._list.currentIndexChanged.connect(self._tick)
        self.command("Add Powers…", ("Return", "Enter"), self.entry.statusTip(), self.entry.setFocus)
        self.command("Previous Power", "[", "Choose the previous power.", partial(self._step, -1))
        self.command("Next Power", "]", "Choose the next power.", partial(self._step, 1))
        editor.document.changed.connect(self._list_powers)
        self._list_powers()

    @property
    def power(self) -> Power | None:
        return self._powers[self._list.currentIndex()] if self._powers else None

    def _step(self, way: int) -> None:
        if self._powers:
            self._list.setCurrentIndex((self._list.currentIndex() + way) % len(self._powers))

    def _tick(self, index: int) -> None:
        if index >= 0:
            self._choices.actions()[index].setChecked(True)

    def _list_powers(self) -> None:
        powers, chosen = self._editor.map.setup.powers, self._list.currentIndex()
        if powers != self._powers:
            self._powers = powers
            self._list.clear()
            self.withdraw(self._choices)
            for number, power in enumerate(powers):
                text, choose = literal(f"Power: {power.name}"), partial(self._list.setCurrentIndex, number)
                hint = f"Give homes and units to {power.name}."
                self._choices.addAction(self.command(text, digit_key(number), hint, choose, checked=False))
                self._list.addItem(swatch(power.colour), power.name)
            self._list.setCurrentIndex(min(max(chosen, 0), len(powers) - 1))
            self.offered.emit()

    def add_typed(self) -> None:
        names, first = [name for name in self.entry.text().split(",") if name.strip()], len(self._powers)
        if names and self._editor.apply("Add power", lambda map: reduce(edits.add_power, names, map)):
            self._list.setCurrentIndex(first)
        self._leave()

    def _add_any(self) -> None:
        self.entry.setText(self.entry.text().strip() or f"Power {len(self._powers) + 1}")
        self.add_typed()

    def _leave(self) -> None:
        self.entry.clear()
        self._editor.view.setFocus()
