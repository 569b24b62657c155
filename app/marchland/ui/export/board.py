"""The dialog that saves a map for another program. It shows what would be left out before it saves."""

from functools import partial

from PySide6.QtWidgets import QComboBox, QPlainTextEdit, QWidget

from marchland.atlas.model import Map
from marchland.errors import MarchlandError
from marchland.formats.exporting import FORMATS, BoardFormat, Exported, save
from marchland.ui.export.target import ask_path, remember_folder
from marchland.ui.shell.questions import FormDialog, tell
from marchland.ui.shell.widgets import label
from marchland.ui.tasks import Task


class BoardDialog(FormDialog):
    def __init__(self, parent: QWidget, map: Map, name: str) -> None:
        super().__init__(parent, "Export for another program", "&Save…")
        self._map, self._name = map, name
        self._task: Task | None = None
        self._exported: Exported | None = None
        self._save_when_ready = False
        self.format, self._about = QComboBox(), label(quiet=True)
        self.format.addItems([format.title for format in FORMATS.values()])
        self.notes = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.notes.setAccessibleName("What is left out or changed")
        self.notes.setMinimumWidth(500)
        self.form.addRow("&Format", self.format)
        self.form.addRow("", self._about)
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
        self.notes.setPlainText("Preparing…")
        self.object_to("")
        self._task = Task(self, partial(self._chosen().make, self._map), self._ready, self._refused)

    def _ready(self, exported: Exported) -> None:
        self._exported = exported
        self.notes.setPlainText("\n\n".join(exported.notes) or "Nothing of the board is left out.")
        # Nobody is taken past a loss that they have not had the chance to read.
        if self._save_when_ready and not exported.notes:
            self.accept()

    def _refused(self, error: MarchlandError) -> None:
        self.notes.clear()
        self.object_to(f"This map cannot be saved in this format: {error}.")

    def accept(self) -> None:
        self._save_when_ready = self._exported is None
        format = self._chosen()
        if not (self._exported and (path := ask_path(self, self._name, format.title, format.suffix))):
            return
        try:
            _, notes = save(self._exported, path)
        except MarchlandError as error:
            self.object_to(f"It was not saved. {error}")
            return
        remember_folder(path)
        if notes:
            tell(self, f"Saved as {path.name}", "\n".join(notes))
        super().accept()
