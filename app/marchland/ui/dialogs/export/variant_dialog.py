"""The dialog that saves a map for another program. It shows what would be left out before it saves."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QComboBox, QLineEdit, QPlainTextEdit, QWidget

from marchland.errors import MarchlandError, OverwriteError
from marchland.exporters.export_map import FORMATS, BoardFormat, save
from marchland.exporters.result import Exported
from marchland.mapmodel.model import Map
from marchland.ui.app.file_dialogs import ask_folder, ask_path, remember_folder
from marchland.ui.overrides import qt_override
from marchland.ui.tasks import Task
from marchland.ui.widgets.controls import label, named
from marchland.ui.widgets.message_boxes import FormDialog, ask, tell
from marchland.wording import listed, sentence


class VariantExportDialog(FormDialog):
    def __init__(self, parent: QWidget, map: Map, name: str) -> None:
        super().__init__(parent, "Export for another program", "&Save…")
        self._map, self._name = map, name
        self._task: Task | None = None
        self._exported: Exported | None = None
        self._save_when_ready = False
        self.format, self._about = QComboBox(), label(quiet=True)
        self.format.addItems([format.title for format in FORMATS.values()])
        self.notes = named(QPlainTextEdit(readOnly=True, tabChangesFocus=True), "What is left out or changed")
        self.notes.setMinimumWidth(500)
        self.form.addRow("&Format", self.format)
        self.form.addRow("", self._about)
        self.folder_name = QLineEdit()
        self.form.addRow("Folder &name", self.folder_name)
        self.form.addRow(self.notes)
        self.format.currentIndexChanged.connect(self._prepare)
        self.finished.connect(self._stop)
        self._prepare()

    def _chosen(self) -> BoardFormat:
        return list(FORMATS.values())[self.format.currentIndex()]

    def _stop(self) -> None:
        if self._task:
            self._task.cancel()

    def _prepare(self) -> None:
        self._stop()
        self._exported, self._save_when_ready = None, False
        self._about.setText(self._chosen().about)
        self.folder_name.setText(self._chosen().propose_name(self._name))
        self.form.setRowVisible(self.folder_name, not self._chosen().suffix)
        self.notes.setPlainText("Preparing…")
        self.show_error("")
        self._task = Task(self, partial(self._chosen().make, self._map), self._ready, self._refused)

    def _ready(self, exported: Exported) -> None:
        self._exported = exported
        self.notes.setPlainText("\n\n".join(exported.notes) or "This format holds the whole board.")
        # Nobody is taken past a loss that they have not had the chance to read.
        if self._save_when_ready and not exported.notes:
            self.accept()

    def _refused(self, error: MarchlandError) -> None:
        self.notes.clear()
        self.show_error(f"This map cannot be saved in this format: {error}.")

    def _save(self, exported: Exported, path: Path) -> list[str] | None:
        """Returns the notes, or None if the user would rather keep a file that is in the way.

        The file dialog does not say what a file holds, and knows nothing of the picture beside a `.map`.
        """
        try:
            return save(exported, path)[1]
        except OverwriteError as error:
            names = listed([lost.name for lost in error.paths])
            if ask(self, f"Replace {names}?", sentence(error.reason), ["Keep", "Replace"]) != "Replace":
                return None
            return save(exported, path, force=True)[1]

    def _ask_path(self) -> Path | None:
        format = self._chosen()
        if format.suffix:
            return ask_path(self, format.propose_name(self._name), format.title, format.suffix)
        self.folder_name.setText(name := format.propose_name(self.folder_name.text().strip() or self._name))
        return ask_folder(self, name)

    @qt_override
    def accept(self) -> None:
        self._save_when_ready = self._exported is None
        if not (self._exported and (path := self._ask_path())):
            return
        try:
            if (notes := self._save(self._exported, path)) is None:
                return
        except MarchlandError as error:
            self.show_error(f"Nothing was saved. {error}")
            return
        remember_folder(path)
        if notes:
            tell(self, f"Saved as {path.name}", "\n".join(notes))
        super().accept()
