"""The panels of the Look tab: lettering and unit symbols, and the theme and its colours."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QGridLayout

from marchland.formats.fonts import read_font
from marchland.mapmodel.decorations import LABEL_TITLES
from marchland.mapmodel.edits.setup import validated
from marchland.mapmodel.model import Map, with_look
from marchland.mapmodel.palette import COLOUR_NAMES, THEMES, palette_of
from marchland.mapmodel.shapes import unit_size
from marchland.mapmodel.validate_decorations import NAME_SIZES
from marchland.render.symbols import UNIT_SETS, unit_set_icon
from marchland.ui.app.documents import MapDocument
from marchland.ui.editor.panels.controls import CheckBox, Colour, Dropdown, FromFile, Gallery, Number, Option
from marchland.ui.editor.panels.panel import Panel, add_rows, new_form
from marchland.ui.widgets.controls import button

_FROM_FILE = FromFile("Choose a font", "Fonts (*.ttf *.otf *.ttc)")
_OWN = object()
_COLUMNS = 2
_NOT_FOR_TEXT = ("Charis SIL", "Material Design Icons")


class LetteringAndUnits(Panel):
    def __init__(self, document: MapDocument) -> None:
        super().__init__(document)
        self._labels = self.bind(
            Dropdown([Option(labels, title) for labels, title in LABEL_TITLES.items()]),
            "Provinces show",
            lambda map, labels: with_look(map, labels=labels),
            "Players can choose otherwise in the View menu",
        )
        self._font = self.bind(
            Dropdown(), "Font", _set_font, "A font from a file is kept in the map, so everyone sees it"
        )
        self._size = self.bind(
            Number(*NAME_SIZES),
            "Size of names",
            lambda map, size: with_look(map, name_size=size),
            "A name that does not fit is still made smaller",
        )
        self._size.setSuffix(" %")
        self._size.setSingleStep(5)
        self._units = self.bind(
            Gallery(UNIT_SETS),
            "Unit symbols",
            lambda map, name: with_look(map, unit_set=name),
            "For a drawing of your own, see the unit kinds under Variant",
        )
        self.column.addLayout(form := new_form())
        add_rows(form, self._labels, self._font, self._size)
        self.column.addWidget(self._units)

    def subject(self) -> object:
        return self.map.look, self.map.font, self.map.setup.powers[:1]

    def fill(self) -> None:
        map, look = self.map, self.map.look
        installed = [
            family
            for family in QFontDatabase.families()
            if not (QFontDatabase.isPrivateFamily(family) or family.startswith(_NOT_FOR_TEXT))
        ]
        fonts = [Option("", "Charis (built in)"), Option(_FROM_FILE, "From a file…")]
        fonts += [Option(_OWN, f"{map.font.name} (in the map)")] if map.font else []
        fonts += [Option(look.font, f"{look.font} (not installed)")] * (look.font not in ("", *installed))
        self._font.offer([*fonts, *(Option(family, family) for family in installed)])
        self._font.put(_OWN if map.font else look.font)
        self._labels.put(look.labels)
        self._size.put(look.name_size)
        self._units.put(look.unit_set)
        self._units.show_icons({name: unit_set_icon(map, name) for name in UNIT_SETS})


def _set_font(map: Map, choice: object) -> Map:
    if isinstance(choice, Path):
        return validated(replace(with_look(map, font=""), font=read_font(choice)))
    return map if choice is _OWN else replace(with_look(map, font=choice), font=None)


class ThemeAndColours(Panel):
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
