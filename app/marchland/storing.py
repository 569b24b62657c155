"""Writing files: whole or not at all, and never over a change that was not seen."""

import contextlib
import errno
import hashlib
import logging
import os
import shutil
import sys
import threading
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from marchland.errors import MarchlandError
from marchland.locks import companion, locked

_PATIENCE = 60
"""Seconds to wait for another writer."""
_BUSY_PAUSES = (0.05, 0.1, 0.2, 0.4, 0.8) if sys.platform == "win32" else ()
"""Windows will not replace a file that is open, and virus scanners and indexers open each new one."""


@dataclass
class _Turn:
    watched: bool = False
    digest: str | None = None


class _Turns(threading.local):
    def __init__(self) -> None:
        self.held: dict[Path, _Turn] = {}


_turns = _Turns()


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def digest_on_disk(path: Path) -> str | None:
    """None for what is no ordinary file, or cannot be read."""
    try:
        if not path.is_file():
            return None
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except (OSError, ValueError):
        return None


@contextlib.contextmanager
def changing(path: Path, digest: str | None = None, patience: float = _PATIENCE) -> Iterator[None]:
    """Read a file, change it and write it back inside this, and nobody's change is lost.

    Another Marchland waits its turn. Other programs do not, so the write is refused if the file no longer
    has `digest`, by default the one that it has now.
    """
    with _turn(path, patience) as target:
        turn = _turns.held[target]
        turn.watched, turn.digest = True, digest or digest_on_disk(target)
        yield


def write_atomic(path: Path, data: bytes) -> None:
    """Replace `path` in one step, so that a kill or a full disk leaves the old file whole."""
    write_together({path: data})


def write_together(files: Mapping[Path, bytes]) -> None:
    """No file is replaced until the disk holds the new contents of all."""
    with contextlib.ExitStack() as stack:
        staged = []
        for path in sorted(files):
            target = stack.enter_context(_turn(path, _PATIENCE))
            scratch = companion(target, f"{os.urandom(4).hex()}.part")
            stack.callback(_remove, scratch)
            with _explained(path):
                _stage(files[path], scratch, target)
            staged.append((path, scratch, target))
        for path, _, target in staged:
            turn = _turns.held[target]
            if turn.watched and digest_on_disk(target) not in (None, turn.digest):
                raise MarchlandError(f"{path}: not written: another program has changed it in the meantime")
        for path, scratch, target in staged:
            with _explained(path):
                _replace(scratch, target)
            if (turn := _turns.held[target]).watched:
                turn.digest = digest_of(files[path])


def make_folder(folder: Path) -> None:
    """And those above it, if need be."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise MarchlandError(f"{folder}: cannot be made a folder: {error.strerror}") from None


def notice_cut_save(path: Path) -> None:
    """Say so, and clear up, if the last save of a file never ended."""
    if os.path.lexists(companion(Path(os.path.realpath(path)), "lock")):
        with contextlib.suppress(MarchlandError), _turn(path, 0):
            pass


@contextlib.contextmanager
def _turn(path: Path, patience: float) -> Iterator[Path]:
    """Holds the lock of the file that `path` leads to, through any links, and gives that file."""
    with contextlib.ExitStack() as stack:
        with _explained(path):
            target = Path(os.path.realpath(path))
            if target not in _turns.held:
                # Only a writer that was stopped leaves its lock behind.
                stopped = os.path.lexists(companion(target, "lock"))
                if stack.enter_context(locked(target, patience)) and stopped:
                    _clear_up(path, target)
                _turns.held[target] = _Turn()
                stack.callback(_turns.held.pop, target)
        yield target


def _clear_up(path: Path, target: Path) -> None:
    parts = list(target.parent.glob(companion(target, "*.part").name))
    for part in parts:
        _remove(part)
    if parts and target.exists():
        logging.getLogger(__name__).warning(
            "%s: the last save was cut short; the file is whole, as it was before that save", path
        )


def _stage(data: bytes, scratch: Path, target: Path) -> None:
    if replacing := _is_taken(target):
        if not target.is_file():
            raise OSError(errno.EINVAL, "not an ordinary file")
        if not os.access(target, os.W_OK):
            raise OSError(errno.EACCES, "the file is read-only")
    with scratch.open("xb") as file:
        if replacing:  # First, so that a private file's contents are never open to others.
            _copy_rights(target, scratch)
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def _is_taken(target: Path) -> bool:
    """Raises for a name that no file can have, which would otherwise show only as the files are replaced."""
    try:
        target.lstat()
    except FileNotFoundError:
        return False
    return True


def _copy_rights(source: Path, copy: Path) -> None:
    """As far as the user and the file system allow: a memory stick has no owners."""
    if sys.platform != "win32":
        status = source.stat()
        for owner in (status.st_uid, -1):
            with contextlib.suppress(OSError):
                os.chown(copy, owner, status.st_gid)
                break
    with contextlib.suppress(OSError):
        shutil.copystat(source, copy)
        os.utime(copy)


def _replace(scratch: Path, target: Path) -> None:
    for pause in _BUSY_PAUSES:
        with contextlib.suppress(PermissionError):
            scratch.replace(target)
            return
        time.sleep(pause)
    scratch.replace(target)
    # The new name outlasts a power cut once the folder is flushed too. Not every system can do that.
    with contextlib.suppress(OSError):
        folder = os.open(target.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def _remove(path: Path) -> None:
    with contextlib.suppress(OSError):
        path.unlink()


@contextlib.contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise MarchlandError(f"{path}: cannot be written: {error.strerror}") from None
    except ValueError:
        raise MarchlandError(f"{str(path)!r} cannot be the name of a file") from None
