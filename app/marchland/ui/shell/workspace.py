"""What one window has open: a map, and perhaps a game on it."""

from pathlib import Path

from PySide6.QtCore import QObject, Signal

from marchland.atlas.model import Map
from marchland.formats import game as game_format
from marchland.game import Session
from marchland.ui.shell.documents import Document, GameDocument, MapDocument
from marchland.ui.shell.opening import Opened


class Workspace(QObject):
    changed = Signal()
    """A document was changed, saved or replaced."""

    def __init__(self, map: MapDocument | None = None, game: GameDocument | None = None) -> None:
        super().__init__()
        self._map_is_the_games = map is None
        if map is None:
            assert game
            map = MapDocument(game.map)
        self.map = map
        self.game: GameDocument | None = None
        self.settled: Map = self.map.map
        """The edited map as it was when the game last took it up, or was told not to."""
        self.source: Path | None = None
        """The file that the map was imported from."""
        self._watch(self.map)
        if game:
            self.set_game(game)
            self.settled = game.map

    @staticmethod
    def of(opened: Opened) -> "Workspace":
        document: Document
        if isinstance(opened.content, Session):
            workspace = Workspace(game=(document := GameDocument(opened.content, opened.path)))
        else:
            workspace = Workspace(document := MapDocument(opened.content, opened.path))
        document.digest = opened.digest
        return workspace

    @property
    def documents(self) -> list[Document]:
        return [self.map, self.game] if self.game else [self.map]

    @property
    def unsaved(self) -> list[Document]:
        """The documents with work that closing would lose. A game holds the map that came from it."""
        held = self._map_is_the_games and not self.map.path and self.game and self.game.map == self.map.map
        return [each for each in self.documents if each.dirty and not (held and each is self.map)]

    @property
    def game_is_behind(self) -> bool:
        return self.map.map != self.settled

    def set_game(self, game: GameDocument) -> None:
        self.game, self.settled = game, self.map.map
        self._watch(game)
        self.changed.emit()

    def repair_game(self) -> bool:
        assert self.game
        text = game_format.map_text(self.map.map)
        if repaired := self.game.apply(lambda session: session.repair(text)):
            self.settled = self.map.map
        return repaired

    def _watch(self, document: Document) -> None:
        document.changed.connect(self.changed)
        document.saved.connect(self.changed)
