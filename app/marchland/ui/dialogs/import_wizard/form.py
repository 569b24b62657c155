"""The import's options: variant, layers, tolerance and names."""

import math
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import (
    QComboBox,
    QDoubleSpinBox,
    QFormLayout,
    QInputDialog,
    QListWidget,
    QSizePolicy,
    QWidget,
)

from marchland.errors import MarchlandError
from marchland.importers.name_list import split_names
from marchland.importers.result import Imported, ImportOptions, Source
from marchland.ui.app.pictures import choose_picture
from marchland.ui.widgets.controls import CheckList, button, named
from marchland.ui.widgets.message_boxes import tell

_MAX_ROWS = 6
_TOLERANCE_TIPS = {
    Source.PICTURE: "Raise this if provinces run together through dashed or broken lines. In pixels.",
    Source.LINES: "Ends of lines that are this close are joined. In the drawing's own units.",
}
_SHAPES_TOLERANCE_TIP = "Shapes that are this close share a border. In the drawing's own units."


class OptionsForm(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.options = ImportOptions()
        """The options that the author has set. The importer chooses the rest."""
        self._variant = named(QComboBox(), "Variant")
        self._variant.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._variant.textActivated.connect(lambda name: self._choose(ImportOptions(variant=name)))
        self._layers = named(CheckList(), "Layers")
        self._layers.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._layers.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        self._layers.itemChanged.connect(self._choose_layers)
        self._tolerance = named(QDoubleSpinBox(), "Tolerance")
        self._tolerance.setKeyboardTracking(False)
        self._tolerance.valueChanged.connect(self._choose_tolerance)
        make = partial(button, takes_enter=False)
        self._reset = make("Choose for Me", self._use_automatic, icon_name="auto-fix")
        self._names = make("List of Names…", self._ask_for_names, icon_name="format-list-text")
        self._names.setToolTip("Paste the provinces' names, and what was read is corrected against them.")
        self._names_picture = make("Picture of Names…", self._ask_for_picture, icon_name="image-text")
        self._names_picture.setToolTip(
            "Choose a second picture, which holds the names and fits over this one."
        )
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self._rows = QFormLayout(self)
        self._rows.setContentsMargins(0, 0, 0, 0)
        self._rows.addRow("&Variant:", self._variant)
        self._rows.addRow("La&yers:", self._layers)
        self._rows.addRow("Close &gaps up to:", self._tolerance)
        for each in (self._reset, self._names, self._names_picture):
            self._rows.addRow(each)
        self._rows.setRowWrapPolicy(QFormLayout.RowWrapPolicy.WrapAllRows)
        self._rows.setRowVisible(self._variant, False)
        self._rows.setRowVisible(self._layers, False)
        self._reset.setEnabled(False)

    def show_choices(self, imported: Imported, asked: ImportOptions) -> None:
        """Show the options that an import used, given those that it was `asked` for."""
        used, self.options = imported.options, asked
        self._reset.setEnabled(bool(asked.layers) or asked.tolerance is not None)
        with QSignalBlocker(self._variant), QSignalBlocker(self._tolerance):
            self._variant.clear()
            self._variant.addItems(imported.variants)
            self._variant.setCurrentText(used.variant or "")
            self._show_layers(imported.layers, used.layers)
            side = max(imported.map.size) / imported.map.grid
            step = 1 if imported.kind is Source.PICTURE else 10 ** round(math.log10(side / 1000))
            self._tolerance.setDecimals(
                0 if imported.kind is Source.PICTURE else max(0, 1 - round(math.log10(step)))
            )
            self._tolerance.setRange(0, max(side / 20, used.tolerance or 0))
            self._tolerance.setSingleStep(step)
            self._tolerance.setValue(used.tolerance or 0)
        self._tolerance.setSuffix(" pixels" if imported.kind is Source.PICTURE else "")
        self._tolerance.setToolTip(_TOLERANCE_TIPS.get(imported.kind, _SHAPES_TOLERANCE_TIP))
        self._rows.setRowVisible(self._variant, len(imported.variants) > 1)
        self._rows.setRowVisible(self._layers, bool(imported.layers))
        self._rows.setRowVisible(self._names, imported.kind in (Source.SHAPES, Source.LINES, Source.PICTURE))
        # A picture of names that was among the files cannot be changed here.
        can_choose = imported.kind is Source.PICTURE and used.names_picture == asked.names_picture
        self._rows.setRowVisible(self._names_picture, can_choose)
        for row in (self._tolerance, self._reset):
            self._rows.setRowVisible(row, imported.kind not in (Source.GEOJSON, Source.WEBDIPLOMACY))

    def _show_layers(self, names: tuple[str, ...], chosen: tuple[str, ...]) -> None:
        layers, is_new = self._layers, list(names) != self._layers.names
        layers.offer(names, chosen)
        if names and is_new:
            layers.setFixedHeight(
                min(len(names), _MAX_ROWS) * layers.sizeHintForRow(0) + 2 * layers.frameWidth()
            )
            layers.scrollToItem(layers.item(next((n for n, name in enumerate(names) if name in chosen), 0)))

    def _choose_layers(self) -> None:
        # With no layer ticked, wait for the author to tick another.
        if names := tuple(self._layers.ticked):
            self._choose(replace(self.options, layers=names))

    def _choose_tolerance(self, width: float) -> None:
        self._choose(replace(self.options, tolerance=width))

    def _use_automatic(self) -> None:
        self._choose(replace(self.options, layers=(), tolerance=None))

    def _ask_for_names(self) -> None:
        prompt, old = "Paste the provinces' names, one on each line:", "\n".join(self.options.names)
        text, accepted = QInputDialog.getMultiLineText(self, "List of names", prompt, old)
        try:
            if accepted and (names := split_names(text)) != self.options.names:
                self._choose(replace(self.options, names=names))
        except MarchlandError as error:
            tell(self, "The list cannot be used", str(error))

    def _ask_for_picture(self) -> None:
        if path := choose_picture(self):
            self._choose(replace(self.options, names_picture=path))

    def _choose(self, options: ImportOptions) -> None:
        self.options = options
        self._reset.setEnabled(True)
        self.changed.emit()
