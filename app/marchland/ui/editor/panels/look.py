"""A map's theme and colours."""

from functools import partial

from PySide6.QtWidgets import QGridLayout

from marchland.mapmodel.model import Map, with_look
from marchland.mapmodel.palette import COLOUR_NAMES, THEMES, palette_of
from marchland.mapmodel.shapes import unit_size
from marchland.ui.app.documents import MapDocument
from marchland.ui.editor.panels.controls import CheckBox, Colour, Dropdown, Number, Option
from marchland.ui.editor.panels.panel import Panel, add_rows, new_form
from marchland.ui.widgets.controls import button

_COLUMNS = 2


class Looks(Panel):
    def __init__(self, document: MapDocument) -> None:
        super().__init__(document)
        themes = Dropdown([Option(name, theme.title) for name, theme in THEMES.items()])
        self._theme = self.bind(
            themes, "Theme", lambda map, name: with_look(map, theme=name), "Colours that you changed are kept"
        )
        self._size = self.bind(Number(1, 9999), "Unit size", _set_size, "Names and lines grow with the units")
        self._automatic = self.bind(CheckBox(), "Fit to the provinces", _set_automatic)
        self._hide_arrows = self.bind(
            CheckBox(),
            "Arrows only at the pointer",
            lambda map, hide: with_look(map, hide_arrows=hide),
            "For a map with too many to read: a province's arrows show while it is pointed at",
        )
        self.column.addLayout(form := new_form())
        add_rows(form, self._theme, self._size, self._automatic, self._hide_arrows)
        self.column.addLayout(grid := QGridLayout())
        grid.setSpacing(0)
        self._colours = {}
        for n, name in enumerate(COLOUR_NAMES):
            title = name.replace("_", " ").capitalize()
            self._colours[name] = self.bind(Colour(title), f"{title} colour", partial(_set_colour, name))
            grid.addWidget(self._colours[name], *divmod(n, _COLUMNS))
        self._reset = button(
            "Use the Theme's Colours", lambda: self.edit("Reset colours", partial(with_look, colours={}))
        )
        self.column.addWidget(self._reset)

    def subject(self) -> object:
        return self.map.look, unit_size(self.map)

    def fill(self) -> None:
        look, palette = self.map.look, palette_of(self.map.look)
        self._theme.put(look.theme)
        self._size.put(round(unit_size(self.map) / self.map.grid))
        self._automatic.put(look.unit_size is None)
        self._hide_arrows.put(look.hide_arrows)
        self._reset.setVisible(bool(look.colours))
        for name, control in self._colours.items():
            control.put(getattr(palette, name))


def _set_size(map: Map, size: int) -> Map:
    return with_look(map, unit_size=min(size * map.grid, max(map.size)))


def _set_automatic(map: Map, automatic: bool) -> Map:
    return with_look(map, unit_size=None if automatic else unit_size(map))


def _set_colour(name: str, map: Map, colour: str) -> Map:
    return with_look(map, colours={**map.look.colours, name: colour})
