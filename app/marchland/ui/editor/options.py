"""The controls of the tool options bar. None takes the keyboard from the map."""

from collections.abc import Mapping
from typing import Generic, TypeVar

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QButtonGroup,
    QCheckBox,
    QHBoxLayout,
    QLabel,
    QSizePolicy,
    QSlider,
    QToolButton,
    QWidget,
)

from marchland.ui.shell.actions import literal

_Value = TypeVar("_Value")


class Option(QWidget):
    """A caption and what follows it, in a row."""

    changed = Signal()

    def __init__(self, caption: str = "") -> None:
        super().__init__()
        self.row = QHBoxLayout(self)
        self.row.setContentsMargins(8, 0, 8, 0)
        self.row.setSpacing(2)
        self.setAccessibleName(caption)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)
        if caption:
            self.row.addWidget(QLabel(f"{caption}:"))
            self.row.addSpacing(4)

    def key(self, text: str) -> bool:
        """Take a typed character, if it is one of this option's."""
        return False


class Choice(Option, Generic[_Value]):
    """One of a few values, each with a name and a hint. If `numbered`, the keys 1 to 9 choose."""

    def __init__(
        self, caption: str, values: Mapping[_Value, tuple[str, str]], numbered: bool = False
    ) -> None:
        super().__init__(caption)
        self._numbered = numbered
        self._values: dict[_Value, tuple[str, str]] = {}
        self._group = QButtonGroup(self)
        self._group.idClicked.connect(self.changed)
        self.offer(values)

    @property
    def value(self) -> _Value:
        return list(self._values)[self._group.checkedId()]

    @property
    def name(self) -> str:
        return self._values[self.value][0]

    def offer(self, values: Mapping[_Value, tuple[str, str]]) -> None:
        if values == self._values:
            return
        for old in self._group.buttons():
            self._group.removeButton(old)
            old.hide()
            old.deleteLater()
        self._values = dict(values)
        for number, (name, hint) in enumerate(values.values()):
            button = QToolButton(self, autoRaise=True)
            button.setText(literal(name))
            button.setCheckable(True)
            button.setChecked(number == 0)
            button.setStatusTip(hint)
            button.setToolTip(f"Key {number + 1}" if self._numbered and number < 9 else "")
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            self._group.addButton(button, number)
            self.row.addWidget(button)

    def key(self, text: str) -> bool:
        index = digit_index(text, len(self._values)) if self._numbered else None
        if index is not None:
            self._group.button(index).click()
        return index is not None


def digit_index(text: str, count: int) -> int | None:
    """Which of `count` things a key from 1 to 9 stands for."""
    keys = list("123456789"[:count])
    return keys.index(text) if text in keys else None


class Switch(Option):
    def __init__(self, text: str, hint: str, on: bool = False) -> None:
        super().__init__()
        self.box = QCheckBox(text)
        self.box.setChecked(on)
        self.box.setStatusTip(hint)
        self.box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.box.toggled.connect(self.changed)
        self.row.addWidget(self.box)

    @property
    def on(self) -> bool:
        return self.box.isChecked()


def switch_for(toggle: QAction) -> Switch:
    """A check box that works a checkable action."""
    made = Switch(toggle.iconText(), toggle.statusTip(), toggle.isChecked())
    made.box.clicked.connect(toggle.trigger)
    toggle.toggled.connect(made.box.setChecked)
    return made


class Size(Option):
    """A distance in pixels, so that zooming in makes the tool finer. The keys [ and ] change it."""

    def __init__(self, caption: str, hint: str, least: int, usual: int, most: int) -> None:
        super().__init__(caption)
        self._slider = QSlider(Qt.Orientation.Horizontal)
        self._slider.setRange(least, most)
        self._slider.setValue(usual)
        self._slider.setFixedWidth(130)
        self._slider.setAccessibleName(caption)
        self._slider.setStatusTip(hint)
        self._slider.setToolTip("Keys [ and ]")
        self._slider.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._slider.valueChanged.connect(self.changed)
        self.row.addWidget(self._slider)

    @property
    def pixels(self) -> int:
        return self._slider.value()

    def key(self, text: str) -> bool:
        if way := {"[": -1, "]": 1}.get(text):
            self._slider.setValue(self.pixels + way * max(2, self.pixels // 4))
        return bool(way)
