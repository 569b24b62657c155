"""The import wizard: one dialog for every kind of file."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QDialog,
    QPushButton,
    QStackedWidget,
    QWidget,
)

from marchland.board import Terrain
from marchland.importers.dispatch import import_map
from marchland.importers.result import Imported, ImportOptions
from marchland.mapgen.inputs import Progress
from marchland.mapmodel.check import Problem
from marchland.mapmodel.check.import_guesses import open_guesses
from marchland.mapmodel.derive import derive
from marchland.mapmodel.model import Map
from marchland.ui.app.documents import MapDocument
from marchland.ui.app.pictures import RASTER_SUFFIXES
from marchland.ui.dialogs.import_wizard.form import OptionsForm
from marchland.ui.dialogs.import_wizard.preview import Preview
from marchland.ui.editor.tools.base import EditTool
from marchland.ui.editor.tools.naming import to_name, unnamed
from marchland.ui.overrides import qt_override
from marchland.ui.tasks import TaskBar
from marchland.ui.widgets.actions import ENTER
from marchland.ui.widgets.controls import button, label, wrapping_list
from marchland.ui.widgets.layouts import DIALOG_MARGIN, column, row, widget_of
from marchland.ui.widgets.message_boxes import CANCEL, ask, tell
from marchland.wording import counted

_SIZE = QSize(1240, 820)
_SIDE_IN_LINES = 18


class ImportWizard(QDialog):
    """Previews the map that some files give. It opens nothing itself, and asks for that with its signals."""

    opening = Signal(object, bool)
    """A MapDocument, and whether to begin by naming its provinces. Call `accept` once it is open."""
    by_hand = Signal()
    """The author wants to trace the picture by hand."""

    def __init__(self, parent: QWidget | None, paths: Sequence[Path]) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"Import {paths[0].name}")
        self.setWindowFlag(Qt.WindowType.WindowMaximizeButtonHint)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.preview: Preview | None = None
        self._shown: tuple[Imported, ImportOptions] | None = None
        self._listed: list[Problem] = []
        self._paths, self._work, self._form = paths, TaskBar(self._restore_preview), OptionsForm()
        self._message = label(f"Reading {paths[0].name}…", scale=1.15, selectable=True)
        self._message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._message.setMargin(48)
        self._pages = QStackedWidget()
        self._pages.addWidget(self._message)
        self._side = self._make_side(paths[0].name)
        top = row((self._pages, 1), self._side, spacing=14)
        buttons = self._make_buttons(paths[0].suffix.lower() in RASTER_SUFFIXES)
        self.setLayout(column((top, 1), buttons, margin=DIALOG_MARGIN))
        self.resize(_SIZE.boundedTo(self.screen().availableSize() * 0.92))
        self._work.done.connect(self._show_result)
        self._work.failed.connect(self._show_error)
        self._form.changed.connect(self._schedule)
        self._work.due.connect(self._start)
        self._start()

    @property
    def busy(self) -> bool:
        return self._work.busy

    def _make_side(self, name: str) -> QWidget:
        self._kind, self._summary = label(quiet=True), label()
        self._heading = label(bold=True)
        self._guesses = wrapping_list("Places to check")
        self._guesses.setAlternatingRowColors(True)
        self._guesses.itemSelectionChanged.connect(self._visit)
        self._guesses.itemClicked.connect(self._visit)
        about = label(name, scale=1.25, bold=True), self._kind, self._summary
        parts = column(
            *about, 10, self._form, 10, self._heading, (self._guesses, 1), None, margin=(0, 4, 0, 0)
        )
        side = widget_of(parts)
        side.setFixedWidth(_SIDE_IN_LINES * self.fontMetrics().height())
        side.hide()
        return side

    def _make_buttons(self, is_picture: bool) -> QBoxLayout:
        make = partial(button, takes_enter=False)
        self._name = make("Name the Provinces", lambda: self._finish(naming=True), icon_name="form-textbox")
        self._open = make("Open in the Editor", lambda: self._finish(naming=False), kind="primary")
        by_hand = [make("Trace by Hand…", self._trace_by_hand)] if is_picture else []
        return row(self._work, None, *by_hand, make("Cancel", self.reject), self._name, self._open)

    # Importing

    def _schedule(self) -> None:
        self._work.await_changes()
        self._show_state()

    def _start(self) -> None:
        if self._confirm_discard("Import again?", "Import Again"):
            self._work.start(partial(_import, self._paths, self._form.options))
            self._show_state()
        else:
            self._restore_preview()

    def _restore_preview(self) -> None:
        """Return to the last imported map, and the options that made it."""
        self._work.stop()
        if self._shown and self.preview:
            self._form.show_choices(*self._shown)
            self._pages.setCurrentWidget(self.preview)
        self._show_state()

    def _show_result(self, imported: Imported) -> None:
        old, self.preview = self.preview, Preview(imported)
        self._shown = imported, self._form.options
        self._pages.addWidget(self.preview)
        self._restore_preview()
        if old:
            self.preview.view.look_as(old.view)
            self._pages.removeWidget(old)
            old.deleteLater()
        else:
            self.preview.view.setFocus()
        self.preview.document.changed.connect(self._update_summary)
        self._kind.setText(f"Read as {imported.kind}.")
        self._side.show()
        self._update_summary()

    def _show_error(self, reason: str) -> None:
        if self._shown and self._form.options.names_picture != self._shown[1].names_picture:
            self._restore_preview()
            tell(self, "The picture of names cannot be used", reason)
            return
        self._message.setText(reason)
        self._pages.setCurrentWidget(self._message)
        self._show_state()

    # Showing the result

    def _show_state(self) -> None:
        shown = self.preview is not None and self._pages.currentWidget() is self.preview
        self._work.setVisible(self.busy)
        self._work.stop_button.setVisible(self.preview is not None)
        for each in (self._open, self._name, self._summary, self._guesses):
            each.setEnabled(shown and not self.busy)
        self._name.setVisible(bool(self.preview and to_name(self.preview.document.map)))
        if self.preview:
            self.preview.setEnabled(not self.busy)

    def _update_summary(self) -> None:
        assert self.preview
        document = self.preview.document
        self._summary.setText(_summary(document.map))
        self._guesses.clear()
        self._listed = [problem for _, problem in open_guesses(document.map)]
        self._guesses.addItems([problem.message for problem in self._listed])
        self._guesses.setVisible(bool(self._listed))
        self._heading.setText(f"Places to check: {len(self._listed)}" if self._listed else "No warnings.")
        self._show_state()

    def _visit(self) -> None:
        if self.preview and self._guesses.selectedItems():
            self.preview.visit(self._listed[self._guesses.currentRow()])

    # Ending

    def _confirm_discard(self, heading: str, answer: str) -> bool:
        if not (self.preview and self.preview.edited):
            return True
        return ask(self, heading, "Your corrections will be lost.", [answer]) != CANCEL

    def _finish(self, naming: bool) -> None:
        assert self.preview
        document = MapDocument(self.preview.document.map, dirty=self.preview.edited)
        self.opening.emit(document, naming)

    def _trace_by_hand(self) -> None:
        if self._confirm_discard("Trace by hand instead?", "Trace by Hand"):
            self.done(QDialog.DialogCode.Rejected)
            self.by_hand.emit()

    @qt_override
    def reject(self) -> None:
        if self._confirm_discard("Discard this import?", "Discard"):
            super().reject()

    @qt_override
    def done(self, result: int) -> None:
        self._work.stop()
        super().done(result)

    @qt_override
    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter and Escape belong to the map's tools and to the fields before they belong to the dialog."""
        focus = self.focusWidget()
        tool = self.preview.view.tool if self.preview else None
        in_gesture = isinstance(tool, EditTool) and tool.busy
        if event.key() not in ENTER:
            super().keyPressEvent(event)
        elif isinstance(focus, QPushButton):
            focus.click()
        elif not (self._form.isAncestorOf(focus or self) or in_gesture):
            self._open.click()


def _import(paths: Sequence[Path], options: ImportOptions, progress: Progress) -> Imported:
    imported = import_map(paths, options, progress)
    progress(0.95, "Working out the links")
    derive(imported.map)  # It is cached, and the preview would otherwise wait for it.
    return imported


def _summary(map: Map) -> str:
    """Always three lines, so that the controls below it stay under the pointer."""
    provinces = map.provinces.values()
    kinds = Counter(province.terrain for province in provinces)
    names = {Terrain.LAND: "land", Terrain.SEA: "sea", Terrain.IMPASSABLE: "impassable"}
    parts = ", ".join(f"{kinds[terrain]} {name}" for terrain, name in names.items() if kinds[terrain])
    no_letters = len(unnamed(map))
    lines = [
        counted(len(provinces), "province") + f", {no_letters} still to be named" * bool(no_letters),
        parts,
    ]
    lines.append(counted(sum(province.supply_centre for province in provinces), "supply centre"))
    if map.setup.powers:
        lines[-1] += f", {counted(len(map.setup.powers), 'power')}"
    return "\n".join(lines)
