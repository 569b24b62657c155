"""The list in which an author ticks the countries that are in play."""

from collections.abc import Collection, Sequence
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QGridLayout, QListWidget, QListWidgetItem, QWidget

from marchland.ui.widgets.controls import button

_TICKS = {True: Qt.CheckState.Checked, False: Qt.CheckState.Unchecked}


class CountryList(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.chosen: frozenset[str] | None = None
        """None until the author changes a tick."""
        self.list = QListWidget()
        self.list.setAccessibleName("Countries in play")
        self.list.setToolTip("The others are drawn as scenery.")
        self.list.setMinimumHeight(4 * self.fontMetrics().height())
        self.list.itemChanged.connect(self._read_ticks)
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.addWidget(self.list, 0, 0, 3, 1)
        for row, (text, on) in enumerate((("All", True), ("None", False))):
            grid.addWidget(each := button(text, partial(self._tick_all, on)), row, 1)
            each.setAutoDefault(False)

    def offer(self, countries: Sequence[str], ticked: Collection[str] | None) -> None:
        """List the countries. With None, all are ticked."""
        with QSignalBlocker(self.list):
            if list(countries) != [item.text() for item in self._items()]:
                self.list.clear()
                self.list.addItems(countries)
            for item in self._items():
                item.setCheckState(_TICKS[ticked is None or item.text() in ticked])

    def forget(self) -> None:
        self.chosen = None
        self.list.clear()

    def _items(self) -> list[QListWidgetItem]:
        return [self.list.item(row) for row in range(self.list.count())]

    def _tick_all(self, on: bool) -> None:
        if names := [item.text() for item in self._items()]:
            self.offer(names, None if on else ())
            self._read_ticks()

    def _read_ticks(self) -> None:
        self.chosen = frozenset(item.text() for item in self._items() if item.checkState() == _TICKS[True])
        self.changed.emit()
