"""A player's choice of names or abbreviations on the board. It is remembered, and leaves the map as it is."""

from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QWidget

from marchland.mapmodel.decorations import LABEL_TITLES, Labels
from marchland.mapmodel.index import cached_for_map
from marchland.mapmodel.model import Map, with_look
from marchland.ui.app.preferences import settings
from marchland.ui.widgets.actions import action, menu

_SETTING = "labels"


@cached_for_map
def _with_labels(map: Map, /, labels: Labels) -> Map:
    return with_look(map, labels=labels)


class LabelChoice(QObject):
    changed = Signal()

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        stored = settings().value(_SETTING)
        self._labels = next((each for each in Labels if each == stored), None)
        self.menu, group = menu(parent, "&Names"), QActionGroup(self)
        for labels, title in (
            (None, "As the &Map Has Them"),
            *((key, f"&{t}") for key, t in LABEL_TITLES.items()),
        ):
            entry = action(
                self, title, hint="What is written in each province", checked=labels is self._labels
            )
            entry.triggered.connect(partial(self._choose, labels))
            self.menu.addAction(group.addAction(entry))

    def applied_to(self, map: Map) -> Map:
        """The same object each time, since the view repaints less for the same map."""
        return _with_labels(map, labels=self._labels) if self._labels else map

    def _choose(self, labels: Labels | None, _checked: bool = True) -> None:
        self._labels = labels
        settings().setValue(_SETTING, str(labels or ""))
        self.changed.emit()
