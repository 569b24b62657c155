"""The kinds of unit that a variant has."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from string import ascii_uppercase
from typing import Any

from PySide6.QtGui import QIcon

from marchland.board import Movement, UnitKind
from marchland.formats.svg.symbol import read_unit_symbol
from marchland.mapmodel import edits
from marchland.mapmodel.edits.decorating import set_symbol
from marchland.mapmodel.model import Map
from marchland.mapmodel.validate import MAX_SUPPORT_RANGE
from marchland.render.symbols import symbol_names, unit_icon
from marchland.ui.app.documents import MapDocument
from marchland.ui.editor.panels.controls import SVG_FILE, CheckBox, Dropdown, Number, Option, Text
from marchland.ui.editor.panels.panel import FieldRow, ListPanel, add_rows

_MOVES = [Option(Movement.ARMY, "Over land, as an army"), Option(Movement.FLEET, "By sea, as a fleet")]
_STRENGTH = re.compile(r"[0-9]{1,4}(/[1-9][0-9]{0,2})?|[0-9]{0,4}\.[0-9]{1,3}")


def _strength(text: str) -> Fraction:
    if not _STRENGTH.fullmatch(text := text.replace(",", ".")):
        raise edits.EditRefused("A strength is a number such as 1, 1.5 or 2/3.")
    return Fraction(text)


def _name(text: str) -> str:
    if not text:
        raise edits.EditRefused("A unit kind needs a name.")
    return text


_READERS: dict[str, Callable[[str], object]] = {"strength": _strength, "letter": str.upper, "name": _name}


class UnitKinds(ListPanel):
    def __init__(self, document: MapDocument) -> None:
        super().__init__(document, "Unit kinds", "unit kind", "There are no kinds of unit.", rows=6)
        self._name = Text()
        self._symbol = Dropdown()
        rows: tuple[FieldRow, ...] = (
            ("name", self._name, "Kind's name", "What reports call it"),
            ("letter", Text(), "Letter", "What orders call it"),
            (
                "symbol",
                self._symbol,
                "Symbol",
                "In a drawing of your own, the chief colour becomes the power's",
            ),
            ("moves", Dropdown(_MOVES), "Moves", "Whether it moves like an army or a fleet"),
            ("strength", Text(), "Strength", "Such as 1, 1.5 or 2/3"),
            (
                "support_range",
                Number(1, MAX_SUPPORT_RANGE),
                "Support range",
                "1: where it could move. More: that many provinces away",
            ),
            ("convoyable", CheckBox(), "Can be convoyed", "Fleets may carry it"),
        )
        self._controls = self.bind_all(rows, self._set)
        add_rows(self.form, *self._controls.values())

    @property
    def _kind(self) -> UnitKind:
        return self.map.setup.kinds[self.row]

    def subject(self) -> object:
        return self.map.setup.kinds, self.map.symbols, self.map.look

    def entries(self) -> Sequence[tuple[QIcon, str]]:
        kinds = self.map.setup.kinds
        return [
            (unit_icon(self.map, kind.symbol), f"{kind.name.capitalize()}  ({kind.letter})") for kind in kinds
        ]

    def show_item(self) -> None:
        names = sorted({*symbol_names(), *(symbol.name for symbol in self.map.symbols)})
        options = [Option(name, name.replace("-", " ").capitalize()) for name in names]
        self._symbol.offer([*options, Option(SVG_FILE, "From an SVG file…")])
        self._symbol.show_icons({name: unit_icon(self.map, name) for name in names})
        for key, control in self._controls.items():
            control.put(getattr(self._kind, key))

    def add(self) -> None:
        taken = {kind.letter for kind in self.map.setup.kinds}
        letters = (letter * n for n in range(1, len(taken) + 2) for letter in ascii_uppercase[::-1])
        kind = UnitKind(next(letter for letter in letters if letter not in taken), "new kind", Movement.ARMY)
        if self.edit("Add unit kind", lambda map: edits.replace_kind(map, None, kind)):
            self.pick_last()
            self._name.begin()

    def remove(self) -> None:
        letter = self._kind.letter
        self.edit("Remove unit kind", lambda map: edits.replace_kind(map, letter, None))

    def _set(self, key: str, map: Map, value: Any) -> Map:
        if isinstance(value, Path):
            symbol = read_unit_symbol(value)
            if symbol.name in symbol_names():  # Or the bundled one could not be chosen again.
                symbol = replace(symbol, name=f"own-{symbol.name}")
            return set_symbol(map, self._kind.letter, symbol)
        changes: Any = {key: _READERS[key](value) if key in _READERS else value}
        return edits.replace_kind(map, self._kind.letter, replace(self._kind, **changes))
