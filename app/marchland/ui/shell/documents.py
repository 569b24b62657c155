"""What is open in the window: a map with its history, or a game."""

import copy
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import ClassVar, NamedTuple

from PySide6.QtCore import QObject, Signal

from marchland.atlas.derive import derive
from marchland.atlas.model import Map
from marchland.board import Board
from marchland.bundled import is_bundled
from marchland.errors import MarchlandError
from marchland.formats import game as game_format
from marchland.formats import native
from marchland.game import Session
from marchland.ui.shell.doubts import Doubt


class Document(QObject):
    changed = Signal()
    """Its content has changed."""
    refused = Signal(str)
    """Something could not be done. A mode shows the reason over its map."""
    saved = Signal()

    kind: ClassVar[str]
    suffix: ClassVar[str]

    def __init__(self, path: Path | None, saved: object) -> None:
        super().__init__()
        self.path, self._saved = path, saved
        self.digest: str | None = None
        """Of the file as it was last read or written, to notice when another program changes it."""

    @property
    def map(self) -> Map:
        raise NotImplementedError

    @property
    def content(self) -> object:
        """The immutable value that is all there is to save."""
        raise NotImplementedError

    @property
    def name(self) -> str:
        return self.path.name if self.path and not is_bundled(self.path) else self.map.setup.title

    def snapshot(self) -> Callable[[], bytes]:
        """What makes the file's bytes for the content as it is now. Any thread may call it."""
        raise NotImplementedError

    def write(self, path: Path) -> None:
        raise NotImplementedError

    @property
    def dirty(self) -> bool:
        """Whether closing it now would lose work."""
        return self.content is not self._saved and self.content != self._saved

    def mark_saved(self, path: Path) -> None:
        self.path, self._saved = path, self.content
        self.saved.emit()


class _Step(NamedTuple):
    label: str
    map: Map
    selection: frozenset[str]


class MapDocument(Document):
    """A map being edited. Read `map` and `selection`; change them with `apply` and `select`."""

    selection_changed = Signal()

    kind, suffix = "map", ".svg"

    def __init__(self, map: Map, path: Path | None = None, *, dirty: bool = False) -> None:
        super().__init__(path, None if dirty else map)
        self._map = map
        self.selection: frozenset[str] = frozenset()
        self.doubts: tuple[Doubt, ...] = ()
        """What its import was unsure of. They are not saved."""
        self._undo: list[_Step] = []
        self._redo: list[_Step] = []
        self._displaced: list[_Step] = []
        """What could be redone before the last step was made."""
        self._run: object = None

    @property
    def map(self) -> Map:
        return self._map

    @property
    def board(self) -> Board:
        return derive(self._map)

    @property
    def content(self) -> object:
        return self._map

    def snapshot(self) -> Callable[[], bytes]:
        return partial(native.dumps, self._map)

    def write(self, path: Path) -> None:
        native.write(self._map, path)

    def mark_saved(self, path: Path) -> None:
        self._run = None
        super().mark_saved(path)

    def apply(
        self,
        label: str,
        edit: Callable[[Map], Map],
        *,
        select: Iterable[str] | None = None,
        run: object = None,
    ) -> bool:
        """Make one step that can be undone, or return False, having said why, if `edit` refuses.

        An edit that changes nothing makes no step. `select` is the selection afterwards. Edits in a row
        with the same `run`, other than None, are one step, as when a slider is dragged.
        """
        try:
            edited = edit(self.map)
        except MarchlandError as error:
            self.refused.emit(str(error))
            return False
        selection = self.selection if select is None else select
        if edited == self.map:
            self.select(selection)
            return True
        if run is None or run != self._run:
            self._undo.append(_Step(label, self.map, self.selection))
            self._redo, self._displaced = [], self._redo
        self._become(edited, selection, run)
        return True

    def select(self, provinces: Iterable[str]) -> None:
        selection = frozenset(id for id in provinces if id in self.map.provinces)
        if selection != self.selection:
            self.selection = selection
            self.selection_changed.emit()

    @property
    def undo_label(self) -> str | None:
        return self._undo[-1].label if self._undo else None

    @property
    def redo_label(self) -> str | None:
        return self._redo[-1].label if self._redo else None

    def undo(self) -> None:
        self._step(self._undo, self._redo)

    def redo(self) -> None:
        self._step(self._redo, self._undo)

    def retract(self) -> None:
        """Drop the step that has just been made, as if it never had been: it cannot be redone."""
        step, self._redo = self._undo.pop(), self._displaced
        self._become(step.map, step.selection, None)

    def _step(self, source: list[_Step], target: list[_Step]) -> None:
        if source:
            step = source.pop()
            target.append(_Step(step.label, self.map, self.selection))
            self._become(step.map, step.selection, None)

    def _become(self, map: Map, selection: Iterable[str], run: object) -> None:
        # Both are set before either signal, so no listener sees a selected province that is gone.
        before = self.selection
        self._map, self._run = map, run
        self.selection = frozenset(id for id in selection if id in map.provinces)
        self.changed.emit()
        if self.selection != before:
            self.selection_changed.emit()


class GameDocument(Document):
    """A game being played. Read `session`; change it only inside `apply`, which gets the change saved.

    `map` changes too, when a game master repairs it: show `map` afresh on every `changed`.
    """

    kind, suffix = "game", ".json"

    def __init__(self, session: Session, path: Path | None = None, *, dirty: bool = False) -> None:
        super().__init__(path, None if dirty else session.record)
        self.session = session

    @property
    def map(self) -> Map:
        """The map where the game stands."""
        return game_format.map_of(self.session)

    @property
    def content(self) -> object:
        return self.session.record

    def snapshot(self) -> Callable[[], bytes]:
        return partial(game_format.dumps, copy.copy(self.session))

    def write(self, path: Path) -> None:
        game_format.write(self.session, path)

    def apply(self, change: Callable[[Session], object]) -> bool:
        """Call `change` with the session, or return False, having said why, if it refuses."""
        before = self.session.record
        try:
            change(self.session)
        except MarchlandError as error:
            self.session.record = before
            self.refused.emit(str(error))
            return False
        except BaseException:
            self.session.record = before  # Half a change must not be what is saved.
            raise
        if self.session.record is not before:
            self.changed.emit()
        return True
