"""Play mode."""

from marchland.game import MASTER
from marchland.ui.shell.documents import GameDocument
from marchland.ui.shell.mode import Mode


class PlayMode(Mode):
    def __init__(self, document: GameDocument) -> None:
        super().__init__(document)
        self.document = document
        document.changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        self.view.show_map(self.document.map, self.document.session.view(MASTER).scene)
