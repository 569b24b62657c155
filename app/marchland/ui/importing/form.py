"""The choices that an import makes for itself, shown so that the author can change them."""

import math

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import (
    QComboBox,
    QDoubleSpinBox,
    QFormLayout,
    QListWidget,
    QListWidgetItem,
    QSizePolicy,
    QWidget,
)

from marchland.formats.importing import Imported, ImportOptions, Source
from marchland.ui.shell.widgets import button

_MOST_ROWS = 6
_GAPS = {
    Source.PICTURE: "Raise this if provinces run together through dashed or broken lines. In pixels.",
    Source.LINES: "Ends of lines that are this near are joined. In the drawing's own units.",
}
_GAPS_BETWEEN_SHAPES = "Shapes that are this near share a border. In the drawing's own units."


class OptionsForm(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.options = ImportOptions()
        """What the author has chosen. The rest is left to the import."""
        self._variant = QComboBox()
        self._variant.setAccessibleName("Variant")
        self._variant.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._variant.textActivated.connect(lambda name: self._choose(ImportOptions(variant=name)))
        self._layers = QListWidget()
        self._layers.setAccessibleName("Layers")
        self._layers.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._layers.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        self._layers.itemChanged.connect(self._choose_layers)
        self._tolerance = QDoubleSpinBox()
        self._tolerance.setAccessibleName("Tolerance")
        self._tolerance.setKeyboardTracking(False)
        self._tolerance.valueChanged.connect(self._choose_tolerance)
        self._reset = button("Choose for Me", self._leave_to_import, icon_name="auto-fix")
        self._reset.setAutoDefault(False)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self._rows = QFormLayout(self)
        self._rows.setContentsMargins(0, 0, 0, 0)
        self._rows.addRow("&Variant:", self._variant)
        self._rows.addRow("La&yers:", self._layers)
        self._rows.addRow("Close &gaps up to:", self._tolerance)
        self._rows.addRow(self._reset)
        self._rows.setRowWrapPolicy(QFormLayout.RowWrapPolicy.WrapAllRows)
        self._rows.setRowVisible(self._variant, False)
        self._rows.setRowVisible(self._layers, False)
        self._reset.setEnabled(False)

    def show_choices(self, imported: Imported, asked: ImportOptions) -> None:
        """Show what an import used, when it was `asked` for these options."""
        used, self.options = imported.options, asked
        self._reset.setEnabled(bool(asked.layers) or asked.tolerance is not None)
        with QSignalBlocker(self._variant), QSignalBlocker(self._layers), QSignalBlocker(self._tolerance):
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
        self._tolerance.setToolTip(_GAPS.get(imported.kind, _GAPS_BETWEEN_SHAPES))
        self._rows.setRowVisible(self._variant, len(imported.variants) > 1)
        self._rows.setRowVisible(self._layers, bool(imported.layers))

    def _show_layers(self, names: tuple[str, ...], chosen: tuple[str, ...]) -> None:
        if names != tuple(item.text() for item in self._items()):
            self._layers.clear()
            self._layers.addItems(names)
            rows = min(len(names), _MOST_ROWS)
        else:
            rows = 0
        for item in self._items():
            item.setCheckState(Qt.CheckState.Checked if item.text() in chosen else Qt.CheckState.Unchecked)
        if rows:
            self._layers.setFixedHeight(rows * self._layers.sizeHintForRow(0) + 2 * self._layers.frameWidth())
            self._layers.scrollToItem(
                next((i for i in self._items() if i.text() in chosen), self._items()[0])
            )

    def _items(self) -> list[QListWidgetItem]:
        return [self._layers.item(row) for row in range(self._layers.count())]

    def _choose_layers(self) -> None:
        # With none ticked the author is between two choices, so there is nothing to import yet.
        if names := tuple(i.text() for i in self._items() if i.checkState() is Qt.CheckState.Checked):
            self._choose(ImportOptions(names, self.options.tolerance, self.options.variant))

    def _choose_tolerance(self, width: float) -> None:
        self._choose(ImportOptions(self.options.layers, width, self.options.variant))

    def _leave_to_import(self) -> None:
        self._choose(ImportOptions(variant=self.options.variant))

    def _choose(self, options: ImportOptions) -> None:
        self.options = options
        self._reset.setEnabled(True)
        self.changed.emit()
