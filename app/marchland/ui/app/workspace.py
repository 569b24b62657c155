"""What one window has open: a map, and perhaps a game on it."""

from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from marchland.formats import game as game_format
from marchland.formats.house_rules import carried_over, house_rules
from marchland.game.session import Session
from marchland.mapmodel.model import Map
from marchland.ui.app.documents import Document, GameDocument, MapDocument
from marchland.ui.app.opening import Opened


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
        self.last_played_map: Map = self.map.map
        """The edited map when the game was started or repaired, or when a repair was declined."""
        self._house_rules: dict[str, Any] = {}
        self._map_under_house_rules = self.map.map
        """The game's map when it came here, which has the ids that the house rules name."""
        self.source: Path | None = None
        """The file that the map was imported from."""
        self._watch(self.map)
        if game:
            self.set_game(game)
            self.last_played_map = game.map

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
        """The documents with work that closing would lose.

        A map that came from a game is left out while it is part of a game that is saved, or is to be.
        """
        game = self.game if self.game and (self.game.path or self.game.dirty) else None
        held = self._map_is_the_games and not self.map.path and game and game.map == self.map.map
        return [each for each in self.documents if each.dirty and not (held and each is self.map)]

    @property
    def game_is_behind(self) -> bool:
        return self.map.map != self.last_played_map

    @property
    def map_to_play(self) -> Map:
        """The edited map, under any house rules that the game was started with."""
        return carried_over(self._house_rules, self._map_under_house_rules, self.map.map)

    def set_game(self, game: GameDocument) -> None:
        self._house_rules, self._map_under_house_rules = house_rules(self.map.map, game.map), game.map
        self.game, self.last_played_map = game, self.map.map
        self._watch(game)
        self.changed.emit()

    def repair_game(self) -> bool:
        assert self.game
        text = game_format.map_text(self.map_to_play)

        def repair(session: Session) -> None:
            """It is the real game that needs the new map, whichever what-if is on show."""
            session.record = session.record.at_end_of(session.record.real)
            session.repair(text)

        if repaired := self.game.apply(repair):
            self.last_played_map = self.map.map
        return repaired

    def _watch(self, document: Document) -> None:
        document.changed.connect(self.changed)
        document.saved.connect(self.changed)
