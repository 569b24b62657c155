"""What the pages of the lab's pane share."""

from collections.abc import Callable, Iterable, Mapping
from html import escape

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QPainter, QPen, QShowEvent
from PySide6.QtWidgets import QStackedLayout, QWidget

from marchland.ui.lab.colourings import Layer
from marchland.ui.lab.model import LabModel
from marchland.ui.overrides import qt_override
from marchland.ui.widgets.colours import WARNING, faint, scheme_colour
from marchland.ui.widgets.controls import button, label
from marchland.ui.widgets.icons import icon
from marchland.ui.widgets.layouts import Card, Part, add_parts, column, discard, row, scroll_area, widget_of

Buttons = Mapping[str, Callable[[], object]]


class Notice(Card):
    """A card with a heading, a few sentences and optional buttons."""

    def __init__(self, name: str, warning: bool = False) -> None:
        super().__init__()
        self._warning = warning
        self.heading, self.text = label(bold=True), label(selectable=True)
        self.lines: list[str] = []
        self.text.setTextFormat(Qt.TextFormat.RichText)
        self._offered: list[str] = []
        self._buttons = QWidget()
        self._column = column(self.heading, self.text, self._buttons, margin=10, spacing=4)
        self.setLayout(self._column)
        self.setAccessibleName(name)
        self.show_text("")

    def show_text(self, heading: str, lines: Iterable[str] = (), buttons: Buttons | None = None) -> None:
        """With no text, it hides."""
        buttons = buttons or {}
        self.lines = [*lines]
        spaced = (
            f'<p style="margin: {3 * bool(n)}px 0 0">{escape(line)}</p>' for n, line in enumerate(self.lines)
        )
        for part, text in ((self.heading, heading), (self.text, "".join(spaced))):
            part.setText(text)
            part.setVisible(bool(text))
        if [*buttons] != self._offered:
            discard(self._buttons)
            self._offered = [*buttons]
            self._buttons = widget_of(row(*(button(text, run) for text, run in buttons.items()), None))
            self._column.addWidget(self._buttons)
        self._buttons.setVisible(bool(buttons))
        self.setHidden(not (heading or self.text.text()))

    @qt_override
    def paintEvent(self, event: object) -> None:
        super().paintEvent(event)
        if self._warning:
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(QPen(scheme_colour(WARNING), 2))
                painter.drawRoundedRect(self.rect().adjusted(1, 1, -1, -1), 7, 7)


class Placeholder(QWidget):
    """Shown in place of results that are not there yet."""

    def __init__(self, icon_name: str) -> None:
        super().__init__()
        self._icon_name = icon_name
        self._sign, self.heading, self.text = label(), label(scale=1.25, bold=True), label(quiet=True)
        for part in (self._sign, self.heading, self.text):
            part.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.body = column(None, self._sign, self.heading, self.text, None, None, margin=36, spacing=10)
        self.setLayout(self.body)

    def show_text(self, heading: str, text: str = "") -> None:
        self._sign.setPixmap(icon(self._icon_name, faint(0.3).name()).pixmap(56))
        self.heading.setText(heading)
        self.text.setText(text)


class Page(QWidget):
    """It is filled only while it is visible. Put its parts in `body`, and override `fill`."""

    title: str
    icon_name: str
    layer: Layer
    """How the map is coloured when the page comes to the front."""

    def __init__(self, model: LabModel) -> None:
        super().__init__()
        self.model, self.placeholder = model, Placeholder(self.icon_name)
        self.body = column(margin=10, spacing=10)
        self.scroller = scroll_area(widget_of(self.body))
        self._stack = QStackedLayout(self)
        self._stack.addWidget(self.placeholder)
        self._stack.addWidget(self.scroller)
        model.changed.connect(self.refresh)
        model.picked.connect(self.refresh)

    def fill(self) -> bool:
        """Show the model as it is; or tell `placeholder` why there is nothing, and return False."""
        raise NotImplementedError

    def add(self, *parts: Part) -> None:
        add_parts(self.body, *parts)

    def refresh(self) -> None:
        if self.isVisible():
            self._stack.setCurrentWidget(self.scroller if self.fill() else self.placeholder)

    @qt_override
    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    @qt_override
    def changeEvent(self, event: QEvent) -> None:
        if event.type() is QEvent.Type.PaletteChange:
            self.refresh()
