"""Controls that all work alike: `put` shows a value, and `committed` fires only for the user's own change."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFocusEvent, QIcon, QKeyEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QColorDialog,
    QComboBox,
    QGridLayout,
    QLineEdit,
    QPlainTextEdit,
    QSizePolicy,
    QSlider,
    QSpinBox,
    QToolButton,
    QWidget,
)

from marchland.mapmodel.palette import POWER_COLOURS
from marchland.ui.app.file_dialogs import choose_file
from marchland.ui.overrides import qt_override
from marchland.ui.widgets.icons import swatch

MIXED = object()
"""The value of a field that differs among the selected provinces."""
_MIXED_TEXT = "Mixed"


class Option(NamedTuple):
    value: object
    text: str
    colour: str = ""


class FromFile(NamedTuple):
    """The value of an option that asks for a file. The file's path is committed in its place."""

    caption: str
    filter: str


SVG_FILE = FromFile("Choose a drawing", "SVG drawings (*.svg *.svgz)")


class _WheelGuard(QObject):
    """Scrolling a panel must not change whatever passes under the pointer."""

    def __init__(self, control: QWidget) -> None:
        super().__init__(control)
        control.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        control.installEventFilter(self)

    @qt_override
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() is QEvent.Type.Wheel and isinstance(watched, QWidget) and not watched.hasFocus():
            event.ignore()
            return True
        return False


class Text(QLineEdit):
    committed = Signal(object)

    def __init__(self, placeholder: str = "") -> None:
        super().__init__()
        self._placeholder, self._value = placeholder, ""
        self.editingFinished.connect(self._finish)

    def put(self, value: object) -> None:
        self._value = "" if value is MIXED else str(value)
        self.setText(self._value)
        self.setCursorPosition(0)
        self.setPlaceholderText(_MIXED_TEXT if value is MIXED else self._placeholder)

    def begin(self) -> None:
        """Take the focus, ready to be typed over."""
        self.setFocus()
        self.selectAll()

    @qt_override
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.setText(self._value)
        super().keyPressEvent(event)

    def _finish(self) -> None:
        if self.isModified():
            self.setModified(False)
            self.committed.emit(self.text().strip())


class MultilineText(QPlainTextEdit):
    committed = Signal(object)

    def __init__(self) -> None:
        super().__init__(tabChangesFocus=True)
        self.setFixedHeight(4 * self.fontMetrics().lineSpacing() + 14)

    def put(self, value: object) -> None:
        if value != self.toPlainText():
            self.setPlainText(str(value))

    @qt_override
    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if self.document().isModified():
            self.document().setModified(False)
            self.committed.emit(self.toPlainText())


class Dropdown(QComboBox):
    committed = Signal(object)

    def __init__(self, options: Sequence[Option] = ()) -> None:
        super().__init__(placeholderText=_MIXED_TEXT, minimumContentsLength=6, maxVisibleItems=16)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._options: Sequence[Option] = ()
        self.offer(options)
        self._shown = -1
        self.activated.connect(self._commit)
        _WheelGuard(self)

    def offer(self, options: Sequence[Option]) -> None:
        if options != self._options:
            self._options = options
            self.clear()
            for option in options:
                self.addItem(swatch(option.colour) if option.colour else QIcon(), option.text)

    def put(self, value: object) -> None:
        self._shown = next((n for n, option in enumerate(self._options) if option.value == value), -1)
        self.setCurrentIndex(self._shown)

    def show_icons(self, icons: Mapping[Any, QIcon]) -> None:
        self.setIconSize(QSize(22, 22))
        for n, option in enumerate(self._options):
            self.setItemIcon(n, icons.get(option.value, QIcon()))

    def _commit(self, index: int) -> None:
        if not isinstance(value := self._options[index].value, FromFile):
            self.committed.emit(value)
        elif path := choose_file(self, value.caption, value.filter):
            self.committed.emit(path)
        else:
            self.setCurrentIndex(self._shown)


class Gallery(QWidget):
    """One of a few values, each a button with a picture."""

    committed = Signal(object)

    def __init__(self, titles: Mapping[str, str], columns: int = 3) -> None:
        super().__init__()
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 4, 0, 0)
        grid.setSpacing(2)
        self._buttons = {value: QToolButton(autoRaise=True) for value in titles}
        for n, (value, button) in enumerate(self._buttons.items()):
            button.setCheckable(True)
            button.setText(titles[value])
            button.setIconSize(QSize(56, 28))
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
            button.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
            button.clicked.connect(lambda _=False, value=value: self.committed.emit(value))
            grid.addWidget(button, *divmod(n, columns))

    def put(self, value: object) -> None:
        for own, button in self._buttons.items():
            button.setChecked(own == value)

    def show_icons(self, icons: Mapping[str, QIcon]) -> None:
        for value, button in self._buttons.items():
            button.setIcon(icons[value])


class CheckBox(QCheckBox):
    committed = Signal(object)

    def put(self, value: object) -> None:
        states = Qt.CheckState
        self.setCheckState(
            states.PartiallyChecked if value is MIXED else states.Checked if value else states.Unchecked
        )

    @qt_override
    def nextCheckState(self) -> None:
        self.committed.emit(self.checkState() is not Qt.CheckState.Checked)


class Number(QSpinBox):
    committed = Signal(object)

    def __init__(self, least: int, most: int) -> None:
        super().__init__(minimum=least, maximum=most)
        self.setKeyboardTracking(False)
        self.valueChanged.connect(lambda value: self.committed.emit(value))
        _WheelGuard(self)

    def put(self, value: object) -> None:
        with QSignalBlocker(self):
            self.setValue(value if isinstance(value, int) else self.minimum())


class Percentage(QSlider):
    committed = Signal(object)

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setRange(0, 100)
        self.valueChanged.connect(lambda value: self.committed.emit(value / 100))
        _WheelGuard(self)

    def put(self, value: object) -> None:
        with QSignalBlocker(self):
            self.setValue(round(value * 100) if isinstance(value, float | int) else 0)


class Colour(QToolButton):
    committed = Signal(object)

    def __init__(self, text: str = "") -> None:
        super().__init__(autoRaise=True)
        self._colour = "#000000"
        self.setText(text)
        self.setIconSize(QSize(18, 18))
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.clicked.connect(self._choose)

    def put(self, value: object) -> None:
        self._colour = str(value)
        self.setIcon(swatch(self._colour))

    def _choose(self) -> None:
        for n, colour in enumerate(POWER_COLOURS.values()):
            QColorDialog.setCustomColor(n, QColor(colour))
        if (chosen := QColorDialog.getColor(QColor(self._colour), self, self.accessibleName())).isValid():
            self.committed.emit(chosen.name())


Control = Text | MultilineText | Dropdown | CheckBox | Number | Percentage | Colour | Gallery
