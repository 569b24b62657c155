"""The controls of the tool options bar, each with its menu entries. None takes the focus on a click."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Generic, TypeVar

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import (
    QCheckBox,
    QLabel,
    QSizePolicy,
    QSlider,
    QToolButton,
    QWidget,
)

from marchland.ui.widgets.actions import Keys, action, literal
from marchland.ui.widgets.controls import named
from marchland.ui.widgets.layouts import action_button, add_parts, row

_Value = TypeVar("_Value")


class Option(QWidget):
    """A caption and what follows it, in a row. Its `actions` do the same from a menu or by a key."""

    changed = Signal()
    offered = Signal()
    """Its actions have been replaced."""

    def __init__(self, caption: str = "") -> None:
        super().__init__()
        self.row = row(margin=(8, 0, 8, 0), spacing=2)
        self.setLayout(self.row)
        self.setAccessibleName(caption)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)
        if caption:
            self.caption = QLabel(f"{caption}:")
            add_parts(self.row, self.caption, 4)

    def command(
        self, text: str, keys: Keys, hint: str, run: Callable[[], object], checked: bool | None = None
    ) -> QAction:
        """Its key works while the map has the keyboard, so that panels keep their digits."""
        made = action(self, text, keys=keys, hint=hint, checked=checked)
        made.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        made.triggered.connect(lambda: run())
        return made

    def button(self, text: str, keys: Keys, hint: str, run: Callable[[], object]) -> None:
        entry = self.command(f"{self.accessibleName()} {text}", keys, hint, run)
        entry.setIconText(text)
        self.row.addWidget(action_button(entry))

    def withdraw(self, group: QActionGroup) -> None:
        for old in group.actions():
            group.removeAction(old)
            self.removeAction(old)
            old.deleteLater()


def digit_key(index: int, modifier: str = "") -> Keys:
    """The first nine of a list have the keys 1 to 9."""
    return f"{modifier}{index + 1}" if index < 9 else ()


class Choice(Option, Generic[_Value]):
    """One of a few values, each with a name and a hint. Digits choose; in a `second` list, with Shift."""

    def __init__(self, caption: str, values: Mapping[_Value, tuple[str, str]], second: bool = False) -> None:
        super().__init__(caption)
        self._modifier = "Shift+" if second else ""
        self._values: dict[_Value, tuple[str, str]] = {}
        self._group = QActionGroup(self)
        self.offer(values)

    @property
    def value(self) -> _Value:
        return list(self._values)[self._group.actions().index(self._group.checkedAction())]

    @property
    def name(self) -> str:
        return self._values[self.value][0]

    def offer(self, values: Mapping[_Value, tuple[str, str]]) -> None:
        if values == self._values:
            return
        for old in self.findChildren(QToolButton):
            old.hide()
            old.deleteLater()
        self.withdraw(self._group)
        self._values = dict(values)
        for number, (name, hint) in enumerate(values.values()):
            text, keys = literal(f"{self.accessibleName()}: {name}"), digit_key(number, self._modifier)
            entry = self.command(text, keys, hint, self.changed.emit, checked=number == 0)
            entry.setIconText(literal(name))
            self._group.addAction(entry)
            self.row.addWidget(action_button(entry))
        self.offered.emit()


class Switch(Option):
    """On or off."""

    def __init__(self, text: str, keys: Keys, hint: str, on: bool = False) -> None:
        super().__init__()
        self._toggle = self.command(text, keys, hint, self.changed.emit, checked=on)
        self.row.addWidget(check_box(self._toggle))

    @property
    def on(self) -> bool:
        return self._toggle.isChecked()


def check_box(toggle: QAction) -> QCheckBox:
    """A check box that mirrors a checkable action."""
    box = QCheckBox(toggle.iconText())
    box.setChecked(toggle.isChecked())
    box.setStatusTip(toggle.statusTip())
    box.setToolTip(toggle.toolTip())
    box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    box.clicked.connect(toggle.trigger)
    toggle.toggled.connect(box.setChecked)
    return box


def switch_for(toggle: QAction) -> Option:
    """For a command that has a menu entry already."""
    made = Option()
    made.row.addWidget(check_box(toggle))
    return made


class Size(Option):
    """A distance in pixels, so that zooming in makes the tool finer. The keys [ and ] change it."""

    def __init__(self, caption: str, hint: str, least: int, usual: int, most: int) -> None:
        super().__init__(caption)
        self._slider = named(QSlider(Qt.Orientation.Horizontal), caption)
        self._slider.setRange(least, most)
        self._slider.setValue(usual)
        self._slider.setFixedWidth(130)
        self._slider.setStatusTip(hint)
        self._slider.setToolTip("Keys [ and ]")
        self._slider.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._slider.valueChanged.connect(self.changed)
        self.row.addWidget(self._slider)
        self.command(f"{caption}: Smaller", "[", hint, partial(self._step, -1))
        self.command(f"{caption}: Larger", "]", hint, partial(self._step, 1))

    @property
    def pixels(self) -> int:
        return self._slider.value()

    def _step(self, way: int) -> None:
        self._slider.setValue(self.pixels + way * max(2, self.pixels // 4))
