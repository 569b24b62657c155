"""Edit mode."""

from marchland.ui.shell.documents import MapDocument
from marchland.ui.shell.mode import Mode


class EditMode(Mode):
    def __init__(self, document: MapDocument) -> None:
        super().__init__(document)
        self.document = document
        document.changed.connect(self._show)
        self._show()

    def undo_label(self) -> str | None:
        return self.document.undo_label

    def redo_label(self) -> str | None:
        return self.document.redo_label

    def undo(self) -> None:
        self.document.undo()

    def redo(self) -> None:
        self.document.redo()

    def _show(self) -> None:
        self.view.show_map(self.document.map, references=True)
