"""Copies of unsaved work, kept up to date in case the program is killed."""

import secrets
import shutil
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import msgspec
from PySide6.QtCore import QLockFile, QObject, QTimer, Signal

from marchland.atomic_write import make_folder, write_atomic
from marchland.errors import MarchlandError
from marchland.files import read_bytes
from marchland.formats import game, native
from marchland.ui.app.documents import Document, GameDocument, MapDocument
from marchland.ui.app.preferences import recovery_folder
from marchland.ui.app.workspace import Workspace
from marchland.ui.tasks import Task

# Milliseconds from a change to its copy. A game is quick to write; a large map is not.
_GAME_DELAY, _MAP_DELAY = 150, 2000
_INDEX, _LOCK = "index.json", "lock"


class _Entry(msgspec.Struct):
    name: str
    path: str | None
    digest: str | None


def _locked(folder: Path) -> QLockFile | None:
    """The folder's lock, unless a running window holds it."""
    lock = QLockFile(str(folder / _LOCK))
    lock.setStaleLockTime(0)
    return lock if lock.tryLock(0) else None


def _remove(folder: Path, lock: QLockFile | None) -> None:
    with suppress(OSError):  # First, so that no other window offers what is half removed.
        (folder / _INDEX).unlink()
    if lock:
        lock.unlock()
    shutil.rmtree(folder, ignore_errors=True)


class Autosave(QObject):
    """Copies one workspace's unsaved documents to the recovery folder, on a worker thread."""

    failed = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._folder = recovery_folder() / secrets.token_hex(8)
        self._lock: QLockFile | None = None
        self._workspace: Workspace | None = None
        self._task: Task | None = None
        self._copied: dict[str, object] = {}
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._write_soon)

    def follow(self, workspace: Workspace | None) -> None:
        """The last workspace has been saved or given up, so its copy goes."""
        self._discard()
        self._workspace = workspace
        if workspace:
            workspace.changed.connect(self._schedule)
            self._schedule()

    def write_now(self) -> bool:
        """Whether all unsaved work now has a copy."""
        self._finish()
        try:
            self._writer()()
        except MarchlandError as error:
            self._fail(error)
            return False
        return True

    def _unsaved(self) -> list[Document]:
        return self._workspace.unsaved if self._workspace else []

    def _lacks(self, document: Document) -> bool:
        return self._copied.get(document.kind) is not document.content

    def _schedule(self) -> None:
        if not (unsaved := self._unsaved()):
            self._discard()
            return
        hurry = any(isinstance(each, GameDocument) and self._lacks(each) for each in unsaved)
        delay = _GAME_DELAY if hurry else _MAP_DELAY
        # Continuous editing must not postpone the copy for ever.
        if not self._timer.isActive() or self._timer.remainingTime() > delay:
            self._timer.start(delay)

    def _write_soon(self) -> None:
        if self._task and self._task.running:
            self._timer.start(_GAME_DELAY)
            return
        try:
            self._task = Task(self, self._writer(), lambda _: None, self._fail)
        except MarchlandError as error:
            self._fail(error)

    def _writer(self) -> Callable[[], None]:
        unsaved, folder = self._unsaved(), self._folder
        if not unsaved:
            return lambda: None
        make_folder(folder)
        self._lock = self._lock or _locked(folder)
        copies = [(each, each.content, each.snapshot()) for each in unsaved if self._lacks(each)]
        index = {
            each.kind: _Entry(each.name, str(each.path.absolute()) if each.path else None, each.digest)
            for each in unsaved
        }

        def write_copy(document: Document, content: object, dump: Callable[[], bytes]) -> None:
            write_atomic(folder / (document.kind + document.suffix), dump())
            self._copied[document.kind] = content

        def write_index() -> None:
            copied = {kind: entry for kind, entry in index.items() if kind in self._copied}
            write_atomic(folder / _INDEX, msgspec.json.encode(copied))

        def write() -> None:
            # A fault in one document must not cost the other its copy, so each step runs in any case.
            with ExitStack() as steps:
                steps.callback(write_index)
                for each in copies:
                    steps.callback(write_copy, *each)

        return write

    def _fail(self, error: MarchlandError) -> None:
        self.failed.emit(str(error))

    def _finish(self) -> None:
        self._timer.stop()
        if self._task:
            self._task.cancel()
            self._task.wait()

    def _discard(self) -> None:
        self._finish()
        self._copied.clear()
        if self._lock:
            _remove(self._folder, self._lock)
            self._lock = None


@dataclass(frozen=True)
class RecoveryCopy:
    """The autosaved work of a window that was killed. It is locked, so only one window offers it."""

    folder: Path
    entries: dict[str, _Entry]
    time: datetime
    lock: QLockFile

    @property
    def description(self) -> str:
        return " and ".join(f"the {kind} “{entry.name}”" for kind, entry in self.entries.items())

    def workspace(self) -> Workspace:
        map = played = None
        if MapDocument.kind in self.entries:
            map = MapDocument(native.read(self._file(MapDocument)), dirty=True)
        if GameDocument.kind in self.entries:
            played = GameDocument(game.read(self._file(GameDocument)), dirty=True)
        for document in filter(None, (map, played)):
            entry = self.entries[document.kind]
            document.path, document.digest = Path(entry.path) if entry.path else None, entry.digest
        return Workspace(map, played)

    def discard(self) -> None:
        _remove(self.folder, self.lock)

    def _file(self, document: type[Document]) -> Path:
        return self.folder / (document.kind + document.suffix)


def recovery_copies() -> list[RecoveryCopy]:
    copies = []
    for index in recovery_folder().glob(f"*/{_INDEX}"):
        if lock := _locked(index.parent):
            try:
                entries = msgspec.json.decode(read_bytes(index), type=dict[str, _Entry])
            except (MarchlandError, msgspec.DecodeError):
                # The copies may be intact although their index is damaged.
                kinds = (
                    each for each in (MapDocument, GameDocument) if any(index.parent.glob(f"{each.kind}.*"))
                )
                entries = {each.kind: _Entry("Untitled", None, None) for each in kinds}
            if entries:
                copies.append(
                    RecoveryCopy(index.parent, entries, datetime.fromtimestamp(index.stat().st_mtime), lock)
                )
    return sorted(copies, key=lambda copy: copy.time, reverse=True)
