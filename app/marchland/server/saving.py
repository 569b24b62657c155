"""Saving what phones send, before they are told that it was taken."""

import asyncio
import os
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any, Protocol, TypeVar

from marchland.atomic_write import locked, write_atomic
from marchland.errors import MarchlandError
from marchland.formats import game as game_format
from marchland.game.controller import Controller

T = TypeVar("T")

_LOCK_SECONDS = 10


class NotSaved(MarchlandError):
    """A change could not be saved, and so was not made. The message, which names the file, is the host's."""


class Store(Protocol):
    """Where a hosted game is kept."""

    def is_stale(self) -> bool:
        """Whether `saving` would first read what another program has saved."""

    def saving(self) -> AbstractContextManager[None]:
        """Save the game after the block, or raise MarchlandError."""


class GameFile:
    """A game that is hosted with no window. Commands may change its file meanwhile."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._seen = self._stamp()
        self.controller = Controller(game_format.read(path))

    def is_stale(self) -> bool:
        return self._stamp() not in (self._seen, None)

    @contextmanager
    def saving(self) -> Iterator[None]:
        with locked(self._path, timeout=_LOCK_SECONDS):
            if self.is_stale():
                stamp = self._stamp()
                self.controller.reload(game_format.read(self._path))
                self._seen = stamp
            before = self.controller.session.record
            yield
            if self.controller.session.record is not before:
                write_atomic(self._path, game_format.dumps(self.controller.session))
                self._seen = self._stamp()

    def _stamp(self) -> tuple[int, int, int] | None:
        try:
            found = os.stat(self._path)  # noqa: PTH116 - it is called for every request.
        except OSError:
            return None
        return found.st_ino, found.st_mtime_ns, found.st_size


class Changes:
    """Makes changes on a worker thread. All that arrive during one save share the next."""

    def __init__(self, controller: Controller, store: Store, warn: Callable[[str], object]) -> None:
        self._controller, self._store, self._warn = controller, store, warn
        self._waiting: list[tuple[Callable[[], Any], asyncio.Future[Any]]] = []
        self._worker: asyncio.Task[None] | None = None
        self._last_warning = ""
        self.all_saved = asyncio.Lock()
        """Whoever holds it sees no change that is not yet on the disk."""

    async def make(self, change: Callable[[], T]) -> T:
        """Return, or raise, what `change` does, once the game is saved."""
        done: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._waiting.append((change, done))
        if self._worker is None or self._worker.done():
            self._worker = asyncio.create_task(self._work())
        return await asyncio.shield(done)

    async def catch_up(self) -> None:
        """Read the game again if another program has changed it."""
        if self._store.is_stale():
            await self.make(lambda: None)

    async def _work(self) -> None:
        while self._waiting:
            async with self.all_saved:
                batch, self._waiting = self._waiting, []
                outcomes = await asyncio.to_thread(self._run, [change for change, _ in batch])
            for (_, done), outcome in zip(batch, outcomes, strict=True):
                if isinstance(outcome, Exception):
                    done.set_exception(outcome)
                else:
                    done.set_result(outcome)

    def _run(self, changes: list[Callable[[], Any]]) -> list[Any]:
        controller, before, after = self._controller, None, None
        try:
            with self._store.saving(), controller.lock:
                before = controller.session.record
                outcomes = [_outcome(change) for change in changes]
                after = controller.session.record
        except Exception as error:
            if before and after:
                controller.roll_back(before, after)
            if str(error) != self._last_warning:
                self._last_warning = str(error)
                self._warn(f"Phones are turned away until the game can be saved. {error}")
            return [NotSaved(str(error)) for _ in changes]
        self._last_warning = ""
        return outcomes


def _outcome(change: Callable[[], object]) -> object:
    try:
        return change()
    except Exception as error:
        return error
