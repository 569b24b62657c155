"""One dialog that imports every kind of file."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QDialog,
    QHBoxLayout,
    QListWidget,
    QPushButton,
    QStackedWidget,
    QVBoxLayout,
    QWidget,
)

from marchland.atlas.derive import derive
from marchland.atlas.model import Map
from marchland.board import Terrain
from marchland.formats.importing import Imported, ImportOptions, Progress, import_map
from marchland.prose import counted
from marchland.ui.editor.tools.base import EditTool, is_enter
from marchland.ui.editor.tools.naming import unnamed
from marchland.ui.importing.form import OptionsForm
from marchland.ui.importing.preview import Preview
from marchland.ui.job_bar import JobBar
from marchland.ui.shell.documents import MapDocument
from marchland.ui.shell.doubts import Doubt
from marchland.ui.shell.pictures import RASTER_SUFFIXES
from marchland.ui.shell.questions import CANCEL, ask
from marchland.ui.shell.widgets import button, label

_SIZE = QSize(1240, 820)
_SIDE_IN_LINES = 18


class ImportWizard(QDialog):
    """Shows what an import makes of some files. Nothing is opened until one of its signals asks for it."""

    opening = Signal(object, bool)
    """A MapDocument, and whether to begin by naming its provinces. Call `accept` once it is open."""
    by_hand = Signal()
    """The author would rather draw over the picture."""

    def __init__(self, parent: QWidget | None, paths: Sequence[Path]) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"Import {paths[0].name}")
        self.setWindowFlag(Qt.WindowType.WindowMaximizeButtonHint)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.preview: Preview | None = None
        self._shown: tuple[Imported, ImportOptions] | None = None
        self._listed: list[Doubt] = []
        self._paths, self._work, self._form = paths, JobBar(self._go_back), OptionsForm()
        self._message = label(f"Reading {paths[0].name}…", scale=1.15)
        self._message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._message.setMargin(48)
        self._message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._pages = QStackedWidget()
        self._pages.addWidget(self._message)
        self._side = self._make_side(paths[0].name)
        top, column = QHBoxLayout(), QVBoxLayout(self)
        top.setSpacing(14)
        top.addWidget(self._pages, 1)
        top.addWidget(self._side)
        column.addLayout(top, 1)
        column.addLayout(self._make_foot(paths[0].suffix.lower() in RASTER_SUFFIXES))
        self.resize(_SIZE.boundedTo(self.screen().availableSize() * 0.92))
        self._work.job.done.connect(self._arrive)
        self._work.job.failed.connect(self._fail)
        self._form.changed.connect(self._reconsider)
        self._work.due.connect(self._start)
        self._start()

    @property
    def busy(self) -> bool:
        return self._work.busy

    def _make_side(self, name: str) -> QWidget:
        self._kind, self._summary = label(quiet=True), label()
        self._heading = label(bold=True)
        self._doubts = QListWidget()
        self._doubts.setAccessibleName("Doubtful places")
        self._doubts.setWordWrap(True)
        self._doubts.setAlternatingRowColors(True)
        self._doubts.setSpacing(3)
        self._doubts.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._doubts.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self._doubts.setTextElideMode(Qt.TextElideMode.ElideNone)
        self._doubts.itemSelectionChanged.connect(self._visit)
        self._doubts.itemClicked.connect(self._visit)
        column = QVBoxLayout(side := QWidget())
        column.setContentsMargins(0, 4, 0, 0)
        for part in (
            label(name, scale=1.25, bold=True),
            self._kind,
            self._summary,
            self._form,
            self._heading,
        ):
            column.addSpacing(10 if part in (self._form, self._heading) else 0)
            column.addWidget(part)
        column.addWidget(self._doubts, 1)
        column.addStretch()
        side.setFixedWidth(_SIDE_IN_LINES * self.fontMetrics().height())
        side.hide()
        return side

    def _make_foot(self, is_picture: bool) -> QHBoxLayout:
        self._name = button("Name the Provinces", lambda: self._finish(naming=True), icon_name="form-textbox")
        self._open = button("Open in the Editor", lambda: self._finish(naming=False), kind="primary")
        row = QHBoxLayout()
        row.addWidget(self._work)
        row.addStretch()
        by_hand = [button("Trace by Hand…", self._trace_by_hand)] if is_picture else []
        for each in (*by_hand, button("Cancel", self.reject), self._name, self._open):
            each.setAutoDefault(False)
            row.addWidget(each)
        return row

    # Importing

    def _reconsider(self) -> None:
        self._work.await_changes()
        self._show_state()

    def _start(self) -> None:
        if self._may_lose_mending("Import again?", "Import Again"):
            self._work.start(partial(_import, self._paths, self._form.options))
            self._show_state()
        else:
            self._go_back()

    def _go_back(self) -> None:
        """Keep the map on show, and the choices that made it."""
        self._work.stop()
        if self._shown and self.preview:
            self._form.show_choices(*self._shown)
            self._pages.setCurrentWidget(self.preview)
        self._show_state()

    def _arrive(self, imported: Imported) -> None:
        old, self.preview = self.preview, Preview(imported)
        self._shown = imported, self._form.options
        self._pages.addWidget(self.preview)
        self._go_back()
        if old:
            self.preview.view.look_as(old.view)
            self._pages.removeWidget(old)
            old.deleteLater()
        else:
            self.preview.view.setFocus()
        self.preview.document.changed.connect(self._describe)
        self._kind.setText(f"Read as {imported.kind}.")
        self._side.show()
        self._describe()

    def _fail(self, reason: str) -> None:
        self._message.setText(reason)
        self._pages.setCurrentWidget(self._message)
        self._show_state()

    # What is on show

    def _show_state(self) -> None:
        shown = self.preview is not None and self._pages.currentWidget() is self.preview
        self._work.setVisible(self.busy)
        self._work.stop_button.setVisible(self.preview is not None)
        for each in (self._open, self._name, self._summary, self._doubts):
            each.setEnabled(shown and not self.busy)
        self._name.setVisible(bool(self.preview and unnamed(self.preview.document.map)))
        if self.preview:
            self.preview.setEnabled(not self.busy)

    def _describe(self) -> None:
        assert self.preview
        document = self.preview.document
        self._summary.setText(_summary(document.map))
        open_doubts = {
            doubt: problem for doubt in document.doubts if (problem := doubt.problem(document.map))
        }
        self._doubts.clear()
        self._listed = list(open_doubts)
        self._doubts.addItems([problem.message for problem in open_doubts.values()])
        self._doubts.setVisible(bool(open_doubts))
        self._heading.setText(f"Worth a look: {len(open_doubts)}" if open_doubts else "Nothing is in doubt.")
        self._show_state()

    def _visit(self) -> None:
        if self.preview and self._doubts.selectedItems():
            self.preview.visit(self._listed[self._doubts.currentRow()])

    # Ending

    def _may_lose_mending(self, heading: str, answer: str) -> bool:
        if not (self.preview and self.preview.mended):
            return True
        return ask(self, heading, "What you have mended by clicking will be lost.", [answer]) != CANCEL

    def _finish(self, naming: bool) -> None:
        assert self.preview
        document = MapDocument(self.preview.document.map, dirty=self.preview.mended)
        document.doubts = self.preview.document.doubts
        self.opening.emit(document, naming)

    def _trace_by_hand(self) -> None:
        if self._may_lose_mending("Trace by hand instead?", "Trace by Hand"):
            self.done(QDialog.DialogCode.Rejected)
            self.by_hand.emit()

    def reject(self) -> None:
        if self._may_lose_mending("Give up this import?", "Discard"):
            super().reject()

    def done(self, result: int) -> None:
        self._work.stop()
        super().done(result)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter and Escape belong to the map's tools and to the fields before they belong to the dialog."""
        focus = self.focusWidget()
        tool = self.preview.view.tool if self.preview else None
        if is_enter(event):
            if isinstance(focus, QPushButton):
                focus.click()
            elif not self._form.isAncestorOf(focus or self) and not (
                isinstance(tool, EditTool) and tool.busy
            ):
                self._open.click()
        else:
            super().keyPressEvent(event)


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
    nameless = len(unnamed(map))
    lines = [counted(len(provinces), "province") + f", {nameless} still to be named" * bool(nameless), parts]
    lines.append(counted(sum(province.supply_centre for province in provinces), "supply centre"))
    if map.setup.powers:
        lines[-1] += f", {counted(len(map.setup.powers), 'power')}"
    return "\n".join(lines)
