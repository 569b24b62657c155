"""What is open in the window: a map with its history, or a game."""

import copy
import weakref
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from threading import RLock
from typing import ClassVar, NamedTuple, cast

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from marchland.board import Board, Terrain
from marchland.bundled import is_bundled
from marchland.errors import MarchlandError
from marchland.formats import game as game_format
from marchland.formats import native
from marchland.game.rules import settle_options
from marchland.game.session import Session
from marchland.mapmodel.derive import derive
from marchland.mapmodel.model import Map
from marchland.ui.overrides import qt_override
from marchland.wording import counted

DRAG = object()


def totals(map: Map) -> list[str]:
    """Such as "7 powers", "75 provinces" and "34 centres". Impassable provinces are not counted."""
    provinces = [each for each in map.provinces.values() if each.terrain is not Terrain.IMPASSABLE]
    centres = sum(province.supply_centre for province in provinces)
    numbers = {"power": len(map.setup.powers), "province": len(provinces), "centre": centres}
    return [counted(number, noun) for noun, number in numbers.items() if number]


class Document(QObject):
    changed = Signal()
    """Its content has changed."""
    refused = Signal(str)
    """Something could not be done. A mode shows the reason over its map."""
    saved = Signal()
    """`path` or `dirty` may have changed, while the content has not."""

    kind: ClassVar[str]
    suffix: ClassVar[str]

    def __init__(self, path: Path | None, saved: object) -> None:
        super().__init__()
        self.path, self._saved = path, saved
        self.digest: str | None = None
        """Of the file as it was last read or written, to notice when another program changes it."""
        self.file_lock = RLock()
        """Held while the file and `digest` may disagree, since the server saves from its own thread."""

    @property
    def map(self) -> Map:
        raise NotImplementedError

    @property
    def content(self) -> object:
        """The immutable value that Save writes."""
        raise NotImplementedError

    @property
    def name(self) -> str:
        return self.path.name if self.path and not is_bundled(self.path) else self.map.setup.title

    def snapshot(self) -> Callable[[], bytes]:
        """Return a function that serialises the current content. Any thread may call that."""
        raise NotImplementedError

    def write(self, path: Path) -> None:
        raise NotImplementedError

    @property
    def dirty(self) -> bool:
        """Whether closing it now would lose work."""
        return self.content is not self._saved and self.content != self._saved

    def notice_missing_file(self) -> None:
        """If its file has been deleted or moved, this may be the only copy, so it counts as unsaved."""
        if self.path and not self.path.exists() and not self.dirty:
            self._saved = None
            self.saved.emit()

    def mark_saved(self, path: Path) -> None:
        self.path, self._saved = path, self.content
        self.saved.emit()


class _State(NamedTuple):
    map: Map
    selection: frozenset[str]


class _Edit(QUndoCommand):
    """Swaps the document's state with the one on the other side of the edit. Maps are immutable."""

    def __init__(self, label: str, document: "MapDocument", after: _State, run: object) -> None:
        super().__init__(label)
        self._document, self._other, self._run = weakref.proxy(document), after, run

    @qt_override
    def redo(self) -> None:
        self._document.state, self._other = self._other, self._document.state

    @qt_override
    def undo(self) -> None:
        self.redo()

    @qt_override
    def id(self) -> int:
        return -1 if self._run is None else 1

    @qt_override
    def mergeWith(self, other: QUndoCommand) -> bool:
        return cast(_Edit, other)._run == self._run


class MapDocument(Document):
    """A map being edited. Read `map` and `selection`; change them with `apply` and `select`."""

    selection_changed = Signal()

    kind, suffix = "map", ".svg"

    def __init__(self, map: Map, path: Path | None = None, *, dirty: bool = False) -> None:
        super().__init__(path, None if dirty else map)
        self.state = _State(map, frozenset())
        self._history = QUndoStack(self)
        self._before_drag: _State | None = None

    @property
    def map(self) -> Map:
        return self.state.map

    @property
    def selection(self) -> frozenset[str]:
        return self.state.selection

    @property
    def board(self) -> Board:
        return derive(self.map)

    @property
    def content(self) -> object:
        return self.map

    def snapshot(self) -> Callable[[], bytes]:
        return partial(native.dumps, self.map)

    def write(self, path: Path) -> None:
        native.write(self.map, path)

    def mark_saved(self, path: Path) -> None:
        self._history.setClean()  # Or the next edit of a run would merge with one before the save.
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
        With `run=DRAG` the edit is shown, but enters the history only at `finish_drag`.
        """
        try:
            edited = edit(self.map)
        except MarchlandError as error:
            self.refused.emit(str(error))
            return False
        shown, wanted = self.state, self.selection if select is None else select
        after = _State(edited, frozenset(id for id in wanted if id in edited.provinces))
        if edited == self.map:
            self.state = after._replace(map=self.map)
        elif run is DRAG:
            self._before_drag, self.state = self._before_drag or shown, after
        else:
            self._push(label, after, run)
        self._announce(shown)
        return True

    def finish_drag(self, label: str) -> None:
        if self._before_drag:
            self._push(label, self.state)
            self.changed.emit()

    def cancel_drag(self) -> None:
        if self._before_drag:
            shown, self.state, self._before_drag = self.state, self._before_drag, None
            self._announce(shown)

    def select(self, provinces: Iterable[str]) -> None:
        shown = self.state
        self.state = _State(self.map, frozenset(id for id in provinces if id in self.map.provinces))
        self._announce(shown)

    @property
    def undo_label(self) -> str | None:
        return self._history.undoText() or None

    @property
    def redo_label(self) -> str | None:
        return self._history.redoText() or None

    def undo(self) -> None:
        self._step(self._history.undo)

    def redo(self) -> None:
        self._step(self._history.redo)

    def _push(self, label: str, after: _State, run: object = None) -> None:
        self.state, self._before_drag = self._before_drag or self.state, None
        self._history.push(_Edit(label, self, after, run))

    def _step(self, move: Callable[[], None]) -> None:
        self.cancel_drag()
        shown = self.state
        move()
        self._announce(shown)

    def _announce(self, before: _State) -> None:
        if self.map is not before.map:
            self.changed.emit()
        if self.selection != before.selection:
            self.selection_changed.emit()


class GameDocument(Document):
    """A game being played. Read `session`; change it only inside `apply`, which gets the change saved.

    `map` changes too, when a game master repairs it: show `map` afresh on every `changed`.
    """

    kind, suffix = "game", ".json"

    def __init__(self, session: Session, path: Path | None = None, *, dirty: bool = False) -> None:
        """A new game counts as unsaved from the start if it was dealt by chance, or has options set."""
        record = session.record
        unique = bool(record.draws) or record.options != settle_options(session.rules.options, {})
        super().__init__(path, None if dirty or (unique and not path) else record)
        self.session = session
        self.lock = RLock()
        """Held while the session is changed, since phones change it too."""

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
        game_format.write(self.session, path, force=True)  # `saving` has asked.

    def apply(self, change: Callable[[Session], object]) -> bool:
        """Call `change` with the session, or return False, having said why, if it refuses."""
        try:
            with self.lock:
                before = self.session.record
                try:
                    change(self.session)
                except BaseException:
                    self.session.record = before  # Half a change must not be what is saved.
                    raise
        except MarchlandError as error:
            self.refused.emit(str(error))
            return False
        if self.session.record is not before:
            self.changed.emit()
        return True
