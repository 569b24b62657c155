"""What the panels have in common."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QIcon, QKeyEvent, QShowEvent
from PySide6.QtWidgets import QFormLayout, QListWidget, QWidget

from marchland.mapmodel.model import Map
from marchland.ui.app.documents import MapDocument
from marchland.ui.editor.panels.controls import CheckBox, Control, Number, Percentage
from marchland.ui.overrides import qt_override
from marchland.ui.widgets.actions import ENTER, literal
from marchland.ui.widgets.controls import button, label, label_for, named, tool_button
from marchland.ui.widgets.layouts import add_parts, column, row
from marchland.wording import counted

C = TypeVar("C", bound=Control)
FieldRow = tuple[str, Control, str, str]
"""A key, its control, a title and a hint."""


class Panel(QWidget):
    """Shows part of a document. It does no work while it is hidden, or when that part is unchanged."""

    finished = Signal()
    """Enter or Escape was pressed: the keyboard should go back to the map."""

    def __init__(self, document: MapDocument) -> None:
        super().__init__()
        self.document = document
        self.column = column(margin=(10, 8, 10, 8))
        self.setLayout(self.column)
        self._shown: object = None
        document.changed.connect(self._refresh)
        document.selection_changed.connect(self._refresh)

    @property
    def map(self) -> Map:
        return self.document.map

    def subject(self) -> object:
        """Return all that the panel shows. `fill` is called when this changes."""
        raise NotImplementedError

    def fill(self) -> None:
        raise NotImplementedError

    def edit(
        self, what: str, change: Callable[[Map], Map], select: Iterable[str] | None = None, run: object = None
    ) -> bool:
        """Whether or not the edit is made, the controls then show what the map says."""
        self._shown = None
        made = self.document.apply(what, change, select=select, run=run)
        self._refresh()
        return made

    def bind(self, control: C, title: str, write: Callable[[Map, Any], Map], hint: str = "") -> C:
        """Make each change to a control an edit. Steps of a slider or a number in a row are one."""

        def commit(value: object) -> None:
            run = (control, self.run_key()) if isinstance(control, Number | Percentage) else None
            self.edit(f"Change {title.lower()}", lambda map: write(map, value), run=run)

        control.committed.connect(commit)
        describe(control, title, hint)
        return control

    def bind_all(self, rows: Iterable[FieldRow], write: Callable[[str, Map, Any], Map]) -> dict[str, Control]:
        """Bind each row's control to `write`, which is given the row's key. Return the controls by key."""
        return {
            key: self.bind(control, title, partial(write, key), hint) for key, control, title, hint in rows
        }

    def run_key(self) -> object:
        return None

    @qt_override
    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    @qt_override
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (*ENTER, Qt.Key.Key_Escape):
            self.finished.emit()
        else:
            event.ignore()

    def _refresh(self) -> None:
        if self.isVisible() and (subject := self.subject()) != self._shown:
            self._shown = subject
            self.fill()


def describe(control: QWidget, title: str, hint: str) -> None:
    control.setAccessibleName(title)
    control.setStatusTip(hint)


def new_form(parent: QWidget | None = None) -> QFormLayout:
    form = QFormLayout(parent)
    form.setContentsMargins(0, 0, 0, 0)
    form.setVerticalSpacing(5)
    form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    return form


def add_rows(form: QFormLayout, *controls: Control) -> None:
    """Each under its accessible name; a tick box carries its own."""
    for control in controls:
        if isinstance(control, CheckBox):
            control.setText(literal(control.accessibleName()))
            form.addRow("", control)
        else:
            form.addRow(label_for(control, control.accessibleName()), control)


class ListPanel(Panel):
    """A list to add to and remove from, above a form for the item that is picked."""

    def __init__(self, document: MapDocument, title: str, noun: str, when_empty: str, rows: int) -> None:
        super().__init__(document)
        self._noun, self._rows = noun, rows
        self._count = label(bold=True)
        self.list = named(QListWidget(), title)
        self.list.setIconSize(QSize(18, 18))
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.currentRowChanged.connect(self._fill_form)
        self._empty = label(when_empty, quiet=True)
        self._remove = tool_button(f"Remove this {noun}", "trash-can-outline", self.remove)
        add = named(button("Add", self.add, icon_name="plus"), f"Add {noun}")
        self.heading = row((self._count, 1), add, self._remove)
        self._details = QWidget()
        self.form = new_form(self._details)
        add_parts(self.column, self.heading, self._empty, self.list, self._details)

    @property
    def row(self) -> int:
        return self.list.currentRow()

    def entries(self) -> Sequence[tuple[QIcon, str]]:
        raise NotImplementedError

    def show_item(self) -> None:
        raise NotImplementedError

    def add(self) -> None:
        raise NotImplementedError

    def remove(self) -> None:
        raise NotImplementedError

    def pick_last(self) -> None:
        self.list.setCurrentRow(self.list.count() - 1)

    def run_key(self) -> object:
        return self.row

    def fill(self) -> None:
        # Items are kept, not made afresh: this may run in the middle of a click on one.
        entries, row = self.entries(), self.row
        self._count.setText(counted(len(entries), self._noun) if entries else f"No {self._noun}s")
        with QSignalBlocker(self.list):
            while self.list.count() > len(entries):
                self.list.takeItem(len(entries))
            self.list.addItems([""] * (len(entries) - self.list.count()))
            for n, (picture, text) in enumerate(entries):
                self.list.item(n).setIcon(picture)
                self.list.item(n).setText(text)
            self.list.setCurrentRow(min(max(row, 0), len(entries) - 1))
        self.list.setFixedHeight(max(self.list.sizeHintForRow(0), 16) * min(len(entries), self._rows) + 6)
        self._fill_form()

    def _fill_form(self) -> None:
        picked = self.row >= 0
        self._empty.setVisible(not picked)
        self.list.setVisible(picked)
        self._details.setVisible(picked)
        self._remove.setEnabled(picked)
        if picked:
            self.show_item()
