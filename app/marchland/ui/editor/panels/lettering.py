"""What is written in each province and in which font, and the period of the units' symbols."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtGui import QFontDatabase

from marchland.formats.fonts import read_font
from marchland.mapmodel.decorations import LABEL_TITLES
from marchland.mapmodel.edits.setup import validated
from marchland.mapmodel.model import Map, with_look
from marchland.mapmodel.validate_decorations import NAME_SIZES
from marchland.render.symbols import UNIT_SETS, unit_set_icon
from marchland.ui.app.documents import MapDocument
from marchland.ui.editor.panels.controls import Dropdown, FromFile, Gallery, Number, Option
from marchland.ui.editor.panels.panel import Panel, add_rows, new_form

_FROM_FILE = FromFile("Choose a font", "Fonts (*.ttf *.otf *.ttc)")
_OWN = object()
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
