"""A map's theme and colours."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QGridLayout

from marchland.atlas.model import Map
from marchland.atlas.palette import COLOUR_NAMES, THEMES, palette_of
from marchland.atlas.shapes import unit_size
from marchland.ui.editor.panels.controls import Colour, Flag, Number, Option, Pick
from marchland.ui.editor.panels.panel import Panel, add_rows, new_form
from marchland.ui.shell.documents import MapDocument
from marchland.ui.shell.widgets import button

_COLUMNS = 2


class Looks(Panel):
    def __init__(self, document: MapDocument) -> None:
        super().__init__(document)
        themes = Pick([Option(name, theme.title) for name, theme in THEMES.items()])
        self._theme = self.bind(
            themes, "Theme", lambda map, name: _with(map, theme=name), "Colours that you changed are kept"
        )
        self._size = self.bind(Number(1, 9999), "Unit size", _set_size, "Names and lines grow with the units")
        self._automatic = self.bind(Flag(), "Suit it to the provinces", _set_automatic)
        self.column.addLayout(form := new_form())
        add_rows(form, self._theme, self._size, self._automatic)
        self.column.addLayout(grid := QGridLayout())
        grid.setSpacing(0)
        self._colours = {}
        for n, name in enumerate(COLOUR_NAMES):
            title = name.replace("_", " ").capitalize()
            self._colours[name] = self.bind(Colour(title), f"{title} colour", partial(_set_colour, name))
            grid.addWidget(self._colours[name], *divmod(n, _COLUMNS))
        self._reset = button(
            "Use the Theme's Colours", lambda: self.edit("Reset colours", partial(_with, colours={}))
        )
        self.column.addWidget(self._reset)

    def subject(self) -> object:
        return self.map.look, unit_size(self.map)

    def fill(self) -> None:
        look, palette = self.map.look, palette_of(self.map.look)
        self._theme.put(look.theme)
        self._size.put(round(unit_size(self.map) / self.map.grid))
        self._automatic.put(look.unit_size is None)
        self._reset.setVisible(bool(look.colours))
        for name, control in self._colours.items():
            control.put(getattr(palette, name))


def _with(map: Map, **changes: Any) -> Map:
    return replace(map, look=replace(map.look, **changes))


def _set_size(map: Map, size: int) -> Map:
    return _with(map, unit_size=min(size * map.grid, max(map.size)))


def _set_automatic(map: Map, automatic: bool) -> Map:
    return _with(map, unit_size=None if automatic else unit_size(map))


def _set_colour(name: str, map: Map, colour: str) -> Map:
    return _with(map, colours={**map.look.colours, name: colour})
