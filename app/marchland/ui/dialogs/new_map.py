"""File > New Map."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QLineEdit, QSpinBox, QWidget

from marchland.errors import MarchlandError
from marchland.mapmodel.build import blank
from marchland.mapmodel.model import Artwork, Map
from marchland.ui.app.pictures import choose_picture, fitted, read_picture
from marchland.ui.widgets.controls import button, label, named
from marchland.ui.widgets.layouts import row
from marchland.ui.widgets.message_boxes import FormDialog

_PAGES = {
    "Landscape": (1600, 1200),
    "Wide, for a world": (2400, 1200),
    "Square": (1400, 1400),
    "Portrait": (1200, 1600),
    "A4 or A3, landscape": (1697, 1200),
}
_GRID = 10
_SIDES = (100, 20_000)
_LONG_SIDES = (1200, 4000)
"""A traced picture gives the page its own size, within these."""


def empty_map(width: int = 1600, height: int = 1200) -> Map:
    return blank((width * _GRID, height * _GRID), _GRID)


class NewMapDialog(FormDialog):
    def __init__(self, parent: QWidget, picture: Path | None = None) -> None:
        super().__init__(parent, "New map", "Create")
        self._layer: Artwork | None = None
        self.title = QLineEdit(placeholderText="Untitled")
        self.shape = QComboBox(placeholderText="Custom")
        self.shape.addItems(list(_PAGES))
        self.sides = [QSpinBox(minimum=_SIDES[0], maximum=_SIDES[1], singleStep=100) for _ in range(2)]
        self.wraps = QCheckBox("The east edge &joins the west")
        self._picture = label("None", quiet=True)
        self._lay_out(self.form)
        self.shape.textActivated.connect(lambda name: self._set_size(_PAGES[name]))
        for side in self.sides:
            side.valueChanged.connect(self._name_shape)
        self._set_size(next(iter(_PAGES.values())))
        if picture:
            self._trace(picture)

    def map(self) -> Map:
        map = empty_map(*(side.value() for side in self.sides))
        return replace(
            map,
            setup=replace(map.setup, title=self.title.text().strip() or map.setup.title),
            wraps=self.wraps.isChecked(),
            artwork=(fitted(self._layer, map.size),) if self._layer else (),
        )

    def _lay_out(self, form: QFormLayout) -> None:
        width, height = map(named, self.sides, ("Width", "Height"))
        size = row((width, 1), label("×"), (height, 1), spacing=9)
        picture = row(
            (self._picture, 1), button("&Choose…", self._choose, icon_name="image-outline"), spacing=9
        )
        form.addRow("&Title", self.title)
        form.addRow("&Page", self.shape)
        form.addRow("Size", size)
        form.addRow("", self.wraps)
        form.addRow("Picture to trace", picture)
        form.addRow(label("The page starts as open sea. You can change all of this later.", quiet=True))

    def _set_size(self, size: tuple[int, int]) -> None:
        for side, value in zip(self.sides, size, strict=True):
            side.setValue(value)

    def _name_shape(self) -> None:
        size, sizes = tuple(side.value() for side in self.sides), list(_PAGES.values())
        self.shape.setCurrentIndex(next((n for n, known in enumerate(sizes) if known == size), -1))

    def _choose(self) -> None:
        if path := choose_picture(self):
            self._trace(path)

    def _trace(self, path: Path) -> None:
        try:
            self._layer = read_picture(path)
        except MarchlandError as error:
            self.show_error(str(error))
            return
        self.show_error("")
        width, height = self._layer.box[2:]
        scale = min(max(width, height, _LONG_SIDES[0]), _LONG_SIDES[1]) / max(width, height)
        self._set_size((round(width * scale), round(height * scale)))
        self._picture.setText(path.name)
        self.title.setText(self.title.text() or path.stem)
